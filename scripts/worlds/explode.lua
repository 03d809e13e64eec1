-- A textured ball bursts into its own triangles, which `display.capture` hands back, and gathers itself again.
stage { width = 640, height = 360, duration = 4, background = "#100d24" }
layers.background:rect { w = 640, h = 360,
  fill = paint.radial { x = 320, y = 180, r = 380, stops = { "#33276b", "#100d24" } } }

local stripes = image.new(256, 128)
stripes:draw(function()
  for i, color in ipairs { "#ff5d73", "#fff3d6", "#2ec4d6", "#ffc94d", "#ff5d73", "#fff3d6", "#2ec4d6", "#ffc94d" } do
    draw.rect { x = 32 * (i - 1), w = 32, h = 128, fill = color }
    draw.circle { x = 32 * i - 16, y = 64, r = 9, fill = "#2a2160" }
  end
end)
display.define("ball", function() draw.ball { r = 1, steps = 24, texture = stripes } end)

local world = layers.objects:world { name = "world", ambient = 0.5, camera = { position = { 0, 0, 6 } } }
world:light { direction = { 1, -1, -1.5 }, intensity = 0.7 }
local ball = world:group { name = "ball", rotation_x = 20, specular = 0.4, double_sided = true }
ball:to(4, { rotation_y = 360 })
ball:ball { name = "core", r = 0.4, color = "#fff3d6", lit = false }

for _, piece in ipairs(display.capture("ball")) do
  for _, triangle in ipairs(piece.triangles) do
    -- Each triangle becomes a mesh about its own middle, so that it tumbles about that.
    local a, b, c = table.unpack(triangle)
    local x, y, z = (a.x + b.x + c.x) / 3, (a.y + b.y + c.y) / 3, (a.z + b.z + c.z) / 3
    local corners = {}
    for i, v in ipairs(triangle) do corners[i] = { v.x - x, v.y - y, v.z - z, uv = v.uv, normal = v.normal } end
    local far = 1.5 + 1.3 * math.random()
    ball:mesh { triangles = { corners }, texture = piece.texture, x = x, y = y, z = z }
      :to(1.4, { x = x * far, y = y * far, z = z * far, rotation_x = math.random(-200, 200),
        rotation_z = math.random(-200, 200) }, { delay = 0.6 + 0.15 * (1 - y), ease = "out_quart" })
      :to(1.2, { x = x, y = y, z = z, rotation_x = 0, rotation_z = 0 }, { ease = "in_out_quart" })
  end
end
