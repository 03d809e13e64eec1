//! Fades a trail's canvases, and joins them into one picture.
//!
//! A newer picture hides an older one by the alpha that it was drawn with, not by its faded one. So a tail fades evenly,
//! however much its pictures overlap.

use std::collections::BTreeSet;

use anyhow::Result;
use kurbo::Affine;
use rayon::prelude::*;

use super::canvas::{Canvas, SIDE, TilePlace, alpha, is_clear, scaled};
use super::period::Period;
use super::viewpoint::Showing;
use crate::budget::Budget;
use crate::display::{Draw, Item, Shared, Source};
use crate::pixels::{Area, Color, Surface, check_size};
use crate::resources::charged_texture;

/// How much beyond the stage is shown, as a share of its size, for a filter to bring into view.
const MARGIN: f64 = 0.05;
/// Pixels are faded, or passed over for being clear, this many at a time.
const RUN: usize = 8;

/// The part in view of canvases that have one resolution, oldest first, each with the period that it fades by.
pub fn picture(canvases: &[(&Canvas, Period)], showing: Showing, budget: &Budget) -> Result<Option<Item>> {
    let resolution = canvases[0].0.resolution;
    let in_view = showing.viewpoint.area_in_view(resolution, MARGIN);
    let all_places = canvases.iter().flat_map(|(canvas, _)| canvas.tiles.keys().copied());
    let places: BTreeSet<TilePlace> = all_places.filter(|place| place.area().overlaps(in_view)).collect();
    let area = places.iter().fold(Area::EMPTY, |all, place| all.union(place.area()));
    if area.is_empty() {
        return Ok(None);
    }
    // A canvas that was drawn from closer by is shrunk, or the part in view could be any size.
    let needed = showing.viewpoint.resolution();
    let excess = (resolution.x / needed.x).min(resolution.y / needed.y);
    let reduction = 1 << (excess.round() as usize).clamp(1, SIDE).ilog2();
    let side = SIDE / reduction;
    let width = area.width() / reduction as u32;
    let height = area.height() / reduction as u32;
    check_size(width.into(), height.into())?;

    let draw_tile_row = |(index, band): (usize, &mut [u32])| {
        let row = area.y0 / SIDE as i32 + index as i32;
        for &place in places.range(TilePlace { row, column: i32::MIN }..TilePlace { row, column: i32::MAX }) {
            let mut pixels = faded_tile(canvases, place, showing.frame);
            shrink(&mut pixels, side);
            let left = (place.area().x0 - area.x0) as usize / reduction;
            for (target, source) in band.chunks_mut(width as usize).zip(pixels.chunks(side)) {
                target[left..][..side].copy_from_slice(source);
            }
        }
    };
    let texture = charged_texture(budget, (width, height), || {
        let mut surface = Surface::new(width, height);
        surface.pixels.par_chunks_mut(width as usize * side).enumerate().for_each(draw_tile_row);
        Ok(surface)
    })?;
    let placement = Affine::scale(reduction as f64)
        .then_translate(area.to_rect().origin().to_vec2())
        .then_scale_non_uniform(resolution.x.recip(), resolution.y.recip());
    let draw = Draw::Image { source: Source::Ready(Shared::new(texture)), tint: Color::WHITE, smooth: showing.smooth };
    Ok(Some(Item::new(0, placement, draw)))
}

fn faded_tile(canvases: &[(&Canvas, Period)], place: TilePlace, frame: f64) -> [u32; SIDE * SIDE] {
    let mut pixels = [0; SIDE * SIDE];
    for (canvas, period) in canvases {
        let Some(tile) = canvas.tiles.get(&place) else { continue };
        // Opacities are of 0-255, and lose this much with each frame.
        let fading = (255.0 / period.life) as f32;
        let first_opacity = 255.0 - (frame - period.first) as f32 * fading;
        let all_births = tile.births.as_chunks::<RUN>().0;
        let runs = pixels.as_chunks_mut::<RUN>().0.iter_mut().zip(tile.colors.as_chunks::<RUN>().0);
        for (index, (run, colors)) in runs.enumerate().filter(|(_, (_, colors))| !is_clear(*colors)) {
            let births = all_births.get(index).unwrap_or(&[0.0; RUN]);
            for lane in 0..RUN {
                let opacity = to_byte(first_opacity + births[lane] * fading);
                let behind = scaled(run[lane], 255 - alpha(colors[lane]));
                run[lane] = scaled(colors[lane], opacity).wrapping_add(behind);
            }
        }
    }
    pixels
}

/// The nearest whole number of 0-255. Unlike a cast, this compiles to vector instructions.
#[inline]
fn to_byte(number: f32) -> u32 {
    // From here up a float has no fraction, and its low bits count the ones.
    const TWO_TO_THE_23RD: f32 = 8_388_608.0;
    (number.clamp(0.0, 255.0) + TWO_TO_THE_23RD).to_bits() & 0xff
}

/// Halves a tile, by averaging, until it is `side` wide. The result is at the start of `pixels`.
fn shrink(pixels: &mut [u32], side: usize) {
    let mut width = SIDE;
    while width > side {
        let half = width / 2;
        for index in 0..half * half {
            let corner = index / half * 2 * width + index % half * 2;
            let four = [0, 1, width, width + 1].map(|offset| pixels[corner + offset].to_le_bytes());
            let mean =
                |channel: usize| ((four.iter().map(|pixel| u16::from(pixel[channel])).sum::<u16>() + 2) / 4) as u8;
            pixels[index] = u32::from_le_bytes(std::array::from_fn(mean));
        }
        width = half;
    }
}
