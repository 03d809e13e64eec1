//! Replays commands and visits nodes, the same way on the stage and in a world.

use std::cell::Cell;

use anyhow::{Result, bail, ensure};
use kurbo::{Affine, Rect};

use super::common::{ATTRIBUTES, CONTENT, FLAT, LIST, SOLID, VISIBLE};
use super::effects::has_effects;
use super::lists::Baked;
use super::style::Style;
use super::{Class, Command, Element, Fault, ListId, Move, Node, NodeId, Place, Scene, Value};
use crate::display::Item;
use crate::resources::Uses;

/// How deeply groups and lists may nest, together.
pub const MAX_DEPTH: usize = 200;
/// How many commands and nodes one frame may run.
const MAX_STEPS: usize = 2_000_000;
/// How many of the things that one walk leaves out are reported.
const MOST_OMISSIONS: usize = 100;
/// About what an item takes, with its share of its group, of the frame before, and of the renderer's plan.
pub const ITEM_BYTES: usize = 4 * size_of::<Item>();

/// What a part of a walk takes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cost {
    steps: usize,
    /// The memory of what is drawn many times over. Nodes and commands are charged for one copy when they are made.
    bytes: usize,
}

impl Cost {
    #[inline]
    pub fn since(self, earlier: Self) -> Self {
        Self { steps: self.steps - earlier.steps, bytes: self.bytes - earlier.bytes }
    }
}

/// Where things are drawn: on the stage, or in a world.
pub trait Space: Clone {
    type Output;
    const IS_WORLD: bool;

    fn moved(&self, by: Move) -> Self;

    fn draw(
        walker: &mut Walker<'_>,
        subject: Subject<'_>,
        state: &State<Self>,
        out: &mut Vec<Self::Output>,
    ) -> Result<()>;

    fn draw_baked(&self, baked: &Baked, out: &mut Vec<Self::Output>) -> Result<()>;

    /// Draws a node, or takes what that gave before from a cache.
    fn draw_node(
        walker: &mut Walker<'_>,
        subject: Subject<'_>,
        state: &State<Self>,
        out: &mut Vec<Self::Output>,
    ) -> Result<()> {
        walker.element(subject, state, out)
    }
}

/// An element to draw, with its node if it has one.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub element: &'a Element,
    pub node: Option<(NodeId, &'a Node)>,
    /// For the item that it becomes.
    pub id: u64,
}

impl<'a> Subject<'a> {
    pub fn node(id: NodeId, node: &'a Node) -> Self {
        // Commands are numbered from 0, so nodes count down from the top.
        Self { element: &node.element, node: Some((id, node)), id: !node.serial }
    }

    /// The state of its node. A command has none.
    pub fn state<T: 'static>(self) -> Option<&'a T> {
        self.node?.1.state()
    }
}

/// The transform and the style that are in force.
#[derive(Clone)]
pub struct State<S> {
    pub space: S,
    pub style: Style,
}

impl<S> State<S> {
    /// With the style that all of a scene starts from.
    pub fn new(space: S, scene: &Scene) -> Self {
        Self { space, style: scene.base_style.clone() }
    }

    /// The state of an element's members, which are drawn in `space`.
    pub fn within<T>(&self, space: T, element: &Element) -> State<T> {
        State { space, style: element.kind.hooks.style_within(element, &self.style) }
    }
}

/// Where the stage lies on what a walk draws for.
#[derive(Clone, Copy)]
pub struct StageView {
    pub to_target: Affine,
    /// Only frames show trails, since a replay that draws nothing does not have them.
    pub shows_trails: bool,
    /// The part of the stage that shows, if that is known. What is too large to draw whole leaves out the rest.
    pub shown: Option<Rect>,
    /// What the camera does to the layer that is being drawn.
    pub camera: Affine,
}

impl StageView {
    /// For a walk that is not that of a frame.
    pub const PLAIN: Self =
        Self { to_target: Affine::IDENTITY, shows_trails: false, shown: None, camera: Affine::IDENTITY };
}

pub struct Walker<'a> {
    pub scene: &'a Scene,
    /// `None` while something is drawn in a space of its own, to be measured.
    pub stage: Option<StageView>,
    /// The nodes that are being drawn as masks, one within another.
    pub open_masks: Vec<NodeId>,
    /// What has been read so far.
    pub uses: Uses,
    pub cost: Cost,
    /// How many nodes were at fault. Such a node is left out, and the rest is drawn.
    pub faults: usize,
    /// How often the walk has met something that is missing.
    pub omissions: Cell<usize>,
    /// The memory that was unused when the walk began.
    unused: usize,
    /// The memory that the walk is known to be allowed.
    room: usize,
    first_fault: Option<anyhow::Error>,
    /// Whether the pictures of clips are needed. Getting one may take a run of a whole scene.
    shows_clips: bool,
    depth: usize,
    open_lists: Vec<ListId>,
}

impl<'a> Walker<'a> {
    pub fn new(scene: &'a Scene) -> Self {
        let budget = &scene.resources.budget;
        Self {
            scene,
            stage: Some(StageView::PLAIN),
            open_masks: Vec::new(),
            uses: Uses::default(),
            cost: Cost::default(),
            faults: 0,
            omissions: Cell::new(0),
            unused: budget.unused(),
            // The script's garbage may fill all the rest for a moment, and must not stop an ordinary frame.
            room: budget.unused().max(budget.limit() / 16),
            first_fault: None,
            shows_clips: true,
            depth: 0,
            open_lists: Vec::new(),
        }
    }

    pub fn finish(self) -> Result<()> {
        self.first_fault.map_or(Ok(()), Err)
    }

    /// Runs a part of the walk in which clips give their pictures or, with `false`, only their bounds.
    pub fn showing_clips<T>(&mut self, shows_clips: bool, walk: impl FnOnce(&mut Self) -> T) -> T {
        let before = std::mem::replace(&mut self.shows_clips, shows_clips);
        let outcome = walk(self);
        self.shows_clips = before;
        outcome
    }

    /// Whether a clip is to give only its bounds. That counts as an omission, so that no cache keeps it.
    pub fn leaves_clip_blank(&self) -> bool {
        if !self.shows_clips {
            self.omissions.update(|count| count + 1);
        }
        !self.shows_clips
    }

    /// Runs a part of the walk without what needs to know where the stage is: trails, masks that are nodes, and
    /// the tiles of maps.
    pub fn off_stage<T>(&mut self, walk: impl FnOnce(&mut Self) -> T) -> T {
        let stage = self.stage.take();
        let walked = walk(self);
        self.stage = stage;
        walked
    }

    /// Notes that something is missing, and is left out. Whoever began the walk has to [`Scene::take_omissions`].
    pub fn omit(&self, place: Place, cause: String) {
        self.omissions.update(|count| count + 1);
        let omission = Fault { place, cause };
        let known = &mut *self.scene.omissions.borrow_mut();
        if known.len() < MOST_OMISSIONS && !known.contains(&omission) {
            known.push(omission);
        }
    }

    fn omit_list(&self, list: ListId, place: Place) {
        let lists = &self.scene.lists;
        let mut cause = format!("display list '{}' is not defined", lists.label(list));
        // A suggestion takes long to find, and a list may be met a million times.
        let known = self.scene.omissions.borrow();
        if known.len() == MOST_OMISSIONS || known.iter().any(|it| it.place == place && it.cause.starts_with(&cause)) {
            return self.omissions.update(|count| count + 1);
        }
        drop(known);
        if let Some(near) = lists.suggestion(list) {
            cause += &format!("; did you mean '{near}'?");
        }
        self.omit(place, cause);
    }

    #[inline]
    pub fn count_steps(&mut self, steps: usize) -> Result<()> {
        self.cost.steps += steps;
        ensure!(
            self.cost.steps <= MAX_STEPS,
            "the frame has more than {MAX_STEPS} things to draw; do display lists multiply?"
        );
        Ok(())
    }

    /// Counts memory that is about to be taken.
    #[inline]
    pub fn reserve(&mut self, bytes: usize) -> Result<()> {
        self.cost.bytes += bytes;
        if self.cost.bytes <= self.room { Ok(()) } else { self.reserve_in_place_of_cached() }
    }

    /// Finding what the cache could drop takes a look at all its entries, so only a walk that needs to know asks.
    #[cold]
    fn reserve_in_place_of_cached(&mut self) -> Result<()> {
        let budget = &self.scene.resources.budget;
        self.room = self.room.max(self.unused + budget.droppable());
        ensure!(
            self.cost.bytes <= self.room,
            "{}, and there is too much to draw; do display lists multiply?",
            budget.exhausted()
        );
        Ok(())
    }

    /// Counts what a cached result took, so that the limits are the same with and without the cache.
    #[inline]
    pub fn count_cached(&mut self, cost: Cost) -> Result<()> {
        self.count_steps(cost.steps)?;
        self.reserve(cost.bytes)
    }

    #[inline]
    pub fn node<S: Space>(&mut self, id: NodeId, state: &State<S>, out: &mut Vec<S::Output>) {
        let node = &self.scene.nodes[id];
        if !node.element.flag(VISIBLE) {
            return;
        }
        if node.is_mask() {
            // Nothing tells the caches when its last user lets go of it.
            self.uses |= Uses::VOLATILE;
            return;
        }
        let drawn = out.len();
        let depth = self.depth;
        let open_lists = self.open_lists.len();
        let bytes = self.cost.bytes;
        if let Err(error) = S::draw_node(self, Subject::node(id, node), state, out) {
            out.truncate(drawn);
            self.depth = depth;
            self.open_lists.truncate(open_lists);
            self.cost.bytes = bytes;
            self.faults += 1;
            self.first_fault.get_or_insert_with(|| node.element.place.locate(error));
        }
    }

    /// Draws an element, visible or not.
    #[inline]
    pub fn element<S: Space>(
        &mut self,
        subject: Subject<'_>,
        state: &State<S>,
        out: &mut Vec<S::Output>,
    ) -> Result<()> {
        let element = subject.element;
        let mut draw = || {
            self.count_steps(1)?;
            check_space(element, S::IS_WORLD)?;
            if element.has(ATTRIBUTES) {
                let state = self.with_attributes(element, state, out)?;
                return S::draw(self, subject, &state, out);
            }
            S::draw(self, subject, state, out)
        };
        draw().map_err(|error| element.place.locate(error))
    }

    /// The state after an element's `attributes` have run.
    pub fn with_attributes<S: Space>(
        &mut self,
        element: &Element,
        state: &State<S>,
        out: &mut Vec<S::Output>,
    ) -> Result<State<S>> {
        let mut state = state.clone();
        for list in element.many(ATTRIBUTES).iter().filter_map(Value::as_list) {
            self.list(list, element.place, &mut state, out)?;
        }
        Ok(state)
    }

    /// Draws an element's list, content and children, in the state within it.
    pub fn members<S: Space>(
        &mut self,
        subject: Subject<'_>,
        state: &State<S>,
        out: &mut Vec<S::Output>,
    ) -> Result<()> {
        self.depth += 1;
        ensure!(self.depth <= MAX_DEPTH, "groups and display lists are nested more than {MAX_DEPTH} deep");
        if let Some(&Value::List(list)) = subject.element.get(LIST) {
            self.list(list, subject.element.place, &mut state.clone(), out)?;
        }
        if let Some(Value::Commands(commands)) = subject.element.get(CONTENT) {
            self.commands(commands, &mut state.clone(), out)?;
        }
        if let Some(children) = subject.node.and_then(|(id, _)| self.scene.children(id)) {
            out.reserve_exact(children.len());
            for &child in children.iter() {
                self.node(child, state, out);
            }
        }
        self.depth -= 1;
        Ok(())
    }

    pub fn list<S: Space>(
        &mut self,
        list: ListId,
        place: Place,
        state: &mut State<S>,
        out: &mut Vec<S::Output>,
    ) -> Result<()> {
        let lists = &self.scene.lists;
        self.uses |= list.channel();
        if let Some(first) = self.open_lists.iter().position(|&open| open == list) {
            let names: Vec<_> = self.open_lists[first..].iter().chain([&list]).map(|&list| lists.label(list)).collect();
            bail!(Fault { place, cause: format!("display lists call each other in a cycle: {}", names.join(" -> ")) });
        }
        let Some(commands) = lists.get(list) else {
            if lists.is_missing(list) {
                self.omit_list(list, place);
            }
            return Ok(());
        };
        ensure!(self.open_lists.len() < MAX_DEPTH, "display lists are nested more than {MAX_DEPTH} deep");
        self.open_lists.push(list);
        self.commands(commands, state, out)?;
        self.open_lists.pop();
        Ok(())
    }

    pub fn commands<S: Space>(
        &mut self,
        commands: &[Command],
        state: &mut State<S>,
        out: &mut Vec<S::Output>,
    ) -> Result<()> {
        let mut saved = Vec::new();
        if out.capacity() == 0 {
            // Most groups are small, and a vector would start with room for four.
            out.reserve_exact(commands.len().min(4));
        }
        for command in commands {
            match command {
                Command::Draw(element) if element.flag(VISIBLE) => {
                    if !self.open_lists.is_empty() {
                        // Effects take a group, a mask and a layer besides.
                        self.reserve(if has_effects(element) { 4 * ITEM_BYTES } else { ITEM_BYTES })?;
                    }
                    self.element(Subject { element, node: None, id: out.len() as u64 }, state, out)?;
                    continue;
                }
                Command::Draw(_) | Command::Removed => {}
                Command::Push => saved.push(state.clone()),
                Command::Pop => {
                    if let Some(restored) = saved.pop() {
                        *state = restored;
                    }
                }
                Command::Move(by) => state.space = state.space.moved(*by),
                Command::Style(style) => state.style = state.style.with(style),
                Command::Apply(list, place) => {
                    self.list(*list, *place, state, out).map_err(|error| Fault::at(*place, error))?
                }
                Command::Clocked(drawing) => {
                    self.uses |= Uses::CLOCK;
                    self.commands(&drawing.borrow(), state, out)?;
                }
                Command::Baked(baked) => {
                    let count = baked.len();
                    self.count_steps(count)?;
                    self.reserve(count * ITEM_BYTES)?;
                    state.space.draw_baked(baked, out)?;
                }
            }
            self.count_steps(1)?;
        }
        Ok(())
    }
}

impl Scene {
    /// What walks have had to leave out, since this was last called.
    pub fn take_omissions(&self) -> Vec<Fault> {
        self.omissions.take()
    }
}

/// Refuses a kind, or a field, that has no meaning where it is.
#[inline]
pub(super) fn check_space(element: &Element, in_world: bool) -> Result<()> {
    match (element.kind.class, in_world) {
        (Class::Flat(_), false) | (Class::Solid(_), true) => Ok(()),
        _ => check_space_closely(element, in_world),
    }
}

fn check_space_closely(element: &Element, in_world: bool) -> Result<()> {
    let kind = element.kind;
    ensure!(!in_world || kind.solid().is_some(), "'{}' is a 2D kind, and has no meaning in a world", kind.name);
    ensure!(in_world || kind.flat().is_some(), "'{}' is a 3D kind: it belongs in a world", kind.name);
    let foreign = if in_world { FLAT.own } else { SOLID.own };
    match foreign.iter().find(|&&field| element.has(field)) {
        None => Ok(()),
        Some(_) if kind.hooks.allows_foreign_fields() => Ok(()),
        Some(field) if in_world => bail!("'{}' is a 2D field, and has no meaning in a world", field.name),
        Some(field) => bail!("'{}' is a 3D field, and has no meaning outside a world", field.name),
    }
}
