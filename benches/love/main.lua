-- The LÖVE side of the workloads: love . WORKLOAD [PNG]. Prints the median milliseconds per frame.
-- luacheck: std luajit+love
local W, H, FRAMES = 1280, 720, 20
local COUNTS = { sprites = 5000, spin = 2000, circles = 2000, strokes = 300, mixed = 2000 }
local g = love.graphics

local state = 1
local function random()
  state = state * 16807 % 2147483647
  return state / 2147483647
end

local function ball()
  local data = love.image.newImageData(32, 32)
  data:mapPixel(function(x, y)
    local edge = 16 - math.sqrt((x - 15.5) ^ 2 + (y - 15.5) ^ 2)
    return x * 8 / 255, y * 8 / 255, 200 / 255, math.max(0, math.min(1, edge / 6))
  end)
  return g.newImage(data)
end

function love.errorhandler(message) io.stderr:write(message, "\n"); os.exit(1) end

function love.load(args)
  local name, all = args[1], {}
  for i = 1, COUNTS[name] do
    local item, p = { x = random() * W, y = random() * H }, { 0, 0 }
    for k = 1, 6 do item[k] = random(); p[k + 2] = item[k] * 400 - 200 end
    item.curve = name == "strokes" and love.math.newBezierCurve(p):render(4)
    all[i] = item
  end
  local sprite = ball()
  local canvas, batch, times = g.newCanvas(W, H), g.newSpriteBatch(sprite, #all, "stream"), {}
  g.setLineWidth(3)
  for f = 0, FRAMES - 1 do
    local start = love.timer.getTime()
    g.setCanvas(canvas)
    g.clear(16 / 255, 16 / 255, 32 / 255)
    batch:clear()
    for i, item in ipairs(all) do
      local x, y = (item.x + 2 * f) % W, (item.y + f) % H
      if name == "sprites" then
        batch:add(math.floor(x), math.floor(y))
      elseif name == "spin" then
        batch:add(x, y, math.rad(item[1] * 360 + 3 * f), 0.75 + item[2], nil, 16, 16)
      elseif name == "mixed" and i % 2 == 1 then
        g.setColor(1, 1, 1)
        g.draw(sprite, math.floor(x), math.floor(y))
      elseif name ~= "strokes" then
        g.setColor(item[4], item[5], item[6], 0.7)
        g.circle("fill", x, y, 4 + 20 * item[1])
      else
        g.setColor(item[4], item[5], item[6])
        g.push(); g.translate(x, y); g.line(item.curve); g.pop()
      end
    end
    g.setColor(1, 1, 1)
    g.draw(batch)
    g.setCanvas()
    canvas:newImageData(1, 1, 0, 0, 1, 1) -- reading a pixel waits for the drawing
    times[f + 1] = (love.timer.getTime() - start) * 1000
    if f == 0 and args[2] then
      local file = assert(io.open(args[2], "wb"))
      file:write(canvas:newImageData():encode("png"):getString())
      file:close()
    end
  end
  table.sort(times)
  print(times[FRAMES / 2])
  love.event.quit()
end
