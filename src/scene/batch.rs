//! The items of a `batch` node.

use anyhow::{Context, Result};

use super::tree::Body;
use super::{Element, Field, NodeId, Scene, Value};
use crate::display::Sprite;

/// The node holds each item, a frame holds a copy, and so does the frame before it.
const ITEM_BYTES: usize = 3 * size_of::<Sprite>();

impl Scene {
    pub(super) fn batch_body(&self, element: &Element) -> Result<Body> {
        let items = if let Some(Value::Sprites(items)) = element.get(Field::Items) { items.to_vec() } else { vec![] };
        let charge = self.resources.budget.charge(items.len() * ITEM_BYTES)?;
        Ok(Body::Batch(items, charge))
    }

    /// A batch's items, to be changed.
    #[inline]
    pub fn batch_items(&mut self, id: NodeId) -> Option<&mut Vec<Sprite>> {
        // What is above a batch that has changed since it was last drawn has been told already.
        if self.nodes.get_mut(id)?.kept.get_mut().as_ref().is_none_or(|kept| !kept.is_stale) {
            self.touch(id);
        }
        if let Body::Batch(items, _) = self.nodes.get_mut(id)?.body.as_deref_mut()? { Some(items) } else { None }
    }

    /// The same, with room for `extra` more.
    pub fn batch_mut(&mut self, id: NodeId, extra: usize) -> Result<&mut Vec<Sprite>> {
        self.node(id)?;
        if let Some(Body::Batch(items, charge)) = self.nodes[id].body.as_deref_mut() {
            charge.resize((items.len() + extra) * ITEM_BYTES)?;
        }
        self.batch_items(id).context("this is not a batch")
    }
}
