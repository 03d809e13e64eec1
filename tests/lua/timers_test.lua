local kit = require "kit"
local fails = kit.fails

---What a scene has noted after some frames: each note with its frame and its time in milliseconds.
local function notes(code, frames)
  local s = kit.play([[
    log = {}
    local function note(what) log[#log + 1] = ("%s %d %.0f"):format(what, stage.frame, stage.time * 1000) end
    local function noting(what) return function() note(what) end end ]] .. code)
  return table.concat(s:seek(frames or 12):global "log", ", ")
end

describe("timers:", function()
  it("after runs once, at its exact time, on the next frame", function()
    expect.equal(notes "timer.after(0.25, noting 'a') timer.after(0, noting 'b')", "b 0 0, a 3 250")
  end)

  it("they run by due time, then by creation", function()
    local code = "timer.after(0.29, noting 'a') timer.after(0.21, noting 'b') timer.after(0.21, noting 'c')"
    expect.equal(notes(code), "b 3 210, c 3 210, a 3 290")
  end)

  it("every starts one interval from now, and may be faster than the frames", function()
    expect.equal(notes "timer.every(0.04, noting 'a', { loops = 3 })", "a 1 40, a 1 80, a 2 120")
    expect.equal(notes "timer.every(0.5, noting 'a', { loops = true })", "a 5 500, a 10 1000")
    fails("timer.every(0, print)", "timer.frame")
  end)

  it("frame gets the time and the step, from frame 0", function()
    expect.equal(notes("timer.frame(function(t, dt) note(t .. '/' .. dt) end)", 1), "0.0/0.0 0 0, 0.1/0.1 1 100")
  end)

  it("a cancelled one never runs, even if it is due now", function()
    expect.equal(notes [[
      local late
      timer.after(0.2, function() note(late.done) late:cancel() note(late.done) end)
      late = timer.after(0.2, noting "late")
      local own own = timer.every(0.3, function() note "own" own:cancel() end)]], "false 2 200, true 2 200, own 3 300")
  end)

  it("a timer sees tweens at its own time", function()
    expect.equal(notes [[
      local node, plain = objects:rect {}, { n = 0 }
      node:to(1, { x = 100 }) tween(plain, 1, { n = 200 })
      timer.after(0.25, function() note(node.x .. "/" .. plain.n) end)]], "25/50 3 250")
  end)

  it("a timer sees an inherited field at its own time", function()
    expect.equal(notes [[
      local node = objects:group {}:rect {}
      objects:to(1, { stroke_width = 101 })
      timer.after(0.25, function() note(node.stroke_width) end)]], "26 3 250")
  end)

  it("a frame runs input, timers, tweens, frame callbacks, then primitives", function()
    local s = kit.play [[
      log = {}
      local function note(what) if stage.frame == 1 then log[#log + 1] = what end end
      function Shape.spy() note "primitive" end
      local node = objects:spy { n = 0 }
      timer.frame(function() note("frame " .. node.n) end)
      node:to(1, { n = 10 })
      timer.after(0.1, function() note "timer" end)
      input.on("key", function() note "input" end)]]
    expect.equal(s:key("a"):step():global "log", { "input", "timer", "frame 1", "primitive" })
  end)

  it("during has a start, ticks and an end", function()
    local spy = "local function spy(e) note(('%s:%.2f:%.1f'):format(e.phase, e.elapsed, e.progress)) end "
    expect.equal(notes(spy .. "timer.during(0.25, spy) note 'on'"),
      "start:0.00:0.0 0 0, on 0 0, tick:0.10:0.4 1 100, tick:0.20:0.8 2 200, end:0.25:1.0 3 250")
    expect.equal(notes(spy .. "timer.during(0.5, spy, { every = 0.25 })"),
      "start:0.00:0.0 0 0, tick:0.25:0.5 3 250, end:0.50:1.0 5 500")
  end)

  it("an effect replaces its last drawing, and is gone after its end", function()
    local s = kit.play [[
      stage.background = "transparent"
      timer.effect(0.4, function(e, args) draw.rect { x = 20 * e.progress, w = args.w, h = 1 } end, { w = 3 })]]
    for frame = 0, 3 do expect.equal(kit.box(s:seek(frame):image()), { 5 * frame, 0, 3, 1 }) end
    expect.equal(kit.box(s:step():image()), {})
    expect.equal(s:find("effects"):children(), {})
  end)

  it("a coroutine starts at once, and waits for seconds or for the next frame", function()
    expect.equal(notes [[
      local routine = timer.run(function()
        note "a" timer.wait(0.15) note "b" timer.wait(0.1) timer.wait(0) note "c"
      end)
      timer.after(0.5, function() note(routine.done) end)]], "a 0 0, b 2 150, c 4 400, true 5 500")
  end)

  it("a coroutine waits for all of some handles", function()
    expect.equal(notes [[
      timer.run(function()
        local first = objects:rect {}:to(0.25, { x = 1 })
        timer.wait(first, timer.after(0.45, function() end), timer.run(function() timer.wait(0.3) end))
        note "all"
        timer.wait(first)
        note "again"
      end)]], "all 5 450, again 5 450")
  end)

  it("a coroutine waits inside pcall and xpcall", function()
    expect.equal(notes [[
      timer.run(function()
        note(pcall(timer.wait, 0.1))
        note(xpcall(function() timer.wait(0.1) error "late" end, tostring))
      end)]], "true 1 100, false 2 200")
  end)

  it("a cancelled coroutine stays stopped", function()
    expect.equal(notes "timer.run(function() note 'a' timer.wait(0.1) note 'b' end):cancel()", "a 0 0")
  end)

  it("refuses what makes no sense", function()
    fails("timer.wait(1)", "inside timer.run")
    fails("timer.after(-1, print)", "seconds")
    fails("timer.after(0 / 0, print)", "seconds")
    fails("timer.after(print, 1)", "seconds")
  end)
end)

describe("input:", function()
  local listen = [[
    log = {}
    for _, name in ipairs { "key", "key_up", "press", "release", "move", "wheel" } do
      input.on(name, function(e) e.name, e.frame = name, stage.frame log[#log + 1] = e end)
    end]]

  it("arrives on the next frame, in order", function()
    local s = kit.play(listen):key("space"):move(3, 4):press(5, 7):release():wheel(0, -1)
    expect.equal(s:global "log", {})
    expect.equal(s:step():global "log", {
      { name = "key", frame = 1, key = "space", x = 0, y = 0, dx = 0, dy = 0 },
      { name = "key_up", frame = 1, key = "space", x = 0, y = 0, dx = 0, dy = 0 },
      { name = "move", frame = 1, x = 3, y = 4, dx = 3, dy = 4 },
      { name = "press", frame = 1, button = 1, x = 5, y = 7, dx = 2, dy = 3 },
      { name = "release", frame = 1, button = 1, x = 5, y = 7, dx = 0, dy = 0 },
      { name = "wheel", frame = 1, x = 5, y = 7, dx = 0, dy = -1 },
    })
  end)

  it("can be polled", function()
    local s = kit.play "timer.frame(function() state = { input.down 'left', input.x, input.y } end)"
    expect.equal(s:key_down("left"):click(8, 9):step(2):global "state", { true, 8, 9 })
    expect.equal(s:key_up("left"):step():global "state", { false, 8, 9 })
  end)

  it("stops for a cancelled listener", function()
    local s = kit.play "count = 0 local on on = input.on('key', function() count = count + 1 on:cancel() end)"
    expect.equal(s:key("a"):key("b"):step():global "count", 1)
  end)
end)

describe("timing is exact", function()
  for _, rate in ipairs { { 7, 1 }, { 24, 1 }, { 60, 1 }, { 30000, 1001 }, { 25, 2 } } do
    local frames, seconds = rate[1], rate[2]
    it(("at %d/%d frames a second, after thousands of steps"):format(frames, seconds), function()
      -- Each step takes a thirtieth of a second, which no binary number is.
      local s = kit.play(("stage { fps = %d / %d }"):format(frames, seconds) .. [[
        seen = { every = {}, after = {}, wait = {}, chain = {}, on_done = {} }
        local function note(list) list[#list + 1] = stage.frame end
        timer.every(1 / 30, function() note(seen.every) end)
        local function again() timer.after(1 / 30, function() note(seen.after) again() end) end
        again()
        timer.run(function() while true do timer.wait(1 / 30) note(seen.wait) end end)
        local node, other = objects:group {}, objects:group {}
        local function hop()
          other:to(1 / 30, { x = other.x + 1 }, { on_done = function() note(seen.on_done) hop() end })
        end
        hop()
        local link = node
        for step = 1, 3000 do link = link:to(1 / 30, { x = step }, { on_done = function() note(seen.chain) end }) end]])
      local function first_frame_at(step) return -(-step * frames // (30 * seconds)) end
      for way, seen in pairs(s:seek(first_frame_at(3000)):global "seen") do
        for step = 1, 3000 do
          if seen[step] ~= first_frame_at(step) then expect.equal(seen[step], first_frame_at(step), way .. step) end
        end
      end
    end)
  end
end)
