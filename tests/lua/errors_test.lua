local kit = require "kit"

describe("an error gives file, line, cause and the nearest name, for", function()
  for what, case in pairs {
    ["a key of a command"] = { "draw.rect { fil = 'red' }", "'fil'", "fill" },
    ["a key of a new node"] = { "objects:circle { opactiy = 1 }", "'opactiy'", "opacity" },
    ["a field that is set"] = { "objects:rect {}.rotaton = 1", "'rotaton'", "rotation" },
    ["a field that is read"] = { "print(objects:rect {}.scael)", "'scael'", "scale" },
    ["a field that is tweened"] = { "objects:rect {}:to(1, { colour = 'red' })", "'colour'", "color" },
    ["an option"] = { "objects:rect {}:to(1, {}, { dealy = 1 })", "'dealy'", "delay" },
    ["a kind of command"] = { "draw.cirlce {}", "'cirlce'", "circle" },
    ["a kind of node"] = { "function Shape.star() end objects:stra {}", "'stra'", "star" },
    ["a method"] = { "objects:rect {}:remvoe()", "'remvoe'", "remove" },
    ["a layer"] = { "layers.object:rect {}", "'object'", "objects" },
    ["a function"] = { "timer.evry(1, print)", "'evry'", "every" },
    ["a global"] = { "timre.every(1, print)", "'timre'", "timer" },
    ["an ease"] = { "objects:to(1, {}, { ease = 'out_bonce' })", "'out_bonce'", "out_bounce" },
    ["a blend mode"] = { "draw.rect { blend = 'multipy' }", "'multipy'", "multiply" },
    ["a blit's mode"] = { "image.new(1, 1):blit(image.new(1, 1), { blend = 'subtact' })", "'subtact'", "subtract" },
    ["a cap"] = { "draw.rect { cap = 'rund' }", "'rund'", "round" },
    ["a colour"] = { "draw.rect { fill = 'tomatoe' }", "'tomatoe'", "tomato" },
    ["a filter"] = { "draw.rect { filters = { { 'blurr' } } }", "'blurr'", "blur" },
    ["an effect"] = { "function Effect.boom() end timer.effect(1, 'bom')", "'bom'", "boom" },
    ["an event"] = { "input.on('pres', print)", "'pres'", "press" },
    ["a key of the keyboard"] = { "input.down 'spcae'", "'spcae'", "space" },
    ["a missing file"] = { "draw.svg { 'fixtures/flga.svg' }", "flga.svg", "flag.svg" },
    ["a missing module"] = { "require 'kti'", "kti" },
    ["a syntax error"] = { "local = 1", "expected" },
    ["a value of the wrong type"] = { "draw.rect { w = '5' }", "w: expected a number" },
    ["arguments after the fields"] = { "draw.text('Hi', 10, 20)", "one table of fields" },
    ["arguments after a node's fields"] = { "objects:image('a.png', 10, 20)", "one table of fields" },
    ["an option among the fields"] = { "objects:to(1, { x = 1, ease = 'step' })", "'ease' is an option" },
    ["a row that is no byte"] = { "paint.pattern { { 1, 2, 3, 4, 5, 6, 7, 256 } }", "256" },
    ["a negative size"] = { "image.new(-3, 5)", "got -3" },
    ["a field that can only be read"] = { "image.new(1, 1).width = 2", "cannot be assigned" },
    ["a missing field"] = { "draw.image {}", "needs 'image'" },
    ["a dot in place of a colon"] = { "objects.rect {}", "colon" },
    ["an assignment to a module of the API"] = { "path.new = 'a.png'", "path.new cannot be assigned" },
    ["an error in a timer"] = { "timer.after(1, function() error 'boom' end)", "boom" },
    ["an error in a coroutine"] = { "timer.run(function() timer.wait(1) return nil + 1 end)", "arithmetic" },
    ["an error in a primitive"] = { "function Shape.s(p) return p.a.b end\nobjects:s {}", "field 'a'" },
    ["an error in an ease"] = { "objects:to(1, { x = 1 }, { ease = function() end })", "ease" },
    ["a tween that fails later"] = { "tween({ m = 0 }, 1, { n = 1 }, { delay = 1 })", "'n'" },
  } do
    it(what, function()
      local message = kit.fails("\n\n" .. case[1], case[2])
      assert(message:find("source.lua:3:", 1, true), message)
      assert(not case[3] or message:match("did you mean '(.-)'"):find(case[3], 1, true), message)
    end)
  end
end)

it("a list of the valid keys names each once", function()
  expect.equal(select(2, kit.fails("draw.style { qqq = 1 }", "expected one of"):gsub("smooth", "")), 1)
end)

it("an error in a module names that file", function()
  kit.write("broken.lua", "\ndraw.rect { fil = 1 }")
  kit.fails("require 'out.broken'", "broken.lua:2:")
end)

it("a scene can catch an error of the API's, as a string", function()
  expect.equal(kit.play("kind = type(select(2, pcall(draw.rect, { fil = 1 })))"):global "kind", "string")
end)
