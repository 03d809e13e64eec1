//! Blits onto an indexed image.
//!
//! Where a source index decides the result by itself it is stamped: carried in a pixel's low byte, with its alpha in
//! the high one. All other pixels are blended as colours and then matched to the palette.

use std::ops::Range;

use super::dither::Quantizer;
use super::painter::{Painter, faded};
use super::prepared::Prepared;
use super::rows::Rows;
use super::{BlitMode, Dither};
use crate::pixels::Color;
use crate::pixels::kernels::{ALPHA, BitRule, Kernels, look_up};
use crate::pixels::palette::{Matcher, table_of};

pub fn draw(
    prepared: &Prepared,
    indices: &mut [u8],
    palette: &[Color],
    rows: impl Iterator<Item = (i32, Range<usize>)>,
) {
    if copies_bytes(prepared) {
        let from = prepared.source.spans(prepared.placement.needed_for(prepared.visible));
        return rows.zip(from).for_each(|((_, to), from)| indices[to].copy_from_slice(&prepared.source.bytes()[from]));
    }
    Matcher::with(palette, |matcher| {
        let (kernels, mode, width) = (Kernels::best(), prepared.blit.mode, prepared.visible.width() as usize);
        let (table, last_index) = (table_of(palette), (palette.len() - 1) as u8);
        let (mut stamps, mut cover, mut blending) = (stamps(prepared, palette, matcher), prepared.cover(), None);
        let (mut spare, mut matched) = (Vec::new(), Vec::new());
        for (y, span) in rows {
            let (row, cover) = (&mut indices[span], cover.as_mut().map(|cover| cover.row(y)));
            let stamps = stamps.as_mut().map(|stamps| faded(stamps.row(y), cover, &mut spare));
            if let Some(stamps) = stamps {
                let (rule, least_alpha) = mode.bit_rule().map_or((BitRule::COPY, 255), |rule| (rule, 128));
                if !kernels.stamp(rule, row, stamps, least_alpha, last_index) || mode.bit_rule().is_some() {
                    continue;
                }
            }
            // A blit that is all stamps needs none of these.
            let (painter, quantizer, colors, changes) = blending.get_or_insert_with(|| {
                let quantizer = Quantizer::new(matcher, prepared.blit.dither, prepared.visible);
                (Painter::new(prepared), quantizer, vec![0; width], vec![0; width])
            });
            if let Some(rule) = mode.bit_rule() {
                let source = painter.source.row(y, cover);
                matched.resize(width, 0);
                for ((color, change), &pixel) in colors.iter_mut().zip(changes.iter_mut()).zip(source) {
                    // Only the pixels that will be stamped are matched.
                    (*color, *change) = (pixel | ALPHA, pixel >> 31);
                }
                quantizer.row(matcher, &mut matched, colors, Some(changes), y);
                for ((stamp, pixel), &index) in colors.iter_mut().zip(source).zip(&matched) {
                    *stamp = pixel & ALPHA | u32::from(index);
                }
                kernels.stamp(rule, row, colors, 128, last_index);
                continue;
            }
            if mode == BlitMode::Copy && cover.is_none() {
                quantizer.row(matcher, row, painter.source.row(y, None), None, y);
                continue;
            }
            if mode == BlitMode::default() && stamps.is_none() && prepared.blit.dither != Dither::Diffusion {
                let source = painter.source.row(y, cover);
                // An unchanged colour would be matched to the index that it has, so there is none to keep.
                if kernels.is_opaque(source) && matcher.are_firsts(row) {
                    quantizer.row(matcher, row, source, None, y);
                } else {
                    kernels.over_entries((colors, changes), (row, &table), source);
                    quantizer.row(matcher, row, colors, Some(changes), y);
                }
                continue;
            }
            look_up(changes, row, &table);
            colors.copy_from_slice(changes);
            let source = painter.draw(colors, y, cover);
            // A pixel whose colour is unchanged keeps its index, unless it has its neighbours' errors to take up.
            changes.iter_mut().zip(colors.iter()).for_each(|(change, color)| *change ^= color);
            if prepared.blit.dither == Dither::Diffusion {
                let drawn = cover.filter(|_| mode == BlitMode::Copy).unwrap_or(source);
                changes.iter_mut().zip(drawn).for_each(|(change, drawn)| *change |= drawn & ALPHA);
            }
            for (change, &stamp) in changes.iter_mut().zip(stamps.unwrap_or_default()) {
                *change = if stamp >= ALPHA { 0 } else { *change };
            }
            quantizer.row(matcher, row, colors, Some(changes), y);
        }
    });
}

/// Whether the blit comes down to copying indices as they are.
fn copies_bytes(prepared: &Prepared) -> bool {
    let palette = prepared.source.palette().unwrap_or_default();
    let opaque = || Kernels::best().is_opaque(bytemuck::cast_slice(palette));
    prepared.equal_palettes
        && prepared.is_plain()
        && prepared.replaces()
        && (prepared.blit.mode == BlitMode::Copy || opaque())
}

/// The source as stamps, if each of its indices stands for one index of the destination.
fn stamps<'a>(prepared: &'a Prepared, palette: &[Color], matcher: &mut Matcher) -> Option<Rows<'a>> {
    let (blit, recolor) = (prepared.blit, prepared.recolor());
    let (bitwise, copies) = (blit.mode.bit_rule().is_some(), blit.mode == BlitMode::Copy);
    let tinted = recolor.tint.to_bits() | if copies { 0 } else { ALPHA } != !0;
    let keeps_indices = prepared.equal_palettes && !tinted && (bitwise || !blit.invert);
    let replaces = bitwise || copies || (prepared.replaces() && recolor.tint.a == 255);
    if prepared.source.palette().is_none()
        || prepared.smooth
        || !replaces
        || !(keeps_indices || blit.dither == Dither::None)
    {
        return None;
    }
    let flipped_bits = if blit.invert { palette.len().next_power_of_two() - 1 } else { 0 };
    let mut rows = prepared.keyed_rows(recolor);
    for (index, entry) in rows.entries().iter_mut().enumerate() {
        let (color, alpha) = if copies { (*entry, ALPHA) } else { (*entry | ALPHA, *entry & ALPHA) };
        *entry = alpha | if keeps_indices { (index ^ flipped_bits) as u32 } else { matcher.nearest(color).into() };
    }
    Some(rows)
}
