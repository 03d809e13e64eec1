//! Arithmetic on eight premultiplied pixels at once. Every CPU level gives the same bytes.

use fearless_simd::{Simd, f32x8, i32x8, prelude::*, u8x32, u16x16, u32x8};

pub const LANES: usize = 8;

pub type Pixels<S> = u32x8<S>;
pub type Floats<S> = f32x8<S>;
/// A number from 0 to 255 for each pixel.
pub type Shares<S> = u32x8<S>;

/// Eight pixels from `start` on; past the end of the slice they are empty.
#[inline(always)]
pub fn load<S: Simd>(simd: S, pixels: &[u32], start: usize) -> Pixels<S> {
    match pixels.get(start..start + LANES) {
        Some(whole) => Pixels::from_slice(simd, whole),
        None => Pixels::load_array(simd, padded(&pixels[start..])),
    }
}

#[cold]
fn padded(pixels: &[u32]) -> [u32; LANES] {
    std::array::from_fn(|lane| pixels.get(lane).copied().unwrap_or(0))
}

/// Stores as many of the pixels as fit.
#[inline(always)]
pub fn store<S: Simd>(vector: Pixels<S>, pixels: &mut [u32]) {
    match pixels.first_chunk_mut() {
        Some(whole) => vector.store_array(whole),
        None => pixels.copy_from_slice(&vector.to_array()[..pixels.len()]),
    }
}

#[inline(always)]
pub fn first_lanes<S: Simd>(simd: S, count: usize) -> Pixels<S> {
    const RAMP: [u32; 2 * LANES] = [!0, !0, !0, !0, !0, !0, !0, !0, 0, 0, 0, 0, 0, 0, 0, 0];
    Pixels::from_slice(simd, &RAMP[LANES - count..][..LANES])
}

/// The numbers from `first` on.
#[inline(always)]
pub fn counting<S: Simd>(simd: S, first: i32) -> Floats<S> {
    Floats::load_array(simd, [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]) + first as f32
}

/// Limits each number to 0-1, and NaN to 0.
#[inline(always)]
pub fn unit<S: Simd>(numbers: Floats<S>) -> Floats<S> {
    numbers.simd_gt(0.0).select(numbers, Floats::splat(numbers.simd, 0.0)).min(1.0)
}

/// Numbers of 0-1 as shares.
#[inline(always)]
pub fn shares<S: Simd>(fractions: Floats<S>) -> Shares<S> {
    (fractions * 255.0 + 0.5).to_int::<i32x8<S>>().bitcast()
}

/// Red and blue, then green and alpha, each in sixteen bits.
#[inline(always)]
fn split<S: Simd>(pixels: Pixels<S>) -> (u16x16<S>, u16x16<S>) {
    let pairs: u16x16<S> = pixels.bitcast();
    (pairs & 0xff, pairs >> 8)
}

#[inline(always)]
fn doubled<S: Simd>(shares: Shares<S>) -> u16x16<S> {
    (shares | shares << 16).bitcast()
}

#[inline(always)]
fn products<S: Simd>(pixels: Pixels<S>, red_blue: u16x16<S>, green_alpha: u16x16<S>) -> Pixels<S> {
    let (low, high) = split(pixels);
    let (low, high) = (low * red_blue + 128, high * green_alpha + 128);
    ((low + (low >> 8)) >> 8 | (high + (high >> 8)) & 0xff00).bitcast()
}

/// Signed numbers times signed fractions of 32,768, rounded, on a CPU that has one instruction for it.
#[inline(always)]
fn rounded_products<S: Simd>(numbers: u16x16<S>, fractions: u16x16<S>) -> Option<u16x16<S>> {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = numbers.simd.level().as_avx2() {
        use std::arch::x86_64::{__m256i, _mm256_mulhrs_epi16};
        fearless_simd::kernel!(
            #[inline(always)]
            fn rounded(avx2: Avx2, a: __m256i, b: __m256i) -> __m256i {
                _mm256_mulhrs_epi16(a, b)
            }
        );
        let (a, b) = (u16x16::load_array(avx2, numbers.to_array()), u16x16::load_array(avx2, fractions.to_array()));
        let products: u16x16<_> = rounded(avx2, a.into(), b.into()).simd_into(avx2);
        return Some(u16x16::load_array(numbers.simd, products.to_array()));
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = (numbers, fractions);
    None
}

/// Each number of 0-255 times a fraction of 32,768, rounded.
#[inline(always)]
fn fraction_of<S: Simd>(numbers: u16x16<S>, fractions: u16x16<S>) -> u16x16<S> {
    match rounded_products(numbers, fractions) {
        Some(products) => products,
        // In two parts, so that no product passes sixteen bits.
        None => (numbers * (fractions >> 8) + ((numbers * (fractions & 0xff)) >> 8) + 64) >> 7,
    }
}

#[inline(always)]
pub fn scale<S: Simd>(pixels: Pixels<S>, shares: Shares<S>) -> Pixels<S> {
    let shares = doubled(shares);
    products(pixels, shares, shares)
}

/// As [`scale`], but for the rounding of [`over`], with the shares in byte `byte` of each number.
#[inline(always)]
pub fn scale_by_byte<S: Simd>(pixels: Pixels<S>, numbers: u32x8<S>, byte: u32) -> Pixels<S> {
    let places = (Pixels::load_array(pixels.simd, [0, 4, 8, 12, 0, 4, 8, 12]) + byte) * 0x0101_0101;
    let shares: u16x16<S> =
        numbers.bitcast::<u8x32<S>>().swizzle_dyn_within_blocks(places.bitcast::<u8x32<S>>()).bitcast();
    let (low, high) = split(pixels);
    (fraction_of(low, shares >> 1) | fraction_of(high, shares >> 1) << 8).bitcast()
}

/// Channel by channel.
#[inline(always)]
pub fn multiply<S: Simd>(pixels: Pixels<S>, by: u32) -> Pixels<S> {
    if by == u32::MAX {
        return pixels;
    }
    let (low, high) = split(Pixels::splat(pixels.simd, by));
    products(pixels, low, high)
}

#[inline(always)]
fn sum<S: Simd>(a: Pixels<S>, b: Pixels<S>) -> Pixels<S> {
    a.bitcast::<u8x32<S>>().saturating_add(b.bitcast::<u8x32<S>>()).bitcast()
}

/// What is kept of `under` is a fraction of 32,768, not of 255. That takes a third fewer instructions, and rounds
/// otherwise only where the exact product is within a hundredth of a half.
#[inline(always)]
pub fn over<S: Simd>(source: Pixels<S>, under: Pixels<S>) -> Pixels<S> {
    let alphas = Pixels::load_array(source.simd, [3, 7, 11, 15, 3, 7, 11, 15]) * 0x0101_0101;
    let alpha: u16x16<S> =
        source.bitcast::<u8x32<S>>().swizzle_dyn_within_blocks(alphas.bitcast::<u8x32<S>>()).bitcast();
    over_keeping(source, !alpha >> 1, under)
}

/// The same, where that fraction is known.
#[inline(always)]
pub fn over_keeping<S: Simd>(source: Pixels<S>, kept: u16x16<S>, under: Pixels<S>) -> Pixels<S> {
    let (low, high) = split(under);
    sum(source, (fraction_of(low, kept) | fraction_of(high, kept) << 8).bitcast())
}

#[inline(always)]
pub fn combine<S: Simd>(source: Pixels<S>, under: Pixels<S>, add: bool) -> Pixels<S> {
    if add { sum(source, under) } else { over(source, under) }
}

/// Combines `source` with the first eight of `pixels`, or with as many as there are.
#[inline(always)]
pub fn blend_into<S: Simd>(source: Pixels<S>, pixels: &mut [u32], add: bool) {
    store(combine(source, load(source.simd, pixels, 0), add), pixels);
}

/// From `a` towards `b` by a weight of 0-256.
#[inline(always)]
pub fn mix<S: Simd>(a: Pixels<S>, b: Pixels<S>, weight: u32x8<S>) -> Pixels<S> {
    let (a_low, a_high) = split(a);
    let (b_low, b_high) = split(b);
    let weight = doubled(weight);
    (mix_channels(a_low, b_low, weight) | mix_channels(a_high, b_high, weight) << 8).bitcast()
}

/// As three calls of [`mix`]: across the upper pair, across the lower, and then down.
#[inline(always)]
pub fn bilinear<S: Simd>(upper: [Pixels<S>; 2], lower: [Pixels<S>; 2], across: u32x8<S>, down: u32x8<S>) -> Pixels<S> {
    let [a, b, c, d] = [split(upper[0]), split(upper[1]), split(lower[0]), split(lower[1])];
    let (across, down) = (doubled(across), doubled(down));
    let low = mix_channels(mix_channels(a.0, b.0, across), mix_channels(c.0, d.0, across), down);
    let high = mix_channels(mix_channels(a.1, b.1, across), mix_channels(c.1, d.1, across), down);
    (low | high << 8).bitcast()
}

#[inline(always)]
fn mix_channels<S: Simd>(a: u16x16<S>, b: u16x16<S>, weight: u16x16<S>) -> u16x16<S> {
    let zero = u16x16::splat(a.simd, 0);
    // Both are negated, since sixteen bits hold -32,768 but not 32,768.
    match rounded_products(a - b, zero - (weight << 7)) {
        Some(change) => a + change,
        None => ((a << 8) + (b - a) * weight + 128) >> 8,
    }
}

/// The entries of `table` at `indexes`, which are limited to it.
#[inline(always)]
pub fn gather<S: Simd>(table: &[u32], indexes: i32x8<S>) -> Pixels<S> {
    let Some(last) = table.len().checked_sub(1) else { return Pixels::splat(indexes.simd, 0) };
    let (simd, indexes) = (indexes.simd, indexes.to_array());
    Pixels::from_fn(
        simd,
        #[inline(always)]
        |lane| table[(indexes[lane] as usize).min(last)],
    )
}

/// Eight places in a table, to be read with [`gather_neighbours`].
#[derive(Clone, Copy, Default)]
pub struct Indexes {
    values: [u32; LANES],
    /// None is past this.
    last: u32,
}

impl Indexes {
    /// They are limited to `last`.
    #[inline(always)]
    pub fn new<S: Simd>(values: i32x8<S>, last: u32) -> Self {
        Self { values: values.bitcast::<u32x8<S>>().min(last).to_array(), last }
    }
}

/// The entries of `table` at `indexes`, and those after them, with half the reads of two gathers.
#[inline(always)]
#[allow(unsafe_code)]
fn gather_pairs<S: Simd>(simd: S, table: &[u32], indexes: &Indexes) -> [Pixels<S>; 2] {
    assert!(u64::from(indexes.last) + 1 < table.len() as u64, "the pairs have to lie in the table");
    let four = |first: usize| {
        fearless_simd::u64x4::from_fn(
            simd,
            // SAFETY: no index is past `last`, so both entries are in the table. Checking each read again would
            // take as long as the filtering.
            #[inline(always)]
            |lane| unsafe { table.as_ptr().add(indexes.values[first + lane] as usize).cast::<u64>().read_unaligned() },
        )
    };
    four(0).bitcast::<Pixels<S>>().deinterleave(four(4).bitcast::<Pixels<S>>()).into()
}

/// As [`gather_pairs`] from rows of a picture. In a picture one pixel wide, the two are one.
#[inline(always)]
pub fn gather_neighbours<S: Simd>(simd: S, pixels: &[u32], width: u32, indexes: &Indexes) -> [Pixels<S>; 2] {
    if width > 1 {
        return gather_pairs(simd, pixels, indexes);
    }
    [gather(pixels, Pixels::load_array(simd, indexes.values).bitcast()); 2]
}
