-- A primitive of your own in 3D. Its fields tween like any other, and it is built again when one of them changes.
stage { width = 640, height = 360, duration = 3, background = "#0c1428" }
layers.background:rect { w = 640, h = 360,
  fill = paint.radial { x = 320, y = 180, r = 380, stops = { "#1f3a63", "#0c1428" } } }

---A ring whose tube swells and shrinks in `lobes` waves.
---@param p { lobes: integer, wobble: number }
function Shape.jelly(p)
  local AROUND, THROUGH = 72, 16
  -- What a whole cross-section shares is worked out once, since this runs for every frame of a tween.
  local sections = {}
  for step = 0, AROUND do
    local angle = 2 * math.pi * step / AROUND
    local x, y = math.cos(angle), math.sin(angle)
    local tube = 0.4 * (1 + p.wobble * math.sin(p.lobes * angle))
    sections[step] = { x, y, tube, { 205 + 50 * x, 140 + 60 * y, 190 - 65 * x } }
  end
  local cos, sin, turn = math.cos, math.sin, 2 * math.pi
  draw.surface { steps = { AROUND, THROUGH }, function(u, v)
    local section = sections[(u * AROUND + 0.5) // 1]
    local r = 1.2 + section[3] * cos(turn * v)
    return r * section[1], r * section[2], section[3] * sin(turn * v), section[4]
  end }
end

local world = layers.objects:world { name = "world", ambient = 0.35, camera = { position = { 0, 0, 5 } } }
world:light { direction = { 1, -1.5, -1.5 }, color = "#fff1dc", intensity = 0.8 }
world:light { direction = { -1, 1, 0 }, color = "#4fd8ff", intensity = 0.5 }

local jelly = world:jelly { name = "jelly", lobes = 6, wobble = 0, specular = 0.7, shininess = 60 }
jelly:to(0.8, { wobble = 0.45 }, { ease = "out_elastic" }):to(0.3, { wobble = 0 }, { delay = 1.9, ease = "in_back" })

-- Turning it only replays what it drew.
jelly:to(3, { rotation_z = 360 }, { ease = "in_out_sine" })
jelly:to(1.5, { rotation_x = -40, rotation_y = 25 }, { ease = "in_out_sine", loops = 2, yoyo = true })
