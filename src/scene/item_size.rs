//! How large an item is, for the limits on memory and nesting.

use crate::display::{Draw, Item};

/// How many items an item is made of, with its masks.
pub fn item_count(item: &Item) -> usize {
    1 + parts(item).map(item_count).sum::<usize>()
}

/// How deeply groups nest in an item. One that is no group has a depth of 0.
pub fn item_depth(item: &Item) -> usize {
    match item.draw {
        Draw::Group(_) => 1 + parts(item).map(item_depth).max().unwrap_or(0),
        _ => 0,
    }
}

fn parts(item: &Item) -> impl Iterator<Item = &Item> {
    let group = if let Draw::Group(group) = &item.draw { Some(group) } else { None };
    group.into_iter().flat_map(|group| {
        let masks = group.effects.iter().flat_map(|effects| &effects.masks);
        group.items.iter().chain(masks.map(|mask| &mask.item))
    })
}
