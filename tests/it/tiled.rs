//! Maps, beside the pictures that Tiled's own `tmxrasterizer` draws of them.

use std::io::Read;
use std::path::Path;
use std::process::Command;

use fastrand::Rng;
use image::{Rgba, RgbaImage};
use usvg::roxmltree::Document;

use crate::project::{Project, Ran};

const EXAMPLES: &str = "/usr/share/doc/tiled/examples";
/// The two round differently where they blend.
const TOLERANCE: u32 = 3;

fn run_tiled(project: &Project, program: &str, arguments: &[&str]) {
    let mut command = Command::new(program);
    command.args(arguments).current_dir(project.path(""));
    command.env("QT_QPA_PLATFORM", "offscreen").env("XDG_CONFIG_HOME", project.path("config"));
    Ran::from(command.output().unwrap()).passes();
}

fn rasterized(project: &Project, map: &str) -> RgbaImage {
    run_tiled(project, "tmxrasterizer", &["--no-smoothing", map, "expected.png"]);
    image::open(project.path("expected.png")).unwrap().into_rgba8()
}

/// The share of a map's pixels that differ from those of a picture.
fn difference(project: &Project, map: &str, expected: &RgbaImage) -> f64 {
    let (width, height) = expected.dimensions();
    let scene = format!(
        "stage {{ width = {width}, height = {height}, pixelated = true, background = 'transparent' }}
        print(layers.objects:tilemap '{map}':bounds())"
    );
    project.write("scene.lua", scene);
    let ran = project.run("render scene.lua -o - --frame 0").passes();
    assert_eq!(ran.stderr.lines().next(), Some(&*format!("0\t0\t{width}\t{height}")), "{map}");
    let shown = |&[r, g, b, a]: &[u8; 4]| [r, g, b, 255].map(|level| u32::from(level) * u32::from(a) / 255);
    let differs = |(a, b): &(&[u8; 4], &[u8; 4])| shown(a).iter().zip(shown(b)).any(|(a, b)| a.abs_diff(b) > TOLERANCE);
    let pairs = ran.bytes.as_chunks().0.iter().zip(expected.as_chunks().0);
    pairs.filter(differs).count() as f64 / f64::from(width * height)
}

/// Copies a folder of the examples, unpacked, and returns the names of its maps.
fn copy_examples(project: &Project, folder: &Path) -> Vec<String> {
    let mut maps = Vec::new();
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            maps.extend(copy_examples(project, &path));
            continue;
        }
        let mut name = path.strip_prefix(EXAMPLES).unwrap().to_str().unwrap();
        let mut bytes = std::fs::read(&path).unwrap();
        if let Some(unpacked) = name.strip_suffix(".gz") {
            name = unpacked;
            let packed = std::mem::take(&mut bytes);
            flate2::read::GzDecoder::new(&packed[..]).read_to_end(&mut bytes).unwrap();
        }
        project.write(name, bytes);
        // The maps for automapping are rules, and not pictures.
        if (name.ends_with(".tmx") || name.ends_with(".json")) && !name.contains("automap") {
            maps.push(name.to_owned());
        }
    }
    maps
}

/// Tiled draws an outline for an object that is no tile, and its rasterizer cannot load templates.
fn with_only_tile_objects(map: &str) -> String {
    let document = Document::parse(map).unwrap();
    let others = document.descendants().filter(|node| node.has_tag_name("object") && !node.has_attribute("gid"));
    let mut kept = map.to_owned();
    others.rev().for_each(|object| kept.replace_range(object.range(), ""));
    kept
}

#[test_with::executable(tmxrasterizer)]
#[test_with::path(/usr/share/doc/tiled/examples)]
#[test]
fn tileds_examples_look_as_tiled_draws_them() {
    let project = Project::new("");
    let maps = copy_examples(&project, Path::new(EXAMPLES));
    assert!(maps.len() >= 10);
    for map in maps {
        let text = String::from_utf8(project.read(&map)).unwrap();
        if map.ends_with(".tmx") {
            project.write(&map, with_only_tile_objects(&text));
        }
        // Where a tile is stretched or turned, the two may take different pixels of it.
        let is_resampled = map.starts_with("sticker-knight") || map.starts_with("test_hexagonal");
        let share = difference(&project, &map, &rasterized(&project, &map));
        assert!(share <= if is_resampled { 0.002 } else { 0.0 }, "{map}: {share}");
    }
}

/// A map with two tile sets, flipped tiles, a tinted group, an image and tile objects. `flags` are those that it sets.
fn random_map(random: &mut Rng, attributes: &str, is_infinite: bool, flags: u32) -> String {
    let mut csv = |count: usize| {
        let id = |_| if random.bool() { 0 } else { random.u32(1..=12) | random.u32(..) & flags }.to_string();
        (0..count).map(id).collect::<Vec<_>>().join(",")
    };
    let mut data = || match is_infinite {
        false => csv(20),
        true => {
            let chunk = |(x, y)| format!(r#"<chunk x="{x}" y="{y}" width="16" height="16">{}</chunk>"#, csv(256));
            [(-16, -16), (0, 16)].map(chunk).concat()
        }
    };
    let (lower, upper) = (data(), data());
    let infinite = u8::from(is_infinite);
    format!(
        r##"<map version="1.8" {attributes} width="5" height="4" tilewidth="12" tileheight="8" infinite="{infinite}">
        <tileset firstgid="1" name="wide" tilewidth="12" tileheight="8" margin="1" spacing="2">
          <image source="wide.png"/></tileset>
        <tileset firstgid="7" name="tall" tilewidth="10" tileheight="18">
          <tileoffset x="-2" y="3"/><image source="tall.png"/></tileset>
        <layer name="lower" width="5" height="4"><data encoding="csv">{lower}</data></layer>
        <group name="group" offsetx="-5" offsety="3" opacity="0.8" tintcolor="#ff80c0">
          <layer name="upper" width="5" height="4" opacity="0.6" offsetx="0.7" offsety="-9.3">
            <data encoding="csv">{upper}</data></layer>
        </group>
        <imagelayer name="image" offsetx="7" offsety="-11" opacity="0.5" repeatx="{infinite}">
          <image source="wide.png"/></imagelayer>
        <objectgroup name="objects" offsetx="-8">
          <object id="1" gid="8" x="24" y="16" width="20" height="36"/>
          <object id="2" gid="2147483650" x="8" y="8" width="12" height="8" rotation="90"/>
          <object id="3" gid="3" x="20.5" y="9.7"/>
        </objectgroup></map>"##
    )
}

#[test_with::executable(tmxrasterizer, tiled)]
#[test]
fn maps_of_each_orientation_look_as_tiled_draws_them_from_xml_and_from_json() {
    const ALL_FLIPS: u32 = 7 << 29;
    const MIRRORS: u32 = 3 << 30;
    let project = Project::new("");
    let random = &mut Rng::with_seed(1);
    for (name, width, height) in [("wide.png", 42, 20), ("tall.png", 30, 36)] {
        let pixel =
            |_, _| Rgba([random.u8(..), random.u8(..), random.u8(..), if random.u8(..5) == 0 { 0 } else { 255 }]);
        RgbaImage::from_fn(width, height, pixel).save(project.path(name)).unwrap();
    }
    for (attributes, flags) in [
        (r#"orientation="orthogonal""#, ALL_FLIPS),
        (r#"orientation="orthogonal" renderorder="left-up""#, ALL_FLIPS),
        (r#"orientation="isometric""#, ALL_FLIPS),
        (r#"orientation="staggered" staggeraxis="x" staggerindex="even""#, ALL_FLIPS),
        (r#"orientation="staggered" staggeraxis="y" staggerindex="odd""#, ALL_FLIPS),
        (r#"orientation="hexagonal" hexsidelength="4" staggeraxis="x" staggerindex="odd""#, MIRRORS),
        (r#"orientation="hexagonal" hexsidelength="4" staggeraxis="y" staggerindex="even""#, MIRRORS),
    ] {
        for is_infinite in [false, true] {
            project.write("map.tmx", random_map(random, attributes, is_infinite, flags));
            run_tiled(&project, "tiled", &["--export-map", "json", "map.tmx", "map.tmj"]);
            let expected = rasterized(&project, "map.tmx");
            for map in ["map.tmx", "map.tmj"] {
                assert_eq!(difference(&project, map, &expected), 0.0, "{map}, {attributes}, infinite: {is_infinite}");
            }
        }
    }
}
