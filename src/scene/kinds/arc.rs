use kurbo::{Point, Vec2};

use crate::scene::painting::ShapePath;
use crate::scene::shape::{self, Shape};
use crate::scene::{Class, Element, Kind, NoHooks, common};

pub static KIND: Kind = Kind {
    name: "arc",
    help: "Part of a circle about (x, y); with a fill, a slice of it.",
    main: &[],
    own: FIELDS,
    shared: &common::FLAT_TABLES,
    class: Class::Flat(&Arc),
    hooks: &NoHooks,
};

fields! { FIELDS:
    /// Radius.
    R "r" { takes: Number, default: Number(0.0), invalidates: Geometry }
    /// Degrees, clockwise from 3 o'clock.
    START "start" { takes: Number, default: Number(0.0), invalidates: Geometry }
    /// Degrees from the start; negative goes anticlockwise.
    SWEEP "sweep" { takes: Number, default: Number(360.0), invalidates: Geometry }
}

struct Arc;

impl Shape for Arc {
    fn path<'a>(&self, element: &'a Element, is_filled: bool) -> ShapePath<'a> {
        let sweep = element.number(SWEEP).clamp(-360.0, 360.0);
        let mut path = shape::arc(Vec2::splat(element.number(R)), element.number(START) % 360.0, sweep);
        if sweep.abs() == 360.0 {
            path = shape::closed(path);
        } else if is_filled && !path.elements().is_empty() {
            path.line_to(Point::ZERO);
            path.close_path();
        }
        path.into()
    }

    fn is_stroked(&self, _element: &Element) -> bool {
        true
    }
}
