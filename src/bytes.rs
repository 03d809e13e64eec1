//! Reading the parts of a binary file: little-endian numbers, and compressed data of a known length.

use std::io::Read;

use anyhow::{Context, Result, anyhow, ensure};

/// The bytes that have yet to be read.
#[derive(Clone, Copy)]
pub struct Bytes<'a>(pub &'a [u8]);

impl<'a> Bytes<'a> {
    pub fn take(&mut self, length: usize) -> Result<&'a [u8]> {
        self.0.split_off(..length).context("the file is damaged or cut short")
    }

    pub fn skip(&mut self, length: usize) -> Result<()> {
        self.take(length).map(drop)
    }

    pub fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        Ok(self.take(N)?.try_into()?)
    }

    pub fn u8(&mut self) -> Result<u8> {
        self.array().map(u8::from_le_bytes)
    }

    pub fn u16(&mut self) -> Result<u16> {
        self.array().map(u16::from_le_bytes)
    }

    pub fn i16(&mut self) -> Result<i16> {
        self.array().map(i16::from_le_bytes)
    }

    pub fn u32(&mut self) -> Result<u32> {
        self.array().map(u32::from_le_bytes)
    }

    pub fn i32(&mut self) -> Result<i32> {
        self.array().map(i32::from_le_bytes)
    }
}

/// All that a decompressor gives, which has to be `length` bytes. It is stopped there, however much more it holds.
pub fn unpack(decompressor: impl Read, length: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(length + 1);
    let read = decompressor.take(length as u64 + 1).read_to_end(&mut bytes);
    read.map_err(|fault| anyhow!("its compressed data is damaged ({fault})"))?;
    ensure!(bytes.len() <= length, "its data is longer than the {length} bytes that its size calls for");
    ensure!(bytes.len() == length, "its data has {} bytes, but its size calls for {length}", bytes.len());
    Ok(bytes)
}
