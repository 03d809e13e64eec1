use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};

use super::job::{Encoder, Job};
use super::ordered::Ordered;
use super::png;
use super::sequence::Pattern;
use crate::audio::Cue;
use crate::diagnostic::say;
use crate::files::Draft;
use crate::pixels::Surface;

/// A PNG file for each frame.
pub struct Stills {
    output: PathBuf,
    pattern: Option<Pattern>,
    next_number: u64,
    /// `None` stands for a frame that equals the one before.
    encoding: Ordered<Option<Vec<u8>>>,
    last_frame: Option<Arc<Surface>>,
    last_file: Vec<u8>,
    /// Where there are old frames, the new ones wait here until all are whole, so that a failure leaves no mix.
    held_back: Option<Vec<Draft>>,
    stale: Vec<PathBuf>,
}

impl Stills {
    pub fn create(job: &Job, stale: Vec<PathBuf>) -> Result<Self> {
        let pattern = Pattern::of(&job.output)?;
        let has_old_frames = pattern.as_ref().is_none_or(|pattern| !pattern.existing().is_empty());
        let stills = Self {
            output: job.output.clone(),
            pattern,
            next_number: job.frames.start,
            encoding: Ordered::new(job),
            last_frame: None,
            last_file: Vec::new(),
            held_back: has_old_frames.then(Vec::new),
            stale,
        };
        // Finds out now whether the folder can be written.
        Draft::of(&stills.next_path())?;
        Ok(stills)
    }

    fn next_path(&self) -> PathBuf {
        self.pattern.as_ref().map_or_else(|| self.output.clone(), |pattern| pattern.path(self.next_number))
    }

    fn write(&mut self, file: Option<Vec<u8>>) -> Result<()> {
        if let Some(file) = file {
            self.last_file = file;
        }
        let written = Draft::holding(&self.next_path(), &self.last_file).and_then(|draft| match &mut self.held_back {
            Some(drafts) => {
                drafts.push(draft);
                Ok(())
            }
            None => draft.persist(),
        });
        written.with_context(|| format!("frame {}", self.next_number))?;
        self.next_number += 1;
        Ok(())
    }
}

impl Encoder for Stills {
    fn frame(&mut self, frame: Arc<Surface>) -> Result<()> {
        let last = self.last_frame.replace(frame.clone());
        let done = self.encoding.start(move || (last.as_deref() != Some(&frame)).then(|| png::encode(&frame)))?;
        done.map_or(Ok(()), |file| self.write(file))
    }

    fn finish(mut self: Box<Self>, _: &[Cue]) -> Result<()> {
        while let Some(file) = self.encoding.oldest()? {
            self.write(file)?;
        }
        Draft::persist_together(&self.held_back.unwrap_or_default(), &self.stale)?;
        match &self.stale[..] {
            [] => {}
            [only] => say(&format!("removed {}, a frame of an earlier render", only.display())),
            [first, .., last] => {
                let (count, first, last) = (self.stale.len(), first.display(), last.display());
                say(&format!("removed {count} frames of an earlier render, {first} to {last}"));
            }
        }
        Ok(())
    }
}
