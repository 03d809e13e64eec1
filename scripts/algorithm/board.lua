-- What the class sees: the map, the pseudocode, the queue and the commentary. It knows nothing of the algorithm.

local INK, FAINT, PAPER = "#26304a", "#6f7689", "#f7f4ec"
local COLORS = {
  plain = "#d5d2c8", unseen = "#ffffff", queued = "#ffd166", current = "#ff8f6b", settled = "#8ec5f0",
  best = "#3d8bd0", route = "#3ecf9a",
}
local CODE = { -- each line's indent and text
  { 0, "queue the start, at distance 0" },
  { 0, "until the goal is settled:" },
  { 1, "settle u, the nearest in the queue" },
  { 1, "for each road to an unsettled v:" },
  { 2, "if dist(u) + road < dist(v):" },
  { 3, "update dist(v), and queue v" },
  { 0, "walk back from the goal" },
}

---A town's circle, with its letter and the best distance so far.
---@param p { letter: string, paint: string, distance: number? }
function Shape.town(p)
  draw.circle { r = 31, fill = p.paint, stroke = INK, stroke_width = 2.5 }
  draw.text { p.letter, y = -26, size = 15, weight = 600, align = "center", color = INK }
  draw.text { p.distance or "∞", y = -11, size = 26, weight = 700, align = "center", color = INK }
end

---@param p { letter: string, distance: number }
function Shape.ticket(p)
  draw.rect { w = 66, h = 38, radius = 8, fill = COLORS.queued }
  draw.text { ("%s  %g"):format(p.letter, p.distance), x = 33, y = 8, size = 18, weight = 600, align = "center" }
end

local function furniture()
  draw.text { "Dijkstra’s shortest paths", x = 38, y = 24, size = 30, weight = 700 }
  for place, state in ipairs { "unseen", "queued", "current", "settled" } do
    draw.circle { x = place * 100 - 53, y = 80, r = 7, fill = COLORS[state], stroke = INK }
    draw.text { state, x = place * 100 - 40, y = 71, size = 15, color = FAINT }
  end
  draw.rect { x = 590, y = 36, w = 340, h = 284, radius = 14, fill = "white" }
  draw.rect { x = 590, y = 334, w = 340, h = 104, radius = 14, fill = "white" }
  draw.text { "THE ALGORITHM", x = 610, y = 52, size = 13, weight = 700, color = FAINT }
  draw.text { "THE QUEUE, NEAREST FIRST", x = 610, y = 350, size = 13, weight = 700, color = FAINT }
  draw.rect { y = 464, w = 960, h = 76, fill = INK }
end

---@param towns table<string, number[]> Where each lies.
---@param roads [string, string, number][]
---@param pace number
return function(towns, roads, pace)
  local board, quick, EASE = {}, 0.4 / pace, { ease = "out_cubic" }

  layers.background:group { furniture, color = INK }
  local panel = layers.overlay:group { name = "panel", x = 610, color = INK }
  local cursor = panel:rect { x = -10, y = 80, w = 320, h = 30, radius = 7, fill = "#ffe9b3", opacity = 0 }
  for number, line in ipairs(CODE) do panel:text { line[2], x = line[1] * 18, y = 53 + number * 32, size = 17 } end
  local tickets = panel:group { name = "queue", y = 382 }
  local caption = layers.foreground:text { name = "caption", x = 480, y = 488, size = 22, align = "center" }

  local map, lines = layers.objects, {}
  for _, road in ipairs(roads) do
    local a, b = towns[road[1]], towns[road[2]]
    local line = map:line { { a[1], a[2], b[1], b[2] }, stroke = COLORS.plain, stroke_width = 4 }
    lines[road[1] .. road[2]], lines[road[2] .. road[1]] = line, line
    local label = map:group { x = (a[1] + b[1]) / 2, y = (a[2] + b[2]) / 2, order = 2 }
    label:circle { r = 15, fill = PAPER }
    label:text { road[3], y = -11, size = 18, weight = 600, align = "center", color = INK }
  end
  local probe = map:line { { 0, 0, 0, 0 }, stroke = COLORS.current, stroke_width = 8, order = 1, opacity = 0 }
  for letter, at in pairs(towns) do
    map:town { name = letter, letter = letter, x = at[1], y = at[2], paint = COLORS.unseen, order = 3 }
  end

  ---Points at a line of the pseudocode, and waits while a remark is read.
  ---@param line integer?
  ---@param seconds number
  ---@param remark string
  function board.say(line, seconds, remark)
    if line then cursor:to(quick, { y = 48 + line * 32, opacity = 1 }, EASE) end
    caption.text = remark
    timer.wait(seconds / pace)
  end

  ---@param letter string
  ---@param state "queued"|"current"|"settled"|"route"
  ---@param distance? number
  function board.mark_town(letter, state, distance)
    local town = map:find(letter)
    if distance then town.distance, town.scale = distance, 1.3 end
    town:to(quick, { paint = COLORS[state], scale = state == "current" and 1.15 or 1 }, EASE)
  end

  ---@param a string
  ---@param b string
  ---@param state "plain"|"best"|"route"
  function board.mark_road(a, b, state)
    lines[a .. b]:to(quick, { stroke = COLORS[state], stroke_width = ({ plain = 4, best = 7, route = 11 })[state] })
  end

  ---Sends a probe along a road.
  ---@param a string
  ---@param b string
  function board.travel(a, b)
    probe.points, probe.trim, probe.opacity = { towns[a][1], towns[a][2], towns[b][1], towns[b][2] }, { 0, 0 }, 1
    probe:to(2 * quick, { trim = { 0, 1 } }, { ease = "in_out_sine" })
  end

  ---Takes the probe away.
  function board.arrive() probe:to(quick, { opacity = 0 }) end

  ---Slides the tickets into the queue's order.
  ---@param queue string[]
  ---@param distance table<string, number>
  function board.show_queue(queue, distance)
    local leaving = {}
    for _, ticket in ipairs(tickets:children()) do leaving[ticket.name] = ticket end
    for place, letter in ipairs(queue) do
      local x = (place - 1) * 76
      local ticket = leaving[letter] or tickets:ticket { name = letter, letter = letter, x = x + 30, opacity = 0 }
      ticket.distance, leaving[letter] = distance[letter], nil
      ticket:to(quick, { x = x, opacity = 1 }, EASE)
    end
    for _, ticket in pairs(leaving) do
      ticket:to(quick, { x = -20, opacity = 0 }, { on_done = function() ticket:remove() end })
    end
  end

  return board
end
