local BAYER = { 0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5 }

---One of a ramp's colours, dithered about the places where one gives way to the next.
---@param ramp string[]
---@param level number From 1 to the ramp's length.
---@param x integer
---@param y integer
---@return string
return function(ramp, level, x, y)
  local threshold = 0.25 + BAYER[y % 4 * 4 + x % 4 + 1] / 32
  return ramp[math.max(1, math.min(math.floor(level + threshold), #ramp))]
end
