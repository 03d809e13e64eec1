//! Kernels on premultiplied pixels, as the stage keeps them. A channel above its alpha saturates.

use fearless_simd::prelude::*;

use super::lanes::*;
use super::{Kernels, RGB, css};
use crate::pixels::Blend;

impl Kernels {
    pub fn composite(self, mode: Blend, row: &mut [u32], source: &[u32]) {
        match mode {
            Blend::Over => map_row!(self, simd, |under = row, source = source| over(simd, under, source)),
            Blend::Add => map_row!(self, simd, |under = row, source = source| add_bytes(simd, under, source)),
            Blend::Xor => map_row!(self, simd, |under = row, source = source| xor(simd, under, source)),
            _ => map_row!(self, simd, |under = row, source = source| css::premultiplied(simd, mode, under, source)),
        }
    }

    pub fn unpremultiply(self, out: &mut [u32], source: &[u32]) {
        map_row!(self, simd, |_ = out, source = source| unpremultiply(simd, source));
    }

    /// Updates the straight pixels of `row` whose premultiplied form is not that in `drawn`.
    pub fn take_changes(self, row: &mut [u32], drawn: &[u32]) {
        map_row!(self, simd, |old = row, drawn = drawn| take_changes(simd, old, drawn));
    }
}

#[inline(always)]
fn take_changes<S: Simd>(simd: S, old: S::u32s, drawn: S::u32s) -> S::u32s {
    premultiply(simd, old).simd_eq(drawn).select(old, unpremultiply(simd, drawn))
}

#[inline(always)]
fn over<S: Simd>(simd: S, under: S::u32s, source: S::u32s) -> S::u32s {
    add_bytes(simd, source, scale(simd, under, alpha_pairs(simd, !source)))
}

#[inline(always)]
fn xor<S: Simd>(simd: S, under: S::u32s, source: S::u32s) -> S::u32s {
    half_opaque(simd, source).select(under ^ (unpremultiply(simd, source) & RGB), under)
}

#[inline(always)]
fn unpremultiply<S: Simd>(simd: S, pixels: S::u32s) -> S::u32s {
    if all_opaque(simd, pixels) {
        return pixels;
    }
    let channels = to_floats(simd, pixels);
    let alpha = channels[3];
    let [r, g, b] = per_channel!(|channels| channels.min(alpha) * 255.0 / alpha.max(1.0));
    from_floats(simd, [r, g, b, alpha])
}
