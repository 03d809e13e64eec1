use std::io::Cursor;
use std::path::Path;

use anyhow::{Result, anyhow, bail};
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits};

use super::{check_room, format_of_extension, indexed, whole};
use crate::pixels::image::Content;
use crate::pixels::{Color, Image};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct LoadOptions {
    /// Pixels, or palette entries, of this colour become transparent.
    pub key: Option<Color>,
    /// Keeps the palette and the indices of a BMP, PNG or GIF.
    pub indexed: bool,
}

/// Reads an image, or an animation's first frame. One that needs more than `room` bytes is refused from its header.
pub fn decode(bytes: &[u8], name: &str, options: LoadOptions, room: usize) -> Result<Image> {
    let image = identify(bytes, name).and_then(|format| still(bytes, format, options.indexed, room));
    let mut image = image.map_err(|fault| naming(name, &fault))?;
    if let Some(key) = options.key {
        image.key_out(key);
    }
    Ok(image)
}

pub fn naming(name: &str, fault: &anyhow::Error) -> anyhow::Error {
    anyhow!("cannot load {name}: {fault}")
}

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

/// The format, by content and else by extension, of a file that is not plainly cut short.
pub fn identify(bytes: &[u8], name: &str) -> Result<ImageFormat> {
    let by_extension = Path::new(name).extension().and_then(|extension| format_of_extension(extension.to_str()?));
    let format = match (image::guess_format(bytes), by_extension) {
        _ if bytes.is_empty() => bail!("the file is empty"),
        (Ok(format), _) if format.extensions_str().iter().any(|known| format_of_extension(known).is_some()) => format,
        // Only TGA has no signature at its start, so only there is the extension more than a last guess.
        (_, Some(ImageFormat::Tga)) => ImageFormat::Tga,
        _ if bytes.ends_with(b"TRUEVISION-XFILE.\0") => ImageFormat::Tga,
        _ => bail!("it is not a PNG, BMP, JPEG, GIF, TGA, WebP or QOI image"),
    };
    whole::check(bytes, format)?;
    Ok(format)
}

/// What a decoder may allocate for itself: a few copies of the picture, and its metadata.
pub fn working_limits((width, height): (u32, u32)) -> Limits {
    let mut limits = Limits::no_limits();
    limits.max_alloc = Some(u64::from(width) * u64::from(height) * 16 + (64 << 20));
    limits
}

pub fn still(bytes: &[u8], format: ImageFormat, keep_palette: bool, room: usize) -> Result<Image> {
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    reader.limits(working_limits((0, 0)));
    let mut decoder = reader.into_decoder().map_err(explain)?;
    let size = decoder.dimensions();
    check_room(size, if keep_palette { 1 } else { 4 }, room)?;
    decoder.set_limits(working_limits(size)).map_err(explain)?;
    let orientation = decoder.orientation().map_err(explain)?;
    if !keep_palette {
        let mut picture = DynamicImage::from_decoder(decoder).map_err(explain)?;
        picture.apply_orientation(orientation);
        return Ok(from_rgba(&picture.into_rgba8()));
    }
    let (indices, palette) = indexed::read(bytes, format, size)?;
    let mut picture = DynamicImage::from(indices);
    picture.apply_orientation(orientation);
    let mut image = Image::with_palette(picture.width(), picture.height(), palette)?;
    image.write(picture.as_bytes())?;
    Ok(image)
}

pub fn from_rgba(picture: &image::RgbaImage) -> Image {
    let pixels = bytemuck::pod_collect_to_vec(picture.as_raw());
    Image::from_content(picture.width(), picture.height(), Content::Rgba(pixels))
}
