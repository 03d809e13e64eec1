//! Kernels on straight pixels, as images keep them. Where nothing is drawn, the destination keeps its exact bytes.

use fearless_simd::{dispatch, prelude::*};

use super::lanes::*;
use super::opaque::over_opaque;
use super::{ALPHA, Kernels, RGB, css};
use crate::pixels::{Blend, Color};

/// A bitwise operation, as the terms that it xors together. Each field is all ones or all zeros.
#[derive(Clone, Copy, Debug)]
pub struct BitRule {
    pub(super) both: u32,
    pub(super) under: u32,
    pub(super) source: u32,
}

impl BitRule {
    pub const COPY: Self = Self { both: 0, under: 0, source: !0 };
    pub const XOR: Self = Self { both: 0, under: !0, source: !0 };
    pub const OR: Self = Self { both: !0, under: !0, source: !0 };
    pub const AND: Self = Self { both: !0, under: 0, source: 0 };
    pub const CLEAR: Self = Self { both: !0, under: !0, source: 0 };
}

/// What happens to a source pixel before it is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Recolor {
    /// Pixels of this colour become transparent. An opaque key matches whatever a pixel's alpha.
    pub key: Option<Color>,
    /// Makes every pixel opaque but those that match the key.
    pub solid: bool,
    pub invert: bool,
    pub tint: Color,
}

impl Recolor {
    pub const NONE: Self = Self { key: None, solid: false, invert: false, tint: Color::WHITE };
}

impl Kernels {
    pub fn recolor(self, out: &mut [u32], source: &[u32], how: Recolor) {
        map_row!(self, simd, |_ = out, source = source| recolor(simd, source, how));
    }

    /// `source`, with its alpha multiplied by that of `cover`.
    pub fn fade(self, out: &mut [u32], source: &[u32], cover: &[u32]) {
        map_row!(self, simd, |_ = out, source = source, cover = cover| fade(simd, source, cover));
    }

    pub fn is_opaque(self, row: &[u32]) -> bool {
        dispatch!(self.0, _ => row_is_opaque(row))
    }

    pub fn premultiply(self, out: &mut [u32], source: &[u32]) {
        map_row!(self, simd, |_ = out, source = source| premultiply(simd, source));
    }

    /// Moves `row` towards `source`, alpha included, as far as the alpha of `cover` says.
    pub fn copy_through(self, row: &mut [u32], source: &[u32], cover: &[u32]) {
        map_row!(self, simd, |under = row, source = source, cover = cover| copy_through(simd, under, source, cover));
    }

    pub fn subtract(self, row: &mut [u32], source: &[u32]) {
        map_row!(self, simd, |under = row, source = source| subtract(simd, under, source));
    }

    pub fn bitwise(self, rule: BitRule, row: &mut [u32], source: &[u32]) {
        map_row!(self, simd, |under = row, source = source| bitwise(simd, rule, under, source));
    }

    /// `blend` for "over" on many rows at once, which spares a small sprite most of its overhead.
    pub fn over_rows<'a>(self, rows: impl Iterator<Item = (&'a mut [u32], &'a [u32])>) {
        dispatch!(self.0, simd => map_rows(simd, rows, #[inline(always)] |under, source| over(simd, under, source)));
    }

    pub fn copy_rows<'a>(self, rows: impl Iterator<Item = (&'a mut [u32], &'a [u32])>) {
        dispatch!(self.0, simd => map_rows(simd, rows, #[inline(always)] |_, source| source));
    }

    /// `spare` is room to work in, which saves clearing some for each row.
    pub fn blend(self, mode: Blend, row: &mut [u32], source: &[u32], spare: &mut Vec<u32>) {
        match mode {
            Blend::Over => map_row!(self, simd, |under = row, source = source| over(simd, under, source)),
            Blend::Add => map_row!(self, simd, |under = row, source = source| add(simd, under, source)),
            Blend::Xor => self.bitwise(BitRule::XOR, row, source),
            _ if css::BYTE_MODES.contains(&mode) => {
                map_row!(self, simd, |under = row, source = source| css::straight_bytes(simd, mode, under, source))
            }
            _ => {
                spare.resize(row.len(), 0);
                dispatch!(self.0, simd => css::straight_floats(simd, mode, row, source, spare))
            }
        }
    }
}

#[inline(always)]
fn recolor<S: Simd>(simd: S, source: S::u32s, how: Recolor) -> S::u32s {
    let mut pixels = source ^ if how.invert { RGB } else { 0 } | if how.solid { ALPHA } else { 0 };
    if let Some(key) = how.key {
        let compared = if key.a == 255 { RGB } else { !0 };
        pixels = (source & compared).simd_eq(key.to_bits() & compared).select(pixels & RGB, pixels);
    }
    if how.tint.to_bits() != !0 {
        pixels = multiply(simd, pixels, S::u32s::splat(simd, how.tint.to_bits()));
    }
    pixels
}

#[inline(always)]
fn fade<S: Simd>(_: S, source: S::u32s, cover: S::u32s) -> S::u32s {
    let product = (source >> 24).bitcast::<S::u16s>() * (cover >> 24).bitcast::<S::u16s>() + 128;
    source & RGB | (((product + (product >> 8)) >> 8).bitcast::<S::u32s>() << 24)
}

/// The weighted mean of two colours, whose weights add up to 255 times its alpha. The sums stay below 2^24, so floats
/// hold them exactly and the result is that of integer division.
#[inline(always)]
fn mean<S: Simd>(simd: S, a: [S::f32s; 4], a_weight: S::f32s, b: [S::f32s; 4], b_weight: S::f32s) -> S::u32s {
    let total = (a_weight + b_weight).max(1.0);
    let [red, green, blue] = per_channel!(|a, b| (a * a_weight + b * b_weight) / total);
    from_floats(simd, [red, green, blue, total * (1.0 / 255.0)])
}

#[inline(always)]
pub(super) fn over<S: Simd>(simd: S, under: S::u32s, source: S::u32s) -> S::u32s {
    if all_opaque(simd, under) {
        return over_opaque(simd, under, source);
    }
    let (top, bottom) = (to_floats(simd, source), to_floats(simd, under));
    let mixed = mean(simd, top, top[3] * 255.0, bottom, bottom[3] * (-top[3] + 255.0));
    (source >> 24).simd_eq(0).select(under, mixed)
}

#[inline(always)]
fn copy_through<S: Simd>(simd: S, under: S::u32s, source: S::u32s, cover: S::u32s) -> S::u32s {
    let (none, whole) = ((cover >> 24).simd_eq(0), (cover >> 24).simd_eq(255));
    if (none | whole).all_true() {
        return none.select(under, source);
    }
    let (top, bottom, share) = (to_floats(simd, source), to_floats(simd, under), to_floats(simd, cover)[3]);
    let mixed = mean(simd, top, top[3] * share, bottom, bottom[3] * (-share + 255.0));
    none.select(under, whole.select(source, mixed))
}

#[inline(always)]
fn add<S: Simd>(simd: S, under: S::u32s, source: S::u32s) -> S::u32s {
    if all_opaque(simd, under) {
        return add_bytes(simd, under, premultiply(simd, source));
    }
    let (top, bottom) = (to_floats(simd, source), to_floats(simd, under));
    let (top_alpha, bottom_alpha) = (top[3], bottom[3]);
    let alpha = (top_alpha + bottom_alpha).min(255.0).max(1.0);
    let [r, g, b] = per_channel!(|top, bottom| ((top * top_alpha + bottom * bottom_alpha) / alpha).min(255.0));
    (source >> 24).simd_eq(0).select(under, from_floats(simd, [r, g, b, alpha]))
}

#[inline(always)]
fn subtract<S: Simd>(simd: S, under: S::u32s, source: S::u32s) -> S::u32s {
    under.bitcast::<S::u8s>().saturating_sub((premultiply(simd, source) & RGB).bitcast::<S::u8s>()).bitcast()
}

#[inline(always)]
fn bitwise<S: Simd>(simd: S, rule: BitRule, under: S::u32s, source: S::u32s) -> S::u32s {
    let result = (under & source & (rule.both & RGB)) ^ (under & (rule.under | ALPHA)) ^ (source & (rule.source & RGB));
    half_opaque(simd, source).select(result, under)
}
