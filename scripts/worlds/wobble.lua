-- A primitive of your own in 3D. Its fields tween like any other, and it is built again when one of them changes.
stage { width = 640, height = 360, duration = 4, background = "#0c1428" }
layers.background:rect { w = 640, h = 360,
  fill = paint.radial { x = 320, y = 180, r = 380, stops = { "#1f3a63", "#0c1428" } } }

---A ring whose tube swells and shrinks in `lobes` waves.
---@param p { lobes: integer, wobble: number, phase: number }
function Shape.jelly(p)
  draw.surface { steps = { 96, 24 }, function(u, v)
    local around, through = 2 * math.pi * u, 2 * math.pi * v
    local wave = math.sin(p.lobes * around + math.rad(p.phase))
    local tube = 0.4 * (1 + p.wobble * wave)
    local r = 1.2 + tube * math.cos(through)
    local color = { 205 + 50 * math.cos(around), 140 + 60 * math.sin(around), 190 - 65 * math.cos(around) }
    return r * math.cos(around), r * math.sin(around), tube * math.sin(through), color
  end }
end

local world = layers.objects:world { name = "world", ambient = 0.35, camera = { position = { 0, 0, 5 } } }
world:light { direction = { 1, -1.5, -1.5 }, color = "#fff1dc", intensity = 0.8 }
world:light { direction = { -1, 1, 0 }, color = "#4fd8ff", intensity = 0.5 }

local jelly = world:jelly { name = "jelly", lobes = 6, wobble = 0, phase = 0, specular = 0.7, shininess = 60 }
jelly:to(4, { phase = 720 })
jelly:to(2, { wobble = 0.45, rotation_x = -40, rotation_y = 25 }, { ease = "in_out_sine", loops = 2, yoyo = true })
