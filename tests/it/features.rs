//! The command in a build without the window.

use crate::project::Project;

#[test]
fn without_the_window_it_says_so_and_still_renders() {
    let project = Project::new("stage { width = 4, height = 4 }");
    project.run("scene.lua").fails(1, &["built without its `window` feature", "moonreel render"]);
    project.run("render scene.lua -o a.png").passes();
    assert!(project.path("a.png").is_file());
}
