//! Draws things on, part by part, as a pen would.
//!
//! A part is a letter, a symbol or a shape. Parts start one after another, and a few are under way at once. In the
//! first half of its time a part's outline is traced, and in the second its fill fades in. A part that has no stroke is
//! traced with a thin one in its fill's paint, which fades out again. What has no outline, such as a picture, fades in.

use std::ops::Range;

use kurbo::{Cap, Join, Stroke};

use super::curve::Curve;
use super::outline::closed;
use super::{Draw, Group, Item, Outline, Shared, Trace};

/// A thinner line cannot be seen, and stroking a shape that small can take seconds.
const THINNEST_PEN: f64 = 1e-12;

/// How far each of a row of parts is drawn on.
#[derive(Clone, Copy, Debug)]
pub struct Reveal {
    parts: usize,
    /// How many parts are under way at once.
    overlap: f64,
    /// Part n starts when this reaches n.
    front: f64,
}

impl Reveal {
    /// `progress` is that of the whole, from 0 to 1.
    pub fn new(progress: f64, parts: usize) -> Self {
        let overlap = (parts / 4).clamp(4, 32) as f64;
        let front = progress.clamp(0.0, 1.0) * (parts as f64 - 1.0 + overlap);
        Self { parts, overlap, front }
    }

    /// The same for a run of the parts, which are counted from its first.
    pub fn of_run(self, run: Range<usize>) -> Self {
        Self { parts: run.len(), front: self.front - run.start as f64, ..self }
    }

    /// The progress of one part, from 0 to 1.
    pub fn progress(&self, part: usize) -> f64 {
        ((self.front - part as f64) / self.overlap).clamp(0.0, 1.0)
    }

    /// The parts before these are whole, and those after them have not started.
    pub fn under_way(&self) -> Range<usize> {
        let whole = (self.front - self.overlap + 1.0).floor() as usize;
        let started = self.front.ceil() as usize;
        whole.min(self.parts)..started.min(self.parts)
    }
}

/// One part, drawn on as far as `progress`. `pen_width` is that of the thin stroke, in the space of the items.
pub fn reveal_part(items: &[Item], progress: f64, pen_width: f64) -> Vec<Item> {
    if progress >= 1.0 {
        return items.to_vec();
    }
    let mut shown = Vec::new();
    if progress <= 0.0 {
        return shown;
    }
    let traced = (2.0 * progress).min(1.0);
    let filled = (2.0 * progress - 1.0).max(0.0);
    let has_stroke = items.iter().any(is_stroke);
    for item in items {
        if let Some(members) = item.gathered() {
            shown.push(Item::group(item.id, item.transform, reveal_part(members, progress, pen_width), None));
            continue;
        }
        let Draw::Path { outline, .. } = &item.draw else {
            shown.push(faded(item, progress));
            continue;
        };
        if is_stroke(item) {
            shown.push(with_outline(item, trimmed(outline, traced)));
            continue;
        }
        shown.push(faded(item, filled));
        if !has_stroke && pen_width > THINNEST_PEN {
            let width = pen_width / item.transform.spectral_norm().max(1e-12);
            let pen = Stroke::new(width).with_caps(Cap::Round).with_join(Join::Round);
            let border = Outline::new(Shared::new(closed(&outline.curves.to_path())), Trace::Stroke(Box::new(pen)));
            shown.push(faded(&with_outline(item, trimmed(&border, traced)), 1.0 - filled));
        }
    }
    shown
}

/// A drawing whose parts are its shapes and pictures, in the order that they are painted.
pub fn reveal_drawing(drawing: &Item, progress: f64, pen_width: f64) -> Vec<Item> {
    let items = std::slice::from_ref(drawing);
    if progress >= 1.0 {
        return items.to_vec();
    }
    reveal_members(items, Reveal::new(progress, count_parts(items)), pen_width, &mut 0)
}

/// `next_part` is the number of the first part among the items, and becomes that of the first one after them.
fn reveal_members(items: &[Item], reveal: Reveal, pen_width: f64, next_part: &mut usize) -> Vec<Item> {
    let mut shown = Vec::new();
    for part in items.chunk_by(share_path) {
        let Some(group) = group_of_parts(&part[0]) else {
            shown.extend(reveal_part(part, reveal.progress(*next_part), pen_width));
            *next_part += 1;
            continue;
        };
        let item = &part[0];
        let members = reveal_members(&group.items, reveal, pen_width, next_part);
        if *next_part <= reveal.under_way().start {
            // It keeps its identity, and with that its cached picture.
            shown.push(item.clone());
        } else if !members.is_empty() {
            let partial = Item::group(item.id, item.transform, members, group.effects.clone());
            shown.push(Item { opacity: item.opacity, blend: item.blend, ..partial });
        }
    }
    shown
}

fn count_parts(items: &[Item]) -> usize {
    let count = |part: &[Item]| group_of_parts(&part[0]).map_or(1, |group| count_parts(&group.items));
    items.chunk_by(share_path).map(count).sum()
}

/// The item's group, unless that is one part: empty but for its effects, or a pattern that is seen through a shape.
fn group_of_parts(item: &Item) -> Option<&Group> {
    let Draw::Group(group) = &item.draw else { return None };
    let Some(effects) = &group.effects else { return Some(group) };
    let is_pattern = effects.masks.iter().any(|mask| matches!(mask.item.draw, Draw::Path { .. }));
    (!is_pattern && !group.items.is_empty()).then_some(group)
}

/// Whether two items are the fill and the stroke of one shape.
fn share_path(first: &Item, second: &Item) -> bool {
    match (&first.draw, &second.draw) {
        (Draw::Path { outline: first, .. }, Draw::Path { outline: second, .. }) => first.curves == second.curves,
        _ => false,
    }
}

fn is_stroke(item: &Item) -> bool {
    matches!(&item.draw, Draw::Path { outline, .. } if matches!(outline.trace, Trace::Stroke(_)))
}

fn faded(item: &Item, share: f64) -> Item {
    Item { opacity: (f64::from(item.opacity) * share).round() as u8, ..item.clone() }
}

/// The first `share` of a stroke. One that is too large to be measured stays whole.
fn trimmed(stroke: &Outline, share: f64) -> Outline {
    let whole = stroke.curves.to_path();
    let path = match Curve::new((*whole).clone()) {
        Ok(curve) => Shared::new(curve.trimmed(0.0, share)),
        Err(_) => whole,
    };
    Outline { layout_box: stroke.layout_box, ..Outline::new(path, stroke.trace.clone()) }
}

/// A painted outline, with another outline in its place.
fn with_outline(item: &Item, new: Outline) -> Item {
    let mut draw = item.draw.clone();
    if let Draw::Path { outline, .. } = &mut draw {
        *outline = Shared::new(new);
    }
    Item { opacity: item.opacity, blend: item.blend, ..Item::new(item.id, item.transform, draw) }
}
