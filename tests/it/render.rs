//! Which frames `render` writes, and that they are the same however they are come by.

use crate::project::Project;

const BUSY: &str = "
stage { width = 400, height = 300, duration = 0.2 }
local dot = image.new(9, 9):map(function(x, y) return { x * 28, y * 28, 99, 200 } end)
local batch, group = layers.overlay:batch { dot }, layers.objects:group { filters = { { 'blur', radius = 2 } } }
for name, size in pairs { one = 30, two = 50, three = 70, four = 90 } do
  group:text { name, x = math.random(300), y = math.random(200), size = size }:to(0.2, { rotation = 40 })
end
layers.objects:world {}:ball {}:to(0.2, { x = 1 })
timer.run(function()
  while true do
    for _ = 1, 200 do batch:add(math.random() * 400, math.random() * 300, math.random(90), 3) end
    timer.wait(0.03)
  end
end)";

#[test]
fn a_frame_has_the_same_bytes_alone_in_a_shard_and_on_any_threads() {
    let project = Project::new(BUSY);
    let render = |options: &str| project.run(&format!("render scene.lua -o - {options}")).passes().bytes;
    let (whole, frame) = (render("--threads 1"), 400 * 300 * 4);
    assert_eq!(whole.len(), 12 * frame);
    assert!(whole[..frame] != whole[frame..2 * frame]);
    assert!(render("--threads 2") == whole && render("--threads 7 --full-redraw") == whole);
    assert!(render("--frame 7") == whole[7 * frame..8 * frame]);
    assert!(render("--frames 3-5") == whole[3 * frame..6 * frame]);
    assert!((1..=5).flat_map(|part| render(&format!("--shard {part}/5"))).eq(whole));
}

#[test]
fn files_are_numbered_by_frame_and_the_end_pose_can_be_asked_for() {
    let project = Project::new(
        "stage { width = 4, height = 1, fps = 3, duration = 1 } layers.objects:rect { w = 1, h = 1 }:to(1, { x = 3 })",
    );
    project.run("render scene.lua -o all/%04d.png").passes();
    assert_eq!(project.names("all"), ["0000.png", "0001.png", "0002.png"]);
    project.run("render scene.lua -o one.png --frame 2").passes();
    assert_eq!(project.read("one.png"), project.read("all/0002.png"));
    let reds = |line: &str| project.run(line).passes().bytes.into_iter().step_by(4).collect::<Vec<_>>();
    assert_eq!(reds("render scene.lua -o - --frame 3"), [0, 0, 0, 255]);
    // Twice the rate keeps the timing, and twice the scale draws the edge anew.
    assert_eq!(reds("render scene.lua -o - --fps 6 --frame 4"), [0, 0, 255, 0]);
    assert_eq!(reds("render scene.lua -o - --fps 6 --frame 1 --scale 2")[..8], [0, 255, 255, 0, 0, 0, 0, 0]);
}

#[test]
fn an_auto_duration_ends_with_the_last_finite_thing() {
    let project = Project::new(
        "stage { width = 1, height = 1, fps = 10, duration = 'auto' }
         timer.every(0.1, function() end)
         timer.after(0.5, function() layers.objects:rect {}:to(0.7, { x = 1 }) end)",
    );
    assert_eq!(project.run("render scene.lua -o -").passes().bytes.len(), 12 * 4);
    project.write(
        "endless.lua",
        "stage { fps = 1, duration = 'auto' } timer.run(function() while true do timer.wait(9) end end)",
    );
    project.run("check endless.lua").fails(1, &["after an hour"]);
}
