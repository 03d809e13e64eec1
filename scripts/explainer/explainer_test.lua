describe("the explainer", function()
  local ORBIT_STARTS = 3 + 3 + 1.3

  it("shows from Earth what the Moon's place in its orbit gives", function()
    local s = scene.open("explainer.lua")
    for _, stop in ipairs {
      { step = 2, name = "First quarter", x = 370, y = 282 + 128 },
      { step = 4, name = "Full moon", x = 370 + 128, y = 282 },
      { step = 6, name = "Last quarter", x = 370, y = 282 - 128 },
    } do
      s:at(ORBIT_STARTS + stop.step + 0.1)
      local moon = s:find("objects/moon")
      expect.near({ moon.x, moon.y }, { stop.x, stop.y })
      expect.equal(moon.phase, 0.75, "seen from above, the half towards the Sun is always the lit one")
      expect.equal(s:find("objects/view/label").text, stop.name)
      expect.near(s:find("objects/view/day").text, 29.5 * stop.step / 8)
      expect.pixel(s, 780 - 20, 264, stop.step >= 4 and "#fff3d6" or "#2a3060")
      expect.pixel(s, 780 + 20, 264, stop.step <= 4 and "#fff3d6" or "#2a3060")
    end
  end)

  it("lights (1 - cos) / 2 of the Moon's width", function()
    for eighth = 0, 7 do
      local s = scene.source("draw.moon { x = 100, y = 100, r = 100, phase = " .. eighth / 8 .. " }")
      local lit = 0
      for x = 0, 199 do lit = lit + (s:pixel(x, 100) > 128 and 1 or 0) end
      expect.near(lit, 200 * (1 - math.cos(2 * math.pi * eighth / 8)) / 2, 1)
    end
  end)

  it("rings a bell on each phase, highest at the full moon", function()
    local times, starts = {}, {}
    for _, played in ipairs(scene.open("explainer.lua"):at(ORBIT_STARTS + 7.5):sounds()) do
      if played.file == "bells.wav" and played.time > 6 then
        times[#times + 1], starts[#starts + 1] = played.time - ORBIT_STARTS, played.start
      end
    end
    expect.near(times, { 0, 1, 2, 3, 4, 5, 6, 7 })
    expect.near(starts, { 0, 0.8, 1.6, 2.4, 3.2, 2.4, 1.6, 0.8 })
  end)
end)
