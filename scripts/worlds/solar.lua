-- A solar system of nested groups: turning a group carries all that is in it, so a moon needs no trigonometry.
local YEAR = 12
stage { width = 640, height = 360, duration = YEAR, background = "#070818" }

for _ = 1, 220 do
  layers.background:circle { x = math.random(640), y = math.random(360), r = 0.3 + math.random() ^ 4,
    opacity = 0.2 + 0.6 * math.random() }
end
local world = layers.objects:world { name = "world", ambient = 0.3,
  camera = { position = { 0, 8.5, 16.5 }, target = { 0, -1.4, 0 }, fov = 36 } }
world:light { color = "#fff1d6", intensity = 1.2 }
world:light { direction = { 0, -1, -1 }, color = "#8f9bff", intensity = 0.35 }
world:ball { name = "sun", r = 1.25, color = "#ffe9a8", lit = false }
local sun_x, sun_y = world:project(0, 0, 0)
layers.background:circle { x = sun_x, y = sun_y, r = 170,
  fill = paint.radial { r = 170, stops = { { 0.2, "#ffb14a" }, { 0.33, "#e0603a70" }, { 1, "#5a2a8000" } } } }

---A texture of bands and blotches.
---@param low string
---@param high string
---@param across number How much it changes from west to east: 0 gives plain stripes.
---@return Image
local function skin(low, high, across)
  local seed = math.random(100)
  return image.new(128, 64):map(function(x, y)
    local angle = x / 128 * 2 * math.pi
    return math.noise(seed + across * math.cos(angle), across * math.sin(angle), y / 6) > 0.55 and high or low
  end)
end

---A flat ring, as a list that is drawn in the plane of the orbits.
---@param p { inner: number, outer: number }
function Shape.ring(p)
  draw.surface { steps = { 96, 1 }, lit = false, double_sided = true, function(u, v)
    local r = p.inner + (p.outer - p.inner) * v
    return r * math.cos(2 * math.pi * u), 0, r * math.sin(2 * math.pi * u)
  end }
end

---Puts a body in orbit about `parent`, and returns the group that travels with it.
---@param parent Container
---@param p { name: string, distance: number, r: number, laps: integer, start: number, texture: Image }
---@return GroupNode
local function orbit(parent, p)
  parent:ring { inner = p.distance - 0.02, outer = p.distance + 0.02, color = "#8f9bff", opacity = 0.5 }
  local arm = parent:group { name = p.name, rotation_y = p.start }
  arm:to(YEAR, { rotation_y = p.start + 360 * p.laps })
  local body = arm:group { name = "body", x = p.distance }
  body:ball { r = p.r, texture = p.texture, steps = 32 }:to(YEAR, { rotation_y = 720 })
  return body
end

local rock = skin("#d8d4cf", "#9a958f", 2)
orbit(world, { name = "ember", distance = 2.3, r = 0.3, laps = 4, start = 200,
  texture = skin("#ff8a5c", "#b8472f", 2) })
local home = orbit(world, { name = "home", distance = 4.3, r = 0.6, laps = 2, start = -20,
  texture = skin("#2f7fe0", "#6fd07a", 2.2) })
orbit(home, { name = "moon", distance = 1.05, r = 0.17, laps = 6, start = 0, texture = rock })
local giant = orbit(world, { name = "giant", distance = 7.4, r = 0.9, laps = 1, start = 180,
  texture = skin("#f2d3a0", "#c98f5a", 0.25) })
local tilted = giant:group { rotation_x = -12 }
tilted:ring { inner = 1.15, outer = 1.45, color = "#e8c99a", opacity = 0.85 }
tilted:ring { inner = 1.5, outer = 1.7, color = "#b99a78", opacity = 0.7 }
orbit(tilted, { name = "moon", distance = 2, r = 0.14, laps = 4, start = 90, texture = rock })
