//! Finds files that are cut short, in the formats whose decoders would fill in the rest without a word.

use anyhow::Result;
use image::ImageFormat;

use super::decode::damaged;

pub fn check(bytes: &[u8], format: ImageFormat) -> Result<()> {
    let whole = match format {
        ImageFormat::Jpeg => jpeg_end(bytes).is_some(),
        ImageFormat::WebP => riff_length(bytes).is_some_and(|length| length <= bytes.len() as u64),
        _ => true,
    };
    if whole { Ok(()) } else { Err(damaged("its data does not run to a proper end")) }
}

fn riff_length(bytes: &[u8]) -> Option<u64> {
    Some(8 + u64::from(u32::from_le_bytes(*bytes.get(4..)?.first_chunk()?)))
}

/// Follows the markers to the end of the picture. Segments are stepped over, as a thumbnail has an end of its own.
fn jpeg_end(bytes: &[u8]) -> Option<usize> {
    let mut at = 2;
    loop {
        at += bytes.get(at..)?.iter().position(|&byte| byte == 0xff)? + 1;
        match *bytes.get(at)? {
            0xd9 => return Some(at),
            // An escaped byte, padding or a restart: none has a length.
            0x00 | 0xff | 0xd0..=0xd7 => {}
            0xc0..=0xcf | 0xda..=0xfe => {
                at += 1 + usize::from(u16::from_be_bytes(*bytes.get(at + 1..)?.first_chunk()?))
            }
            _ => return None,
        }
    }
}
