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
pub(super) use pictures::{batch, natural_size, region};
pub(super) use solids::Body;
pub(super) use text::{layout, wording};

use super::flat::{Flat, anchor_shift, same_style};
use super::walk::{Subject, Walker};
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
    _charge: Charge,
}

#[derive(Debug)]
enum Made {
    /// With the shift that brings its anchor to the origin.
    Flat(Item, Vec2),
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
    read: impl FnOnce(&Made) -> Option<R>,
) -> Result<R> {
    let ((element, style), resources) = (look, &walker.scene.resources);
    let slot = &mut *element.built.borrow_mut();
    let is_current = |built: &Built| {
        same_style(&built.style, style)
            && resources.changes.unchanged_since(built.uses, built.revision)
            && fits(&built.made)
    };
    let built = match slot.take().filter(|built| is_current(built)) {
        Some(built) => slot.insert(built),
        None => {
            let (outer_uses, faults) = (std::mem::take(&mut walker.uses), walker.faults);
            let made = make(walker);
            // With a member at fault it is made again as time passes, so that the fault is not forgotten.
            walker.uses |= if walker.faults > faults { Uses::CLOCK } else { Uses::default() };
            let uses = std::mem::replace(&mut walker.uses, outer_uses);
            let (made, bytes) = made?;
            let (_charge, revision) =
                (resources.budget.charge(bytes + size_of::<Built>())?, resources.changes.revision());
            slot.insert(Box::new(Built { made, style: style.clone(), uses, revision, _charge }))
        }
    };
    walker.uses |= built.uses;
    read(&built.made).ok_or_else(|| anyhow::anyhow!("'{}' cannot be drawn here", element.kind.name))
}

/// The item for a kind that holds no other flat things, and the transform from its own space to the target.
#[inline]
pub(super) fn flat(
    walker: &mut Walker<'_>,
    subject: Subject<'_>,
    style: &Rc<Element>,
    placed: Flat,
) -> Result<(Item, Affine)> {
    let (element, scene) = (subject.element, walker.scene);
    let look = Look { own: element, inherited: style };
    // These are made as fast as they are looked up, and keeping them would take an eighth of a node's memory.
    if !element.has(Field::Anchor)
        && let Some(item) = shapes::plain(look, placed.transform)
    {
        return Ok((item, placed.transform));
    }
    let resolution = (element.kind.role == Role::World).then(|| super::world::resolution(scene, element, placed));
    let fits = |made: &Made| match made {
        Made::Flat(Item { draw: Draw::Image { source, .. }, .. }, _) => {
            resolution.is_none_or(|size| size == source.size())
        }
        other => matches!(other, Made::Flat(..)),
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
        Ok((Made::Flat(item, shift), bytes))
    };
    with_built(walker, (element, style), fits, make, |made| {
        let Made::Flat(item, shift) = made else { return None };
        let own = placed.transform.pre_translate(*shift);
        Some((item.transformed(own), own))
    })
}

/// The meshes of a kind in a world, in its own space.
pub(super) fn solid(walker: &mut Walker<'_>, element: &Element, style: &Rc<Element>) -> Result<Vec<Body>> {
    let make = |walker: &mut Walker<'_>| {
        solids::bodies(walker, Look { own: element, inherited: style })
            .map(|(bodies, bytes)| (Made::Solid(bodies), bytes))
    };
    let read = |made: &Made| if let Made::Solid(bodies) = made { Some(bodies.clone()) } else { None };
    with_built(walker, (element, style), |made| matches!(made, Made::Solid(_)), make, read)
}

/// An item in its own space, the point in it that is its default anchor, and the memory that only it holds.
type Making = (Item, Option<(f64, f64)>, usize);

/// An item that draws nothing, and gives its group the bounds of a box.
fn frame_item(frame: kurbo::Rect) -> Item {
    let draw = Draw::Rect { size: frame.size(), color: Color::TRANSPARENT };
    Item { opacity: 0, ..Item::new(u64::MAX, Affine::translate(frame.origin().to_vec2()), draw) }
}
