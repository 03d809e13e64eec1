//! The layouts of the last few long texts, for a script that draws the same one on every frame.

use std::collections::VecDeque;

use super::face::FontId;
use super::layout::Layout;
use super::style::{MAX_CHARACTERS, TextStyle};

/// A shorter text is laid out in under a millisecond.
const LEAST_LETTERS: usize = 1000;

/// The newest is first. Together they have no more letters than one text may.
#[derive(Default)]
pub(super) struct RecentLayouts(VecDeque<(FontId, TextStyle, Layout)>);

impl RecentLayouts {
    const MOST: usize = 4;

    pub fn get(&self, text: &str, font: FontId, style: &TextStyle) -> Option<Layout> {
        let found = self.0.iter().find(|kept| kept.0 == font && kept.1 == *style && *kept.2.text == *text);
        found.map(|(.., layout)| layout.clone())
    }

    pub fn add(&mut self, font: FontId, style: TextStyle, layout: &Layout) {
        if layout.letters.len() < LEAST_LETTERS {
            return;
        }
        self.0.push_front((font, style, layout.clone()));
        while self.0.len() > Self::MOST || self.letter_count() > MAX_CHARACTERS {
            self.0.pop_back();
        }
    }

    fn letter_count(&self) -> usize {
        self.0.iter().map(|(.., layout)| layout.letters.len()).sum()
    }
}
