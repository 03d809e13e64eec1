//! `node:override`: values that lie over a node's own for one frame, while its tweens go on beneath them.

use anyhow::Result;

use super::{Cx, tweening};
use crate::scene::{Field, NodeId, Scene, Value};

/// In the order that they were made, so that a field may have several.
#[derive(Default)]
pub struct Overrides(Vec<Override>);

struct Override {
    node: NodeId,
    field: Field,
    value: Option<Value>,
    beneath: Option<Value>,
}

/// Fields, each with a value for it.
pub type Values = Vec<(NodeId, Field, Option<Value>)>;

fn own_value(scene: &Scene, node: NodeId, field: Field) -> Option<Option<Value>> {
    Some(scene.node(node).ok()?.element.get(field).cloned())
}

impl Overrides {
    /// The tweens have to be up to date. A node that has been removed is passed over.
    pub fn add(&mut self, scene: &mut Scene, node: NodeId, field: Field, value: Option<Value>) -> Result<()> {
        let Some(beneath) = own_value(scene, node, field) else { return Ok(()) };
        scene.set(node, field, value.clone())?;
        self.0.push(Override { node, field, value, beneath });
        Ok(())
    }

    /// Brings back the values beneath, where nothing has been assigned since. Returns those that it has taken off.
    fn remove_all(&mut self, scene: &mut Scene) -> Result<Values> {
        let mut removed = Vec::new();
        while let Some(Override { node, field, value, beneath }) = self.0.pop() {
            if own_value(scene, node, field).is_some_and(|now| now == value) {
                scene.set(node, field, beneath)?;
                removed.push((node, field, value));
            }
        }
        removed.reverse();
        Ok(removed)
    }

    /// What the overridden fields hold, so that a picture between two frames can keep it.
    pub fn values(&self, scene: &Scene) -> Values {
        let value = |known: &Override| Some((known.node, known.field, own_value(scene, known.node, known.field)?));
        self.0.iter().filter_map(value).collect()
    }
}

/// Runs a new frame's input with the last frame's overrides in place, since those are what the user saw, and ends them.
pub fn end_after(cx: Cx<'_>, has_input: bool, deliver: impl FnOnce() -> Result<()>) -> Result<()> {
    let last_frame = cx.rt.overrides.borrow_mut().remove_all(&mut cx.rt.scene.borrow_mut())?;
    if !has_input {
        return Ok(());
    }
    if last_frame.is_empty() {
        return deliver();
    }
    tweening::apply_native(cx)?;
    tweening::apply_scripted(cx)?;
    for (node, field, value) in last_frame {
        cx.rt.overrides.borrow_mut().add(&mut cx.rt.scene.borrow_mut(), node, field, value)?;
    }
    let delivered = deliver();
    cx.rt.overrides.borrow_mut().remove_all(&mut cx.rt.scene.borrow_mut())?;
    delivered
}
