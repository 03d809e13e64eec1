//! Combining a blit's colours with the destination's rows.

use super::options::BlitMode;
use super::prepared::Prepared;
use super::rows::Rows;
use crate::pixels::kernels::{Kernels, RGB};

/// A blit's straight colours, as they reach the destination.
pub struct SourceRows<'a> {
    rows: Rows<'a>,
    /// Smoothing fades the source beside keyed pixels. Where the key is also a mask, that must not count twice.
    key_fade: Option<Rows<'a>>,
    spare: Vec<u32>,
}

impl SourceRows<'_> {
    pub fn row(&mut self, y: i32, cover: Option<&[u32]>) -> &[u32] {
        let source = self.rows.row(y);
        if let Some(key_fade) = &mut self.key_fade {
            let restore =
                |(pixel, fade): (&u32, &u32)| pixel & RGB | ((pixel >> 24) * 255 / (fade >> 24).max(1)).min(255) << 24;
            self.spare.clear();
            self.spare.extend(source.iter().zip(key_fade.row(y)).map(restore));
            return &self.spare;
        }
        faded(source, cover, &mut self.spare)
    }
}

/// Combines a blit's colours with rows of straight pixels.
pub struct Painter<'a> {
    mode: BlitMode,
    pub source: SourceRows<'a>,
    spare: Vec<u32>,
}

impl<'a> Painter<'a> {
    pub fn new(prepared: &'a Prepared) -> Self {
        let key_fade = (prepared.smooth && prepared.key_is_mask()).then(|| prepared.key_mask());
        let source = SourceRows { rows: prepared.keyed_rows(prepared.recolor()), key_fade, spare: Vec::new() };
        Self { mode: prepared.blit.mode, source, spare: Vec::new() }
    }

    /// Gives back the source's row, as it was drawn.
    pub fn draw(&mut self, row: &mut [u32], y: i32, cover: Option<&[u32]>) -> &[u32] {
        let (kernels, mode) = (Kernels::best(), self.mode);
        // A copy applies the cover itself.
        let source = self.source.row(y, cover.filter(|_| mode != BlitMode::Copy));
        match (mode, mode.bit_rule(), cover) {
            (_, Some(rule), _) => kernels.bitwise(rule, row, source),
            (BlitMode::Blend(blend), ..) => kernels.blend(blend, row, source, &mut self.spare),
            (BlitMode::Subtract, ..) => kernels.subtract(row, source),
            (.., Some(cover)) => kernels.copy_through(row, source, cover),
            (.., None) => row.copy_from_slice(source),
        }
        source
    }
}

pub fn faded<'a>(source: &'a [u32], cover: Option<&[u32]>, spare: &'a mut Vec<u32>) -> &'a [u32] {
    let Some(cover) = cover else { return source };
    spare.resize(source.len(), 0);
    Kernels::best().fade(spare, source, cover);
    spare
}
