use std::io::{BufRead, Cursor, Read, Seek};
use std::path::Path;

use anyhow::{Result, anyhow, bail};
use image::metadata::Orientation;
use image::{ColorType, DynamicImage, ImageBuffer, ImageDecoder, ImageFormat, ImageReader, Luma, Primitive, imageops};

use super::decoders::{explain, working_limits};
use super::jpeg::Jpeg;
use super::profile::Profile;
use super::{aseprite, format_of_extension, indexed, pcx, whole};
use crate::budget::Budget;
use crate::pixels::image::Storage;
use crate::pixels::{Color, Image, check_size};

/// Holds the header of nearly every JPEG file, with its thumbnail.
const START_BYTES: u64 = 128 << 10;
const TGA_FOOTER: &[u8] = b"TRUEVISION-XFILE.\0";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct LoadOptions {
    /// Pixels, or palette entries, that have this colour in the file become transparent.
    pub key: Option<Color>,
    /// Keeps the palette and the indices of a BMP, PNG, GIF, PCX or Aseprite file.
    pub indexed: bool,
}

/// What reads a file.
#[derive(Clone, Copy, PartialEq)]
pub enum Codec {
    /// The `image` crate.
    Common(ImageFormat),
    Pcx,
    Aseprite,
}

/// Reads an image, or an animation's first frame. One that does not fit the budget is refused from its header.
pub fn decode(bytes: &[u8], name: &str, options: LoadOptions, budget: &Budget) -> Result<Image> {
    let read = || match Codec::of(bytes, name)? {
        Codec::Common(format) => still(&whole::completed(bytes, format)?, format, options, budget),
        Codec::Pcx => pcx::decode(bytes, options.indexed, options.key, budget),
        Codec::Aseprite => aseprite::decode(bytes, options.indexed, options.key, budget),
    };
    read().map_err(|fault| naming(name, &fault))
}

/// The width and height that [`decode`] would give, from the file's header.
pub fn read_size(mut file: impl BufRead + Seek, name: &str) -> Result<(u32, u32)> {
    let mut read = || {
        let mut start = Vec::new();
        file.by_ref().take(START_BYTES).read_to_end(&mut start)?;
        // The decoder of JPEG takes in all that it is given, even for a header.
        if matches!(image::guess_format(&start), Ok(ImageFormat::Jpeg))
            && let Ok(size) = upright_size(Cursor::new(&start), ImageFormat::Jpeg)
        {
            return Ok(size);
        }
        if file.seek(std::io::SeekFrom::End(-(TGA_FOOTER.len() as i64))).is_ok() {
            file.read_to_end(&mut start)?;
        }
        file.rewind()?;
        match Codec::of(&start, name)? {
            Codec::Common(format) => upright_size(&mut file, format),
            Codec::Pcx => pcx::read_size(&start),
            Codec::Aseprite => aseprite::read_size(&start),
        }
    };
    read().map_err(|fault| naming(name, &fault))
}

fn upright_size(file: impl BufRead + Seek, format: ImageFormat) -> Result<(u32, u32)> {
    let mut decoder = open(file, format)?;
    let (width, height) = decoder.dimensions();
    Ok(if swaps_sides(decoder.orientation().map_err(explain)?) { (height, width) } else { (width, height) })
}

pub fn naming(name: &str, fault: &anyhow::Error) -> anyhow::Error {
    anyhow!("cannot load {name}: {fault:#}")
}

impl Codec {
    /// By the file's first and last bytes, and else by its extension.
    pub fn of(bytes: &[u8], name: &str) -> Result<Self> {
        let by_extension = Path::new(name).extension().and_then(|extension| format_of_extension(extension.to_str()?));
        let is_known = |format: ImageFormat| format.extensions_str().iter().any(|it| format_of_extension(it).is_some());
        Ok(match (image::guess_format(bytes), by_extension) {
            _ if bytes.is_empty() => bail!("the file is empty"),
            (Ok(format), _) if is_known(format) => Self::Common(format),
            // Only TGA has no signature at its start, so only there is the extension more than a last guess.
            (_, Some(ImageFormat::Tga)) => Self::Common(ImageFormat::Tga),
            _ if bytes.ends_with(TGA_FOOTER) => Self::Common(ImageFormat::Tga),
            _ if aseprite::has_signature(bytes) => Self::Aseprite,
            _ if pcx::has_signature(bytes) => Self::Pcx,
            _ => bail!("it is not a PNG, BMP, JPEG, GIF, TGA, WebP, QOI, PCX or Aseprite image"),
        })
    }
}

/// A decoder that has read the header of a picture within the limits.
pub fn open<'a>(file: impl BufRead + Seek + 'a, format: ImageFormat) -> Result<impl ImageDecoder + 'a> {
    let mut reader = ImageReader::with_format(file, format);
    reader.limits(working_limits((0, 0)));
    let mut decoder = reader.into_decoder().map_err(explain)?;
    let (width, height) = decoder.dimensions();
    check_size(width.into(), height.into())?;
    decoder.set_limits(working_limits((width, height))).map_err(explain)?;
    Ok(decoder)
}

pub fn still(bytes: &[u8], format: ImageFormat, options: LoadOptions, budget: &Budget) -> Result<Image> {
    let mut decoder = open(Cursor::new(bytes), format)?;
    let (width, height) = decoder.dimensions();
    let pixel_count = width as usize * height as usize;
    let orientation = decoder.orientation().map_err(explain)?;
    let jpeg = (format == ImageFormat::Jpeg).then(|| Jpeg::open(bytes)).transpose()?;
    let has_inks = jpeg.as_ref().is_some_and(Jpeg::has_inks);
    let mut profile = Profile::of(&mut decoder).filter(|profile| profile.is_cmyk() == has_inks);

    let is_deep = decoder.color_type().bytes_per_pixel() > decoder.color_type().channel_count();
    let working_bytes = match &jpeg {
        Some(jpeg) => bytes.len() + pixel_count * jpeg.working_bytes_per_pixel(),
        None if is_deep => decoder.total_bytes() as usize,
        None if format == ImageFormat::Png && !options.indexed => 0,
        None => 4 * pixel_count,
    };
    let turned_bytes = if swaps_sides(orientation) { 4 * pixel_count } else { 0 };
    budget.admit(pixel_count * if options.indexed { 1 } else { 4 } + working_bytes.max(turned_bytes))?;

    let mut image = if options.indexed {
        let (indices, palette) = indexed::read(bytes, format, (width, height))?;
        let indices = upright(indices, orientation);
        let mut image = Image::with_palette(indices.width(), indices.height(), palette)?;
        image.write(&indices)?;
        image
    } else {
        let mut pixels = ImageBuffer::<Luma<u32>, _>::new(width, height);
        let rgba: &mut [u8] = bytemuck::cast_slice_mut(&mut pixels);
        match (jpeg, profile.take_if(|_| has_inks || is_deep && options.key.is_none())) {
            (Some(jpeg), Some(profile)) => profile.convert_inks(jpeg, rgba)?,
            (_, profile) if is_deep => read_deep(decoder, profile, rgba)?,
            _ => read_rgba(decoder, rgba)?,
        }
        let pixels = upright(pixels, orientation);
        Image::from_storage(pixels.width(), pixels.height(), Storage::Rgba(pixels.into_raw()))
    };
    if let Some(key) = options.key {
        image.key_out(key);
    }
    if let Some(profile) = profile {
        profile.convert(&mut image)?;
    }
    Ok(image)
}

/// Reads channels of 8 bits into the start of `rgba`, and spreads them out from the end, which needs no second copy.
fn read_rgba(decoder: impl ImageDecoder, rgba: &mut [u8]) -> Result<()> {
    fn spread<const N: usize>(bytes: &mut [u8], to_rgba: impl Fn([u8; N]) -> [u8; 4]) {
        for at in (0..bytes.len() / 4).rev() {
            let pixel = to_rgba(bytes.as_chunks().0[at]);
            bytes.as_chunks_mut().0[at] = pixel;
        }
    }
    let (kind, length) = (decoder.color_type(), decoder.total_bytes() as usize);
    decoder.read_image(&mut rgba[..length]).map_err(explain)?;
    match kind {
        ColorType::L8 => spread(rgba, |[grey]| [grey, grey, grey, 255]),
        ColorType::La8 => spread(rgba, |[grey, alpha]| [grey, grey, grey, alpha]),
        ColorType::Rgb8 => spread(rgba, |[r, g, b]| [r, g, b, 255]),
        _ => {}
    }
    Ok(())
}

/// Reads channels of 16 bits. They are converted before they are rounded, or a linear file's shadows would band.
fn read_deep(decoder: impl ImageDecoder, profile: Option<Profile>, rgba: &mut [u8]) -> Result<()> {
    const ROWS_AT_ONCE: u32 = 16;
    let picture = DynamicImage::from_decoder(decoder).map_err(explain)?;
    let bands = rgba.chunks_mut(4 * (picture.width() * ROWS_AT_ONCE) as usize);
    for (top, band) in (0..).step_by(ROWS_AT_ONCE as usize).zip(bands) {
        let mut deep = picture.crop_imm(0, top, picture.width(), ROWS_AT_ONCE).into_rgba16();
        if let Some(profile) = &profile {
            profile.convert_16bit(&mut deep)?;
        }
        band.copy_from_slice(&DynamicImage::from(deep).into_rgba8());
    }
    Ok(())
}

fn swaps_sides(orientation: Orientation) -> bool {
    use Orientation::{Rotate90, Rotate90FlipH, Rotate270, Rotate270FlipH};
    matches!(orientation, Rotate90 | Rotate270 | Rotate90FlipH | Rotate270FlipH)
}

/// Indices, or whole pixels as one number each.
type Grid<T> = ImageBuffer<Luma<T>, Vec<T>>;

fn upright<T: Primitive + 'static>(mut grid: Grid<T>, orientation: Orientation) -> Grid<T> {
    use Orientation::{FlipHorizontal, FlipVertical, Rotate90, Rotate90FlipH, Rotate180, Rotate270, Rotate270FlipH};
    match orientation {
        Rotate90 | Rotate90FlipH => grid = imageops::rotate90(&grid),
        Rotate270 | Rotate270FlipH => grid = imageops::rotate270(&grid),
        Rotate180 => imageops::rotate180_in_place(&mut grid),
        FlipVertical => imageops::flip_vertical_in_place(&mut grid),
        _ => {}
    }
    if matches!(orientation, FlipHorizontal | Rotate90FlipH | Rotate270FlipH) {
        imageops::flip_horizontal_in_place(&mut grid);
    }
    grid
}
