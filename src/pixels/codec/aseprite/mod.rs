//! Aseprite's own files, `.aseprite` and `.ase`.

mod blend;
mod compose;
mod document;

use anyhow::{Context, Result};

use self::compose::Composer;
use self::document::Depth;
pub use self::document::{Document, SliceKey, has_signature, read_size};
use super::profile::Profile;
use crate::budget::Budget;
use crate::pixels::{Color, Image};

impl Document<'_> {
    /// The picture of each frame, with its visible layers.
    pub fn pictures(&self, budget: &Budget) -> Result<Vec<Image>> {
        let composer = Composer::new(self, self.frames.len(), budget)?;
        let picture = |frame| composer.colors(frame).with_context(|| format!("frame {}", frame + 1));
        let mut pictures: Vec<_> = (0..self.frames.len()).map(picture).collect::<Result<_>>()?;
        self.convert_to_srgb(&mut pictures)?;
        Ok(pictures)
    }

    fn convert_to_srgb(&self, pictures: &mut [Image]) -> Result<()> {
        let profile = self.icc_profile.and_then(|bytes| Profile::of_bytes(bytes.to_vec(), self.depth != Depth::Grey));
        let Some(profile) = profile.filter(|profile| !profile.is_cmyk()) else { return Ok(()) };
        pictures.iter_mut().try_for_each(|picture| profile.convert(picture))
    }
}

/// The first frame, in which the colour `key` is transparent.
pub fn decode(bytes: &[u8], indexed: bool, key: Option<Color>, budget: &Budget) -> Result<Image> {
    let document = Document::parse(bytes, budget)?;
    let composer = Composer::new(&document, 1, budget)?;
    let mut picture = if indexed { composer.indices(0)? } else { composer.colors(0)? };
    if let Some(key) = key {
        picture.key_out(key);
    }
    document.convert_to_srgb(std::slice::from_mut(&mut picture))?;
    Ok(picture)
}
