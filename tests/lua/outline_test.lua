it("an outline of text has no seams where its contours overlap", function()
  local function drawn(style)
    return scene.source("draw.text { 'A+t', size = 200, weight = 800, " .. style .. " }"):image()
  end
  local filled, outlined, inner_pixels = drawn "", drawn "stroke = 'white', stroke_width = 2", 0
  for y = 3, 250 do
    for x = 3, 400 do
      local is_well_inside = true
      for corner = 0, 8 do
        is_well_inside = is_well_inside and filled:get(x + corner % 3 * 3 - 3, y + corner // 3 * 3 - 3) == 255
      end
      if is_well_inside then
        inner_pixels = inner_pixels + 1
        expect.equal(outlined:get(x, y), 0, ("(%d, %d)"):format(x, y))
      end
    end
  end
  assert(inner_pixels > 5000)
end)
