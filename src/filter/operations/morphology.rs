use std::borrow::Cow;

use kurbo::{Affine, Vec2};

use crate::filter::axes::{ellipse_extent, straightening};
use crate::filter::operation::{Reach, exactly};
use crate::filter::{Layer, Operation};
use crate::pixels::Area;

/// Fattens or thins its one input: each channel takes its greatest or least value in a rectangle around it.
#[derive(Clone, Copy, Debug)]
pub struct Morphology {
    pub radius: Vec2,
    pub dilates: bool,
}

impl Operation for Morphology {
    fn reach(&self, transform: Affine) -> Reach {
        let spread = ellipse_extent(self.radius, transform).floor() + Vec2::new(1.0, 1.0);
        match straightening(transform) {
            Some(straightening) => Reach::Slanted { straightening, distance: 1.1 * (spread.x + spread.y) + 4.0 },
            None => Reach::Around { shift: Vec2::ZERO, spread, nominal: spread },
        }
    }

    fn bounds(&self, inputs: &[Area], _: Affine) -> Area {
        inputs[0]
    }

    fn draw(&self, inputs: Vec<Cow<'_, Layer>>, area: Area, transform: Affine) -> Layer {
        let [input] = exactly(inputs);
        let radius = ellipse_extent(self.radius, transform);
        let mut padded = Layer::on(input, self.reach(transform).source(area));
        let row_bytes = 4 * padded.area.width() as usize;
        // What runs from one row into the next stays in the padding.
        let bytes = bytemuck::cast_slice_mut(&mut padded.surface.pixels);
        for (step, radius) in [(4, radius.x), (row_bytes, radius.y)] {
            if self.dilates {
                pick_around(bytes, step, radius, u8::max);
            } else {
                pick_around(bytes, step, radius, u8::min);
            }
        }
        Layer::on(Cow::Owned(padded), area)
    }
}

/// Picks among the bytes within `radius` steps of each. A fraction of a step counts in part, so that a zoom is smooth.
fn pick_around(bytes: &mut [u8], step: usize, radius: f64, pick: impl Fn(u8, u8) -> u8) {
    let whole = radius as usize;
    // Each of these becomes the pick of a run that starts at it, whose length doubles with each pass.
    let mut runs = bytes.to_vec();
    let mut length = 1;
    while length < 2 * whole + 1 {
        let added = length.min(2 * whole + 1 - length);
        bytes.copy_from_slice(&runs);
        runs.iter_mut().zip(&bytes[added * step..]).for_each(|(run, &later)| *run = pick(*run, later));
        length += added;
    }
    let share = (radius.fract() * 256.0) as u16;
    let neighbours = runs.iter().zip(&runs[step..]).zip(&runs[2 * step..]);
    for (byte, ((&before, &own), &after)) in bytes[(whole + 1) * step..].iter_mut().zip(neighbours) {
        let wider = pick(pick(before, after), own);
        *byte = ((u16::from(own) * (256 - share) + u16::from(wider) * share + 128) >> 8) as u8;
    }
}
