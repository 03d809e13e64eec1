//! Long runs of large things keep memory level, and what cannot fit is refused before it is made.

use crate::project::Project;

const STAGE: &str = "stage { width = 4, height = 4, fps = 10, duration = 1 } local L = layers.objects ";

/// A picture of one colour that takes 4 MB once it is decoded, and a third more with its mipmaps.
fn photo(red: u8) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 1000, 1000);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(vec![red, 0, 0]);
    encoder.write_header().unwrap().write_image_data(&vec![0; 1_000_000]).unwrap();
    file
}

/// A file whose header is sound, and whose pixels are not all there.
fn broken_photo() -> Vec<u8> {
    let whole = photo(0);
    whole[..whole.len() / 2].to_vec()
}

/// With 10 photos, each as red as its number. `name()` gives the one for the frame.
fn album(code: &str) -> Project {
    let project =
        Project::new(format!("{STAGE} local function name(n) return (n or stage.frame) .. '.png' end\n{code}"));
    for number in 0..10 {
        project.write(&format!("{number}.png"), photo(number));
    }
    project
}

fn reds(project: &Project, options: &str) -> Vec<u8> {
    let ran = project.run(&format!("render scene.lua -o - {options}")).passes();
    ran.bytes.chunks(4 * 4 * 4).map(|frame| frame[0]).collect()
}

const SLIDE_SHOWS: [&str; 14] = [
    "timer.frame(function() draw.image { name(), mask = name() } end)",
    "local n timer.frame(function() if n then n.visible = false end
     n = L:rect { w = 4, h = 4, fill = paint.image { name() } } end)",
    "local n = L:image { name() } timer.frame(function() n.image = name() end)",
    "timer.frame(function() draw.image { name() } end)",
    "timer.frame(function() draw.image { name(), region = { 0, 0, 900, 900 } } end)",
    "local n timer.frame(function() if n then n:remove() end n = L:image { name() } end)",
    "local n timer.frame(function() if n then n.visible = false end n = L:image { name() } n:bounds() end)",
    "local n timer.frame(function() if n then n.opacity = 0 end n = L:image { name() } end)",
    "local g = L:group {} for n = 0, 9 do g:image { name(n), x = n * 1010 } end
     timer.frame(function() g.x = -1010 * stage.frame end)",
    "timer.frame(function() display.define(name(), function() draw.image { name() } end) draw.list { name() } end)",
    "local all = {} for n = 0, 9 do all[n + 1] = name(n) end L:sprite { sheet.frames(all), fps = 10 }",
    "timer.frame(function() draw.rect { w = 4, h = 4, fill = paint.image { name() } } end)",
    "local w = L:world {} local n = w:plane { w = 99, h = 99, lit = false }
     timer.frame(function() n.texture = name() end)",
    "timer.frame(function() L:group {}:image { name() } end)",
];

#[test]
fn photos_come_and_go_however_they_are_shown() {
    let others = [
        "local all = {} for n = 0, 9 do all[n] = image.load(name(n)) end
         timer.frame(function() draw.image { all[stage.frame] } end)",
        "local canvas = image.new(4, 4) L:image { canvas } timer.frame(function() canvas:blit(name()) end)",
        "local canvas = image.new(4, 4) L:image { canvas }
         timer.frame(function() canvas:draw(function() draw.image { name() } end) end)",
        "timer.frame(function() draw.svg { stage.frame .. '.svg' } end)",
    ];
    for code in SLIDE_SHOWS.iter().chain(&others) {
        let project = album(code);
        for number in 0..10 {
            let image = format!("<image href='{number}.png' width='4' height='4'/>");
            project.write(&format!("{number}.svg"), format!("<svg width='4' height='4'>{image}</svg>"));
        }
        println!("{code}");
        assert_eq!(reds(&project, "--memory 24"), Vec::from_iter(0..10), "{code}");
    }
}

#[test]
fn a_seek_decodes_only_what_it_draws() {
    for code in SLIDE_SHOWS {
        let project = album(code);
        for number in 0..9 {
            project.write(&format!("{number}.png"), broken_photo());
        }
        println!("{code}");
        assert_eq!(reds(&project, "--frame 9"), [9], "{code}");
    }
}

#[test]
fn a_broken_picture_is_blamed_on_the_line_that_named_it() {
    let project = Project::new(format!(
        "{STAGE} local n = L:image {{ 'good.png' }}
         timer.after(0.5, function() n.image = 'cut.png' end)
         L:image {{ 'unseen.png', visible = false }}"
    ));
    project.write("good.png", photo(1));
    project.write("cut.png", broken_photo());
    project.run("render scene.lua -o - --frame 0").fails(1, &["scene.lua:3:", "unseen.png: no such file"]);
    project.write("unseen.png", "not a picture");
    project.run("render scene.lua -o - --frame 0").fails(1, &["scene.lua:3:", "it is not a PNG"]);
    project.write("unseen.png", broken_photo());
    project.run("render scene.lua -o - --frame 0").passes();
    project.run("render scene.lua -o - --frame 5").fails(1, &["scene.lua:2:", "cannot load cut.png", "cut short"]);
    project.run("check scene.lua").fails(1, &["scene.lua:3:", "cannot load unseen.png", "cut short"]);
    project.write("scene.lua", "assert(not pcall(image.load, 'cut.png'))");
    project.run("check scene.lua").passes();
}

#[test]
fn a_file_that_is_overwritten_keeps_the_pixels_that_it_had_when_named() {
    let project = album(
        "local n = L:image { name(7), visible = false }
         local green = image.new(4, 4) green:clear { 9, 255, 0 } green:save(name(7))
         timer.after(0.1, function() n.visible = true end)
         timer.after(0.2, function() n.image = name(7) end)",
    );
    assert_eq!(reds(&project, "--frames 0-2"), [0, 7, 9]);
}

#[test]
fn an_edited_photo_is_not_dropped() {
    let project = album(
        "local first = L:image { name(0) } first.image:set(0, 0, { 200, 0, 0 })
         timer.frame(function() if stage.frame < 9 then draw.image { name(stage.frame + 1) } end end)",
    );
    assert_eq!(reds(&project, "--memory 24")[7..], [8, 9, 200]);
}

#[test]
fn sprites_share_their_cells() {
    let code = "local s = sheet.grid(image.new(100, 60), 1, 1)
                for n = 1, 6000 do L:sprite { s, cells = '1-6000', fps = n, yoyo = n % 2 == 0 } end";
    Project::new(format!("{STAGE}{code}")).run("bench scene.lua --memory 16 --frames 0-1").passes();
}

#[test]
fn an_animated_world_needs_room_for_one_picture() {
    let code = "stage { width = 1000, height = 1000 } layers.objects:world {}:box {}:to(1, { rotation_y = 90 })";
    Project::new(code).run("bench scene.lua --memory 8 --frames 0-3").passes();
}

/// The process may have far less than any of these asks for, so it would abort if it counted only afterwards.
#[test]
#[cfg(target_os = "linux")]
fn what_cannot_fit_is_refused_before_it_is_made() {
    for code in [
        "stage { width = 3840, height = 2160 } for _ = 1, 12 do layers.objects:world {}:box {} end",
        "layers.objects:image { image.new(3500, 3500) }",
        "image.new(3500, 3500):map(print)",
        "image.new(3500, 3500):draw(function() draw.rect { w = 3500, h = 3500 } end)",
        "local a = image.new(3500, 3500) a:blit(a, { x = 1 })",
        "layers.objects:rect { w = 8000, h = 8000 }:snapshot()",
        "sheet.grid(image.new(3500, 3500), 3500, 3499):image(1)",
        "layers.objects:world {}:spiral { turns = 3.5, steps = 512 }",
        "draw.text { ('Moonreel'):rep(12000) }",
        "layers.objects:world {}:text { ('Moonreel'):rep(12000), depth = 1 }",
        "local set, all = { 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20 }, {} \
         for n = 1, 2e6 do all[n] = set end draw.line { all }",
        "draw.path { 'M0 0' .. ('h1'):rep(8e6) }",
        "display.define('0', function() draw.rect {} end) for n = 1, 40 do local half = tostring(n - 1) \
         display.define(tostring(n), function() draw.list(half) draw.list(half) end) end draw.list '40'",
        "draw.svg { 'copies.svg' }",
        "layers.objects:world {}:mesh { 'fans.obj' }",
    ] {
        let project = Project::new(format!("\n{code}"));
        let copies = "<use href='#g'/>".repeat(600);
        project.write("copies.svg", format!("<svg><g id='g'>{}</g>{copies}</svg>", "<circle r='1'/>".repeat(600)));
        let fan = format!("f{}\n", " 1 2 3".repeat(3000));
        project.write("fans.obj", format!("v 0 0 0\nv 1 0 0\nv 0 1 0\n{}", fan.repeat(400)));
        for command in ["bench", "check"] {
            let limited = format!("ulimit -d 280000 && moonreel {command} scene.lua --frame 0 --memory 64 --threads 1");
            println!("{command}: {code}");
            project.shell(&limited).fails(1, &["scene.lua:2:", "not enough memory"]);
        }
    }
}

#[test]
fn a_photo_shows_under_what_does_not_quite_cover_it() {
    for cover in [
        "L:image { name(1), opacity = 0.99 }",
        "L:image { name(1), x = 1 }",
        "L:image { name(1), x = 2, y = -2, rotation = 20 }",
        "L:image { name(1), blend = 'add' }",
        "L:image { name(1), clip = { 2, 2, 9, 9 } }",
        "L:image { image.load(name(0), { key = 'black' }) }",
        "L:rect { w = 99, h = 99, fill = { 0, 0, 0, 128 } }",
        "local n = L:image { name(1) } timer.after(0.6, function() n:remove() end)",
    ] {
        let project = album(&format!("L:image {{ 'under.png' }} {cover}"));
        project.write("under.png", photo(250));
        assert!(reds(&project, "--frames 0-7")[7] > 2, "{cover}");
    }
}
