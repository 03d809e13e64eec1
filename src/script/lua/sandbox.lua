-- Lua's own library, kept from running programs, native code or without end, and from reading the environment.

---@type table<string, any>
local internals = ...
local pcall, xpcall, load, getinfo, running = pcall, xpcall, load, debug.getinfo, coroutine.running
local type, error, select, gsub = type, error, select, string.gsub
local error_text, is_overdue = internals.error_text, internals.is_overdue

internals.traceback, internals.set_upvalue = debug.traceback, debug.setupvalue
---The names of the `debug` functions that have been taken away.
internals.withheld = {}

---The runtime's errors reach scripts as strings, like Lua's own.
---@param ok boolean
---@return boolean, ...
local function with_text(ok, ...)
  if ok or type((...)) ~= "userdata" then return ok, ... end
  return false, error_text((...))
end
internals.with_text = with_text

---@return boolean, ...
function _G.pcall(...) return with_text(pcall(...)) end

---@param body function
---@param handler function
---@return boolean, ...
function _G.xpcall(body, handler, ...)
  if type(handler) ~= "function" then
    error("bad argument #2 to 'xpcall' (function expected, got " .. type(handler) .. ")", 2)
  end
  return xpcall(body, function(problem)
    -- A handler of the timeout's own error would run where it cannot be stopped.
    if is_overdue() then return problem end
    return handler((select(2, with_text(false, problem))))
  end, ...)
end

local io, concat = io, table.concat
local are_warnings_on = false

function _G.warn(...)
  local message = concat { ... }
  if select("#", ...) == 1 and message:sub(1, 1) == "@" then
    are_warnings_on = message == "@on" or are_warnings_on and message ~= "@off"
  elseif are_warnings_on then
    io.stderr:write("Lua warning: ", message, "\n")
  end
end

function os.exit() error("a scene cannot exit; give the stage a duration", 2) end

---Another locale would change how strings sort and numbers print, in every scene that is running.
---@param locale? string
---@return string?
function os.setlocale(locale)
  if locale == nil or locale == "" or locale == "C" or locale == "POSIX" then return "C" end
  return nil
end

if internals.trusted then return end

---@param name string
---@return function
local function refused(name)
  return function() error(name .. " is only allowed with --trust", 2) end
end
io.popen, package.loadlib = refused "io.popen", refused "package.loadlib"
os.tmpname, package.cpath = refused "os.tmpname", ""

---Without a command, it asks whether there is a shell.
---@param command? string
---@return boolean
function os.execute(command)
  if command ~= nil then error("os.execute is only allowed with --trust", 2) end
  return false
end

---@return nil
function os.getenv() return nil end

---@param chunk string|function
---@param name? string
---@param mode? string
---@return function?, string?
function _G.load(chunk, name, mode, ...) return load(chunk, name, (gsub(mode or "t", "b", "")), ...) end

getmetatable(io.stdout).__metatable = "file"

-- They are absent, not refused, since libraries look for them and do without.
for name in pairs(debug) do
  if name ~= "traceback" and name ~= "getinfo" then
    debug[name] = nil
    internals.withheld[name] = true
  end
end

---For a level of the stack it leaves out `func`, through which the functions that are hidden here could be reached.
---@return debuginfo?
function debug.getinfo(...)
  local thread, level, what = ...
  if type(thread) ~= "thread" then thread, level, what = running(), ... end
  if type(level) == "function" then return getinfo(level, what) end
  local info = getinfo(thread, thread == running() and level + 1 or level, what)
  if info then info.func = nil end
  return info
end
