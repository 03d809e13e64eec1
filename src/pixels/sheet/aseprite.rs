//! A sheet from an Aseprite file, and the pivots that Aseprite's slices give.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};

use super::layout::check_tagged;
use super::{Cell, SheetLayout, Tag};
use crate::budget::Budget;
use crate::pixels::Image;
use crate::pixels::codec::aseprite::{Document, SliceKey};

/// Each frame is a page and a cell.
pub fn load(bytes: &[u8], budget: &Budget) -> Result<(Vec<Image>, SheetLayout)> {
    let document = Document::parse(bytes, budget)?;
    let last = document.frames.len() - 1;
    let mut tags = Vec::new();
    let mut tagged = 0;
    for tag in document.tags.iter().filter(|tag| tag.from <= last) {
        ensure!(tag.from <= tag.to, "the file is damaged: a tag ends before it starts");
        let mut cells: Vec<_> = (tag.from..=tag.to.min(last)).collect();
        if tag.is_reversed {
            cells.reverse();
        }
        tagged += cells.len();
        check_tagged(tagged)?;
        tags.push(Tag { yoyo: tag.yoyo, loops: (tag.passes > 0).then_some(tag.passes), ..Tag::new(&tag.name, cells) });
    }
    let pages = document.pictures(budget)?;
    let mut cells: Vec<_> =
        (0..=last).map(|page| Cell::whole(page, pages[page].area(), Some(document.frames[page].seconds))).collect();
    set_pivots(&mut cells, &document.slices, 0);
    Ok((pages, SheetLayout { cells, tags }))
}

/// Gives each cell that has no pivot that of the first slice which has one in its frame. `first` is the frame of the
/// first cell.
pub fn set_pivots(cells: &mut [Cell], slices: &[Vec<SliceKey>], first: usize) {
    let mut keys: Vec<_> =
        slices.iter().enumerate().flat_map(|(slice, keys)| keys.iter().map(move |key| (slice, key))).collect();
    keys.sort_by_key(|(_, key)| key.frame);
    let mut keys = keys.into_iter().peekable();
    let mut pivots = BTreeMap::new();
    for (frame, cell) in (first..).zip(cells) {
        while let Some((slice, key)) = keys.next_if(|(_, key)| key.frame <= frame) {
            match key.pivot {
                Some(pivot) => pivots.insert(slice, pivot),
                None => pivots.remove(&slice),
            };
        }
        if let (None, Some((x, y))) = (cell.pivot, pivots.values().next()) {
            cell.pivot = Some((x / f64::from(cell.size.0), y / f64::from(cell.size.1)));
        }
    }
}
