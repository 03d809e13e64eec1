//! Where the frame lies in the window, and its pixels there.

use crate::pixels::{Area, Surface, mul255};

/// The window's pixels are 0RGB.
const LETTERBOX: u32 = 0x00_10_10_14;
const CHECKS: [u8; 2] = [0x99, 0x66];
const CHECK_SIDE: i32 = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Placement {
    source: (u32, u32),
    area: Area,
}

impl Placement {
    /// In the middle, at the largest whole multiple that fits, or shrunk if none does.
    pub fn fit(frame: &Surface, window: (u32, u32)) -> Self {
        if frame.pixels.is_empty() {
            return Self::default();
        }
        let room = (f64::from(window.0) / f64::from(frame.width)).min(f64::from(window.1) / f64::from(frame.height));
        let side = |side: u32| (f64::from(side) * if room < 1.0 { room } else { room.floor() }).round().max(1.0) as u32;
        let (width, height) = (side(frame.width), side(frame.height));
        let area = Area::new((window.0 - width) as i32 / 2, (window.1 - height) as i32 / 2, width, height);
        Self { source: (frame.width, frame.height), area }
    }

    pub fn to_stage(self, (x, y): (f64, f64), stage: (u32, u32)) -> (f64, f64) {
        let along = |at: f64, start: i32, shown: u32, side: u32| {
            (at - f64::from(start)) * f64::from(side) / f64::from(shown.max(1))
        };
        (along(x, self.area.x0, self.area.width(), stage.0), along(y, self.area.y0, self.area.height(), stage.1))
    }

    /// The window's pixels that a region of the frame has a part in.
    pub fn to_window(self, region: Area) -> Area {
        let span = |from: i32, to: i32, shown: u32, side: u32| {
            let (shown, side) = (u64::from(shown), u64::from(side.max(1)));
            ((from as u64 * shown / side) as i32, (to as u64 * shown).div_ceil(side) as i32)
        };
        let (x0, x1) = span(region.x0, region.x1, self.area.width(), self.source.0);
        let (y0, y1) = span(region.y0, region.y1, self.area.height(), self.source.1);
        Area { x0, y0, x1, y1 }.translate(self.area.x0, self.area.y0)
    }

    /// Paints `area` of the window: the frame over a checkerboard, and the letterbox around it.
    pub fn paint(self, frame: &Surface, area: Area, window: &mut Surface) {
        let inside = area.intersect(self.area);
        if inside != area {
            (area.y0..area.y1).for_each(|y| row_of(window, area, y).fill(LETTERBOX));
        }
        if inside.is_empty() {
            return;
        }
        let own = inside.translate(-self.area.x0, -self.area.y0);
        let is_shrunk = self.area.width() < frame.width || self.area.height() < frame.height;
        let columns = (own.x0..own.x1).filter(|_| is_shrunk).map(|x| Taps::of(x, self.area.width(), frame.width));
        let columns: Vec<Taps> = columns.collect();
        let zoom = (self.area.width() / frame.width) as usize;
        for y in own.y0..own.y1 {
            let out = row_of(window, inside, y + self.area.y0);
            if is_shrunk {
                let rows = Taps::of(y, self.area.height(), frame.height);
                for (out, column) in out.iter_mut().zip(&columns) {
                    *out = rows.average(|y| {
                        let row = frame.row(y as u32);
                        column.average(|x| row[x])
                    });
                }
            } else {
                enlarge(frame.row(y as u32 / zoom as u32), own.x0 as usize, zoom, out);
            }
            finish(out, own.x0, y);
        }
    }
}

pub fn row_of(surface: &mut Surface, area: Area, y: i32) -> &mut [u32] {
    &mut surface.row_mut(y as u32)[area.x0 as usize..area.x1 as usize]
}

/// Exchanges red and blue, between a surface's order and the window's.
pub fn swizzled(pixel: u32) -> u32 {
    pixel.swap_bytes() >> 8
}

/// Fills `out` with the enlarged row from its column `first` on.
fn enlarge(row: &[u32], first: usize, zoom: usize, out: &mut [u32]) {
    if zoom == 1 {
        return out.copy_from_slice(&row[first..][..out.len()]);
    }
    let (head, rest) = out.split_at_mut((zoom - first % zoom).min(out.len()));
    head.fill(row[first / zoom]);
    rest.chunks_mut(zoom).zip(&row[first / zoom + 1..]).for_each(|(block, &pixel)| block.fill(pixel));
}

/// Turns premultiplied pixels into the window's.
fn finish(row: &mut [u32], first: i32, y: i32) {
    if row.iter().fold(u32::MAX, |all, pixel| all & pixel) >> 24 != 255 {
        for (pixel, x) in row.iter_mut().zip(first..) {
            let check = CHECKS[((x / CHECK_SIDE + y / CHECK_SIDE) & 1) as usize];
            *pixel = pixel.wrapping_add(u32::from(mul255(check, !(*pixel >> 24) as u8)) * 0x01_01_01);
        }
    }
    row.iter_mut().for_each(|pixel| *pixel = swizzled(*pixel));
}

/// The source pixels under one shrunk pixel, along one axis, each weighed by its share in 256.
struct Taps {
    first: usize,
    weights: Vec<u32>,
}

impl Taps {
    fn of(index: i32, shown: u32, source: u32) -> Self {
        let (shown, source) = (u64::from(shown), u64::from(source));
        let (from, to) = (index as u64 * source, (index as u64 + 1) * source);
        let share_before = |pixel: u64| (((pixel * shown).clamp(from, to) - from) * 256 / source) as u32;
        let weights = (from / shown..to.div_ceil(shown)).map(|pixel| share_before(pixel + 1) - share_before(pixel));
        Self { first: (from / shown) as usize, weights: weights.collect() }
    }

    #[inline]
    fn average(&self, pixel_at: impl Fn(usize) -> u32) -> u32 {
        const ALTERNATE: u32 = 0x00ff_00ff;
        let (mut even, mut odd) = (0x0080_0080, 0x0080_0080);
        for (index, weight) in self.weights.iter().enumerate() {
            let pixel = pixel_at(self.first + index);
            even += (pixel & ALTERNATE) * weight;
            odd += (pixel >> 8 & ALTERNATE) * weight;
        }
        even >> 8 & ALTERNATE | odd & !ALTERNATE
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pixels::Color;

    #[test]
    fn painting_a_changed_region_equals_painting_the_window() {
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..300 {
            let mut frame = Surface::new(random.u32(1..30), random.u32(1..30));
            let size = (random.u32(1..100), random.u32(1..100));
            let (x, y) = (random.u32(..frame.width), random.u32(..frame.height));
            let region = Area::new(x as i32, y as i32, random.u32(1..9), random.u32(1..9)).intersect(frame.area());
            let mut noise = || Color::from(random.u32(..).to_le_bytes()).premultiplied();
            frame.pixels.fill_with(&mut noise);
            let placement = Placement::fit(&frame, size);
            let (mut patched, mut whole) = (Surface::new(size.0, size.1), Surface::new(size.0, size.1));
            placement.paint(&frame, patched.area(), &mut patched);

            (region.y0..region.y1).for_each(|y| row_of(&mut frame, region, y).fill_with(&mut noise));
            placement.paint(&frame, placement.to_window(region), &mut patched);
            placement.paint(&frame, whole.area(), &mut whole);
            assert_eq!(patched, whole);
        }
    }
}
