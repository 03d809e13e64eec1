-- Makes the bytes of the files that pixel artists' tools write.

local files = {}
local pack = string.pack

---A zlib stream of one block that is stored as it is.
function files.zlib(bytes)
  local low, high = 1, 0
  for at = 1, #bytes do
    low = (low + bytes:byte(at)) % 65521
    high = (high + low) % 65521
  end
  return "\x78\x01\x01" .. pack("<I2I2", #bytes, #bytes ~ 0xffff) .. bytes .. pack(">I2I2", high, low)
end

function files.base64(bytes)
  local letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
  return (bytes:gsub("..?.?", function(group)
    local bits, text = string.unpack(">I3", group .. "\0\0"), ""
    for place = 0, #group do
      local digit = (bits >> 18 - 6 * place & 63) + 1
      text = text .. letters:sub(digit, digit)
    end
    return text .. ("="):rep(3 - #group)
  end))
end

local function zeros(count) return ("\0"):rep(count) end

local function chunk(kind, body) return pack("<I4I2", #body + 6, kind) .. body end

---An Aseprite file. Each item of `sprite` is a frame: a list of chunks.
function files.aseprite(sprite)
  local frames = ""
  for _, frame in ipairs(sprite) do
    local body = table.concat(frame)
    frames = frames .. pack("<I4I2I2I2xxI4", #body + 16, 0xf1fa, #frame, frame.ms or 100, #frame) .. body
  end
  local header = pack("<I4I2I2I2I2I2I4I2", #frames + 128, 0xa5e0, #sprite, sprite.w or 1, sprite.h or 1,
    sprite.depth or 32, sprite.flags or 1, 100) .. zeros(8) .. string.char(sprite.clear or 0)
  return header .. zeros(128 - #header) .. frames
end

function files.layer(p)
  local body = pack("<I2I2I2xxxxI2Bxxxs2", p.flags or 1, p.kind or 0, p.level or 0, p.mode or 0, p.opacity or 255,
    p.name or "layer")
  return chunk(0x2004, body .. (p.kind == 2 and zeros(4) or ""))
end

local function cel(p, kind, body)
  return chunk(0x2005, pack("<I2i2i2BI2i2xxxxx", p.layer or 0, p.x or 0, 0, p.opacity or 255, kind, p.z or 0) .. body)
end

function files.cel(p)
  if p.link then return cel(p, 1, pack("<I2", p.link)) end
  return cel(p, 2, pack("<I2I2", p.w or 1, p.h or 1) .. files.zlib(p[1]))
end

function files.tile_cel(columns, tiles, x)
  local format = pack("<I2I2I2I4I4I4I4", columns, #tiles // columns, 32, 0x1fffffff, 1 << 31, 1 << 30, 1 << 29)
  return cel({ x = x }, 3, format .. zeros(10) .. files.zlib(pack("<" .. ("I4"):rep(#tiles), table.unpack(tiles))))
end

function files.tileset(w, h, pixels)
  local head = pack("<I4I4I4I2I2", 0, 6, #pixels // (4 * w * h), w, h) .. zeros(16)
  return chunk(0x2023, head .. pack("<s2s4", "tiles", files.zlib(pixels)))
end

function files.palette(colors)
  return chunk(0x2019, pack("<I4I4I4", #colors, 0, #colors - 1) .. zeros(10) .. table.concat(colors, "\0\0"))
end

---Each is `{ name, from, to, direction[, passes] }`.
function files.tags(tags)
  local body = pack("<I2", #tags) .. zeros(8)
  for _, tag in ipairs(tags) do
    body = body .. pack("<I2I2BI2", tag[2], tag[3], tag[4], tag[5] or 0) .. zeros(10) .. pack("<s2", tag[1])
  end
  return chunk(0x2018, body)
end

---Each key is `{ frame, x, y, pivot x, pivot y }`.
function files.slice(keys)
  local body = pack("<I4I4xxxxs2", #keys, 2, "feet")
  for _, key in ipairs(keys) do body = body .. pack("<I4i4i4I4I4i4i4", key[1], key[2], key[3], 2, 2, key[4], key[5]) end
  return chunk(0x2022, body)
end

return files
