//! An animated GIF. A frame holds the pixels that changed, with a palette of its own; the rest are transparent.
//! A GIF can make pixels transparent again only by clearing a frame's area after showing it, so each frame is
//! written once the next is known.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::sync::Arc;

use anyhow::{Result, ensure};
use gif::{DisposalMethod, Frame, Repeat};

use super::changes::{at_least_a_pixel, changed_area};
use super::cleanup::Draft;
use super::flats::Flats;
use super::job::{Encoder, Job};
use super::ordered::Ordered;
use super::palette::{CLEAR, Indexed, has_few_colors};
use crate::audio::Cue;
use crate::diagnostic::say;
use crate::pixels::{Area, Color, Surface};

/// In hundredths of a second. Browsers play a shorter delay as 10.
const SHORTEST_DELAY: u64 = 2;
const HIGHEST_FPS: f64 = 100.0 / SHORTEST_DELAY as f64;

pub struct Gif {
    file: gif::Encoder<BufWriter<File>>,
    draft: Draft,
    timing: Timing,
    received: u64,
    kept: u64,
    first: Option<Arc<Surface>>,
    /// The frame that waits for the next, and its delay.
    waiting: Option<(Arc<Surface>, u16)>,
    screen: Screen,
    compressing: Ordered<Frame<'static>>,
}

impl Gif {
    pub fn create(job: &Job) -> Result<Self> {
        ensure!(100.0 / job.fps < f64::from(u16::MAX), "a GIF cannot show a frame for more than 655 seconds");
        let draft = Draft::of(&job.output)?;
        let mut file =
            gif::Encoder::new(BufWriter::new(draft.open()?), job.width.try_into()?, job.height.try_into()?, &[])?;
        file.set_repeat(Repeat::Infinite)?;
        if job.fps > HIGHEST_FPS {
            say(&format!("a GIF plays at most {HIGHEST_FPS} fps, so {} fps is resampled to that", job.fps));
        }
        let blank = Surface::new(job.width, job.height);
        Ok(Self {
            file,
            draft,
            timing: Timing { fps: job.fps, frames: job.frame_count() },
            received: 0,
            kept: 0,
            first: None,
            waiting: None,
            screen: Screen { meant: blank.pixels.clone(), shown: blank, is_new: true },
            compressing: Ordered::new(job),
        })
    }

    fn write_waiting(&mut self, next: &Surface) -> Result<()> {
        let Some((picture, delay)) = self.waiting.take() else { return Ok(()) };
        let mut frame = Frame { delay, ..self.screen.draw(&picture, next) };
        let done = self.compressing.start(move || {
            frame.make_lzw_pre_encoded();
            frame
        })?;
        Ok(done.map_or(Ok(()), |frame| self.file.write_lzw_pre_encoded_frame(&frame))?)
    }
}

impl Encoder for Gif {
    fn frame(&mut self, frame: Arc<Surface>) -> Result<()> {
        self.received += 1;
        let Some(delay) = self.timing.delay(self.kept).filter(|_| self.timing.source(self.kept) < self.received) else {
            return Ok(());
        };
        self.kept += 1;
        let picture = without_translucency(frame);
        self.write_waiting(&picture)?;
        self.first.get_or_insert_with(|| picture.clone());
        self.waiting = Some((picture, delay));
        Ok(())
    }

    fn finish(mut self: Box<Self>, _: &[Cue]) -> Result<()> {
        // The first frame follows the last, and not every player clears the screen between them.
        if let Some(first) = self.first.take() {
            self.write_waiting(&first)?;
        }
        while let Some(frame) = self.compressing.oldest()? {
            self.file.write_lzw_pre_encoded_frame(&frame)?;
        }
        self.file.into_inner()?.flush()?;
        self.draft.persist()
    }
}

/// Which of the rendered frames the GIF shows, and for how long. Times are rounded, not delays, so errors do not add up.
struct Timing {
    fps: f64,
    frames: u64,
}

impl Timing {
    fn source(&self, index: u64) -> u64 {
        if self.fps > HIGHEST_FPS { (index as f64 * self.fps / HIGHEST_FPS) as u64 } else { index }
    }

    /// `None` past the end.
    fn delay(&self, index: u64) -> Option<u16> {
        let hundredths = |frames: u64, fps: f64| (frames as f64 * 100.0 / fps).round() as u64;
        let total = hundredths(self.frames, self.fps).max(SHORTEST_DELAY);
        let count = if self.fps > HIGHEST_FPS { total / SHORTEST_DELAY } else { self.frames };
        let start = |index: u64| if index == count { total } else { hundredths(index, self.fps.min(HIGHEST_FPS)) };
        (index < count).then(|| (start(index + 1) - start(index)) as u16)
    }
}

/// Each pixel is opaque if it is at least half so, and else clear.
fn without_translucency(mut frame: Arc<Surface>) -> Arc<Surface> {
    if !frame.is_opaque() {
        for pixel in &mut Arc::make_mut(&mut frame).pixels {
            let opaque = || u32::from_le_bytes(Color { a: 255, ..Color::from_premultiplied(*pixel) }.channels());
            *pixel = if *pixel >> 24 < 128 { CLEAR } else { opaque() };
        }
    }
    frame
}

/// What a player has on its screen, and the true colours that this stands for.
struct Screen {
    shown: Surface,
    meant: Vec<u32>,
    is_new: bool,
}

impl Screen {
    /// The frame that brings the screen to `picture`, and then clears what is transparent in `next`.
    fn draw(&mut self, picture: &Surface, next: &Surface) -> Frame<'static> {
        let flats = Flats::of(picture);
        let is_exact = has_few_colors(&picture.pixels);
        // An unchanged pixel keeps its approximation, so that nothing flickers, unless that is no longer good enough.
        let redrawn = |((&color, &meant), &shown): ((&u32, &u32), &u32)| {
            if color != shown && (color != meant || is_exact || flats.rejects(color, shown)) { color } else { CLEAR }
        };
        let wanted: Vec<u32> = picture.pixels.iter().zip(&self.meant).zip(&self.shown.pixels).map(redrawn).collect();
        let drawn = changed_area(&vec![CLEAR; wanted.len()], &wanted, picture.width, |_, _| true);
        let vanishing = changed_area(&picture.pixels, &next.pixels, picture.width, |_, next| next == CLEAR);
        let area = if self.is_new { picture.area() } else { at_least_a_pixel(drawn.union(vanishing)) };
        let width = picture.width as usize;
        let rows =
            || (area.y0..area.y1).map(|y| y as usize * width).map(|row| row + area.x0 as usize..row + area.x1 as usize);
        let crop = |pixels: &[u32]| rows().map(|row| &pixels[row]).collect::<Vec<_>>().concat();

        let wanted = crop(&wanted);
        // Some players clear to transparency only where a frame declares it.
        let every_color = || Indexed::exact(&crop(&picture.pixels), false).filter(|_| is_exact && vanishing.is_empty());
        let indexed = Indexed::exact(&wanted, true)
            .or_else(every_color)
            .unwrap_or_else(|| Indexed::approximate(&wanted, area, &flats));
        for (row, indices) in rows().zip(indexed.indices.chunks_exact(area.width() as usize)) {
            for (shown, &index) in self.shown.pixels[row].iter_mut().zip(indices) {
                if indexed.colors[usize::from(index)] != CLEAR {
                    *shown = indexed.colors[usize::from(index)];
                }
            }
        }
        self.meant.copy_from_slice(&picture.pixels);
        self.is_new = false;
        if !vanishing.is_empty() {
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
