//! What the decoders of all formats share: their errors, and their limit on memory.

use anyhow::anyhow;
use image::{ImageError, Limits};

/// A decoder's own error, as a cause for users.
pub fn damaged(detail: impl std::fmt::Display) -> anyhow::Error {
    anyhow!("the file is damaged or cut short ({})", detail.to_string().trim())
}

pub fn explain(fault: ImageError) -> anyhow::Error {
    match fault {
        ImageError::Unsupported(detail) => {
            anyhow!("the file is damaged, or of a kind that is not supported ({detail})")
        }
        ImageError::Limits(_) => anyhow!("a part of the file is too large for the picture's size"),
        _ => damaged(fault),
    }
}

/// What a decoder may allocate for itself: a few copies of the picture, and its metadata.
pub fn working_limits((width, height): (u32, u32)) -> Limits {
    let mut limits = Limits::no_limits();
    limits.max_alloc = Some(u64::from(width) * u64::from(height) * 16 + (64 << 20));
    limits
}
