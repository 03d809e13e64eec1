//! Turning rows of colours into palette indices.

use super::Dither;
use crate::pixels::kernels::Nudge;
use crate::pixels::palette::Matcher;
use crate::pixels::{Area, Color};

pub struct Quantizer<'a> {
    matcher: &'a mut Matcher,
    dither: Dither,
    left: i32,
    /// The ordered pattern's eight rows, each made when it is first needed.
    pattern: [Vec<Nudge>; 8],
    missed: Vec<usize>,
    /// Sixteenths of a level that each pixel of `owed_row` is to take up, with a spare at either end.
    owed: Vec<[i32; 3]>,
    owed_row: i32,
}

impl<'a> Quantizer<'a> {
    pub fn new(matcher: &'a mut Matcher, dither: Dither, visible: Area) -> Self {
        let owed = vec![[0; 3]; if dither == Dither::Diffusion { visible.width() as usize + 2 } else { 0 }];
        Self {
            matcher,
            dither,
            left: visible.x0,
            pattern: Default::default(),
            missed: Vec::new(),
            owed,
            owed_row: visible.y0,
        }
    }

    /// Sets those of `indices` whose `colors` differ from the ones `before`. Rows come from the top down.
    pub fn row(&mut self, indices: &mut [u8], colors: &[u32], before: &[u32], y: i32) {
        match self.dither {
            Dither::None => {
                self.matcher.known_in_row(indices, (colors, before), None, &mut self.missed);
                self.missed.iter().for_each(|&x| indices[x] = self.matcher.nearest(colors[x]));
            }
            Dither::Ordered => {
                let (spacing, left) = (self.matcher.spacing(), self.left);
                let nudge = |x: usize| (2 * i32::from(bayer(left + x as i32, y)) - 63) * spacing / 128;
                let pattern = &mut self.pattern[y as usize % 8];
                if pattern.is_empty() {
                    *pattern =
                        std::array::from_fn::<_, 8, _>(|x| Nudge::new(nudge(x))).repeat(indices.len().div_ceil(8));
                }
                self.matcher.known_in_row(indices, (colors, before), Some(pattern), &mut self.missed);
                self.missed.iter().for_each(|&x| indices[x] = ordered(self.matcher, colors[x], nudge(x)));
            }
            Dither::Diffusion => {
                let mut owed = vec![[0; 3]; self.owed.len()];
                std::mem::swap(&mut owed, &mut self.owed);
                if std::mem::replace(&mut self.owed_row, y + 1) != y {
                    owed.fill([0; 3]);
                }
                for x in (0..indices.len()).filter(|&x| colors[x] != before[x]) {
                    indices[x] = self.diffused(colors[x], x + 1, &mut owed);
                }
            }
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

fn ordered(matcher: &mut Matcher, color: u32, nudge: i32) -> u8 {
    // A colour that the palette has needs no pattern.
    matcher.equal_entry(color).unwrap_or_else(|| matcher.nearest(nudged(Color::from_bits(color), [nudge; 3]).to_bits()))
}

#[inline]
fn nudged(color: Color, [r, g, b]: [i32; 3]) -> Color {
    let moved = |channel: u8, by: i32| (i32::from(channel) + by).clamp(0, 255) as u8;
    Color::new(moved(color.r, r), moved(color.g, g), moved(color.b, b), color.a)
}

/// The 8x8 Bayer matrix, from 0 to 63: the bits of `x ^ y` and `y`, interleaved and reversed.
#[inline]
pub fn bayer(x: i32, y: i32) -> u8 {
    const SPREAD: [u8; 8] = [0, 16, 4, 20, 1, 17, 5, 21];
    SPREAD[(x ^ y) as usize % 8] * 2 + SPREAD[y as usize % 8]
}
