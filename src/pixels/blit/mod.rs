//! Drawing one image on another.
//!
//! Each row passes through the same short kernels: read, recolour, scale, cover, combine. An option adds one pass
//! over a row that is already in the cache, so none of them falls back to a slow loop.

mod dither;
mod indexed;
mod options;
mod placement;
mod rows;
#[cfg(test)]
mod tests;

use std::ops::Range;

use anyhow::{Result, ensure};

use super::image::Content;
use super::kernels::{Kernels, RGB, Recolor};
use super::palette::same_palette;
use super::{Area, Blend, Color, Image, Pixel, mul255};
pub use dither::bayer;
pub use options::{Blit, BlitMode, Clip, Dither};
use placement::Placement;
use rows::{Cover, Rows};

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
        let job = Job { blit, source, placement, mask, visible, smooth, equal_palettes };
        let (stride, rows) = (self.width() as usize, (visible.y0..).zip(self.spans(visible)));
        match &mut self.content {
            Content::Rgba(pixels) => draw_rgba(&job, pixels, stride, rows),
            Content::Indexed { indices, palette } => indexed::draw(&job, indices, palette, rows),
        }
        Ok(())
    }
}

fn draw_rgba(job: &Job, pixels: &mut [u32], stride: usize, rows: impl Iterator<Item = (i32, Range<usize>)>) {
    let (mode, visible) = (job.blit.mode, job.visible);
    if let (Content::Rgba(source), true) = (&job.source.content, job.is_plain() && job.replaces()) {
        let from = job.source.spans(job.placement.needed_for(visible)).map(|span| &source[span]);
        let to = pixels[visible.y0 as usize * stride + visible.x0 as usize..].chunks_mut(stride);
        let pairs = to.zip(from).map(|(to, from)| (&mut to[..from.len()], from));
        return match mode {
            BlitMode::Copy => Kernels::best().copy_rows(pairs),
            _ => Kernels::best().over_rows(pairs),
        };
    }
    let (mut painter, mut cover) = (Painter::new(job), job.cover());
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

/// A blit that has been checked, and has something to draw.
struct Job<'a> {
    blit: &'a Blit<'a>,
    source: &'a Image,
    placement: Placement,
    mask: Option<(&'a Image, Placement)>,
    visible: Area,
    smooth: bool,
    equal_palettes: bool,
}

impl Job<'_> {
    /// Whether the source's pixels reach the destination just as they are stored.
    fn is_plain(&self) -> bool {
        let covered = self.mask.is_some() || matches!(self.blit.clip, Some(Clip::Coverage { .. }));
        !covered && self.blit.key.is_none() && !self.placement.is_scaled() && self.recolor() == Recolor::NONE
    }

    /// Whether an opaque source pixel takes the place of what is under it.
    fn replaces(&self) -> bool {
        matches!(self.blit.mode, BlitMode::Copy | BlitMode::Blend(Blend::Over))
    }

    fn recolor(&self) -> Recolor {
        let tint = self.blit.tint.unwrap_or(Color::WHITE);
        let tint = Color { a: mul255(tint.a, self.blit.opacity), ..tint };
        Recolor { invert: self.blit.invert, tint, ..Recolor::NONE }
    }

    fn keyed_rows(&self, recolor: Recolor) -> Rows<'_> {
        let key = if let Some(Pixel::Color(key)) = self.blit.key { Some(key) } else { None };
        let mut rows = Rows::new(self.source, &self.placement, self.visible, self.smooth, Recolor { key, ..recolor });
        if let Some(Pixel::Index(index)) = self.blit.key {
            rows.entries()[index as usize] &= RGB;
        }
        rows
    }

    /// A copy writes transparent pixels too, so there the key has to act as a mask.
    fn key_is_mask(&self) -> bool {
        self.blit.mode == BlitMode::Copy && self.blit.key.is_some()
    }

    fn key_mask(&self) -> Rows<'_> {
        self.keyed_rows(Recolor { solid: true, ..Recolor::NONE })
    }

    fn cover(&self) -> Option<Cover<'_>> {
        let mask = self.mask.as_ref();
        let mask = mask.map(|(mask, placement)| Rows::new(mask, placement, self.visible, self.smooth, Recolor::NONE));
        let clip = match &self.blit.clip {
            Some(Clip::Coverage { area, alpha }) => Some((*area, &alpha[..])),
            _ => None,
        };
        Cover::new(mask.into_iter().chain(self.key_is_mask().then(|| self.key_mask())).collect(), clip, self.visible)
    }
}

/// A blit's straight colours, as they reach the destination.
struct Source<'a> {
    rows: Rows<'a>,
    /// Smoothing fades the source beside keyed pixels. Where the key is also a mask, that must not count twice.
    key_fade: Option<Rows<'a>>,
    spare: Vec<u32>,
}

impl Source<'_> {
    fn row(&mut self, y: i32, cover: Option<&[u32]>) -> &[u32] {
        let source = self.rows.row(y);
        if let Some(key_fade) = &mut self.key_fade {
            let restore =
                |(pixel, fade): (&u32, &u32)| pixel & RGB | ((pixel >> 24) * 255 / (fade >> 24).max(1)).min(255) << 24;
            self.spare.clear();
            self.spare.extend(source.iter().zip(key_fade.row(y)).map(restore));
            return &self.spare;
        }
        faded(source, cover, &mut self.spare)
    }
}

/// Combines a blit's colours with rows of straight pixels.
struct Painter<'a> {
    mode: BlitMode,
    source: Source<'a>,
    spare: Vec<u32>,
}

impl<'a> Painter<'a> {
    fn new(job: &'a Job) -> Self {
        let key_fade = (job.smooth && job.key_is_mask()).then(|| job.key_mask());
        let source = Source { rows: job.keyed_rows(job.recolor()), key_fade, spare: Vec::new() };
        Self { mode: job.blit.mode, source, spare: Vec::new() }
    }

    /// Gives back the source's row, as it was drawn.
    fn draw(&mut self, row: &mut [u32], y: i32, cover: Option<&[u32]>) -> &[u32] {
        let (kernels, mode) = (Kernels::best(), self.mode);
        // A copy applies the cover itself.
        let source = self.source.row(y, cover.filter(|_| mode != BlitMode::Copy));
        match (mode, mode.bit_rule(), cover) {
            (_, Some(rule), _) => kernels.bitwise(rule, row, source),
            (BlitMode::Blend(blend), ..) => kernels.blend(blend, row, source, &mut self.spare),
            (BlitMode::Subtract, ..) => kernels.subtract(row, source),
            (.., Some(cover)) => kernels.copy_through(row, source, cover),
            (.., None) => row.copy_from_slice(source),
        }
        source
    }
}

fn faded<'a>(source: &'a [u32], cover: Option<&[u32]>, spare: &'a mut Vec<u32>) -> &'a [u32] {
    let Some(cover) = cover else { return source };
    spare.resize(source.len(), 0);
    Kernels::best().fade(spare, source, cover);
    spare
}
