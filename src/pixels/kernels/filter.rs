//! Weighted sums of straight pixels, for smooth scaling. Colours count by their alpha, so transparent ones add no fringe.

use fearless_simd::{dispatch, f32x4, f32x16, i32x4, i32x16, prelude::*, u8x16, u16x32, u32x4, u32x16};

use super::{Kernels, RGB};

/// A pixel's place in a row or a column, and its share of the result.
#[derive(Clone, Copy, Debug)]
pub struct Tap {
    pub at: u32,
    pub weight: f32,
}

impl Kernels {
    pub fn accumulate(self, sums: &mut [[f32; 4]], row: &[u32], weight: f32) {
        dispatch!(self.0, simd => accumulate(simd, sums, row, weight));
    }

    /// Makes each pixel of `out` from its own equal share of `taps`, which point into `sums`.
    pub fn resolve(self, out: &mut [u32], sums: &[[f32; 4]], taps: &[Tap]) {
        dispatch!(self.0, simd => resolve(simd, out, sums, taps));
    }
}

#[inline(always)]
fn accumulate<S: Simd>(simd: S, sums: &mut [[f32; 4]], row: &[u32], weight: f32) {
    let ((blocks, rest), (sum_blocks, sum_rest)) = (row.as_chunks(), sums.as_flattened_mut().as_chunks_mut::<16>());
    for (sums, &block) in sum_blocks.iter_mut().zip(blocks) {
        *sums = (f32x16::simd_from(simd, *sums) + weighted(simd, block, weight)).into();
    }
    if !rest.is_empty() {
        let shares = weighted(simd, std::array::from_fn(|at| rest.get(at).copied().unwrap_or(0)), weight);
        sum_rest.iter_mut().zip(shares.as_slice()).for_each(|(sum, share)| *sum += share);
    }
}

/// `[r * a, g * a, b * a, a]` for each of four pixels, times `weight`.
#[inline(always)]
fn weighted<S: Simd>(simd: S, pixels: [u32; 4], weight: f32) -> f32x16<S> {
    const EACH_BYTE: [u32; 16] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];
    const EACH_ALPHA: [u32; 16] = [3, 3, 3, 3, 7, 7, 7, 7, 11, 11, 11, 11, 15, 15, 15, 15];
    let pixels = u32x4::simd_from(simd, pixels);
    let colors = u32x16::block_splat(pixels & RGB | 1 << 24);
    let colors = colors.swizzle_dyn_within_blocks(u32x16::simd_from(simd, EACH_BYTE).to_bytes()) & 0xff;
    let alphas =
        u32x16::block_splat(pixels).swizzle_dyn_within_blocks(u32x16::simd_from(simd, EACH_ALPHA).to_bytes()) & 0xff;
    (colors.bitcast::<u16x32<S>>() * alphas.bitcast::<u16x32<S>>()).bitcast::<i32x16<S>>().to_float::<f32x16<S>>()
        * weight
}

#[inline(always)]
fn resolve<S: Simd>(simd: S, out: &mut [u32], sums: &[[f32; 4]], taps: &[Tap]) {
    let low_bytes = u8x16::simd_from(simd, [0, 4, 8, 12, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]);
    let taps_each = taps.len() / out.len();
    for (pixel, taps) in out.iter_mut().zip(taps.chunks_exact(taps_each)) {
        let mut sum = f32x4::splat(simd, 0.0);
        for tap in taps {
            sum += f32x4::simd_from(simd, sums[tap.at as usize]) * tap.weight;
        }
        let color = (sum / f32x4::splat(simd, sum[3]).max(1e-9) + 0.5).to_int::<i32x4<S>>();
        let alpha = (sum + 0.5).to_int::<i32x4<S>>()[3];
        *pixel = (color.swizzle_dyn_within_blocks(low_bytes)[0] as u32 & RGB) | (alpha as u32) << 24;
    }
}
