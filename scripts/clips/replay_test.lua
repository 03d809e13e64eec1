describe("the replay", function()
  it("gives each clip its own time", function()
    local s = scene.open("replay.lua"):at(3)
    expect.near(s:find("objects/live").time, 1)
    expect.near(s:find("objects/slow").time, 0.75)
    expect.near(s:find("objects/rewound").time, 1)
    expect.near(s:at(4.5):find("objects/rewound").time, 0.5)
  end)

  it("shows the ball where it is at that time, in each clip's colour", function()
    local s, scale = scene.open("replay.lua"):at(3), 192 / 320
    expect.pixel(s, 12 + 160 * scale, 12 + 40 * scale, "#ffcf7d")
    expect.pixel(s, 12 + 160 * scale, 132 + 40 * scale, "#ff6157")
  end)

  it("moves the slow ball on every frame", function()
    local replay = scene.source [[ layers.objects:scene { "bounce.lua", speed = 0.25 } ]]
    local redrawn = replay:step(10):stats().pixels_redrawn
    for frame = 1, 10 do assert(redrawn[frame + 1] > 0) end
  end)
end)
