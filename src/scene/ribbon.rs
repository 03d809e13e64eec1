//! A stroke in the colours along its curve: a wider ribbon of overlapping pieces, seen through the stroke's silhouette.

use kurbo::{Affine, Cap, Point, Stroke};

use super::interpolation::mix_colors;
use crate::display::curve::{Curve, polyline};
use crate::display::{Draw, Effects, Item, Mask, Outline, Paint, Shared, Trace};
use crate::pixels::Color;

/// The most that a channel changes from one piece to the next.
const LEVELS_A_PIECE: u8 = 4;

pub fn colored_stroke(curve: &Curve, pen: &Stroke, silhouette: Item) -> Item {
    let steps = steps(curve);
    let mut masks = vec![Mask::alpha(silhouette)];
    if steps.iter().any(|(_, color)| color.a < 255) {
        let alphas = ribbon(&steps, pen, |color| Color::new(color.a, color.a, color.a, 255));
        masks.push(Mask::luminance(Item::group(0, Affine::IDENTITY, alphas, None)));
    }
    let colors = ribbon(&steps, pen, |color| Color { a: 255, ..color });
    Item::group(0, Affine::IDENTITY, colors, Some(Effects { filters: vec![], masks }))
}

/// Where each piece starts, with its colour, and then the end of the curve.
fn steps(curve: &Curve) -> Vec<(Point, Color)> {
    let points = curve.path().iter().filter_map(|element| element.end_point());
    let samples: Vec<_> = points.zip(curve.colors().unwrap_or_default().iter().copied()).collect();
    let mut steps = Vec::new();
    for &[(from, first), (to, last)] in samples.array_windows() {
        if from == to {
            continue;
        }
        let change = first.channels().into_iter().zip(last.channels()).map(|(a, b)| a.abs_diff(b)).max().unwrap_or(0);
        let pieces = f64::from(change / LEVELS_A_PIECE).min(from.distance(to)).ceil().max(1.0);
        for index in 0..pieces as u32 {
            let start = f64::from(index) / pieces;
            steps.push((from.lerp(to, start), mix_colors(first, last, start + 0.5 / pieces)));
        }
    }
    steps.extend(samples.last());
    steps
}

fn ribbon(steps: &[(Point, Color)], pen: &Stroke, shade: fn(Color) -> Color) -> Vec<Item> {
    let cap = |is_end| if is_end { Cap::Square } else { Cap::Butt };
    let piece = |index: usize| {
        // Each piece runs on under the next, so that no seam shows.
        let end = (index + 3).min(steps.len());
        let path = Shared::new(polyline(steps[index..end].iter().map(|step| step.0)));
        let wider = Stroke::new(pen.width + 2.0).with_join(pen.join);
        let trace =
            Trace::Stroke(Box::new(wider.with_start_cap(cap(index == 0)).with_end_cap(cap(end == steps.len()))));
        let outline = Shared::new(Outline { is_backing: true, ..Outline::new(path, trace) });
        let draw = Draw::Path { outline, paint: Paint::Solid(shade(steps[index].1)), antialias: false };
        Item::new(index as u64, Affine::IDENTITY, draw)
    };
    (0..steps.len().saturating_sub(1)).map(piece).collect()
}
