-- Tweened nodes, for how time and memory grow. --set count=N; with --set churn=true, ten come and go on every frame.
stage { width = 1280, height = 720, duration = 0.5 }
local random = math.random

---@return CircleNode
local function add()
  local node = layers.objects:circle { x = random(1280), y = random(720), r = 2, fill = { random(2, 255), 160, 220 } }
  node:to(1 + random(), { x = random(1280), y = random(720) }, { ease = "in_out_sine", loops = true, yoyo = true })
  return node
end

for _ = 1, tonumber(stage.args.count or 1000) do add() end

if stage.args.churn then
  timer.frame(function()
    for _ = 1, 10 do
      local node = add()
      timer.after(0.1, function() node:remove() end)
    end
  end)
end
