//! Text on the stage.

use anyhow::{Context, Result, ensure};
use kurbo::{Affine, Vec2};

use super::fields::ALONG;
use super::layout::{self, BitmapFont};
use super::reveal::Reveals;
use super::split;
use crate::display::reveal::reveal_part;
use crate::display::{Curves, Draw, Item, Shared, Source};
use crate::scene::common::{COLOR, FILL, SIZE, SMOOTH, STROKE};
use crate::scene::flat::{Drawn, FlatKind, Items, Visit, bounds_item};
use crate::scene::geometry_cache::{self, Geometry};
use crate::scene::painting::{NO_PATH_COLORS, Paints, ShapePath};
use crate::scene::style::Styled;
use crate::scene::walk::{ITEM_BYTES, Walker};
use crate::scene::{Field, Value, container};
use crate::text::Layout;

/// The width of the line that traces a letter while it is drawn on, as a share of the text's size.
const PEN_WIDTH: f64 = 1.0 / 40.0;

pub struct FlatText;

impl FlatKind for FlatText {
    fn draw(&self, walker: &mut Walker<'_>, visit: Visit<'_>) -> Result<Drawn> {
        let whole = draw_whole(walker, visit)?;
        if !visit.subject.node.is_some_and(|(_, node)| split::has_current_pieces(node)) {
            return Ok(whole);
        }
        let pieces = container::members(walker, visit, visit.space.with_transform(whole.own_space))?;
        Ok(Drawn { items: Items::Many(pieces), own_space: whole.own_space })
    }

    fn own_space(&self, walker: &mut Walker<'_>, visit: Visit<'_>) -> Result<Affine> {
        Ok(draw_whole(walker, visit)?.own_space)
    }
}

fn draw_whole(walker: &mut Walker<'_>, visit: Visit<'_>) -> Result<Drawn> {
    geometry_cache::draw(walker, visit, |walker| build(walker, visit))
}

fn build(walker: &mut Walker<'_>, visit: Visit<'_>) -> Result<Geometry> {
    let styled = visit.styled();
    ensure!(!matches!(styled.own.get(ALONG), Some(Value::Route(_))), "text can only follow a 3D path in a world");
    let (layout, origin) = layout::flat(walker, styled)?;
    let reveals = Reveals::of(styled, &layout);
    let mut geometry = if reveals.under_way().is_some() || fields_in_path_colors(styled).next().is_some() {
        letter_by_letter(walker, visit, &layout, origin, &reveals)?
    } else {
        letters(walker, styled, &layout, origin, false)?
    };
    if layout::piece(styled.own).is_some() {
        // A piece is turned and scaled about its middle.
        geometry.pivot = Some((layout.frame + origin).center());
    }
    Ok(geometry)
}

/// Which of the fill and the stroke are "path".
fn fields_in_path_colors(styled: Styled<'_>) -> impl Iterator<Item = Field> {
    [FILL, STROKE].into_iter().filter(move |&field| matches!(styled.get(field), Some(Value::Text(_))))
}

/// Text whose letters differ: in their colours, or in how far they are drawn on.
fn letter_by_letter(
    walker: &mut Walker<'_>,
    visit: Visit<'_>,
    layout: &Layout,
    origin: Vec2,
    reveals: &Reveals,
) -> Result<Geometry> {
    let styled = visit.styled();
    let mut apart = reveals.under_way().unwrap_or(0..usize::MAX);
    if fields_in_path_colors(styled).next().is_some() {
        apart.start = 0;
    }
    let mut items = vec![bounds_item(layout.frame + origin)];
    let mut bytes = 0;
    if apart.start > 0 {
        let whole = letters(walker, styled, &layout.first_inked(apart.start), origin, false)?;
        items.push(whole.item);
        bytes += whole.bytes;
    }
    let mut element = styled.own.clone();
    for (index, letter) in layout.each_inked().enumerate().take(apart.end).skip(apart.start) {
        for field in fields_in_path_colors(styled) {
            element.set(field, Some(Value::Color(letter.color().context(NO_PATH_COLORS)?)));
        }
        let progress = reveals.progress(index);
        let whole = letters(walker, visit.outer.style.applied_to(&element), &letter, origin, progress < 1.0)?;
        let shown = reveal_part(&[whole.item], progress, styled.number(SIZE) * PEN_WIDTH);
        items.push(Item::group(index as u64 + 1, Affine::IDENTITY, shown, None));
        bytes += whole.bytes + ITEM_BYTES;
        walker.scene.resources.budget.admit(bytes)?;
    }
    Ok(Geometry { item: Item::group(0, Affine::IDENTITY, items, None), pivot: None, bytes })
}

/// Letters that are all painted alike. Those that are `traced` get an outline that a pen can follow.
fn letters(
    walker: &mut Walker<'_>,
    styled: Styled<'_>,
    layout: &Layout,
    origin: Vec2,
    traced: bool,
) -> Result<Geometry> {
    match BitmapFont::of(styled) {
        Some(font) => cells(walker, styled, layout, origin, &font),
        None => outlines(walker, styled, layout, origin, traced),
    }
}

/// Text in a bitmap font.
fn cells(
    walker: &mut Walker<'_>,
    styled: Styled<'_>,
    layout: &Layout,
    origin: Vec2,
    font: &BitmapFont<'_>,
) -> Result<Geometry> {
    let tint = styled.get(FILL).and_then(Value::as_color).unwrap_or(styled.color(COLOR));
    let is_smooth_font = font.file.is_none_or(|file| file.is_smooth);
    let smooth = if styled.get(SMOOTH).is_some() { styled.flag(SMOOTH) } else { is_smooth_font };
    let sheet = font.sheet;
    let mut items = vec![bounds_item(layout.frame + origin)];
    for (id, (cell, transform)) in layout.cells().into_iter().enumerate() {
        let texture = sheet.load_texture(sheet.index(cell as f64 + 1.0)?, &mut walker.uses)?;
        let draw = Draw::Image { source: Source::Ready(texture.into()), tint, smooth };
        items.push(Item::new(id as u64, transform.then_translate(origin), draw));
    }
    let bytes = size_of_val(&items[..]);
    Ok(Geometry { item: Item::group(0, Affine::IDENTITY, items, None), pivot: None, bytes })
}

fn outlines(
    walker: &mut Walker<'_>,
    styled: Styled<'_>,
    layout: &Layout,
    origin: Vec2,
    traced: bool,
) -> Result<Geometry> {
    // Trimming or dashing its stroke makes one path of it.
    walker.scene.resources.budget.admit(layout.outline_bytes())?;
    let mut lettering = layout.lettering(origin);
    if traced || styled.get(STROKE).is_some_and(|stroke| *stroke != Value::Flag(false)) {
        lettering = lettering.silhouette();
    }
    let curves = Curves::Text(Shared::new(lettering));
    let shape = ShapePath { curves, value: None, layout_box: Some(layout.frame + origin) };
    let paints = Paints::new(styled, styled.get(FILL), false, &mut walker.uses)?;
    Ok(Geometry { item: paints.apply(&shape, styled)?, pivot: None, bytes: shape.byte_size() })
}
