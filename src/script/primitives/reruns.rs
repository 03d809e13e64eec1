//! When a `Shape` function runs again: when its node's own fields have changed, or the clock that it read has moved.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};
use std::time::Instant;

use anyhow::Result;
use mlua::{Function, RegistryKey, Table};

use crate::motion::Clock;
use crate::resources::Uses;
use crate::scene::{Command, Commands, Fault, NodeId};
use crate::script::{Cx, convert, notices};

/// Primitives that change each other have to settle within this many passes.
const MOST_PASSES: usize = 1000;
/// After this many, they also have to settle within the timeout.
const UNTIMED_PASSES: usize = 16;
/// A function that measures a node has all other primitives run first, from within it, and they may measure too. This
/// deep, only those that are measured are run, or else a few dozen would pass the limit on nested calls.
const DEEPEST_SETTLING: usize = 8;

/// What a function has read of the stage's clock.
#[derive(Clone, Copy)]
pub enum Reading {
    Frame(u64),
    Time(f64),
}

impl Reading {
    fn is_current(self, clock: Clock) -> bool {
        match self {
            Self::Frame(frame) => frame == clock.frame,
            Self::Time(seconds) => seconds == clock.seconds(),
        }
    }
}

#[derive(Default)]
pub struct Reruns {
    /// The nodes that have to run again, by creation.
    changed: BTreeMap<u64, NodeId>,
    /// The nodes whose last run read the clock, by creation.
    clocked_nodes: BTreeMap<u64, (NodeId, Reading)>,
    clocked_commands: Vec<ClockedCommand>,
    /// Whether the clock has moved since the readings were compared with it.
    has_clock_moved: bool,
    /// What the innermost function that is running has read so far.
    reading: Option<Reading>,
}

/// A `draw.K` that read the clock. It is run again for as long as its command is kept.
struct ClockedCommand {
    name: String,
    shape: RegistryKey,
    own: RegistryKey,
    reading: Reading,
    drawing: Weak<RefCell<Commands>>,
}

impl Reruns {
    pub fn note_clock_moved(&mut self) {
        self.has_clock_moved = true;
    }

    /// Notes that the innermost function that is running has read the clock.
    pub(super) fn note(&mut self, reading: Reading) {
        // The time moves whenever the frame does.
        if !matches!(self.reading, Some(Reading::Time(_))) {
            self.reading = Some(reading);
        }
    }

    /// Exchanges what has been read so far, as a function begins or ends.
    pub(super) fn replace_reading(&mut self, reading: Option<Reading>) -> Option<Reading> {
        std::mem::replace(&mut self.reading, reading)
    }

    /// Marks the nodes that have read another time as changed, and takes out the commands that have.
    fn take_outdated(&mut self, clock: Clock) -> Vec<ClockedCommand> {
        if !std::mem::take(&mut self.has_clock_moved) {
            return Vec::new();
        }
        let nodes = self.clocked_nodes.extract_if(.., |_, (_, reading)| !reading.is_current(clock));
        self.changed.extend(nodes.map(|(serial, (id, _))| (serial, id)));
        self.clocked_commands.extract_if(.., |command| !command.reading.is_current(clock)).collect()
    }
}

/// The stage's time, for a script to read.
pub fn read_time(cx: Cx<'_>) -> f64 {
    cx.rt.reruns.borrow_mut().note(Reading::Time(cx.now()));
    cx.now()
}

pub fn read_frame(cx: Cx<'_>) -> u64 {
    let frame = cx.rt.clock.get().frame;
    cx.rt.reruns.borrow_mut().note(Reading::Frame(frame));
    frame
}

pub(super) fn mark_changed(cx: Cx<'_>, id: NodeId) -> Result<()> {
    let serial = cx.rt.scene.borrow().node(id)?.serial;
    cx.rt.reruns.borrow_mut().changed.insert(serial, id);
    Ok(())
}

/// A command that shows `drawing`, and then whatever `shape` draws as the clock moves on.
pub(super) fn clocked_command(
    cx: Cx<'_>,
    name: &str,
    shape: &Function,
    own: Table,
    (drawing, reading): (Commands, Reading),
) -> Result<Command> {
    let drawing = Rc::new(RefCell::new(drawing));
    let command = ClockedCommand {
        name: name.to_owned(),
        shape: cx.store(shape)?,
        own: cx.store(convert::deep_copy(cx, &mlua::Value::Table(own))?)?,
        reading,
        drawing: Rc::downgrade(&drawing),
    };
    cx.rt.reruns.borrow_mut().clocked_commands.push(command);
    Ok(Command::Clocked(drawing))
}

/// Runs the commands again whose clock has moved, and marks such nodes as changed.
pub fn follow_clock(cx: Cx<'_>) -> Result<()> {
    let due = cx.rt.reruns.borrow_mut().take_outdated(cx.rt.clock.get());
    // All are run even if one fails, since a script may catch the error.
    let mut outcome = Ok(());
    for command in due {
        outcome = outcome.and(notices::tolerate(cx, rerun_command(cx, command)));
    }
    outcome
}

fn rerun_command(cx: Cx<'_>, command: ClockedCommand) -> Result<()> {
    let Some(drawing) = command.drawing.upgrade() else { return Ok(()) };
    let own = convert::shallow_copy(cx, &cx.retrieve(&command.own)?)?;
    let (commands, reading) = super::run_shape(cx, &command.name, &cx.retrieve(&command.shape)?, own)?;
    drawing.replace(commands);
    cx.rt.resources.changes.announce(Uses::CLOCK);
    if let Some(reading) = reading {
        cx.rt.reruns.borrow_mut().clocked_commands.push(ClockedCommand { reading, ..command });
    }
    Ok(())
}

/// Runs the primitives that have to run again, until they have stopped changing each other.
pub fn run_all(cx: Cx<'_>) -> Result<()> {
    follow_clock(cx)?;
    let began = Instant::now();
    let mut passes = 0;
    while !cx.rt.reruns.borrow().changed.is_empty() {
        if passes == MOST_PASSES || (passes > UNTIMED_PASSES && began.elapsed() > cx.rt.settings.timeout) {
            return notices::tolerate(cx, give_up(cx, passes));
        }
        run_pass(cx)?;
        passes += 1;
    }
    Ok(())
}

/// Runs the primitives that have to run before a script can measure some nodes.
pub fn run_for(cx: Cx<'_>, measured: &[NodeId]) -> Result<()> {
    if cx.rt.primitives.borrow().running.len() < DEEPEST_SETTLING {
        return run_all(cx);
    }
    for &id in measured {
        let members = cx.rt.scene.borrow().bounds_depend_on(id);
        for member in members {
            let Ok(serial) = cx.rt.scene.borrow().node(member).map(|node| node.serial) else { continue };
            if cx.rt.reruns.borrow().changed.contains_key(&serial) {
                rerun_node(cx, serial, member)?;
            }
        }
    }
    Ok(())
}

/// Runs the changed nodes by creation, those too that an earlier one changes.
fn run_pass(cx: Cx<'_>) -> Result<()> {
    let mut last = 0;
    loop {
        let next = cx.rt.reruns.borrow().changed.range(last + 1..).next().map(|(serial, id)| (*serial, *id));
        let Some((serial, id)) = next else { return Ok(()) };
        notices::tolerate(cx, rerun_node(cx, serial, id))?;
        last = serial;
    }
}

fn rerun_node(cx: Cx<'_>, serial: u64, id: NodeId) -> Result<()> {
    cx.rt.reruns.borrow_mut().changed.remove(&serial);
    cx.rt.reruns.borrow_mut().clocked_nodes.remove(&serial);
    if let Some(reading) = super::run_node(cx, id)? {
        cx.rt.reruns.borrow_mut().clocked_nodes.insert(serial, (id, reading));
    }
    Ok(())
}

fn give_up(cx: Cx<'_>, passes: usize) -> Result<()> {
    let unsettled = std::mem::take(&mut cx.rt.reruns.borrow_mut().changed);
    let scene = cx.rt.scene.borrow();
    let Some(node) = unsettled.into_values().find_map(|id| scene.node(id).ok()) else { return Ok(()) };
    let cause = format!(
        "this primitive's fields still change after {passes} passes: do Shape functions change each other without end?"
    );
    Err(Fault { place: node.element.place, cause }.into())
}
