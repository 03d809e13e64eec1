//! `moonreel test`.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use usvg::roxmltree::Document;

use crate::project::{Project, Ran, capped};

const AWKWARD: &str = r#"
describe("<a & b>", function()
  it("passes # TODO\nok 9", function() print("ok 7") end)
  it("fails ]]>", function() error("\"bad\" <tag>\n\27[0m") end)
end)"#;

/// The lines of a TAP report that are not a failure's details.
fn tap_lines(ran: &Ran) -> Vec<&str> {
    ran.stdout.lines().filter(|line| !line.starts_with("  ")).collect()
}

/// The counts of tests, failures, errors and skips in a JUnit report, which have to agree with its elements.
fn junit_counts(ran: &Ran) -> [usize; 4] {
    let document = Document::parse(&ran.stdout).unwrap_or_else(|fault| panic!("{fault}: {}", ran.stdout));
    let stated = ["tests", "failures", "errors", "skipped"]
        .map(|name| document.root_element().attribute(name).unwrap().parse().unwrap());
    let found = ["testcase", "failure", "error", "skipped"]
        .map(|tag| document.descendants().filter(|node| node.has_tag_name(tag)).count());
    assert_eq!(stated, found);
    stated
}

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
fn each_file_runs_once_and_sees_what_earlier_ones_wrote() {
    let project = Project::new("");
    project.write("a_test.lua", "it('writes', function() image.new(3, 1):save 'a.png' end)");
    project.write("b_test.lua", "it('reads', function() expect.equal(image.load('a.png').width, 3) end)");
    assert!(project.run("test . ./a_test.lua").passes().stdout.contains("2 passed, 0 failed"));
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
    let document = Document::parse(&junit).unwrap();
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
fn update_lists_what_it_writes() {
    let project = Project::new("stage { width = 8, height = 8, background = 'red' }");
    project.write(
        "a_test.lua",
        "it('a', function() expect.frame(scene.open('scene.lua'), 'a.png') expect.frame(image.new(1, 1), 'b.png') end)",
    );
    let written = |text: &str| text.lines().filter(|line| line.starts_with("wrote ")).collect::<Vec<_>>().join(", ");
    assert_eq!(written(&project.run("test --update").passes().stdout), "wrote a.png, wrote b.png");
    assert_eq!(written(&project.run("test --update").passes().stdout), "");
    project.write("scene.lua", "stage { width = 8, height = 8, background = 'blue' }");
    let ran = project.run("test --update --format junit").passes();
    assert_eq!(written(&ran.stderr), "wrote a.png");
    assert_eq!(junit_counts(&ran), [1, 0, 0, 0]);
}

#[test]
fn update_passes_only_if_the_next_run_does() {
    let project = Project::new("stage { width = 8, height = 8, background = stage.args.color }");
    let test = |color: &str, golden: &str| {
        format!(
            "it('a', function() expect.frame(scene.open('scene.lua', {{ args = {{ color = '{color}' }} }}), '{golden}') end)"
        )
    };
    project.write("a_test.lua", test("red", "g.png"));
    project.write("b_test.lua", test("red", "./g.png"));
    project.run("test --update").passes();

    project.write("b_test.lua", test("blue", "./g.png"));
    project.run("test --update").fails(1, &["1 passed, 1 failed", "b_test.lua:1:", "another frame, at a_test.lua:1"]);
    project.run("test").fails(1, &["1 passed, 1 failed", "b_test.lua:1:"]);

    // This test passes until the later one has written its golden image.
    project.write("a_test.lua", "it('reads', function() expect.pixel(image.load 'g.png', 0, 0, 'red') end)");
    project.run("test --update").fails(1, &["wrote ./g.png", "a_test.lua:1:"]);
}

#[test]
fn a_test_that_is_stuck_is_an_error_in_a_whole_report() {
    let project = Project::new("");
    let stuck = "table.move({}, 1, 1 << 60, 2)";
    project.write("a_test.lua", format!("it('a', print)\nit('b', function() {stuck} end)\nit('c', print)"));
    project.write("b_test.lua", "it('d', print)");
    let tap = project.run("test --timeout 0.3 --format tap").fails(1, &["a_test.lua:2: timeout"]);
    assert_eq!(
        tap_lines(&tap),
        [
            "TAP version 13",
            "ok 1 - a_test.lua: a",
            "not ok 2 - a_test.lua: b",
            "ok 3 - a_test.lua: c # SKIP not run, since an earlier test of the file could not be ended",
            "ok 4 - b_test.lua: d",
            "1..4"
        ]
    );
    project.write("a_test.lua", format!("it('a', function() scene.source '{stuck}' end)"));
    let junit = project.run("test --timeout 0.3 --format junit").fails(1, &["source.lua:1: timeout"]);
    assert_eq!(junit_counts(&junit), [2, 0, 1, 0]);
}

#[test]
#[cfg(unix)]
fn a_report_is_whole_when_the_run_is_interrupted() {
    let project = Project::new("");
    project.write("a_test.lua", "it('a', function() end) it('b', function() print 'begun' while true do end end)");
    let interrupted = |format: &str| {
        let mut command = capped();
        command.args(["test", "--timeout", "60", "--format", format]).current_dir(project.path(""));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        assert_eq!(BufReader::new(child.stderr.take().unwrap()).lines().next().unwrap().unwrap(), "begun");
        let kill = std::process::Command::new("sh").args(["-c", &format!("kill {}", child.id())]).status();
        assert!(kill.unwrap().success());
        Ran::from(child.wait_with_output().unwrap())
    };
    assert_eq!(
        tap_lines(&interrupted("tap")),
        ["TAP version 13", "ok 1 - a_test.lua: a", "not ok 2 - moonreel test: (interrupted)", "1..2"]
    );
    assert_eq!(junit_counts(&interrupted("junit")), [2, 0, 1, 0]);
}

#[test]
fn a_report_is_whole_without_tests() {
    let project = Project::new("");
    assert_eq!(tap_lines(&project.run("test --format tap").fails(1, &[])), ["TAP version 13", "1..0"]);
    assert_eq!(junit_counts(&project.run("test --format junit").fails(1, &[])), [0, 0, 0, 0]);
    assert_eq!(
        tap_lines(&project.run("test absent --format tap").fails(1, &["absent: no such file or folder"])),
        ["TAP version 13", "not ok 1 - absent: (looking for tests)", "1..1"]
    );
    project.write("a_test.lua", "it(");
    project.write("b_test.lua", "it('fails', error) it('skips', skip)");
    assert_eq!(junit_counts(&project.run("test absent . --format junit").fails(1, &[])), [4, 1, 2, 1]);
}

#[test]
fn no_control_character_reaches_a_report() {
    let project = Project::new("");
    project.write(
        "a_test.lua",
        r#"local odd = "\0\1\27\127\255\u{85}\u{2028}\u{FFFF}\r"
        it(odd, function() error(odd) end)
        it(odd, function() skip(odd) end)"#,
    );
    for format in ["pretty", "tap", "junit"] {
        let ran = project.run(&format!("test --format {format}")).fails(1, &[]);
        let is_odd = |letter: char| letter != '\n' && letter.is_control() || "\u{2028}\u{ffff}".contains(letter);
        assert!(!std::str::from_utf8(&ran.bytes).unwrap().contains(is_odd), "{:?}", ran.stdout);
    }
    assert_eq!(junit_counts(&project.run("test --format junit")), [2, 1, 0, 1]);
}

#[test]
#[cfg(unix)]
fn what_a_child_program_prints_stays_out_of_a_report() {
    let project = Project::new("");
    project.write("a_test.lua", "it('a', function() os.execute 'echo not ok 9' io.stdout:write('<x') end)");
    let tap = project.run("test --trust --format tap").passes();
    assert_eq!(tap_lines(&tap), ["TAP version 13", "ok 1 - a_test.lua: a", "1..1"]);
    assert!(tap.stderr.contains("not ok 9"));
    assert_eq!(junit_counts(&project.run("test --trust --format junit").passes()), [1, 0, 0, 0]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_report_that_cannot_be_written_is_a_failure() {
    let project = Project::new("");
    project.write("a_test.lua", "it('passes', function() end)");
    for format in ["pretty", "tap", "junit"] {
        let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
        let output = capped().args(["test", "--format", format]).current_dir(project.path("")).stdout(full).output();
        Ran::from(output.unwrap()).fails(1, &["cannot write the report: No space left"]);
    }
}

#[test]
fn every_after_each_runs_however_a_test_ends() {
    let project = Project::new("");
    project.write(
        "a_test.lua",
        "after_each(function() print 'outer' end)
        it('fails', error)
        it('skips', skip)
        it('fails after a skip that it caught', function() pcall(skip) error 'late' end)
        describe('untidy', function()
          after_each(function() print 'inner' error 'untidy' end)
          it('passes', function() end)
          it('skips', skip)
        end)",
    );
    let ran = project.run("test --format junit").fails(1, &["late"]);
    assert_eq!(ran.stderr, "outer\nouter\nouter\ninner\nouter\ninner\nouter\n");
    assert_eq!(junit_counts(&ran), [5, 4, 0, 1]);
}

#[test]
fn something_missing_from_a_scene_fails_its_test() {
    let project = Project::new("timer.after(0.04, function() layers.objects:list { 'lgoo' } end)");
    for playing in ["step(5)", "seek(5)", "step(5):pixel(0, 0)"] {
        project.write("a_test.lua", format!("it('plays', function() scene.open('scene.lua'):{playing} end)"));
        project.run("test").fails(1, &["scene.lua:1:", "lgoo"]);
        project.run("test --allow-missing").passes();
    }
    project
        .write("a_test.lua", "it('draws', function() image.new(1, 1):draw(function() draw.list { 'lgoo' } end) end)");
    project.run("test").fails(1, &["a_test.lua:1:", "lgoo"]);
}

/// `moonreel test --watch`, which is ended when this is dropped.
struct Watching {
    child: Child,
    summaries: Receiver<String>,
}

impl Watching {
    fn start(project: &Project, path: &str) -> Self {
        let mut command = capped();
        command.args(["test", "--watch", path]).current_dir(project.path(""));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let (sender, summaries) = mpsc::channel();
        std::thread::spawn(move || {
            lines.map_while(Result::ok).filter(|line| line.contains(" passed, ")).try_for_each(|line| sender.send(line))
        });
        Self { child, summaries }
    }

    /// One change may cause several runs.
    #[track_caller]
    fn wait_for(&self, summary: &str) {
        while self.summaries.recv_timeout(Duration::from_secs(30)).expect(summary) != summary {}
    }
}

impl Drop for Watching {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }
}

#[test]
fn watch_runs_again_when_a_scene_is_saved() {
    let project = Project::new("stage { background = 'red' }");
    project.write("a_test.lua", "it('is red', function() expect.pixel(scene.open('scene.lua'), 0, 0, 'red') end)");
    let watching = Watching::start(&project, ".");
    watching.wait_for("1 passed, 0 failed");
    project.write("scene.lua", "stage { background = 'blue' }");
    watching.wait_for("0 passed, 1 failed");
}

#[test]
fn watch_finds_new_test_files() {
    let project = Project::new("");
    let watching = Watching::start(&project, ".");
    watching.wait_for("0 passed, 0 failed");
    project.write("a_test.lua", "it('a', function() end)");
    watching.wait_for("1 passed, 0 failed");
    project.write("new/deep/b_test.lua", "it('b', function() end)");
    watching.wait_for("2 passed, 0 failed");
    project.write("new/deep/c_spec.lua", "it('c', function() end)");
    watching.wait_for("3 passed, 0 failed");
}

#[test]
fn watch_outlives_a_file_or_folder_that_is_gone_for_a_while() {
    for path in ["tests/a_test.lua", "tests"] {
        let project = Project::new("");
        project.write("tests/a_test.lua", "it('a', function() end)");
        let watching = Watching::start(&project, path);
        watching.wait_for("1 passed, 0 failed");
        std::fs::rename(project.path(path), project.path("away")).unwrap();
        watching.wait_for("0 passed, 1 failed");
        std::fs::rename(project.path("away"), project.path(path)).unwrap();
        watching.wait_for("1 passed, 0 failed");
    }
}
