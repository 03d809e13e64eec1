use anyhow::Result;
use kurbo::Point;

use super::gradient::{self, STOPS};
use crate::display::{GradientShape, Paint};
use crate::resources::Uses;
use crate::scene::style::Styled;
use crate::scene::{Class, Element, Kind, NoHooks, PaintKind};

pub static KIND: Kind = Kind {
    name: "radial",
    help: "A gradient out from a point, in the space of the shape that it paints.",
    main: &[],
    own: &[X, Y, R, STOPS],
    shared: &[],
    class: Class::Paint(&Radial),
    hooks: &NoHooks,
};

fields! {
    /// Where the first stop lies.
    X "x" { takes: Number, default: Number(0.0), invalidates: Geometry }
    /// Likewise.
    Y "y" { takes: Number, default: Number(0.0), invalidates: Geometry }
    /// How far from there the last stop lies.
    R "r" { takes: Number, default: Required, invalidates: Geometry }
}

struct Radial;

impl PaintKind for Radial {
    fn paint(&self, element: &Element, _shape: Styled<'_>, _uses: &mut Uses) -> Result<Paint> {
        let center = Point::new(element.number(X), element.number(Y));
        let shape = GradientShape::Radial { center, radius: element.number(R), focus: center, focus_radius: 0.0 };
        Ok(gradient::paint(element, shape))
    }
}
