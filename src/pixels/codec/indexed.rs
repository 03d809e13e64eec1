//! A file's own indices and palette, which the image crate would turn into colours.

use std::io::Cursor;
use std::num::NonZeroU64;

use anyhow::{Context, Result, anyhow, ensure};
use image::{GrayImage, ImageFormat, Luma};

use super::decoders::{damaged, explain, working_limits};
use crate::pixels::Color;

/// `size` is that in the file's header, which has been checked.
pub fn read(bytes: &[u8], format: ImageFormat, size: (u32, u32)) -> Result<(GrayImage, Vec<Color>)> {
    match format {
        ImageFormat::Png => read_png(bytes, size),
        ImageFormat::Gif => read_gif(bytes, size),
        ImageFormat::Bmp => read_bmp(bytes),
        _ => Err(no_palette()),
    }
}

fn no_palette() -> anyhow::Error {
    anyhow!("it has no palette to keep: 'indexed' needs a GIF, or a PNG or BMP that was saved with indexed colours")
}

fn opaque_colors(rgb: &[u8]) -> Vec<Color> {
    Color::from_rgb_bytes(rgb).collect()
}

fn read_png(bytes: &[u8], (width, height): (u32, u32)) -> Result<(GrayImage, Vec<Color>)> {
    let mut reader = png::Decoder::new(Cursor::new(bytes)).read_info().map_err(damaged)?;
    let info = reader.info();
    ensure!(info.color_type == png::ColorType::Indexed, no_palette());
    let mut palette = opaque_colors(info.palette.as_deref().unwrap_or_default());
    palette.iter_mut().zip(info.trns.as_deref().unwrap_or_default()).for_each(|(entry, &alpha)| entry.a = alpha);
    let mut packed = vec![0; reader.output_buffer_size().context("the picture is too large")?];
    let frame = reader.next_frame(&mut packed).map_err(damaged)?;
    ensure!((frame.width, frame.height) == (width, height), damaged("its first frame is not the picture's size"));
    let bits = frame.bit_depth as usize;
    let index = |x: u32, y: u32| {
        let bit = x as usize * bits;
        Luma([packed[y as usize * frame.line_size + bit / 8] << (bit % 8) >> (8 - bits)])
    };
    Ok((GrayImage::from_fn(width, height, index), palette))
}

fn read_gif(bytes: &[u8], (width, height): (u32, u32)) -> Result<(GrayImage, Vec<Color>)> {
    let mut options = gif::DecodeOptions::new();
    let limit = working_limits((width, height)).max_alloc.and_then(NonZeroU64::new);
    options.set_memory_limit(gif::MemoryLimit::Bytes(limit.unwrap_or(NonZeroU64::MIN)));
    let mut decoder = options.read_info(bytes).map_err(damaged)?;
    let (global, background) = (decoder.global_palette().map(opaque_colors), decoder.bg_color());
    let frame = decoder.read_next_frame().map_err(damaged)?.ok_or_else(|| damaged("it has no frame"))?;
    let mut palette = frame.palette.as_deref().map(opaque_colors).or(global).ok_or_else(no_palette)?;
    if let Some(clear) = frame.transparent.map(usize::from) {
        // Some encoders put the transparent index past the colours.
        palette.resize(palette.len().max(clear + 1), Color::BLACK);
        palette[clear].a = 0;
    }
    let around = frame.transparent.or(background.filter(|&index| index < palette.len()).map(|index| index as u8));
    let mut indices = GrayImage::from_pixel(width, height, Luma([around.unwrap_or(0)]));
    let drawn = GrayImage::from_raw(frame.width.into(), frame.height.into(), frame.buffer.to_vec());
    let drawn = drawn.ok_or_else(|| damaged("its first frame is incomplete"))?;
    image::imageops::replace(&mut indices, &drawn, frame.left.into(), frame.top.into());
    Ok((indices, palette))
}

/// The decoder gives indices only for uncompressed 8-bit files. So it is handed a copy of the file whose palette has
/// each entry's index for its red, and full green to tell entries from the black that it gives for anything else.
fn read_bmp(bytes: &[u8]) -> Result<(GrayImage, Vec<Color>)> {
    const FILE_HEADER: usize = 14;
    const OS2_HEADER: usize = 12;
    let field = |at: usize, length: usize| {
        let field = bytes.get(at..at + length).unwrap_or_default();
        field.iter().rfold(0, |value, &byte| value << 8 | usize::from(byte))
    };
    let header = field(FILE_HEADER, 4);
    let (bits, compressed, listed, entry_size) = match header {
        OS2_HEADER => (field(24, 2), false, 0, 3),
        _ => (field(28, 2), field(30, 4) != 0, field(46, 4), 4),
    };
    ensure!((1..=8).contains(&bits), no_palette());
    let mut copy = bytes.to_vec();
    let table = copy.get_mut(FILE_HEADER + header..field(10, 4)).ok_or_else(|| damaged("its palette is missing"))?;
    let entries = table.chunks_exact_mut(entry_size).take(if listed == 0 { 1 << bits } else { listed });
    let swap = |(entry, index): (&mut [u8], u8)| {
        let color = Color::new(entry[2], entry[1], entry[0], 255);
        entry[..3].copy_from_slice(&[0, 255, index]);
        color
    };
    let palette = entries.zip(0..=255).map(swap).collect();
    let marked = image::load_from_memory_with_format(&copy, ImageFormat::Bmp).map_err(explain)?.into_rgb8();
    // Run-length coding may skip pixels, which are then index 0.
    if let Some((x, y, _)) = marked.enumerate_pixels().find(|(.., pixel)| pixel[1] != 255 && !compressed) {
        return Err(damaged(format!("pixel ({x}, {y}) has an index outside the palette")));
    }
    Ok((GrayImage::from_fn(marked.width(), marked.height(), |x, y| Luma([marked[(x, y)][0]])), palette))
}
