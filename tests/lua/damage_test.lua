-- Random scenes, randomly edited: a frame that was redrawn in parts has the bytes of one that was drawn whole.

local RANDOM_SCENE = [==[
stage { width = 200, height = 150, seed = tonumber(stage.args.seed), background = stage.args.background }
local random = math.random
local function between(least, most) return least + random() * (most - least) end
local function pick(list) return list[random(#list)] end
local function color() return { random(2, 255), random(2, 255), random(2, 255), pick { 255, 255, 120 } } end
local function place(limit) return random(2) == 1 and random(-20, limit) or between(-20, limit) end

local photo = image.new(24, 16):map(function() return color() end)
local indexed = image.new(12, 12, { palette = { "red", "#00ff0080", "blue", "gold" } })
indexed:map(function() return random(0, 3) end)
local cells = sheet.grid(photo, 8, 8)

local function any_paint()
  return pick {
    color(), color(), color(), paint.linear { x2 = 30, y2 = 9, stops = { color(), color() } },
    paint.radial { r = 20, stops = { color(), "transparent" } }, paint.image { photo, rotation = 20 },
    paint.pattern { { 240, 120, 60, 30, 15, 135, 195, 225 }, phase_x = random(8) },
  }
end

local function define(name)
  local fill, r = color(), between(2, 14)
  display.define(name, function()
    draw.circle { r = r, fill = fill }
    draw.image { indexed, x = r }
    if name == "outer" then draw.list { "inner", y = 20, rotation = r * 9 } end
  end)
end
define "inner"
define "outer"

function Shape.blob(p) draw.ellipse { rx = p.girth or 9, ry = 6, stroke = "white", fill = "teal" } end

local KINDS = {
  rect = function() return { w = between(-30, 40), h = random(30), radius = pick { 0, 0, 5 }, fill = any_paint() } end,
  circle = function() return { r = between(0.2, 30), fill = any_paint() } end,
  arc = function() return { r = 15, sweep = between(20, 340), stroke_width = 3, arrow = "end" } end,
  line = function() return { { 0, 0, 900, between(0, 900), 20, 40 }, dash = { 5, 3 }, antialias = random(2) == 1 } end,
  path = function() return { "M0 0 C40 0 0 40 30 30 Z", stroke = color(), trim = { 0, random() } } end,
  image = function() return { pick { photo, indexed }, smooth = random(2) == 1, tint = color() } end,
  sprite = function() return { cells, fps = 20, flip_x = random(2) == 1 } end,
  text = function() return { "Moon", size = between(8, 30), fill = any_paint() } end,
  svg = function() return { "fixtures/damage.svg", w = between(10, 60) } end,
  list = function() return { pick { "inner", "outer" } } end,
  batch = function() return { photo, items = { { 0, 0 }, { 30, 9, 40, 1.5 }, { -20, 30 } } } end,
  particles = function() return { rate = 40, life = 0.2, colors = { color(), "transparent" } } end,
  world = function() return { function() draw.ball { steps = 8, texture = photo } end, w = 40, h = 30 } end,
  blob = function() return {} end,
  group = function() return {} end,
}
local names = { "group", "group", "circle", "circle" }
for name in pairs(KINDS) do names[#names + 1] = name end

local nodes, groups = {}, { layers.background, layers.objects, layers.overlay, layers.foreground }
local function alive(node) return node.parent ~= nil end
local function any_group()
  local group = pick(groups)
  return alive(group) and group or pick { layers.underlay, layers.objects }
end

local function add()
  local kind = pick(names)
  local fields, parent = KINDS[kind](), any_group()
  fields.x, fields.y, fields.data = place(200), place(150), kind
  if alive(parent) then fields.x, fields.y = fields.x / 4, fields.y / 4 end
  nodes[#nodes + 1] = parent[kind](parent, fields)
  if kind == "group" then groups[#groups + 1] = nodes[#nodes] end
end

local NODE_EDITS = {
  function(node) node.x, node.y = place(200), place(150) end,
  function(node) node.x = node.x + pick { 1, 0.3 } end,
  function(node) node:to(0.1, { y = place(150), rotation = pick { 0, 90, between(0, 360) } }) end,
  function(node) node.scale = pick { 1, 0, -1, between(0.1, 4) } end,
  function(node) node.opacity = pick { 0, 1, random() } end,
  function(node) node.visible = not node.visible end,
  function(node) node.order = random(-3, 3) end,
  function(node) node.color = color() end,
  function(node) node.anchor = { random(), random() } end,
  function(node) node.blend = pick { "over", "add", "xor", "multiply", "difference", "hue" } end,
  function(node) node.clip = pick { false, { 0, 0, 14.5, 20 }, "M-9 -9 L30 0 L0 30 Z" } end,
  function(node) node.mask = pick { false, photo, "inner" } end,
  function(node)
    local shadow = { "shadow", x = between(-9, 9), radius = between(0, 3) }
    node.filters = pick { false, { { "blur", between(0, 5) } }, { shadow }, { { "glow", 2 }, shadow } }
  end,
  function(node)
    if node.data == "group" then return end
    local far = { "shadow", x = pick { -300.5, 280 }, y = between(-9, 9), radius = pick { 0, 2, 100 } }
    node.filters, node.scale = pick { { far }, { { "glow", 95, strength = 40 }, { "blur", 1 } } }, 1
    node.x = node.x - far.x * random(0, 1)
  end,
  function(node) node:remove() end,
  function(node) pcall(node.move_to, node, any_group()) end,
  function(node)
    if node.data == "batch" then node:set(random(3), between(-40, 40), place(40), pick { 0, 33 }) end
    if node.data == "blob" then node.girth = between(1, 20) end
    if node.data == "text" then node.text = random(1000) end
  end,
}
local SCENE_EDITS = {
  add,
  function() define(pick { "inner", "outer" }) end,
  function() photo:set(random(0, 23), random(0, 15), color()) end,
  function() indexed:cycle(0, 3) end,
  function() indexed:set_color(random(0, 3), color()) end,
  function() stage.camera = { x = between(80, 120), zoom = pick { 1, 1.3 }, rotation = pick { 0, 10 } } end,
  function() draw.circle { x = place(200), y = place(150), r = 5 } end,
}

-- A still bottom, which comes to be kept as a bitmap.
for _ = 1, 12 do layers.background:circle { x = place(200), y = place(150), r = 20, fill = color() } end
for _ = 1, 25 do add() end
timer.frame(function()
  for _ = 1, random(0, 2) do
    local node = pick(nodes)
    if random(6) == 1 then pick(SCENE_EDITS)() elseif alive(node) then pick(NODE_EDITS)(node) end
  end
end)
]==]

describe("damage tracking", function()
  it("gives the bytes of a full redraw, with caches and without room for them", function()
    local partial_frames = 0
    for seed = 1, 24 do
      local args = { seed = seed, background = seed % 2 == 0 and "transparent" or "navy" }
      local whole = scene.source(RANDOM_SCENE, { args = args, full_redraw = true })
      local parts = scene.source(RANDOM_SCENE, { args = args, memory = seed % 4 == 0 and 1 or nil })
      for frame = 1, 50 do
        if parts:step():image():read() ~= whole:step():image():read() then
          error(("seed %d differs on frame %d"):format(seed, frame))
        end
      end
      for _, pixels in ipairs(parts:stats().pixels_redrawn) do
        if pixels > 0 and pixels < 200 * 150 then partial_frames = partial_frames + 1 end
      end
    end
    assert(partial_frames > 400, "too few frames were redrawn in parts: " .. partial_frames)
  end)

  it("draws nothing for a still scene, and keeps far changes apart", function()
    local s = scene.source [[
      local a, b = layers.objects:rect { w = 10, h = 10 }, layers.objects:rect { x = 600, y = 300, w = 10, h = 10 }
      timer.after(3 / 60, function() a.x, b.y = 4, 305 end)
    ]]
    expect.equal(s:step(4):stats().pixels_redrawn, { 640 * 360, 0, 0, 14 * 10 + 10 * 15, 0 })
  end)
end)
