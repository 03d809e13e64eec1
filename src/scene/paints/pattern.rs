use anyhow::{Result, bail};

use crate::display::{self, Paint, Shared};
use crate::pixels::Color;
use crate::resources::Uses;
use crate::scene::style::Styled;
use crate::scene::{Class, Element, Field, Hooks, Kind, PaintKind};

pub static KIND: Kind = Kind {
    name: "pattern",
    help: "Eight by eight bits, fixed to the pixels of the stage or image.",
    main: &[ROWS],
    own: FIELDS,
    shared: &[],
    class: Class::Paint(&Pattern),
    hooks: &Pattern,
};

fields! { FIELDS:
    /// Eight bytes, the top row first and the high bit leftmost.
    ROWS "rows" { takes: Tuple(8), default: Required, invalidates: State }
    /// The colour of the ones.
    ON "on" { takes: Color, default: Color("white", Color::WHITE), invalidates: Geometry }
    /// The colour of the zeros.
    OFF "off" { takes: Color, default: Color("transparent", Color::TRANSPARENT), invalidates: Geometry }
    /// Pixels that it is moved right.
    PHASE_X "phase_x" { takes: Number, default: Number(0.0), invalidates: Geometry }
    /// Pixels that it is moved down.
    PHASE_Y "phase_y" { takes: Number, default: Number(0.0), invalidates: Geometry }
}

struct Pattern;

impl PaintKind for Pattern {
    fn paint(&self, element: &Element, _shape: Styled<'_>, _uses: &mut Uses) -> Result<Paint> {
        let phase = |field| (element.number(field) + 1e-9).floor().rem_euclid(8.0) as i32;
        Ok(Paint::Pattern(Shared::new(display::Pattern {
            rows: element.tuple(ROWS).map(|row| row as u8),
            on: element.color(ON),
            off: element.color(OFF),
            phase: (phase(PHASE_X), phase(PHASE_Y)),
        })))
    }
}

impl Hooks for Pattern {
    fn derive(&self, element: &mut Element, _changed: Option<Field>, _now: f64) -> Result<()> {
        let is_byte = |row: f64| row.fract() == 0.0 && (0.0..=255.0).contains(&row);
        if let Some(row) = element.numbers(ROWS).iter().find(|&&row| !is_byte(row)) {
            bail!("rows: each is a byte, a whole number from 0 to 255, and {row} is not");
        }
        Ok(())
    }
}
