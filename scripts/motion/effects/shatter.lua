-- Breaks any 2D display list into flying pieces, like a pane of glass that is struck at (x, y):
--   timer.effect(2, "shatter", { list = "sign", x = 320, y = 180 })

---@class Shard
---@field list integer What it shows, about its own middle.
---@field x number
---@field y number
---@field dx number
---@field dy number
---@field spin number

---@class ShatterArgs
---@field list string|integer
---@field x number
---@field y number
---@field force? number Pixels a second, for the pieces nearest to the blow; 260 by default.
---@field gravity? number Pixels a second squared; 420 by default.
---@field shards? Shard[] Kept here from the effect's start to its end.

local RAYS, RINGS = 14, 6

---The corners of a web of cracks, by ring and then by ray. The last ring lies well beyond `reach`.
---@param args ShatterArgs
---@param reach number
---@return number[][][]
local function cracks(args, reach)
  local web = {}
  for ring = 0, RINGS do web[ring] = {} end
  for ray = 1, RAYS do
    local angle = (ray + 0.6 * math.random()) / RAYS * 2 * math.pi
    for ring = 0, RINGS do
      local r = reach * (ring / RINGS) ^ 1.3 * (1.1 + 0.2 * math.random())
      web[ring][ray] = { args.x + r * math.cos(angle), args.y + r * math.sin(angle) }
    end
  end
  return web
end

---What the list draws now, as paths, each with its bounds.
---@param list string|integer
---@return { fields: table, box: number[] }[]
local function pieces_of(list)
  local pieces = {}
  for i, fields in ipairs(display.capture(list)) do
    fields.d = path.new(fields.d)
    local x, y, w, h = fields.d:bounds()
    local margin = 2 * (fields.stroke_width or 0)
    pieces[i] = { fields = fields, box = { x - margin, y - margin, x + w + margin, y + h + margin } }
  end
  return pieces
end

---@param args ShatterArgs
---@return Shard[]
local function cut(args)
  local left, top, width, height = display.bounds(args.list)
  local reach = math.sqrt(math.max(args.x - left, left + width - args.x) ^ 2
    + math.max(args.y - top, top + height - args.y) ^ 2)
  local web, pieces, shards = cracks(args, reach), pieces_of(args.list), {}
  for ring = 1, RINGS do
    for ray = 1, RAYS do
      local after = ray % RAYS + 1
      local a, b, c, d = web[ring - 1][ray], web[ring][ray], web[ring][after], web[ring - 1][after]
      local outline = path.new(("M%f %fL%f %fL%f %fL%f %fZ"):format(a[1], a[2], b[1], b[2], c[1], c[2], d[1], d[2]))
      local x, y, w, h = outline:bounds()
      local mid_x, mid_y = x + w / 2, y + h / 2
      local list = display.define(function()
        draw.group { x = -mid_x, y = -mid_y, clip = outline, function()
          for _, piece in ipairs(pieces) do
            local box = piece.box
            if box[1] < x + w and box[3] > x and box[2] < y + h and box[4] > y then draw.path(piece.fields) end
          end
        end }
      end)
      local angle = math.atan(mid_y - args.y, mid_x - args.x)
      local speed = (args.force or 260) * (1 - 0.08 * ring) * (0.7 + 0.3 * math.random())
      shards[#shards + 1] = { list = list, x = mid_x, y = mid_y, dx = speed * math.cos(angle),
        dy = speed * math.sin(angle), spin = math.random(-200, 200) }
    end
  end
  return shards
end

---@param e Progress
---@param args ShatterArgs
return function(e, args)
  if e.phase == "start" then args.shards = cut(args) end
  local t = e.elapsed
  local fall = (args.gravity or 420) * t * t / 2
  for _, shard in ipairs(args.shards) do
    if e.phase == "end" then
      display.delete(shard.list)
    else
      draw.list { shard.list, x = shard.x + shard.dx * t, y = shard.y + shard.dy * t + fall,
        rotation = shard.spin * t, scale_x = math.cos(shard.spin * t / 90), opacity = 1 - e.progress ^ 4 }
    end
  end
end
