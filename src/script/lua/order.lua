-- `pairs`, `next` and `table.sort` with the same order in every run. Lua's own follow a hash seed, addresses and the
-- clock. Keys come as: numbers from 1 up, the other numbers, strings, booleans, nodes, and then everything else.

---@type table<string, any>
local library = ...
local raw_next, raw_sort, metatable_of = next, table.sort, debug.getmetatable
local type, rawget, move, format = type, rawget, table.move, string.format
local node_key = library.node_key

---A key's class, and what it is compared by within it.
---@param key any
---@return integer, number|string
local function rank(key)
  local kind = type(key)
  if kind == "number" then return key >= 1 and 1 or 2, key end
  if kind == "string" then return 3, key end
  if kind == "boolean" then return 4, key and 1 or 0 end
  local id = kind == "table" and rawget(key, node_key)
  if id then return 5, id end
  return 6, format("%p", key)
end

---@param a any
---@param b any
---@return boolean
local function precedes(a, b)
  local class_a, value_a = rank(a)
  local class_b, value_b = rank(b)
  if class_a ~= class_b then return class_a < class_b end
  return value_a < value_b
end

---@param t table
---@return any[]
local function ordered_keys(t)
  local keys, count, in_sequence, all_strings = {}, 0, true, true
  for key in raw_next, t do
    count = count + 1
    keys[count] = key
    if key ~= count then in_sequence = false end
    if all_strings and type(key) ~= "string" then all_strings = false end
  end
  -- No two keys are equal, so the pivots that Lua picks cannot show in the result.
  if not in_sequence then raw_sort(keys, not all_strings and precedes or nil) end
  return keys
end

---@param t table
---@return function, table?, any?
function _G.pairs(t)
  local metatable = metatable_of(t)
  if metatable and rawget(metatable, "__pairs") then return metatable.__pairs(t) end
  if type(t) ~= "table" then error("bad argument #1 to 'pairs' (table expected, got " .. type(t) .. ")", 2) end
  local keys, place = ordered_keys(t), 0
  return function()
    while true do
      place = place + 1
      local key = keys[place]
      if key == nil then return nil end
      local value = rawget(t, key)
      if value ~= nil then return key, value end
    end
  end, t, nil
end

---The keys of each table that `next` is going through, and how far it has come.
---@type table<table, { keys: any[], place: integer }>
local walks = setmetatable({}, { __mode = "k" })

---@param t table
---@return any key, any value
local function first_entry(t)
  if rawget(t, 1) ~= nil then return 1, rawget(t, 1) end
  local first = nil
  for key in raw_next, t do
    if first == nil or precedes(key, first) then first = key end
  end
  if first == nil then return nil end
  return first, rawget(t, first)
end

---@param t table
---@param previous any
---@return any key, any value
function _G.next(t, previous)
  if type(t) ~= "table" then error("bad argument #1 to 'next' (table expected, got " .. type(t) .. ")", 2) end
  if previous == nil then
    walks[t] = nil
    return first_entry(t)
  end
  local walk = walks[t] or { keys = ordered_keys(t), place = 0 }
  local keys, place = walk.keys, walk.place
  if keys[place] ~= previous then
    local high = #keys
    place = 0
    while place < high do
      local middle = (place + high + 1) // 2
      if precedes(previous, keys[middle]) then high = middle - 1 else place = middle end
    end
  end
  for later = place + 1, #keys do
    local value = rawget(t, keys[later])
    if value ~= nil then
      walks[t], walk.place = walk, later
      return keys[later], value
    end
  end
  walks[t] = nil
  return nil
end

---@param a any
---@param b any
---@return boolean
local function less(a, b) return a < b end

---A merge sort, so equal items keep their order.
---@param list any[]
---@param before? fun(a: any, b: any): boolean
function table.sort(list, before)
  if type(list) ~= "table" then error("bad argument #1 to 'sort' (table expected, got " .. type(list) .. ")", 2) end
  before = before or less
  local count, width = #list, 1
  local from, into = move(list, 1, count, 1, {}), {}
  while width < count do
    for start = 1, count, 2 * width do
      local left, right = start, start + width
      local left_end, right_end = right, right + width > count and count + 1 or right + width
      for place = start, right_end - 1 do
        if right < right_end and (left >= left_end or before(from[right], from[left])) then
          into[place], right = from[right], right + 1
        else
          into[place], left = from[left], left + 1
        end
      end
    end
    from, into, width = into, from, 2 * width
  end
  move(from, 1, count, 1, list)
end

---A copy of a table and of the tables in it. What has a metatable, as a node does, is not copied.
---@param value any
---@param copies? table<table, table>
---@return any
local function copy(value, copies)
  if type(value) ~= "table" or metatable_of(value) then return value end
  copies = copies or {}
  if not copies[value] then
    local duplicate = {}
    copies[value] = duplicate
    for key, item in raw_next, value do duplicate[key] = copy(item, copies) end
  end
  return copies[value]
end
library.copy = copy
