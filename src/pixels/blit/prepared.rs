//! A blit that has been checked, and the rows that it reads.

use super::options::{Blit, BlitMode, Clip};
use super::placement::Placement;
use super::rows::{Cover, Rows};
use crate::pixels::kernels::{RGB, Recolor};
use crate::pixels::{Area, Blend, Color, Image, Pixel, mul255};

/// It has something to draw.
pub struct Prepared<'a> {
    pub blit: &'a Blit<'a>,
    pub source: &'a Image,
    pub placement: Placement,
    pub mask: Option<(&'a Image, Placement)>,
    pub visible: Area,
    pub smooth: bool,
    pub equal_palettes: bool,
}

impl Prepared<'_> {
    /// Whether the source's pixels reach the destination just as they are stored.
    pub fn is_plain(&self) -> bool {
        let covered = self.mask.is_some() || matches!(self.blit.clip, Some(Clip::Coverage { .. }));
        !covered && self.blit.key.is_none() && !self.placement.is_scaled() && self.recolor() == Recolor::NONE
    }

    /// Whether an opaque source pixel takes the place of what is under it.
    pub fn replaces(&self) -> bool {
        matches!(self.blit.mode, BlitMode::Copy | BlitMode::Blend(Blend::Over))
    }

    pub fn recolor(&self) -> Recolor {
        let tint = self.blit.tint.unwrap_or(Color::WHITE);
        let tint = Color { a: mul255(tint.a, self.blit.opacity), ..tint };
        Recolor { invert: self.blit.invert, tint, ..Recolor::NONE }
    }

    pub fn keyed_rows(&self, recolor: Recolor) -> Rows<'_> {
        let key = if let Some(Pixel::Color(key)) = self.blit.key { Some(key) } else { None };
        let mut rows = Rows::new(self.source, &self.placement, self.visible, self.smooth, Recolor { key, ..recolor });
        if let Some(Pixel::Index(index)) = self.blit.key {
            rows.entries()[index as usize] &= RGB;
        }
        rows
    }

    /// A copy writes transparent pixels too, so there the key has to act as a mask.
    pub fn key_is_mask(&self) -> bool {
        self.blit.mode == BlitMode::Copy && self.blit.key.is_some()
    }

    pub fn key_mask(&self) -> Rows<'_> {
        self.keyed_rows(Recolor { solid: true, ..Recolor::NONE })
    }

    pub fn cover(&self) -> Option<Cover<'_>> {
        let mask = self.mask.as_ref();
        let mask = mask.map(|(mask, placement)| Rows::new(mask, placement, self.visible, self.smooth, Recolor::NONE));
        let clip = match &self.blit.clip {
            Some(Clip::Coverage { area, alpha }) => Some((*area, &alpha[..])),
            _ => None,
        };
        Cover::new(mask.into_iter().chain(self.key_is_mask().then(|| self.key_mask())).collect(), clip, self.visible)
    }
}
