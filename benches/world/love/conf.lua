---@param config table
function love.conf(config)
  -- Frames go to a canvas, so the window is only there for its OpenGL context.
  config.window.width, config.window.height = 64, 64
  config.window.vsync = 0
  config.modules.audio, config.modules.sound = false, false
end
