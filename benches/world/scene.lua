-- 105 turning balls of 960 lit, textured triangles each: 100,800 in all. love/main.lua draws the same picture.
-- moonreel bench benches/world/scene.lua --set antialias=true|false
stage { width = 1280, height = 720, fps = 60, duration = 2, background = "#101020" }

local COLUMNS, ROWS = 15, 7

local texture = image.new(256, 256)
for y = 0, 255 do
  for x = 0, 255 do
    texture:set(x, y, { x, y, (x // 32 + y // 32) % 2 * 255 })
  end
end

local world = layers.objects:world {
  w = 1280,
  h = 720,
  camera = { position = { 0, 0, 10.5 }, target = { 0, 0, 0 }, fov = 45 },
  ambient = 0.25,
  antialias = stage.args.antialias ~= "false",
}
world:light { direction = { 1, -1, -2 }, color = "white" }

for index = 0, COLUMNS * ROWS - 1 do
  local ball = world:ball {
    r = 0.55,
    steps = 32,
    texture = texture,
    x = index % COLUMNS - (COLUMNS - 1) / 2,
    y = (index // COLUMNS - (ROWS - 1) / 2) * 1.2,
    rotation_y = index * 10,
  }
  ball:to(2, { rotation_y = index * 10 + 120 })
end
