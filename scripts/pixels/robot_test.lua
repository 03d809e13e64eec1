--- A point turned clockwise about the origin, and then moved.
local function placed(x, y, degrees, to_x, to_y)
  local sin, cos = math.sin(math.rad(degrees)), math.cos(math.rad(degrees))
  return to_x + x * cos - y * sin, to_y + x * sin + y * cos
end

--- From 0 to 1 and back, each in `leg` seconds.
local function sway(t, leg) return (1 - math.cos(t / leg * math.pi)) / 2 end

for _, frame in ipairs { 0, 10, 45, 60, 100 } do
  it("has its shoulders on the torso, and its hands at the arms' ends, on frame " .. frame, function()
    local s, t = scene.open("robot.lua"):seek(frame), frame / 60
    local lean, hips, swing = -15 + 30 * sway(t, 1), 66 + 4 * sway(t, 0.25), -40 + 80 * sway(t, 1)
    for name, side in pairs { left_arm = 1, right_arm = -1 } do
      local arm, x, y = s:find("objects/robot/" .. name), placed(-12 * side, -20, lean, 80, hips)
      expect.near({ arm.x, arm.y }, { x, y }, 0.001)
      expect.pixel(s, x, y, "#ffc93c", 0)
      local upper = side * 75 + swing
      x, y = placed(0, 12, upper + side * 50 + swing, placed(0, 11, upper, x, y))
      expect.pixel(s, x, y, "#e8505b", 0)
    end
    local head = s:find("objects/robot/head")
    expect.near({ head.x, head.y }, { placed(0, -24, lean, 80, hips) }, 0.001)
  end)
end
