-- A ball that bounces across the stage. replay.lua shows it three times over.
stage { width = 320, height = 180, fps = 12, duration = 2, background = "#12162b" }

local color = stage.args.color or "#ffcf7d"
layers.background:rect { y = 156, w = 320, h = 24, fill = "#262c4d" }

local ball = layers.objects:circle { name = "ball", x = 30, y = 40, r = 14, fill = color }
local sparks = layers.underlay:particles {
  x = 30, y = 40, rate = 60, life = 0.5, speed = 12, colors = { color, "transparent" },
}
tween({ ball, sparks }, 2, { x = 290 })
tween({ ball, sparks }, 0.5, { y = 142 }, { ease = "in_quad", loops = 4, yoyo = true })
