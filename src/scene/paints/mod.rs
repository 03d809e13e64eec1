//! The paints that `paint.K` makes. Each has a file of its own.

pub mod conic;
mod gradient;
pub mod image;
pub mod linear;
pub mod pattern;
pub mod radial;

use super::Kind;

/// In the order of the reference.
pub static PAINTS: &[&Kind] = &[&linear::KIND, &radial::KIND, &conic::KIND, &image::KIND, &pattern::KIND];
