//! Aseprite's own files, `.aseprite` and `.ase`.

mod blend;
mod compose;
mod document;

use anyhow::{Context, Result};

use self::compose::Composer;
pub use self::document::{Document, SliceKey, has_signature, read_size};
use crate::budget::Budget;
use crate::pixels::Image;

impl Document<'_> {
    /// The picture of each frame, with its visible layers.
    pub fn pictures(&self, budget: &Budget) -> Result<Vec<Image>> {
        let composer = Composer::new(self, self.frames.len(), budget)?;
        let picture = |frame| composer.colors(frame).with_context(|| format!("frame {}", frame + 1));
        (0..self.frames.len()).map(picture).collect()
    }
}

/// The first frame.
pub fn decode(bytes: &[u8], indexed: bool, budget: &Budget) -> Result<Image> {
    let document = Document::parse(bytes, budget)?;
    let composer = Composer::new(&document, 1, budget)?;
    if indexed { composer.indices(0) } else { composer.colors(0) }
}
