use std::borrow::Cow;

use kurbo::Affine;

use crate::filter::operation::{Reach, exactly};
use crate::filter::{Layer, Operation, kernels};
use crate::pixels::Area;

/// Keeps as much of its first input as the second has alpha.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MaskMode {
    /// Whether the mask's brightness counts as well as its alpha.
    pub luminance: bool,
    /// Whether it keeps what it would otherwise take away.
    pub inverted: bool,
}

impl MaskMode {
    pub const ALPHA: Self = Self { luminance: false, inverted: false };
    pub const LUMINANCE: Self = Self { luminance: true, inverted: false };
}

impl Operation for MaskMode {
    fn reach(&self, _: Affine) -> Reach {
        Reach::NONE
    }

    fn bounds(&self, inputs: &[Area], _: Affine) -> Area {
        if self.inverted { inputs[0] } else { inputs[0].intersect(inputs[1]) }
    }

    fn draw(&self, inputs: Vec<Cow<'_, Layer>>, area: Area, transform: Affine) -> Layer {
        let [picture, mask] = exactly(inputs);
        let area = area.intersect(self.bounds(&[picture.area, mask.area], transform));
        let mut result = Layer::on(picture, area);
        result.combine(&mask, |pixels, mask| kernels::mask(pixels, mask, self.luminance, self.inverted));
        result
    }
}
