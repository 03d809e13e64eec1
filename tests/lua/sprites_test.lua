local kit = require "kit"
local picture, same, shape = kit.picture, kit.same, kit.shape

describe("a sheet", function()
  it("is cut into a grid, rows first", function()
    local cells = sheet.grid(picture(".....", ".r.g.", ".....", ".b.w.", "....."), 1, 1, { margin = 1, spacing = 1 })
    expect.equal(cells.count, 4)
    for cell, color in ipairs { "red", "lime", "blue", "white" } do expect.pixel(cells:image(cell), 0, 0, color, 0) end
    expect.error(function() cells:image(0) end, "cell")
  end)

  it("is cut into regions", function()
    same(sheet.regions(picture("rgb", "wyk"), { { 0, 0, 1, 1 }, { 1, 1, 2, 1 } }):image(2), picture "yk")
  end)

  it("is made of timed frames", function()
    local frames = sheet.frames { { picture "r", 0.5 }, { picture "gb", 0.25 } }
    expect.equal({ frames.count, frames:duration(2) }, { 2, 0.25 })
    same(frames:image(2), picture "gb")
  end)

  it("is loaded from Aseprite's JSON, in file order, with tags", function()
    picture("rgb"):save "out/strip.png"
    local frame = '"%s": { "frame": { "x": %d, "y": 0, "w": 1, "h": 1 }, "duration": %d }'
    local file = kit.write("strip.json", ([[{ "frames": { %s, %s, %s }, "meta": { "image": "strip.png",
      "frameTags": [ { "name": "walk", "from": 1, "to": 2, "direction": "forward" } ] } }]])
      :format(frame:format("z", 2, 100), frame:format("a", 0, 200), frame:format("m", 1, 100)))
    local cells = sheet.load(file)
    expect.equal({ cells.count, cells.tags, cells:duration(2) }, { 3, { walk = { 2, 3 } }, 0.2 })
    expect.pixel(cells:image(1), 0, 0, "blue", 0)
    local s = kit.play "objects:sprite { sheet.load 'out/strip.json', cells = 'walk' }"
    for _, color in ipairs { "red", "lime", "red" } do expect.pixel(s:step(), 0, 0, color, 0) end
  end)

  it("is loaded from an animated WebP", function()
    local function chunk(name, body) return name .. string.pack("<s4", body) end
    local function frame(color, milliseconds)
      picture(color):save "out/frame.webp"
      local file <close> = assert(io.open("out/frame.webp", "rb"))
      return chunk("ANMF", string.pack("<I12I3B", 0, milliseconds, 0) .. file:read("a"):sub(13))
    end
    local header = "WEBP" .. chunk("VP8X", string.pack("BI9", 0x12, 0)) .. chunk("ANIM", ("\0"):rep(6))
    local frames = sheet.load(kit.write("film.webp", chunk("RIFF", header .. frame("r", 50) .. frame("b", 250))))
    expect.equal({ frames.count, frames:duration(1), frames:duration(2) }, { 2, 0.05, 0.25 })
    for cell, color in ipairs { "red", "blue" } do expect.pixel(frames:image(cell), 0, 0, color, 1) end
  end)

  it("is loaded from an animated GIF or PNG", function()
    for _, name in ipairs { "dispose_none.gif", "delay.png" } do
      local frames = sheet.load(kit.corpus("animations/" .. name))
      assert(frames.count > 1 and frames:duration(1) > 0 and frames:image(1):read() ~= frames:image(2):read())
    end
  end)
end)

describe("a sprite", function()
  ---The cells that show on the first frames, as digits.
  local function shown(fields, frames, code)
    local s = kit.play([[
      local strip = sheet.grid(image.new(9, 1):map(function(x) return x + 1, 0, 0 end), 1, 1)
      local node = objects:sprite { strip, ]] .. fields .. " } " .. (code or ""))
    local digits = tostring((s:pixel(0, 0)))
    for _ = 2, frames do digits = digits .. s:step():pixel(0, 0) end
    return digits, s
  end

  it("shows one cell", function() expect.equal(shown("cell = 4", 3), "444") end)

  it("plays cells at its own rate", function()
    expect.equal(shown("cells = '1-3,7', fps = 10", 6), "123712")
    expect.equal(shown("cells = { 5, 2 }, fps = 4", 9), "555225552")
    expect.equal(shown("cells = '9-1', fps = 30", 4), "9639")
    expect.equal(shown("cells = '1-2', durations = { 0.3, 0.1 }", 6), "111211")
  end)

  it("turns round without repeating a cell", function()
    expect.equal(shown("cells = '1-3', fps = 10, yoyo = true", 8), "12321232")
    expect.equal(shown("cells = '1-3', fps = 10, yoyo = true, loops = 2", 8), "12321111")
  end)

  it("stops on its last cell, and calls on_done once", function()
    local digits, s = shown("cells = '1-2', fps = 10, loops = 2, on_done = function() ends[#ends + 1] = stage.time end",
      7, "ends = {}")
    expect.equal({ digits, s:global "ends" }, { "1212222", { 0.4 } })
  end)

  it("finishes its pass when it is given fewer loops than it has made", function()
    local digits, s = shown("cells = '1-3', fps = 10, on_done = function() ended = stage.time end", 12, [[
      timer.after(0.65, function() node.loops = 1 end)
      timer.every(0.1, function() node.flip_x = not node.flip_x end)]])
    expect.near({ digits, s:global "ended" }, { "123123123333", 0.9 })
  end)

  it("plays on though it is drawn anew on every frame", function()
    local again = "timer.frame(function() draw.sprite { strip, cells = '4-6', fps = 10 } end)"
    expect.equal(shown("", 5, again), "45645")
  end)

  it("starts when it is recorded, if it is a command with an end", function()
    expect.equal(shown("", 7, [[
      timer.after(0.2, function()
        objects:group { function() draw.sprite { strip, cells = "4-6", fps = 10, loops = 1 } end }
      end)]]), "1145666")
  end)

  it("starts other cells at their first, and plays the same ones on", function()
    local function assign(cells) return ("timer.after(0.2, function() node.cells = %s end)"):format(cells) end
    expect.equal(shown("cells = '1-4', fps = 10", 5, assign "'6-9'"), "12678")
    expect.equal(shown("cells = '1-4', fps = 10", 5, assign "{ 1, 2, 3, 4 }"), "12341")
  end)

  it("goes from a cell to cells and back", function()
    expect.equal(shown("cell = 9, fps = 10", 6, [[
      timer.after(0.1, function() node.cells = "1-4" end)
      timer.after(0.4, function() node.cell = 7 end)]]), "912377")
  end)

  it("names a cell that is not there", function()
    expect.error(function() shown("cells = '8-10'", 1) end, "10")
  end)

  it("flips in place", function()
    local cells = sheet.grid(picture("rg", "bw"), 2, 2)
    same(shape("sprite", { cells, flip_x = true }), shape("image", { picture("gr", "wb") }))
    same(shape("sprite", { cells, flip_y = true }), shape("image", { picture("bw", "rg") }))
  end)

  it("has no bleeding from its neighbours, and no dark fringe", function()
    local cells = sheet.grid(picture("bbbbbb", "bbbbbb", "bbr.bb", "bbrrbb", "bbbbbb", "bbbbbb"), 2, 2)
    local img = shape("sprite", { cells, cell = 5, x = 15.3, y = 4.6, scale = 7.5, rotation = 25 })
    expect.near(kit.area(img), 3 * 7.5 ^ 2, 15)
    for r, g, b, a in img:read():gmatch "(.)(.)(.)(.)" do
      assert(a:byte() < 8 or (r:byte() > 240 and g == "\0" and b == "\0"))
    end
  end)

  it("looks the same packed plain, or trimmed and rotated", function()
    picture(".....", ".rgb.", ".w.y.", ".....", ".....", "....."):save "out/plain.png"
    -- Turned clockwise, beside a stranger.
    picture("kwr", "k.g", "kyb"):save "out/packed.png"
    local atlas = [[{ "frames": [ { "filename": "a", "frame": { %s }, %s, "sourceSize": { "w": 5, "h": 6 } } ],
      "meta": { "image": "%s.png" } }]]
    local plain = sheet.load(kit.write("plain.json",
      atlas:format('"x": 0, "y": 0, "w": 5, "h": 6', '"rotated": false', "plain")))
    local packed = sheet.load(kit.write("packed.json", atlas:format('"x": 1, "y": 0, "w": 3, "h": 2',
      '"rotated": true, "trimmed": true, "spriteSourceSize": { "x": 1, "y": 1, "w": 3, "h": 2 }', "packed")))
    same(packed:image(1), image.load "out/plain.png")
    for _, fields in ipairs {
      {}, { flip_x = true }, { flip_y = true },
      { flip_x = true, flip_y = true, anchor = { 0.5, 1 }, scale = 2.5, rotation = 30 },
    } do
      fields.x, fields.y, fields.sheet = 20, 20, plain
      local expected = shape("sprite", fields)
      fields.sheet = packed
      same(shape("sprite", fields), expected)
    end
  end)
end)

describe("particles", function()
  local function source(fields, code)
    return kit.play([[
      stage.background = "transparent"
      local dot = image.new(2, 2) dot:clear "white"
      display.define("dot", function() draw.rect { x = -1, y = -1, w = 2, h = 2 } end)
      local node = objects:particles { x = 5, y = 5, direction = 0, spread = 0, ]] .. fields .. " } " .. (code or ""))
  end

  it("fly by speed, direction and gravity, and die", function()
    for _, look in ipairs { "dot", "list = 'dot'" } do
      local s = source(look .. ", speed = 20, gravity = 40, life = 1.2", "node:burst(1)")
      expect.equal({ kit.box(s:at(0.5):image()), kit.box(s:at(1):image()) }, { { 14, 9, 2, 2 }, { 24, 24, 2, 2 } })
      expect.equal(kit.area(s:at(1.2):image()), 0)
    end
  end)

  it("go through colours and sizes", function()
    for _, look in ipairs { "dot", "list = 'dot'" } do
      local s = source(look .. ", speed = 0, colors = { 'black', '#c80064' }, sizes = { 1, 5 }", "node:burst(1)")
      expect.equal(kit.box(s:at(0.5):image()), { 2, 2, 6, 6 })
      expect.pixel(s, 5, 5, { 100, 0, 50 }, 1)
    end
  end)

  it("flow at their rate", function()
    local s = source "dot, speed = 20, rate = 5, life = 1.5"
    expect.equal({ kit.area(s:at(1):image()), kit.area(s:at(3):image()) }, { 5 * 4, 8 * 4 })
  end)

  it("flow though they are drawn anew on every frame", function()
    local s = source("dot", "timer.frame(function() draw.particles { dot, x = 5, y = 5, spread = 0, direction = 0, "
      .. "speed = 20, rate = 5, life = 1.5 } end)")
    expect.equal(kit.area(s:at(1):image()), 5 * 4)
  end)

  it("fan out within their spread", function()
    local s = source("dot, speed = 20, life = 2", "node.y, node.spread = 20, 60 node:burst(300)")
    expect.near(kit.box(s:at(1):image()), { 5 + 20 * math.cos(math.pi / 6) - 1, 9, 5, 22 }, 1)
  end)

  it("stay behind when their source moves", function()
    local s = source("dot, speed = 0", "node:burst(1) node:to(0.2, { x = 30 })")
    expect.equal(kit.box(s:at(0.5):image()), { 4, 4, 2, 2 })
  end)
end)
