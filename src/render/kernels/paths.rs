//! Outlines, from their coverage and their paint.

use fearless_simd::{Simd, prelude::*};

use super::gradients::GradientInk;
use super::vector::{self, LANES, Pixels, Shares};
use super::{Brush, Ink, patterns, pictures};
use crate::pixels::Area;
use crate::render::coverage::Coverage;
use crate::render::rasteriser::Tile;
use crate::render::shader::Shader;

impl<S: Simd> Brush<'_, S> {
    #[inline(always)]
    pub(super) fn path(&mut self, coverage: &Coverage, offset: (i32, i32), shader: &Shader<'_>, tint: u32, clip: Area) {
        let simd = self.simd;
        let area = coverage.area.translate(offset.0, offset.1);
        let clip = clip.intersect(area);
        if clip.is_empty() {
            return;
        }
        let tiles = coverage.tiles_in(clip.y0 - area.y0..clip.y1 - area.y0);
        macro_rules! computed {
            (|$x:ident, $y:ident| $colors:expr) => {{
                let ink = Computed(
                    #[inline(always)]
                    |$x: i32, $y: i32| vector::multiply($colors, tint),
                );
                apart!(simd, self.tiles(tiles, area, clip, ink))
            }};
        }
        match shader {
            Shader::Solid(color) => {
                apart!(
                    simd,
                    self.tiles(tiles, area, clip, SolidInk(vector::multiply(Pixels::splat(simd, *color), tint)))
                );
            }
            Shader::Gradient(gradient) => apart!(simd, self.tiles(tiles, area, clip, GradientInk::new(gradient, tint))),
            Shader::Tiles(sampler) => computed!(|x, y| pictures::tiled(simd, sampler, x, y)),
            Shader::Pattern(rows) => computed!(|x, y| vector::load(simd, &rows[(y & 7) as usize], (x & 7) as usize)),
            Shader::ScaledPattern(pattern) => computed!(|x, y| patterns::scaled(simd, pattern, x, y)),
        }
    }

    /// The tiles are those of a coverage that lies on `area`.
    #[inline(always)]
    fn tiles(&mut self, tiles: &[Tile], area: Area, clip: Area, mut ink: impl Ink<S>) {
        let (simd, add) = (self.simd, self.add);
        let stride = self.band.area.width() as usize;
        for tile in tiles {
            let x = area.x0 + i32::from(tile.x);
            let y = area.y0 + i32::from(tile.y);
            let block = Area { x0: x, y0: y, x1: x + Tile::WIDTH as i32, y1: y + Tile::HEIGHT as i32 };
            if (block.x0 >= clip.x0) & (block.x1 <= clip.x1) & (block.y0 >= clip.y0) & (block.y1 <= clip.y1) {
                let columns = Shares::load_array_ref(simd, &tile.columns);
                let start = self.band.index(x, y);
                for row in 0..Tile::HEIGHT {
                    let source = vector::scale_by_byte(ink.at(simd, x, y + row as i32), columns, row as u32);
                    vector::blend_into(source, &mut self.band.pixels[start + row * stride..][..LANES], add);
                }
            } else {
                self.part_of_tile(tile, block, block.intersect(clip), &ink);
            }
            if tile.run > 0 {
                let run = Area { x0: block.x1, x1: block.x1 + i32::from(tile.run), ..block }.intersect(clip);
                for row in (run.y0..run.y1).filter(|_| run.x0 < run.x1) {
                    match tile.coverage(Tile::WIDTH, (row - y) as usize) {
                        0 => {}
                        255 => ink.fill(self, row, run.x0, run.x1),
                        cover => self.partly_covered(row, run.x0, run.x1, cover, &ink),
                    }
                }
            }
        }
    }

    /// The tile lies on `block`.
    #[inline(always)]
    fn part_of_tile(&mut self, tile: &Tile, block: Area, part: Area, ink: &impl Ink<S>) {
        if part.is_empty() {
            return;
        }
        let simd = self.simd;
        let columns = vector::load(simd, &tile.columns, (part.x0 - block.x0) as usize);
        let columns = columns & vector::first_lanes(simd, part.width() as usize);
        for y in part.y0..part.y1 {
            let source = vector::scale_by_byte(ink.at(simd, part.x0, y), columns >> (8 * (y - block.y0) as u32), 0);
            let start = self.band.index(part.x0, y);
            vector::blend_into(source, &mut self.band.pixels[start..], self.add);
        }
    }

    #[inline(always)]
    fn partly_covered(&mut self, y: i32, x0: i32, x1: i32, cover: u8, ink: &impl Ink<S>) {
        let simd = self.simd;
        self.span(
            y,
            x0,
            x1,
            #[inline(always)]
            |offset| vector::scale_by_byte(ink.at(simd, x0 + offset as i32, y), Shares::splat(simd, cover.into()), 0),
        );
    }
}

struct SolidInk<S: Simd>(Pixels<S>);

impl<S: Simd> Ink<S> for SolidInk<S> {
    #[inline(always)]
    fn at(&self, _: S, _: i32, _: i32) -> Pixels<S> {
        self.0
    }

    #[inline(always)]
    fn fill(&mut self, brush: &mut Brush<'_, S>, y: i32, x0: i32, x1: i32) {
        brush.solid_span(y, x0, x1, self.0[0]);
    }
}

/// A paint that a function gives eight pixels of, from (x, y) on.
struct Computed<F>(F);

impl<S: Simd, F: Fn(i32, i32) -> Pixels<S>> Ink<S> for Computed<F> {
    #[inline(always)]
    fn at(&self, _: S, x: i32, y: i32) -> Pixels<S> {
        self.0(x, y)
    }

    #[inline(always)]
    fn fill(&mut self, brush: &mut Brush<'_, S>, y: i32, x0: i32, x1: i32) {
        brush.span(
            y,
            x0,
            x1,
            #[inline(always)]
            |offset| self.0(x0 + offset as i32, y),
        );
    }
}
