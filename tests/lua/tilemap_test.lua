-- Tiled's maps. tests/it/tiled.rs compares whole pictures with those that Tiled draws.
local kit, files = require "kit", require "pixel_files"

-- Tiles of 2x2: a red one, a green one, one with three colours, and a white one.
kit.picture("rrggrgww", "rrggb.ww"):save("out/tiles.png")
local TILESET = [[<tileset firstgid="1" tilewidth="2" tileheight="2"><image source="tiles.png"/>%s</tileset>]]
local count = 0

local function saved(text, extension)
  count = count + 1
  return kit.write(("map%d.%s"):format(count, extension or "tmx"), text)
end

---A map of 2x2 tiles, unless its attributes say otherwise.
local function tmx(body, attributes, tiles)
  return saved(('<map orientation="orthogonal" tilewidth="2" tileheight="2" %s>\n%s\n%s\n</map>')
    :format(attributes or 'width="2" height="2"', TILESET:format(tiles or ""), body))
end

local function layer(csv, attributes)
  return ('<layer %s><data encoding="csv">%s</data></layer>'):format(attributes or 'name="ground"', csv)
end

local function drawn(file, w, h)
  return image.new(w or 4, h or 4):draw(function() draw.tilemap { file } end)
end

local function play(file, fields, more)
  local s = kit.play(("objects:tilemap { %q, name = 'map', %s } %s"):format(file, fields or "", more or ""))
  return s, s:find("objects/map")
end

describe("a tile layer", function()
  local EXPECTED = kit.picture("rrgg", "rrgg", "..rg", "..b.")
  local BYTES = string.pack("<I4I4I4I4", 1, 2, 0, 3)

  for name, data in pairs {
    csv = '<data encoding="csv">\r\n1,2,\r\n0,3\r\n</data>',
    xml = '<data><tile gid="1"/><tile gid="2"/><tile/><tile gid="3"/></data>',
    base64 = '<data encoding="base64">\n  ' .. files.base64(BYTES) .. "\n</data>",
    zlib = '<data encoding="base64" compression="zlib">' .. files.base64(files.zlib(BYTES)) .. "</data>",
    zstd = '<data encoding="base64" compression="zstd">'
      .. files.base64("\x28\xb5\x2f\xfd\x20\x10\x81\0\0" .. BYTES) .. "</data>",
  } do
    it("is read as " .. name, function() kit.same(drawn(tmx("<layer>" .. data .. "</layer>")), EXPECTED) end)
  end

  it("is read from JSON with a byte order mark, and a tile set in another folder", function()
    image.new(1, 1):save("out/sets/blank.png")
    kit.write("sets/set.tsj", [[{ "tilewidth": 2, "tileheight": 2, "image": "..\\tiles.png" }]])
    kit.same(drawn(saved("\u{feff}" .. [[{ "orientation": "orthogonal", "width": 2, "height": 2,
      "tilewidth": 2, "tileheight": 2, "tilesets": [{ "firstgid": 1, "source": "sets\\set.tsj" }],
      "layers": [{ "type": "tilelayer", "data": [1, 2, 0, 3] }] }]], "TMJ")), EXPECTED)
  end)

  it("mirrors tiles by their flags", function()
    local csv = table.concat({ 3 | 1 << 31, 3 | 1 << 30, 3 | 1 << 29, 3 | 5 << 29 }, ",")
    kit.same(drawn(tmx(layer(csv))), kit.picture("grb.", ".brg", "rbbr", "g..g"))
  end)

  it("animates tiles by the stage's clock", function()
    local frames = '<frame tileid="0" duration="200"/><frame tileid="1" duration="100"/>'
    local s = play(tmx(layer "4,0,0,0", nil, '<tile id="3"><animation>' .. frames .. "</animation></tile>"))
    for frame, color in ipairs { "red", "lime", "red", "red", "lime" } do
      expect.pixel(s:seek(frame), 0, 0, color, 0)
    end
  end)

  it("of an infinite map starts at the first chunk that has a tile", function()
    local chunk = '<chunk x="-15" y="17" width="2" height="1">1,2</chunk>'
    local s, map = play(tmx(layer(chunk), 'width="1" height="1" infinite="1"'))
    expect.equal({ map:bounds() }, { 0, 0, 32, 32 })
    expect.pixel(s, 4, 2, "lime", 0)
    expect.equal({ map:tile("ground", -15, 17), map:tile("ground", 2, 16, 4) }, { 1, 4 })
    expect.pixel(s:step(), 36, 0, "white", 0)
  end)
end)

describe("a map's node", function()
  local FILE = tmx(layer "1,2,0,3" .. '<group name="sky" opacity="0.5" offsetx="4" tintcolor="#ff00ff">'
    .. layer("4,0,0,0", 'name="fog" offsety="2"') .. "</group>")

  it("has a child for each layer, with the file's settings as its fields", function()
    local s, map = play(FILE)
    expect.equal({ #map:children(), map:find("sky").opacity, map:find("sky/fog").y }, { 2, 0.5, 2 })
    expect.equal({ map:bounds() }, { 0, 0, 8, 6 })
    expect.pixel(s, 4, 2, { 128, 0, 128 }, 1)
    map:find("sky").opacity, map:find("ground").visible = 1, false
    expect.pixel(s:step(), 4, 2, "magenta", 0)
    expect.pixel(s, 0, 0, "black", 0)
  end)

  it("draws a layer's own nodes in that layer's place", function()
    local s = play(FILE, "", "objects:find('map/sky'):rect { y = 10, w = 2, h = 2 }")
    expect.pixel(s, 4, 10, { 128, 128, 128 }, 1)
  end)

  it("reads and sets tiles, in no other map of the same file", function()
    local s, map = play(FILE, "", ("objects:tilemap { %q, y = 20 }"):format(FILE))
    expect.equal({ map:tile("ground", 1, 0), map:tile("ground", 0, 1), map:tile("ground", -1, 9) }, { 2, 0, 0 })
    expect.equal({ map:tile("fog", 0, 0), map:tile(map:find("sky/fog"), 0.9, 0) }, { 4, 4 })
    map:tile("ground", 0, 0, 3 | 1 << 31)
    map:tile("ground", 1, 0, 0)
    s:step()
    expect.equal(map:tile("ground", 0, 0), 3 | 1 << 31)
    for x, color in pairs { [0] = "lime", "red", "black" } do expect.pixel(s, x, 0, color, 0) end
    expect.pixel(s, 2, 20, "lime", 0)
  end)

  it("says what is wrong with a layer, a cell or an id", function()
    local _, map = play(FILE)
    expect.error(function() map:tile("grund", 0, 0) end, "did you mean 'ground'")
    expect.error(function() map:tile("sky", 0, 0) end, "not a tile layer")
    expect.error(function() map:tile("ground", 2, 0, 1) end, "its columns are 0 to 1")
    expect.error(function() map:tile("ground", 0, 0, 5) end, "no tile set has a tile 5")
  end)

  it("repeats with wrap, however far it has scrolled", function()
    local s, map = play(tmx(layer "1,2,4,4"), "wrap = true, x = -4e6 - 2, y = 8")
    expect.pixel(s, 0, 0, "lime", 0)
    expect.pixel(s, 38, 36, "red", 0)
    expect.equal(map:tile("ground", -1, 2), 2)
  end)

  it("is whole within an anchored group, and in a snapshot off the stage", function()
    local s = kit.play(([[objects:group { anchor = { 1, 1 }, x = 4, y = 4 }:tilemap { %q, x = 900, y = 900 }
      objects:tilemap { %q, name = "far", x = 900 }]]):format(tmx(layer "1,2,4,4"), tmx(layer "1,2,4,4")))
    expect.pixel(s, 2, 0, "lime", 0)
    kit.same(s:find("objects/far"):snapshot(), kit.picture("rrgg", "rrgg", "wwww", "wwww"))
  end)

  it("gives way to a scene's own kind of its name", function()
    local s = kit.play "function Shape.tilemap(p) draw.rect { w = p[1], h = 9 } end objects:tilemap { 5 }"
    expect.pixel(s, 4, 4, "white", 0)
  end)
end)

describe("parallax", function()
  local LAYERS = '<group name="far" parallaxx="0.5">'
    .. layer("1,0,0,0", 'name="farther" parallaxx="0.5"') .. "</group>"

  it("follows the camera, by the product of the factors", function()
    local s, map = play(tmx(LAYERS), "x = 10", "stage.camera.x = stage.camera.x + 8")
    expect.pixel(s, 8, 0, "red", 0)
    expect.equal(map:find("far/farther"):point(0, 0), 8)
  end)

  it("is measured from the map's parallax origin, if it has one", function()
    local s = play(tmx(LAYERS, 'width="2" height="2" parallaxoriginx="4" parallaxoriginy="1"'))
    expect.pixel(s, (20 - 4) * 0.75, 0, "red", 0)
  end)
end)

describe("objects", function()
  kit.write("door.tx", [[<template><object name="door" type="exit" width="6" height="2">
    <properties><property name="to" value="cave"/><property name="locked" type="bool" value="true"/></properties>
    </object></template>]])
  local FILE = tmx([[<objectgroup name="things" offsetx="10">
    <object id="1" template="door.tx" x="1" y="2"><properties><property name="to" value="hall"/>
      <property name="glow" type="color" value="#80ff0000"/>
      <property name="key" type="class">
        <properties><property name="teeth" type="int" value="3"/></properties>
      </property>
    </properties></object>
    <object id="2" gid="2" x="0" y="8" width="4" height="4"/>
    <object id="3" x="5" y="5"><polygon points="0,0 4,0 0,2.5"/></object></objectgroup>]], nil,
    '<tile id="1" type="bush"><properties><property name="worth" type="float" value="0.5"/></properties></tile>')

  it("are listed with their own properties, their template's and their tile's", function()
    local door, bush, ramp = table.unpack(select(2, play(FILE)).objects)
    expect.equal({ door.name, door.type, door.layer }, { "door", "exit", "things" })
    expect.equal({ door.x, door.y, door.width }, { 11, 2, 6 })
    expect.equal(door.properties, { to = "hall", locked = true, glow = "#ff000080", key = { teeth = 3 } })
    expect.equal({ bush.shape, bush.gid, bush.type, bush.properties.worth }, { "tile", 2, "bush", 0.5 })
    expect.equal({ ramp.shape, ramp.points }, { "polygon", { { 0, 0 }, { 4, 0 }, { 0, 2.5 } } })
  end)

  it("are drawn only if they are tiles", function()
    local img = drawn(FILE, 20, 20)
    expect.equal({ kit.box(img), kit.area(img) }, { { 10, 4, 4, 4 }, 16 })
  end)
end)

describe("a large map", function()
  -- White diamonds of 16x8 that fill the plane, and white squares.
  image.new(32, 8):map(function(x, y)
    return (x >= 16 or math.abs(x - 7.5) / 2 + math.abs(y - 3.5) < 4) and "white" or nil
  end):save("out/floor.png")

  local function floor(orientation, id)
    return saved(([[<map orientation="%s" width="4" height="4" tilewidth="16" tileheight="8">
      <tileset firstgid="1" tilewidth="16" tileheight="8"><image source="floor.png"/></tileset>%s</map>]])
      :format(orientation, layer((id .. ","):rep(16))))
  end

  for orientation, id in pairs { orthogonal = 2, isometric = 1, staggered = 1 } do
    it("shows no seam at any zoom when " .. orientation, function()
      local file = floor(orientation, id)
      for _, camera in ipairs { "x = 0.5", "zoom = 1.37", "zoom = 0.7", "zoom = 0.23", "zoom = 3.1, rotation = 20" } do
        for _, smooth in ipairs { "true", "false" } do
          local s = play(file, "wrap = true, smooth = " .. smooth, "stage.camera = { " .. camera .. " }")
          expect.equal(s:image():read() == ("\255"):rep(4 * 40 * 40), true, camera .. ", smooth = " .. smooth)
        end
      end
    end)
  end

  it("is not drawn again while it is still", function()
    for _, fields in ipairs { "wrap = true", "wrap = true, scale = 1.5" } do
      expect.equal(play(floor("orthogonal", 2), fields):step(2):stats().pixels_redrawn[3], 0)
    end
  end)
end)

describe("a faulty map", function()
  local function fails(file, text)
    local message = tostring(expect.error(function() drawn(file) end, text))
    expect.equal(message:find(file:sub(5), 1, true) ~= nil, true, message)
  end

  it("is named, with the cause", function()
    fails(saved "<map orientation='orthogonal'>\n<layer", ":2: not well-formed XML")
    fails(saved("{ \"width\":\n\"wide\" }", "tmj"), ":2: invalid type")
    fails(saved "<tileset/>", "it starts with <tileset>, not <map>")
    fails(tmx("", 'width="two"'), ":1: the width of <map> cannot be 'two'")
    fails(tmx(layer "1,2,3"), "layer 'ground': it has 3 tiles, but its size calls for 4")
    fails(tmx(layer "1,2,x,4"), "'x' is not the number of a tile")
    fails(tmx(layer "1,2,9,4"), "column 0, row 1: no tile set has a tile 9")
    fails(tmx '<layer><data encoding="base64" compression="zlib">AAAA</data></layer>', "damaged")
    fails(tmx '<tileset firstgid="9" source="lost.tsx"/>', "lost.tsx")
  end)

  it("is refused for a size past the limits, or for more data than its size", function()
    fails(tmx("", 'width="100000" height="100000"'), "too large")
    fails(tmx(("<group>"):rep(500) .. ("</group>"):rep(500)), "nested more than")
    local data = files.base64(files.zlib(("\0"):rep(9999)))
    fails(tmx('<layer><data encoding="base64" compression="zlib">' .. data .. "</data></layer>"), "its data is longer")
  end)
end)
