-- Work that a scene repeats many times. Had any of it to go through all that came before, it would hit the timeout.

local kit = require "kit"

describe("tens of thousands of", function()
  it("calls can be added to a list, and removed", function()
    local s = kit.play [[
      local parts = {}
      for i = 1, 30000 do
        parts[i] = display.define(function() draw.rect { x = i, w = 1, h = 1 } end)
        display.add("all", parts[i])
      end
      before = { display.bounds "all" }
      for i = 1, 29990 do display.remove("all", parts[i]) end
      after = { display.bounds "all" }]]
    expect.equal({ s:global "before", s:global "after" }, { { 1, 0, 30000, 1 }, { 29991, 0, 10, 1 } })
  end)

  it("nodes can be found as they are added", function()
    local s = kit.play [[
      sum = 0
      for i = 1, 30000 do
        objects:rect { name = "n" .. i, x = i, order = -i }
        sum = sum + objects:find("n" .. (i + 1) // 2).x
      end]]
    expect.equal(s:global "sum", 15000 * 15001)
  end)

  it("delayed tweens can take one field from each other", function()
    local s = kit.play [[
      node = objects:rect {}
      for i = 1, 20000 do node:to(1, { x = i }, { delay = i / 20000 }) end]]
    expect.equal(s:at(2):global("node").x, 20000)
  end)

  it("keys of one table can be tweened, together or apart", function()
    local s = kit.play [[
      local levels, aims = {}, {}
      for i = 1, 20000 do levels[i], aims[i] = 0, i end
      tween(levels, 0.2, aims)
      for i = 1, 10000 do tween(levels, 0.1, { [i] = -i }, { delay = 0.3 + i / 100000 }) end
      timer.after(0.6, function() ends = { levels[10000], levels[20000] } end)]]
    expect.equal(s:at(0.6):global "ends", { -10000, 20000 })
  end)

  it("nodes of a group with an anchor can be hit", function()
    local s = kit.play [[
      local row = objects:group { anchor = { 0.5, 0 } }
      for i = 1, 20000 do row:rect { x = i, w = 1, h = 1 } end
      for i, cell in ipairs(row:children()) do if cell:hit(0.5, 0.5) then found = i end end]]
    expect.equal(s:global "found", 10001)
  end)
end)

describe("display lists that double 40 times are refused for the memory that they would take", function()
  local doubling = [[
    display.define("0", function() draw.rect { w = 1, h = 1 } end)
    for i = 1, 40 do
      local half = tostring(i - 1)
      display.define(tostring(i), function() draw.list(half) draw.list(half) end)
    end ]]
  for name, use in pairs {
    drawn = "draw.list '40'",
    ["as a mask"] = "draw.rect { mask = '40' }",
    ["in an image"] = "image.new(1, 1):draw(function() draw.list '40' end)",
    measured = "display.bounds '40'",
    captured = "display.capture '40'",
    ["baked at each step"] = "for i = 1, 40 do display.bake(tostring(i), tostring(i)) end",
    ["shared among nodes"] = "for _ = 1, 100 do objects:list { '12' } end",
  } do
    it(name, function()
      expect.error(function() kit.play(doubling .. use, { memory = 32 }) end, "not enough memory")
    end)
  end
end)
