use kurbo::Affine;

use crate::display::Filter;
use crate::scene::{Class, Element, FilterKind, Kind, NoHooks, Place, Value};

pub static KIND: Kind = Kind {
    name: "matrix",
    help: "A colour matrix, as SVG's.",
    main: &[VALUES],
    own: FIELDS,
    shared: &[],
    class: Class::Filter(&Matrix),
    hooks: &NoHooks,
};

fields! { FIELDS:
    /// Four rows, for r, g, b and a, of five numbers: a factor for each, and a term of 0-1.
    VALUES "values" { takes: Tuple(20), default: Required, invalidates: Geometry }
}

struct Matrix;

impl FilterKind for Matrix {
    fn filter(&self, element: &Element) -> Option<Filter> {
        Some(Filter::Matrix(element.tuple(VALUES).map(|value| value as f32)))
    }

    fn capture(&self, filter: &Filter, _transform: Affine) -> Option<Element> {
        let Filter::Matrix(values) = filter else { return None };
        Some(Element::new(&KIND, Place::default()).with(VALUES, Value::numbers(values.map(f64::from))))
    }
}
