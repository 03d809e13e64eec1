//! Masks and gradients that ask for linear light.

use crate::display::{Filter, Shared};
use crate::filter::{Graph, Recolor, to_linear, to_srgb};
use crate::pixels::Color;

/// A function of 0-1 for each value of a channel.
pub(super) fn table(function: impl Fn(f32) -> f32) -> [u8; 256] {
    std::array::from_fn(|value| (function(value as f32 / 255.0) * 255.0).round() as u8)
}

/// The filter that turns each colour into its share of the light.
pub(super) fn linear_light() -> Filter {
    let colors = table(to_linear);
    let mut graph = Graph::default();
    graph.add(Recolor::Tables(Box::new([colors, colors, colors, table(|alpha| alpha)])), &[Graph::CONTENT]);
    Filter::Graph(Shared::new(graph))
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
