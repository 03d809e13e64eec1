local kit = require "kit"

describe("before_each", function()
  local log = {}
  before_each(function() log = { "outer" } end)
  describe("when nested", function()
    before_each(function() log[#log + 1] = "inner" end)
    it("runs from the outside in", function() expect.equal(log, { "outer", "inner" }) end)
  end)
  it("stays within its group", function() expect.equal(log, { "outer" }) end)
end)

describe("after_each", function()
  local is_tidy = true
  before_each(function()
    assert(is_tidy, "the test before was not tidied up")
    is_tidy = false
  end)
  after_each(function() is_tidy = true end)
  it("runs after a test", function() assert(not is_tidy) end)
  it("runs before the next", function() assert(not is_tidy) end)
end)

describe("expect", function()
  it("equal is deep, and says where values differ", function()
    expect.equal({ 1, { a = "x" } }, { 1.0, { a = "x" } })
    expect.error(function() expect.equal({ { a = 1 } }, { { a = 2 } }) end, "expected 2, got 1 at [1].a")
    expect.error(function() expect.equal({ 1, 2 }, { 1 }) end, "expected nil, got 2")
  end)

  it("equal tells twin nodes apart", function()
    local one, other = layers.objects:rect {}, layers.objects:rect {}
    expect.equal({ one }, { one })
    expect.error(function() expect.equal(one, other) end, "rect #")
  end)

  it("near keeps to its tolerance, and never takes NaN", function()
    expect.near(1, 1.5, 0.5)
    expect.error(function() expect.near(1, 1.6, 0.5) end, "within 0.5")
    expect.error(function() expect.near(0 / 0, 1, math.huge) end, "expected 1")
  end)

  it("refuses options that it would not use", function()
    expect.error(function() expect.equal(1, 1, { tolerance = 1 }) end, "the note has to be text")
    expect.error(function() expect.near(1, 1, { tolerance = 1 }) end, "the tolerance has to be a number")
    expect.error(function() expect.pixel(kit.play "", 0, 0, "black", { tolerence = 0 }) end, "unknown key 'tolerence'")
  end)

  it("error needs an error, with the text", function()
    assert(not pcall(expect.error, function() end))
    assert(not pcall(expect.error, function() error "one" end, "two"))
  end)

  it("pixel compares colours", function()
    local s = kit.play "stage.background = 'tomato'"
    expect.pixel(s, 0, 0, "tomato")
    expect.error(function() expect.pixel(s, 1, 2, "red") end, "the pixel at (1, 2) is {255, 99, 71, 255}")
    expect.error(function() expect.pixel(s, 40, 0, "tomato") end, "not on the stage")
  end)

  it("frame allows some levels and some pixels, and writes what differs", function()
    local golden = kit.filled(40, 40, { 3, 0, 0 })
    golden:set(0, 0, "white")
    golden:set(1, 0, "white")
    golden:save "out/golden.png"
    local s = kit.play ""
    expect.frame(s, "out/golden.png", { tolerance = 3, outliers = 2 / 1600 })
    expect.error(function() expect.frame(s, "out/golden.png", { tolerance = 2, outliers = 0.5 }) end, "1600 pixels")
    expect.error(function() expect.frame(s, "out/golden.png", { tolerance = 3 }) end, "in 2 pixels")
    expect.equal(image.load("out/golden.actual.png"):read(), s:image():read())
    expect.pixel(image.load "out/golden.diff.png", 1, 0, "red")
    expect.error(function() expect.frame(s, "out/absent.png") end, "--update")
    expect.error(function() expect.frame(s, "kit.lua") end, "has to end in .png")
  end)

  it("frame allows no pixel by default, however large the frame", function()
    local function banner(amount)
      return scene.source(("stage { width = 1920, height = 1080 } draw.text { 'Bonus: %s', size = 32 }"):format(amount))
    end
    banner("$1,000"):image():save "out/bonus.png"
    expect.frame(banner "$1,000", "out/bonus.png")
    expect.error(function() expect.frame(banner "$7,500", "out/bonus.png") end, "differs from the frame")
    local speck = banner("$1,000"):image()
    speck:set(1900, 1000, { 3, 0, 0 })
    expect.error(function() expect.frame(speck, "out/bonus.png") end, "in 1 pixel,")
  end)
end)

describe("a scene under test", function()
  it("has run frame 0, and moves either way", function()
    local s = kit.play "timer.frame(function() frame = stage.frame end)"
    expect.equal({ s:global "frame", s:seek(7):global "frame", s:at(0.3):global "frame" }, { 0, 7, 3 })
    expect.equal({ s:step():global "frame", s:step(2):global "frame", s:step(-5):global "frame" }, { 4, 6, 1 })
  end)

  it("reloads its edited file at the same frame, and survives a broken one", function()
    local code = "stage { width = 4, height = 4 } stage.background = '%s'"
    local s = scene.open(kit.write("edited.lua", code:format "red")):seek(5)
    kit.write("edited.lua", code:format "blue")
    expect.equal({ s:reload().frame, s:pixel(0, 0) }, { 5, 0, 0, 255, 255 })
    kit.write("edited.lua", "stage {")
    expect.error(function() s:reload() end, "edited.lua:1")
    expect.pixel(s:step(), 0, 0, "blue")
  end)

  it("lends its nodes, which last through a seek", function()
    local s = kit.play "objects:group { name = 'g' }:rect { name = 'r' }:to(1, { x = 10 })"
    local node = s:find "objects/g/r"
    s:seek(8):seek(3)
    expect.near(node.x, 3)
    assert(node.parent == s:find "objects/g" and node ~= node.parent)
    expect.equal({ tostring(node), s:find "objects/nothing" }, { "rect 'r'" })
  end)

  it("refuses what cannot cross into it", function()
    local node, other = kit.play(""):find "objects", kit.play(""):find "objects"
    expect.error(function() node.data = print end, "cannot be passed")
    expect.error(function() node.data = other end, "another scene")
    assert(node ~= other)
  end)

  it("gives stats for each frame", function()
    local stats = kit.play("timer.after(0.2, function() draw.rect { w = 2, h = 2 } end)"):step(2):stats()
    expect.equal({ stats.frames, type(stats.frame_ms), stats.lua_calls[2], stats.lua_calls[3] }, { 3, "number", 0, 1 })
    expect.equal({ stats.pixels_redrawn[1], stats.pixels_redrawn[2], stats.pixels_redrawn[3] >= 4 }, { 1600, 0, true })
  end)
end)
