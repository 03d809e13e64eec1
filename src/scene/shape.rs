//! How a kind is drawn that is one outline, with a fill and a stroke.

use anyhow::Result;
use kurbo::{Affine, Arc, BezPath, Point, Shape as _, Vec2};

use super::common::{ANCHOR, ANTIALIAS, COLOR, FILL, STROKE};
use super::flat::{Drawn, FlatKind, Items, Visit};
use super::geometry_cache::{self, Geometry};
use super::painting::{Paints, ShapePath};
use super::style::Styled;
use super::walk::Walker;
use super::{Element, Value};
use crate::display::curve::polyline;
use crate::display::{Item, Outline};
use crate::pixels::Color;

/// Curves stray from a true circle by this share of its radius.
pub const ROUNDNESS: f64 = 1e-5;

pub trait Shape: Sync {
    /// Whether it takes the fill of the groups around it.
    const INHERITS_FILL: bool = true;

    /// The outline, in the element's own space.
    fn path<'a>(&self, element: &'a Element, is_filled: bool) -> ShapePath<'a>;

    /// The item for the shape in one colour, if the renderer has a kernel for that and so needs no outline.
    #[inline]
    fn plain_item(&self, _element: &Element, _color: Color, _transform: Affine) -> Option<Item> {
        None
    }

    /// See [`FlatKind::is_stroked`].
    fn is_stroked(&self, _element: &Element) -> bool {
        false
    }
}

impl<S: Shape> FlatKind for S {
    fn draw(&self, walker: &mut Walker<'_>, visit: Visit<'_>) -> Result<Drawn> {
        // A plain item is made as fast as it would be found, and caching it would take an eighth of a node's memory.
        if !visit.element().has(ANCHOR)
            && let Some(item) = plain_item(self, visit.styled(), visit.space.transform)
        {
            return Ok(Drawn { items: Items::One(item), own_space: visit.space.transform });
        }
        geometry_cache::draw(walker, visit, |walker| build(self, walker, visit.styled()))
    }

    fn is_stroked(&self, element: &Element) -> bool {
        Shape::is_stroked(self, element)
    }
}

#[inline]
fn plain_item(shape: &impl Shape, styled: Styled<'_>, transform: Affine) -> Option<Item> {
    if styled.get(STROKE).is_some() || !styled.flag(ANTIALIAS) {
        return None;
    }
    let color = match styled.get(FILL) {
        Some(Value::Color(color)) => *color,
        Some(_) => return None,
        None => styled.color(COLOR),
    };
    shape.plain_item(styled.own, color, transform)
}

fn build<S: Shape>(shape: &S, walker: &mut Walker<'_>, styled: Styled<'_>) -> Result<Geometry> {
    if let Some(item) = plain_item(shape, styled, Affine::IDENTITY) {
        return Ok(item.into());
    }
    let fill = if S::INHERITS_FILL { styled.get(FILL) } else { styled.own.get(FILL) };
    let paints = Paints::new(styled, fill, Shape::is_stroked(shape, styled.own), &mut walker.uses)?;
    let path = shape.path(styled.own, paints.has_fill());
    let bytes = path.byte_size() + 2 * size_of::<Outline>();
    Ok(Geometry { item: paints.apply(&path, styled)?, pivot: None, bytes })
}

/// Part of an ellipse about the origin. Angles are in degrees.
pub fn arc(radii: Vec2, start: f64, sweep: f64) -> BezPath {
    if radii.x.min(radii.y) <= 0.0 || sweep == 0.0 {
        return BezPath::new();
    }
    let arc = Arc::new(Point::ZERO, radii, start.to_radians(), sweep.to_radians(), 0.0);
    arc.to_path(radii.x.max(radii.y) * ROUNDNESS)
}

pub fn closed(mut path: BezPath) -> BezPath {
    if !path.elements().is_empty() {
        path.close_path();
    }
    path
}

/// Straight lines through `{x1, y1, x2, y2, ...}`.
pub fn through(numbers: &[f64]) -> BezPath {
    polyline(numbers.as_chunks().0.iter().map(|&[x, y]| Point::new(x, y)))
}
