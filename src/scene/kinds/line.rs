use crate::scene::painting::ShapePath;
use crate::scene::shape::{self, Shape};
use crate::scene::{Class, Element, Kind, NoHooks, common};

pub static KIND: Kind = Kind {
    name: "line",
    help: "Straight pieces through points. It inherits no fill.",
    main: &[POINTS],
    own: FIELDS,
    shared: &common::FLAT_TABLES,
    class: Class::Flat(&Line),
    hooks: &NoHooks,
};

fields! { FIELDS:
    /// `{x1, y1, x2, y2, ...}`.
    POINTS "points" { takes: Sets(2), default: Required, invalidates: Geometry }
}

struct Line;

impl Shape for Line {
    const INHERITS_FILL: bool = false;

    fn path<'a>(&self, element: &'a Element, _is_filled: bool) -> ShapePath<'a> {
        shape::through(element.numbers(POINTS)).into()
    }

    fn is_stroked(&self, _element: &Element) -> bool {
        true
    }
}
