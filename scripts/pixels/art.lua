-- The backdrop that these scenes share: a lake at dusk, in hard-edged shapes and bit patterns.

local art = {}

art.sky = { "#1d1b3f", "#3b2a5e", "#6b3a75", "#ab4c78", "#e2706b", "#f9a66c" } -- bands of 22 pixels, from the top
art.lake = "#2c2a5a"

local QUARTER = { 0x88, 0x22, 0x88, 0x22, 0x88, 0x22, 0x88, 0x22 }
local HALF = { 0xaa, 0x55, 0xaa, 0x55, 0xaa, 0x55, 0xaa, 0x55 }

---@param x number
---@param foot number
---@param height number
local function pine(x, foot, height)
  for tier = 0, 3 do
    local top, half = foot - height * (1 - tier * 0.2), height * (0.1 + tier * 0.045)
    draw.polygon { { x, top, x + half, top + height * 0.36, x - half, top + height * 0.36 } }
  end
  draw.rect { x = x - 1, y = foot - 4, w = 2, h = 12 }
end

---Draws the lake, 320 by 200.
function art.dusk()
  draw.push()
  draw.style { antialias = false }
  for band, color in ipairs(art.sky) do
    local y = (band - 1) * 22
    draw.rect { y = y - 8, w = 320, h = 4, fill = paint.pattern { rows = QUARTER, on = color } }
    draw.rect { y = y - 4, w = 320, h = 4, fill = paint.pattern { rows = HALF, on = color } }
    draw.rect { y = y, w = 320, h = 30, fill = color }
  end
  for star = 1, 40 do
    draw.rect { x = star * star * 37 % 317, y = 2 + star * star * 11 % 53, w = 1, h = 1, fill = "#c9b8e8" }
  end
  draw.circle { x = 200, y = 108, r = 31, fill = paint.pattern { rows = QUARTER, on = "#ffe9a8" } }
  draw.circle { x = 200, y = 108, r = 24, fill = "#ffe9a8" }

  draw.path { "M0 104L30 84L46 94L82 66L124 104L140 98L186 128L226 122L270 90L288 102L320 82V140H0Z", fill = "#7d4479" }
  draw.path { "M82 66L124 104L104 98L108 112L86 88L90 82ZM270 90L250 104L262 102L256 116L272 100Z", fill = "#b5597b" }
  draw.path { "M0 118L36 108L84 124L112 118L170 136L240 134L290 116L320 122V140H0Z", fill = "#4a3066" }

  draw.rect { y = 140, w = 320, h = 60, fill = art.lake }
  draw.rect { y = 140, w = 320, h = 12, fill = paint.pattern { rows = QUARTER, on = "#6b3a75" } }
  draw.rect { y = 140, w = 320, h = 5, fill = paint.pattern { rows = HALF, on = "#ab4c78" } }
  for ripple = 0, 11 do
    local half = 26 - ripple * 2 + ripple * 7 % 5
    local color = ripple < 4 and "#ffe9a8" or ripple < 8 and "#f9a66c" or "#e2706b"
    draw.rect { x = 200 - half + ripple * 5 % 7 - 3, y = 141 + ripple * 4, w = half * 2, h = 1, fill = color }
  end

  draw.style { color = "#12102a" }
  draw.path { "M0 172Q50 170 110 200H0ZM320 182Q284 184 256 200H320Z" }
  pine(14, 172, 74)
  pine(42, 176, 52)
  pine(63, 182, 32)
  pine(306, 182, 46)
  draw.pop()
end

return art
