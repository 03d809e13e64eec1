describe("the fly-through", function()
  it("takes the camera down its helix, looking at the axis", function()
    local s = scene.open("spiral.lua")
    for _, time in ipairs { 0, 3, 6, 12 } do
      local eased = (1 - math.cos(math.pi * time / 12)) / 2
      local turns = 0.08 + (2 - 2 * 0.08) * eased
      local angle, camera = 2 * math.pi * turns, s:at(time):find("objects/world").camera
      expect.near(camera.position, { 7.6 * math.sin(angle), 1.2 - 1.7 * turns, 7.6 * math.cos(angle) }, 0.01)
      expect.near(camera.target, { 0, -1.7 * 2 * eased, 0 }, 0.001)
    end
  end)

  it("winds the text all the way round the axis", function()
    local world = scene.open("spiral.lua"):find("objects/world")
    local x, _, z, w, _, d = world:find("words"):bounds(world)
    expect.near({ x, z, w, d }, { -3.1, -3.1, 6.2, 6.2 }, 0.15)
  end)
end)
