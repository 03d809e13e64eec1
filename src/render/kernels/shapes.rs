//! Discs, rectangles and paths.

use fearless_simd::{Simd, prelude::*};

use super::Brush;
use super::vector::{self, Floats, LANES, Pixels};
use crate::pixels::{Area, mul255};
use crate::render::coverage::Coverage;
use crate::render::op::Op;
use crate::render::shader::Shader;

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
                let inside = Floats::splat(simd, outer) - (squared + rise * rise).sqrt();
                let source = vector::scale(color, vector::shares(inside.max(0.0).min(1.0)));
                let pixels = &mut self.band.pixels[start..];
                vector::store(vector::combine(source, vector::load(simd, pixels, 0), add), pixels);
                start += stride;
            }
        }
    }

    #[inline(always)]
    pub(super) fn rect(&mut self, op: &Op<'_>, columns: [u8; 2], rows: [u8; 2], clip: Area) {
        let runs = |start: i32, end: i32, edges: [u8; 2]| {
            let inner = start + i32::from(edges[0] < 255);
            let inner_end = (end - i32::from(edges[1] < 255)).max(inner);
            [(start, inner, edges[0]), (inner, inner_end, 255), (inner_end, end, edges[1])]
        };
        for (y0, y1, down) in runs(op.bounds.y0, op.bounds.y1, rows) {
            for (x0, x1, across) in runs(op.bounds.x0, op.bounds.x1, columns) {
                let part = Area { x0, y0, x1, y1 }.intersect(clip);
                if !part.is_empty() {
                    self.block(part, op.color, mul255(across, down));
                }
            }
        }
    }

    #[inline(always)]
    pub(super) fn tile(&mut self, op: &Op<'_>, cover: &[[u8; 3]; 3], clip: Area) {
        let cuts = |start: i32, end: i32| [start, start + 1, (end - 1).max(start + 1), end];
        let (xs, ys) = (cuts(op.bounds.x0, op.bounds.x1), cuts(op.bounds.y0, op.bounds.y1));
        for (row, cover) in cover.iter().enumerate() {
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

    #[inline(always)]
    pub(super) fn path(&mut self, coverage: &Coverage, offset: (i32, i32), shader: &Shader<'_>, tint: u32, clip: Area) {
        let simd = self.simd;
        match shader {
            Shader::Solid(color) => {
                let color = vector::multiply(Pixels::splat(simd, *color), tint);
                self.covered(
                    coverage,
                    offset,
                    clip,
                    Some(color[0]),
                    #[inline(always)]
                    |_, _| color,
                );
            }
            _ => self.covered(
                coverage,
                offset,
                clip,
                None,
                #[inline(always)]
                |x, y| vector::multiply(shade(simd, shader, x, y), tint),
            ),
        }
    }

    #[inline(always)]
    fn covered(
        &mut self,
        coverage: &Coverage,
        offset: (i32, i32),
        clip: Area,
        solid: Option<u32>,
        shade: impl Fn(i32, i32) -> Pixels<S>,
    ) {
        let (simd, area) = (self.simd, coverage.area.translate(offset.0, offset.1));
        for y in clip.y0.max(area.y0)..clip.y1.min(area.y1) {
            for span in coverage.row((y - area.y0) as usize) {
                let start = area.x0 + i32::from(span.x);
                let (x0, x1) = (start.max(clip.x0), (start + i32::from(span.length)).min(clip.x1));
                match (span.alphas(), solid) {
                    _ if x0 >= x1 => {}
                    (None, Some(color)) => self.solid_span(y, x0, x1, color),
                    (alphas, _) => self.span(
                        y,
                        x0,
                        x1,
                        #[inline(always)]
                        |offset| {
                            let pixels = shade(x0 + offset as i32, y);
                            let Some(first) = alphas else { return pixels };
                            let bytes = &coverage.alphas[first + (x0 - start) as usize + offset..];
                            vector::scale(pixels, vector::shares_from_bytes(simd, bytes))
                        },
                    ),
                }
            }
        }
    }
}

#[inline(always)]
fn shade<S: Simd>(simd: S, shader: &Shader<'_>, x: i32, y: i32) -> Pixels<S> {
    match shader {
        Shader::Solid(color) => Pixels::splat(simd, *color),
        Shader::Gradient(gradient) => super::gradients::shade(simd, gradient, x, y),
        Shader::Tiles(sampler) => super::pictures::tiled(simd, sampler, x, y),
        Shader::Pattern(rows) => vector::load(simd, &rows[(y & 7) as usize], (x & 7) as usize),
        Shader::ScaledPattern(pattern) => super::patterns::scaled(simd, pattern, x, y),
    }
}
