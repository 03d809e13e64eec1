local function index_at(x, y)
  local radius = math.sqrt((x - 160) ^ 2 + (y - 100) ^ 2)
  return math.floor(80 * (math.sin(x / 37) + math.sin(y / 23) + math.sin((x + y) / 53) + math.sin(radius / 19))) % 256
end

local function color_of(index)
  local turn = index * math.pi / 128
  return { 145 + 110 * math.sin(turn), 115 + 105 * math.sin(turn - 0.9), 135 + 45 * math.sin(turn - 2.4) }
end

it("moves each colour up 64 indices a second", function()
  local s = scene.open("plasma.lua")
  for _, frame in ipairs { 0, 1, 50, 239 } do
    s:seek(frame)
    for y = 0, 199, 33 do
      for x = 0, 319, 29 do expect.pixel(s, x, y, color_of(index_at(x, y) - frame * 64 // 60), 1) end
    end
  end
end)

it("ends as it began", function()
  local s = scene.open("plasma.lua")
  local first = s:image():read()
  expect.equal(s:at(2):image():read() == first, false)
  expect.equal(s:at(4):image():read() == first, true)
end)

it("runs no Lua after the first frame", function()
  local calls = scene.open("plasma.lua"):step(30):stats().lua_calls
  for frame = 1, 30 do expect.equal(calls[frame + 1], 0) end
end)
