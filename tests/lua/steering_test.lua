-- Handles that pause, reverse and seek, and a group's time_scale.

local kit = require "kit"

local function play(code, options) return kit.play("box = objects:rect { w = 4, h = 4 } log = {} " .. code, options) end

---A field of `box` at each of some times.
local function track(s, field, times)
  local values = {}
  for i, time in ipairs(times) do values[i] = s:at(time):global("box")[field] end
  return values
end

describe("a tween's handle", function()
  it("pauses and resumes it, and on_done comes that much later", function()
    local s = play [[
      h = box:to(1, { x = 10 }, { on_done = function() log[#log + 1] = stage.time end })
      timer.after(0.25, function() h:pause() end)
      timer.after(1.03, function() log[1] = { h.paused, h.done, h.time, h.duration } h:resume() end)]]
    expect.near(track(s, "x", { 0.2, 1, 1.5, 3 }), { 2, 2.5, 7.2, 10 }, 1e-9)
    expect.equal(s:global "log", { { true, false, 0.25, 1 }, 1.78 })
  end)

  it("runs a whole chain backwards, through links that have ended, and ends at its start", function()
    local s = play [[
      local h = box:to(1, { x = 10 }):to(1, { y = 10 })
        :to(1, { x = 30 }, { on_done = function() log[#log + 1] = stage.time end })
      timer.after(2.5, function() h.speed = -2 end)
      timer.run(function() timer.wait(h) log[#log + 1] = { box.x, box.y, h.time } end)]]
    expect.near(track(s, "x", { 2.6, 3, 3.5, 5 }), { 16, 10, 5, 0 }, 1e-9)
    expect.equal(s:global "log", { 3.75, { 0, 0, 0 } })
  end)

  it("sets its time at once, and plays on from there", function()
    local s = play [[
      local h = box:to(1, { x = 10 }):to(1, { x = 0, y = 10 })
      h.time = 1.5
      log = { box.x, box.y }
      timer.after(0.2, function() h.time = 0.25 log[3], log[4] = box.x, box.y end)]]
    expect.near(track(s, "x", { 0.1, 0.3, 1.2 }), { 4, 3.5, 7.5 }, 1e-9)
    expect.near(s:global "log", { 5, 5, 2.5, 0 }, 1e-9)
  end)

  it("plays one that has ended again, from its own on_done too", function()
    local s = play [[
      local h
      h = box:to(1, { x = 10 }, { on_done = function()
        log[#log + 1] = stage.time
        if #log < 4 then h.speed = -h.speed end
      end })]]
    expect.near(track(s, "x", { 0.5, 1.3, 2.4, 3.9, 9 }), { 5, 7, 4, 1, 0 }, 1e-9)
    expect.equal(s:global "log", { 1, 2, 3, 4 })
  end)

  it("does not bring back one that was cancelled, nor a field that has been set since", function()
    local s = play [[
      local gone = box:to(1, { w = 14 })
      timer.after(0.5, function() gone:cancel() gone.time = 0 end)
      local h = box:to(1, { x = 10 }):to(1, { y = 10 })
      timer.after(1.2, function() box.x = 33 end)
      timer.after(1.5, function() h.speed = -1 end)]]
    local box = s:at(4):global "box"
    expect.equal({ box.x, box.y, box.w }, { 33, 0, 9 })
  end)

  it("leaves a delayed link to take its field, and read its start, when it begins", function()
    local s = play [[
      box:to(1, { x = 10 })
      box:to(1, { x = 0 }, { delay = 2 }).speed = 2]]
    expect.near(track(s, "x", { 0.5, 1, 1.2 }), { 5, 10, 6 }, 1e-9)
  end)

  it("takes more links while it is steered", function()
    local s = play [[
      local h = box:to(1, { x = 10 })
      h.speed = 2
      local last = h:to(1, { x = 0 }, { on_done = function() log[1] = stage.time end })
      timer.after(2, function() last:to(1, { x = 4 }) end)]]
    expect.near(track(s, "x", { 0.3, 0.8, 1.5, 2.2, 3 }), { 6, 4, 0, 1.6, 4 }, 1e-9)
    expect.equal(s:global "log", { 1 })
  end)

  it("steers tables, lists with a stagger, and eases that are functions", function()
    local s = play [[
      level, other = { v = 0 }, objects:rect {}
      local handles = {
        tween(level, 2, { v = 20 }),
        tween({ box, other }, 1, { x = 10 }, { stagger = 1, ease = function(t) return t * t end }),
      }
      for _, h in ipairs(handles) do h.time = 1.5 h.speed = -1 end]]
    expect.near({ s:global("level").v, s:global("other").x }, { 15, 2.5 }, 1e-9)
    expect.near({ s:at(1):global("level").v, s:global("box").x, s:global("other").x }, { 5, 2.5, 0 }, 1e-9)
  end)

  it("has its time and its speed tweened, the same for any fps", function()
    for _, fps in ipairs { 1, 7, 60 } do
      local s = play([[
        local h = box:to(4, { x = 40 }, { on_done = function() log[1] = stage.time end })
        tween(h, 1, { time = 3 }, { ease = "in_quad" }):to(1, { speed = 0 }):to(1, { time = 1 })
        timer.after(3.5, function() h.speed = 2 end)]], { fps = fps })
      expect.near(track(s, "x", { 1, 2, 3, 4, 6 }), { 30, 35, 10, 20, 40 }, 1e-6)
      expect.near(s:global "log", { 5 }, 1e-6)
    end
  end)

  it("ends, for those who wait, when its node is removed", function()
    local s = play [[
      local h = box:to(1, { x = 10 }):to(1, { x = 0 }):pause()
      timer.after(0.5, function() box:remove() end)
      timer.run(function() timer.wait(h) log[1] = stage.time end)]]
    expect.equal(s:at(1):global "log", { 0.5 })
  end)

  it("says what it cannot do", function()
    kit.fails("timer.after(1, print).speed = -1", "a timer cannot run backwards")
    kit.fails("timer.after(1, print).time = 0", "only the handle of a tween or an animation has a 'time'")
    kit.fails("tween(objects:to(1, { x = 1 }), 1, { weight = 0 })", "only the handle of an animation")
    kit.fails("tween(objects:to(1, { x = 1 }), 1, { sped = 0 })", "did you mean 'speed'")
    kit.fails("objects:to(1, { x = 1 }).duration = 2", "cannot be assigned")
    kit.fails("objects:to(1, { x = 1 }).speed = 0 / 0", "speed")
    kit.fails("input.on('key', print):pause()", "only a tween, an animation or a timer")
  end)

  it("agrees with arithmetic, however it is steered", function()
    -- The chain's x is this function of its time, which lasts 3 seconds.
    local function x_at(t)
      return t < 1 and 10 * t or t < 1.5 and 10 or t < 2 and 10 - 40 * (t - 1.5) or -10 + 5 * (t - 2)
    end
    for seed = 1, 25 do
      math.randomseed(seed)
      local events, code = {}, "h = box:to(1, { x = 10 }):to(0.5, { x = -10 }, { delay = 0.5 }):to(1, { x = -5 }) "
      for i = 1, 8 do
        local field, value = "speed", math.random(-6, 6) / 4
        if math.random(3) == 1 then field, value = "time", math.random(0, 30) / 10 end
        events[i] = { at = i - math.random(1, 99) / 100, field = field, value = value }
        code = code .. ("timer.after(%s, function() h.%s = %s end) "):format(events[i].at, field, value)
      end
      local s = play(code, { fps = ({ 1, 7, 30 })[seed % 3 + 1] })
      local state, since = { time = 0, speed = 1 }, 0
      local function advance(to)
        state.time = math.max(0, math.min(3, state.time + state.speed * (to - since)))
        since = to
      end
      for second, event in ipairs(events) do
        advance(event.at)
        state[event.field] = event.value
        advance(second)
        expect.near(s:at(second):global("box").x, x_at(state.time), 1e-6, ("seed %d, second %d"):format(seed, second))
      end
    end
  end)
end)

describe("a timer's handle", function()
  it("pauses and speeds up every kind of timer", function()
    local s = play [[
      local function note(name)
        return function() log[name] = log[name] or {} table.insert(log[name], stage.time) end
      end
      local handles = {
        timer.after(1, note "after"),
        timer.every(0.4, note "every", { loops = 3 }),
        timer.during(1, function(e) if e.phase == "end" then note "during" () else log.progress = e.progress end end),
        timer.run(function() timer.wait(1) note "run" () timer.wait(1) note "run" () end),
        timer.frame(function(t, dt) log.frame = { t, dt } end),
      }
      timer.after(0.5, function() for _, h in ipairs(handles) do h:pause() end end)
      timer.after(2, function() for _, h in ipairs(handles) do h:resume().speed = 2 end end)]]
    expect.near({ s:at(1.9):global("log").progress, s:global("log").frame[1] }, { 0.4, 0.4 }, 1e-9)
    local log = s:at(3):global "log"
    expect.equal({ log.after, log.during }, { { 2.25 }, { 2.25 } })
    expect.equal({ log.every, log.run }, { { 0.4, 2.15, 2.35 }, { 2.25, 2.75 } })
    expect.near(log.frame, { 2.5, 0.2 }, 1e-9)
  end)
end)

describe("a group's time_scale", function()
  local MOVING = [[
    local cells = sheet.grid(image.new(8, 1):map(function(x) return { x * 30, 99, 0 } end), 1, 1)
    local function note() log[#log + 1] = stage.time end
    local inner = world:group {}
    inner:rect { w = 4, h = 4 }:to(0.3, { x = 30 }):to(0.5, { y = 30 }, { delay = 0.1, on_done = note })
    inner:sprite { cells, fps = 9, scale = 6, x = 30, loops = 1, on_done = note }
    inner:particles { y = 20, rate = 17, life = 0.4, speed = 30, sizes = { 0.4 } }:to(1, { x = 40 })
    inner:circle { r = 3 }:play({ ["."] = { { 0.7, { x = 20, y = 30 } } } }, { fade = 0.3, on_done = note })
    inner:scene { "out/steering_clip.lua", w = 10, y = 30, on_done = note }
    timer.every(0.45, function() note() inner:rect { w = 2, h = 2, y = 9 }:to(0.4, { x = 20 }) end, { owner = inner })]]
  kit.write("steering_clip.lua", [[
    stage { width = 10, height = 10, duration = 0.6 }
    layers.objects:rect { h = 5 }:to(0.6, { w = 10 })]])

  it("slows all that moves within it, and the timers that those nodes own", function()
    local slow = play("world = objects:group { time_scale = 0.5 }:group { time_scale = 0.5 } " .. MOVING)
    local plain = play("world = objects:group {}:group {} " .. MOVING, { fps = 40 })
    for _ = 1, 44 do kit.same(slow:step():image(), plain:step():image(), 1) end
    local times = plain:global "log"
    for i = 1, #times do times[i] = 4 * times[i] end
    expect.equal(#times, 6)
    expect.near(slow:global "log", times, 1e-9)
  end)

  it("holds at 0, and can be tweened, the same for any fps", function()
    local code = "world = objects:group {} " .. MOVING .. [[
      world:to(0.5, { time_scale = 0 }):to(1, { time_scale = 1 }, { delay = 1.5 })]]
    local plain = play("world = objects:group {} " .. MOVING, { fps = 4 })
    for _, fps in ipairs { 1, 30 } do
      local s = play(code, { fps = fps })
      for _, second in ipairs { 1, 2 } do kit.same(s:at(second):image(), plain:at(0.25):image(), 2) end
      kit.same(s:at(3):image(), plain:at(0.75):image(), 2)
    end
  end)

  it("leaves the group's own tweens, and all outside it, alone", function()
    local s = play [[
      world = objects:group { time_scale = 0 }
      world:to(1, { x = 10 })
      within = world:rect {}
      tween({ box, within }, 1, { x = 10 })]]
    expect.equal({ s:at(0.5):global("world").x, s:global("box").x, s:global("within").x }, { 5, 5, 0 })
  end)

  it("is taken on by a node that is moved, and multiplies a handle's speed", function()
    local s = play [[
      local h = box:to(4, { x = 40 })
      timer.after(1, function() box:move_to(objects:group { time_scale = 0.25 }) end)
      timer.after(2, function() h.speed = 2 end)
      timer.after(3, function() box:move_to(objects) log[1] = h.time end)]]
    expect.near(track(s, "x", { 2, 3, 4 }), { 12.5, 17.5, 37.5 }, 1e-9)
    expect.near(s:global "log", { 1.75 }, 1e-9)
  end)
end)

it("steered motion shows its exact time between the frames of a scene in a clip", function()
  local file = kit.write("steering_inner.lua", [[
    stage { width = 40, height = 40, fps = 2, duration = 3 }
    local function box(group, y) return group:rect { y = y, w = 4, h = 4 } end
    local h = box(layers.objects, 0):to(0.3, { x = 30 }):to(0.3, { x = 9 }):to(0.3, { w = 20 })
    h.speed = 0.7
    timer.after(1, function() h.speed = -1.1 end)
    local slow = layers.objects:group { time_scale = 0.4 }
    box(slow, 9):to(0.1, { x = 30 }):to(0.3, { x = 0 })
    slow:particles { y = 30, rate = 20, life = 0.5, speed = 30, sizes = { 0.4 } }:to(1, { x = 40 })
    local puppet = box(layers.objects, 18)
    puppet:play({ ["."] = { { 0, { x = 0 } }, { 0.8, { x = 30 } } } }, { loops = true })
    puppet:play({ ["."] = { { 0, { x = 30 } }, { 1.2, { x = 9 } } } }, { fade = 0.7 })]])
  local s, alone = kit.play(("objects:scene(%q)"):format(file), { fps = 20 }), scene.open(file, { fps = 20 })
  for frame = 1, 50 do
    s:step()
    alone:step()
    -- At the very end of the upper animation, only a run of the scene takes it away.
    if frame ~= 24 then kit.same(s:image(), alone:image(), 1) end
  end
end)

it("a duration of auto waits for what is slowed, and not for what is held", function()
  local function duration(code)
    local file = kit.write("steering_auto.lua", "stage { duration = 'auto' } timer.after(1, function() end) " .. code)
    return kit.play(("clip = objects:scene(%q)"):format(file)):global("clip").duration
  end
  local move = ":rect {}:to(2, { x = 1 })"
  expect.equal(duration("layers.objects:group { time_scale = 0.5 }" .. move .. ".speed = 0.5"), 8)
  expect.equal(duration("layers.objects:group { time_scale = 0 }" .. move), 1)
  expect.equal(duration("layers.objects" .. move .. ":pause() timer.after(5, print):pause()"), 1)
end)

it("whatever is steered, removed and cancelled at random ends up the same for any fps", function()
  local code = [[
    math.randomseed(tonumber(stage.args.seed))
    local function pick(list) return list[math.random(#list)] end
    local groups, nodes, handles = { objects }, {}, {}
    local function act()
      local node, h = pick(nodes), pick(handles)
      local function on_done() log[#log + 1] = stage.time if math.random(3) == 1 then pcall(act) end end
      local aim, seconds = { [pick { "x", "y" }] = math.random(30) }, math.random(0, 9) / 7
      local options = { delay = math.random(0, 2) / 5, on_done = on_done, ease = pick { "linear", math.sqrt } }
      local made = pick {
        function() return node[pick { "to", "from" }](node, seconds, aim, options) end,
        function() return h:to(seconds, aim, options) end,
        function() return tween({ node, pick(nodes) }, seconds, aim, { stagger = 0.1 }) end,
        function() return node:play({ ["."] = { { seconds, aim } } }, { fade = 0.3, on_done = on_done }) end,
        function() return tween(h, seconds, { [pick { "time", "speed" }] = math.random(0, 4) / 2 }) end,
        function() return timer.every(0.37, on_done, { loops = 3, owner = node }) end,
        function() h[pick { "pause", "resume", "resume", "stop", "cancel" }](h) end,
        function() h.speed = math.random(-4, 4) / 2 end,
        function() h.time = seconds end,
        function() return pick(groups):to(seconds, { time_scale = math.random(0, 4) / 2 }) end,
        function() node:move_to(pick(groups)) end,
        function() if math.random(9) == 1 then node:remove() end end,
      }()
      handles[#handles + 1] = made
    end
    for i = 2, 4 do groups[i] = pick(groups):group {} end
    for i = 1, 5 do
      nodes[i] = pick(groups)[pick { "rect", "particles" }](pick(groups), {})
      handles[i] = nodes[i]:to(1, { x = 9 })
    end
    for i = 1, 60 do timer.after(i * 0.0613, function() pcall(act) end) end
    function places()
      local list = {}
      for i, node in ipairs(nodes) do list[i] = select(2, pcall(function() return node.x + 100 * node.y end)) end
      return list
    end]]
  for seed = 1, 12 do
    local function outcome(fps)
      local s, numbers = play(code, { fps = fps, args = { seed = seed } }):at(4), {}
      for i, place in ipairs(s:global "places" ()) do numbers[i] = tonumber(place) or -1 end
      return { numbers, s:global "log" }
    end
    expect.near(outcome(1), outcome(25), 1e-6, "seed " .. seed)
  end
end)
