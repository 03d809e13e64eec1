---Makes it follow a drag with the left button, by the point that was pressed. `fn(x, y)` gets each new place in the
---parent's space, and may return another. Cancelling the handle ends that.
---@param fn? fun(x: number, y: number): number?, number?
---@return Handle
function Node:drag(fn)
  if fn ~= nil and type(fn) ~= "function" then error("drag: fn has to be a function, which may return a place") end
  if not self.parent then error("drag: a layer, a camera or a removed node cannot be dragged") end
  self.parent:to_local(0, 0) -- which fails in a world

  local listener
  listener = self:on("press", function(press)
    if press.button ~= 1 then return end
    local pressed_x, pressed_y = self.parent:to_local(press.x, press.y)
    if not pressed_x then return end
    local offset_x, offset_y = self.x - pressed_x, self.y - pressed_y
    local last_x, last_y = pressed_x, pressed_y
    self.x, self.y = self.x, self.y -- which takes them from any tween

    local function follow()
      if listener.done then return end
      local pointer_x, pointer_y = self.parent:to_local(input.x, input.y)
      if not pointer_x or pointer_x == last_x and pointer_y == last_y then return end
      last_x, last_y = pointer_x, pointer_y
      local x, y = pointer_x + offset_x, pointer_y + offset_y
      local other_x, other_y
      if fn then other_x, other_y = fn(x, y) end
      if not self:is_removed() then self.x, self.y = other_x or x, other_y or y end
    end

    -- On every frame, since the camera or the parent may move under a pointer that is still.
    local following = timer.frame(follow)
    local release
    release = input.on("release", function(event)
      if event.button ~= 1 then return end
      following:cancel()
      release:cancel()
      follow()
    end)
  end)
  return listener
end
