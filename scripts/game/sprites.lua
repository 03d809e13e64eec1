-- The cast, a letter to a pixel.

local INKS = {
  k = "#241433", w = "#fff3d6", g = "#d6b4a7", -- outline, white and its shade
  l = "#ffb35c", o = "#f2782f", d = "#b5432b", -- fur
  p = "#ff8f9c", r = "#e23b5a", m = "#94244f", -- toadstool
  t = "#e0b07a", b = "#96603f", n = "#5c3833", e = "#6fcf7f", -- wood and moss
  v = "#c78bf2", u = "#8150b8", -- bat
  y = "#f4ff8a", h = "#c8ff5a70", f = "#c8ff5a28", -- firefly and its halo
}

---Each word is a row of pixels.
---@param text string
---@return Image
local function picture(text)
  local rows = {}
  for row in text:gmatch("%S+") do rows[#rows + 1] = row end
  return image.new(#rows[1], #rows):map(function(x, y) return INKS[rows[y + 1]:sub(x + 1, x + 1)] end)
end

local body = picture [[
  ..........d...d.....
  ..........dd..ld....
  ..........dgd.lgd...
  ..........dollllo...
  ..........oooooool..
  .........dooookoool.
  ..lllllllooooookoook
  .loooooooowwooowwww.
  oooooooooodwwwwwgg..
  oooooooooowwwwg.....
  doooddddooowwg......
  .ddd.gggdddgg.......
]]

local tails = {
  picture [[
    ww.........
    wwwwll.....
    gwwwoolll..
    .gwoooooll.
    ..gdooooool
    ...dddooooo
    ......ddddo
  ]],
  picture [[
    ...........
    ...........
    ....llll...
    ..wwooooll.
    wwwwwoooool
    .ggwoooddoo
    ...gdddd..d
  ]],
}

-- A gallop: stretched, landing, gathered, pushing off.
local legs = {
  picture [[
    ...oood......doooo....
    .nddd..........dddnn..
    nn.n.............n....
    ......................
  ]],
  picture [[
    ..dooo......doo.......
    nnd.d.......d.od......
    ..nn........n..n......
    ............nn.nn.....
  ]],
  picture [[
    .....ooo...ood........
    ......ddo.odd.........
    .......nnn.n..........
    ........nn............
  ]],
  picture [[
    ....ooo.....dooo......
    ...dod........ddn.....
    ..n.n.........n.n.....
    ..nnnn................
  ]],
}

local gallop = {}
for pose, bob in ipairs { 0, 1, 1, 1 } do
  gallop[pose] = image.new(30, 16)
  gallop[pose]:blit(legs[pose], { x = 7, y = 11 + bob })
  gallop[pose]:blit(tails[pose % 4 // 2 + 1], { y = 2 + bob })
  gallop[pose]:blit(body, { x = 10, y = bob })
end

return {
  fox = sheet.frames(gallop),
  toadstool = sheet.frames { picture [[
    ....ppppp....
    ..ppwwrrrrr..
    .prrwwrrrwrm.
    prrrrrrrrrrmm
    rwrrrrwwrrmmm
    rrrrrrwwmmmgm
    .mmmmmmmmmmm.
    ....nggg.....
    ....wwwg..pr.
    ....wwwg.prrm
    ...wwwgg..g..
  ]] },
  stump = sheet.frames { picture [[
    ...tttttttt...
    ..ttbbbbbbtt..
    ..tbttttttbt..
    ..eetttttttn..
    ..eeebbbnbnn..
    ..ebebbbnbnn.e
    ..bbnbbbbbnnbe
    ..tbnbkkbbnnn.
    ..tbbbkkbnnn..
    ..bbnbbbbnnn..
    .tbbnbbnbbnnn.
    tbbnnbbnnbbnne
  ]] },
  bat = sheet.grid(picture [[
    v.............v...............
    vvv.........vvv...............
    uuvv..v.v..vvuu......v.v......
    .uuuv.vvv.vuuu.......vvv......
    .u.uuuyuyuuu.u...vvvvyuyvvvv..
    .....uuuuu......vuuuuuuuuuuuv.
    ......uwu......vuuu..uwu..uuuv
    ...............u.u.........u.u
  ]], 15, 8),
  firefly = sheet.grid(picture [[
    ..fff..........
    .ffhff....fff..
    ffhyhff..ffhff.
    fhywyhf..fhyhf.
    ffhyhff..ffhff.
    .ffhff....fff..
    ..fff..........
  ]], 7, 7, { spacing = 1 }),
  spark = picture "w",
}
