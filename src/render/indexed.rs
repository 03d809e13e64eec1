//! Drawing into an indexed image with the indices themselves.
//!
//! An item's paint is a colour, so an index travels as one that stands in for it: see [`Color::of_index`]. Matching
//! the entry's own colour would not do, since two entries may be alike, as all are before a fade from black.

use anyhow::Result;

use super::canvas::{draw_into, render_area};
use crate::display::{Draw, Item, Paint};
use crate::pixels::{Blend, Color, Image};

/// Like [`draw_into`]. An item that has an index sets the pixels that it covers by half or more.
pub fn draw_into_indexed(items: &[Item], image: &mut Image) -> Result<()> {
    items.iter().try_for_each(Item::check_filters)?;
    let mut parts = Vec::new();
    Item::leaves(items).iter().for_each(|item| add_parts(item, &mut parts));
    let mut colored = Vec::new();
    for (item, index) in parts {
        let Some(index) = index else {
            colored.push(item);
            continue;
        };
        draw_into(&std::mem::take(&mut colored), image)?;
        let area = item.bounds.intersect(image.area());
        if !area.is_empty() {
            let xors = item.blend == Blend::Xor;
            image.stamp(area, &render_area(&[Item { blend: Blend::Over, ..item }], area), index, xors)?;
        }
    }
    draw_into(&colored, image)
}

/// Adds an item with its index, and in white if it has one. A group that holds indices is added once for each of its
/// members, with its effects.
fn add_parts(item: &Item, parts: &mut Vec<(Item, Option<u8>)>) {
    let Draw::Group(group) = &item.draw else {
        let mut item = item.clone();
        let index = color_of(&mut item.draw).and_then(|color| {
            let index = color.as_index()?;
            *color = Color::WHITE;
            Some(index)
        });
        return parts.push((item, index));
    };
    let mut members = Vec::new();
    group.items.iter().for_each(|member| add_parts(member, &mut members));
    if members.iter().all(|(_, index)| index.is_none()) {
        return parts.push((item.clone(), None));
    }
    for (member, index) in members {
        let alone = Item::group(item.id, item.transform, vec![member], group.effects.clone());
        parts.push((Item { opacity: item.opacity, blend: item.blend, ..alone }, index));
    }
}

fn color_of(draw: &mut Draw) -> Option<&mut Color> {
    match draw {
        Draw::Circle { color, .. }
        | Draw::Rect { color, .. }
        | Draw::Path { paint: Paint::Solid(color), .. }
        | Draw::Image { tint: color, .. } => Some(color),
        Draw::Path { .. } | Draw::Sprites(_) | Draw::Group(_) => None,
    }
}
