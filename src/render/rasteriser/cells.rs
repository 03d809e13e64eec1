//! The cells that steps are added to, and their sums as blocks.

use fearless_simd::{Simd, f32x8, i32x4, i32x8, prelude::*, u8x64, u32x8};
use kurbo::Rect;

use super::{Block, FillRule};

pub const LANES: usize = 8;
/// The sum of the cells where a whole pixel is wound round once.
const WHOLE: i32 = 4096;
/// Where a pixel is tested without antialiasing: just short of its centre, so that a line one pixel wide along y = 10
/// lights row 10.
const CENTRE: f32 = 0.499;

/// The bits of a block's mark: a step's cells start in it, and reach into the next block, the one below, or both.
const TOUCHED: u8 = 1;
const REACHES_RIGHT: u8 = 2;
const REACHES_DOWN: u8 = 4;
const REACHES_BOTH: u8 = 8;
const MARKS_AT_ONCE: usize = 64;

/// The ends of the steps that wait to be added. There is a step from each point to the next.
pub struct Points {
    pub xs: Box<[f32; Self::CAPACITY + LANES]>,
    pub ys: Box<[f32; Self::CAPACITY + LANES]>,
    pub count: usize,
}

impl Points {
    pub const CAPACITY: usize = 256;
    /// The x of a point that stands between two contours.
    const GAP: f32 = -1.0;

    #[inline(always)]
    pub fn push(&mut self, x: f32, y: f32) {
        self.xs[self.count] = x;
        self.ys[self.count] = y;
        self.count += 1;
    }

    #[inline(always)]
    pub fn is_in_contour(&self) -> bool {
        self.xs[self.count - 1] != Self::GAP
    }

    /// Whether the last point is also at the height `y`.
    #[inline(always)]
    pub fn is_in_contour_at(&self, y: f32) -> bool {
        self.is_in_contour() && self.ys[self.count - 1] == y
    }

    /// The step to the gap is level, so it adds nothing.
    #[inline(always)]
    pub fn end_contour(&mut self) {
        self.push(Self::GAP, self.ys[self.count - 1]);
    }
}

/// What eight steps add to the cells.
#[derive(Clone, Copy, Default)]
struct Deltas {
    /// The index of the top left of each step's cells.
    cell: [i32; LANES],
    /// The index of that cell's block, and its mark.
    block: [i32; LANES],
    mark: [i32; LANES],
    /// For the upper and the lower row, step by step, the amounts for three cells and a 0.
    amounts: [[i32; 4 * LANES]; 2],
}

/// A slab of pixels, with a margin. All cells and marks are 0 between slabs.
pub struct Cells {
    pub points: Points,
    deltas: Box<[Deltas; Points::CAPACITY / LANES]>,
    /// For each pixel, how much more it is wound round than the one to its left.
    cells: Vec<i32>,
    /// One for each block, after as many empty ones as let the first block look up and to the left.
    marks: Vec<u8>,
    touched: Vec<u32>,
    width: u32,
    rows: u32,
    blocks_across: usize,
    block_count: usize,
    rule: FillRule,
}

impl Cells {
    /// The rows before the slab's first. They and those below it take what is pressed onto the window's edges.
    pub const ROWS_ABOVE: u32 = Block::HEIGHT as u32;

    pub fn new() -> Self {
        let coordinates = || Box::new([0.0; Points::CAPACITY + LANES]);
        Self {
            points: Points { xs: coordinates(), ys: coordinates(), count: 0 },
            deltas: Box::default(),
            cells: Vec::new(),
            marks: Vec::new(),
            touched: Vec::new(),
            width: 0,
            rows: 0,
            blocks_across: 0,
            block_count: 0,
            rule: FillRule { even_odd: false, antialias: true },
        }
    }

    pub fn begin(&mut self, width: u32, rows: u32, rule: FillRule) {
        self.width = width;
        self.rows = rows;
        self.rule = rule;
        // An odd number, so that the cells of a column do not compete for a few lines of the processor's cache.
        self.blocks_across = (width as usize + 4).div_ceil(Block::WIDTH) | 1;
        self.block_count = self.blocks_across * ((Self::ROWS_ABOVE + rows + 3) as usize).div_ceil(Block::HEIGHT);
        let cell_count = self.block_count * Block::WIDTH * Block::HEIGHT;
        if self.cells.len() < cell_count {
            // A new one, of which only the pages that are touched take memory.
            self.cells = vec![0; cell_count.next_power_of_two()];
        }
        self.marks.clear();
        self.marks.resize(self.first_mark() + self.block_count + MARKS_AT_ONCE, 0);
        self.points.count = 0;
        self.points.push(Points::GAP, 0.0);
    }

    #[inline(always)]
    fn first_mark(&self) -> usize {
        self.blocks_across + 1
    }

    /// Where points may lie. A step that is pressed into it is bent, so it reaches a row past the slab.
    #[inline(always)]
    pub fn window(&self) -> Rect {
        Rect::new(0.0, (Self::ROWS_ABOVE - 1).into(), self.width.into(), (Self::ROWS_ABOVE + self.rows + 1).into())
    }

    /// Adds the waiting steps, and keeps the point where the last one ends.
    #[inline(always)]
    pub fn add_steps<S: Simd>(&mut self, simd: S) {
        let steps = self.points.count - 1;
        let stride = self.blocks_across * Block::WIDTH;
        let first_mark = self.first_mark();
        let (last_x, last_y) = (self.points.xs[steps], self.points.ys[steps]);
        // Steps of no length fill the last vector.
        self.points.xs[steps..][..LANES].fill(last_x);
        self.points.ys[steps..][..LANES].fill(last_y);
        let deltas = &mut self.deltas[..steps.div_ceil(LANES)];
        for (index, deltas) in deltas.iter_mut().enumerate() {
            let eight = Steps::load(simd, &self.points, index * LANES);
            eight.place(self.blocks_across as i32, deltas);
            let [upper, lower] = if self.rule.antialias { eight.areas() } else { eight.crossings() };
            store_by_step(upper, &mut deltas.amounts[0]);
            store_by_step(lower, &mut deltas.amounts[1]);
        }
        let cells = &mut self.cells[..];
        let marks = &mut self.marks[first_mark..];
        // Not in their order, since a step would wait for the one before it to write the cells that they share.
        for lane in 0..LANES {
            for deltas in deltas.iter() {
                let cells = &mut cells[deltas.cell[lane] as u32 as usize..][..stride + 4];
                for (row, amounts) in deltas.amounts.iter().enumerate() {
                    let cells = &mut cells[row * stride..][..4];
                    (i32x4::from_slice(simd, cells) + i32x4::from_slice(simd, &amounts[4 * lane..][..4]))
                        .store_slice(cells);
                }
                marks[deltas.block[lane] as u32 as usize] |= deltas.mark[lane] as u8;
            }
        }
        self.points.count = 0;
        self.points.push(last_x, last_y);
    }

    /// Empties the cells into `blocks`. The slab's first row is at `top`.
    #[inline(always)]
    pub fn take_blocks<S: Simd>(&mut self, simd: S, top: u16, blocks: &mut Vec<Block>) {
        self.find_touched(simd);
        blocks.reserve(self.touched.len());
        let across = self.blocks_across as u32;
        let stride = self.blocks_across * Block::WIDTH;
        // Every row sums to 0, so these need no new start for the next.
        let mut windings = [i32x8::splat(simd, 0); Block::HEIGHT];
        for (index, &block) in self.touched.iter().enumerate() {
            let x = block % across * Block::WIDTH as u32;
            let y = block / across * Block::HEIGHT as u32;
            let mut columns = u32x8::splat(simd, 0);
            for (row, winding) in windings.iter_mut().enumerate() {
                let cells = &mut self.cells[(y as usize + row) * stride + x as usize..][..Block::WIDTH];
                let sums = running_sums(i32x8::from_slice(simd, cells)) + *winding;
                cells.fill(0);
                *winding = i32x8::splat(simd, sums[Block::WIDTH - 1]);
                columns |= coverage(sums, self.rule.even_odd) << (8 * row as u32);
            }
            let row = y.wrapping_sub(Self::ROWS_ABOVE);
            let gap = self.touched.get(index + 1).map_or(0, |next| (next - block - 1) * Block::WIDTH as u32);
            let run = if columns[Block::WIDTH - 1] == 0 { 0 } else { gap as u16 };
            let is_shown = (row < self.rows) & columns.simd_ne(0).any_true();
            // Whether a block is empty cannot be predicted, so taking it back is quicker than a branch.
            blocks.push(Block { x: x as u16, y: top.wrapping_add(row as u16), run, columns: columns.to_array() });
            blocks.truncate(blocks.len() - usize::from(!is_shown));
        }
    }

    #[inline(always)]
    fn find_touched<S: Simd>(&mut self, simd: S) {
        self.touched.clear();
        for first in (0..self.block_count).step_by(MARKS_AT_ONCE) {
            let own = self.first_mark() + first;
            let above = own - self.blocks_across;
            let mut marks = u8x64::splat(simd, 0);
            for (start, bit) in
                [(own, TOUCHED), (own - 1, REACHES_RIGHT), (above, REACHES_DOWN), (above - 1, REACHES_BOTH)]
            {
                marks |= u8x64::from_slice(simd, &self.marks[start..][..MARKS_AT_ONCE]) & bit;
            }
            let mut bits = marks.simd_ne(0).to_bitmask();
            while bits != 0 {
                self.touched.push(first as u32 + bits.trailing_zeros());
                bits &= bits - 1;
            }
        }
    }
}

/// Eight steps, each measured from the top left corner of its own cells.
struct Steps<S: Simd> {
    column: i32x8<S>,
    row: i32x8<S>,
    /// The x of the upper and of the lower end, from 0 to 2.
    upper_x: f32x8<S>,
    lower_x: f32x8<S>,
    /// Their y, in whole numbers of which [`WHOLE`] make a pixel.
    upper_y: f32x8<S>,
    lower_y: f32x8<S>,
    /// 1 for a step down, and -1 for a step up.
    direction: f32x8<S>,
}

impl<S: Simd> Steps<S> {
    #[inline(always)]
    fn load(simd: S, points: &Points, first: usize) -> Self {
        let from_x = f32x8::from_slice(simd, &points.xs[first..][..LANES]);
        let to_x = f32x8::from_slice(simd, &points.xs[first + 1..][..LANES]);
        let from_y = (f32x8::from_slice(simd, &points.ys[first..][..LANES]) * WHOLE as f32).round_ties_even();
        let to_y = (f32x8::from_slice(simd, &points.ys[first + 1..][..LANES]) * WHOLE as f32).round_ties_even();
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
            direction: is_down.select(f32x8::splat(simd, 1.0), f32x8::splat(simd, -1.0)),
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
        let zero = f32x8::splat(self.column.simd, 0.0);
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
        let none = i32x8::splat(self.column.simd, 0);
        let y = f32x8::splat(none.simd, rows * WHOLE as f32);
        let crosses = self.upper_y.simd_le(y) & self.lower_y.simd_gt(y);
        let amount = crosses.select((self.direction * WHOLE as f32).to_int::<i32x8<S>>(), none);
        let share = (y - self.upper_y) / (self.lower_y - self.upper_y).max(1.0);
        let x = self.upper_x + (self.lower_x - self.upper_x) * share;
        let first = x.simd_le(CENTRE).select(amount, none);
        let third = x.simd_gt(1.0 + CENTRE).select(amount, none);
        [first, amount - first - third, third]
    }
}

/// What eight steps add to the first, the second and the third of their cells in one row.
type Amounts<S> = [i32x8<S>; 3];

/// Shares out the `height` of the part of a step that lies in one row, from x = `from` to `to`, among three cells.
///
/// The first gets the area between the step and x = 0 on the left of that border, and the third the same on its right.
/// Each of those is the difference of two triangles or, for a step that has an `upright_x` and no slope, a rectangle.
#[inline(always)]
fn areas_in_row<S: Simd>(
    [from, to]: [f32x8<S>; 2],
    half_slope: f32x8<S>,
    upright_x: f32x8<S>,
    height: f32x8<S>,
) -> Amounts<S> {
    let left = (from.min(0.0) * from.min(0.0) - to.min(0.0) * to.min(0.0)) * half_slope;
    let first: i32x8<S> = (left - upright_x * height).to_int();
    let third: i32x8<S> = ((to.max(0.0) * to.max(0.0) - from.max(0.0) * from.max(0.0)) * half_slope).to_int();
    [first, height.to_int::<i32x8<S>>() - first - third, third]
}

#[inline(always)]
fn store_by_step<S: Simd>([first, second, third]: Amounts<S>, into: &mut [i32; 4 * LANES]) {
    let (even_low, even_high) = first.interleave(third);
    let (odd_low, odd_high) = second.interleave(i32x8::splat(first.simd, 0));
    let (a, b) = even_low.interleave(odd_low);
    let (c, d) = even_high.interleave(odd_high);
    for (pair, into) in [a, b, c, d].into_iter().zip(into.as_chunks_mut().0) {
        pair.store_array(into);
    }
}

#[inline(always)]
fn running_sums<S: Simd>(numbers: i32x8<S>) -> i32x8<S> {
    let pairs = numbers + numbers.shift_elements_right::<1>(0);
    let fours = pairs + pairs.shift_elements_right::<2>(0);
    fours + fours.shift_elements_right::<4>(0)
}

/// From 0 to 255.
#[inline(always)]
fn coverage<S: Simd>(windings: i32x8<S>, even_odd: bool) -> u32x8<S> {
    let windings = if even_odd { ((windings + WHOLE) & (2 * WHOLE - 1)) - WHOLE } else { windings };
    let inside = windings.abs().bitcast::<u32x8<S>>().min(WHOLE as u32);
    ((inside << 8) - inside + WHOLE as u32 / 2) >> WHOLE.ilog2()
}
