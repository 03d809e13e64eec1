-- The sky: an indexed image, and the palettes that it fades between.
local shade = require "shade"

-- Seven shades from the top down, the moon's dark side, and its light.
local NIGHT = { "#140f2d", "#1b1a45", "#232a5e", "#2c4078", "#3a5f94", "#5587ab", "#7fb5bf", "#d3d6c3", "#fffbe3" }
local DUSK = { "#241433", "#3d1a47", "#5e2456", "#94244f", "#c9474a", "#f2782f", "#ffb35c", "#f2c6a7", "#fff3d6" }
local SHADES = table.move(NIGHT, 1, 7, 1, {})

local picture = image.new(192, 108, { palette = NIGHT }):map(function(x, y)
  local from_moon = math.sqrt((x - 149.5) ^ 2 + (y - 29.5) ^ 2)
  if from_moon < 14 then
    local in_shadow = math.sqrt((x - 152) ^ 2 + (y - 27) ^ 2) > 14
    return (in_shadow or math.noise(x / 4, y / 4) > 0.62) and NIGHT[8] or NIGHT[9]
  end
  local level = 1 + y / 15 + math.max(0, 36 - from_moon) / 12
  if level < 3.6 and math.random() < 0.008 then return math.random() < 0.3 and NIGHT[9] or NIGHT[6] end
  return shade(SHADES, level, x, y)
end)

return { picture = picture, NIGHT = NIGHT, DUSK = DUSK }
