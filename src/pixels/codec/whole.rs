//! Tells a file that is cut short from one that lacks only its end marker.

use std::borrow::Cow;

use anyhow::{Result, ensure};
use image::ImageFormat;

use super::decoders::damaged;

const PNG_END: &[u8] = b"\0\0\0\0IEND\xae\x42\x60\x82";
const GIF_END: &[u8] = b";";

/// The file, with its end marker if it lacked one. Fails for one that is cut short, in the formats whose decoders
/// would fill in the rest without a word.
pub fn completed(bytes: &[u8], format: ImageFormat) -> Result<Cow<'_, [u8]>> {
    let is_whole = match format {
        ImageFormat::Jpeg => jpeg_end(bytes).is_some(),
        ImageFormat::WebP => riff_length(bytes).is_some_and(|length| length <= bytes.len() as u64),
        _ => true,
    };
    ensure!(is_whole, damaged("its data does not run to a proper end"));
    let lacking = match format {
        ImageFormat::Png => lacking_png_end(bytes),
        ImageFormat::Gif => lacking_gif_end(bytes),
        _ => None,
    };
    Ok(lacking.map_or(bytes.into(), |end| [bytes, end].concat().into()))
}

/// The rest of the last chunk, if the file stops before that or within it.
fn lacking_png_end(bytes: &[u8]) -> Option<&'static [u8]> {
    const SIGNATURE_BYTES: usize = 8;
    const CHUNK_FRAME_BYTES: usize = 12;
    let mut rest = bytes.get(SIGNATURE_BYTES..)?;
    while !rest.starts_with(PNG_END) {
        if let Some(lacking) = PNG_END.strip_prefix(rest) {
            return Some(lacking);
        }
        let length = u32::from_be_bytes(*rest.first_chunk()?) as usize;
        rest = rest.get(length.checked_add(CHUNK_FRAME_BYTES)?..)?;
    }
    None
}

/// Every block ends with a zero. If the last one announces a frame, then more than the marker is lost.
fn lacking_gif_end(bytes: &[u8]) -> Option<&'static [u8]> {
    let announces_frame = matches!(bytes, [.., 0x21, 0xf9, 4, _, _, _, _, 0]);
    (bytes.ends_with(&[0]) && !announces_frame).then_some(GIF_END)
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
