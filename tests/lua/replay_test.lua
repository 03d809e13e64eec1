-- Nothing that a script reads depends on what was drawn.

local kit = require "kit"

describe("a script reads the same whether or not frames are drawn", function()
  it("of a group whose anchor follows its particles", function()
    local code = [[
      local group = objects:group { x = 20, y = 20, anchor = { 0.5, 0.5 } }
      group:particles { rate = 30 }
      local dot = group:circle { r = 2 }
      seen = {}
      timer.every(0.07, function() seen[#seen + 1] = { dot:point(0, 0) } end)]]
    local seen = kit.play(code):step(20):global "seen"
    assert(seen[10][1] ~= seen[11][1], "the anchor does not move")
    expect.equal(kit.play(code):seek(20):global "seen", seen)
  end)

  for seed = 1, 40 do
    it("in random scene " .. seed, function()
      local s = scene.open("fixtures/random_scene.lua", { args = { seed = seed }, scale = 1 + seed % 2 })
      s:step(4):key("a"):step(5):key("a"):step(7)
      local seen, frame = s:global "seen", s:image():read()
      -- A reload replays the scene and its input in a fresh VM, and draws only the last frame.
      s:reload()
      expect.equal(s:global "seen", seen)
      assert(s:image():read() == frame, "the frames differ")
    end)
  end
end)

it("a frame is the same whether or not it was measured before the stage had its size", function()
  local code = "objects:group {}:world { function() draw.box {} end } %s stage { width = 60 }"
  kit.same(kit.play(code:format "objects:bounds()"):image(), kit.play(code:format ""):image())
end)
