-- The forest at night: a still sky, and strips that pass at their own speeds.

local WIDTH, HEIGHT, LAP = 192, 108, 384 -- a strip repeats after LAP pixels
local BAYER = { 0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5 }
local SKY = { "#140f2d", "#1b1a45", "#232a5e", "#2c4078", "#3a5f94", "#5587ab", "#7fb5bf" }

---One of a ramp's colours, dithered about the places where one gives way to the next.
---@param ramp string[]
---@param level number From 1 to the ramp's length.
---@param x integer
---@param y integer
---@return string
local function shade(ramp, level, x, y)
  local threshold = 0.25 + BAYER[y % 4 * 4 + x % 4 + 1] / 32
  return ramp[math.max(1, math.min(math.floor(level + threshold), #ramp))]
end

local sky = image.new(WIDTH, HEIGHT):map(function(x, y)
  local from_moon = math.sqrt((x - 149.5) ^ 2 + (y - 29.5) ^ 2)
  if from_moon < 14 then
    local in_shadow = math.sqrt((x - 152) ^ 2 + (y - 27) ^ 2) > 14
    return (in_shadow or math.noise(x / 4, y / 4) > 0.62) and "#d3d6c3" or "#fffbe3"
  end
  local level = 1 + y / 15 + math.max(0, 36 - from_moon) / 12
  if level < 3.6 and math.random() < 0.008 then return math.random() < 0.3 and "#fffbe3" or "#5587ab" end
  return shade(SKY, level, x, y)
end)

---Smooth noise of 0-1 that comes round after a lap.
---@param x number
---@param size number Roughly, the pixels from one bump to the next.
---@return number
local function rolling(x, size)
  local turn, radius = x / LAP * 2 * math.pi, LAP / size / (2 * math.pi)
  return math.noise(50 + radius * math.cos(turn), 50 + radius * math.sin(turn))
end

local ROCK = { "#232a5e", "#2c4078", "#3a5f94", "#5587ab" } -- fading into the mist
local mountains = image.new(LAP, HEIGHT)
for x = 0, LAP - 1 do
  local from_peak = x % 96 - 48
  local top = 40 + math.abs(from_peak) * 0.6 + 12 * rolling(x, 120) - 5 * rolling(x, 7)
  local snow_line = 49 + 9 * rolling(x, 3)
  for y = math.floor(top), 91 do
    local snow = from_peak > (y - 44) * 0.3 - y % 3 and "#9fcbd3" or "#5587ab"
    mountains:set(x, y, y < snow_line and snow or shade(ROCK, (y - 48) / 8, x, y))
  end
end

---A strip of pines, their right edges lit by the moon.
---@param count integer
---@param foot integer
---@param tallest integer
---@param color string
---@param light string
---@return Image
local function pines(count, foot, tallest, color, light)
  local strip = image.new(LAP, HEIGHT)
  for tree = 1, count do
    local x, height = (tree * LAP // count + math.random(0, LAP // count)), math.random(tallest // 2, tallest)
    for row = 0, height do
      local tier = 3 + tallest // 14
      local boughs = math.floor(math.sqrt(row) * 0.3 + row * 0.14 + row % tier * math.min(row / 12, 0.7))
      local half = row > height * 0.85 and tallest // 40 or boughs
      for across = -half, half do
        strip:set((x + across) % LAP, foot - height + row, across > half - 2 and across > 0 and light or color)
      end
    end
  end
  return strip:draw(function() -- the undergrowth
    for x = 0, LAP - 1 do
      draw.rect { x = x, y = foot - tallest * 0.2 * rolling(x, 7) // 1, w = 1, h = HEIGHT, fill = color }
    end
  end)
end

---@param x integer
---@param y integer
---@return boolean
local function is_stone(x, y) return math.noise(x / 4, y / 2.5) > 0.72 end

local SOIL = { "#33223f", "#241433" }
local ground = image.new(LAP, HEIGHT)
for x = 0, LAP - 1 do
  local blade, turf = math.max(0, (rolling(x, 1.3) - 0.55) * 14), 94 + 6 * rolling(x, 4)
  for y = math.ceil(92 - blade), HEIGHT - 1 do
    local color = shade(SOIL, (y - 96) / 5, x, y)
    if y < turf + 1.5 then
      color = y == 92 and "#8fe08f" or y < turf - 2 and "#3f9c6d" or y < turf and "#22635a" or "#140f2d"
    elseif is_stone(x, y) then
      color = is_stone(x, y - 1) and "#4a3352" or "#6b4a63"
    end
    ground:set(x, y, color)
  end
end

layers.background.smooth = false
layers.background:image { sky }

local strips = {}
for depth, strip in ipairs {
  mountains, pines(60, 90, 24, "#27446e", "#3a5f94"), pines(9, 91, 54, "#16264a", "#22526b"), ground,
} do
  strips[depth] = layers.background:group { name = "strip" .. depth }
  strips[depth]:image { strip }
  strips[depth]:image { strip, x = LAP }
end

---Shows the forest from so many pixels along the ground. Each strip goes a third as fast as the next.
---@param distance number
return function(distance)
  for depth, strip in ipairs(strips) do strip.x = -(math.floor(distance / 3 ^ (#strips - depth)) % LAP) end
end
