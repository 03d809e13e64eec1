-- The Moon as the northern hemisphere sees it. A `phase` of 0 is new, 0.25 the first quarter and 0.5 full.
local CRATERS = { { -0.35, -0.38, 0.2 }, { 0.3, 0.42, 0.24 }, { 0.48, -0.3, 0.12 }, { -0.52, 0.3, 0.11 },
  { 0.12, -0.68, 0.08 }, { -0.18, 0.68, 0.07 }, { 0.74, 0.1, 0.06 } }

---@param r number
---@param ground string
---@param crater string
local function face(r, ground, crater)
  draw.circle { r = r, fill = ground }
  for _, at in ipairs(CRATERS) do draw.circle { x = at[1] * r, y = at[2] * r, r = at[3] * r, fill = crater } end
end

---@param p { r: number, phase: number }
return function(p)
  -- The lit part lies between the Moon's edge and the line of sunset, which we see as half an ellipse.
  local r, phase = p.r, p.phase % 1
  local bulge, side = r * math.cos(2 * math.pi * phase), phase < 0.5 and 1 or 0
  local lit = ("M0 %f A%f %f 0 0 %d 0 %f A%f %f 0 0 %d 0 %f")
    :format(-r, r, r, side, r, math.abs(bulge), r, bulge > 0 and 1 - side or side, -r)
  face(r, "#2a3060", "#232853")
  draw.group { clip = lit, function() face(r, "#fff3d6", "#e8d5b0") end }
end
