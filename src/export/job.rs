use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use crate::audio::{Cue, Stereo, sample_at, soundtrack};
use crate::pixels::Surface;

/// What to export.
#[derive(Clone, Debug)]
pub struct Job {
    pub output: PathBuf,
    pub width: u32,
    pub height: u32,
    pub fps: f64,
    /// The frames' numbers on the stage's clock.
    pub frames: Range<u64>,
}

/// A format's writer. Dropping one that has not finished leaves nothing partial behind.
pub trait Encoder: Send {
    fn frame(&mut self, frame: Arc<Surface>) -> Result<()>;
    fn finish(self: Box<Self>, cues: &[Cue]) -> Result<()>;
}

impl Job {
    pub(super) fn frame_count(&self) -> u64 {
        self.frames.end.saturating_sub(self.frames.start)
    }

    /// The samples that the frames cover. Neighbouring jobs share a boundary.
    pub(super) fn samples(&self) -> Range<i64> {
        sample_at(self.frames.start as f64 / self.fps)..sample_at(self.frames.end as f64 / self.fps)
    }

    /// Hands the job's sound to `write`, a block at a time.
    pub(super) fn soundtrack(&self, cues: &[Cue], write: impl FnMut(&[Stereo]) -> Result<()>) -> Result<()> {
        soundtrack(cues, self.samples(), write)
    }

    /// The rate as frames and the seconds that they take: the simplest exact fraction with both terms up to `most`,
    /// or a near one. `None` if the rate is outside such fractions' range.
    pub(super) fn rate(&self, most: u32) -> Option<(u32, u32)> {
        // The convergents of a continued fraction.
        let (mut older, mut best, mut rest) = ((0.0, 1.0), (1.0, 0.0), self.fps);
        loop {
            let next = (rest.floor() * best.0 + older.0, rest.floor() * best.1 + older.1);
            if next.0.max(next.1) > f64::from(most) {
                break;
            }
            (older, best, rest) = (best, next, rest.fract().recip());
            if (best.0 / best.1 / self.fps - 1.0).abs() < 1e-12 {
                break;
            }
        }
        (best.0 > 0.0 && best.1 > 0.0).then_some((best.0 as u32, best.1 as u32))
    }
}
