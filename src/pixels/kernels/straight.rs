//! Kernels on straight pixels, as images keep them. Where nothing is drawn, the destination keeps its exact bytes.

use fearless_simd::{dispatch, prelude::*};

use super::lanes::*;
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
        dispatch!(self.0, simd => for (row, source) in rows {
            map_with_two(simd, row, (source, source), #[inline(always)] |under, source, _| over(simd, under, source));
        });
    }

    pub fn blend(self, mode: Blend, row: &mut [u32], source: &[u32]) {
        match mode {
            Blend::Over => map_row!(self, simd, |under = row, source = source| over(simd, under, source)),
            Blend::Add => map_row!(self, simd, |under = row, source = source| add(simd, under, source)),
            Blend::Darken => {
                map_row!(self, simd, |under = row, source = source| extreme::<_, false>(simd, under, source))
            }
            Blend::Lighten => {
                map_row!(self, simd, |under = row, source = source| extreme::<_, true>(simd, under, source))
            }
            Blend::Xor => self.bitwise(BitRule::XOR, row, source),
            _ => map_row!(self, simd, |under = row, source = source| css::straight(simd, mode, under, source)),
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
        let (own, tint) = (split(simd, pixels), split(simd, S::u32s::splat(simd, how.tint.to_bits())));
        pixels = join_products(simd, own.0 * tint.0, own.1 * tint.1);
    }
    pixels
}

#[inline(always)]
fn fade<S: Simd>(_: S, source: S::u32s, cover: S::u32s) -> S::u32s {
    let product = (source >> 24).bitcast::<S::u16s>() * (cover >> 24).bitcast::<S::u16s>() + 128;
    source & RGB | (((product + (product >> 8)) >> 8).bitcast::<S::u32s>() << 24)
}

/// `source` over opaque pixels.
#[inline(always)]
fn over_opaque<S: Simd>(simd: S, under: S::u32s, source: S::u32s) -> S::u32s {
    #[cfg(target_arch = "x86_64")]
    if let (Some(avx2), 8) = (simd.level().as_avx2(), S::u32s::LEN) {
        use fearless_simd::u32x8;
        let (under, source) = (u32x8::from_slice(avx2, under.as_slice()), u32x8::from_slice(avx2, source.as_slice()));
        return S::u32s::from_slice(simd, over_opaque_avx2(avx2, under, source).as_slice());
    }
    let share = alpha_pairs(simd, source);
    let (under, source, rest) = (split(simd, under), split(simd, source), share ^ 0xff);
    join_products(simd, source.0 * share + under.0 * rest, source.1 * share + under.1 * rest) | ALPHA
}

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    /// The same bytes, with one instruction for both products and their sum. It takes its colours as signed, so each
    /// is lowered by 128 and the sum raised by 128 * 255; with the 128 that rounds, that flips the top bit.
    #[inline(always)]
    fn over_opaque_avx2(
        avx2: Avx2,
        under: fearless_simd::u32x8<fearless_simd::Avx2>,
        source: fearless_simd::u32x8<fearless_simd::Avx2>,
    ) -> fearless_simd::u32x8<fearless_simd::Avx2> {
        use std::arch::x86_64::*;
        let (top, bottom) = (__m256i::from(source ^ 0x8080_8080), __m256i::from(under ^ 0x8080_8080));
        let mix = |colors: __m256i, first_alpha: i64| {
            let [first, second] = [first_alpha, first_alpha + 4].map(|byte| byte * 0x0101_0101_0101_0101);
            let alphas = _mm256_shuffle_epi8(source.into(), _mm256_setr_epi64x(first, second, first, second));
            let sum = _mm256_maddubs_epi16(_mm256_xor_si256(alphas, _mm256_set1_epi16(0x00ff)), colors);
            _mm256_mulhi_epu16(_mm256_xor_si256(sum, _mm256_set1_epi16(i16::MIN)), _mm256_set1_epi16(257))
        };
        let (low, high) = (mix(_mm256_unpacklo_epi8(bottom, top), 3), mix(_mm256_unpackhi_epi8(bottom, top), 11));
        fearless_simd::u32x8::simd_from(avx2, _mm256_packus_epi16(low, high)) | ALPHA
    }
);

/// Darken or lighten, which on opaque pixels need no floats.
#[inline(always)]
fn extreme<S: Simd, const LIGHTEN: bool>(simd: S, under: S::u32s, source: S::u32s) -> S::u32s {
    if !all_opaque(simd, under) {
        return css::straight(simd, if LIGHTEN { Blend::Lighten } else { Blend::Darken }, under, source);
    }
    let (bottom, top) = ((under & RGB | source & ALPHA).bitcast::<S::u8s>(), source.bitcast::<S::u8s>());
    over_opaque(simd, under, if LIGHTEN { bottom.max(top) } else { bottom.min(top) }.bitcast())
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
fn over<S: Simd>(simd: S, under: S::u32s, source: S::u32s) -> S::u32s {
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
