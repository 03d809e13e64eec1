//! Gives usvg the fonts that the rest of the program draws text with.

use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use svgtypes::FontFamily;
use usvg::{Font, FontData, FontKey, FontResolver, FontStyle};

use super::notes::Notes;
use crate::diagnostic::excerpt;
use crate::text::{FontFile, FontId, Fonts};

pub(super) struct SvgFonts<'a> {
    fonts: LazyLock<Mutex<Fonts>>,
    /// A key is a place in this list.
    files: Mutex<Vec<FontFile>>,
    notes: &'a Notes,
}

impl<'a> SvgFonts<'a> {
    pub fn new(notes: &'a Notes) -> Self {
        Self { fonts: LazyLock::new(Mutex::default), files: Mutex::default(), notes }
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
        let mut fonts = lock(&self.fonts);
        let found = font.families().iter().enumerate().find_map(|(choice, family)| {
            let name = if let FontFamily::Named(name) = family { name.clone() } else { family.to_string() };
            let found = fonts.family(&name).ok();
            if found.is_none() && choice == 0 {
                self.notes.add(format!("the font '{}' (it is not installed)", excerpt(&name)));
            }
            found
        });
        let italic = font.style() != FontStyle::Normal;
        let file = fonts.file(found.unwrap_or(FontId::DEFAULT), font.weight().into(), italic)?;
        if italic && !file.italic {
            self.notes.add("italic text (its font has no italic)");
        }
        Some(self.key(file))
    }

    fn select_fallback(&self, character: char, _: &Font, _: &[FontKey]) -> Option<FontKey> {
        let file = lock(&self.fonts).file_that_draws(character);
        if file.is_none() {
            self.notes.add(format!("the character '{character}' (U+{:04X}; no font has it)", u32::from(character)));
        }
        file.map(|file| self.key(file))
    }

    fn load(&self, key: FontKey) -> Option<FontData> {
        lock(&self.files).get(key.0 as usize).map(|file| FontData::new(file.data.clone(), file.index))
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
