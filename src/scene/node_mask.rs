//! A node that is the mask of other things. The walk passes it by, and draws it where one of them needs it.

use std::rc::Rc;

use anyhow::{Result, ensure};
use rustc_hash::FxHashSet;

use super::common::{MASK, VISIBLE};
use super::flat::Flat;
use super::walk::{Space, Walker};
use super::{Element, NodeId, Scene, Value};
use crate::display::Item;
use crate::resources::Uses;

/// How many masks may each have the next as their mask.
const MOST_NESTED: usize = 32;
const CYCLE: &str = "a node cannot be a part of its own mask";

impl Scene {
    /// The value of a `mask` field that is this node.
    pub fn mask_value(&mut self, id: NodeId) -> Result<Value> {
        self.subject(id)?;
        ensure!(self.world_of(id).is_none(), "a node in a world has no picture of its own; the world can be a mask");
        if let Some(shared) = self.nodes[id].as_mask.upgrade() {
            return Ok(Value::NodeMask(shared));
        }
        let shared = Rc::new(id);
        self.nodes[id].as_mask = Rc::downgrade(&shared);
        self.invalidate(id);
        Ok(Value::NodeMask(shared))
    }

    /// Refuses a `mask` that could not be drawn without drawing `user`.
    pub fn check_mask(&self, user: NodeId, mask: Option<&Value>) -> Result<()> {
        let Some(Value::NodeMask(first)) = mask else { return Ok(()) };
        let mut waiting = vec![**first];
        let mut seen = FxHashSet::default();
        while let Some(mask) = waiting.pop() {
            if !self.contains(mask) || !seen.insert(mask) {
                continue;
            }
            for member in self.subtree(mask) {
                ensure!(member != user, CYCLE);
                waiting.extend(mask_of(&self.nodes[member].element));
            }
        }
        Ok(())
    }
}

fn mask_of(element: &Element) -> Option<NodeId> {
    if let Some(Value::NodeMask(mask)) = element.get(MASK) { Some(**mask) } else { None }
}

/// The node as it lies on the stage. `None` if it masks nothing: it has been removed, or the walk only measures.
pub fn item(walker: &mut Walker<'_>, id: NodeId) -> Result<Option<Item>> {
    let scene = walker.scene;
    if !scene.contains(id) {
        return Ok(None);
    }
    // A change of the mask, or of a node above it, does not reach the caches of its users.
    walker.uses |= Uses::VOLATILE;
    let Some(stage) = walker.stage else { return Ok(None) };
    ensure!(!walker.open_masks.contains(&id), CYCLE);
    ensure!(walker.open_masks.len() < MOST_NESTED, "masks are nested more than {MOST_NESTED} deep");

    let mut state = Walker::new(scene).off_stage(|walker| scene.flat_state(walker, id))?;
    state.space.transform = stage.to_target * state.space.transform;
    let subject = scene.subject(id)?;
    let mut items = Vec::new();
    if subject.element.flag(VISIBLE) {
        walker.open_masks.push(id);
        let drawn = Flat::draw_node(walker, subject, &state, &mut items);
        walker.open_masks.pop();
        drawn?;
    }
    Ok(Some(items.pop().unwrap_or_else(|| Item::group(0, stage.to_target, Vec::new(), None))))
}
