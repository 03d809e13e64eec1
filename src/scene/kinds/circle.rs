use kurbo::{Affine, Vec2};

use crate::display::{Draw, Item};
use crate::pixels::Color;
use crate::scene::painting::ShapePath;
use crate::scene::shape::{self, Shape};
use crate::scene::{Class, Element, Kind, NoHooks, common};

pub static KIND: Kind = Kind {
    name: "circle",
    help: "A circle about (x, y).",
    main: &[],
    own: FIELDS,
    shared: &common::FLAT_TABLES,
    class: Class::Flat(&Circle),
    hooks: &NoHooks,
};

fields! { FIELDS:
    /// Radius.
    R "r" { takes: Number, default: Number(0.0), invalidates: Geometry }
}

struct Circle;

impl Shape for Circle {
    fn path<'a>(&self, element: &'a Element, _is_filled: bool) -> ShapePath<'a> {
        shape::closed(shape::arc(Vec2::splat(element.number(R)), 0.0, 360.0)).into()
    }

    #[inline]
    fn plain_item(&self, element: &Element, color: Color, transform: Affine) -> Option<Item> {
        Some(Item::new(0, transform, Draw::Circle { radius: element.number(R).max(0.0), color }))
    }
}
