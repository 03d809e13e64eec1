-- What `display.capture` gives draws the same picture as the list.

local kit = require "kit"

local picture = kit.picture("rgb", "yw.", "b.r")
local cells = sheet.grid(picture, 1, 3)
local fade = display.define(function()
  draw.rect { w = 30, h = 30, fill = paint.linear { x2 = 12, stops = { "white", "transparent" } } }
end)

local function pair()
  draw.rect { w = 10, h = 10, fill = "red" }
  draw.rect { x = 5, y = 5, w = 10, h = 10, fill = "blue" }
end

local subjects = {
  { "rect", w = 14, h = 10 },
  { "rect", w = 14, h = 10, fill = "red", stroke = "lime", stroke_width = 3 },
  { "polygon", points = { 0, 0, 14, 3, 4, 12 }, stroke = "red", dash = { 3, 2 }, join = "round" },
  { "line", points = { 0, 0, 14, 9 }, stroke_width = 2, arrow = "end", trim = { 0.2, 1 } },
  { "path", d = path.sample(function(t) return 14 * t, 9 * t, { 255 * t, 0, 255 } end, 4), stroke_width = 3 },
  { "rect", w = 14, h = 10, fill = paint.pattern { { 1, 2, 4, 8, 16, 32, 64, 128 } } },
  { "rect", w = 14, h = 10, fill = paint.image { picture, scale = 2 } },
  { "text", text = "Ag", fill = paint.radial { r = 20, stops = { "red", "blue" } } },
  { "text", text = "rgb", font = { cells, "rgb" }, size = 9, color = "orange" },
  { "image", image = picture, w = 12, tint = "orange" },
  { "image", image = picture, w = 12, region = { 1, 0, 2, 2 }, smooth = false },
  { "sprite", sheet = sheet.grid(picture, 3, 3), flip_y = true, scale = 4, tint = "gray" },
  { "batch", image = picture, items = { { 2, 2, 0, 3 }, { 5, 4, 30, 2 } } },
  { "svg", file = "fixtures/damage.svg", w = 18 },
  { "world", w = 18, h = 18, content = function() draw.box { rotation_y = 30, size = 2 } end },
  { "group", content = pair },
  { "group", content = function() pair() draw.rect { w = 15, h = 7, blend = "difference" } end },
  { "group", content = function() draw.rect { w = 12, h = 12, opacity = 0.6, clip = { 2, 2, 20, 8 } } end },
}

local variants = {
  {}, { opacity = 0.5 }, { blend = "exclusion" }, { blend = "xor" }, { antialias = false }, { anchor = { 0.5, 0.5 } },
  { rotation = 20, scale = 1.3 }, { scale_x = 1.5 }, { scale_x = -1 },
  { clip = { 2, 1, 6.5, 7 } }, { clip = "M0 0H12L0 12Z", rotation = 20, opacity = 0.5 },
  { clip = { 2, 1, 6.5, 7 }, antialias = false }, { mask = fade }, { mask = kit.filled(6, 6, "#ffffff80") },
  { filters = { "blur", 1.5 }, scale = 1.5 }, { filters = { "shadow", x = 3, y = -2, radius = 1 }, rotation = 20 },
  { filters = { { "glow", 2 }, { "glow", 1, color = "red", strength = 3 } }, clip = { -2, -2, 12, 9 } },
  { filters = { "matrix", { 0, 1, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 1, 0, 0.2, 0, 0, 0, 1, 0 } }, blend = "add" },
}

---What a function draws on a gray square of the stage.
local function on_gray(fn)
  local square = layers.objects:group { clip = { 0, 0, 40, 40 }, function()
    draw.rect { w = 40, h = 40, fill = "#607080" }
    fn()
  end }
  local shown = square:snapshot()
  square:remove()
  return shown
end

local function redrawn(list)
  return on_gray(function()
    for _, piece in ipairs(display.capture(list)) do draw.path(piece) end
  end)
end

describe("a capture draws the same picture:", function()
  for number, subject in ipairs(subjects) do
    it(("%s (%d)"):format(subject[1], number), function()
      for index, variant in ipairs(variants) do
        local fields = { x = 14.25, y = 12 }
        for _, source in ipairs { subject, variant } do
          for name, value in pairs(source) do fields[name] = name ~= 1 and value or nil end
        end
        fields.smooth, fields.antialias = subject.smooth, variant.antialias
        local list = display.define(function() draw[subject[1]](fields) end)
        local is_same, why = pcall(kit.same, redrawn(list), on_gray(function() draw.list(list) end), 3)
        assert(is_same, ("variant %d: %s"):format(index, why))
      end
    end)
  end
end)

it("a capture of solids is lit by the lights of their list", function()
  local list = display.define(function()
    draw.rotate(40, 0, 1, 0)
    draw.light { direction = { -1, 0, -1 }, color = "red" }
    draw.light { x = -3, z = 3, color = "blue" }
    draw.box { size = 2, rotation_x = 30 }
  end)
  local function viewed(fn) return kit.shape("world", { fn, w = 40, h = 40 }) end
  local again = viewed(function()
    for _, piece in ipairs(display.capture(list)) do draw.mesh(piece) end
  end)
  kit.same(again, viewed(function() draw.list(list) end), 2)
end)

describe("a captured piece", function()
  local function captured(fn) return display.capture(display.define(fn)) end

  it("of one shape has that shape's geometry, and its effects as fields", function()
    local pieces = captured(function()
      draw.rect { x = 5, w = 8, h = 4, scale = 2, clip = { 0, 0, 3, 3 }, filters = { "blur", 1 }, opacity = 0.2 }
    end)
    expect.equal(#pieces, 1)
    expect.near({ path.new(pieces[1].d):bounds() }, { 5, 0, 16, 8 })
    expect.near({ pieces[1].clip:bounds() }, { 5, 0, 6, 6 })
    expect.near({ pieces[1].filters[1].radius, pieces[1].opacity }, { 2, 0.2 })
  end)

  it("of a picture, or of a faded group, can be cut by giving it another path", function()
    for _, fn in ipairs {
      function() draw.image { picture, w = 15, smooth = false } end,
      function() draw.group { pair, opacity = 0.5 } end,
    } do
      local pieces = captured(fn)
      expect.equal({ #pieces, path.new(pieces[1].d):bounds() }, { 1, 0, 0, 15, 15 })
      pieces[1].d = "M0 0H7V15H0Z"
      kit.same(kit.shape("path", pieces[1]), kit.shape("group", { fn, clip = { 0, 0, 7, 15 } }), 1)
    end
  end)
end)
