//! A kind with the fields that were set: what both a drawing command and a node are made of.

use std::any::Any;
use std::cell::RefCell;
use std::rc::Rc;

use anyhow::{Result, bail, ensure};

use super::geometry_cache::CachedGeometry;
use super::{DefaultValue, Field, Invalidates, Kind, Place, Value};
use crate::pixels::Color;

#[derive(Debug)]
pub struct Element {
    pub kind: &'static Kind,
    pub place: Place,
    entries: Vec<(Field, Value)>,
    /// The [`Field::bit`] of each entry. Most reads are of fields that are not set, and this spares them the search.
    entry_bits: u64,
    /// What the kind has worked out from the fields, in a type of its own.
    derived: Option<Rc<dyn Any>>,
    pub(super) geometry: RefCell<Option<Box<CachedGeometry>>>,
}

impl Element {
    pub fn new(kind: &'static Kind, place: Place) -> Self {
        Self { kind, place, entries: Vec::new(), entry_bits: 0, derived: None, geometry: RefCell::new(None) }
    }

    pub fn with(mut self, field: Field, value: Value) -> Self {
        self.set(field, Some(value));
        self
    }

    #[inline]
    pub fn has(&self, field: Field) -> bool {
        self.get(field).is_some()
    }

    #[inline]
    pub fn get(&self, field: Field) -> Option<&Value> {
        if self.entry_bits & field.bit() == 0 {
            return None;
        }
        self.entries.iter().find(|entry| entry.0 == field).map(|entry| &entry.1)
    }

    pub fn entries(&self) -> &[(Field, Value)] {
        &self.entries
    }

    /// The kind's field of a name. One that is set is found sooner than the kind would find it.
    #[inline]
    pub fn field_named(&self, name: &[u8]) -> Option<Field> {
        Field::find(self.entries.iter().map(|entry| entry.0), name).or_else(|| self.kind.field_named(name))
    }

    /// Sets a field, or with `None` gives it back to its default. Returns whether that changed anything.
    #[inline]
    pub fn set(&mut self, field: Field, value: Option<Value>) -> bool {
        let index = self.entries.iter().position(|entry| entry.0 == field);
        match (index, value) {
            (Some(index), Some(value)) => match (&mut self.entries[index].1, value) {
                (Value::Number(old), Value::Number(new)) if *old == new => return false,
                (Value::Number(old), Value::Number(new)) => *old = new,
                (old, new) if *old == new => return false,
                (old, new) => *old = new,
            },
            (Some(index), None) => self.remove_entry(index),
            (None, Some(value)) => self.add_entry(field, value),
            (None, None) => return false,
        }
        if matches!(field.invalidates, Invalidates::Geometry | Invalidates::State) {
            *self.geometry.get_mut() = None;
        }
        true
    }

    fn add_entry(&mut self, field: Field, value: Value) {
        // Elements are many and seldom grow, so the room is not doubled.
        if self.entries.len() == self.entries.capacity() {
            self.entries.reserve_exact(2);
        }
        self.entries.push((field, value));
        self.entry_bits |= field.bit();
    }

    fn remove_entry(&mut self, index: usize) {
        self.entries.remove(index);
        self.entry_bits = self.entries.iter().fold(0, |bits, (field, _)| bits | field.bit());
    }

    pub fn derived<T: Any>(&self) -> Option<&T> {
        self.derived.as_deref()?.downcast_ref()
    }

    pub fn set_derived(&mut self, derived: Option<Rc<dyn Any>>) {
        self.derived = derived;
        *self.geometry.get_mut() = None;
    }

    /// The field's value, or else its default.
    pub fn value(&self, field: Field) -> Option<Value> {
        self.get(field).cloned().or_else(|| Value::default_of(field))
    }

    #[inline]
    pub fn maybe_number(&self, field: Field) -> Option<f64> {
        self.get(field).and_then(Value::as_number)
    }

    #[inline]
    pub fn number(&self, field: Field) -> f64 {
        match (self.maybe_number(field), field.default) {
            (Some(number), _) | (_, DefaultValue::Number(number)) => number,
            _ => 0.0,
        }
    }

    #[inline]
    pub fn flag(&self, field: Field) -> bool {
        match self.get(field) {
            Some(value) => matches!(value, Value::Flag(true)),
            None => matches!(field.default, DefaultValue::Flag(true)),
        }
    }

    pub fn text(&self, field: Field) -> &str {
        match (self.get(field), field.default) {
            (Some(Value::Text(text)), _) => text,
            (_, DefaultValue::Word(word)) => word,
            _ => "",
        }
    }

    #[inline]
    pub fn color(&self, field: Field) -> Color {
        match (self.get(field), field.default) {
            (Some(&Value::Color(color)), _) | (_, DefaultValue::Color(_, color)) => color,
            _ => Color::TRANSPARENT,
        }
    }

    pub fn numbers(&self, field: Field) -> &[f64] {
        match (self.get(field), &field.0.default) {
            (Some(value), _) => value.as_numbers(),
            (_, DefaultValue::Numbers(numbers)) => numbers,
            (_, DefaultValue::Number(number)) => std::slice::from_ref(number),
            _ => &[],
        }
    }

    /// A list of numbers that, if it is shorter than `N`, repeats its last.
    pub fn tuple<const N: usize>(&self, field: Field) -> [f64; N] {
        let numbers = self.numbers(field);
        std::array::from_fn(|index| numbers.get(index).or(numbers.last()).copied().unwrap_or(0.0))
    }

    pub fn many(&self, field: Field) -> &[Value] {
        self.get(field).map_or(&[], Value::as_many)
    }

    /// Checks that no required field is missing, and runs the kind's [`super::Hooks::derive`].
    pub fn validate(&mut self, changed: Option<Field>, now: f64) -> Result<()> {
        self.check_required()?;
        self.kind.hooks.derive(self, changed, now)
    }

    /// The same for a drawing command.
    pub fn validate_command(&mut self, now: f64) -> Result<()> {
        self.check_required()?;
        self.kind.hooks.derive_for_command(self, now)
    }

    fn check_required(&self) -> Result<()> {
        for &field in self.kind.own {
            if field.is_required() && !field.is_kept_by_script() && !self.has(field) {
                bail!("{} needs '{}': {}", self.kind.name, field.name, field.help.trim_end_matches('.'));
            }
        }
        Ok(())
    }

    /// Of two fields that stand in for each other, unsets the other one if `changed` has just been set.
    pub fn keep_newer_of(&mut self, [first, second]: [Field; 2], changed: Option<Field>) {
        if changed == Some(first) && self.has(first) {
            self.set(second, None);
        } else if changed == Some(second) && self.has(second) {
            self.set(first, None);
        }
    }

    /// The same, where one of the two has to be set.
    pub fn require_one_of(&mut self, [first, second]: [Field; 2], changed: Option<Field>) -> Result<()> {
        self.keep_newer_of([first, second], changed);
        let name = self.kind.name;
        ensure!(self.has(first) != self.has(second), "{name} needs one of '{}' and '{}'", first.name, second.name);
        Ok(())
    }
}

/// A copy has no cached geometry.
impl Clone for Element {
    fn clone(&self) -> Self {
        Self {
            entries: self.entries.clone(),
            entry_bits: self.entry_bits,
            derived: self.derived.clone(),
            ..Self::new(self.kind, self.place)
        }
    }
}

impl PartialEq for Element {
    fn eq(&self, other: &Self) -> bool {
        self.kind == other.kind
            && self.entries.len() == other.entries.len()
            && self.entries.iter().all(|(field, value)| other.get(*field) == Some(value))
    }
}
