-- The Moon as the northern hemisphere sees it. A `phase` of 0 is new, 0.25 the first quarter and 0.5 full.
local CRATERS = { { -35, -38, 20 }, { 30, 42, 24 }, { 48, -30, 12 }, { -52, 30, 11 }, { 12, -68, 8 }, { -18, 68, 7 },
  { 74, 10, 6 } }

-- Recorded once, at a radius of 100, so that a change of phase has only the clip to work out.
for name, colors in pairs { dark_moon = { "#2a3060", "#232853" }, lit_moon = { "#fff3d6", "#e8d5b0" } } do
  display.define(name, function()
    draw.circle { r = 100, fill = colors[1] }
    for _, at in ipairs(CRATERS) do draw.circle { x = at[1], y = at[2], r = at[3], fill = colors[2] } end
  end)
end

---@param p { r: number, phase: number }
return function(p)
  -- The lit part lies between the Moon's edge and the line of sunset, which we see as half an ellipse.
  local phase = p.phase % 1
  local bulge, side = 100 * math.cos(2 * math.pi * phase), phase < 0.5 and 1 or 0
  local lit = ("M0 -100 A100 100 0 0 %d 0 100 A%f 100 0 0 %d 0 -100")
    :format(side, math.abs(bulge), bulge > 0 and 1 - side or side)
  draw.list { "dark_moon", scale = p.r / 100 }
  draw.list { "lit_moon", scale = p.r / 100, clip = lit }
end
