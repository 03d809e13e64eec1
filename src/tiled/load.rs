//! From a map's file to a [`TileMap`].

use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use kurbo::{Point, Rect, Vec2};
use rustc_hash::FxHashSet;

use super::file::{LayerFile, MapFile, ObjectFile, TileData};
use super::grid::Grid;
use super::map::{Layer, LayerContent, TileMap};
use super::objects::{Templates, TileObject, describe, snapped};
use super::source::{MapReader, color};
use super::tiles::{MAX_COORDINATE, MAX_TILES, Tiles, decode};
use super::tilesets::{FLAGS, Tileset, Tilesets};
use crate::diagnostic::{choose, excerpt, unknown};
use crate::pixels::{Area, Blend, Color};
use crate::reference::Reader;

const MAX_GROUP_DEPTH: usize = 48;
/// The most cells in all the layers. Empty ones take no memory, but take time to unpack.
const MAX_TILES_IN_ALL: u64 = 4 * MAX_TILES;
/// The greatest offset or parallax factor.
const MAX_NUMBER: f64 = 1e9;
/// About what is kept of a layer or an object.
const BYTES_PER_ENTRY: usize = 2048;

/// Reads a `.tmx` or `.tmj` file, with its tile sets, templates and images.
pub fn load_map(reader: &Reader, name: &Path) -> Result<TileMap> {
    let mut files = MapReader::new(reader)?;
    let file = files.parse(name)?;
    build(file, name, files).map_err(|fault| anyhow!("{}: {fault:#}", reader.shown(name)))
}

fn build(file: MapFile, name: &Path, mut files: MapReader<'_>) -> Result<TileMap> {
    let grid = Grid::of(&file)?;
    let size = (file.width, file.height);
    let fixed_cells = (!file.infinite).then(|| checked_cells(0, 0, size)).transpose()?;
    ensure!(
        fixed_cells.is_none_or(|cells| !cells.is_empty()),
        "a map has at least 1x1 tiles, not {}x{}",
        size.0,
        size.1
    );
    let sets = file.tilesets.into_iter().map(|entry| Tileset::load(entry, name, &mut files)).collect::<Result<_>>()?;
    let mut loader = Loader {
        name,
        tilesets: Tilesets::new(sets, files.reader.budget),
        files,
        grid,
        fixed_cells,
        templates: Templates::default(),
        checked_ids: FxHashSet::default(),
        cell_count: 0,
        filled_cells: Area::EMPTY,
        offsets: Rect::ZERO,
        objects: Vec::new(),
    };
    let layers = loader.layers(file.layers, Vec2::ZERO, 0)?;

    let Loader { grid, tilesets, files, filled_cells, offsets, objects, .. } = loader;
    let cells = fixed_cells.unwrap_or(if filled_cells.is_empty() { Area::of_size(1, 1) } else { filled_cells });
    let bounds = if file.infinite { grid.exported_bounds(cells) } else { grid.bounds(cells) };
    let offsets = offsets.expand();
    let picture =
        Rect::new(bounds.x0 + offsets.x0, bounds.y0 + offsets.y0, bounds.x1 + offsets.x1, bounds.y1 + offsets.y1);
    let described = objects
        .into_iter()
        .map(|(object, layer, offset)| describe(object, &layer, offset - picture.origin().to_vec2(), &grid, &tilesets));
    let parallax_origin = Point::new(file.parallaxoriginx, file.parallaxoriginy);
    Ok(TileMap {
        objects: described.collect(),
        tile_reach: tilesets.reach(&grid),
        parallax_origin: (parallax_origin != Point::ZERO).then_some(parallax_origin),
        is_infinite: file.infinite,
        _charge: files.kept,
        grid,
        tilesets,
        layers,
        cells,
        picture,
    })
}

fn checked_cells(column: i32, row: i32, (width, height): (u32, u32)) -> Result<Area> {
    let limit = MAX_COORDINATE as u32;
    ensure!(
        u64::from(width) * u64::from(height) <= MAX_TILES && width.max(height) <= limit,
        "{width}x{height} tiles is too large: the limit is {MAX_TILES} in a layer"
    );
    ensure!(
        column.unsigned_abs().max(row.unsigned_abs()) <= limit,
        "a chunk is more than {limit} tiles from the origin"
    );
    Ok(Area::new(column, row, width, height))
}

struct Loader<'a, 'r> {
    name: &'a Path,
    files: MapReader<'r>,
    grid: Grid,
    tilesets: Tilesets,
    /// `None` for an infinite map.
    fixed_cells: Option<Area>,
    templates: Templates,
    checked_ids: FxHashSet<u32>,
    cell_count: u64,
    filled_cells: Area,
    /// Around the offset of every layer, and no offset.
    offsets: Rect,
    /// Each with its layer's name and offset.
    objects: Vec<(ObjectFile, Rc<str>, Vec2)>,
}

impl Loader<'_, '_> {
    fn layers(&mut self, files: Vec<LayerFile>, outer_offset: Vec2, depth: usize) -> Result<Vec<Rc<Layer>>> {
        ensure!(depth <= MAX_GROUP_DEPTH, "its groups are nested more than {MAX_GROUP_DEPTH} deep");
        let load = |file: LayerFile| {
            let named = format!("layer '{}'", excerpt(&file.name));
            self.layer(file, outer_offset, depth).map(Rc::new).context(named)
        };
        files.into_iter().map(load).collect()
    }

    fn layer(&mut self, mut file: LayerFile, outer_offset: Vec2, depth: usize) -> Result<Layer> {
        self.files.kept.grow(BYTES_PER_ENTRY * (1 + file.objects.len()))?;
        // Old files have an image layer's offset as its position.
        let position = if file.kind == "imagelayer" { Vec2::new(file.x, file.y) } else { Vec2::ZERO };
        let offset = Vec2::new(file.offsetx.unwrap_or(position.x), file.offsety.unwrap_or(position.y));
        let parallax = Vec2::new(file.parallaxx.unwrap_or(1.0), file.parallaxy.unwrap_or(1.0));
        ensure!(offset.hypot().max(parallax.hypot()) <= MAX_NUMBER, "its offset or parallax is over {MAX_NUMBER:e}");
        let total_offset = outer_offset + offset;
        if file.kind != "group" {
            self.offsets = self.offsets.union_pt(total_offset.to_point());
        }
        let content = match file.kind.as_str() {
            "tilelayer" => LayerContent::Tiles(self.tiles(&file)?),
            "imagelayer" => self.image(&file)?,
            "objectgroup" => LayerContent::Objects(self.objects(&mut file, total_offset)?),
            "group" => LayerContent::Group(self.layers(file.layers, total_offset, depth + 1)?),
            other => bail!(unknown("type", other, ["tilelayer", "imagelayer", "objectgroup", "group"])),
        };
        Ok(Layer {
            name: file.name,
            is_visible: file.visible.unwrap_or(true),
            opacity: file.opacity.unwrap_or(1.0).clamp(0.0, 1.0),
            offset: snapped(total_offset) - snapped(outer_offset),
            parallax,
            tint: file.tintcolor.as_deref().map_or(Ok(Color::WHITE), color)?,
            blend: choose("blend mode", &file.mode.as_deref().unwrap_or("normal").replace('-', "_"), &Blend::NAMES)?,
            content,
        })
    }

    fn tiles(&mut self, file: &LayerFile) -> Result<Tiles> {
        let mut tiles = Tiles::new(self.files.reader.budget)?;
        // A layer of an infinite map that has no chunks still has its element for them.
        let is_blank =
            |data: &TileData| self.fixed_cells.is_none() && matches!(data, TileData::Ids(ids) if ids.is_empty());
        if let Some(data) = file.data.as_ref().filter(|data| !is_blank(data)) {
            let whole = self.fixed_cells.unwrap_or_default();
            let size = (file.width.unwrap_or(whole.width()), file.height.unwrap_or(whole.height()));
            self.fill(&mut tiles, checked_cells(0, 0, size)?, data, file)?;
        }
        for chunk in &file.chunks {
            let cells = checked_cells(chunk.x, chunk.y, (chunk.width, chunk.height))?;
            let filled = self.fill(&mut tiles, cells, &chunk.data, file);
            filled.with_context(|| format!("the chunk at ({}, {})", chunk.x, chunk.y))?;
        }
        self.filled_cells = self.filled_cells.union(tiles.extent);
        Ok(tiles)
    }

    fn fill(&mut self, tiles: &mut Tiles, cells: Area, data: &TileData, file: &LayerFile) -> Result<()> {
        self.cell_count += cells.pixel_count();
        ensure!(self.cell_count <= MAX_TILES_IN_ALL, "the map has more than the limit of {MAX_TILES_IN_ALL} tiles");
        let count = cells.pixel_count() as usize;
        // The bytes, and the ids that are made of them.
        let _charge = self.files.reader.budget.charge(8 * count)?;
        let ids = decode(data, file, count)?;
        for (row, ids) in (cells.y0..).zip(ids.chunks(cells.width().max(1) as usize)) {
            for (column, &id) in (cells.x0..).zip(ids).filter(|&(_, id)| id & !FLAGS != 0) {
                if self.checked_ids.insert(id) {
                    self.tilesets.check(id).with_context(|| format!("column {column}, row {row}"))?;
                }
                tiles.set(column, row, id)?;
            }
        }
        Ok(())
    }

    fn image(&mut self, file: &LayerFile) -> Result<LayerContent> {
        let Some(reference) = file.image.as_deref().filter(|name| !name.is_empty()) else {
            return Ok(LayerContent::Group(Vec::new()));
        };
        let image = self.files.image(self.name, reference, file.transparentcolor.as_deref())?;
        let texture = (**image).clone().into_texture(self.files.reader.budget)?;
        Ok(LayerContent::Image(Arc::new(texture), [file.repeatx, file.repeaty]))
    }

    /// Notes all of a layer's objects, and gives those that are drawn.
    fn objects(&mut self, file: &mut LayerFile, offset: Vec2) -> Result<Vec<TileObject>> {
        let layer: Rc<str> = file.name.as_str().into();
        let mut drawn = Vec::new();
        for object in std::mem::take(&mut file.objects) {
            let named = format!("object {}", object.id);
            let completed = self.templates.complete(object, self.name, &mut self.tilesets, &mut self.files);
            let object = completed.context(named.clone())?;
            // A template's or a tile's properties are copied to each of its objects.
            let points = object.polygon.as_ref().or(object.polyline.as_ref()).map_or(0, Vec::len);
            let text = object.text.as_ref().map_or(0, |text| text.text.len());
            self.files.kept.grow(8 * object.properties.to_string().len() + 256 * points + text)?;
            if let Some(id) = object.gid.filter(|_| object.visible != Some(false)) {
                let tile = TileObject::of(&object, id, offset - snapped(offset), &self.grid, &self.tilesets);
                drawn.push((object.y, tile.context(named)?));
            }
            self.objects.push((object, layer.clone(), offset));
        }
        if file.draworder.as_deref() != Some("index") {
            drawn.sort_by(|a, b| a.0.total_cmp(&b.0));
        }
        Ok(drawn.into_iter().map(|(_, object)| object).collect())
    }
}
