-- A kinetic title. `split` makes a node of each letter or word, so that each can be tweened on its own.
local INK, PAPER, CORAL, SUN = "#16132b", "#fff6e8", "#ff5d5d", "#ffc94d"
stage { width = 640, height = 360, duration = 5, background = INK }

local card = layers.objects:group { name = "card", color = PAPER }
local disc = layers.underlay:circle { x = 548, y = 96, fill = CORAL }
local ring = layers.underlay:arc { x = 548, y = 96, r = 138, start = 200, sweep = 0, color = SUN, stroke_width = 3 }

---Lets the letters of a line rise from behind its baseline.
---@param text string
---@param y number
---@return TextNode[]
local function rise(text, y)
  local window = card:group { name = text, x = 56, y = y, clip = { -10, 0, 600, 92 } }
  local letters = window:text { text, name = "line", size = 84, weight = 900 }:split("letters")
  for i, letter in ipairs(letters) do
    letter:from(0.7, { y = letter.y + 100, rotation = 25 }, { ease = "out_quart", delay = 0.05 * (i - 1) })
  end
  return letters
end

timer.run(function()
  disc:to(1.2, { r = 120 }, { ease = "out_expo" })
  ring:to(1.6, { sweep = -190 }, { ease = "in_out_cubic" })
  local first = rise("MAKE", 40)
  timer.wait(0.35)
  local second = rise("WORDS", 118)
  timer.wait(0.65)

  local bar = card:rect { name = "bar", x = 52, y = 214, h = 82, radius = 6, fill = SUN }
  timer.wait(bar:to(0.4, { w = 322 }, { ease = "in_out_quart" }))
  local dance = card:text { "DANCE", name = "dance", x = 64, y = 204, size = 84, weight = 900, color = INK }
  local dancers = dance:split("letters")
  for i, letter in ipairs(dancers) do
    local lean = i % 2 == 0 and 9 or -9
    letter:from(0.6, { scale = 0 }, { ease = "out_back", delay = 0.06 * (i - 1) })
      :to(0.25, { rotation = lean, y = letter.y - 5 }, { ease = "in_out_sine", loops = 6, yoyo = true })
  end

  local words = card:text { "one letter at a time", x = 398, y = 274, size = 20, weight = 500 }:split("words")
  for i, word in ipairs(words) do
    word:from(0.5, { opacity = 0, x = word.x + 24 }, { ease = "out_cubic", delay = 0.4 + 0.12 * i })
  end
  timer.wait(2.6)

  for _, line in ipairs { first, second, dancers, words } do
    tween(line, 0.35, { scale = 0, rotation = -40 }, { ease = "in_back", stagger = 0.05 })
  end
  bar:to(0.45, { x = 374, w = 0 }, { ease = "in_out_quart", delay = 0.35 })
  disc:to(0.6, { r = 0 }, { ease = "in_back", delay = 0.25 })
  ring:to(0.7, { start = 10, sweep = 0 }, { ease = "in_out_cubic" })
end)
