-- What a scene defines is found first, and the built-ins are the fallback.

local kit = require "kit"
local play, fails = kit.play, kit.fails

describe("a scene's own kind", function()
  it("keeps its p[1], its fields and its recursion, whether or not one of its name is built in", function()
    for _, name in ipairs { "comb", "text", "circle", "group", "scene", "link", "brace" } do
      for _, way in ipairs { "draw.", "node = objects:" } do
        local s = play((([[
          stage.background = "transparent"
          function Shape.NAME(p)
            given = given or p
            draw.rect { w = 1, h = 1 }
            if p[1] > 1 then draw.NAME { p[1] - 1, x = 2 } end
          end ]] .. way .. "NAME { 3, z = 'up', speed = 'slow' }"):gsub("NAME", name)))
        expect.equal(s:global "given", { 3, z = "up", speed = "slow" }, name)
        expect.equal(kit.box(s:image()), { 0, 0, 5, 1 }, name)
        if way ~= "draw." then
          local node = s:global "node"
          expect.equal({ node[1], node.r, node.text, node.tip }, { 3 }, name)
        end
      end
    end
  end)

  it("is told how to wrap, if it calls itself without end in place of a built-in one", function()
    fails("function Shape.circle(p) draw.circle(p) end draw.circle { r = 1 }", "local plain = Shape.circle")
    fails("function Filter.glow() return { { 'glow' } } end draw.rect { filters = { 'glow' } }", "plain = Filter.glow")
  end)

  it("gives way to the built-in one again when it is set to nil", function()
    local s = play [[
      function Shape.brace() end
      Shape.brace = nil
      box = { objects:brace { objects:rect { w = 30, h = 4 }, gap = 1, depth = 8 }:bounds() }]]
    expect.near(s:global "box", { 0, 5, 30, 8 })
  end)
end)

describe("a wrapper of a built-in kind", function()
  it("has the main field by name, and draws the built-in one by its own name", function()
    local s = play [[
      local plain = Shape.text
      function Shape.text(p) plain(p) draw.text { p.text, y = 20 } end
      node = objects:text { "I" }]]
    expect.equal(s:global("node").text, "I")
    kit.same(s:image(), play [[draw.text "I" draw.text { "I", y = 20 }]]:image())
  end)

  it("of the library keeps its methods and its own space", function()
    local rest = [[
      local group = objects:group { x = 5, scale = 2 }
      tip = { group:brace { group:rect { w = 10, h = 4 }, gap = 1, depth = 4 }:tip() }]]
    local s = play("local plain = Shape.brace function Shape.brace(p) ran = true plain(p) end " .. rest)
    expect.equal({ s:global "ran", s:global "tip" }, { true, { 5, 9 } })
    kit.same(s:image(), play(rest):image())
  end)
end)

describe("a primitive", function()
  local bar = "function Shape.bar(p) given = p end "

  it("owns every key but the fields that all kinds share", function()
    for _, key in ipairs { "reveal", "trail", "along", "fit", "time", "speed", "layout", "content", "find", "to" } do
      local s = play(bar .. ("node = objects:bar { %s = 2 } tween(node, 1, { %s = 4 })"):format(key, key)):at(0.5)
      expect.equal({ s:global "given", s:global("node")[key] }, { { [key] = 3 }, 3 }, key)
    end
    expect.equal(play(bar .. "objects:bar { x = 1, opacity = 1, name = 'a', anchor = { 0, 0 } }"):global "given", {})
    fails(bar .. "objects:bar { parent = 1 }", "'parent'")
  end)

  it("has its fields before methods of the same name", function()
    local s = play(bar .. [[
      function Node.wobble() end
      node = objects:bar { to = { 1, 2 }, wobble = 3 }
      node.bounds = "wide"
      Node.to(node, 1, { x = 10 })
      fields = { node.to, node.wobble, node.bounds }
      node.bounds = nil
      method = node.bounds == Node.bounds]]):at(0.5)
    expect.equal({ s:global "fields", s:global "method", s:global("node").x }, { { { 1, 2 }, 3, "wide" }, true, 5 })
  end)

  it("reads a field that it was not given as nil, though a kind has that name", function()
    expect.equal(play(bar .. "local n = objects:bar {} read = { n.text, n.image, n.link }"):global "read", {})
  end)
end)

describe("a scene's own method", function()
  it("comes before a built-in kind, a kind's method and a field that is not set", function()
    local s = play [[
      local text, batch = objects:text { "a" }, objects:batch { image.new(1, 1) }
      for _, name in ipairs { "measure", "link", "rect", "split", "set", "reveal", "trail", "weight" } do
        Node[name] = function() return name end
      end
      called = { text:measure(), objects:link(), objects:rect(), text:split(), batch:set(1, 0, 0), text:reveal(),
        objects:trail(), text:weight() }]]
    expect.equal(s:global "called", { "measure", "link", "rect", "split", "set", "reveal", "trail", "weight" })
  end)

  it("leaves a field that is set readable", function()
    local s = play [[
      function Node.start() end
      function Node.text() end
      read = { objects:arc { start = 30 }.start, objects:group { function() end }.text == Node.text }]]
    expect.equal(s:global "read", { 30, true })
  end)
end)

describe("a scene's own", function()
  it("global takes the place of one of the API", function()
    local s = play [[
      Filter = { size = 3 }
      path, tween = "a.png", 5
      objects:rect { w = 9, h = 9, filters = { { "blur", radius = 2 } } }]]
    expect.equal(s:global "Filter", { size = 3 })
    kit.same(s:image(), play [[objects:rect { w = 9, h = 9, filters = { { "blur", radius = 2 } } }]]:image())
  end)

  it("ease comes before a built-in one", function()
    local s = play [[
      function Ease.spring(t) return t / 2 end
      node = objects:rect {}
      node:to(1, { x = 8 }, { ease = "spring" })]]
    expect.equal(s:at(0.5):global("node").x, 2)
  end)

  it("filter comes before a built-in one, and keeps its recursion", function()
    local s = play [[
      function Filter.blur(p)
        if p[1] == 0 then return {} end
        return { { "shadow", x = 4, y = 0, radius = 0, color = "red" }, { "blur", p[1] - 1 } }
      end
      objects:rect { w = 2, h = 2, filters = { { "blur", 2 } } }]]
    expect.pixel(s, 9, 1, "red", 0)
    expect.pixel(s, 13, 1, "black", 0)
  end)

  it("folder named filters may hold any modules", function()
    local s = scene.open "fixtures/own_names/scene.lua"
    expect.equal(s:global "taps", 5)
    expect.pixel(s, 4, 4, "red", 0)
  end)
end)
