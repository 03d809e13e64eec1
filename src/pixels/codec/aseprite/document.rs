//! The chunks of an Aseprite file. Pixels stay compressed until a frame is composed.

use std::rc::Rc;

use anyhow::{Context, Result, bail, ensure};
use rustc_hash::FxHashMap;

use super::blend::Mode;
use crate::budget::{Budget, Charge};
use crate::bytes::Bytes;
use crate::pixels::{Color, check_size};

const HEADER_BYTES: usize = 128;
const FRAME_SIGNATURE: u16 = 0xf1fa;
const MAX_GROUP_DEPTH: usize = 64;
/// At most what is kept of a chunk, beside its names and keys.
const BYTES_PER_CHUNK: usize = 256;

/// The colours that indices stand for.
pub type Palette = Vec<Color>;

pub struct Document<'a> {
    pub size: (u32, u32),
    pub(super) depth: Depth,
    /// The index that is transparent in all layers but the background.
    pub(super) clear_index: u8,
    /// Whether a group is blended as one picture. Otherwise its opacity and blend mode mean nothing.
    pub(super) composes_groups: bool,
    pub(super) layers: Vec<Layer>,
    pub(super) tilesets: FxHashMap<u32, Tileset<'a>>,
    pub(super) icc_profile: Option<&'a [u8]>,
    pub frames: Vec<Frame<'a>>,
    pub tags: Vec<FrameTag>,
    /// The keys of each slice that has a pivot.
    pub slices: Vec<Vec<SliceKey>>,
    has_layer_opacity: bool,
    has_new_palette: bool,
    charge: Charge,
}

/// The value is the number of bytes in a pixel.
#[derive(Clone, Copy, PartialEq)]
pub enum Depth {
    Indexed = 1,
    Grey = 2,
    Rgba = 4,
}

pub struct Layer {
    pub name: String,
    pub parent: Option<usize>,
    pub level: usize,
    /// Whether it is in the picture: it and its groups are visible, and it is not a reference layer.
    pub is_shown: bool,
    pub is_background: bool,
    pub is_group: bool,
    pub tileset: Option<u32>,
    pub mode: Mode,
    pub opacity: u8,
}

pub struct Frame<'a> {
    pub seconds: f64,
    /// By layer.
    pub(super) cels: FxHashMap<usize, Cel<'a>>,
    pub(super) palette: Rc<Palette>,
}

#[derive(Clone, Copy)]
pub struct Cel<'a> {
    pub x: i32,
    pub y: i32,
    pub opacity: u8,
    /// How many layers later it is drawn.
    pub z_index: i32,
    pub content: CelContent<'a>,
}

#[derive(Clone, Copy)]
pub struct CelContent<'a> {
    /// In pixels or, if it has `tiles`, in those.
    pub size: (u32, u32),
    pub data: &'a [u8],
    pub is_compressed: bool,
    pub tiles: Option<TileFormat>,
}

/// The size of a tile's number, and which of its bits say what.
#[derive(Clone, Copy)]
pub struct TileFormat {
    pub bytes: usize,
    pub id: u32,
    pub flip_x: u32,
    pub flip_y: u32,
    pub flip_diagonal: u32,
}

pub struct Tileset<'a> {
    pub tile_size: (u32, u32),
    pub count: u32,
    /// The tiles one below the other, compressed. They may be in another file instead.
    pub data: Option<&'a [u8]>,
}

pub struct FrameTag {
    pub name: String,
    pub from: usize,
    pub to: usize,
    pub is_reversed: bool,
    pub yoyo: bool,
    /// 0 stands for no end.
    pub passes: u32,
}

/// Where a slice's pivot is on the canvas, from a frame on.
pub struct SliceKey {
    pub frame: usize,
    pub pivot: Option<(f64, f64)>,
}

pub fn has_signature(bytes: &[u8]) -> bool {
    matches!(bytes, [_, _, _, _, 0xe0, 0xa5, ..])
}

pub fn read_size(bytes: &[u8]) -> Result<(u32, u32)> {
    let mut header = Bytes(bytes);
    header.skip(8)?;
    let (width, height) = size(&mut header)?;
    check_size(width.into(), height.into())?;
    Ok((width, height))
}

fn size(bytes: &mut Bytes<'_>) -> Result<(u32, u32)> {
    Ok((bytes.u16()?.into(), bytes.u16()?.into()))
}

fn string(bytes: &mut Bytes<'_>) -> Result<String> {
    let length = bytes.u16()?;
    Ok(String::from_utf8_lossy(bytes.take(length.into())?).into_owned())
}

/// A frame or a chunk, which starts with its own length.
fn block<'a>(bytes: &mut Bytes<'a>) -> Result<Bytes<'a>> {
    let length = bytes.u32()? as usize;
    Ok(Bytes(bytes.take(length.saturating_sub(4))?))
}

impl<'a> Document<'a> {
    pub fn parse(bytes: &'a [u8], budget: &Budget) -> Result<Self> {
        let mut file = Bytes(bytes);
        let mut header = Bytes(file.take(HEADER_BYTES)?);
        header.skip(6)?;
        let frame_count = header.u16()?;
        ensure!(frame_count > 0, "it has no frames");
        header.skip(4)?;
        let depth = match header.u16()? {
            8 => Depth::Indexed,
            16 => Depth::Grey,
            32 => Depth::Rgba,
            bits => bail!("the file is damaged: a pixel cannot have {bits} bits"),
        };
        let flags = header.u32()?;
        let default_milliseconds = header.u16()?;
        header.skip(8)?;
        let mut document = Self {
            size: read_size(bytes)?,
            depth,
            clear_index: header.u8()?,
            composes_groups: flags & 2 != 0,
            layers: Vec::new(),
            tilesets: FxHashMap::default(),
            icc_profile: None,
            frames: Vec::new(),
            tags: Vec::new(),
            slices: Vec::new(),
            has_layer_opacity: flags & 1 != 0,
            has_new_palette: false,
            charge: budget.charge(0)?,
        };
        for number in 1..=frame_count {
            let read = block(&mut file).and_then(|frame| document.read_frame(frame, default_milliseconds));
            read.with_context(|| format!("frame {number}"))?;
        }
        Ok(document)
    }

    fn read_frame(&mut self, mut bytes: Bytes<'a>, default_milliseconds: u16) -> Result<()> {
        ensure!(bytes.u16()? == FRAME_SIGNATURE, "the file is damaged: no frame starts here");
        let short_count = bytes.u16()?;
        let milliseconds = Some(bytes.u16()?).filter(|&own| own > 0).unwrap_or(default_milliseconds);
        bytes.skip(2)?;
        let chunk_count = Some(bytes.u32()?).filter(|&count| count > 0).unwrap_or(short_count.into());
        let mut frame = Frame {
            seconds: f64::from(milliseconds.max(1)) / 1000.0,
            cels: FxHashMap::default(),
            palette: self.frames.last().map(|before| before.palette.clone()).unwrap_or_default(),
        };
        self.charge.grow(BYTES_PER_CHUNK + size_of::<[Color; 256]>())?;
        for _ in 0..chunk_count {
            let mut chunk = block(&mut bytes)?;
            self.charge.grow(BYTES_PER_CHUNK)?;
            match chunk.u16()? {
                0x0004 if !self.has_new_palette => read_old_palette(chunk, 255, Rc::make_mut(&mut frame.palette))?,
                0x0011 if !self.has_new_palette => read_old_palette(chunk, 63, Rc::make_mut(&mut frame.palette))?,
                0x2004 => self.read_layer(chunk)?,
                0x2005 => self.read_cel(chunk, &mut frame)?,
                0x2007 => self.icc_profile = read_icc_profile(chunk)?,
                0x2018 => self.read_tags(chunk)?,
                0x2019 => {
                    self.has_new_palette = true;
                    read_palette(chunk, Rc::make_mut(&mut frame.palette))?;
                }
                0x2022 => self.read_slice(chunk)?,
                0x2023 => self.read_tileset(chunk)?,
                _ => {}
            }
        }
        self.frames.push(frame);
        Ok(())
    }

    fn read_layer(&mut self, mut chunk: Bytes<'_>) -> Result<()> {
        const VISIBLE: u16 = 1;
        const BACKGROUND: u16 = 8;
        const REFERENCE: u16 = 64;
        const GROUP: u16 = 1;
        const TILEMAP: u16 = 2;
        let flags = chunk.u16()?;
        let kind = chunk.u16()?;
        let level = usize::from(chunk.u16()?);
        ensure!(level <= MAX_GROUP_DEPTH, "its groups are nested more than {MAX_GROUP_DEPTH} deep");
        chunk.skip(4)?;
        let mode = chunk.u16()?;
        let opacity = chunk.u8()?;
        chunk.skip(3)?;
        let name = string(&mut chunk)?;
        let mut above = std::iter::successors(self.layers.len().checked_sub(1), |&index| self.layers[index].parent);
        let parent = above.find(|&index| self.layers[index].is_group && self.layers[index].level < level);
        let is_background = flags & BACKGROUND != 0;
        self.layers.push(Layer {
            name,
            parent,
            level,
            is_shown: flags & (VISIBLE | REFERENCE) == VISIBLE && parent.is_none_or(|it| self.layers[it].is_shown),
            is_background,
            is_group: kind == GROUP,
            tileset: (kind == TILEMAP).then(|| chunk.u32()).transpose()?,
            mode: if is_background { Mode::Normal } else { Mode::of_number(mode)? },
            opacity: if self.has_layer_opacity && !is_background { opacity } else { 255 },
        });
        Ok(())
    }

    fn read_cel(&self, mut chunk: Bytes<'a>, frame: &mut Frame<'a>) -> Result<()> {
        const RAW: u16 = 0;
        const LINKED: u16 = 1;
        const COMPRESSED: u16 = 2;
        const TILES: u16 = 3;
        let layer = usize::from(chunk.u16()?);
        ensure!(layer < self.layers.len(), "the file is damaged: a cel is in a layer that is not there");
        let x = chunk.i16()?.into();
        let y = chunk.i16()?.into();
        let opacity = chunk.u8()?;
        let kind = chunk.u16()?;
        let z_index = chunk.i16()?.into();
        chunk.skip(5)?;
        let content = match kind {
            LINKED => {
                let original = self.frames.get(usize::from(chunk.u16()?)).and_then(|frame| frame.cels.get(&layer));
                original.context("the file is damaged: a cel is linked to one that is not there")?.content
            }
            RAW | COMPRESSED | TILES => {
                let size = size(&mut chunk)?;
                let tiles = (kind == TILES).then(|| read_tile_format(&mut chunk)).transpose()?;
                CelContent { size, data: chunk.0, is_compressed: kind != RAW, tiles }
            }
            _ => bail!("a cel is of the unknown type {kind}"),
        };
        frame.cels.insert(layer, Cel { x, y, opacity, z_index, content });
        Ok(())
    }

    fn read_tags(&mut self, mut chunk: Bytes<'_>) -> Result<()> {
        self.charge.grow(4 * chunk.0.len())?;
        let count = chunk.u16()?;
        chunk.skip(8)?;
        for _ in 0..count {
            let from = chunk.u16()?.into();
            let to = chunk.u16()?.into();
            let direction = chunk.u8()?;
            let passes = chunk.u16()?.into();
            chunk.skip(10)?;
            let name = string(&mut chunk)?;
            let is_reversed = matches!(direction, 1 | 3);
            self.tags.push(FrameTag { name, from, to, is_reversed, yoyo: matches!(direction, 2 | 3), passes });
        }
        Ok(())
    }

    fn read_slice(&mut self, mut chunk: Bytes<'_>) -> Result<()> {
        const NINE_PATCH: u32 = 1;
        const PIVOT: u32 = 2;
        self.charge.grow(2 * chunk.0.len())?;
        let count = chunk.u32()?;
        let flags = chunk.u32()?;
        if flags & PIVOT == 0 {
            return Ok(());
        }
        chunk.skip(4)?;
        string(&mut chunk)?;
        let mut keys = Vec::new();
        for _ in 0..count {
            let frame = chunk.u32()? as usize;
            let left = f64::from(chunk.i32()?);
            let top = f64::from(chunk.i32()?);
            let width = chunk.u32()?;
            chunk.skip(if flags & NINE_PATCH == 0 { 4 } else { 20 })?;
            let pivot = (left + f64::from(chunk.i32()?), top + f64::from(chunk.i32()?));
            // A slice with no width is hidden from that frame on.
            keys.push(SliceKey { frame, pivot: (width > 0).then_some(pivot) });
        }
        self.slices.push(keys);
        Ok(())
    }

    fn read_tileset(&mut self, mut chunk: Bytes<'a>) -> Result<()> {
        const LINKS_A_FILE: u32 = 1;
        const HAS_TILES: u32 = 2;
        let id = chunk.u32()?;
        let flags = chunk.u32()?;
        let count = chunk.u32()?;
        let tile_size = size(&mut chunk)?;
        check_size(tile_size.0.into(), tile_size.1.into()).context("a tile")?;
        chunk.skip(16)?;
        string(&mut chunk)?;
        chunk.skip(if flags & LINKS_A_FILE == 0 { 0 } else { 8 })?;
        let mut data = None;
        if flags & HAS_TILES != 0 {
            let length = chunk.u32()?;
            data = Some(chunk.take(length as usize)?);
        }
        self.tilesets.insert(id, Tileset { tile_size, count, data });
        Ok(())
    }
}

fn read_icc_profile<'a>(mut chunk: Bytes<'a>) -> Result<Option<&'a [u8]>> {
    const EMBEDDED: u16 = 2;
    if chunk.u16()? != EMBEDDED {
        return Ok(None);
    }
    chunk.skip(14)?;
    let length = chunk.u32()?;
    chunk.take(length as usize).map(Some)
}

fn read_tile_format(chunk: &mut Bytes<'_>) -> Result<TileFormat> {
    let bits = chunk.u16()?;
    ensure!(matches!(bits, 8 | 16 | 32), "the file is damaged: a tile cannot have {bits} bits");
    let format = TileFormat {
        bytes: usize::from(bits / 8),
        id: chunk.u32()?,
        flip_x: chunk.u32()?,
        flip_y: chunk.u32()?,
        flip_diagonal: chunk.u32()?,
    };
    chunk.skip(10)?;
    Ok(format)
}

/// No pixel can refer to an entry past the first 256, so those are left out.
fn set_entry(palette: &mut Palette, index: usize, color: Color) {
    if index < 256 {
        palette.resize(palette.len().max(index + 1), Color::BLACK);
        palette[index] = color;
    }
}

fn read_palette(mut chunk: Bytes<'_>, palette: &mut Palette) -> Result<()> {
    const HAS_NAME: u16 = 1;
    palette.resize((chunk.u32()? as usize).min(256), Color::BLACK);
    let changed = chunk.u32()?..=chunk.u32()?;
    chunk.skip(8)?;
    for index in changed {
        let flags = chunk.u16()?;
        set_entry(palette, index as usize, chunk.array()?.into());
        if flags & HAS_NAME != 0 {
            string(&mut chunk)?;
        }
    }
    Ok(())
}

/// `brightest` is the highest level of a channel.
fn read_old_palette(mut chunk: Bytes<'_>, brightest: u8, palette: &mut Palette) -> Result<()> {
    let widened = |level: u8| if brightest == 255 { level } else { level << 2 | level >> 4 };
    let mut index = 0;
    for _ in 0..chunk.u16()? {
        index += usize::from(chunk.u8()?);
        // A count of 0 stands for 256.
        for _ in 0..=chunk.u8()?.wrapping_sub(1) {
            let [r, g, b] = chunk.array()?.map(widened);
            set_entry(palette, index, Color::new(r, g, b, 255));
            index += 1;
        }
    }
    Ok(())
}
