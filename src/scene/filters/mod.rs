//! The filters that `filters` can name. Each has a file of its own.

pub mod blur;
pub mod glow;
pub mod matrix;
pub mod named;
pub mod shadow;

use super::Kind;

/// In the order of the reference.
pub static FILTERS: &[&Kind] = &[&blur::KIND, &shadow::KIND, &glow::KIND, &matrix::KIND];

/// How many filters one element may have.
pub const MAX_COUNT: usize = 16;
