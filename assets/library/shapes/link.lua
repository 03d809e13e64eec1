---A line between two nodes, which follows them. It aims at their centres, and stops short of their edges.
---@class LinkFields: PrimitiveFields
---@field [1] Node|number[] Where it starts: a node, or a point `{x, y}`.
---@field [2] Node|number[] Where it ends.
---@field gap? number The space that it leaves at a node. Default: `4`.

---@class LinkNode: PrimitiveNode, LinkFields
local link = {}

---@param value any
---@return boolean
local function is_node(value) return getmetatable(value) == "node" end

---The centre, width and height of one of the ends.
---@param p table
---@param index integer
---@param space Node
---@return { x: number, y: number, w: number, h: number }
local function box_of(p, index, space)
  local given = p[index]
  if is_node(given) then
    local x, y, w, h = given:bounds(space)
    return { x = x + w / 2, y = y + h / 2, w = w, h = h }
  end
  if type(given) ~= "table" or type(given[1]) ~= "number" or type(given[2]) ~= "number" then
    error(string.format("item %d has to be a node or a point {x, y}, as in { a, b }", index))
  end
  return { x = given[1], y = given[2], w = 0, h = 0 }
end

---How far a node reaches from its centre, in a direction.
---@param node Node
---@param box { x: number, y: number, w: number, h: number }
---@param dx number
---@param dy number
---@param space Node
---@return number
local function reach(node, box, dx, dy, space)
  -- Its farthest point in that direction is exact for a circle, and the edge of its bounds for a rectangle.
  local start, _, length = node:bounds(space, math.deg(math.atan(dy, dx)))
  local distance = start + length - (box.x * dx + box.y * dy)
  if dx ~= 0 then distance = math.min(distance, box.w / 2 / math.abs(dx)) end
  if dy ~= 0 then distance = math.min(distance, box.h / 2 / math.abs(dy)) end
  return distance
end

---@param p table
---@param node? Node
function link.draw(p, node)
  local a, b = p[1], p[2]
  local gap = p.gap or 4
  if type(gap) ~= "number" then error("'gap' has to be a number") end
  if is_node(a) and a:is_removed() or is_node(b) and b:is_removed() then return end

  local space = node or layers.objects
  local from = box_of(p, 1, space)
  local to = box_of(p, 2, space)
  local length = math.sqrt((to.x - from.x) ^ 2 + (to.y - from.y) ^ 2)
  if length == 0 then return end
  local dx, dy = (to.x - from.x) / length, (to.y - from.y) / length
  local start = is_node(a) and reach(a, from, dx, dy, space) + gap or 0
  local stop = length - (is_node(b) and reach(b, to, -dx, -dy, space) + gap or 0)
  if start < stop then
    draw.line { { from.x + start * dx, from.y + start * dy, from.x + stop * dx, from.y + stop * dy } }
  end
end

return link
