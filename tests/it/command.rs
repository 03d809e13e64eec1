//! Usage, errors, files as people save them, and `new`.

use crate::project::Project;

#[test]
fn an_error_gives_file_line_cause_and_the_right_name() {
    let project = Project::new("stage {}\n\ndraw.rect { fil = 'red' }\n");
    project
        .run("check scene.lua")
        .fails(1, &["scene.lua:3:", "unknown key 'fil'", "did you mean 'fill'", "3 | draw.rect"]);
    project.run("check scen.lua").fails(1, &["scen.lua", "no such file", "did you mean 'scene.lua'"]);
    project.write("late.lua", "timer.after(1, function()\n  local t = nil; t.x = 1\nend)");
    project.run("check late.lua").fails(1, &["late.lua:2:", "attempt to index a nil value"]);
    project.run("render late.lua -o out.gif --duration 2").fails(1, &["late.lua:2:"]);
    assert_eq!(project.names("."), ["late.lua", "scene.lua"]);
}

#[test]
fn an_error_in_a_file_with_a_long_name_has_all_of_it() {
    let (project, name) = (Project::new(""), format!("{}/é scene.lua", "folder".repeat(15)));
    project.write(&name, "\nerror('stop')");
    project.run_words(&["check", &name]).fails(1, &[&format!("{name}:2: stop")]);
}

#[test]
fn wrong_usage_is_status_2() {
    let project = Project::new("");
    for (line, word) in [
        ("render scene.lua", "--output"),
        ("render scene.lua -o a.xyz", "xyz"),
        ("render scene.lua -o a.gif", "--duration"),
        ("render scene.lua -o a.png --frames 0-3", "%04d"),
        ("render scene.lua -o a.png --duration 1 --frame 61", "frames 0 to 59"),
        ("render scene.lua -o a.gif --frames 5-2", "after the last"),
        ("render scene.lua -o a.gif --shard 0/2", "from 1"),
        ("check scene.lua --set key", "key=value"),
        ("check scene.lua --scale nan", "a number"),
        ("rendr scene.lua", "render"),
        ("scene.lua --bogus", "--bogus"),
    ] {
        project.run(line).fails(2, &[word]);
    }
}

#[test]
fn a_scene_works_however_it_was_saved() {
    let clean = "stage { width = 8, height = 8 }\ndraw.text { [[\na\nb]], size = 3 }\nrequire('mödule')\n";
    let project = Project::new(clean);
    project.write("mödule.lua", "\u{feff}draw.rect { w = 2, h = 2, fill = 'red' }\r\n");
    let expected = project.run("render scene.lua -o - --frame 0").passes().bytes;
    assert_eq!(expected[..4], [255, 0, 0, 255]);
    for saved in [
        format!("\u{feff}{clean}"),
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        format!("#!/usr/bin/env moonreel\n{clean}"),
    ] {
        project.write("my scène.lua", &saved);
        assert_eq!(
            project.run_words(&["render", "my scène.lua", "-o", "-", "--frame", "0"]).passes().bytes,
            expected,
            "{saved:?}"
        );
    }
    project.write("latin.lua", b"\nprint('caf\xe9')");
    project.run("check latin.lua").fails(1, &["latin.lua:2:", "not UTF-8"]);
}

#[test]
fn print_goes_to_stderr_only_when_stdout_is_taken() {
    let project = Project::new("stage { width = 2, height = 1 } print(stage.args.word, 1) io.write('!')");
    assert_eq!(project.run("check scene.lua --set word=a=b").passes().stdout, "a=b\t1\n!");
    let raw = project.run("render scene.lua -o - --frame 0 --set word=hi").passes();
    assert_eq!((raw.bytes.len(), raw.stderr.as_str()), (8, "hi\t1\n!"));
}

#[test]
fn a_colour_of_0_to_1_gets_one_warning() {
    let project = Project::new(
        "local n = 0.5\ndraw.rect { fill = { n, n, n } }\nfor _ = 1, 3 do draw.rect { fill = {1, 0.5, 0} } end",
    );
    let stderr = project.run("check scene.lua").passes().stderr;
    assert_eq!(stderr.matches("warning").count(), 1, "{stderr}");
    assert!(stderr.contains("scene.lua:3:") && stderr.contains("0-255"), "{stderr}");
}

#[test]
fn stats_have_a_number_for_each_frame() {
    let project = Project::new("stage { width = 10, height = 10, fps = 2 } timer.frame(function() end)");
    let stats: serde_json::Value =
        serde_json::from_str(&project.run("bench scene.lua --json --stats s.json").passes().stdout).unwrap();
    assert_eq!(stats["frames"], 10);
    assert_eq!(stats["lua_calls"], serde_json::json!([2, 1, 1, 1, 1, 1, 1, 1, 1, 1]));
    assert_eq!(stats["pixels_redrawn"], serde_json::json!([100, 0, 0, 0, 0, 0, 0, 0, 0, 0]));
    assert_eq!(serde_json::from_slice::<serde_json::Value>(&project.read("s.json")).unwrap(), stats);
    assert!(project.run("bench scene.lua --json --full-redraw").passes().stdout.contains("[100,100,"));
}

#[test]
fn new_makes_a_project_that_passes_and_overwrites_nothing() {
    let project = Project::new("");
    project.run("new intro").passes();
    assert_eq!(project.names("intro"), [".luarc.json", ".moonreel", "scene.lua", "scene_test.lua"]);
    project.run("test intro").passes();
    project.write("intro/scene.lua", "mine");
    project.run("new intro").fails(1, &["exists already"]);
    assert_eq!(project.read("intro/scene.lua"), b"mine");
}

#[test]
fn help_has_examples_and_shells_get_completions() {
    assert!(Project::new("").run("--help").passes().stdout.contains("moonreel render intro/scene.lua"));
    assert!(Project::new("").run("completions bash").passes().stdout.contains("--full-redraw"));
}
