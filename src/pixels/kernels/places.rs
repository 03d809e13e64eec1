//! Where a colour's answer is in a table of all colours.
//!
//! A cache line holds a cell, which is a cube of 4 levels a side, and a page holds a cube of 16. So like colours are
//! close, whichever channel they differ in.

use fearless_simd::prelude::*;

pub const CELL_SIDE: u8 = 4;
pub const CELL: usize = (CELL_SIDE as usize).pow(3);

macro_rules! place {
    ($color:expr) => {{
        let color = $color;
        let in_line = color & 0x3 | (color & 0x300) >> 6 | (color & 0x3_0000) >> 12;
        let in_page = (color & 0xc) << 4 | (color & 0xc00) >> 2 | (color & 0xc_0000) >> 8;
        in_line | in_page | (color & 0xf0) << 8 | (color & 0xf000) << 4 | color & 0xf0_0000
    }};
}

/// Below 2^24, whatever the alpha.
#[inline]
pub fn place(color: u32) -> usize {
    place!(color) as usize
}

#[inline(always)]
pub fn places<S: Simd>(_simd: S, colors: S::u32s) -> S::u32s {
    #[cfg(target_arch = "x86_64")]
    if let (Some(avx2), 8) = (_simd.level().as_avx2(), S::u32s::LEN) {
        let colors = fearless_simd::u32x8::from_slice(avx2, colors.as_slice());
        return S::u32s::from_slice(_simd, places_avx2(avx2, colors).as_slice());
    }
    place!(colors)
}

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    /// The same numbers, with the three channels' bits moved at once.
    #[inline(always)]
    fn places_avx2(
        avx2: Avx2,
        colors: fearless_simd::u32x8<fearless_simd::Avx2>,
    ) -> fearless_simd::u32x8<fearless_simd::Avx2> {
        use std::arch::x86_64::*;
        let weigh = |bytes: __m256i, each: i32, pairs: i32| {
            _mm256_madd_epi16(_mm256_maddubs_epi16(bytes, _mm256_set1_epi32(each)), _mm256_set1_epi32(pairs))
        };
        let apart = fearless_simd::u8x32::from_fn(avx2, |nibble| (nibble & 0x3 | (nibble & 0xc) << 4) as u8);
        let low = weigh(_mm256_shuffle_epi8(apart.into(), (colors & 0x0f_0f0f).into()), 0x10_0401, 0x0001_0001);
        let high = weigh((colors & 0xf0_f0f0).into(), 0x40_1001, 0x0400_0100);
        fearless_simd::u32x8::simd_from(avx2, _mm256_or_si256(low, high))
    }
);
