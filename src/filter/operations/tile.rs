use std::borrow::Cow;

use kurbo::{Affine, Point, Rect};

use super::Crop;
use crate::filter::operation::{Reach, exactly};
use crate::filter::{Layer, Operation};
use crate::pixels::Area;

/// Repeats a rectangle of its one input in every direction.
#[derive(Clone, Copy, Debug)]
pub struct Tiling(pub Rect);

impl Operation for Tiling {
    fn reach(&self, transform: Affine) -> Reach {
        Reach::Anywhere(Crop(self.0).area(transform))
    }

    fn bounds(&self, inputs: &[Area], transform: Affine) -> Area {
        if Crop(self.0).area(transform).is_empty() { Area::EMPTY } else { inputs[0] }
    }

    fn draw(&self, inputs: Vec<Cow<'_, Layer>>, area: Area, transform: Affine) -> Layer {
        let [input] = exactly(inputs);
        let (tile, inverse) = (self.0, transform.inverse());
        let [a, b, c, d, ..] = inverse.as_coeffs();
        // The tile's own antialiased edge would show as a seam, so places keep clear of it.
        let wrapped = |at: f64, low: f64, length: f64, pixel: f64| {
            let clearance = (0.999 * pixel).min(length / 2.0);
            low + (at - low).rem_euclid(length).max(clearance).min(length - clearance)
        };
        let mut result = Layer::new(area);
        result.for_each_row(|y, row| {
            for (x, pixel) in (area.x0..).zip(row) {
                let point = inverse * Point::new(f64::from(x) + 0.5, f64::from(y) + 0.5);
                let across = wrapped(point.x, tile.x0, tile.width(), a.abs() + c.abs());
                let down = wrapped(point.y, tile.y0, tile.height(), b.abs() + d.abs());
                let source = (transform * Point::new(across, down)).floor();
                *pixel = input.pixel(source.x as i32, source.y as i32);
            }
        });
        result
    }
}
