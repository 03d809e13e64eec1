-- A bar chart race. The figures in harvest.csv are made up: edit them while the window is open.
local rows = asset.load("harvest.csv")
local SECONDS_A_ROW, LEFT, TOP, WIDTH, PITCH = 1, 124, 98, 440, 35
local COLORS = { "#ff6b9d", "#7bd88f", "#4ecdc4", "#d9b382", "#ff9f43", "#b18cff", "#ff6157" }
stage { width = 640, height = 360, duration = #rows * SECONDS_A_ROW + 1, background = "#12162b" }

draw.text { "The greenhouse on the Moon", x = 28, y = 18, size = 26, weight = 750 }
draw.text { "Harvest in kilograms (made-up figures)", x = 28, y = 52, size = 13, color = "#8e97c4" }
local year = layers.underlay:text { rows[1].Year, name = "year", x = 616, y = 268, size = 68, weight = 800,
  align = "right", color = "#394170" }

---@param p { label: string, value: number, zoom: number }
function Shape.bar(p)
  local w = p.value * p.zoom
  draw.rect { w = w, h = 27, radius = 5 }
  draw.text { p.label, x = -12, y = 4, size = 15, weight = 600, align = "right", color = "white" }
  draw.text { p.value, format = "%d", x = w + 8, y = 4, size = 15, weight = 600 }
end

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
    local bar = layers.objects:bar { name = label, label = label, value = value, zoom = 1, x = LEFT,
      color = COLORS[#bars % #COLORS + 1] }
    local keys = {}
    for i, row in ipairs(rows) do keys[i] = { (i - 1) * SECONDS_A_ROW, { value = row[label] } } end
    bar:keys(keys)
    bars[#bars + 1] = bar
  end
end

-- The keys move the values. This only scales the chart to the leader, and slides a bar when its rank changes.
timer.frame(function(t)
  table.sort(bars, function(a, b) return a.value > b.value or a.value == b.value and a.name < b.name end)
  axis.zoom = WIDTH / math.max(bars[1].value, 1)
  for rank, bar in ipairs(bars) do
    bar.zoom = axis.zoom
    if bar.rank ~= rank then
      bar:to(bar.rank and 0.3 or 0, { y = TOP + (rank - 1) * PITCH }, { ease = "out_cubic" })
      bar.rank, bar.order = rank, -rank
    end
  end
  year.text = rows[math.min(#rows, 1 + math.floor(t / SECONDS_A_ROW))].Year
end)
