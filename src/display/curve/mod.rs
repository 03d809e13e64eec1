//! Paths as values: parsed, measured, trimmed, given arrowheads and morphed.

mod alike;
mod arrows;
mod contour;
mod measure;
mod morph;
mod pairing;
mod parse;
mod rounded;
#[cfg(test)]
mod tests;
mod value;

pub use arrows::arrows;
pub use morph::Morph;
pub use rounded::rounded_rect;
pub use value::{Curve, polyline};
