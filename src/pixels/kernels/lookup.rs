//! Reading a row's palette indices from the table of answers.
//!
//! Each step is a short loop of its own: the processor overlaps the turns of those, and waits in a long one.

use std::array::from_fn;

use fearless_simd::{dispatch, i32x16, mask8x16, prelude::*, u8x16};

use super::answers::{Answers, NOWHERE, Table};
use super::lanes::*;
use super::places::places;
use super::{ALPHA, Kernels};

type Block = [u32; MOST_LANES];

/// Steps up or down, each the same for red, green and blue, that repeat along a row.
#[derive(Clone, Copy, Default)]
pub struct Nudges {
    up: Block,
    down: Block,
}

impl Nudges {
    pub fn new(levels: [i32; 8]) -> Self {
        let towards = |sign: i32| from_fn(|x| (sign * levels[x % 8]).clamp(0, 255) as u32 * 0x01_0101);
        Self { up: towards(1), down: towards(-1) }
    }

    pub fn level(&self, x: usize) -> i32 {
        i32::from(self.up[x % 8] as u8) - i32::from(self.down[x % 8] as u8)
    }
}

/// Works on rows of one width.
pub struct Lookup {
    /// With no translucent entry to choose, a translucent colour gets the answer of its premultiplied one.
    opaque_palette: bool,
    /// Two to a word, which leaves more of the processor's loads to the table. None is past `NOWHERE`.
    places: Vec<[u64; MOST_LANES / 2]>,
    found: Vec<[u8; MOST_LANES]>,
    /// The columns of the last row that had no answer. Their indices are left to the caller.
    pub missed: Vec<usize>,
}

impl Lookup {
    pub fn new(opaque_palette: bool, width: usize) -> Self {
        let blocks = width.div_ceil(MOST_LANES);
        Self { opaque_palette, places: vec![[0; _]; blocks], found: vec![[0; _]; blocks], missed: Vec::new() }
    }

    /// Sets `indices` to the answers for the nudged `colors`, except where `changes` has a 0.
    pub fn row(
        &mut self,
        (kernels, answers): (Kernels, &Answers),
        indices: &mut [u8],
        (colors, changes): (&[u32], Option<&[u32]>),
        nudges: &Nudges,
    ) {
        let (whole, width) = (indices.len() / MOST_LANES, indices.len());
        let ((colors, color_rest), (blocks, rest)) = (colors[..width].as_chunks(), indices.as_chunks_mut());
        let changes = changes.map(|changes| changes[..width].as_chunks());
        self.missed.clear();
        dispatch!(kernels.0, simd => {
            self.place(simd, 0, colors, nudges);
            if !rest.is_empty() {
                self.place(simd, whole, &[padded(color_rest, ALPHA)], nudges);
            }
            gather(&mut self.found, &self.places, &answers.table);
            match changes {
                None => self.take(simd, 0, blocks, answers.blank, std::iter::repeat(&[1; MOST_LANES])),
                Some((changes, _)) => self.take(simd, 0, blocks, answers.blank, changes.iter()),
            }
            if !rest.is_empty() {
                let changes = changes.map_or(&[1; MOST_LANES][..rest.len()], |(_, rest)| rest);
                let mut block = [padded(rest, 0)];
                self.take(simd, whole, &mut block, answers.blank, std::iter::once(&padded(changes, 0)));
                rest.copy_from_slice(&block[0][..rest.len()]);
            }
        });
    }

    #[inline(always)]
    fn place<S: Simd>(&mut self, simd: S, first: usize, colors: &[Block], nudges: &Nudges) {
        let (lanes, opaque_palette, nudges) = (S::u32s::LEN, self.opaque_palette, *nudges);
        for (out, colors) in self.places[first..].iter_mut().zip(colors) {
            for at in (0..MOST_LANES).step_by(lanes) {
                let load = |block: &Block, at: usize| S::u32s::from_slice(simd, &block[at..at + lanes]);
                let raised = add_bytes(simd, load(colors, at), load(&nudges.up, at % 8)).bitcast::<S::u8s>();
                let moved: S::u32s = raised.saturating_sub(load(&nudges.down, at % 8).bitcast::<S::u8s>()).bitcast();
                let found_at = if all_opaque(simd, moved) {
                    places(simd, moved)
                } else if opaque_palette {
                    places(simd, premultiply(simd, moved))
                } else {
                    (moved & ALPHA).simd_eq(ALPHA).select(places(simd, moved), S::u32s::splat(simd, NOWHERE))
                };
                found_at.store_slice(&mut bytemuck::cast_slice_mut(out)[at..at + lanes]);
            }
        }
    }

    #[inline(always)]
    fn take<'a, S: Simd>(
        &mut self,
        simd: S,
        first: usize,
        blocks: &mut [[u8; MOST_LANES]],
        blank: u8,
        changes: impl Iterator<Item = &'a Block>,
    ) {
        for (at, ((indices, &found), changes)) in
            (first..).zip(blocks.iter_mut().zip(&self.found[first..]).zip(changes))
        {
            let (found, kept) = (u8x16::simd_from(simd, found), zeros(simd, changes));
            kept.select(u8x16::simd_from(simd, *indices), found ^ blank).store_slice(indices);
            set_bits((found.simd_eq(0) & !kept).to_bitmask()).for_each(|lane| self.missed.push(at * MOST_LANES + lane));
        }
    }
}

fn padded<T: Copy>(rest: &[T], padding: T) -> [T; MOST_LANES] {
    let mut block = [padding; MOST_LANES];
    block[..rest.len()].copy_from_slice(rest);
    block
}

#[inline(always)]
fn zeros<S: Simd>(simd: S, block: &Block) -> mask8x16<S> {
    let (low, high) = i32x16::simd_from(simd, block.map(u32::cast_signed)).split();
    let (low, high) = low.saturating_narrow(high).split();
    low.saturating_narrow(high).simd_eq(0)
}

#[allow(unsafe_code)]
fn gather(found: &mut [[u8; MOST_LANES]], places: &[[u64; MOST_LANES / 2]], table: &Table) {
    for (found, places) in found.iter_mut().zip(places) {
        for (found, &two) in found.as_chunks_mut().0.iter_mut().zip(places) {
            // SAFETY: `Lookup::place` stores only what `places` gives and `NOWHERE`, and the table has them all.
            *found = [two as u32, (two >> 32) as u32].map(|place| unsafe { *table.get_unchecked(place as usize) });
        }
    }
}
