use kurbo::{Affine, Vec2};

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
}

impl Filter {
    /// The most, in target pixels, that a filter blurs by or moves a shadow; more is drawn as this much.
    const MAX_PIXELS: f64 = 500.0;

    fn in_pixels(length: f64, transform: Affine) -> f64 {
        let pixels = length * transform.determinant().abs().sqrt();
        if pixels.is_nan() { 0.0 } else { pixels.clamp(-Self::MAX_PIXELS, Self::MAX_PIXELS) }
    }

    /// The blur's standard deviation in target pixels.
    pub fn sigma(&self, transform: Affine) -> f64 {
        match self {
            Self::Blur { radius } | Self::Shadow { radius, .. } | Self::Glow { radius, .. } => {
                Self::in_pixels(*radius, transform).max(0.0)
            }
            Self::Matrix(_) => 0.0,
        }
    }

    /// How far a shadow is moved, in target pixels. It grows with its group, but does not turn with it.
    pub fn shift(&self, transform: Affine) -> Vec2 {
        let Self::Shadow { offset, .. } = self else { return Vec2::ZERO };
        Vec2::new(Self::in_pixels(offset.x, transform), Self::in_pixels(offset.y, transform))
    }

    /// How far one pixel of the picture can affect others.
    pub fn reach(&self, transform: Affine) -> i32 {
        if matches!(self, Self::Matrix(_)) {
            return 0;
        }
        let shift = self.shift(transform);
        (3.0 * self.sigma(transform) + shift.x.abs().max(shift.y.abs())).ceil() as i32 + 4
    }

    /// The pixels that a picture within `area` covers after this filter.
    pub fn spread(&self, area: Area, transform: Affine) -> Area {
        if area.is_empty() { area } else { area.inflate(self.reach(transform)) }
    }
}
