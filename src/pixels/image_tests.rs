use fastrand::Rng;

use super::*;
use crate::pixels::kernels::reference::{color_at, random_image};

const RED: Color = Color::new(255, 0, 0, 255);
const PALETTE: [Color; 4] = [Color::TRANSPARENT, Color::WHITE, RED, RED];

fn both_kinds() -> [Image; 2] {
    [None, Some(&PALETTE[..])].map(|palette| random_image(&mut Rng::with_seed(5), 11, 4, palette))
}

fn places(area: Area) -> impl Iterator<Item = (i32, i32)> {
    (area.y0..area.y1).flat_map(move |y| (area.x0..area.x1).map(move |x| (x, y)))
}

fn message<T: std::fmt::Debug>(result: Result<T>) -> String {
    result.unwrap_err().to_string()
}

#[test]
fn pixels_keep_their_exact_bytes_and_off_the_image_there_are_none() {
    let (mut image, faint) = (Image::new(2, 1).unwrap(), Pixel::Color(Color::new(9, 8, 7, 1)));
    for (x, y) in [(1, 0), (-1, 1), (2, 0), (i32::MIN, i32::MAX)] {
        image.set(x, y, faint).unwrap();
        assert_eq!(image.get(x, y), (x == 1).then_some(faint));
    }
    assert_eq!(image.bytes(), [0, 0, 0, 0, 9, 8, 7, 1]);
}

#[test]
fn a_colour_becomes_the_nearest_entry_that_is_as_visible() {
    let mut image = Image::with_palette(1, 1, PALETTE.to_vec()).unwrap();
    for (color, index) in [(Color::new(200, 220, 200, 255), 1), (Color::BLACK, 2), (Color { a: 20, ..RED }, 0)] {
        image.clear(Pixel::Color(color)).unwrap();
        assert_eq!(image.bytes(), [index]);
    }
}

#[test]
fn bad_values_are_named_and_change_nothing() {
    let [mut rgba, mut indexed] = both_kinds();
    assert!(message(rgba.set(0, 0, Pixel::Index(3))).contains("index 3: the image has no palette"));
    assert!(message(rgba.write(&[0; 5])).contains("176 bytes, not 5"));
    assert!(message(indexed.clear(Pixel::Index(4))).contains("index 4 is outside"));
    assert!(message(indexed.set_color(-1, RED)).contains("index -1 is outside"));
    assert!(message(indexed.cycle(0, 256, 1)).contains("index 256 is outside"));
    assert!(message(indexed.cycle(2, 1, 1)).contains("from index 2 to 1"));
    let mut indices = [1; 44];
    indices[13] = 9;
    assert!(message(indexed.write(&indices)).contains("pixel (2, 1): index 9"));
    assert_eq!([rgba, indexed], both_kinds());
    assert!(message(Image::new(100_000, 100_000)).contains("too large"));
    assert!(message(Image::with_palette(1, 1, vec![RED; 257])).contains("not 257"));
}

#[test]
fn cycling_moves_colours_up_and_leaves_indices() {
    let [_, mut image] = both_kinds();
    image.cycle(0, 2, 3_000_000_000_001).unwrap();
    assert_eq!(image.palette().unwrap(), [RED, Color::TRANSPARENT, Color::WHITE, RED]);
    assert_eq!(image.bytes(), both_kinds()[1].bytes());
}

#[test]
fn scrolling_moves_every_pixel_and_blanks_the_rest() {
    for (before, blank) in both_kinds().into_iter().zip([Pixel::Color(Color::TRANSPARENT), Pixel::Index(0)]) {
        for (dx, dy) in places(Area::new(-12, -5, 25, 11)).chain([(i32::MIN, 0), (1, i32::MAX)]) {
            let mut after = before.clone();
            after.scroll(dx, dy);
            for (x, y) in places(before.area()) {
                let moved = before.get(x.saturating_sub(dx), y.saturating_sub(dy));
                assert_eq!(after.get(x, y), moved.or(Some(blank)), "by ({dx}, {dy})");
            }
        }
    }
}

#[test]
fn painting_gets_premultiplied_pixels_and_changes_only_what_it_draws() {
    let area = Area::new(1, 1, 9, 2);
    for mut image in both_kinds() {
        let mut expected = image.clone();
        let premultiplied: Vec<_> =
            places(area).map(|(x, y)| color_at(&image, x, y).unwrap().premultiplied()).collect();
        image.paint(area, |surface| {
            assert_eq!(surface.pixels, premultiplied);
            surface.row_mut(1)[2] = 0xfff0_f0f0;
        });
        image.paint(Area::new(50, 0, 2, 2), |surface| assert!(surface.pixels.is_empty()));
        expected.set(3, 2, Pixel::Color(Color::new(240, 240, 240, 255))).unwrap();
        assert_eq!(image, expected);
    }
}
