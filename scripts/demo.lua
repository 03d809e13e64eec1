-- The demo: the Moon is a reel, and its film shows its phases. All that moves repeats in LOOP seconds.
local LOOP, NIGHT, CREAM, GOLD = 4, "#0b0e26", "#fff3d6", "#ffc46b"
stage { width = 800, height = 400, duration = LOOP, background = NIGHT, title = "Moonreel", seed = 4 }

-- The sky stands still, so it is drawn once.
local sky = layers.background
sky:rect { w = 800, h = 400, fill = paint.radial { x = 190, y = 160, r = 640,
  stops = { { 0.15, "#46449c" }, { 0.32, "#27286b" }, { 0.6, "#151945" }, { 1, NIGHT } } } }
for _ = 1, 130 do
  sky:circle { x = math.random(800), y = math.random(400), r = 0.4 + math.random() ^ 3, fill = "#cfd6ff",
    opacity = 0.25 + 0.5 * math.random() }
end

display.define("sparkle", function() draw.path { "M0-9Q1-1 9 0Q1 1 0 9Q-1 1-9 0Q-1-1 0-9", fill = CREAM } end)
for i, at in ipairs { { 48, 52 }, { 716, 62 }, { 352, 46 }, { 756, 214 }, { 548, 78 }, { 40, 236 } } do
  local star, peak = layers.underlay:list { "sparkle", x = at[1], y = at[2], scale = 0.3 }, i * 0.57
  star:keys { { peak - 0.55, { scale = 0.3 } }, { peak, { scale = 1.1 }, "in_out_sine" },
    { peak + 0.55, { scale = 0.3 }, "in_out_sine" } }
end

---The Moon at a `phase`: 0 is new and 0.5 is full.
---@param p { r: number, phase: number }
function Shape.moon(p)
  local r, phase = p.r, p.phase % 1
  local bulge = r * math.cos(2 * math.pi * phase)
  local lit = ("M0 %f A%f %f 0 0 1 0 %f A%f %f 0 0 %d 0 %f"):format(-r, r, r, r, bulge, r, bulge > 0 and 0 or 1, -r)
  draw.circle { r = r, fill = "#2b2f6e" }
  draw.path { lit, fill = CREAM, scale_x = phase < 0.5 and 1 or -1 }
end

-- The film is one path, stroked three times. Its holes are dashes, which slide along with the frames.
local PITCH = 48
local track = path.new("M190 70 A92 92 0 0 0 98 162 C98 270 170 326 290 326 S470 288 590 292 S780 340 900 322")
local film = layers.underlay:group { name = "film" }
film:path { track, stroke = GOLD, stroke_width = 56 }
local holes = film:path { track, stroke = NIGHT, stroke_width = 48, dash = { 6, 6 } }
film:path { track, stroke = GOLD, stroke_width = 39 }

local frames = {}
for i = 1, math.ceil(track:length() / PITCH) do
  frames[i] = film:group { name = "frame" .. i }
  frames[i]:rect { w = 42, h = 33, radius = 4, anchor = { 0.5, 0.5 }, fill = "#12153d" }
  frames[i]:moon { name = "moon", r = 12, phase = 0 }
end
local wound = { frames = 0 }
timer.frame(function()
  holes.dash_offset = -PITCH * wound.frames
  for i, frame in ipairs(frames) do
    local along = (i - 1 + wound.frames) % #frames * PITCH / track:length()
    frame.x, frame.y, frame.rotation = track:at(math.min(along, 1))
    frame:find("moon").phase = (along - 0.2) * 1.3
  end
end)

-- The reel has five holes, so a fifth of a turn brings it back to how it began.
local moon = layers.objects:group { name = "moon", x = 190, y = 162 }
moon:circle { r = 122, fill = "#e3c9a8" }
moon:circle { x = 9, y = -8, r = 118, fill = CREAM, clip = "M-9-114a122 122 0 0 0 0 244a122 122 0 0 0 0-244" }
display.define("crater", function()
  draw.circle { y = -69, r = 31, fill = "#cdb094" }
  draw.circle { y = -69, r = 27, fill = "#27286b" }
  draw.circle { y = -21, r = 3.5, fill = "#cdb094" }
  draw.circle { x = 58, y = -82, r = 7, fill = "#cdb094", opacity = 0.55 }
  draw.circle { x = 42, y = -99, r = 3, fill = "#cdb094", opacity = 0.55 }
end)
local reel = moon:group { name = "reel" }
for i = 1, 5 do reel:list { "crater", rotation = 72 * i } end
reel:circle { r = 9, fill = "#27286b" }

-- As in a projector, the film is pulled on and then held.
for pull = 1, 2 do
  local timing = { delay = (pull - 1) * LOOP / 2 + 0.1, ease = "in_out_sine" }
  reel:to(0.6, { rotation = -72 * pull }, timing)
  tween(wound, 0.6, { frames = pull }, timing)
end

-- A wave runs through the name, a letter at a time.
local name = layers.objects:text { "Moonreel", name = "name", x = 350, y = 100, size = 84, weight = 800, color = CREAM }
for i, letter in ipairs(name:split("letters")) do
  local rest = { y = letter.y, color = i > 4 and GOLD or CREAM }
  letter.color = rest.color
  letter:keys({ { 0, rest }, { 0.25, { y = rest.y - 14, color = "white" }, "out_quad" }, { 0.8, rest, "out_bounce" } },
    { delay = 0.7 + 0.07 * i })
end
layers.objects:text { "Animation, scripted in Lua", x = 356, y = 200, size = 24, color = "#aab2f0" }

-- A shooting star is a stroke of which only a moving part is drawn.
layers.underlay:path { "M740 8Q580 24 420 84", stroke_width = 2, cap = "round", trim = { 0, 0 },
  stroke = paint.linear { x1 = 740, x2 = 420, stops = { CREAM .. "00", CREAM, GOLD .. "00" } } }
  :keys { { 2.9, { trim = { 0, 0 } } }, { 3.3, { trim = { 0.2, 0.7 } } }, { 3.8, { trim = { 1, 1 } }, "out_quad" } }
