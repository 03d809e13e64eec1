//! Where `draw.*` commands go.

use anyhow::{Context, Result, bail};
use mlua::{Function, IntoLuaMulti};

use super::primitives::reruns;
use super::{Cx, calls, errors, notices};
use crate::budget::{Budget, Charge};
use crate::display::Item;
use crate::pixels::Area;
use crate::scene::{Command, Commands, Fault, Place, Value, common};

#[derive(Default)]
pub struct Recorder {
    /// The innermost is the one that commands go to.
    open: Vec<Buffer>,
    /// What callbacks have drawn for this frame.
    this_frame: Buffer,
    /// While an indexed image's `draw` runs, the number of its colours.
    pub palette_size: Option<usize>,
}

#[derive(Default)]
struct Buffer {
    commands: Vec<Command>,
    /// Where each `push` that has had no `pop` is.
    pushes: Vec<Place>,
    charge: Option<Charge>,
    purpose: Purpose,
}

/// What commands are recorded for.
#[derive(Clone, Copy, Default, PartialEq)]
enum Purpose {
    /// The top level, an image, an effect, or the content of a group.
    #[default]
    Content,
    List,
    Primitive,
    /// A callback, whose commands show for this frame only.
    ThisFrame,
}

impl Buffer {
    fn append(&mut self, commands: impl IntoIterator<Item = Command>, budget: &Budget) -> Result<()> {
        self.commands.extend(commands);
        let charge = self.charge.take().map_or_else(|| budget.charge(0), Ok)?;
        self.charge.insert(charge).resize(self.commands.len() * Command::BYTES)
    }
}

impl Recorder {
    /// `push_place` is where the command is, if it is a `push`.
    fn add(&mut self, command: Command, push_place: Option<Place>, budget: &Budget) -> Result<()> {
        let buffer = self.open.last_mut().context("nothing can be drawn from here")?;
        if matches!(command, Command::Pop) && buffer.pushes.pop().is_none() {
            bail!("there is no draw.push for this to undo");
        }
        buffer.pushes.extend(push_place);
        buffer.append([command], budget)
    }

    /// Whether what is drawn from here shows for this frame only.
    pub fn is_for_this_frame(&self) -> bool {
        self.open.last().is_some_and(|buffer| buffer.purpose == Purpose::ThisFrame)
    }

    /// Whether what is drawn from here is part of what a `Shape` function draws.
    pub fn is_in_primitive(&self) -> bool {
        let mut purposes = self.open.iter().rev().map(|buffer| buffer.purpose);
        purposes.find(|&purpose| purpose != Purpose::Content) == Some(Purpose::Primitive)
    }
}

pub fn emit(cx: Cx<'_>, command: Command) -> Result<()> {
    let push_place = matches!(command, Command::Push).then(|| errors::place(cx));
    cx.rt.recorder.borrow_mut().add(command, push_place, &cx.rt.resources.budget)
}

/// The commands that `run` emits.
fn capture<R>(cx: Cx<'_>, purpose: Purpose, run: impl FnOnce() -> Result<R>) -> Result<(Vec<Command>, R)> {
    cx.rt.recorder.borrow_mut().open.push(Buffer { purpose, ..Buffer::default() });
    let result = run();
    let buffer = cx.rt.recorder.borrow_mut().open.pop().unwrap_or_default();
    let result = result?;
    if let Some(&place) = buffer.pushes.last() {
        return Err(errors::explain(cx, Fault { place, cause: "this draw.push has no draw.pop".into() }.into()));
    }
    Ok((buffer.commands, result))
}

/// Commands that count against the scene's memory for as long as they are kept.
pub(super) fn charged(cx: Cx<'_>, commands: Vec<Command>) -> Result<Commands> {
    let bytes = commands.len() * Command::BYTES;
    cx.rt.resources.budget.hold(commands, bytes)
}

/// What a function draws.
pub fn record(cx: Cx<'_>, function: &Function, arguments: impl IntoLuaMulti) -> Result<Commands> {
    charged(cx, capture(cx, Purpose::Content, || calls::call::<()>(cx, function, arguments))?.0)
}

pub fn record_primitive(cx: Cx<'_>, draw: &Function, arguments: impl IntoLuaMulti) -> Result<Commands> {
    charged(cx, capture(cx, Purpose::Primitive, || calls::call::<()>(cx, draw, arguments))?.0)
}

/// The list charges for the commands itself.
pub fn record_list(cx: Cx<'_>, function: &Function) -> Result<Vec<Command>> {
    Ok(capture(cx, Purpose::List, || calls::call::<()>(cx, function, ()))?.0)
}

/// What a function draws, as items for an image of this area and, if it is indexed, this many colours.
pub fn items_of(cx: Cx<'_>, function: &Function, area: Area, palette_size: Option<usize>) -> Result<Vec<Item>> {
    let outer_size = std::mem::replace(&mut cx.rt.recorder.borrow_mut().palette_size, palette_size);
    let commands = record(cx, function, ());
    cx.rt.recorder.borrow_mut().palette_size = outer_size;
    let commands = commands?;
    reruns::update_commands(cx)?;
    notices::query_scene(cx, |scene| scene.items_of(&commands, Some(area.to_rect())))
}

/// Runs a callback, whose drawing shows for this frame only, and leaves no state to the next one.
pub fn for_this_frame<R>(cx: Cx<'_>, run: impl FnOnce() -> Result<R>) -> Result<R> {
    let (commands, result) = capture(cx, Purpose::ThisFrame, run)?;
    if !commands.is_empty() {
        let commands = [Command::Push].into_iter().chain(commands).chain([Command::Pop]);
        cx.rt.recorder.borrow_mut().this_frame.append(commands, &cx.rt.resources.budget)?;
    }
    Ok(result)
}

/// Takes what the last frame's callbacks drew off the stage.
pub fn clear_frame_drawing(cx: Cx<'_>) -> Result<()> {
    let scene = &mut *cx.rt.scene.borrow_mut();
    scene.set(scene.fixed.frame_commands, common::CONTENT, None)
}

/// Puts what the callbacks have drawn on the stage.
pub fn show_frame_drawing(cx: Cx<'_>) -> Result<()> {
    let commands = std::mem::take(&mut cx.rt.recorder.borrow_mut().this_frame).commands;
    let content = (!commands.is_empty()).then(|| charged(cx, commands).map(Value::Commands)).transpose()?;
    let scene = &mut *cx.rt.scene.borrow_mut();
    scene.set(scene.fixed.frame_commands, common::CONTENT, content)
}
