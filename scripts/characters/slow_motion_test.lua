describe("the slow-motion jump", function()
  it("slows the jumper to a tenth, while the caption runs on", function()
    local s = scene.open("slow_motion.lua")
    local before = s:at(1.5):find("objects/world/jumper").x
    expect.near(s:at(2.5):find("objects/world/jumper").x - before, 260 / 10)
    expect.near(s:find("foreground/caption").text, 2.5)
  end)

  it("lands it later by the time that was lost, for any fps", function()
    -- Two ramps of 0.4 s lose 0.45 of their length, and the 2 s between them 0.9.
    local lost = 2 * 0.4 * 0.45 + 2 * 0.9
    for _, fps in ipairs { 2, 60 } do
      local s = scene.open("slow_motion.lua", { fps = fps }):at(4)
      expect.near(s:find("objects/world/jumper").x, 60 + 260 * (4 - lost))
      expect.pixel(s:at(4.5), 580, 260, "#ff6157")
    end
  end)
end)
