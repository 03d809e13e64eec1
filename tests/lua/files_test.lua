local kit = require "kit"

local function content(name)
  local file <close> = io.open("out/" .. name, "rb")
  return file and file:read "a"
end

local function playing(code)
  return scene.source("stage { width = 4, height = 4, fps = 10 }\n" .. code)
end

describe("a replay", function()
  it("draws the picture that it has saved, and saves nothing", function()
    local code = [[
      local picture = image.new(4, 4)
      picture:clear %q
      picture:save "saved.png"
      timer.frame(function() draw.image "saved.png" end)
    ]]
    local s = scene.open(kit.write("saving.lua", code:format "red"))
    local saved = content "saved.png"
    kit.write("saving.lua", code:format "lime")
    expect.pixel(s:reload(), 1, 1, "lime")
    expect.pixel(s:step(2), 1, 1, "lime")
    assert(content "saved.png" == saved)
  end)

  it("finds a file as it was before the scene wrote it", function()
    kit.write("count.txt", "10")
    local s = playing [[
      timer.frame(function()
        local file <close> = assert(io.open("out/count.txt", "r+"))
        count = file:read "n" + 1
        file:seek "set"
        file:write(count)
      end)
    ]]
    assert(s:seek(5):global "count" == 16 and content "count.txt" == "16")
    assert(s:seek(2):global "count" == 13 and content "count.txt" == "16")
    assert(s:step():global "count" == 14 and content "count.txt" == "14")
    assert(s:seek(0):global "count" == 11)
  end)

  it("keeps an edit that the user has made since", function()
    kit.write("level.txt", "1")
    local s = playing [[
      level = io.open("out/level.txt"):read "n"
      io.open("out/level.txt", "w"):write(level + 1):close()
    ]]
    assert(s:reload():global "level" == 1)
    kit.write("level.txt", "500")
    assert(s:reload():global "level" == 500 and content "level.txt" == "500")
  end)

  it("does not see a file that the scene makes later, and sees one that it removes later", function()
    kit.write("early.txt", "here")
    os.remove "out/late.txt"
    local s = playing [[
      local function find(name) return io.open("out/" .. name .. ".txt") and name or "" end
      timer.frame(function() seen = find "early" .. find "late" end)
      timer.after(0.3, function() assert(os.rename("out/early.txt", "out/late.txt")) end)
    ]]
    assert(s:seek(5):global "seen" == "late")
    assert(s:seek(4):global "seen" == "late")
    assert(s:seek(1):global "seen" == "early" and content "early.txt" == nil)
    assert(s:seek(5):global "seen" == "late" and content "late.txt" == "here" and content "early.txt" == nil)
  end)

  it("hands its open files over to the real ones when it ends", function()
    for mode, expected in pairs { a = "old 0 1 2 3 2 ", w = "0 1 2 " } do
      kit.write("log.txt", "old ")
      local s = playing(([[
        local log = assert(io.open("out/log.txt", %q))
        timer.frame(function() assert(log:write(stage.frame, " ") == log) end)
      ]]):format(mode))
      s:seek(3)
      local before = content "log.txt"
      s:seek(1)
      assert(content "log.txt" == before)
      s:step()
      assert(content "log.txt" == expected, content "log.txt")
    end
  end)

  it("saves a file that is closed after it has ended", function()
    local code = "local file = io.open('closed.txt', 'w'):write %q timer.after(1, function() file:close() end)"
    local s = scene.open(kit.write("closing.lua", code:format "first"))
    kit.write("closing.lua", code:format "second")
    s:reload():at(1)
    assert(content "closed.txt" == "second")
  end)
end)

it("draws a file anew once the scene has written it", function()
  local s = playing [[
    timer.frame(function()
      local picture = image.new(4, 4)
      picture:clear { stage.frame * 50, 0, 0, 255 }
      picture:save "out/anew.png"
      draw.image "out/anew.png"
    end)
  ]]
  expect.pixel(s:step(2), 1, 1, { 100, 0, 0 })
  expect.pixel(s:seek(1), 1, 1, { 50, 0, 0 })
end)

it("has files that are files to Lua", function()
  local file = assert(io.open(kit.write("plain.txt", ""), "w+"))
  assert(io.type(io.stdout) == "file" and io.type(io.stdin) == "file" and io.type(file) == "file")
  assert(file:write("a\n", 1.5):seek "set" == 0 and file:lines()() == "a" and file:read "n" == 1.5)
  assert(file:close() == true and io.type(file) == "closed file")
  assert(select(2, pcall(file.write, file, "more")):find "closed file")
  assert(select(2, pcall(io.open, "out/plain.txt", "wx")):find "invalid mode")
  assert(content "plain.txt" == "a\n1.5")
end)
