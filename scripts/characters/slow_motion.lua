-- A jump drops into slow motion at its top, while the caption runs on at the stage's own speed.
stage { width = 640, height = 360, duration = 5, background = "#12162b" }
layers.background:rect { y = 280, w = 640, h = 80, fill = "#262c4d" }

local world = layers.objects:group { name = "world" }
local jumper = world:rect { name = "jumper", x = 60, y = 260, w = 40, h = 40, radius = 8, anchor = { 0.5, 0.5 } }
local sparks = world:particles {
  x = 60, y = 260, rate = 90, life = 0.5, speed = 40, order = -1, colors = { "#ffcf7d", "transparent" },
}
jumper.fill = "#ff6157"
jumper:to(2, { rotation = 360 }, { ease = "in_out_sine" })
tween({ jumper, sparks }, 2, { x = 580 })
tween({ jumper, sparks }, 1, { y = 90 }, { ease = "out_quad", loops = 2, yoyo = true })

world:to(0.4, { time_scale = 0.1 }, { delay = 0.65 }):to(0.4, { time_scale = 1 }, { delay = 2 })

local caption = layers.foreground:text { 0, name = "caption", format = "%.1f s of film", x = 24, y = 306, size = 24 }
caption:to(5, { text = 5 })
