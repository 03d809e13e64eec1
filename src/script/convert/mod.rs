//! Between Lua's values and those of fields.

mod color;
mod element;
mod loaded;
mod mesh;
mod read;
mod show;

pub use color::{plain_channels, plain_color};
pub use element::Given;
pub use show::{number_to_lua, whole};

use crate::scene::Value;

/// A value that scripts pass on without looking into: a paint, a font, an SVG or a model.
#[derive(Clone, PartialEq)]
pub struct Opaque(pub Value);
