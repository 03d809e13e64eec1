-- Aseprite's files, as images and as sheets.
local kit, files = require "kit", require "pixel_files"
local aseprite, layer, cel = files.aseprite, files.layer, files.cel

local RED, GREEN, BLUE, CLEAR = "\255\0\0\255", "\0\255\0\255", "\0\0\255\255", "\0\0\0\0"
local count = 0

local function saved(bytes, extension)
  count = count + 1
  return kit.write(("sprite%d.%s"):format(count, extension or "aseprite"), bytes)
end

local function picture(fields, options) return image.load(saved(aseprite(fields)), options) end

describe("the public samples", function()
  for name, pictures in pairs {
    layers_and_tags = { "_01", "_02", "_03", "_04" }, linked_cels = { "_01", "_02", "_03" },
    indexed = { "_01" }, tilemap = { "" },
  } do
    it(name .. " shows what Aseprite exports", function()
      local cells = sheet.load(kit.corpus("aseprite/" .. name .. ".aseprite"))
      for cell, suffix in ipairs(pictures) do
        kit.same(cells:image(cell), image.load(kit.corpus("aseprite/" .. name .. suffix .. ".png")))
      end
    end)
  end
end)

describe("a frame", function()
  it("leaves out hidden layers, those of a hidden group, and reference layers", function()
    local img = picture { w = 4, {
      layer {}, layer { flags = 0 }, layer { kind = 1, flags = 0 }, layer { level = 1 }, layer { flags = 65 },
      cel { RED, layer = 0 }, cel { GREEN, layer = 1, x = 1 }, cel { GREEN, layer = 3, x = 2 },
      cel { GREEN, layer = 4, x = 3 },
    } }
    expect.equal(img:read(), RED .. CLEAR:rep(3))
  end)

  it("cuts a cel at the canvas, and orders cels by their z-index", function()
    local img = picture { w = 2, {
      layer {}, layer {}, cel { BLUE .. RED, w = 2, x = -1, z = 1 }, cel { GREEN:rep(3), w = 3, layer = 1 },
    } }
    expect.equal(img:read(), RED .. GREEN)
  end)

  it("multiplies the opacities of a layer and its cel", function()
    expect.equal({ picture { { layer { opacity = 128 }, cel { RED, opacity = 128 } } }:get(0, 0) }, { 255, 0, 0, 64 })
  end)

  it("fades a group as one picture, only where the file asks for that", function()
    local frame = {
      layer { kind = 1, opacity = 128 }, layer { level = 1 }, layer { level = 1 },
      cel { RED, layer = 1 }, cel { GREEN, layer = 2 },
    }
    expect.equal({ picture { frame, flags = 3 }:get(0, 0) }, { 0, 255, 0, 128 })
    expect.equal({ picture { frame }:get(0, 0) }, { 0, 255, 0, 255 })
  end)

  it("blends in each mode that the stage has as the stage does, and subtracts and divides", function()
    local under, over = { 200, 90, 30, 255 }, { 60, 170, 220, 255 }
    local function blended(mode)
      return { picture { {
        layer {}, layer { mode = mode },
        cel { string.char(table.unpack(under)) }, cel { string.char(table.unpack(over)), layer = 1 },
      } }:get(0, 0) }
    end
    for mode, name in ipairs {
      "multiply", "screen", "overlay", "darken", "lighten", "color_dodge", "color_burn", "hard_light", "soft_light",
      "difference", "exclusion", "hue", "saturation", "color", "luminosity", "add",
    } do
      local expected = kit.filled(1, 1, under)
      expected:draw(function() draw.rect { w = 1, h = 1, fill = over, blend = name } end)
      for channel, level in ipairs { expected:get(0, 0) } do
        expect.equal(math.abs(blended(mode)[channel] - level) <= 2, true, name)
      end
    end
    expect.equal(blended(17), { 140, 0, 0, 255 })
    expect.equal(blended(18), { 255, 135, 35, 255 })
  end)

  it("may be grey", function()
    expect.equal(picture { depth = 16, { layer {}, cel { "\100\200" } } }:read(), "\100\100\100\200")
  end)

  it("may be indexed, with an index that is clear in all layers but the background", function()
    local palette = files.palette { RED, GREEN, BLUE }
    local sprite = { w = 2, depth = 8, clear = 1, { palette, layer {}, cel { "\1\2", w = 2 } } }
    expect.equal(picture(sprite):read(), CLEAR .. BLUE)
    local indexed = picture(sprite, { indexed = true })
    expect.equal({ indexed:read(), indexed.palette[2] }, { "\1\2", { 0, 255, 0, 0 } })
    sprite[1][2] = layer { flags = 9 }
    expect.equal(picture(sprite):read(), GREEN .. BLUE)
  end)

  it("draws tiles, mirrored as their flags say", function()
    local tiles = files.tileset(2, 2, CLEAR:rep(4) .. RED .. GREEN .. BLUE .. CLEAR)
    for flags, expected in pairs {
      [0] = { "rg", "b." }, [0x80000000] = { "gr", ".b" }, [0x40000000] = { "b.", "rg" }, [0x20000000] = { "rb", "g." },
    } do
      local img = picture { w = 2, h = 2, { tiles, layer { kind = 2 }, files.tile_cel(2, { 0, 1 | flags }, -2) } }
      kit.same(img, kit.picture(table.unpack(expected)))
    end
  end)
end)

describe("a sheet", function()
  local WALK = aseprite {
    w = 4, h = 2,
    { ms = 100, layer {}, cel { RED },
      files.tags { { "back", 0, 2, 1 }, { "once", 1, 2, 0, 1 }, { "back", 1, 1, 0 } },
      files.slice { { 0, 1, 0, 1, 2 }, { 2, 0, 0, 0, 0 } } },
    { ms = 200, cel { GREEN } },
    { ms = 300, cel { link = 0, x = 1 } },
  }

  it("has the file's durations, tags and linked cels, whatever the case of its extension", function()
    local cells = sheet.load(saved(WALK, "ASE"))
    expect.equal({ cells.count, cells:duration(2), cells.tags }, { 3, 0.2, { back = { 3, 2, 1 }, once = { 2, 3 } } })
    expect.equal({ cells:image(3):get(1, 0) }, { 255, 0, 0, 255 })
  end)

  it("plays what its tags show, and is placed by its slice's pivot", function()
    local s = kit.play(("objects:sprite { %q, name = 'it', cells = 'back', x = 10, y = 10 }"):format(saved(WALK)))
    local sprite = s:find("objects/it")
    expect.equal({ sprite.cell, sprite:bounds() }, { 3, 10, 10, 4, 2 })
    s:step(3)
    expect.equal({ sprite.cell, sprite:bounds() }, { 2, 8, 8, 4, 2 })
  end)
end)

describe("a faulty file", function()
  local WHOLE = aseprite { w = 2, { layer {}, cel { RED .. BLUE, w = 2 }, files.tags { { "a", 0, 0, 0 } } } }

  it("is named, wherever it is cut short", function()
    for length = 0, #WHOLE - 1, 7 do
      local name = kit.write("cut.aseprite", WHOLE:sub(1, length))
      expect.error(function() sheet.load(name) end, "cut.aseprite")
    end
  end)

  it("loads or is named, whichever byte is wrong", function()
    for at = 1, #WHOLE do
      local name = kit.write("wrong.aseprite", WHOLE:sub(1, at - 1) .. "\255" .. WHOLE:sub(at + 1))
      local loads, problem = pcall(sheet.load, name)
      expect.equal(loads or tostring(problem):find("wrong.aseprite", 1, true) ~= nil, true, tostring(problem))
    end
  end)

  it("is refused for a size past the limits, or for more data than its size", function()
    expect.error(function() picture { w = 20000, {} } end, "too large")
    expect.error(function() picture { { layer {}, cel { RED, w = 60000, h = 60000 } } } end, "too large")
    expect.error(function() picture { { layer { name = "ink" }, cel { RED:rep(9) } } } end, "'ink': its data is longer")
    local many = { { layer {}, cel { RED, w = 8000, h = 8000 } } }
    for frame = 2, 20 do many[frame] = { cel { link = 0 } } end
    expect.error(function() sheet.load(saved(aseprite(many))) end, "pixels in all")
  end)
end)
