local kit = require "kit"
local shape, area, box, same = kit.shape, kit.area, kit.box, kit.same

local function bounds(fields) return { layers.objects:text(fields):bounds() } end

-- Cells of 2x2: "a" is solid, and "b" has its left half.
local blocks = { sheet.grid(kit.picture("www...", "www..."), 2, 2), "ab " }

describe("text", function()
  it("hangs from its top, at its size", function()
    -- In Inter a capital is 0.727 of the size high, on a baseline 0.969 below the top.
    local _, top, _, height = table.unpack(box(shape("text", { "H", y = 2, size = 30 })))
    expect.near({ top + height, height }, { 2 + 30 * 0.969, 30 * 0.727 }, 1)
    expect.near(bounds { "Hello", size = 32 }[3], 2 * bounds { "Hello" }[3], 0.01)
  end)

  it("shows the same lines however many are out of sight", function()
    local function credits(before, after)
      local text = ("out of sight\n"):rep(before) .. "Wavy\njig\nAT\nend" .. ("\nout of sight"):rep(after)
      local y = -0.25 - 16 * before
      return shape("text", { text, x = -3.5, y = y, size = 16, line_height = 1, fill = "red", stroke = "white" })
    end
    same(credits(300, 300), credits(1, 0), 2)
  end)

  it("is heavier with its weight", function()
    assert(area(shape("text", { "H", size = 30, weight = 800 })) > 1.5 * area(shape("text", { "H", size = 30 })))
  end)

  it("aligns about x, or within w", function()
    local width = bounds { "Hello" }[3]
    for align, share in pairs { left = 0, center = 0.5, right = 1 } do
      expect.near(bounds { "Hello", x = 100, align = align }[1], 100 - share * width, 0.01)
      local within = shape("text", { "aa", font = blocks, x = 2, w = 20, align = align })
      expect.equal(box(within), { 2 + 16 * share, 0, 4, 2 })
    end
  end)

  it("wraps at w, with its line height", function()
    expect.near(bounds { "one two three", w = 45, line_height = 2 }[4], 3 * 32, 0.01)
    expect.near(bounds { "one\ntwo", line_height = 1 }[4], 32, 0.01)
  end)

  it("shows a number, by its format, as it is tweened", function()
    local s = kit.play [[
      stage.background = "transparent"
      objects:text { 0, format = "%.1f%%", size = 12 }:to(1, { text = 5 })]]
    same(s:at(0.5):image(), shape("text", { "2.5%", size = 12 }))
    same(shape("text", { 12 }), shape("text", { "12" }))
  end)

  it("formats as string.format does", function()
    for _, case in ipairs {
      { "%g", 0, "0" }, { "%g", 100, "100" }, { "%g", 1e-5, "1e-05" }, { "%.3g", 1234.5, "1.23e+03" },
      { "%#.0f", 3, "3." }, { "%+06.1f", 2.25, "+002.2" }, { "%.1e", 0, "0.0e+00" }, { "%.3d", 7, "007" },
      { "%#X", 255, "0XFF" }, { "%s", 12, "12" }, { "%.0f", 0.5, "0" }, { "%%%i", 4, "%4" },
      -- A whole-number format rounds, and zero has no minus sign.
      { "%d", 2.6, "3" }, { "%d", -0.4, "0" }, { "%.1f", -0.04, "0.0" }, { "%+.1f", -0.04, "+0.0" },
      { "-%05.1f", -0.04, "-000.0" }, { "%g", -0.0, "0" }, { "%.1f", -0.06, "-0.1" },
    } do
      local format, number, shown = table.unpack(case)
      expect.equal(layers.objects:text { number, format = format }:split("lines")[1].text, shown)
    end
    expect.equal(layers.objects:text { -0.0 }:split("lines")[1].text, "0")
    for _, format in ipairs { "km", "100%", "%d of %d", "%y", "%100d", "%%" } do
      kit.fails(("objects:text { 1, format = %q }"):format(format), "needs one place for the number")
    end
  end)

  it("takes a font by file, by family or as a sheet", function()
    for _, font in ipairs { "../../assets/fonts/Inter.ttf", "Inter" } do
      same(shape("text", { "Hi", font = font }), shape("text", { "Hi" }))
    end
    same(shape("text", { "ba a\nb", font = blocks, color = "red" }),
      shape("image", { kit.picture("r.rr..rr", "r.rr..rr", "r.......", "r.......") }))
  end)

  it("inherits its font and size", function()
    expect.equal(box(shape("group", { function() draw.text { "a" } end, font = blocks, size = 8 })), { 0, 0, 8, 8 })
  end)

  it("runs along a path, which is its baseline", function()
    local straight = box(shape("text", { "HH", along = "M2 20H40" }))
    local turned = box(shape("text", { "HH", along = "M20 2V40" }))
    expect.equal(straight[2] + straight[4], 20)
    expect.equal(turned, { 20, straight[1], straight[4], straight[3] })
  end)
end)

describe("text along a coloured path", function()
  local RAMP = [[ local ramp = path.sample(function(t) return 40 * t, 20, { 200 * t, 0, 0 } end, 4) ]]

  it("gives each letter the colour under its middle, also once it is split", function()
    local code = RAMP .. [[
      node = objects:text { "HH", along = ramp, start = 4, size = 20, weight = 900, fill = "path" } ]]
    local advance = select(3, layers.objects:text { "H", size = 20, weight = 900 }:bounds())
    for _, s in ipairs { kit.play(code), kit.play(code .. "node:split 'words'") } do
      for letter = 0, 1 do
        local middle = 4 + advance * (letter + 0.5)
        expect.pixel(s, middle, 12, { 5 * middle, 0, 0 }, 1)
      end
      expect.equal(s:global("node").fill, "path")
    end
  end)

  it("tints the cells of a bitmap font", function()
    local s = kit.play(RAMP .. [[
      local font = { sheet.grid(image.new(8, 8):map(function() return "white" end), 8, 8), "a" }
      objects:group { fill = "path" }:text { "aaa", along = ramp, font = font } ]])
    for cell = 0, 2 do expect.pixel(s, 8 * cell + 1, 16, { 5 * (8 * cell + 4), 0, 0 }, 1) end
  end)

  it("is an error where there are no colours to take", function()
    kit.fails([[ objects:text { "H", along = "M0 20H40", fill = "path" } ]], "sampled with colours")
    kit.fails([[ objects:rect { w = 4, h = 4, fill = "path" } ]], "sampled with colours")
  end)
end)

describe("split text", function()
  local text = [[node = objects:text { "AV to\nfly", x = 20, y = 3, size = 12, align = "center", fill = "red" } ]]

  for unit, pieces in pairs {
    letters = { "A", "V", "t", "o", "f", "l", "y" }, words = { "AV", "to", "fly" }, lines = { "AV to", "fly" },
  } do
    it("has a node for each of its " .. unit .. ", laid out as before", function()
      local s = kit.play(text .. ("pieces = node:split %q"):format(unit))
      local found = s:global "pieces"
      for index, piece in ipairs(found) do found[index] = piece.text end
      expect.equal(found, pieces)
      same(s:image(), kit.play(text):image(), 12)
    end)
  end

  it("moves piece by piece, and with its parent", function()
    local s = kit.play [[
      node = objects:text { "ab", x = 5 }
      pieces = node:split "letters"
      before = { pieces[2]:bounds() }
      tween(pieces, 0.5, { y = pieces[1].y + 10 }, { stagger = 0.5 })
      node:to(1, { x = 8 })]]
    local before = s:global "before"
    expect.near({ s:at(1):global("pieces")[2]:bounds() }, { before[1] + 3, before[2] + 10, before[3], before[4] })
  end)

  it("is whole again with a new text", function()
    same(kit.play(text .. "node:split('words')[1].x = 0 node.text = 'B'"):image(),
      kit.play(text .. "node.text = 'B'"):image())
  end)
end)
