//! Lua's library does what its manual says, and what is stuck in it is stopped.

use crate::project::Project;

/// Runs a script in a scene and in an unchanged Lua, and compares the text that it returns.
#[track_caller]
fn does_as_stock_lua(script: &str) {
    // SAFETY: the script is one of ours, and only reads from the debug library.
    #[allow(unsafe_code)]
    let stock = unsafe { mlua::Lua::unsafe_new() };
    let expected = stock.load(script).set_name("@script.lua").eval::<mlua::LuaString>().unwrap().to_string_lossy();
    let project = Project::new("io.write((dofile 'script.lua'))");
    project.write("script.lua", script);
    let ran = project.run("check scene.lua --timeout 60").passes();
    for (line, expected) in ran.stdout.lines().zip(expected.lines()) {
        assert_eq!(line, expected);
    }
    assert_eq!(ran.stdout.len(), expected.len());
}

#[test]
fn patterns_match_as_in_stock_lua() {
    does_as_stock_lua(include_str!("stock_lua/patterns.lua"));
}

#[test]
fn the_idioms_of_libraries_work_as_in_stock_lua() {
    does_as_stock_lua(include_str!("stock_lua/library.lua"));
}

#[test]
fn the_api_is_plain_globals_and_works_under_strict_ones() {
    let code = "setmetatable(_G, { __index = function(_, name) error(name) end, __newindex = error })
                assert(rawget(_G, 'draw') == draw)
                layers.objects:rect {}:to(1, { x = 1 }) timer.run(function() timer.wait(0.1) print(os.date()) end)
                path, ipairs, table, math = 'a.png' for _ in pairs(stage) do end print(path)";
    assert!(Project::new(code).run("check scene.lua").passes().stdout.starts_with("a.png\nThu Jan  1"));
}

#[test]
fn the_environment_and_most_of_debug_are_there_only_with_trust() {
    let project = Project::new("print(os.getenv 'PATH' ~= nil, debug.sethook ~= nil, os.execute())");
    assert_eq!(project.run("check scene.lua").passes().stdout, "false\tfalse\tfalse\n");
    assert_eq!(project.run("check scene.lua --root .").passes().stdout, "false\tfalse\tfalse\n");
    assert_eq!(project.run("check scene.lua --trust").passes().stdout, "true\ttrue\ttrue\n");
    Project::new("debug.sethook()").run("check scene.lua").fails(1, &["debug.sethook is only there with --trust"]);
}

#[test]
fn warn_prints_once_it_is_turned_on() {
    let ran = Project::new("warn 'a' warn '@on' warn('b', 'c') warn '@off' warn 'd'").run("check scene.lua").passes();
    assert_eq!(ran.stderr.lines().filter(|line| line.starts_with("Lua")).collect::<Vec<_>>(), ["Lua warning: bc"]);
}

#[test]
fn an_error_closes_the_variables_of_the_call_that_it_ends() {
    let body = "local _ <close> = setmetatable({}, { __close = function(_, e) print('closed', e) end }) error('x', 0)";
    for code in [body.to_owned(), format!("timer.after(0.1, function() {body} end)")] {
        Project::new(code).run("check scene.lua").fails(1, &["closed\tx", "scene.lua:1: x"]);
    }
    let code = "local _ <close> = setmetatable({}, { __close = function() print 'closed' error 'y' end }) n = nil + 1";
    Project::new(code).run("check scene.lua").fails(1, &["closed", "arithmetic"]);
}

#[test]
fn an_error_in_a_callback_names_its_frame() {
    for code in [
        "timer.after(0.7, function() error 'boom' end)",
        "timer.frame(function() draw.rect { w = stage.frame < 7 and 1 or 'wide' } end)",
        "timer.run(function() timer.wait(0.7) return nil + 1 end)",
        "function Shape.s(p) assert(p.n < 0.65) end layers.objects:s { n = 0 }:to(1, { n = 1 })",
        "tween({ m = 0 }, 1, { n = 1 }, { delay = 0.7 })",
        "timer.after(0.7, function() while true do end end)",
    ] {
        let project = Project::new(format!("stage {{ width = 4, height = 4, fps = 10, duration = 1 }}\n{code}"));
        project.write("a_test.lua", "it('plays', function() scene.open 'scene.lua':step(9) end)");
        for command in ["check scene.lua", "render scene.lua -o out.gif", "test"] {
            project.run(&format!("{command} --timeout 1")).fails(1, &["scene.lua:2:", "(at frame 7)"]);
        }
    }
    let ran = Project::new("timer.run(function() error 'boom' end)").run("check scene.lua").fails(1, &["boom"]);
    assert!(!ran.stderr.contains("frame"), "{}", ran.stderr);
}

#[test]
fn a_pattern_that_backtracks_for_ever_fails_like_any_loop() {
    for search in ["find(slow)", "match(slow)", "gmatch(slow)()", "gsub(slow, '')"] {
        let project = Project::new("");
        let test = format!(
            "local slow = ('a*'):rep(40) .. 'b'
             it('searches', function() pcall(function() ('a'):rep(40):{search} end) end)
             it('goes on', function() print 'went on' end)"
        );
        project.write("a_test.lua", test);
        project.run("test --timeout 0.2").fails(1, &["a_test.lua:2: timeout", "went on"]);
    }
}

#[test]
fn a_call_that_nothing_can_stop_ends_the_command_with_its_line() {
    for code in [
        "table.move({}, 1, 1 << 60, 2)",
        "table.insert(setmetatable({}, { __len = function() return 1 << 60 end }), 1, 0)",
    ] {
        Project::new(format!("\n{code}")).run("check scene.lua --timeout 0.2").fails(1, &["scene.lua:2: timeout"]);
    }
}

#[test]
fn an_error_object_is_shown_as_it_says() {
    let project = Project::new("error(setmetatable({}, { __tostring = function() return 'no fuel' end }))");
    project.run("check scene.lua").fails(1, &["scene.lua:1: no fuel"]);
}

#[test]
fn an_endless_close_is_stopped() {
    let body = "local _ <close> = setmetatable({}, { __close = function() while true do end end })";
    for code in [format!("{body} while true do end"), format!("coroutine.wrap(function() {body} error() end)()")] {
        Project::new(format!("\n{code}")).run("check scene.lua --timeout 0.2").fails(1, &["scene.lua:2: timeout"]);
    }
}

#[test]
fn an_endless_loop_of_loads_is_stopped() {
    let project = Project::new("\nwhile true do asset.load 'rows.csv' end");
    project.write("rows.csv", "a,b\n".to_owned() + &"1,2\n".repeat(20_000));
    project.run("check scene.lua --timeout 0.1").fails(1, &["scene.lua:2:", "timeout"]);
}
