-- Twenty blits a frame, of a 512x512 picture with random alpha onto an opaque 1280x720 one. --set option=NAME
stage { width = 1, height = 1, duration = 0.5 }

-- "to_indexed_" before an option's name draws onto a palette of 256 colours instead, and "opaque_" before that makes
-- the picture opaque, so that it is converted and not also blended.
local name, opaque = (stage.args.option or "over"):gsub("^opaque_", "")
local onto_palette = name:find "^to_indexed"
local option = name:gsub("^to_indexed_?", "")
local random = math.random
local palette = {}
for index = 1, 256 do palette[index] = { random(2, 255), random(2, 255), random(2, 255) } end

local source = image.new(512, 512, { palette = option == "from_indexed" and palette or nil })
source:map(function(x, y)
  if option == "from_indexed" then return (x + y) % 256 end
  return x // 2, y // 2, 128, opaque > 0 and 255 or random(0, 255)
end)
local target = image.new(1280, 720, { palette = onto_palette and palette or nil })
target:clear "navy"

local OPTIONS = {
  key = { key = "black" },
  tint = { tint = "orange" },
  opacity = { opacity = 0.5 },
  invert = { invert = true },
  mask = { mask = source:copy() },
  clip = { clip = "M0 0 L700 0 L600 600 L0 700 Z" },
  from_indexed = {},
  [""] = {},
  new_palette = {},
  ordered = { dither = "ordered" },
}
local blit = OPTIONS[option] or { blend = option }
blit.x, blit.y = 100, 100

timer.frame(function()
  for _ = 1, 20 do
    -- What was learnt about the old palette is of no use for the new one.
    if option == "new_palette" then target:cycle(0, 255) end
    target:blit(source, blit)
  end
end)
