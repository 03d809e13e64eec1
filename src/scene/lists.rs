//! Display lists: recorded commands, under a name or a number.

use std::rc::Rc;

use anyhow::{Result, bail};
use rustc_hash::FxHashMap;

use super::capture::Baked;
use super::{Element, Field, Place, Value, kinds};
use crate::diagnostic::{nearest, unknown};
use crate::resources::{Budget, Changes, Charge, Charged, Uses};

pub type Commands = Rc<Charged<Vec<Command>>>;

/// A list's number. A name is given one when it is first mentioned, whether or not it is defined by then.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ListId(pub u64);

impl ListId {
    pub fn channel(self) -> Uses {
        Uses::channel(self.0)
    }
}

#[derive(Clone, Debug)]
pub enum Command {
    Push,
    Pop,
    Move(Move),
    Style(Rc<Element>),
    /// Runs a list, and keeps the state that it leaves.
    Apply(ListId, Place),
    Draw(Rc<Element>),
    Baked(Rc<Charged<Baked>>),
}

impl Command {
    /// About what a command and its element take, before anything is built from them.
    pub const BYTES: usize = 320;

    /// The list that the command calls.
    pub fn callee(&self) -> Option<ListId> {
        match self {
            Self::Apply(list, _) => Some(*list),
            Self::Draw(element) if *element.kind == kinds::LIST => element.list(),
            _ => None,
        }
    }
}

impl Element {
    pub fn list(&self) -> Option<ListId> {
        if let Some(Value::List(list)) = self.get(Field::List) { Some(*list) } else { None }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Move {
    Translate([f64; 3]),
    /// Degrees about an axis, which only a world heeds.
    Rotate(f64, [f64; 3]),
    Scale([f64; 3]),
}

pub struct Lists {
    defined: FxHashMap<ListId, Commands>,
    numbers: FxHashMap<Rc<str>, ListId>,
    /// With whether the list was ever defined.
    names: FxHashMap<ListId, (Rc<str>, bool, Charge)>,
    last: u64,
    budget: Budget,
    changes: Rc<Changes>,
}

impl Lists {
    pub fn new(budget: Budget, changes: Rc<Changes>) -> Self {
        let (defined, numbers, names) = Default::default();
        Self { defined, numbers, names, last: 0, budget, changes }
    }

    /// A number that no list has.
    pub fn fresh(&mut self) -> ListId {
        self.last += 1;
        while self.defined.contains_key(&ListId(self.last)) {
            self.last += 1;
        }
        ListId(self.last)
    }

    pub fn named(&mut self, name: &str) -> Result<ListId> {
        if let Some(&list) = self.numbers.get(name) {
            return Ok(list);
        }
        let (charge, list, name) = (self.budget.charge(name.len() + 128)?, self.fresh(), Rc::<str>::from(name));
        self.numbers.insert(name.clone(), list);
        self.names.insert(list, (name, false, charge));
        Ok(list)
    }

    pub fn name(&self, list: ListId) -> Option<&str> {
        self.names.get(&list).map(|(name, ..)| &**name)
    }

    /// What messages call a list.
    pub fn label(&self, list: ListId) -> String {
        self.name(list).map_or_else(|| list.0.to_string(), String::from)
    }

    pub fn get(&self, list: ListId) -> Option<&Commands> {
        self.defined.get(&list)
    }

    /// The commands of a list that has to exist by now.
    pub fn require(&self, list: ListId) -> Result<&Commands> {
        self.get(list).ok_or_else(|| unknown("display list", &self.label(list), self.defined_names()))
    }

    /// What to tell the user about drawing a list that is not defined. One that was deleted is no mistake.
    pub fn absence(&self, list: ListId) -> Option<String> {
        let never_defined = self.names.get(&list).map_or(list.0 > self.last, |(_, was_defined, _)| !was_defined);
        never_defined.then(|| {
            let label = self.label(list);
            let hint = nearest(&label, self.defined_names()).map(|near| format!("; did you mean '{near}'?"));
            format!("display list '{label}' is not defined, so it draws nothing{}", hint.unwrap_or_default())
        })
    }

    fn defined_names(&self) -> Vec<&str> {
        let mut names: Vec<_> = self.defined.keys().filter_map(|&list| self.name(list)).collect();
        names.sort_unstable();
        names
    }

    pub fn define(&mut self, list: ListId, commands: Commands) {
        self.names.entry(list).and_modify(|(_, was_defined, _)| *was_defined = true);
        self.defined.insert(list, commands);
        self.changes.announce(list.channel());
    }

    pub fn delete(&mut self, list: ListId) -> Result<()> {
        if self.defined.remove(&list).is_none() && self.absence(list).is_some() {
            self.require(list)?;
        }
        self.changes.announce(list.channel());
        Ok(())
    }

    /// Appends a call of `other`. A list that is not defined yet starts empty.
    pub fn add_call(&mut self, list: ListId, other: ListId, place: Place) -> Result<()> {
        let mut commands = self.get(list).map(|commands| commands.to_vec()).unwrap_or_default();
        commands.push(Command::Draw(Rc::new(Element::new(&kinds::LIST, place).with(Field::List, Value::List(other)))));
        self.replace(list, commands)
    }

    /// Takes out every call of `other`.
    pub fn remove_calls(&mut self, list: ListId, other: ListId) -> Result<()> {
        let mut commands = self.require(list)?.to_vec();
        let before = commands.len();
        commands.retain(|command| command.callee() != Some(other));
        if commands.len() == before && self.absence(other).is_some() {
            bail!("display list '{}' has no call of '{}'", self.label(list), self.label(other));
        }
        self.replace(list, commands)
    }

    fn replace(&mut self, list: ListId, commands: Vec<Command>) -> Result<()> {
        let bytes = commands.len() * Command::BYTES;
        self.define(list, self.budget.hold(commands, bytes)?);
        Ok(())
    }
}
