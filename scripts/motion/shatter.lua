-- A sign is struck and flies apart. The effect is in effects/shatter.lua, and takes any display list.
stage { width = 640, height = 360, duration = 3.5, background = "#14122b" }

display.define("sign", function()
  draw.rect { x = 130, y = 90, w = 380, h = 180, radius = 22,
    fill = paint.linear { x2 = 380, y2 = 180, stops = { "#ffb347", "#ff5e7e", "#8f5bff" } } }
  draw.rect { x = 142, y = 102, w = 356, h = 156, radius = 12, stroke = "white", stroke_width = 3 }
  draw.text { "FRAGILE", x = 320, y = 124, size = 72, weight = 900, align = "center" }
  draw.text { "handle with care", x = 320, y = 208, size = 22, weight = 500, align = "center" }
end)

local sign = layers.objects:list { "sign", name = "sign" }
sign:from(0.6, { y = -280 }, { ease = "out_back" })

local stone = layers.overlay:circle { x = -30, y = 300, r = 26, fill = "#e8ecff" }
stone:follow("M-30 300Q120 20 300 170", 0.5, { delay = 1 })
stone:to(0.5, { r = 7 }, { delay = 1 })

timer.after(1.5, function()
  sign:remove()
  stone:remove()
  timer.effect(1.8, "shatter", { list = "sign", x = 300, y = 170 })
end)
