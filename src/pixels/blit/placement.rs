//! Which source pixels each destination pixel shows.

use std::ops::Range;

use crate::pixels::Area;
use crate::pixels::kernels::Tap;

/// A region of an image, stretched over a rectangle of the destination.
#[derive(Clone, Debug)]
pub struct Placement {
    pub across: Axis,
    pub down: Axis,
}

impl Placement {
    /// Neither `size` nor `region` may be empty.
    pub fn new((x, y): (i32, i32), size: (u32, u32), region: Area, image: Area) -> Self {
        let present = region.intersect(image);
        Self {
            across: Axis::new(x, size.0, region.x0..region.x1, present.x0..present.x1),
            down: Axis::new(y, size.1, region.y0..region.y1, present.y0..present.y1),
        }
    }

    pub fn is_scaled(&self) -> bool {
        self.across.is_scaled() || self.down.is_scaled()
    }

    /// The destination pixels that show part of the image.
    pub fn covered(&self) -> Area {
        area(self.across.covered(), self.down.covered())
    }

    /// The source pixels that some of the covered ones depend on.
    pub fn needed_for(&self, visible: Area) -> Area {
        area(self.across.needed_for(visible.x0..visible.x1), self.down.needed_for(visible.y0..visible.y1))
    }
}

fn area(across: Range<i32>, down: Range<i32>) -> Area {
    Area { x0: across.start, y0: down.start, x1: across.end, y1: down.end }
}

#[derive(Clone, Debug)]
pub struct Axis {
    to: i64,
    to_length: i64,
    from: i64,
    from_length: i64,
    /// The part of the region that is on the image. No sample comes from outside it.
    present: Range<i32>,
}

impl Axis {
    fn new(to: i32, to_length: u32, region: Range<i32>, present: Range<i32>) -> Self {
        let from = i64::from(region.start);
        Self { to: to.into(), to_length: to_length.into(), from, from_length: i64::from(region.end) - from, present }
    }

    fn is_scaled(&self) -> bool {
        self.to_length != self.from_length
    }

    /// The source pixel under the centre of a covered destination pixel.
    #[inline]
    pub fn nearest(&self, at: i32) -> i32 {
        let along = i64::from(at) - self.to;
        let offset = if self.is_scaled() { (2 * along + 1) * self.from_length / (2 * self.to_length) } else { along };
        (self.from + offset) as i32
    }

    fn covered(&self) -> Range<i32> {
        let first_to_show = |source: i32| {
            let doubled = 2 * self.to_length * (i64::from(source) - self.from);
            let along = if self.is_scaled() {
                (doubled + self.from_length - 1).div_euclid(2 * self.from_length)
            } else {
                i64::from(source) - self.from
            };
            let at = self.to + along;
            at.clamp((-Area::REACH).into(), Area::REACH.into()) as i32
        };
        if self.present.is_empty() { 0..0 } else { first_to_show(self.present.start)..first_to_show(self.present.end) }
    }

    fn needed_for(&self, visible: Range<i32>) -> Range<i32> {
        let (first, last) = (visible.start, visible.end - 1);
        if !self.is_scaled() {
            return self.nearest(first)..self.nearest(last) + 1;
        }
        self.window(first).0.floor() as i32..self.window(last).1.ceil() as i32
    }

    /// The stretch of the source that a covered destination pixel is the mean of. One source pixel wide, that is
    /// linear interpolation; shrinking by more than 2 would skip pixels so, and takes the pixel's whole footprint.
    fn window(&self, at: i32) -> (f64, f64) {
        let ratio = self.from_length as f64 / self.to_length as f64;
        let centre = self.from as f64 + ((i64::from(at) - self.to) as f64 + 0.5) * ratio;
        let reach = if ratio > 2.0 { ratio / 2.0 } else { 0.5 };
        ((centre - reach).max(self.present.start.into()), (centre + reach).min(self.present.end.into()))
    }

    /// The source pixels that smooth scaling mixes for a covered destination pixel: at least one.
    pub fn taps(&self, at: i32) -> impl ExactSizeIterator<Item = Tap> + use<> {
        let (start, end) = self.window(at);
        (start as u32..end.ceil() as u32).map(move |at| {
            let overlap = end.min(f64::from(at) + 1.0) - start.max(at.into());
            Tap { at, weight: (overlap / (end - start)) as f32 }
        })
    }
}
