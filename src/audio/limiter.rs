//! Turns the mix down around each peak past full scale, so that nothing clips.
//!
//! Each sample asks for the gain that brings it within the ceiling. The least of these is held from `LOOKAHEAD` before
//! a peak to `HOLD` after it, and then smoothed twice: the mean over `LOOKAHEAD` is down in time for the peak, and the
//! mean over `RELEASE` comes back slowly. The lower of the two is applied.
//!
//! So a sample depends on a fixed window around it and on nothing else. Gains are whole numbers, which makes their
//! running sums the same wherever a block begins.

use std::collections::VecDeque;

use super::sample::{MILLISECOND, SAMPLE_RATE, Stereo};

pub const LOOKAHEAD: usize = 5 * MILLISECOND as usize;
/// How long before its start a sound can turn the mix down.
pub const LOOKAHEAD_SECONDS: f64 = LOOKAHEAD as f64 / SAMPLE_RATE as f64;
/// A period of the lowest tone, so that the gain does not follow a wave and distort it.
const HOLD: usize = 50 * MILLISECOND as usize;
const RELEASE: usize = 100 * MILLISECOND as usize;
pub const LOOKBACK: usize = HOLD + RELEASE;
/// What a peak past full scale is brought down to.
const CEILING: f64 = 0.98;
/// A gain of 1.
const UNITY: u64 = 1 << 32;

/// `sum` holds the samples for `out`, with `LOOKBACK` more before them and `LOOKAHEAD` more after.
pub fn limit(sum: &[Stereo], out: &mut [Stereo]) {
    out.copy_from_slice(&sum[LOOKBACK..sum.len() - LOOKAHEAD]);
    if sum.as_flattened().iter().all(|sample| sample.abs() <= 1.0) {
        return;
    }
    let needed: Vec<u64> = sum.iter().map(needed_gain).collect();
    // Its entry `RELEASE` belongs to the first sample of `out`.
    let held = window_minima(&needed, HOLD + 1 + LOOKAHEAD);
    let attack = window_means(&held[RELEASE - LOOKAHEAD..], LOOKAHEAD + 1);
    let release = window_means(&held, RELEASE + 1);
    for (sample, (attack, release)) in out.iter_mut().zip(attack.zip(release)) {
        let gain = (attack.min(release) as f64 / UNITY as f64) as f32;
        *sample = sample.map(|side| side * gain);
    }
}

fn needed_gain([left, right]: &Stereo) -> u64 {
    let peak = f64::from(left.abs().max(right.abs()));
    if peak <= 1.0 { UNITY } else { (CEILING / peak * UNITY as f64) as u64 }
}

/// The least of each `width` values in a row.
fn window_minima(values: &[u64], width: usize) -> Vec<u64> {
    let mut minima = Vec::with_capacity(values.len());
    // The places in the window whose values are less than all later ones.
    let mut candidates = VecDeque::<usize>::new();
    for (place, &value) in values.iter().enumerate() {
        while candidates.pop_back_if(|earlier| values[*earlier] >= value).is_some() {}
        candidates.push_back(place);
        candidates.pop_front_if(|oldest| *oldest + width <= place);
        if place + 1 >= width {
            minima.push(values[candidates[0]]);
        }
    }
    minima
}

/// The mean of each `width` values in a row.
fn window_means(values: &[u64], width: usize) -> impl Iterator<Item = u64> {
    let mut sum: u64 = values[..width - 1].iter().sum();
    values.windows(width).map(move |window| {
        let whole = sum + window[width - 1];
        sum = whole - window[0];
        whole / width as u64
    })
}
