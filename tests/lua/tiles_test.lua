-- Tiles that share their edges leave no seam, and shrunken pictures no moire.
local kit = require "kit"

---The least and the greatest red in a part of an image.
local function reds(img, x0, y0, x1, y1)
  local least, most = 255, 0
  for y = y0, y1 do
    for x = x0, x1 do
      local red = img:get(x, y)
      least, most = math.min(least, red), math.max(most, red)
    end
  end
  return { least, most }
end

describe("tiles", function()
  -- Each lays a white tile of 16x16 at x and y.
  local LAYINGS = {
    batch = "batch:add(x, y)",
    nodes = "objects:image { white, x = x, y = y }",
    commands = "draw.image { white, x = x, y = y }",
    ["flipped sprites"] = "objects:sprite { cells, x = x, y = y, flip_x = x % 32 == 0, flip_y = y % 48 == 0 }",
    ["turned lists"] = "objects:list { 'tile', x = x + 8, y = y + 8, rotation = 90 * math.random(4) }",
    unfiltered = "objects:image { white, x = x, y = y, smooth = false }",
    rectangles = "objects:rect { x = x, y = y, w = 16, h = 16 }",
  }

  local function map(laying, camera, options, color)
    return scene.source(([[
      stage { width = 96, height = 64, background = "black" }
      local objects, white = layers.objects, image.new(16, 16)
      white:clear(%s)
      local batch, cells, places = objects:batch { white }, sheet.grid(white, 16, 16), {}
      display.define("tile", function() draw.image { white, x = -8, y = -8 } end)
      for y = -96, 160, 16 do
        for x = -128, 224, 16 do table.insert(places, math.random(#places + 1), { x, y }) end
      end
      for _, place in ipairs(places) do
        local x, y = table.unpack(place)
        %s
      end
      stage.camera = { %s }]]):format(color or "'white'", laying, camera), options):image()
  end

  for name, laying in pairs(LAYINGS) do
    it("leave no seam as " .. name, function()
      local cameras = { "zoom = 1.1", "x = 48.5", "x = 48.3, y = 31.5, zoom = 0.3", "zoom = 3.7, rotation = 90" }
      if name ~= "rectangles" then cameras[#cameras + 1] = "rotation = 33, zoom = 1.3" end
      for _, camera in ipairs(cameras) do
        expect.equal(reds(map(laying, camera), 0, 0, 95, 63), { 255, 255 }, camera)
      end
      expect.equal(reds(map(laying, "x = 49", { scale = 1.5 }), 0, 0, 143, 95), { 255, 255 })
    end)
  end

  it("leave no seam when they are translucent", function()
    -- Only where four meet is a pixel not exact.
    expect.near(reds(map(LAYINGS.batch, "x = 48.5", nil, "{ 255, 255, 255, 128 }"), 0, 0, 95, 63), { 128, 128 }, 1)
    expect.near(reds(map(LAYINGS.batch, "zoom = 1.1", nil, "{ 255, 255, 255, 128 }"), 0, 0, 95, 63), { 128, 128 }, 7)
  end)

  it("mix by area where they meet, and keep their outer edges soft", function()
    for _, kind in ipairs { "image", "rect" } do
      local img = kit.drawn(function()
        for index, color in ipairs { "red", "blue" } do
          local fields = kind == "image" and { kit.filled(8, 8, color) } or { w = 8, h = 8, fill = color }
          fields.x, fields.y = 8 * index + 0.25, 4.5
          draw[kind](fields)
        end
      end)
      expect.pixel(img, 16, 8, { 64, 0, 191 }, 1)
      expect.pixel(img, 8, 8, { 255, 0, 0, 191 }, 1)
      expect.pixel(img, 24, 8, { 0, 0, 255, 64 }, 1)
      expect.near(kit.alpha(img, 16, 4), 128, 1)
    end
  end)

  it("do not spread under a neighbour that is clear there", function()
    local img = kit.drawn(function()
      draw.image { kit.filled(2, 2, "red"), x = 0.5, scale = 4 }
      draw.image { kit.picture(".b", ".b"), x = 8.5, scale = 4 }
    end)
    expect.pixel(img, 8, 4, { 255, 0, 0, 128 }, 1)
  end)

  it("are redrawn in parts as they are whole, while neighbours come and go", function()
    local code = [[
      stage { width = 120, height = 90, seed = tonumber(stage.args.seed) }
      local random, tiles = math.random, {}
      local photo = image.new(10, 10):map(function() return { random(2, 255), 99, random(2, 255) } end)
      local skew = layers.objects:group { x = 30.3, y = 0.6, scale_y = stage.args.seed % 3 == 0 and 0.5 or 1.1 }
      local map = skew:group { rotation = stage.args.seed % 2 * 45 }
      for i = 0, 47 do
        local x, y = i % 8 * 10, i // 8 * 10
        tiles[i + 1] = random(3) == 1 and map:rect { x = x, y = y, w = 10, h = 10 } or map:image { photo, x = x, y = y }
      end
      local batch = map:batch { photo, items = { { 0, 60 }, { 10, 60 }, { 20, 60 } } }
      timer.frame(function()
        if stage.frame % 12 == 0 then
          local tile = tiles[random(30, 48)]
          tile.visible = not tile.visible
        end
        batch:set(random(3), 10 * random(0, 3), 10 * random(5, 7))
      end)]]
    for seed = 1, 6 do
      local whole = scene.source(code, { args = { seed = seed }, full_redraw = true })
      local parts = scene.source(code, { args = { seed = seed } })
      for frame = 1, 60 do
        assert(parts:step():image():read() == whole:step():image():read(), ("seed %d, frame %d"):format(seed, frame))
      end
    end
  end)
end)

describe("a shrunken picture", function()
  local function stripes(period, size)
    return image.new(size, size):map(function(x) return x % period == 0 and "white" or "black" end)
  end

  it("averages detail that is too fine to show", function()
    local thirds = stripes(3, 300)
    for _, fields in ipairs {
      { scale = 0.3 }, { scale = 0.27 }, { scale = 0.21 }, { scale_x = 0.3 }, { scale_x = 0.3, scale_y = 0.7 },
      { scale = 0.3, rotation = 20, x = 20, y = -20 },
    } do
      fields[1] = thirds
      expect.near(reds(kit.shape("image", fields), 14, 4, 36, 30), { 85, 85 }, 2)
    end
    local repeated = paint.image { stripes(3, 3), scale = 0.3 }
    expect.near(reds(kit.shape("rect", { w = 40, h = 40, fill = repeated }), 0, 0, 39, 39), { 85, 85 }, 3)
  end)

  it("loses its sharpness smoothly", function()
    local wave = image.new(1200, 8):map(function(x) return { 128 + 100 * math.sin(x * math.pi / 6), 0, 0 } end)
    local before
    for step = 0, 110 do
      local scale, squares = 0.985 ^ step, 0
      -- Over four places within a pixel, on which filtering depends too.
      for shift = 0, 0.75, 0.25 do
        local img = image.new(200, 1):draw(function() draw.image { wave, x = -10 - shift, scale = scale } end)
        for x = 0, 199 do squares = squares + (img:get(x, 0) - 128) ^ 2 end
      end
      local contrast = math.sqrt(squares / 400)
      assert(math.abs(contrast - (before or 100)) < 3, ("%s, then %f at a scale of %f"):format(before, contrast, scale))
      before = contrast
    end
  end)

  it("keeps its colour up to its outline", function()
    local square = image.new(64, 64):draw(function() draw.rect { x = 16, y = 16, w = 32, h = 32, fill = "gray" } end)
    local img = kit.shape("image", { square, scale = 0.25 })
    expect.near(reds(img, 4, 4, 11, 11), { 128, 128 }, 2)
  end)
end)
