//! Kernels on rows of bytes: palette indices and coverage.

use fearless_simd::{dispatch, prelude::*};

use super::straight::over;
use super::{BitRule, Kernels};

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

    /// Draws `source` over what `look_up` would give, in the same pass. `changes` are the bits that this flips.
    pub fn over_entries(
        self,
        (out, changes): (&mut [u32], &mut [u32]),
        (indices, table): (&[u8], &[u32; 256]),
        source: &[u32],
    ) {
        let done = dispatch!(self.0, simd => over_entries(simd, (out, changes), (indices, table), source));
        if done < out.len() {
            let (out, changes) = (&mut out[done..], &mut changes[done..]);
            look_up(out, &indices[done..], table);
            changes.copy_from_slice(out);
            self.over_rows(std::iter::once((&mut *out, &source[done..][..changes.len()])));
            changes.iter_mut().zip(out).for_each(|(change, color)| *change ^= *color);
        }
    }

    /// Applies `rule` with the index in each source pixel's low byte, where that pixel's alpha is at least
    /// `least_alpha` and the result is at most `last_index`. Says whether any alpha was neither enough nor zero.
    pub fn stamp(self, rule: BitRule, row: &mut [u8], source: &[u32], least_alpha: u8, last_index: u8) -> bool {
        dispatch!(self.0, _ => stamp(rule, row, source, least_alpha, last_index))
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

/// Says how many pixels made up whole vectors. It leaves the rest.
#[inline(always)]
fn over_entries<S: Simd>(
    simd: S,
    (out, changes): (&mut [u32], &mut [u32]),
    (indices, table): (&[u8], &[u32; 256]),
    source: &[u32],
) -> usize {
    let lanes = S::u32s::LEN;
    let inputs = indices.chunks_exact(lanes).zip(source.chunks_exact(lanes));
    for ((out, changes), (indices, source)) in
        out.chunks_exact_mut(lanes).zip(changes.chunks_exact_mut(lanes)).zip(inputs)
    {
        let under = S::u32s::from_fn(simd, |lane| table[usize::from(indices[lane])]);
        let color = over(simd, under, S::u32s::from_slice(simd, source));
        color.store_slice(out);
        (color ^ under).store_slice(changes);
    }
    out.len() / lanes * lanes
}
