//! Convolution across and then down, a strip of columns at a time, so that it stays in the nearest cache.

use std::ops::Range;

use super::taps::BlurTaps;
use crate::filter::kernels::{BLOCK, LANES, weighted_sums};
use crate::pixels::Area;

/// Each band convolves again the rows that it shares with its neighbours, so it should not be too short.
pub const BAND_ROWS: usize = 192;
/// How many numbers wide a strip is.
const STRIP: usize = 5 * BLOCK;

/// Convolves a picture that lies on `source` and has `channels` numbers a cell, as far as `band` needs it.
///
/// `read` adds some columns of one of its rows to zeros. `write` is given some columns of a row of the result,
/// padded to whole vectors, unless they are too far from the source to be anything but empty.
pub fn convolve(
    [across, down]: &[BlurTaps; 2],
    channels: usize,
    source: Area,
    read: impl Fn(Area, i32, &mut [f32]),
    band: Area,
    mut write: impl FnMut(Area, i32, &[f32]),
) {
    let rows = Area { y0: band.y0 + down.first, y1: band.y1 + down.end() - 1, ..source }.intersect(source);
    let widest = (band.width() as usize * channels).next_multiple_of(LANES).min(STRIP);
    let line_length = widest + across.weights.len() * channels;
    let mut scratch = vec![0.0; LANES + widest * (rows.height() as usize + 1) + line_length];
    // A vector that lies across two cache lines takes twice as long to read.
    let unaligned = scratch.as_ptr().align_offset(size_of::<[f32; LANES]>()).min(LANES);
    let (sums, rest) = scratch[unaligned..].split_at_mut(widest);
    let (halfway, line) = rest.split_at_mut(widest * rows.height() as usize);
    for x0 in (band.x0..band.x1).step_by(STRIP / channels) {
        let strip = Area { x0, x1: (x0 + (STRIP / channels) as i32).min(band.x1), ..band };
        let width = (strip.width() as usize * channels).next_multiple_of(LANES);
        let left = strip.x0 + across.first;
        let part = Area { x0: left, x1: strip.x1 + across.end() - 1, ..rows }.intersect(source);
        if part.is_empty() {
            continue;
        }
        let filled = (part.x0 - left) as usize * channels..(part.x1 - left) as usize * channels;
        line.fill(0.0);
        for (y, halfway) in (part.y0..part.y1).zip(halfway.chunks_exact_mut(width)) {
            line[filled.clone()].fill(0.0);
            read(part, y, &mut line[filled.clone()]);
            sums_along(line, filled.clone(), channels, &across.weights, halfway);
        }
        for y in band.y0..band.y1 {
            // The rows beyond the source are empty, so their taps would add nothing.
            let top = y + down.first;
            let (first, end) = (top.max(part.y0), (y + down.end()).min(part.y1));
            if first < end {
                let weights = &down.weights[(first - top) as usize..(end - top) as usize];
                weighted_sums(&halfway[(first - part.y0) as usize * width..], width, weights, &mut sums[..width]);
                write(strip, y, &sums[..width]);
            }
        }
    }
}

/// Convolves a line that is empty but for the `filled` part, leaving out the taps that meet none of it.
fn sums_along(line: &[f32], filled: Range<usize>, channels: usize, weights: &[f32], sums: &mut [f32]) {
    if filled.len() >= sums.len() {
        return weighted_sums(line, channels, weights, sums);
    }
    for (start, sums) in (0..).step_by(BLOCK).zip(sums.chunks_mut(BLOCK)) {
        let end = filled.end.saturating_sub(start).div_ceil(channels).min(weights.len());
        let first = (filled.start.saturating_sub(start + sums.len()) / channels).min(end);
        weighted_sums(&line[start + first * channels..], channels, &weights[first..end], sums);
    }
}
