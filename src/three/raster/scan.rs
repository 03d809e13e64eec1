//! Finds the samples of a tile that a triangle covers, eight at a time.
//!
//! Coverage is decided in integers, and a sample on an edge belongs to the triangle below it or to its right, so
//! triangles that share an edge leave no crack and hit no sample twice.

use std::ops::RangeInclusive;

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8, mask32x8};
use glam::{IVec2, ivec2};

use super::frame::{TILE_HEIGHT, TILE_WIDTH};
use super::geometry::{Point, SUBPIXEL_BITS, Triangle};
use super::planes::Planes;

pub const LANES: usize = 8;
/// A pixel's four samples, in eighths of a pixel: a rotated grid.
pub const SAMPLE_PLACES: [[i32; 2]; 4] = [[3, 1], [7, 3], [1, 5], [5, 7]];

/// Where each lane's sample is, in eighths of a pixel, if a pixel has `samples` of them.
const fn lane_places(samples: usize, axis: usize) -> [i32; LANES] {
    let mut places = [0; LANES];
    let mut lane = 0;
    while lane < LANES {
        let within = if samples == 1 { 4 } else { SAMPLE_PLACES[lane % samples][axis] };
        places[lane] = within + if axis == 0 { 8 * (lane / samples) as i32 } else { 0 };
        lane += 1;
    }
    places
}

/// A function that is not negative on the inner side of an edge, and changes by `step` from pixel to pixel.
#[derive(Clone, Copy)]
struct Edge {
    step: IVec2,
    /// Eight times its value at the top left corner of the first pixel.
    eighths: i64,
}

impl Edge {
    #[inline(always)]
    fn new(from: IVec2, to: IVec2, first_pixel: IVec2) -> Self {
        let step = ivec2(from.y - to.y, to.x - from.x);
        let owns_samples_on_it = (step.x > 0) | (step.x == 0) & (step.y > 0);
        let value = step.as_i64vec2().dot(((first_pixel << SUBPIXEL_BITS) - from).as_i64vec2());
        // Samples lie on eighths of a pixel, so the bits below those cannot change the sign.
        Self { step, eighths: (value - i64::from(!owns_samples_on_it)) >> (SUBPIXEL_BITS - 3) }
    }

    #[inline(always)]
    fn excludes(&self, size: IVec2) -> bool {
        self.eighths + 8 * self.step.max(IVec2::ZERO).as_i64vec2().dot(size.as_i64vec2()) < 0
    }

    #[inline(always)]
    fn at_lanes<S: Simd>(&self, x: i32x8<S>, y: i32x8<S>) -> i32x8<S> {
        // Across a tile the value changes by less than this, so a greater one keeps its sign.
        const FAR: i64 = 1 << 30;
        let whole = (self.eighths >> 3).clamp(-FAR, FAR) as i32;
        ((x * self.step.x + y * self.step.y + (self.eighths & 7) as i32) >> 3) + whole
    }
}

/// The part of a triangle that lies in a tile whose pixels have `SAMPLES` samples each.
pub struct Outline<const SAMPLES: usize> {
    edges: [Edge; 3],
    /// The first pixel, counted from the tile's, and the number of pixels each way.
    first: IVec2,
    size: IVec2,
}

impl<const SAMPLES: usize> Outline<SAMPLES> {
    /// `None` if the triangle misses the tile whose first pixel is `tile`.
    #[inline(always)]
    pub fn new(triangle: &Triangle, [a, b, c]: [&Point; 3], tile: IVec2) -> Option<Self> {
        // Runs of samples never straddle those of the last triangle, since reading across a fresh store is slow.
        let first = triangle.first.as_ivec2().max(tile) & ivec2(-((LANES / SAMPLES) as i32), -1);
        let size = (triangle.last.as_ivec2() + 1).min(tile + ivec2(TILE_WIDTH as i32, TILE_HEIGHT as i32)) - first;
        let (a, b, c) = (a.snapped, b.snapped, c.snapped);
        let edges = [Edge::new(a, b, first), Edge::new(b, c, first), Edge::new(c, a, first)];
        let missed = size.x * size.y > 64 && edges.iter().any(|edge| edge.excludes(size));
        (!missed).then_some(Self { edges, first: first - tile, size })
    }

    /// Only what lies in some rows of the tile, if anything does.
    #[inline(always)]
    pub fn in_rows(mut self, rows: RangeInclusive<i32>) -> Option<Self> {
        let skipped = (rows.start() - self.first.y).max(0);
        self.size.y = self.size.y.min(rows.end() + 1 - self.first.y) - skipped;
        self.first.y += skipped;
        self.edges.iter_mut().for_each(|edge| edge.eighths += 8 * i64::from(edge.step.y) * i64::from(skipped));
        (self.size.y > 0).then_some(self)
    }

    /// Calls `visit` for each run of samples with the first one's index, which are covered, and their depths.
    #[inline(always)]
    pub fn scan<S: Simd>(&self, simd: S, planes: &Planes, mut visit: impl FnMut(usize, mask32x8<S>, f32x8<S>)) {
        let run = (LANES / SAMPLES) as i32;
        let x = i32x8::simd_from(simd, const { lane_places(SAMPLES, 0) });
        let y = i32x8::simd_from(simd, const { lane_places(SAMPLES, 1) });
        let [ab, bc, ca] = &self.edges;
        let mut row = [ab.at_lanes(x, y), bc.at_lanes(x, y), ca.at_lanes(x, y)];

        let depth = &planes.normal_and_depth;
        let from_anchor = self.first.as_vec2() - planes.anchor;
        let lanes_x = f32x8::float_from(x) * 0.125 + from_anchor.x;
        let mut lanes_y = f32x8::float_from(y) * 0.125 + from_anchor.y;
        for line in self.first.y..self.first.y + self.size.y {
            let (mut values, mut lanes_x) = (row, lanes_x);
            let row_depth = lanes_y * depth.per_y.w + depth.base.w;
            let start = (line as usize * TILE_WIDTH + self.first.x as usize) * SAMPLES;
            for index in 0..(self.size.x as usize * SAMPLES).div_ceil(LANES) {
                let covered = (values[0] | values[1] | values[2]).simd_gt(-1);
                visit(start + index * LANES, covered, lanes_x * depth.per_x.w + row_depth);
                values = [values[0] + ab.step.x * run, values[1] + bc.step.x * run, values[2] + ca.step.x * run];
                lanes_x += run as f32;
            }
            row = [row[0] + ab.step.y, row[1] + bc.step.y, row[2] + ca.step.y];
            lanes_y += 1.0;
        }
    }
}
