//! Converts the colours of a file that has an ICC profile to sRGB, in which everything is drawn.

use anyhow::{Result, anyhow};
use image::ImageDecoder;
use moxcms::{CmsError, ColorProfile, DataColorSpace, Layout, TransformExecutor, TransformOptions};

use super::jpeg::Jpeg;
use crate::pixels::Image;
use crate::pixels::image::Content;

/// The many profiles of sRGB round its curve differently, by up to this many levels.
const SRGB_TOLERANCE: u8 = 2;
const PIXELS_AT_ONCE: usize = 4096;

/// A profile that changes the colours of its file.
pub struct Profile(ColorProfile);

impl Profile {
    /// `None` for sRGB. As in browsers, that is also taken for a profile that is damaged or not for such pixels.
    pub fn of(decoder: &mut impl ImageDecoder) -> Option<Self> {
        let profile = Self(ColorProfile::new_from_slice(&decoder.icc_profile().ok()??).ok()?);
        let changes = match profile.0.color_space {
            DataColorSpace::Gray if decoder.color_type().has_color() => false,
            DataColorSpace::Rgb | DataColorSpace::Gray => !profile.is_srgb(),
            DataColorSpace::Cmyk => true,
            _ => false,
        };
        changes.then_some(profile)
    }

    /// Whether it is for a printer's four inks.
    pub fn is_cmyk(&self) -> bool {
        self.0.color_space == DataColorSpace::Cmyk
    }

    /// Judged by what it does to a spread of colours, since a name proves nothing.
    fn is_srgb(&self) -> bool {
        let greys = (0..=255).map(|level| [level, level, level, 255]);
        let levels = [48, 112, 176, 240];
        let colors = (0..64).map(|at| [levels[at % 4], levels[at / 4 % 4], levels[at / 16], 255]);
        let has_colors = self.0.color_space == DataColorSpace::Rgb;
        let before: Vec<u8> = greys.chain(colors.filter(|_| has_colors)).flatten().collect();
        let mut after = before.clone();
        self.convert_8bit(&mut after).is_ok()
            && before.iter().zip(after).all(|(old, new)| old.abs_diff(new) <= SRGB_TOLERANCE)
    }

    /// Converts the pixels, or the palette.
    pub fn convert(&self, image: &mut Image) -> Result<()> {
        self.convert_8bit(match &mut image.content {
            Content::Rgba(pixels) => bytemuck::cast_slice_mut(pixels),
            Content::Indexed { palette, .. } => bytemuck::cast_slice_mut(palette),
        })
    }

    /// Reads the inks of a JPEG file as opaque colours.
    pub fn convert_inks(&self, jpeg: Jpeg<'_>, rgba: &mut [u8]) -> Result<()> {
        jpeg.read_inks(rgba)?;
        self.convert_8bit(rgba)
    }

    fn convert_8bit(&self, rgba: &mut [u8]) -> Result<()> {
        let transform = self.0.create_transform_8bit(
            self.layout(),
            &ColorProfile::new_srgb(),
            Layout::Rgba,
            TransformOptions::default(),
        );
        transform.and_then(|transform| self.apply(&*transform, rgba)).map_err(unusable)
    }

    pub fn convert_16bit(&self, rgba: &mut [u16]) -> Result<()> {
        let transform = self.0.create_transform_16bit(
            self.layout(),
            &ColorProfile::new_srgb(),
            Layout::Rgba,
            TransformOptions::default(),
        );
        transform.and_then(|transform| self.apply(&*transform, rgba)).map_err(unusable)
    }

    /// moxcms takes four inks in the layout of four channels.
    fn layout(&self) -> Layout {
        if self.0.color_space == DataColorSpace::Gray { Layout::GrayAlpha } else { Layout::Rgba }
    }

    fn apply<T: Copy + Default>(&self, transform: &dyn TransformExecutor<T>, rgba: &mut [T]) -> Result<(), CmsError> {
        let mut source = Vec::new();
        for pixels in rgba.chunks_mut(4 * PIXELS_AT_ONCE) {
            source.clear();
            match self.layout() {
                Layout::GrayAlpha => source.extend(pixels.chunks(4).flat_map(|pixel| [pixel[0], pixel[3]])),
                _ => source.extend_from_slice(pixels),
            }
            transform.transform(&source, pixels)?;
        }
        Ok(())
    }
}

fn unusable(fault: CmsError) -> anyhow::Error {
    anyhow!("its colour profile cannot be applied ({fault}); save it in sRGB")
}
