-- The puppet's animations: keys for each path below it.

---Keys that take one field through some values at even steps, and back to the first.
---@param seconds number
---@param field string
---@param values number[]
---@return Keyframe[]
local function cycle(seconds, field, values)
  local keys = {}
  for step = 0, #values do keys[step + 1] = { seconds * step / #values, { [field] = values[step % #values + 1] } } end
  return keys
end

local STRIDE, GREETING = 1.2, 1.2

return {
  walk = {
    ["hips"] = cycle(STRIDE, "y", { -57, -66, -57, -66 }),
    ["hips/near_leg"] = cycle(STRIDE, "rotation", { -32, 0, 26, -18 }),
    ["hips/near_leg/shin"] = cycle(STRIDE, "rotation", { 6, 4, 22, 66 }),
    ["hips/far_leg"] = cycle(STRIDE, "rotation", { 26, -18, -32, 0 }),
    ["hips/far_leg/shin"] = cycle(STRIDE, "rotation", { 22, 66, 6, 4 }),
    ["hips/chest"] = cycle(STRIDE, "rotation", { 6, 2, 6, 2 }),
    ["hips/chest/head"] = cycle(STRIDE, "rotation", { -2, -6, -2, -6 }),
    ["hips/chest/head/antenna"] = cycle(STRIDE, "rotation", { -8, -28, -8, -28 }),
    ["hips/chest/near_arm"] = cycle(STRIDE, "rotation", { 36, -24 }),
    ["hips/chest/near_arm/forearm"] = cycle(STRIDE, "rotation", { -14, -44 }),
  },
  -- It names only the upper body, so the legs walk on.
  wave = {
    ["hips/chest"] = cycle(GREETING, "rotation", { -2, -5 }),
    ["hips/chest/head"] = cycle(GREETING, "rotation", { 4, 10 }),
    ["hips/chest/head/eyes"] = cycle(GREETING, "scale_y", { 0.35, 0.5 }),
    ["hips/chest/near_arm"] = cycle(GREETING, "rotation", { 104, 116, 104, 116 }),
    ["hips/chest/near_arm/forearm"] = cycle(GREETING, "rotation", { 4, 54, 4, 54 }),
  },
}
