use std::fs::{self, File};
use std::io::Write;
use std::os::unix::fs::symlink;
use std::time::Duration;

use super::desk::{BLUE, Desk, LIME, RED, WHITE, scene};

/// Longer than the watcher waits for a save that looks finished.
const HESITATION: Duration = Duration::from_millis(100);

fn png(color: u32) -> Vec<u8> {
    let [_, r, g, b] = color.to_be_bytes();
    let mut file = std::io::Cursor::new(Vec::new());
    image::RgbImage::from_pixel(1, 1, image::Rgb([r, g, b])).write_to(&mut file, image::ImageFormat::Png).unwrap();
    file.into_inner()
}

#[test_with::executable(Xvfb, xdotool)]
#[test]
fn each_way_of_saving_reloads_once() {
    let desk = Desk::playing(&scene("red", "", ""));
    let path = desk.path("scene.lua");
    let reloaded = |color, count| {
        desk.sees(color);
        desk.plays_for(20);
        assert_eq!((desk.reloads(), desk.stderr().lines().count()), (count, count), "{}", desk.stderr());
    };
    desk.save("scene.lua", scene("lime", "", ""));
    reloaded(LIME, 1);

    let (mut file, code) = (File::create(&path).unwrap(), scene("blue", "", ""));
    for part in [&code[..20], &code[20..]] {
        std::thread::sleep(HESITATION);
        file.write_all(part.as_bytes()).unwrap();
    }
    drop(file);
    reloaded(BLUE, 2);

    fs::remove_file(&path).unwrap();
    std::thread::sleep(HESITATION);
    fs::write(&path, scene("white", "", "")).unwrap();
    reloaded(WHITE, 3);

    for name in ["lime", "blue", "gray", "red"] {
        fs::write(&path, scene(name, "", "")).unwrap();
    }
    reloaded(RED, 4);

    fs::write(&path, fs::read(&path).unwrap()).unwrap();
    desk.save("unrelated.txt", "text");
    reloaded(RED, 4);
}

#[test_with::executable(Xvfb, xdotool)]
#[test]
fn a_link_reloads_when_its_target_is_saved_and_when_it_is_pointed_elsewhere() {
    let desk = Desk::new();
    desk.save("one/real.lua", scene("red", "", ""));
    desk.save("two/real.lua", scene("blue", "", ""));
    symlink("one/real.lua", desk.path("scene.lua")).unwrap();
    let desk = desk.open(&[]);
    desk.save("one/real.lua", scene("lime", "", ""));
    desk.sees(LIME);
    symlink("two/real.lua", desk.path("link")).unwrap();
    fs::rename(desk.path("link"), desk.path("scene.lua")).unwrap();
    desk.sees(BLUE);
    desk.save("two/real.lua", scene("white", "", ""));
    desk.sees(WHITE);
    assert_eq!(desk.reloads(), 3);
}

#[test_with::executable(Xvfb, xdotool)]
#[test]
fn missing_files_and_folders_are_picked_up_when_they_appear() {
    let code = scene("red", "", "layers.objects:sheet_of { color = require 'lib.deep.color' }");
    let desk = Desk::playing(&code);
    desk.sees_error(true);
    desk.save("lib/deep/color.lua", "return 'lime'");
    desk.hears("sheet_of");
    desk.save("shapes/sheet_of.lua", "return function(p) draw.rect { w = 400, h = 300, fill = p.color } end");
    desk.sees(LIME);
    desk.sees_error(false);

    fs::remove_dir_all(desk.path("lib")).unwrap();
    desk.save("lib/deep/color.lua", "return 'blue'");
    desk.sees(BLUE);
    desk.save("lib/deep/color.lua", "return 'white'");
    desk.sees(WHITE);
}

#[test_with::executable(Xvfb, xdotool)]
#[test]
fn an_asset_first_read_in_the_middle_is_watched_and_the_scenes_own_writes_are_not() {
    let desk = Desk::new();
    desk.save("art/late.png", png(LIME));
    desk.save("own.png", png(RED));
    let code = "input.on('key', function() layers.objects:image { 'art/late.png', w = 400, h = 300, smooth = false } end)\n\
        local own = image.load('own.png'):copy()\n\
        timer.every(0.1, function() own:set(0, 0, { stage.frame % 256, 9, 9 }); own:save('own.png') end)";
    let desk = desk.play(&scene("red", "", code), &[]);
    desk.plays_for(30);
    desk.keys("a");
    desk.sees(LIME);
    assert_ne!(fs::read(desk.path("own.png")).unwrap(), png(RED));
    desk.save("art/late.png", png(BLUE));
    desk.sees(BLUE);
    desk.plays_for(30);
    assert_eq!(desk.reloads(), 1, "{}", desk.stderr());
}

#[test_with::executable(Xvfb, xdotool)]
#[test]
fn a_save_made_while_the_scene_loads_is_not_lost() {
    let desk = Desk::playing(&scene("red", "reload = 'restart'", ""));
    desk.save("color.lua", "return 'lime'");
    let slow = "stage.background = require 'color'; print('read'); for _ = 1, 5e7 do end";
    desk.save("scene.lua", scene("red", "reload = 'restart'", slow));
    desk.hears("read");
    desk.save("color.lua", "return 'blue'");
    desk.sees(BLUE);
}

#[test_with::executable(Xvfb, xdotool)]
#[test]
fn saves_that_send_no_event_are_seen() {
    let desk = Desk::new();
    desk.save("a/b/color.lua", "return 'red'");
    desk.save("fresh/b/color.lua", "return 'blue'");
    let elsewhere = desk.path("elsewhere/link");
    fs::create_dir(desk.path("elsewhere")).unwrap();
    fs::hard_link(desk.path("a/b/color.lua"), &elsewhere).unwrap();
    let desk = desk.play(&scene("white", "", "stage.background = require 'a.b.color'"), &[]);
    desk.sees(RED);
    desk.plays_for(20);
    fs::write(&elsewhere, "return 'lime'").unwrap();
    desk.sees(LIME);

    fs::rename(desk.path("a"), desk.path("old")).unwrap();
    fs::rename(desk.path("fresh"), desk.path("a")).unwrap();
    desk.sees(BLUE);
    desk.save("a/b/color.lua", "return 'white'");
    desk.sees(WHITE);
}

#[test_with::executable(Xvfb, xdotool)]
#[test]
fn a_log_goes_on_after_a_save_and_an_interrupt_loses_none_of_it() {
    let logging = |color| {
        let code = format!("local log = io.open('log.txt', 'a') input.on('key', function() log:write('{color} ') end)");
        scene(color, "", &code)
    };
    let mut desk = Desk::playing(&logging("red"));
    let log = desk.path("log.txt");
    let logged = || fs::read_to_string(&log).unwrap();
    desk.keys("a");
    desk.until("the key is logged", || !logged().is_empty());
    desk.save("scene.lua", logging("lime"));
    desk.sees(LIME);
    desk.plays_for(5);
    desk.keys("a");
    desk.plays_for(20);
    desk.interrupt();
    assert_eq!(logged(), "red lime ");
}

#[test_with::executable(Xvfb, xdotool)]
#[test]
fn an_edit_to_a_file_that_the_scene_writes_is_a_save() {
    let code = "stage.background = io.open('color.txt'):read() io.open('color.txt', 'w'):write('lime'):close()";
    let desk = Desk::new();
    desk.save("color.txt", "red");
    let desk = desk.play(&scene("white", "", code), &[]);
    desk.sees(RED);
    desk.save("color.txt", "blue");
    desk.sees(BLUE);
    assert_eq!(fs::read(desk.path("color.txt")).unwrap(), b"blue");
}
