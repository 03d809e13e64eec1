//! Kernels on rows of bytes: palette indices and coverage.

use fearless_simd::{dispatch, i32x8, prelude::*};

use super::{BitRule, Kernels};
use crate::pixels::Color;

pub fn look_up(out: &mut [u32], indices: &[u8], table: &[u32; 256]) {
    let ((out_blocks, out_rest), (blocks, rest)) = (out.as_chunks_mut::<8>(), indices.as_chunks::<8>());
    for (out, block) in out_blocks.iter_mut().zip(blocks) {
        // One load for eight indices leaves the processor's loads to the table.
        let block = u64::from_le_bytes(*block);
        *out = std::array::from_fn(|lane| table[usize::from((block >> (8 * lane)) as u8)]);
    }
    for (out, &index) in out_rest.iter_mut().zip(rest) {
        *out = table[usize::from(index)];
    }
}

impl Kernels {
    /// Turns each byte into a pixel with that alpha.
    pub fn widen_alpha(self, out: &mut [u32], alpha: &[u8]) {
        dispatch!(self.0, _ => for (out, &alpha) in out.iter_mut().zip(alpha) {
            *out = u32::from(alpha) << 24;
        });
    }

    /// Applies `rule` with the index in each source pixel's low byte, where that pixel's alpha is at least
    /// `least_alpha` and the result is at most `last_index`. Says whether any alpha was neither enough nor zero.
    pub fn stamp(self, rule: BitRule, row: &mut [u8], source: &[u32], least_alpha: u8, last_index: u8) -> bool {
        dispatch!(self.0, _ => stamp(rule, row, source, least_alpha, last_index))
    }

    /// The first of the entries that are nearest to `color`.
    pub fn search(self, table: &SearchTable, color: Color) -> u8 {
        dispatch!(self.0, simd => search(simd, table, color))
    }
}

#[inline(always)]
fn stamp(rule: BitRule, row: &mut [u8], source: &[u32], least_alpha: u8, last_index: u8) -> bool {
    let mut left_out = 0;
    for (under, &pixel) in row.iter_mut().zip(source) {
        let (index, alpha) = (pixel as u8, (pixel >> 24) as u8);
        let result = (*under & index & rule.both as u8) ^ (*under & rule.under as u8) ^ (index & rule.source as u8);
        *under = if (alpha >= least_alpha) & (result <= last_index) { result } else { *under };
        left_out |= if alpha >= least_alpha { 0 } else { alpha };
    }
    left_out != 0
}

/// A palette laid out for `Kernels::search`, eight entries to a block.
///
/// The squared distance from entry e to colour c is e² - 2ec + c², and c² is the same for all entries. A block holds
/// -2e for each channel and then e², all times 256, with the index in the low byte: the least sum names the winner.
#[derive(Default)]
pub struct SearchTable(Vec<[[i32; 8]; 5]>);

impl SearchTable {
    pub fn new(palette: &[Color]) -> Self {
        Self::of_entries(palette.iter().copied().map(coordinates).enumerate().collect())
    }

    /// Only the entries that can be the nearest to an opaque colour in the cube from `corner`, `side` levels wide.
    pub fn for_cube(palette: &[Color], corner: [i32; 3], side: i32) -> Self {
        let reach = |&entry: &Color| {
            let place = coordinates(entry);
            let off_alpha = (2 * 255 - place[3]).pow(2);
            (0..3).fold((off_alpha, off_alpha), |(least, most), channel| {
                let (below, above) = (corner[channel] - place[channel], place[channel] - (corner[channel] + side - 1));
                (least + below.max(above).max(0).pow(2), most + below.min(above).pow(2))
            })
        };
        let reaches: Vec<(i32, i32)> = palette.iter().map(reach).collect();
        let bound = reaches.iter().fold(i32::MAX, |bound, &(_, most)| bound.min(most));
        let near = (0..palette.len()).filter(|&index| reaches[index].0 <= bound);
        Self::of_entries(near.map(|index| (index, coordinates(palette[index]))).collect())
    }

    fn of_entries(entries: Vec<(usize, [i32; 4])>) -> Self {
        let mut blocks = vec![[[0; 8], [0; 8], [0; 8], [0; 8], [i32::MAX; 8]]; entries.len().div_ceil(8)];
        for (at, (index, place)) in entries.into_iter().enumerate() {
            let (block, lane) = (&mut blocks[at / 8], at % 8);
            for (channel, value) in place.into_iter().enumerate() {
                block[channel][lane] = -2 * value * 256;
            }
            block[4][lane] = place.iter().map(|value| value * value).sum::<i32>() * 256 + index as i32;
        }
        Self(blocks)
    }
}

/// Premultiplied, with alpha counted twice, so that any opaque entry is nearer to an opaque colour than a clear one.
#[inline(always)]
fn coordinates(color: Color) -> [i32; 4] {
    let [r, g, b, a] = color.premultiplied().to_le_bytes();
    [r.into(), g.into(), b.into(), 2 * i32::from(a)]
}

#[inline(always)]
fn search<S: Simd>(simd: S, table: &SearchTable, color: Color) -> u8 {
    let [r, g, b, a] = coordinates(color);
    let mut least = i32x8::splat(simd, i32::MAX);
    for &[reds, greens, blues, alphas, squares] in &table.0 {
        let red_green = i32x8::simd_from(simd, reds) * r + i32x8::simd_from(simd, greens) * g;
        let blue_alpha = i32x8::simd_from(simd, blues) * b + i32x8::simd_from(simd, alphas) * a;
        least = least.min(red_green + blue_alpha + i32x8::simd_from(simd, squares));
    }
    least.reduce_min() as u8
}
