//! Scalable pictures, such as worlds, where they are shown at another size than their own.

use std::sync::Arc;

use kurbo::{Affine, Size};

use super::cache::Recipe;
use super::layer::Layer;
use super::plan::Setting;
use crate::display::{Draw, Item, Shared, Source, axis_scales};
use crate::pixels::{Color, check_size};

/// Pixels that are drawn around the part that shows, so that its own edges do not.
const MARGIN: i32 = 2;

/// Whether a picture is drawn by [`visible_part`], and so needs no texture of the whole.
#[inline]
pub fn is_drawn_in_part(source: &Source, transform: Affine, setting: Setting<'_>) -> bool {
    source.draw_part().is_some() && (setting.is_reduced || source.is_magnified_by(transform))
}

/// The part of a scalable picture that lies in the viewport, drawn with as many pixels as it covers.
pub fn visible_part(source: &Source, item: &Item, tint: Color, setting: Setting<'_>) -> Option<Arc<Layer>> {
    let (identity, draw_part) = source.draw_part()?;
    let shown = item.bounds.intersect(setting.viewport);
    let recipe = Recipe::Part { transform: item.transform.as_coeffs().map(f64::to_bits), shown, tint: tint.channels() };
    if let Some(kept) = setting.cache.get(identity, recipe) {
        return Some(kept);
    }
    let part = item.transform.inverse().transform_rect_bbox(shown.inflate(MARGIN).to_rect());
    let part =
        Some(part.intersect(source.size().to_rect())).filter(|within| part.is_finite() && within.area() > 0.0)?;
    let scales = axis_scales(item.transform);
    let mut size = Size::new(part.width() * scales.x, part.height() * scales.y).round();
    size = Size::new(size.width.clamp(1.0, 1e9), size.height.clamp(1.0, 1e9));
    // A turned or skewed part takes in more than shows, which can be more than a picture may hold.
    while check_size(size.width as u64, size.height as u64).is_err() {
        size = Size::new((size.width * 0.9).floor().max(1.0), (size.height * 0.9).floor().max(1.0));
    }
    let source = Source::Ready(Shared::new(draw_part(part, size.width as u32, size.height as u32)));
    let placement = Affine::scale_non_uniform(part.width() / size.width, part.height() / size.height)
        .then_translate(part.origin().to_vec2());
    let picture = Item::new(0, item.transform * placement, Draw::Image { source, tint, smooth: true });
    let layer = Layer::drawn(&[picture], shown, setting);
    let bytes = layer.byte_size();
    Some(setting.cache.put(identity, recipe, Arc::new(layer), bytes))
}
