local GATE = "#6b3a75"

--- Expects the coin at (left, top) to be that cell of the strip of film.
local function expect_cell(s, cell, left, top, scale)
  local frame, solid = s:image(), 0
  for y = 0, 15 do
    for x = 0, 15 do
      local film = { frame:get(16 * cell + x, 77 + y) }
      local is_gold = film[1] > 160
      expect.equal(frame:get(left + x * scale, top + y * scale) > 160, is_gold)
      if is_gold then
        expect.pixel(frame, left + x * scale, top + y * scale, film, 0)
        solid = solid + 1
      end
    end
  end
  expect.equal(solid >= 14, true, "even edge on, a coin is 14 pixels high")
end

it("holds each cell for four frames, and starts again after eight cells", function()
  local s = scene.open("coins.lua")
  for frame = 0, 36 do
    local cell = frame // 4 % 8 + 1
    expect_cell(s:seek(frame), cell, 56, 12, 3)
    expect.pixel(s, 16 * cell, 77, GATE, 0)
  end
end)

it("plays the same sheet at other rates beside it", function()
  local s = scene.open("coins.lua"):seek(26)
  expect_cell(s, 26 // 12 + 1, 18, 28, 1)
  expect_cell(s, 26 // 2 % 8 + 1, 126, 28, 1)
end)

it("keeps its rate on a slower stage", function()
  expect_cell(scene.open("coins.lua", { fps = 24 }):seek(10), 10 * 15 // 24 + 1, 56, 12, 3)
end)

it("runs no Lua, and draws nothing on frames where no cell changes", function()
  local stats = scene.open("coins.lua"):step(12):stats()
  for frame = 1, 12 do
    expect.equal(stats.lua_calls[frame + 1], 0)
    expect.equal(stats.pixels_redrawn[frame + 1] > 0, frame % 2 == 0, "frame " .. frame)
  end
end)
