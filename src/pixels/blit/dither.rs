//! Turning rows of colours into palette indices.

use super::Dither;
use crate::pixels::palette::Matcher;
use crate::pixels::{Area, Color};

pub struct Quantizer<'a> {
    matcher: &'a mut Matcher,
    dither: Dither,
    left: i32,
    /// Sixteenths of a level that each pixel of `owed_row` is to take up, with a spare at either end.
    owed: Vec<[i32; 3]>,
    owed_row: i32,
}

impl<'a> Quantizer<'a> {
    pub fn new(matcher: &'a mut Matcher, dither: Dither, visible: Area) -> Self {
        let owed = vec![[0; 3]; if dither == Dither::Diffusion { visible.width() as usize + 2 } else { 0 }];
        Self { matcher, dither, left: visible.x0, owed, owed_row: visible.y0 }
    }

    /// Sets those of `indices` for which `wanted(column, old index)` holds. Rows come from the top down.
    #[inline]
    pub fn row(&mut self, indices: &mut [u8], colors: &[u32], y: i32, wanted: impl Fn(usize, u8) -> bool) {
        let pixels = indices.iter_mut().zip(colors).enumerate().filter(|(x, (old, _))| wanted(*x, **old));
        match self.dither {
            Dither::None => pixels.for_each(|(_, (index, &color))| *index = self.matcher.nearest(color)),
            Dither::Ordered => {
                let spacing = self.matcher.spacing();
                let nudges: [i32; 8] =
                    std::array::from_fn(|x| (2 * bayer(self.left + x as i32, y) - 63) * spacing / 128);
                pixels.for_each(|(x, (index, &color))| *index = self.ordered(color, nudges[x % 8]));
            }
            Dither::Diffusion => {
                let mut owed = vec![[0; 3]; self.owed.len()];
                std::mem::swap(&mut owed, &mut self.owed);
                if std::mem::replace(&mut self.owed_row, y + 1) != y {
                    owed.fill([0; 3]);
                }
                pixels.for_each(|(x, (index, &color))| *index = self.diffused(color, x + 1, &mut owed));
            }
        }
    }

    #[inline]
    fn ordered(&mut self, color: u32, nudge: i32) -> u8 {
        let plain = self.matcher.nearest(color);
        let color = Color::from_bits(color);
        // A colour that the palette has needs no pattern.
        if self.matcher.entry(plain) == color {
            plain
        } else {
            self.matcher.nearest(nudged(color, [nudge; 3]).to_bits())
        }
    }

    #[inline]
    fn diffused(&mut self, color: u32, at: usize, owed: &mut [[i32; 3]]) -> u8 {
        let wanted = nudged(Color::from_bits(color), owed[at].map(|sixteenths| (sixteenths + 8) >> 4));
        let index = self.matcher.nearest(wanted.to_bits());
        let got = self.matcher.entry(index);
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

#[inline]
fn nudged(color: Color, [r, g, b]: [i32; 3]) -> Color {
    let moved = |channel: u8, by: i32| (i32::from(channel) + by).clamp(0, 255) as u8;
    Color::new(moved(color.r, r), moved(color.g, g), moved(color.b, b), color.a)
}

/// The 8x8 Bayer matrix, from 0 to 63: the bits of `x ^ y` and `y`, interleaved and reversed.
fn bayer(x: i32, y: i32) -> i32 {
    (0..3).fold(0, |rank, bit| rank << 2 | ((x ^ y) >> bit & 1) << 1 | y >> bit & 1)
}
