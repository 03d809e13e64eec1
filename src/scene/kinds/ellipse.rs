use kurbo::Vec2;

use crate::scene::painting::ShapePath;
use crate::scene::shape::{self, Shape};
use crate::scene::{Class, Element, Kind, NoHooks, common};

pub static KIND: Kind = Kind {
    name: "ellipse",
    help: "An ellipse about (x, y).",
    main: &[],
    own: FIELDS,
    shared: &common::FLAT_TABLES,
    class: Class::Flat(&Ellipse),
    hooks: &NoHooks,
};

fields! { FIELDS:
    /// Half its width.
    RX "rx" { takes: Number, default: Number(0.0), invalidates: Geometry }
    /// Half its height.
    RY "ry" { takes: Number, default: Number(0.0), invalidates: Geometry }
}

struct Ellipse;

impl Shape for Ellipse {
    fn path<'a>(&self, element: &'a Element, _is_filled: bool) -> ShapePath<'a> {
        let radii = Vec2::new(element.number(RX), element.number(RY));
        shape::closed(shape::arc(radii, 0.0, 360.0)).into()
    }
}
