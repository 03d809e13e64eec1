use fastrand::Rng;
use serde_json::{Value, json};

use super::*;
use crate::budget::Budget;
use crate::files::Files;
use crate::pixels::kernels::reference::random_image;
use crate::pixels::{Area, Blit, BlitMode, Color, Pixel};
use crate::test_support::{corpus, expected_rows, host};

fn load_in(folder: &Path, name: &Path) -> Result<(Vec<Image>, SheetLayout)> {
    load_sheet(&Reader::new(&Files::new(host(), folder), &Budget::new(16 << 20)), name)
}

/// A folder with `page` in it as `sheet.png`.
struct Folder(tempfile::TempDir);

impl Folder {
    fn with(page: &Image) -> Self {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("sheet.png"), page.encode("png").unwrap()).unwrap();
        Self(folder)
    }

    fn load(&self, json: impl AsRef<[u8]>) -> Result<(Vec<Image>, SheetLayout)> {
        std::fs::write(self.0.path().join("sheet.json"), json).unwrap();
        load_in(self.0.path(), Path::new("sheet.json"))
    }
}

fn strip() -> Folder {
    Folder::with(&random_image(&mut Rng::with_seed(1), 16, 4, None))
}

fn aseprite() -> Value {
    let frame = |at: u32| json!({ "frame": { "x": at * 4, "y": 0, "w": 4, "h": 4 }, "duration": 50 * (at + 1) });
    json!({
        "frames": { "z": frame(0), "10": frame(1), "2": frame(2), "a": frame(3) },
        "animations": { "blink": ["a", "z", "a"] },
        "meta": { "frameTags": [
            { "name": "walk", "from": 1, "to": 3, "direction": "forward" },
            { "name": "back", "from": 0, "to": 2, "direction": "reverse", "repeat": "3" },
            { "name": "sway", "from": 0, "to": 1, "direction": "pingpong", "repeat": 0 },
            { "name": "2", "from": 2, "to": 3, "direction": "pingpong_reverse" },
        ] },
    })
}

#[test_with::path(../shared/corpus/sheets)]
#[test]
fn corpus_cells_are_the_pixels_that_their_json_names() {
    let folder = corpus("sheets");
    for row in expected_rows(&folder) {
        let (pages, layout) = load_in(&folder, Path::new(&row[0])).unwrap();
        assert_eq!(layout.cells.len().to_string(), row[1]);
        assert_eq!(layout.tags.iter().map(|tag| &tag.name[..]).collect::<Vec<_>>().join(","), row[2]);
        let json: Value = serde_json::from_slice(&std::fs::read(folder.join(&row[0])).unwrap()).unwrap();
        let page = image::open(folder.join(&row[0]).with_extension("png")).unwrap();
        let hashed = json["frames"].as_object().into_iter().flat_map(|frames| frames.values());
        for (cell, frame) in layout.cells.iter().zip(hashed.chain(json["frames"].as_array().into_iter().flatten())) {
            let field = |group: &str, name: &str| frame[group][name].as_u64().unwrap() as u32;
            let [x, y, w, h] = ["x", "y", "w", "h"].map(|name| field("frame", name));
            let kept = if frame["rotated"] == true {
                page.crop_imm(x, y, h, w).rotate270()
            } else {
                page.crop_imm(x, y, w, h)
            };
            let mut expected = image::RgbaImage::new(field("sourceSize", "w"), field("sourceSize", "h"));
            let [left, top] = ["x", "y"].map(|name| field("spriteSourceSize", name).into());
            image::imageops::replace(&mut expected, &kept.to_rgba8(), left, top);
            assert!(cell.cut(&pages[cell.page]).bytes() == expected.as_raw(), "{}", row[0]);
            assert_eq!(cell.size, expected.dimensions());
            assert_eq!(cell.seconds, frame["duration"].as_f64().map(|milliseconds| milliseconds / 1000.0));
            assert_eq!(cell.pivot, frame["anchor"]["x"].as_f64().zip(frame["anchor"]["y"].as_f64()));
        }
    }
}

#[test]
fn a_lopsided_drawing_is_the_same_however_it_was_packed() {
    let ink = random_image(&mut Rng::with_seed(2), 3, 2, None);
    let place =
        |target: &mut Image, x, y| target.blit(Some(&ink), &Blit { x, y, mode: BlitMode::Copy, ..Blit::default() });
    let (mut drawing, mut page) = (Image::new(6, 5).unwrap(), Image::new(20, 5).unwrap());
    place(&mut drawing, 1, 3).and(place(&mut page, 1, 3)).and(place(&mut page, 13, 1)).unwrap();
    // Turned clockwise, the top row runs down the right side.
    (0..6).for_each(|at| page.set(9 - at / 3, 1 + at % 3, ink.get(at % 3, at / 3).unwrap()).unwrap());
    let (kept, size) = (json!({ "x": 1, "y": 3, "w": 3, "h": 2 }), json!({ "w": 6, "h": 5 }));
    let frames = json!([
        { "frame": { "x": 0, "y": 0, "w": 6, "h": 5 }, "pivot": { "x": 0.25, "y": 1 } },
        { "frame": { "x": 8, "y": 1, "w": 3, "h": 2 }, "rotated": true, "spriteSourceSize": kept, "sourceSize": size },
        { "frame": { "x": 12, "y": 0, "w": 5, "h": 4 }, "spriteSourceSize": kept, "sourceSize": size },
    ]);
    let paged = json!({ "textures": [{ "image": "sheet.png", "frames": frames }, { "frames": frames }] });
    for (json, count) in [(json!({ "frames": frames }), 3), (paged, 6)] {
        let (pages, layout) = Folder::with(&page).load(json.to_string()).unwrap();
        let cuts: Vec<_> = layout.cells.iter().map(|cell| cell.cut(&pages[cell.page])).collect();
        assert_eq!(cuts, vec![drawing.clone(); count]);
        assert_eq!(layout.cells[0].pivot, Some((0.25, 1.0)));
    }
}

#[test]
fn tags_and_ranges_select_cells_in_play_order() {
    let (_, layout) = strip().load(aseprite().to_string()).unwrap();
    assert_eq!(layout.cells.iter().map(|cell| cell.seconds.unwrap()).collect::<Vec<_>>(), [0.05, 0.1, 0.15, 0.2]);
    for (name, cells, yoyo, loops) in [
        ("walk", &[1, 2, 3][..], false, None),
        ("back", &[2, 1, 0], false, Some(3)),
        ("sway", &[0, 1], true, None),
        ("2", &[3, 2], true, None),
        ("blink", &[3, 0, 3], false, None),
        ("1-2,4", &[0, 1, 3], false, None),
        (" 4 - 2 , 1, ", &[3, 2, 1, 0], false, None),
    ] {
        assert_eq!(layout.select(name).unwrap(), Tag { name: name.into(), cells: cells.to_vec(), yoyo, loops });
    }
    for (typed, said) in [
        ("wlak", "unknown tag 'wlak'; did you mean 'walk'?"),
        ("0-2", "no cell 0"),
        ("1-5", "no cell 5: the sheet has cells 1 to 4"),
        ("1-99999999999999999999999", "no cell 9999"),
        ("1 2", "cannot read the cells '1 2'"),
        ("-1", "cannot read"),
        ("", "cannot read"),
        (&"1-4,".repeat(20_000), "limit of 65536"),
    ] {
        let fault = layout.select(typed).unwrap_err().to_string();
        assert!(fault.contains(said), "{fault}");
    }
}

#[test]
fn a_sheet_as_saved_on_another_machine_is_the_same_sheet() {
    let (folder, mut json) = (strip(), aseprite());
    let clean = folder.load(json.to_string()).unwrap();
    json["meta"]["image"] = "C:\\Users\\artist\\sheet.png".into();
    assert_eq!(folder.load(format!("\u{feff}{json:#}").replace('\n', "\r\n")).unwrap(), clean);
    assert_eq!(folder.load(json.to_string().replace("\"10\":", "\"z\":")).unwrap(), clean);
}

#[test]
fn an_export_of_one_tag_has_that_tag() {
    let tags = json!([
        { "name": "idle", "from": 0, "to": 1 },
        { "name": "run", "from": 2, "to": 5 },
        { "name": "step", "from": 4, "to": 5, "direction": "reverse" },
        { "name": "fall", "from": 6, "to": 7 },
    ]);
    for (names, expected) in [
        (&["a 0.ase", "a 1.ase"][..], &[("idle", &[0, 1][..])][..]),
        (&["a 0.ase", "a 1.ase", "a 2.ase", "a 3.ase"], &[("run", &[0, 1, 2, 3]), ("step", &[3, 2])]),
        (&["a 6.ase", "a 7.ase"], &[("fall", &[0, 1])]),
        (&["a #fall 0.ase", "a #fall 1.ase"], &[("fall", &[0, 1])]),
        (&["a 0.ase", "a 1.ase", "a 2.ase"], &[("idle", &[0, 1])]),
    ] {
        let frame = |name| json!({ "filename": name, "frame": { "x": 0, "y": 0, "w": 4, "h": 4 } });
        let json = json!({ "frames": names.iter().map(frame).collect::<Vec<_>>(), "meta": { "frameTags": tags } });
        let (_, layout) = strip().load(json.to_string()).unwrap();
        let found: Vec<_> = layout.tags.iter().map(|tag| (&tag.name[..], &tag.cells[..])).collect();
        assert_eq!(found, expected, "{names:?}");
    }
}

#[test]
fn faults_name_the_file_and_the_value() {
    let folder = strip();
    for (pointer, value, said) in [
        ("/frames/a/frame/x", json!(13), "cell 4 ('a'): the region {13, 0, 4, 4} reaches outside the 16x4"),
        ("/frames/a/frame/w", json!(-4), "`-4`"),
        ("/frames/z/duration", json!(-1), "negative: -1"),
        ("/frames", json!([]), "not 0"),
        ("/frames", Value::Null, "no \"frames\""),
        ("/meta/frameTags/0/from", json!(9), "tag 'walk': it starts at frame 9, after its end"),
        ("/meta/frameTags/0/direction", json!("ping-pong"), "did you mean 'pingpong'"),
        ("/meta/frameTags/1/repeat", json!("often"), "'often'"),
        ("/meta", json!({ "image": "shete.png" }), "did you mean 'sheet.png'"),
        ("/animations/blink/1", json!("zz"), "tag 'blink': unknown frame 'zz'"),
    ] {
        let mut json = aseprite();
        *json.pointer_mut(pointer).unwrap() = value;
        let fault = folder.load(json.to_string()).unwrap_err().to_string();
        assert!(fault.contains("sheet.json") && fault.contains(said), "{fault}");
    }
    assert!(folder.load("{\n\"frames\": [\n").unwrap_err().to_string().contains("sheet.json:3:"));
}

#[test]
fn grids_and_regions_cut_rows_first_and_stay_indexed() {
    let mut page = Image::with_palette(10, 7, vec![Color::WHITE; 70]).unwrap();
    page.write(&(0..70).collect::<Vec<_>>()).unwrap();
    let corners = |layout: Result<SheetLayout>| -> Vec<_> {
        layout.unwrap().cells.iter().map(|cell| cell.cut(&page).get(0, 0).unwrap()).collect()
    };
    assert_eq!(corners(SheetLayout::grid((10, 7), 2, 2, 1, 1)), [11, 14, 17, 41, 44, 47].map(Pixel::Index));
    assert_eq!(corners(SheetLayout::grid((10, 7), 4, 7, 0, 0)), [0, 4].map(Pixel::Index));
    assert_eq!(corners(SheetLayout::grid((10, 7), 2, 3, 2, 0)), [22, 24, 26].map(Pixel::Index));
    assert_eq!(corners(SheetLayout::regions((10, 7), &[Area::new(9, 6, 1, 1)])), [Pixel::Index(69)]);
    for (layout, said) in [
        (SheetLayout::grid((10, 7), 0, 2, 0, 0), "not 0x2"),
        (SheetLayout::grid((10, 7), u32::MAX, 2, u32::MAX, u32::MAX), "cell fits the 10x7 image"),
        (SheetLayout::grid((4096, 4096), 1, 1, 0, 0), "not 16777216"),
        (SheetLayout::regions((10, 7), &[page.area(), Area::new(-1, 0, 2, 2)]), "cell 2: the region {-1, 0, 2, 2}"),
    ] {
        let fault = layout.unwrap_err().to_string();
        assert!(fault.contains(said), "{fault}");
    }
}

#[test]
fn a_still_image_is_one_cell() {
    let (pages, layout) = load_in(strip().0.path(), Path::new("sheet.png")).unwrap();
    assert_eq!(
        layout.cells.iter().map(|cell| (cell.cut(&pages[0]), cell.seconds)).collect::<Vec<_>>(),
        [(pages[0].clone(), None)]
    );
}

#[test]
fn mutated_sheets_and_selections_give_usable_cells_or_an_error() {
    let (folder, mut json, random) = (strip(), aseprite(), &mut Rng::with_seed(3));
    json["frames"]["z"]["spriteSourceSize"] = json!({ "x": 1, "y": 2, "w": 4, "h": 4 });
    json["frames"]["z"]["sourceSize"] = json!({ "w": 6, "h": 7 });
    let mut loaded = 0;
    for _ in 0..1500 {
        let mut text = json.to_string();
        let digits: Vec<_> = text.match_indices(|letter: char| letter.is_ascii_digit()).map(|(at, _)| at).collect();
        let at = if random.bool() { random.choice(digits).unwrap() } else { random.usize(..text.len()) };
        let pieces = ["0", "1", "3", "9", "-1", "2147483647", "4294967295", "1e99", "", "\"", "}", "null"];
        text.replace_range(at..=at, random.choice(pieces).unwrap());
        match folder.load(text) {
            Ok((pages, layout)) => {
                loaded += 1;
                for cell in &layout.cells {
                    assert_eq!(cell.cut(&pages[cell.page]).area(), Area::of_size(cell.size.0, cell.size.1));
                }
                let typed: String = (0..random.u8(..6))
                    .filter_map(|_| random.choice(['0', '1', '4', '5', '-', ',', ' ', 'é']))
                    .collect();
                for tag in layout.tags.iter().chain(&layout.select(&typed)) {
                    assert!(tag.cells.iter().max().unwrap() < &layout.cells.len());
                }
            }
            Err(fault) => assert!(fault.to_string().contains("sheet.json"), "{fault}"),
        }
    }
    assert!(loaded > 100);
}
