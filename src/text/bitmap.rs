use anyhow::{Result, ensure};
use kurbo::Affine;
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
    let (text, style, count) = (cleaned(text)?, style.checked()?, chars.chars().count());
    ensure!(count > 0, "a bitmap font needs at least one character in its chars");
    ensure!(count <= cell_widths.len(), "the font has {count} chars, but its sheet only {} cells", cell_widths.len());
    let widths = &cell_widths[..count];
    ensure!(
        cell_height.is_normal() && cell_height > 0.0 && widths.iter().all(|width| width.is_finite() && *width >= 0.0),
        "the cells of a bitmap font must have a size"
    );
    // Backwards, so that the first of two cells for one character wins.
    let cells: FxHashMap<char, usize> = chars.chars().rev().zip((0..count).rev()).collect();
    let scale = style.size / cell_height;
    let space = match cells.get(&' ') {
        Some(&cell) => widths[cell],
        None if widths.iter().all(|&width| width == widths[0]) => widths[0],
        None => widths.iter().sum::<f64>() / count as f64 / 2.0,
    };
    let transform = Affine::scale(scale).then_translate((0.0, -style.size).into());

    let (mut lines, mut missing, mut start) = (Vec::new(), Vec::new(), 0);
    for paragraph in text.split('\n') {
        let letters = paragraph.char_indices().map(|(offset, character)| {
            let cell = cells.get(&character).copied().filter(|_| !character.is_whitespace());
            let width = match cell {
                Some(cell) => widths[cell],
                None if character == '\t' => space * TAB_SPACES,
                None if character.is_whitespace() => space,
                None if is_invisible(character) => 0.0,
                None => {
                    missing.push(character);
                    space
                }
            };
            let glyphs = cell.map(|cell| Glyph { ink: Ink::Cell(cell), transform }).into_iter().collect();
            Letter::new(start + offset..start + offset + character.len_utf8(), width * scale, glyphs)
        });
        wrap(&text, letters, style.width.unwrap_or(f64::INFINITY) * WIDTH_SLACK, &mut lines);
        start += paragraph.len() + 1;
    }
    Ok(arrange(&text, lines, &Spacing { ascent: style.size, descent: 0.0, gap: 0.0 }, &style, &missing))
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
