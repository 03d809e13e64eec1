local kit = require "kit"

---A scene whose `source` sends squares of 2x2 to the right, on a transparent stage.
local function play(fields, code, options)
  return kit.play([[
    stage { width = 120, background = "transparent" }
    local square = image.new(2, 2) square:clear "white"
    source = objects:particles { square, x = 5, y = 5, direction = 0, spread = 0, life = 3, ]]
    .. fields .. " } " .. code, options)
end

describe("a particle", function()
  it("starts where its source is at its birth", function()
    local s = play("rate = 4, speed = 0", "source:to(1, { x = 69 }, { ease = 'in_quad' })", { fps = 1 }):step()
    for birth = 1, 4 do expect.pixel(s, 5 + 4 * birth * birth, 5, "white", 0) end
    expect.equal(kit.area(s:image()), 4 * 4)
  end)

  it("is born when a changing rate has added up to it", function()
    -- The rate is 8t, so 4t² have been born by time t.
    local s = play("speed = 40", "source:to(1, { rate = 8 })", { fps = 1 }):step()
    expect.near({ s:global("source"):bounds() }, { 4, 4, 22, 2 }, 0.01)
    expect.near(kit.area(s:image()), 4 * 4, 0.1)
  end)

  it("keeps the fields that its source had at its birth", function()
    local fields = "speed = 20, gravity = 10, color = 'red'"
    local expected = play(fields, "source:burst(1)"):at(1):image()
    for _, change in ipairs {
      "x = 50", "speed = 5", "life = 0.1", "direction = 90", "gravity = 0", "color = 'blue'", "colors = { 'blue' }",
      "sizes = { 3 }", "rotation = 90", "scale = 0", "scale_x = 3", "image = image.new(1, 1)", "anchor = { 0, 0 }",
    } do
      local code = "source:burst(1) timer.after(0.5, function() source." .. change .. " end)"
      kit.same(play(fields, code):at(1):image(), expected)
    end
  end)

  it("is turned and stretched as its source was", function()
    for fields, box in pairs {
      ["rotation = 90, scale = 2"] = { 3, 23, 4, 4 },
      ["scale_x = 3"] = { 32, 4, 6, 2 },
      ["rotation = 90, scale_y = 3"] = { 2, 14, 6, 2 },
    } do
      expect.equal(kit.box(play("speed = 10, " .. fields, "source:burst(1)"):at(1):image()), box, fields)
    end
  end)

  it("is a sharp disc at any size, if it has no image", function()
    local s = play("speed = 0, sizes = { 5 }", "source.image, source.x, source.y = nil, 20, 20 source:burst(1)")
    kit.same(s:image(), image.new(120, 40):draw(function() draw.circle { x = 20, y = 20, r = 20 } end))
  end)
end)

describe("particles are the same at 24 and at 60 frames a second", function()
  for name, code in pairs {
    ["with an ease"] = "source:to(1, { x = 100 }, { ease = 'in_out_quad' })",
    ["with a custom ease"] = "source:to(1, { x = 100, rate = 90 }, { ease = function(t) return t * t end })",
    ["with every field tweened"] = [[source:to(0.77, { rate = 5, speed = 60, direction = 50, spread = 90, life = 0.5,
      gravity = 30, color = "red", rotation = 30, scale_y = 2 }, { ease = "out_cubic" })]],
    ["along a chain"] = "source:to(0.31, { x = 60 }):follow('M60 5Q100 5 100 35', 0.4):to(0.13, { rate = 0 })",
    ["with a cancelled tween"] = "local h = source:to(1, { x = 99 }) timer.after(0.43, function() h:cancel() end)",
    ["with assignments and bursts between frames"] = [[
      timer.every(0.137, function(n) source.x, source.rate = 15 * n, 10 * n source:burst(2) end)]],
    ["with a frame callback that moves their source steadily"] = "timer.frame(function(t) source.x = 5 + 90 * t end)",
    ["as a timer measures them"] = [[
      timer.every(0.137, function() local _, _, w = source:bounds() objects:rect { y = 30, x = w, w = 1, h = 4 } end)]],
  } do
    it(name, function()
      local function at(fps) return play("rate = 37, speed = { 10, 30 }", code, { fps = fps }):at(1):image() end
      kit.same(at(24), at(60), 1)
    end)
  end
end)
