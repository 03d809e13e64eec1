-- Random patterns, malformed ones among them, with what each function makes of them.

local pieces = { "a", "b", "a", "1", " ", ".", ".", "%a", "%d", "%s", "%W", "%p", "%l", "%U", "%x", "%c", "%g", "%z",
  "%.", "%%", "\0", "\xe9", "[ab]", "[^a]", "[a-c1]", "[]a]", "[^]]", "[%d-]", "[a%]]", "[-a]", "*", "*", "+", "-", "?",
  "(", ")", "(a*)", "(.-)", "(%w+)", "()", "%1", "%2", "%0", "%b()", "%baa", "%f[%w]", "%f[^a]", "%f[%z]",
  "^", "$", "]" }
local endings = { "%", "[", "[^", "[a%", "%b", "%b(", "%f", "%fa", "$", "$", "$" }
local letters = { "a", "a", "a", "b", "b", "c", "1", " ", "\v", "(", ")", ".", "]", "-", "%", "^", "$", "B",
  "\0", "\xe9" }
local replacements = { "", "x", "%0%0", "<%1>", "%2", "%%", "%", "%x", 7, { a = "A", b = false, [1] = 1.5, c = {} },
  function(first, second) return second or first end, function() end }

local function pick(list) return list[math.random(#list)] end

local function text(list, most)
  local parts = {}
  for index = 1, math.random(0, most) do parts[index] = pick(list) end
  return table.concat(parts)
end

local function all_matches(...)
  local found = {}
  for first, second in string.gmatch(...) do found[#found + 1] = first .. "," .. tostring(second) end
  return table.concat(found, ";")
end

local lines = {}

local function note(subject, pattern, ...)
  local line = { ("%q %q"):format(subject, pattern) }
  for index = 1, select("#", ...) do line[index + 1] = ("%q"):format((select(index, ...))) end
  lines[#lines + 1] = table.concat(line, " ")
end

math.randomseed(3)
for _ = 1, 20000 do
  local subject, start = text(letters, 10), math.random(4) == 1 and math.random(-12, 12) or nil
  local pattern = (math.random(8) == 1 and "^" or "") .. text(pieces, 4)
  if math.random(12) == 1 then pattern = pattern .. pick(endings) end
  note(subject, pattern, pcall(string.find, subject, pattern, start))
  note(subject, pattern, pcall(string.find, subject, pattern, start, true))
  note(subject, pattern, pcall(string.match, subject, pattern, start))
  note(subject, pattern, pcall(all_matches, subject, pattern, start))
  note(subject, pattern, pcall(string.gsub, subject, pattern, pick(replacements), start))
end

for count = 31, 33 do note("captures", count, pcall(string.match, ("a"):rep(40), ("(a)"):rep(count))) end
for count = 198, 201 do note("depth", count, pcall(string.find, ("a"):rep(300), ("a?"):rep(count))) end
for _, start in ipairs { math.mininteger, math.maxinteger } do note("start", start, ("abc"):find("b", start)) end
note("numbers", "", string.gsub(12345, 3, 0))
note("unchanged number", "", string.gsub(12345, 9, 0))
note("long", "", #("ab"):rep(5000):gsub("a", function(a) return a:rep(3) end))
note("no subject", "", pcall(function() string.find(nil, "a") end))
note("no pattern", "", pcall(function() ("a"):match() end))
note("no replacement", "", pcall(function() ("a"):gsub("a", true) end))
for byte = 0, 255 do
  for class in ("acdglpsuwx"):gmatch "." do note(byte, class, string.char(byte):find("%" .. class)) end
end

return table.concat(lines, "\n")
