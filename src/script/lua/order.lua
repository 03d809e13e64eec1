-- The part of the fixed order that is not in `lua_ffi/traversal.rs`. Lua's own `table.sort` picks pivots by the clock.

---@type table<string, any>
local internals = ...
local next, unordered_next, metatable_of = next, internals.unordered_next, debug.getmetatable
local type, error, move, format, file_state = type, error, table.move, string.format, io.type

local built_in_count = 0

---Gives the objects of Lua's own library, which are older than the heap's numbers, their order as keys.
---@param value any
local function number_built_ins(value)
  local kind = type(value)
  if kind ~= "table" and kind ~= "function" and kind ~= "userdata" or internals.built_ins[value] then return end
  built_in_count = built_in_count + 1
  internals.built_ins[value] = built_in_count
  if kind ~= "table" then return end
  for _, member in next, value do number_built_ins(member) end
end
local iterators = { (ipairs {}), (utf8.codes ""), (utf8.codes("", true)) }
number_built_ins { _G, metatable_of "", metatable_of(io.stdout), iterators }

---@param file file*
---@return string
metatable_of(io.stdout).__tostring = function(file)
  return file_state(file) == "file" and format("file (%p)", file) or "file (closed)"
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
  if before ~= nil and type(before) ~= "function" then
    error("bad argument #2 to 'sort' (function expected, got " .. type(before) .. ")", 2)
  end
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
    local holds_tables = false
    for key, item in unordered_next, value do
      duplicate[key] = item
      holds_tables = holds_tables or type(item) == "table"
    end
    -- In order, since the order in which tables are made is their order as keys.
    if holds_tables then
      for key, item in next, value do duplicate[key] = copy(item, copies) end
    end
  end
  return copies[value]
end
internals.copy = copy

local node_key, rawget = internals.node_key, rawget

---The nodes in a table and in the plain tables within it, in no fixed order; nil if there are none.
---@param t table
---@return table[]?
function internals.nodes_in(t)
  local nodes, waiting, seen = nil, { t }, { [t] = true }
  while #waiting > 0 do
    local current = waiting[#waiting]
    waiting[#waiting] = nil
    for _, item in unordered_next, current do
      if type(item) == "table" and not seen[item] then
        seen[item] = true
        if not metatable_of(item) then
          waiting[#waiting + 1] = item
        elseif rawget(item, node_key) then
          nodes = nodes or {}
          nodes[#nodes + 1] = item
        end
      end
    end
  end
  return nodes
end
