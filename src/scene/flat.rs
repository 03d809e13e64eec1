//! Turns the stage's nodes and commands into items.

use std::rc::Rc;

use anyhow::{Result, bail};
use kurbo::{Affine, Point, Rect, Vec2};

use super::capture::Baked;
use super::walk::{Cost, Fault, Space, State, Subject, Walker};
use super::{Command, Element, Field, Move, Role, Scene, Value, build};
use crate::display::{Draw, Effects, Item, Mask, Paint, Strokes, extent, sin_cos_degrees};
use crate::pixels::{Blend, Color, mul255};
use crate::resources::Uses;

/// A place on the stage, or on an image.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Flat {
    pub transform: Affine,
    /// How much what is drawn here will be magnified afterwards.
    pub later_zoom: f64,
}

impl Flat {
    pub fn new(transform: Affine) -> Self {
        Self { transform, later_zoom: 1.0 }
    }
}

/// A node's last item, and all that it was made from.
pub(super) struct Kept {
    pub is_stale: bool,
    item: Item,
    state: State<Flat>,
    uses: Uses,
    revision: u64,
    cost: Cost,
}

/// An element's drawing, before its opacity, blend mode and effects.
enum Content {
    One(Item),
    Many(Vec<Item>),
}

impl Scene {
    /// The frame's items, `scale` times the stage's size, and the first fault that left something out of them.
    pub fn items(&self, scale: f64) -> (Vec<Item>, Result<(), Fault>) {
        let still = State::new(Flat::new(Affine::scale(scale)));
        let filmed = State { space: Flat::new(Affine::scale(scale) * self.view()), style: still.style.clone() };
        let [background, underlay, objects, overlay, foreground, effects] = self.layers;
        let (mut walker, mut items) = (Walker::new(self), Vec::new());
        for layer in [background, underlay, objects, self.lasting, self.passing, overlay, foreground, effects] {
            walker.node(layer, if self.is_filmed(layer) { &filmed } else { &still }, &mut items);
        }
        (items, walker.finish())
    }

    /// The items of commands that stand alone, such as those drawn into an image.
    pub fn items_of(&self, commands: &[Command]) -> Result<Vec<Item>> {
        let mut items = Vec::new();
        Walker::new(self).commands(commands, &mut State::new(Flat::new(Affine::IDENTITY)), &mut items)?;
        Ok(items)
    }

    /// What walks have had to leave out, since this was last called.
    pub fn take_omissions(&self) -> Vec<Fault> {
        self.omissions.take()
    }

    pub fn effects_layer(&self) -> super::NodeId {
        let [.., effects] = self.layers;
        effects
    }

    pub(super) fn is_filmed(&self, layer: super::NodeId) -> bool {
        let [background, .., foreground, _] = self.layers;
        ![background, foreground, self.effects_layer()].contains(&layer)
    }

    /// What the camera does to the layers that it moves.
    pub(super) fn view(&self) -> Affine {
        let (camera, centre) = (&self.nodes[self.camera].element, self.size.to_vec2() / 2.0);
        let (x, y) =
            (camera.maybe_number(Field::X).unwrap_or(centre.x), camera.maybe_number(Field::Y).unwrap_or(centre.y));
        (turn(-camera.number(Field::Rotation)) * Affine::translate((-x, -y)))
            .then_scale(camera.number(Field::Zoom))
            .then_translate(centre)
    }
}

pub(super) fn turn(degrees: f64) -> Affine {
    let (sin, cos) = sin_cos_degrees(degrees);
    Affine::new([cos, sin, -sin, cos, 0.0, 0.0])
}

/// What to move an element's drawing by, so that its anchor lies at its origin.
pub(super) fn anchor_shift(element: &Element, frame: impl FnOnce() -> Option<Rect>) -> Vec2 {
    let Some(frame) = element.has(Field::Anchor).then(frame).flatten() else { return Vec2::ZERO };
    let [across, down] = element.tuple(Field::Anchor);
    -Vec2::new(frame.x0 + across * frame.width(), frame.y0 + down * frame.height())
}

impl Space for Flat {
    type Drawn = Item;
    const IS_WORLD: bool = false;

    fn moved(&self, by: Move) -> Self {
        let step = match by {
            Move::Translate([x, y, _]) => Affine::translate((x, y)),
            Move::Rotate(degrees, _) => turn(degrees),
            Move::Scale([x, y, _]) => Affine::scale_non_uniform(x, y),
        };
        Self { transform: self.transform * step, ..*self }
    }

    #[inline]
    fn draw(walker: &mut Walker<'_>, subject: Subject<'_>, state: &State<Self>, out: &mut Vec<Item>) -> Result<()> {
        let (element, id) = (subject.element, subject.id);
        let (content, own) = content(walker, subject, state)?;
        let effects = if element.has_effects() { effects(walker, element, state, own)? } else { None };
        let opacity = element.maybe_number(Field::Opacity).map_or(255, |opacity| (opacity * 255.0 + 0.5) as u8);
        let blend = if let Some(Value::Blend(blend)) = element.get(Field::Blend) { *blend } else { Blend::Over };
        // Particles blend with each other, as the sprites of a batch do, and so each has the mode already.
        let blend = if element.kind.role == Role::Particles && effects.is_none() { Blend::Over } else { blend };
        let stands_for_all = |only: &Item| only.blend == Blend::Over && !matches!(only.draw, Draw::Sprites(_));
        let mut item = match (content, effects) {
            (Content::One(item), None) => item,
            // Fading one shape needs no picture of its own.
            (Content::Many(mut items), None) if opacity < 255 && items.len() == 1 && stands_for_all(&items[0]) => {
                items.swap_remove(0)
            }
            (Content::One(item), effects) => Item::group(id, own, vec![item], effects),
            (Content::Many(items), effects) => Item::group(id, own, items, effects),
        };
        (item.id, item.opacity) = (id, mul255(item.opacity, opacity));
        item.blend = if blend == Blend::Over { item.blend } else { blend };
        if item.opacity == 0 {
            item.bounds = crate::pixels::Area::EMPTY;
        }
        out.push_mut(item).check_filters()
    }

    fn draw_baked(&self, baked: &Baked, out: &mut Vec<Item>) -> Result<()> {
        let Baked::Flat(items) = baked else { bail!("this list was baked from 3D kinds: it belongs in a world") };
        out.extend(items.iter().map(|item| item.transformed(self.transform)));
        Ok(())
    }

    #[inline]
    fn draw_node(
        walker: &mut Walker<'_>,
        subject: Subject<'_>,
        state: &State<Self>,
        out: &mut Vec<Item>,
    ) -> Result<()> {
        let Some((_, node)) = subject.node else { return walker.element(subject, state, out) };
        let changes = &walker.scene.resources.changes;
        if let Some(kept) = node.kept.borrow().as_deref()
            && !kept.is_stale
            && kept.state.space == state.space
            && same_style(&kept.state.style, &state.style)
            && changes.unchanged_since(kept.uses, kept.revision)
        {
            walker.uses |= kept.uses;
            out.push(kept.item.clone());
            return walker.repay(kept.cost);
        }
        let first = out.len();
        let (cost, faults, omissions) = (walker.cost, walker.faults, walker.omissions.get());
        let outer_uses = std::mem::take(&mut walker.uses);
        let drawn = walker.element(subject, state, out);
        let uses = walker.uses;
        walker.uses |= outer_uses;
        drawn?;
        if out.len() > first + 1 {
            let members = out.split_off(first);
            out.push(Item::group(subject.id, state.space.transform, members, None));
        }
        let (item, kept) = (&mut out[first], &mut *node.kept.borrow_mut());
        if walker.faults > faults || !matches!(item.draw, Draw::Group(_) | Draw::Sprites(_)) {
            *kept = None;
            return Ok(());
        }
        // A group that only faded keeps its identity, and with that its cached picture.
        if let Some(before) = kept.as_ref().map(|kept| &kept.item).filter(|before| before.transform == item.transform)
            && let (Draw::Group(old), Draw::Group(new)) = (&before.draw, &item.draw)
            && (&old.effects, &old.items) == (&new.effects, &new.items)
        {
            item.draw = before.draw.clone();
        }
        *kept = Some(Box::new(Kept {
            // Every walk has to meet what is missing, to report it.
            is_stale: walker.omissions.get() > omissions,
            item: item.clone(),
            state: state.clone(),
            uses,
            revision: changes.revision(),
            cost: walker.cost.since(cost),
        }));
        Ok(())
    }
}

#[inline]
pub(super) fn same_style(a: &Rc<Element>, b: &Rc<Element>) -> bool {
    Rc::ptr_eq(a, b) || (a.entries().is_empty() && b.entries().is_empty()) || a == b
}

/// From an element's own space to the target.
pub(super) fn own_space(walker: &mut Walker<'_>, subject: Subject<'_>, state: &State<Flat>) -> Result<Affine> {
    let element = subject.element;
    let placed = Flat { transform: state.space.transform * element.placement(), ..state.space };
    let is_anchored = element.has(Field::Anchor);
    match element.kind.role {
        Role::Group | Role::List | Role::Primitive if is_anchored => {
            let shift =
                |walker: &mut Walker<'_>| Ok(members_apart(walker, subject, state, Flat::new(Affine::IDENTITY))?.1);
            Ok(placed.transform.pre_translate(build::anchor(walker, element, &state.style, shift)?))
        }
        // Their anchor is that of each copy.
        Role::Batch | Role::Particles => Ok(placed.transform),
        role if is_anchored || matches!(role, Role::Sprite | Role::Text) => {
            Ok(build::flat(walker, subject, &state.style, placed)?.1)
        }
        _ => Ok(placed.transform),
    }
}

/// An element's drawing, and the transform from its own space to the target.
#[inline]
fn content(walker: &mut Walker<'_>, subject: Subject<'_>, state: &State<Flat>) -> Result<(Content, Affine)> {
    let element = subject.element;
    let placed = Flat { transform: state.space.transform * element.placement(), ..state.space };
    match element.kind.role {
        Role::Group | Role::List | Role::Primitive => members(walker, subject, state, placed),
        Role::Batch => {
            if let Some(Value::Sprites(sprites)) = element.get(Field::Items) {
                // This frame has a copy, and so has the one before.
                walker.reserve(2 * size_of_val(&sprites[..]))?;
            }
            Ok((Content::One(build::batch(walker, subject, &state.style, placed.transform)?), placed.transform))
        }
        Role::Particles => {
            let items = super::particles::items(walker, subject, state)?;
            Ok((Content::Many(items), placed.transform))
        }
        _ => {
            if let Some(item) = build::plain(element, &state.style, placed.transform) {
                return Ok((Content::One(item), placed.transform));
            }
            let (item, own) = build::flat(walker, subject, &state.style, placed)?;
            if element.kind.role == Role::Text && subject.node.is_some_and(|(_, node)| node.children().is_some()) {
                // It was split: its pieces are drawn in its place.
                let mut pieces = Vec::new();
                walker.members(subject, &state.within(Flat { transform: own, ..placed }, element), &mut pieces)?;
                return Ok((Content::Many(pieces), own));
            }
            Ok((Content::One(item), own))
        }
    }
}

fn members(
    walker: &mut Walker<'_>,
    subject: Subject<'_>,
    state: &State<Flat>,
    placed: Flat,
) -> Result<(Content, Affine)> {
    if !subject.element.has(Field::Anchor) {
        let mut items = Vec::new();
        walker.members(subject, &state.within(placed, subject.element), &mut items)?;
        return Ok((Content::Many(items), placed.transform));
    }
    // The anchor depends on the members, so they are drawn in the element's own space, and then moved.
    let later_zoom = placed.later_zoom * placed.transform.spectral_norm();
    let apart = Flat { transform: Affine::IDENTITY, later_zoom: later_zoom.log2().ceil().exp2() };
    let (items, shift) = members_apart(walker, subject, state, apart)?;
    let own = placed.transform.pre_translate(shift);
    Ok((Content::Many(items.iter().map(|item| item.transformed(own)).collect()), own))
}

/// What an element holds, drawn in the space `apart`, and the shift that brings its anchor to the origin.
fn members_apart(
    walker: &mut Walker<'_>,
    subject: Subject<'_>,
    state: &State<Flat>,
    apart: Flat,
) -> Result<(Vec<Item>, Vec2)> {
    let mut items = Vec::new();
    walker.members(subject, &state.within(apart, subject.element), &mut items)?;
    let shift = anchor_shift(subject.element, || extent(&items, Affine::IDENTITY, Strokes::Ignored));
    Ok((items, shift))
}

fn effects(walker: &mut Walker<'_>, element: &Element, state: &State<Flat>, own: Affine) -> Result<Option<Effects>> {
    let masks = masks(walker, element, state, own)?;
    let filters: Vec<_> = element.many(Field::Filters).iter().filter_map(build::filter).collect();
    Ok((!masks.is_empty() || !filters.is_empty()).then_some(Effects { filters, masks }))
}

/// Whether a mask is a single outline that lets everything through.
pub(super) fn is_clip(mask: &Mask) -> bool {
    let is_filled_white = match &mask.item.draw {
        Draw::Rect { color, .. } => *color == Color::WHITE,
        Draw::Path { outline, paint, .. } => outline.layout_box.is_none() && *paint == Paint::Solid(Color::WHITE),
        _ => false,
    };
    is_filled_white && mask.item.opacity == 255 && mask.item.blend == Blend::Over
}

/// An element's clip and its mask.
pub(super) fn masks(walker: &mut Walker<'_>, element: &Element, state: &State<Flat>, own: Affine) -> Result<Vec<Mask>> {
    let antialias = build::Look { own: element, inherited: &state.style }.flag(Field::Antialias);
    let clip = element.get(Field::Clip).map(|clip| match clip {
        Value::Path(path) => {
            Item::new(0, own, Draw::Path { outline: path.filled(), paint: Paint::Solid(Color::WHITE), antialias })
        }
        _ => {
            let [x, y, w, h] = element.tuple(Field::Clip);
            let rect = Rect::from_origin_size(Point::new(x, y), (w, h));
            Item::new(
                0,
                own.pre_translate(rect.origin().to_vec2()),
                Draw::Rect { size: rect.size(), color: Color::WHITE },
            )
        }
    });
    let mask = match element.get(Field::Mask) {
        Some(Value::Image(picture)) => {
            let source = build::source(picture, picture.area(), &mut walker.uses)?;
            Some(Item::new(0, own, Draw::Image { source, tint: Color::WHITE, smooth: true }))
        }
        Some(Value::List(list)) => {
            let mut items = Vec::new();
            walker.list(*list, element.place, &mut State::new(Flat { transform: own, ..state.space }), &mut items)?;
            Some(Item::group(0, own, items, None))
        }
        _ => None,
    };
    Ok(clip.into_iter().chain(mask).map(|item| Mask { item, luminance: false }).collect())
}

/// How many items an item is made of, and how deeply they nest.
pub(super) fn measure(item: &Item) -> (usize, usize) {
    let Draw::Group(group) = &item.draw else { return (1, 0) };
    let masks = group.effects.iter().flat_map(|effects| &effects.masks).map(|mask| &mask.item);
    group.items.iter().chain(masks).map(measure).fold((1, 1), |all, one| (all.0 + one.0, all.1.max(one.1 + 1)))
}
