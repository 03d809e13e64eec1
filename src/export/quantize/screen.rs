//! A model of a GIF player's screen, from which each frame's pixels follow.

use gif::{DisposalMethod, Frame};

use super::color::CLEAR;
use super::palette::{Indexed, SIZE, has_few_colors};
use super::settled::{FIRST_PALETTE, Settled};
use super::uniform::UniformColors;
use crate::export::changes::{at_least_a_pixel, changed_area};
use crate::pixels::{Area, Surface};

/// What a player has on its screen, and the true colours that this stands for.
pub struct Screen {
    shown: Surface,
    meant: Vec<u32>,
    is_new: bool,
    /// The pixels that the last clearing took although they stay, each as its place and what it showed.
    erased: Vec<(usize, u32)>,
}

impl Screen {
    pub fn new(width: u32, height: u32) -> Self {
        let shown = Surface::new(width, height);
        Self { meant: shown.pixels.clone(), shown, is_new: true, erased: Vec::new() }
    }

    /// The frame that brings the screen to `picture`, and then clears what is transparent in `next`.
    pub fn draw(&mut self, picture: &Surface, next: &Surface) -> Frame<'static> {
        let uniform = UniformColors::of(picture);
        let is_exact = has_few_colors(&picture.pixels);
        // An unchanged pixel keeps its approximation, so that nothing flickers, unless that is too far off.
        let redrawn = |((&color, &meant), &shown): ((&u32, &u32), &u32)| {
            if color != shown && (color != meant || is_exact || uniform.rejects(color, shown)) { color } else { CLEAR }
        };
        let mut wanted: Vec<u32> =
            picture.pixels.iter().zip(&self.meant).zip(&self.shown.pixels).map(redrawn).collect();
        let drawn = changed_area(&vec![CLEAR; wanted.len()], &wanted, picture.width, |_, _| true);
        let vanishing = changed_area(&picture.pixels, &next.pixels, picture.width, |_, next| next == CLEAR);
        let area = if self.is_new { picture.area() } else { at_least_a_pixel(drawn.union(vanishing)) };
        let width = picture.width as usize;
        let rows =
            || (area.y0..area.y1).map(|y| y as usize * width).map(|row| row + area.x0 as usize..row + area.x1 as usize);
        let crop = |pixels: &[u32]| rows().map(|row| &pixels[row]).collect::<Vec<_>>().concat();

        let may_be_cleared = || !self.erased.is_empty() || !picture.is_opaque();
        let indexed = if !is_exact && !self.is_new && may_be_cleared() {
            let settled = Settled::take_from(&mut wanted, &self.erased, [&self.shown, picture, next], &uniform);
            settled.with_rest(&crop(&wanted), area, &uniform)
        } else {
            let wanted = crop(&wanted);
            // Some players clear to transparency only where a frame declares it.
            let every_color =
                || Indexed::exact(&crop(&picture.pixels), false).filter(|_| is_exact && vanishing.is_empty());
            let size = || if picture.is_opaque() && next.is_opaque() { SIZE } else { FIRST_PALETTE };
            Indexed::exact(&wanted, true)
                .or_else(every_color)
                .unwrap_or_else(|| Indexed::approximate(&wanted, area, &uniform, size(), &[]))
        };
        for (row, indices) in rows().zip(indexed.indices.chunks_exact(area.width() as usize)) {
            for (shown, &index) in self.shown.pixels[row].iter_mut().zip(indices) {
                if indexed.colors[usize::from(index)] != CLEAR {
                    *shown = indexed.colors[usize::from(index)];
                }
            }
        }
        self.meant.copy_from_slice(&picture.pixels);
        self.is_new = false;
        self.erased.clear();
        if !vanishing.is_empty() {
            let stays = |&at: &usize| picture.pixels[at] != CLEAR && picture.pixels[at] == next.pixels[at];
            self.erased.extend(rows().flatten().filter(stays).map(|at| (at, self.shown.pixels[at])));
            for row in rows() {
                self.shown.pixels[row.clone()].fill(CLEAR);
                self.meant[row].fill(CLEAR);
            }
        }
        frame(indexed, area, if vanishing.is_empty() { DisposalMethod::Keep } else { DisposalMethod::Background })
    }
}

fn frame(indexed: Indexed, area: Area, dispose: DisposalMethod) -> Frame<'static> {
    Frame {
        dispose,
        left: area.x0 as u16,
        top: area.y0 as u16,
        width: area.width() as u16,
        height: area.height() as u16,
        transparent: indexed.colors.iter().position(|&color| color == CLEAR).map(|index| index as u8),
        palette: Some(indexed.colors.iter().flat_map(|color| color.to_le_bytes().into_iter().take(3)).collect()),
        buffer: indexed.indices.into(),
        ..Frame::default()
    }
}
