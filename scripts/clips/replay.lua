-- One scene as three clips: as it is, in slow motion, and rewound.
stage { width = 640, height = 252, duration = 8, background = "#080a14" }

---Plays bounce.lua in a box with a caption.
---@param caption string
---@param fields table
---@return SceneNode
local function panel(caption, fields)
  fields.file, fields.name = "bounce.lua", caption
  local clip = layers.objects:scene(fields)
  layers.overlay:text { caption, x = clip.x + 10, y = clip.y + 8, size = 14 }
  return clip
end

panel("live", { x = 12, y = 12, w = 192, loops = true })
-- The scene has 12 frames a second, and still moves on every frame here.
panel("slow", { x = 216, y = 12, w = 412, h = 228, fit = "cover", speed = 0.25, args = { color = "#7dd8ff" } })

local rewound = panel("rewound", { x = 12, y = 132, w = 192, args = { color = "#ff6157" } })
timer.run(function()
  for _ = 1, 2 do
    timer.wait(rewound)
    timer.wait(rewound:to(2, { time = 0 }, { ease = "in_out_sine" }))
    rewound.time = nil
  end
end)
