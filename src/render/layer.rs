//! Groups that are composited as one picture.
//!
//! Most filters work on the group's picture with a margin around it. A wide one, whose margin would take too much
//! memory, has its input drawn a second time: only where its shadow comes from, and shrunk as far as its blur hides.

use std::sync::Arc;

use kurbo::{Affine, Vec2};

use super::cache::Recipe;
use super::compositor::Target;
use super::plan::{self, Setting};
use super::{filters, kernels};
use crate::display::{Filter, Group, Item, Shared};
use crate::pixels::{Area, Surface};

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
        let bytes = layer.byte_size();
        setting.cache.put(group, recipe, Arc::new(layer), bytes)
    }

    pub fn drawn(items: &[Item], area: Area, setting: Setting<'_>) -> Self {
        let mut surface = Surface::new(area.width(), area.height());
        plan::draw(items, Target { pixels: &mut surface.pixels, area }, setting);
        Self { area, surface }
    }

    pub fn byte_size(&self) -> usize {
        size_of_val(&self.surface.pixels[..])
    }

    fn with_effects(group: &Group, item: &Item, area: Area, setting: Setting<'_>) -> Self {
        let Some(effects) = group.effects.as_ref().filter(|_| !area.is_empty()) else {
            return Self::drawn(&group.items, area, setting);
        };
        let mut layer = Filtered { group, filters: &effects.filters, transform: item.transform }.draw(area, setting);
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

/// A group's members as they are after some of its filters.
#[derive(Clone, Copy)]
struct Filtered<'a> {
    group: &'a Group,
    filters: &'a [Filter],
    transform: Affine,
}

impl Filtered<'_> {
    fn bounds(self) -> Area {
        self.filters.iter().fold(self.group.content, |area, filter| filter.spread(area, self.transform))
    }

    fn draw(self, area: Area, setting: Setting<'_>) -> Layer {
        let last_wide = self.filters.iter().rposition(|filter| filter.reach(self.transform) > Filter::MAX_MARGIN);
        let (earlier, narrow) = self.filters.split_at(last_wide.map_or(0, |index| index + 1));
        let margin = narrow.iter().map(|filter| filter.reach(self.transform)).sum();
        let setting = Setting { viewport: setting.viewport.inflate(margin), ..setting };
        let with_margin = area.inflate(margin).intersect(self.bounds()).union(area);
        let mut layer = match earlier.split_last() {
            Some((wide, filters)) => Filtered { filters, ..self }.draw_through(wide, with_margin, setting),
            None => Layer::drawn(&self.group.items, with_margin, setting),
        };
        for filter in narrow {
            filters::apply(filter, self.transform, &mut layer.surface);
        }
        layer.cropped(area)
    }

    /// The picture after one more filter, which is wide.
    fn draw_through(self, filter: &Filter, area: Area, setting: Setting<'_>) -> Layer {
        let blurred = self.blurred(filter.sigma(self.transform), filter.shift(self.transform), area, setting);
        if matches!(filter, Filter::Blur { .. }) {
            return Layer { area, surface: blurred };
        }
        let mut layer = self.draw(area, setting);
        filters::lay_over_halo(filter, &mut layer.surface, blurred);
        layer
    }

    /// What lies in `area` once the picture is blurred and moved.
    fn blurred(self, sigma: f64, shift: Vec2, area: Area, setting: Setting<'_>) -> Surface {
        let reduction = Filter::reduction(sigma);
        let shrink = Affine::scale(reduction.recip());
        let margin = Filter::blur_reach(sigma / reduction).ceil() as i32 + 1;
        let source_of = |area: Area| Area::around(shrink.transform_rect_bbox(area.to_rect() - shift)).inflate(margin);

        let group = Group::new(self.group.items.iter().map(|item| item.transformed(shrink)).collect(), None);
        let shrunk = Filtered { group: &group, transform: shrink * self.transform, ..self };
        let source_area = source_of(area).intersect(shrunk.bounds().inflate(margin));
        if source_area.is_empty() {
            return Surface::new(area.width(), area.height());
        }
        let setting = Setting {
            viewport: source_of(setting.viewport),
            scale: setting.scale / reduction,
            is_reduced: setting.is_reduced || reduction > 1.0,
            ..setting
        };
        let mut source = shrunk.draw(source_area, setting);
        filters::blur(&mut source.surface, sigma / reduction);
        filters::enlarged(&source, reduction, shift, area)
    }
}
