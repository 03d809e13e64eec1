//! Feedback from display lists: their bounds, their geometry as elements, and flat copies of them.

use anyhow::{Result, ensure};
use glam::Vec3;
use kurbo::{Affine, Rect};
use rustc_hash::FxHashSet;

use super::flat::measure;
use super::walk::{MAX_DEPTH, State, Walker};
use super::world::{Spatial, Thing};
use super::{Command, Element, Field, ListId, Place, Scene, Value, kinds, pieces};
use crate::display::{Item, Strokes, extent};
use crate::three::Solid;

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
                        Command::Clocked(drawing) => self.is_solid(&drawing.borrow(), seen, depth + 1),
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
        self.command_of(baked)
    }

    /// What a list draws, as `path` or `mesh` elements that need no transform.
    pub fn capture(&mut self, list: ListId, place: Place) -> Result<Vec<Element>> {
        let mut things = match self.replay(list, place)? {
            Baked::Flat(items) => return pieces::paths(&items, &self.resources.budget),
            Baked::Solid(things) => things,
        };
        let mut pieces = pieces::meshes(solids(&things), &self.resources)?;
        things.retain(|thing| matches!(thing, Thing::Light(_)));
        if !things.is_empty() {
            let lights = self.lists.fresh();
            self.lists.define(lights, vec![self.command_of(Baked::Solid(things))?])?;
            pieces.push(pieces::lights(lights)?);
        }
        Ok(pieces)
    }

    fn command_of(&self, baked: Baked) -> Result<Command> {
        let bytes = baked.len() * Command::BYTES;
        self.resources.budget.hold(baked, bytes).map(Command::Baked)
    }
}
