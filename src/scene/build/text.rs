//! The `text` kind.

use std::borrow::Cow;

use anyhow::{Result, ensure};
use kurbo::{Affine, BezPath, Vec2};
use linesweeper::{BinaryOp, FillRule};

use super::shapes::{Inks, inked};
use super::{Look, Making, frame_item};
use crate::display::{Draw, Item, Shared, Source};
use crate::resources::Sheet;
use crate::scene::walk::Walker;
use crate::scene::{Element, Field, Value};
use crate::text::{Align, FontId, Layout, TextStyle, bitmap_layout, format_number, plain_number};

/// The characters that a text shows.
pub fn wording(element: &Element) -> Result<Cow<'_, str>> {
    let Some(number) = element.maybe_number(Field::Text) else { return Ok(element.text(Field::Text).into()) };
    if element.has(Field::Format) {
        return Ok(format_number(element.text(Field::Format), number)?.into());
    }
    Ok(plain_number(number).into())
}

fn bitmap_font(look: Look<'_>) -> Option<(&Sheet, &str)> {
    let Some(Value::Record(font)) = look.get(Field::Font) else { return None };
    let Some(Value::Sheet(sheet)) = font.get(Field::Sheet) else { return None };
    Some((sheet, font.text(Field::Chars)))
}

/// The text's glyphs, and where in its own space their origin is. `size` stands in for its own.
pub(in crate::scene) fn layout(
    walker: &Walker<'_>,
    look: Look<'_>,
    size: Option<(f64, f64)>,
) -> Result<(Layout, Vec2)> {
    let element = look.own;
    if let Some(Value::Piece(piece)) = element.get(Field::Derived) {
        return Ok((piece.layout.clone(), piece.origin.to_vec2()));
    }
    let (text, bitmap) = (wording(element)?, bitmap_font(look));
    let cell_height =
        bitmap.map(|(sheet, _)| f64::from(sheet.layout.cells.iter().map(|cell| cell.size.1).max().unwrap_or(1)));
    let own_size = look.get(Field::Size).and_then(Value::as_number).or(cell_height).unwrap_or(look.number(Field::Size));
    let (size, magnification) = size.unwrap_or((own_size, 1.0));
    let (align, share) = match element.text(Field::Align) {
        "center" => (Align::Center, 0.5),
        "right" => (Align::Right, 1.0),
        "justify" => (Align::Justify, 0.0),
        _ => (Align::Left, 0.0),
    };
    let style = TextStyle {
        size: size.max(0.0),
        weight: element.maybe_number(Field::Weight),
        align,
        width: element.maybe_number(Field::W).map(|width| width.max(0.0) * magnification),
        line_height: element.maybe_number(Field::LineHeight),
    };
    let mut layout = match (bitmap.zip(cell_height), look.get(Field::Font)) {
        (Some(((sheet, chars), height)), _) => {
            let widths: Vec<f64> = sheet.layout.cells.iter().map(|cell| cell.size.0.into()).collect();
            bitmap_layout(&text, chars, &widths, height, &style)?
        }
        (_, Some(Value::Font(font))) => walker.scene.resources.fonts().layout(&text, *font, &style)?,
        _ => walker.scene.resources.fonts().layout(&text, FontId::DEFAULT, &style)?,
    };
    let lack = if bitmap.is_some() { "the bitmap font has no cell" } else { "no font has a glyph" };
    for &missing in &layout.missing {
        let shown = missing.escape_debug();
        walker.warn(element.place, format!("{lack} for '{shown}' (U+{:04X})", u32::from(missing)));
    }
    if let Some(Value::Path(path)) = element.get(Field::Along) {
        let start =
            element.number(Field::Start) + if style.width.is_none() { share * path.curve.length() } else { 0.0 };
        layout = layout.along(|distance| path.curve.at_distance(start + distance));
    }
    Ok((layout, Vec2::ZERO))
}

pub fn item(walker: &mut Walker<'_>, look: Look<'_>) -> Result<Making> {
    ensure!(!matches!(look.own.get(Field::Along), Some(Value::Route(_))), "text can only follow a 3D path in a world");
    let (layout, origin) = layout(walker, look, None)?;
    let frame = layout.frame + origin;
    // A piece is turned and scaled about its middle.
    let pivot = look.own.has(Field::Derived).then(|| frame.center().into());
    if let Some((sheet, _)) = bitmap_font(look) {
        let (tint, smooth) =
            (look.get(Field::Fill).and_then(Value::as_color).unwrap_or(look.color()), look.flag(Field::Smooth));
        let mut items = vec![frame_item(frame)];
        for (id, (cell, placement)) in layout.cells().into_iter().enumerate() {
            let source = Source::Ready(sheet.load_texture(sheet.index(cell as f64 + 1.0)?, &mut walker.uses)?.into());
            items.push(Item::new(id as u64, placement.then_translate(origin), Draw::Image { source, tint, smooth }));
        }
        let bytes = size_of_val(&items[..]);
        return Ok((Item::group(0, Affine::IDENTITY, items, None), pivot, bytes));
    }
    walker.scene.resources.budget.admit(layout.outline_bytes())?;
    let is_stroked = look.get(Field::Stroke).is_some_and(|stroke| *stroke != Value::Flag(false));
    let path =
        Shared::new(Affine::translate(origin) * if is_stroked { silhouette(layout.path()) } else { layout.path() });
    Ok((inked(&path, Inks::of(walker, look)?, look, Some(frame))?, pivot, size_of_val(path.elements())))
}

/// Glyphs are built from contours that overlap, above all in variable fonts, and a stroke would show the seams.
fn silhouette(glyphs: BezPath) -> BezPath {
    // About 2,000 letters, which take most of a second.
    const MOST_ELEMENTS: usize = 50_000;
    if glyphs.elements().len() > MOST_ELEMENTS {
        return glyphs;
    }
    match linesweeper::binary_op(&glyphs, &BezPath::new(), FillRule::NonZero, BinaryOp::Union) {
        Ok(union) => union.contours().flat_map(|contour| contour.path.iter()).collect(),
        Err(_) => glyphs,
    }
}
