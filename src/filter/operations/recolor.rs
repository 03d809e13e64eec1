use std::borrow::Cow;

use kurbo::Affine;

use crate::filter::operation::{EVERYWHERE, Reach, exactly};
use crate::filter::{ColorSpace, Layer, Operation};
use crate::pixels::{Area, Color};

/// Changes each pixel of its one input by itself. It works on straight channels.
#[derive(Clone, Debug)]
pub enum Recolor {
    /// Four rows of five numbers, as SVG's `feColorMatrix`. Unless it `fills`, empty pixels stay empty.
    Matrix { values: [f32; 20], light: ColorSpace, fills: bool },
    /// A table for each channel, as SVG's `feComponentTransfer`.
    Tables(Box<[[u8; 256]; 4]>),
}

impl Recolor {
    #[inline]
    fn apply(&self, pixel: u32) -> u32 {
        match self {
            Self::Matrix { fills: false, .. } if pixel == 0 => 0,
            Self::Matrix { values, light, .. } => {
                let [r, g, b, a] = light.straight(pixel);
                let mixed = |row: &[f32]| row[0] * r + row[1] * g + row[2] * b + row[3] * a + row[4];
                light.pixel_of_straight(std::array::from_fn(|index| mixed(&values[index * 5..])))
            }
            Self::Tables(tables) => {
                let channels = Color::from_premultiplied(pixel).channels();
                Color::from(std::array::from_fn(|index| tables[index][usize::from(channels[index])])).premultiplied()
            }
        }
    }
}

impl Operation for Recolor {
    fn reach(&self, _: Affine) -> Reach {
        Reach::NONE
    }

    fn bounds(&self, inputs: &[Area], _: Affine) -> Area {
        if self.apply(0) == 0 { inputs[0] } else { EVERYWHERE }
    }

    fn draw(&self, inputs: Vec<Cow<'_, Layer>>, area: Area, transform: Affine) -> Layer {
        let [input] = exactly(inputs);
        let area = area.intersect(self.bounds(&[input.area], transform));
        let mut result = Layer::on(input, area);
        result.for_each_row(|_, row| {
            for run in row.chunk_by_mut(|a, b| a == b) {
                run.fill(self.apply(run[0]));
            }
        });
        result
    }
}
