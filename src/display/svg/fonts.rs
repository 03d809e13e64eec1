//! Gives usvg the fonts that the rest of the program draws text with.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

use svgtypes::FontFamily;
use usvg::{Font, FontData, FontKey, FontResolver, FontStyle};

use super::notes::Notes;
use crate::diagnostic::excerpt;
use crate::host::Host;
use crate::sync::lock;
use crate::text::{FontFile, FontId, Fonts};

pub(super) struct SvgFonts<'a> {
    host: Arc<dyn Host>,
    /// Made when the first text is met.
    fonts: OnceLock<Mutex<Fonts>>,
    /// A key is a place in this list.
    files: Mutex<Vec<FontFile>>,
    notes: &'a Notes,
}

impl<'a> SvgFonts<'a> {
    pub fn new(host: Arc<dyn Host>, notes: &'a Notes) -> Self {
        Self { host, fonts: OnceLock::new(), files: Mutex::default(), notes }
    }

    fn fonts(&self) -> MutexGuard<'_, Fonts> {
        lock(self.fonts.get_or_init(|| Mutex::new(Fonts::new(self.host.clone()))))
    }

    fn key(&self, file: FontFile) -> FontKey {
        let mut files = lock(&self.files);
        let known = files.iter().position(|known| *known == file);
        FontKey(known.unwrap_or_else(|| {
            files.push(file);
            files.len() - 1
        }) as u64)
    }
}

impl FontResolver for SvgFonts<'_> {
    fn select_font(&self, font: &Font) -> Option<FontKey> {
        let mut fonts = self.fonts();
        let name = |family: &FontFamily| match family {
            FontFamily::Named(name) => name.clone(),
            generic => generic.to_string(),
        };
        let names: Vec<_> = font.families().iter().map(name).collect();
        let found = names.iter().find_map(|name| Some((name, fonts.family(name).ok()?)));
        match (names.first(), found) {
            (Some(first), None) => self.notes.add(format!("the font '{}' (it is not installed)", excerpt(first))),
            (Some(first), Some((name, _))) if name != first => self.notes.warn(format!(
                "the font '{}' is not installed, so '{}' is used",
                excerpt(first),
                excerpt(name)
            )),
            _ => {}
        }
        let italic = font.style() != FontStyle::Normal;
        let file = fonts.file(found.map_or(FontId::DEFAULT, |(_, font)| font), font.weight().into(), italic)?;
        if italic && !file.italic {
            self.notes.add("italic text (its font has no italic)");
        }
        Some(self.key(file))
    }

    fn select_fallback(&self, character: char, _: &Font, _: &[FontKey]) -> Option<FontKey> {
        let file = self.fonts().file_that_draws(character);
        if file.is_none() {
            self.notes.add(format!("the character '{character}' (U+{:04X}; no font has it)", u32::from(character)));
        }
        file.map(|file| self.key(file))
    }

    fn load(&self, key: FontKey) -> Option<FontData> {
        lock(&self.files).get(key.0 as usize).map(|file| FontData::new(file.data.clone(), file.index))
    }
}
