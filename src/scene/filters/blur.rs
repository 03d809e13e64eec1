use kurbo::Affine;

use crate::display::Filter;
use crate::scene::{Class, Element, FilterKind, Kind, NoHooks, Place, Value};

pub static KIND: Kind = Kind {
    name: "blur",
    help: "A Gaussian blur.",
    main: &[RADIUS],
    own: FIELDS,
    shared: &[],
    class: Class::Filter(&Blur),
    hooks: &NoHooks,
};

fields! { FIELDS:
    /// Its standard deviation, as in CSS.
    RADIUS "radius" { takes: Number, default: Number(4.0), invalidates: Geometry }
}

struct Blur;

impl FilterKind for Blur {
    fn filter(&self, element: &Element) -> Option<Filter> {
        let radius = element.number(RADIUS);
        (radius > 0.0).then_some(Filter::Blur { radius })
    }

    fn capture(&self, filter: &Filter, transform: Affine) -> Option<Element> {
        let Filter::Blur { .. } = filter else { return None };
        Some(Element::new(&KIND, Place::default()).with(RADIUS, Value::Number(filter.sigma(transform))))
    }
}
