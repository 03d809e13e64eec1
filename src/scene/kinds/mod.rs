//! The field tables. They drive `draw.K`, node access, tweening, suggestions and the editor annotations.

/// A table: `NAME "name" Role [main field] [shared tables] "help" { Field type, preset, "help"; ... }`.
macro_rules! kinds {
    ($($table:ident $name:literal $role:ident [$($main:ident)?] [$($shared:expr),*] $help:literal {
        $($field:ident $takes:expr, $preset:expr, $about:literal;)*
    })*) => {$(
        pub static $table: $crate::scene::Kind = {
            static OWN: &[$crate::scene::Spec] = &[$($crate::scene::Spec {
                field: $crate::scene::Field::$field,
                takes: $takes,
                preset: $preset,
                help: $about,
            }),*];
            static SHARED: &[&$crate::scene::Kind] = &[$(&$shared),*];
            let main: &[$crate::scene::Field] = &[$($crate::scene::Field::$main)?];
            $crate::scene::Kind::new(($name, $crate::scene::Role::$role, $help), main.first().copied(), OWN, SHARED)
        };
    )*};
}

mod common;
mod flat;
mod records;
mod solid;

pub use common::*;
pub use flat::*;
pub use records::*;
pub use solid::*;

use super::{Kind, Preset};
use crate::pixels::Color;

const WHITE: Preset = Preset::Color("white", Color::WHITE);
const ZERO: Preset = Preset::Number(0.0);
const ONE: Preset = Preset::Number(1.0);
const UNSET: Preset = Preset::None;
const REQUIRED: Preset = Preset::Required;
const YES: Preset = Preset::Flag(true);
const NO: Preset = Preset::Flag(false);

/// Every kind that a script can draw by name.
pub static DRAWABLE: [&Kind; 25] = [
    &RECT, &CIRCLE, &ELLIPSE, &ARC, &LINE, &POLYGON, &PATH, &IMAGE, &SPRITE, &TEXT, &SVG, &LIST, &GROUP, &BATCH,
    &PARTICLES, &WORLD, &BOX, &BALL, &ROD, &CONE, &SPIRAL, &PLANE, &MESH, &SURFACE, &LIGHT,
];
pub static PAINTS: [&Kind; 4] = [&LINEAR, &RADIAL, &IMAGE_PAINT, &PATTERN];
pub static FILTERS: [&Kind; 4] = [&BLUR, &SHADOW, &GLOW, &MATRIX];
