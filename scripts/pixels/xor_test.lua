local s, clean

before_each(function()
  s = scene.open("xor.lua")
  clean = s:image()
end)

--- Expects the clean picture with the edge of each `{x, y, w, h}` inverted, and no other pixel changed.
local function expect_outlines(boxes)
  local wanted = clean:copy()
  for _, box in ipairs(boxes) do
    local left, top, right, bottom = box[1], box[2], box[1] + box[3] - 1, box[2] + box[4] - 1
    for y = top, bottom do
      for x = left, right, (y == top or y == bottom) and 1 or right - left do
        local r, g, b = wanted:get(x, y)
        wanted:set(x, y, { 255 - r, 255 - g, 255 - b })
      end
    end
  end
  expect.equal(s:image():read() == wanted:read(), true, "the frame is the picture with these outlines")
end

it("inverts the edge of the band, and leaves no trace of where it was", function()
  s:press(100, 60):move(180, 150):step()
  expect_outlines { { 100, 60, 81, 91 } }
  s:move(40, 20):step()
  expect_outlines { { 40, 20, 61, 41 } }
end)

it("keeps the band on the stage", function()
  s:press(100, 60):move(900, -50):step()
  expect_outlines { { 100, 0, 220, 61 } }
end)

it("trails four outlines, which cancel where they cross", function()
  s:press(144, 72):move(175, 127):release():step(1 + 19)
  local trail = {}
  for step = 3, 6 do
    local t = step * step / 144
    trail[#trail + 1] = { 144 - step * step, 72 * (1 - t) // 1, 32 + 2 * step * step, 56 + step * step }
  end
  expect_outlines(trail)
end)

it("enlarges the sun four times, and then restores every pixel", function()
  s:at(2.5)
  for y = 0, 199, 13 do
    for x = 0, 319, 13 do expect.pixel(s, x, y, { clean:get(160 + x // 4, 80 + y // 4) }, 0) end
  end
  s:at(3.5)
  expect_outlines {}
end)

it("stops its own drag when the pointer is pressed", function()
  s:at(1):click(10, 10):at(2.5)
  expect_outlines {}
end)
