local kit = require "kit"
local play, fails = kit.play, kit.fails

describe("a kind that is a table", function()
  local gauge = [[
    inits = 0
    Shape.gauge = {}
    function Shape.gauge.draw(p, node) drawn_for = node draw.rect { w = p.w, h = 4, fill = "blue" } end
    function Shape.gauge.init(node) inits = inits + 1 node:rect { name = "needle", w = 1, h = node.w } end
    function Shape.gauge:point_at(share) self:find("needle").x = share * self.w return self end ]]

  it("draws, has children over that, and has methods", function()
    local s = play(gauge .. "node = objects:gauge { x = 10, w = 8, fill = 'red' }:point_at(0.5) node:to(1, { w = 18 })")
    s:at(0.5)
    expect.pixel(s, 22, 1, "blue", 0)
    expect.pixel(s, 14, 1, "red", 0)
    expect.equal({ s:global("node"):bounds() }, { 10, 0, 13, 8 })
    expect.equal({ s:global "inits", s:global "drawn_for" == s:global "node" }, { 1, true })
  end)

  it("has its methods to itself, after its fields", function()
    fails(gauge .. "objects:rect {}:point_at(1)", "point_at")
    local s = play(gauge .. "local n = objects:gauge { w = 1, point_at = 2 } read = { n.point_at, n.draw, n.init }")
    expect.equal(s:global "read", { 2 })
  end)

  it("needs no draw, and may inherit from another", function()
    local s = play(gauge .. [[
      Shape.dot = { init = function(node) node:rect { y = 10, w = 2, h = 2 } end }
      Shape.meter = setmetatable({}, { __index = Shape.gauge })
      objects:dot {}
      objects:meter { w = 8 }:point_at(1)]])
    expect.pixel(s, 1, 11, "white", 0)
    expect.pixel(s, 8, 6, "white", 0)
  end)

  it("is a command too, unless it has an init", function()
    expect.pixel(play "Shape.dot = { draw = function() draw.rect { w = 1, h = 1 } end } draw.dot {}", 0, 0, "white", 0)
    fails(gauge .. "draw.gauge { w = 1 }", "layers.objects:gauge")
  end)

  it("leaves no node behind if its init fails", function()
    local s = play(gauge .. "ok = pcall(objects.gauge, objects, { w = 'wide' }) count = #objects:children()")
    expect.equal({ s:global "ok", s:global "count" }, { false, 0 })
  end)

  it("says what is wrong with it", function()
    fails("Shape.a = { drew = print } objects:a {}", "Shape.a has neither 'draw' nor 'init'")
    fails("Shape.a = { draw = 1 } objects:a {}", "Shape.a.draw")
    fails("Shape.a = 1", "a function or a table")
    fails("Ease.a = {}", "a function")
  end)
end)

describe("a primitive with a node in its fields", function()
  local cover = [[
    stage.background, runs = "transparent", 0
    local target = objects:rect { w = 2, h = 2, visible = false }
    local function cover(node)
      runs = runs + 1
      local x, y, w, h = node:bounds()
      draw.rect { x = x, y = y, w = w, h = h }
    end
    function Shape.cover(p) cover(p.of or p[1][1]) end ]]

  it("runs again when that changes its bounds, wherever it is used", function()
    for _, use in ipairs {
      "objects:cover { of = target }", "objects:cover { { target } }", "draw.cover { of = target }",
      "draw.cover { { target } }", "objects:cover { of = objects:group {} }.of = target",
      "function Shape.deep(p) cover(p.a.b[2]) end objects:deep { a = { b = { 0, target } } }",
      "function Shape.outer() draw.cover { of = target } end objects:outer {}",
      "objects:list { display.define(function() draw.cover { of = target } end) }",
    } do
      local s = play(cover .. use .. " target:to(0.4, { x = 8, h = 6 })")
      expect.equal(kit.box(s:step(2):image()), { 4, 0, 2, 4 }, use)
      expect.equal(kit.box(s:step(7):image()), { 8, 0, 2, 6 }, use)
      expect.equal(s:global "runs", 5, use)
    end
  end)

  it("does not run for another change, nor when the node is removed", function()
    local s = play(cover .. [[
      objects:cover { of = target }
      target:to(0.4, { fill = "red" })
      timer.after(0.5, function() target:remove() end)]])
    expect.equal(s:step(9):global "runs", 1)
  end)

  it("follows a change above or within the node", function()
    local s = play(cover .. [[
      local group = objects:group {}
      target:move_to(group)
      local holder = objects:group { visible = false }
      local dot = holder:rect { y = 10, w = 1, h = 1 }
      objects:cover { of = target }
      objects:cover { of = holder }
      timer.after(0.1, function() group.x, dot.h = 5, 9 end)]])
    expect.equal(kit.box(s:step():image()), { 0, 0, 7, 19 })
  end)

  it("is up to date when a script asks, through a chain of them", function()
    local s = play(cover .. [[
      local last = objects:cover { of = target }
      last.of = objects:cover { of = objects:cover { of = target } }
      timer.after(0.15, function() target.x = 7 seen = last:bounds() end)]])
    expect.equal(s:step(2):global "seen", 7)
  end)

  it("leaves itself out of a group that holds it", function()
    local s = play [[
      function Shape.card(p)
        local x, y, w, h = p.around:bounds(p.around)
        draw.rect { x = x - 1, y = y - 1, w = w + 2, h = h + 2 }
      end
      local group = objects:group { x = 5, y = 5 }
      group:rect { w = 20, h = 2 }:to(1, { w = 10 })
      card = group:card { around = group }]]
    expect.equal({ s:step(5):global("card"):bounds() }, { 4, 4, 17, 4 })
  end)

  it("is not checked when a script asks about other nodes", function()
    -- Checking them all for each question would take the square of this number, and hit the timeout.
    local s = play(cover .. [[
      for i = 1, 4000 do
        local node = objects:rect { x = i, w = 1, h = 1 }
        objects:cover { of = node }
        node:bounds()
      end]])
    expect.equal(s:step():global "runs", 4000)
  end)

  it("gives the same frames played, sought and replayed", function()
    local code = cover .. [[
      function Shape.noisy(p) cover(p.of) draw.rect { x = math.random(30), y = 20, w = 2, h = 2 } end
      objects:noisy { of = target }
      target:to(0.35, { x = 20 }):to(0.3, { y = 9 }, { delay = 0.2 })]]
    local played = play(code)
    for frame = 1, 10 do
      kit.same(played:step():image(), play(code):seek(frame):image())
    end
    kit.same(played:seek(7):image(), play(code):step(7):image())
  end)
end)
