-- What pure-Lua libraries do, with what comes of it.

local lines = {}

local function note(what, ...)
  local line = { what }
  for index = 1, select("#", ...) do line[index + 1] = tostring((select(index, ...))) end
  lines[#lines + 1] = table.concat(line, " ")
end

-- Iterator libraries keep the three results of pairs, and go through them more than once.
do
  local step, subject, start = pairs { a = 1, b = 2, c = 3 }
  local function length()
    local count = 0
    for _ in step, subject, start do count = count + 1 end
    return count
  end
  note("pairs", length(), length(), step == next, step { z = 9 })
  note("the end", select("#", next {}), select("#", pairs {}), next({ 1 }, 1))
  local proxy = setmetatable({}, { __pairs = function() return coroutine.yield "paused", 2, 3, 4 end })
  local resume = coroutine.wrap(function() return pairs(proxy) end)
  note("__pairs", resume(), resume(1))
  note("next of nil", pcall(function() next(nil) end))
end

-- Class libraries.
do
  local class = setmetatable({ subclasses = setmetatable({}, { __mode = "k" }) }, { __call = function() return 1 end })
  class.subclasses[class], class.subclasses[{}] = true, true
  collectgarbage()
  note("subclasses", next(class.subclasses) == class, next(class.subclasses, class), class())
  local locked = setmetatable({}, { __metatable = false, __tostring = function() return "locked" end })
  note("locked", locked, ("%s|%8s"):format(locked, locked), pcall(function() setmetatable(locked, {}) end))
  note("no table", pcall(function() setmetatable(1, {}) end))
  note("no metatable", pcall(function() setmetatable({}, 1) end))
  note("either", (debug.getmetatable or getmetatable)("").__index == string)
  note("collect", collectgarbage(), collectgarbage "isrunning", math.type(collectgarbage "count"))
end

-- Serialisers.
do
  local t = {}
  note("address", tostring(t) == ("table: %p"):format(t), tostring(t) ~= tostring {}, ("%p %p"):format(1, nil))
  note("format", pcall(function() return (("%d %q %5.1f %%"):format(3, "a\n", 2)) end))
  note("bad format", pcall(function() string.format("%d", {}) end))
  note("no text", pcall(function() tostring() end))
  note("load", load("return x", "=data", "t", { x = 5 })(), (load("return 1", "=data", "b")))
  note("no environment", pcall(load("return x", "=data", nil, nil)))
  note("insert", pcall(function() table.insert({}, 5, 1) end))
  note("locale", os.setlocale(), os.setlocale "C", os.setlocale "no such locale")
end

-- Coroutines.
do
  local function closing(name, problem)
    return setmetatable({}, { __close = function(_, cause)
      note("closed", name, cause)
      if problem then error(problem, 0) end
    end })
  end
  local failure = setmetatable({}, { __tostring = function() return "an object" end })
  note("wrap", pcall(coroutine.wrap(function()
    local _ <close> = closing "first"
    error(failure)
  end)))
  note("wrap", pcall(coroutine.wrap(function()
    local _ <close> = closing("second", "from __close")
    error(failure)
  end)))
  local finished = coroutine.wrap(function() end)
  finished()
  note("dead", pcall(finished))
  local function where() return select(2, coroutine.running()), coroutine.isyieldable() end
  note("outside", where())
  note("inside", coroutine.wrap(where)())
  note("xpcall", xpcall(error, tostring, failure))
  note("no handler", pcall(function() xpcall(print, 1) end))
  local paused = coroutine.create(function() coroutine.yield() end)
  coroutine.resume(paused)
  note("getinfo", debug.getinfo(paused, 1, "l").currentline, debug.getinfo(1, "l").currentline, debug.getinfo(99))
  note("getinfo", debug.getinfo(note).func == note, debug.getinfo(note, "S").linedefined)
end

-- Strict globals, which may only be declared from a main chunk.
do
  local before = getmetatable(_G)
  setmetatable(_G, {
    __index = function(_, name) error("undeclared " .. name, 2) end,
    __newindex = function(globals, name, value)
      if debug.getinfo(2, "S").what ~= "main" then error("assignment to " .. name, 2) end
      rawset(globals, name, value)
    end,
  })
  local globals = _G
  globals.declared = 1
  note("strict", before, globals.declared, pcall(function() return globals.undeclared end))
  note("strict", pcall(function() globals.undeclared = 1 end))
end

return table.concat(lines, "\n")
