local kit = require "kit"
local play, fails = kit.play, kit.fails

describe("the stage", function()
  it("is optional, and has defaults", function()
    local s = scene.source "state = { stage.width, stage.height, stage.fps, stage.frame, stage.time, stage.seed }"
    expect.equal(s:global "state", { 640, 360, 60, 0, 0, 1 })
    expect.pixel(s, 639, 359, "black", 0)
  end)

  it("takes every setting", function()
    local s = play [[
      stage { width = 8, height = 6, fps = 24, duration = 2, background = "#102030", title = "T", seed = 7,
        window_scale = 3, reload = "restart" }
      state = { stage.fps, stage.duration, stage.title, stage.seed, stage.window_scale, stage.reload }]]
    expect.equal(s:global "state", { 24, 2, "T", 7, 3, "restart" })
    expect.equal({ s.width, s.height, s:pixel(7, 5) }, { 8, 6, 16, 32, 48, 255 })
  end)

  it("shows time n / fps on frame n", function()
    local s = play "timer.frame(function() state = { stage.frame, stage.time } end)"
    expect.equal(s:seek(7):global "state", { 7, 7 / 10 })
  end)

  it("can be transparent, and gives straight colours", function()
    local s = play [[stage { background = "transparent" } draw.rect { w = 5, h = 5, fill = { 255, 0, 0, 128 } }]]
    expect.equal({ s:pixel(2, 2) }, { 255, 0, 0, 128 })
    expect.equal(select(4, s:pixel(9, 9)), 0)
  end)

  it("has a background that can be set and tweened", function()
    local s = play [[stage.background = { 200, 0, 0 } tween(stage, 1, { background = { 0, 0, 100 } })]]
    expect.pixel(s, 0, 0, { 200, 0, 0 }, 0)
    expect.pixel(s:at(0.5), 0, 0, { 100, 0, 50 }, 0)
  end)

  it("holds arguments as strings", function()
    expect.equal(play("given = stage.args", { args = { n = 3, who = "me" } }):global "given", { n = "3", who = "me" })
  end)

  it("shows the end pose on frame N", function()
    local s = play [[stage { duration = 1 } objects:rect { name = "r" }:to(1, { x = 30 })]]
    expect.equal(s:seek(10):find("objects/r").x, 30)
  end)

  it("carries stage.keep over a restart", function()
    local s = play [[stage { reload = "restart" } stage.keep.runs = (stage.keep.runs or 0) + 1 runs = stage.keep.runs]]
    s:seek(5):reload()
    expect.equal({ s.frame, s:global "runs" }, { 0, 2 })
  end)

  it("refuses what makes no sense", function()
    fails("stage { widht = 3 }", "did you mean 'width'")
    fails("stage { fps = 0 }", "fps")
    fails("stage { width = 0 }", "width")
    fails("stage.frame = 3", "can only be read")
    fails("timer.after(1, function() stage { width = 9 } end)", "top level")
  end)
end)

describe("the camera", function()
  local dot = [[objects:rect { x = 22, y = 19, w = 2, h = 2 } stage.background = "transparent" ]]

  it("starts at the centre", function()
    expect.equal(play("at = { stage.camera.x, stage.camera.y, stage.camera.zoom }"):global "at", { 20, 20, 1 })
  end)

  it("shows its point at the centre", function()
    expect.equal(kit.box(play(dot .. "stage.camera.x, stage.camera.y = 30, 15"):image()), { 12, 24, 2, 2 })
  end)

  it("zooms and turns about the centre", function()
    expect.equal(kit.box(play(dot .. "stage.camera.zoom = 3"):image()), { 26, 17, 6, 6 })
    expect.equal(kit.box(play(dot .. "stage.camera = { rotation = 90 }"):image()), { 19, 16, 2, 2 })
  end)

  it("can be tweened", function()
    expect.equal(kit.box(play(dot .. "stage.camera:to(1, { x = 40 })"):at(0.5):image()), { 12, 19, 2, 2 })
  end)

  it("moves only underlay, objects and overlay", function()
    local moved = { background = 0, underlay = 9, objects = 9, overlay = 9, foreground = 0, effects = 0 }
    for layer, x in pairs(moved) do
      local s = play([[stage.background = "transparent" stage.camera.x = 11 layers.]] .. layer .. ":rect{w=2, h=2}")
      expect.equal(kit.box(s:image()), { x, 0, 2, 2 }, layer)
    end
  end)
end)

describe("drawing outside any list", function()
  it("stays from the top level, just above objects", function()
    local s = play [[
      draw.rect { w = 20, h = 5, fill = "red" }
      objects:rect { w = 30, h = 5, fill = "blue" }
      layers.overlay:rect { w = 10, h = 5, fill = "lime" }]]
    s:step(3)
    for x, color in pairs { [5] = "lime", [15] = "red", [25] = "blue" } do expect.pixel(s, x, 2, color, 0) end
  end)

  it("shows for one frame from a callback", function()
    local s = play "timer.after(0.2, function() draw.rect { w = 5, h = 5 } end)"
    for _, color in ipairs { "black", "white", "black" } do expect.pixel(s:step(), 2, 2, color, 0) end
  end)

  it("leaves no state from one callback to the next", function()
    local s = play [[
      timer.frame(function() draw.translate(20, 0) draw.style { fill = "red" } end)
      timer.frame(function() draw.rect { w = 5, h = 5 } end)]]
    expect.pixel(s:step(2), 2, 2, "white", 0)
  end)
end)
