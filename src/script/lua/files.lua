-- Lua's own ways to read, write and print, under the rules that hold for every file that a scene touches.

---@type table<string, any>
local library = ...
local raw_open, raw_lines, raw_remove, raw_rename, scratch_file = io.open, io.lines, os.remove, os.rename, io.tmpfile
local readable, writable, is_replaying, write = library.readable, library.writable, library.is_replaying, library.write
local select, tostring, concat, type, error, assert = select, tostring, table.concat, type, error, assert
local set_upvalue = library.set_upvalue

function _G.print(...)
  local parts = { ... }
  for index = 1, select("#", ...) do parts[index] = tostring(parts[index]) end
  write(concat(parts, "\t") .. "\n")
end

---@param is_stderr? true
---@return any
local function stream(is_stderr)
  local function unchanged(self) return self end
  local function put(self, ...)
    write(concat { ... }, is_stderr)
    return self
  end
  return { write = put, flush = unchanged, setvbuf = unchanged, close = unchanged }
end
io.stdout, io.stderr = stream(), stream(true)

if not library.trusted then
  local function refused() error("reading the terminal is only allowed with --trust", 2) end
  io.stdin = { read = refused, lines = refused } --[[@as any]]
end

---@param name string
---@param mode? string
---@return file*?, string?
function io.open(name, mode)
  if type(mode) ~= "string" or not mode:find("[wa+]") then return raw_open(readable(name), mode) end
  local path = writable(name)
  if is_replaying() then return scratch_file() end
  return raw_open(path, mode)
end

local input, output = io.stdin, io.stdout

---@param file? string|file*
---@return file*
function io.input(file) ---@diagnostic disable-line: redundant-parameter
  input = type(file) == "string" and assert(io.open(file, "r")) or file --[[@as file*?]] or input
  return input
end

---@param file? string|file*
---@return file*
function io.output(file) ---@diagnostic disable-line: redundant-parameter
  output = type(file) == "string" and assert(io.open(file, "w")) or file --[[@as file*?]] or output
  return output
end

---@return ...
function io.read(...) return input:read(...) end

---@return ...
function io.write(...) return output:write(...) end

---@return ...
function io.flush() return output:flush() end

---@param file? file*
---@return ...
function io.close(file) return (file or output):close() end

---@param name? string
---@return ...
function io.lines(name, ...)
  if name == nil then return input:lines(...) end
  return raw_lines(readable(name), ...)
end

---@param name string
---@return boolean?, string?
function os.remove(name)
  local path = writable(name)
  if is_replaying() then return true end
  return raw_remove(path)
end

---@param old string
---@param new string
---@return boolean?, string?
function os.rename(old, new)
  local from, to = writable(old), writable(new)
  if is_replaying() then return true end
  return raw_rename(from, to)
end

---@param name string
---@return function?, string?
function _G.loadfile(name, _, ...)
  local ok, chunk = pcall(library.load_file, name)
  if not ok then return nil, chunk end
  if select("#", ...) > 0 then set_upvalue(chunk, 1, (...)) end
  return chunk
end

---@param name string
---@return ...
function _G.dofile(name) return library.load_file(name)() end

package.path = "?.lua;?/init.lua"

---@param name string
---@param path string
---@return string?, string?
function package.searchpath(name, path)
  local tried = {}
  for template in path:gmatch("[^;]+") do
    -- The dots of a path that goes up are not separators.
    local stem = name:find("/", 1, true) and name or name:gsub("%.", "/")
    local file = template:gsub("%?", function() return stem end)
    if library.exists(file) then return file end
    tried[#tried + 1] = "no file '" .. file .. "'"
  end
  return nil, concat(tried, "\n\t")
end

package.searchers[2] = function(name)
  local file, problem = package.searchpath(name, package.path)
  if file then return library.load_file(file), file end
  return problem
end
if not library.trusted then package.searchers[3], package.searchers[4] = nil, nil end
