local kit = require "kit"
local shape, area, box, alpha = kit.shape, kit.area, kit.box, kit.alpha

describe("kinds:", function()
  it("a rect starts at its corner, and extends either way", function()
    expect.equal(box(shape("rect", { x = 3, y = 4, w = 10, h = 5 })), { 3, 4, 10, 5 })
    expect.equal(box(shape("rect", { x = 20, y = 20, w = -10, h = -5 })), { 10, 15, 10, 5 })
    expect.near(area(shape("rect", { w = 30, h = 20, radius = 8 })), 600 - (4 - math.pi) * 64, 2)
  end)

  it("a pixel is the square from its coordinates to the next", function()
    local img = shape("rect", { x = 0.5, w = 1.75, h = 1 })
    expect.near({ alpha(img, 0.9, 0.9), alpha(img, 1, 0), alpha(img, 2, 0), alpha(img, 0, 1) }, { 128, 255, 64, 0 }, 1)
  end)

  it("a circle and an ellipse lie about their centre", function()
    local circle = shape("circle", { x = 20, y = 15, r = 10 })
    local ellipse = shape("ellipse", { x = 20, y = 15, rx = 15, ry = 5 })
    expect.equal({ box(circle), box(ellipse) }, { { 10, 5, 20, 20 }, { 5, 10, 30, 10 } })
    expect.near({ area(circle), area(ellipse) }, { math.pi * 100, math.pi * 75 }, 3)
  end)

  it("an arc runs clockwise from 3 o'clock, and is a slice when filled", function()
    local arc = shape("arc", { x = 20, y = 20, r = 10, sweep = 90, stroke_width = 2 })
    expect.equal(box(arc), { 20, 20, 11, 11 })
    expect.near(area(arc), math.pi * 10, 1)
    local slice = shape("arc", { x = 20, y = 20, r = 10, start = 270, sweep = -90, fill = "red" })
    expect.equal(box(slice), { 10, 10, 10, 10 })
    expect.near(area(slice), math.pi * 25, 2)
  end)

  it("a line is stroked and a polygon filled", function()
    expect.near(area(shape("line", { { 5, 5, 25, 5, 25, 25 }, stroke_width = 2 })), 80, 0.1)
    expect.near(area(shape("polygon", { points = { 5, 5, 25, 5, 25, 25 } })), 200, 0.5)
  end)

  it("a path takes SVG data or a path value, and a fill rule", function()
    local ring = "M0 0h20v20h-20z M5 5h10v10h-10z"
    expect.equal(area(shape("path", { ring })), 400)
    expect.equal(area(shape("path", { d = path.new(ring), fill_rule = "evenodd" })), 300)
  end)

  it("an image has a size, a region and a tint", function()
    local img = kit.picture("rg", "bw")
    local big = shape("image", { img, x = 2, w = 8, h = 4, smooth = false })
    expect.equal(box(big), { 2, 0, 8, 4 })
    expect.pixel(big, 6, 1, "lime", 0)
    expect.equal(box(shape("image", { img, w = 6 })), { 0, 0, 6, 6 })
    local part = shape("image", { image = img, region = { 1, 1, 1, 1 }, tint = { 10, 20, 30 } })
    expect.equal({ area(part), part:get(0, 0) }, { 1, 10, 20, 30, 255 })
    expect.error(function() shape("image", { img, region = { 1, 1, 2, 2 } }) end, "not inside the image")
  end)

  it("an image can be named by its file", function()
    kit.picture("rg"):save "out/two.png"
    expect.pixel(shape("image", { "out/two.png", x = 3 }), 4, 0, "lime", 0)
  end)

  it("an svg has its own size, or the one given", function()
    expect.equal(box(shape("svg", { "fixtures/flag.svg", x = 1 })), { 1, 0, 10, 4 })
    local big = shape("svg", { file = asset.load "fixtures/flag.svg", w = 30, h = 8 })
    expect.equal(box(big), { 0, 0, 30, 8 })
    expect.pixel(big, 14, 7, "red", 0)
    expect.pixel(big, 15, 7, "blue", 0)
  end)

  it("a group takes a function, and fades as a whole", function()
    local img = shape("group", { x = 5, opacity = 0.5, function()
      draw.rect { w = 10, h = 10, fill = "red" }
      draw.rect { w = 5, h = 10, fill = "blue" }
    end })
    expect.pixel(img, 6, 2, { 0, 0, 255, 128 }, 1)
    expect.pixel(img, 12, 2, { 255, 0, 0, 128 }, 1)
  end)

  it("a batch places its items by its anchor", function()
    local s = kit.play [[
      stage.background = "transparent"
      local bar = image.new(4, 2) bar:clear "red"
      batch = objects:batch { bar, anchor = { 0.5, 0.5 }, smooth = false }
      index = batch:add(10, 10)]]
    expect.equal({ s:global "index", box(s:image()) }, { 1, { 8, 9, 4, 2 } })
    s:global("batch"):set(1, 20, 20, 90, 2)
    expect.equal(box(s:step():image()), { 18, 16, 4, 8 })
    expect.equal(s:global("batch"):add(2, 1), 2)
    expect.equal(area(s:step():image()), 40)
    expect.error(function() s:global("batch"):set(3, 0, 0) end, "index")
  end)

  it("one batch's method works on another", function()
    local s = kit.play [[
      local dot = image.new(1, 1):map(function() return "white" end)
      local a, b = objects:batch { dot, items = { { 1, 1 } } }, objects:batch { dot, items = { { 2, 2 } } }
      a.set(b, 1, 9, 5)]]
    expect.equal(kit.box(s:find("objects"):snapshot()), { 0, 0, 9, 5 })
  end)

  it("a batch shows the cells of a sheet", function()
    local cells = sheet.grid(kit.picture "rgb", 1, 1)
    local img = shape("batch", { sheet = cells, items = { { 0, 0, 0, 1, 3 }, { 1, 0 } } })
    expect.pixel(img, 0, 0, "blue", 0)
    expect.pixel(img, 1, 0, "red", 0)
    local batch = layers.objects:batch { sheet = cells }
    batch:add(0, 0, 0, 1, 2)
    batch:set(batch:add(5, 0), 1, 0, 0, 1, 3)
    kit.same(batch:snapshot(), kit.picture "gb")
  end)

  it("a node draws what the command draws", function()
    for kind, fields in pairs {
      rect = "w = 9, h = 7, radius = 2", circle = "r = 6", ellipse = "rx = 6, ry = 3", arc = "r = 7, sweep = 100",
      line = "{ 0, 0, 9, 4 }", polygon = "{ 0, 0, 9, 4, 2, 8 }", path = "'M0 0Q9 0 9 9'", text = "'Hi'",
      image = "img", sprite = "sheet.grid(img, 2, 2)", svg = "'fixtures/flag.svg'", list = "'dot'",
      group = "function() draw.list 'dot' end", batch = "img, items = { { 1, 2 } }",
      world = "w = 16, h = 16, function() draw.box {} end",
    } do
      local setup = "img = image.new(4, 4) img:clear 'red' display.define('dot', function() draw.circle { r = 3 } end) "
      local call = ("%s { %s, x = 15, y = 12, rotation = 20, opacity = 0.8 }"):format(kind, fields)
      kit.same(kit.play(setup .. "objects:" .. call):image(), kit.play(setup .. "draw." .. call):image())
    end
  end)
end)

describe("common fields:", function()
  local function bar(fields)
    fields.x, fields.y, fields.w, fields.h = 20, 20, 8, 4
    return shape("rect", fields)
  end

  it("rotation is clockwise, after scaling", function()
    expect.equal(box(bar { rotation = 90 }), { 16, 20, 4, 8 })
    expect.equal(box(bar { rotation = 90, scale_x = 2 }), { 16, 20, 4, 16 })
  end)

  it("scale multiplies scale_x and scale_y", function()
    expect.equal(box(bar { scale = 2, scale_x = 0.5, scale_y = -1 }), { 20, 12, 8, 8 })
  end)

  it("the anchor sits at (x, y), and is turned about", function()
    expect.equal(box(bar { anchor = { 1, 0.5 } }), { 12, 18, 8, 4 })
    expect.equal(box(bar { anchor = { 0.5, 0.5 }, rotation = 90 }), { 18, 16, 4, 8 })
    expect.equal(box(shape("circle", { r = 5, anchor = { 0, 0 } })), { 0, 0, 10, 10 })
    local group = { function() draw.rect { x = 7, y = 7, w = 4, h = 4 } end, x = 20, y = 20, anchor = { 1, 1 } }
    expect.equal(box(shape("group", group)), { 16, 16, 4, 4 })
  end)

  it("opacity and visible hide it", function()
    expect.near(alpha(bar { opacity = 0.25 }, 21, 21), 64, 1)
    expect.equal({ area(bar { visible = false }), area(bar { opacity = -1 }), area(bar { opacity = 2 }) }, { 0, 0, 32 })
  end)
end)

describe("style fields:", function()
  local function line(fields)
    fields.points, fields.stroke_width = fields.points or { 10, 20, 30, 20 }, fields.stroke_width or 4
    return shape("line", fields)
  end

  it("a colour is CSS or numbers", function()
    for _, color in ipairs { "#ff6347", "tomato", "rgb(255, 99, 71)", "hsl(9, 100%, 64%)", { 255, 99, 71 } } do
      expect.pixel(shape("rect", { w = 1, h = 1, color = color }), 0, 0, { 255, 99, 71 }, 1)
    end
  end)

  it("a stroke is centred, over the fill, and alone leaves the inside empty", function()
    local fields = { x = 10, y = 10, w = 10, h = 10, stroke = "red", stroke_width = 2 }
    expect.equal(area(shape("rect", fields)), 12 * 12 - 8 * 8)
    fields.fill = "blue"
    expect.pixel(shape("rect", fields), 10, 15, "red", 0)
    expect.pixel(shape("rect", fields), 11, 15, "blue", 0)
  end)

  it("caps", function()
    local areas = { area(line { cap = "butt" }), area(line { cap = "square" }), area(line { cap = "round" }) }
    expect.near(areas, { 80, 96, 80 + 4 * math.pi }, 1)
  end)

  it("joins", function()
    for join, corner in pairs { miter = 16, bevel = 8, round = 4 * math.pi } do
      local img = line { points = { 5, 10, 25, 10, 25, 30 }, stroke_width = 8, join = join }
      expect.near(area(img), 320 - 16 + corner, 1, join)
    end
  end)

  it("dashes, and their offset", function()
    local dashed, moved = line { dash = { 3, 2 } }, line { dash = { 3, 2 }, dash_offset = 2 }
    for x = 0, 19 do
      expect.equal(alpha(dashed, 10 + x, 20), x % 5 < 3 and 255 or 0)
      expect.equal(alpha(moved, 10 + x, 20), (x + 2) % 5 < 3 and 255 or 0)
    end
  end)

  it("arrows", function()
    for arrow, heads in pairs { start = { true, false }, ["end"] = { false, true }, both = { true, true } } do
      local img = line { points = { 2, 20, 38, 20 }, stroke_width = 2, arrow = arrow }
      expect.equal({ alpha(img, 7, 21) > 128, alpha(img, 32, 21) > 128 }, heads, arrow)
    end
  end)

  it("trim", function()
    expect.equal(box(line { trim = { 0.25, 0.5 } }), { 15, 18, 5, 4 })
    expect.equal(area(line { trim = { 0, 0 }, cap = "round" }), 0)
  end)

  it("without antialias a pixel is in or out", function()
    local img = shape("circle", { x = 20.3, y = 20, r = 9, antialias = false })
    for level in img:read():gmatch "...(.)" do assert(level == "\0" or level == "\255") end
    expect.near(area(img), math.pi * 81, 6)
  end)

  it("smooth filters images", function()
    local img = kit.picture "kw"
    expect.pixel(shape("image", { img, scale = 10 }), 9, 5, { 115, 115, 115 }, 2)
    expect.pixel(shape("image", { img, scale = 10, smooth = false }), 9, 5, "black", 0)
  end)

  it("they are inherited, and the nearest wins", function()
    local s = kit.play [[
      outer = objects:group { fill = "red", stroke_width = 4 }
      local inner = outer:group {}
      inner:rect { w = 5, h = 5 }
      inner:rect { x = 10, w = 5, h = 5, fill = "lime" }
      inner:line { { 0, 20, 9, 20 }, stroke = "yellow" }]]
    expect.pixel(s, 2, 2, "red", 0)
    expect.pixel(s, 2, 18, "yellow", 0)
    s:global("outer").fill = "blue"
    expect.pixel(s:step(), 2, 2, "blue", 0)
    expect.pixel(s, 12, 2, "lime", 0)
  end)
end)
