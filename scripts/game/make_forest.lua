-- Writes the game's map and its pictures into forest/:  moonreel check scripts/game/make_forest.lua
-- Tiled can edit the map afterwards, and the running game follows each save.
local shade = require "shade"

local HEIGHT, LAP, TILE = 108, 384, 12 -- a strip repeats after LAP pixels
local COLUMNS, ROWS = 8 * LAP // TILE, HEIGHT // TILE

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

mountains:save("forest/mountains.png")
pines(60, 90, 24, "#27446e", "#3a5f94"):save("forest/far_pines.png")
pines(9, 91, 54, "#16264a", "#22526b"):save("forest/near_pines.png")
local tiles = image.new(LAP, 2 * TILE)
tiles:blit(ground, { y = 2 * TILE - HEIGHT })
tiles:save("forest/ground.png")

local rows = {}
for row = 1, ROWS do
  local ids, tile_row = {}, row - ROWS + 1
  for column = 0, COLUMNS - 1 do
    ids[column + 1] = tile_row < 0 and 0 or 1 + tile_row * LAP // TILE + column % (LAP // TILE)
  end
  rows[row] = table.concat(ids, ",")
end

-- At its top speed, the fox needs 176 pixels from one hazard to the next.
local hazards, x = {}, 220
while x < COLUMNS * TILE do
  local kind = ({ "stump", "toadstool", "bat" })[math.random(#hazards < 2 and 2 or 3)]
  local object = '  <object id="%d" type="%s" x="%d" y="%d"><point/></object>'
  hazards[#hazards + 1] = object:format(#hazards + 1, kind, x, kind == "bat" and 72 or 92)
  x = x + math.random(176, 215)
end

local MAP = [[
<?xml version="1.0" encoding="UTF-8"?>
<map version="1.8" orientation="orthogonal" width="%d" height="%d" tilewidth="12" tileheight="12" nextobjectid="%d">
 <tileset firstgid="1" name="ground" tilewidth="12" tileheight="12"><image source="ground.png"/></tileset>
 <imagelayer name="mountains" parallaxx="0.04" repeatx="1"><image source="mountains.png"/></imagelayer>
 <imagelayer name="far pines" parallaxx="0.125" repeatx="1"><image source="far_pines.png"/></imagelayer>
 <imagelayer name="near pines" parallaxx="0.35" repeatx="1"><image source="near_pines.png"/></imagelayer>
 <layer name="ground" width="%d" height="%d">
  <data encoding="csv">
%s
  </data>
 </layer>
 <objectgroup name="hazards">
%s
 </objectgroup>
</map>
]]
local file <close> = assert(io.open("forest/forest.tmx", "w"))
local csv, objects = table.concat(rows, ",\n"), table.concat(hazards, "\n")
file:write(MAP:format(COLUMNS, ROWS, #hazards + 1, COLUMNS, ROWS, csv, objects))
