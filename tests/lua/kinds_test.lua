-- What every kind gets from its fields and its hooks.
local kit = require "kit"
local play, fails = kit.play, kit.fails
local objects = layers.objects

describe("measure", function()
  it("gives the size in the node's own space, with its stroke", function()
    local box = objects:rect { x = 5, w = 20, h = 10, rotation = 30, scale = 3, stroke = "red", stroke_width = 2 }
    expect.equal({ box:measure() }, { 22, 12 })
    expect.equal({ box:measure(50) }, { 52, 12 })
    expect.equal({ box:measure(nil, 4) }, { 22, 6 })
  end)

  it("keeps the shape of a picture that has no other side", function()
    expect.equal({ objects:image { image.new(8, 4) }:measure(20) }, { 20, 10 })
  end)

  it("wraps text in the size that it inherits, and changes nothing", function()
    local text = objects:group { size = 10 }:text { "one two", line_height = 2 }
    local before = { text:bounds() }
    expect.near(select(2, text:measure(1000)), 20)
    expect.near(select(2, text:measure(25)), 40)
    expect.equal({ text:bounds() }, before)
    expect.equal(text.w, nil)
  end)

  it("measures a group by what it holds", function()
    local group = objects:group { scale = 2 }
    group:circle { x = 10, r = 3 }
    group:circle { x = 20, r = 3 }
    expect.equal({ group:measure() }, { 16, 6 })
  end)

  it("refuses a side that the kind does not have", function()
    fails("objects:circle { r = 3 }:measure(10)", "a circle has no 'w' to be measured at")
    fails("objects:world {}:box {}:measure()", "a node in a world has no 2D size")
  end)
end)

describe("a field", function()
  it("reads as the style that the node is drawn in", function()
    local outer = objects:group { size = 40, color = "red" }
    expect.equal(outer:world {}:text {}.size, 1)
    expect.equal(outer:world { size = 3 }:text {}.size, 3)
    expect.equal(outer:world {}:box {}.color, { 255, 0, 0, 255 })
  end)

  it("is not inherited by a kind that has its own of that name", function()
    local group = objects:world {}:group { size = 5, color = "red" }
    expect.equal(group:box {}.size, 1)
    expect.equal(group:light {}.color, { 255, 255, 255, 255 })
  end)

  it("cannot be unset if it is required, and keeps its value", function()
    local line = objects:line { { 0, 0, 5, 5 } }
    expect.error(function() line.points = nil end, "line needs 'points'")
    expect.equal(line.points, { 0, 0, 5, 5 })
  end)
end)

it("split text whose number is tweened shows the new number", function()
  local tweened = play "local n = objects:text { 1, size = 30 } n:split() n:to(0.5, { text = 7 })"
  kit.same(tweened:step(6):image(), play "objects:text { 7, size = 30 }":image())
end)

it("particles keep their blend mode beside filters that change nothing", function()
  local s = play [[
    objects:rect { w = 40, h = 40, fill = "blue" }
    objects:particles { x = 20, y = 20, speed = 0, color = "red", blend = "add", filters = { { "blur", 0 } } }
      :burst(1)]]
  expect.pixel(s, 20, 20, "magenta", 0)
end)
