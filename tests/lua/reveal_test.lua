-- Drawing on: `reveal`, and `trim_offset`.
local kit = require "kit"
local play, shape, area, box, alpha = kit.play, kit.shape, kit.area, kit.box, kit.alpha

describe("trim_offset", function()
  local function square(fields)
    fields[1], fields.stroke, fields.stroke_width = "M10 10H30V30H10Z", "white", 2
    return shape("path", fields)
  end

  it("slides a trim by a share of the length", function()
    kit.same(square { trim = { 0, 0.25 }, trim_offset = 0.375 }, square { trim = { 0.375, 0.625 } })
  end)

  it("goes round the start as one line, with its corner", function()
    local corner = shape("line", { { 10, 20, 10, 10, 20, 10 }, stroke_width = 2 })
    for _, offset in ipairs { 0.875, -0.125, 5.875 } do
      kit.same(square { trim = { 0, 0.25 }, trim_offset = offset }, corner)
    end
  end)

  it("changes nothing without a trim", function() kit.same(square { trim_offset = 0.3 }, square {}) end)

  it("comes in again at the start of an open line", function()
    local img = shape("line", { { 0, 5, 40, 5 }, stroke_width = 2, trim = { 0, 0.5 }, trim_offset = 0.75 })
    expect.equal({ alpha(img, 9, 5), alpha(img, 10, 5), alpha(img, 29, 5), alpha(img, 30, 5) }, { 255, 0, 0, 255 })
  end)

  it("is inherited, and tweens", function()
    local s = play [[
      local all = objects:group { name = "all", trim = { 0, 0.25 }, stroke = "white", stroke_width = 2 }
      all:path { "M10 10H30V30H10Z", name = "it" }
      all:to(1, { trim_offset = 1 }) ]]
    expect.near(s:at(0.5):find("objects/all/it").trim_offset, 0.5)
    expect.pixel(s, 20, 30, "white")
    expect.pixel(s, 20, 10, "black")
  end)
end)

describe("reveal of an SVG", function()
  -- Two parts, of which four may be under way: the first takes 0-0.8 of the whole, and the second 0.2-1.
  local file = kit.write("reveal.svg", [[<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40">
    <path d="M4 4H24V14H4Z" fill="red" stroke="blue" stroke-width="2"/>
    <g opacity="0.5"><path d="M4 20H24V30H4Z" fill="lime"/></g></svg>]])
  local function shown(reveal) return shape("svg", { file, reveal = reveal }) end

  it("is nothing at 0, and the whole at 1", function()
    expect.equal(area(shown(0)), 0)
    kit.same(shown(1), shown())
  end)

  it("traces a stroke first", function()
    kit.same(shown(0.1), shape("line", { { 4, 4, 19, 4 }, stroke = "blue", stroke_width = 2 }), 1)
  end)

  it("fades each fill in once its outline is whole", function()
    expect.pixel(shown(0.4), 10, 10, "transparent", 0)
    expect.pixel(shown(0.6), 10, 10, { 255, 0, 0, 128 })
    expect.pixel(shown(0.6), 10, 25, "transparent", 0)
    expect.pixel(shown(0.8), 10, 10, "red", 0)
    expect.pixel(shown(0.8), 10, 25, { 0, 255, 0, 64 })
  end)

  it("traces a shape that has no stroke with a thin line, which leaves again", function()
    assert(alpha(shown(0.4), 10, 19) > 0 and alpha(shown(0.4), 10, 30) == 0)
    assert(alpha(shown(0.6), 10, 30) > 0 and alpha(shown(0.999), 10, 30) == 0)
  end)

  it("keeps the bounds of the whole", function()
    local s = play(([[ objects:svg { %q, name = "it", reveal = 0, w = 20 } ]]):format(file))
    expect.equal({ s:find("objects/it"):bounds() }, { 0, 0, 20, 20 })
  end)
end)

describe("reveal of text", function()
  local function wide(fn) return image.new(200, 60):draw(fn) end
  local function text(words, fields)
    fields[1], fields.size = words, 40
    return wide(function() draw.text(fields) end)
  end
  local function part(img, x, w)
    return image.new(w, 60):draw(function() draw.image { img, x = -x } end)
  end

  it("is nothing at 0, and the whole at 1 and past it", function()
    expect.equal(area(text("Moon", { reveal = 0, stroke = "red" })), 0)
    kit.same(text("Moon", { reveal = 1 }), text("Moon", {}))
    kit.same(text("Moon", { reveal = 1.2, stroke = "red" }), text("Moon", { stroke = "red" }))
  end)

  it("draws a letter's outline, and then fades its fill in", function()
    local x, y, w, h = table.unpack(box(text("I", { weight = 900 })))
    local function at(reveal) return text("I", { weight = 900, reveal = reveal }) end
    expect.equal(alpha(at(0.5), x + w // 2, y + h // 2), 0)
    expect.near(area(at(0.25)), area(at(0.5)) / 2, 3)
    expect.near(area(at(0.5)), 2 * (w + h), 6)
    expect.near(alpha(at(0.75), x + w // 2, y + h // 2), 128, 1)
  end)

  it("goes letter by letter, and spaces take no time", function()
    -- Of six letters, four are under way at once, so at 4/9 the first is whole and the fifth has not started.
    local whole, partial = text("I  I I I I I", {}), text("I  I I I I I", { reveal = 4 / 9 })
    kit.same(part(partial, 0, 20), part(whole, 0, 20), 1)
    local x, _, w = table.unpack(box(text("I  I I I", {})))
    assert(area(part(partial, x + w - 8, 12)) > 0)
    expect.equal(area(part(partial, x + w + 4, 60)), 0)
  end)

  it("starts from the right in a script that is read from there", function()
    local fields = { font = "DejaVu Sans", reveal = 0.2 }
    local found, partial = pcall(text, "אבגדהוז", fields)
    if not found and tostring(partial):find("DejaVu Sans") then skip("DejaVu Sans is not installed") end
    fields.reveal = 1
    local x, _, w = table.unpack(box(text("אבגדהוז", fields)))
    expect.equal(area(part(partial, 0, x + w // 2)), 0)
    assert(area(partial) > 10)
  end)

  it("follows a path", function()
    local along = "M190 40H0"
    local partial = text("IIIIIIII", { along = along, reveal = 0.2 })
    expect.equal(area(part(partial, 0, 150)), 0)
    assert(area(partial) > 10)
  end)

  it("fades the cells of a bitmap font in, in order", function()
    local font = { sheet = sheet.grid(kit.filled(4, 4, "white"), 4, 4), chars = "a" }
    local img = shape("text", { "aaaaa", font = font, reveal = 0.5 })
    for cell = 0, 4 do expect.near(alpha(img, 4 * cell + 1, 1), 255 * (4 - cell) / 4, 1) end
  end)

  it("draws a split text on as it does the whole, and a piece has a reveal of its own", function()
    local code = [[ stage { width = 200, height = 60 }
      local line = objects:text { "It is lit", name = "it", size = 40, reveal = 0 }
      line:to(1, { reveal = 1 }) ]]
    local whole = play(code)
    for _, unit in ipairs { "letters", "words", "lines" } do
      local split = play(code .. ("line:split(%q)"):format(unit))
      for _, time in ipairs { 0.3, 0.7 } do kit.same(split:at(time):image(), whole:at(time):image(), 3) end
    end
    local s = play(code .. "line:split('words')[1].reveal = 0"):at(1)
    expect.equal(part(s:image(), 0, 25):read(), kit.filled(25, 60, "black"):read())
  end)

  it("keeps the bounds and the anchor of the whole, reads back, and is not inherited", function()
    local s = play [[
      objects:text { "Moon", name = "whole", x = 20, y = 20, anchor = { 0.5, 0.5 } }
      objects:text { "Moon", name = "it", x = 20, y = 20, anchor = { 0.5, 0.5 }, reveal = 0 }:to(1, { reveal = 1 }) ]]
    for _, time in ipairs { 0, 0.3 } do
      expect.near({ s:at(time):find("objects/it"):bounds() }, { s:find("objects/whole"):bounds() }, 1e-9)
    end
    expect.near({ s:find("objects/it").reveal, s:find("objects/whole").reveal }, { 0.3, 1 })
    kit.fails([[ objects:group { reveal = 0.5 } ]], "reveal")
  end)

  it("leaves a primitive its own key of that name", function()
    local s = play [[
      function Shape.door(p) draw.rect { w = #p.reveal, h = 4 } end
      objects:door { name = "it", reveal = "ajar" } ]]
    expect.equal({ s:find("objects/it"):bounds() }, { 0, 0, 4, 4 })
  end)
end)
