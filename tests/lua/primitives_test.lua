local kit = require "kit"
local play, fails = kit.play, kit.fails

describe("a Shape function that reads the clock", function()
  local function bar(width)
    return ([[
      stage.background, runs = "transparent", 0
      function Shape.bar(p) runs = runs + 1 p.h = 2 * p.h draw.rect { w = %s, h = p.h } end
      function Shape.outer() draw.bar { h = 1 } end ]]):format(width)
  end

  it("runs again on each frame, wherever it is used", function()
    for _, use in ipairs {
      "objects:bar { h = 1 }", "draw.bar { h = 1 }", "objects:outer {}", "draw.outer {}",
      "objects:list { display.define(function() draw.bar { h = 1 } end) }",
      "objects:group { function() draw.bar { h = 1 } end }",
      "function Shape.user() draw.list { display.define(function() draw.bar { h = 1 } end) } end objects:user {}",
      "timer.frame(function() draw.bar { h = 1 } end)",
      "timer.frame(function() draw.group { function() draw.bar { h = 1 } end } end)",
    } do
      local s = play(bar "10 * stage.time" .. use):step(7)
      expect.equal({ kit.box(s:image()), s:global "runs" }, { { 0, 0, 7, 2 }, 8 }, use)
    end
  end)

  it("does so by whichever name it reads it", function()
    for _, width in ipairs { "stage.frame", "10 * os.clock()", "10 * os.time()", "10 * os.date '*t'.sec" } do
      expect.equal(kit.box(play(bar(width) .. "objects:bar { h = 1 }"):at(2):image()), { 0, 0, 20, 2 }, width)
    end
  end)

  it("is up to date for a timer between frames", function()
    local s = play(bar "100 * stage.time" .. [[
      local node, list = objects:bar { h = 1 }, display.define(function() draw.bar { h = 1 } end)
      timer.after(0.15, function() widths = { (select(3, display.bounds(list))), (select(3, node:bounds())) } end)]])
    expect.near(s:step(2):global "widths", { 15, 15 })
  end)

  it("rests once it has stopped reading it, or is gone", function()
    local s = play(bar "resting and 1 or stage.time" .. [[
      objects:bar { h = 1 } draw.bar { h = 1 }
      timer.after(0.2, function() resting = true end)]])
    expect.equal(s:step(9):global "runs", 2 * 3)
    s = play(bar "stage.time" .. [[
      local node, list = objects:bar { h = 1 }, display.define(function() draw.bar { h = 1 } end)
      timer.after(0.2, function() node:remove() display.delete(list) end)]])
    expect.equal(s:step(9):global "runs", 2 * 2)
  end)
end)

describe("primitives that change each other", function()
  it("settle within the frame", function()
    -- Each hands its width to the one that was made before it.
    local s = play [[
      stage.background = "transparent"
      local links = {}
      function Shape.link(p)
        draw.rect { w = p.width, h = 1 }
        if p.index > 1 then links[p.index - 1].width = p.width end
      end
      for index = 1, 30 do links[index] = objects:link { y = index, index = index, width = 1 } end
      timer.after(0.1, function() links[30].width = 10 end)]]
    expect.equal(kit.area(s:step():image()), 30 * 10)
  end)

  it("settle once they hand each other equal lists", function()
    local s = play [[
      function Shape.twin(p) twins[p.other].points = { { 0, 0 }, { 9, 9 } } end
      twins = { objects:twin { other = 2 }, objects:twin { other = 1 } }]]
    expect.equal(s:step():stats().lua_calls[2], 0)
  end)

  it("are an error if they never settle", function()
    local message = fails([[
      function Shape.counter(p) node.count = p.count + 1 end
      node = objects:counter { count = 0 }]], "still change")
    assert(message:find("source.lua:2:", 1, true), message)
  end)
end)

it("any number of primitives can each measure other nodes", function()
  local s = play [[
    function Shape.bar(p) draw.rect { w = p.w, h = 1 } end
    function Shape.frame(p) widths[p.index] = select(3, bars[p.index]:bounds()) end
    bars, widths = {}, {}
    for index = 1, 100 do objects:frame { index = index } end
    for index = 1, 100 do bars[index] = objects:bar { w = index } end]]
  local widths = s:global "widths"
  for index = 1, 100 do expect.equal(widths[index], index) end
end)
