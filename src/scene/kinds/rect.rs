use kurbo::{Affine, Point, Shape as _};

use crate::display::curve::rounded_rect;
use crate::display::{Draw, Item};
use crate::pixels::Color;
use crate::scene::painting::ShapePath;
use crate::scene::shape::{ROUNDNESS, Shape};
use crate::scene::{Class, Element, Kind, NoHooks, common};

pub static KIND: Kind = Kind {
    name: "rect",
    help: "A rectangle; (x, y) is its top left corner.",
    main: &[],
    own: FIELDS,
    shared: &common::FLAT_TABLES,
    class: Class::Flat(&Rect),
    hooks: &NoHooks,
};

fields! { FIELDS:
    /// Width; a negative one extends left.
    W "w" { takes: Number, default: Number(0.0), invalidates: Geometry }
    /// Height; a negative one extends up.
    H "h" { takes: Number, default: Number(0.0), invalidates: Geometry }
    /// The radius of its corners, or four, clockwise from the top left.
    RADIUS "radius" { takes: NumberOr(4), default: Number(0.0), invalidates: Geometry }
}

struct Rect;

impl Shape for Rect {
    fn path<'a>(&self, element: &'a Element, _is_filled: bool) -> ShapePath<'a> {
        let rect = bounds(element);
        if !is_rounded(element) {
            return rect.to_path(0.0).into();
        }
        rounded_rect(rect, element.tuple(RADIUS), ROUNDNESS).into()
    }

    #[inline]
    fn plain_item(&self, element: &Element, color: Color, transform: Affine) -> Option<Item> {
        if is_rounded(element) {
            return None;
        }
        let rect = bounds(element);
        Some(Item::new(0, transform.pre_translate(rect.origin().to_vec2()), Draw::Rect { size: rect.size(), color }))
    }
}

#[inline]
fn is_rounded(element: &Element) -> bool {
    element.get(RADIUS).is_some_and(|radii| radii.as_numbers().iter().any(|&radius| radius > 0.0))
}

#[inline]
fn bounds(element: &Element) -> kurbo::Rect {
    kurbo::Rect::from_points(Point::ZERO, (element.number(W), element.number(H)))
}
