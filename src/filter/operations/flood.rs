use std::borrow::Cow;

use kurbo::Affine;

use crate::filter::operation::{EVERYWHERE, Reach};
use crate::filter::{Layer, Operation};
use crate::pixels::{Area, Color};

/// One colour everywhere. It takes no input.
#[derive(Clone, Copy, Debug)]
pub struct Flood(pub Color);

impl Operation for Flood {
    fn reach(&self, _: Affine) -> Reach {
        Reach::NONE
    }

    fn bounds(&self, _: &[Area], _: Affine) -> Area {
        if self.0.a == 0 { Area::EMPTY } else { EVERYWHERE }
    }

    fn draw(&self, _: Vec<Cow<'_, Layer>>, area: Area, _: Affine) -> Layer {
        let mut result = Layer::new(area);
        result.surface.pixels.fill(self.0.premultiplied());
        result
    }
}
