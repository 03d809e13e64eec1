//! Replays commands and visits nodes, the same way on the stage and in a world.

use std::cell::Cell;
use std::rc::Rc;

use anyhow::{Result, bail, ensure};

use super::capture::Baked;
use super::tree::Node;
use super::{Command, Element, Field, Kind, ListId, Move, NodeId, Place, Role, Scene, Value, kinds};
use crate::display::Item;
use crate::resources::Uses;

/// How deeply groups and lists may nest, together.
pub const MAX_DEPTH: usize = 200;
/// How many commands and nodes one frame may run.
const MAX_STEPS: usize = 2_000_000;
/// How many of the things that one walk leaves out are reported.
const MOST_OMISSIONS: usize = 100;
/// About what an item takes, with its share of its group, of the frame before, and of the renderer's plan.
pub(super) const ITEM_BYTES: usize = 4 * size_of::<Item>();

/// What a part of a walk takes.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Cost {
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

/// What went wrong while a frame was put together, and where the script made the thing at fault.
#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    pub place: Place,
    pub cause: String,
}

impl std::fmt::Display for Fault {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(&self.cause)
    }
}

impl std::error::Error for Fault {}

/// Gives an error the place, unless it has one.
fn at(place: Place, error: anyhow::Error) -> Fault {
    error.downcast().unwrap_or_else(|error| Fault { place, cause: format!("{error:#}") })
}

/// Where things are drawn: on the stage, or in a world.
pub(super) trait Space: Clone {
    type Drawn;
    const IS_WORLD: bool;

    fn moved(&self, by: Move) -> Self;

    fn draw(
        walker: &mut Walker<'_>,
        subject: Subject<'_>,
        state: &State<Self>,
        out: &mut Vec<Self::Drawn>,
    ) -> Result<()>;

    fn draw_baked(&self, baked: &Baked, out: &mut Vec<Self::Drawn>) -> Result<()>;

    /// Draws a node, or recalls what that gave before.
    fn draw_node(
        walker: &mut Walker<'_>,
        subject: Subject<'_>,
        state: &State<Self>,
        out: &mut Vec<Self::Drawn>,
    ) -> Result<()> {
        walker.element(subject, state, out)
    }
}

/// An element to draw, with its node if it has one.
#[derive(Clone, Copy)]
pub(super) struct Subject<'a> {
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
}

#[derive(Clone)]
pub(super) struct State<S> {
    pub space: S,
    /// The style fields that are in force.
    pub style: Rc<Element>,
}

impl<S> State<S> {
    pub fn new(space: S) -> Self {
        Self { space, style: Rc::new(Element::new(&kinds::ANY_STYLE, Place::default())) }
    }

    /// The state in `space`, with the style fields of `element` added.
    pub fn within<T>(&self, space: T, element: &Element) -> State<T> {
        let mut style = self.style.clone();
        for (field, value) in element.entries().iter().filter(|(field, _)| field.is_style()) {
            Rc::make_mut(&mut style).set(*field, Some(value.clone()));
        }
        State { space, style }
    }
}

pub(super) struct Walker<'a> {
    pub scene: &'a Scene,
    /// What has been read so far.
    pub uses: Uses,
    pub cost: Cost,
    /// The memory that was free when the walk began.
    room: usize,
    /// A node at fault is left out, and the rest is drawn.
    pub faults: usize,
    first_fault: Option<Fault>,
    /// How often it has met something that is missing.
    pub omissions: Cell<usize>,
    depth: usize,
    open_lists: Vec<ListId>,
}

impl<'a> Walker<'a> {
    pub fn new(scene: &'a Scene) -> Self {
        let budget = &scene.resources.budget;
        Self {
            scene,
            uses: Uses::default(),
            cost: Cost::default(),
            // The script's garbage may fill all the rest for a moment, and must not stop an ordinary frame.
            room: budget.room().max(budget.limit() / 16),
            faults: 0,
            first_fault: None,
            omissions: Cell::new(0),
            depth: 0,
            open_lists: Vec::new(),
        }
    }

    pub fn finish(self) -> Result<(), Fault> {
        self.first_fault.map_or(Ok(()), Err)
    }

    /// Notes that something is missing, and is left out. Whoever began the walk has to [`Scene::take_omissions`].
    pub fn warn(&self, place: Place, cause: String) {
        self.omissions.update(|count| count + 1);
        let (omission, known) = (Fault { place, cause }, &mut *self.scene.omissions.borrow_mut());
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
        self.warn(place, cause);
    }

    #[inline]
    pub fn spend(&mut self, steps: usize) -> Result<()> {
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
        ensure!(
            self.cost.bytes <= self.room,
            "{}, and there is too much to draw; do display lists multiply?",
            self.scene.resources.budget.exhausted()
        );
        Ok(())
    }

    /// Counts what a cached result took, so that the limits are the same with and without it.
    #[inline]
    pub fn repay(&mut self, cost: Cost) -> Result<()> {
        self.spend(cost.steps)?;
        self.reserve(cost.bytes)
    }

    #[inline]
    pub fn node<S: Space>(&mut self, id: NodeId, state: &State<S>, out: &mut Vec<S::Drawn>) {
        let node = &self.scene.nodes[id];
        let (drawn, depth, open) = (out.len(), self.depth, self.open_lists.len());
        let bytes = self.cost.bytes;
        if node.element.is_visible()
            && let Err(error) = S::draw_node(self, Subject::node(id, node), state, out)
        {
            out.truncate(drawn);
            self.cost.bytes = bytes;
            self.open_lists.truncate(open);
            (self.depth, self.faults) = (depth, self.faults + 1);
            self.first_fault.get_or_insert_with(|| at(node.element.place, error));
        }
    }

    /// Draws an element, visible or not.
    #[inline]
    pub fn element<S: Space>(&mut self, subject: Subject<'_>, state: &State<S>, out: &mut Vec<S::Drawn>) -> Result<()> {
        let element = subject.element;
        let mut draw = || {
            self.spend(1)?;
            check_space(element, S::IS_WORLD)?;
            if element.has(Field::Attributes) {
                let state = self.with_attributes(element, state, out)?;
                return S::draw(self, subject, &state, out);
            }
            S::draw(self, subject, state, out)
        };
        draw().map_err(|error| at(element.place, error).into())
    }

    pub fn with_attributes<S: Space>(
        &mut self,
        element: &Element,
        state: &State<S>,
        out: &mut Vec<S::Drawn>,
    ) -> Result<State<S>> {
        let mut state = state.clone();
        for attribute in element.many(Field::Attributes) {
            if let Value::List(list) = attribute {
                self.list(*list, element.place, &mut state, out)?;
            }
        }
        Ok(state)
    }

    /// Draws what a group, list, primitive or world holds, in the state within it.
    pub fn members<S: Space>(&mut self, subject: Subject<'_>, state: &State<S>, out: &mut Vec<S::Drawn>) -> Result<()> {
        self.descend()?;
        if let Some(list) = subject.element.list() {
            self.list(list, subject.element.place, &mut state.clone(), out)?;
        }
        if let Some(Value::Commands(commands)) = subject.element.get(Field::Content) {
            self.commands(commands, &mut state.clone(), out)?;
        }
        if let Some(children) = subject.node.and_then(|(id, _)| self.scene.children(id)) {
            out.reserve_exact(children.len());
            children.iter().for_each(|&child| self.node(child, state, out));
        }
        self.depth -= 1;
        Ok(())
    }

    fn descend(&mut self) -> Result<()> {
        self.depth += 1;
        ensure!(self.depth <= MAX_DEPTH, "groups and display lists are nested more than {MAX_DEPTH} deep");
        Ok(())
    }

    pub fn list<S: Space>(
        &mut self,
        list: ListId,
        place: Place,
        state: &mut State<S>,
        out: &mut Vec<S::Drawn>,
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
        out: &mut Vec<S::Drawn>,
    ) -> Result<()> {
        let mut saved = Vec::new();
        if out.capacity() == 0 {
            // Most groups are small, and a vector would start with room for four.
            out.reserve_exact(commands.len().min(4));
        }
        for command in commands {
            match command {
                Command::Draw(element) if element.is_visible() => {
                    if !self.open_lists.is_empty() {
                        // Effects take a group, a mask and a layer besides.
                        self.reserve(if element.has_effects() { 4 * ITEM_BYTES } else { ITEM_BYTES })?;
                    }
                    self.element(Subject { element, node: None, id: out.len() as u64 }, state, out)?;
                    continue;
                }
                Command::Draw(_) | Command::Removed => {}
                Command::Push => saved.push(state.clone()),
                Command::Pop => _ = saved.pop().map(|restored| *state = restored),
                Command::Move(by) => state.space = state.space.moved(*by),
                Command::Style(style) => *state = state.within(state.space.clone(), style),
                Command::Apply(list, place) => {
                    self.list(*list, *place, state, out).map_err(|error| at(*place, error))?
                }
                Command::Clocked(drawing) => {
                    self.uses |= Uses::CLOCK;
                    self.commands(&drawing.borrow(), state, out)?;
                }
                Command::Baked(baked) => {
                    let count = baked.len();
                    self.spend(count)?;
                    self.reserve(count * ITEM_BYTES)?;
                    state.space.draw_baked(baked, out)?;
                }
            }
            self.spend(1)?;
        }
        Ok(())
    }
}

/// Refuses a kind, or a field, that has no meaning where it is.
#[inline]
pub(super) fn check_space(element: &Element, in_world: bool) -> Result<()> {
    let role = element.kind.role;
    let is_either = matches!(role, Role::Text | Role::List | Role::Group);
    if is_either || role != Role::Primitive && role.is_only_solid() != in_world {
        return check_space_closely(element, in_world);
    }
    Ok(())
}

fn check_space_closely(element: &Element, in_world: bool) -> Result<()> {
    let Kind { name, role, .. } = element.kind;
    ensure!(!(in_world && role.is_only_flat()), "'{name}' is a 2D kind, and has no meaning in a world");
    ensure!(in_world || !role.is_only_solid(), "'{name}' is a 3D kind: it belongs in a world");
    let foreign = if in_world { kinds::FLAT.own } else { kinds::SOLID.own };
    match foreign.iter().find(|spec| element.has(spec.field)) {
        Some(spec) if in_world => bail!("'{}' is a 2D field, and has no meaning in a world", spec.field.name()),
        Some(spec) => bail!("'{}' is a 3D field, and has no meaning outside a world", spec.field.name()),
        None => Ok(()),
    }
}
