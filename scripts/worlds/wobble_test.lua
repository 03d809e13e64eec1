describe("the wobbling primitive", function()
  ---Its depth in its own space, which is the thickness of its tube where that is thickest.
  local function thickness(s)
    local jelly = s:find("objects/world/jelly")
    return (select(6, jelly:bounds(jelly)))
  end

  it("is built again as its own field is tweened", function()
    local s = scene.open("wobble.lua")
    expect.near(thickness(s), 2 * 0.4, 0.001)
    expect.near(thickness(s:at(0.05)), 2 * 0.4 * (1 + s:find("objects/world/jelly").wobble), 0.001)
    expect.near(thickness(s:at(1.5)), 2 * 0.4 * (1 + 0.45), 0.001)
    -- Halfway through "in_back", a tween has gone 0.0877 of its way backwards.
    expect.near(thickness(s:at(2.85)), 2 * 0.4 * (1 + 0.45 * 1.0877), 0.001)
    expect.near(thickness(s:at(3)), 2 * 0.4, 0.001)
  end)

  it("shows the backdrop through its hole", function()
    expect.pixel(scene.open("wobble.lua"), 320, 180, "#1f3a63")
  end)
end)
