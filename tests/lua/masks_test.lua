-- A node as a mask.
local kit = require "kit"
local play = kit.play

local SETUP = [[
  local holder = objects:group { name = "holder", x = 10 }
  local hole = holder:rect { name = "hole", y = 10, w = 10, h = 10, fill = "blue" }
  local sheet = objects:rect { name = "sheet", x = -5, y = -5, w = 50, h = 50, fill = "red", mask = hole }
]]

---Expects the stage to show one rectangle, in one colour.
local function expect_only(s, color, x, y, w, h)
  local expected = kit.filled(40, 40, "black")
  expected:draw(function() draw.rect { x = x, y = y, w = w, h = h, fill = color } end)
  for row = 0, 39 do
    for column = 0, 39 do expect.pixel(s, column, row, { expected:get(column, row) }, 1) end
  end
end

describe("a node as a mask", function()
  it("stays in its own parent's space, and shows only as the mask", function()
    local s = play(SETUP)
    expect_only(s, "red", 10, 10, 10, 10)
    assert(s:find("objects/sheet").mask == s:find("objects/holder/hole"))
  end)

  it("counts by its alpha", function()
    expect_only(play(SETUP .. "hole.opacity = 0.5"), { 128, 0, 0 }, 10, 10, 10, 10)
    expect_only(play(SETUP .. "hole.visible = false"), "black", 0, 0, 0, 0)
  end)

  it("is live: it, its parents and the camera move it", function()
    local s = play(SETUP .. [[
      sheet:move_to(objects:group {}:group {})
      hole:to(1, { w = 20 })
      timer.after(1.05, function() holder.x = 5 end)
      timer.after(1.15, function() stage.camera.y = 25 end) ]])
    expect_only(s:step(5), "red", 10, 10, 15, 10)
    expect_only(s:step(6), "red", 5, 10, 20, 10)
    expect_only(s:step(1), "red", 5, 5, 20, 10)
    expect.equal(s:step(2):stats().pixels_redrawn[15], 0)
  end)

  it("shows again once nothing has it as a mask", function()
    for _, release in ipairs { "sheet.mask = nil sheet.visible = false", "sheet:remove()" } do
      local s = play(SETUP .. ("timer.after(0.1, function() %s end)"):format(release))
      expect_only(s:step(), "blue", 10, 10, 10, 10)
    end
  end)

  it("is hidden when it becomes one later", function()
    local s = play(SETUP .. "sheet.mask = nil sheet.order = -1 timer.after(0.2, function() sheet.mask = hole end)")
    expect.pixel(s:step(), 15, 15, "blue")
    expect_only(s:step(), "red", 10, 10, 10, 10)
  end)

  it("serves several, and stays hidden until the last has let go", function()
    local s = play(SETUP .. [[
      objects:rect { w = 40, h = 15, fill = "lime", mask = hole }
      timer.after(0.1, function() sheet:remove() end) ]])
    expect.pixel(s, 15, 17, "red")
    expect_only(s:step(), "lime", 10, 10, 10, 5)
  end)

  it("masks nothing once it is removed", function()
    local s = play(SETUP .. "timer.after(0.1, function() holder:remove() end)")
    expect_only(s:step(), "red", 0, 0, 40, 40)
    expect.equal(s:find("objects/sheet").mask, nil)
  end)

  it("may be a child of what it masks", function()
    local s = play [[
      local card = objects:group { x = 20, y = 20, anchor = { 0.5, 0.5 } }
      card:rect { w = 20, h = 20, fill = "red" }
      card.mask = card:rect { x = 10, w = 30, h = 5, fill = "blue" } ]]
    expect_only(s, "red", 20, 10, 10, 5)
  end)

  it("keeps its place under a group with an anchor, and at any scale", function()
    local code = SETUP .. "sheet:move_to(objects:group { x = 20, y = 20, anchor = { 0.5, 0.5 }, rotation = 90 })"
    expect_only(play(code), "red", 10, 10, 10, 10)
    local large = play(code, { scale = 2 })
    expect.pixel(large, 39, 39, "red")
    expect.pixel(large, 40, 39, "black")
  end)

  it("may have a mask itself", function()
    expect_only(play(SETUP .. "hole.mask = objects:rect { w = 15, h = 40 }"), "red", 10, 10, 5, 10)
  end)

  it("decides hits and bounds, as it is at that time", function()
    local s = play(SETUP .. [[
      holder:to(1, { x = 30 })
      timer.after(0.55, function()
        sheet.data = { sheet:hit(20.5, 15), sheet:hit(30.5, 15), (sheet:bounds()) }
      end) ]])
    local data = s:seek(6):find("objects/sheet").data
    expect.equal({ data[1], data[2] }, { false, true })
    expect.near(data[3], 21)
  end)

  it("masks commands", function()
    local s = play [[
      local hole = objects:rect { x = 10, y = 10, w = 10, h = 10, fill = "blue" }
      timer.frame(function(t)
        if t < 0.15 then draw.rect { w = 40, h = 15, fill = "red", mask = hole } end
      end) ]]
    expect_only(s:step(), "red", 10, 10, 10, 5)
    expect_only(s:step(), "blue", 10, 10, 10, 10)
  end)

  it("masks a primitive, and is one", function()
    local s = play [[
      function Shape.bar(p) draw.rect { w = p.length, h = 10, fill = "red" } end
      local hole = objects:bar { length = 5, y = 5 }
      objects:bar { length = 40, mask = hole }
      hole:to(1, { length = 25 }) ]]
    expect_only(s:step(5), "red", 0, 5, 15, 5)
  end)

  it("refuses a cycle, and what has no picture", function()
    kit.fails(SETUP .. "hole.mask = sheet", "its own mask")
    kit.fails(SETUP .. "sheet.mask = sheet", "its own mask")
    kit.fails(SETUP .. "hole.mask = holder", "its own mask")
    kit.fails(SETUP .. "sheet.mask = holder sheet:move_to(holder)", "its own mask")
    kit.fails(SETUP .. "sheet.mask = stage.camera", "has no place on the stage")
    kit.fails(SETUP .. "sheet.mask = objects:world {}:box {}", "in a world")
    kit.fails(SETUP .. "hole:remove() sheet.mask = hole", "removed")
  end)
end)
