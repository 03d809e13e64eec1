//! The loops over one row of pixels, in SIMD. A pixel is a `u32` with red in the low byte and alpha in the high one.
//!
//! Every instruction set gives the same bytes: nothing is approximate, and what is fused is fused on all of them.

mod answers;
mod css;
mod filter;
mod indexed;
mod lanes;
mod lookup;
mod opaque;
mod places;
mod premultiplied;
#[cfg(test)]
pub mod reference;
mod search;
mod straight;
#[cfg(test)]
mod tests;

use fearless_simd::Level;

pub use answers::Answers;
pub use filter::Tap;
pub use indexed::look_up;
pub use lookup::{Lookup, Nudges};
pub use places::CELL_SIDE;
pub use search::SearchTable;
pub use straight::{BitRule, Recolor};

pub const ALPHA: u32 = 0xff00_0000;
pub const RGB: u32 = 0x00ff_ffff;

/// The kernels for one instruction set. Rows given to a kernel are at least as long as the one that it writes.
#[derive(Clone, Copy, Debug)]
pub struct Kernels(Level);

impl Kernels {
    /// The fastest that this processor runs.
    #[inline]
    pub fn best() -> Self {
        Self(Level::new())
    }
}
