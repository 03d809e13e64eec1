describe("the exploding ball", function()
  ---The least and the greatest distance of a triangle from the middle.
  local function reach(s)
    local least, most = math.huge, 0
    for _, piece in ipairs(s:find("objects/world/ball"):children()) do
      if piece.name ~= "core" then
        local distance = math.sqrt(piece.x ^ 2 + piece.y ^ 2 + piece.z ^ 2)
        least, most = math.min(least, distance), math.max(most, distance)
      end
    end
    return { least, most }
  end

  it("is made of the triangles of a ball of 24 by 12 facets", function()
    -- Two triangles to a facet, but one at the poles; and the core.
    expect.equal(#scene.open("explode.lua"):find("objects/world/ball"):children(), 2 * 24 * 12 - 2 * 24 + 1)
  end)

  it("throws them out to between 1.5 and 2.8 radii, and gathers them again", function()
    local s = scene.open("explode.lua")
    expect.near(reach(s), { 1, 1 }, 0.02)
    expect.near(reach(s:at(2)), { 1.5, 2.8 }, 0.08)
    expect.near(reach(s:at(4)), { 1, 1 }, 0.02)
  end)
end)
