//! Linear light, in which SVG's filters work unless they ask for sRGB, and in which masks and gradients may.

use super::filters::with_filter;
use crate::display::{Filter, Item, Shared};
use crate::pixels::Color;

/// From a channel in sRGB, 0-1.
pub(super) fn to_linear(value: f32) -> f32 {
    if value <= 0.040_45 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }
}

pub(super) fn to_srgb(light: f32) -> f32 {
    if light <= 0.003_130_8 { light * 12.92 } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 }
}

/// A function of 0-1 for each value of a channel.
pub(super) fn table(function: impl Fn(f32) -> f32) -> [u8; 256] {
    std::array::from_fn(|value| (function(value as f32 / 255.0) * 255.0).round() as u8)
}

/// The item with a function applied to its colours, but not to its alpha.
pub(super) fn converted(item: Item, function: fn(f32) -> f32) -> Item {
    let colors = table(function);
    with_filter(item, Filter::Transfer(Shared::new([colors, colors, colors, table(|alpha| alpha)])))
}

/// Stops that, mixed in sRGB, give what `stops` do in linear light.
pub(super) fn linear_stops(stops: &[(f64, Color)]) -> Vec<(f64, Color)> {
    const STEPS: u8 = 32;
    let mut finer = Vec::from_iter(stops.first().copied());
    for &[(start, from), (end, to)] in stops.array_windows() {
        for step in 1..=STEPS {
            // Closer together near the ends, where a dark channel's curve is steepest.
            let share = (1.0 - (std::f32::consts::PI * f32::from(step) / f32::from(STEPS)).cos()) / 2.0;
            let channel = |index: usize| {
                let [from, to] = [from, to].map(|color| f32::from(color.channels()[index]) / 255.0);
                let mix = |from: f32, to: f32| from + (to - from) * share;
                let value = if index == 3 { mix(from, to) } else { to_srgb(mix(to_linear(from), to_linear(to))) };
                (value * 255.0).round() as u8
            };
            finer.push(((start + (end - start) * f64::from(share)).min(end), std::array::from_fn(channel).into()));
        }
    }
    finer
}
