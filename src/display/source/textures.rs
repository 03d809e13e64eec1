//! Loading the deferred pictures that are in sight.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Source, covered};
use crate::display::{Draw, Item, Shared};
use crate::pixels::{Area, Texture};
use crate::resources::Deferred;

/// The deferred pictures of some items, held so that they are not dropped while those are drawn.
pub struct Textures(FxHashMap<usize, Arc<Texture>>);

impl Textures {
    /// Those that are in memory.
    pub fn of(items: &[Item]) -> Self {
        Self::in_memory(&deferred_pictures(items, None))
    }

    fn in_memory(pictures: &[&Shared<Deferred>]) -> Self {
        Self(pictures.iter().filter_map(|picture| Some((picture.address(), picture.get()?))).collect())
    }

    /// Those that show in `viewport`, and the first fault that left one out. Hides the items of those that are covered.
    pub fn load(items: &mut Vec<Item>, viewport: Area) -> (Self, Result<()>) {
        covered::hide_covered(items, viewport);
        let pictures = deferred_pictures(items, Some(viewport));
        // What is in memory is held first, or it might be dropped to make room for the rest.
        let mut textures = Self::in_memory(&pictures);
        let mut outcome = Ok(());
        for picture in pictures {
            if let Entry::Vacant(entry) = textures.0.entry(picture.address()) {
                match picture.load() {
                    Ok(texture) => _ = entry.insert(texture),
                    Err(fault) => outcome = outcome.and(Err(fault)),
                }
            }
        }
        (textures, outcome)
    }

    /// Fails if those that show in `viewport` do not fit in memory together. Draws no world.
    pub fn check(items: &mut Vec<Item>, viewport: Area) -> Result<()> {
        covered::hide_covered(items, viewport);
        let pictures = deferred_pictures(items, Some(viewport));
        let held = Self::in_memory(&pictures);
        let mut bytes = 0;
        for picture in pictures.iter().filter(|picture| !held.0.contains_key(&picture.address())) {
            bytes += picture.byte_size();
            picture.admit(bytes)?;
        }
        Ok(())
    }

    /// `None` for a picture that is out of sight, and so was not made.
    #[inline]
    pub fn get<'a>(&'a self, source: &'a Source) -> Option<&'a Texture> {
        match source {
            Source::Ready(texture) => Some(texture),
            Source::Deferred(deferred) => self.0.get(&deferred.address()).map(|texture| &**texture),
        }
    }
}

/// Each deferred picture that the renderer may ask for in an area, or with `None` anywhere, once and in order.
fn deferred_pictures(items: &[Item], within: Option<Area>) -> Vec<&Shared<Deferred>> {
    let mut pictures = Vec::new();
    items.iter().for_each(|item| add_deferred_pictures(item, within, &mut pictures));
    let mut seen = FxHashSet::default();
    pictures.retain(|picture| seen.insert(picture.address()));
    pictures
}

fn add_deferred_pictures<'a>(item: &'a Item, within: Option<Area>, pictures: &mut Vec<&'a Shared<Deferred>>) {
    if !item.has_deferred() || item.opacity == 0 || within.is_some_and(|area| !area.overlaps(item.bounds)) {
        return;
    }
    match &item.draw {
        // Only the part in view is drawn, by the renderer itself.
        Draw::Image { source, .. } if source.draw_part().is_some() && source.is_magnified_by(item.transform) => {}
        Draw::Image { source: Source::Deferred(picture), .. } => pictures.push(picture),
        Draw::Group(group) => {
            // A filter can bring anything into view.
            let has_filters = group.effects.as_ref().is_some_and(|effects| !effects.filters.is_empty());
            let within = within.filter(|_| !has_filters).map(|area| area.intersect(item.bounds));
            let masks = group.effects.iter().flat_map(|effects| &effects.masks).map(|mask| &mask.item);
            group.items.iter().chain(masks).for_each(|member| add_deferred_pictures(member, within, pictures));
        }
        _ => {}
    }
}
