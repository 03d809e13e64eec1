//! How much of each pixel an outline covers.
//!
//! An outline is rasterised about its own origin, at its position within a pixel, so the result serves wherever
//! it moves by whole pixels. Only one that is much larger than the viewport is cut to it.

use std::ops::Range;
use std::sync::Arc;

use kurbo::{Affine, BezPath, Vec2};

use super::cache::{Cache, Recipe};
use super::rasteriser::{Contours, FillRule, Tile, rasterise};
use crate::display::{Outline, Shared, Trace, axis_scales, touched};
use crate::pixels::Area;

/// How far, in pixels, the border of a stroke may stray from where it should be.
const TOLERANCE: f64 = 0.06;
/// Positions are rounded to this many steps a pixel, which is as fine as eight bits of coverage can show.
const SUBPIXELS: f64 = 256.0;

pub struct Coverage {
    pub area: Area,
    /// Row by row, from the area's corner.
    tiles: Vec<Tile>,
    /// Where each row of tiles starts, and then where the last ends.
    row_starts: Vec<u32>,
}

impl Coverage {
    /// The coverage of `outline`, and the offset that takes its area to the target.
    pub fn of(
        outline: &Shared<Outline>,
        transform: Affine,
        antialias: bool,
        viewport: Area,
        cache: &Cache,
    ) -> (Arc<Self>, (i32, i32)) {
        let place = (transform.translation() * SUBPIXELS).round() / SUBPIXELS;
        let whole = if place.hypot() < f64::from(Area::REACH / 2) { place.floor() } else { Vec2::ZERO };
        let local = transform.with_translation(place - whole);
        let offset = (whole.x as i32, whole.y as i32);
        let mut area = touched(local.transform_rect_bbox(outline.reach), 0.0);
        let limit = |side: u32| (side * 2).clamp(1024, 32_000);
        if area.width() > limit(viewport.width()) || area.height() > limit(viewport.height()) {
            // The rasteriser bends an edge in the last pixel before it leaves the area.
            area = area.intersect(viewport.inflate(1).translate(-offset.0, -offset.1));
        }
        let recipe = Recipe::Coverage { transform: local.as_coeffs().map(f64::to_bits), area, antialias };
        let coverage = cache.get(outline, recipe).unwrap_or_else(|| {
            let coverage = Self::new(outline, local, antialias, area, cache);
            let bytes = coverage.tiles.capacity() * size_of::<Tile>() + size_of_val(&coverage.row_starts[..]);
            cache.put(outline, recipe, Arc::new(coverage), bytes)
        });
        (coverage, offset)
    }

    fn new(outline: &Shared<Outline>, transform: Affine, antialias: bool, area: Area, cache: &Cache) -> Self {
        let transform = transform.then_translate(-area.to_rect().origin().to_vec2());
        let path = border(outline, transform, cache);
        let contours = [Contours { path, transform, reach: transform.transform_rect_bbox(outline.reach) }];
        let scales = axis_scales(transform);
        // Once its overhang is under half a pixel's diagonal, it has to fill every pixel that it touches.
        let fills_touched = outline.is_backing && scales.x.min(scales.y) < 0.75;
        let rule = FillRule { even_odd: outline.trace == Trace::EvenOdd, antialias: antialias || fills_touched };
        let mut tiles = rasterise(&contours, area.width(), area.height(), rule);
        if fills_touched {
            for column in tiles.iter_mut().flat_map(|tile| &mut tile.columns) {
                *column = u32::from_le_bytes(column.to_le_bytes().map(|share| if share > 0 { 255 } else { 0 }));
            }
        }
        let mut row_starts = vec![tiles.len() as u32; (area.height() as usize).div_ceil(Tile::HEIGHT) + 1];
        for (index, tile) in tiles.iter().enumerate().rev() {
            row_starts[usize::from(tile.y) / Tile::HEIGHT] = index as u32;
        }
        for row in (1..row_starts.len()).rev() {
            row_starts[row - 1] = row_starts[row - 1].min(row_starts[row]);
        }
        Self { area, tiles, row_starts }
    }

    /// The tiles that have a part in some rows of the area, which are counted from its top.
    #[inline]
    pub fn tiles_in(&self, rows: Range<i32>) -> &[Tile] {
        let first = self.row_starts[rows.start as usize / Tile::HEIGHT];
        let end = self.row_starts[(rows.end as usize).div_ceil(Tile::HEIGHT)];
        &self.tiles[first as usize..end as usize]
    }
}

/// The outline's border in its own space, fine enough for how much `transform` magnifies it.
fn border(outline: &Shared<Outline>, transform: Affine, cache: &Cache) -> Arc<BezPath> {
    if !matches!(outline.trace, Trace::Stroke(_)) {
        return outline.path.to_arc();
    }
    let magnification = (transform.spectral_norm() * 0.99).log2().ceil().clamp(-20.0, 40.0) as i32;
    let recipe = Recipe::Border { magnification };
    cache.get(outline, recipe).unwrap_or_else(|| {
        let border = outline.border(TOLERANCE / 2f64.powi(magnification));
        cache.put(outline, recipe, border.to_arc(), size_of_val(border.elements()))
    })
}
