//! Scenes within scenes, through the command: their sound, their output, their files and their limits.

use crate::project::Project;
use crate::sound::{rendered, samples, tone};

#[test]
fn a_clips_sound_is_its_scenes_own_moved_in_time() {
    let project = Project::new(
        "stage { duration = 2 }
        timer.after(0.25, function() layers.objects:scene { 'parts/jingle.lua', loops = 2 } end)",
    );
    project.write(
        "parts/jingle.lua",
        "stage { duration = 0.75, fps = 7 } timer.after(0.1, function() sound.play 'a.wav' end)",
    );
    project.write("parts/a.wav", tone(440.0, 0.5, 1));
    let mix = rendered(&project, "");
    let source = samples(&project.read("parts/a.wav"));
    for onset in [16_800, 52_800] {
        assert!(mix[onset - 4000..onset].iter().all(|&sample| sample == 0));
        assert!(mix[onset..onset + 31_200] == source[..31_200]);
    }
    assert!(mix[84_240..].iter().all(|&sample| sample == 0));
}

#[test]
fn a_tweened_volume_is_smooth_and_shards_join() {
    let project = Project::new(
        "stage { duration = 2, fps = 24 }
        layers.objects:scene { 'middle.lua' }:to(1, { volume = 0 })
        local late = layers.objects:scene { 'inner.lua', start = 0.3, speed = 0, loops = true }
        timer.after(1.013, function() late.speed = 1 late:from(0.4, { volume = 0 }) end)
        timer.after(1.502, function() late.volume = 3 end)
        timer.after(1.9, function() late:remove() end)",
    );
    project.write("middle.lua", "layers.objects:scene { 'inner.lua', volume = 0.5, args = { seconds = 9 } }");
    project.write("inner.lua", "stage { duration = stage.args.seconds or 0.7 } sound.play 'a.wav'");
    project.write("a.wav", tone(100.0, 0.8, 1));
    let whole = rendered(&project, "");
    for (index, &sample) in samples(&project.read("a.wav")).iter().enumerate() {
        let expected = f64::from(sample) * 0.5 * (1.0 - index as f64 / 48_000.0);
        assert!((f64::from(whole[index]) - expected).abs() <= 1.0, "{index}: {} is not {expected}", whole[index]);
    }
    // At its loudest, the tone itself moves by about 420 a sample.
    assert!(whole.windows(2).all(|pair| pair[0].abs_diff(pair[1]) < 900));
    assert!(whole[75_000..91_000].iter().any(|&sample| sample > 30_000));
    for parts in [4, 7] {
        let shard = |part| rendered(&project, &format!("--shard {part}/{parts}"));
        assert!((1..=parts).flat_map(shard).collect::<Vec<_>>() == whole);
    }
}

#[test]
fn a_clip_prints_and_warns_once_however_often_it_is_replayed() {
    let project = Project::new("stage { duration = 3, fps = 10 } layers.objects:scene { 'inner.lua', loops = true }");
    project.write(
        "inner.lua",
        "stage { duration = 1 } print 'top' timer.after(0.5, function() print 'half' draw.list 'absent' end)",
    );
    let ran = project.run("check scene.lua --allow-missing").passes();
    assert_eq!(ran.stdout, "top\nhalf\n");
    assert_eq!(ran.stderr.matches("inner.lua:1: warning").count(), 1, "{}", ran.stderr);

    project
        .write("a_test.lua", "it('seeks', function() scene.open('scene.lua'):step(8):seek(7):reload():step(20) end)");
    let ran = project.run("test --allow-missing").passes();
    assert_eq!((ran.stdout.matches("top\n").count(), ran.stdout.matches("half\n").count()), (1, 1), "{}", ran.stdout);
}

#[test]
fn an_error_names_the_inner_line_and_then_the_outer_ones() {
    let project = Project::new("\nlayers.objects:scene 'parts/middle.lua'");
    project.write("parts/middle.lua", "\n\nlayers.objects:scene 'inner.lua'");
    let chain = "  called from parts/middle.lua:3\n  called from scene.lua:2\n";
    for (code, headline) in [
        ("error 'at once'", "parts/inner.lua:1: at once"),
        ("timer.after(1, function() error 'later' end)", "parts/inner.lua:1: later (at frame 60)"),
        ("draw.list 'absent'", "parts/inner.lua:1: display list 'absent' is not defined"),
        ("while true do end", "parts/inner.lua:1: timeout"),
        ("if", "parts/inner.lua:1: "),
    ] {
        project.write("parts/inner.lua", code);
        let ran = project.run("check scene.lua --timeout 1").fails(1, &[headline]);
        assert!(ran.stderr.ends_with(chain), "{}", ran.stderr);
    }
}

#[test]
fn a_damaged_picture_in_a_clip_is_reported_at_its_own_line() {
    let project = Project::new("image.new(64, 64):map(function(x, y) return { x, y, x * y % 256 } end):save 'a.png'");
    project.run("check scene.lua --frame 0").passes();
    let whole = project.read("a.png");
    project.write("a.png", &whole[..whole.len() / 2]);
    project.write("scene.lua", "layers.objects:scene 'inner.lua'");
    project.write("inner.lua", "\n\nlayers.objects:image 'a.png'");
    project.run("render scene.lua -o out.png").fails(1, &["inner.lua:3: ", "a.png"]);
    project.run("check scene.lua").fails(1, &["inner.lua:3: ", "a.png"]);
}

#[test]
fn a_scene_that_holds_itself_is_an_error_that_names_the_files() {
    let project = Project::new("layers.objects:scene 'scene.lua'");
    project.run("check scene.lua").fails(1, &["scene.lua:1: ", "cannot hold itself: scene.lua -> scene.lua"]);
    project.write("scene.lua", "layers.objects:scene 'parts/a.lua'");
    project.write("parts/a.lua", "timer.after(1, function() layers.objects:scene '../scene.lua' end)");
    project.run("check scene.lua").fails(1, &["scene.lua -> parts/a.lua -> parts/../scene.lua"]);
}

#[test]
fn nesting_that_multiplies_or_goes_on_is_refused() {
    let project = Project::new("layers.objects:scene '1.lua'");
    let chain = |levels: usize, copies: usize| {
        for level in 1..levels {
            let code = format!("for _ = 1, {copies} do layers.objects:scene '{}.lua' end", level + 1);
            project.write(&format!("{level}.lua"), code);
        }
        project.write(&format!("{levels}.lua"), "");
    };
    chain(12, 10);
    project.run("check scene.lua --memory 4000").fails(1, &["more than 1000 scenes would run at once"]);
    chain(30, 1);
    project.run("check scene.lua").fails(1, &["nested more than 16 deep"]);
}

#[test]
fn the_heaps_of_all_scenes_share_one_limit() {
    let project =
        Project::new("for i = 1, stage.args.copies do layers.objects:scene { 'inner.lua', args = { i } } end");
    project.write("inner.lua", "hoard = {} for i = 1, 10 do hoard[i] = ('x'):rep(1 << 20) .. i end");
    project.run("check scene.lua --memory 64 --frame 0 --set copies=2").passes();
    project.run("check scene.lua --memory 64 --frame 0 --set copies=7").fails(1, &["inner.lua:1: not enough memory"]);
}

#[test]
fn a_clip_reads_from_its_own_folder_within_its_holders_project_and_saves_nothing() {
    let project = Project::new(
        "assert(io.open('parts/given.txt', 'w')):write('given'):close()
        layers.objects:scene { 'parts/inner.lua', loops = true }",
    );
    project.write("parts/helper.lua", "return 'helped'");
    project.write("../secret.txt", "secret");
    project.write(
        "parts/inner.lua",
        "stage { duration = 1 }
        assert(require 'helper' == 'helped' and asset.load 'given.txt' == 'given')
        assert(not io.open 'note.txt' and not io.open '../../secret.txt')
        assert(io.open('note.txt', 'w')):write('mine'):close()
        assert(asset.load 'note.txt' == 'mine')",
    );
    project.run("check scene.lua").passes();
    assert_eq!(project.names("parts"), ["given.txt", "helper.lua", "inner.lua"]);
    project.write("../outside.lua", "");
    project.write("scene.lua", "layers.objects:scene '../outside.lua'");
    project.run("check scene.lua").fails(1, &["scene.lua:1: ", "outside the scene's project"]);
}
