use kurbo::{Affine, Vec2};

use super::Shared;
use crate::pixels::{Area, Color};

/// A change to a group's finished picture. Lengths are in the group's own units.
#[derive(Clone, Debug, PartialEq)]
pub enum Filter {
    /// A Gaussian blur; as in CSS, the radius is its standard deviation.
    Blur { radius: f64 },
    /// A blurred copy of the silhouette, under the picture. `strength` multiplies its alpha.
    Shadow { offset: Vec2, radius: f64, color: Color, strength: f64 },
    /// A blurred copy of the picture in its own colours, under the picture.
    Glow { radius: f64, strength: f64 },
    /// Four rows of five numbers on straight channels of 0-1, as SVG's `feColorMatrix`.
    Matrix([f32; 20]),
    /// A table for each straight channel, as SVG's `feComponentTransfer`.
    Transfer(Shared<[[u8; 256]; 4]>),
}

impl Filter {
    /// A filter that reaches farther than this many pixels is wide: what it blurs is drawn apart, and coarsely enough
    /// for this margin to do.
    pub const MAX_MARGIN: i32 = 256;
    /// The most that the margins of filters within each other may add up to. It bounds their memory, and their time,
    /// which each wide shadow or glow can double.
    pub const MAX_TOTAL_MARGIN: i32 = 2048;
    /// Far enough within [`Area::REACH`] that nothing from beyond it can be brought into a picture.
    pub const MAX_REACH: i32 = 1 << 24;

    fn in_pixels(length: f64, transform: Affine) -> f64 {
        let pixels = length * transform.determinant().abs().sqrt();
        if pixels.is_nan() { 0.0 } else { pixels }
    }

    /// The blur's standard deviation in target pixels.
    pub fn sigma(&self, transform: Affine) -> f64 {
        match self {
            Self::Blur { radius } | Self::Shadow { radius, .. } | Self::Glow { radius, .. } => {
                Self::in_pixels(*radius, transform).max(0.0)
            }
            Self::Matrix(_) | Self::Transfer(_) => 0.0,
        }
    }

    /// How far a shadow is moved, in target pixels. It grows with its group, but does not turn with it.
    pub fn shift(&self, transform: Affine) -> Vec2 {
        let Self::Shadow { offset, .. } = self else { return Vec2::ZERO };
        Vec2::new(Self::in_pixels(offset.x, transform), Self::in_pixels(offset.y, transform))
    }

    /// How far a blur spreads a pixel, with room for rounding.
    pub fn blur_reach(sigma: f64) -> f64 {
        3.0 * sigma + 4.0
    }

    /// The power of two that a picture is shrunk by, for its blur to fit the margin.
    pub fn reduction(sigma: f64) -> f64 {
        let mut reduction = 1.0;
        while Self::blur_reach(sigma / reduction) > f64::from(Self::MAX_MARGIN) {
            reduction *= 2.0;
        }
        reduction
    }

    /// How far one pixel of the picture can affect others; just past [`Self::MAX_REACH`] if that is too far.
    pub fn reach(&self, transform: Affine) -> i32 {
        if matches!(self, Self::Matrix(_) | Self::Transfer(_)) {
            return 0;
        }
        let (sigma, shift) = (self.sigma(transform), self.shift(transform));
        // Shrinking and enlarging again each spread by a coarse pixel or two.
        let resampling = 8.0 * (Self::reduction(sigma) - 1.0);
        let reach = Self::blur_reach(sigma) + resampling + shift.x.abs().max(shift.y.abs());
        reach.ceil().min(f64::from(Self::MAX_REACH + 1)) as i32
    }

    /// How many pixels around a picture are drawn for its sake. One that reaches too far takes more than all may.
    pub(super) fn margin(&self, transform: Affine) -> i32 {
        let reach = self.reach(transform);
        if reach > Self::MAX_REACH { Self::MAX_TOTAL_MARGIN + 1 } else { reach.min(Self::MAX_MARGIN) }
    }

    /// The pixels that a picture within `area` covers after this filter.
    pub fn spread(&self, area: Area, transform: Affine) -> Area {
        let plane = Area::EMPTY.inflate(Area::REACH);
        if area.is_empty() { area } else { area.inflate(self.reach(transform)).intersect(plane) }
    }
}
