//! Groups that are composited as one picture.

use std::sync::Arc;

use super::cache::Recipe;
use super::compositor::{Base, Target};
use super::plan::{self, Setting};
use super::{filters, kernels};
use crate::display::{Group, Item, Shared};
use crate::pixels::{Area, Surface};

/// How far outside the target anything is drawn for the sake of filters, however they are nested.
const MAX_MARGIN: i32 = 2048;

/// A picture, and the part of the target that it lies on.
pub struct Layer {
    pub area: Area,
    pub surface: Surface,
}

impl Layer {
    /// A group's finished picture, over at least the `needed` part of its bounds.
    pub fn of(group: &Shared<Group>, item: &Item, needed: Area, setting: Setting<'_>) -> Arc<Self> {
        let whole = item.bounds.intersect(setting.viewport);
        let needed = needed.intersect(whole);
        let recipe = Recipe::Layer { viewport: setting.viewport };
        let area = match setting.cache.get::<_, Self>(group, recipe) {
            Some(kept) if kept.area.intersect(needed) == needed => return kept,
            // It has outlasted a frame, so the rest is likely to be needed too.
            Some(_) => whole,
            None => needed,
        };
        let layer = Self::with_effects(group, item, area, setting);
        let bytes = size_of_val(&layer.surface.pixels[..]) + size_of_val(&group.items[..]);
        setting.cache.put(group, recipe, Arc::new(layer), bytes)
    }

    pub fn drawn(items: &[Item], area: Area, setting: Setting<'_>) -> Self {
        let mut surface = Surface::new(area.width(), area.height());
        plan::draw(items, 0..usize::MAX, &[area], Base::Target, Target { pixels: &mut surface.pixels, area }, setting);
        Self { area, surface }
    }

    fn with_effects(group: &Group, item: &Item, area: Area, setting: Setting<'_>) -> Self {
        let Some(effects) = group.effects.as_ref().filter(|_| !area.is_empty()) else {
            return Self::drawn(&group.items, area, setting);
        };
        let reach = effects.filters.iter().map(|filter| filter.reach(item.transform)).sum::<i32>().min(MAX_MARGIN);
        let left_over = MAX_MARGIN + setting.viewport.x0.min(0);
        let viewport = setting.viewport.inflate(reach.min(left_over).max(0));
        let wide = area.inflate(reach).intersect(viewport).intersect(group.content.inflate(reach)).union(area);
        let mut layer = Self::drawn(&group.items, wide, Setting { viewport, ..setting });
        for filter in &effects.filters {
            filters::apply(filter, item.transform, &mut layer.surface);
        }
        let mut layer = layer.cropped(area);
        for mask in &effects.masks {
            let cover = Self::drawn(std::slice::from_ref(&mask.item), area, setting);
            kernels::mask(&mut layer.surface.pixels, &cover.surface.pixels, mask.luminance);
        }
        layer
    }

    fn cropped(self, area: Area) -> Self {
        if area == self.area {
            return self;
        }
        let (left, width) = ((area.x0 - self.area.x0) as usize, area.width() as usize);
        let rows = (area.y0..area.y1).map(|y| &self.surface.row((y - self.area.y0) as u32)[left..][..width]);
        let pixels = rows.collect::<Vec<_>>().concat();
        Self { area, surface: Surface { width: area.width(), height: area.height(), pixels } }
    }
}
