//! Where `draw.*` commands go.

use anyhow::{Context, Result, bail};
use mlua::{Function, IntoLuaMulti};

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
    /// Whether it shows for this frame only.
    is_passing: bool,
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
    fn take<R>(self, is_passing: bool, run: impl FnOnce() -> Result<R>) -> Result<(Vec<Command>, R)> {
        self.rt.recorder.borrow_mut().open.push(Take { is_passing, ..Take::default() });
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

    /// What a function draws, before it is charged for.
    pub fn commands_of(self, function: &Function, arguments: impl IntoLuaMulti) -> Result<Vec<Command>> {
        Ok(self.take(false, || self.call::<()>(function, arguments))?.0)
    }

    /// What a function draws.
    pub fn record(self, function: &Function, arguments: impl IntoLuaMulti) -> Result<Commands> {
        self.kept(self.commands_of(function, arguments)?)
    }

    /// What a function draws, as items that stand alone.
    pub fn items_of(self, function: &Function) -> Result<Vec<Item>> {
        let commands = self.record(function, ())?;
        self.follow_clock()?;
        self.survey(|scene| scene.items_of(&commands))
    }

    /// Runs a callback, whose drawing shows for this frame only, and leaves no state to the next one.
    pub fn in_passing<R>(self, run: impl FnOnce() -> Result<R>) -> Result<R> {
        let (commands, result) = self.take(true, run)?;
        if !commands.is_empty() {
            let commands = [Command::Push].into_iter().chain(commands).chain([Command::Pop]);
            self.append(&mut self.rt.recorder.borrow_mut().passing, commands)?;
        }
        Ok(result)
    }

    /// Whether what is drawn from here shows for this frame only.
    pub fn is_in_passing(self) -> bool {
        self.rt.recorder.borrow().open.last().is_some_and(|take| take.is_passing)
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
