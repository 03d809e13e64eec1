//! Colours, surfaces, images, their codecs and blits.

mod area;
mod blend;
mod color;
mod surface;
mod texture;

pub use area::Area;
pub use blend::Blend;
pub use color::{Color, mul255};
pub use surface::{Surface, check_size};
pub use texture::Texture;
