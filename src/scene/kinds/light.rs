use anyhow::Result;
use glam::Vec3;

use crate::pixels::Color;
use crate::scene::common::{COMMON, NODE, SOLID};
use crate::scene::spatial::{SolidKind, Spatial, WorldItem, brightness, vector};
use crate::scene::walk::{State, Subject, Walker};
use crate::scene::{Class, Kind, NoHooks};
use crate::three::{self, LightSource};

pub static KIND: Kind = Kind {
    name: "light",
    help: "A light: from a direction if it has one, and else from its position.",
    main: &[],
    own: FIELDS,
    shared: &[&COMMON, &NODE, &SOLID],
    class: Class::Solid(&Light),
    hooks: &NoHooks,
};

fields! { FIELDS:
    /// The way that the light travels.
    DIRECTION "direction" { takes: Tuple(3), default: Unset, invalidates: Item }
    /// Its colour.
    COLOR "color" { takes: Color, default: Color("white", Color::WHITE), invalidates: Item }
    /// Multiplies its colour.
    INTENSITY "intensity" { takes: Number, default: Number(1.0), invalidates: Item }
}

struct Light;

impl SolidKind for Light {
    fn draw(
        &self,
        _walker: &mut Walker<'_>,
        subject: Subject<'_>,
        state: &State<Spatial>,
        out: &mut Vec<WorldItem>,
    ) -> Result<()> {
        let element = subject.element;
        let source = if element.has(DIRECTION) {
            LightSource::Direction(vector(element.tuple(DIRECTION)))
        } else {
            LightSource::Point(Vec3::ZERO)
        };
        let color = brightness(element.color(COLOR)) * element.number(INTENSITY).max(0.0) as f32;
        out.push(state.space.place(WorldItem::Light(three::Light { source, color })));
        Ok(())
    }
}
