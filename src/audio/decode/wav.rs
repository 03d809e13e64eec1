//! WAV, and RF64, which is WAV with sizes of 64 bits.
//!
//! Stated sizes are often wrong, as when a recorder was stopped or a program wrote to a pipe. So the samples are found
//! here, and symphonia is given them behind a header that is right.

use std::ops::Range;

use anyhow::{Context, Result, ensure};
use symphonia::core::formats::FormatReader;
use symphonia::default::formats::WavReader;

use super::demuxer::{Demuxer, Header, ensure_whole};
use super::input::{Input, Reader};
use super::packets::{FORMATS, Packets, delayed, explain, packets_of, sound_track};

const CHUNK_HEADER_SIZE: u64 = 8;
/// Programs that cannot know the size state one of at least this.
const UNKNOWN_SIZE: u64 = 0x7f00_0000;
/// The chunks that are usually found after the samples.
const TRAILING_CHUNKS: [&[u8]; 7] = [b"LIST", b"id3 ", b"ID3 ", b"cue ", b"smpl", b"bext", b"iXML"];

struct Wav {
    /// The whole `fmt ` chunk.
    format: Vec<u8>,
    data: Range<u64>,
    /// A block is the least that can be decoded: one sample of PCM, or many of ADPCM.
    block_size: u64,
    block_samples: u64,
}

pub fn open(input: &Input, reader: &mut Reader, content: Range<u64>) -> Result<Header> {
    const MOST_FORMAT_SIZE: u64 = 1 << 16;
    ensure!(reader.at(content.start + 8, 4)? == b"WAVE", "it is not a {FORMATS} file");
    let mut format = Vec::new();
    let mut long_size = None;
    let mut chunk = content.start + 12;
    let stated_size = loop {
        ensure!(chunk + CHUNK_HEADER_SIZE <= content.end, "the file is cut short or damaged: it has no data chunk");
        let size = chunk_size(reader, chunk)?;
        let whole_size = CHUNK_HEADER_SIZE + size.next_multiple_of(2);
        match &reader.array(chunk)? {
            b"fmt " => format = reader.at(chunk, whole_size.min(MOST_FORMAT_SIZE) as usize)?.to_vec(),
            b"ds64" => long_size = Some(u64::from_le_bytes(reader.array(chunk + 16)?)),
            b"data" => break long_size.filter(|_| size == u64::from(u32::MAX)).unwrap_or(size),
            _ => {}
        }
        chunk += whole_size;
    };
    let start = chunk + CHUNK_HEADER_SIZE;
    let data = start..end_of_samples(reader, start.saturating_add(stated_size), content.end)?;

    let mut first = reader_of(input, &format, data.clone())?;
    let (_, codec) = sound_track(&*first)?;
    let packet = first.next_packet().map_err(explain)?.context("it holds no samples")?;
    let block_samples = codec.frames_per_block.unwrap_or(1);
    let block_size = packet.data.len() as u64 * block_samples / packet.dur.get();
    let samples_in = |size: u64| (size / block_size * block_samples) as i64;
    let length = samples_in(data.end - data.start);
    let rate = codec.sample_rate.unwrap_or_default();
    if stated_size < UNKNOWN_SIZE {
        ensure_whole(length, samples_in(stated_size), rate)?;
    }
    Ok(Header { codec, rate, heard: 0..length, demuxer: Box::new(Wav { format, data, block_size, block_samples }) })
}

fn chunk_size(reader: &mut Reader, chunk: u64) -> Result<u64> {
    Ok(u32::from_le_bytes(reader.array(chunk + 4)?).into())
}

/// The stated end, unless what follows it is neither a chunk, a tag nor padding, and so is more samples.
fn end_of_samples(reader: &mut Reader, stated: u64, content_end: u64) -> Result<u64> {
    const MOST_TRAILING: u64 = 64 << 10;
    if stated > reader.size() {
        return Ok(content_end);
    }
    if stated + 1 >= content_end {
        return Ok(stated);
    }
    // The byte that pads a chunk to an even size is sometimes left out.
    for next in [stated, stated + 1] {
        let name: [u8; 4] = reader.array(next)?;
        let is_name = name.iter().all(|byte| (b' '..=b'~').contains(byte));
        let fits = next + CHUNK_HEADER_SIZE + chunk_size(reader, next)? <= reader.size();
        if (is_name && fits) || name.starts_with(b"ID3") {
            return Ok(stated);
        }
    }
    let tail_start = stated.max(content_end.saturating_sub(MOST_TRAILING));
    let tail = reader.at(tail_start, (content_end - tail_start) as usize)?;
    if tail_start == stated && tail.iter().all(|&byte| byte == 0) {
        return Ok(stated);
    }
    let starts_chunk = |header: &[u8]| {
        let size = u32::from_le_bytes([header[4], header[5], header[6], header[7]]);
        TRAILING_CHUNKS.contains(&&header[..4]) && u64::from(size) <= MOST_TRAILING
    };
    Ok(tail.windows(8).position(starts_chunk).map_or(content_end, |offset| tail_start + offset as u64))
}

/// Reads a range of the samples' bytes, or its first gigabyte, as a file.
fn reader_of(input: &Input, format: &[u8], data: Range<u64>) -> Result<Box<dyn FormatReader>> {
    let size = data.end.saturating_sub(data.start).min(1 << 30) as u32;
    let header = [b"RIFF\xff\xff\xff\xffWAVE", format, b"data", &size.to_le_bytes()].concat();
    Ok(Box::new(WavReader::try_new(input.part(header, data)?, Default::default()).map_err(explain)?))
}

impl Demuxer for Wav {
    fn packets(&self, input: &Input, time: i64) -> Result<Packets<'_>> {
        let block = time.max(0) as u64 / self.block_samples;
        let rest = self.data.start + block * self.block_size..self.data.end;
        Ok(delayed(packets_of(reader_of(input, &self.format, rest)?, 0), (block * self.block_samples) as i64))
    }
}
