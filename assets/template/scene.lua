-- Play this with `moonreel scene.lua`, then change something and save.
stage { width = 640, height = 360, fps = 50, duration = 2, background = "#101020" }

layers.background:rect { y = 300, w = 640, h = 60, fill = "#26264a" }
layers.foreground:text { "Hello, Moonreel", x = 320, y = 30, size = 32, weight = 700, align = "center" }

local ball = layers.objects:circle { name = "ball", x = 320, y = 130, r = 30, fill = "tomato" }
ball:to(1, { y = 270 }, { ease = "out_bounce" }):to(1, { y = 130 }, { ease = "in_out_cubic" })
