//! Turning rows of colours into palette indices.

use std::array::from_fn;

use super::Dither;
use crate::pixels::kernels::{Kernels, Lookup, Nudges};
use crate::pixels::palette::Matcher;
use crate::pixels::{Area, Color};

/// For one palette, whose matcher it is given for each row.
pub struct Quantizer {
    dither: Dither,
    /// The ordered pattern's eight rows, from the left edge on. All 0 without it.
    pattern: [Nudges; 8],
    lookup: Lookup,
    /// Sixteenths of a level that each pixel of `owed_row` is to take up, with a spare at either end.
    owed: Vec<[i32; 3]>,
    owed_row: i32,
}

impl Quantizer {
    pub fn new(matcher: &mut Matcher, dither: Dither, visible: Area) -> Self {
        let owed = vec![[0; 3]; if dither == Dither::Diffusion { visible.width() as usize + 2 } else { 0 }];
        let mut pattern = [Nudges::default(); 8];
        if dither == Dither::Ordered {
            let spacing = matcher.spacing();
            let level = |x, y| (2 * i32::from(bayer(visible.x0 + x as i32, y as i32)) - 63) * spacing / 128;
            pattern = from_fn(|y| Nudges::new(from_fn(|x| level(x, y))));
        }
        let lookup = Lookup::new(matcher.is_opaque(), visible.width() as usize);
        Self { dither, pattern, lookup, owed, owed_row: visible.y0 }
    }

    /// Sets `indices` to those of `colors`, except where `changes` has a 0. Rows come from the top down.
    pub fn row(&mut self, matcher: &mut Matcher, indices: &mut [u8], colors: &[u32], changes: Option<&[u32]>, y: i32) {
        if self.dither == Dither::Diffusion {
            return self.diffuse_row(matcher, indices, colors, changes, y);
        }
        let nudges = &self.pattern[y as usize % 8];
        self.lookup.row((Kernels::best(), matcher.answers()), indices, (colors, changes), nudges);
        for &x in &self.lookup.missed {
            indices[x] = match self.dither {
                Dither::Ordered => matcher.nearest_nudged(colors[x], nudges.level(x)),
                _ => matcher.nearest(colors[x]),
            };
        }
    }

    fn diffuse_row(
        &mut self,
        matcher: &mut Matcher,
        indices: &mut [u8],
        colors: &[u32],
        changes: Option<&[u32]>,
        y: i32,
    ) {
        let mut owed = vec![[0; 3]; self.owed.len()];
        std::mem::swap(&mut owed, &mut self.owed);
        if std::mem::replace(&mut self.owed_row, y + 1) != y {
            owed.fill([0; 3]);
        }
        for x in (0..indices.len()).filter(|&x| changes.is_none_or(|changes| changes[x] != 0)) {
            indices[x] = self.diffused(matcher, colors[x], x + 1, &mut owed);
        }
    }

    #[inline]
    fn diffused(&mut self, matcher: &mut Matcher, color: u32, at: usize, owed: &mut [[i32; 3]]) -> u8 {
        let wanted = Color::from_bits(color).nudged(owed[at].map(|sixteenths| (sixteenths + 8) >> 4));
        let index = matcher.nearest(wanted.to_bits());
        let got = matcher.entry(index);
        if wanted.a > 0 && got.a > 0 {
            for (channel, (wanted, got)) in
                [(wanted.r, got.r), (wanted.g, got.g), (wanted.b, got.b)].into_iter().enumerate()
            {
                let error = i32::from(wanted) - i32::from(got);
                owed[at + 1][channel] += 7 * error;
                self.owed[at - 1][channel] += 3 * error;
                self.owed[at][channel] += 5 * error;
                self.owed[at + 1][channel] += error;
            }
        }
        index
    }
}

/// The 8x8 Bayer matrix, from 0 to 63: the bits of `x ^ y` and `y`, interleaved and reversed.
#[inline]
pub fn bayer(x: i32, y: i32) -> u8 {
    const SPREAD: [u8; 8] = [0, 16, 4, 20, 1, 17, 5, 21];
    SPREAD[(x ^ y) as usize % 8] * 2 + SPREAD[y as usize % 8]
}
