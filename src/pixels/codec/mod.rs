//! Images to and from the bytes of files.

mod animation;
pub mod aseprite;
mod decode;
mod decoders;
mod encode;
mod indexed;
mod jpeg;
mod pcx;
mod profile;
#[cfg(test)]
mod profile_tests;
#[cfg(test)]
mod tests;
mod whole;

use image::ImageFormat;

pub use animation::decode_frames;
pub use decode::{Codec, LoadOptions, decode, read_size};

/// Every extension that is read, in lower case.
pub const IMAGE_EXTENSIONS: &[&str] =
    &["png", "apng", "bmp", "jpg", "jpeg", "gif", "tga", "webp", "qoi", "pcx", "aseprite", "ase"];
/// Those that are written too.
const WRITTEN_EXTENSIONS: &[&str] = IMAGE_EXTENSIONS.split_at(9).0;

fn format_of_extension(extension: &str) -> Option<ImageFormat> {
    let extension = extension.to_ascii_lowercase();
    ImageFormat::from_extension(&extension).filter(|_| WRITTEN_EXTENSIONS.contains(&extension.as_str()))
}
