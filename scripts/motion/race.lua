-- A bar chart race. The figures in harvest.csv are made up: edit them while the window is open.
local rows = asset.load("harvest.csv")
local SECONDS_A_ROW, LEFT, TOP, WIDTH, PITCH = 1, 124, 98, 440, 35
local COLORS = { "#ff6b9d", "#7bd88f", "#4ecdc4", "#d9b382", "#ff9f43", "#b18cff", "#ff6157" }
stage { width = 640, height = 360, duration = #rows * SECONDS_A_ROW + 1, background = "#12162b" }

draw.text { "The greenhouse on the Moon", x = 28, y = 18, size = 26, weight = 750 }
draw.text { "Harvest in kilograms (made-up figures)", x = 28, y = 52, size = 13, color = "#8e97c4" }
local year = layers.underlay:text { rows[1].Year, name = "year", x = 616, y = 268, size = 68, weight = 800,
  align = "right", color = "#394170" }

---@param p { zoom: number }
function Shape.axis(p)
  local step = 10 ^ math.ceil(math.log(40 / p.zoom, 10))
  if step * p.zoom > 160 then step = step / 2 end
  for value = 0, (WIDTH + 40) / p.zoom, step do
    draw.line { { 0, -6, 0, 244 }, x = value * p.zoom, color = "#252b4d" }
    draw.text { value, x = value * p.zoom, y = -22, size = 11, align = "center", color = "#6b74a3" }
  end
end

local axis, bars = layers.background:axis { x = LEFT, y = TOP, zoom = 1 }, {}
for label, value in pairs(rows[1]) do
  if label ~= "Year" then
    local row = layers.objects:group { name = label, x = LEFT, size = 15, color = COLORS[#bars % #COLORS + 1] }
    local bar = { label = label, value = value, row = row, rect = row:rect { w = 0, h = 27, radius = 5 } }
    row:text { label, x = -12, y = 4, weight = 600, align = "right", color = "white" }
    bar.amount = row:text { value, name = "amount", format = "%d", y = 4, weight = 600 }
    local keys = {}
    for i, figures in ipairs(rows) do keys[i] = { (i - 1) * SECONDS_A_ROW, { text = figures[label] } } end
    bar.amount:keys(keys)
    bars[#bars + 1] = bar
  end
end

-- The keys move the amounts. This only scales the chart to the leader, and slides a bar when its rank changes.
timer.frame(function(t)
  for _, bar in ipairs(bars) do bar.value = bar.amount.text end
  table.sort(bars, function(a, b) return a.value > b.value or a.value == b.value and a.label < b.label end)
  local zoom = WIDTH / math.max(bars[1].value, 1)
  axis.zoom = zoom
  for rank, bar in ipairs(bars) do
    bar.rect.w, bar.amount.x = bar.value * zoom, bar.value * zoom + 8
    if bar.rank ~= rank then
      bar.row:to(bar.rank and 0.3 or 0, { y = TOP + (rank - 1) * PITCH }, { ease = "out_cubic" })
      bar.rank, bar.row.order = rank, -rank
    end
  end
  year.text = rows[math.min(#rows, 1 + math.floor(t / SECONDS_A_ROW))].Year
end)
