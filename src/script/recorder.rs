//! Where `draw.*` commands go.

use anyhow::{Context, Result, bail};
use mlua::{Function, IntoLuaMulti, Table};

use super::Cx;
use crate::display::Item;
use crate::resources::Charge;
use crate::scene::{Command, Commands, Fault, Field, Place, Value};

#[derive(Default)]
pub struct Recorder {
    /// The innermost is the one that commands go to.
    open: Vec<Take>,
    /// What callbacks have drawn for this frame.
    passing: Take,
}

#[derive(Default)]
struct Take {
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
    /// They show for this frame only.
    Passing,
}

impl Cx<'_> {
    pub fn emit(self, command: Command) -> Result<()> {
        let place = matches!(command, Command::Push).then(|| self.place());
        let recorder = &mut *self.rt.recorder.borrow_mut();
        let take = recorder.open.last_mut().context("nothing can be drawn from here")?;
        if matches!(command, Command::Pop) && take.pushes.pop().is_none() {
            bail!("there is no draw.push for this to undo");
        }
        take.pushes.extend(place);
        self.append(take, [command])
    }

    fn append(self, take: &mut Take, commands: impl IntoIterator<Item = Command>) -> Result<()> {
        take.commands.extend(commands);
        let charge = take.charge.take().map_or_else(|| self.rt.resources.budget.charge(0), Ok)?;
        take.charge.insert(charge).resize(take.commands.len() * Command::BYTES)
    }

    /// The commands that `run` emits.
    fn take<R>(self, purpose: Purpose, run: impl FnOnce() -> Result<R>) -> Result<(Vec<Command>, R)> {
        self.rt.recorder.borrow_mut().open.push(Take { purpose, ..Take::default() });
        let result = run();
        let take = self.rt.recorder.borrow_mut().open.pop().unwrap_or_default();
        let result = result?;
        if let Some(&place) = take.pushes.last() {
            return Err(self.explain(Fault { place, cause: "this draw.push has no draw.pop".into() }.into()));
        }
        Ok((take.commands, result))
    }

    pub(super) fn kept(self, commands: Vec<Command>) -> Result<Commands> {
        let bytes = commands.len() * Command::BYTES;
        self.rt.resources.budget.hold(commands, bytes)
    }

    /// What a function draws.
    pub fn record(self, function: &Function, arguments: impl IntoLuaMulti) -> Result<Commands> {
        self.kept(self.take(Purpose::Content, || self.call::<()>(function, arguments))?.0)
    }

    pub fn record_primitive(self, shape: &Function, fields: Table) -> Result<Commands> {
        self.kept(self.take(Purpose::Primitive, || self.call::<()>(shape, fields))?.0)
    }

    /// The list charges for the commands itself.
    pub fn record_list(self, function: &Function) -> Result<Vec<Command>> {
        Ok(self.take(Purpose::List, || self.call::<()>(function, ()))?.0)
    }

    /// What a function draws, as items that stand alone.
    pub fn items_of(self, function: &Function) -> Result<Vec<Item>> {
        let commands = self.record(function, ())?;
        self.follow_clock()?;
        self.survey(|scene| scene.items_of(&commands))
    }

    /// Runs a callback, whose drawing shows for this frame only, and leaves no state to the next one.
    pub fn in_passing<R>(self, run: impl FnOnce() -> Result<R>) -> Result<R> {
        let (commands, result) = self.take(Purpose::Passing, run)?;
        if !commands.is_empty() {
            let commands = [Command::Push].into_iter().chain(commands).chain([Command::Pop]);
            self.append(&mut self.rt.recorder.borrow_mut().passing, commands)?;
        }
        Ok(result)
    }

    /// Whether what is drawn from here shows for this frame only.
    pub fn is_in_passing(self) -> bool {
        self.rt.recorder.borrow().open.last().is_some_and(|take| take.purpose == Purpose::Passing)
    }

    /// Whether what is drawn from here is part of what a `Shape` function draws.
    pub fn is_in_primitive(self) -> bool {
        let recorder = self.rt.recorder.borrow();
        let mut purposes = recorder.open.iter().rev().map(|take| take.purpose);
        purposes.find(|&purpose| purpose != Purpose::Content) == Some(Purpose::Primitive)
    }

    /// Takes what the last frame's callbacks drew off the stage.
    pub fn clear_passing(self) -> Result<()> {
        let scene = &mut *self.rt.scene.borrow_mut();
        scene.set(scene.passing, Field::Content, None)
    }

    /// Puts what the callbacks have drawn on the stage.
    pub fn show_passing(self) -> Result<()> {
        let commands = std::mem::take(&mut self.rt.recorder.borrow_mut().passing).commands;
        let content = (!commands.is_empty()).then(|| self.kept(commands).map(Value::Commands)).transpose()?;
        let scene = &mut *self.rt.scene.borrow_mut();
        scene.set(scene.passing, Field::Content, content)
    }
}
