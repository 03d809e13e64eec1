local kit = require "kit"
local play, fails, box, area = kit.play, kit.fails, kit.box, kit.area

---A parallel view from +z, at 10 pixels a unit, with the origin at (20, 20).
local function viewed(content, fields)
  fields = fields or { lit = false }
  fields.content, fields.w, fields.h, fields.camera = content, 40, 40, fields.camera or { ortho = 4 }
  return kit.shape("world", fields)
end

local function solid(kind, fields) return viewed(function() draw[kind](fields) end) end

local triangle = { { 0, 0, 0 }, { 1, 0, 0 }, { 0, 1, 0 } }

describe("a world", function()
  it("projects to stage pixels, with y up and a vertical fov", function()
    local world = layers.objects:world {
      x = 10, y = 20, w = 200, h = 100, camera = { position = { 0, 0, 10 }, target = { 0, 0, 0 }, fov = 90 },
    }
    expect.near({ world:project(4, 2, 0) }, { 130, 60 }, 1e-3)
    expect.near({ world:project(4, 2, 5) }, { 150, 50 }, 1e-3)
    expect.equal(world:project(0, 0, 11), nil)
    world.camera = { position = { 10, 0, 0 }, ortho = 10 }
    expect.near({ world:project(3, 1, 2) }, { 90, 60 }, 1e-3)
  end)

  it("tells which points are in view", function()
    -- At 10 from the camera, the view is 40 wide and 20 high.
    local world = layers.objects:world { w = 200, h = 100, camera = { position = { 0, 0, 10 }, fov = 90 } }
    local points = { { 19.9, 0, 0 }, { 20.1, 0, 0 }, { 0, -9.9, 0 }, { 0, -10.1, 0 }, { 0, 0, 11 }, { 39, 0, -10 } }
    expect.equal(world:in_view(points), { 1, 3, 6 })
    world.camera = { position = { 0, 0, 10 }, ortho = 20 }
    expect.equal(world:in_view(points), { 1, 3 })
    expect.equal(world:in_view {}, {})
  end)

  it("tells which nodes are in view, by any part of them", function()
    local world = layers.objects:world { w = 100, h = 100, camera = { position = { 0, 0, 10 }, fov = 90 } }
    local moved = world:group { x = 100 }
    expect.equal(world:in_view {
      world:plane { x = 10.9, w = 2 },
      world:plane { x = 11.1, w = 2 },
      world:plane { w = 500, h = 500 },
      world:plane { z = 11, w = 500, h = 500 },
      moved:box { x = -100, visible = false },
      world:plane { x = 10, w = 8, clip_planes = { { 1, 0, 0, -1 } } },
      world:plane { x = 12, y = 12, w = 20, h = 0.1, rotation_z = -45 },
      world:light {},
      moved,
    }, { 1, 3, 5, 8 })
  end)

  it("tells what is in view as things are at that time", function()
    local s = play [[
      local world = objects:world { camera = { position = { 0, 0, 10 }, fov = 90 } }
      local parent = world:group {}
      local ball = parent:ball {}
      parent:to(1, { x = 100 })
      world.camera:to(1, { position = { 100, 0, 10 }, target = { 100, 0, 0 } })
      timer.after(0.55, function() seen = world:in_view { { 0, 0, 0 }, ball, { 55, 0, 0 } } end) ]]
    expect.equal(s:seek(6):global "seen", { 2, 3 })
  end)

  it("refuses to look for what is not in it", function()
    fails([[ objects:world {}:in_view { objects:rect {} } ]], "not in this world")
    fails([[ objects:world {}:in_view { { 1, 2 } } ]], "3")
  end)

  it("draws where it projects", function()
    local img = viewed(function() draw.plane { x = 1, y = 1, w = 2, h = 1 } end, { camera = { fov = 90 }, lit = false })
    expect.equal(box(img), { 20, 14, 8, 4 })
  end)

  it("has a camera that can be tweened", function()
    local s = play "world = objects:world { camera = { ortho = 4 } } world.camera:to(1, { ortho = 12 })"
    expect.near({ s:at(0.5):global("world"):project(1, 0, 0) }, { 25, 20 }, 1e-3)
  end)

  it("hides what is behind, pixel by pixel", function()
    local img = viewed(function()
      draw.plane { w = 4, h = 4, rotation_y = 30, color = "red" }
      draw.plane { w = 4, h = 4, color = "blue" }
    end)
    expect.pixel(img, 17, 20, "red", 0)
    expect.pixel(img, 22, 20, "blue", 0)
  end)

  it("blends what is translucent over what is behind", function()
    expect.pixel(viewed(function()
      draw.plane { z = 1, color = "red", opacity = 0.5 }
      draw.plane { color = "blue" }
    end), 20, 20, { 128, 0, 128 })
  end)

  it("is composited like any node", function()
    local s = play [[
      objects:rect { w = 40, h = 40, fill = "blue" }
      objects:world { opacity = 0.5 }:box { color = "red", lit = false }]]
    expect.pixel(s, 20, 20, { 128, 0, 128 })
    expect.pixel(s, 1, 1, "blue", 0)
  end)

  it("lights by the cosine, on top of the ambient light", function()
    local function lit(light, ambient)
      return viewed(function() draw.plane { color = { 200, 200, 200 } } draw.light(light) end, { ambient = ambient })
    end
    expect.pixel(lit({ direction = { 0, -math.sqrt(3), -1 } }, 0), 20, 20, { 100, 100, 100 })
    expect.pixel(lit({ direction = { 0, 0, 1 } }, 0.25), 20, 20, { 50, 50, 50 })
    expect.pixel(lit({ x = 30, y = 0, z = 40, color = "red" }, 0.1), 20, 20, { 180, 20, 20 })
  end)

  it("holds groups, lists and primitives, which move without Lua", function()
    local s = play [[
      stage.background = "transparent"
      display.define("cube", function() draw.box {} end)
      function Shape.pair(p) draw.list "cube" draw.box { y = p.gap } end
      local arm = objects:world { camera = { ortho = 4 } }:group { rotation_z = 0 }
      arm:pair { x = 1, gap = 1 }
      arm:to(0.2, { rotation_z = 90 })]]
    expect.equal({ box(s:image()), box(s:step(2):image()) }, { { 25, 5, 10, 20 }, { 5, 5, 20, 10 } })
    expect.equal(s:stats().lua_calls[3], 0)
  end)

  it("refuses flat kinds, as the stage refuses solid ones", function()
    fails("objects:world {}:circle { r = 1 }", "world")
    fails("objects:box {}", "world")
    fails("draw.world { function()\n draw.rect {} end }", "source.lua:2")
    fails("objects:rect {}:move_to(objects:world {})", "world")
  end)
end)

describe("solids", function()
  it("have their sizes", function()
    expect.equal(box(solid("box", { size = { 3, 1, 2 } })), { 5, 15, 30, 10 })
    expect.equal(box(solid("box", { size = { 3, 1, 2 }, rotation_x = 90, scale = 0.4 })), { 14, 16, 12, 8 })
    expect.near(area(solid("ball", { r = 1.5 })), math.pi * 225, 8)
    expect.near(area(solid("cone", { r = 1, h = 3 })), 300, 5)
    expect.near(box(solid("rod", { points = { -1, 1, 0, 1, 1, 0 }, r = 0.2 }))[4], 4, 0)
    expect.near(box(solid("spiral", { r = 1, h = 3, turns = 2, thickness = 0.1 })), { 9, 4, 22, 32 }, 2)
  end)

  it("a triangle faces the side from which it runs anticlockwise", function()
    expect.near(area(solid("mesh", { triangles = { triangle } })), 50, 5)
    expect.equal(area(solid("mesh", { triangles = { triangle }, rotation_y = 180 })), 0)
    expect.near(area(solid("mesh", { triangles = { triangle }, rotation_y = 180, double_sided = true })), 50, 5)
  end)

  it("vertices have colours", function()
    local corners = { { -2, -2, 0, "black" }, { x = 2, y = -2, z = 0, color = { 200, 0, 0 } }, { -2, 2, 0, "black" } }
    expect.pixel(solid("mesh", { triangles = { corners } }), 10, 35, { 52, 0, 0 })
  end)

  it("vertices have texture coordinates and normals", function()
    local function corner(x, y) return { x, y, 0, uv = { 0.75, 0.25 }, normal = { 0, 0.8, 0.6 } } end
    expect.pixel(viewed(function()
      draw.light { direction = { 0, 0, -1 } }
      draw.mesh {
        triangles = { { corner(-2, -2), corner(2, -2), corner(0, 2) } },
        texture = kit.picture("rg", "bw"), smooth = false,
      }
    end, { ambient = 0 }), 20, 20, { 0, 0.6 * 255, 0 })
  end)

  it("follow a path in three dimensions", function()
    local s = play [[
      local route = path.new({ { 0, 0, 0 }, { 3, 0, 0 }, { 3, 0, -5 } }, { smooth = false })
      node = objects:world {}:box {}
      node:follow(route, 1)]]
    local node = s:at(0.5):global "node"
    expect.near({ node.x, node.y, node.z }, { 3, 0, -1 }, 1e-4)
  end)

  it("a mesh comes from an OBJ file", function()
    local file = kit.write("corner.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    kit.same(solid("mesh", { file }), solid("mesh", { triangles = { triangle } }))
    kit.same(solid("mesh", { file = asset.load(file) }), solid("mesh", { file }))
  end)

  it("a surface names the point for which its function gives nonsense", function()
    for _, wrong in ipairs { "0, 0", "0, 0 / 0, 0", "0, 1e300, 0", "0, 0, 0, 'tomatoe'", "0, 0, 0, { 1 }" } do
      fails("objects:world {}:surface { function(u, v) if u == 0.5 then return " .. wrong .. " end "
        .. "return u, v, 0, 'red' end, steps = 2 }", "u = 0.5, v = 0")
    end
  end)

  it("a surface comes from a function", function()
    expect.equal(box(solid("surface", { function(u, v) return u, 2 * v, u * v end, steps = 4 })), { 20, 0, 10, 20 })
  end)

  it("a texture lies upright", function()
    local img = solid("plane", { w = 4, h = 4, texture = kit.picture("rg", "bw"), smooth = false })
    expect.pixel(img, 30, 10, "lime", 0)
    expect.pixel(img, 10, 30, "blue", 0)
  end)

  it("text stands about its middle", function()
    local _, top, _, height = table.unpack(box(solid("text", { "H", size = 3, align = "center" })))
    expect.near({ top + height / 2, height }, { 20, 30 * 0.727 }, 1.5)
  end)

  it("clip planes keep their positive side", function()
    local cut = solid("plane", { w = 2, h = 2, clip_planes = { { 1, 0, 0, 0.5 }, { 0, -1, 0, 0 } } })
    expect.equal(box(cut), { 15, 20, 15, 10 })
  end)

  it("are captured as transformed triangles, which draw.mesh takes back", function()
    display.define("pair", function()
      draw.translate(0, 0, -1)
      draw.mesh { triangles = { triangle }, x = 1, color = "red" }
      draw.box { x = -1, rotation_y = 30, color = "lime" }
    end)
    local pieces = display.capture "pair"
    local corner = pieces[1].triangles[1][2]
    expect.equal({ #pieces, #pieces[2].triangles, corner.x, corner.y, corner.z }, { 2, 12, 2, 0, -1 })
    local original = viewed(function() draw.list "pair" end, {})
    kit.same(viewed(function() for _, piece in ipairs(pieces) do draw.mesh(piece) end end, {}), original, 2)
    display.bake("pair", "baked")
    kit.same(viewed(function() draw.list "baked" end, {}), original)
  end)
end)
