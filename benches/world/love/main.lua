-- The picture of ../scene.lua, drawn by OpenGL: Mesa's llvmpipe where there is no GPU.
-- xvfb-run -a love benches/world/love MSAA [PNG]
-- MSAA is 0 or 4. Prints the median milliseconds per frame, and saves frame 0 as PNG.

local WIDTH, HEIGHT, FRAMES = 1280, 720, 120
local COLUMNS, ROWS, RADIUS, STEPS = 15, 7, 0.55, 32

local SHADER = [[
varying vec3 normal;

#ifdef VERTEX
uniform vec2 focus;
uniform vec3 ball; // x, y and the angle about y

vec4 position(mat4 unused, vec4 vertex) {
  float s = sin(ball.z), c = cos(ball.z);
  vec3 turned = vec3(c * vertex.x + s * vertex.z, vertex.y, c * vertex.z - s * vertex.x);
  normal = turned;
  vec3 view = turned + vec3(ball.xy, -10.5);
  // Depth runs from 1 to infinity.
  return vec4(view.xy * focus, -view.z - 2.0, -view.z);
}
#endif

#ifdef PIXEL
vec4 effect(vec4 color, Image image, vec2 uv, vec2 pixel) {
  float light = 0.25 + max(0.0, dot(normalize(normal), normalize(vec3(-1.0, 1.0, 2.0))));
  return vec4(Texel(image, uv).rgb * light, 1.0);
}
#endif
]]

---@return table texture
local function new_texture()
  local pixels = love.image.newImageData(256, 256)
  pixels:mapPixel(function(x, y)
    return x / 255, y / 255, (math.floor(x / 32) + math.floor(y / 32)) % 2, 1
  end)
  local texture = love.graphics.newImage(pixels, { mipmaps = true })
  texture:setMipmapFilter("linear")
  return texture
end

---The triangles of Moonreel's ball.
---@return table mesh
local function new_ball()
  local bands = STEPS / 2
  local vertices, indices = {}, {}
  for band = 0, bands do
    for step = 0, STEPS do
      local u, v = step / STEPS, 1 - band / bands
      local reach = -RADIUS * math.sin(v * math.pi)
      local x, z = reach * math.sin(2 * math.pi * u), reach * math.cos(2 * math.pi * u)
      vertices[#vertices + 1] = { x, RADIUS * math.cos(v * math.pi), z, u, v }
    end
  end
  local function triangle(a, b, c)
    indices[#indices + 1], indices[#indices + 2], indices[#indices + 3] = a, b, c
  end
  for band = 0, bands - 1 do
    for step = 1, STEPS do
      local below, above = band * (STEPS + 1) + step, (band + 1) * (STEPS + 1) + step
      if band > 0 then
        triangle(below, below + 1, above + 1)
      end
      if band < bands - 1 then
        triangle(below, above + 1, above)
      end
    end
  end
  local format = { { "VertexPosition", "float", 3 }, { "VertexTexCoord", "float", 2 } }
  local mesh = love.graphics.newMesh(format, vertices, "triangles", "static")
  mesh:setVertexMap(indices)
  mesh:setTexture(new_texture())
  return mesh
end

---@param canvas table
---@param shader table
---@param ball table
---@param frame integer
local function draw(canvas, shader, ball, frame)
  love.graphics.setCanvas { canvas, depth = true }
  love.graphics.clear(16 / 255, 16 / 255, 32 / 255, 1)
  love.graphics.setDepthMode("lequal", true)
  for index = 0, COLUMNS * ROWS - 1 do
    local x, y = index % COLUMNS - (COLUMNS - 1) / 2, (math.floor(index / COLUMNS) - (ROWS - 1) / 2) * 1.2
    shader:send("ball", { x, y, math.rad(index * 10 + frame) })
    love.graphics.draw(ball)
  end
  love.graphics.setCanvas()
  -- Reading one pixel waits until the frame is drawn, without the cost of copying it.
  canvas:newImageData(1, 1, 0, 0, 1, 1):release()
end

---@param args string[]
local function measure(args)
  local msaa = assert(tonumber(args[1]), "usage: love benches/world/love MSAA [PNG]")
  local canvas = love.graphics.newCanvas(WIDTH, HEIGHT, { msaa = msaa })
  assert(canvas:getMSAA() == msaa, ("MSAA must be one that the driver has, such as %d"):format(canvas:getMSAA()))
  local shader, ball = love.graphics.newShader(SHADER), new_ball()
  local focus = 1 / math.tan(math.rad(45 / 2))
  -- A canvas is upside down, which LÖVE also allows for in the winding of faces.
  shader:send("focus", { focus * HEIGHT / WIDTH, -focus })
  love.graphics.setShader(shader)
  love.graphics.setMeshCullMode("back")
  love.graphics.setBlendMode("none")

  draw(canvas, shader, ball, 0)
  if args[2] then
    local file = assert(io.open(args[2], "wb"))
    file:write(canvas:newImageData():encode("png"):getString())
    file:close()
  end
  local times = {}
  for frame = 0, FRAMES - 1 do
    local start = love.timer.getTime()
    draw(canvas, shader, ball, frame)
    times[#times + 1] = (love.timer.getTime() - start) * 1000
  end
  table.sort(times)
  print(("%.3f"):format(times[FRAMES / 2]))
end

---@param args string[]
function love.load(args)
  local ok, fault = pcall(measure, args)
  if not ok then
    io.stderr:write(tostring(fault), "\n")
  end
  love.event.quit(ok and 0 or 1)
end
