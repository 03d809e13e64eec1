//! What an export format has to provide.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::Request;
use crate::audio::Cue;
use crate::pixels::Surface;

pub struct Format {
    pub naming: Naming,
    pub pictures: Pictures,
    pub audio: Audio,
    /// Makes the encoder, or fails if the format cannot hold what is asked for. It is called before any rendering.
    pub create: fn(&Request) -> Result<Box<dyn Encoder>>,
}

/// How the output's name asks for a format. Extensions are in lower case, and have no dot.
pub enum Naming {
    Extension(&'static str),
    /// A name with a place for the frame's number, such as `%04d.png`.
    Pattern {
        extension: &'static str,
        /// Whether this format wrote a file, which may then be removed as the frame of an earlier render.
        is_own_frame: fn(&Path) -> bool,
    },
    /// A file that comes with a second one, whose name `companion` makes from the first's.
    Pair {
        extension: &'static str,
        companion: fn(&Path) -> PathBuf,
    },
    /// The name `-`.
    Stdout,
}

/// How many frames a format holds.
#[derive(PartialEq)]
pub enum Pictures {
    None,
    One,
    Many,
}

/// Whether a format holds sound.
pub enum Audio {
    None,
    BuiltIn,
    /// An outside program encodes the sound. The function fails if it cannot, which a silent scene need not mind.
    External(fn() -> Result<()>),
}

/// A format's writer. Dropping one that has not finished leaves nothing partial behind.
pub trait Encoder: Send {
    fn frame(&mut self, frame: Arc<Surface>) -> Result<()>;
    fn finish(self: Box<Self>, cues: &[Cue]) -> Result<()>;
}

impl Format {
    pub fn is_single_frame(&self) -> bool {
        self.pictures == Pictures::One
    }

    pub fn needs_pixels(&self) -> bool {
        self.pictures != Pictures::None
    }

    pub fn has_sound(&self) -> bool {
        !matches!(self.audio, Audio::None)
    }

    pub fn is_stdout(&self) -> bool {
        matches!(self.naming, Naming::Stdout)
    }

    /// Fails if the format's sound needs an encoder that is not installed.
    pub fn check_sound_encoder(&self) -> Result<()> {
        match self.audio {
            Audio::None | Audio::BuiltIn => Ok(()),
            Audio::External(check) => check(),
        }
    }
}
