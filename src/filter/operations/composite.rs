use std::borrow::Cow;

use kurbo::Affine;

use crate::filter::operation::{EVERYWHERE, Reach, exactly};
use crate::filter::{ColorSpace, Layer, Operation};
use crate::pixels::{Area, Blend};

/// Combines two inputs: the upper, then the lower.
#[derive(Clone, Copy, Debug)]
pub struct Composite {
    pub operator: Operator,
    pub light: ColorSpace,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    Blend(Blend),
    /// The upper over the lower, only where the lower is.
    Atop,
    /// Each only where the other is not.
    Xor,
    /// The weights of their product, the upper and the lower, and a constant.
    Arithmetic([f32; 4]),
}

impl Composite {
    pub const OVER: Self = Self { operator: Operator::Blend(Blend::Over), light: ColorSpace::Srgb };

    fn combine_row(self, lower: &mut [u32], upper: &[u32]) {
        let light = self.light;
        match self.operator {
            Operator::Blend(blend) if light == ColorSpace::Srgb => blend.composite_row(lower, upper),
            Operator::Blend(Blend::Over) => {
                for (lower, &upper) in lower.iter_mut().zip(upper).filter(|(_, upper)| **upper != 0) {
                    let is_hidden = *lower == 0 || upper >> 24 == 255;
                    *lower =
                        if is_hidden { upper } else { mixed(light, upper, *lower, |a, b| a[0] + b[0] * (1.0 - a[1])) };
                }
            }
            Operator::Blend(blend) => blend_in_linear_light(blend, lower, upper),
            Operator::Atop => mix_row(light, lower, upper, |a, b| a[0] * b[1] + b[0] * (1.0 - a[1])),
            Operator::Xor => mix_row(light, lower, upper, |a, b| a[0] * (1.0 - b[1]) + b[0] * (1.0 - a[1])),
            Operator::Arithmetic([product, first, second, constant]) => {
                mix_row(light, lower, upper, |[a, _], [b, _]| product * a * b + first * a + second * b + constant);
            }
        }
    }
}

/// `formula` takes a premultiplied channel with its alpha, of the upper pixel and of the lower.
#[inline]
fn mixed(light: ColorSpace, upper: u32, lower: u32, formula: impl Fn([f32; 2], [f32; 2]) -> f32) -> u32 {
    let (upper, lower) = (light.premultiplied(upper), light.premultiplied(lower));
    light.pixel_of_premultiplied(std::array::from_fn(|index| {
        formula([upper[index], upper[3]], [lower[index], lower[3]])
    }))
}

fn mix_row(light: ColorSpace, lower: &mut [u32], upper: &[u32], formula: impl Fn([f32; 2], [f32; 2]) -> f32) {
    lower.iter_mut().zip(upper).for_each(|(lower, &upper)| *lower = mixed(light, upper, *lower, &formula));
}

/// The blend modes work on bytes, so only the pixels where both inputs draw are put through eight bits of light.
fn blend_in_linear_light(blend: Blend, lower: &mut [u32], upper: &[u32]) {
    let in_light = |row: &[u32]| -> Vec<u32> {
        row.iter()
            .map(|&pixel| ColorSpace::Srgb.pixel_of_premultiplied(ColorSpace::Linear.premultiplied(pixel)))
            .collect()
    };
    let mut blended = in_light(lower);
    blend.composite_row(&mut blended, &in_light(upper));
    for ((lower, &upper), blended) in lower.iter_mut().zip(upper).zip(blended) {
        *lower = match (upper, *lower) {
            (0, alone) | (alone, 0) => alone,
            _ => ColorSpace::Linear.pixel_of_premultiplied(ColorSpace::Srgb.premultiplied(blended)),
        };
    }
}

impl Operation for Composite {
    fn reach(&self, _: Affine) -> Reach {
        Reach::NONE
    }

    fn bounds(&self, inputs: &[Area], _: Affine) -> Area {
        match self.operator {
            Operator::Arithmetic([.., constant]) if constant > 0.0 => EVERYWHERE,
            Operator::Blend(_) | Operator::Xor | Operator::Arithmetic(_) => inputs[0].union(inputs[1]),
            Operator::Atop => inputs[1],
        }
    }

    fn draw(&self, inputs: Vec<Cow<'_, Layer>>, area: Area, transform: Affine) -> Layer {
        let [mut upper, lower] = exactly(inputs);
        let area = area.intersect(self.bounds(&[upper.area, lower.area], transform));
        // Only arithmetic changes the lower input where the upper is empty.
        if matches!(self.operator, Operator::Arithmetic(_)) && upper.area.intersect(area) != area {
            upper = Cow::Owned(Layer::on(upper, area));
        }
        let mut result = Layer::on(lower, area);
        result.combine(&upper, |lower, upper| self.combine_row(lower, upper));
        result
    }
}
