//! Display lists: recorded commands, under a name or a number.

use std::cell::RefCell;
use std::rc::Rc;

use anyhow::{Result, bail, ensure};
use rustc_hash::FxHashMap;

use super::common::LIST;
use super::item_size::item_count;
use super::spatial::WorldItem;
use super::{Element, Place, Value, kinds};
use crate::budget::{Budget, Charge, Charged};
use crate::diagnostic::{nearest, unknown};
use crate::display::Item;
use crate::resources::{Changes, Uses};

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
    /// What a primitive that reads the clock has drawn, which is replaced as time passes.
    Clocked(Rc<RefCell<Commands>>),
    /// Keeps the place of a call that was taken out of a list.
    Removed,
}

impl Command {
    /// About what a command and its element take, before anything is built from them.
    pub const BYTES: usize = 320;

    /// The list that the command calls.
    pub fn callee(&self) -> Option<ListId> {
        match self {
            Self::Apply(list, _) => Some(*list),
            Self::Draw(element) if *element.kind == kinds::list::KIND => element.get(LIST)?.as_list(),
            _ => None,
        }
    }
}

/// What a list draws, with nothing left to look up.
#[derive(Debug)]
pub enum Baked {
    Flat(Vec<Item>),
    Solid(Vec<WorldItem>),
}

impl Baked {
    /// How many things it draws.
    pub(super) fn len(&self) -> usize {
        match self {
            Self::Flat(items) => items.iter().map(item_count).sum(),
            Self::Solid(items) => items.len(),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Move {
    Translate([f64; 3]),
    /// Degrees about an axis, which only a world heeds.
    Rotate(f64, [f64; 3]),
    Scale([f64; 3]),
}

struct List {
    commands: Vec<Command>,
    /// Where the calls of each list are. It is worked out when the first is removed.
    calls: Option<FxHashMap<ListId, Vec<usize>>>,
    /// How many of the commands are [`Command::Removed`].
    gaps: usize,
    charge: Charge,
}

impl List {
    fn new(commands: Vec<Command>, budget: &Budget) -> Result<Self> {
        let charge = budget.charge(size_of::<Self>() + commands.len() * Command::BYTES)?;
        Ok(Self { commands, calls: None, gaps: 0, charge })
    }

    fn charge_for(&mut self, commands: usize) -> Result<()> {
        self.charge.resize(size_of::<Self>() + commands * Command::BYTES)
    }

    fn add_call(&mut self, callee: ListId, place: Place) -> Result<()> {
        self.charge_for(self.commands.len() + 1)?;
        if let Some(calls) = &mut self.calls {
            calls.entry(callee).or_default().push(self.commands.len());
        }
        let call = Element::new(&kinds::list::KIND, place).with(LIST, Value::List(callee));
        self.commands.push(Command::Draw(Rc::new(call)));
        Ok(())
    }

    /// Returns whether there was any.
    fn remove_calls(&mut self, callee: ListId) -> Result<bool> {
        let calls = self.calls.get_or_insert_with(|| calls_in(&self.commands));
        let Some(places) = calls.remove(&callee) else { return Ok(false) };
        self.gaps += places.len();
        for place in places {
            self.commands[place] = Command::Removed;
        }
        if 2 * self.gaps > self.commands.len() {
            self.commands.retain(|command| !matches!(command, Command::Removed));
            self.commands.shrink_to_fit();
            self.calls = None;
            self.gaps = 0;
            self.charge_for(self.commands.len())?;
        }
        Ok(true)
    }
}

fn calls_in(commands: &[Command]) -> FxHashMap<ListId, Vec<usize>> {
    let mut calls = FxHashMap::<_, Vec<_>>::default();
    for (place, command) in commands.iter().enumerate() {
        if let Some(callee) = command.callee() {
            calls.entry(callee).or_default().push(place);
        }
    }
    calls
}

pub struct Lists {
    defined: FxHashMap<ListId, List>,
    numbers: FxHashMap<Rc<str>, ListId>,
    /// With whether the list was ever defined.
    names: FxHashMap<ListId, (Rc<str>, bool, Charge)>,
    /// The last number that was handed out.
    last: u64,
    /// The deleted lists whose numbers, which the script chose, are past `last`.
    deleted: FxHashMap<ListId, Charge>,
    budget: Budget,
    changes: Rc<Changes>,
}

impl Lists {
    pub fn new(budget: Budget, changes: Rc<Changes>) -> Self {
        Self {
            defined: FxHashMap::default(),
            numbers: FxHashMap::default(),
            names: FxHashMap::default(),
            last: 0,
            deleted: FxHashMap::default(),
            budget,
            changes,
        }
    }

    /// A number that no list has had.
    pub fn fresh(&mut self) -> ListId {
        loop {
            self.last += 1;
            let list = ListId(self.last);
            if self.deleted.remove(&list).is_none() && !self.defined.contains_key(&list) {
                return list;
            }
        }
    }

    pub fn named(&mut self, name: &str) -> Result<ListId> {
        if let Some(&list) = self.numbers.get(name) {
            return Ok(list);
        }
        let charge = self.budget.charge(name.len() + 128)?;
        let list = self.fresh();
        let name = Rc::<str>::from(name);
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

    pub fn get(&self, list: ListId) -> Option<&[Command]> {
        self.defined.get(&list).map(|list| &list.commands[..])
    }

    /// Fails unless the list exists by now.
    pub fn require(&self, list: ListId) -> Result<()> {
        ensure!(self.defined.contains_key(&list), unknown("display list", &self.label(list), self.defined_names()));
        Ok(())
    }

    /// Whether a list has never been defined. One that was deleted is not missing: it draws nothing.
    pub fn is_missing(&self, list: ListId) -> bool {
        match self.names.get(&list) {
            Some((_, was_defined, _)) => !was_defined,
            None => list.0 > self.last && !self.defined.contains_key(&list) && !self.deleted.contains_key(&list),
        }
    }

    /// The defined list whose name is a near miss of this one's.
    pub fn suggestion(&self, list: ListId) -> Option<String> {
        nearest(self.name(list)?, self.defined_names()).map(|near| near.to_string())
    }

    fn defined_names(&self) -> Vec<&str> {
        let mut names: Vec<_> = self.defined.keys().filter_map(|&list| self.name(list)).collect();
        names.sort_unstable();
        names
    }

    pub fn define(&mut self, list: ListId, commands: Vec<Command>) -> Result<()> {
        self.defined.insert(list, List::new(commands, &self.budget)?);
        self.names.entry(list).and_modify(|(_, was_defined, _)| *was_defined = true);
        self.changes.announce(list.channel());
        Ok(())
    }

    pub fn delete(&mut self, list: ListId) -> Result<()> {
        if self.is_missing(list) {
            return self.require(list);
        }
        if list.0 > self.last {
            self.deleted.insert(list, self.budget.charge(64)?);
        }
        self.defined.remove(&list);
        self.changes.announce(list.channel());
        Ok(())
    }

    /// Appends a call of `other`. A list that is not defined yet starts empty.
    pub fn add_call(&mut self, list: ListId, other: ListId, place: Place) -> Result<()> {
        if !self.defined.contains_key(&list) {
            self.define(list, Vec::new())?;
        }
        self.edit(list)?.add_call(other, place)
    }

    /// Takes out every call of `other`.
    pub fn remove_calls(&mut self, list: ListId, other: ListId) -> Result<()> {
        if !self.edit(list)?.remove_calls(other)? && self.is_missing(other) {
            bail!("display list '{}' has no call of '{}'", self.label(list), self.label(other));
        }
        Ok(())
    }

    fn edit(&mut self, list: ListId) -> Result<&mut List> {
        self.require(list)?;
        self.changes.announce(list.channel());
        Ok(self.defined.get_mut(&list).expect("it was just found"))
    }
}
