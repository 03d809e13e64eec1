local kit = require "kit"
local play, fails = kit.play, kit.fails

-- Bones of 30 and 40, which lie along x.
local arm = [[
  body = objects:group { name = "body" }
  upper = body:group { name = "upper" }
  lower = upper:group { name = "lower", x = 30 }
  hand = lower:group { name = "hand", x = 40 } ]]

local function angles(s) return { s:global("upper").rotation, s:global("lower").rotation } end
local shoulder = math.deg(math.atan(40, 30))

describe("node:reach", function()
  it("turns two parents by the angles of the triangle, either way", function()
    expect.near(angles(play(arm .. "hand:reach { 50, 0 }")), { -shoulder, 90 })
    expect.near(angles(play(arm .. "hand:reach({ x = 50, y = 0 }, { bend = -1 })")), { shoulder, -90 })
  end)

  it("straightens the limb towards a target that is too far, and folds it for one too near", function()
    expect.near(angles(play(arm .. "lower.rotation = 50 hand:reach { 0, 500 }")), { 90, 0 })
    expect.near({ play(arm .. "hand:reach { 0, 5 }"):global("hand"):point() }, { 0, 10 }, 1e-3)
  end)

  it("meets its target under any transforms, with any number of bones", function()
    math.randomseed(7)
    for _ = 1, 40 do
      local code, count = { "local node = objects:group { x = 9, rotation = 40, scale_x = -1.5, skew_x = 20 }" },
        math.random(2, 5)
      for _ = 0, count do
        code[#code + 1] = ("node = node:group { x = %d, y = %d, rotation = %d, scale = %f, scale_y = %d, origin = %s }")
          :format(math.random(25, 35), math.random(-9, 9), math.random(360), 0.9 + math.random() / 5,
            math.random(0, 1) * 2 - 1, math.random(2) == 1 and "nil" or "{ 2, 3 }")
        code[#code + 1] = "first = first or node"
      end
      local angle = math.random() * 7
      code[#code + 1] = ([[
        local x, y = table.unpack(first.origin or { 0, 0 })
        goal = { first.parent:point(first.x + x + %f, first.y + y + %f) }
        node.origin, hand = nil, node
        node:reach(goal, { bones = %d })]]):format(33 * math.cos(angle), 33 * math.sin(angle), count)
      local s = play(table.concat(code, "\n"))
      expect.near({ s:global("hand"):point() }, s:global "goal", 1e-3, table.concat(code, "\n"))
    end
  end)

  it("meets it with a stretched bone, with one bone, and with bones of very unlike lengths", function()
    for _, code in ipairs {
      "upper.scale_y = 0.5 hand:reach { 0, 50 }", "lower.x, hand.x = 0, 50 hand:reach({ 0, 50 }, { bones = 1 })",
      "upper.x, lower.x, hand.x = 75, 15, 15 hand:reach({ 0, 50 }, { bones = 3 })",
    } do
      expect.near({ play(arm .. code):global("hand"):point() }, { 0, 50 }, 0.01, code)
    end
  end)

  it("bends a flipped puppet as its mirror image", function()
    expect.near(angles(play(arm .. "body.scale_x = -1 hand:reach { -50, 0 }")), { -shoulder, 90 })
  end)

  it("never gives NaN", function()
    for _, code in ipairs { "upper.scale = 0", "body.scale_x = 0", "lower.x, hand.x = 0, 0", "hand.x = 30", "" } do
      for _, angle in ipairs(angles(play(arm .. code .. " hand:reach { 0, 0 }"):step(2))) do
        assert(math.abs(angle) <= 180, code)
      end
    end
  end)

  it("follows a node in the same frame, whatever moves it", function()
    local s = play(arm .. [[
      ball = layers.foreground:circle { x = 20 }
      hand:reach(ball)
      timer.frame(function(t) ball.y = 20 + 20 * t end)
      body:to(1, { x = -20 })]]):step(5)
    expect.near({ s:global("hand"):point() }, { 20, 30 })
  end)

  it("follows the pointer", function()
    expect.near({ play(arm .. "hand:reach(input)"):move(30, 35):step():global("hand"):point() }, { 30, 35 })
  end)

  it("lies over the tweens by its weight, and gives the bones back", function()
    local s = play(arm .. [[
      options = { weight = 0.5 }
      local handle = hand:reach({ 0, 500 }, options)
      upper:to(1, { rotation = 40 })
      lower.rotation = 20
      timer.after(0.6, function() options.weight = 1 end)
      timer.after(0.8, function() handle:cancel() end)]])
    expect.near(angles(s:at(0.5)), { 55, 10 })
    expect.near(angles(s:at(0.7)), { 90, 0 })
    expect.near(angles(s:at(0.9)), { 36, 20 })
  end)

  it("lies over a pose in the same way, and goes on while its group's time stands still", function()
    local s = play(arm .. [[
      body:play { upper = { { 0, { rotation = 0 } }, { 1, { rotation = 40 } } } }
      goal = { 0, 500 }
      local handle = hand:reach(goal, { weight = 0.5 })
      timer.after(0.5, function() body.time_scale = 0 end)
      timer.after(0.6, function() goal[2] = -500 end)
      timer.after(0.8, function() handle:cancel() end)]])
    expect.near(angles(s:at(0.5)), { 55, 0 })
    expect.near(angles(s:at(0.7)), { -35, 0 })
    expect.near(angles(s:at(0.9)), { 20, 0 })
  end)

  it("is what a click finds, and what a slowed clip shows between its frames", function()
    local code = arm .. [[
      upper:rect { y = -4, w = 30, h = 8 }:on("press", function() pressed = true end)
      upper:to(9, { rotation = 5 })
      hand:reach { 0, 500 }]]
    expect.equal(play(code):step():click(2, 20):step():global "pressed", true)
    local file = kit.write("reaching.lua", "stage { width = 40, height = 40, fps = 10, duration = 9 } " ..
      "local objects = layers.objects " .. code)
    expect.pixel(play(("objects:scene { %q, speed = 0.25 }"):format(file)):step(5), 2, 20, "white", 0)
  end)

  it("lets go of a target that is removed, and ends with its node", function()
    local s = play(arm .. [[
      local ball = objects:circle { y = 50 }
      handle = hand:reach(ball)
      timer.after(0.1, function() ball:remove() end)
      timer.after(0.2, function() hand:remove() end)]])
    expect.equal({ angles(s:step()), s:global("handle").done }, { { 0, 0 }, false })
    expect.equal(s:step():global("handle").done, true)
  end)

  it("says what is wrong, at the scene's line", function()
    for code, cause in pairs {
      ["hand:reach({ 0, 0 }, { bones = 4 })"] = "group 'hand' has 3: the outermost node is group 'body'",
      ["hand:reach(body:find 'ball')"] = "the target has to be a node, or a point",
      ["hand:reach({ 0 / 0, 0 })"] = "the target has to be",
      ["hand:reach({ 0, 0 }, { bone = 2 })"] = "unknown key 'bone'",
      ["hand:reach({ 0, 0 }, { weight = 'full' })"] = "'weight' has to be a number",
      ["hand:reach { 0, 0 } timer.after(0.1, function() hand:move_to(body) end)"] = "bones = 2 needs",
      ["objects:world {}:group {}:group {}:box {}:reach { 0, 0 }"] = "world",
    } do
      local message = fails(arm .. "\n" .. code, cause)
      assert(message:find("source.lua:5:", 1, true), message)
    end
  end)
end)

describe("node:override", function()
  it("lasts for one frame, and leaves the tween and the value beneath", function()
    local s = play [[
      node = objects:rect { y = 3, w = 2, h = 2 }
      node:to(1, { x = 10 })
      timer.frame(function() if stage.frame == 2 then node:override { x = 30, y = 20 } end end)]]
    expect.pixel(s:step(2), 30, 20, "white", 0)
    expect.equal({ s:step():global("node").x, s:global("node").y }, { 3, 3 })
  end)

  it("is refused outside a frame callback, and for a field with other effects", function()
    fails("objects:rect {}:override { x = 1 }", "only works inside timer.frame")
    fails("timer.frame(function() objects:rect {}:override { order = 1 } end)", "'order' cannot be overridden")
  end)
end)

it("a frame callback with last = true runs after the others", function()
  local s = play [[
    order = ""
    timer.frame(function() order = order .. "b" end, { last = true })
    timer.frame(function() order = order .. "a" end)]]
  expect.equal(s:step():global "order", "abab")
end)
