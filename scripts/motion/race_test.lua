describe("the bar chart race", function()
  local s
  before_each(function() s = scene.open("race.lua") end)

  it("moves evenly from one row of the file to the next", function()
    s:at(2.5)
    expect.near(s:find("objects/Tomatoes/amount").text, (61 + 104) / 2)
    expect.equal(s:find("underlay/year").text, 2082)
  end)

  it("ranks the bars by the first row, and in the end by the last", function()
    for rank, name in ipairs { "Potatoes", "Radishes", "Lettuce", "Tomatoes", "Peas", "Chillies", "Pumpkins" } do
      expect.near(s:find("objects/" .. name).y, 98 + 35 * (rank - 1))
    end
    s:at(9)
    for rank, name in ipairs { "Pumpkins", "Tomatoes", "Chillies", "Potatoes", "Peas", "Lettuce", "Radishes" } do
      expect.near(s:find("objects/" .. name).y, 98 + 35 * (rank - 1))
    end
  end)

  it("scales the bars to the leader", function()
    local tip, y = 124 + 440 * 331 / 402, 98 + 35 + 13
    expect.pixel(s:at(9), tip - 2, y, "#ff6157")
    expect.pixel(s, tip + 2, y, "#12162b")
  end)
end)
