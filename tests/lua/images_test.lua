local kit = require "kit"
local picture, filled, same = kit.picture, kit.filled, kit.same

local function indexed(...)
  local indices = { ... }
  local img = image.new(#indices, 1, { palette = { "black", "red", "lime", "blue" } })
  img:write(string.char(...))
  return img
end

local function noise(w, h)
  return image.new(w, h):map(function() return math.random(0, 255), math.random(0, 255), math.random(0, 255) end)
end

describe("an image", function()
  it("maps to any form of colour as it is set to it", function()
    local forms = { { "tomato" }, { "#1234" }, { { 1, 2, 3 } }, { { 9.6, 300, -4, 127.5 } }, { 9.6, 300, -4 },
      { 1, 2, 3, 4 }, { "rgb(1 2 3)" }, {} }
    local set = filled(#forms, 1, "navy")
    for x, form in ipairs(forms) do
      if form[1] then set:set(x - 1, 0, form[2] and form or form[1]) end
    end
    expect.equal(filled(#forms, 1, "navy"):map(function(x) return table.unpack(forms[x + 1]) end):read(), set:read())
    for _, wrong in ipairs { { "tomatoe" }, { 0 / 0, 1, 1 }, { 1, 2 }, { 3 }, { true } } do
      local function wrong_at_two(x) return table.unpack(x == 2 and wrong or { "red" }) end
      expect.error(function() set:map(wrong_at_two) end, "(2, 0)")
    end
  end)

  it("starts transparent, and keeps its exact straight bytes", function()
    local img = image.new(2, 1)
    expect.equal({ img.width, img.height, img:read() }, { 2, 1, ("\0"):rep(8) })
    img:set(1.9, 0.9, { 201, 3, 77, 1 })
    img:save "out/faint.png"
    expect.equal({ image.load("out/faint.png"):get(1, 0) }, { 201, 3, 77, 1 })
    img:write "abc\0defg"
    expect.equal(img:read(), "abc\0defg")
    expect.error(function() img:write "short" end, "8")
  end)

  it("ignores pixels outside it", function()
    local img = picture "r"
    img:set(-0.5, 0, "blue")
    expect.equal({ img:read(), img:get(1, 0) }, { "\255\0\0\255", 0, 0, 0, 0 })
  end)

  it("is cleared, mapped, copied and scrolled", function()
    local img = image.new(3, 1):map(function(x, y) return { x, y, 7 } end)
    local copy = img:copy()
    img:clear "red"
    expect.equal({ img:read(), copy:get(2, 0) }, { ("\255\0\0\255"):rep(3), 2, 0, 7, 255 })
    img = picture("rgb", "wyk")
    img:scroll(1, 1)
    same(img, picture("...", ".rg"))
  end)

  it("is drawn into, on top of what it holds", function()
    same(picture("rgb"):draw(function() draw.rect { x = 1, w = 1, h = 1 } end), picture "rwb")
    expect.equal(indexed(1, 1):draw(function() draw.rect { w = 1, h = 1, fill = "#00e" } end):read(), "\3\1")
  end)

  it("shows its changes on the stage, and keeps trails through a seek", function()
    local s = kit.play [[
      local trail = image.new(40, 1)
      draw.image { trail }
      timer.frame(function() trail:draw(function() draw.rect { x = stage.frame, w = 1, h = 1 } end) end)]]
    s:step(9):seek(4)
    expect.equal({ s:pixel(0, 0), s:pixel(4, 0), (s:pixel(5, 0)) }, { 255, 255, 0 })
  end)

  it("loads with a key colour, or indexed", function()
    picture("rgb"):save "out/three.png"
    same(image.load("out/three.png", { key = "lime" }), picture "r.b")
    indexed(3, 0, 2):save "out/indexed.png"
    local img = image.load("out/indexed.png", { indexed = true })
    expect.equal({ img:read(), img:get_color(3) }, { "\3\0\2", 0, 0, 255, 255 })
  end)
end)

describe("a palette", function()
  it("colours indices", function()
    local img = indexed(0, 1)
    img:set(0, 0, 2)
    img:set_color(2, "yellow")
    expect.equal({ img:get(0, 0) }, { 2 })
    expect.pixel(kit.shape("image", { img }), 0, 0, "yellow", 0)
    expect.error(function() img:set(0, 0, 4) end, "4")
    expect.error(function() picture("r"):get_color(0) end, "palette")
  end)

  it("cycles each colour one index up", function()
    local img = indexed(0)
    img:cycle(1, 3)
    expect.equal(img.palette, { { 0, 0, 0, 255 }, { 0, 0, 255, 255 }, { 255, 0, 0, 255 }, { 0, 255, 0, 255 } })
  end)

  it("cycles at a rate, without Lua", function()
    local s = kit.play [[
      local img = image.new(1, 1, { palette = { "red", "lime", "blue" } })
      img:cycle(0, 2, { rate = 5 })
      draw.image { img }]]
    for _, color in ipairs { "red", "blue", "blue", "lime", "lime", "red" } do
      expect.pixel(s:step(), 0, 0, color, 0)
    end
    expect.equal({ table.unpack(s:stats().lua_calls, 2) }, { 0, 0, 0, 0, 0, 0 })
  end)
end)

describe("a blit", function()
  local function blitted(target, source, options)
    target:blit(source, options)
    return target
  end

  it("places a region, and clips at both images' edges", function()
    local source = picture("rgb", "wyk")
    same(blitted(image.new(3, 2), source, { x = -1, y = 1 }), picture("...", "gb."))
    same(blitted(image.new(3, 2), source, { region = { 1, 1, 9, 9 } }), picture("yk.", "..."))
    same(blitted(picture "rg", source, { x = 1e9 }), picture "rg")
  end)

  it("scales, with or without smoothing", function()
    same(blitted(image.new(4, 1), picture "rg", { w = 4, h = 1, smooth = false }), picture "rrgg")
    expect.pixel(blitted(image.new(4, 1), picture "kw", { w = 4, h = 1, smooth = true }), 1, 0, { 64, 64, 64 }, 1)
  end)

  it("may have itself as its source", function()
    local img = picture "rgbw"
    same(blitted(img, img, { x = 1 }), picture "rrgb")
  end)

  for mode, formula in pairs {
    over = function(_, s) return s end,
    copy = function(_, s) return s end,
    add = function(d, s) return math.min(255, d + s) end,
    subtract = function(d, s) return math.max(0, d - s) end,
    multiply = function(d, s) return (d * s + 127) // 255 end,
    min = math.min,
    max = math.max,
    xor = function(d, s) return d ~ s end,
    ["or"] = function(d, s) return d | s end,
    ["and"] = function(d, s) return d & s end,
    clear = function(d, s) return d & ~s end,
  } do
    it("follows the formula of " .. mode .. ", also inverted", function()
      local target, source = noise(19, 2), noise(19, 2)
      for invert, flip in pairs { [false] = 0, [true] = 255 } do
        local expected = image.new(19, 2):map(function(x, y)
          local d, s = { target:get(x, y) }, { source:get(x, y) }
          return formula(d[1], s[1] ~ flip), formula(d[2], s[2] ~ flip), formula(d[3], s[3] ~ flip)
        end)
        same(blitted(target:copy(), source, { blend = mode, invert = invert }), expected)
      end
    end)
  end

  it("restores the target when xor is done twice", function()
    local target, source = noise(21, 5), noise(9, 9)
    source:set(2, 2, { 9, 8, 7, 100 })
    target:set(6, 1, { 1, 2, 3, 4 })
    local before, options = target:read(), { x = 3, y = -1, blend = "xor" }
    assert(blitted(target, source, options):read() ~= before)
    expect.equal(blitted(target, source, options):read(), before)
    expect.equal(blitted(indexed(1, 3), indexed(3, 2), { blend = "xor" }):read(), "\2\1")
  end)

  it("copies transparency only with copy", function()
    same(blitted(picture "rr", picture "g."), picture "gr")
    same(blitted(picture "rr", picture "g.", { blend = "copy" }), picture "g.")
  end)

  it("takes a mask, a clip and a key", function()
    for _, options in ipairs {
      { mask = picture "k.." }, { clip = { 0, 0, 1, 1 } }, { clip = "M0 0h1v1h-1z" }, { key = "blue" },
    } do
      same(blitted(picture "www", picture "rbb", options), picture "rww")
    end
  end)

  it("is clipped to what a path covers, wherever it lands", function()
    for _, outline in ipairs { "M3 2L37 9Q50 40 8 33Z", "M-9000 -8990L9000 9010L-9000 9000Z", "M90 90h5v5z" } do
      for _, at in ipairs { -7, 0, 11, 30, 50 } do
        local target = image.new(40, 40)
        target:blit(filled(1, 1, "white"), { x = at, y = at, w = 20, h = 20, clip = outline })
        local drawn = kit.shape("path", { outline, fill = "white" })
        for y = 0, 39 do
          for x = 0, 39 do
            local is_reached = math.min(x, y) >= at and math.max(x, y) < at + 20
            expect.near(kit.alpha(target, x, y), is_reached and kit.alpha(drawn, x, y) or 0, 1)
          end
        end
      end
    end
  end)

  it("takes a tint and an opacity", function()
    expect.pixel(blitted(picture "k", picture "w", { tint = { 200, 100, 0 }, opacity = 0.5 }), 0, 0, { 100, 50, 0 }, 1)
  end)

  it("copies indices between equal palettes, and else finds the nearest colour", function()
    local target, source = indexed(0), indexed(3)
    for _, img in ipairs { target, source } do img:set_color(3, "red") end
    expect.equal(blitted(target, source):get(0, 0), 3)
    expect.equal(blitted(indexed(0), source):get(0, 0), 1)
    expect.equal(blitted(indexed(0), filled(1, 1, { 20, 200, 60 })):get(0, 0), 2)
  end)

  it("dithers to the right average", function()
    for _, dither in ipairs { true, "diffusion" } do
      local target = image.new(16, 16, { palette = { "black", "white" } })
      target:blit(filled(16, 16, "#404040"), { dither = dither })
      expect.near(select(2, target:read():gsub("\1", "")), 64, 6)
    end
  end)
end)

it("a scene with a real PNG, a real BMP and a tweened primitive plays and reloads", function()
  local args = { png = kit.corpus "images/basi2c08.png", bmp = kit.corpus "images/rgb24.bmp" }
  local s = kit.play([[
    stage { width = 200, height = 80 }
    objects:image { stage.args.png }
    objects:image { image.load(stage.args.bmp), x = 40 }
    function Shape.bar(p) draw.rect { w = p.length, h = 4, fill = "red" } end
    objects:bar { y = 70, length = 0 }:to(1, { x = 20, length = 100 })]], { args = args })
  for _, shown in ipairs { s:step(5):image(), s:reload():image() } do
    -- As Pillow decodes them.
    expect.pixel(shown, 10, 20, { 117, 255, 255 }, 0)
    expect.pixel(shown, 50, 20, { 174, 82, 82 }, 0)
    for x, red in pairs { [9] = 0, [10] = 255, [59] = 255, [60] = 0 } do expect.equal(shown:get(x, 72), red) end
  end
end)
