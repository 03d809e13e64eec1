describe("shatter", function()
  local SQUARE = [[
    stage { width = 200, height = 200 }
    display.define("square", function()
      draw.rect { x = 60, y = 60, w = 40, h = 80, fill = "red" }
      draw.rect { x = 100, y = 60, w = 40, h = 80, fill = "blue" }
    end)
    timer.effect(1, "shatter", { list = "square", x = 100, y = 100, force = 60, gravity = 0 })
  ]]

  it("starts with pieces that add up to the list", function()
    local s, red, blue = scene.source(SQUARE), 0, 0
    for y = 0, 199 do
      for x = 0, 199 do
        local r, _, b = s:pixel(x, y)
        red, blue = red + r / 255, blue + b / 255
      end
    end
    -- The cracks show as faint lines, which take a little away.
    expect.near({ red, blue }, { 40 * 80, 40 * 80 }, 0.08 * 40 * 80)
  end)

  it("clears the place of the blow, and leaves nothing behind", function()
    local s = scene.source(SQUARE):at(0.5)
    expect.pixel(s, 100, 100, "black")
    expect.equal(#s:find("effects"):children(), 1)
    expect.equal(#s:at(1.1):find("effects"):children(), 0)
  end)

  it("takes the sign's place when the stone lands", function()
    local s = scene.open("shatter.lua"):at(1)
    expect.pixel(s, 320, 102, "white") -- the sign's border
    expect.equal(s:at(1.5):find("objects/sign"), nil)
    expect.pixel(s:at(1.7), 300, 170, "#14122b")
  end)
end)
