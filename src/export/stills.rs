use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};

use super::cleanup::Draft;
use super::format::Pattern;
use super::job::{Encoder, Job};
use super::ordered::Ordered;
use super::png;
use crate::audio::Cue;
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
}

impl Stills {
    pub fn create(job: &Job) -> Result<Self> {
        let stills = Self {
            output: job.output.clone(),
            pattern: Pattern::of(&job.output)?,
            next_number: job.frames.start,
            encoding: Ordered::new(job),
            last_frame: None,
            last_file: Vec::new(),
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
        let write = || {
            let draft = Draft::of(&self.next_path())?;
            draft.open()?.write_all(&self.last_file)?;
            draft.persist()
        };
        write().with_context(|| format!("frame {}", self.next_number))?;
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
        Ok(())
    }
}
