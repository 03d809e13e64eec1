local art = require "art"

local backdrop = image.new(640, 400):draw(function() draw.group { art.dusk, scale = 2 } end)

--- The pixels above the caption, less the sprite's box.
local function around(picture, x, y)
  local rest = image.new(640, 370)
  rest:blit(picture)
  rest:blit(image.new(48, 72), { x = x, y = y, blend = "copy" })
  return rest:read()
end

for _, strategy in ipairs { "work_image", "redraw", "save_under" } do
  it(strategy .. " shows the balloon, and leaves the rest of the picture alone", function()
    local s = scene.open("balloon.lua", { args = { strategy = strategy } })
    expect.equal(s:find("foreground/strategy").text, strategy)
    s:at(2) -- a quarter of the way, having come in over the edge, at the top of its wave
    local x, y = -48 + 688 // 4, 120 - 50
    expect.pixel(s, x + 24, y + 23, "#e8505b", 0)
    expect.pixel(s, x + 24, y + 68, "#8a5238", 0)
    expect.pixel(s, x, y, { backdrop:get(x, y) }, 0)
    expect.equal(around(s:image(), x, y) == around(backdrop, x, y), true)
  end)
end

-- An image of the stage's size takes 640 * 400 * 4 bytes, just under 1 MiB. The one that is shown takes 3.6 with
-- its copies, and the script needs a little too.
for mib, strategy in pairs { [6] = "work_image", [5] = "redraw", [4] = "save_under" } do
  it(("takes %s in %d MiB"):format(strategy, mib), function()
    local s = scene.open("balloon.lua", { memory = mib }):at(2)
    expect.equal(s:find("foreground/strategy").text, strategy)
    expect.pixel(s, 124 + 24, 70 + 23, "#e8505b", 0)
  end)
end

it("names the strategies when asked for another", function()
  expect.error(function() scene.open("balloon.lua", { args = { strategy = "magic" } }) end, "save_under, not magic")
end)
