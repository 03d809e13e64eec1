local art = require "art"

local function stripe(x, y, phase) return (x + y - phase) % 8 < 4 and "white" or "black" end

it("moves dashes of four pixels one pixel in five frames, on all four sides", function()
  local s = scene.open("ants.lua")
  for _, frame in ipairs { 0, 4, 5, 37 } do
    s:seek(frame)
    for x = 4, 76 do
      for _, y in ipairs { 92, 188 } do expect.pixel(s, x, y, stripe(x, y, frame // 5), 0) end
    end
    for y = 92, 188 do
      for _, x in ipairs { 4, 76 } do expect.pixel(s, x, y, stripe(x, y, frame // 5), 0) end
    end
  end
end)

it("changes only pixels on the circle, and those to pure black or white", function()
  local s, backdrop, count = scene.open("ants.lua"), image.new(320, 200):draw(art.dusk), 0
  for y = 68, 148 do
    for x = 160, 240 do
      if s:pixel(x, y) ~= backdrop:get(x, y) then
        expect.near(math.sqrt((x + 0.5 - 200) ^ 2 + (y + 0.5 - 108) ^ 2), 36, 0.75)
        expect.pixel(s, x, y, stripe(x, y, 0), 0)
        count = count + 1
      end
    end
  end
  expect.near(count, 2 * math.pi * 36, 30)
end)
