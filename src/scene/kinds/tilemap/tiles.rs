//! The item of a tile layer, or of an image layer that repeats.
//!
//! The tiles in sight become one batch of sprites. Its region is rounded out to a coarse grid, so it serves for many
//! frames of scrolling, and its cost does not depend on the size of the map.
//!
//! On the pixel grid the batch is drawn as it is. Anywhere else it is first drawn into one picture, on the map's own
//! pixels, and that is scaled or turned. Tiles that were filtered one by one would let the background through wherever
//! two of them meet along a slope.

use std::collections::hash_map::Entry;
use std::ops::Range;
use std::sync::Arc;

use anyhow::{Context, Result};
use kurbo::{Affine, Point, Rect, Vec2};
use rustc_hash::FxHashMap;

use super::repeats::repeats;
use super::view::LayerView;
use crate::budget::Charge;
use crate::display::{Draw, Item, Shared, Source, Sprite, Sprites};
use crate::motion::Timing;
use crate::pixels::{Area, Color, MAX_SIDE, Texture};
use crate::render::render_area;
use crate::resources::Deferred;
use crate::scene::Place;
use crate::scene::walk::{Cost, Walker};
use crate::tiled::Tiles;

/// The side of the squares that a region is made of, in the pixels of its picture.
const REGION_STEP: f64 = 64.0;
/// How many pixels around the ones in sight a filtered picture reads.
const FILTER_MARGIN: f64 = 4.0;
/// A picture with more pixels is drawn at half the size.
const MAX_PICTURE_PIXELS: f64 = (1 << 25) as f64;
/// Looking at this many cells counts as one step of the walk.
const CELLS_A_STEP: u64 = 8;

/// What a layer repeats over its plane.
#[derive(Clone, Copy)]
pub enum Pattern<'a> {
    Tiles(&'a Tiles),
    /// With whether it repeats along x and along y.
    Image(&'a Arc<Texture>, [bool; 2]),
}

/// The batch of a region.
pub struct Batch {
    key: BatchKey,
    /// The seconds for which no animated tile in it changes.
    lasts: Range<f64>,
    /// Placed from the region's corner.
    sprites: Shared<Sprites>,
    /// The part of the region that they cover, from its corner.
    covered: Rect,
    picture: Option<Shared<Deferred>>,
    cost: Cost,
    _charge: Charge,
}

#[derive(Clone, Copy, PartialEq)]
struct BatchKey {
    region: Rect,
    /// The map's pixels to one of the picture: a power of two.
    reduction: f64,
    tint: Color,
    wraps: bool,
}

/// `kept` is the layer's last batch.
pub fn draw(
    walker: &mut Walker<'_>,
    view: LayerView<'_>,
    pattern: Pattern<'_>,
    kept: &mut Option<Batch>,
    place: Place,
) -> Result<Option<Item>> {
    let Some(key) = key_for(view, pattern) else { return Ok(None) };
    let now = walker.scene.now + Timing::SLACK;
    let batch = match kept.take().filter(|batch| batch.key == key && batch.lasts.contains(&now)) {
        Some(batch) => {
            walker.count_cached(batch.cost)?;
            kept.insert(batch)
        }
        None => kept.insert(gather(walker, view, pattern, key, now)?),
    };
    if batch.covered.is_zero_area() {
        return Ok(None);
    }

    let transform = view.transform.pre_translate(key.region.origin().to_vec2());
    let [a, b, c, d, x, y] = transform.as_coeffs();
    let is_on_grid = !view.smooth || (x.fract() == 0.0 && y.fract() == 0.0);
    if [a, b, c, d] == [1.0, 0.0, 0.0, 1.0] && view.zoom == 1.0 && is_on_grid {
        return Ok(Some(Item::new(0, transform, Draw::Sprites(batch.sprites.clone()))));
    }
    let area = Area::around(batch.covered.scale_from_origin(key.reduction.recip()));
    let sprites = &batch.sprites;
    let picture = batch.picture.get_or_insert_with(|| {
        let items = [Item::new(0, Affine::scale(key.reduction.recip()), Draw::Sprites(sprites.clone()))];
        let budget = &walker.scene.resources.budget;
        let make = move || Ok(render_area(&items, area));
        Shared::new(Deferred::new(budget, (area.width(), area.height()), place.locator(), make))
    });
    let draw = Draw::Image { source: Source::Deferred(picture.clone()), tint: Color::WHITE, smooth: view.smooth };
    Ok(Some(Item::new(0, transform.pre_scale(key.reduction).pre_translate(area.to_rect().origin().to_vec2()), draw)))
}

/// `None` if nothing of the layer is in sight.
fn key_for(view: LayerView<'_>, pattern: Pattern<'_>) -> Option<BatchKey> {
    let mut reduction = (-view.zoom.log2()).floor().clamp(0.0, 30.0).exp2();
    let mut needed = view.region.inflate(FILTER_MARGIN * reduction, FILTER_MARGIN * reduction);
    if let (Pattern::Tiles(tiles), false) = (pattern, view.wraps) {
        needed = needed.intersect(view.map.reach_of(tiles));
    }
    if needed.is_zero_area() || !needed.area().is_finite() {
        return None;
    }
    let is_too_large = |reduction: f64| {
        let size = needed.size() / reduction;
        size.area() > MAX_PICTURE_PIXELS || size.max_side() > MAX_SIDE as f64 - 2.0 * REGION_STEP
    };
    while is_too_large(reduction) {
        reduction *= 2.0;
    }
    let step = REGION_STEP * reduction;
    let region = needed.scale_from_origin(step.recip()).expand().scale_from_origin(step);
    Some(BatchKey { region, reduction, tint: view.tint, wraps: view.wraps })
}

fn gather(
    walker: &mut Walker<'_>,
    view: LayerView<'_>,
    pattern: Pattern<'_>,
    key: BatchKey,
    now: f64,
) -> Result<Batch> {
    let map = view.map;
    let budget = &walker.scene.resources.budget;
    let cost_before = walker.cost;
    let mut builder = Builder { key, cells: Vec::new(), sprites: Vec::new(), covered: None };
    let mut lasts = f64::NEG_INFINITY..f64::INFINITY;
    match pattern {
        Pattern::Tiles(tiles) => {
            let near = map.cells_in(key.region);
            let cells = if view.wraps { near } else { near.intersect(tiles.extent) };
            walker.count_steps((cells.pixel_count() / CELLS_A_STEP).min(u32::MAX.into()) as usize)?;
            budget.admit(cells.pixel_count() as usize * (size_of::<(Point, u32)>() + size_of::<Sprite>()))?;
            let placed = map.placed(tiles, cells, key.region, view.wraps);
            builder.sprites.reserve_exact(placed.len());
            let mut known = FxHashMap::default();
            for (corner, id) in placed {
                let (cell, middle, degrees) = match known.entry(id) {
                    Entry::Occupied(entry) => *entry.get(),
                    Entry::Vacant(entry) => {
                        let picture = map.tilesets.picture(map.tilesets.animated(id, now, &mut lasts), &map.grid)?;
                        *entry.insert((builder.add_cell(picture.texture)?, picture.middle, picture.degrees))
                    }
                };
                builder.add(cell, corner + middle, degrees);
            }
        }
        Pattern::Image(texture, [along_x, along_y]) => {
            let size = texture.size();
            let [across, down] = map.grid.periods(map.cells).map(|period| view.wraps.then_some(period));
            let periods = [
                along_x.then_some(Vec2::new(size.width, 0.0)).or(across),
                along_y.then_some(Vec2::new(0.0, size.height)).or(down),
            ];
            let cell = builder.add_cell(texture.clone())?;
            for shift in repeats(walker, size.to_rect(), key.region, periods)? {
                builder.add(cell, size.to_rect().center() + shift, 0.0);
            }
        }
    }

    let Builder { cells, sprites, covered, .. } = builder;
    // Where a picture is reduced, square tiles are averaged. Others are not, since that would open seams between them.
    let smooth = key.reduction > 1.0 && view.smooth && map.is_orthogonal();
    Ok(Batch {
        key,
        lasts,
        _charge: budget.charge(size_of_val(&sprites[..]))?,
        sprites: Shared::new(Sprites::new(cells, sprites, smooth)),
        covered: covered.unwrap_or_default().intersect(key.region.size().to_rect()),
        picture: None,
        cost: walker.cost.since(cost_before),
    })
}

struct Builder {
    key: BatchKey,
    cells: Vec<(Shared<Texture>, Vec2)>,
    sprites: Vec<Sprite>,
    covered: Option<Rect>,
}

impl Builder {
    fn add_cell(&mut self, texture: Arc<Texture>) -> Result<u16> {
        let cell = self.cells.len().try_into().ok().context("a layer shows more than 65536 different tiles at once")?;
        let middle = texture.size().to_vec2() / 2.0;
        self.cells.push((texture.into(), middle));
        Ok(cell)
    }

    #[inline]
    fn add(&mut self, cell: u16, middle: Point, degrees: f64) {
        let middle = middle - self.key.region.origin().to_vec2();
        let half = self.cells[usize::from(cell)].1;
        let reach = if degrees == 0.0 { half } else { Vec2::splat(half.hypot()) };
        let bounds = Rect::from_points(middle - reach, middle + reach);
        self.covered = Some(self.covered.map_or(bounds, |covered| covered.union(bounds)));
        let tint = self.key.tint;
        self.sprites.push(Sprite {
            x: middle.x as f32,
            y: middle.y as f32,
            degrees: degrees as f32,
            cell,
            tint,
            ..Sprite::PLAIN
        });
    }
}
