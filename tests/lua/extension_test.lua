local kit = require "kit"
local play, fails = kit.play, kit.fails

describe("a primitive", function()
  local bar = [[
    runs = 0
    function Shape.bar(p) runs = runs + 1 given = p draw.rect { w = p.length or 4, h = 2 } end
    stage.background = "transparent" ]]

  it("is a command and a node, placed by the runtime", function()
    for _, way in ipairs { "draw.bar", "objects:bar" } do
      local s = play(bar .. way .. "{ x = 20, y = 20, length = 6, rotation = 90, anchor = { 1, 0 }, color = 'red' }")
      expect.equal(kit.box(s:image()), { 18, 14, 2, 6 })
      expect.pixel(s, 19, 15, "red", 0)
      expect.equal(s:global "given", { length = 6, color = "red" })
    end
  end)

  it("runs again only when one of its own fields changes", function()
    local s = play(bar .. "node = objects:bar { length = 4 } node:to(1, { x = 10, opacity = 0.9 })")
    s:global("node").length = 4
    expect.equal(s:step(10):global "runs", 1)
    s:global("node").length = 9
    expect.equal({ s:step(3):global "runs", kit.box(s:image()) }, { 2, { 10, 0, 9, 2 } })
  end)

  it("has its own fields tweened", function()
    local s = play(bar .. "objects:bar { length = 10, hue = 'black' }:to(1, { length = 30, hue = '#006400' })"):at(0.5)
    expect.equal(s:global "given", { length = 20, hue = { 0, 50, 0, 255 } })
    expect.equal(kit.box(s:image()), { 0, 0, 20, 2 })
  end)

  it("takes fields of any name", function()
    local s = play(bar .. "objects:bar { 'first', size = 'large', z = 'up', r = {}, text = false, start = 1 }")
    expect.equal(s:global "given", { "first", size = "large", z = "up", r = {}, text = false, start = 1 })
  end)

  it("may draw itself, but not without end", function()
    local comb = [[
      function Shape.comb(p) draw.rect { w = 1, h = 1 } if p.n ~= 1 then draw.comb { x = 2, n = p.n - 1 } end end ]]
    expect.equal(kit.box(play(bar .. comb .. "objects:comb { n = 5 }"):image()), { 0, 0, 9, 1 })
    fails(comb .. "objects:comb { n = 0 }", "recursion")
  end)

  it("has bounds as soon as it is made", function()
    expect.equal(play(bar .. "box = { objects:bar { x = 1, length = 7 }:bounds() }"):global "box", { 1, 0, 7, 2 })
  end)
end)

describe("extension", function()
  it("by assignment", function()
    kit.write("level.map", "###")
    local s = play [[
      function Node.nudge(node, by) node.x = node.x + by return node end
      function Ease.half(t) return t / 2 end
      function Effect.flash(_, args) draw.rect { w = 2, h = 2, fill = args } end
      function Loader.map(bytes, name) return { #bytes, name } end
      objects:rect { name = "r" }:nudge(2):to(1, { y = 20 }, { ease = "half" })
      timer.effect(1, "flash", "red")
      level = asset.load "out/level.map"]]
    local node = s:at(0.5):find "objects/r"
    expect.equal({ node.x, node.y, s:global "level" }, { 2, 5, { 3, "out/level.map" } })
    expect.pixel(s, 0, 0, "red", 0)
  end)

  it("by files beside the scene", function()
    local s = scene.open "fixtures/extended/scene.lua"
    expect.equal({ s:at(0.4):find("objects/tile"):bounds() }, { 3, 0, 6, 6 })
    expect.equal(s:at(0.5):find("objects/tile").y, 10)
    expect.pixel(s, 31, 1, "red", 0)
    expect.pixel(s, 1, 31, "lime", 0)
  end)

  it("wraps a built-in kind", function()
    local s = play [[
      local plain = Shape.circle
      function Shape.circle(p) plain(p) draw.rect { w = 1, h = 1, fill = "red" } end
      draw.circle { x = 10, y = 10, r = 5, fill = "blue" }
      objects:circle { x = 30, y = 10, r = 1, fill = "blue" }:to(0.1, { r = 5 })]]
    s:step()
    for x = 10, 30, 20 do
      expect.pixel(s, x, 10, "red", 0)
      expect.pixel(s, x + 3, 10, "blue", 0)
    end
  end)

  it("keeps a wrapped kind's presets, and says that its methods are gone", function()
    local wrap = [[
      for _, k in ipairs { 'arc', 'text' } do local plain = Shape[k] Shape[k] = function(p) plain(p) end end ]]
    local s = play(wrap .. "node = objects:arc {} node:to(1, { sweep = 0 })"):at(0.5)
    expect.equal({ s:global("node").start, s:global("node").sweep }, { 0, 180 })
    fails(wrap .. "objects:text { 'a' }:split 'words'", "Shape.text has been replaced")
  end)

  it("wraps a built-in method, ease and loader", function()
    kit.write("word.txt", "hi")
    local s = play [[
      local to, quad, txt = Node.to, Ease.in_quad, Loader.txt
      function Node.to(node, seconds, ...) return to(node, 2 * seconds, ...) end
      function Ease.in_quad(t) return quad(quad(t)) end
      function Loader.txt(...) return txt(...):upper() end
      objects:rect { name = asset.load "out/word.txt" }:to(0.5, { x = 16 }, { ease = "in_quad" })]]
    expect.equal(s:at(0.5):find("objects/HI").x, 1)
  end)
end)

describe("a module's command", function()
  it("can be wrapped, added and brought back", function()
    for module, command in pairs {
      draw = "line", paint = "linear", timer = "after", sound = "play", image = "new", sheet = "grid",
      display = "define", path = "new", input = "down", asset = "load",
    } do
      local s = play((([[
        local plain = MODULE.COMMAND
        function MODULE.COMMAND() return "wrapped" end
        function MODULE.extra() return "added" end
        seen = { MODULE.COMMAND(), MODULE.extra() }
        for name in pairs(MODULE) do seen.listed = seen.listed or name == "extra" end
        MODULE.COMMAND, MODULE.extra = nil, nil
        seen.back = MODULE.COMMAND == plain and not pcall(function() return MODULE.extra end)]])
        :gsub("%u+", { MODULE = module, COMMAND = command })))
      expect.equal(s:global "seen", { "wrapped", "added", listed = true, back = true }, module)
      fails(module .. ".extra = {}", module .. ".extra cannot be assigned a table")
    end
  end)

  it("that is wrapped is what the scene's primitives call", function()
    local s = play [[
      local rect = draw.rect
      function draw.rect(p) p.fill = "red" rect(p) end
      function Shape.dot() draw.rect { w = 1, h = 1 } end
      objects:dot {}
      objects:rect { x = 1, w = 1, h = 1 }]]
    expect.pixel(s, 0, 0, "red", 0)
    expect.pixel(s, 1, 0, "white", 0)
  end)
end)

describe("asset.load", function()
  it("reads JSON and text", function()
    local json = kit.write("data.JSON", '\u{FEFF}{"a": [1, 2.5, "é"], "b": {"c": true}, "d": null}')
    expect.equal(asset.load(json), { a = { 1, 2.5, "é" }, b = { c = true } })
    expect.equal(asset.load(kit.write("lines.txt", "one\r\ntwo\n")), "one\ntwo\n")
  end)

  it("reads CSV as people save it", function()
    for _, csv in ipairs { 'town,size\n"A, B",12\nC,0.5\n', '\u{FEFF}town;size\r\nA, B;12\r\n\r\nC;0.5' } do
      expect.equal(asset.load(kit.write("towns.csv", csv)),
        { { town = "A, B", size = 12 }, { town = "C", size = 0.5 } })
    end
  end)

  it("reads images and fonts", function()
    kit.picture("rg"):save "out/two.png"
    kit.same(asset.load "out/two.png", kit.picture "rg")
    kit.same(kit.shape("text", { "Hi", font = asset.load "../../assets/fonts/Inter.ttf" }), kit.shape("text", { "Hi" }))
  end)

  it("says what is wrong with a file", function()
    expect.error(function() asset.load(kit.write("bad.json", '{\n"a": }')) end, "bad.json:2")
    expect.error(function() asset.load "data.jsn" end, "did you mean 'json'")
    expect.error(function() asset.load(kit.write("bad.png", "no picture")) end, "bad.png")
  end)
end)
