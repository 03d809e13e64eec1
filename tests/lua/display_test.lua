local kit = require "kit"
local play, fails, box, drawn = kit.play, kit.fails, kit.box, kit.drawn

local square = [[
  local function square(name, x, color)
    return display.define(name, function() draw.rect { x = x, w = 4, h = 4, color = color } end)
  end ]]

describe("a display list", function()
  it("runs its function once, and goes by name or number", function()
    local runs = 0
    local function dot()
      runs = runs + 1
      draw.rect { w = 2, h = 2 }
    end
    local named, unnamed = display.define("dot", dot), display.define(dot)
    expect.equal({ math.type(named), math.type(unnamed), named == unnamed }, { "integer", "integer", false })
    local img = drawn(function()
      for index, list in ipairs { "dot", named, unnamed } do draw.list { list, x = 3 * index } end
    end)
    expect.equal({ runs, kit.area(img), box(img) }, { 2, 12, { 3, 0, 8, 2 } })
  end)

  it("may name one that is defined later", function()
    local s = play(square .. [[
      display.define("outer", function() draw.list { "inner", y = 10 } end)
      objects:list { "outer" }
      square("inner", 0, "red")]])
    expect.pixel(s, 1, 11, "red", 0)
  end)

  it("changes everything that uses it when it is redefined", function()
    local s = play(square .. [[
      square("inner", 0, "red")
      function Shape.user() draw.list "inner" end
      draw.list { "inner" } objects:list { "inner", x = 10 } objects:user { x = 20 }
      timer.after(0.2, function() square("inner", 0, "blue") end)]])
    for _, color in ipairs { "red", "blue" } do
      s:step()
      for x = 1, 21, 10 do expect.pixel(s, x, 1, color, 0) end
    end
  end)

  it("can have calls added and removed, and be deleted", function()
    local s = play(square .. [[
      square("all", 0) square("part", 10) objects:list { "all" }
      timer.after(0.1, function() display.add("all", "part") end)
      timer.after(0.2, function() display.remove("all", "part") end)
      timer.after(0.3, function() display.delete "all" end)]])
    for _, levels in ipairs { { 255, 255 }, { 255, 0 }, { 0, 0 } } do
      expect.equal({ s:step():pixel(1, 1), (s:pixel(11, 1)) }, levels)
    end
  end)

  it("keeps the order of its calls as others are added and removed", function()
    local s = play(square .. [[
      for i, color in ipairs { "red", "lime", "blue" } do square(color, 4 * i, color) end
      square("cover", 4, "white")
      for _, name in ipairs { "cover", "red", "lime", "cover", "blue" } do display.add("all", name) end
      display.remove("all", "lime") display.remove("all", "cover") display.add("all", "lime")
      display.remove("all", "blue")
      draw.list "all"]])
    for i, color in ipairs { "red", "lime", "black" } do expect.pixel(s, 4 * i, 1, color, 0) end
  end)

  it("can be defined empty, and filled later", function()
    for _, empty in ipairs { "display.define 'slot'", "display.define('slot', function() end)" } do
      local s = play(square .. empty .. " draw.list 'slot' timer.after(0.1, function() square('slot', 0) end)")
      expect.equal({ s:pixel(1, 1), (s:step():pixel(1, 1)) }, { 0, 255 })
    end
    fails("display.define('slot', nil)", "fn")
  end)

  it("draws nothing once it is deleted, whatever it went by", function()
    for _, name in ipairs { "'named'", "3", "display.define(function() end)" } do
      local s = play(square .. "local name = " .. name .. [[
        square(name, 0) draw.list { name } display.delete(name) display.delete(name)
        for _ = 1, 5 do display.define(function() draw.rect { w = 4, h = 4 } end) end]])
      expect.pixel(s, 1, 1, "black", 0)
    end
  end)

  local users = {
    "list { 'whel' }", "rect { w = 4, h = 4, mask = 'whel' }", "rect { attributes = 'whel' }",
    "group { function() draw.apply 'whel' end }", "world { function() draw.list 'whel' end }",
  }

  it("that was never defined is an error wherever it is used", function()
    for _, user in ipairs(users) do
      for _, use in ipairs {
        "draw.%s", "objects:%s", "image.new(4, 4):draw(function() draw.%s end)",
        "display.capture(display.define(function() draw.%s end))",
        "display.bounds(display.define(function() draw.%s end))",
        "display.bake(display.define(function() draw.%s end))",
        "local node = objects:%s node:snapshot() node:remove()",
        "local node = objects:%s node:bounds() node:remove()",
        "local node = objects:%s node:hit(1, 1) node:remove()",
      } do
        local message = fails(square .. "square('wheel', 0)\n" .. use:format(user), "did you mean 'wheel'")
        assert(message:find("source.lua:4:", 1, true), message)
      end
    end
    fails("objects:particles { list = 'whel' }:burst(1)", "'whel' is not defined")
    fails("draw.list { 7 }", "'7' is not defined")
  end)

  it("that was never defined is still an error after a script has caught that", function()
    for _, user in ipairs(users) do
      fails(([[
        local group = objects:group {} group:%s
        for _ = 1, 2 do assert(not pcall(group.bounds, group)) end]]):format(user), "'whel' is not defined")
    end
  end)

  it("has to exist to be measured", function()
    fails(square .. "square('wheel', 0) display.bounds 'whel'", "did you mean 'wheel'")
  end)

  it("names the lists in a cycle", function()
    local message = fails([[
      for from, to in pairs { start = "hen", hen = "egg", egg = "chick", chick = "hen" } do
        display.define(from, function() draw.list(to) end)
      end
      draw.list "start"]])
    for _, name in ipairs { "hen", "egg", "chick" } do assert(message:find(name), message) end
  end)

  it("inherits style from its caller", function()
    display.define("plain", function() draw.rect { w = 2, h = 2 } end)
    expect.pixel(kit.shape("list", { "plain", fill = "red" }), 0, 0, "red", 0)
  end)
end)

describe("state commands", function()
  local function bar() draw.rect { w = 4, h = 2 } end

  it("transform in the order given", function()
    local img = drawn(function()
      draw.translate(20, 10)
      draw.rotate(90)
      draw.scale(3, 2)
      bar()
    end)
    expect.equal(box(img), { 16, 10, 4, 12 })
    expect.equal(box(drawn(function() draw.scale(2) bar() end)), { 0, 0, 8, 4 })
  end)

  it("are undone by pop", function()
    local img = drawn(function()
      draw.style { fill = "red" }
      draw.push()
      draw.translate(9, 9)
      draw.style { fill = "blue" }
      draw.pop()
      bar()
    end)
    expect.pixel(img, 0, 0, "red", 0)
  end)

  it("must balance", function()
    fails("draw.pop()", "no draw.push")
    fails("display.define(function() draw.push() end)", "no draw.pop")
  end)

  it("reach the caller through apply, but not through list", function()
    display.define("pen", function()
      draw.translate(10, 0)
      draw.style { fill = "red" }
    end)
    expect.pixel(drawn(function() draw.list { "pen" } bar() end), 0, 0, "white", 0)
    expect.pixel(drawn(function() draw.apply "pen" bar() end), 10, 0, "red", 0)
  end)

  it("reach a node through its attributes, which are late-bound", function()
    local s = play [[
      local function ink(color) display.define("ink", function() draw.style { fill = color } end) end
      ink "red"
      display.define("shift", function() draw.translate(10, 0) end)
      objects:rect { w = 4, h = 4, attributes = { "ink", "shift" } }
      objects:rect { y = 10, w = 4, h = 4, attributes = { "ink" }, fill = "lime" }
      timer.after(0.1, function() ink "blue" end)]]
    expect.pixel(s, 11, 1, "red", 0)
    expect.pixel(s:step(), 11, 1, "blue", 0)
    expect.pixel(s, 1, 11, "lime", 0)
  end)
end)

describe("feedback", function()
  before_each(function()
    display.define("leaf", function() draw.rect { w = 4, h = 2, fill = "red", stroke = "blue", stroke_width = 2 } end)
    display.define("tree", function()
      draw.translate(10, 10)
      draw.list { "leaf", scale = 2 }
      draw.circle { x = 15, y = 15, r = 5, opacity = 0.5 }
    end)
  end)

  it("bounds take in transforms and strokes", function()
    expect.near({ display.bounds "tree" }, { 8, 8, 22, 22 }, 1e-3)
  end)

  it("a capture has the geometry transformed, with its style", function()
    local pieces = display.capture "tree"
    expect.equal({ #pieces, pieces[1].fill, pieces[1].stroke_width }, { 2, { 255, 0, 0, 255 }, 4 })
    expect.near({ path.new(pieces[1].d):bounds() }, { 10, 10, 8, 4 })
  end)

  it("draw.path takes a capture back", function()
    display.define("more", function()
      draw.list "leaf"
      draw.line { { 5, 30, 35, 35 }, dash = { 3, 2 }, cap = "round", color = "lime" }
      draw.text { "Ag", x = 15, fill = paint.linear { x2 = 20, stops = { "red", "blue" } } }
      draw.image { kit.picture("rg", "bw"), y = 10, scale = 4, smooth = false }
    end)
    local again = drawn(function()
      for _, piece in ipairs(display.capture "more") do draw.path(piece) end
    end)
    kit.same(again, kit.shape("list", { "more" }), 3)
  end)

  it("a baked list looks the same, and no longer follows its parts", function()
    local before = kit.shape("list", { "tree", x = 2 })
    display.bake("tree", "flat")
    display.define("leaf", function() end)
    kit.same(kit.shape("list", { "flat", x = 2 }), before)
    expect.near({ display.bounds "tree" }, { 20, 20, 10, 10 }, 1e-3)
  end)
end)

it("lists, tweens, sprites and particles make no Lua calls after frame 0", function()
  local s = play(square .. [[
    square("tile", 0, "red")
    function Shape.dot() draw.circle { r = 2 } end
    objects:list { "tile" }:to(0.5, { x = 30 }, { ease = "out_bounce" })
      :to(0.3, { y = 9 }, { loops = true, yoyo = true })
    objects:dot {}:follow("M0 0Q40 0 40 40", 2)
    objects:text { 0, format = "%d" }:keys { { 1, { text = 9 } }, { 2, { text = 0, color = "red" }, "in_quad" } }
    objects:sprite { sheet.grid(image.new(4, 2), 2, 2), cells = "1-2", fps = 5 }
    objects:particles { list = "tile", rate = 10 }
    stage.camera:to(2, { zoom = 0.5 })]])
  local stats = s:step(20):stats()
  assert(stats.lua_calls[1] > 0)
  for frame = 1, 20 do
    expect.equal(stats.lua_calls[frame + 1], 0, "frame " .. frame)
    assert(stats.pixels_redrawn[frame + 1] > 0)
  end
end)
