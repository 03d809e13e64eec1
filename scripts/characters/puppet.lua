-- An astronaut walks, waves now and then or when clicked, and reaches for a star that follows the pointer.
stage { width = 640, height = 360, title = "Moonwalk" }
require "moon"
local moves = require "moves"

local puppet = require "astronaut" (layers.objects, 300, 304)
puppet:play(moves.walk, { loops = true, ease = "smooth" })

local waving
local function wave()
  if waving and not waving.done then return end
  waving = puppet:play(moves.wave, { loops = true, ease = "smooth", fade = 0.4 })
  timer.after(2, function() waving:stop(0.4) end)
end
timer.after(1.5, function() wave() timer.every(6, wave) end)
puppet:on("press", wave)
puppet:on("enter", function() stage.cursor = "pointer" end)
puppet:on("leave", function() stage.cursor = "default" end)

local star = layers.underlay:path { "M0 -14 Q2 -2 14 0 Q2 2 0 14 Q-2 2 -14 0 Q-2 -2 0 -14 Z", name = "star",
  x = 400, y = 150, fill = "#ffd666", filters = { { "glow", radius = 8 } } }
star:to(4, { rotation = 360 }, { loops = true })
star:to(1.7, { x = 372, y = 226 }, { loops = true, yoyo = true, ease = "in_out_sine" })
input.on("move", function(e) star.x, star.y = e.x, e.y end)
puppet:find("hips/chest/far_arm/forearm/hand"):reach(star, { bend = -1 })
