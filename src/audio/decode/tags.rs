//! The tags that programs put before and after a file of any format.

use std::ops::Range;

use anyhow::Result;

use super::input::Reader;

const ID3V1_SIZE: u64 = 128;
/// Of the header, and of the footer if there is one.
const ID3V2_HEADER_SIZE: u64 = 10;
const APE_HEADER_SIZE: u64 = 32;

/// The bytes between the tags.
pub fn content_of(reader: &mut Reader) -> Result<Range<u64>> {
    let mut start = 0;
    while let header @ [b'I', b'D', b'3', ..] = reader.array::<10>(start)? {
        start += id3v2_size(header);
    }
    let mut end = reader.size();
    while let Some(size) = size_of_tag_before(reader, end)?
        && start + size < end
    {
        end -= size;
    }
    Ok(start.min(end)..end)
}

fn size_of_tag_before(reader: &mut Reader, end: u64) -> Result<Option<u64>> {
    let ape = end.saturating_sub(APE_HEADER_SIZE);
    if reader.at(ape, 8)? == b"APETAGEX" {
        let size = u64::from(u32::from_le_bytes(reader.array(ape + 12)?)).max(APE_HEADER_SIZE);
        let has_header = u32::from_le_bytes(reader.array(ape + 20)?) >> 31 == 1;
        return Ok(Some(size + if has_header { APE_HEADER_SIZE } else { 0 }));
    }
    if let footer @ [b'3', b'D', b'I', 4, ..] = reader.array::<10>(end.saturating_sub(ID3V2_HEADER_SIZE))? {
        return Ok(Some(id3v2_size(footer)));
    }
    Ok((reader.at(end.saturating_sub(ID3V1_SIZE), 3)? == b"TAG").then_some(ID3V1_SIZE))
}

/// The whole tag's size, from its header or its footer.
fn id3v2_size([_, _, _, _, _, flags, size @ ..]: [u8; 10]) -> u64 {
    let body = size.iter().fold(0, |sum, byte| sum << 7 | u64::from(byte & 0x7f));
    let has_footer = flags & 0x10 != 0;
    body + ID3V2_HEADER_SIZE * if has_footer { 2 } else { 1 }
}
