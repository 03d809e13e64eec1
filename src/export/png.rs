//! PNG's chunks and image data, tuned for rendered frames. The bytes depend on the pixels alone.

use zlib_rs::{DeflateConfig, ReturnCode, compress_bound, compress_slice, crc32::crc32};

use crate::pixels::{Area, Color, Surface};

/// Lower levels double the size of gradients; higher ones cost more time than they save bytes.
const LEVEL: i32 = 4;
const FILTER_UP: u8 = 2;

/// A whole file. An opaque frame has no alpha channel.
pub fn encode(frame: &Surface) -> Vec<u8> {
    let alpha = !frame.is_opaque();
    let mut file = header(frame.width, frame.height, alpha);
    add_chunk(&mut file, b"IDAT", &[&image_data(frame, frame.area(), alpha)]);
    add_chunk(&mut file, b"IEND", &[]);
    file
}

pub fn header(width: u32, height: u32, alpha: bool) -> Vec<u8> {
    const BIT_DEPTH: u8 = 8;
    let color_type = if alpha { 6 } else { 2 };
    let mut file = b"\x89PNG\r\n\x1a\n".to_vec();
    add_chunk(&mut file, b"IHDR", &[&width.to_be_bytes(), &height.to_be_bytes(), &[BIT_DEPTH, color_type, 0, 0, 0]]);
    file
}

pub fn add_chunk(file: &mut Vec<u8>, name: &[u8; 4], parts: &[&[u8]]) {
    file.extend((parts.iter().map(|part| part.len()).sum::<usize>() as u32).to_be_bytes());
    let start = file.len();
    file.extend(name);
    parts.iter().for_each(|part| file.extend_from_slice(part));
    file.extend(crc32(0, &file[start..]).to_be_bytes());
}

/// An area's pixels, filtered and compressed.
pub fn image_data(frame: &Surface, area: Area, alpha: bool) -> Vec<u8> {
    let stride = 1 + area.width() as usize * if alpha { 4 } else { 3 };
    let mut lines = vec![0; stride * area.height() as usize];
    let row = |y: i32| &frame.row(y as u32)[area.x0 as usize..area.x1 as usize];
    let pack = if alpha { straighten } else { drop_alpha };
    let mut above = vec![0; stride - 1];
    for (y, line) in (area.y0..).zip(lines.chunks_exact_mut(stride)) {
        let is_near_copy = y > area.y0 && is_near_copy(row(y - 1), row(y));
        if is_near_copy {
            line[0] = FILTER_UP;
            if row(y - 1) == row(y) {
                continue;
            }
        }
        pack(row(y), &mut line[1..]);
        if is_near_copy {
            pack(row(y - 1), &mut above);
            line[1..].iter_mut().zip(&above).for_each(|(byte, above)| *byte = byte.wrapping_sub(*above));
        }
    }
    let mut data = vec![0; compress_bound(lines.len())];
    let (compressed, status) = compress_slice(&mut data, &lines, DeflateConfig::new(LEVEL));
    assert_eq!(status, ReturnCode::Ok, "the bound leaves room");
    compressed.to_vec()
}

/// Rendered colours repeat exactly, and a filter breaks up such repeats. It only pays where it leaves nearly all zeros.
fn is_near_copy(above: &[u32], row: &[u32]) -> bool {
    above.iter().zip(row).map(|(above, pixel)| u32::from(above != pixel)).sum::<u32>() as usize * 32 <= row.len()
}

fn straighten(pixels: &[u32], line: &mut [u8]) {
    for (bytes, &pixel) in line.as_chunks_mut().0.iter_mut().zip(pixels) {
        *bytes = Color::from_premultiplied(pixel).channels();
    }
}

fn drop_alpha(pixels: &[u32], line: &mut [u8]) {
    // Four pixels make three words.
    let ((fours, rest), (groups, tail)) = (pixels.as_chunks::<4>(), line.as_chunks_mut::<12>());
    for (bytes, four) in groups.iter_mut().zip(fours) {
        let [a, b, c, d] = four.map(|pixel| pixel & 0xff_ffff);
        *bytes = bytemuck::cast([a | b << 24, b >> 8 | c << 16, c >> 16 | d << 8].map(u32::to_le));
    }
    for (bytes, pixel) in tail.chunks_exact_mut(3).zip(rest) {
        bytes.copy_from_slice(&pixel.to_le_bytes()[..3]);
    }
}
