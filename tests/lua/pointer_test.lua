local kit = require "kit"
local play, fails = kit.play, kit.fails

---A scene in which `listen(node, name, ...)` notes those events of the node in `heard`.
local function listening(code)
  return play([[
    heard = {}
    local function listen(node, name, ...)
      for _, event in ipairs { ... } do
        node:on(event, function(e) heard[#heard + 1], last = event .. " " .. name, e end)
      end
      return node
    end ]] .. code)
end

---What is heard of a click at each of the points.
local function clicks(code, ...)
  local s = listening(code)
  for _, point in ipairs { ... } do s:click(point[1], point[2]):step() end
  return table.concat(s:global "heard", ", ")
end

describe("node:to_local", function()
  it("is the inverse of point", function()
    local node = play([[
      stage.camera = { x = 3, y = 9, zoom = 1.5, rotation = 20 }
      node = objects:group { x = 5, rotation = 33, scale_x = -2 }:rect { w = 4, h = 6, anchor = { 1, 1 }, skew_x = 10 }
    ]]):global "node"
    expect.near({ node:to_local(node:point(7, -2)) }, { 7, -2 })
  end)

  it("undoes a move, a turn and a scale, and gives nil where there is no space", function()
    expect.near({ layers.objects:group { x = 10, rotation = 90, scale = 2 }:to_local(10, 8) }, { 4, 0 })
    expect.equal({ layers.objects:group { scale = 0 }:to_local(1, 1) }, {})
    fails("objects:world {}:box {}:to_local(0, 0)", "no 2D space")
  end)
end)

it("node:is_removed tells a removed node from a layer", function()
  local group = layers.objects:group {}
  local child = group:rect {}
  expect.equal({ child:is_removed(), layers.objects:is_removed() }, { false, false })
  group:remove()
  expect.equal(child:is_removed(), true)
end)

describe("a press or a release", function()
  local two = [[
    local a = listen(objects:rect { w = 20, h = 20 }, "a", "press")
    local b = listen(objects:circle { x = 20, y = 20, r = 10 }, "b", "press") ]]

  it("goes to the topmost node that shows there", function()
    expect.equal(clicks(two, { 5, 5 }, { 18, 18 }, { 11, 11 }, { 35, 35 }), "press a, press b, press a")
    for _, change in ipairs {
      "a.order = 1", "b.visible = false", "b.opacity = 0", "a:move_to(layers.overlay)", "b:remove()",
      "b:move_to(objects:group { opacity = 0 })", "b.clip = { 0, 0, 10, 10 }",
      "b:move_to(objects:group { mask = display.define(function() draw.rect { x = 20, w = 20, h = 40 } end) })",
      "a.mask = b",
    } do
      expect.equal(clicks(two .. change, { 18, 18 }), "press a", change)
    end
  end)

  it("is kept from a node by one that covers it, but not by a command", function()
    expect.equal(clicks(two .. "objects:rect { w = 10, h = 10 }", { 5, 5 }, { 12, 5 }), "press a")
    expect.equal(clicks(two .. "draw.rect { w = 40, h = 40 }", { 5, 5 }), "press a")
  end)

  it("goes through the camera", function()
    expect.equal(clicks(two .. "stage.camera = { x = 0, y = 0, zoom = 0.5 }", { 5, 5 }, { 22, 22 }), "press a")
  end)

  it("goes up to the nearest group that listens, and names the node", function()
    local s = listening [[
      local outer = listen(objects:group {}, "outer", "press", "release")
      label = listen(outer:group {}, "inner", "press"):rect { w = 9, h = 9 }]]
    s:click(3, 4, 2):step()
    expect.equal(s:global "heard", { "press inner", "release outer" })
    local e = s:global "last"
    expect.equal({ e.x, e.y, e.button, e.node == s:global "label" }, { 3, 4, 2, true })
  end)

  it("finds a primitive by its drawing, and a piece of a text", function()
    expect.equal(clicks([[
      function Shape.dot() draw.circle { r = 3 } end
      listen(objects:dot { x = 5, y = 5 }, "dot", "press")
      listen(objects:text { "MM", y = 20 }:split()[2], "second", "press")]], { 5, 5 }, { 3, 30 }, { 17, 30 }),
      "press dot, press second")
  end)

  it("finds the nearest solid of a world", function()
    for _, camera in ipairs { "{ position = { 0, 0, 6 } }", "{ position = { 0, 0, 6 }, ortho = 5 }" } do
      expect.equal(clicks([[
        local world = objects:world { camera = ]] .. camera .. [[ }
        listen(world:group {}, "near", "press"):box { z = 1 }
        listen(world:box { z = -2, scale = 4 }, "far", "press")]], { 20, 21 }, { 28, 21 }), "press near, press far")
    end
  end)

  it("is not heard once the handle is cancelled", function()
    expect.equal(clicks("objects:rect { w = 9, h = 9 }:on('press', error):cancel()", { 1, 1 }), "")
  end)

  it("is replayed", function()
    local s = listening(two):click(5, 5):step(3):click(20, 20):step(3)
    expect.equal(s:seek(2):global "heard", { "press a" })
    expect.equal(s:seek(6):reload():global "heard", { "press a", "press b" })
  end)

  it("says what is wrong with a listener", function()
    fails("objects:rect {}:on('pres', print)", "did you mean 'press'")
    fails("stage.camera:on('press', print)", "no place on the stage")
  end)
end)

describe("enter and leave", function()
  it("are heard by the topmost node and the groups above it", function()
    local s = listening [[
      local group = listen(objects:group {}, "group", "enter", "leave")
      listen(group:rect { w = 20, h = 20 }, "a", "enter", "leave")
      listen(group:rect { x = 10, w = 20, h = 20 }, "b", "enter", "leave")]]
    expect.equal(s:step():global "heard", {}, "before the pointer has come")
    s:move(5, 5):move(6, 5):step():move(15, 5):step():move(35, 35):step()
    expect.equal(s:global "heard", { "enter group", "enter a", "leave a", "enter b", "leave b", "leave group" })
  end)

  it("follow a node that moves under a still pointer", function()
    local s = listening "listen(objects:rect { w = 10, h = 10 }, 'a', 'enter', 'leave'):to(1, { x = 40 })"
    expect.equal(s:move(25, 5):step(3):global "heard", {})
    expect.equal(s:step():global "heard", { "enter a" })
    expect.equal(s:step(3):global "heard", { "enter a", "leave a" })
    expect.equal(s:stats().lua_calls[7], 0)
  end)
end)

describe("node:drag", function()
  local function place(s) return { s:global("node").x, s:global("node").y } end

  it("follows the pointer by the point that was pressed, in its parent's space, until the release", function()
    local s = play "node = objects:group { x = 40, rotation = 90, scale = 2 }:rect { w = 5, h = 5 } node:drag()"
    expect.near(place(s:press(36, 2):move(30, 12):step()), { 5, 3 })
    expect.near(place(s:release(20, 12):move(0, 0):step(2)), { 5, 8 })
    expect.near(place(s:seek(1)), { 5, 3 })
  end)

  it("goes where its function says", function()
    local s = play "node = objects:rect { w = 5, h = 5 } node:drag(function(x) n = (n or 0) + 1 return x, 0 end)"
    expect.equal(place(s:press(1, 1):step():move(11, 21):step(3)), { 10, 0 })
    expect.equal(s:global "n", 1)
  end)

  it("takes the node from a tween, and stays under the pointer as the camera moves", function()
    local s = play [[
      node = objects:rect { w = 9, h = 9 }
      node:drag()
      node:to(1, { y = 10 })
      stage.camera:to(1, { x = 30 })]]
    expect.near(place(s:press(4, 4):step(6)), { 5, 1 })
  end)

  it("leaves other buttons, outer groups and cancelled handles alone", function()
    local s = play "group = objects:group {} node = group:rect { w = 9, h = 9 } group:drag() handle = node:drag()"
    expect.equal(place(s:press(1, 1, 2):release(5, 5, 2):step()), { 0, 0 })
    expect.equal({ place(s:press(1, 1):move(3, 3):step()), s:global("group").x }, { { 2, 2 }, 0 })
    s:global("handle"):cancel()
    expect.equal(place(s:release(9, 9):step()), { 2, 2 })
  end)

  it("ends if the node is removed on the way", function()
    local s = play "node = objects:rect { w = 9, h = 9 } node:drag(function() node:remove() end)"
    expect.equal(s:press(1, 1):move(5, 5):step():move(7, 7):release():step():global("node"):is_removed(), true)
  end)

  it("says what it cannot drag, at the scene's line", function()
    assert(fails("\nobjects:drag()", "cannot be dragged"):find("source.lua:2:", 1, true))
    fails("objects:rect {}:drag(1)", "fn has to be a function")
  end)
end)

it("typed text arrives a character at a time, and is replayed", function()
  local s = play "typed = {} input.on('text', function(e) typed[#typed + 1] = e.text end)"
  expect.equal(s:type "é 🔥":step():reload():global "typed", { "é", " ", "🔥" })
  expect.error(function() s:type "a\n" end, "s:key")
end)

it("stage.cursor takes CSS's names", function()
  local s = play [[
    read = { stage.cursor }
    stage { cursor = "pointer" } read[2] = stage.cursor
    stage.cursor = "ew-resize" read[3] = stage.cursor
    stage.cursor = nil read[4] = stage.cursor]]
  expect.equal(s:global "read", { "default", "pointer", "ew-resize", "default" })
  fails("stage.cursor = 'grabing'", "did you mean 'grabbing'")
end)
