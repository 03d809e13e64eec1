//! Discs and rectangles.

use fearless_simd::{Simd, i32x8, prelude::*};

use super::Brush;
use super::vector::{self, Floats, LANES, Pixels, Shares};
use crate::pixels::{Area, mul255};
use crate::render::op::Op;

impl<S: Simd> Brush<'_, S> {
    /// A pixel is covered by how far its centre is inside the circle, over an edge one pixel wide.
    ///
    /// It goes down strips one vector wide. Along rows, finding where each starts and ends would be most of the work.
    #[inline(always)]
    pub(super) fn disc(&mut self, op: &Op<'_>, center: [f32; 2], radius: f32, clip: Area) {
        let (simd, corner, outer, add) = (self.simd, op.bounds, radius + 0.5, self.add);
        let (color, stride) = (Pixels::splat(simd, op.color), self.band.area.width() as usize);
        let (across, down) = (center[0] - 0.5, center[1] - 0.5);
        for x in (clip.x0..clip.x1).step_by(LANES) {
            let run = vector::counting(simd, x - corner.x0) - across;
            let (squared, nearest) = (run * run, run[0].max(-run[LANES - 1]).max(0.0));
            let half_height = (outer * outer - nearest * nearest).max(0.0).sqrt();
            let [y0, y1] = [down - half_height, down + half_height]
                .map(|at| (corner.y0 + (at + 1.0) as i32).max(clip.y0).min(clip.y1));
            let color = color & vector::first_lanes(simd, ((clip.x1 - x) as usize).min(LANES));
            let mut start = self.band.index(x, y0);
            for row in y0 - corner.y0..y1 - corner.y0 {
                let rise = row as f32 - down;
                let source = within_disc(color, outer, squared + rise * rise);
                vector::blend_into(source, &mut self.band.pixels[start..], add);
                start += stride;
            }
        }
    }

    /// The same pixels, along rows, with the inside of each as one colour.
    #[inline(always)]
    pub(super) fn wide_disc(&mut self, op: &Op<'_>, center: [f32; 2], radius: f32, clip: Area) {
        let (simd, corner) = (self.simd, op.bounds);
        let color = Pixels::splat(simd, op.color);
        let (across, down) = (center[0] - 0.5, center[1] - 0.5);
        let (inner, outer) = ((radius - 0.5).max(0.0), radius + 0.5);
        for y in clip.y0..clip.y1 {
            let rise = (y - corner.y0) as f32 - down;
            let [to_inner, to_outer] = [inner, outer].map(|radius| (radius * radius - rise * rise).max(0.0).sqrt());
            let [left, solid_left, solid_right, right] = [-to_outer, -to_inner, to_inner, to_outer]
                .map(|run| (corner.x0 + (across + run + 1.0) as i32).max(clip.x0).min(clip.x1));
            self.solid_span(y, solid_left, solid_right, op.color);
            for (x0, x1) in [(left, solid_left), (solid_right, right)] {
                self.span(
                    y,
                    x0,
                    x1,
                    #[inline(always)]
                    |offset| {
                        let run = vector::counting(simd, x0 + offset as i32 - corner.x0) - across;
                        within_disc(color, outer, run * run + rise * rise)
                    },
                );
            }
        }
    }

    /// Goes down strips one vector wide, each of which has only three different rows.
    #[inline(always)]
    pub(super) fn narrow_rect(&mut self, op: &Op<'_>, cover: &[[u8; 3]; 3], clip: Area) {
        let (simd, bounds, add) = (self.simd, op.bounds, self.add);
        let stride = self.band.area.width() as usize;
        for x in (clip.x0..clip.x1).step_by(LANES) {
            let columns = i32x8::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7]) + x;
            let color = columns.simd_lt(clip.x1).select(Pixels::splat(simd, op.color), Pixels::splat(simd, 0));
            let mut sources = [color; 3];
            for (source, cover) in sources.iter_mut().zip(cover) {
                let first = Shares::splat(simd, cover[0].into());
                let inner = Shares::splat(simd, cover[1].into());
                let last = Shares::splat(simd, cover[2].into());
                let shares =
                    columns.simd_eq(bounds.x0).select(first, columns.simd_eq(bounds.x1 - 1).select(last, inner));
                *source = vector::scale(color, shares);
            }
            let mut start = self.band.index(x, clip.y0);
            let mut inner_rows = clip.y0..clip.y1.min(bounds.y1 - 1);
            if clip.y0 == bounds.y0 {
                vector::blend_into(sources[0], &mut self.band.pixels[start..], add);
                inner_rows.start += 1;
                start += stride;
            }
            for _ in inner_rows {
                vector::blend_into(sources[1], &mut self.band.pixels[start..], add);
                start += stride;
            }
            if clip.y1 == bounds.y1 && bounds.height() > 1 {
                vector::blend_into(sources[2], &mut self.band.pixels[start..], add);
            }
        }
    }

    #[inline(always)]
    pub(super) fn rect(&mut self, op: &Op<'_>, cover: &[[u8; 3]; 3], clip: Area) {
        let Area { x0, y0, x1, y1 } = op.bounds;
        let ys = [y0, y0 + 1, (y1 - 1).max(y0 + 1), y1];
        for (row, cover) in cover.iter().enumerate() {
            let xs = [x0, x0 + i32::from(cover[0] != cover[1]), x1 - i32::from(cover[2] != cover[1]), x1];
            for (column, &cover) in cover.iter().enumerate() {
                let part = Area { x0: xs[column], y0: ys[row], x1: xs[column + 1], y1: ys[row + 1] }.intersect(clip);
                if !part.is_empty() {
                    self.block(part, op.color, cover);
                }
            }
        }
    }

    #[inline(always)]
    fn block(&mut self, area: Area, color: u32, cover: u8) {
        let color = u32::from_le_bytes(color.to_le_bytes().map(|channel| mul255(channel, cover)));
        for y in area.y0..area.y1 {
            self.solid_span(y, area.x0, area.x1, color);
        }
    }
}

/// The colour of pixels at these squared distances from the centre of a disc whose edge ends at `outer`.
#[inline(always)]
fn within_disc<S: Simd>(color: Pixels<S>, outer: f32, squared: Floats<S>) -> Pixels<S> {
    let inside = Floats::splat(color.simd, outer) - squared.sqrt();
    vector::scale(color, vector::shares(inside.max(0.0).min(1.0)))
}
