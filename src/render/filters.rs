//! Blur, shadow, glow and changes of colour, on a group's picture.

use fearless_simd::{Level, dispatch};
use kurbo::{Affine, Vec2};

use super::layer::Layer;
use super::{kernels, parallel};
use crate::display::Filter;
use crate::pixels::{Area, Color, Surface, mul255};

/// The picture has to have a margin of the filter's reach.
pub fn apply(filter: &Filter, transform: Affine, picture: &mut Surface) {
    let sigma = filter.sigma(transform);
    match filter {
        Filter::Blur { .. } => blur(picture, sigma),
        Filter::Shadow { color, strength, .. } => {
            let mut shadow = shifted_alpha(picture, filter.shift(transform));
            blur_plane(&mut shadow, picture.width as usize, sigma);
            let shades = shades(*color, *strength);
            kernels::underlay(&mut picture.pixels, shadow.iter().map(|&alpha| shades[usize::from(alpha)]).collect());
        }
        Filter::Glow { .. } => {
            let mut glow = picture.clone();
            blur(&mut glow, sigma);
            lay_over_halo(filter, picture, glow);
        }
        Filter::Matrix(matrix) => recolor(picture, |channels| {
            let [r, g, b, a] = channels.map(f32::from);
            let mixed = |row: &[f32]| (row[0] * r + row[1] * g + row[2] * b + row[3] * a + row[4] * 255.0 + 0.5) as u8;
            std::array::from_fn(|index| mixed(&matrix[index * 5..]))
        }),
        Filter::Transfer(tables) => {
            recolor(picture, |channels| std::array::from_fn(|index| tables[index][usize::from(channels[index])]));
        }
    }
}

/// Finishes a shadow or a glow, from a copy of the picture that is blurred and moved already.
pub fn lay_over_halo(filter: &Filter, picture: &mut Surface, mut halo: Surface) {
    match *filter {
        Filter::Shadow { color, strength, .. } => {
            let shades = shades(color, strength);
            halo.pixels.iter_mut().for_each(|pixel| *pixel = shades[(*pixel >> 24) as usize]);
        }
        Filter::Glow { strength, .. } => {
            // A gain of 256 takes the faintest level to the brightest, so more would change nothing.
            let gain = (strength.min(256.0) * 256.0) as u32;
            for channel in bytemuck::cast_slice_mut::<u32, u8>(&mut halo.pixels) {
                *channel = ((u32::from(*channel) * gain + 128) >> 8).min(255) as u8;
            }
        }
        Filter::Blur { .. } | Filter::Matrix(_) | Filter::Transfer(_) => return,
    }
    kernels::underlay(&mut picture.pixels, halo.pixels);
}

/// A shadow's pixel for each alpha of the blurred silhouette.
fn shades(color: Color, strength: f64) -> [u32; 256] {
    std::array::from_fn(|alpha| {
        Color { a: mul255(color.a, (alpha as f64 * strength + 0.5) as u8), ..color }.premultiplied()
    })
}

/// What lies in `area` once a layer is enlarged by `factor` about the target's origin, and then moved.
///
/// Its weights come from a pixel's place on the target alone, so they are the same whatever the two areas are.
pub fn enlarged(source: &Layer, factor: f64, shift: Vec2, area: Area) -> Surface {
    // The source pixel before a target pixel's centre, and the weight of the one after it.
    let between = |at: i32, shift: f64| {
        let place = (((f64::from(at) + 0.5 - shift) / factor - 0.5) * 256.0).round() as i64;
        (place >> 8, (place & 255) as u32)
    };
    let columns: Vec<(i64, u32)> = (area.x0..area.x1).map(|x| between(x, shift.x)).collect();
    let Layer { area: from, surface: source } = source;
    let row_at = |y: i64| {
        let row = u32::try_from(y - i64::from(from.y0)).ok().filter(|&row| row < source.height);
        row.map_or(&[][..], |row| source.row(row))
    };
    let mut result = Surface::new(area.width(), area.height());
    let rows = result.pixels.chunks_mut(columns.len()).enumerate();
    parallel::for_each(rows, area.pixel_count() > 1 << 15, |(index, row)| {
        let (y, down) = between(area.y0 + index as i32, shift.y);
        let (upper, lower) = (row_at(y), row_at(y + 1));
        let pixel_at = |row: &[u32], x: usize| row.get(x).copied().unwrap_or(0);
        let mixed: Vec<u32> =
            (0..source.width as usize).map(|x| mix(pixel_at(upper, x), pixel_at(lower, x), down)).collect();
        for (pixel, &(x, across)) in row.iter_mut().zip(&columns) {
            let x = (x - i64::from(from.x0)) as usize;
            *pixel = mix(pixel_at(&mixed, x), pixel_at(&mixed, x.wrapping_add(1)), across);
        }
    });
    result
}

/// From `a` towards `b` by a weight of 0-256.
#[inline]
fn mix(a: u32, b: u32, weight: u32) -> u32 {
    const EVEN: u32 = 0x00ff_00ff;
    let mixed = |a: u32, b: u32| ((a & EVEN) * (256 - weight) + (b & EVEN) * weight + 0x0080_0080) >> 8 & EVEN;
    mixed(a, b) | mixed(a >> 8, b >> 8) << 8
}

/// Empty pixels stay empty, so that the result does not depend on how much room there is around the picture.
fn recolor(picture: &mut Surface, change: impl Fn([u8; 4]) -> [u8; 4] + Sync) {
    let worthwhile = picture.pixels.len() > 1 << 14;
    parallel::for_each(picture.pixels.chunks_mut(1 << 13), worthwhile, |pixels| {
        for pixel in pixels.iter_mut().filter(|pixel| **pixel != 0) {
            *pixel = Color::from(change(Color::from_premultiplied(*pixel).channels())).premultiplied();
        }
    });
}

/// The picture's alpha, moved by a distance that need not be whole pixels.
fn shifted_alpha(picture: &Surface, shift: Vec2) -> Vec<u8> {
    let (width, whole) = (picture.width as isize, shift.floor());
    let (across, down) = (((shift.x - whole.x) * 256.0) as u32, ((shift.y - whole.y) * 256.0) as u32);
    let mut sums = vec![0; picture.width as usize];
    let mut plane = Vec::with_capacity(picture.pixels.len());
    for y in 0..picture.height as isize {
        sums.fill(1 << 15);
        for (dy, dx) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            let weight = if dy == 0 { 256 - down } else { down } * if dx == 0 { 256 - across } else { across };
            let (from, right) = (y - whole.y as isize - dy, (whole.x as isize + dx).clamp(-width, width));
            if weight > 0 && (0..picture.height as isize).contains(&from) {
                let source = &picture.row(from as u32)[(-right).max(0) as usize..];
                sums[right.max(0) as usize..].iter_mut().zip(source).for_each(|(sum, p)| *sum += (p >> 24) * weight);
            }
        }
        plane.extend(sums.iter().map(|sum| (sum >> 16) as u8));
    }
    plane
}

pub fn blur(picture: &mut Surface, sigma: f64) {
    blur_plane(&mut picture.pixels, picture.width as usize, sigma);
}

/// Blurs every byte of the cells as a channel of its own: down the columns, then likewise along the rows.
fn blur_plane<T: bytemuck::Pod + Send + Sync>(cells: &mut Vec<T>, width: usize, sigma: f64) {
    if sigma > 0.05 && !cells.is_empty() {
        let turned = blur_columns_into_rows(cells, width, Window::for_sigma(sigma));
        *cells = blur_columns_into_rows(&turned, cells.len() / width, Window::for_sigma(sigma));
    }
}

/// Works on a few columns at a time, which stay in the cache, and writes them out as rows.
fn blur_columns_into_rows<T: bytemuck::Pod + Send + Sync>(cells: &[T], width: usize, window: Window) -> Vec<T> {
    let (height, columns) = (cells.len() / width, LANES / size_of::<T>());
    let mut turned = vec![T::zeroed(); cells.len()];
    parallel::for_each(turned.chunks_mut(columns * height).enumerate(), cells.len() > 1 << 15, |(strip, rows)| {
        let count = rows.len() / height;
        // Room for what the first passes spread past the ends.
        let margin = 2 * (window.radius + 1);
        let mut lanes = vec![[0u16; LANES]; height + 2 * margin];
        for (lanes, row) in lanes[margin..].iter_mut().zip(cells.chunks(width)) {
            let bytes: &[u8] = bytemuck::cast_slice(&row[strip * columns..][..count]);
            lanes.iter_mut().zip(bytes).for_each(|(lane, &byte)| *lane = u16::from(byte) << 4);
        }
        let mut other = lanes.clone();
        dispatch!(Level::new(), _ => {
            window.slide(&lanes, &mut other);
            window.slide(&other, &mut lanes);
            window.slide(&lanes, &mut other);
        });
        let mut blurred = vec![T::zeroed(); columns];
        for (y, lanes) in other[margin..][..height].iter().enumerate() {
            let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut blurred);
            bytes.iter_mut().zip(lanes).for_each(|(byte, lane)| *byte = ((lane + 8) >> 4) as u8);
            blurred[..count].iter().enumerate().for_each(|(column, &cell)| rows[column * height + y] = cell);
        }
    });
    turned
}

const LANES: usize = 64;

/// A box filter with a partly weighted cell at each end, so that its width, and a tweened blur, changes smoothly.
/// Three passes of it are close to a Gaussian. Its sums are integers, and so the same wherever they start.
#[derive(Clone, Copy)]
struct Window {
    radius: usize,
    inner_weight: f32,
    end_weight: f32,
}

impl Window {
    fn for_sigma(sigma: f64) -> Self {
        let variance = sigma * sigma / 3.0;
        let radius = (((12.0 * variance + 1.0).sqrt() - 1.0) / 2.0).floor();
        let cells = 2.0 * radius + 1.0;
        let end = cells * (variance - radius * (radius + 1.0) / 3.0) / (2.0 * ((radius + 1.0).powi(2) - variance));
        let total = cells + 2.0 * end;
        Self { radius: radius as usize, inner_weight: (1.0 / total) as f32, end_weight: (end / total) as f32 }
    }

    #[inline(always)]
    fn slide(self, input: &[[u16; LANES]], output: &mut [[u16; LANES]]) {
        // Adding this leaves the rounded number in a float's low bits, which vectorises where a cast does not.
        const ROUNDER: f32 = (1 << 23) as f32;
        let at = |row: usize| input.get(row).unwrap_or(&[0; LANES]);
        let mut sums = [0i32; LANES];
        for row in input.iter().take(self.radius + 1) {
            sums.iter_mut().zip(row).for_each(|(sum, &lane)| *sum += i32::from(lane));
        }
        for (y, output) in output.iter_mut().enumerate() {
            let (before, after) = (at(y.wrapping_sub(self.radius + 1)), at(y + self.radius + 1));
            let leaving = at(y.wrapping_sub(self.radius));
            for lane in 0..LANES {
                let ends = i32::from(before[lane]) + i32::from(after[lane]);
                let mean = sums[lane] as f32 * self.inner_weight + ends as f32 * self.end_weight;
                output[lane] = (mean + ROUNDER).to_bits() as u16;
                sums[lane] = sums[lane].wrapping_add(i32::from(after[lane]) - i32::from(leaving[lane]));
            }
        }
    }
}
