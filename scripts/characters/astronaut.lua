-- The puppet's drawing. Each part is a group that turns about its joint, and each limb hangs straight down.

local SUIT, FAR_SUIT, TRIM, FAR_TRIM, OUTLINE = "#f4f1ea", "#b9bdd3", "#ff7a45", "#c65a3c", "#262347"

---@param parent GroupNode
---@param length number
---@param width number
---@param color string
local function sleeve(parent, length, width, color)
  parent:rect { x = -width / 2, y = -width / 2, w = width, h = length + width, radius = width / 2, fill = color }
end

---@param hips GroupNode
---@param name string
---@param x number
---@param suit string
---@param trim string
local function add_leg(hips, name, x, suit, trim)
  local thigh = hips:group { name = name, x = x }
  local shin = thigh:group { name = "shin", y = 26 }
  sleeve(shin, 22, 20, suit)
  shin:path { "M-11 20 H9 Q22 22 22 32 Q22 36 18 36 H-8 Q-12 36 -12 32 Z", fill = trim }
  sleeve(thigh, 26, 23, suit)
end

---@param chest GroupNode
---@param name string
---@param x number
---@param suit string
---@param trim string
local function add_arm(chest, name, x, suit, trim)
  local arm = chest:group { name = name, x = x, y = -44 }
  local forearm = arm:group { name = "forearm", y = 30 }
  sleeve(forearm, 24, 16, suit)
  -- The hand's origin is just past the glove, where it would hold something.
  local hand = forearm:group { name = "hand", y = 48, fill = trim }
  hand:circle { x = 9, y = -18, r = 6 }
  hand:circle { y = -16, r = 10 }
  sleeve(arm, 30, 19, suit)
end

---@param chest GroupNode
local function add_head(chest)
  local head = chest:group { name = "head", y = -56 }
  local antenna = head:group { name = "antenna", x = -14, y = -68, rotation = -15 }
  antenna:line { { 0, 0, 0, -22 }, stroke = FAR_SUIT }
  antenna:circle { y = -25, r = 6, fill = TRIM }
  head:circle { y = -34, r = 41, fill = SUIT }
  head:circle { x = -29, y = -31, r = 8, fill = TRIM }
  head:rect { x = -15, y = -57, w = 58, h = 47, radius = 22, fill = "#33306b" }
  head:arc { x = 9, y = -34, r = 17, start = 195, sweep = 55, stroke = "#ffffff55", stroke_width = 4 }
  local eyes = head:group { name = "eyes", x = 18, y = -36, fill = "#8ff0ff", stroke = "none" }
  eyes:ellipse { x = -9, rx = 3.5, ry = 6 }
  eyes:ellipse { x = 11, rx = 3.5, ry = 6 }
  head:arc { x = 19, y = -28, r = 8, start = 35, sweep = 110, stroke = "#8ff0ff" }
end

---An astronaut who faces right, with the soles at (x, y).
---@param parent GroupNode
---@param x number
---@param y number
---@return GroupNode
return function(parent, x, y)
  local puppet = parent:group { name = "astronaut", x = x, y = y, stroke = OUTLINE, stroke_width = 3, cap = "round" }
  local hips = puppet:group { name = "hips", y = -62 }
  add_leg(hips, "far_leg", 7, FAR_SUIT, FAR_TRIM)
  add_leg(hips, "near_leg", -7, SUIT, TRIM)
  local chest = hips:group { name = "chest" }
  add_arm(chest, "far_arm", 18, FAR_SUIT, FAR_TRIM)
  chest:rect { x = -47, y = -56, w = 30, h = 48, radius = 9, fill = FAR_SUIT }
  chest:rect { x = -26, y = -62, w = 52, h = 70, radius = 21, fill = SUIT }
  chest:rect { x = 4, y = -38, w = 22, h = 16, radius = 4, fill = "#33306b" }
  chest:circle { x = 11, y = -30, r = 2.5, fill = "#8ff0ff", stroke = "none" }
  chest:circle { x = 19, y = -30, r = 2.5, fill = "#ffd666", stroke = "none" }
  add_head(chest)
  add_arm(chest, "near_arm", -14, SUIT, TRIM)
  return puppet
end
