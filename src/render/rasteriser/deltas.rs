//! What steps add to the cells that they pass.

use fearless_simd::{Simd, f32x16, i32x16, prelude::*};

use super::Block;
use super::points::{LANES, Points};

/// The sum of the cells where a whole pixel is wound round once.
pub const WHOLE: i32 = 4096;
/// Where a pixel is tested without antialiasing: just short of its centre, so that a line one pixel wide along y = 10
/// lights row 10.
const CENTRE: f32 = 0.499;

/// The bits of a block's mark: a step's cells start in it, and reach into the next block, the one below, or both.
pub const TOUCHED: u8 = 1;
pub const REACHES_RIGHT: u8 = 2;
pub const REACHES_DOWN: u8 = 4;
pub const REACHES_BOTH: u8 = 8;

/// What sixteen steps add to the cells.
#[derive(Clone, Copy)]
pub struct Deltas {
    /// The index of the top left of each step's cells.
    pub cell: [i32; LANES],
    /// The index of that cell's block, and its mark.
    pub block: [i32; LANES],
    pub mark: [i32; LANES],
    /// For the upper and the lower row, step by step, the amounts for three cells and a 0.
    pub amounts: [[i32; 4 * LANES]; 2],
}

impl Deltas {
    pub const NONE: Self = Self { cell: [0; LANES], block: [0; LANES], mark: [0; LANES], amounts: [[0; 4 * LANES]; 2] };

    /// Becomes those of the steps from the point `first` on, in cells that are `blocks_across` wide.
    #[inline(always)]
    pub fn find<S: Simd>(&mut self, simd: S, points: &Points, first: usize, blocks_across: usize, antialias: bool) {
        let steps = Steps::load(simd, points, first);
        steps.place(blocks_across as i32, self);
        let [upper, lower] = if antialias { steps.areas() } else { steps.crossings() };
        store_by_step(upper, &mut self.amounts[0]);
        store_by_step(lower, &mut self.amounts[1]);
    }
}

/// Sixteen steps, each measured from the top left corner of its own cells.
struct Steps<S: Simd> {
    column: i32x16<S>,
    row: i32x16<S>,
    /// The x of the upper and of the lower end, from 0 to 2.
    upper_x: f32x16<S>,
    lower_x: f32x16<S>,
    /// Their y, in whole numbers of which [`WHOLE`] make a pixel.
    upper_y: f32x16<S>,
    lower_y: f32x16<S>,
    /// 1 for a step down, and -1 for a step up.
    direction: f32x16<S>,
}

impl<S: Simd> Steps<S> {
    #[inline(always)]
    fn load(simd: S, points: &Points, first: usize) -> Self {
        let from_x = f32x16::from_slice(simd, &points.xs[first..][..LANES]);
        let to_x = f32x16::from_slice(simd, &points.xs[first + 1..][..LANES]);
        let from_y = (f32x16::from_slice(simd, &points.ys[first..][..LANES]) * WHOLE as f32).round_ties_even();
        let to_y = (f32x16::from_slice(simd, &points.ys[first + 1..][..LANES]) * WHOLE as f32).round_ties_even();
        // The step from a gap is made level.
        let from_y = from_x.simd_eq(Points::GAP).select(to_y, from_y);
        let is_down = from_y.simd_lt(to_y);
        let left = from_x.min(to_x).max(0.0).floor();
        let top = (from_y.min(to_y) * (1.0 / WHOLE as f32)).floor();
        Self {
            column: left.to_int(),
            row: top.to_int(),
            upper_x: is_down.select(from_x, to_x) - left,
            lower_x: is_down.select(to_x, from_x) - left,
            upper_y: from_y.min(to_y) - top * WHOLE as f32,
            lower_y: from_y.max(to_y) - top * WHOLE as f32,
            direction: is_down.select(f32x16::splat(simd, 1.0), f32x16::splat(simd, -1.0)),
        }
    }

    #[inline(always)]
    fn place(&self, blocks_across: i32, deltas: &mut Deltas) {
        let (width, height) = (Block::WIDTH as i32, Block::HEIGHT as i32);
        deltas.cell = (self.row * (blocks_across * width) + self.column).to_array();
        deltas.block = ((self.row >> height.ilog2()) * blocks_across + (self.column >> width.ilog2())).to_array();
        let right = (self.column & (width - 1)).simd_ge(width - 2).to_vector();
        let down = (self.row & (height - 1)).simd_eq(height - 1).to_vector();
        let reaches = right & i32::from(REACHES_RIGHT) | down & i32::from(REACHES_DOWN);
        deltas.mark = (reaches | right & down & i32::from(REACHES_BOTH) | i32::from(TOUCHED)).to_array();
    }

    /// The amounts by which the areas to the right of each step differ from pixel to pixel, in each row.
    #[inline(always)]
    fn areas(&self) -> [Amounts<S>; 2] {
        // A narrower step counts as upright, since its slope would magnify rounding.
        const LEAST_WIDTH: f32 = 1.0 / 1024.0;
        let zero = f32x16::splat(self.column.simd, 0.0);
        let height = self.lower_y - self.upper_y;
        let upper_height = self.lower_y.min(WHOLE as f32) - self.upper_y;
        let width = self.lower_x - self.upper_x;
        let is_upright = width.abs().simd_lt(LEAST_WIDTH);
        let half_slope = is_upright.select(zero, height * self.direction / (width + width));
        // Where it starts, changes rows and ends, from the border between its first pixel and its second.
        let start = self.upper_x - 1.0;
        let middle = start + width * (upper_height / height.max(1.0));
        let end = start + width;
        let upright_x = is_upright.select(start, zero);
        [
            areas_in_row([start, middle], half_slope, upright_x, upper_height * self.direction),
            areas_in_row([middle, end], half_slope, upright_x, (height - upper_height) * self.direction),
        ]
    }

    /// The same where only the pixels' centres count.
    #[inline(always)]
    fn crossings(&self) -> [Amounts<S>; 2] {
        [self.crossing_at(CENTRE), self.crossing_at(1.0 + CENTRE)]
    }

    #[inline(always)]
    fn crossing_at(&self, rows: f32) -> Amounts<S> {
        let none = i32x16::splat(self.column.simd, 0);
        let y = f32x16::splat(none.simd, rows * WHOLE as f32);
        let crosses = self.upper_y.simd_le(y) & self.lower_y.simd_gt(y);
        let amount = crosses.select((self.direction * WHOLE as f32).to_int::<i32x16<S>>(), none);
        let share = (y - self.upper_y) / (self.lower_y - self.upper_y).max(1.0);
        let x = self.upper_x + (self.lower_x - self.upper_x) * share;
        let first = x.simd_le(CENTRE).select(amount, none);
        let third = x.simd_gt(1.0 + CENTRE).select(amount, none);
        [first, amount - first - third, third]
    }
}

/// What sixteen steps add to the first, the second and the third of their cells in one row.
type Amounts<S> = [i32x16<S>; 3];

/// Shares out the `height` of the part of a step that lies in one row, from x = `from` to `to`, among three cells.
///
/// The first gets the area between the step and x = 0 on the left of that border, and the third the same on its right.
/// Each of those is the difference of two triangles or, for a step that has an `upright_x` and no slope, a rectangle.
#[inline(always)]
fn areas_in_row<S: Simd>(
    [from, to]: [f32x16<S>; 2],
    half_slope: f32x16<S>,
    upright_x: f32x16<S>,
    height: f32x16<S>,
) -> Amounts<S> {
    let left = (from.min(0.0) * from.min(0.0) - to.min(0.0) * to.min(0.0)) * half_slope;
    let first: i32x16<S> = (left - upright_x * height).to_int();
    let third: i32x16<S> = ((to.max(0.0) * to.max(0.0) - from.max(0.0) * from.max(0.0)) * half_slope).to_int();
    [first, height.to_int::<i32x16<S>>() - first - third, third]
}

#[inline(always)]
fn store_by_step<S: Simd>([first, second, third]: Amounts<S>, into: &mut [i32; 4 * LANES]) {
    let (even_low, even_high) = first.interleave(third);
    let (odd_low, odd_high) = second.interleave(i32x16::splat(first.simd, 0));
    let (a, b) = even_low.interleave(odd_low);
    let (c, d) = even_high.interleave(odd_high);
    for (four, into) in [a, b, c, d].into_iter().zip(into.as_chunks_mut().0) {
        four.store_array(into);
    }
}
