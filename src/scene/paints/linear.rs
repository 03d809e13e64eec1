use anyhow::Result;
use kurbo::Point;

use super::gradient::{self, STOPS};
use crate::display::{GradientShape, Paint};
use crate::resources::Uses;
use crate::scene::style::Styled;
use crate::scene::{Class, Element, Kind, NoHooks, PaintKind};

pub static KIND: Kind = Kind {
    name: "linear",
    help: "A gradient along a line, in the space of the shape that it paints.",
    main: &[],
    own: &[X1, Y1, X2, Y2, STOPS],
    shared: &[],
    class: Class::Paint(&Linear),
    hooks: &NoHooks,
};

fields! {
    /// Where the first stop lies.
    X1 "x1" { takes: Number, default: Number(0.0), invalidates: Geometry }
    /// Likewise.
    Y1 "y1" { takes: Number, default: Number(0.0), invalidates: Geometry }
    /// Where the last stop lies.
    X2 "x2" { takes: Number, default: Number(0.0), invalidates: Geometry }
    /// Likewise.
    Y2 "y2" { takes: Number, default: Number(0.0), invalidates: Geometry }
}

struct Linear;

impl PaintKind for Linear {
    fn paint(&self, element: &Element, _shape: Styled<'_>, _uses: &mut Uses) -> Result<Paint> {
        let from = Point::new(element.number(X1), element.number(Y1));
        let to = Point::new(element.number(X2), element.number(Y2));
        Ok(gradient::paint(element, GradientShape::Linear { from, to }))
    }
}
