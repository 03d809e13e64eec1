//! What would be left out of the picture is an error.

use crate::project::Project;

/// A white square, and on line 3 a misspelt name for it.
const MISSPELT: &str = "stage { width = 2, height = 1, duration = 0.1 }
    display.define('logo', function() draw.rect { w = 1, h = 1 } end) draw.list { 'logo' }
    draw.list { 'lgoo', x = 1 }";
const WORDS: [&str; 3] = ["scene.lua:3:", "display list 'lgoo' is not defined", "did you mean 'logo'?"];
const WHITE_THEN_BLACK: [u8; 8] = [255, 255, 255, 255, 0, 0, 0, 255];

#[test]
fn a_missing_list_fails_every_command() {
    let project = Project::new(MISSPELT);
    project.write("scene_test.lua", "it('opens', function() scene.open 'scene.lua' end)");
    for line in ["render scene.lua -o out.png", "check scene.lua", "bench scene.lua", "test"] {
        project.run(line).fails(1, &WORDS);
    }
    assert!(!project.path("out.png").exists());
}

#[test]
fn allow_missing_warns_once_and_draws_the_rest() {
    let ran = Project::new(MISSPELT).run("render scene.lua -o - --frames 0-1 --allow-missing").passes();
    assert_eq!(ran.bytes, WHITE_THEN_BLACK.repeat(2));
    assert_eq!(ran.stderr.matches("scene.lua:3: warning: display list 'lgoo'").count(), 1, "{}", ran.stderr);
}

#[test]
fn allow_missing_names_each_list_that_one_line_lacks() {
    let ran = Project::new("for _, name in ipairs { 'hat', 'coat' } do draw.list(name) end")
        .run("check scene.lua --allow-missing")
        .passes();
    assert!(ran.stderr.contains("'hat'") && ran.stderr.contains("'coat'"), "{}", ran.stderr);
}
