//! Mixing colours in linear light, as SVG's filters do unless they ask for sRGB.
//!
//! Layers always hold sRGB, since eight bits of linear light are coarse in the dark. An operation converts each pixel
//! as it reads and writes it.

use std::sync::LazyLock;

use crate::pixels::Color;

/// From a channel in sRGB, 0-1.
pub fn to_linear(value: f32) -> f32 {
    if value <= 0.040_45 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }
}

pub fn to_srgb(light: f32) -> f32 {
    if light <= 0.003_130_8 { light * 12.92 } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 }
}

static LINEAR: LazyLock<[f32; 256]> = LazyLock::new(|| std::array::from_fn(|byte| to_linear(byte as f32 / 255.0)));
/// By the square root of the light, which spaces the entries about evenly in sRGB.
static SRGB: LazyLock<[u8; ROOT_STEPS + 1]> = LazyLock::new(|| {
    std::array::from_fn(|root| (to_srgb((root as f32 / ROOT_STEPS as f32).powi(2)) * 255.0).round() as u8)
});
const ROOT_STEPS: usize = 2048;

/// What an operation's channels measure. They are numbers of 0-1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ColorSpace {
    #[default]
    Srgb,
    Linear,
}

impl ColorSpace {
    #[inline]
    pub(super) fn straight(self, pixel: u32) -> [f32; 4] {
        let bytes = Color::from_premultiplied(pixel).channels();
        let mut channels = bytes.map(|byte| f32::from(byte) * (1.0 / 255.0));
        if self == Self::Linear {
            let table = &*LINEAR;
            (0..3).for_each(|index| channels[index] = table[usize::from(bytes[index])]);
        }
        channels
    }

    #[inline]
    pub(super) fn pixel_of_straight(self, channels: [f32; 4]) -> u32 {
        let mut bytes = channels.map(|channel| (channel * 255.0 + 0.5) as u8);
        if self == Self::Linear {
            let table = &*SRGB;
            let root = |light: f32| ((light.sqrt() * ROOT_STEPS as f32 + 0.5) as usize).min(ROOT_STEPS);
            (0..3).for_each(|index| bytes[index] = table[root(channels[index])]);
        }
        Color::from(bytes).premultiplied()
    }

    #[inline]
    pub(super) fn premultiplied(self, pixel: u32) -> [f32; 4] {
        if self == Self::Srgb {
            return pixel.to_le_bytes().map(|byte| f32::from(byte) * (1.0 / 255.0));
        }
        let [red, green, blue, alpha] = self.straight(pixel);
        [red * alpha, green * alpha, blue * alpha, alpha]
    }

    /// Alpha is limited to 0-1, and each colour to alpha.
    #[inline]
    pub(super) fn pixel_of_premultiplied(self, [red, green, blue, alpha]: [f32; 4]) -> u32 {
        let alpha = alpha.clamp(0.0, 1.0);
        if self == Self::Srgb {
            return u32::from_le_bytes(
                [red, green, blue, alpha].map(|channel| (channel.min(alpha) * 255.0 + 0.5) as u8),
            );
        }
        if alpha == 0.0 { 0 } else { self.pixel_of_straight([red / alpha, green / alpha, blue / alpha, alpha]) }
    }
}
