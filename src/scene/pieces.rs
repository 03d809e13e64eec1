//! Items and solids as `path` and `mesh` elements that draw the same picture.
//!
//! A shape becomes a path with its own geometry and style. A picture, or several things that are composited as one,
//! becomes a path around them, which is filled with a [`Drawing`] of them.

use std::collections::hash_map::Entry;
use std::rc::Rc;
use std::sync::Arc;

use anyhow::Result;
use kurbo::{Affine, BezPath, Cap, Circle, Join, Shape, Stroke};
use rustc_hash::FxHashMap;

use super::flat::{is_clip, measure};
use super::value::Drawing;
use super::{Command, Element, Field, Kind, ListId, PathValue, Place, Value, kinds};
use crate::display::curve::Curve;
use crate::display::{
    Draw, Effects, Filter, Gradient, Group, Item, Mask, Outline, Paint, Shared, Sprites, Strokes, Trace, extent,
};
use crate::pixels::{Blend, Color, Image};
use crate::resources::{Budget, Charged, Resources};
use crate::three::{Mesh, Solid};

/// No single shape is made of more items than this, with its groups and its clip.
const MOST_ITEMS_OF_A_SHAPE: usize = 8;

pub(super) fn paths(items: &[Item], budget: &Budget) -> Result<Vec<Element>> {
    let mut paths = Paths { budget, pieces: Vec::new(), last_fill: None };
    items.iter().try_for_each(|item| paths.item(item))?;
    Ok(paths.pieces)
}

struct Paths<'a> {
    budget: &'a Budget,
    pieces: Vec<Element>,
    /// What the last piece fills, if a stroke of the same can join it: the path, its transform and its antialiasing.
    last_fill: Option<(Shared<BezPath>, Affine, bool)>,
}

impl Paths<'_> {
    fn item(&mut self, item: &Item) -> Result<()> {
        let transform = item.transform;
        match &item.draw {
            _ if item.opacity == 0 => Ok(()),
            Draw::Group(group) if item.gathered().is_some() => group.items.iter().try_for_each(|item| self.item(item)),
            Draw::Group(group) => self.composite(item, group),
            Draw::Circle { radius, color } => {
                let circle = Circle::new((0.0, 0.0), *radius).to_path(radius * 1e-5 + 1e-12);
                self.push(self.path(transform * circle)?.with(Field::Fill, Value::Color(*color)), item);
                Ok(())
            }
            Draw::Rect { size, color } => {
                let rect = size.to_rect().to_path(0.0);
                self.push(self.path(transform * rect)?.with(Field::Fill, Value::Color(*color)), item);
                Ok(())
            }
            Draw::Image { source, .. } => self.drawing(item, transform * source.size().to_rect().to_path(0.0)),
            Draw::Sprites(batch) => self.sprites(item, batch),
            Draw::Path { outline, paint, antialias } => {
                self.outline(item, outline, moved_paint(paint, transform), *antialias)
            }
        }
    }

    fn path_value(&self, path: BezPath) -> Result<Value> {
        let bytes = size_of_val(path.elements()) + Command::BYTES;
        self.budget.hold(PathValue::new(Curve::new(path)?), bytes).map(Value::Path)
    }

    fn path(&self, path: BezPath) -> Result<Element> {
        Ok(Element::new(&kinds::PATH, Place::default()).with(Field::D, self.path_value(path)?))
    }

    /// Adds a piece, with the opacity and the blend mode of `item`.
    fn push(&mut self, mut piece: Element, item: &Item) {
        let opacity = piece.number(Field::Opacity) * f64::from(item.opacity) / 255.0;
        piece.set(Field::Opacity, (opacity < 1.0).then_some(Value::Number(opacity)));
        piece.set(Field::Blend, (item.blend != Blend::Over).then_some(Value::Blend(item.blend)));
        self.pieces.push(piece);
        self.last_fill = None;
    }

    fn outline(&mut self, item: &Item, outline: &Outline, paint: Value, antialias: bool) -> Result<()> {
        let transform = item.transform;
        let is_plain = item.opacity == 255 && item.blend == Blend::Over;
        let key = is_plain.then(|| (outline.path.clone(), transform, antialias));
        let mut piece = match &outline.trace {
            Trace::Stroke(pen) if has_fields_for(pen, transform) => {
                let filled = if key.is_some() && key == self.last_fill { self.pieces.pop() } else { None };
                let piece = filled.map_or_else(|| self.path(transform * &*outline.path), Ok)?;
                stroked(piece, pen, transform.determinant().abs().sqrt()).with(Field::Stroke, paint)
            }
            _ => self.path(transform * &*outline.border(0.01 / transform.spectral_norm()))?.with(Field::Fill, paint),
        };
        if outline.trace == Trace::EvenOdd {
            piece.set(Field::FillRule, Some(Value::text("evenodd")));
        }
        piece.set(Field::Antialias, (!antialias).then_some(Value::Flag(false)));
        self.push(piece, item);
        if !matches!(outline.trace, Trace::Stroke(_)) {
            self.last_fill = key;
        }
        Ok(())
    }

    /// Adds a piece with the path `frame`, which shows `item` as it is.
    fn drawing(&mut self, item: &Item, frame: BezPath) -> Result<()> {
        let piece = self.path(frame.clone())?;
        let drawing = Drawing { item: Item { opacity: 255, blend: Blend::Over, ..item.clone() }, frame };
        let drawing = self.budget.hold(drawing, measure(item).0 * Command::BYTES)?;
        self.push(piece.with(Field::Fill, Value::Drawing(drawing)), item);
        Ok(())
    }

    /// Each sprite of a batch is faded and blended by itself, so it is a piece of its own.
    fn sprites(&mut self, item: &Item, batch: &Sprites) -> Result<()> {
        for &(mut sprite) in &batch.sprites {
            let (picture, placement) = batch.placed(&sprite);
            let frame = item.transform * placement * picture.size().to_rect().to_path(0.0);
            let cell = batch.cells[sprite.cell as usize].clone();
            sprite.cell = 0;
            let alone = Draw::Sprites(Shared::new(Sprites::new(vec![cell], vec![sprite], batch.smooth)));
            let alone = Item { opacity: item.opacity, blend: item.blend, ..Item::new(0, item.transform, alone) };
            self.drawing(&alone, frame)?;
        }
        Ok(())
    }

    /// Adds the one piece for a group that is composited as one picture.
    fn composite(&mut self, item: &Item, group: &Group) -> Result<()> {
        if item.bounds.is_empty() {
            return Ok(());
        }
        if measure(item).0 <= MOST_ITEMS_OF_A_SHAPE
            && let Ok([only]) = <[Element; 1]>::try_from(paths(&group.items, self.budget)?)
            && let Some(piece) = self.with_effects(only, group.effects.as_ref(), item.transform)?
        {
            self.push(piece, item);
            return Ok(());
        }
        let frame = extent(std::slice::from_ref(item), Affine::IDENTITY, Strokes::Counted).unwrap_or_default();
        self.drawing(item, frame.to_path(0.0))
    }

    /// A piece with the effects of the group around it, if its fields can say them.
    fn with_effects(
        &self,
        mut piece: Element,
        effects: Option<&Effects>,
        transform: Affine,
    ) -> Result<Option<Element>> {
        if piece.has(Field::Blend) {
            return Ok(None);
        }
        let Some(effects) = effects else { return Ok(Some(piece)) };
        // A piece is filtered, then clipped, and then faded.
        if piece.has(Field::Clip) {
            return Ok(None);
        }
        if !effects.filters.is_empty() {
            let filters: Option<Vec<_>> = effects.filters.iter().map(|it| filter_record(it, transform)).collect();
            let is_free = !piece.has(Field::Filters) && !piece.has(Field::Opacity);
            let Some(filters) = filters.filter(|filters| is_free && filters.len() <= 16) else { return Ok(None) };
            piece.set(Field::Filters, Some(Value::many(filters)));
        }
        let clip = match &effects.masks[..] {
            [] => return Ok(Some(piece)),
            [only] => clip_path(only, piece.flag(Field::Antialias)),
            _ => None,
        };
        clip.map(|clip| Ok(piece.with(Field::Clip, self.path_value(clip)?))).transpose()
    }
}

/// Whether the fields of a stroke can say what `pen` draws under `transform`.
fn has_fields_for(pen: &Stroke, transform: Affine) -> bool {
    let [a, b, c, d, ..] = transform.as_coeffs();
    let keeps_shape = (a.hypot(b) - c.hypot(d)).abs() + (a * c + b * d).abs() < 1e-9;
    keeps_shape && pen.start_cap == pen.end_cap && (pen.join != Join::Miter || pen.miter_limit == 4.0)
}

fn stroked(mut piece: Element, pen: &Stroke, zoom: f64) -> Element {
    let cap = [(Cap::Round, "round"), (Cap::Square, "square")].into_iter().find(|(cap, _)| *cap == pen.start_cap);
    let join = [(Join::Round, "round"), (Join::Bevel, "bevel")].into_iter().find(|(join, _)| *join == pen.join);
    let dashes: Vec<f64> = pen.dash_pattern.iter().map(|length| length * zoom).collect();
    piece.set(Field::StrokeWidth, Some(Value::Number(pen.width * zoom)));
    piece.set(Field::Cap, cap.map(|(_, name)| Value::text(name)));
    piece.set(Field::Join, join.map(|(_, name)| Value::text(name)));
    piece.set(Field::DashOffset, (pen.dash_offset != 0.0).then_some(Value::Number(pen.dash_offset * zoom)));
    piece.set(Field::Dash, (!dashes.is_empty()).then(|| Value::numbers(dashes)));
    piece
}

/// The `clip` that does what a mask does, for a piece whose `antialias` is this.
fn clip_path(mask: &Mask, antialias: bool) -> Option<BezPath> {
    let path = match &mask.item.draw {
        Draw::Rect { size, .. } if antialias => size.to_rect().to_path(0.0),
        Draw::Path { outline, antialias: own, .. } if *own == antialias && outline.trace == Trace::NonZero => {
            BezPath::clone(&outline.path)
        }
        _ => return None,
    };
    is_clip(mask).then(|| mask.item.transform * path)
}

/// The entry of `filters` that does what a filter does under `transform`. Some of an SVG's have none.
fn filter_record(filter: &Filter, transform: Affine) -> Option<Value> {
    let blurring = |kind: &'static Kind| {
        Element::new(kind, Place::default()).with(Field::Radius, Value::Number(filter.sigma(transform)))
    };
    let glow = |strength: f64| blurring(&kinds::GLOW).with(Field::Strength, Value::Number(strength));
    let shift = filter.shift(transform);
    let record = match *filter {
        Filter::Blur { .. } => blurring(&kinds::BLUR),
        Filter::Glow { strength, .. } => glow(strength),
        Filter::Shadow { color, strength: 1.0, .. } => blurring(&kinds::SHADOW)
            .with(Field::X, Value::Number(shift.x))
            .with(Field::Y, Value::Number(shift.y))
            .with(Field::Color, Value::Color(color)),
        Filter::Shadow { color, strength, .. } if shift == kurbo::Vec2::ZERO => {
            glow(strength).with(Field::Color, Value::Color(color))
        }
        Filter::Matrix(values) => {
            Element::new(&kinds::MATRIX, Place::default()).with(Field::Values, Value::numbers(values.map(f64::from)))
        }
        _ => return None,
    };
    Some(Value::Record(Rc::new(record)))
}

fn moved_paint(paint: &Paint, transform: Affine) -> Value {
    Value::Paint(Rc::new(match paint {
        Paint::Solid(color) => return Value::Color(*color),
        Paint::Gradient(gradient) => Paint::Gradient(Shared::new(Gradient {
            placement: transform * gradient.placement,
            ..Gradient::clone(gradient)
        })),
        Paint::Image { texture, placement, smooth } => {
            Paint::Image { texture: texture.clone(), placement: Shared::new(transform * **placement), smooth: *smooth }
        }
        Paint::Pattern(_) => paint.clone(),
    }))
}

pub(super) fn meshes<'a>(solids: impl Iterator<Item = &'a Solid>, resources: &Resources) -> Result<Vec<Element>> {
    // Pieces with the same texture get the same image.
    let mut images = FxHashMap::default();
    let mut pieces = Vec::new();
    for solid in solids {
        let Some(mut piece) = mesh(solid, &resources.budget)? else { continue };
        if let Some(texture) = &solid.material.texture {
            let image = match images.entry(Arc::as_ptr(texture)) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(resources.adopt(Image::from_surface(texture.surface()))?),
            };
            piece.set(Field::Texture, Some(Value::Image(image.clone())));
        }
        pieces.push(piece);
    }
    Ok(pieces)
}

/// A mesh with no triangles, which brings the lights of a list along.
pub(super) fn lights(list: ListId) -> Result<Element> {
    let nothing = Value::Mesh(Charged::free(Arc::new(Mesh::from_triangles(Vec::new())?)));
    let piece = Element::new(&kinds::MESH, Place::default()).with(Field::Triangles, nothing);
    Ok(piece.with(Field::Attributes, Value::many([Value::List(list)])))
}

/// A solid without its texture, unless it has no triangles.
fn mesh(solid: &Solid, budget: &Budget) -> Result<Option<Element>> {
    let (triangles, material) = (solid.triangles(), &solid.material);
    if triangles.is_empty() {
        return Ok(None);
    }
    let mesh = Mesh::from_triangles(triangles)?;
    let bytes = mesh.byte_size();
    let piece = Element::new(&kinds::MESH, Place::default())
        .with(Field::Triangles, Value::Mesh(budget.hold(Arc::new(mesh), bytes)?))
        .with(Field::Lit, Value::Flag(material.lit))
        .with(Field::DoubleSided, Value::Flag(material.double_sided))
        .with(Field::Flat, Value::Flag(material.flat))
        .with(Field::Smooth, Value::Flag(material.smooth))
        .with(Field::Opacity, Value::Number(material.opacity.into()))
        .with(Field::Specular, Value::Number(material.specular.into()))
        .with(Field::Shininess, Value::Number(material.shininess.into()))
        // The vertices carry the colour, so none may be inherited on top of it.
        .with(Field::Color, Value::Color(Color::WHITE));
    Ok(Some(piece))
}
