-- Lua's random numbers and dates, on the stage's seed and clock.

---@type table<string, any>
local internals = ...
local randomseed, floor, next, now = math.randomseed, math.floor, next, internals.now
local stock = { time = os.time, date = os.date }

local seed = 1

---@param new_seed integer
function internals.reseed(new_seed)
  seed = new_seed
  randomseed(seed)
end

---@return ...
function math.randomseed(...)
  if ... == nil then return randomseed(seed) end
  return randomseed(...)
end

os.clock = now

---@param date? osdateparam
---@return integer
function os.time(date)
  if not date then return floor(now()) end
  local year, month, day = date.year, date.month, date.day
  local hour, minutes, seconds = date.hour or 12, date.min or 0, date.sec or 0
  local _ = stock.time(date) -- for its errors; its answer depends on the machine's time zone
  -- Years are counted from March, so that a leap day comes last.
  year, month = year + (month - 3) // 12, (month - 3) % 12
  local days = 365 * year + year // 4 - year // 100 + year // 400 + (153 * month + 2) // 5 + day - 719469
  local time = floor(((days * 24 + hour) * 60 + minutes) * 60 + seconds)
  for field, value in next, stock.date("!*t", time) --[[@as table]] do date[field] = value end
  return time
end

---In UTC, so that a frame is the same on every machine.
---@param format? string
---@param time? integer
---@return string|osdate
function os.date(format, time) return stock.date("!" .. (format or "%c"):gsub("^!", ""), time or floor(now())) end
