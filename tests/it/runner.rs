//! `moonreel test`.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::project::{Project, capped};

const AWKWARD: &str = r#"
describe("<a & b>", function()
  it("passes # TODO\nok 9", function() print("ok 7") end)
  it("fails ]]>", function() error("\"bad\" <tag>\n\27[0m") end)
end)"#;

#[test]
fn finding_no_test_is_a_failure() {
    let project = Project::new("");
    project.run("test").fails(1, &["no tests found"]);
    project.write("deep/a_spec.lua", AWKWARD);
    project.run("test --filter nothing").fails(1, &["no test matches"]);
    assert!(project.run("test --filter PASSES").passes().stdout.contains("1 passed, 0 failed"));
    project.write("b_test.lua", "it(");
    project.run("test --filter passes").fails(1, &["b_test.lua:1:"]);
}

#[test]
fn names_and_messages_stay_text() {
    let project = Project::new("");
    project.write("a_test.lua", AWKWARD);
    let tap = project.run("test --format tap").fails(1, &[]).stdout;
    let verdicts: Vec<_> = tap.lines().filter(|line| !line.starts_with(' ')).collect();
    let first = r"ok 1 - a_test.lua: <a & b> passes \# TODO\\nok 9";
    assert_eq!(verdicts, ["TAP version 13", first, "not ok 2 - a_test.lua: <a & b> fails ]]>", "1..2"]);

    let junit = project.run("test --format junit").fails(1, &[]).stdout;
    let document = usvg::roxmltree::Document::parse(&junit).unwrap();
    let names: Vec<_> = document
        .descendants()
        .filter(|node| node.has_tag_name("testcase"))
        .filter_map(|case| case.attribute("name"))
        .collect();
    assert_eq!(names, ["<a & b> passes # TODO\nok 9", "<a & b> fails ]]>"]);
    assert!(document.descendants().any(|node| node.text().is_some_and(|text| text.contains("\"bad\" <tag>"))));
}

#[test]
fn a_golden_image_is_written_by_update_and_then_holds() {
    let project = Project::new("stage { width = 8, height = 8, background = 'red' }");
    project.write("a_test.lua", "it('looks', function() expect.frame(scene.open('scene.lua'), 'golden/a.png') end)");
    project.run("test").fails(1, &["a_test.lua:1:", "--update"]);
    project.run("test --update").passes();
    assert_eq!(project.names("golden"), ["a.png"]);
    project.write("scene.lua", "stage { width = 8, height = 8, background = '#fd0202' }");
    project.run("test").passes();
    project.write("scene.lua", "stage { width = 8, height = 8, background = 'red' } draw.rect { w = 2, h = 1 }");
    project.run("test").fails(1, &["2 pixels", "255 levels"]);
    assert_eq!(project.names("golden"), ["a.actual.png", "a.diff.png", "a.png"]);
}

#[test]
fn watch_runs_again_when_a_scene_is_saved() {
    let project = Project::new("stage { background = 'red' }");
    project.write("a_test.lua", "it('is red', function() expect.pixel(scene.open('scene.lua'), 0, 0, 'red') end)");
    let mut child = capped()
        .args(["test", "--watch"])
        .current_dir(project.path(""))
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let (lines, (sender, summaries)) =
        (BufReader::new(child.stdout.take().unwrap()).lines(), std::sync::mpsc::channel());
    std::thread::spawn(move || {
        lines.map_while(Result::ok).filter(|line| line.contains(" passed, ")).try_for_each(|line| sender.send(line))
    });
    let next = || summaries.recv_timeout(std::time::Duration::from_secs(30)).ok();
    let first = next();
    project.write("scene.lua", "stage { background = 'blue' }");
    let second = next();
    child.kill().and_then(|()| child.wait()).unwrap();
    assert_eq!([first, second], ["1 passed, 0 failed", "0 passed, 1 failed"].map(|line| Some(line.to_owned())));
}
