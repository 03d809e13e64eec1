//! What outline and bitmap text share once they are broken into lines: tab stops, alignment and line spacing.

use kurbo::{Affine, Rect};

use super::layout::{Layout, Letter};
use super::style::{Align, TextStyle};

/// The distance between tab stops, in spaces.
pub(super) const TAB_SPACES: f64 = 4.0;
/// Text fits a width that it was measured to have, whatever rounding does to either.
pub(super) const WIDTH_SLACK: f64 = 1.0 + 1e-5;

#[derive(Default)]
pub(super) struct Line {
    /// From left to right. A tab's advance is the distance between stops.
    pub letters: Vec<Letter>,
    pub right_to_left: bool,
    /// Whether its paragraph goes on in the next line.
    pub wrapped: bool,
}

/// How a font's lines stack, in the layout's units.
#[derive(PartialEq)]
pub(super) struct Spacing {
    pub ascent: f64,
    pub descent: f64,
    pub gap: f64,
}

pub(super) fn arrange(text: &str, lines: Vec<Line>, spacing: &Spacing, style: &TextStyle, missing: &[char]) -> Layout {
    let ink_height = spacing.ascent + spacing.descent;
    let line_height = style.line_height.map_or(ink_height + spacing.gap, |multiple| multiple * style.size);
    let baseline = (line_height - ink_height) / 2.0 + spacing.ascent;
    let room = style.width.unwrap_or(0.0);
    let mut frame = Rect::new(0.0, 0.0, room, line_height * lines.len() as f64);
    let mut letters = Vec::with_capacity(lines.iter().map(|line| line.letters.len()).sum());
    for (number, mut line) in lines.into_iter().enumerate() {
        line.space_out(text, style);
        let width = line.width();
        let mut x = match style.align {
            Align::Center => (room - width) / 2.0,
            Align::Right => room - width,
            Align::Justify if line.right_to_left && style.width.is_some() => room - width,
            Align::Left | Align::Justify => 0.0,
        };
        if style.width.is_none_or(|room| width > room * WIDTH_SLACK) {
            (frame.x0, frame.x1) = (frame.x0.min(x), frame.x1.max(x + width));
        }
        for letter in &mut line.letters {
            (letter.line, letter.place) = (number, Affine::translate((x, baseline + line_height * number as f64)));
            x += letter.advance;
        }
        line.letters.sort_by_key(|letter| letter.bytes.start);
        letters.append(&mut line.letters);
    }
    let mut seen = rustc_hash::FxHashSet::default();
    let missing = missing.iter().copied().filter(|&character| seen.insert(character)).collect();
    Layout { frame, missing, text: text.into(), letters: letters.into(), baseline, line_height }
}

impl Line {
    fn width(&self) -> f64 {
        self.letters.iter().map(|letter| letter.advance).sum()
    }

    /// Gives white space its final width.
    fn space_out(&mut self, text: &str, style: &TextStyle) {
        let is_space = |letter: &Letter| text[letter.bytes.clone()].chars().all(char::is_whitespace);
        let inked = || self.letters.iter().filter(|letter| !is_space(letter)).map(|letter| letter.bytes.start);
        let (first, last) = (inked().min(), inked().max());
        let mut x = 0.0;
        let count = self.letters.len();
        for index in 0..count {
            let letter = &mut self.letters[if self.right_to_left { count - 1 - index } else { index }];
            if style.width.is_some() && Some(letter.bytes.start) > last {
                letter.advance = 0.0;
            } else if &text[letter.bytes.clone()] == "\t" && letter.advance > 0.0 {
                letter.advance = ((x / letter.advance + 1e-3).floor() + 1.0) * letter.advance - x;
            }
            x += letter.advance;
        }
        if let (Align::Justify, Some(room), true) = (style.align, style.width, self.wrapped) {
            let between = |letter: &Letter| is_space(letter) && (first..last).contains(&Some(letter.bytes.start));
            let extra = (room - x).max(0.0) / self.letters.iter().filter(|letter| between(letter)).count() as f64;
            self.letters.iter_mut().filter(|letter| between(letter)).for_each(|letter| letter.advance += extra);
        }
    }
}
