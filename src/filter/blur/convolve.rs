//! Convolution across and then down, a strip of columns at a time, so that it stays in the nearest cache.

use super::taps::Taps;
use crate::filter::kernels::{LANES, weighted_sums};
use crate::pixels::Area;

/// Each band convolves again the rows that it shares with its neighbours, so it should not be too short.
pub const BAND_ROWS: usize = 192;
/// How many numbers wide a strip is.
const STRIP: usize = 20 * LANES;

/// Convolves a picture that lies on `source` and has `channels` numbers a cell, as far as `band` needs it.
///
/// `read` adds some columns of one of its rows to zeros. `write` is given some columns of a row of the result,
/// padded to whole vectors.
pub fn convolve(
    [across, down]: &[Taps; 2],
    channels: usize,
    source: Area,
    read: impl Fn(Area, i32, &mut [f32]),
    band: Area,
    mut write: impl FnMut(Area, i32, &[f32]),
) {
    let rows = band.y0 + down.first..band.y1 + down.end() - 1;
    let widest = (band.width() as usize * channels).next_multiple_of(LANES).min(STRIP);
    let mut line = vec![0.0; widest + across.weights.len() * channels];
    let mut sums = vec![0.0; widest];
    let mut halfway = vec![0.0; widest * rows.len()];
    for x0 in (band.x0..band.x1).step_by(STRIP / channels) {
        let strip = Area { x0, x1: (x0 + (STRIP / channels) as i32).min(band.x1), ..band };
        let width = (strip.width() as usize * channels).next_multiple_of(LANES);
        let left = strip.x0 + across.first;
        let part = Area { x0: left, y0: rows.start, x1: strip.x1 + across.end() - 1, y1: rows.end }.intersect(source);
        for (y, halfway) in rows.clone().zip(halfway.chunks_exact_mut(width)) {
            if part.contains(part.x0, y) {
                line.fill(0.0);
                read(part, y, &mut line[(part.x0 - left) as usize * channels..]);
                weighted_sums(&line, channels, &across.weights, halfway);
            } else {
                halfway.fill(0.0);
            }
        }
        for (row, y) in (band.y0..band.y1).enumerate() {
            weighted_sums(&halfway[row * width..], width, &down.weights, &mut sums[..width]);
            write(strip, y, &sums[..width]);
        }
    }
}
