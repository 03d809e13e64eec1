local kit = require "kit"
local play = kit.play

---A white bar, 2 wide, that is at x = 2n on frame n.
local function bar(fields)
  return ([[
    local tail = objects:group { name = "tail", %s }
    local bar = tail:rect { name = "bar", y = 10, w = 2, h = 4 }
    bar:to(100, { x = 2000 })
  ]]):format(fields)
end

local function expect_level(s, x, y, share) expect.pixel(s, x, y, { 255 * share, 255 * share, 255 * share }, 1) end

describe("a trail", function()
  it("fades evenly to nothing in its time", function()
    local s = play(bar "trail = 0.5"):step(12)
    for age = 0, 12 do expect_level(s, 24 - 2 * age, 11, math.max(0, 1 - age / 5)) end
  end)

  it("fades as evenly where its pictures overlap", function()
    local s = play(bar "trail = 1.2" .. "bar.w = 12"):step(14)
    for age = 0, 14 do expect_level(s, 28 - 2 * age, 11, math.max(0, 1 - age / 12)) end
  end)

  it("keeps a faint picture for as long as a strong one", function()
    local s = play(bar "trail = 1" .. "bar.opacity = 0.2"):step(12)
    for age = 0, 10 do expect_level(s, 24 - 2 * age, 11, 0.2 * (1 - age / 10)) end
  end)

  it("never clears if it is true, and has the newest on top", function()
    local s = play(bar "trail = true" .. [[ bar.w = 4 bar.fill = { 0, 0, 0 } bar:to(1, { fill = { 250, 0, 0 } }) ]])
    s:seek(500)
    for frame = 0, 10 do expect.pixel(s, 2 * frame, 11, { 25 * frame, 0, 0 }, 0) end
    expect.equal(s:find("objects/tail").trail, true)
  end)

  it("outlives a child that is removed", function()
    local s = play(bar "trail = 0.5" .. "timer.after(0.35, function() bar:remove() end)")
    expect_level(s:step(5), 6, 11, 0.6)
    expect_level(s:step(3), 6, 11, 0)
    expect.equal(s:step(4):stats().pixels_redrawn[13], 0)
  end)

  it("is left behind by the group's own moves, and goes with its parent's", function()
    local s = play [[
      local parent = objects:group {}
      local tail = parent:group { trail = true }
      tail:rect { w = 2, h = 2 }
      tail:to(1, { x = 20 })
      timer.after(0.45, function() parent.y = 30 end) ]]
    s:step(5)
    for x = 0, 11 do
      expect_level(s, x, 0, 0)
      expect_level(s, x, 30, 1)
    end
  end)

  it("stays in the world while the camera follows", function()
    local s = play(bar "trail = 0.5" .. "stage.camera.x = 0 stage.camera:to(100, { x = 2000 })"):seek(300)
    for age = 0, 6 do expect_level(s, 20 - 2 * age, 11, math.max(0, 1 - age / 5)) end
  end)

  it("is whole when the camera draws back, and sharp where it was drawn from close by", function()
    local s = play(bar "trail = true" .. [[
      stage.camera.zoom, stage.camera.x, stage.camera.y = 4, 5, 12
      timer.after(0.55, function() stage.camera.zoom, stage.camera.x, stage.camera.y = 1, 20, 20 end) ]])
    s:step(5)
    expect_level(s, 10, 12, 1)
    expect_level(s, 10, 11, 0)
    s:step(10)
    for x = 0, 31 do
      expect_level(s, x, 10, 1)
      expect_level(s, x, 9, 0)
    end
  end)

  it("is sharp where it was drawn during an entrance from nothing", function()
    local s = play(bar "trail = true" .. [[ objects:from(1, { scale = 0.001 }, { ease = "in_expo" }) ]]):step(12)
    for x = 0, 25 do
      expect_level(s, x, 10, 1)
      expect_level(s, x, 9, 0)
    end
  end)

  it("takes the group's opacity and clip as a whole", function()
    local s = play(bar "trail = true" .. [[
      timer.after(0.55, function() tail.opacity, tail.clip = 0.5, { 2, 0, 40, 40 } end) ]]):step(6)
    expect_level(s, 1, 11, 0)
    for x = 2, 13 do expect_level(s, x, 11, 0.5) end
  end)

  it("has a gap where the group was not visible", function()
    local s = play(bar "trail = true" .. "timer.frame(function() objects.visible = stage.frame ~= 2 end)"):step(4)
    for frame = 0, 4 do expect_level(s, 2 * frame, 11, frame == 2 and 0 or 1) end
  end)

  it("is cleared by false, and can start again at once", function()
    local s = play(bar "trail = true" .. "timer.after(0.3, function() tail.trail = false tail.trail = true end)")
    s:step(5)
    for frame = 0, 5 do expect_level(s, 2 * frame, 11, frame < 3 and 0 or 1) end
  end)

  it("that was true fades from when it is given a time", function()
    local s = play(bar "trail = true" .. "timer.after(0.5, function() tail.trail = 0.4 end)")
    expect_level(s:step(5), 0, 11, 1)
    expect_level(s:step(1), 0, 11, 0.75)
    expect_level(s:step(3), 0, 11, 0)
  end)

  it("shortens as its time is tweened down", function()
    local s = play(bar "trail = 1" .. "tail:to(1, { trail = 0.4 })"):step(10)
    for age = 0, 6 do expect_level(s, 20 - 2 * age, 11, math.max(0, 1 - age / 4)) end
  end)

  it("does not count in bounds, hits, anchors or snapshots", function()
    local s = play(bar "trail = true" .. [[
      tail:move_to(objects:group { name = "outer", anchor = { 0, 0 }, x = 30, y = 30 }) ]]):step(5)
    local tail = s:find("objects/outer/tail")
    expect.near({ tail:bounds() }, { 30, 30, 2, 4 })
    expect.equal({ tail:hit(25, 31), tail:snapshot().width }, { false, 2 })
    expect_level(s, 25, 31, 1)
  end)

  it("can be a mask", function()
    local s = play(bar "trail = true" .. [[ objects:rect { w = 40, h = 40, fill = "red", mask = tail } ]]):seek(5)
    expect.pixel(s, 0, 11, "red", 0)
    expect.pixel(s, 12, 11, "black", 0)
  end)

  it("is drawn at the frame's scale", function()
    local s = play(bar "trail = 0.5", { scale = 3 }):seek(6)
    expect_level(s, 30, 30, 0.8)
    expect_level(s, 29, 30, 0.6)
    expect_level(s, 29, 29, 0)
  end)

  it("costs a seek nothing outside its span", function()
    local code = bar "trail = 0.5" .. [[
      local broken = tail:list { "undefined", visible = false }
      timer.frame(function() broken.visible = stage.frame == 10 end) ]]
    expect_level(play(code):seek(17), 32, 11, 0.8)
    expect.error(function() play(code):seek(12) end, "'undefined' is not defined")
  end)

  it("holds no more memory for being played long", function()
    for _, trail in ipairs { "0.5", "true" } do
      expect_level(play(bar("trail = " .. trail) .. "bar:to(100, { x = 1e5 })", { memory = 2 }):step(1000), 39, 11, 0)
    end
  end)

  it("gives way to a scene's own kind or method of its name", function()
    local s = play [[
      function Shape.trail() draw.rect { w = 4, h = 4 } end
      function Node.along(node, x) node.x = x end
      local holder = objects:group { trail = 1 }
      holder:trail {}
      holder:along(10) ]]
    expect_level(s, 11, 1, 1)
  end)

  it("belongs to a group that is a node, on the stage", function()
    kit.fails([[ draw.group { trail = 1, function() end } ]], "only a node")
    kit.fails([[ objects:world {}:group { trail = 1 } ]], "'trail'")
    kit.fails([[ objects:group { trail = "long" } ]], "trail")
    kit.fails([[ objects:group { trail = -1 } ]], "trail")
  end)
end)

describe("every frame of a trail equals a fresh seek", function()
  local BUSY = [[
    local tail = objects:group { trail = 0.9, x = 20, y = 20 }
    tail:to(3, { rotation = 360 }, { loops = true })
    tail:circle { x = 12, r = 4, fill = "#ff804080" }:to(0.7, { x = 3, fill = "#4ff" }, { loops = true, yoyo = true })
    tail:group { trail = 0.3 }:particles { rate = 20, life = 0.4, speed = 20, colors = { "gold", "blue" } }
    timer.frame(function(t) tail.y = 20 + 5 * math.noise(t) end)
  ]]
  for name, case in pairs {
    ["as it is"] = { "" },
    ["at another scale"] = { "", { scale = 1.5 } },
    ["with full redraws"] = { "", { full_redraw = true } },
    ["under a camera that zooms and turns"] = { [[
      stage.camera.zoom = 0.3
      stage.camera:to(1.3, { zoom = 5, rotation = 40 }, { loops = 3, yoyo = true }) ]] },
    ["while its time changes"] = { [[
      tail:keys { { 0.6, { trail = 0 } }, { 1.4, { trail = 2 } }, { 1.5, { trail = 0.2 } } }
      timer.after(2, function() tail.trail = true end)
      timer.after(2.6, function() tail.trail = 0.6 end) ]] },
  } do
    it(name, function()
      local played = play(BUSY .. case[1], case[2])
      for frame = 1, 40 do
        local sought = play(BUSY .. case[1], { scale = case[2] and case[2].scale }):seek(frame)
        assert(played:step():image():read() == sought:image():read(), "frame " .. frame .. " differs")
      end
    end)
  end
end)

describe("a trail in a clip", function()
  local file = kit.write("trail.lua", [[
    stage { width = 40, height = 40, fps = 10, duration = 2 }
    layers.objects:group { trail = 0.5 }:rect { y = 10, w = 2, h = 4 }:to(2, { x = 40 }) ]])

  it("is that of the clip's own time, forwards and backwards", function()
    local forwards = play(("objects:scene { %q }"):format(file)):seek(12)
    local backwards = play(("objects:scene { %q, start = 1.8, speed = -1 }"):format(file)):step(6)
    for _, s in ipairs { forwards, backwards } do
      for age = 0, 12 do expect_level(s, 24 - 2 * age, 11, math.max(0, 1 - age / 5)) end
    end
  end)

  it("fades on between the clip's frames", function()
    expect_level(play(("objects:scene { %q, speed = 0.5 }"):format(file)):seek(13), 10, 11, 1 - 1.5 / 5)
  end)
end)
