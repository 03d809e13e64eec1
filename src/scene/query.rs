//! Questions that a script asks about nodes.

use anyhow::{Context, Result, bail, ensure};
use glam::{Affine3A, Vec3};
use kurbo::{Affine, Point, Rect};

use super::build::{self, Look};
use super::capture::{Extent, solids};
use super::flat::{Flat, own_space};
use super::walk::{State, Subject, Walker};
use super::world::{self, Spatial};
use super::{Element, Field, NodeId, Role, Scene, Value};
use crate::display::{Item, Strokes, extent};
use crate::pixels::{Area, Color};
use crate::text::Unit;

impl Scene {
    /// What a field reads as: its own value, one that it inherits or works out, or its preset.
    pub fn get(&self, id: NodeId, field: Field) -> Result<Option<Value>> {
        let element = &self.node(id)?.element;
        if let Some(own) = element.get(field) {
            return Ok(Some(own.clone()));
        }
        let size = || match element.kind.role {
            Role::World => Some(world::size(self, element)),
            _ => build::natural_size(element).map(|(shown, _)| shown),
        };
        let worked_out = match field {
            Field::X if id == self.camera => Some(self.size.width / 2.0),
            Field::Y if id == self.camera => Some(self.size.height / 2.0),
            Field::W => size().map(|size| size.width),
            Field::H => size().map(|size| size.height),
            Field::Cell => Some(element.playlist().map_or(0, |playlist| playlist.cell_at(self.now).0) as f64 + 1.0),
            Field::Size if self.world_of(id).is_some() && element.kind.role == Role::Box => Some(1.0),
            _ => None,
        };
        let inherited = || {
            let givers = self.lineage(id).filter(|_| field.is_style() && element.kind.role != Role::Light);
            let within_world = givers.take_while(|&giver| field != Field::Size || Some(giver) != self.world_of(id));
            let found = within_world.filter_map(|giver| self.nodes[giver].element.get(field)).next().cloned();
            found.or((field == Field::Size && self.world_of(id).is_some()).then_some(Value::Number(1.0)))
        };
        Ok(worked_out.map(Value::Number).or_else(inherited).or_else(|| element.value(field)))
    }

    /// What a tween of a field starts from: like [`Self::get`], but an unset paint is the one that shows.
    pub fn start_value(&self, id: NodeId, field: Field) -> Result<Option<Value>> {
        let value = self.get(id, field)?;
        if value.is_some() || !matches!(field, Field::Fill | Field::Stroke) {
            return Ok(value);
        }
        let is_stroked = build::is_stroked(&self.nodes[id].element);
        let other = self.get(id, if field == Field::Fill { Field::Stroke } else { Field::Fill })?;
        let shows = other.is_none() && is_stroked == (field == Field::Stroke);
        if shows { self.get(id, Field::Color) } else { Ok(Some(Value::Color(Color::TRANSPARENT))) }
    }

    /// Follows a path of names, in which `..` goes up.
    pub fn find(&self, from: NodeId, path: &str) -> Result<Option<NodeId>> {
        self.node(from)?;
        let is_named = |id: &NodeId, name| self.nodes[*id].element.text(Field::Name) == name;
        let step = |id: NodeId, name| match name {
            "" | "." => Some(id),
            ".." => self.nodes[id].parent,
            name => self.names.candidates(id, name).find(|child| is_named(child, name)),
        };
        Ok(path.split('/').try_fold(from, step).filter(|&found| found != self.root))
    }

    /// The nodes whose drawing has a say in where this one is: those below it, or below a group whose anchor places it.
    pub fn bounds_depend_on(&self, id: NodeId) -> Vec<NodeId> {
        let top = self.lineage(id).filter(|&above| above == id || self.nodes[above].element.has(Field::Anchor)).last();
        top.map_or_else(Vec::new, |top| self.family(top))
    }

    pub(super) fn subject(&self, id: NodeId) -> Result<Subject<'_>> {
        let node = self.node(id)?;
        ensure!(node.element.kind.role != Role::Record, "the {} has no place on the stage", node.element.kind.name);
        Ok(Subject::node(id, node))
    }

    /// The state that a node on the stage is drawn in.
    fn flat_state(&self, walker: &mut Walker<'_>, id: NodeId) -> Result<State<Flat>> {
        let parent = self.node(id)?.parent.filter(|&parent| parent != self.root);
        let Some(parent) = parent else {
            return Ok(State::new(Flat::new(if self.is_filmed(id) { self.view() } else { Affine::IDENTITY })));
        };
        let (own, outer) = self.flat_space(walker, parent)?;
        Ok(outer.within(Flat::new(own), &self.nodes[parent].element))
    }

    /// From a node's own space to the stage, and the state around it.
    pub(super) fn flat_space(&self, walker: &mut Walker<'_>, id: NodeId) -> Result<(Affine, State<Flat>)> {
        let (subject, state) = (self.subject(id)?, self.flat_state(walker, id)?);
        let state = walker.with_attributes(subject.element, &state, &mut Vec::new())?;
        Ok((own_space(walker, subject, &state)?, state))
    }

    pub(super) fn own_space(&self, id: NodeId) -> Result<Affine> {
        ensure!(self.world_of(id).is_none(), "a node in a world has no 2D space of its own");
        Ok(self.flat_space(&mut Walker::new(self), id)?.0)
    }

    /// A node on the stage as it is drawn, even if it is not visible.
    pub(super) fn flat_items(&self, id: NodeId) -> Result<Vec<Item>> {
        let (mut walker, mut items) = (Walker::new(self), Vec::new());
        let state = self.flat_state(&mut walker, id)?;
        walker.element(self.subject(id)?, &state, &mut items)?;
        walker.finish()?;
        Ok(items)
    }

    /// The state within a world, or within a node in one.
    fn spatial_state_within(&self, walker: &mut Walker<'_>, id: NodeId) -> Result<State<Spatial>> {
        let node = self.node(id)?;
        match node.parent.filter(|_| node.element.kind.role != Role::World) {
            Some(parent) => {
                let outer = self.spatial_state_within(walker, parent)?;
                let outer = walker.with_attributes(&node.element, &outer, &mut Vec::new())?;
                Ok(outer.within(outer.space.entering(&node.element), &node.element))
            }
            None => Ok(world::entrance(&node.element, &self.flat_state(walker, id)?.style)),
        }
    }

    fn spatial_space(&self, id: NodeId) -> Result<Affine3A> {
        Ok(self.spatial_state_within(&mut Walker::new(self), id)?.space.transform)
    }

    /// The corners of the triangles of a node in a world.
    pub(super) fn corners(&self, id: NodeId) -> Result<Vec<Vec3>> {
        let (subject, mut walker, mut things) = (self.subject(id)?, Walker::new(self), Vec::new());
        let state = self.spatial_state_within(&mut walker, self.nodes[id].parent.unwrap_or(id))?;
        walker.element(subject, &state, &mut things)?;
        walker.finish()?;
        Ok(solids(&things).flat_map(|solid| solid.triangles()).flatten().map(|vertex| vertex.position).collect())
    }

    /// Takes points of a world to the stage; those behind its camera to nothing.
    pub(super) fn projector(&self, world: NodeId) -> Result<impl Fn(Vec3) -> Option<Point>> {
        let subject = self.subject(world)?;
        ensure!(subject.element.kind.role == Role::World, "only a world can project");
        let (camera, size, own) =
            (world::camera(self, subject)?, world::size(self, subject.element), self.own_space(world)?);
        let viewport = glam::Vec2::new(size.width as f32, size.height as f32);
        Ok(move |point| camera.project(point, viewport).map(|at| own * Point::new(at.x.into(), at.y.into())))
    }

    pub fn project(&self, world: NodeId, point: [f64; 3]) -> Result<Option<Point>> {
        Ok(self.projector(world)?(point.map(|at| at as f32).into()))
    }

    /// Where a point of a node's own space is on the stage.
    pub fn point(&self, id: NodeId, [x, y, z]: [f64; 3]) -> Result<Option<Point>> {
        let Some(world) = self.world_of(id) else { return Ok(Some(self.own_space(id)? * Point::new(x, y))) };
        Ok(self.projector(world)?(self.spatial_space(id)?.transform_point3(Vec3::new(x as f32, y as f32, z as f32))))
    }

    /// A node's bounds on the stage, or in the space of another node. One that draws nothing has only its position.
    pub fn bounds(&self, id: NodeId, space: Option<NodeId>) -> Result<Extent> {
        let world = self.world_of(id);
        if let Some(space) = space.filter(|&space| world.is_some() && self.world_of_children(space) == world) {
            let into_space = self.spatial_space(space)?.inverse();
            return Ok(Extent::around(self.corners(id)?.into_iter().map(|corner| into_space.transform_point3(corner))));
        }
        let into_space = space.map_or(Ok(Affine::IDENTITY), |space| self.own_space(space))?.inverse();
        ensure!(into_space.is_finite(), "the other node is scaled to nothing, so it has no space to measure in");
        let found = match world {
            Some(world) => {
                let points = self.corners(id)?.into_iter().filter_map(self.projector(world)?).map(|at| into_space * at);
                points.map(|at| Rect::from_points(at, at)).reduce(|all, one| all.union(one))
            }
            None => extent(&self.flat_items(id)?, into_space, Strokes::Counted),
        };
        let position =
            || self.point(id, [0.0; 3]).map(|at| Rect::ZERO.with_origin(into_space * at.unwrap_or_default()));
        found.map_or_else(position, Ok).map(Extent::Flat)
    }

    /// A node as it is on the stage, and the pixels that it touches.
    pub fn snapshot(&self, id: NodeId) -> Result<(Vec<Item>, Area)> {
        ensure!(self.world_of(id).is_none(), "a node in a world has no picture of its own; take one of the world");
        let items = self.flat_items(id)?;
        // A bound that is a whole number but for rounding does not take in one more pixel.
        let exact =
            extent(&items, Affine::IDENTITY, Strokes::Counted).map(|rect| Area::around(rect.inflate(-1e-3, -1e-3)));
        let area = items
            .iter()
            .filter(|item| has_filters(item))
            .fold(exact.unwrap_or_default(), |all, item| all.union(item.bounds));
        Ok((items, if area.is_empty() { Area::of_size(1, 1) } else { area }))
    }

    /// Gives a text a child for each letter, word or line, which are drawn in its place from now on.
    pub fn split(&mut self, id: NodeId, unit: Unit) -> Result<Vec<NodeId>> {
        let (subject, mut walker) = (self.subject(id)?, Walker::new(self));
        if subject.element.kind.role != Role::Text || self.world_of(id).is_some() {
            bail!("only text outside a world can be split");
        }
        let style = self.flat_space(&mut walker, id)?.1.style;
        let (layout, origin) = build::layout(&walker, Look { own: subject.element, inherited: &style }, None)?;
        let (place, weight) = (subject.element.place, subject.element.get(Field::Weight).cloned());
        self.nodes[id].children_mut();
        self.touch(id);
        let add = |mut piece: crate::text::Piece| {
            piece.origin += origin;
            let middle = piece.layout.frame.center() + piece.origin.to_vec2();
            let mut element = Element::new(&super::kinds::TEXT, place)
                .with(Field::Text, Value::text(&piece.text))
                .with(Field::X, Value::Number(middle.x))
                .with(Field::Y, Value::Number(middle.y));
            element.set(Field::Weight, weight.clone());
            let bytes = 128 * piece.text.len();
            self.insert(Some(id), element.with(Field::Derived, Value::Piece(self.resources.budget.hold(piece, bytes)?)))
        };
        layout.split(unit).into_iter().map(add).collect::<Result<_>>().context("cannot split this text")
    }
}

fn has_filters(item: &Item) -> bool {
    let crate::display::Draw::Group(group) = &item.draw else { return false };
    group.effects.as_ref().is_some_and(|effects| !effects.filters.is_empty()) || group.items.iter().any(has_filters)
}
