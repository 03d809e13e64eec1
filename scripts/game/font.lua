-- A proportional bitmap font, five pixels high, with its shadow built in.

local CHARS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789!"
local LETTERS = [[
.#. ##. .## ##. ### ### .## #.# ### ..# #.# #.. #...# #..# .##. ##. .##. ##. .## ### #.# #.# #...# #...# #.# ###
#.# #.# #.. #.# #.. #.. #.. #.# .#. ..# #.# #.. ##.## ##.# #..# #.# #..# #.# #.. .#. #.# #.# #...# .#.#. #.# ..#
### ##. #.. #.# ##. ##. #.# ### .#. ..# ##. #.. #.#.# #.## #..# ##. #..# ##. .#. .#. #.# #.# #.#.# ..#.. .#. .#.
#.# #.# #.. #.# #.. #.. #.# #.# .#. #.# #.# #.. #...# #..# #..# #.. #.#. #.# ..# .#. #.# #.# ##.## .#.#. .#. #..
#.# ##. .## ##. ### #.. .## #.# ### .#. #.# ### #...# #..# .##. #.. .#.# #.# ##. .#. ### .#. #...# #...# .#. ###
]]
local SIGNS = [[
### .#. ### ### #.# ### ### ### ### ### #
#.# ##. ..# ..# #.# #.. #.. ..# #.# #.# #
#.# .#. ### .## ### ### ### ..# ### ### #
#.# .#. #.. ..# ..# ..# #.# .#. #.# ..# .
### ### ### ### ..# ### ### .#. ### ### #
]]

local rows, signs = {}, SIGNS:gmatch("[^\n]+")
for letters in LETTERS:gmatch("[^\n]+") do rows[#rows + 1] = letters .. " " .. signs() end

---@param x integer
---@param y integer
---@return boolean
local function is_ink(x, y) return rows[y + 1] ~= nil and rows[y + 1]:sub(x + 1, x + 1) == "#" end

local page = image.new(#rows[1] + 3, 6):map(function(x, y)
  return is_ink(x, y) and "white" or is_ink(x, y - 1) and "#140f2d" or nil
end)

local regions = {}
for first, glyph in rows[1]:gmatch("()(%S+)") do regions[#regions + 1] = { first - 1, 0, #glyph + 1, 6 } end
regions[#regions + 1] = { #rows[1], 0, 3, 6 }

return { sheet = sheet.regions(page, regions), chars = CHARS .. " " }
