//! When a `Shape` function runs again: when its node's own fields have changed, or the clock that it read has moved.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};
use std::time::Instant;

use anyhow::Result;
use mlua::{Function, Table};

use crate::motion::Clock;
use crate::resources::Uses;
use crate::scene::{Command, Commands, Fault, NodeId};
use crate::script::Cx;
use crate::script::runtime::Held;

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
    pub has_clock_moved: bool,
    /// What the innermost function that is running has read so far.
    pub reading: Option<Reading>,
}

/// A `draw.K` that read the clock. It is run again for as long as its command is kept.
struct ClockedCommand {
    name: String,
    shape: Held,
    own: Held,
    reading: Reading,
    drawing: Weak<RefCell<Commands>>,
}

impl Cx<'_> {
    /// The stage's time, for a script to read.
    pub fn read_time(self) -> f64 {
        self.note_reading(Reading::Time(self.now()));
        self.now()
    }

    pub fn read_frame(self) -> u64 {
        let frame = self.rt.clock.get().frame;
        self.note_reading(Reading::Frame(frame));
        frame
    }

    pub(super) fn note_reading(self, reading: Reading) {
        let noted = &mut self.rt.reruns.borrow_mut().reading;
        // The time moves whenever the frame does.
        if !matches!(noted, Some(Reading::Time(_))) {
            *noted = Some(reading);
        }
    }

    pub(super) fn mark_changed(self, id: NodeId) -> Result<()> {
        let serial = self.rt.scene.borrow().node(id)?.serial;
        self.rt.reruns.borrow_mut().changed.insert(serial, id);
        Ok(())
    }

    /// A command that shows `drawing`, and then whatever `shape` draws as the clock moves on.
    pub(super) fn clocked_command(
        self,
        name: &str,
        shape: &Function,
        own: Table,
        (drawing, reading): (Commands, Reading),
    ) -> Result<Command> {
        let drawing = Rc::new(RefCell::new(drawing));
        let command = ClockedCommand {
            name: name.to_owned(),
            shape: self.hold(shape)?,
            own: self.hold(self.copy(&mlua::Value::Table(own))?)?,
            reading,
            drawing: Rc::downgrade(&drawing),
        };
        self.rt.reruns.borrow_mut().clocked_commands.push(command);
        Ok(Command::Clocked(drawing))
    }

    /// Runs the commands again whose clock has moved, and marks such nodes as changed.
    pub fn follow_clock(self) -> Result<()> {
        let clock = self.rt.clock.get();
        let due: Vec<_> = {
            let reruns = &mut *self.rt.reruns.borrow_mut();
            if !std::mem::take(&mut reruns.has_clock_moved) {
                return Ok(());
            }
            let nodes = reruns.clocked_nodes.extract_if(.., |_, (_, reading)| !reading.is_current(clock));
            reruns.changed.extend(nodes.map(|(serial, (id, _))| (serial, id)));
            reruns.clocked_commands.extract_if(.., |command| !command.reading.is_current(clock)).collect()
        };
        // All are run even if one fails, since a script may catch the error.
        let mut outcome = Ok(());
        for command in due {
            outcome = outcome.and(self.survive(self.rerun_command(command)));
        }
        outcome
    }

    fn rerun_command(self, command: ClockedCommand) -> Result<()> {
        let Some(drawing) = command.drawing.upgrade() else { return Ok(()) };
        let own = self.shallow_copy(&self.held(&command.own)?)?;
        let (commands, reading) = self.run_shape(&command.name, &self.held(&command.shape)?, own)?;
        drawing.replace(commands);
        self.rt.resources.changes.announce(Uses::CLOCK);
        if let Some(reading) = reading {
            self.rt.reruns.borrow_mut().clocked_commands.push(ClockedCommand { reading, ..command });
        }
        Ok(())
    }

    /// Runs the primitives that have to run again, until they have stopped changing each other.
    pub fn run_primitives(self) -> Result<()> {
        self.follow_clock()?;
        let began = Instant::now();
        let mut passes = 0;
        while !self.rt.reruns.borrow().changed.is_empty() {
            if passes == MOST_PASSES || (passes > UNTIMED_PASSES && began.elapsed() > self.rt.settings.timeout) {
                return self.survive(self.give_up(passes));
            }
            self.run_pass()?;
            passes += 1;
        }
        Ok(())
    }

    /// Runs the primitives that have to run before a script can measure some nodes.
    pub fn run_primitives_for(self, measured: &[NodeId]) -> Result<()> {
        if self.rt.primitives.borrow().running.len() < DEEPEST_SETTLING {
            return self.run_primitives();
        }
        for &id in measured {
            let members = self.rt.scene.borrow().bounds_depend_on(id);
            for member in members {
                let Ok(serial) = self.rt.scene.borrow().node(member).map(|node| node.serial) else { continue };
                if self.rt.reruns.borrow().changed.contains_key(&serial) {
                    self.rerun_node(serial, member)?;
                }
            }
        }
        Ok(())
    }

    /// Runs the changed nodes by creation, those too that an earlier one changes.
    fn run_pass(self) -> Result<()> {
        let mut last = 0;
        loop {
            let next = self.rt.reruns.borrow().changed.range(last + 1..).next().map(|(serial, id)| (*serial, *id));
            let Some((serial, id)) = next else { return Ok(()) };
            self.survive(self.rerun_node(serial, id))?;
            last = serial;
        }
    }

    fn rerun_node(self, serial: u64, id: NodeId) -> Result<()> {
        self.rt.reruns.borrow_mut().changed.remove(&serial);
        self.rt.reruns.borrow_mut().clocked_nodes.remove(&serial);
        if let Some(reading) = self.run_primitive(id)? {
            self.rt.reruns.borrow_mut().clocked_nodes.insert(serial, (id, reading));
        }
        Ok(())
    }

    fn give_up(self, passes: usize) -> Result<()> {
        let unsettled = std::mem::take(&mut self.rt.reruns.borrow_mut().changed);
        let scene = self.rt.scene.borrow();
        let Some(node) = unsettled.into_values().find_map(|id| scene.node(id).ok()) else { return Ok(()) };
        let cause = format!(
            "this primitive's fields still change after {passes} passes: do Shape functions change each other without end?"
        );
        Err(Fault { place: node.element.place, cause }.into())
    }
}
