//! How much of each pixel an outline covers.
//!
//! An outline is rasterised about its own origin, at its position within a pixel, so the result serves wherever
//! it moves by whole pixels. Only one that is much larger than the viewport is cut to it.

use std::ops::Range;
use std::sync::Arc;

use kurbo::{Affine, Vec2};
use smallvec::{SmallVec, smallvec};

use super::cache::{Cache, Recipe};
use super::contours::contours;
use super::rasteriser::{Block, FillRule, rasterise};
use crate::display::{Outline, Shared, Trace, axis_scales, touched};
use crate::pixels::Area;

/// Positions are rounded to this many steps a pixel, which is as fine as eight bits of coverage can show.
const SUBPIXELS: f64 = 256.0;

type RowStarts = SmallVec<[u32; 12]>;

pub struct Coverage {
    pub area: Area,
    /// Row by row, from the area's corner.
    blocks: Vec<Block>,
    /// Where each row of blocks starts, and then where the last ends.
    row_starts: RowStarts,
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
            let bytes = coverage.blocks.capacity() * size_of::<Block>() + size_of_val(&coverage.row_starts[..]);
            cache.put(outline, recipe, Arc::new(coverage), bytes)
        });
        (coverage, offset)
    }

    fn new(outline: &Shared<Outline>, transform: Affine, antialias: bool, area: Area, cache: &Cache) -> Self {
        let transform = transform.then_translate(-area.to_rect().origin().to_vec2());
        let contours = contours(outline, transform, area.to_rect().size().to_rect(), cache);
        let scales = axis_scales(transform);
        // Once its overhang is under half a pixel's diagonal, it has to fill every pixel that it touches.
        let fills_touched = outline.is_backing && scales.x.min(scales.y) < 0.75;
        let rule = FillRule { even_odd: outline.trace == Trace::EvenOdd, antialias: antialias || fills_touched };
        let mut blocks = rasterise(&contours, area.width(), area.height(), rule);
        if fills_touched {
            for column in blocks.iter_mut().flat_map(|block| &mut block.columns) {
                *column = u32::from_le_bytes(column.to_le_bytes().map(|share| if share > 0 { 255 } else { 0 }));
            }
        }
        let mut row_starts: RowStarts =
            smallvec![blocks.len() as u32; (area.height() as usize).div_ceil(Block::HEIGHT) + 1];
        for (index, block) in blocks.iter().enumerate().rev() {
            row_starts[usize::from(block.y) / Block::HEIGHT] = index as u32;
        }
        for row in (1..row_starts.len()).rev() {
            row_starts[row - 1] = row_starts[row - 1].min(row_starts[row]);
        }
        Self { area, blocks, row_starts }
    }

    /// The blocks that have a part in some rows of the area, which are counted from its top.
    #[inline]
    pub fn blocks_in(&self, rows: Range<i32>) -> &[Block] {
        let first = self.row_starts[rows.start as usize / Block::HEIGHT];
        let end = self.row_starts[(rows.end as usize).div_ceil(Block::HEIGHT)];
        &self.blocks[first as usize..end as usize]
    }
}
