//! Hides the deferred pictures that lie wholly under something opaque, so that a slide show which lays each photo on
//! the last one needs only those on top.

use kurbo::Rect;

use super::Source;
use crate::display::{Draw, Item};
use crate::pixels::{Area, Blend};

/// Where two edges coincide within a pixel, the lower picture does not show through the upper one's antialiasing.
pub fn hide_covered(items: &mut Vec<Item>, viewport: Area) {
    if items.iter().any(Item::has_deferred)
        && let Some(uncovered) = without_covered(items, viewport.to_rect(), &mut Vec::new())
    {
        *items = uncovered;
    }
}

/// An upright rectangle that hides what is under it, unless it is a picture that turns out to be translucent.
struct Cover<'a> {
    rect: Rect,
    picture: Option<&'a Source>,
}

impl<'a> Cover<'a> {
    /// Only the first few from the top are tried, so none of them should be a speck.
    const MOST: usize = 16;
    const LEAST_PIXELS: u64 = 64 * 64;

    fn of(item: &'a Item) -> Option<Self> {
        if item.opacity < 255 || item.blend != Blend::Over || item.bounds.pixel_count() < Self::LEAST_PIXELS {
            return None;
        }
        let (size, picture) = match &item.draw {
            Draw::Rect { size, color } if color.a == 255 => (*size, None),
            Draw::Image { source, tint, .. } if tint.a == 255 && source.draw_part().is_none() => {
                (source.size(), Some(source))
            }
            _ => return None,
        };
        let [_, b, c, ..] = item.transform.as_coeffs();
        let rect = item.transform.transform_rect_bbox(size.to_rect()).inflate(1e-6, 1e-6);
        (b == 0.0 && c == 0.0).then_some(Self { rect, picture })
    }

    fn hides(&self, rect: Rect) -> bool {
        self.rect.contains_rect(rect)
            && self.picture.is_none_or(|picture| match picture {
                Source::Ready(texture) => texture.is_opaque(),
                Source::Deferred(deferred) => deferred.is_opaque(),
            })
    }
}

/// `None` if nothing is covered. `covers` holds those of the items above.
fn without_covered<'a>(items: &'a [Item], viewport: Rect, covers: &mut Vec<Cover<'a>>) -> Option<Vec<Item>> {
    let mut changed: Option<Vec<Item>> = None;
    for (index, item) in items.iter().enumerate().rev() {
        let reach = match &item.draw {
            Draw::Image { source, .. } if item.has_deferred() => {
                item.transform.transform_rect_bbox(source.size().to_rect())
            }
            _ => item.bounds.to_rect(),
        };
        let shown = reach.intersect(viewport);
        if shown.is_zero_area() {
            continue;
        }
        let replacement = match item.gathered() {
            _ if !item.has_deferred() => None,
            _ if covers.iter().any(|cover| cover.hides(shown)) => {
                Some(Item { opacity: 0, bounds: Area::EMPTY, ..item.clone() })
            }
            Some(members) => without_covered(members, viewport, covers)
                .map(|members| Item::group(item.id, item.transform, members, None)),
            None => None,
        };
        match replacement {
            Some(replacement) => changed.get_or_insert_with(|| items.to_vec())[index] = replacement,
            None if covers.len() < Cover::MOST => covers.extend(Cover::of(item)),
            None => {}
        }
    }
    changed
}
