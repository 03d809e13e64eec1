//! Where an element is in its parent, on the stage.

use kurbo::{Affine, Rect, Vec2};

use super::Element;
use super::common::{ANCHOR, ROTATION, SCALE, SCALE_X, SCALE_Y, X, Y};
use crate::display::sin_cos_degrees;

/// From an element's own space to its parent's, the anchor aside.
#[inline]
pub fn to_parent(element: &Element) -> Affine {
    let degrees = element.number(ROTATION);
    let (sin, cos) = if degrees == 0.0 { (0.0, 1.0) } else { sin_cos_degrees(degrees) };
    let Vec2 { x: wide, y: high } = scale(element);
    Affine::new([cos * wide, sin * wide, -sin * high, cos * high, element.number(X), element.number(Y)])
}

#[inline]
pub fn scale(element: &Element) -> Vec2 {
    element.number(SCALE) * Vec2::new(element.number(SCALE_X), element.number(SCALE_Y))
}

/// Unlike [`Affine::rotate`], it is exact at right angles.
pub fn rotation(degrees: f64) -> Affine {
    let (sin, cos) = sin_cos_degrees(degrees);
    Affine::new([cos, sin, -sin, cos, 0.0, 0.0])
}

/// What to move an element's drawing by, so that its anchor lies at its origin.
pub fn anchor_shift(element: &Element, bounds: impl FnOnce() -> Option<Rect>) -> Vec2 {
    let Some(bounds) = element.has(ANCHOR).then(bounds).flatten() else { return Vec2::ZERO };
    let [across, down] = element.tuple(ANCHOR);
    -Vec2::new(bounds.x0 + across * bounds.width(), bounds.y0 + down * bounds.height())
}
