//! The cells that steps are added to, and their sums as blocks.

use fearless_simd::{Simd, i32x4, i32x16, prelude::*, u8x64, u32x4, u32x16};
use kurbo::Rect;

use super::deltas::{Deltas, REACHES_BOTH, REACHES_DOWN, REACHES_RIGHT, TOUCHED, WHOLE};
use super::points::{LANES, Points};
use super::{Block, FillRule};

const MARKS_AT_ONCE: usize = 64;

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
        Self {
            points: Points::new(),
            deltas: Box::new([Deltas::NONE; Points::CAPACITY / LANES]),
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
        self.points.restart_at(Points::GAP, 0.0);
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
            deltas.find(simd, &self.points, index * LANES, self.blocks_across, self.rule.antialias);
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
        self.points.restart_at(last_x, last_y);
    }

    /// Empties the cells into `blocks`. The slab's first row is at `top`.
    #[inline(always)]
    pub fn take_blocks<S: Simd>(&mut self, simd: S, top: u16, blocks: &mut Vec<Block>) {
        self.find_touched(simd);
        blocks.reserve(self.touched.len());
        let across = self.blocks_across as u32;
        let stride = self.blocks_across * Block::WIDTH;
        let even_odd = self.rule.even_odd;
        // Every row sums to 0, so these need no new start for the next.
        let mut windings = HalfBlock::splat(simd, 0);
        for (index, &block) in self.touched.iter().enumerate() {
            let x = block % across * Block::WIDTH as u32;
            let y = block / across * Block::HEIGHT as u32;
            let cells = &mut self.cells[y as usize * stride + x as usize..][..3 * stride + Block::WIDTH];
            let left = running_sums(take_half(simd, cells, stride)) + windings;
            let right = running_sums(take_half(simd, &mut cells[Block::WIDTH / 2..], stride)) + last_of_rows(left);
            windings = last_of_rows(right);
            let columns = as_columns(coverage(left, even_odd)).combine(as_columns(coverage(right, even_odd)));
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

/// The left or the right half of a block: four rows of four numbers. Nothing has to move from one row to another.
type HalfBlock<S> = i32x16<S>;

/// Empties the half of a block that starts at the first of `cells`.
#[inline(always)]
fn take_half<S: Simd>(simd: S, cells: &mut [i32], stride: usize) -> HalfBlock<S> {
    let mut rows = [i32x4::splat(simd, 0); Block::HEIGHT];
    for (index, row) in rows.iter_mut().enumerate() {
        let cells = &mut cells[index * stride..][..4];
        *row = i32x4::from_slice(simd, cells);
        cells.fill(0);
    }
    rows[0].combine(rows[1]).combine(rows[2].combine(rows[3]))
}

/// Along each row.
#[inline(always)]
fn running_sums<S: Simd>(numbers: HalfBlock<S>) -> HalfBlock<S> {
    let zero = HalfBlock::splat(numbers.simd, 0);
    let pairs = numbers + zero.slide_within_blocks::<3>(numbers);
    pairs + zero.slide_within_blocks::<2>(pairs)
}

/// Each row filled with its last number.
#[inline(always)]
fn last_of_rows<S: Simd>(numbers: HalfBlock<S>) -> HalfBlock<S> {
    let bytes_of_last = HalfBlock::splat(numbers.simd, i32::from_le_bytes([12, 13, 14, 15]));
    numbers.bitcast::<u8x64<S>>().swizzle_dyn_within_blocks(bytes_of_last.bitcast::<u8x64<S>>()).bitcast()
}

/// As in [`Block::columns`].
#[inline(always)]
fn as_columns<S: Simd>(coverage: u32x16<S>) -> u32x4<S> {
    let (upper, lower) = coverage.split();
    let (even, odd) = (upper | lower << 16).split();
    even | odd << 8
}

/// From 0 to 255.
#[inline(always)]
fn coverage<S: Simd>(windings: HalfBlock<S>, even_odd: bool) -> u32x16<S> {
    let windings = if even_odd { ((windings + WHOLE) & (2 * WHOLE - 1)) - WHOLE } else { windings };
    let inside = windings.abs().bitcast::<u32x16<S>>().min(WHOLE as u32);
    ((inside << 8) - inside + WHOLE as u32 / 2) >> WHOLE.ilog2()
}
