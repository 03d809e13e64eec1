use crate::scene::painting::ShapePath;
use crate::scene::shape::{self, Shape};
use crate::scene::{Class, Element, Kind, NoHooks, common};

pub static KIND: Kind = Kind {
    name: "polygon",
    help: "A closed shape through points.",
    main: &[POINTS],
    own: FIELDS,
    shared: &common::FLAT_TABLES,
    class: Class::Flat(&Polygon),
    hooks: &NoHooks,
};

fields! { FIELDS:
    /// `{x1, y1, x2, y2, ...}`.
    POINTS "points" { takes: Sets(2), default: Required, invalidates: Geometry }
}

struct Polygon;

impl Shape for Polygon {
    fn path<'a>(&self, element: &'a Element, _is_filled: bool) -> ShapePath<'a> {
        shape::closed(shape::through(element.numbers(POINTS))).into()
    }
}
