-- 200 puppets of 15 parts, each of which mixes two animations in every part. puppets.py times it.
stage { width = 1280, height = 720, duration = 10 }

local LIMBS = { "head", "left_arm", "right_arm", "left_leg", "right_leg" }

---Keys that swing each of the 15 parts by so many degrees, in so many seconds.
---@param degrees number
---@param seconds number
---@return table
local function swing(degrees, seconds)
  local animation = {}
  for index, limb in ipairs(LIMBS) do
    for _, path in ipairs { limb, limb .. "/middle", limb .. "/middle/tip" } do
      local rest = path == limb and 72 * index or 0
      animation[path] = {
        { 0, { rotation = rest - degrees } },
        { seconds / 2, { rotation = rest + degrees } },
        { seconds, { rotation = rest - degrees } },
      }
    end
  end
  return animation
end

---@param parent GroupNode
---@param name string
---@param x number
---@return GroupNode
local function part(parent, name, x)
  return parent:group { function() draw.rect { y = -1, w = 9, h = 2 } end, name = name, x = x }
end

local walk, wave = swing(20, 1), swing(50, 0.7)
for index = 0, 199 do
  local puppet = layers.objects:group { x = 32 + index % 20 * 64, y = 36 + index // 20 * 72 }
  for _, limb in ipairs(LIMBS) do part(part(part(puppet, limb, 0), "middle", 9), "tip", 9) end
  puppet:play(walk, { loops = true, start = index / 200, ease = "smooth" })
  puppet:play(wave, { loops = true, weight = 0.4, ease = "smooth" })
end
