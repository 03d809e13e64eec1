-- Run this with `moonreel test`.
it("drops the ball onto the floor in a second", function()
  local s = scene.open("scene.lua")
  s:at(1)
  expect.near(s:find("objects/ball").y, 270)
  expect.pixel(s, 320, 270, "tomato")
end)
