-- A fly-through. One helix carries a line of text, and a wider one carries the camera that reads it.
local SECONDS, TURNS, DROP = 12, 2, 1.7
stage { width = 640, height = 360, duration = SECONDS, background = "#0a0b20" }
layers.background:rect { w = 640, h = 360,
  fill = paint.linear { y2 = 360, stops = { "#0a0b20", "#251a54", "#6b2f6b" } } }

---A 3D path that winds down about the y axis, left to right as seen from outside.
---@param r number
---@param top number
---@param from number In turns.
---@param to number
---@return Path
local function helix(r, top, from, to)
  return path.sample(function(t)
    local turns = from + (to - from) * t
    return r * math.sin(2 * math.pi * turns), top - DROP * turns, r * math.cos(2 * math.pi * turns)
  end, 600)
end

local world = layers.objects:world { name = "world", ambient = 0.65, camera = { fov = 50, target = { 0, 0, 0 } } }
world:light { direction = { -1, -1, -1 }, color = "#ffe2b8", intensity = 0.6 }
world:light { direction = { 1, -0.3, 1 }, color = "#b8c8ff", intensity = 0.6 }

world:text { "Words can go wherever a path goes: round and round, down and down, "
  .. "with the camera close behind them, all the way to the Moon.",
  name = "words", along = helix(3.1, 0, 0, TURNS), size = 0.605, weight = 800, depth = 0.04, color = "#fff3d6" }
world:surface { steps = { 240, 1 }, double_sided = true, function(u, v)
  local turns = -1 + (TURNS + 1.05) * u
  return 3.03 * math.sin(2 * math.pi * turns), -DROP * turns - 0.24 + 0.86 * v, 3.03 * math.cos(2 * math.pi * turns),
    { 255 - 190 * u, 70 + 40 * u, 110 + 145 * u }
end }
world:ball { name = "moon", y = -DROP * TURNS - 1.4, r = 1.3, color = "#ffe9b8" }
for _ = 1, 260 do
  local angle, r = 2 * math.pi * math.random(), 10 + 8 * math.random()
  world:ball { x = r * math.sin(angle), y = 6 - 22 * math.random(), z = r * math.cos(angle), r = 0.035, steps = 6,
    lit = false }
end

world.camera:follow(helix(7.6, 1.2, 0.08, TURNS - 0.08), SECONDS, { ease = "in_out_sine" })
world.camera:to(SECONDS, { target = { 0, -DROP * TURNS, 0 } }, { ease = "in_out_sine" })
