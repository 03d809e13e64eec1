local kit = require "kit"
local play, fails = kit.play, kit.fails

---Expects `node.x`, or another expression, to have these values on frames 0, 1, 2 and so on.
local function expect_values(code, expected, expression)
  local s = play(("local node = objects:rect {} %s seen = {} timer.frame(function() seen[#seen + 1] = %s end)")
    :format(code, expression or "node.x"))
  expect.near(s:seek(#expected - 1):global "seen", expected, 1e-6)
end

describe("a tween", function()
  it("goes to a value, and stays", function()
    expect_values("node.x = 2 node:to(0.4, { x = 10 })", { 2, 4, 6, 8, 10, 10 })
    expect_values("node:to(0, { x = 10 })", { 10, 10 })
  end)

  it("comes from a value, and waits there through its delay", function()
    expect_values("node.x = 2 node:from(0.2, { x = 10 }, { delay = 0.1 })", { 10, 10, 6, 2, 2 })
  end)

  it("comes to where the tween that it takes a field from would have ended", function()
    local function interrupted(first, expected)
      expect_values(first .. " timer.after(0.1, function() node:from(0.2, { x = 10 }) end)", expected)
    end
    interrupted("node.x = 2 node:from(0.3, { x = 8 })", { 8, 10, 6, 2, 2 })
    interrupted("node.x = 2 node:from(0.3, { x = 8 }, { delay = 0.2 })", { 8, 10, 6, 2, 2 })
    interrupted("node.x = 2 node:from(0.3, { x = 8 }, { loops = true })", { 8, 10, 6, 2, 2 })
    interrupted("node:to(0.4, { x = 4 })", { 0, 10, 7, 4, 4 })
    interrupted("node:to(0.4, { x = 4 }, { loops = 2, yoyo = true })", { 0, 10, 5, 0, 0 })
    interrupted("node:to(0.4, { x = 8 }, { ease = function(t) return t / 2 end })", { 0, 10, 7, 4, 4 })
    interrupted("node:to(0.2, { x = 4 }):to(0.1, { x = 6 }):from(0.1, { x = 99 })", { 0, 10, 8, 6, 6, 6 })
    interrupted("node:keys { { 0.2, { x = 4 } }, { 0.4, { x = 2 } } }", { 0, 10, 6, 2, 2 })
  end)

  it("comes back to rest however often a key sets it off", function()
    local s = play [[
      ship = objects:rect {}
      input.on("key", function() ship:from(0.3, { scale = 2 }) end)]]
    expect.equal(s:key("space"):step():key("space"):step(9):global("ship").scale, 1)
  end)

  it("starts from where a tween with a custom ease is, between frames", function()
    local function takes_over(target)
      return ("tween(%s, 1, { x = 100 }, { ease = function(t) return t end }) "):format(target)
        .. ("tween(%s, 0.1, { x = 25 }, { delay = 0.15 })"):format(target)
    end
    expect_values(takes_over "node", { 0, 10, 20, 25 })
    expect_values("local t = { x = 0 } " .. takes_over "t", { 0, 10, 20, 25 }, "t.x")
  end)

  it("reads its start values when it starts", function()
    expect_values("node:to(0.2, { x = 10 }, { delay = 0.2 }) timer.after(0.1, function() node.x = 6 end)",
      { 0, 6, 6, 8, 10 })
  end)

  it("loops, each leg of a yoyo being one pass", function()
    expect_values("node:to(0.2, { x = 10 }, { loops = 2 })", { 0, 5, 0, 5, 10, 10 })
    expect_values("node:to(0.2, { x = 10 }, { loops = 3, yoyo = true })", { 0, 5, 10, 5, 0, 5, 10, 10 })
    expect_values("node:to(0.1, { x = 10 }, { loops = true, yoyo = true })", { 0, 10, 0, 10, 0 })
  end)

  it("is done at its end, and calls on_done once", function()
    expect_values("local n = 0 local h = node:to(0.15, { x = 1 }, { on_done = function() n = n + node.x end })",
      { { 0, false }, { 0, false }, { 1, true }, { 1, true } }, "{ n, h.done }")
  end)

  it("stays where it is cancelled", function()
    expect_values("local h = node:to(1, { x = 100 }, { on_done = error }) timer.after(0.15, function() h:cancel() end)",
      { 0, 10, 15, 15 })
  end)

  it("moves colours and lists of numbers", function()
    expect_values("node.fill = 'black' node.dash = { 1, 2 } node:to(0.2, { fill = '#c8643200', dash = { 3, 8 } })",
      { { 255, 1, 2 }, { 128, 2, 5 }, { 0, 3, 8 } }, "{ node.fill[4], table.unpack(node.dash) }")
    expect_values("node:to(0.2, { color = { 55, 155, 255 } })",
      { { 255, 255, 255, 255 }, { 155, 205, 255, 255 } }, "node.color")
  end)

  it("starts from an inherited value", function()
    expect_values("objects.stroke_width = 4 node:to(0.2, { stroke_width = 8 })", { 4, 6, 8 }, "node.stroke_width")
  end)

  it("moves a plain table", function()
    expect_values("local t = { n = 1, c = 'black', 4 } tween(t, 0.2, { n = 3, c = '#640000', 8 })",
      { { 1, 0, 4 }, { 2, 50, 6 }, { 3, 100, 8 } }, "{ t.n, t.c[1], t[1] }")
  end)

  it("moves a table's colours however they are written, and its lists of points", function()
    expect_values([[
      local t = { c = "black", points = { { 0, 0 }, { 2, 2 } } }
      tween(t, 0.2, { c = { 100, 0, 0 }, points = { { 2, 0 }, { 2, 6 } } })
        :to(0.2, { c = { 200, 0, 0 } }):to(0.2, { c = { r = 0, g = 0, b = 0 } })]],
      { { 0, 2 }, { 50, 4 }, { 100, 6 }, { 150, 6 }, { 200, 6 }, { 100, 6 } }, "{ t.c[1], t.points[2][2] }")
    expect_values("local t = { c = 'black' } tween(t, 0, {}):from(0.2, { c = { 100, 0, 0 } })",
      { 100, 50, 0 }, "t.c[1]")
  end)

  it("gives up a table's field to an assignment", function()
    expect_values([[
      local t = { a = 0, b = 0 }
      tween(t, 0.2, { a = 2, b = 2 }):to(0.1, { a = 3, b = 3 })
      timer.after(0.1, function() t.a = 9 end)
      timer.after(0.4, function() t.b = 5 tween(t, 0.2, { a = 7, b = 7 }) end)]],
      { { 0, 0 }, { 9, 1 }, { 9, 2 }, { 9, 3 }, { 9, 5 }, { 8, 6 } }, "{ t.a, t.b }")
  end)

  it("moves an object through its metatable", function()
    expect_values([[
      local hidden = { n = 0 }
      local proxy = setmetatable({}, { __index = hidden, __newindex = hidden })
      local heir = setmetatable({}, { __index = { n = 2 } })
      tween({ proxy, heir }, 0.2, { n = 4 })]], { { 0, 2 }, { 2, 3 }, { 4, 4 } }, "{ hidden.n, heir.n }")
  end)

  it("staggers a list of nodes", function()
    expect_values("local other = objects:rect {} local h = tween({ node, other }, 0.2, { x = 2 }, { stagger = 0.1 })",
      { { 0, 0, false }, { 1, 0, false }, { 2, 1, false }, { 2, 2, true } }, "{ node.x, other.x, h.done }")
  end)

  it("loses only the fields that a newer one or an assignment names", function()
    local first = "node:to(0.4, { x = 4, y = 4 }) "
    expect_values(first .. "timer.after(0.1, function() node:to(0.1, { x = 9 }) end)",
      { { 0, 0 }, { 1, 1 }, { 9, 2 }, { 9, 3 }, { 9, 4 } }, "{ node.x, node.y }")
    expect_values(first .. "timer.after(0.1, function() node.y = 9 end)",
      { { 0, 0 }, { 1, 9 }, { 2, 9 } }, "{ node.x, node.y }")
  end)

  it("chains, carrying leftover time on", function()
    expect_values("node:to(0.15, { x = 15 }):to(0.1, { x = 5 }):to(0.1, { x = 7 }, { delay = 0.1 })",
      { 0, 10, 10, 5, 6, 7 })
  end)

  it("is cancelled with any link of its chain", function()
    local chain = "local a = node:to(0.2, { x = 2 }) local b = a:to(0.2, { x = 4 }) local c = b:to(0.2, { x = 6 }) "
    for _, link in ipairs { "a", "b", "c" } do
      expect_values(chain .. "timer.after(0.3, function() " .. link .. ":cancel() end)", { 0, 1, 2, 3, 3, 3, 3 })
    end
  end)

  it("goes through keys, each with the ease that leads to it", function()
    expect_values("node:keys { { 0.2, { x = 4 } }, { 0.3, { y = 1 } }, { 0.4, { x = 8 }, 'in_quad' } }",
      { 0, 2, 4, 5, 8, 8 })
    expect_values("node:keys({ { 0, { x = 4 } }, { 0.2, { x = 8 } } }, { loops = 2 })", { 4, 6, 4, 6, 8 })
  end)

  it("refuses what cannot move", function()
    fails("objects:rect {}:to(1, { cap = 'round' })", "cannot tween 'cap'")
    fails("objects:line { { 0, 0, 1, 1 } }:to(1, { points = { 0, 0, 1, 1, 2, 2 } })", "cannot tween 'points'")
    fails("tween({ a = 1 }, 1, { b = 1 })", "cannot tween 'b'")
    fails("objects:rect {}:to(1, { x = 1 }, { loops = true }):to(1, { x = 2 })", "no end")
    fails("objects:rect {}:keys { { 2, { x = 1 } }, { 1, { x = 2 } } }", "order of time")
  end)
end)

describe("a tween of a sprite", function()
  local sprite = [[
    node = objects:sprite { sheet.grid(image.new(40, 1), 1, 1), fps = 5, loops = 1 }
    node.on_done = function() ended = stage.time end ]]

  it("changes its speed alike at every frame rate, and it ends on time", function()
    for _, ease in ipairs { "'linear'", "function(t) return t end" } do
      local ends = {}
      for index, fps in ipairs { 7, 24, 60 } do
        local s = play(sprite .. "node:to(1, { fps = 30 }, { ease = " .. ease .. " })", { fps = fps })
        -- It plays 17.5 cells in the first second, and the other 22.5 at 30 a second.
        expect.equal({ s:at(1):global("node").cell, s:global("node").fps }, { 18, 30 })
        ends[index] = s:at(2):global "ended"
      end
      expect.near(ends[1], 1.75, 0.005)
      expect.near(ends, { ends[1], ends[1], ends[1] }, 1e-9)
    end
  end)

  it("stops its playing if it moves its cell, so that it does not end", function()
    expect.equal(play(sprite .. "node:to(1, { cell = 3 })"):at(9):global "ended", nil)
  end)
end)

describe("eases:", function()
  -- Where each family's way in is after a quarter of the time.
  local quarter = {
    quad = 1 / 16, cubic = 1 / 64, quart = 1 / 256, quint = 1 / 1024, sine = 1 - math.cos(math.pi / 8),
    expo = 2 ^ -7.5, circ = 1 - math.sqrt(15) / 4, back = 2.70158 / 64 - 1.70158 / 16,
    elastic = -2 ^ -7.5 * math.sin(-8.25 * math.pi * 2 / 3), bounce = 0.0625 - 7.5625 * (0.75 - 2.25 / 2.75) ^ 2,
  }
  for family, value in pairs(quarter) do
    it(family .. " goes in, out and both ways", function()
      local inward, outward, both = Ease["in_" .. family], Ease["out_" .. family], Ease["in_out_" .. family]
      expect.near({ inward(0.25), 1 - outward(0.75) }, { value, value }, 1e-3)
      expect.near({ both(0.5), both(0.2) + both(0.8) }, { 0.5, 1 }, 1e-3)
      expect.equal({ inward(0), outward(0), both(0), inward(1), outward(1), both(1) }, { 0, 0, 0, 1, 1, 1 })
    end)
  end

  local function eased(ease) return "node:to(0.4, { x = 64 }, { ease = " .. ease .. " })" end

  it("one is a name, a Bézier or a function", function()
    expect_values(eased "'in_cubic'", { 0, 1, 8, 27, 64 })
    expect_values(eased "{ 1 / 3, 0, 2 / 3, 1 }", { 0, 10, 32, 54, 64 }) -- 3t² - 2t³
    expect_values(eased "function(t) return t * t end", { 0, 4, 16, 36, 64 })
    expect_values(eased "'step'", { 0, 0, 0, 0, 64 })
  end)

  ---Where a unit mass on a spring is after some seconds, by small steps.
  local function simulated(stiffness, damping, seconds)
    local x, speed, step = 0, 0, 1e-5
    for _ = 1, math.floor(seconds / step + 0.5) do
      speed = speed + (stiffness * (1 - x) - damping * speed) * step
      x = x + speed * step
    end
    return x
  end

  it("a spring with a stiffness and a damping moves in real seconds, without Lua", function()
    for _, spring in ipairs { { 170, 26 }, { 300, 10 }, { 100, 20 }, { 100, 40 } } do
      local s = kit.play(([[
        local ease = { "spring", stiffness = %d, damping = %d }
        objects:group { name = "it" }:to(8, { x = 1 }, { ease = ease })
        objects:group { name = "keyed" }:keys { { 0.1, { x = 0 } }, { 1, { y = 1 } }, { 9, { x = 1 }, ease } }
      ]]):format(spring[1], spring[2]))
      for frame = 1, 3 do
        s:step()
        expect.near(s:find("objects/it").x, simulated(spring[1], spring[2], frame / 10), 1e-3)
        expect.near(s:find("objects/keyed").x, simulated(spring[1], spring[2], (frame - 1) / 10), 1e-3)
      end
      expect.equal(s:stats().lua_calls[4], 0)
    end
  end)

  it("a spring ends exactly, with no jump, however little it has settled", function()
    local s = kit.play([[ objects:group { name = "it" }:to(0.2, { x = 7 }, { ease = { "spring", damping = 0 } }) ]],
      { fps = 1000 })
    expect.near(s:at(0.199):find("objects/it").x, 7, 0.1)
    expect.equal(s:at(0.2):find("objects/it").x, 7)
  end)

  it("a spring names what is wrong with it", function()
    local function refused(ease, text) fails(("objects:to(1, { x = 1 }, { ease = %s })"):format(ease), text) end
    refused([[{ "spring", stiffness = 0 }]], "stiffness must be above 0")
    refused([[{ "spring", damping = -1 }]], "damping must be from 0")
    refused([[{ "spring", stifness = 9 }]], "did you mean 'stiffness'")
    refused([[{ "spring", 170, 26 }]], "stiffness")
    refused([[{ "sprung", damping = 9 }]], "did you mean 'spring'")
  end)

  it("a spring overshoots, and settles", function()
    local highest = 0
    for i = 0, 100 do highest = math.max(highest, Ease.spring(i / 100)) end
    assert(highest > 1.05)
    expect.near(Ease.spring(0.99), 1, 0.01)
  end)
end)

describe("a path", function()
  it("has a length, and points by fraction of it", function()
    local corner = path.new "M0 0H30V10"
    expect.near({ corner:length(), corner:at(0.5) }, { 40, 20, 0, 0 })
    expect.near({ corner:at(0.875) }, { 30, 5, 90 })
    expect.near(path.new("M10 0A10 10 0 0 1 -10 0"):length(), 10 * math.pi, 0.02)
    expect.error(function() path.new "M0 0 L5" end, "path.new")
  end)

  it("can be sampled, with colours", function()
    local ramp = path.sample(function(t) return 40 * t * t, 5, { 200 * t * t, 0, 0 } end, 10)
    expect.near({ ramp:length(), ramp:at(0.5) }, { 40, 20, 5, 0 })
    expect.pixel(kit.shape("path", { ramp, stroke_width = 4 }), 30, 5, { 152, 0, 0 }, 5)
  end)

  it("is followed at constant speed, and may turn its follower", function()
    expect_values("node:follow('M0 0H5H30V10', 0.5, { orient = true })",
      { { 0, 0, 0 }, { 8, 0, 0 }, { 16, 0, 0 }, { 24, 0, 0 }, { 30, 2, 90 }, { 30, 10, 90 } },
      "{ node.x, node.y, node.rotation }")
    expect_values("node:follow(path.new 'M0 0H16', 0.2, { ease = 'in_quad' })", { 0, 4, 16 })
  end)

  it("morphs into another", function()
    local s = play [[
      stage.background = "transparent"
      objects:path { "M0 0H10V10H0Z" }:to(1, { d = "M10 10H30V30H10Z" }):to(1, { d = "M5 5H35L20 35Z" })]]
    expect.equal(kit.box(s:at(0.5):image()), { 5, 5, 15, 15 })
    local between = kit.area(s:at(1.5):image())
    assert(between > 350 and between < 500, between)
    kit.same(s:at(2):image(), kit.shape("path", { "M5 5H35L20 35Z" }))
  end)
end)
