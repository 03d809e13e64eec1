-- `describe`, `it`, `before_each`, `after_each`, `skip` and `expect`.

---@type table<string, any>
local internals = ...

---@class (exact) TestGroup
---@field name? string
---@field outer? TestGroup
---@field before function[]
---@field after function[]

---@type TestGroup
local group = { before = {}, after = {} }
---@type { name: string, steps: function, skipped: string? }?
local running = nil
internals.tests = {}
-- The error with which `skip` ends a test. Any other is a failure, even after a `skip` that was caught.
internals.skip_message = "skip() has ended the test"

---@param caller string
---@param name any
---@param body any
local function check_block(caller, name, body)
  if running then error(caller .. " cannot be used inside a test", 3) end
  if type(name) ~= "string" or type(body) ~= "function" then error(caller .. " takes a name and a function", 3) end
end

---@param name string
---@return string
local function full_name(name) return group.name and group.name .. " " .. name or name end

internals.publish("describe", function(name, body)
  check_block("describe", name, body)
  local outer = group
  group = { name = full_name(name), outer = outer, before = {}, after = {} }
  body()
  group = outer
end)

---@param within TestGroup?
local function prepare(within)
  if not within then return end
  prepare(within.outer)
  for _, step in ipairs(within.before) do step() end
end

internals.publish("it", function(name, body)
  check_block("it", name, body)
  local within, test = group, { name = full_name(name) }
  local function run()
    running = test
    prepare(within)
    body()
  end
  ---The test, then each `after_each` from the inside out. They are called apart, so that no failure stops the next.
  ---@return function[]
  function test.steps()
    local steps = { run }
    ---@type TestGroup?
    local around = within
    while around do
      table.move(around.after, 1, #around.after, #steps + 1, steps)
      around = around.outer
    end
    return steps
  end
  internals.tests[#internals.tests + 1] = test
end)

for name, list in pairs { before_each = "before", after_each = "after" } do
  internals.publish(name, function(body)
    if type(body) ~= "function" then error(name .. " takes a function", 2) end
    table.insert(group[list], body)
  end)
end

-- An ordinary global, since tests may well have a `skip` of their own.
rawset(_G, "skip", function(reason)
  if not running then error("skip can only be used inside a test", 2) end
  running.skipped = tostring(reason or "skipped")
  error(internals.skip_message, 0)
end)

---@param value any
---@param depth? integer
---@return string
local function show(value, depth)
  if type(value) == "string" then return ("%q"):format(#value > 200 and value:sub(1, 200) .. "..." or value) end
  if type(value) ~= "table" or getmetatable(value) then return tostring(value) end
  if depth == 3 then return "{...}" end
  local parts = {}
  for key, item in pairs(value) do
    if #parts == 20 then
      parts[21] = "..."
      break
    end
    parts[#parts + 1] = (key == #parts + 1 and "" or tostring(key) .. " = ") .. show(item, (depth or 0) + 1)
  end
  return "{" .. table.concat(parts, ", ") .. "}"
end

---Where two values first differ, and what each holds there.
---@param actual any
---@param expected any
---@param tolerance number
---@param seen table<table, table>
---@return string? where, any actual, any expected
local function first_difference(actual, expected, tolerance, seen)
  if actual == expected then return nil end
  if type(actual) == "number" and type(expected) == "number" and math.abs(actual - expected) <= tolerance then
    return nil
  end
  if type(actual) ~= "table" or type(expected) ~= "table" then return "", actual, expected end
  if getmetatable(actual) == "node" then return "", actual, expected end
  if seen[actual] == expected then return nil end
  seen[actual] = expected
  for _, side in ipairs { expected, actual } do
    for key in pairs(side) do
      local where, got, wanted = first_difference(actual[key], expected[key], tolerance, seen)
      if where then
        return (type(key) == "string" and "." .. key or "[" .. tostring(key) .. "]") .. where, got, wanted
      end
    end
  end
  return nil
end

---@param actual any
---@param expected any
---@param tolerance number
---@param note? string
local function compare(actual, expected, tolerance, note)
  if type(tolerance) ~= "number" then error("the tolerance has to be a number, not " .. show(tolerance), 3) end
  if type(note) == "table" and not getmetatable(note) then error("the note has to be text, not " .. show(note), 3) end
  local where, got, wanted = first_difference(actual, expected, tolerance, {})
  if not where then return end
  local within = tolerance > 0 and " within " .. tolerance or ""
  local message = ("expected %s%s, got %s"):format(show(wanted), within, show(got))
  if where ~= "" then message = ("%s at %s of %s"):format(message, where, show(actual)) end
  error(note and tostring(note) .. ": " .. message or message, 3)
end

local expect = { frame = internals.expect_frame }

---@param actual any
---@param expected any
---@param note? string
function expect.equal(actual, expected, note) compare(actual, expected, 0, note) end

---@param actual any
---@param expected any
---@param tolerance? number
---@param note? string
function expect.near(actual, expected, tolerance, note) compare(actual, expected, tolerance or 1e-6, note) end

---@param body function
---@param text? string
---@return string
function expect.error(body, text)
  if type(body) ~= "function" then error("expect.error takes a function, not " .. show(body), 2) end
  local ok, problem = pcall(body)
  if ok then error("expected an error" .. (text and " with " .. show(text) or "") .. ", but there was none", 2) end
  if text and not tostring(problem):find(text, 1, true) then
    error(("expected an error with %s, got: %s"):format(show(text), tostring(problem)), 2)
  end
  return problem
end

---@param subject any A scene or an image.
---@param x number
---@param y number
---@param color any
---@param tolerance? number|{ tolerance: number }
function expect.pixel(subject, x, y, color, tolerance)
  if type(subject) ~= "userdata" then error("expect.pixel takes a scene or an image, not " .. show(subject), 2) end
  local is_scene = tostring(subject) == "a scene"
  local actual = { (is_scene and subject.pixel or subject.get)(subject, x, y) }
  local expected = type(color) == "number" and { color } or { internals.channels(color) }
  if type(tolerance) == "table" then
    for key in pairs(tolerance) do
      if key ~= "tolerance" then error(("unknown key '%s'; expected: tolerance"):format(tostring(key)), 2) end
    end
    tolerance = tolerance.tolerance
  end
  if actual[4] == 0 and expected[4] == 0 then return end
  if first_difference(actual, expected, tolerance or 2, {}) then
    local name = type(color) == "string" and color .. " " or ""
    error(("the pixel at (%s, %s) is %s, not %s%s"):format(x, y, show(actual), name, show(expected)), 2)
  end
end

internals.publish_fixed("expect", expect)
