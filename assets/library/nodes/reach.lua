-- Inverse kinematics. Each bone is measured in its parent's space, where a change of `rotation` is a true turn, so the
-- bones and all above them may be scaled, skewed or flipped.
--
-- The outermost bone can always point the limb at the target. So the other joints only have to give the limb the right
-- length: they bend from straight, all by the same angle, which is found by bisection.

---How `reach` turns the bones. It is read on every frame, so `bend` and `weight` can be changed or tweened in it.
---@class ReachOptions
---@field bones? integer How many parents turn. Default: `2`.
---@field bend? number With 1 the joints bend clockwise, and with -1 anticlockwise. A flip mirrors that. Default: `1`.
---@field weight? number From 0, which leaves the bones as they are animated, to 1. Default: `1`.

---@class moonreel.Bone
---@field node any
---@field matrix number[] From its own space to its parent's, for a direction.
---@field tip number[] From its pivot to the next joint, in its own space.
---@field straight number The turn, in radians, that puts it in line with the bone above.
---@field turn number In radians.

local SCAN_STEPS, BISECTIONS, REFINEMENTS = 16, 40, 60
local KEYS = { bones = true, bend = true, weight = true }

---The point of the stage about which a node turns.
---@param node any
---@return number?, number?
local function pivot_of(node)
  local ok, origin, anchor = pcall(function() return node.origin, node.anchor end) -- a solid has neither
  if ok and origin then return node:point(origin[1], origin[2]) end
  if ok and anchor and node.parent then return node.parent:point(node.x, node.y) end
  return node:point()
end

---@param target any
---@return number?, number?
local function place_of(target)
  if getmetatable(target) == "node" then
    if target:is_removed() then return nil end
    return pivot_of(target)
  end
  local x, y
  if type(target) == "table" then x, y = target.x or target[1], target.y or target[2] end
  if type(x) ~= "number" or type(y) ~= "number" or x * 0 ~= 0 or y * 0 ~= 0 then
    error("reach: the target has to be a node, or a point {x, y} of the stage")
  end
  return x, y
end

---The step from one point of the stage to another, in a node's space. Nil if that is scaled to nothing.
---@param space Node
---@param from number[]
---@param to number[]
---@return number[]?
local function step_in(space, from, to)
  local x0, y0 = space:to_local(from[1], from[2])
  local x1, y1 = space:to_local(to[1], to[2])
  return x0 and x1 and { x1 - x0, y1 - y0 }
end

---@param matrix number[]
---@param x number
---@param y number
---@return number, number
local function apply(matrix, x, y) return matrix[1] * x + matrix[3] * y, matrix[2] * x + matrix[4] * y end

---The bones from the innermost out, and the pivot of the last. Nil if one is scaled to nothing.
---@param node Node
---@param parents any[]
---@return moonreel.Bone[]?, number[]?
local function measure(node, parents)
  local bones, joint = {}, { pivot_of(node) }
  for index, parent in ipairs(parents) do
    local pivot, origin = { pivot_of(parent) }, { parent:point(0, 0) }
    local across = step_in(parent.parent, origin, { parent:point(1, 0) })
    local down = step_in(parent.parent, origin, { parent:point(0, 1) })
    local tip = step_in(parent, pivot, joint)
    if not (across and down and tip) then return nil end
    bones[index] = { node = parent, matrix = { across[1], across[2], down[1], down[2] }, tip = tip, turn = 0 }
    joint = pivot
  end
  for index = 1, #bones - 1 do
    local bone, above = bones[index], bones[index + 1]
    local x, y = apply(bone.matrix, bone.tip[1], bone.tip[2])
    bone.straight = math.atan(above.tip[2], above.tip[1]) - math.atan(y, x)
  end
  return bones, joint
end

---From the pivot of bone `last` to the limb's end, in the space of that bone's parent.
---@param bones moonreel.Bone[]
---@param last integer
---@return number, number
local function span(bones, last)
  local x, y = 0, 0
  for index = 1, last do
    local bone = bones[index]
    local sin, cos = math.sin(bone.turn), math.cos(bone.turn)
    x, y = apply(bone.matrix, x + bone.tip[1], y + bone.tip[2])
    x, y = x * cos - y * sin, x * sin + y * cos
  end
  return x, y
end

---@param bones moonreel.Bone[]
---@return number
local function length_of(bones)
  local x, y = span(bones, #bones)
  return math.sqrt(x * x + y * y)
end

---Bones of unlike lengths may not fold far enough at one angle. This goes on by turning one joint at a time.
---@param bones moonreel.Bone[]
---@param distance number
local function fold_further(bones, distance)
  local step = math.pi / 8
  for _ = 1, REFINEMENTS do
    local miss = math.abs(length_of(bones) - distance)
    local miss_before = miss
    for index = 1, #bones - 1 do
      local bone = bones[index]
      for _, change in ipairs { step, -step } do
        bone.turn = bone.turn + change
        local new_miss = math.abs(length_of(bones) - distance)
        if new_miss < miss then miss = new_miss else bone.turn = bone.turn - change end
      end
    end
    if miss == miss_before then step = step / 2 end
  end
end

---Bends the joints until the limb is `distance` long, or as near to that as it can be.
---@param bones moonreel.Bone[]
---@param distance number
---@param sign number
local function bend_to(bones, distance, sign)
  local function length_at(angle)
    for index = 1, #bones - 1 do bones[index].turn = bones[index].straight + sign * angle end
    return length_of(bones)
  end
  if length_at(0) <= distance then return end
  -- At this angle, bones of one length close a ring.
  local most = 2 * math.pi / #bones
  for step = 1, SCAN_STEPS do
    local low, high = most * (step - 1) / SCAN_STEPS, most * step / SCAN_STEPS
    if length_at(high) <= distance then
      for _ = 1, BISECTIONS do
        local middle = (low + high) / 2
        if length_at(middle) > distance then low = middle else high = middle end
      end
      return
    end
  end
  fold_further(bones, distance)
end

---@param options any
---@param key string
---@param least number
---@param most number
---@param default number
---@return number
local function option(options, key, least, most, default)
  local value = options[key] or default
  if type(value) ~= "number" or not (value >= least and value <= most) then
    error(string.format("reach: '%s' has to be a number from %g to %g, not %s", key, least, most, tostring(value)))
  end
  return value
end

---The nodes that turn, from the innermost out. A layer is none.
---@param node any
---@param count number
---@return any[]
local function parents_of(node, count)
  local parents, top = {}, node
  while #parents < count and top.parent and top.parent.parent do
    top = top.parent
    parents[#parents + 1] = top
  end
  if #parents < count then
    local message = "reach: bones = %d needs as many parents below the layer, but %s has %d: the outermost node is %s"
    error(string.format(message, count, tostring(node), #parents, tostring(top)))
  end
  return parents
end

---@param node Node
---@param target any
---@param options any
local function turn_bones(node, target, options)
  local weight = option(options, "weight", -1, 2, 1) -- an ease may overshoot
  local sign = option(options, "bend", -1, 1, 1) < 0 and -1 or 1
  local parents = parents_of(node, options.bones or 2)
  local goal = { place_of(target) }
  if weight <= 0 or not goal[1] then return end
  local bones, pivot = measure(node, parents)
  local wanted = bones and step_in(parents[#parents].parent, pivot --[[@as number[] ]], goal)
  if not (bones and wanted) then return end

  if #bones > 1 then bend_to(bones, math.sqrt(wanted[1] ^ 2 + wanted[2] ^ 2), sign) end
  local x, y = span(bones, #bones)
  bones[#bones].turn = math.atan(wanted[2], wanted[1]) - math.atan(y, x)
  for _, bone in ipairs(bones) do
    local shortest = (math.deg(bone.turn) + 180) % 360 - 180
    bone.node:override { rotation = bone.node.rotation + math.min(weight, 1) * shortest }
  end
end

---Turns its parents on every frame, over their tweens and poses, so that its origin meets a node or a point of the
---stage. A target that is too far away straightens the limb. Cancelling the handle gives the parents back.
---@param target Node|number[]|{ x: number, y: number }
---@param options? ReachOptions
---@return Handle
function Node:reach(target, options)
  options = options or {}
  if type(options) ~= "table" then error("reach: the options are a table, such as { bones = 2 }") end
  for key in pairs(options) do
    if not KEYS[key] then
      error(string.format("reach: unknown key '%s'; it is one of: bones, bend, weight", tostring(key)))
    end
  end
  if option(options, "bones", 1, 32, 2) % 1 ~= 0 then error("reach: 'bones' has to be a whole number") end
  option(options, "bend", -1, 1, 1)
  option(options, "weight", 0, 1, 1)
  parents_of(self, options.bones or 2)[1]:to_local(0, 0) -- which fails in a world
  place_of(target)

  -- It has no owner, so that the limb still reaches while its group's time stands still.
  local handle
  handle = timer.frame(function()
    if self:is_removed() then handle:cancel() else turn_bones(self, target, options) end
  end, { last = true })
  return handle
end
