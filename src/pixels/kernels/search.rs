//! Searching a palette for the entry that is nearest to a colour, or to each of a cell of colours.

use std::array::from_fn;

use fearless_simd::{dispatch, i32x8, prelude::*, u8x32};

use super::Kernels;
use super::lanes::set_bits;
use super::places::{CELL, CELL_SIDE};
use crate::pixels::Color;

/// An entry's part in its distance from any colour.
///
/// The squared distance from entry e to colour c is e² - 2ec + c², and c² is the same for all entries. These are -2e
/// for each channel and then e², all times 256, with the index in the low byte: the least sum names the winner.
type Terms = [i32; 5];

/// Some of a palette's entries, as their terms, eight to a block.
#[derive(Default)]
pub struct SearchTable {
    blocks: Vec<[[i32; 8]; 5]>,
    count: usize,
}

impl SearchTable {
    pub fn new(palette: &[Color]) -> Self {
        let mut table = Self::default();
        (0..palette.len()).for_each(|index| table.push(terms(palette, index as u8)));
        table
    }

    fn push(&mut self, terms: Terms) {
        if self.count.is_multiple_of(8) {
            self.blocks.push([0, 0, 0, 0, 1 << 30].map(|farthest| [farthest; 8]));
        }
        self.blocks[self.count / 8].iter_mut().zip(terms).for_each(|(lanes, term)| lanes[self.count % 8] = term);
        self.count += 1;
    }
}

impl Kernels {
    /// The first of the entries that are nearest to `color`.
    pub fn search(self, table: &SearchTable, color: Color) -> u8 {
        dispatch!(self.0, simd => search(simd, table, coordinates(color)))
    }

    /// The entries of `table` that can be the nearest to an opaque colour in the cube from `corner`.
    pub fn narrow(self, table: &SearchTable, palette: &[Color], corner: Color, side: u8) -> SearchTable {
        let mut narrowed = SearchTable::default();
        dispatch!(self.0, simd => rivals(simd, (table, palette), corner, side, |terms| narrowed.push(terms)));
        narrowed
    }

    /// `search` for each opaque colour of the cell from `corner`. Red changes fastest, then green.
    pub fn search_cell(self, table: &SearchTable, palette: &[Color], corner: Color) -> [u8; CELL] {
        dispatch!(self.0, simd => search_cell(simd, (table, palette), corner))
    }
}

/// Premultiplied, with alpha counted twice, so that any opaque entry is nearer to an opaque colour than a clear one.
#[inline(always)]
fn coordinates(color: Color) -> [i32; 4] {
    let [r, g, b, a] = if color.a == 255 { color.channels() } else { color.premultiplied().to_le_bytes() };
    [r.into(), g.into(), b.into(), 2 * i32::from(a)]
}

#[inline(always)]
fn terms(palette: &[Color], index: u8) -> Terms {
    let [r, g, b, a] = coordinates(palette[usize::from(index)]);
    [-512 * r, -512 * g, -512 * b, -512 * a, 256 * (r * r + g * g + b * b + a * a) + i32::from(index)]
}

#[inline(always)]
fn sum(terms: Terms, [r, g, b, a]: [i32; 4]) -> i32 {
    terms[0] * r + terms[1] * g + terms[2] * b + terms[3] * a + terms[4]
}

#[inline(always)]
fn sums<S: Simd>(simd: S, block: &[[i32; 8]; 5], [r, g, b, a]: [i32; 4]) -> i32x8<S> {
    let red_green = i32x8::simd_from(simd, block[0]) * r + i32x8::simd_from(simd, block[1]) * g;
    let blue_alpha = i32x8::simd_from(simd, block[2]) * b + i32x8::simd_from(simd, block[3]) * a;
    red_green + blue_alpha + i32x8::simd_from(simd, block[4])
}

#[inline(always)]
fn search<S: Simd>(simd: S, table: &SearchTable, at: [i32; 4]) -> u8 {
    let mut least = i32x8::splat(simd, i32::MAX);
    for block in &table.blocks {
        least = least.min(sums(simd, block, at));
    }
    least.reduce_min() as u8
}

/// Visits the entry that is nearest to a cube's middle, and those that beat it at any of the cube's corners.
#[inline(always)]
fn rivals<S: Simd>(
    simd: S,
    (table, palette): (&SearchTable, &[Color]),
    corner: Color,
    side: u8,
    mut visit: impl FnMut(Terms),
) {
    let ([r, g, b, a], side) = (coordinates(corner), i32::from(side));
    let leader = terms(palette, search(simd, table, [r + side / 2, g + side / 2, b + side / 2, a]));
    for block in &table.blocks {
        let mut gain = i32x8::splat(simd, 0);
        for channel in 0..3 {
            gain += (i32x8::simd_from(simd, block[channel]) - leader[channel]).min(0);
        }
        let at_best = sums(simd, block, [r, g, b, a]) + gain * (side - 1);
        for lane in set_bits(at_best.simd_le(sum(leader, [r, g, b, a])).to_bitmask()) {
            visit(from_fn(|term| block[term][lane % 8]));
        }
    }
}

#[inline(always)]
fn search_cell<S: Simd>(simd: S, entries: (&SearchTable, &[Color]), corner: Color) -> [u8; CELL] {
    let (reds, greens) =
        (i32x8::simd_from(simd, [0, 1, 2, 3, 0, 1, 2, 3]), i32x8::simd_from(simd, [0, 0, 0, 0, 1, 1, 1, 1]));
    let mut least = [i32x8::splat(simd, i32::MAX); CELL / 8];
    rivals(
        simd,
        entries,
        corner,
        CELL_SIDE,
        #[inline(always)]
        |terms| {
            let first = reds * terms[0] + greens * terms[1] + sum(terms, coordinates(corner));
            for (at, least) in (0..).zip(&mut least) {
                *least = least.min(first + (at % 2 * 2 * terms[1] + at / 2 * terms[2]));
            }
        },
    );
    let mut indices = [0; CELL];
    for (indices, [a, b, c, d]) in indices.as_chunks_mut::<32>().0.iter_mut().zip(least.as_chunks().0) {
        *indices = a.narrow(*b).narrow(c.narrow(*d)).bitcast::<u8x32<S>>().to_array();
    }
    indices
}
