use kurbo::{Affine, Vec2};

use crate::display::Filter;
use crate::pixels::Color;
use crate::scene::{Class, Element, FilterKind, Kind, NoHooks, Place, Value};

pub static KIND: Kind = Kind {
    name: "shadow",
    help: "A blurred silhouette underneath.",
    main: &[RADIUS],
    own: FIELDS,
    shared: &[],
    class: Class::Filter(&Shadow),
    hooks: &NoHooks,
};

fields! { FIELDS:
    /// How far it is moved right.
    X "x" { takes: Number, default: Number(4.0), invalidates: Geometry }
    /// How far it is moved down.
    Y "y" { takes: Number, default: Number(4.0), invalidates: Geometry }
    /// The blur's standard deviation.
    RADIUS "radius" { takes: Number, default: Number(4.0), invalidates: Geometry }
    /// Its colour.
    COLOR "color" { takes: Color, default: Color("#00000080", Color::new(0, 0, 0, 128)), invalidates: Geometry }
}

struct Shadow;

impl FilterKind for Shadow {
    fn filter(&self, element: &Element) -> Option<Filter> {
        let offset = Vec2::new(element.number(X), element.number(Y));
        let radius = element.number(RADIUS).max(0.0);
        Some(Filter::Shadow { offset, radius, color: element.color(COLOR), strength: 1.0 })
    }

    fn capture(&self, filter: &Filter, transform: Affine) -> Option<Element> {
        let Filter::Shadow { color, strength: 1.0, .. } = *filter else { return None };
        let shift = filter.shift(transform);
        let element = Element::new(&KIND, Place::default())
            .with(RADIUS, Value::Number(filter.sigma(transform)))
            .with(X, Value::Number(shift.x))
            .with(Y, Value::Number(shift.y))
            .with(COLOR, Value::Color(color));
        Some(element)
    }
}
