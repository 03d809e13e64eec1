local kit = require "kit"

-- Half a second of 8-bit mono at 8 kHz.
local samples = ("\64\192"):rep(2000)
kit.write("beep.wav", string.pack("<c4I4c8I4I2I2I4I4I2I2c4s4",
  "RIFF", 36 + #samples, "WAVEfmt ", 16, 1, 1, 8000, 8000, 1, 8, "data", samples))

describe("a sound", function()
  it("starts at its timer's exact time, with its options", function()
    local s = kit.play [[
      timer.after(0.25, function() sound.play("out/beep.wav", { volume = 0.5, pan = -1, loops = 3 }) end)]]
    expect.equal(s:sounds(), {})
    expect.near(s:step(3):sounds(),
      { { file = "out/beep.wav", time = 0.25, volume = 0.5, pan = -1, loops = 3, start = 0, stop = 1.75 } })
  end)

  it("has a handle that is done at its end, and can be waited for", function()
    local s = kit.play [[
      ends = {}
      timer.run(function()
        for _, options in ipairs { {}, { start = 0.35 }, { duration = 0.2 } } do
          timer.wait(sound.play(asset.load "out/beep.wav", options))
          ends[#ends + 1] = stage.time
        end
      end)]]
    expect.near(s:at(2):global "ends", { 0.5, 0.65, 0.85 })
  end)

  it("loops until it is cancelled", function()
    local s = kit.play [[
      local playing = sound.play("out/beep.wav", { loops = true })
      timer.after(2.05, function() playing:cancel() end)]]
    expect.equal(s:at(2):sounds()[1].stop, nil)
    expect.near(s:step():sounds()[1].stop, 2.05)
  end)

  it("is listed once after a seek or a reload", function()
    expect.equal(#kit.play("sound.play 'out/beep.wav'"):seek(9):seek(2):reload():sounds(), 1)
  end)

  it("says what is wrong", function()
    kit.fails("sound.play 'out/bep.wav'", "bep.wav")
    kit.fails("sound.play('out/beep.wav', { volumn = 1 })", "did you mean 'volume'")
  end)
end)
