-- Lua's own library, put on the stage's clock and kept from running programs, native code or without end.

---@type table<string, any>
local library = ...
local raw_pcall, raw_xpcall, raw_load, raw_setmetatable = pcall, xpcall, load, setmetatable
local raw_resume, raw_close, create, yield = coroutine.resume, coroutine.close, coroutine.create, coroutine.yield
local raw_seed, raw_time, raw_date, raw_getinfo = math.randomseed, os.time, os.date, debug.getinfo
local type, error, select, rawget = type, error, select, rawget
local error_text, watched, is_overdue = library.error_text, library.watched, library.is_overdue

library.traceback, library.set_upvalue = debug.traceback, debug.setupvalue
library.routines = setmetatable({}, { __mode = "k" })

---The runtime's errors reach scripts as strings, like Lua's own.
---@param ok boolean
---@return boolean, ...
local function with_text(ok, ...)
  if ok or type((...)) ~= "userdata" then return ok, ... end
  return false, error_text((...))
end

---@return boolean, ...
function _G.pcall(...) return with_text(raw_pcall(...)) end

---@param body function
---@param handler function
---@return boolean, ...
function _G.xpcall(body, handler, ...)
  return raw_xpcall(body, function(problem)
    -- A handler of the timeout's own error would run where it cannot be stopped.
    if is_overdue() then return problem end
    return handler((select(2, with_text(false, problem))))
  end, ...)
end

---@param thread thread
---@return boolean, ...
local function resume(thread, ...)
  if library.routines[thread] then error("a coroutine of timer.run is resumed only by the stage", 2) end
  return with_text(watched(raw_resume, thread, ...))
end
coroutine.resume = resume

---@param thread thread
---@return boolean, ...
function coroutine.close(thread) return with_text(watched(raw_close, thread)) end

---@param ok boolean
---@return ...
local function unwrapped(ok, ...)
  if not ok then error((...), 0) end
  return ...
end

---@param body function
---@return function
function coroutine.wrap(body)
  local thread = create(body)
  return function(...) return unwrapped(resume(thread, ...)) end
end

---@param awaited function Checks the arguments, and gives what to yield.
---@return function
function library.yielding(awaited)
  return function(...) yield(awaited(...)) end
end

local seed = 1

---@param new_seed integer
function library.reseed(new_seed)
  seed = new_seed
  raw_seed(seed)
end

---@return ...
function math.randomseed(...)
  if ... == nil then return raw_seed(seed) end
  return raw_seed(...)
end

os.clock = library.now

---@param date? osdateparam
---@return integer
function os.time(date)
  if not date then return math.floor(library.now()) end
  local year, month, day = date.year, date.month, date.day
  local hour, minutes, seconds = date.hour or 12, date.min or 0, date.sec or 0
  local _ = raw_time(date) -- for its errors; its answer depends on the machine's time zone
  -- Years are counted from March, so that a leap day comes last.
  year, month = year + (month - 3) // 12, (month - 3) % 12
  local days = 365 * year + year // 4 - year // 100 + year // 400 + (153 * month + 2) // 5 + day - 719469
  local time = math.floor(((days * 24 + hour) * 60 + minutes) * 60 + seconds)
  for field, value in next, raw_date("!*t", time) --[[@as table]] do date[field] = value end
  return time
end

---In UTC, so that a frame is the same on every machine.
---@param format? string
---@param time? integer
---@return string|osdate
function os.date(format, time) return raw_date("!" .. (format or "%c"):gsub("^!", ""), time or os.time()) end

function os.exit() error("a scene cannot exit; give the stage a duration", 2) end

---It would change how strings sort and numbers print, in every scene that is running.
---@return string
function os.setlocale() return "C" end

if library.trusted then return end

---@param name string
---@return function
local function refused(name)
  return function() error(name .. " is only allowed with --trust", 2) end
end
os.execute, io.popen, package.loadlib = refused "os.execute", refused "io.popen", refused "package.loadlib"
os.tmpname, package.cpath = refused "os.tmpname", ""

---@param chunk string|function
---@param name? string
---@return function?, string?
function _G.load(chunk, name, _, ...) return raw_load(chunk, name, "t", ...) end

---A finaliser runs where it cannot be stopped, and whenever the collector likes.
---@param t table
---@param metatable? table
---@return table
function _G.setmetatable(t, metatable)
  if type(metatable) == "table" and rawget(metatable, "__gc") ~= nil then
    error("a __gc metamethod is only allowed with --trust", 2)
  end
  return raw_setmetatable(t, metatable)
end
getmetatable(io.stdout).__metatable = "file"

for name in pairs(debug) do
  if name ~= "traceback" then debug[name] = refused("debug." .. name) end
end

---Without `func`, through which the functions that are hidden here could be reached.
---@param level integer|function
---@param what? string
---@return debuginfo?
function debug.getinfo(level, what)
  local info = raw_getinfo(type(level) == "number" and level + 1 or level, what)
  if info then info.func = nil end
  return info
end
