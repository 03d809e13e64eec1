//! What the kernels are built from. All of it must be inlined, to be compiled for the caller's instruction set.

use fearless_simd::prelude::*;

use super::ALPHA;

pub const MOST_LANES: usize = 16;

/// Replaces each vector of `row` with `work(itself, first's, second's)`.
#[inline(always)]
pub fn map_with_two<S: Simd>(
    simd: S,
    row: &mut [u32],
    (first, second): (&[u32], &[u32]),
    work: impl Fn(S::u32s, S::u32s, S::u32s) -> S::u32s,
) {
    let (lanes, length) = (S::u32s::LEN, row.len());
    let mut padded;
    let (out, first, second, short) = if length < lanes {
        padded = [[0; MOST_LANES]; 3];
        let [out, padded_first, padded_second] = &mut padded;
        out[..length].copy_from_slice(row);
        padded_first[..length].copy_from_slice(&first[..length]);
        padded_second[..length].copy_from_slice(&second[..length]);
        (&mut out[..lanes], &padded_first[..lanes], &padded_second[..lanes], Some(row))
    } else {
        (row, &first[..length], &second[..length], None)
    };
    // The last vector may overlap the one before it, so it is worked out first and stored last.
    let end = out.len() - lanes;
    let last = work(load(simd, &out[end..]), load(simd, &first[end..]), load(simd, &second[end..]));
    let before_last = end.next_multiple_of(lanes);
    let inputs = first.chunks_exact(lanes).zip(second.chunks_exact(lanes));
    for (out, (first, second)) in out[..before_last].chunks_exact_mut(lanes).zip(inputs) {
        work(load(simd, out), load(simd, first), load(simd, second)).store_slice(out);
    }
    last.store_slice(&mut out[end..]);
    if let Some(row) = short {
        row.copy_from_slice(&out[..length]);
    }
}

/// Replaces each vector of each row with `work(itself, its source's)`.
///
/// The processor does not foresee the jump from one row to the next, so it is asked to fetch the next one meanwhile.
#[inline(always)]
pub fn map_rows<'a, S: Simd>(
    simd: S,
    rows: impl Iterator<Item = (&'a mut [u32], &'a [u32])>,
    work: impl Fn(S::u32s, S::u32s) -> S::u32s,
) {
    const LINE: usize = 16;
    let (mut rows, lanes) = (rows.peekable(), S::u32s::LEN);
    while let Some((row, source)) = rows.next() {
        let next = rows.peek().map_or(source, |(next, _)| next).as_ptr();
        // What is left over is a whole vector at least, which needs no padding.
        let in_lines = if row.len() % LINE == 0 { row.len() } else { row.len().saturating_sub(lanes) / LINE * LINE };
        let ((lines, rest), (source_lines, source_rest)) = (row.split_at_mut(in_lines), source.split_at(in_lines));
        let lines = lines.as_chunks_mut::<LINE>().0.iter_mut().zip(source_lines.as_chunks::<LINE>().0);
        for (at, (line, source)) in lines.enumerate() {
            prefetch(next.wrapping_add(at * LINE));
            for (out, source) in line.chunks_exact_mut(lanes).zip(source.chunks_exact(lanes)) {
                work(load(simd, out), load(simd, source)).store_slice(out);
            }
        }
        if !rest.is_empty() {
            map_with_two(
                simd,
                rest,
                (source_rest, source_rest),
                #[inline(always)]
                |under, source, _| work(under, source),
            );
        }
    }
}

#[inline(always)]
#[allow(unsafe_code)]
fn prefetch(_pixel: *const u32) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has this instruction, which only hints at an address.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_pixel.cast());
    }
}

/// Runs `$body` on each vector of a row, with the matching vectors of one or two other rows.
macro_rules! map_row {
    ($kernels:expr, $simd:ident, |$own:pat_param = $row:ident, $other:pat_param = $from:ident| $body:expr) => {
        map_row!($kernels, $simd, |$own = $row, $other = $from, _ = $from| $body)
    };
    ($kernels:expr, $simd:ident,
     |$own:pat_param = $row:ident, $a:pat_param = $first:ident, $b:pat_param = $second:ident| $body:expr) => {
        fearless_simd::dispatch!($kernels.0, $simd => super::lanes::map_with_two(
            $simd,
            $row,
            ($first, $second),
            #[inline(always)]
            move |$own, $a, $b| $body,
        ))
    };
}
pub(super) use map_row;

#[inline(always)]
fn load<S: Simd>(simd: S, pixels: &[u32]) -> S::u32s {
    S::u32s::from_slice(simd, pixels)
}

/// The places of the bits that are set, from the lowest.
#[inline(always)]
pub fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then_some(bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

#[inline(always)]
pub fn all_opaque<S: Simd>(_: S, pixels: S::u32s) -> bool {
    (pixels & ALPHA).simd_eq(ALPHA).all_true()
}

/// In runs, so that it can stop early and still be vectorised.
#[inline(always)]
pub fn row_is_opaque(row: &[u32]) -> bool {
    row.chunks(128).all(|run| run.iter().fold(ALPHA, |alpha, pixel| alpha & pixel) == ALPHA)
}

#[inline(always)]
pub fn half_opaque<S: Simd>(_: S, pixels: S::u32s) -> S::mask32s {
    pixels.bitcast::<S::i32s>().simd_lt(0)
}

/// Each pixel's alpha, in both of its 16-bit halves.
#[inline(always)]
pub fn alpha_pairs<S: Simd>(_: S, pixels: S::u32s) -> S::u16s {
    let alpha = pixels >> 24;
    (alpha | (alpha << 16)).bitcast()
}

/// Red and blue, then green and alpha, each widened to 16 bits.
#[inline(always)]
pub fn split<S: Simd>(_: S, pixels: S::u32s) -> (S::u16s, S::u16s) {
    let halves: S::u16s = pixels.bitcast();
    (halves & 0xff, halves >> 8)
}

/// Undoes `split` after a multiplication: divides by 255, to the nearest.
#[inline(always)]
pub fn join_products<S: Simd>(_: S, red_blue: S::u16s, green_alpha: S::u16s) -> S::u32s {
    let (low, high) = (red_blue + 128, green_alpha + 128);
    (((low + (low >> 8)) >> 8) | ((high + (high >> 8)) & 0xff00)).bitcast()
}

/// All four channels times `factor / 255`.
#[inline(always)]
pub fn scale<S: Simd>(simd: S, pixels: S::u32s, factor: S::u16s) -> S::u32s {
    let (red_blue, green_alpha) = split(simd, pixels);
    join_products(simd, red_blue * factor, green_alpha * factor)
}

/// Each channel of `a` times that of `b`, over 255.
#[inline(always)]
pub fn multiply<S: Simd>(simd: S, a: S::u32s, b: S::u32s) -> S::u32s {
    let (a, b) = (split(simd, a), split(simd, b));
    join_products(simd, a.0 * b.0, a.1 * b.1)
}

#[inline(always)]
pub fn premultiply<S: Simd>(simd: S, pixels: S::u32s) -> S::u32s {
    scale(simd, pixels | ALPHA, alpha_pairs(simd, pixels))
}

#[inline(always)]
pub fn add_bytes<S: Simd>(_: S, a: S::u32s, b: S::u32s) -> S::u32s {
    a.bitcast::<S::u8s>().saturating_add(b.bitcast::<S::u8s>()).bitcast()
}

/// Red, green, blue and alpha, each from 0 to 255.
#[inline(always)]
pub fn to_floats<S: Simd>(simd: S, pixels: S::u32s) -> [S::f32s; 4] {
    [
        float(simd, pixels & 0xff),
        float(simd, (pixels >> 8) & 0xff),
        float(simd, (pixels >> 16) & 0xff),
        float(simd, pixels >> 24),
    ]
}

/// Rounds channels that are within half a level of 0 to 255.
#[inline(always)]
pub fn from_floats<S: Simd>(simd: S, [r, g, b, a]: [S::f32s; 4]) -> S::u32s {
    round(simd, r) | (round(simd, g) << 8) | (round(simd, b) << 16) | (round(simd, a) << 24)
}

// Both conversions go by way of signed integers, for which x86 has single instructions.
#[inline(always)]
fn float<S: Simd>(_: S, whole: S::u32s) -> S::f32s {
    whole.bitcast::<S::i32s>().to_float()
}

#[inline(always)]
fn round<S: Simd>(_: S, channel: S::f32s) -> S::u32s {
    (channel + 0.5).to_int::<S::i32s>().bitcast()
}

/// `[r, g, b]` from one expression, in which each name stands for that channel of the array of the same name.
macro_rules! per_channel {
    (|$($name:ident),+| $body:expr) => {
        [{ $(let $name = $name[0];)+ $body }, { $(let $name = $name[1];)+ $body }, { $(let $name = $name[2];)+ $body }]
    };
}
pub(super) use per_channel;
