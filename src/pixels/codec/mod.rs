//! Images to and from the bytes of files.

mod animation;
mod decode;
mod encode;
mod indexed;
#[cfg(test)]
mod tests;
mod whole;

use anyhow::{Result, ensure};
use image::ImageFormat;

pub use animation::decode_frames;
pub use decode::{LoadOptions, decode};

use super::check_size;

/// Every extension that is read and written, in lower case.
pub const IMAGE_EXTENSIONS: &[&str] = &["png", "apng", "bmp", "jpg", "jpeg", "gif", "tga", "webp", "qoi"];

fn format_of_extension(extension: &str) -> Option<ImageFormat> {
    let extension = extension.to_ascii_lowercase();
    ImageFormat::from_extension(&extension).filter(|_| IMAGE_EXTENSIONS.contains(&extension.as_str()))
}

/// Refuses a picture that is past the limits, or needs more than `room` bytes.
pub fn check_room((width, height): (u32, u32), bytes_per_pixel: u64, room: usize) -> Result<()> {
    check_size(width.into(), height.into())?;
    let needed = u64::from(width) * u64::from(height) * bytes_per_pixel;
    ensure!(
        needed <= room as u64,
        "{width}x{height} pixels is too large: they need {needed} bytes of memory, and the scene has {room} left"
    );
    Ok(())
}
