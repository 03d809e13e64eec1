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

use std::borrow::Cow;
use std::ops::Range;

use anyhow::{Context, Result, ensure};

use super::image::Storage;
use super::kernels::Kernels;
use super::palette::same_palette;
use super::{Area, Flip, Image, Pixel};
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
        if !region.overlaps(from.area()) || region.is_empty() || size.0 == 0 || size.1 == 0 {
            return Ok(());
        }
        if blit.indices {
            self.check_indices_of(from, region, blit)?;
        }
        let flipped_source = flipped(from, region, blit);
        let place = |region, image: &Image| Placement::new((blit.x, blit.y), size, region, image.area());
        let mask = blit.mask.map(|mask| {
            let fits_region = (mask.width(), mask.height()) == (region.width(), region.height());
            let region = if fits_region { mask.area() } else { region };
            flipped(mask, region, blit)
                .map_or((Cow::Borrowed(mask), region), |(mask, region)| (Cow::Owned(mask), region))
        });
        let mask = mask.as_ref().map(|(mask, region)| (&**mask, place(*region, mask)));
        let (source, region) =
            flipped_source.as_ref().map_or((source, region), |(image, region)| (Some(image), *region));
        let mut placement = place(region, source.unwrap_or(self));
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
        let equal_palettes =
            blit.indices || self.palette().zip(source.palette()).is_some_and(|(a, b)| same_palette(a, b));
        let smooth = blit.smooth && placement.is_scaled() && !equal_palettes;
        let prepared = Prepared { blit, source, placement, mask, visible, smooth, equal_palettes };
        let (stride, rows) = (self.width() as usize, (visible.y0..).zip(self.spans(visible)));
        match &mut self.storage {
            Storage::Rgba(pixels) => draw_rgba(&prepared, pixels, stride, rows),
            Storage::Indexed { indices, palette } => indexed::draw(&prepared, indices, palette, rows),
        }
        Ok(())
    }

    /// Fails unless this image's palette has an entry for each index that a blit would copy to it.
    fn check_indices_of(&self, source: &Image, region: Area, blit: &Blit) -> Result<()> {
        let palettes = self.palette().zip(source.palette());
        let (own, theirs) = palettes.context("indices can only be copied between two images that have palettes")?;
        if theirs.len() <= own.len() {
            return Ok(());
        }
        let is_copied = |index: &u8| {
            let is_clear = theirs[usize::from(*index)].a == 0 && blit.mode != BlitMode::Copy;
            !is_clear && blit.key != Some(Pixel::Index((*index).into()))
        };
        let indices = source.spans(region.intersect(source.area())).flat_map(|span| &source.bytes()[span]);
        self.index(indices.copied().filter(is_copied).max().unwrap_or(0).into()).map(drop)
    }
}

/// If the blit flips: a mirrored copy of what an image has of a region, and where the region lies on that copy.
fn flipped(image: &Image, region: Area, blit: &Blit) -> Option<(Image, Area)> {
    if !(blit.flip_x || blit.flip_y) || !region.overlaps(image.area()) {
        return None;
    }
    let present = region.intersect(image.area());
    let x = if blit.flip_x { present.x1 - region.x1 } else { region.x0 - present.x0 };
    let y = if blit.flip_y { present.y1 - region.y1 } else { region.y0 - present.y0 };
    let flip = Flip { diagonal: false, x: blit.flip_x, y: blit.flip_y };
    Some((image.flipped_part(present, flip), Area::new(x, y, region.width(), region.height())))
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
