local kit = require "kit"
local play, fails = kit.play, kit.fails

local echo = [[
  calls = 0
  function Filter.echo(p)
    calls, given = calls + 1, p
    return { { "shadow", x = (p.step or 2) ^ 2, y = 0, radius = 0, color = p.color or "red" } }
  end
  local function square(filters) return objects:rect { y = 2, w = 2, h = 2, filters = filters } end ]]

describe("a named filter", function()
  it("draws the filters that its function returns, for nodes and commands", function()
    for _, code in ipairs {
      "square { { 'echo', step = 3 } }", "square { 'echo', step = 3 }",
      "draw.rect { y = 2, w = 2, h = 2, filters = { { 'echo', step = 3 } } }",
    } do
      local s = play(echo .. code):step(3)
      expect.pixel(s, 9, 2, "red", 0)
      expect.equal({ s:global "given", s:global "calls" }, { { step = 3 }, 1 })
    end
  end)

  it("reads back as it was given, and can be given again", function()
    local s = play(echo .. [[
      local fields = { "echo", 7, step = 3, color = "blue", mode = { soft = true } }
      local first = square { { "blur", radius = 0 }, fields }
      fields.mode.soft = false
      read = first.filters
      square(read).y = 10]])
    expect.equal(s:global "read",
      { { "blur", radius = 0 }, { "echo", 7, step = 3, color = "blue", mode = { soft = true } } })
    expect.equal(s:global("given")[1], 7)
    expect.pixel(s, 9, 10, "blue", 0)
  end)

  it("has its own fields tweened", function()
    local s = play(echo .. [[
      node = square { { "echo", step = 2, color = "black" } }
      node:to(1, { filters = { { "echo", step = 6, color = "#00c800" } } })]]):at(0.5)
    -- Half way between the offsets would be 20.
    expect.pixel(s, 16, 2, { 0, 100, 0 }, 0)
    expect.equal(s:global("node").filters, { { "echo", step = 4, color = { 0, 100, 0, 255 } } })
    expect.equal(s:at(1):global("node").filters, { { "echo", step = 6, color = "#00c800" } })
  end)

  it("is tweened by from and by keys", function()
    for _, code in ipairs {
      "square { { 'echo', step = 6 } }:from(1, { filters = { { 'echo', step = 2 } } })",
      "square { { 'echo', step = 2 } }:keys { { 1, { filters = { { 'echo', step = 6 } } } } }",
    } do
      expect.pixel(play(echo .. code):at(0.5), 16, 2, "red", 0)
    end
  end)

  it("is tweened from a default, through the filters that it returns", function()
    local s = play(echo .. "square { { 'echo' } }:to(1, { filters = { { 'echo', step = 6 } } })")
    expect.pixel(s:at(0.5), 20, 2, "red", 0)
    expect.pixel(s:at(1), 36, 2, "red", 0)
  end)

  it("does not turn into another", function()
    fails(echo .. "square { { 'echo' } }:to(1, { filters = { { 'blur' } } })", "cannot turn into")
    fails(echo .. "Filter.b = Filter.echo square { { 'echo' } }:to(1, { filters = { { 'b' } } })", "cannot turn into")
  end)

  it("may use others, and wrap a built-in one", function()
    for _, wrapper in ipairs {
      "p.y = 8 return plain(p)",
      "return { { 'shadow', x = p.x, y = 8, radius = 0, color = p.color } }",
      "local list = plain(p) list[1].y = 8 return { list, {} }",
    } do
      local s = play(echo .. "local plain = Filter.shadow function Filter.shadow(p) " .. wrapper .. [[ end
        function Filter.outer() return { { "echo", step = 3 } } end
        square { { "outer" } }]])
      expect.pixel(s, 9, 10, "red", 0)
    end
  end)

  it("says what is wrong with it", function()
    fails(echo .. "square { { 'ecko' } }", "did you mean 'echo'")
    fails(echo .. "function Filter.bad() end square { { 'bad' } }", "Filter.bad has to return a list of filters")
    fails(echo .. "function Filter.bad() return { { 'blur', radus = 1 } } end square { { 'bad' } }", "'radius'")
    fails(echo .. "function Filter.bad() return { { 'bad' } } end square { { 'bad' } }", "recursion")
    fails(echo .. "local list = {} list[1] = list square(list)", "recursion")
    fails(echo .. [[
      function Filter.wide(p) return p[1] == 0 and {} or { { "wide", p[1] - 1 }, { "wide", p[1] - 1 },
        { "wide", p[1] - 1 }, { "wide", p[1] - 1 } } end
      square { { "wide", 7 } }]], "recursion")
    fails(echo .. [[
      function Filter.many() local all = {} for i = 1, 9 do all[i] = { "blur" } end return all end
      square { { "many" }, { "many" } }]], "the limit is 16")
  end)
end)

describe("stage.filters", function()
  local swap = "{ 'matrix', { 0, 0, 1, 0, 0,  0, 1, 0, 0, 0,  1, 0, 0, 0, 0,  0, 0, 0, 1, 0 } }"

  it("applies to every layer and to the background", function()
    for _, code in ipairs { "stage.filters = { %s }", "stage { filters = { %s } }" } do
      local s = play(code:format(swap) .. [[
        stage.background = "#c80000"
        layers.effects:rect { w = 2, h = 2, fill = "blue" }
        timer.after(0.5, function() stage.filters = nil end)]])
      expect.pixel(s, 0, 0, "red", 0)
      expect.pixel(s, 39, 39, "#0000c8", 0)
      expect.pixel(s:at(0.5), 39, 39, "#c80000", 0)
    end
  end)

  it("does not fade the frame's edges with a blur", function()
    local s = play("stage { background = 'teal', filters = { { 'blur', radius = 6 } } }", { scale = 2 })
    expect.pixel(s, 0, 0, "teal", 1)
    expect.pixel(s, 79, 40, "teal", 1)
  end)

  it("is tweened, with named filters too", function()
    local s = play(echo .. [[
      stage { background = "transparent", filters = { { "echo", step = 2 } } }
      square()
      stage:to(1, { filters = { { "echo", step = 6 } } })
      timer.frame(function() step = stage.filters[1].step end)]]):at(0.5)
    expect.pixel(s, 16, 2, "red", 0)
    expect.equal(s:global "step", 4)
  end)

  it("redraws what changes as a full redraw does", function()
    local code = "stage.filters = { { 'blur', 2 } } objects:circle { y = 20, r = 4 }:to(1, { x = 40 })"
    kit.same(play(code):step(5):image(), play(code, { full_redraw = true }):step(5):image())
  end)
end)
