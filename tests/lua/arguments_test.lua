-- Arguments that a call has no use for.

local kit = require "kit"

describe("options are an error, with their line, for", function()
  for _, call in ipairs {
    "objects:rect { w = 2, h = 2 }:snapshot { scale = 2 }",
    "objects:children { scale = 2 }",
    "objects:rect {}:remove { scale = 2 }",
    "objects:rect {}:hit(1, 1, { scale = 2 })",
    "objects:rect {}:to(1, {}, {}, { scale = 2 })",
    "objects:text { 'a' }:split('words', { scale = 2 })",
    "objects:batch { image.new(1, 1) }:add(0, 0, 0, 1, 1, false, false, { scale = 2 })",
    "image.new(1, 1):copy { scale = 2 }",
    "image.new(1, 1):draw(print, { scale = 2 })",
    "path.new('M0 0 L1 1', { scale = 2 })",
    "path.sample(function(t) return t, t, t end, 4, { scale = 2 })",
    "display.define(print, nil, { scale = 2 })",
    "draw.push { scale = 2 }",
    "timer.after(1, print):cancel { scale = 2 }",
    "Ease.linear(0, { scale = 2 })",
  } do
    it(call, function()
      local message = kit.fails("\n" .. call, "takes no options here, but was given 'scale'")
      assert(message:find("source.lua:2:", 1, true), message)
    end)
  end
end)

describe("an API function takes", function()
  it("the surplus results of another call", function()
    local node = layers.objects:rect { name = "a_b", w = 9, h = 9 }
    assert(layers.objects:find(("a b"):gsub(" ", "_")) == node)
    assert(node:hit(path.new "M1 1 L3 3":at(0.5)))
    node:move_to(assert(layers.overlay, "no layer"))
    node:remove()
  end)

  it("the index and list that a library passes to a callback", function()
    local nodes = { layers.objects:rect {}, layers.objects:rect {} }
    for index, node in ipairs(nodes) do Node.remove(node, index, nodes) end
    expect.equal(nodes[2].parent, nil)
  end)

  it("the event of a callback", function()
    expect.equal(kit.play "input.on('key', os.clock)":key "a":step().frame, 1)
  end)
end)
