//! From a text's fields to its glyphs and their places.

use std::borrow::Cow;
use std::rc::Rc;

use anyhow::Result;
use kurbo::Vec2;

use super::fields::{ALIGN, ALONG, BITMAP_FONT, CHARS, FORMAT, LINE_HEIGHT, SHEET, START, TEXT, W, WEIGHT};
use crate::budget::Charged;
use crate::resources::{BitmapFontFile, Sheet};
use crate::scene::common::{FONT, SIZE};
use crate::scene::style::Styled;
use crate::scene::walk::Walker;
use crate::scene::{Element, Place, Value};
use crate::text::{Align, FontId, Layout, Piece, TextStyle, bitmap_layout, format_number, plain_number};

/// The characters that a text shows.
pub fn characters(element: &Element) -> Result<Cow<'_, str>> {
    let Some(number) = element.maybe_number(TEXT) else { return Ok(element.text(TEXT).into()) };
    if element.has(FORMAT) {
        return Ok(format_number(element.text(FORMAT), number)?.into());
    }
    Ok(plain_number(number).into())
}

pub struct BitmapFont<'a> {
    pub sheet: &'a Sheet,
    chars: &'a str,
    /// Given for a font that was named, which has no `chars`.
    pub file: Option<&'a BitmapFontFile>,
}

/// A bitmap font from a file, as a field holds it.
pub fn font_value(font: Rc<BitmapFontFile>) -> Value {
    let mut record = Element::new(&BITMAP_FONT, Place::default()).with(SHEET, Value::Sheet(font.sheet.clone()));
    record.set_derived(Some(font));
    Value::Record(Rc::new(record))
}

pub fn is_font(value: &Value) -> bool {
    matches!(value, Value::Font(_)) || matches!(value, Value::Record(record) if *record.kind == BITMAP_FONT)
}

impl<'a> BitmapFont<'a> {
    pub fn of(styled: Styled<'a>) -> Option<Self> {
        let Value::Record(font) = styled.get(FONT)? else { return None };
        let Value::Sheet(sheet) = font.get(SHEET)? else { return None };
        Some(Self { sheet, chars: font.text(CHARS), file: font.derived() })
    }

    /// The size at which it is not scaled.
    fn own_size(&self) -> f64 {
        if let Some(file) = self.file {
            return file.metrics.size;
        }
        self.sheet.layout.cells.iter().map(|cell| cell.size.1).max().unwrap_or(1).into()
    }

    fn layout(&self, text: &str, style: &TextStyle) -> Result<Layout> {
        if let Some(file) = self.file {
            return file.metrics.layout(text, style);
        }
        let widths: Vec<f64> = self.sheet.layout.cells.iter().map(|cell| cell.size.0.into()).collect();
        bitmap_layout(text, self.chars, &widths, self.own_size(), style)
    }
}

/// What a text derives if it is a piece of one that was split.
pub struct SplitOff {
    pub piece: Piece,
    /// Where it lies in its parent, in that one's parent if that is a piece too, and so on.
    pub ranks: Vec<Rank>,
}

/// Where a piece lies in a text, in letters that have ink.
#[derive(Clone, Copy)]
pub struct Rank {
    pub before: usize,
    pub of: usize,
}

pub fn split_off(element: &Element) -> Option<&SplitOff> {
    element.derived::<Charged<SplitOff>>().map(|split_off| &**split_off)
}

pub fn piece(element: &Element) -> Option<&Piece> {
    split_off(element).map(|split_off| &split_off.piece)
}

/// A text's alignment, and the share of its path's length at which that puts it.
pub fn alignment(element: &Element) -> (Align, f64) {
    match element.text(ALIGN) {
        "center" => (Align::Center, 0.5),
        "right" => (Align::Right, 1.0),
        "justify" => (Align::Justify, 0.0),
        _ => (Align::Left, 0.0),
    }
}

/// The glyphs of a text on the stage, and where in its own space their origin is.
pub fn flat(walker: &Walker<'_>, styled: Styled<'_>) -> Result<(Layout, Vec2)> {
    let element = styled.own;
    if let Some(piece) = piece(element) {
        return Ok((piece.layout.clone(), piece.origin.to_vec2()));
    }
    let size = match BitmapFont::of(styled) {
        Some(font) if styled.get(SIZE).is_none() => font.own_size(),
        _ => styled.number(SIZE),
    };
    let mut layout = straight(walker, styled, size, 1.0)?;
    if let Some(Value::Path(path)) = element.get(ALONG) {
        let mut start = element.number(START);
        if !element.has(W) {
            start += alignment(element).1 * path.curve.length();
        }
        if path.has_colors() {
            layout.color_letters(|distance| path.curve.color_at_distance(start + distance));
        }
        layout = layout.along(|distance| path.curve.at_distance(start + distance));
    }
    Ok((layout, Vec2::ZERO))
}

/// A text's glyphs in straight lines, at `size`. Its `w` is multiplied by `magnification`.
pub fn straight(walker: &Walker<'_>, styled: Styled<'_>, size: f64, magnification: f64) -> Result<Layout> {
    let element = styled.own;
    let text = characters(element)?;
    let style = TextStyle {
        size: size.max(0.0),
        weight: element.maybe_number(WEIGHT),
        align: alignment(element).0,
        width: element.maybe_number(W).map(|width| width.max(0.0) * magnification),
        line_height: element.maybe_number(LINE_HEIGHT),
    };
    let bitmap_font = BitmapFont::of(styled);
    let layout = match (&bitmap_font, styled.get(FONT)) {
        (Some(font), _) => font.layout(&text, &style)?,
        (_, Some(Value::Font(font))) => walker.scene.resources.fonts().layout(&text, *font, &style)?,
        _ => walker.scene.resources.fonts().layout(&text, FontId::DEFAULT, &style)?,
    };
    let lack = if bitmap_font.is_some() { "the bitmap font has no cell" } else { "no font has a glyph" };
    for &missing in &layout.missing {
        let shown = missing.escape_debug();
        walker.omit(element.place, format!("{lack} for '{shown}' (U+{:04X})", u32::from(missing)));
    }
    Ok(layout)
}
