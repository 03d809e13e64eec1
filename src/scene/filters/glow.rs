use kurbo::{Affine, Vec2};

use crate::display::Filter;
use crate::scene::{Class, Element, FilterKind, Kind, NoHooks, Place, Value};

pub static KIND: Kind = Kind {
    name: "glow",
    help: "A blurred halo underneath.",
    main: &[RADIUS],
    own: FIELDS,
    shared: &[],
    class: Class::Filter(&Glow),
    hooks: &NoHooks,
};

fields! { FIELDS:
    /// The blur's standard deviation.
    RADIUS "radius" { takes: Number, default: Number(8.0), invalidates: Geometry }
    /// Its colour. By default, those of the picture.
    COLOR "color" { takes: Color, default: Unset, invalidates: Geometry }
    /// Multiplies its brightness.
    STRENGTH "strength" { takes: Number, default: Number(1.5), invalidates: Geometry }
}

struct Glow;

impl FilterKind for Glow {
    fn filter(&self, element: &Element) -> Option<Filter> {
        let radius = element.number(RADIUS).max(0.0);
        let strength = element.number(STRENGTH).max(0.0);
        Some(match element.get(COLOR).and_then(Value::as_color) {
            Some(color) => Filter::Shadow { offset: Vec2::ZERO, radius, color, strength },
            None => Filter::Glow { radius, strength },
        })
    }

    fn capture(&self, filter: &Filter, transform: Affine) -> Option<Element> {
        let (strength, color) = match *filter {
            Filter::Glow { strength, .. } => (strength, None),
            Filter::Shadow { color, strength, .. } if filter.shift(transform) == Vec2::ZERO => (strength, Some(color)),
            _ => return None,
        };
        let mut element = Element::new(&KIND, Place::default())
            .with(RADIUS, Value::Number(filter.sigma(transform)))
            .with(STRENGTH, Value::Number(strength));
        element.set(COLOR, color.map(Value::Color));
        Some(element)
    }
}
