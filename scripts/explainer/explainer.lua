-- Why the Moon has phases, in twenty seconds, with sound. One coroutine tells the story from top to bottom.
--   moonreel render scripts/explainer/explainer.lua -o phases.mp4
local NIGHT, CREAM, GOLD, MIST, SKY = "#0b0e26", "#fff3d6", "#ffc46b", "#9aa3dc", "#6fd3ff"
local EARTH_X, EARTH_Y, ORBIT, MONTH = 370, 282, 128, 29.5
local PHASES = { "New moon", "Waxing crescent", "First quarter", "Waxing gibbous", "Full moon", "Waning gibbous",
  "Last quarter", "Waning crescent" }
local GLIDE, POP = { ease = "in_out_cubic" }, { ease = "out_back" }
stage { width = 960, height = 540, duration = 20, background = NIGHT, title = "The phases of the Moon" }

layers.background:rect { w = 960, h = 540,
  fill = paint.radial { x = 480, y = 270, r = 600, stops = { "#1b2052", NIGHT } } }
for _ = 1, 150 do
  layers.background:circle { x = math.random(960), y = math.random(540), r = 0.4 + math.random() ^ 3, fill = MIST,
    opacity = 0.2 + 0.5 * math.random() }
end

---@param note integer From 1 to 5, low to high.
---@param pan? number
local function bell(note, pan)
  sound.play("bells.wav", { start = 0.8 * (note - 1), duration = 0.8, volume = 0.7, pan = pan })
end

---Shows a sentence word by word, with the words in `stressed` in gold, and takes it away after `seconds`.
---@param text string
---@param stressed string
---@param seconds number
---@param y? number
---@param size? number
local function say(text, stressed, seconds, y, size)
  local line = layers.foreground:text { text, name = "caption", x = 480, y = y or 36, size = size or 34, weight = 700,
    align = "center", color = CREAM }
  for i, word in ipairs(line:split("words")) do
    if (" " .. stressed .. " "):find(" " .. word.text .. " ", 1, true) then word.color = GOLD end
    word:from(0.5, { y = word.y + 22, opacity = 0 }, { ease = "out_cubic", delay = 0.07 * (i - 1) })
  end
  line:to(0.3, { opacity = 0, y = line.y - 12 }, { delay = seconds - 0.3, on_done = function() line:remove() end })
end

-- The diagram, seen from above the North Pole. Its parts wait out of sight until the story calls them.
local diagram = layers.underlay:group { name = "diagram" }
local rays = diagram:group { opacity = 0, stroke_width = 2, cap = "round", dash = { 14, 26 },
  stroke = paint.linear { x1 = 110, x2 = 600, stops = { GOLD .. "b0", GOLD .. "00" } } }
for row = -3, 3 do rays:line { { 120 + 20 * (row % 2), 0, 600, 0 }, y = EARTH_Y + 44 * row } end
rays:to(1, { dash_offset = -40 }, { loops = true })
local sun = diagram:group { x = -340, y = EARTH_Y }
sun:circle { r = 270, fill = paint.radial { r = 270, stops = { { 0.55, "#ff9a3c90" }, { 1, "#ff5e5e00" } } } }
sun:circle { r = 160, fill = paint.radial { r = 160, stops = { { 0.5, "#fff0b8" }, { 1, "#ffb84d" } } } }
sun:text { "SUN", x = 112, y = -10, size = 16, weight = 800, align = "center", color = "#8a4a12" }

local orbit = diagram:arc { x = EARTH_X, y = EARTH_Y, r = ORBIT, start = 180, sweep = 0, color = MIST, opacity = 0.6 }
local arm = diagram:group { x = EARTH_X, y = EARTH_Y, opacity = 0 }
arm:polygon { { -30, 0, -ORBIT, -29, -ORBIT, 29 }, fill = SKY, opacity = 0.2 }
arm:arc { x = -ORBIT, r = 29, start = -90, sweep = 180, color = SKY, stroke_width = 3, cap = "round" }
local earth = diagram:group { x = EARTH_X, y = EARTH_Y, scale = 0 }
earth:circle { r = 36, fill = "#3d8ff0" }
earth:path { "M-26-16q10-16 24-12t-4 14t-8 14t-12-16M4 6q14-12 24 0t-8 20t-16-20M-20 18q8-4 10 4t-10-4",
  fill = "#7be0a0" }:to(20, { rotation = -1440 })
earth:arc { r = 36.5, start = -90, sweep = 180, fill = NIGHT, opacity = 0.65 }

local moon = layers.objects:moon { name = "moon", x = 480, y = 220, r = 120, phase = 0.08 }
local view = layers.objects:group { name = "view", x = 1140, y = EARTH_Y, color = MIST }
view:rect { x = -135, y = -160, w = 270, h = 320, radius = 22, fill = "#0b0e26c0", stroke = SKY, stroke_width = 2 }
view:text { "SEEN FROM EARTH", y = -142, size = 14, weight = 700, align = "center", color = SKY }
local seen = view:moon { name = "moon", y = -18, r = 84, phase = 0 }
local label = view:text { PHASES[1], name = "label", y = 82, size = 24, weight = 700, align = "center", color = CREAM }
local day = view:text { 0, name = "day", format = "day %.1f", y = 118, size = 16, align = "center" }
local strip, stamps = layers.overlay:group { name = "strip" }, {}

---Leaves a small copy of a phase at the foot of the stage.
---@param index integer
local function stamp(index)
  stamps[index] = strip:moon { name = PHASES[index], x = 480 + 64 * (index - 4.5), y = 488, r = 20,
    phase = (index - 1) / 8 }
  stamps[index]:from(0.4, { scale = 0 }, POP)
end

local function ask()
  moon:from(1, { scale = 0.6, opacity = 0 }, { ease = "out_cubic" })
  moon:to(3, { phase = 0.75 }, { ease = "in_out_sine" })
  say("Why does the Moon change shape?", "change shape?", 3, 384, 46)
  for _, note in ipairs { 1, 3, 5 } do timer.after(0.08 * note, function() bell(note) end) end
  timer.wait(3)
end

local function light()
  sound.play("whoosh.wav", { pan = -0.5 })
  moon:to(1, { y = EARTH_Y, r = 104 }, GLIDE)
  sun:to(1, { x = -60 }, GLIDE)
  rays:to(0.8, { opacity = 1 }, { delay = 0.5 })
  say("It doesn’t. The Sun always lights half of it.", "half", 3)
  timer.wait(3)
end

local function circle()
  sound.play("whoosh.wav", { pan = 0.5 })
  say("As it orbits, we see that half from changing angles.", "changing angles.", 10)
  moon:to(0.8, { x = EARTH_X - ORBIT, r = 22 }, GLIDE)
  earth:to(0.6, { scale = 1 }, { ease = "out_back", delay = 0.4 })
  orbit:to(1, { sweep = -360 }, { ease = "in_out_cubic", delay = 0.3 })
  arm:to(0.4, { opacity = 1 }, { delay = 0.9 })
  timer.wait(view:to(1.3, { x = 780 }, { ease = "in_out_quart" }))

  -- One number, the part of the orbit that is done, drives the diagram and the view alike.
  local month = { part = 0 }
  local driver = timer.frame(function()
    local angle = 2 * math.pi * month.part
    moon.x, moon.y = EARTH_X - ORBIT * math.cos(angle), EARTH_Y + ORBIT * math.sin(angle)
    arm.rotation, seen.phase, day.text = -360 * month.part, month.part, MONTH * month.part
  end)
  for index, note in ipairs { 1, 2, 3, 4, 5, 4, 3, 2 } do
    bell(note, (moon.x - EARTH_X) / ORBIT / 2)
    stamp(index)
    timer.after(0.75, function() label.text = PHASES[index % 8 + 1] end)
    timer.wait(tween(month, 0.7, { part = index / 8 }, { ease = "in_out_sine", delay = 0.3 }))
  end
  bell(1)
  timer.wait(0.7)
  driver:cancel()
end

local function sum_up()
  sound.play("whoosh.wav")
  tween({ diagram, moon, view }, 0.5, { opacity = 0 })
  for index, small in ipairs(stamps) do
    local x, y = 480 + 110 * (index - 4.5), 300 - 46 * math.sin(math.pi * (index - 0.5) / 8)
    small:to(0.8, { x = x, y = y, r = 42 }, { ease = "in_out_cubic", delay = 0.04 * index })
    strip:text { (PHASES[index]:gsub(" ", "\n")), x = x, y = y + 54, size = 16, align = "center", color = MIST }
      :from(0.4, { opacity = 0 }, { delay = 0.7 + 0.04 * index })
  end
  timer.wait(0.4)
  say("One Moon, eight phases, every 29.5 days.", "29.5 days.", 3.6, 96, 40)
  for note = 1, 5 do timer.after(0.12 * note, function() bell(note, (note - 3) / 4) end) end
  strip:to(0.4, { opacity = 0 }, { delay = 3.2 })
end

sound.play("drone.wav", { loops = 5, volume = 0.25 })
timer.run(function()
  ask()
  light()
  circle()
  sum_up()
end)
