//! Builds what each kind draws in its own space, and keeps it with the element until a field that shapes it changes.

mod paint;
mod pictures;
mod shapes;
mod solids;
mod text;

pub(super) use shapes::is_stroked;

use std::rc::Rc;

use anyhow::Result;
use kurbo::{Affine, Vec2};

pub(super) use paint::filter;
pub(super) use pictures::{batch, natural_size, region, source};
pub(super) use solids::Body;
pub(super) use text::{layout, wording};

use super::flat::{Flat, anchor_shift, measure, same_style};
use super::walk::{Cost, Fault, ITEM_BYTES, Subject, Walker};
use super::{Element, Field, Role, Value};
use crate::display::{Draw, Item, Strokes, extent};
use crate::pixels::Color;
use crate::resources::{Charge, Uses};

#[derive(Debug)]
pub(super) struct Built {
    made: Made,
    style: Rc<Element>,
    uses: Uses,
    revision: u64,
    /// What the walk of its members took.
    cost: Cost,
    /// What is missing from it, which every walk has to report.
    omissions: Box<[Fault]>,
    /// Whether a member was at fault. It is then made anew by every walk, so that the fault is not forgotten.
    is_faulty: bool,
    _charge: Charge,
}

#[derive(Debug)]
enum Made {
    Flat {
        item: Item,
        /// Brings its anchor to the origin.
        shift: Vec2,
        /// The memory that each placed copy takes, beyond that of one item.
        copy_bytes: usize,
    },
    /// The same shift, for a kind whose members are not kept.
    Anchor(Vec2),
    Solid(Vec<Body>),
}

/// An element's fields, with the style that it inherits.
#[derive(Clone, Copy)]
pub(super) struct Look<'a> {
    pub own: &'a Element,
    pub inherited: &'a Element,
}

impl<'a> Look<'a> {
    /// Whichever gives a style field.
    #[inline]
    fn giver(self, field: Field) -> &'a Element {
        if self.own.has(field) { self.own } else { self.inherited }
    }

    pub fn get(self, field: Field) -> Option<&'a Value> {
        self.giver(field).get(field)
    }

    pub fn number(self, field: Field) -> f64 {
        self.giver(field).number(field)
    }

    pub fn flag(self, field: Field) -> bool {
        self.giver(field).flag(field)
    }

    pub fn word(self, field: Field) -> &'a str {
        self.giver(field).text(field)
    }

    pub fn color(self) -> Color {
        self.giver(Field::Color).color(Field::Color)
    }
}

/// What `read` finds in the element's built form, which `make` first builds if there is none or `fits` refuses it.
#[inline]
fn with_built<R>(
    walker: &mut Walker<'_>,
    look: (&Element, &Rc<Element>),
    fits: impl FnOnce(&Made) -> bool,
    make: impl FnOnce(&mut Walker<'_>) -> Result<(Made, usize)>,
    read: impl FnOnce(&mut Walker<'_>, &Made) -> Result<Option<R>>,
) -> Result<R> {
    let ((element, style), resources) = (look, &walker.scene.resources);
    let slot = &mut *element.built.borrow_mut();
    let is_current = |built: &Built| {
        !built.is_faulty
            && same_style(&built.style, style)
            && resources.changes.unchanged_since(built.uses, built.revision)
            && fits(&built.made)
    };
    let built = match slot.take().filter(|built| is_current(built)) {
        Some(built) => {
            walker.repay(built.cost)?;
            slot.insert(built)
        }
        None => slot.insert(build(walker, style, make)?),
    };
    walker.uses |= built.uses;
    for omission in &built.omissions {
        walker.warn(omission.place, omission.cause.clone());
    }
    read(walker, &built.made)?.ok_or_else(|| anyhow::anyhow!("'{}' cannot be drawn here", element.kind.name))
}

/// Runs `make`, and notes all that it reads and meets, apart from the rest of the walk.
fn build(
    walker: &mut Walker<'_>,
    style: &Rc<Element>,
    make: impl FnOnce(&mut Walker<'_>) -> Result<(Made, usize)>,
) -> Result<Box<Built>> {
    let (cost, faults) = (walker.cost, walker.faults);
    let outer_uses = std::mem::take(&mut walker.uses);
    let outer_omissions = walker.scene.omissions.take();
    let made = make(walker);
    let uses = std::mem::replace(&mut walker.uses, outer_uses);
    let omissions = walker.scene.omissions.replace(outer_omissions);
    let (made, bytes) = made?;
    let resources = &walker.scene.resources;
    Ok(Box::new(Built {
        made,
        style: style.clone(),
        uses,
        revision: resources.changes.revision(),
        cost: walker.cost.since(cost),
        omissions: omissions.into(),
        is_faulty: walker.faults > faults,
        _charge: resources.budget.charge(bytes + size_of::<Built>())?,
    }))
}

/// The shift for the anchor of a group, list or primitive, which takes a walk of all its members to `work_out`.
pub(super) fn anchor(
    walker: &mut Walker<'_>,
    element: &Element,
    style: &Rc<Element>,
    work_out: impl FnOnce(&mut Walker<'_>) -> Result<Vec2>,
) -> Result<Vec2> {
    let make = |walker: &mut Walker<'_>| Ok((Made::Anchor(work_out(walker)?), 0));
    let read = |_: &mut Walker<'_>, made: &Made| Ok(if let Made::Anchor(shift) = made { Some(*shift) } else { None });
    with_built(walker, (element, style), |made| matches!(made, Made::Anchor(_)), make, read)
}

/// The item for a plain circle or rectangle, which is made as fast as it would be looked up. Keeping it would take an
/// eighth of a node's memory.
#[inline]
pub(super) fn plain(element: &Element, style: &Element, transform: Affine) -> Option<Item> {
    if element.has(Field::Anchor) {
        return None;
    }
    shapes::plain(Look { own: element, inherited: style }, transform)
}

/// The item for a kind that holds no other flat things, and the transform from its own space to the target.
#[inline]
pub(super) fn flat(
    walker: &mut Walker<'_>,
    subject: Subject<'_>,
    style: &Rc<Element>,
    placed: Flat,
) -> Result<(Item, Affine)> {
    let element = subject.element;
    let look = Look { own: element, inherited: style };
    let resolution =
        (element.kind.role == Role::World).then(|| super::world::resolution(walker.scene, element, placed));
    let fits = |made: &Made| match made {
        Made::Flat { item: Item { draw: Draw::Image { source, .. }, .. }, .. } => {
            resolution.is_none_or(|size| size == source.size())
        }
        other => matches!(other, Made::Flat { .. }),
    };
    let make = |walker: &mut Walker<'_>| {
        let (item, pivot, bytes) = match (element.kind.role, resolution) {
            (_, Some(resolution)) => (super::world::item(walker, subject, style, resolution)?, None, 0),
            (Role::Image, _) => pictures::image(walker, look)?,
            (Role::Sprite, _) => pictures::sprite(walker, look)?,
            (Role::Svg, _) => (pictures::svg(element), None, 0),
            (Role::Text, _) => text::item(walker, look)?,
            _ => shapes::item(walker, look).map(|(item, bytes)| (item, None, bytes))?,
        };
        let shift = match pivot {
            Some(pivot) if !element.has(Field::Anchor) => -Vec2::from(pivot),
            _ => anchor_shift(element, || extent(std::slice::from_ref(&item), Affine::IDENTITY, Strokes::Ignored)),
        };
        // A fill, a stroke and its heads are within what a node or a command is charged for.
        let copy_bytes = measure(&item).0.saturating_sub(5) * ITEM_BYTES;
        Ok((Made::Flat { item, shift, copy_bytes }, bytes))
    };
    let place = |walker: &mut Walker<'_>, made: &Made| {
        let Made::Flat { item, shift, copy_bytes } = made else { return Ok(None) };
        walker.reserve(*copy_bytes)?;
        let own = placed.transform.pre_translate(*shift);
        Ok(Some((item.transformed(own), own)))
    };
    with_built(walker, (element, style), fits, make, place)
}

/// The meshes of a kind in a world, in its own space.
pub(super) fn solid(walker: &mut Walker<'_>, element: &Element, style: &Rc<Element>) -> Result<Vec<Body>> {
    let make = |walker: &mut Walker<'_>| {
        solids::bodies(walker, Look { own: element, inherited: style })
            .map(|(bodies, bytes)| (Made::Solid(bodies), bytes))
    };
    let read =
        |_: &mut Walker<'_>, made: &Made| Ok(if let Made::Solid(bodies) = made { Some(bodies.clone()) } else { None });
    with_built(walker, (element, style), |made| matches!(made, Made::Solid(_)), make, read)
}

/// An item in its own space, the point in it that is its default anchor, and the memory that only it holds.
type Making = (Item, Option<(f64, f64)>, usize);

/// An item that draws nothing, and gives its group the bounds of a box.
fn frame_item(frame: kurbo::Rect) -> Item {
    let draw = Draw::Rect { size: frame.size(), color: Color::TRANSPARENT };
    Item { opacity: 0, ..Item::new(u64::MAX, Affine::translate(frame.origin().to_vec2()), draw) }
}
