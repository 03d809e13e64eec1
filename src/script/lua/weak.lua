-- Keeps the collector's timing, which differs from run to run, from showing in a script's weak tables.
--
-- The collector only knows the modes "k" and "v". So a script's mode is kept in capitals, which makes its tables
-- strong, but for the collections that the script asks for and those on fixed frames. Once memory gets short, the modes
-- are left as Lua knows them.

---@type table<string, any>
local internals = ...
local setmetatable, collectgarbage = setmetatable, collectgarbage
local rawget, rawset, type, error = rawget, rawset, type, error
local next, find, lower, upper = internals.unordered_next, string.find, string.lower, string.upper

-- The list of weak tables is held like one of them, or else their count would follow the collector.
local list_metatable = { __mode = "K" }
local weak_tables = setmetatable({}, list_metatable)
local metatables = setmetatable({ [list_metatable] = true }, { __mode = "k" })
local is_holding, has_given_up = false, false
local entries_after_clearing = 0

---@param convert fun(mode: string): string
local function set_modes(convert)
  for metatable in next, metatables do
    local mode = rawget(metatable, "__mode")
    if type(mode) == "string" then rawset(metatable, "__mode", convert(mode)) end
  end
end

---Looks at the memory after each cycle of the collector.
local function watch_memory()
  if internals.is_memory_short() then
    is_holding, has_given_up = false, true
    set_modes(lower)
  else
    setmetatable({}, { __gc = watch_memory })
  end
end

---@return integer
local function count_entries()
  local count = 0
  for weak_table in next, weak_tables do
    count = count + 1
    for _ in next, weak_table do count = count + 1 end
  end
  return count
end

local function clear()
  -- A value that only a dead handle keeps is free once that has been finalised.
  collectgarbage()
  internals.release_held_values()
  set_modes(lower)
  collectgarbage()
  if is_holding then set_modes(upper) end
  entries_after_clearing = count_entries()
end

---A whole collection is only worth it if the tables have grown by a good part.
function internals.clear_weak_tables()
  if is_holding and count_entries() > 1.25 * entries_after_clearing then clear() end
end

---@param option? string
---@return ...
function _G.collectgarbage(option, ...)
  if not is_holding or option ~= nil and option ~= "collect" and option ~= "step" then
    return collectgarbage(option, ...)
  end
  clear()
  return option == "step" or 0
end

---@param subject any
---@param metatable table
local function review(subject, metatable)
  -- A finaliser runs where it cannot be stopped, and whenever the collector likes.
  if rawget(metatable, "__gc") ~= nil and not internals.trusted then
    error("a __gc metamethod is only allowed with --trust", 3)
  end
  local mode = rawget(metatable, "__mode")
  if type(subject) ~= "table" or type(mode) ~= "string" or not find(mode, "[kvKV]") then return end
  rawset(metatable, "__mode", has_given_up and lower(mode) or upper(mode))
  if has_given_up then return end
  weak_tables[subject], metatables[metatable] = true, true
  if not is_holding then
    is_holding = true
    watch_memory()
  end
end

_G.setmetatable = internals.reviewing_metatables(setmetatable, review)
if debug.setmetatable then debug.setmetatable = internals.reviewing_metatables(debug.setmetatable, review) end
