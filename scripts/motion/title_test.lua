describe("the kinetic title", function()
  it("raises the letters one after another, to where the layout has them", function()
    local s = scene.open("title.lua")
    local letters = s:find("objects/card/MAKE/line"):children()
    expect.equal(#letters, 4)
    local rest = letters[1].y - 100
    s:at(0.35)
    for i, letter in ipairs(letters) do
      local left = 1 - (0.35 - 0.05 * (i - 1)) / 0.7
      expect.near(letter.y, rest + 100 * left ^ 4, 0.001)
    end
  end)

  it("wipes the bar in, and leaves an empty stage", function()
    local s = scene.open("title.lua"):at(1.2)
    expect.near(s:find("objects/card/bar").w, 322 / 2)
    expect.pixel(s, 52 + 150, 255, "#ffc94d")
    expect.pixel(s, 52 + 170, 255, "#16132b")
    s:at(5)
    for x = 0, 639, 8 do
      for y = 0, 359, 8 do expect.pixel(s, x, y, "#16132b") end
    end
  end)
end)
