use fastrand::Rng;

use super::*;
use crate::pixels::kernels::reference::*;
use crate::pixels::palette::Matcher;
use crate::pixels::{Color, mul255};

const RED: Color = Color::new(255, 0, 0, 255);
const BLUE: Color = Color::new(0, 0, 255, 255);

fn strip(colors: &[Color]) -> Image {
    let mut image = Image::new(colors.len() as u32, 1).unwrap();
    image.write(bytemuck::cast_slice(colors)).unwrap();
    image
}

fn grey(level: u8) -> Color {
    Color::new(level, level, level, 255)
}

fn drawn(mut target: Image, source: &Image, blit: &Blit) -> Image {
    target.blit(Some(source), blit).unwrap();
    target
}

fn mode(name: &str) -> Blit<'static> {
    Blit { mode: BlitMode::parse(name).unwrap(), ..Blit::default() }
}

/// What an unfiltered, undithered blit leaves at one pixel.
fn expected(target: &Image, source: &Image, blit: &Blit, x: i32, y: i32) -> Pixel {
    let old = target.get(x, y).unwrap();
    let region = blit.region.unwrap_or(source.area());
    let (w, h) = (blit.w.unwrap_or(region.width()), blit.h.unwrap_or(region.height()));
    if region.is_empty() || !Area::new(blit.x, blit.y, w, h).contains(x, y) {
        return old;
    }
    let within = |along: i32, from: u32, to: u32| ((f64::from(along) + 0.5) * f64::from(from) / f64::from(to)) as i32;
    let (u, v) = (within(x - blit.x, region.width(), w), within(y - blit.y, region.height(), h));
    let (from_x, from_y) = (region.x0 + u, region.y0 + v);
    let Some(own) = color_at(source, from_x, from_y) else { return old };
    let masked = blit.mask.map_or(255, |mask| {
        let fits = (mask.width(), mask.height()) == (region.width(), region.height());
        if fits { color_at(mask, u, v) } else { color_at(mask, from_x, from_y) }.map_or(0, |color| color.a)
    });
    let clipped = match &blit.clip {
        Some(Clip::Area(area) | Clip::Coverage { area, .. }) if !area.contains(x, y) => 0,
        Some(Clip::Coverage { area, alpha }) => alpha[((y - area.y0) * area.width() as i32 + x - area.x0) as usize],
        _ => 255,
    };
    let keyed = match blit.key {
        Some(Pixel::Color(key)) => key == own || key == Color { a: 255, ..own },
        key => key == source.get(from_x, from_y),
    };
    let cover = if keyed { 0 } else { mul255(masked, clipped) };
    let tint = blit.tint.unwrap_or(Color::WHITE);
    let channel = |own: u8, tint: u8| mul255(if blit.invert { !own } else { own }, tint);
    let alpha = mul255(own.a, mul255(tint.a, blit.opacity));
    let color = Color::new(channel(own.r, tint.r), channel(own.g, tint.g), channel(own.b, tint.b), alpha);
    let under = color_at(target, x, y).unwrap();
    let result = blit_pixel(blit.mode, under, color, cover);
    let (Pixel::Index(old), Some(palette)) = (old, target.palette()) else { return Pixel::Color(result) };
    let kept = match source.get(from_x, from_y) {
        Some(Pixel::Index(index)) if source.palette() == Some(palette) && blit.tint.is_none() => Some(index as usize),
        _ => None,
    };
    let index = if blit.mode.bit_rule().is_some() {
        let flipped = if blit.invert { palette.len().next_power_of_two() - 1 } else { 0 };
        let index = kept.map_or_else(|| nearest(palette, Color { a: 255, ..color }), |index| index ^ flipped);
        let result = bitwise(blit.mode, old as u8, index as u8).map(usize::from);
        result.filter(|&result| result < palette.len() && mul255(alpha, cover) >= 128)
    } else {
        let replaced = cover == 255
            && ((blit.mode == BlitMode::Copy && blit.opacity == 255)
                || (blit.mode == BlitMode::default() && alpha == 255));
        kept.filter(|_| replaced && !blit.invert).or_else(|| (result != under).then(|| nearest(palette, result)))
    };
    Pixel::Index(index.map_or(old, |index| index as i64))
}

fn random_area(random: &mut Rng) -> Area {
    Area::new(random.i32(-6..12), random.i32(-3..5), random.u32(0..50), random.u32(0..12))
}

fn random_blit<'a>(random: &mut Rng, source: &Image, mask: &'a Image) -> Blit<'a> {
    let sometimes = [(); 10].map(|()| random.u8(..4) == 0);
    let area = random_area(random);
    let coverage = (0..area.pixel_count()).map(|_| random_color(random).a | if random.bool() { 255 } else { 0 });
    let coverage = Clip::Coverage { area, alpha: coverage.collect() };
    let masks_region = Area::new(random.i32(-2..4), random.i32(-1..2), mask.width(), mask.height());
    let modes = if random.bool() { all_modes() } else { vec![BlitMode::Copy, BlitMode::default()] };
    Blit {
        x: random.i32(-20..25),
        y: random.i32(-6..7),
        region: sometimes[0].then(|| if random.bool() { random_area(random) } else { masks_region }),
        w: sometimes[1].then(|| random.u32(0..80)),
        h: sometimes[2].then(|| random.u32(0..20)),
        flip_x: false,
        flip_y: false,
        indices: false,
        mode: random.choice(modes).unwrap(),
        invert: sometimes[3],
        mask: sometimes[4].then_some(mask),
        clip: sometimes[5].then(|| if random.bool() { Clip::Area(area) } else { coverage }),
        key: sometimes[6]
            .then(|| if random.bool() { source.get(0, 0) } else { color_at(source, 0, 0).map(Pixel::Color) }.unwrap()),
        tint: sometimes[7].then(|| Color { r: 200, ..random_color(random) }),
        opacity: if sometimes[8] { random.u8(..) } else { 255 },
        smooth: false,
        dither: Dither::None,
    }
}

/// A target, a source and a mask, each RGBA or with one of two palettes.
fn random_images(random: &mut Rng) -> [Image; 3] {
    let palettes = [(); 2].map(|()| {
        let (count, solid) = (random.usize(1..20), if random.bool() { 0xff00_0000 } else { 0 });
        (0..count).map(|_| Color::from_bits(random_color(random).to_bits() | solid)).collect::<Vec<_>>()
    });
    [(); 3].map(|()| {
        let palette = palettes.get([0, 0, 1, 2, 2][random.usize(..5)]).map(Vec::as_slice);
        let (width, height) = (random.u32(1..50), random.u32(1..10));
        random_image(random, width, height, palette)
    })
}

#[test]
fn random_blits_equal_the_reference() {
    let mut changed = 0;
    for seed in 0..6000 {
        let random = &mut Rng::with_seed(seed);
        let [before, other, mask] = random_images(random);
        let given = (random.u8(..4) > 0).then_some(&other);
        let source = given.unwrap_or(&before);
        let (blit, mut after) = (random_blit(random, source, &mask), before.clone());
        // A level of rounding can tip the choice of an entry.
        if before.palette().is_some() && tolerance(blit.mode) > 0 {
            continue;
        }
        after.blit(given, &blit).unwrap();
        changed += usize::from(after != before);
        for (x, y) in (0..before.height() as i32).flat_map(|y| (0..before.width() as i32).map(move |x| (x, y))) {
            let same = match (after.get(x, y).unwrap(), expected(&before, source, &blit, x, y)) {
                (Pixel::Color(got), Pixel::Color(wanted)) => distance(got, wanted) <= tolerance(blit.mode),
                (got, wanted) => got == wanted,
            };
            assert!(same, "seed {seed}, pixel ({x}, {y}), {:?}", blit.mode);
        }
    }
    assert!(changed > 1000, "only {changed} blits drew anything");
}

#[test]
fn a_filtered_or_dithered_blit_onto_itself_equals_one_from_a_copy() {
    for seed in 0..2000 {
        let random = &mut Rng::with_seed(seed);
        let [mut image, _, mask] = random_images(random);
        let dither = random.choice([Dither::None, Dither::Ordered, Dither::Diffusion]).unwrap();
        let blit = Blit { smooth: true, w: Some(random.u32(1..70)), dither, ..random_blit(random, &image, &mask) };
        let from_copy = drawn(image.clone(), &image, &blit);
        image.blit(None, &blit).unwrap();
        assert!(image == from_copy, "seed {seed}");
    }
}

#[test]
fn xor_twice_restores_any_image() {
    for seed in 0..1000 {
        let random = &mut Rng::with_seed(seed);
        let [target, source, mask] = random_images(random);
        let dither = random.choice([Dither::None, Dither::Ordered, Dither::Diffusion]).unwrap();
        let blit = Blit { mode: mode("xor").mode, smooth: true, dither, ..random_blit(random, &source, &mask) };
        assert!(drawn(drawn(target.clone(), &source, &blit), &source, &blit) == target, "seed {seed}");
    }
}

#[test]
fn modes_by_name_give_the_values_of_their_arithmetic() {
    let (under, source) = (strip(&[Color::new(200, 100, 12, 255)]), strip(&[Color::new(100, 200, 10, 255)]));
    for (name, [r, g, b]) in [
        ("over", [100, 200, 10]),
        ("add", [255, 255, 22]),
        ("subtract", [100, 0, 2]),
        ("min", [100, 100, 10]),
        ("max", [200, 200, 12]),
        ("xor", [172, 172, 6]),
        ("or", [236, 236, 14]),
        ("and", [64, 64, 8]),
        ("clear", [136, 36, 4]),
        ("multiply", [78, 78, 0]),
        ("color-dodge", [255, 255, 12]),
    ] {
        assert_eq!(drawn(under.clone(), &source, &mode(name)).bytes(), [r, g, b, 255], "{name}");
    }
    assert!(BlitMode::parse("substract").unwrap_err().to_string().contains("did you mean 'subtract'"));
}

#[test]
fn smooth_scaling_interpolates_without_a_fringe_or_bleeding() {
    let wide = |source: &Image, blit: Blit| drawn(Image::new(4, 1).unwrap(), source, &Blit { w: Some(4), ..blit });
    assert_eq!(wide(&strip(&[grey(0), grey(200)]), mode("copy")), strip(&[0, 50, 150, 200].map(grey)));
    let fading = strip(&[RED, Color { a: 191, ..RED }, Color { a: 64, ..RED }, Color::TRANSPARENT]);
    assert_eq!(wide(&strip(&[RED, Color::new(0, 255, 0, 0)]), mode("over")), fading);
    for name in ["over", "copy"] {
        let keyed = wide(&strip(&[RED, BLUE]), Blit { key: Some(Pixel::Color(BLUE)), ..mode(name) });
        assert_eq!(keyed, fading, "{name}");
    }
    let middle = Blit { region: Some(Area::new(1, 0, 2, 1)), ..mode("copy") };
    assert_eq!(wide(&strip(&[BLUE, RED, RED, BLUE]), middle), strip(&[RED; 4]));
}

#[test]
fn shrinking_by_more_than_two_averages_every_pixel() {
    let source = random_image(&mut Rng::with_seed(1), 20, 12, Some(&[0, 90, 255].map(grey)));
    let small = drawn(Image::new(4, 4).unwrap(), &source, &Blit { w: Some(4), h: Some(4), ..Blit::default() });
    for (x, y) in (0..16).map(|at| (at % 4, at / 4)) {
        let sum: u32 = (0..15).map(|at| u32::from(color_at(&source, 5 * x + at % 5, 3 * y + at / 5).unwrap().r)).sum();
        assert_eq!(color_at(&small, x, y), Some(grey(((sum + 7) / 15) as u8)));
    }
}

#[test]
fn huge_sizes_and_offsets_draw_only_what_is_visible() {
    let (blank, source) = (Image::new(2, 1).unwrap(), strip(&[RED, RED, BLUE]));
    for smooth in [false, true] {
        let huge = Blit { y: i32::MIN, w: Some(u32::MAX), h: Some(u32::MAX), smooth, ..Blit::default() };
        assert_eq!(drawn(blank.clone(), &source, &huge), strip(&[RED; 2]));
        for far in [i32::MIN, i32::MAX] {
            assert_eq!(drawn(blank.clone(), &source, &Blit { x: far, y: far, smooth, ..Blit::default() }), blank);
            let region = Some(Area::new(far, far, u32::MAX, u32::MAX));
            assert_eq!(drawn(blank.clone(), &source, &Blit { region, x: i32::MAX, ..huge.clone() }), blank);
        }
    }
}

#[test]
fn dithering_keeps_the_mean_and_leaves_palette_colours_uniform() {
    let target = Image::with_palette(64, 64, vec![Color::BLACK, Color::WHITE]).unwrap();
    let whites = |level, dither| {
        let blit = Blit { w: Some(64), h: Some(64), dither, ..Blit::default() };
        drawn(target.clone(), &strip(&[grey(level)]), &blit).bytes().iter().filter(|&&index| index == 1).count()
    };
    assert_eq!((whites(127, Dither::None), whites(128, Dither::None)), (0, 4096));
    for dither in [Dither::Ordered, Dither::Diffusion] {
        assert_eq!((whites(0, dither), whites(255, dither)), (0, 4096));
        for level in [32, 64, 128, 200] {
            assert!(whites(level, dither).abs_diff(4096 * usize::from(level) / 255) < 64, "{dither:?} {level}");
        }
    }
}

/// Few or all 256 entries: scattered, or so close together that they tie, repeat and are nudged onto each other.
fn crowded_palette(random: &mut Rng) -> Vec<Color> {
    let count = [random.usize(1..20), random.usize(20..256), 256][random.usize(..3)];
    let (levels, translucent) = ([255, 255, 12][random.usize(..3)], random.u8(..3) == 0);
    let entry = |at: usize| {
        let mut level = || random.u8(..=if at.is_multiple_of(2) { levels } else { 255 });
        Color::new(level(), level(), level(), if translucent && random.u8(..4) == 0 { random.u8(..) } else { 255 })
    };
    (0..count).map(entry).collect()
}

#[test]
fn rows_get_the_nearest_entries_whatever_was_matched_before() {
    for seed in 0..300 {
        let random = &mut Rng::with_seed(seed);
        let palette = crowded_palette(random);
        let (width, left, solid) = (random.u32(1..90), random.i32(0..8), if random.bool() { 255 } else { 0 });
        let mut target = random_image(random, width + left as u32, 1, Some(&palette));
        for round in 0..4 {
            let color = |x| match random.u8(..4) {
                0 => color_at(&target, left + x as i32, 0).unwrap(),
                1 => palette[random.usize(..palette.len())],
                2 => palette[random.usize(..palette.len())].nudged([random.i32(-9..10); 3]),
                _ => random_color(random),
            };
            let colors: Vec<_> = (0..width).map(color).map(|color| Color { a: color.a | solid, ..color }).collect();
            let dither = random.choice([Dither::None, Dither::Ordered]).unwrap();
            let blit = Blit { x: left, dither, ..mode(random.choice(["copy", "over", "over"]).unwrap()) };
            let once = drawn(target.clone(), &strip(&colors), &blit);
            assert!(drawn(target.clone(), &strip(&colors), &blit) == once, "seed {seed}, round {round}");
            let spacing = if dither == Dither::Ordered { Matcher::with(&palette, Matcher::spacing) } else { 0 };
            for (&color, x) in colors.iter().zip(left..) {
                let under = color_at(&target, x, 0).unwrap();
                let color = blit_pixel(blit.mode, under, color, 255);
                let nudge =
                    if palette.contains(&color) { 0 } else { (2 * i32::from(bayer(x, 0)) - 63) * spacing / 128 };
                let [r, g, b] = [color.r, color.g, color.b].map(|level| (i32::from(level) + nudge).clamp(0, 255) as u8);
                let matched = Some(Pixel::Index(nearest(&palette, Color::new(r, g, b, color.a)) as i64));
                let wanted = if color == under && blit.mode != BlitMode::Copy { target.get(x, 0) } else { matched };
                assert_eq!(once.get(x, 0), wanted, "seed {seed}, round {round}, column {x}");
            }
            target = once;
        }
    }
}

#[test]
fn equal_palettes_keep_indices_whose_colours_are_the_same() {
    let target = Image::with_palette(6, 1, vec![RED, RED, RED, Color::TRANSPARENT]).unwrap();
    let mut source = target.part(Area::of_size(3, 1));
    source.write(&[2, 3, 1]).unwrap();
    assert_eq!(drawn(target.clone(), &source, &mode("copy")).bytes(), [2, 3, 1, 0, 0, 0]);
    let doubled = Blit { w: Some(6), dither: Dither::Diffusion, ..Blit::default() };
    assert_eq!(drawn(target, &source, &doubled).bytes(), [2, 2, 0, 0, 1, 1]);
}

#[test]
fn a_key_that_is_no_index_of_the_source_is_named() {
    let blit = Blit { key: Some(Pixel::Index(7)), ..Blit::default() };
    for mut image in [strip(&[RED]), Image::with_palette(1, 1, vec![RED]).unwrap()] {
        assert!(image.blit(None, &blit).unwrap_err().to_string().contains("index 7"));
    }
}
