//! The tiles of a layer, and the encodings that they have in a file.

use anyhow::{Context, Result, anyhow, bail, ensure};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::bufread::{GzDecoder, ZlibDecoder};
use rustc_hash::FxHashMap;
use ruzstd::decoding::StreamingDecoder;

use super::file::{LayerFile, TileData};
use crate::budget::{Budget, Charge};
use crate::bytes::unpack;
use crate::diagnostic::{excerpt, unknown};
use crate::pixels::Area;

/// The most cells in one layer.
pub const MAX_TILES: u64 = 1 << 26;
/// How far from the origin a cell may be, in cells.
pub const MAX_COORDINATE: i32 = 1 << 24;
/// Tiled's own, which decides where the picture of an infinite map ends.
const CHUNK_SIDE: i32 = 16;

type Chunk = [u32; (CHUNK_SIDE * CHUNK_SIDE) as usize];

/// The id of each cell's tile, with its flags, or 0. Only the chunks that have had a tile take memory.
pub struct Tiles {
    chunks: FxHashMap<(i32, i32), Box<Chunk>>,
    /// The cells of all the chunks.
    pub extent: Area,
    charge: Charge,
}

impl Tiles {
    const CHUNK_BYTES: usize = size_of::<Chunk>() + 48;

    pub fn new(budget: &Budget) -> Result<Self> {
        Ok(Self { chunks: FxHashMap::default(), extent: Area::EMPTY, charge: budget.charge(0)? })
    }

    pub fn copy(&self, budget: &Budget) -> Result<Self> {
        let charge = budget.charge(self.chunks.len() * Self::CHUNK_BYTES)?;
        Ok(Self { chunks: self.chunks.clone(), extent: self.extent, charge })
    }

    /// A cell's chunk, and its place in that.
    #[inline]
    fn locate(column: i32, row: i32) -> ((i32, i32), usize) {
        let place = row.rem_euclid(CHUNK_SIDE) * CHUNK_SIDE + column.rem_euclid(CHUNK_SIDE);
        ((column.div_euclid(CHUNK_SIDE), row.div_euclid(CHUNK_SIDE)), place as usize)
    }

    #[inline]
    pub fn get(&self, column: i32, row: i32) -> u32 {
        let (chunk, place) = Self::locate(column, row);
        self.chunks.get(&chunk).map_or(0, |chunk| chunk[place])
    }

    pub fn set(&mut self, column: i32, row: i32, id: u32) -> Result<()> {
        let (key, place) = Self::locate(column, row);
        if let Some(chunk) = self.chunks.get_mut(&key) {
            chunk[place] = id;
        } else if id != 0 {
            self.charge.grow(Self::CHUNK_BYTES)?;
            self.chunks.entry(key).or_insert(bytemuck::zeroed_box())[place] = id;
            let side = CHUNK_SIDE as u32;
            self.extent = self.extent.union(Area::new(key.0 * CHUNK_SIDE, key.1 * CHUNK_SIDE, side, side));
        }
        Ok(())
    }
}

/// The ids of `count` cells, row by row.
pub fn decode(data: &TileData, layer: &LayerFile, count: usize) -> Result<Vec<u32>> {
    let ids = match (data, layer.encoding.as_deref().unwrap_or("csv")) {
        (TileData::Ids(ids), _) => ids.clone(),
        (TileData::Text(text), "csv") => {
            let words = text.split([',', '\n']).map(str::trim).filter(|word| !word.is_empty());
            let id = |word: &str| word.parse().map_err(|_| anyhow!("'{}' is not the number of a tile", excerpt(word)));
            words.map(id).collect::<Result<_>>()?
        }
        (TileData::Text(text), "base64") => {
            let letters: Vec<u8> = text.bytes().filter(|letter| !letter.is_ascii_whitespace()).collect();
            let packed = STANDARD.decode(letters).map_err(|fault| anyhow!("its Base64 text is damaged ({fault})"))?;
            let bytes = decompress(&packed, layer.compression.as_deref().unwrap_or_default(), 4 * count)?;
            bytes.as_chunks().0.iter().map(|&id| u32::from_le_bytes(id)).collect()
        }
        (_, encoding) => bail!(unknown("encoding", encoding, ["csv", "base64"])),
    };
    ensure!(ids.len() == count, "it has {} tiles, but its size calls for {count}", ids.len());
    Ok(ids)
}

fn decompress(packed: &[u8], compression: &str, length: usize) -> Result<Vec<u8>> {
    match compression {
        "" => unpack(packed, length),
        "zlib" => unpack(ZlibDecoder::new(packed), length),
        "gzip" => unpack(GzDecoder::new(packed), length),
        "zstd" => unpack(StreamingDecoder::new(packed).ok().context("its compressed data is damaged")?, length),
        _ => Err(unknown("compression", compression, ["zlib", "gzip", "zstd"])),
    }
}
