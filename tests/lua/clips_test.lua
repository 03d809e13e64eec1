-- Scenes within scenes: their time, their picture, and their errors.

local kit = require "kit"

---Writes a scene of 40x40 at 10 frames a second, and returns its name as Lua code.
local function inner(name, code)
  local start = "stage { width = 40, height = 40, fps = 10, duration = 2 } local objects = layers.objects "
  return ("%q"):format(kit.write("clip_" .. name .. ".lua", start .. code))
end

---A bar that grows by 10 pixels a second, and a square that Lua moves by a pixel on each frame.
local BAR = inner("bar", [[
  stage { background = "navy" }
  objects:rect { h = 10, fill = "white" }:to(2, { w = 20 })
  local steps = objects:rect { y = 20, w = 4, h = 4, fill = "red" }
  timer.frame(function(_, dt) if dt > 0 then steps.x = steps.x + 1 end end)]])

local function play(fields, code, options)
  return kit.play(("clip = objects:scene { %s, %s } %s"):format(BAR, fields, code or ""), options)
end

local function times(s, instants)
  local read = {}
  for i, instant in ipairs(instants) do read[i] = s:at(instant):global("clip").time end
  return read
end

describe("a clip's time", function()
  it("is start + speed x the seconds since it was made", function()
    local s = kit.play(("timer.after(0.25, function() clip = objects:scene { %s, start = 0.5, speed = 0.5 } end)")
      :format(BAR))
    expect.near(times(s, { 0.3, 1, 3.2, 9 }), { 0.525, 0.875, 1.975, 2 }, 1e-9)
  end)

  it("loops from 0, and then holds at the end", function()
    expect.near(times(play "start = 1.5, loops = 2", { 0.4, 0.5, 1, 2.5, 4 }), { 1.9, 0, 0.5, 2, 2 }, 1e-9)
    expect.near(times(play "loops = true", { 101.3 }), { 1.3 }, 1e-9)
  end)

  it("runs backwards from its start, or else from the end", function()
    expect.near(times(play "start = 1, speed = -1", { 0, 0.4, 3 }), { 1, 0.6, 0 }, 1e-9)
    expect.near(times(play "speed = -2, loops = 2", { 0, 0.4, 1.4, 3 }), { 2, 1.2, 1.2, 0 }, 1e-9)
  end)

  it("goes on from where it is at a new or tweened speed, whatever the fps", function()
    local code = [[
      timer.after(0.33, function() clip.speed = 0 end)
      timer.after(0.77, function() clip:to(1, { speed = 1 }, { delay = 0.013 }):to(0.1, { speed = -1 }) end)]]
    local by_rate = {}
    for i, fps in ipairs { 1, 7, 25, 60 } do by_rate[i] = times(play("", code, { fps = fps }), { 1, 2 }) end
    expect.near(by_rate[1], { 0.33 + 0.217 ^ 2 / 2, 0.33 + 0.5 - 0.117 }, 1e-5)
    for i = 2, 4 do expect.equal(by_rate[i], by_rate[1]) end
  end)

  it("keeps the speed at which a tween was cancelled", function()
    local s = play("", "local h = clip:to(1, { speed = 0 }) timer.after(0.5, function() h:cancel() end)")
    expect.near(times(s, { 1.5 }), { 0.375 + 0.5 }, 1e-9)
  end)

  it("stops when it is assigned or tweened, and plays on after nil, a speed or a start", function()
    local s = play("", [[
      timer.after(0.5, function() clip.time = 1.5 end)
      timer.after(1, function() clip.time = nil end)
      timer.after(1.2, function() clip:to(1, { time = 0.7 }) end)
      timer.after(3, function() clip.speed = 0.5 end)
      timer.after(4, function() clip.start = 0.1 end)]])
    expect.near(times(s, { 0.9, 1.1, 1.7, 2.9, 3.4, 4.4 }), { 1.5, 1.6, 1.2, 0.7, 0.9, 0.3 }, 1e-9)
    expect.near(times(play "time = 0.4", { 1 }), { 0.4 })
  end)

  it("has the source's duration, which may be auto or endless", function()
    local auto = inner("auto", "stage { duration = 'auto' } timer.after(1, function() tween({ 0 }, 0.25, { 1 }) end)")
    local endless = ("%q"):format(kit.write("clip_endless.lua", ""))
    local s = kit.play(("clip = objects:scene(%s) auto = objects:scene(%s) endless = objects:scene(%s)")
      :format(BAR, auto, endless)):at(30)
    expect.equal({ s:global("clip").duration, s:global("auto").duration, s:global("endless").duration }, { 2, 1.25 })
    expect.equal({ s:global("endless").time, s:global("endless").w }, { 30, 640 })
  end)
end)

describe("a clip's end", function()
  it("calls on_done once, at its exact time", function()
    local s = play("speed = 3, loops = 2, on_done = function(node) ends[#ends + 1] = { stage.time, node == clip } end",
      "ends = {}")
    expect.equal(s:at(5):global "ends", { { 4 / 3, true } })
  end)

  it("moves with the speed, and those who wait for it wait on", function()
    local s = play("", [[
      timer.after(1, function() clip.speed = 0 end)
      timer.after(3, function() clip:to(1, { speed = 4 }) end)
      timer.run(function()
        timer.wait(clip)
        woke = stage.time
        timer.wait({ clip })
        clip.speed = -4
        timer.wait(clip, clip:to(0.1, { x = 1 }))
        rewound = stage.time
      end)]]):at(6)
    expect.near({ s:global "woke", s:global "rewound" }, { 3 + math.sqrt(0.5), 3.5 + math.sqrt(0.5) }, 1e-5)
  end)

  it("is not waited for once the clip is stopped or removed", function()
    for _, stop in ipairs { "clip.time = 1", "clip:remove()" } do
      local s = play("loops = true, on_done = error", ([[
        timer.after(0.5, function() %s end)
        timer.run(function() timer.wait(clip) woke = stage.time end)]]):format(stop))
      expect.equal(s:at(3):global "woke", 0.5)
    end
  end)

  it("ends a scene whose duration is auto, unless it never comes", function()
    local function duration(fields)
      local middle = inner("middle", ([[
        stage { duration = "auto" }
        timer.after(1, function() end)
        objects:scene { "clip_bar.lua", %s }]]):format(fields))
      return kit.play(("clip = objects:scene(%s)"):format(middle)):global("clip").duration
    end
    expect.equal({ duration "speed = 0.5, loops = 2", duration "loops = true", duration "speed = 0" }, { 8, 1, 1 })
  end)
end)

describe("a clip's picture", function()
  it("is the scene's own, at any scale", function()
    for _, scale in ipairs { 1, 2 } do
      local alone = scene.open("out/clip_bar.lua", { scale = scale }):at(0.7)
      kit.same(play("", "", { scale = scale }):at(0.7):image(), alone:image())
    end
  end)

  it("is clipped to its stage, and takes no style from around it", function()
    local wide = inner("wide", "stage { background = 'transparent' } draw.rect { x = -99, y = 20, w = 999, h = 99 }")
    local s = kit.play(("objects.color = 'red' objects:scene { %s, x = 10, y = 10, w = 20 }"):format(wide))
    expect.equal(kit.box(s:find("objects"):snapshot()), { 0, 10, 20, 10 })
    expect.pixel(s, 20, 25, "white")
    expect.pixel(s, 9, 25, "black")
    expect.pixel(s, 20, 30, "black")
  end)

  it("keeps its blend modes to itself, whether or not it fills the frame", function()
    local blended = inner("blended", [[
      stage { background = stage.args[1] }
      objects:rect { x = -9, y = -9, w = 99, h = 29, fill = { 0, 0, 99 }, blend = "add" }]])
    for background, expected in pairs { transparent = { 0, 0, 99 }, maroon = { 128, 0, 99 } } do
      for _, x in ipairs { 0, 1 } do
        local code = ("stage.background = 'lime' objects:scene { %s, x = %d, args = { %q } }")
        local s = kit.play(code:format(blended, x, background))
        expect.pixel(s, 5, 5, expected)
        expect.pixel(s, 0, 5, x == 0 and expected or "lime")
      end
    end
  end)

  it("has the bounds of its box, by which it is anchored and hit", function()
    local clip = play("x = 20, y = 20, w = 20, h = 10, fit = 'contain', anchor = { 0.5, 1 }"):global "clip"
    expect.equal({ clip:bounds() }, { 10, 10, 20, 10 })
    expect.equal({ clip:hit(11, 11), clip:hit(9, 11) }, { true, false })
  end)

  it("draws worlds and patterns as the scene alone does", function()
    local solid = inner("solid", [[
      objects:rect { w = 40, h = 40, fill = paint.pattern { { 1, 2, 4, 8, 16, 32, 64, 128 } } }
      objects:world {}:box { color = "red" }:to(2, { rotation_y = 90 })]])
    local s = kit.play(("objects:scene(%s)"):format(solid), { scale = 2 }):at(0.5)
    kit.same(s:image(), scene.open("out/clip_solid.lua", { scale = 2 }):at(0.5):image(), 1)
  end)

  it("has the scene's trails and filters, also backwards", function()
    local trailed = inner("trailed", [[
      stage.filters = { { "blur", radius = 1 } }
      objects:group { trail = 0.5 }:circle { y = 20, r = 4 }:to(2, { x = 40 })]])
    local s = kit.play(("objects:scene { %s, speed = -1 }"):format(trailed))
    for frame = 19, 0, -1 do kit.same(s:step():image(), scene.open("out/clip_trailed.lua"):seek(frame):image(), 1) end
  end)

  it("is not drawn again where it is still", function()
    local still = inner("still", [[
      objects:group { filters = { { "blur", radius = 1 } } }:text { "Hi", y = 20 }
      objects:rect { w = 2, h = 2 }:to(0.5, { x = 5 }, { delay = 1 })]])
    local stats = kit.play(("objects:scene { %s, x = 1, speed = 0.7 }"):format(still)):step(30):stats()
    expect.equal({ stats.pixels_redrawn[2], stats.pixels_redrawn[10], stats.pixels_redrawn[30] }, { 0, 0, 0 })
    assert(stats.pixels_redrawn[19] > 0 and stats.pixels_redrawn[19] < 40, stats.pixels_redrawn[19])
  end)
end)

describe("fit", function()
  local SOURCES = {
    image = ("image { %q"):format("out/clip_flag.png"),
    svg = ("svg { %q"):format(kit.write("clip_flag.svg", [[
      <svg xmlns="http://www.w3.org/2000/svg" width="40" height="20">
      <rect width="40" height="20" fill="red"/><rect x="10" width="20" height="20" fill="lime"/></svg>]])),
    scene = "scene { " .. inner("flag", [[
      stage { height = 20, background = "red" } draw.rect { x = 10, w = 20, h = 20, fill = "lime" }]]),
  }
  image.new(40, 20):map(function(x) return x >= 10 and x < 30 and "lime" or "red" end):save("out/clip_flag.png")

  for kind, source in pairs(SOURCES) do
    it("stretches, shows whole or crops a " .. kind, function()
      local function colors(fit)
        local s = kit.play(("node = objects:%s, x = 10, y = 10, w = 20, h = 20, fit = %q }"):format(source, fit))
        expect.equal({ s:global("node"):bounds() }, { 10, 10, 20, 20 })
        return { { s:pixel(11, 11) }, { s:pixel(11, 20) }, { s:pixel(20, 11) }, { s:pixel(8, 20) } }
      end
      local red, lime, black = { 255, 0, 0, 255 }, { 0, 255, 0, 255 }, { 0, 0, 0, 255 }
      expect.near(colors "fill", { red, red, lime, black }, 3)
      expect.near(colors "contain", { black, red, black, black }, 3)
      expect.near(colors "cover", { lime, lime, lime, black }, 3)
    end)
  end
end)

describe("between its frames, a scene shows the exact time of", function()
  ---At 3 frames a second in a clip, it has to look as it does alone at 30.
  local function same_as_alone(name, code)
    local file = inner(name, "stage { fps = 3 } " .. code)
    local s = kit.play(("objects:scene(%s)"):format(file), { fps = 30 })
    local alone = scene.open("out/clip_" .. name .. ".lua", { fps = 30 })
    for _ = 1, 60 do kit.same(s:step():image(), alone:step():image(), 1) end
  end

  it("chains, delays, keys, loops and tweens that take over", function()
    same_as_alone("tweens", [[
      local function box(y) return objects:rect { y = y, w = 4, h = 4 } end
      box(0):to(0.11, { x = 9 }):to(0.07, { x = 2, fill = "red" }):to(0.9, { x = 30 }, { ease = "out_back" })
      box(5):to(0.1, { x = 30 }, { delay = 0.41 })
      box(10):keys({ { 0.1, { x = 20 } }, { 0.25, { x = 5 }, "in_quad" } }, { loops = true, yoyo = true })
      local robbed = box(15)
      robbed:to(0.5, { x = 30, w = 9 }):to(0.5, { x = 0, w = 1 })
      robbed:to(0.3, { x = 5 }, { delay = 0.4 })
      box(20):to(0.45, { x = 20 }):from(0.3, { x = 35 }, { delay = 0.1 })
      local group = objects:group { y = 25, color = "red" }
      group:to(1, { color = "blue" })
      group:rect { w = 9, h = 4 }:to(1, { color = "lime" }, { delay = 0.5 })
      objects:rect { x = 2, y = 30, w = 4, h = 4, fill = "red", order = -1 }:to(0.9, { order = 1 })
      box(30)
      objects:text { 0, format = "%d", x = 20, y = 28, size = 9 }:to(2, { text = 60 })]])
  end)

  it("tweens that are made at random", function()
    for seed = 1, 6 do
      same_as_alone("random", ("math.randomseed(%d) "):format(seed) .. [[
        local function pick(list) return list[math.random(#list)] end
        for row = 0, 7 do
          local box = objects:rect { y = 5 * row, w = 4, h = 4 }
          for _ = 1, 3 do
            local link = box
            for _ = 1, math.random(4) do
              local fields = { [pick { "x", "w" }] = math.random(30), [pick { "x", "w" }] = math.random(30) }
              link = link[pick { "to", "to", "from" }](link, math.random(0, 8) / 20, fields, {
                delay = math.random(0, 6) / 15, loops = math.random(2), yoyo = pick { true, false },
                ease = pick { "linear", "out_quad" },
              })
            end
          end
        end]])
    end
  end)

  it("the camera", function()
    same_as_alone("camera", [[
      objects:circle { x = 20, y = 20, r = 6 }
      stage.camera:to(0.5, { zoom = 2 }):to(1, { x = 10, rotation = 40 })]])
  end)

  it("sprites", function()
    same_as_alone("sprites", [[
      local cells = sheet.grid(image.new(8, 1):map(function(x) return { x * 30, 99, 0 } end), 1, 1)
      objects:sprite { cells, fps = 7, scale = 9 }
      objects:sprite { cells, fps = 2, scale = 9, x = 20 }:to(1, { fps = 13 }, { delay = 0.15 })]])
  end)

  it("particles", function()
    same_as_alone("particles", [[
      draw.rect { w = 1, h = 1 }
      local source = objects:particles { y = 20, rate = 23, life = 0.4, speed = 30, sizes = { 0.4 } }
      source:to(0.8, { x = 40 }):to(0.7, { x = 0, rate = 60 })]])
  end)

  it("the clips within it", function()
    same_as_alone("nested", [[
      objects:scene { "clip_bar.lua", w = 20, speed = 3, loops = true }
      objects:scene { "clip_bar.lua", w = 20, x = 20 }:to(1, { speed = -0.5 }, { delay = 0.45 })
      objects:scene { "clip_bar.lua", w = 20, y = 20 }:to(1, { time = 0 }, { delay = 0.8 })]])
  end)

  it("nothing that needs Lua, which stays as the last frame left it", function()
    local file = inner("scripted", [[
      function Shape.bar(p) draw.rect { w = p.length, h = 4 } end
      objects:bar { length = 0 }:to(2, { length = 40, y = 20 })
      objects:rect { y = 30, h = 4 }:to(2, { w = 40 }, { ease = function(t) return t end })
      timer.after(1.02, function() stage.background = "red" end)]])
    local s = kit.play(("objects:scene { %s, time = 1.099 }"):format(file))
    expect.pixel(s, 19, 14, "white", 3)
    for _, y in ipairs { 14, 31 } do expect.pixel(s, 20, y, "black") end
    expect.pixel(s, 19, 31, "white")
  end)
end)

describe("two copies of a scene, one slow and looping and one tweened backwards", function()
  local BUSY = inner("busy", [[
    stage { duration = stage.args.seconds, seed = 5 }
    local walker = objects:circle { x = 20, y = 20, r = 3 }
    timer.every(0.23, function() walker:to(0.1, { x = math.random(40) }):to(0.2, { y = math.random(40) }) end)
    objects:particles { rate = 9, life = 1, speed = 20, sizes = { 0.5 } }:to(0.7, { x = 40 }, { loops = true })
    local trail = image.new(40, 1)
    objects:image { trail, y = 39 }
    timer.frame(function() trail:set(math.floor(walker.x) % 40, 0, { stage.frame * 9 % 256, 99, 255 }) end)]])

  local function both(seconds, backwards, options)
    return kit.play(([[
      local seconds = %g
      objects:scene { %s, args = { seconds = 0.8 }, w = 20, speed = 0.5, loops = true }
      local clip = objects:scene { %s, args = { seconds = seconds }, x = 20, w = 20, start = seconds } ]])
      :format(seconds, BUSY, BUSY) .. backwards, options)
  end

  local WAYS = {
    ["an eased tween of its time"] = "clip:to(seconds, { time = 0 }, { ease = 'in_out_sine' })",
    ["a negative speed"] = "clip.speed = -0.77",
    ["a tweened speed"] = "clip.speed = -0.2 clip:to(seconds, { speed = -1.5 })",
    ["a script that assigns its time"] = "timer.frame(function(t) clip.time = seconds - 0.77 * t end)",
  }
  for way, code in pairs(WAYS) do
    it("show on every frame what a fresh seek does, with " .. way, function()
      local s = both(2, code)
      for frame = 1, 22 do kit.same(s:step():image(), both(2, code):seek(frame):image()) end
    end)

    it("take about ten times the work for ten times the length, with " .. way, function()
      local function calls(seconds)
        local sum = 0
        for _, count in ipairs(both(seconds, code):step(10 * seconds):stats().lua_calls) do sum = sum + count end
        return sum
      end
      local short, long = calls(4), calls(40)
      assert(long > 7 * short and long < 13 * short, ("%d calls, and then %d"):format(short, long))
    end)
  end

  it("play backwards in little memory, with the same pictures", function()
    local heavy = inner("heavy", [[
      stage { duration = 8 }
      local canvas = image.new(300, 300)
      objects:image(canvas)
      timer.frame(function() canvas:set(stage.frame % 40, stage.frame // 40, "red") end)]])
    local code = ("objects:scene { %s, speed = -1 }"):format(heavy)
    local tight, roomy = kit.play(code, { memory = 24 }), kit.play(code)
    for _ = 1, 80 do kit.same(tight:step():image(), roomy:step():image()) end
  end)

  it("are not altered by the pictures between their frames", function()
    local code = ("objects:scene { %s, args = { seconds = 3 } }"):format(BUSY)
    local fine, alone = kit.play(code, { fps = 70 }), scene.source(("stage.args.seconds = 3 dofile(%s)"):format(BUSY))
    for _ = 1, 30 do kit.same(fine:step(7):image(), alone:step():image()) end
  end)
end)

describe("a scene in a clip", function()
  it("gets args with their types, and nothing of its holder's", function()
    local file = inner("args", [[
      local args = stage.args
      assert(math.type(args.count) == "integer" and args.on == false and args.list[2].name == "Moon")
      assert(args.typed == nil and secret == nil and stage.fps == 10 and stage.seed == 1)
      timer.frame(function() assert(not input.down("a")) end)
      stage.background = "lime"]])
    local s = kit.play(([[
      stage { seed = 9 } secret = 1
      objects:scene { %s, args = { count = 3, on = false, list = { 1, { name = "Moon" } } } }]]):format(file),
      { args = { typed = "x" }, fps = 30 })
    expect.pixel(s:key_down("a"):step(9), 5, 5, "lime")
  end)

  it("costs a seek nothing while it is not showing, even if it is measured", function()
    for _, hiding in ipairs { "clip.visible = false", "clip.opacity = 0", "objects.opacity = 0", "clip:remove()" } do
      local code = ("timer.after(0.9, function() clip:bounds() clip:hit(1, 1) %s end)"):format(hiding)
      local s = play("loops = true", code)
      local sum = 0
      for _, count in ipairs { table.unpack(s:seek(39):stats().lua_calls, 2) } do sum = sum + count end
      expect.equal(sum, 1, hiding)
    end
  end)

  it("shows again once it is no longer clear", function()
    local s = play("time = 1", "objects.opacity = 0 timer.after(0.2, function() objects.opacity = 1 end)")
    expect.pixel(s:step(2), 30, 30, "navy")
  end)

  it("is refused as a command, in a world, and with what it cannot take", function()
    kit.fails(("draw.scene(%s)"):format(BAR), "has to be a node")
    kit.fails(("function Shape.card() draw.scene(%s) end objects:card {}"):format(BAR), "has to be a node")
    kit.fails(("objects:world {}:scene(%s)"):format(BAR), "2D kind")
    kit.fails("objects:scene 'absent.lua'", "cannot read")
    for code, text in pairs {
      ["clip.duration = 1"] = "can only be read",
      ["clip.file = 'other.lua'"] = "cannot be changed",
      ["clip.args = {}"] = "cannot be changed",
      ["clip:to(1, { start = 1 })"] = "cannot tween 'start'",
      ["clip.volume = -1"] = "volume",
      ["clip.fit = 'contains'"] = "did you mean 'contain'",
    } do
      kit.fails(("clip = objects:scene(%s) %s"):format(BAR, code), text)
    end
    kit.fails(("objects:scene { %s, args = { { print } } }"):format(BAR), "plain data")
    kit.fails(("objects:scene { %q, start = 1e7 }"):format(kit.write("clip_far.lua", "")), "frames to get there")
  end)

  it("leaves no node behind if it fails to load", function()
    local bad = inner("bad", "error 'no'")
    local s = kit.play(("pcall(objects.scene, objects, %s) left = #objects:children()"):format(bad))
    expect.equal(s:global "left", 0)
  end)
end)

describe("the sounds of a clip", function()
  -- A second of silence, with one byte to a sample.
  local header = ("<c4Ic8IHHIIHHc4I"):pack("RIFF", 8036, "WAVEfmt ", 16, 1, 1, 8000, 8000, 1, 8, "data", 8000)
  kit.write("clip_beep.wav", header .. ("\128"):rep(8000))
  local BEEP = inner("beep", "timer.after(0.55, function() sound.play('clip_beep.wav', { volume = 0.5 }) end)")

  local function heard(code, seconds)
    local list = {}
    for i, sound in ipairs(kit.play((code:gsub("BEEP", BEEP))):at(seconds):sounds()) do
      expect.equal(sound.file, "clip_beep.wav")
      list[i] = { sound.time, sound.stop, sound.start, sound.volume }
    end
    return list
  end

  it("follow its start and its loops, even if it is hidden", function()
    expect.near(heard("objects:scene { BEEP, start = 1, loops = 2, volume = 0.5, visible = false }", 9),
      { { 0, 0.55, 0.45, 0.25 }, { 1.55, 2.55, 0, 0.25 } }, 1e-9)
  end)

  it("are heard only at speed 1, and end with the clip", function()
    expect.equal(heard("objects:scene { BEEP, speed = 0.5 } objects:scene { BEEP, time = 1 }", 9), {})
    expect.near(heard([[
      local clip = objects:scene { BEEP }
      timer.after(0.7, function() clip.speed = 2 end)
      timer.after(0.8, function() clip.speed = 1 end)
      timer.after(1, function() clip:remove() end)]], 9), { { 0.55, 0.7, 0, 0.5 }, { 0.8, 1, 0.35, 0.5 } }, 1e-9)
  end)

  it("come through clips within clips", function()
    local middle = inner("beeps", "timer.after(1, function() objects:scene { 'clip_beep.lua', volume = 0.5 } end)")
    expect.near(heard(("objects:scene { %s, loops = 2, volume = 0.5 }"):format(middle), 9),
      { { 1.55, 2, 0, 0.125 }, { 3.55, 4, 0, 0.125 } }, 1e-9)
  end)
end)
