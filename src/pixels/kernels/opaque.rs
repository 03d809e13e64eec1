//! Drawing over opaque pixels, which needs no division: the inner step of most blits.

use fearless_simd::prelude::*;

use super::ALPHA;
use super::lanes::*;

#[inline(always)]
pub fn over_opaque<S: Simd>(simd: S, under: S::u32s, source: S::u32s) -> S::u32s {
    mix_over_opaque(simd, under, source, source)
}

/// The colours of `source`, with the alphas of `cover`.
#[inline(always)]
pub fn mix_over_opaque<S: Simd>(simd: S, under: S::u32s, source: S::u32s, cover: S::u32s) -> S::u32s {
    #[cfg(target_arch = "x86_64")]
    if let (Some(avx2), 8) = (simd.level().as_avx2(), S::u32s::LEN) {
        use fearless_simd::u32x8;
        let (under, source) = (u32x8::from_slice(avx2, under.as_slice()), u32x8::from_slice(avx2, source.as_slice()));
        let cover = u32x8::from_slice(avx2, cover.as_slice());
        return S::u32s::from_slice(simd, over_opaque_avx2(avx2, under, source, cover).as_slice());
    }
    let share = alpha_pairs(simd, cover);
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
        cover: fearless_simd::u32x8<fearless_simd::Avx2>,
    ) -> fearless_simd::u32x8<fearless_simd::Avx2> {
        use std::arch::x86_64::*;
        let (top, bottom) = (__m256i::from(source ^ 0x8080_8080), __m256i::from(under ^ 0x8080_8080));
        let mix = |colors: __m256i, first_alpha: i64| {
            let [first, second] = [first_alpha, first_alpha + 4].map(|byte| byte * 0x0101_0101_0101_0101);
            let alphas = _mm256_shuffle_epi8(cover.into(), _mm256_setr_epi64x(first, second, first, second));
            let sum = _mm256_maddubs_epi16(_mm256_xor_si256(alphas, _mm256_set1_epi16(0x00ff)), colors);
            _mm256_mulhi_epu16(_mm256_xor_si256(sum, _mm256_set1_epi16(i16::MIN)), _mm256_set1_epi16(257))
        };
        let (low, high) = (mix(_mm256_unpacklo_epi8(bottom, top), 3), mix(_mm256_unpackhi_epi8(bottom, top), 11));
        fearless_simd::u32x8::simd_from(avx2, _mm256_packus_epi16(low, high)) | ALPHA
    }
);
