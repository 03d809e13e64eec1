use anyhow::Result;
use kurbo::Point;

use super::gradient::{self, STOPS};
use crate::display::{GradientShape, Paint};
use crate::resources::Uses;
use crate::scene::style::Styled;
use crate::scene::{Class, Element, Kind, NoHooks, PaintKind};

pub static KIND: Kind = Kind {
    name: "conic",
    help: "A gradient that goes clockwise round a point, in the space of the shape that it paints.",
    main: &[],
    own: &[X, Y, START, STOPS],
    shared: &[],
    class: Class::Paint(&Conic),
    hooks: &NoHooks,
};

fields! {
    /// The point that it goes round.
    X "x" { takes: Number, default: Number(0.0), invalidates: Geometry }
    /// Likewise.
    Y "y" { takes: Number, default: Number(0.0), invalidates: Geometry }
    /// Where the first stop lies: degrees, clockwise from 3 o'clock.
    START "start" { takes: Number, default: Number(0.0), invalidates: Geometry }
}

struct Conic;

impl PaintKind for Conic {
    fn paint(&self, element: &Element, _shape: Styled<'_>, _uses: &mut Uses) -> Result<Paint> {
        let center = Point::new(element.number(X), element.number(Y));
        Ok(gradient::paint(element, GradientShape::Conic { center, start: element.number(START) }))
    }
}
