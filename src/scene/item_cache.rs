//! The item cache: a node that became a group or a batch keeps that item, so that a frame costs what has changed.
//!
//! The item serves while the node and all below it are unchanged, it is drawn under the same transform and style, and
//! nothing that it read (a list, an image, the clock) has changed. Other items are made as fast as they would be found.

use anyhow::Result;

use super::flat::Flat;
use super::walk::{Cost, State, Subject, Walker};
use crate::display::{Draw, Item};
use crate::resources::{Changes, Uses};

/// A node's last item, and all that it was made from.
pub(super) struct CachedItem {
    /// A stale item is still kept, to be compared with the next.
    pub is_stale: bool,
    item: Item,
    state: State<Flat>,
    uses: Uses,
    revision: u64,
    cost: Cost,
}

impl CachedItem {
    #[inline]
    fn serves(&self, state: &State<Flat>, changes: &Changes) -> bool {
        !self.is_stale
            && self.state.space == state.space
            && self.state.style == state.style
            && changes.unchanged_since(self.uses, self.revision)
    }
}

/// Draws a node as one item.
#[inline]
pub(super) fn draw(
    walker: &mut Walker<'_>,
    subject: Subject<'_>,
    state: &State<Flat>,
    out: &mut Vec<Item>,
) -> Result<()> {
    let Some((_, node)) = subject.node else { return walker.element(subject, state, out) };
    let changes = &walker.scene.resources.changes;
    if let Some(cached) = node.item.borrow().as_deref().filter(|cached| cached.serves(state, changes)) {
        walker.uses |= cached.uses;
        out.push(cached.item.clone());
        return walker.count_cached(cached.cost);
    }

    let first = out.len();
    let cost_before = walker.cost;
    let faults_before = walker.faults;
    let omissions_before = walker.omissions.get();
    let outer_uses = std::mem::take(&mut walker.uses);
    let drawn = walker.element(subject, state, out);
    let uses = walker.uses;
    walker.uses |= outer_uses;
    drawn?;
    if out.len() > first + 1 {
        // Its `attributes` have drawn something too.
        let members = out.split_off(first);
        out.push(Item::group(subject.id, state.space.transform, members, None));
    }

    let item = &mut out[first];
    let cached = &mut *node.item.borrow_mut();
    if walker.faults > faults_before || !matches!(item.draw, Draw::Group(_) | Draw::Sprites(_)) {
        *cached = None;
        return Ok(());
    }
    if let Some(before) = cached.as_deref().filter(|before| is_same_group(&before.item, item)) {
        // A group that only faded keeps its identity, and with that the renderer's picture of it.
        item.draw = before.item.draw.clone();
    }
    *cached = Some(Box::new(CachedItem {
        // Every walk has to meet what is missing, to report it.
        is_stale: walker.omissions.get() > omissions_before,
        item: item.clone(),
        state: state.clone(),
        uses,
        revision: changes.revision(),
        cost: walker.cost.since(cost_before),
    }));
    Ok(())
}

fn is_same_group(before: &Item, now: &Item) -> bool {
    let (Draw::Group(old), Draw::Group(new)) = (&before.draw, &now.draw) else { return false };
    before.transform == now.transform && old.effects == new.effects && old.items == new.items
}
