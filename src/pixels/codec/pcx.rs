//! PCX, the format of Paintbrush and of many DOS games.

use anyhow::{Result, ensure};

use super::decoders::damaged;
use crate::budget::Budget;
use crate::pixels::image::Storage;
use crate::pixels::{Color, Image, check_size};

pub fn has_signature(bytes: &[u8]) -> bool {
    matches!(bytes, [10, 0..=5, 0 | 1, 1 | 2 | 4 | 8, ..])
}

pub fn read_size(bytes: &[u8]) -> Result<(u32, u32)> {
    let (width, height) = pcx::Reader::from_mem(bytes).map_err(damaged)?.dimensions();
    check_size(width.into(), height.into())?;
    Ok((width.into(), height.into()))
}

/// The colour `key` becomes transparent.
pub fn decode(bytes: &[u8], indexed: bool, key: Option<Color>, budget: &Budget) -> Result<Image> {
    let mut image = read(bytes, indexed, budget)?;
    if let Some(key) = key {
        image.key_out(key);
    }
    Ok(image)
}

fn read(bytes: &[u8], indexed: bool, budget: &Budget) -> Result<Image> {
    let (width, height) = read_size(bytes)?;
    let pixel_count = width as usize * height as usize;
    budget.admit(if indexed { pixel_count } else { 5 * pixel_count })?;
    let mut reader = pcx::Reader::from_mem(bytes).map_err(damaged)?;
    if !reader.is_paletted() {
        ensure!(!indexed, "it has no palette");
        let mut pixels = Vec::with_capacity(pixel_count);
        let mut row = vec![0; 3 * width as usize];
        for _ in 0..height {
            reader.next_row_rgb(&mut row).map_err(damaged)?;
            pixels.extend(Color::from_rgb_bytes(&row).map(Color::to_bits));
        }
        return Ok(Image::from_storage(width, height, Storage::Rgba(pixels)));
    }

    let mut levels = [0; 3 * 256];
    let count = reader.get_palette(&mut levels).map_err(damaged)?;
    let mut indices = vec![0; pixel_count];
    for row in indices.chunks_exact_mut(width as usize) {
        reader.next_row_paletted(row).map_err(damaged)?;
    }
    let mut image = Image::with_palette(width, height, Color::from_rgb_bytes(&levels).take(count).collect())?;
    image.write(&indices)?;
    Ok(if indexed { image } else { Image::from_owned_surface(image.into_surface()) })
}
