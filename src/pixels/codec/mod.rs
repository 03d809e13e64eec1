//! Images to and from the bytes of files.

mod animation;
mod decode;
mod decoders;
mod encode;
mod indexed;
mod jpeg;
mod profile;
#[cfg(test)]
mod profile_tests;
#[cfg(test)]
mod tests;
mod whole;

use image::ImageFormat;

pub use animation::decode_frames;
pub use decode::{LoadOptions, decode, read_size};

/// Every extension that is read and written, in lower case.
pub const IMAGE_EXTENSIONS: &[&str] = &["png", "apng", "bmp", "jpg", "jpeg", "gif", "tga", "webp", "qoi"];

fn format_of_extension(extension: &str) -> Option<ImageFormat> {
    let extension = extension.to_ascii_lowercase();
    ImageFormat::from_extension(&extension).filter(|_| IMAGE_EXTENSIONS.contains(&extension.as_str()))
}
