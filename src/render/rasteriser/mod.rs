//! Finds the exact area of each pixel that lies inside some contours.
//!
//! 1. `steps` walks along the contours in straight steps of under a pixel.
//! 2. `deltas` finds how much more of each pixel a step winds round than of the pixel to its left: that pixel's cell.
//!    So short a step changes three cells in each of two rows, whatever its direction. There is nothing to sort and
//!    nothing to decide, and sixteen steps are worked out at once.
//! 3. `cells` adds those up, and then sums each row from the left. It visits only the blocks that a step touched,
//!    since nothing changes between them.
//!
//! The cells are whole numbers, so the order of the steps does not matter, and what a contour adds to a row on its way
//! down it takes off exactly on its way up.

mod cells;
mod deltas;
mod points;
mod steps;
#[cfg(test)]
mod tests;

use std::cell::Cell;
use std::ops::RangeInclusive;
use std::sync::Arc;

use fearless_simd::{Level, Simd, dispatch};
use kurbo::{Affine, BezPath, Rect};

use crate::pixels::Area;
use cells::Cells;
use steps::Stepper;

/// An area is rasterised in slabs of rows. In a small one the cells stay in the processor's cache, but each slab goes
/// through all the segments again, so there are more pixels to a slab where there are more of those.
const SLAB_PIXELS: RangeInclusive<usize> = 1 << 19..=1 << 21;
const SLAB_PIXELS_A_SEGMENT: usize = 32;
/// Within this many rows, `f32` holds a step's height exactly.
const MOST_SLAB_ROWS: u32 = 1024;

/// Contours to fill, each of which is taken as closed.
pub struct Contours {
    pub path: Arc<BezPath>,
    /// To the pixels of the area.
    pub transform: Affine,
    /// Holds them, in those pixels.
    pub reach: Rect,
}

#[derive(Clone, Copy)]
pub struct FillRule {
    pub even_odd: bool,
    /// Without it, a pixel is filled if its centre is inside. A threshold on coverage would notch a thin frame's corners.
    pub antialias: bool,
}

/// The coverage of eight by four pixels, and of the run of like columns to its right.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Block {
    pub x: u16,
    pub y: u16,
    /// For how many more pixels the last column repeats.
    pub run: u16,
    /// A byte for each row, the top one lowest.
    pub columns: [u32; Self::WIDTH],
}

impl Block {
    pub const WIDTH: usize = 8;
    pub const HEIGHT: usize = 4;

    /// With its run.
    #[inline]
    pub fn area(&self) -> Area {
        let x0 = i32::from(self.x);
        let y0 = i32::from(self.y);
        Area { x0, y0, x1: x0 + Self::WIDTH as i32 + i32::from(self.run), y1: y0 + Self::HEIGHT as i32 }
    }

    /// The coverage of a pixel of the block or its run.
    #[inline]
    pub fn coverage(&self, column: usize, row: usize) -> u8 {
        self.columns[column.min(Self::WIDTH - 1)].to_le_bytes()[row]
    }
}

/// The blocks of an area that starts at the origin, row by row. The last may overhang it. No side may pass 32,768.
pub fn rasterise(all: &[Contours], width: u32, height: u32, rule: FillRule) -> Vec<Block> {
    rasterise_at(Level::new(), all, width, height, rule)
}

fn rasterise_at(level: Level, all: &[Contours], width: u32, height: u32, rule: FillRule) -> Vec<Block> {
    thread_local!(static CELLS: Cell<Option<Cells>> = const { Cell::new(None) });
    if width == 0 || height == 0 {
        return Vec::new();
    }
    // Taken out meanwhile, so that a panic cannot leave cells that are not empty.
    let mut cells = CELLS.take().unwrap_or_else(Cells::new);
    let mut blocks = Vec::new();
    let segments = all.iter().map(|contours| contours.path.elements().len()).max().unwrap_or(0);
    let slab_pixels = segments.saturating_mul(SLAB_PIXELS_A_SEGMENT).clamp(*SLAB_PIXELS.start(), *SLAB_PIXELS.end());
    let slab_rows = (slab_pixels as u32 / width).clamp(1, MOST_SLAB_ROWS).next_multiple_of(Block::HEIGHT as u32);
    for top in (0..height).step_by(slab_rows as usize) {
        let rows = slab_rows.min(height - top);
        cells.begin(width, rows, rule);
        let slab = Rect::new(0.0, top.into(), width.into(), (top + rows).into());
        dispatch!(level, simd => add_contours(simd, all, slab, &mut cells));
        dispatch!(level, simd => cells.take_blocks(simd, top as u16, &mut blocks));
    }
    CELLS.set(Some(cells));
    blocks
}

#[inline(always)]
fn add_contours<S: Simd>(simd: S, all: &[Contours], slab: Rect, cells: &mut Cells) {
    let down = f64::from(Cells::ROWS_ABOVE) - slab.y0;
    let mut stepper = Stepper::new(simd, cells);
    for contours in all.iter().filter(|contours| contours.reach.overlaps(slab)) {
        stepper.add_path(&contours.path, contours.transform.then_translate((0.0, down).into()));
    }
    stepper.flush();
}
