-- Animations that lie over each other, smooth keys, and keys that switch.

local kit = require "kit"

local PUPPET = [[
  puppet = objects:group {}
  leg = puppet:group { name = "hips" }:rect { name = "leg", w = 4, h = 9 }
  arm = puppet:rect { name = "arm", w = 9, h = 2, rotation = 8 }
  walk = { ["hips/leg"] = { { 0, { rotation = -20 } }, { 0.5, { rotation = 20 } }, { 1, { rotation = -20 } } },
    arm = { { 0, { rotation = 0 } }, { 1, { rotation = 10 } } } }
  wave = { arm = { { 0, { rotation = 100 } }, { 2, { rotation = 140 } } } }
  log = {}
]]

local function play(code, options) return kit.play(PUPPET .. code, options) end

local function rotations(s, name, times)
  local values = {}
  for i, time in ipairs(times) do values[i] = s:at(time):global(name).rotation end
  return values
end

describe("node:play", function()
  it("moves the node at each path, from its start, at its speed, for its loops", function()
    local s = play [[
      h = puppet:play(walk, { start = 0.25, speed = 0.5, loops = 2, on_done = function() log[1] = stage.time end })]]
    expect.near(rotations(s, "leg", { 0, 0.5, 2, 9 }), { 0, 20, 0, -20 }, 1e-9)
    expect.equal({ s:global("arm").rotation, s:global "log" }, { 10, { 3.5 } })
  end)

  it("lies over earlier animations by its weight, in the fields that it names", function()
    local s = play "puppet:play(walk, { loops = true }) puppet:play(wave, { weight = 0.25 })"
    expect.near(rotations(s, "arm", { 0.5, 2.5 }), { 0.75 * 5 + 0.25 * 110, 5 }, 1e-9)
    expect.near(rotations(s, "leg", { 2.7 }), { 4 }, 1e-9)
    expect.near(rotations(play "puppet:play(wave, { weight = 0.5 })", "arm", { 1, 5 }), { 64, 74 }, 1e-9)
  end)

  it("fades in, and stop fades it out and ends it", function()
    local s = play [[
      puppet:play(walk, { loops = true })
      local waving = puppet:play(wave, { loops = true, fade = 0.4 })
      timer.after(1.03, function() waving:stop(0.5) end)
      timer.run(function() timer.wait(waving) log[1] = stage.time end)]]
    expect.near(rotations(s, "arm", { 0.1, 0.5, 1.3, 1.6 }), { 0.75 + 0.25 * 102, 110, 0.54 * 3 + 0.46 * 126, 6 }, 1e-9)
    expect.equal(s:global "log", { 1.53 })
  end)

  it("goes back to the field's own value when it is stopped, and stays when it is cancelled", function()
    for ending, expected in pairs { ["h:stop(0.2)"] = 8, ["h:stop()"] = 8, ["h:cancel()"] = 110 } do
      local s = play(("h = puppet:play(wave) timer.after(0.5, function() %s end)"):format(ending))
      expect.equal(rotations(s, "arm", { 1 }), { expected })
    end
  end)

  it("holds a pose whose keys are all at 0", function()
    local s = play "puppet:play({ arm = { { 0, { rotation = 48 } } } }, { loops = true, fade = 1 })"
    expect.near(rotations(s, "arm", { 0.5, 50 }), { 28, 48 }, 1e-9)
  end)

  it("has a handle with a time, a speed and a weight, which can be tweened", function()
    local s = play [[
      h = puppet:play(wave, { loops = true }):pause()
      h.time = 1
      log = { arm.rotation, h.duration, h.weight }
      timer.after(1, function() tween(h, 1, { weight = 0 }):to(0.5, { weight = 1 }) end)
      timer.after(3, function() h:resume().speed = -1 end)]]
    expect.near(rotations(s, "arm", { 0.5, 1.5, 3.5, 4.5 }), { 120, 64, 110, 130 }, 1e-9)
    expect.equal(s:global "log", { 120, 2, 1 })
  end)

  it("loses a field to a tween or an assignment, and outlives a node that is removed", function()
    local s = play [[
      puppet:play(walk, { loops = true })
      timer.after(0.5, function() arm:to(1, { rotation = 25 }) end)
      timer.after(2, function() arm:remove() end)
      timer.after(3, function() puppet:remove() end)]]
    expect.near(rotations(s, "arm", { 1 }), { 15 }, 1e-9)
    expect.near(rotations(s, "leg", { 2.5 }), { 20 }, 1e-9)
    s:at(4)
  end)

  it("moves a primitive's own fields", function()
    local s = kit.play [[
      function Shape.bar(p) draw.rect { w = p.length, h = 4 } end
      bar = objects:bar { length = 10 }
      bar:play({ ["."] = { { 1, { length = 30 } } } }, { weight = 0.5 })]]
    expect.equal(s:at(0.5):global("bar").length, 15)
  end)

  it("calls no Lua", function()
    local s = play "puppet:play(walk, { loops = true, ease = 'smooth' }) puppet:play(wave, { loops = true, fade = 1 })"
    local stats = s:step(3):stats()
    expect.equal({ stats.lua_calls[3], stats.pixels_redrawn[3] > 0 }, { 0, true })
  end)

  it("names what is wrong", function()
    kit.fails(PUPPET .. "puppet:play { ['hips/legg'] = { { 1, { x = 1 } } } }", "did you mean 'leg'")
    kit.fails(PUPPET .. "puppet:play { arm = { { 1, { x = 1 } }, { 0.5, { x = 2 } } } }", "0.5 comes after 1")
    kit.fails(PUPPET .. "puppet:play { arm = { { 1, { rotaton = 1 } } } }", "did you mean 'rotation'")
    kit.fails(PUPPET .. "puppet:play { { 1, { x = 1 } } }", "keys under each path")
    kit.fails(PUPPET .. "puppet:play(walk, { wieght = 1 })", "did you mean 'weight'")
  end)
end)

describe("smooth keys", function()
  local KEYS = "{ { 0, { x = 0 } }, { 0.3, { x = 10 } }, { 1, { x = 14 } }, { 1.5, { x = -6 } }, { 2, { x = 0 } } }"

  for name, code in pairs {
    keys = "h = box:keys(%s, { ease = 'smooth', loops = true })",
    play = "h = box:play({ ['.'] = %s }, { ease = 'smooth', loops = true })",
  } do
    it("of " .. name .. " pass through each key with no corner, also where they loop, and overshoot none", function()
      local s = kit.play("box = objects:rect {} " .. code:format(KEYS) .. [[
        h:pause()
        function x_at(time) h.time = time % 2 return box.x end]])
      local x_at, step = s:global "x_at", 1e-4
      for time, x in pairs { [0] = 0, [0.3] = 10, [1] = 14, [1.5] = -6 } do
        expect.near(x_at(time), x, 1e-9)
        expect.near((x - x_at(time - step)) / step, (x_at(time + step) - x) / step, 0.1)
      end
      assert(x_at(step) / step > 10, "it does not rest where it loops")
      for i = 0, 100 do assert(math.abs(x_at(i / 50) - 4) <= 10 + 1e-9) end
    end)
  end

  it("bend each number of a list and of a colour", function()
    local s = kit.play [[
      box = objects:line { { 0, 0, 0, 0 }, color = "black" }
      box:keys({ { 1, { points = { 0, 8, 4, 0 }, color = { 80, 0, 0 } } } }, { ease = "smooth" })]]
    expect.near({ s:at(0.2):global("box").points, s:global("box").color }, { { 0, 0.832, 0.416, 0 }, { 8, 0, 0, 255 } })
  end)
end)

it("what cannot be tweened switches at its key", function()
  local s = kit.play [[
    label = objects:text { "one" }
    label:keys { { 0.5, { text = "two", visible = false, blend = "add" }, "out_back" }, { 1, { visible = true } } }
    function Shape.face(p) draw.text(p.mood) end
    face = objects:face { mood = "calm", blinks = false }
    face:play { ["."] = { { 0.5, { mood = "cross", blinks = true } }, { 1, { mood = "calm" } } } }]]
  local function state(time)
    local label, face = s:at(time):global "label", s:global "face"
    return { label.text, label.visible, label.blend, face.mood, face.blinks }
  end
  expect.equal(state(0.4), { "one", true, "over", "calm", false })
  expect.equal(state(0.5), { "two", false, "add", "cross", true })
  expect.equal(state(1), { "two", true, "add", "calm", true })
end)

it("a key starts a sprite's cells at its own time, whatever the fps and however they are written", function()
  for _, fps in ipairs { 4, 60 } do
    for _, start in ipairs { "hero:keys(keys)", "hero:play { ['.'] = keys }" } do
      local s = kit.play([[
        hero = objects:sprite { sheet.grid(image.new(9, 1), 1, 1), fps = 10, cells = { 1, 2 } }
        local keys = { { 0.55, { cells = { 5, 6 } } }, { 1.1, { cells = { 7, 8, 9 } } }, { 3, { cells = "1-4" } } }
        ]] .. start, { fps = fps })
      local function cell(time) return s:at(time):global("hero").cell end
      expect.equal({ cell(0.5), cell(0.75), cell(1.25), cell(2.25) }, { 2, 5, 8, 9 }, start)
    end
  end
end)
