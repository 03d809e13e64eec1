use std::borrow::Cow;
use std::io::Cursor;

use anyhow::Result;
use image::codecs::{bmp::BmpEncoder, jpeg::JpegEncoder};
use image::{ExtendedColorType, ImageFormat};

use super::{WRITTEN_EXTENSIONS, format_of_extension};
use crate::diagnostic::unknown;
use crate::pixels::{Color, Image};

const JPEG_QUALITY: u8 = 90;
/// From 1, the best colours, to 30, the fastest.
const GIF_QUANTIZER_SPEED: i32 = 10;

impl Image {
    /// The bytes of a file with this extension. PNG, GIF and BMP keep an indexed image's palette and indices.
    ///
    /// JPEG shows the image over black. A BMP's palette has no alpha. A GIF's is padded with black to a power of two,
    /// and has one transparent entry, which stands for all that is less than half opaque.
    pub fn encode(&self, extension: &str) -> Result<Vec<u8>> {
        let format =
            format_of_extension(extension).ok_or_else(|| unknown("image format", extension, WRITTEN_EXTENSIONS))?;
        let (width, height, mut file) = (self.width(), self.height(), Vec::new());
        match (format, self.palette()) {
            (ImageFormat::Png, Some(palette)) => self.write_indexed_png(palette, &mut file)?,
            (ImageFormat::Bmp, Some(palette)) => {
                let (mut encoder, kind) = (BmpEncoder::new(&mut file), ExtendedColorType::L8);
                encoder.encode_with_palette(self.bytes(), width, height, kind, Some(&without_alpha(palette)))?;
            }
            (ImageFormat::Gif, _) => self.write_gif(&mut file)?,
            (ImageFormat::Jpeg, _) => {
                let rgb = without_alpha(bytemuck::cast_slice(&self.to_surface(self.area()).pixels));
                let mut encoder = JpegEncoder::new_with_quality(&mut file, JPEG_QUALITY);
                encoder.encode(rgb.as_flattened(), width, height, ExtendedColorType::Rgb8)?;
            }
            _ => {
                let (mut out, kind) = (Cursor::new(&mut file), ExtendedColorType::Rgba8);
                image::write_buffer_with_format(&mut out, &self.rgba_bytes(), width, height, kind, format)?;
            }
        }
        Ok(file)
    }

    fn rgba_bytes(&self) -> Cow<'_, [u8]> {
        match self.palette() {
            None => self.bytes().into(),
            Some(palette) => self.bytes().iter().flat_map(|&index| palette[usize::from(index)].channels()).collect(),
        }
    }

    fn write_indexed_png(&self, palette: &[Color], file: &mut Vec<u8>) -> Result<()> {
        let mut encoder = png::Encoder::new(file, self.width(), self.height());
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(without_alpha(palette).into_flattened());
        if palette.iter().any(|entry| entry.a < 255) {
            encoder.set_trns(palette.iter().map(|entry| entry.a).collect::<Vec<_>>());
        }
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.bytes())?;
        Ok(writer.finish()?)
    }

    fn write_gif(&self, file: &mut Vec<u8>) -> Result<()> {
        let (width, height) = (self.width().try_into()?, self.height().try_into()?);
        let mut frame = match self.palette() {
            Some(palette) => {
                let clear = palette.iter().position(|entry| entry.a < 128).map(|index| index as u8);
                let kept = |&index: &u8| clear.filter(|_| palette[usize::from(index)].a < 128).unwrap_or(index);
                let indices: Vec<u8> = self.bytes().iter().map(kept).collect();
                gif::Frame::from_palette_pixels(width, height, indices, without_alpha(palette).into_flattened(), clear)
            }
            None => {
                let all_or_nothing = |&[r, g, b, a]: &[u8; 4]| if a < 128 { [0; 4] } else { [r, g, b, 255] };
                let mut rgba: Vec<u8> = self.bytes().as_chunks().0.iter().flat_map(all_or_nothing).collect();
                gif::Frame::from_rgba_speed(width, height, &mut rgba, GIF_QUANTIZER_SPEED)
            }
        };
        let mut encoder = gif::Encoder::new(file, width, height, &frame.palette.take().unwrap_or_default())?;
        encoder.write_frame(&frame)?;
        encoder.into_inner()?;
        Ok(())
    }
}

fn without_alpha(colors: &[Color]) -> Vec<[u8; 3]> {
    colors.iter().map(|color| [color.r, color.g, color.b]).collect()
}
