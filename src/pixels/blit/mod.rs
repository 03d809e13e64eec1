//! Drawing one image on another.
//!
//! Each row passes through the same short kernels: read, recolour, scale, cover, combine. An option adds one pass
//! over a row that is already in the cache, so none of them falls back to a slow loop.

mod dither;
mod indexed;
mod options;
mod painter;
mod placement;
mod prepared;
mod rows;
#[cfg(test)]
mod tests;

use std::ops::Range;

use anyhow::{Result, ensure};

use super::image::Storage;
use super::kernels::Kernels;
use super::palette::same_palette;
use super::{Area, Image, Pixel};
pub use dither::bayer;
pub use options::{Blit, BlitMode, Clip, Dither};
use painter::Painter;
use placement::Placement;
use prepared::Prepared;

impl Image {
    /// Draws `source`, or with `None` this image as it was before the call.
    pub fn blit(&mut self, source: Option<&Image>, blit: &Blit) -> Result<()> {
        let from = source.unwrap_or(self);
        if let Some(Pixel::Index(index)) = blit.key {
            from.index(index)?;
        }
        let (region, size) = blit.region_and_size(from.area());
        if region.is_empty() || size.0 == 0 || size.1 == 0 {
            return Ok(());
        }
        let place = |region, image: &Image| Placement::new((blit.x, blit.y), size, region, image.area());
        let mask = blit.mask.map(|mask| {
            let fits_region = (mask.width(), mask.height()) == (region.width(), region.height());
            (mask, place(if fits_region { mask.area() } else { region }, mask))
        });
        let mut placement = place(region, from);
        let limits = [mask.as_ref().map(|(_, placement)| placement.covered()), clip_area(blit)?];
        let visible = limits.into_iter().flatten().fold(self.area().intersect(placement.covered()), Area::intersect);
        if visible.is_empty() {
            return Ok(());
        }
        let saved;
        let source = match source {
            Some(source) => source,
            None => {
                let needed = placement.needed_for(visible);
                saved = self.part(needed);
                placement = place(region.translate(-needed.x0, -needed.y0), &saved);
                &saved
            }
        };
        let equal_palettes = self.palette().zip(source.palette()).is_some_and(|(a, b)| same_palette(a, b));
        let smooth = blit.smooth && placement.is_scaled() && !equal_palettes;
        let prepared = Prepared { blit, source, placement, mask, visible, smooth, equal_palettes };
        let (stride, rows) = (self.width() as usize, (visible.y0..).zip(self.spans(visible)));
        match &mut self.storage {
            Storage::Rgba(pixels) => draw_rgba(&prepared, pixels, stride, rows),
            Storage::Indexed { indices, palette } => indexed::draw(&prepared, indices, palette, rows),
        }
        Ok(())
    }
}

fn draw_rgba(prepared: &Prepared, pixels: &mut [u32], stride: usize, rows: impl Iterator<Item = (i32, Range<usize>)>) {
    let (mode, visible) = (prepared.blit.mode, prepared.visible);
    if let (Storage::Rgba(source), true) = (&prepared.source.storage, prepared.is_plain() && prepared.replaces()) {
        let from = prepared.source.spans(prepared.placement.needed_for(visible)).map(|span| &source[span]);
        let to = pixels[visible.y0 as usize * stride + visible.x0 as usize..].chunks_mut(stride);
        let pairs = to.zip(from).map(|(to, from)| (&mut to[..from.len()], from));
        return match mode {
            BlitMode::Copy => Kernels::best().copy_rows(pairs),
            _ => Kernels::best().over_rows(pairs),
        };
    }
    let (mut painter, mut cover) = (Painter::new(prepared), prepared.cover());
    for (y, span) in rows {
        painter.draw(&mut pixels[span], y, cover.as_mut().map(|cover| cover.row(y)));
    }
}

fn clip_area(blit: &Blit) -> Result<Option<Area>> {
    Ok(match &blit.clip {
        None => None,
        Some(Clip::Area(area)) => Some(*area),
        Some(Clip::Coverage { area, alpha }) => {
            let (needed, given) = (area.pixel_count(), alpha.len() as u64);
            ensure!(given == needed, "a clip of {needed} pixels has coverage for {given}");
            Some(*area)
        }
    })
}
