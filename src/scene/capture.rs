//! Feedback from display lists: their bounds, their geometry as elements, and flat copies of them.

use std::rc::Rc;
use std::sync::Arc;

use anyhow::{Result, ensure};
use glam::Vec3;
use kurbo::{Affine, BezPath, Cap, Circle, Join, Rect, Shape, Size, Stroke};
use rustc_hash::FxHashSet;

use super::flat::measure;
use super::walk::{MAX_DEPTH, State, Walker};
use super::world::{Spatial, Thing};
use super::{Command, Element, Field, ListId, PathValue, Place, Scene, Value, kinds};
use crate::display::curve::Curve;
use crate::display::{Draw, Gradient, Item, Paint, Shared, Strokes, Trace, extent};
use crate::pixels::{Blend, Color, Image, Texture};
use crate::three::{Mesh, Solid};

/// What a list draws, with nothing left to look up.
#[derive(Debug)]
pub enum Baked {
    Flat(Vec<Item>),
    Solid(Vec<Thing>),
}

impl Baked {
    /// How many things it draws.
    pub(super) fn len(&self) -> usize {
        match self {
            Self::Flat(items) => items.iter().map(|item| measure(item).0).sum(),
            Self::Solid(things) => things.len(),
        }
    }
}

pub enum Extent {
    Flat(Rect),
    /// The least and the greatest corner.
    Solid(Vec3, Vec3),
}

impl Extent {
    pub(super) fn around(points: impl Iterator<Item = Vec3>) -> Self {
        let corners = points.map(|point| (point, point)).reduce(|all, one| (all.0.min(one.0), all.1.max(one.1)));
        let (least, most) = corners.unwrap_or_default();
        Self::Solid(least, most)
    }
}

pub(super) fn solids(things: &[Thing]) -> impl Iterator<Item = &Solid> {
    things.iter().filter_map(|thing| if let Thing::Solid(solid) = thing { Some(solid) } else { None })
}

impl Scene {
    fn replay(&self, list: ListId, place: Place) -> Result<Baked> {
        self.lists.require(list)?;
        let call = [Command::Apply(list, place)];
        if !self.is_solid(&call, &mut FxHashSet::default(), 0) {
            return self.items_of(&call).map(Baked::Flat);
        }
        let mut things = Vec::new();
        Walker::new(self).commands(&call, &mut State::new(Spatial::ORIGIN), &mut things)?;
        Ok(Baked::Solid(things))
    }

    /// Whether commands draw anything that only a world can.
    fn is_solid(&self, commands: &[Command], seen: &mut FxHashSet<ListId>, depth: usize) -> bool {
        depth < 2 * MAX_DEPTH
            && commands.iter().any(|command| {
                let callee = command.callee().filter(|&list| seen.insert(list)).and_then(|list| self.lists.get(list));
                callee.is_some_and(|commands| self.is_solid(commands, seen, depth + 1))
                    || match command {
                        Command::Baked(baked) => matches!(***baked, Baked::Solid(_)),
                        Command::Draw(element) if element.kind.role.is_only_flat() => false,
                        Command::Draw(element) => match element.get(Field::Content) {
                            Some(Value::Commands(content)) => self.is_solid(content, seen, depth + 1),
                            _ => {
                                element.kind.role.is_only_solid()
                                    || kinds::SOLID.own.iter().any(|spec| element.has(spec.field))
                            }
                        },
                        _ => false,
                    }
            })
    }

    pub fn list_bounds(&self, list: ListId, place: Place) -> Result<Extent> {
        Ok(match self.replay(list, place)? {
            Baked::Flat(items) => Extent::Flat(extent(&items, Affine::IDENTITY, Strokes::Counted).unwrap_or_default()),
            Baked::Solid(things) => {
                Extent::around(solids(&things).filter_map(Solid::bounds).flat_map(<[Vec3; 2]>::from))
            }
        })
    }

    /// One command that draws what a list draws now.
    pub fn bake(&self, list: ListId, place: Place) -> Result<Command> {
        let mut baked = self.replay(list, place)?;
        if let Baked::Flat(items) = &mut baked {
            *items = Item::leaves(items);
            ensure!(
                items.iter().all(|item| measure(item).1 < MAX_DEPTH),
                "groups are nested more than {MAX_DEPTH} deep"
            );
        }
        let bytes = baked.len() * Command::BYTES;
        self.resources.budget.hold(baked, bytes).map(Command::Baked)
    }

    /// What a list draws, as `path` or `mesh` elements that need no transform.
    pub fn capture(&self, list: ListId, place: Place) -> Result<Vec<Element>> {
        let mut capture = Capture { scene: self, pieces: Vec::new(), last_fill: None, textures: Vec::new() };
        match self.replay(list, place)? {
            Baked::Flat(items) => items.iter().try_for_each(|item| capture.item(item, 1.0, Blend::Over))?,
            Baked::Solid(things) => solids(&things).try_for_each(|solid| capture.solid(solid))?,
        }
        Ok(capture.pieces)
    }
}

struct Capture<'a> {
    scene: &'a Scene,
    pieces: Vec<Element>,
    /// The path that the last piece fills, since a stroke of it belongs to the same piece.
    last_fill: Option<(Shared<BezPath>, Affine)>,
    textures: Vec<(Arc<Texture>, Value)>,
}

impl Capture<'_> {
    fn item(&mut self, item: &Item, opacity: f64, blend: Blend) -> Result<()> {
        let (opacity, transform) = (opacity * f64::from(item.opacity) / 255.0, item.transform);
        let blend = if item.blend == Blend::Over { blend } else { item.blend };
        let first = self.pieces.len();
        match &item.draw {
            _ if opacity == 0.0 => {}
            Draw::Group(group) => return group.items.iter().try_for_each(|member| self.item(member, opacity, blend)),
            Draw::Circle { radius, color } => {
                self.fill(
                    transform * Circle::new((0.0, 0.0), *radius).to_path(radius * 1e-5 + 1e-12),
                    Value::Color(*color),
                )?;
            }
            Draw::Rect { size, color } => self.fill(transform * size.to_rect().to_path(0.0), Value::Color(*color))?,
            Draw::Image { source, smooth, .. } => {
                let texture = match source {
                    crate::display::Source::Ready(texture) => texture.clone(),
                    deferred => Shared::new(Texture::new(deferred.texture().surface().clone())),
                };
                self.picture(texture, transform, *smooth)?;
            }
            Draw::Sprites(batch) => {
                for (texture, placement) in batch.sprites.iter().map(|sprite| batch.placed(sprite)) {
                    self.picture(texture.clone(), transform * placement, batch.smooth)?;
                }
            }
            Draw::Path { outline, paint, antialias } => {
                let (paint, key) = (moved_paint(paint, transform), (outline.path.clone(), transform));
                let [a, b, c, d, ..] = transform.as_coeffs();
                let keeps_shape = ((a.hypot(b) - c.hypot(d)).abs() + (a * c + b * d).abs()) < 1e-9;
                match &outline.trace {
                    Trace::Stroke(pen) if keeps_shape => {
                        if self.last_fill.take() != Some(key) {
                            self.fill(transform * &*outline.path, Value::Flag(false))?;
                            self.set(Field::Fill, None);
                        }
                        self.stroke(pen, a.hypot(b), paint);
                    }
                    trace => {
                        self.fill(transform * &*outline.border(0.01 / transform.spectral_norm()), paint)?;
                        self.set(Field::FillRule, (*trace == Trace::EvenOdd).then(|| Value::text("evenodd")));
                        self.last_fill = Some(key);
                    }
                }
                self.set(Field::Antialias, (!antialias).then_some(Value::Flag(false)));
            }
        }
        for piece in &mut self.pieces[first..] {
            piece.set(Field::Opacity, (opacity < 1.0).then_some(Value::Number(opacity)));
            piece.set(Field::Blend, (blend != Blend::Over).then_some(Value::Blend(blend)));
        }
        Ok(())
    }

    /// Sets a field of the last piece.
    fn set(&mut self, field: Field, value: Option<Value>) {
        self.pieces.last_mut().map(|piece| piece.set(field, value));
    }

    fn fill(&mut self, path: BezPath, paint: Value) -> Result<()> {
        let bytes = size_of_val(path.elements()) + Command::BYTES;
        let path = Value::Path(self.scene.resources.budget.hold(PathValue::new(Curve::new(path)?), bytes)?);
        self.pieces.push(Element::new(&kinds::PATH, Place::default()).with(Field::D, path).with(Field::Fill, paint));
        self.last_fill = None;
        Ok(())
    }

    fn picture(&mut self, texture: Shared<Texture>, transform: Affine, smooth: bool) -> Result<()> {
        let path = transform * Size::to_rect(texture.size()).to_path(0.0);
        self.fill(path, Value::Paint(Rc::new(Paint::Image { texture, placement: Shared::new(transform), smooth })))
    }

    fn stroke(&mut self, pen: &Stroke, zoom: f64, paint: Value) {
        let cap = [(Cap::Round, "round"), (Cap::Square, "square")].into_iter().find(|(cap, _)| *cap == pen.start_cap);
        let join = [(Join::Round, "round"), (Join::Bevel, "bevel")].into_iter().find(|(join, _)| *join == pen.join);
        let dashes: Vec<f64> = pen.dash_pattern.iter().map(|length| length * zoom).collect();
        self.set(Field::Stroke, Some(paint));
        self.set(Field::StrokeWidth, Some(Value::Number(pen.width * zoom)));
        self.set(Field::Cap, cap.map(|(_, name)| Value::text(name)));
        self.set(Field::Join, join.map(|(_, name)| Value::text(name)));
        self.set(Field::DashOffset, (pen.dash_offset != 0.0).then_some(Value::Number(pen.dash_offset * zoom)));
        self.set(Field::Dash, (!dashes.is_empty()).then(|| Value::numbers(dashes)));
    }

    fn solid(&mut self, solid: &Solid) -> Result<()> {
        let (triangles, material) = (solid.triangles(), &solid.material);
        if triangles.is_empty() {
            return Ok(());
        }
        let mesh = Mesh::from_triangles(triangles)?;
        let bytes = mesh.byte_size();
        let mesh = Value::Mesh(self.scene.resources.budget.hold(Arc::new(mesh), bytes)?);
        let mut piece = Element::new(&kinds::MESH, Place::default()).with(Field::Triangles, mesh);
        piece.set(Field::Texture, material.texture.as_ref().map(|texture| self.texture(texture)).transpose()?);
        let flags = [
            (Field::Lit, material.lit),
            (Field::DoubleSided, material.double_sided),
            (Field::Flat, material.flat),
            (Field::Smooth, material.smooth),
        ];
        let numbers = [
            (Field::Opacity, material.opacity),
            (Field::Specular, material.specular),
            (Field::Shininess, material.shininess),
        ];
        let fields = flags
            .map(|(field, flag)| (field, Value::Flag(flag)))
            .into_iter()
            .chain(numbers.map(|(field, number)| (field, Value::Number(number.into()))));
        // The vertices carry the colour, so none may be inherited on top of it.
        self.pieces.push(
            fields
                .fold(piece, |piece, (field, value)| piece.with(field, value))
                .with(Field::Color, Value::Color(Color::WHITE)),
        );
        Ok(())
    }

    /// A texture as an image, the same one for every piece that has it.
    fn texture(&mut self, texture: &Arc<Texture>) -> Result<Value> {
        if let Some((_, image)) = self.textures.iter().find(|(known, _)| Arc::ptr_eq(known, texture)) {
            return Ok(image.clone());
        }
        let image = Value::Image(self.scene.resources.adopt(Image::from_surface(texture.surface()))?);
        self.textures.push((texture.clone(), image.clone()));
        Ok(image)
    }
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
