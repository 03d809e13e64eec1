-- A scene is the same picture at every scale.
local kit = require "kit"

local function frame(code, scale)
  return scene.source("stage { width = 320, height = 64 } " .. code, { scale = scale }):image()
end

---Expects each pixel of a frame to be the mean of those that it becomes at a larger scale.
local function same_at(scale, code, tolerance)
  local small, large = frame(code, 1), frame(code, scale)
  local means = image.new(320, 64):map(function(x, y)
    local sums = { 0, 0, 0 }
    for index = 0, scale * scale - 1 do
      local channels = { large:get(x * scale + index % scale, y * scale + index // scale) }
      for i = 1, 3 do sums[i] = sums[i] + channels[i] / scale ^ 2 end
    end
    return sums
  end)
  kit.same(means, small, tolerance)
end

describe("at another scale,", function()
  it("a shadow lands in the same place", function()
    local code = "draw.rect { x = 8, w = 20, h = 20, filters = { { 'shadow', x = 200, radius = 3, color = 'red' } } }"
    expect.pixel(frame(code, 4), 4 * 218, 4 * 14, "red", 1)
    same_at(4, code, 4)
  end)

  it("a blur and a glow are as strong", function()
    same_at(4, "draw.rect { x = -900, y = -900, w = 1000, h = 2000, filters = { { 'blur', radius = 200 } } }", 2)
    same_at(4, "draw.rect { x = -300, y = -99, w = 340, h = 300, filters = { { 'glow', radius = 150 } } }", 3)
    same_at(3, "draw.rect { x = 900, y = -900, w = 900, h = 2000, filters = { { 'blur', 300 }, { 'blur', 300 } } }", 2)
  end)

  local patterned = [[
    local fill = paint.pattern { { 240, 120, 60, 30, 15, 135, 195, 225 }, "red", "blue", phase_x = 3, phase_y = 1 }
    draw.rect { w = 320, h = 64, fill = fill }]]

  it("a pattern's bits are the stage's pixels", function()
    same_at(3, patterned, 0)
    same_at(4, patterned, 0)
  end)

  it("a pattern's bits are mixed where they share a pixel", function()
    local columns = "draw.rect { w = 320, h = 64, fill = paint.pattern { { 128, 128, 128, 128, 128, 128, 128, 128 } } }"
    local img = frame(columns, 1.5)
    expect.near({ img:get(12, 5), (img:get(13, 5)), (img:get(14, 5)) }, { 255, 128, 0 }, 1)
    expect.near(frame(columns, 0.25):get(2, 5), 64, 1)
  end)

  it("dashes, hairlines and gradients cover the same", function()
    same_at(4, [[
      draw.line { { 4, 8, 300, 8 }, dash = { 5, 3 }, stroke_width = 2 }
      draw.line { { 4, 20.3, 300, 20.3 }, stroke_width = 0.2 }
      draw.rect { y = 30, w = 320, h = 30, fill = paint.linear { x2 = 320, stops = { "red", "blue" } } }]], 2)
  end)

  it("a stroke in sampled colours keeps its ink", function()
    local code = [[
      local function wave(t) return 10 + 300 * t, 32 + 20 * math.sin(6 * t), %s end
      draw.path { path.sample(wave, 50), stroke = "white", fill = "none" }]]
    kit.same(frame(code:format "'white'", 0.25), frame(code:format "nil", 0.25), 1)
  end)

  it("a world stays sharp, however much it is magnified", function()
    local world = [[
      local function world()
        local function content() draw.plane { x = 1, y = -1, w = 2, h = 2, lit = false } end
        draw.world { content, w = 320, h = 64, camera = { ortho = 4 } }
      end
      display.define("world", world)
      display.bake("world", "baked") ]]
    -- The plane's top left corner is at the stage's centre.
    for _, code in ipairs {
      "world() stage.camera.zoom = 900",
      "draw.list { 'baked' } stage.camera.zoom = 20",
      "draw.group { world, x = 160 - 160 * 500, scale_x = 500 }",
    } do
      local img = frame(world .. code, 2)
      expect.equal({ img:get(319, 70), (img:get(320, 70)), (img:get(330, 63)), (img:get(330, 64)) }, { 0, 255, 0, 255 })
    end
  end)

  it("filters that cannot be drawn are refused, with their place", function()
    kit.fails("\n objects:rect { w = 9, h = 9, filters = { { 'blur', radius = 1e9 } } }", ":2: these filters spread")
    kit.fails([[local group = objects
      for _ = 1, 9 do group = group:group { filters = { { "glow", radius = 100 } } } end
      group:rect { w = 9, h = 9 }]], ":2: these filters spread")
  end)
end)

it("a morph of a square that is written the other way keeps its area", function()
  local s = scene.source [[
    stage { width = 100, height = 100, fps = 8, background = "transparent" }
    layers.objects:path { "M10 10H90V90H10Z" }:to(1, { d = "M10 10V90H90V10Z" })]]
  for _ = 1, 8 do expect.equal(kit.area(s:step():image()), 6400) end
end)
