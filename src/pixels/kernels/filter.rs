//! Weighted sums of straight pixels, for smooth scaling. Colours count by their alpha, so transparent ones add no fringe.

use fearless_simd::{dispatch, f32x4, i32x4, prelude::*, u8x16};

use super::Kernels;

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
    for (sum, &pixel) in sums.iter_mut().zip(row) {
        let color = (i32x4::splat(simd, pixel as i32) & i32x4::simd_from(simd, [0xff, 0xff00, 0xff_0000, 0]))
            | i32x4::simd_from(simd, [0, 0, 0, 1]);
        let to_levels = f32x4::simd_from(simd, [1.0, 1.0 / 256.0, 1.0 / 65_536.0, 1.0]);
        let share = color.to_float::<f32x4<S>>() * to_levels * ((pixel >> 24) as f32 * weight);
        *sum = (f32x4::simd_from(simd, *sum) + share).into();
    }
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
        *pixel = (color.swizzle_dyn_within_blocks(low_bytes)[0] as u32 & super::RGB) | (alpha as u32) << 24;
    }
}
