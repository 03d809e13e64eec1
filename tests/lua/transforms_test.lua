local kit = require "kit"
local play, shape, area, box, alpha = kit.play, kit.shape, kit.area, kit.box, kit.alpha

local function node(code) return play(code):find("objects/it") end

local function expect_point(it, x, y, expected) expect.near({ it:point(x, y) }, expected, 1e-9) end

describe("skew:", function()
  it("skew_x slides each row by its y times the tangent", function()
    kit.same(shape("rect", { x = 5, y = 5, w = 10, h = 20, skew_x = 45 }),
      shape("polygon", { { 5, 5, 15, 5, 35, 25, 25, 25 } }), 1)
  end)

  it("skew_y slides each column", function()
    kit.same(shape("rect", { x = 5, y = 25, w = 20, h = 10, skew_y = -45 }),
      shape("polygon", { { 5, 25, 25, 5, 25, 15, 5, 35 } }), 1)
  end)

  it("comes after the scale and before the rotation", function()
    local it = node [[ objects:group { name = "it", x = 1, y = 2, scale_y = 2, skew_x = 45, rotation = 90 } ]]
    -- (3, 4) is scaled to (3, 8), skewed to (11, 8) and turned to (-8, 11).
    expect_point(it, 3, 4, { -7, 13 })
  end)

  it("moves bounds and hits, about the anchor", function()
    local it = node [[
      objects:rect { name = "it", x = 20, y = 20, w = 10, h = 10, anchor = { 0.5, 0.5 }, skew_x = 45 } ]]
    expect.near({ it:bounds() }, { 10, 15, 20, 10 }, 1e-9)
    expect.equal({ it:hit(28, 24), it:hit(16, 24) }, { true, false })
  end)

  it("tweens from 0, and reads back", function()
    local s = play [[ objects:rect { name = "it", w = 10, h = 10 }:to(1, { skew_x = 60, skew_y = -20 }) ]]
    local it = s:at(0.5):find("objects/it")
    expect.near({ it.skew_x, it.skew_y }, { 30, -10 })
    expect_point(it, 0, 3, { math.sqrt(3), 3 })
  end)

  it("stays finite at a right angle", function()
    local it = node [[ objects:rect { name = "it", w = 10, h = 10, skew_x = 90 } ]]
    assert(it:point(1, 1) < math.huge)
  end)

  it("applies to a primitive as a whole", function()
    local s = play [[
      function Shape.tile() draw.rect { w = 10, h = 10 } end
      objects:tile { name = "it", skew_x = 45, origin = { 0, 10 } } ]]
    expect.near({ s:find("objects/it"):bounds() }, { -10, 0, 20, 10 }, 1e-9)
  end)

  it("has no meaning in a world", function()
    kit.fails([[ objects:world {}:group { skew_x = 5 } ]], "'skew_x' is a 2D field")
  end)
end)

describe("origin:", function()
  it("alone moves nothing", function()
    for _, anchor in ipairs { { 0, 0 }, { 0.5, 1 } } do
      kit.same(shape("rect", { x = 15, y = 20, w = 10, h = 8, anchor = anchor, origin = { 7, 3 } }),
        shape("rect", { x = 15, y = 20, w = 10, h = 8, anchor = anchor }))
    end
  end)

  it("is the point that stays where it is", function()
    expect.equal(box(shape("rect", { x = 10, y = 10, w = 10, h = 4, origin = { 10, 0 }, rotation = 90 })),
      { 16, 0, 4, 10 })
    expect.equal(box(shape("rect", { x = 10, y = 10, w = 10, h = 4, origin = { 5, 2 }, scale = 2 })), { 5, 8, 20, 8 })
  end)

  it("takes the place of the anchor in turning, but not in placing", function()
    for _, code in ipairs {
      [[ objects:rect { name = "it", w = 10, h = 4 } ]],
      [[ objects:group { name = "it" }:rect { w = 10, h = 4 } ]],
    } do
      local s = play(code)
      local it = s:find("objects/it")
      it.x, it.y, it.anchor, it.origin, it.rotation, it.scale = 20, 20, { 0.5, 0.5 }, { 0, 0 }, 90, 2
      expect_point(it, 0, 0, { 15, 18 })
      expect.near({ it:bounds() }, { 7, 18, 8, 20 }, 1e-9)
      expect.equal({ it:hit(8, 37), it:hit(16, 20) }, { true, false })
      expect.pixel(s, 7, 37, "white")
      expect.pixel(s, 15, 37, "black")
    end
  end)

  it("reads as nil until it is set, and tweens from the point that was turned about", function()
    local s = play [[
      objects:rect { name = "it", w = 10, h = 4, anchor = { 0.5, 0.5 } }:to(1, { origin = { 15, 12 } })
      objects:rect { name = "plain" } ]]
    expect.equal(s:find("objects/plain").origin, nil)
    expect.near(s:at(0.5):find("objects/it").origin, { 10, 7 })
  end)

  it("turns a source of particles about it, and a skew shapes them", function()
    local s = play [[
      objects:particles { name = "it", image = image.new(4, 4):map(function() return "red" end), anchor = { 0, 0 },
        x = 10, y = 10, speed = 0, life = 5, rate = 0, origin = { 10, 0 }, rotation = 180 }:burst(1)
      objects:particles { name = "leaning", image = image.new(4, 4):map(function() return "red" end), anchor = { 0, 0 },
        x = 5, y = 20, speed = 0, life = 5, rate = 0, skew_x = 45 }:burst(1) ]]
    expect.near({ s:find("objects/it"):bounds() }, { 26, 6, 4, 4 }, 1e-4)
    expect.near({ s:find("objects/leaning"):bounds() }, { 5, 20, 8, 4 }, 1e-4)
  end)

  it("takes two numbers", function() kit.fails([[ objects:rect { origin = { 1, 2, 3 } } ]], "origin") end)
end)

describe("four radii:", function()
  local CUT = 1 - math.pi / 4

  it("go clockwise from the top left", function()
    for corner, at in ipairs { { 0, 0 }, { 39, 0 }, { 39, 39 }, { 0, 39 } } do
      local radius = { 0, 0, 0, 0 }
      radius[corner] = 12
      local img = shape("rect", { w = 40, h = 40, radius = radius })
      expect.equal(alpha(img, at[1], at[2]), 0)
      expect.near(area(img), 1600 - 144 * CUT, 1.5)
    end
  end)

  it("that are equal draw what one does", function()
    kit.same(shape("rect", { x = 3, w = 30, h = 20, radius = { 6, 6, 6, 6 }, stroke = "red", trim = { 0, 0.6 } }),
      shape("rect", { x = 3, w = 30, h = 20, radius = 6, stroke = "red", trim = { 0, 0.6 } }))
  end)

  it("shrink alike until they fit", function()
    expect.near(area(shape("rect", { w = 40, h = 40, radius = { 90, 30, 0, 0 } })), 1600 - (900 + 100) * CUT, 3)
  end)

  it("tween from one and to one", function()
    local s = play [[
      objects:rect { name = "it", w = 40, h = 40, radius = 4 }:to(1, { radius = { 0, 8, 12, 4 } }):to(1, { radius = 0 })
    ]]
    expect.near(s:at(0.5):find("objects/it").radius, { 2, 6, 8, 4 })
    expect.near(s:at(1.5):find("objects/it").radius, { 0, 4, 6, 2 })
    expect.pixel(s:at(2), 39, 39, "white", 0)
  end)

  it("may differ by any factor", function()
    expect.near(area(shape("rect", { w = 10, h = 10, radius = { 1e12, 1e-308, 0, 0 } })), 100 - 100 * CUT, 1)
  end)

  it("are one or four", function() kit.fails([[ objects:rect { radius = { 1, 2 } } ]], "radius") end)
end)

describe("a group along a path:", function()
  local CORNER = "M5 5H25V35"

  it("places each child at its x, turns it, and moves it off by its y", function()
    local s = play(([[
      local row = objects:group { name = "row", along = %q }
      row:rect { name = "first", x = 4, y = 1, w = 6, h = 2 }
      row:rect { name = "second", x = 30, y = 3, w = 6, h = 2 } ]]):format(CORNER))
    expect.near({ s:find("objects/row/first"):bounds() }, { 9, 6, 6, 2 }, 1e-9)
    local second = s:find("objects/row/second")
    expect.near({ second:bounds() }, { 20, 15, 2, 6 }, 1e-9)
    expect_point(second, 0, 0, { 22, 15 })
    expect.equal({ second.x, second:hit(21, 18) }, { 30, true })
    expect.pixel(s, 20, 20, "white", 0)
  end)

  it("places commands too, after their moves", function()
    local img = shape("group", { along = CORNER, function()
      draw.translate(20, 0)
      draw.rect { x = 10, y = 3, w = 6, h = 2 }
    end })
    expect.equal(box(img), { 20, 15, 2, 6 })
  end)

  it("leaves the inside of a child straight", function()
    local s = play(([[
      objects:group { name = "row", along = %q }:group { x = 10 }:rect { x = 20, w = 4, h = 2 } ]]):format(CORNER))
    expect.near({ s:find("objects/row"):bounds() }, { 35, 5, 4, 2 }, 1e-9)
  end)

  it("goes round a closed path, and straight on past an open one", function()
    local s = play(([[
      objects:group { name = "open", along = %q }:group { name = "it", x = 55 }
      objects:group { name = "closed", along = "M0 0H10V10H0Z" }:group { name = "it", x = -5 } ]]):format(CORNER))
    expect_point(s:find("objects/open/it"), 0, 0, { 25, 40 })
    expect_point(s:find("objects/closed/it"), 0, 0, { 0, 5 })
  end)

  it("follows a tween of a child, and of the path", function()
    local s = play [[
      local row = objects:group { name = "row", along = "M0 10H40" }
      row:rect { name = "it", w = 2, h = 2 }:to(1, { x = 20 })
      row:to(1, { along = "M0 30H40" }) ]]
    expect.pixel(s:at(0.5), 10, 20, "white")
    expect_point(s:at(1):find("objects/row/it"), 0, 0, { 20, 30 })
  end)

  it("has no meaning in a world", function()
    kit.fails([[ objects:world {}:group { along = "M0 0H9" } ]], "'along'")
  end)
end)
