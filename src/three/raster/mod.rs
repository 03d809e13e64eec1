//! The triangle rasteriser.
//!
//! `geometry` turns runs of triangles into batches, in parallel: transformed, clipped, culled and snapped to a grid.
//! Then each tile, again in parallel, takes the triangles that touch it, in the world's order. `scan` finds the
//! nearest opaque triangle at each sample, and only then does `shade` colour what shows, so hidden surfaces cost
//! little. Translucent fragments are sorted pixel by pixel, which is also right for surfaces that cross.
//!
//! No step depends on how work is shared out, so the bytes are the same for any number of threads.

mod frame;
mod geometry;
mod lighting;
mod planes;
mod sampler;
mod scan;
mod shade;
mod shader;
mod tile;

use fearless_simd::Level;
use glam::dvec2;
use kurbo::{Rect, Size};
use rayon::prelude::*;

use self::frame::{Frame, TILE_HEIGHT, TILE_WIDTH};
use self::geometry::{Batch, Piece};
use self::lighting::Lighting;
use self::shader::Shader;
use self::tile::Tile;
use super::World;
use super::camera::View;
use crate::pixels::Surface;

impl World {
    #[cfg(test)]
    pub fn render(&self, width: u32, height: u32) -> Surface {
        let whole = Size::new(width.into(), height.into());
        self.render_part(whole, whole.to_rect(), width, height)
    }

    /// A part of a picture of the size `whole`, with any number of pixels that `check_size` accepts. It is transparent
    /// where nothing is, and all over if the camera fails its check.
    pub fn render_part(&self, whole: Size, part: Rect, width: u32, height: u32) -> Surface {
        let mut surface = Surface::new(width, height);
        if let Some(view) = View::new(&self.camera, dvec2(whole.width, whole.height))
            && !surface.pixels.is_empty()
        {
            draw(self, view.part(part, dvec2(width.into(), height.into())), &mut surface);
        }
        surface
    }
}

/// The surface has the view's size, and is not empty.
fn draw(world: &World, view: View, surface: &mut Surface) {
    let (shaders, shader_of_solid) = Shader::for_solids(&world.solids);
    let lighting = Lighting::new(world, &view);
    let frame = Frame { view, lighting, shaders, antialias: world.antialias, level: Level::new() };

    let pieces: Vec<Piece> = (world.solids.iter().zip(shader_of_solid))
        .flat_map(|(solid, shader)| solid.mesh.patches.iter().map(move |patch| Piece { solid, patch, shader }))
        .collect();
    let batches: Vec<Batch> = geometry::runs(&pieces).par_iter().map(|run| Batch::new(&frame, run)).collect();

    let width = surface.width as usize;
    surface.pixels.par_chunks_mut(width * TILE_HEIGHT).enumerate().with_max_len(1).for_each(|(band, pixels)| {
        let tiles = bin(&batches, band, pixels, width);
        tiles.into_par_iter().filter(|tile| !tile.triangles.is_empty()).for_each(|tile| tile.draw(&frame));
    });
}

/// Cuts a band of pixels into tiles, each with the triangles whose bounds touch it.
fn bin<'a>(batches: &'a [Batch], band: usize, pixels: &'a mut [u32], width: usize) -> Vec<Tile<'a>> {
    let top = band * TILE_HEIGHT;
    let mut tiles: Vec<Tile> = (0..width).step_by(TILE_WIDTH).map(|left| Tile::new(left, top)).collect();
    for row in pixels.chunks_mut(width) {
        tiles.iter_mut().zip(row.chunks_mut(TILE_WIDTH)).for_each(|(tile, part)| tile.rows.push(part));
    }
    let in_band = |first: u16, last: u16| usize::from(first) < top + TILE_HEIGHT && usize::from(last) >= top;
    for batch in batches.iter().filter(|batch| in_band(batch.first_row, batch.last_row)) {
        for triangle in batch.triangles.iter().filter(|triangle| in_band(triangle.first.y, triangle.last.y)) {
            let [left, right] = [triangle.first.x, triangle.last.x].map(|x| usize::from(x) / TILE_WIDTH);
            tiles[left..=right].iter_mut().for_each(|tile| tile.triangles.push((batch, triangle)));
        }
    }
    tiles
}
