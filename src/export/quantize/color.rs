//! The colours of a GIF's pixels, which are opaque or clear.

pub const CLEAR: u32 = 0;

/// The largest difference in any channel.
pub fn difference(a: u32, b: u32) -> u8 {
    a.to_le_bytes().into_iter().zip(b.to_le_bytes()).fold(0, |most, (a, b)| most.max(a.abs_diff(b)))
}
