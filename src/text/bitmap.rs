use anyhow::{Result, ensure};
use kurbo::{Affine, Vec2};
use rustc_hash::FxHashMap;

use super::layout::{Glyph, Ink, Layout, Letter};
use super::lines::{Line, Spacing, TAB_SPACES, WIDTH_SLACK, arrange};
use super::style::{TextStyle, cleaned, is_invisible};

/// Lays text out in the cells of a sheet: the nth character of `chars` is cell n, scaled to be `style.size` high.
/// A space without a cell is as wide as the cells if they are all alike, else half their mean; so is a missing character.
pub fn bitmap_layout(
    text: &str,
    chars: &str,
    cell_widths: &[f64],
    cell_height: f64,
    style: &TextStyle,
) -> Result<Layout> {
    let count = chars.chars().count();
    ensure!(count > 0, "a bitmap font needs at least one character in its chars");
    ensure!(count <= cell_widths.len(), "the font has {count} chars, but its sheet only {} cells", cell_widths.len());
    let widths = &cell_widths[..count];
    ensure!(
        cell_height.is_normal() && cell_height > 0.0 && widths.iter().all(|width| width.is_finite() && *width >= 0.0),
        "the cells of a bitmap font must have a size"
    );
    let glyph = |cell: usize| BitmapGlyph { cell: Some(cell), offset: Vec2::ZERO, advance: widths[cell] };
    // Backwards, so that the first of two cells for one character wins.
    let glyphs: FxHashMap<_, _> = chars.chars().rev().zip((0..count).rev().map(glyph)).collect();
    let space = match glyphs.get(&' ') {
        Some(space) => space.advance,
        None if widths.iter().all(|&width| width == widths[0]) => widths[0],
        None => widths.iter().sum::<f64>() / count as f64 / 2.0,
    };
    let kerning = FxHashMap::default();
    BitmapMetrics { size: cell_height, ascent: cell_height, descent: 0.0, space, glyphs, kerning }.layout(text, style)
}

/// How the letters of a bitmap font are set, in its own pixels.
pub struct BitmapMetrics {
    /// The size of text at which it is not scaled.
    pub size: f64,
    /// The parts of a line above and below its baseline.
    pub ascent: f64,
    pub descent: f64,
    /// The width of a space, and of a missing character.
    pub space: f64,
    pub glyphs: FxHashMap<char, BitmapGlyph>,
    /// What is added to the distance between two characters.
    pub kerning: FxHashMap<(char, char), f64>,
}

pub struct BitmapGlyph {
    /// In the font's sheet, if it has any ink.
    pub cell: Option<usize>,
    /// From the top of the line, where the letter starts, to the corner of its cell.
    pub offset: Vec2,
    pub advance: f64,
}

impl BitmapMetrics {
    pub fn byte_size(&self) -> usize {
        self.glyphs.capacity() * size_of::<(char, BitmapGlyph)>()
            + self.kerning.capacity() * size_of::<(char, char, f64)>()
    }

    pub fn layout(&self, text: &str, style: &TextStyle) -> Result<Layout> {
        let text = cleaned(text)?;
        let style = style.checked()?;
        let scale = style.size / self.size;
        let mut lines = Vec::new();
        let mut missing = Vec::new();
        let mut start = 0;
        for paragraph in text.split('\n') {
            let letters = paragraph.char_indices().map(|(offset, character)| {
                let glyph = self.glyphs.get(&character).filter(|_| !character.is_whitespace());
                let width = match glyph {
                    Some(glyph) => glyph.advance,
                    None if character == '\t' => self.space * TAB_SPACES,
                    None if character.is_whitespace() => self.space,
                    None if is_invisible(character) => 0.0,
                    None => {
                        missing.push(character);
                        self.space
                    }
                };
                let end = offset + character.len_utf8();
                let next = paragraph[end..].chars().next();
                let kerning = next.and_then(|next| self.kerning.get(&(character, next))).unwrap_or(&0.0);
                let glyphs = glyph.and_then(|glyph| self.placed(glyph, scale)).into_iter().collect();
                Letter::new(start + offset..start + end, (width + kerning) * scale, glyphs)
            });
            wrap(&text, letters, style.width.unwrap_or(f64::INFINITY) * WIDTH_SLACK, &mut lines);
            start += paragraph.len() + 1;
        }
        let spacing = Spacing { ascent: self.ascent * scale, descent: self.descent * scale, gap: 0.0 };
        Ok(arrange(&text, lines, &spacing, &style, &missing))
    }

    /// About the start of its letter, on the baseline.
    fn placed(&self, glyph: &BitmapGlyph, scale: f64) -> Option<Glyph> {
        let transform = Affine::scale(scale).pre_translate(glyph.offset - Vec2::new(0.0, self.ascent));
        Some(Glyph { ink: Ink::Cell(glyph.cell?), transform })
    }
}

/// Breaks a paragraph after spaces and hyphens, or anywhere in a word that is wider than the room.
fn wrap(text: &str, letters: impl Iterator<Item = Letter>, room: f64, lines: &mut Vec<Line>) {
    let (mut line, mut width, mut last_break) = (Vec::<Letter>::new(), 0.0, None);
    for letter in letters {
        let character = &text[letter.bytes.clone()];
        let hangs = matches!(character, " " | "\t");
        while !hangs && !line.is_empty() && width + letter.advance > room {
            let rest = line.split_off(last_break.take().unwrap_or(line.len()));
            width = rest.iter().map(|letter| letter.advance).sum();
            lines.push(Line { letters: std::mem::replace(&mut line, rest), right_to_left: false, wrapped: true });
        }
        let in_word = line.last().is_some_and(|before| text[before.bytes.clone()].chars().all(char::is_alphanumeric));
        width += letter.advance;
        line.push(letter);
        if hangs || (character == "-" && in_word) {
            last_break = Some(line.len());
        }
    }
    lines.push(Line { letters: line, ..Line::default() });
}
