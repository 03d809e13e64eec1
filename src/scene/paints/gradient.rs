//! What the gradients have in common.

use kurbo::Affine;

use crate::display::{Gradient, GradientShape, Paint, Shared, Spread};
use crate::pixels::Color;
use crate::scene::{Element, Value};

fields! {
    /// Colours, evenly spread, or `{ at, colour }` pairs with `at` of 0-1.
    STOPS "stops" { takes: Stops, default: Required, invalidates: Geometry }
}

pub fn paint(element: &Element, shape: GradientShape) -> Paint {
    let gradient = Gradient { shape, stops: stops(element), spread: Spread::Pad, placement: Affine::IDENTITY };
    Paint::Gradient(Shared::new(gradient))
}

/// As in CSS, a stop that lies before an earlier one is moved up to it, and "transparent" has no colour of its own.
fn stops(element: &Element) -> Vec<(f64, Color)> {
    let given: Vec<_> = element.many(STOPS).iter().filter_map(stop).collect();
    let mut stops = Vec::new();
    let mut reached = 0.0_f64;
    for (index, &(at, color)) in given.iter().enumerate() {
        reached = reached.max(at).min(1.0);
        if color == Color::TRANSPARENT {
            let neighbours = [index.saturating_sub(1), (index + 1).min(given.len() - 1)];
            stops.extend(neighbours.map(|neighbour| (reached, Color { a: 0, ..given[neighbour].1 })));
        } else {
            stops.push((reached, color));
        }
    }
    stops
}

fn stop(value: &Value) -> Option<(f64, Color)> {
    let [at, color] = value.as_many() else { return None };
    Some((at.as_number()?, color.as_color()?))
}
