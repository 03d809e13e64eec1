it("moves", function()
  expect.pixel(scene.open("scene.lua"):at(1), 320, 180, "tomato")
end)
