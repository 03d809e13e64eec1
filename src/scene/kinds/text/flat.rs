//! Text on the stage.

use anyhow::{Result, ensure};
use kurbo::{Affine, Vec2};

use super::fields::ALONG;
use super::layout::{self, BitmapFont};
use super::split;
use crate::display::{Curves, Draw, Item, Shared, Source};
use crate::resources::Sheet;
use crate::scene::common::{COLOR, FILL, SMOOTH, STROKE};
use crate::scene::flat::{Drawn, FlatKind, Items, Visit, bounds_item};
use crate::scene::geometry_cache::{self, Geometry};
use crate::scene::painting::{Paints, ShapePath};
use crate::scene::style::Styled;
use crate::scene::walk::Walker;
use crate::scene::{Value, container};
use crate::text::Layout;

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
    geometry_cache::draw(walker, visit, |walker| build(walker, visit.styled()))
}

fn build(walker: &mut Walker<'_>, styled: Styled<'_>) -> Result<Geometry> {
    ensure!(!matches!(styled.own.get(ALONG), Some(Value::Route(_))), "text can only follow a 3D path in a world");
    let (layout, origin) = layout::flat(walker, styled)?;
    let mut geometry = match BitmapFont::of(styled) {
        Some(font) => cells(walker, styled, &layout, origin, font.sheet)?,
        None => outlines(walker, styled, &layout, origin)?,
    };
    if layout::piece(styled.own).is_some() {
        // A piece is turned and scaled about its middle.
        geometry.pivot = Some((layout.frame + origin).center());
    }
    Ok(geometry)
}

/// Text in a bitmap font.
fn cells(
    walker: &mut Walker<'_>,
    styled: Styled<'_>,
    layout: &Layout,
    origin: Vec2,
    sheet: &Sheet,
) -> Result<Geometry> {
    let tint = styled.get(FILL).and_then(Value::as_color).unwrap_or(styled.color(COLOR));
    let smooth = styled.flag(SMOOTH);
    let mut items = vec![bounds_item(layout.frame + origin)];
    for (id, (cell, transform)) in layout.cells().into_iter().enumerate() {
        let texture = sheet.load_texture(sheet.index(cell as f64 + 1.0)?, &mut walker.uses)?;
        let draw = Draw::Image { source: Source::Ready(texture.into()), tint, smooth };
        items.push(Item::new(id as u64, transform.then_translate(origin), draw));
    }
    let bytes = size_of_val(&items[..]);
    Ok(Geometry { item: Item::group(0, Affine::IDENTITY, items, None), pivot: None, bytes })
}

fn outlines(walker: &mut Walker<'_>, styled: Styled<'_>, layout: &Layout, origin: Vec2) -> Result<Geometry> {
    // Trimming or dashing its stroke makes one path of it.
    walker.scene.resources.budget.admit(layout.outline_bytes())?;
    let mut lettering = layout.lettering(origin);
    if styled.get(STROKE).is_some_and(|stroke| *stroke != Value::Flag(false)) {
        lettering = lettering.silhouette();
    }
    let curves = Curves::Text(Shared::new(lettering));
    let shape = ShapePath { curves, value: None, layout_box: Some(layout.frame + origin) };
    let paints = Paints::new(styled, styled.get(FILL), false, &mut walker.uses)?;
    Ok(Geometry { item: paints.apply(&shape, styled)?, pivot: None, bytes: shape.byte_size() })
}
