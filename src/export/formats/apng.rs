//! An animated PNG, whose frames hold the area that changed.

use std::fs::File;
use std::io::Write;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use crate::audio::Cue;
use crate::export::Request;
use crate::export::changes::{at_least_a_pixel, changed_area};
use crate::export::format::{Audio, Encoder, Format, Naming, Pictures};
use crate::export::ordered::Ordered;
use crate::export::png_writer::{add_chunk, header, image_data};
use crate::files::Draft;
use crate::pixels::{Area, Surface};

pub static FORMAT: Format =
    Format { naming: Naming::Extension("apng"), pictures: Pictures::Many, audio: Audio::None, create: Apng::create };

/// Chunks are numbered in 31 bits, and a frame takes two.
const MOST_FRAMES: u64 = 1 << 30;
const FOREVER: u32 = 0;
/// A frame replaces the pixels in its area, and stays.
const DISPOSE_AND_BLEND: [u8; 2] = [0, 0];

struct Apng {
    file: File,
    draft: Draft,
    /// Seconds as a numerator and a denominator.
    delay: [u16; 2],
    sequence: u32,
    encoding: Ordered<(Area, Vec<u8>)>,
    last_frame: Option<Arc<Surface>>,
}

impl Apng {
    fn create(request: &Request) -> Result<Box<dyn Encoder>> {
        let (frames, seconds) =
            request.rate(u16::MAX.into()).with_context(|| format!("APNG cannot hold {} fps", request.fps))?;
        ensure!(request.frame_count() <= MOST_FRAMES, "APNG holds at most {MOST_FRAMES} frames");
        let draft = Draft::of(&request.output)?;
        let mut file = draft.open()?;
        let mut start = header(request.width, request.height, true);
        add_chunk(&mut start, b"acTL", &[&(request.frame_count() as u32).to_be_bytes(), &FOREVER.to_be_bytes()]);
        file.write_all(&start)?;
        let delay = [seconds as u16, frames as u16];
        Ok(Box::new(Self { file, draft, delay, sequence: 0, encoding: Ordered::new(request), last_frame: None }))
    }

    fn write(&mut self, (area, data): (Area, Vec<u8>)) -> Result<()> {
        let place = [self.sequence, area.width(), area.height(), area.x0 as u32, area.y0 as u32].map(u32::to_be_bytes);
        let delay = self.delay.map(u16::to_be_bytes);
        let mut chunks = Vec::new();
        add_chunk(&mut chunks, b"fcTL", &[place.as_flattened(), delay.as_flattened(), &DISPOSE_AND_BLEND]);
        if self.sequence == 0 {
            add_chunk(&mut chunks, b"IDAT", &[&data]);
            self.sequence += 1;
        } else {
            add_chunk(&mut chunks, b"fdAT", &[&(self.sequence + 1).to_be_bytes(), &data]);
            self.sequence += 2;
        }
        Ok(self.file.write_all(&chunks)?)
    }
}

impl Encoder for Apng {
    fn frame(&mut self, frame: Arc<Surface>) -> Result<()> {
        let last = self.last_frame.replace(frame.clone());
        let done = self.encoding.start(move || {
            let changed = last.map(|last| changed_area(&last.pixels, &frame.pixels, frame.width, |_, _| true));
            let area = changed.map_or(frame.area(), at_least_a_pixel);
            (area, image_data(&frame, area, true))
        })?;
        done.map_or(Ok(()), |frame| self.write(frame))
    }

    fn finish(mut self: Box<Self>, _: &[Cue]) -> Result<()> {
        while let Some(frame) = self.encoding.oldest()? {
            self.write(frame)?;
        }
        let mut end = Vec::new();
        add_chunk(&mut end, b"IEND", &[]);
        self.file.write_all(&end)?;
        self.draft.persist()
    }
}
