use fastrand::Rng;
use fearless_simd::{Level, Simd};

use super::reference::*;
use super::*;
use crate::pixels::{Blend, BlitMode, Color};

/// The kernels for each instruction set that this processor has.
fn every_level() -> Vec<Kernels> {
    let best = Level::new();
    #[cfg(target_arch = "x86_64")]
    let older = [best.as_sse4_2().map(Simd::level), best.as_avx2().map(Simd::level)];
    #[cfg(not(target_arch = "x86_64"))]
    let older = [Some(fearless_simd::dispatch!(best, simd => Simd::level(simd)))];
    [best, Level::baseline()].into_iter().chain(older.into_iter().flatten()).map(Kernels).collect()
}

/// Compares a kernel on rows of every short length with `expected(under, source, third)`, and its levels with each
/// other.
fn check(
    name: impl std::fmt::Debug,
    tolerance: u8,
    prepare: fn(Color) -> u32,
    kernel: impl Fn(Kernels, &mut [u32], &[u32], &[u32]),
    expected: impl Fn(u32, u32, u32) -> u32,
) {
    let mut random = Rng::with_seed(1);
    for length in (0..70).cycle().take(560) {
        let [under, source, third] = [(); 3].map(|()| {
            let solid = if random.u8(..3) == 0 { ALPHA } else { 0 };
            let mut pixel = || prepare(Color::from_bits(random_color(&mut random).to_bits() | solid));
            (0..length).map(|_| pixel()).collect::<Vec<_>>()
        });
        let run = |kernels| {
            let mut row = under.clone();
            kernel(kernels, &mut row, &source, &third);
            row
        };
        let row = run(Kernels::best());
        for x in 0..length {
            let (got, wanted) = (row[x], expected(under[x], source[x], third[x]));
            let off = distance(Color::from_bits(got), Color::from_bits(wanted));
            assert!(
                off <= tolerance,
                "{name:?}: {:08x} on {:08x} gave {got:08x}, not {wanted:08x}",
                source[x],
                under[x]
            );
        }
        every_level().into_iter().for_each(|kernels| assert_eq!(run(kernels), row, "{name:?} with {kernels:?}"));
    }
}

#[test]
fn straight_kernels_equal_the_reference() {
    for mode in all_modes() {
        let kernel = |kernels: Kernels, row: &mut [u32], source: &[u32], cover: &[u32]| match mode {
            BlitMode::Blend(blend) => kernels.blend(blend, row, source, &mut Vec::new()),
            BlitMode::Copy => kernels.copy_through(row, source, cover),
            BlitMode::Subtract => kernels.subtract(row, source),
            BlitMode::Or => kernels.bitwise(BitRule::OR, row, source),
            BlitMode::And => kernels.bitwise(BitRule::AND, row, source),
            BlitMode::Clear => kernels.bitwise(BitRule::CLEAR, row, source),
        };
        check(mode, tolerance(mode), Color::to_bits, kernel, |under, source, cover| {
            let cover = if mode == BlitMode::Copy { (cover >> 24) as u8 } else { 255 };
            blit_pixel(mode, Color::from_bits(under), Color::from_bits(source), cover).to_bits()
        });
    }
}

#[test]
fn premultiplied_kernels_equal_the_reference() {
    for (name, mode) in Blend::NAMES {
        let kernel =
            |kernels: Kernels, row: &mut [u32], source: &[u32], _: &[u32]| kernels.composite(mode, row, source);
        let expected = |under, source, _| composite_pixel(mode, under, source);
        check(name, tolerance(BlitMode::Blend(mode)), Color::premultiplied, kernel, expected);
        if tolerance(BlitMode::Blend(mode)) == 0 {
            check(name, 0, Color::to_bits, kernel, expected);
        }
    }
}

#[test]
fn a_transparent_source_changes_nothing_and_invalid_pixels_do_not_spill_into_alpha() {
    let mut random = Rng::with_seed(2);
    let [under, source] = [(); 2].map(|()| (0..5000).map(|_| random_color(&mut random).to_bits()).collect::<Vec<_>>());
    for (name, mode) in Blend::NAMES {
        let mut row = under.clone();
        mode.composite_row(&mut row, &[0; 5000]);
        Kernels::best().blend(
            mode,
            &mut row,
            &source.iter().map(|pixel| pixel & RGB).collect::<Vec<_>>(),
            &mut Vec::new(),
        );
        assert!(row == under, "{name}");
        mode.composite_row(&mut row, &source);
        for x in 0..row.len() {
            assert_eq!(row[x] >> 24, composite_pixel(mode, under[x] & ALPHA, source[x] & ALPHA) >> 24, "{name}");
        }
    }
}

#[test]
fn over_an_opaque_pixel_is_exact_for_every_colour_and_alpha() {
    let source: Vec<u32> = (0..=0xffff).map(|pair| (pair >> 8) << 24 | ((pair & 0xff) * 0x01_0101)).collect();
    for (kernels, under) in
        every_level().into_iter().flat_map(|kernels| [(kernels, 0xff00_80ff), (kernels, 0xff01_7ffe)])
    {
        let mut row = vec![under; source.len()];
        kernels.over_rows(row.chunks_mut(251).zip(source.chunks(251)));
        for (&got, &source) in row.iter().zip(&source) {
            assert_eq!(
                got,
                blit_pixel(BlitMode::default(), Color::from_bits(under), Color::from_bits(source), 255).to_bits()
            );
        }
    }
}

#[test]
fn conversions_equal_those_of_single_colours() {
    let every_pair: Vec<u32> = (0..=0xffff).map(|pair| (pair >> 8) << 24 | ((pair & 0xff) * 0x01_0101)).collect();
    for kernels in every_level() {
        let (mut multiplied, mut divided) = (every_pair.clone(), every_pair.clone());
        kernels.premultiply(&mut multiplied, &every_pair);
        kernels.unpremultiply(&mut divided, &every_pair);
        for (x, &pixel) in every_pair.iter().enumerate() {
            assert_eq!(multiplied[x], Color::from_bits(pixel).premultiplied());
            assert_eq!(divided[x], Color::from_premultiplied(pixel).to_bits());
        }
    }
}

#[test]
fn the_search_finds_the_nearest_entry_of_one_palette_after_another() {
    let mut random = Rng::with_seed(3);
    let colors: Vec<_> =
        (0..40).map(|at| Color::from_bits(random_color(&mut random).to_bits() | [0, ALPHA][at % 2])).collect();
    // More palettes than the matcher has generations, asked about the same colours.
    for size in (1..=256).chain(1..60) {
        let palette: Vec<_> = (0..size).map(|_| random_color(&mut random)).collect();
        let table = SearchTable::new(&palette);
        for &color in colors.iter().chain(&colors).chain(palette.last()) {
            let found = crate::pixels::palette::Matcher::with(&palette, |matcher| matcher.nearest(color.to_bits()));
            assert_eq!(usize::from(found), nearest(&palette, color));
        }
        let opaque = Color { a: 255, ..colors[0] };
        for kernels in every_level() {
            assert_eq!(usize::from(kernels.search(&table, opaque)), nearest(&palette, opaque));
        }
    }
}

#[test]
fn every_level_searches_a_cell_and_reads_its_answers() {
    let mut random = Rng::with_seed(4);
    let mut answers = Answers::new();
    for kernels in every_level().into_iter().cycle().take(200) {
        let palette: Vec<_> = (0..random.usize(1..256)).map(|_| random_color(&mut random)).collect();
        let within = |side: u8, color: u32| Color::from_bits(color & !(u32::from(side - 1) * 0x01_0101) | ALPHA);
        let corner = within(CELL_SIDE, random.u32(..));
        let cube = kernels.narrow(&SearchTable::new(&palette), &palette, within(32, corner.to_bits()), 32);
        answers.restart(255);
        answers.set_cell(corner.to_bits(), kernels.search_cell(&cube, &palette, corner));

        let width = random.usize(41..=64);
        let mut colors: Vec<_> = (0..64).map(|at| corner.nudged([at % 4, at / 4 % 4, at / 16]).to_bits()).collect();
        let mut wanted: Vec<_> = colors.iter().map(|&color| nearest(&palette, Color::from_bits(color)) as u8).collect();
        let (mut indices, mut changes, mut lookup) =
            ([255; 64], [1 << random.u32(..32); 64], Lookup::new(false, width));
        (colors[5], colors[40]) = (colors[5] ^ 0x80, colors[40] & RGB);
        (changes[20], wanted[20], wanted[5], wanted[40]) = (0, 255, 255, 255);
        lookup.row((kernels, &answers), &mut indices[..width], (&colors, Some(&changes)), &Nudges::default());
        assert_eq!((&indices[..width], &lookup.missed[..]), (&wanted[..width], &[5, 40][..]), "{kernels:?}");
    }
}

#[test]
fn drawing_over_entries_equals_the_reference() {
    let mut random = Rng::with_seed(5);
    let table = [(); 256].map(|()| random_color(&mut random).to_bits() | if random.u8(..8) > 0 { ALPHA } else { 0 });
    let under = |pixel: u32| table[pixel as usize % 256];
    let over = |pixel, source| {
        blit_pixel(BlitMode::default(), Color::from_bits(under(pixel)), Color::from_bits(source), 255).to_bits()
    };
    let kernel = |kernels: Kernels, row: &mut [u32], source: &[u32], _: &[u32]| {
        let (indices, mut changes): (Vec<_>, _) = (row.iter().map(|&pixel| pixel as u8).collect(), row.to_vec());
        kernels.over_entries((row, &mut changes), (&indices, &table), source);
        assert!((0..row.len()).all(|x| row[x] ^ changes[x] == under(indices[x].into())));
    };
    check("over entries", 0, Color::to_bits, kernel, |pixel, source, _| over(pixel, source));
}
