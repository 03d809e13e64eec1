//! PNG's chunks and image data, tuned for rendered frames. The bytes depend on the pixels alone.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::pixels::{Area, Color, Surface};

/// Lower levels double the size of gradients; higher ones cost more time than they save bytes.
const LEVEL: i32 = 4;
/// A row is filtered if at most one pixel in this many differs from its neighbour.
const FEW: usize = 32;
/// A frame is busy if more than one pixel in this many does.
const BUSY: u64 = 10;
const FILTER_LEFT: u8 = 1;
const FILTER_UP: u8 = 2;
/// An empty chunk that marks a frame as Moonreel's. The case of its letters makes it optional and private, and tells
/// editors to drop it when they change the picture.
const MARK: &[u8; 4] = b"mrFR";

/// Whether a file is a frame as Moonreel wrote it.
pub fn is_marked(file: &Path) -> bool {
    // The signature, the header chunk, and the length of the mark.
    const MARK_AT: usize = 8 + 25 + 4;
    let mut start = [0; MARK_AT + MARK.len()];
    file.is_file() && File::open(file).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start.ends_with(MARK)
}

/// A whole file, with the mark. An opaque frame has no alpha channel.
pub fn encode(frame: &Surface) -> Vec<u8> {
    let alpha = !frame.is_opaque();
    let mut file = header(frame.width, frame.height, alpha);
    add_chunk(&mut file, MARK, &[]);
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
    file.extend(libdeflater::crc32(&file[start..]).to_be_bytes());
}

/// An area's pixels, filtered and compressed. Rendered colours repeat exactly, and a filter breaks up such repeats,
/// so a row is filtered only where that leaves nearly all zeros.
pub fn image_data(frame: &Surface, area: Area, alpha: bool) -> Vec<u8> {
    let width = area.width() as usize;
    let pixel_size = if alpha { 4 } else { 3 };
    let pack = if alpha { straighten } else { drop_alpha };
    let row = |y: i32| &frame.row(y as u32)[area.x0 as usize..area.x1 as usize];
    let mut lines = vec![0; (1 + width * pixel_size) * area.height() as usize];
    let mut guess = vec![0; width * pixel_size];
    let mut novel_pixels = 0;
    for (y, line) in (area.y0..).zip(lines.chunks_exact_mut(1 + width * pixel_size)) {
        let (filter, bytes) = line.split_at_mut(1);
        let unlike_above = if y == area.y0 { width } else { differences(row(y - 1), row(y)) };
        if unlike_above == 0 {
            filter[0] = FILTER_UP;
            continue;
        }
        let unlike_left = differences(row(y), &row(y)[1..]);
        novel_pixels += unlike_above.min(unlike_left);
        pack(row(y), bytes);
        if unlike_above <= unlike_left && unlike_above * FEW <= width {
            filter[0] = FILTER_UP;
            pack(row(y - 1), &mut guess);
        } else if unlike_left * FEW <= width {
            filter[0] = FILTER_LEFT;
            guess[..pixel_size].fill(0);
            guess[pixel_size..].copy_from_slice(&bytes[..bytes.len() - pixel_size]);
        } else {
            continue;
        }
        bytes.iter_mut().zip(&guess).for_each(|(byte, guess)| *byte = byte.wrapping_sub(*guess));
    }
    let is_busy = novel_pixels as u64 * BUSY > area.pixel_count();
    if is_busy && haste_costs_little(&lines) { deflate_hastily(&lines) } else { deflate(&lines) }
}

fn differences(a: &[u32], b: &[u32]) -> usize {
    a.iter().zip(b).map(|(a, b)| u32::from(a != b)).sum::<u32>() as usize
}

/// Tries both ways on a few strips. Searching for matches gains nothing on clutter, and half the size on gradients.
fn haste_costs_little(lines: &[u8]) -> bool {
    let strips =
        lines.chunks(lines.len().div_ceil(4)).map(|quarter| &quarter[quarter.len() / 2..][..quarter.len() / 40]);
    let sample = strips.collect::<Vec<_>>().concat();
    deflate_hastily(&sample).len() * 5 <= deflate(&sample).len() * 6
}

/// zlib skips through long runs several times as fast as libdeflate.
fn deflate(lines: &[u8]) -> Vec<u8> {
    let mut data = vec![0; zlib_rs::compress_bound(lines.len())];
    let (compressed, status) = zlib_rs::compress_slice(&mut data, lines, zlib_rs::DeflateConfig::new(LEVEL));
    assert_eq!(status, zlib_rs::ReturnCode::Ok, "the bound leaves room");
    compressed.to_vec()
}

/// On short runs, libdeflate's first level takes half of zlib's time.
fn deflate_hastily(lines: &[u8]) -> Vec<u8> {
    let mut compressor = libdeflater::Compressor::new(libdeflater::CompressionLvl::new(1).expect("a valid level"));
    let mut data = vec![0; compressor.zlib_compress_bound(lines.len())];
    let length = compressor.zlib_compress(lines, &mut data).expect("the bound leaves room");
    data[..length].to_vec()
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
