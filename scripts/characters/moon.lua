-- The sky, and the ground that passes under the puppet's feet.

local sky = layers.background
sky:rect { w = 640, h = 360, fill = paint.linear { 0, 0, 0, 300, { "#15133a", "#4a3b82" } } }
for _ = 1, 70 do
  sky:circle { x = math.random(640), y = math.random(270), r = 0.5 + math.random(), opacity = 0.3 + math.random() / 2 }
end
local earth = sky:group { x = 110, y = 84, clip = "M-34 0 A34 34 0 0 0 34 0 A34 34 0 0 0 -34 0 Z" }
earth:circle { r = 34, fill = "#4aa3f0" }
earth:path { "M-22 -26 Q0 -30 -2 -14 Q-14 -10 -8 2 Q-20 8 -30 -8 Z M10 0 Q28 -8 30 8 Q22 30 12 20 Z", fill = "#7fdc9a" }
earth:circle { x = -44, y = 18, r = 42, fill = "#15133a", opacity = 0.35 }

-- The ground is the top of a large wheel.
local RADIUS = 1500
local ground = layers.underlay:group { x = 320, y = 292 + RADIUS }
ground:circle { r = RADIUS, fill = "#a9a4c9" }
for degrees = 0, 356, 4 do
  local size = 10 + math.random(18)
  local crater = ground:group { rotation = degrees + 2 * math.random() }:group { y = 22 + math.random(40) - RADIUS }
  crater:ellipse { rx = size, ry = size / 4, fill = "#7f79a8" }
  crater:ellipse { y = size / 14, rx = size * 0.85, ry = size / 6, fill = "#948fba" }
end
ground:to(100, { rotation = -360 }, { loops = true })
layers.underlay:ellipse { x = 304, y = 305, rx = 46, ry = 7, fill = "#262347", opacity = 0.25 }
