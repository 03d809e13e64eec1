//! Pictures that are laid over each other, on tiles that exist only where something was drawn.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use kurbo::Vec2;

use super::period::Period;
use super::viewpoint::Viewpoint;
use crate::budget::{Budget, Charge};
use crate::display::{Draw, Item, touched};
use crate::pixels::{Area, Surface};
use crate::render::render_area_at;

/// A tile's width and height.
pub const SIDE: usize = 64;
/// A picture is drawn in blocks of at most this many tiles across and down, so that its memory is bounded.
const BLOCK_TILES: i32 = 32;

/// Tiles are sorted by row, and then by column.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct TilePlace {
    pub row: i32,
    pub column: i32,
}

impl TilePlace {
    pub fn area(self) -> Area {
        Area::new(self.column * SIDE as i32, self.row * SIDE as i32, SIDE as u32, SIDE as u32)
    }

    fn within(area: Area) -> impl Iterator<Item = Self> {
        let tile = |pixel: i32| pixel.div_euclid(SIDE as i32);
        let rows = (tile(area.y0)..=tile(area.y1 - 1)).filter(move |_| !area.is_empty());
        rows.flat_map(move |row| (tile(area.x0)..=tile(area.x1 - 1)).map(move |column| Self { row, column }))
    }
}

pub struct Tile {
    /// Premultiplied, and not faded.
    pub colors: Vec<u32>,
    /// The frame that each pixel was drawn on, counted from the period's first. Where several pictures show in a
    /// pixel, it is their mean, weighted by how much each shows. A lasting tile has none.
    pub births: Vec<f32>,
}

pub struct Canvas {
    pub period: Period,
    /// Pixels to a unit, across and down.
    pub resolution: Vec2,
    pub tiles: BTreeMap<TilePlace, Tile>,
    charge: Charge,
}

impl Canvas {
    pub fn new(period: Period, resolution: Vec2, budget: &Budget) -> Result<Self> {
        Ok(Self { period, resolution, tiles: BTreeMap::new(), charge: budget.charge(size_of::<Self>())? })
    }

    pub fn add(&mut self, items: &[Item], viewpoint: Viewpoint, frame: f64) -> Result<()> {
        let mut places = BTreeSet::new();
        find_tiles(items, viewpoint.kept_area(), &mut places);
        let block = |place: &TilePlace| (place.row.div_euclid(BLOCK_TILES), place.column.div_euclid(BLOCK_TILES));
        let mut places: Vec<TilePlace> = places.into_iter().collect();
        places.sort_by_key(block);
        let birth = (frame - self.period.first) as f32;
        for places in places.chunk_by(|a, b| block(a) == block(b)) {
            let area = places.iter().fold(Area::EMPTY, |all, place| all.union(place.area()));
            let picture = render_area_at(items, area, viewpoint.scale);
            for &place in places {
                self.add_to_tile(place, &picture, place.area().translate(-area.x0, -area.y0), birth)?;
            }
        }
        Ok(())
    }

    /// Lays a `part` of a picture over a tile.
    fn add_to_tile(&mut self, place: TilePlace, picture: &Surface, part: Area, birth: f32) -> Result<()> {
        let rows = (part.y0..part.y1).map(|y| &picture.row(y as u32)[part.x0 as usize..][..SIDE]);
        let mut rows = rows.enumerate().filter(|(_, row)| !is_clear(row)).peekable();
        if rows.peek().is_some() && !self.tiles.contains_key(&place) {
            let births = if self.period.is_lasting() { Vec::new() } else { vec![0.0; SIDE * SIDE] };
            let tile = Tile { colors: vec![0; SIDE * SIDE], births };
            self.charge.grow(size_of_val(&tile.colors[..]) + size_of_val(&tile.births[..]))?;
            self.tiles.insert(place, tile);
        }
        if let Some(tile) = self.tiles.get_mut(&place) {
            rows.for_each(|(y, row)| tile.add_row(y, row, birth));
        }
        Ok(())
    }
}

impl Tile {
    fn add_row(&mut self, y: usize, row: &[u32], birth: f32) {
        let colors = &mut self.colors[y * SIDE..][..SIDE];
        for (color, &new) in colors.iter_mut().zip(row) {
            *color = new.wrapping_add(scaled(*color, 255 - alpha(new)));
        }
        let Some(births) = self.births.get_mut(y * SIDE..(y + 1) * SIDE) else { return };
        for ((mean, &color), &new) in births.iter_mut().zip(&*colors).zip(row) {
            let share = f32::from(alpha(new) as u8) / f32::from((alpha(color) as u8).max(1));
            *mean += (birth - *mean) * share;
        }
    }
}

/// Adds the tiles of an area that the items may touch.
fn find_tiles(items: &[Item], area: Area, places: &mut BTreeSet<TilePlace>) {
    for item in items.iter().filter(|item| item.opacity > 0 && item.bounds.overlaps(area)) {
        if let Some(members) = item.gathered() {
            find_tiles(members, area, places);
        } else if let Draw::Sprites(batch) = &item.draw {
            for (texture, placement) in batch.sprites.iter().map(|sprite| batch.placed(sprite)) {
                let bounds = (item.transform * placement).transform_rect_bbox(texture.size().to_rect());
                places.extend(TilePlace::within(touched(bounds, 1.0).intersect(area)));
            }
        } else {
            places.extend(TilePlace::within(item.bounds.intersect(area)));
        }
    }
}

#[inline]
pub fn is_clear(row: &[u32]) -> bool {
    row.iter().fold(0, |all, pixel| all | pixel) == 0
}

#[inline]
pub fn alpha(pixel: u32) -> u32 {
    pixel >> 24
}

/// Each channel times `factor` / 255, rounded.
#[inline]
pub fn scaled(pixel: u32, factor: u32) -> u32 {
    const EVEN_BYTES: u32 = 0x00ff_00ff;
    let two_channels = |channels: u32| {
        let product = (channels & EVEN_BYTES) * factor + 0x0080_0080;
        (product + (product >> 8 & EVEN_BYTES)) >> 8 & EVEN_BYTES
    };
    two_channels(pixel) | two_channels(pixel >> 8) << 8
}
