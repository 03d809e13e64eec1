-- The API's globals. In one of its modules, an unknown name is an error.

---@type table<string, any>
local internals = ...
local error, rawset, setmetatable, tostring, pairs, next = error, rawset, setmetatable, tostring, pairs, next
local globals, ipairs, move = _G, ipairs, table.move
local type, format = type, string.format

---@param t table
---@param names? string[] The list to add to.
---@return string[]
local function names_in(t, names)
  names = names or {}
  for name in next, t do names[#names + 1] = tostring(name) end
  return names
end

---A `__pairs` for something whose names are listed by a function.
---@param list_names fun(subject: any): string[]
---@return function
function internals.pairs_by(list_names)
  return function(subject)
    local entries = {}
    for _, name in ipairs(list_names(subject)) do entries[name] = subject[name] end
    return pairs(entries)
  end
end

internals.global_names = {}

---@param name string
---@param value any
function internals.publish(name, value)
  rawset(globals, name, value)
  internals.global_names[#internals.global_names + 1] = name
end

---@param name string
---@param get table|function
---@param set function
---@param list_names fun(): string[]
function internals.publish_view(name, get, set, list_names)
  local metatable = { __index = get, __newindex = set, __pairs = internals.pairs_by(list_names), __metatable = name }
  internals.publish(name, setmetatable({}, metatable))
end

---@param members table<string, any>
---@param other? fun(key: any): any Asked for the names that are not members.
local function refuse_unknown_names(members, other)
  setmetatable(members, {
    __index = function(_, key)
      if other then return other(key) end
      internals.unknown("key", key, names_in(members))
    end,
  })
end

---@param name string
---@param members table<string, any>
function internals.publish_fixed(name, members)
  refuse_unknown_names(members)
  local function refuse(_, key) error(format("%s.%s cannot be assigned", name, tostring(key)), 2) end
  internals.publish_view(name, members, refuse, function() return names_in(members) end)
end

---The built-in members of each module, by its name.
internals.modules = {}

---What a scene assigns to a module lies over the built-in members, so that nil brings one back.
---@param name string
---@param members table<string, any>
---@param other? fun(key: any): any Asked for the names that are not members.
function internals.publish_module(name, members, other)
  refuse_unknown_names(members, other)
  internals.modules[name] = members
  local assigned = setmetatable({}, { __index = members })
  local function assign(_, key, value)
    if type(key) ~= "string" or value ~= nil and type(value) ~= "function" then
      local message = "%s.%s cannot be assigned a %s: a name in %s takes a function, or nil for the built-in one"
      error(format(message, name, tostring(key), type(value), name), 2)
    end
    rawset(assigned, key, value)
  end
  internals.publish_view(name, assigned, assign, function() return names_in(assigned, names_in(members)) end)
end

---The `__index` and `__pairs` of a type.
---@param methods table<string, function>
---@param field fun(object: any, key: any): any
---@param fields string[]
---@return function, function
function internals.class(methods, field, fields)
  local function index(object, key) return methods[key] or field(object, key) end
  local function list_names() return move(fields, 1, #fields, #names_in(methods) + 1, names_in(methods)) end
  return index, internals.pairs_by(list_names)
end

internals.written = setmetatable({}, { __mode = "k" })

---For a tween of a table that has a metatable, which may run anything.
---@param t table
---@param key any
---@return any
function internals.get(t, key) return t[key] end

---@param t table
---@param key any
---@param value any
function internals.set(t, key, value) t[key] = value end

---For a test, which uses a scene's objects from another VM.
---@param callee function
---@return ...
function internals.call(callee, ...) return callee(...) end
internals.text = tostring
