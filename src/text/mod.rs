//! Fonts, and text laid out as outlines or as cells of a sheet.

mod bitmap;
mod fonts;
mod layout;
mod lines;
mod outlines;
mod shape;
mod slice;
mod style;
#[cfg(test)]
mod tests;

pub use bitmap::bitmap_layout;
pub use fonts::{DEFAULT_FAMILY, DEFAULT_FONT, FONT_EXTENSIONS, FontId, Fonts};
pub use layout::{Layout, Piece, Unit};
pub use style::{Align, TextStyle};
