-- A logo that draws itself on: `trim` says which part of a stroke shows, and it tweens like any other field.
local GOLD, ICE = "#ffcf7d", "#8fe3e0"
stage { width = 640, height = 360, duration = 5, background = "#0d1f2d" }

local logo = layers.objects:group { name = "logo", x = 320, y = 146, stroke_width = 4, cap = "round", join = "round" }

---Draws a path on, with a spark at the tip of the pen.
---@param name string
---@param d string
---@param color string
---@param start number
---@param seconds number
---@return PathNode
local function pen(name, d, color, start, seconds)
  local line = logo:path { d, name = name, stroke = color, trim = { 0, 0 } }
  timer.after(start, function()
    local spark = logo:circle { r = 4, fill = "white", filters = { { "glow", radius = 6, color = color } } }
    line:to(seconds, { trim = { 0, 1 } }, { ease = "in_out_cubic" })
    spark:follow(d, seconds, { ease = "in_out_cubic" }):to(0.2, { scale = 0 })
  end)
  return line
end

pen("ring", "M0-104A104 104 0 0 1 0 104A104 104 0 0 1 0-104Z", GOLD, 0, 1.6)
pen("peaks", "M-99 30L-42-40L-2 10L28-20L82 30", ICE, 0.5, 1.3)
pen("snow", "M-60-18L-49-9L-41-19L-32-9L-24-17", ICE, 1.3, 0.5)
pen("shore", "M-99 30H99", GOLD, 0.9, 0.9)
for i, half in ipairs { 64, 48, 24 } do
  pen("wave" .. i, ("M%d %d q8-7 16 0"):format(-half, 32 + 17 * i) .. ("t16 0"):rep(half // 8 - 1), ICE, 1 + 0.2 * i, 1)
end
local moon = pen("moon", "M30-80A21 21 0 1 0 54-52A19 19 0 0 1 30-80Z", GOLD, 1.5, 0.9)
moon.fill = GOLD .. "00"
moon:to(0.6, { fill = GOLD }, { delay = 2.3 })

-- Letters have outlines too, so the name is drawn in the same way and then filled.
local name = layers.objects:text { "STILL WATER", x = 320, y = 272, size = 38, weight = 600, align = "center",
  stroke = GOLD, fill = "#fff6e800", trim = { 0, 0 } }
tween(name:split("letters"), 1, { trim = { 0, 1 } }, { delay = 1.6, stagger = 0.06, ease = "in_out_sine" })
name:to(0.7, { fill = "#fff6e8", stroke = GOLD .. "00" }, { delay = 3 })
layers.objects:to(0.4, { opacity = 0 }, { delay = 4.6 })
