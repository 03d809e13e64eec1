//! Paints and filters, from their fields.

use anyhow::Result;
use kurbo::{Affine, Point, Vec2};

use super::Look;
use crate::display::{Filter, Gradient, GradientShape, Paint, Pattern, Shared, Spread};
use crate::pixels::Color;
use crate::resources::Uses;
use crate::scene::{Element, Field, Value, kinds};

/// What a `fill` or a `stroke` paints with; nothing, for "none".
pub fn paint(value: &Value, look: Look<'_>, uses: &mut Uses) -> Result<Option<Paint>> {
    let record = match value {
        Value::Color(color) => return Ok(Some(Paint::Solid(*color))),
        Value::Paint(captured) => return Ok(Some(Paint::clone(captured))),
        Value::Record(record) => record,
        _ => return Ok(None),
    };
    let point = |x, y| Point::new(record.number(x), record.number(y));
    let gradient = |shape| {
        let gradient = Gradient { shape, stops: stops(record), spread: Spread::Pad, placement: Affine::IDENTITY };
        Paint::Gradient(Shared::new(gradient))
    };
    Ok(Some(if let Some(Value::Image(picture)) = record.get(Field::Image) {
        *uses |= picture.channel;
        let (texture, placement) = (picture.load_texture()?.into(), Shared::new(record.placement()));
        Paint::Image { texture, placement, smooth: look.flag(Field::Smooth) }
    } else if *record.kind == kinds::LINEAR {
        gradient(GradientShape::Linear { from: point(Field::X1, Field::Y1), to: point(Field::X2, Field::Y2) })
    } else if *record.kind == kinds::RADIAL {
        let center = point(Field::X, Field::Y);
        gradient(GradientShape::Radial { center, radius: record.number(Field::R), focus: center, focus_radius: 0.0 })
    } else {
        let phase = |field| (record.number(field) + 1e-9).floor().rem_euclid(8.0) as i32;
        Paint::Pattern(Shared::new(Pattern {
            rows: record.tuple(Field::Rows).map(|row| row as u8),
            on: record.color(Field::On),
            off: record.color(Field::Off),
            phase: (phase(Field::PhaseX), phase(Field::PhaseY)),
        }))
    }))
}

/// As in CSS, a stop that lies before an earlier one is moved up to it, and "transparent" has no colour of its own.
fn stops(gradient: &Element) -> Vec<(f64, Color)> {
    let given: Vec<_> = (gradient.many(Field::Stops).iter())
        .filter_map(|stop| Some((stop.as_many().first()?.as_number()?, stop.as_many().get(1)?.as_color()?)))
        .collect();
    let (mut stops, mut reached) = (Vec::new(), 0.0_f64);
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

/// Nothing, for a filter that would change nothing.
pub fn filter(value: &Value) -> Option<Filter> {
    let Value::Record(record) = value else { return None };
    let (radius, strength) = (record.number(Field::Radius).max(0.0), record.number(Field::Strength).max(0.0));
    let (offset, color) = (Vec2::new(record.number(Field::X), record.number(Field::Y)), record.color(Field::Color));
    match record.kind {
        kind if *kind == kinds::BLUR => (radius > 0.0).then_some(Filter::Blur { radius }),
        kind if *kind == kinds::SHADOW => Some(Filter::Shadow { offset, radius, color, strength: 1.0 }),
        kind if *kind == kinds::MATRIX => Some(Filter::Matrix(record.tuple(Field::Values).map(|value| value as f32))),
        _ if record.has(Field::Color) => Some(Filter::Shadow { offset, radius, color, strength }),
        _ => Some(Filter::Glow { radius, strength }),
    }
}
