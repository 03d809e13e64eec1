//! Feedback from display lists: their bounds, their geometry as elements, and flat copies of them.

mod meshes;
mod paths;

use anyhow::{Result, ensure};
use glam::Vec3;
use kurbo::Affine;
use rustc_hash::FxHashSet;

use super::common::{CONTENT, SOLID};
use super::item_size::item_depth;
use super::lists::Baked;
use super::spatial::{Spatial, WorldItem, solids};
use super::walk::{MAX_DEPTH, State, Walker};
use super::{Command, Element, Extent, ListId, Place, Scene, Value};
use crate::display::{Item, Strokes, extent};
use crate::three::Solid;

impl Scene {
    fn replay(&self, list: ListId, place: Place) -> Result<Baked> {
        self.lists.require(list)?;
        let call = [Command::Apply(list, place)];
        if !self.has_solids(&call, &mut FxHashSet::default(), 0) {
            return self.items_of(&call, None).map(Baked::Flat);
        }
        let mut items = Vec::new();
        Walker::new(self).commands(&call, &mut State::new(Spatial::IDENTITY, self), &mut items)?;
        Ok(Baked::Solid(items))
    }

    /// Whether commands draw anything that only a world can.
    fn has_solids(&self, commands: &[Command], seen: &mut FxHashSet<ListId>, depth: usize) -> bool {
        depth < 2 * MAX_DEPTH && commands.iter().any(|command| self.is_solid(command, seen, depth + 1))
    }

    fn is_solid(&self, command: &Command, seen: &mut FxHashSet<ListId>, depth: usize) -> bool {
        let callee = command.callee().filter(|&list| seen.insert(list)).and_then(|list| self.lists.get(list));
        if callee.is_some_and(|commands| self.has_solids(commands, seen, depth)) {
            return true;
        }
        match command {
            Command::Baked(baked) => matches!(***baked, Baked::Solid(_)),
            Command::Clocked(drawing) => self.has_solids(&drawing.borrow(), seen, depth),
            Command::Draw(element) if element.kind.solid().is_some() => match element.get(CONTENT) {
                Some(Value::Commands(content)) => self.has_solids(content, seen, depth),
                _ => element.kind.flat().is_none() || SOLID.own.iter().any(|&field| element.has(field)),
            },
            _ => false,
        }
    }

    pub fn list_bounds(&self, list: ListId, place: Place) -> Result<Extent> {
        Ok(match self.replay(list, place)? {
            Baked::Flat(items) => Extent::Flat(extent(&items, Affine::IDENTITY, Strokes::Counted).unwrap_or_default()),
            Baked::Solid(items) => Extent::around(solids(&items).filter_map(Solid::bounds).flat_map(<[Vec3; 2]>::from)),
        })
    }

    /// One command that draws what a list draws now.
    pub fn bake(&self, list: ListId, place: Place) -> Result<Command> {
        let mut baked = self.replay(list, place)?;
        if let Baked::Flat(items) = &mut baked {
            *items = Item::leaves(items);
            ensure!(
                items.iter().all(|item| item_depth(item) < MAX_DEPTH),
                "groups are nested more than {MAX_DEPTH} deep"
            );
        }
        self.command_of(baked)
    }

    /// What a list draws, as `path` or `mesh` elements that need no transform.
    pub fn capture(&mut self, list: ListId, place: Place) -> Result<Vec<Element>> {
        let mut items = match self.replay(list, place)? {
            Baked::Flat(items) => return paths::paths(&items, &self.resources.budget),
            Baked::Solid(items) => items,
        };
        let mut pieces = meshes::meshes(solids(&items), &self.resources)?;
        items.retain(|item| matches!(item, WorldItem::Light(_)));
        if !items.is_empty() {
            let lights = self.lists.fresh();
            self.lists.define(lights, vec![self.command_of(Baked::Solid(items))?])?;
            pieces.push(meshes::lights(lights)?);
        }
        Ok(pieces)
    }

    fn command_of(&self, baked: Baked) -> Result<Command> {
        let bytes = baked.len() * Command::BYTES;
        self.resources.budget.hold(baked, bytes).map(Command::Baked)
    }
}
