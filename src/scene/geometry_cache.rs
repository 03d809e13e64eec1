//! The geometry cache: an element keeps what it draws in its own space, so that moving or fading it builds nothing.
//!
//! The geometry serves until a field that invalidates it changes, the inherited style differs, or something that it
//! read (a list, an image, the clock) has changed.

use std::any::Any;

use anyhow::{Context, Result};
use kurbo::{Affine, Point, Vec2};

use super::common::ANCHOR;
use super::flat::{Drawn, Items, Visit};
use super::item_size::item_count;
use super::style::Style;
use super::transform::anchor_shift;
use super::walk::{Cost, ITEM_BYTES, Walker};
use super::{Element, Fault};
use crate::budget::Charge;
use crate::display::{Item, Strokes, extent};
use crate::resources::{Changes, Uses};

/// A fill, a stroke and its heads are within what a node or a command is charged for.
const ITEMS_IN_AN_ELEMENTS_CHARGE: usize = 5;

/// What a kind builds for an element on the stage.
pub struct Geometry {
    /// In the element's own space.
    pub item: Item,
    /// The point that is its anchor, unless `anchor` is set.
    pub pivot: Option<Point>,
    /// The memory that only the item holds.
    pub bytes: usize,
}

impl From<Item> for Geometry {
    fn from(item: Item) -> Self {
        Self { item, pivot: None, bytes: 0 }
    }
}

/// [`Geometry`] as it is kept.
struct Anchored {
    item: Item,
    /// Brings the anchor to the origin.
    shift: Vec2,
    /// The memory that each placed copy takes, beyond what its element is charged for.
    copy_bytes: usize,
}

#[derive(Debug)]
pub(super) struct CachedGeometry<T: ?Sized = dyn Any> {
    style: Style,
    uses: Uses,
    revision: u64,
    /// What the walk of its members took.
    cost: Cost,
    /// What is missing from it, which every walk has to report.
    omissions: Box<[Fault]>,
    /// Whether a member was at fault. It is then built anew by every walk, so that the fault is not forgotten.
    is_faulty: bool,
    _charge: Charge,
    value: T,
}

impl CachedGeometry {
    #[inline]
    fn serves(&self, style: &Style, changes: &Changes) -> bool {
        !self.is_faulty && self.style == *style && changes.unchanged_since(self.uses, self.revision)
    }
}

/// Draws an element from its cached geometry, which `build` makes if there is none.
#[inline]
pub fn draw(
    walker: &mut Walker<'_>,
    visit: Visit<'_>,
    build: impl FnOnce(&mut Walker<'_>) -> Result<Geometry>,
) -> Result<Drawn> {
    draw_if(walker, visit, |_| true, build)
}

/// The same for a kind whose geometry also depends on where it is shown: `fits` says whether the cached item will do.
#[inline]
pub fn draw_if(
    walker: &mut Walker<'_>,
    visit: Visit<'_>,
    fits: impl FnOnce(&Item) -> bool,
    build: impl FnOnce(&mut Walker<'_>) -> Result<Geometry>,
) -> Result<Drawn> {
    let element = visit.element();
    let build_anchored = |walker: &mut Walker<'_>| {
        let Geometry { item, pivot, bytes } = build(walker)?;
        let shift = match pivot {
            Some(pivot) if !element.has(ANCHOR) => -pivot.to_vec2(),
            _ => anchor_shift(element, || extent(std::slice::from_ref(&item), Affine::IDENTITY, Strokes::Ignored)),
        };
        let copy_bytes = item_count(&item).saturating_sub(ITEMS_IN_AN_ELEMENTS_CHARGE) * ITEM_BYTES;
        Ok((Anchored { item, shift, copy_bytes }, bytes))
    };
    let place = |walker: &mut Walker<'_>, anchored: &Anchored| {
        walker.reserve(anchored.copy_bytes)?;
        let own_space = visit.anchored(anchored.shift);
        Ok(Drawn { items: Items::One(anchored.item.transformed(own_space)), own_space })
    };
    with_cached(walker, element, &visit.outer.style, |anchored| fits(&anchored.item), build_anchored, place)
}

/// A copy of any other value that is cached as an element's geometry. `build` also gives the memory that it holds.
pub fn cloned<T: Any + Clone>(
    walker: &mut Walker<'_>,
    element: &Element,
    style: &Style,
    build: impl FnOnce(&mut Walker<'_>) -> Result<(T, usize)>,
) -> Result<T> {
    with_cached(walker, element, style, |_| true, build, |_, value| Ok(value.clone()))
}

/// Calls `read` with the element's cached value, which is first built if there is none that serves and `fits`.
#[inline]
fn with_cached<T: Any, R>(
    walker: &mut Walker<'_>,
    element: &Element,
    style: &Style,
    fits: impl FnOnce(&T) -> bool,
    build: impl FnOnce(&mut Walker<'_>) -> Result<(T, usize)>,
    read: impl FnOnce(&mut Walker<'_>, &T) -> Result<R>,
) -> Result<R> {
    let changes = &walker.scene.resources.changes;
    let slot = &mut *element.geometry.borrow_mut();
    let usable =
        slot.take().filter(|cached| cached.serves(style, changes) && cached.value.downcast_ref().is_some_and(fits));
    let cached = match usable {
        Some(cached) => {
            walker.count_cached(cached.cost)?;
            slot.insert(cached)
        }
        None => slot.insert(build_apart(walker, style, build)?),
    };
    walker.uses |= cached.uses;
    for omission in &cached.omissions {
        walker.omit(omission.place, omission.cause.clone());
    }
    read(walker, cached.value.downcast_ref().context("the cached geometry has another type")?)
}

/// Runs `build`, and notes all that it reads and meets, apart from the rest of the walk.
fn build_apart<T: Any>(
    walker: &mut Walker<'_>,
    style: &Style,
    build: impl FnOnce(&mut Walker<'_>) -> Result<(T, usize)>,
) -> Result<Box<CachedGeometry>> {
    let cost_before = walker.cost;
    let faults_before = walker.faults;
    let outer_uses = std::mem::take(&mut walker.uses);
    let outer_omissions = walker.scene.omissions.take();
    let built = build(walker);
    let uses = std::mem::replace(&mut walker.uses, outer_uses);
    let omissions = walker.scene.omissions.replace(outer_omissions);
    let (value, bytes) = built?;
    let resources = &walker.scene.resources;
    Ok(Box::new(CachedGeometry {
        style: style.clone(),
        uses,
        revision: resources.changes.revision(),
        cost: walker.cost.since(cost_before),
        omissions: omissions.into(),
        is_faulty: walker.faults > faults_before,
        _charge: resources.budget.charge(bytes + size_of::<CachedGeometry<T>>())?,
        value,
    }))
}
