-- Pixelated stages, palettes, flips, PCX, bitmap fonts and atlases.
local kit = require "kit"

describe("a pixelated stage", function()
  local CODE = [[stage { pixelated = true }
    objects:circle { x = 15.3, y = 14.6, r = 9.2 }:to(1, { x = 30 })
    objects:text { "Hi", x = 3, y = 20, rotation = 10 }
    objects:image { image.new(2, 1):map(function(x) return x == 0 and "black" or "white" end), w = 9, name = "bar" }]]

  it("has no colours in between, unless they are asked for", function()
    expect.equal(kit.play(CODE):image():read():find("[\1-\254]"), nil)
    expect.equal(kit.play(CODE):find("objects/bar").smooth, false)
    expect.equal(kit.play(CODE .. " objects.antialias = true"):image():read():find("[\1-\254]") ~= nil, true)
  end)

  it("is magnified exactly, frame after frame", function()
    local small, large = kit.play(CODE), kit.play(CODE, { scale = 3 })
    for _ = 1, 3 do
      local enlarged = image.new(120, 120)
      enlarged:blit(small:step():image(), { w = 120, h = 120, smooth = false })
      kit.same(large:step():image(), enlarged)
    end
  end)

  it("keeps its own pixels in a clip", function()
    local file = kit.write("pixelated.lua", "stage { width = 40, height = 40 } local objects = layers.objects " .. CODE)
    kit.same(kit.play(("objects:scene %q"):format(file), { scale = 3 }):image(), kit.play(CODE, { scale = 3 }):image())
  end)

  it("takes only a whole scale", function()
    expect.error(function() kit.play(CODE, { scale = 1.5 }) end, "whole number, not 1.5")
  end)
end)

describe("a palette file", function()
  local COLORS, LEVELS = { { 255, 128, 0 }, { 1, 2, 200 } }, "\255\128\0\1\2\200"

  for name, bytes in pairs {
    ["gimp.gpl"] = "GIMP Palette\nName: Two\nColumns: 2\n# a note\n255 128   0\tOrange: 1\n  1   2 200 Bl\233u\n",
    ["windows.GPL"] = "\u{feff}GIMP Palette\r\n#\r\n\r\n255\t128\t0\r\n1\t2\t200",
    ["jasc.pal"] = "JASC-PAL\r\n0100\r\n2\r\n255 128 0\r\n1 2 200\r\n",
    ["riff.pal"] = "RIFF\24\0\0\0PAL data\12\0\0\0\0\3\2\0\255\128\0\0\1\2\200\4",
    ["table.pal"] = LEVELS,
    ["lospec.hex"] = "ff8000\r\n#0102C8\r\n",
    ["photoshop.act"] = LEVELS .. ("\0"):rep(762) .. "\0\2\255\255",
  } do
    it("is read from " .. name, function() expect.equal(asset.load(kit.write(name, bytes)), COLORS) end)
  end

  it("has its levels widened if it is a VGA dump", function()
    local colors = asset.load(kit.write("vga.pal", "\63\32\0" .. ("\0"):rep(765)))
    expect.equal({ #colors, colors[1] }, { 256, { 255, 130, 0 } })
  end)

  it("is named with its line when it is faulty", function()
    for name, fault in pairs {
      ["a.gpl"] = { "GIMP Palette\n1 2 3\n1 2 300\n", "a.gpl:3: expected a colour" },
      ["a.pal"] = { "JASC-PAL\n0100\n3\n1 2 3\n", "a.pal:3: it says 3 colours, but has 1" },
      ["b.pal"] = { "red green", "not a JASC or RIFF palette" },
      ["a.hex"] = { "ff8000\nff80\n", "a.hex:2: expected a colour" },
      ["a.act"] = { "\1\2\3", "768 or 772 bytes" },
    } do
      expect.error(function() asset.load(kit.write(name, fault[1])) end, fault[2])
    end
  end)

  it("gives way to a scene's own loader", function()
    local file = kit.write("own.pal", "abc")
    kit.play(("function Loader.pal(bytes) return #bytes end assert(asset.load(%q) == 3)"):format(file))
  end)
end)

describe("an image's palette", function()
  local CODE = [[local img = image.new(40, 40, { palette = { { 200, 100, 40 }, "white" } }) objects:image { img } ]]

  it("can be assigned, and keeps the indices", function()
    local img = image.new(2, 1, { palette = { "red", "red", "red" } })
    img:set(1, 0, 1)
    img.palette = { "blue", { 0, 255, 0 } }
    expect.equal({ img:read(), img.palette }, { "\0\1", { { 0, 0, 255, 255 }, { 0, 255, 0, 255 } } })
    expect.error(function() img.palette = { "red" } end, "uses index 1")
    expect.error(function() image.new(1, 1).palette = { "red" } end, "no palette")
    expect.error(function() img.width = 3 end, "cannot be assigned")
  end)

  for _, code in ipairs {
    "img:to(1, { palette = { 'black', 'black' } })",
    "tween(img, 1, { palette = { { 0, 0, 0 }, '#000' } })",
    "img:keys { { 0, { palette = img.palette } }, { 1, { palette = { 'black', { 0, 0, 0, 255 } } } } }",
  } do
    it("fades with " .. code, function()
      local s = kit.play(CODE .. code)
      expect.pixel(s:seek(5), 0, 0, { 100, 50, 20 }, 0)
      expect.pixel(s:seek(10), 0, 0, "black", 0)
    end)
  end

  it("is taken from its tween by an assignment", function()
    local s = kit.play(CODE .. [[img:to(1, { palette = { "black", "black" } })
      timer.after(0.25, function() img.palette = { "lime", "lime" } end)]])
    expect.pixel(s:seek(8), 0, 0, "lime", 0)
  end)

  it("is all of an image that tweens", function()
    kit.fails(CODE .. "img:to(1, { width = 3 })", "only an image's 'palette' tweens")
    kit.fails(CODE .. "img:to(1, { palette = { 'red' } })", "2 and 1")
  end)
end)

describe("an index as a paint", function()
  local function dark(w, h) return image.new(w, h, { palette = { "transparent", "black", "black", "black" } }) end

  it("is written as it is, although other entries look the same", function()
    local img = dark(5, 1):draw(function()
      draw.rect { w = 5, h = 1, fill = 3 }
      draw.rect { x = 1, w = 1, h = 1, fill = 0 }
      draw.line { { 2, 0.5, 3, 0.5 }, stroke = 2 }
      draw.group { function() draw.rect { w = 5, h = 1 } end, fill = 1, clip = { 4, 0, 1, 1 } }
    end)
    expect.equal(img:read(), "\3\0\2\3\1")
  end)

  it("leaves no other index at a curved edge", function()
    local img = dark(20, 20):draw(function() draw.circle { x = 10, y = 10, r = 7.3, fill = 3 } end)
    local _, filled = img:read():gsub("\3", "")
    expect.equal(img:read():find("[\1\2]"), nil)
    expect.near(filled, math.pi * 7.3 ^ 2, 6)
  end)

  it("has to be in the palette, and in an indexed image", function()
    expect.error(function() dark(1, 1):draw(function() draw.rect { w = 1, h = 1, fill = 4 } end) end, "from 0 to 3")
    expect.error(function() kit.shape("rect", { w = 1, h = 1, fill = 1 }) end, "only within an indexed image's draw")
  end)
end)

describe("a blit", function()
  local SOURCE = kit.picture("rgw", "b.y")

  local function blitted(options)
    local img = image.new(3, 2)
    img:blit(SOURCE, options)
    return img
  end

  it("flips", function()
    kit.same(blitted { flip_x = true }, kit.picture("wgr", "y.b"))
    kit.same(blitted { flip_y = true }, kit.picture("b.y", "rgw"))
    kit.same(blitted { flip_x = true, flip_y = true }, kit.picture("y.b", "wgr"))
  end)

  it("flips a region that is partly off the source, its mask, and an image on itself", function()
    kit.same(blitted { flip_x = true, region = { 1, 0, 3, 2 } }, kit.picture(".wg", ".y."))
    kit.same(blitted { flip_x = true, mask = kit.picture("w..", "w..") }, kit.picture("..r", "..b"))
    local img = SOURCE:copy()
    img:blit(img, { flip_x = true, blend = "copy" })
    kit.same(img, kit.picture("wgr", "y.b"))
  end)

  it("copies indices whatever the palettes are", function()
    local source = image.new(3, 1, { palette = { "transparent", "red", "blue", "lime" } })
    local target = image.new(3, 1, { palette = { "blue", "black", "black" } })
    source:write("\0\1\2")
    target:clear(2)
    target:blit(source, { indices = true })
    expect.equal(target:read(), "\2\1\2")
    target:blit(source, { indices = true, blend = "copy", flip_x = true })
    expect.equal(target:read(), "\2\1\0")
    source:set(0, 0, 3)
    expect.error(function() target:blit(source, { indices = true }) end, "index 3 is outside the palette")
    expect.error(function() target:blit(SOURCE, { indices = true }) end, "two images that have palettes")
  end)
end)

describe("an atlas", function()
  kit.picture("rg", "b."):save("out/page0.png")
  kit.picture("yy", "yy"):save("out/page1.png")
  local FRAME = '{ "frame": { "x": 0, "y": 0, "w": 2, "h": 2 } }'
  local PIVOTED = kit.write("pivoted.json", ([[{ "frames": [%s], "meta": { "image": "page0.png", "slices": [{ "keys":
    [{ "frame": 0, "bounds": { "x": 1, "y": 0, "w": 1, "h": 2 }, "pivot": { "x": 1, "y": 1 } }] }] } }]]):format(FRAME))

  it("has the pivot of its slice", function()
    expect.equal(kit.box(kit.shape("sprite", { PIVOTED, x = 10, y = 10 })), { 8, 9, 2, 2 })
  end)

  it("has every page of a multipack", function()
    local PACK = [[{ "frames": { "%s": %s }, "animations": { "both": ["b", "a"] },
      "meta": { "image": "page%d.png", "related_multi_packs": ["pack%d.json"] } }]]
    kit.write("pack1.json", PACK:format("b", FRAME, 1, 0))
    local cells = sheet.load(kit.write("pack0.json", PACK:format("a", FRAME, 0, 1)))
    expect.equal({ cells.count, cells.tags }, { 2, { both = { 2, 1 } } })
    expect.equal({ cells:image(2):get(1, 1) }, { 255, 255, 0, 255 })
  end)

  it("flips in a batch as it does in a sprite", function()
    for _, anchor in ipairs { false, { 0, 1 } } do
      local fields = { PIVOTED, x = 20, y = 20, rotation = 90, scale = 3, flip_x = true, smooth = false }
      local batch = { sheet = PIVOTED, items = { { 20, 20, 90, 3, 1, true } }, smooth = false }
      if anchor then fields.anchor, batch.anchor = anchor, anchor end
      kit.same(kit.shape("batch", batch), kit.shape("sprite", fields))
    end
    local s = kit.play [[local batch = objects:batch { "out/page0.png", items = { { 0, 0, flip_y = true } } }
      batch:add(9, 9, 0, 1, 1, true)
      batch:set(2, 4, 0)]]
    expect.pixel(s, 0, 0, "blue", 0)
    expect.pixel(s, 4, 0, "lime", 0)
  end)
end)

describe("a PCX file", function()
  local function pcx(planes, body)
    local header = string.pack("<BBBBI2I2I2I2", 10, 5, 1, 8, 0, 0, 2, 0) .. ("\0"):rep(53)
      .. string.pack("<BI2I2", planes, 4, 1)
    return header .. ("\0"):rep(128 - #header) .. body
  end
  local INDEXED = pcx(1, "\xc2\1\2\0" .. "\12" .. "\0\0\0\255\0\0\0\0\255" .. ("\0"):rep(759))

  it("is read with a palette or without", function()
    local name = kit.write("indexed.PCX", INDEXED)
    kit.same(image.load(name), kit.picture "rrb")
    expect.equal(image.load(name, { indexed = true }):read(), "\1\1\2")
    local planes = "\xc1\255\0\0\0" .. "\0\xc1\255\0\0" .. "\0\0\xc1\255\0"
    kit.same(asset.load(kit.write("true.pcx", pcx(3, planes))), kit.picture "rgb")
  end)

  it("is named when it is cut short", function()
    expect.error(function() image.load(kit.write("cut.pcx", INDEXED:sub(1, 500))) end, "cut.pcx: the file is damaged")
  end)
end)

describe("a BMFont", function()
  kit.picture("rrg", "rrg"):save("out/my font.png")
  local TEXT = 'info face="A b=c" size=-4\r\ncommon lineHeight=5 base=4\r\npage id=0 file="my font.png"\r\n'
    .. 'char id=65 x=0 y=0 width=2 height=2 xoffset=0 yoffset=1 xadvance=4 page=0 chnl=15 letter="A"\r\n'
    .. "char id=66 x=2 y=0 width=1 height=2 xoffset=1 yoffset=2 xadvance=2 page=0 chnl=15\r\n"
    .. "char id=32 x=0 y=0 width=0 height=0 xoffset=0 yoffset=0 xadvance=1 page=0 chnl=15\r\n"
    .. "kerning first=65 second=66 amount=-2\r\n"
  local function block(kind, body) return string.pack("<Bs4", kind, body) end
  local CHAR = "<I4I2I2I2I2i2i2i2BB"
  local EXPECTED =
    kit.picture("........", "rr...rr.", "rr.g.rr.", "...g....", "........", "........", "........", ".g......")

  for name, bytes in pairs {
    text = "\u{feff}" .. TEXT:gsub("A b", "\196 b"),
    xml = "<font>" .. TEXT:gsub("=(%-?%d+)", '="%1"'):gsub("([^\r\n]+)", "<%1/>") .. "</font>",
    binary = "BMF\3" .. block(1, string.pack("<i2", -4)) .. block(2, string.pack("<I2I2", 5, 4))
      .. block(3, "my font.png\0")
      .. block(4, CHAR:pack(65, 0, 0, 2, 2, 0, 1, 4, 0, 15) .. CHAR:pack(66, 2, 0, 1, 2, 1, 2, 2, 0, 15)
        .. CHAR:pack(32, 0, 0, 0, 0, 0, 0, 1, 0, 15)) .. block(5, string.pack("<I4I4i2", 65, 66, -2)),
  } do
    it("sets its letters by their offsets and kerning, from its " .. name .. " form", function()
      local file = kit.write(name .. ".FNT", bytes)
      for _, font in ipairs { file, asset.load(file) } do
        kit.same(image.new(8, 8):draw(function() draw.text { "AB A\nB", font = font } end), EXPECTED)
      end
    end)
  end

  it("is named with its fault", function()
    local worded = kit.write("a.fnt", (TEXT:gsub("x=2", "x=two")))
    expect.error(function() asset.load(worded) end, "a.fnt:5: 'x' cannot be 'two'")
    expect.error(function() asset.load(kit.write("b.fnt", (TEXT:gsub("x=2", "x=3")))) end, "b.fnt: character 66")
    expect.error(function() asset.load(kit.write("c.fnt", "BMF\3\4\20\0\0\0")) end, "c.fnt: the file is damaged")
  end)
end)

describe("the pixel font", function()
  it("has every printable ASCII character, and stays sharp when it is scaled", function()
    local all = ""
    for code = 32, 126 do all = all .. string.char(code) end
    local img = image.new(1000, 16):draw(function() draw.text { all, font = "pixel", size = 16, x = 0.3 } end)
    expect.equal(img:read():find("[\1-\254]"), nil)
    expect.equal(kit.box(kit.shape("text", { "HI", font = "pixel" })), { 0, 1, 8, 5 })
  end)

  it("reads back from a node as a font", function()
    local s = kit.play [[objects:text { "I", font = objects:text { "", font = "pixel" }.font }]]
    expect.pixel(s, 2, 1, "white", 0)
  end)
end)
