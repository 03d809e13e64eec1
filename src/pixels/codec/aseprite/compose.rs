//! Lays the cels of a frame over each other.

use anyhow::{Context, Result, ensure};
use flate2::bufread::ZlibDecoder;
use rustc_hash::FxHashMap;

use super::document::{Cel, Depth, Document, Layer, TileFormat, Tileset};
use crate::budget::{Budget, Charge};
use crate::bytes::{Bytes, unpack};
use crate::diagnostic::excerpt;
use crate::pixels::image::Storage;
use crate::pixels::{Area, Color, Image, check_size, mul255};

/// The most pixels in all the cels that are drawn. Linked cels let a small file ask for any number.
const MAX_DRAWN_PIXELS: u64 = 1 << 30;

pub struct Composer<'a> {
    document: &'a Document<'a>,
    /// The pixels of each tile set that a layer shows.
    tiles: FxHashMap<u32, Vec<u8>>,
    budget: &'a Budget,
    _charge: Charge,
}

impl<'a> Composer<'a> {
    /// Fails unless the first `frame_count` frames are within the limits, and fit the budget together.
    pub fn new(document: &'a Document<'a>, frame_count: usize, budget: &'a Budget) -> Result<Self> {
        let canvas_pixels = u64::from(document.size.0) * u64::from(document.size.1);
        let mut charge = budget.charge(frame_count.saturating_mul(4 * canvas_pixels as usize))?;
        let groups = document.layers.iter().filter(|layer| layer.is_group && document.composes_groups).count();
        let mut drawn = (groups * frame_count) as u64 * canvas_pixels;
        let mut tiles = FxHashMap::default();
        for (&index, cel) in document.frames[..frame_count].iter().flat_map(|frame| &frame.cels) {
            let layer = &document.layers[index];
            if !layer.is_shown {
                continue;
            }
            let (width, height) = size_in_pixels(document, layer, cel).with_context(|| named(layer))?;
            drawn += u64::from(width) * u64::from(height);
            if let Some(id) = layer.tileset.filter(|id| cel.content.tiles.is_some() && !tiles.contains_key(id)) {
                let pixels = unpack_tiles(tileset(document, layer)?, document.depth, &mut charge);
                tiles.insert(id, pixels.with_context(|| format!("the tile set of {}", named(layer)))?);
            }
        }
        ensure!(drawn <= MAX_DRAWN_PIXELS, "its cels have more than the limit of {MAX_DRAWN_PIXELS} pixels in all");
        Ok(Self { document, tiles, budget, _charge: charge })
    }

    pub fn colors(&self, frame: usize) -> Result<Image> {
        let (width, height) = self.document.size;
        Ok(Image::from_storage(width, height, Storage::Rgba(self.group_colors(frame, None)?)))
    }

    /// A frame of an indexed sprite, with its palette. An index cannot be blended, so each replaces what is under it.
    pub fn indices(&self, frame: usize) -> Result<Image> {
        let document = self.document;
        ensure!(document.depth == Depth::Indexed, "it has no palette of indices: its colour mode is not Indexed");
        let (width, height) = document.size;
        let mut indices = vec![document.clear_index; width as usize * height as usize];
        for (layer, cel) in self.in_drawing_order(frame, |_| true) {
            let Some(cel) = cel else { continue };
            self.for_each_pixel(&document.layers[layer], cel, |at, pixel| {
                if pixel[0] != document.clear_index || document.layers[layer].is_background {
                    indices[at] = pixel[0];
                }
            })?;
        }
        let mut palette = document.frames[frame].palette.to_vec();
        let highest = indices.iter().fold(document.clear_index, |highest, &index| highest.max(index));
        palette.resize(palette.len().max(usize::from(highest) + 1), Color::TRANSPARENT);
        if !document.layers.iter().any(|layer| layer.is_background && layer.is_shown) {
            palette[usize::from(document.clear_index)].a = 0;
        }
        Ok(Image::from_storage(width, height, Storage::Indexed { indices, palette }))
    }

    /// The shown layers that are chosen, each with its cel. Only a group has none.
    fn in_drawing_order(&self, frame: usize, is_chosen: impl Fn(&Layer) -> bool) -> Vec<(usize, Option<&Cel<'a>>)> {
        let Document { layers, frames, composes_groups, .. } = self.document;
        let mut members: Vec<_> = frames[frame].cels.iter().map(|(&layer, cel)| (layer, Some(cel))).collect();
        if *composes_groups {
            members.extend((0..layers.len()).filter(|&layer| layers[layer].is_group).map(|layer| (layer, None)));
        }
        members.retain(|&(layer, _)| layers[layer].is_shown && is_chosen(&layers[layer]));
        members.sort_by_key(|&(layer, cel)| {
            let z_index = cel.map_or(0, |cel| cel.z_index);
            (!layers[layer].is_background, layer as i64 + i64::from(z_index), z_index)
        });
        members
    }

    /// The straight pixels of a group, or with `None` of the whole sprite.
    fn group_colors(&self, frame: usize, group: Option<usize>) -> Result<Vec<u32>> {
        let document = self.document;
        let mut canvas = vec![0; document.size.0 as usize * document.size.1 as usize];
        let is_member = |layer: &Layer| !document.composes_groups || layer.parent == group;
        for (index, cel) in self.in_drawing_order(frame, is_member) {
            let layer = &document.layers[index];
            let mode = if document.depth == Depth::Grey { layer.mode.for_greys() } else { layer.mode };
            let opacity = mul255(layer.opacity, cel.map_or(255, |cel| cel.opacity));
            let lay = |under: &mut u32, color: Color| {
                *under = mode.blend(Color::from_bits(*under), color, opacity).to_bits();
            };
            let Some(cel) = cel else {
                let _charge = self.budget.charge(size_of_val(&canvas[..]))?;
                let picture = self.group_colors(frame, Some(index))?;
                canvas.iter_mut().zip(picture).for_each(|(under, pixel)| lay(under, Color::from_bits(pixel)));
                continue;
            };
            let palette = &document.frames[frame].palette;
            self.for_each_pixel(layer, cel, |at, pixel| match *pixel {
                [index] if index == document.clear_index && !layer.is_background => {}
                [index] => lay(&mut canvas[at], palette.get(usize::from(index)).copied().unwrap_or_default()),
                [grey, alpha] => lay(&mut canvas[at], Color::new(grey, grey, grey, alpha)),
                _ => lay(&mut canvas[at], Color::new(pixel[0], pixel[1], pixel[2], pixel[3])),
            })?;
        }
        Ok(canvas)
    }

    /// Calls `visit` with the place on the canvas, and the bytes, of each of a cel's pixels that lies on it.
    fn for_each_pixel(&self, layer: &Layer, cel: &Cel<'_>, mut visit: impl FnMut(usize, &[u8])) -> Result<()> {
        let document = self.document;
        let content = cel.content;
        let depth = document.depth as usize;
        let columns = content.size.0 as usize;
        let length = columns * content.size.1 as usize * content.tiles.map_or(depth, |format| format.bytes);
        let _charge = self.budget.charge(length)?;
        let data = match content.is_compressed {
            true => unpack(ZlibDecoder::new(content.data), length),
            false => Bytes(content.data).take(length).map(Vec::from),
        };
        let data = data.with_context(|| named(layer))?;
        let tiles = match content.tiles.zip(layer.tileset) {
            Some((format, id)) => Some((format, tileset(document, layer)?, &self.tiles[&id])),
            None => None,
        };

        let (width, height) = size_in_pixels(document, layer, cel)?;
        let shown = Area::new(cel.x, cel.y, width, height).intersect(Area::of_size(document.size.0, document.size.1));
        for y in shown.y0..shown.y1 {
            for x in shown.x0..shown.x1 {
                let across = (x - cel.x) as usize;
                let down = (y - cel.y) as usize;
                let pixel = match tiles {
                    None => Some(&data[(down * columns + across) * depth..][..depth]),
                    Some((format, tileset, pixels)) => tile_pixel(&data, columns, format, tileset, (across, down))
                        .map(|at| &pixels[at * depth..][..depth]),
                };
                if let Some(pixel) = pixel {
                    visit(y as usize * document.size.0 as usize + x as usize, pixel);
                }
            }
        }
        Ok(())
    }
}

fn named(layer: &Layer) -> String {
    format!("layer '{}'", excerpt(&layer.name))
}

fn tileset<'a>(document: &'a Document<'_>, layer: &Layer) -> Result<&'a Tileset<'a>> {
    layer.tileset.and_then(|id| document.tilesets.get(&id)).context("the file is damaged: its tile set is not there")
}

fn size_in_pixels(document: &Document<'_>, layer: &Layer, cel: &Cel<'_>) -> Result<(u32, u32)> {
    let unit = if cel.content.tiles.is_some() { tileset(document, layer)?.tile_size } else { (1, 1) };
    let width = cel.content.size.0 * unit.0;
    let height = cel.content.size.1 * unit.1;
    check_size(width.max(1).into(), height.max(1).into())?;
    Ok((width, height))
}

fn unpack_tiles(tileset: &Tileset<'_>, depth: Depth, charge: &mut Charge) -> Result<Vec<u8>> {
    let data = tileset.data.context("its tiles are in another file; embed them in the sprite")?;
    let (width, height) = tileset.tile_size;
    let length = (tileset.count as usize).saturating_mul(width as usize * height as usize * depth as usize);
    charge.grow(length)?;
    unpack(ZlibDecoder::new(data), length)
}

/// Which pixel of the tile set shows at a place in a cel of tiles, if any.
fn tile_pixel(
    numbers: &[u8],
    columns: usize,
    format: TileFormat,
    tileset: &Tileset<'_>,
    (across, down): (usize, usize),
) -> Option<usize> {
    let (width, height) = (tileset.tile_size.0 as usize, tileset.tile_size.1 as usize);
    let bytes = &numbers[(down / height * columns + across / width) * format.bytes..][..format.bytes];
    let number = bytes.iter().rev().fold(0, |number, &byte| number << 8 | u32::from(byte));
    let mut x = if number & format.flip_x == 0 { across % width } else { width - 1 - across % width };
    let mut y = if number & format.flip_y == 0 { down % height } else { height - 1 - down % height };
    if number & format.flip_diagonal != 0 {
        std::mem::swap(&mut x, &mut y);
    }
    let id = number & format.id;
    (id < tileset.count && x < width && y < height).then(|| (id as usize * height + y) * width + x)
}
