local kit = require "kit"
local shape, area, box, alpha = kit.shape, kit.area, kit.box, kit.alpha

local function painted(fill, x) return shape("rect", { x = x, w = 40, h = 40, fill = fill }) end

describe("paints:", function()
  it("a linear gradient spreads its colours evenly, in the shape's space", function()
    local img = painted(paint.linear { x1 = 0, y1 = 0, x2 = 20, y2 = 0, stops = { "black", "red", "yellow" } }, 5)
    for x = 0, 30 do
      local along = (x + 0.5) / 10
      expect.pixel(img, 5 + x, 3, { 255 * math.min(along, 1), 255 * math.max(0, math.min(along - 1, 1)), 0 })
    end
  end)

  it("stops can be placed", function()
    local img = painted(paint.linear { y2 = 40, stops = { { 0.5, "black" }, { 0.75, { 0, 0, 200 } } } })
    expect.pixel(img, 0, 19, "black")
    expect.pixel(img, 0, 24, { 0, 0, 90 })
  end)

  it("a fade to transparent does not darken", function()
    expect.pixel(painted(paint.linear { x2 = 39, stops = { "red", "transparent" } }), 19, 0, { 255, 0, 0, 128 })
  end)

  it("a radial gradient goes by distance", function()
    local img = painted(paint.radial { x = 10.5, y = 10.5, r = 10, stops = { "black", { 200, 0, 0 } } })
    expect.pixel(img, 13, 14, { 100, 0, 0 })
    expect.pixel(img, 30, 30, { 200, 0, 0 })
  end)

  it("a conic gradient goes clockwise from its start", function()
    local img = painted(paint.conic { x = 20.5, y = 20.5, start = 45, stops = { "black", { 240, 0, 0 } } })
    expect.pixel(img, 20, 35, { 30, 0, 0 })
    expect.pixel(img, 5, 20, { 90, 0, 0 })
    expect.pixel(img, 35, 20, { 210, 0, 0 })
    assert(paint.conic { 1, 2, 3, { "red" } } == paint.conic { x = 1, y = 2, start = 3, stops = { "red" } })
    expect.error(function() paint.conic { x = 1 } end, "stops")
  end)

  it("a conic gradient's start tweens", function()
    local s = kit.play [[
      local function sweep(start) return paint.conic { 20.5, 20.5, start, { "black", { 240, 0, 0 } } } end
      objects:rect { w = 40, h = 40, fill = sweep(0) }:to(1, { fill = sweep(180) }) ]]
    expect.pixel(s:at(0.5), 5, 20, { 60, 0, 0 })
  end)

  it("an image repeats", function()
    local img = painted(paint.image { kit.picture("rg", "bw") })
    expect.pixel(img, 11, 20, "lime", 0)
    expect.pixel(img, 10, 21, "blue", 0)
  end)

  it("a pattern is fixed to the target's pixels", function()
    local rows = { 0x80, 0x41, 0, 0, 0, 0, 0, 0xF0 }
    local img = painted(paint.pattern { rows = rows, on = "red", off = "blue", phase_x = 1, phase_y = 2 }, 3)
    for y = 0, 9 do
      for x = 3, 12 do
        expect.pixel(img, x, y, rows[(y - 2) % 8 + 1] >> (7 - (x - 1) % 8) & 1 == 1 and "red" or "blue", 0)
      end
    end
  end)

  it("their fields may go by place", function()
    local stops, rows = { "red", "blue" }, { 1, 2, 3, 4, 5, 6, 7, 8 }
    assert(paint.linear { 1, 2, 3, 4, stops } == paint.linear { x1 = 1, y1 = 2, x2 = 3, y2 = 4, stops = stops })
    assert(paint.radial { 1, 2, 3, stops = stops } == paint.radial { x = 1, y = 2, r = 3, stops = stops })
    assert(paint.pattern { rows, "red", "blue" } == paint.pattern { rows = rows, on = "red", off = "blue" })
    assert(paint.pattern { rows, "red" } ~= paint.pattern { rows })
  end)

  it("a stroke takes a paint", function()
    local stroke = paint.linear { x2 = 40, stops = { "black", { 0, 80, 0 } } }
    expect.pixel(shape("line", { { 0, 5, 40, 5 }, stroke = stroke, stroke_width = 2 }), 20, 5, { 0, 41, 0 })
  end)
end)

describe("blend modes:", function()
  local under, over = { 200, 100, 40 }, { 60, 180, 220 }
  local function hard_light(b, s) return s <= 0.5 and 2 * b * s or 1 - 2 * (1 - b) * (1 - s) end
  local formulas = {
    over = function(_, s) return s end,
    add = function(b, s) return math.min(1, b + s) end,
    xor = function(b, s) return (math.floor(b * 255 + 0.5) ~ math.floor(s * 255 + 0.5)) / 255 end,
    multiply = function(b, s) return b * s end,
    screen = function(b, s) return b + s - b * s end,
    overlay = function(b, s) return hard_light(s, b) end,
    darken = math.min,
    lighten = math.max,
    ["color-dodge"] = function(b, s) return math.min(1, b / (1 - s)) end,
    color_burn = function(b, s) return 1 - math.min(1, (1 - b) / s) end,
    hard_light = hard_light,
    soft_light = function(b, s)
      local lifted = b <= 0.25 and ((16 * b - 12) * b + 4) * b or math.sqrt(b)
      return s <= 0.5 and b - (1 - 2 * s) * b * (1 - b) or b + (2 * s - 1) * (lifted - b)
    end,
    difference = function(b, s) return math.abs(b - s) end,
    exclusion = function(b, s) return b + s - 2 * b * s end,
  }
  local function blended(mode, color)
    return kit.drawn(function()
      draw.rect { w = 40, h = 40, fill = under }
      draw.rect { w = 9, h = 9, fill = color, blend = mode }
      draw.polygon { { 10, 0, 19, 0, 19, 9, 10, 9 }, fill = color, blend = mode }
      draw.image { kit.filled(9, 9, color), x = 20, blend = mode }
      draw.group { function() draw.circle { x = 34, y = 4, r = 4, fill = color } end, blend = mode }
    end)
  end

  for mode, formula in pairs(formulas) do
    it(mode .. " follows its formula for every kind", function()
      local img, expected = blended(mode, over), {}
      for i = 1, 3 do expected[i] = 255 * formula(under[i] / 255, over[i] / 255) end
      for x = 4, 34, 10 do expect.pixel(img, x, 4, expected) end
    end)
  end

  it("hue, saturation, color and luminosity take their part of a grey", function()
    local luma, grey = 0.3 * 200 + 0.59 * 100 + 0.11 * 40, { 100, 100, 100 }
    for _, mode in ipairs { "hue", "saturation", "color" } do
      expect.pixel(blended(mode, grey), 4, 4, { luma, luma, luma })
    end
    expect.pixel(blended("luminosity", grey), 4, 4, { 300 - luma, 200 - luma, 140 - luma })
  end)

  it("xor undoes itself where the sprites of a batch overlap", function()
    local img = kit.filled(9, 9, "blue"):draw(function()
      draw.batch { kit.filled(4, 4, "red"), items = { { 0, 0 }, { 2, 0 } }, blend = "xor" }
    end)
    expect.pixel(img, 1, 1, "magenta", 0)
    expect.pixel(img, 3, 1, "blue", 0)
  end)

  it("translucent colours mix in sRGB", function()
    expect.pixel(blended("over", { 0, 200, 240, 128 }), 4, 4, { 100, 150, 140 }, 1)
  end)
end)

describe("clips and masks:", function()
  it("a clip is a box or a path, in the shape's own space", function()
    expect.equal(box(shape("rect", { x = 5, w = 30, h = 30, scale = 2, clip = { 1, 2, 3, 4 } })), { 7, 4, 6, 8 })
    expect.near(area(shape("rect", { w = 30, h = 30, clip = "M0 0H20L0 20Z" })), 200, 0.5)
  end)

  it("clips nest", function()
    local inner = function() draw.rect { w = 40, h = 40, clip = { 5, 5, 20, 20 } } end
    expect.equal(box(shape("group", { inner, clip = { 0, 0, 10, 15 } })), { 5, 5, 5, 10 })
  end)

  it("a mask's alpha counts, not its colour", function()
    local img = shape("rect", { x = 2, w = 30, h = 30, fill = "red", mask = kit.filled(4, 4, { 0, 0, 0, 128 }) })
    expect.pixel(img, 5, 3, { 255, 0, 0, 128 }, 1)
    expect.near(area(img), 8, 0.1)
  end)

  it("a list as a mask is late-bound", function()
    local s = kit.play [[
      objects:rect { w = 40, h = 40, fill = "red", mask = "hole" }
      local function hole(x) display.define("hole", function() draw.rect { x = x, w = 5, h = 5 } end) end
      hole(0)
      timer.after(0.1, function() hole(10) end)]]
    expect.equal({ s:pixel(2, 2), (s:pixel(12, 2)) }, { 255, 0 })
    expect.equal({ s:step():pixel(2, 2), (s:pixel(12, 2)) }, { 0, 255 })
  end)
end)

it("a rectangular clip keeps its share of the pixels at its edges", function()
  local img = shape("rect", { w = 40, h = 40, clip = { 5.25, 10.5, 20.25, 9.5 } })
  expect.near({ alpha(img, 4, 15), alpha(img, 5, 15), alpha(img, 6, 15), alpha(img, 25, 15) }, { 0, 191, 255, 128 }, 1)
  expect.near({ alpha(img, 5, 10), alpha(img, 15, 10), alpha(img, 15, 19), alpha(img, 15, 20) }, { 96, 128, 255, 0 }, 1)
end)

describe("filters:", function()
  local function square(...)
    return shape("rect", { x = 15, y = 15, w = 10, h = 10, fill = "red", filters = { ... } })
  end

  it("a blur is Gaussian, and keeps the amount and the colour", function()
    local img = square { "blur", radius = 2 }
    expect.near(area(img), 100, 2)
    -- The normal distribution at -0.25 and -1.25 deviations.
    expect.near({ alpha(img, 14, 20), alpha(img, 12, 20) }, { 0.401 * 255, 0.106 * 255 }, 8)
    expect.equal(img:get(13, 20), 255)
  end)

  it("a shadow lies underneath, moved", function()
    local img = square { "shadow", x = 5, y = 3, radius = 0, color = "blue" }
    expect.equal(box(img), { 15, 15, 15, 13 })
    expect.pixel(img, 24, 24, "red", 0)
    expect.pixel(img, 27, 26, "blue", 0)
  end)

  it("a glow surrounds it", function()
    local img = square { "glow", radius = 2, color = "lime", strength = 1 }
    expect.pixel(img, 20, 20, "red", 0)
    expect.pixel(img, 14, 20, { 0, 255, 0, 0.401 * 255 }, 8)
    expect.pixel(img, 25, 19, { img:get(14, 20) }, 1)
  end)

  it("a matrix mixes channels, and filters apply in order", function()
    local swap = { "matrix", values = { 0, 0, 1, 0, 0, 0, 0, 0, 0, 0.2, 1, 0, 0, 0, 0, 0, 0, 0, 1, 0 } }
    local shadow = { "shadow", x = 9, y = 0, radius = 0, color = "blue" }
    expect.pixel(square(swap), 20, 20, { 0, 51, 255 }, 1)
    expect.pixel(square(swap, shadow), 30, 20, "blue", 1)
    expect.pixel(square(shadow, swap), 30, 20, { 255, 51, 0 }, 1)
  end)

  ---The share of a normal distribution that lies below `x` deviations.
  local function normal(x)
    local sum, step = 0.5, x / 200
    for i = 0.5, 200 do sum = sum + step * math.exp(-(i * step) ^ 2 / 2) / math.sqrt(2 * math.pi) end
    return sum
  end

  it("a wide blur takes in what lies far outside the frame", function()
    for _, radius in ipairs { 90, 200, 1500, 1e6 } do
      local edge = math.floor(radius * 1.5)
      local blur = { "blur", radius = radius }
      local img = shape("rect", { x = edge, y = -9 * radius, w = 9 * radius, h = 18 * radius, filters = { blur } })
      expect.near(alpha(img, 20, 20), 255 * normal((20.5 - edge) / radius), 3)
    end
  end)

  it("a shadow falls from any distance, by fractions of a pixel too", function()
    for _, far in ipairs { 100, 600, 5000, 1e7 } do
      local shadow = { "shadow", x = far + 0.25, y = -far, radius = 0, color = "blue" }
      local img = shape("rect", { x = 10 - far, y = 10 + far, w = 10, h = 10, filters = { shadow } })
      expect.equal(box(img), { 10, 10, 10, 10 })
      expect.pixel(img, 15, 15, "blue", 0)
      expect.near({ alpha(img, 10, 15), alpha(img, 20, 15) }, { 191, 64 }, 1)
    end
  end)

  it("a wide glow leaves the picture sharp, and later filters see both", function()
    local swap = { "matrix", values = { 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 1, 0 } }
    local filters = { { "glow", radius = 700, strength = 1.5 }, swap }
    local img = shape("rect", { x = 20, y = -9000, w = 9000, h = 18000, fill = "red", filters = filters })
    expect.pixel(img, 20, 20, "blue", 0)
    expect.pixel(img, 19, 20, { 0, 0, 255, 0.75 * 255 }, 3)
  end)

  it("a wide blur averages the finest detail", function()
    local function blurred(fill)
      local filters = { { "blur", radius = 400 } }
      return shape("rect", { x = -2000, y = -2000, w = 4000, h = 4000, fill = fill, smooth = false, filters = filters })
    end
    expect.pixel(blurred(paint.image { kit.picture("wkkk") }), 20, 20, { 64, 64, 64 })
    local dots = paint.pattern { { 0x88, 0, 0x22, 0, 0x88, 0, 0x22, 0 }, off = "black" }
    expect.pixel(blurred(dots), 20, 20, { 32, 32, 32 })
  end)

  it("filters and paints tween", function()
    local s = kit.play [[
      local function ramp(color) return paint.linear { x2 = 9, stops = { color, color } } end
      node = objects:rect { w = 20, h = 20, fill = ramp "black", filters = { { "blur", radius = 0 } } }
      node:to(1, { fill = ramp { 200, 0, 0 }, filters = { { "blur", radius = 2 } } })]]
    expect.equal(s:at(0.5):global("node").filters, { { "blur", radius = 1 } })
    expect.pixel(s, 10, 10, { 100, 0, 0 })
  end)
end)
