//! Converts the colours of a file that has an ICC profile to sRGB, in which everything is drawn.

use std::cell::RefCell;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use image::ImageDecoder;
use moxcms::{ColorProfile, DataColorSpace, Layout, Transform16BitExecutor, TransformOptions, Xyzd};

use super::jpeg::Jpeg;
use crate::pixels::Image;
use crate::pixels::image::Storage;

/// The many profiles of sRGB round its curve differently, by up to this many levels.
const SRGB_TOLERANCE: u8 = 2;
const PIXELS_AT_ONCE: usize = 4096;

thread_local! {
    /// The last profile, by its bytes. A folder of pictures mostly has just one, and its tables are slow to make.
    static LAST: RefCell<(Vec<u8>, Option<Profile>)> = const { RefCell::new((Vec::new(), None)) };
}

/// A profile that changes the colours of its file.
#[derive(Clone)]
pub struct Profile {
    space: DataColorSpace,
    transform: Arc<Transform16BitExecutor>,
}

impl Profile {
    /// `None` for sRGB. As in browsers, that is also taken for a profile that is damaged or not for such pixels.
    pub fn of(decoder: &mut impl ImageDecoder) -> Option<Self> {
        Self::of_bytes(decoder.icc_profile().ok()??, decoder.color_type().has_color())
    }

    /// The same for the bytes of a profile, and pixels that are in colour or grey.
    pub fn of_bytes(bytes: Vec<u8>, has_color: bool) -> Option<Self> {
        let profile = LAST.with_borrow_mut(|(last_bytes, last)| {
            if *last_bytes != bytes {
                *last = Self::parse(&bytes).filter(|profile| profile.is_cmyk() || !profile.is_srgb());
                *last_bytes = bytes;
            }
            last.clone()
        });
        profile.filter(|profile| profile.space != DataColorSpace::Gray || !has_color)
    }

    fn parse(bytes: &[u8]) -> Option<Self> {
        let profile = ColorProfile::new_from_slice(bytes).ok()?;
        let layout = match profile.color_space {
            DataColorSpace::Gray => Layout::GrayAlpha,
            // moxcms takes four inks in the layout of four channels.
            DataColorSpace::Rgb | DataColorSpace::Cmyk => Layout::Rgba,
            _ => return None,
        };
        let options = TransformOptions { prefer_fixed_point: false, ..TransformOptions::default() };
        let transform = profile.create_transform_16bit(layout, &srgb(), Layout::Rgba, options).ok()?;
        Some(Self { space: profile.color_space, transform })
    }

    /// Whether it is for a printer's four inks.
    pub fn is_cmyk(&self) -> bool {
        self.space == DataColorSpace::Cmyk
    }

    /// Judged by what it does to a spread of colours, since a name proves nothing.
    fn is_srgb(&self) -> bool {
        let greys = (0..=255).map(|level| [level, level, level, 255]);
        let levels = [48, 112, 176, 240];
        let colors = (0..64).map(|at| [levels[at % 4], levels[at / 4 % 4], levels[at / 16], 255]);
        let has_colors = self.space == DataColorSpace::Rgb;
        let before: Vec<u8> = greys.chain(colors.filter(|_| has_colors)).flatten().collect();
        let mut after = before.clone();
        self.convert_8bit(&mut after).is_ok()
            && before.iter().zip(after).all(|(old, new)| old.abs_diff(new) <= SRGB_TOLERANCE)
    }

    /// Converts the pixels, or the palette.
    pub fn convert(&self, image: &mut Image) -> Result<()> {
        self.convert_8bit(match &mut image.storage {
            Storage::Rgba(pixels) => bytemuck::cast_slice_mut(pixels),
            Storage::Indexed { palette, .. } => bytemuck::cast_slice_mut(palette),
        })
    }

    /// Reads the inks of a JPEG file as opaque colours.
    pub fn convert_inks(&self, jpeg: Jpeg<'_>, rgba: &mut [u8]) -> Result<()> {
        jpeg.read_inks(rgba)?;
        self.convert_8bit(rgba)
    }

    /// By way of 16 bits, so that one transform serves both depths.
    fn convert_8bit(&self, rgba: &mut [u8]) -> Result<()> {
        let mut deep = Vec::new();
        for pixels in rgba.chunks_mut(4 * PIXELS_AT_ONCE) {
            deep.clear();
            deep.extend(pixels.iter().map(|&channel| u16::from(channel) * 257));
            self.convert_16bit(&mut deep)?;
            pixels.iter_mut().zip(&deep).for_each(|(channel, &deep)| *channel = ((u32::from(deep) + 128) / 257) as u8);
        }
        Ok(())
    }

    pub fn convert_16bit(&self, rgba: &mut [u16]) -> Result<()> {
        let source: Vec<u16> = match self.space {
            DataColorSpace::Gray => rgba.chunks(4).flat_map(|pixel| [pixel[0], pixel[3]]).collect(),
            _ => rgba.to_vec(),
        };
        let converted = self.transform.transform(&source, rgba);
        converted.map_err(|fault| anyhow!("its colour profile cannot be applied ({fault}); save it in sRGB"))
    }
}

/// With the primaries of the standard's own profile, from which those that moxcms works out differ in the fourth place.
fn srgb() -> ColorProfile {
    let mut srgb = ColorProfile::new_srgb();
    srgb.red_colorant = Xyzd { x: 0.43607, y: 0.22249, z: 0.01392 };
    srgb.green_colorant = Xyzd { x: 0.38515, y: 0.71687, z: 0.09708 };
    srgb.blue_colorant = Xyzd { x: 0.14307, y: 0.06061, z: 0.71410 };
    srgb
}
