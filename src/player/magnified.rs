//! The frame of a pixelated stage, with each pixel as a square.

use anyhow::{Result, ensure};

use crate::pixels::{Area, Surface};

pub struct Magnified {
    factor: u32,
    pub frame: Surface,
}

impl Magnified {
    /// For a frame that is `scale` times the stage's size.
    pub fn new(width: u32, height: u32, scale: f64) -> Result<Self> {
        ensure!(scale.fract() == 0.0, "the stage is pixelated, so its scale has to be a whole number, not {scale}");
        Ok(Self { factor: scale as u32, frame: Surface::new(width, height) })
    }

    /// Copies a region of the stage's own frame, and returns where that is in this one.
    pub fn update(&mut self, source: &Surface, region: Area) -> Area {
        let factor = self.factor as usize;
        let stride = self.frame.width as usize;
        let (left, right) = (region.x0 as usize, region.x1 as usize);
        for y in region.y0..region.y1 {
            let start = y as usize * factor * stride;
            let span = start + left * factor..start + right * factor;
            let squares = self.frame.pixels[span.clone()].chunks_exact_mut(factor);
            squares.zip(&source.row(y as u32)[left..right]).for_each(|(square, &pixel)| square.fill(pixel));
            for row in 1..factor {
                self.frame.pixels.copy_within(span.clone(), span.start + row * stride);
            }
        }
        Area::around(region.to_rect().scale_from_origin(self.factor.into()))
    }
}
