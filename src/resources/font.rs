//! The fonts that a scene names.

use anyhow::Result;

use super::Resources;
use crate::budget::Charged;
use crate::files::has_extension;
use crate::text::{FONT_EXTENSIONS, FontId};

impl Resources {
    /// A font file or, for a name without a font's extension, a family.
    pub fn font(&self, name: &str) -> Result<FontId> {
        let font = self.once(name, || {
            if !has_extension(name, &FONT_EXTENSIONS) && !has_extension(name, &["woff", "woff2"]) {
                return Ok(Charged::free(self.fonts().family(name)?));
            }
            let bytes = self.files.read(name)?;
            let size = bytes.len();
            self.budget.hold(self.fonts().load(bytes, &self.shown(name))?, size)
        });
        font.map(|font| **font)
    }
}
