//! Where the frame lies in the window, and its pixels there.

use super::scaling::{Taps, enlarge};
use crate::pixels::{Area, Surface, mul255};

/// The window's pixels are 0RGB.
const LETTERBOX: u32 = 0x00_10_10_14;
const CHECKS: [u8; 2] = [0x99, 0x66];
const CHECK_SIDE: i32 = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Viewport {
    frame_size: (u32, u32),
    /// In the window.
    area: Area,
}

impl Viewport {
    /// Centres the frame in the window, as large as it fits.
    pub fn fit(frame: &Surface, window: (u32, u32)) -> Self {
        if frame.pixels.is_empty() {
            return Self::default();
        }
        let (width, height) = scaled_size(frame, fitting_scale(frame, window));
        let area = Area::new((window.0 - width) as i32 / 2, (window.1 - height) as i32 / 2, width, height);
        Self { frame_size: (frame.width, frame.height), area }
    }

    /// A position in the window as one on a stage of this size.
    pub fn to_stage(self, (x, y): (f64, f64), stage: (u32, u32)) -> (f64, f64) {
        let along = |at: f64, start: i32, shown: u32, side: u32| {
            (at - f64::from(start)) * f64::from(side) / f64::from(shown.max(1))
        };
        (along(x, self.area.x0, self.area.width(), stage.0), along(y, self.area.y0, self.area.height(), stage.1))
    }

    /// The window's pixels that a region of the frame has a part in.
    pub fn to_window(self, region: Area) -> Area {
        let scaled = |from: i32, to: i32, shown: u32, side: u32| {
            let (shown, side) = (u64::from(shown), u64::from(side.max(1)));
            ((from as u64 * shown / side) as i32, (to as u64 * shown).div_ceil(side) as i32)
        };
        let (x0, x1) = scaled(region.x0, region.x1, self.area.width(), self.frame_size.0);
        let (y0, y1) = scaled(region.y0, region.y1, self.area.height(), self.frame_size.1);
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
        let in_viewport = inside.translate(-self.area.x0, -self.area.y0);
        let is_shrunk = self.area.width() < frame.width || self.area.height() < frame.height;
        let columns =
            (in_viewport.x0..in_viewport.x1).filter(|_| is_shrunk).map(|x| Taps::of(x, self.area.width(), frame.width));
        let columns: Vec<Taps> = columns.collect();
        let zoom = (self.area.width() / frame.width) as usize;
        for y in in_viewport.y0..in_viewport.y1 {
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
                enlarge(frame.row(y as u32 / zoom as u32), in_viewport.x0 as usize, zoom, out);
            }
            to_window_pixels(out, in_viewport.x0, y);
        }
    }
}

/// The largest whole multiple at which a frame fits a size or, if there is none, the fraction at which it does.
pub fn fitting_scale(frame: &Surface, (width, height): (u32, u32)) -> f64 {
    let scale = (f64::from(width) / f64::from(frame.width)).min(f64::from(height) / f64::from(frame.height));
    if scale < 1.0 { scale } else { scale.floor() }
}

pub fn scaled_size(frame: &Surface, scale: f64) -> (u32, u32) {
    let scaled = |side: u32| (f64::from(side) * scale).round().max(1.0) as u32;
    (scaled(frame.width), scaled(frame.height))
}

pub fn row_of(surface: &mut Surface, area: Area, y: i32) -> &mut [u32] {
    &mut surface.row_mut(y as u32)[area.x0 as usize..area.x1 as usize]
}

/// Exchanges red and blue, between a surface's order and the window's.
pub fn swizzled(pixel: u32) -> u32 {
    pixel.swap_bytes() >> 8
}

/// Turns premultiplied pixels into the window's, over the checkerboard.
fn to_window_pixels(row: &mut [u32], first: i32, y: i32) {
    let is_opaque = row.iter().fold(u32::MAX, |all, pixel| all & pixel) >> 24 == 255;
    if !is_opaque {
        for (pixel, x) in row.iter_mut().zip(first..) {
            let check = CHECKS[((x / CHECK_SIDE + y / CHECK_SIDE) & 1) as usize];
            *pixel = pixel.wrapping_add(u32::from(mul255(check, !(*pixel >> 24) as u8)) * 0x01_01_01);
        }
    }
    row.iter_mut().for_each(|pixel| *pixel = swizzled(*pixel));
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
            let viewport = Viewport::fit(&frame, size);
            let (mut patched, mut whole) = (Surface::new(size.0, size.1), Surface::new(size.0, size.1));
            viewport.paint(&frame, patched.area(), &mut patched);

            (region.y0..region.y1).for_each(|y| row_of(&mut frame, region, y).fill_with(&mut noise));
            viewport.paint(&frame, viewport.to_window(region), &mut patched);
            viewport.paint(&frame, whole.area(), &mut whole);
            assert_eq!(patched, whole);
        }
    }
}
