//! How a kind is drawn that only holds others: a group, a list or a primitive.

use anyhow::Result;
use kurbo::{Affine, Vec2};

use super::common::ANCHOR;
use super::flat::{Drawn, Flat, FlatKind, Items, Visit};
use super::geometry_cache;
use super::spatial::{SolidKind, Spatial, WorldItem};
use super::transform::anchor_shift;
use super::walk::{State, Subject, Walker};
use crate::display::{Item, Strokes, extent};
use crate::resources::Uses;

pub struct Container;

/// Draws what an element holds, in a space.
pub trait DrawMembers: Fn(&mut Walker<'_>, Visit<'_>, Flat) -> Result<Vec<Item>> {}

impl<F: Fn(&mut Walker<'_>, Visit<'_>, Flat) -> Result<Vec<Item>>> DrawMembers for F {}

impl FlatKind for Container {
    fn draw(&self, walker: &mut Walker<'_>, visit: Visit<'_>) -> Result<Drawn> {
        draw(walker, visit, members)
    }

    fn own_space(&self, walker: &mut Walker<'_>, visit: Visit<'_>) -> Result<Affine> {
        own_space(walker, visit, members)
    }
}

#[inline]
pub fn draw(walker: &mut Walker<'_>, visit: Visit<'_>, members: impl DrawMembers) -> Result<Drawn> {
    if !visit.element().has(ANCHOR) {
        let items = members(walker, visit, visit.space)?;
        return Ok(Drawn { items: Items::Many(items), own_space: visit.space.transform });
    }
    // The anchor depends on the members, so they are drawn in the element's own space, and then moved.
    let later_zoom = visit.space.zoom().log2().ceil().exp2();
    let apart = Flat { transform: Affine::IDENTITY, later_zoom };
    let outer_uses = std::mem::take(&mut walker.uses);
    let items = walker.off_stage(|walker| members(walker, visit, apart));
    let needs_stage = walker.uses.contains(Uses::VOLATILE) && walker.stage.is_some();
    walker.uses |= outer_uses;
    let items = items?;
    let own_space = visit.anchored(shift(visit, &items));
    let items = if needs_stage {
        // Trails, and masks that are nodes, were left out. They do not count for the anchor.
        members(walker, visit, visit.space.with_transform(own_space))?
    } else {
        items.iter().map(|item| item.transformed(own_space)).collect()
    };
    Ok(Drawn { items: Items::Many(items), own_space })
}

pub fn own_space(walker: &mut Walker<'_>, visit: Visit<'_>, members: impl DrawMembers) -> Result<Affine> {
    if !visit.element().has(ANCHOR) {
        return Ok(visit.space.transform);
    }
    let shift = geometry_cache::cloned(walker, visit.element(), &visit.outer.style, |walker| {
        let items = walker.off_stage(|walker| members(walker, visit, Flat::IDENTITY))?;
        Ok((shift(visit, &items), 0))
    })?;
    Ok(visit.anchored(shift))
}

/// The items of what an element holds, drawn in `space`.
pub fn members(walker: &mut Walker<'_>, visit: Visit<'_>, space: Flat) -> Result<Vec<Item>> {
    let mut items = Vec::new();
    walker.members(visit.subject, &visit.outer.within(space, visit.element()), &mut items)?;
    Ok(items)
}

fn shift(visit: Visit<'_>, members: &[Item]) -> Vec2 {
    anchor_shift(visit.element(), || extent(members, Affine::IDENTITY, Strokes::Ignored))
}

impl SolidKind for Container {
    fn draw(
        &self,
        walker: &mut Walker<'_>,
        subject: Subject<'_>,
        state: &State<Spatial>,
        out: &mut Vec<WorldItem>,
    ) -> Result<()> {
        walker.members(subject, &state.within(state.space.clone(), subject.element), out)
    }
}
