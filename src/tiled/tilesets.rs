//! A map's tile sets: the picture, the animation and the properties that an id stands for.

use std::cell::RefCell;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use kurbo::{Rect, Size, Vec2};
use rustc_hash::FxHashMap;

use super::file::{TileFile, TilesetFile};
use super::grid::{Grid, Orientation};
use super::source::MapReader;
use crate::budget::{Budget, Charged};
use crate::diagnostic::{choose, excerpt};
use crate::pixels::{Area, Blit, BlitMode, Flip, Image, Texture, check_size};

pub const FLIP_X: u32 = 1 << 31;
pub const FLIP_Y: u32 = 1 << 30;
/// On a hexagonal map it turns a tile by 60 degrees instead.
const FLIP_DIAGONAL: u32 = 1 << 29;
const TURN_120: u32 = 1 << 28;
pub const FLAGS: u32 = FLIP_X | FLIP_Y | FLIP_DIAGONAL | TURN_120;
/// About what is kept of a tile that has an image, an animation or properties of its own.
const BYTES_PER_TILE: usize = 512;

/// The point of a tile object's box that is at its position, as fractions.
const ALIGNMENTS: [(&str, Option<(f64, f64)>); 10] = [
    ("unspecified", None),
    ("topleft", Some((0.0, 0.0))),
    ("top", Some((0.5, 0.0))),
    ("topright", Some((1.0, 0.0))),
    ("left", Some((0.0, 0.5))),
    ("center", Some((0.5, 0.5))),
    ("right", Some((1.0, 0.5))),
    ("bottomleft", Some((0.0, 1.0))),
    ("bottom", Some((0.5, 1.0))),
    ("bottomright", Some((1.0, 1.0))),
];

pub struct Tileset {
    /// The id of its first tile in the map.
    pub first_id: u32,
    /// The file that it is in, if that is not the map.
    pub file: Option<PathBuf>,
    /// How far its tiles are drawn from where they stand.
    pub offset: Vec2,
    pub alignment: Option<(f64, f64)>,
    /// Whether a tile that is drawn at another size keeps its shape.
    pub keeps_shape: bool,
    /// Whether a layer draws its tiles at the size of a cell.
    fills_cells: bool,
    /// The image that its tiles are cut from, unless each has its own.
    page: Option<Page>,
    images: FxHashMap<u32, (Rc<Charged<Image>>, Area)>,
    /// The tiles that the file says something about.
    described: FxHashMap<u32, TileFile>,
}

struct Page {
    image: Rc<Charged<Image>>,
    /// That of the first tile.
    first: Area,
    step: (u32, u32),
    columns: u32,
    rows: u32,
}

impl Tileset {
    /// `entry` is in the file `from`.
    pub fn load(entry: TilesetFile, from: &Path, reader: &mut MapReader<'_>) -> Result<Self> {
        let first_id = entry.firstgid;
        let file = entry.source.as_ref().map(|source| reader.reader.resolve(from, source));
        let content = file.as_ref().map_or(Ok(entry), |file| reader.parse(file))?;
        let name = format!("tile set '{}'", excerpt(&content.name));
        let tileset = Self::of(content, file.as_deref().unwrap_or(from), reader).context(name)?;
        Ok(Self { first_id, file, ..tileset })
    }

    fn of(file: TilesetFile, from: &Path, reader: &mut MapReader<'_>) -> Result<Self> {
        reader.kept.grow(BYTES_PER_TILE * (1 + file.tiles.len()))?;
        let mut images = FxHashMap::default();
        for tile in &file.tiles {
            let Some(name) = tile.image.as_deref().filter(|name| !name.is_empty()) else { continue };
            let image = reader.image(from, name, None)?;
            let side = |given: Option<u32>, whole: u32| given.filter(|&side| side > 0).unwrap_or(whole);
            let area = Area::new(tile.x, tile.y, side(tile.width, image.width()), side(tile.height, image.height()));
            let area = area.intersect(image.area());
            ensure!(!area.is_empty(), "tile {} lies outside its image", tile.id);
            images.insert(tile.id, (image, area));
        }
        let page = file.image.as_deref().filter(|name| !name.is_empty());
        let page = page.map(|name| reader.image(from, name, file.transparentcolor.as_deref())).transpose()?;
        let alignment = file.objectalignment.as_deref().unwrap_or("unspecified");
        Ok(Self {
            first_id: 0,
            file: None,
            offset: Vec2::new(file.tileoffset.x, file.tileoffset.y).trunc(),
            alignment: choose("object alignment", alignment, &ALIGNMENTS)?,
            keeps_shape: file.fillmode.as_deref() == Some("preserve-aspect-fit"),
            fills_cells: file.tilerendersize.as_deref() == Some("grid"),
            page: page.map(|image| Page::of(image, &file)).transpose()?,
            images,
            described: file.tiles.into_iter().map(|tile| (tile.id, tile)).collect(),
        })
    }

    /// A tile's image, and its area in that.
    fn part(&self, tile: u32) -> Option<(&Image, Area)> {
        let Some(page) = &self.page else { return self.images.get(&tile).map(|(image, area)| (&***image, *area)) };
        let row = tile.checked_div(page.columns).filter(|&row| row < page.rows)?;
        let area = page.first.translate((tile % page.columns * page.step.0) as i32, (row * page.step.1) as i32);
        Some((&page.image, area))
    }

    /// What a tile of one size is magnified by, to be drawn at another.
    pub fn scale(&self, own: Size, shown: Size) -> Vec2 {
        let scale = Vec2::new(shown.width / own.width, shown.height / own.height);
        if self.keeps_shape { Vec2::splat(scale.x.min(scale.y)) } else { scale }
    }
}

impl Page {
    fn of(image: Rc<Charged<Image>>, file: &TilesetFile) -> Result<Self> {
        check_size(file.tilewidth.into(), file.tileheight.into()).context("its tiles")?;
        let step = (file.tilewidth.saturating_add(file.spacing), file.tileheight.saturating_add(file.spacing));
        let count = |side: u32, tile: u32, step: u32| {
            side.checked_sub(tile.saturating_add(file.margin)).map_or(0, |rest| rest / step + 1)
        };
        Ok(Self {
            columns: count(image.width(), file.tilewidth, step.0),
            rows: count(image.height(), file.tileheight, step.1),
            first: Area::new(file.margin as i32, file.margin as i32, file.tilewidth, file.tileheight),
            step,
            image,
        })
    }
}

/// A tile as a layer shows it.
#[derive(Clone)]
pub struct TilePicture {
    /// Mirrored and stretched already, so that it can be copied to the frame as it is.
    pub texture: Arc<Texture>,
    /// From the corner of its cell to its middle.
    pub middle: Vec2,
    pub degrees: f64,
}

pub struct Tilesets {
    /// By their first ids.
    sets: Vec<Tileset>,
    /// By the id with its flags, and by the size that it is stretched to.
    textures: RefCell<FxHashMap<(u32, u32, u32), Arc<Texture>>>,
    budget: Budget,
}

impl Tilesets {
    pub fn new(mut sets: Vec<Tileset>, budget: &Budget) -> Self {
        sets.sort_by_key(|set| set.first_id);
        Self { sets, textures: RefCell::default(), budget: budget.clone() }
    }

    /// The first id of the tile set that is in a file. One that the map does not list is added.
    pub fn first_id_of(&mut self, entry: TilesetFile, from: &Path, reader: &mut MapReader<'_>) -> Result<u32> {
        let file = entry.source.as_ref().map(|source| reader.reader.resolve(from, source));
        let file = file.as_deref().map(without_detours);
        if let Some(known) =
            self.sets.iter().find(|set| file.is_some() && set.file.as_deref().map(without_detours) == file)
        {
            return Ok(known.first_id);
        }
        let past = |set: &Tileset| {
            let count = set.page.as_ref().map_or(0, |page| page.columns * page.rows);
            set.first_id.saturating_add(set.described.keys().fold(count, |count, id| count.max(id.saturating_add(1))))
        };
        let firstgid = self.sets.last().map_or(1, past);
        self.sets.push(Tileset::load(TilesetFile { firstgid, ..entry }, from, reader)?);
        Ok(firstgid)
    }

    /// The tile set of an id, and the tile's number in that.
    pub fn find(&self, id: u32) -> Result<(&Tileset, u32)> {
        let id = id & !FLAGS;
        let set = self.sets[..self.sets.partition_point(|set| set.first_id <= id)].last();
        let found = set.map(|set| (set, id - set.first_id)).filter(|(set, tile)| set.part(*tile).is_some());
        found.with_context(|| format!("no tile set has a tile {id}"))
    }

    /// What the file says about a tile.
    pub fn description(&self, id: u32) -> Option<&TileFile> {
        self.find(id).ok().and_then(|(set, tile)| set.described.get(&tile))
    }

    fn part(&self, id: u32) -> Result<(&Tileset, &Image, Area)> {
        let (set, tile) = self.find(id)?;
        set.part(tile).map(|(image, area)| (set, image, area)).context("the tile has no image")
    }

    pub fn size(&self, id: u32) -> Result<Size> {
        Ok(self.part(id)?.2.to_rect().size())
    }

    /// Fails unless an id, and each frame of its animation, has a picture.
    pub fn check(&self, id: u32) -> Result<()> {
        let (set, tile) = self.find(id)?;
        for frame in set.described.get(&tile).iter().flat_map(|tile| &tile.animation) {
            let shown = frame.tileid;
            ensure!(set.part(shown).is_some(), "the animation of tile {tile} shows tile {shown}, which its set lacks");
        }
        Ok(())
    }

    /// The id that shows in place of `id` at a time. Narrows `lasts` to the seconds for which it does.
    pub fn animated(&self, id: u32, seconds: f64, lasts: &mut Range<f64>) -> u32 {
        let Some(tile) = self.description(id).filter(|tile| !tile.animation.is_empty()) else { return id };
        let round: f64 = tile.animation.iter().map(|frame| f64::from(frame.duration)).sum();
        // A frame of no duration holds for good, as in Tiled.
        let ends = tile.animation.iter().any(|frame| frame.duration == 0);
        let now = seconds * 1000.0;
        let mut start = if ends { 0.0 } else { (now / round).floor() * round };
        for (number, frame) in (1..).zip(&tile.animation) {
            let end = if frame.duration == 0 { f64::INFINITY } else { start + f64::from(frame.duration) };
            if now < end || number == tile.animation.len() {
                *lasts = lasts.start.max(start / 1000.0)..lasts.end.min(end / 1000.0);
                return id - tile.id + frame.tileid;
            }
            start = end;
        }
        id
    }

    /// A tile as it is in its image, whatever its flags.
    pub fn plain_texture(&self, id: u32) -> Result<Arc<Texture>> {
        self.texture(id & !FLAGS, Flip::default(), self.size(id)?)
    }

    fn texture(&self, id: u32, flip: Flip, size: Size) -> Result<Arc<Texture>> {
        let key = (id, size.width as u32, size.height as u32);
        if let Some(known) = self.textures.borrow().get(&key) {
            return Ok(known.clone());
        }
        let (_, image, area) = self.part(id)?;
        self.budget.admit(4 * (area.pixel_count() as usize + size.area() as usize))?;
        let mut picture = image.flipped_part(area, flip);
        if picture.area().to_rect().size() != size {
            let mut stretched = Image::new(key.1, key.2)?;
            let blit = Blit { w: Some(key.1), h: Some(key.2), mode: BlitMode::Copy, smooth: false, ..Blit::default() };
            stretched.blit(Some(&picture), &blit)?;
            picture = stretched;
        }
        let texture = Arc::new(picture.into_texture(&self.budget)?);
        self.textures.borrow_mut().insert(key, texture.clone());
        Ok(texture)
    }

    pub fn picture(&self, id: u32, grid: &Grid) -> Result<TilePicture> {
        let (set, _, area) = self.part(id)?;
        let own = area.to_rect().size();
        let mut frame = if set.fills_cells { grid.cell_size } else { own };
        let scale = set.scale(own, frame);
        let mut size = Size::new(own.width * scale.x, own.height * scale.y).round().max(Size::new(1.0, 1.0));
        let has = |flag: u32| id & flag != 0;
        let is_hexagonal = grid.orientation == Orientation::Hexagonal;
        let flip = Flip { diagonal: has(FLIP_DIAGONAL) && !is_hexagonal, x: has(FLIP_X), y: has(FLIP_Y) };
        if flip.diagonal {
            frame = Size::new(frame.height, frame.width);
            size = Size::new(size.height, size.width);
        }
        let turn = |flag: u32, degrees: f64| if is_hexagonal && has(flag) { degrees } else { 0.0 };
        let offset = Vec2::new(set.offset.x * scale.x, set.offset.y * scale.y);
        let top_left = (Vec2::new(frame.width - size.width, -frame.height - size.height) / 2.0 + offset).round();
        Ok(TilePicture {
            texture: self.texture(id, flip, size)?,
            middle: top_left + size.to_vec2() / 2.0,
            degrees: turn(FLIP_DIAGONAL, 60.0) + turn(TURN_120, 120.0),
        })
    }

    /// What any tile of a layer can cover, about the corner of its cell.
    pub fn reach(&self, grid: &Grid) -> Rect {
        let of_set = |set: &Tileset| {
            let areas = set.page.iter().map(|page| page.first).chain(set.images.values().map(|(_, area)| *area));
            let longest = f64::from(areas.map(|area| area.width().max(area.height())).max().unwrap_or(1));
            let side = if set.fills_cells { grid.cell_size.max_side() } else { longest };
            let magnified = if set.fills_cells { side } else { 1.0 };
            let turned = if grid.orientation == Orientation::Hexagonal { side / 4.0 } else { 0.0 };
            let upright = Rect::new(0.0, -side, side, 0.0);
            upright.union(upright + set.offset * magnified).inflate(turned, turned)
        };
        self.sets.iter().map(of_set).fold(Rect::ZERO, |all, one| all.union(one))
    }
}

/// A path in which no `..` follows the name of a folder, so that two references to one file are equal.
fn without_detours(path: &Path) -> PathBuf {
    let mut direct = PathBuf::new();
    for part in path.components().map(|part| part.as_os_str()).filter(|part| *part != ".") {
        if part == ".." && direct.file_name().is_some() {
            direct.pop();
        } else {
            direct.push(part);
        }
    }
    direct
}
