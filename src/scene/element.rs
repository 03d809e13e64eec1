use std::cell::RefCell;

use anyhow::{Result, bail, ensure};
use kurbo::Affine;

use super::build::Built;
use super::{Field, Kind, Preset, Role, Value};
use crate::display::sin_cos_degrees;
use crate::pixels::Color;

/// A line of a script, by the number that its file was given. Line 0 is none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Place {
    pub file: u32,
    pub line: u32,
}

/// A kind with the fields that were set: what both a drawing command and a node are made of.
#[derive(Debug)]
pub struct Element {
    pub kind: &'static Kind,
    pub place: Place,
    /// The bits of the fields in `entries`, in two halves so that an element needs no wide alignment.
    present: [u64; 2],
    entries: Vec<(Field, Value)>,
    pub(super) built: RefCell<Option<Box<Built>>>,
}

impl Element {
    pub fn new(kind: &'static Kind, place: Place) -> Self {
        Self { kind, place, present: [0; 2], entries: Vec::new(), built: RefCell::new(None) }
    }

    pub fn with(mut self, field: Field, value: Value) -> Self {
        self.set(field, Some(value));
        self
    }

    /// Whether any of these [`Field::bit`]s is set.
    #[inline]
    pub fn has_any(&self, fields: u128) -> bool {
        (u128::from(self.present[1]) << 64 | u128::from(self.present[0])) & fields != 0
    }

    /// Whether it may have to be drawn on a layer of its own, which then takes its blend mode.
    #[inline]
    pub fn has_effects(&self) -> bool {
        self.has_any(Field::Clip.bit() | Field::Mask.bit() | Field::Filters.bit())
    }

    #[inline]
    pub fn has(&self, field: Field) -> bool {
        self.present[field as usize / 64] >> (field as usize % 64) & 1 == 1
    }

    #[inline]
    pub fn get(&self, field: Field) -> Option<&Value> {
        if !self.has(field) {
            return None;
        }
        self.entries.iter().find(|entry| entry.0 == field).map(|entry| &entry.1)
    }

    pub fn entries(&self) -> &[(Field, Value)] {
        &self.entries
    }

    /// Sets a field, or with `None` gives it back to its preset. Returns whether that changed anything.
    #[inline]
    pub fn set(&mut self, field: Field, value: Option<Value>) -> bool {
        let (half, bit) = (&mut self.present[field as usize / 64], 1 << (field as usize % 64));
        match (self.entries.iter().position(|entry| entry.0 == field), value) {
            (Some(at), Some(Value::Number(new))) if self.entries[at].1.as_number() == Some(new) => return false,
            (Some(at), Some(value @ Value::Number(_))) => self.entries[at].1 = value,
            (Some(at), Some(value)) if self.entries[at].1 == value => return false,
            (Some(at), Some(value)) => self.entries[at].1 = value,
            (Some(at), None) => {
                self.entries.remove(at);
                *half &= !bit;
            }
            (None, Some(value)) => {
                self.entries.reserve_exact(if self.entries.len() == self.entries.capacity() { 2 } else { 0 });
                self.entries.push((field, value));
                *half |= bit;
            }
            (None, None) => return false,
        }
        if !field.only_places() {
            *self.built.get_mut() = None;
        }
        true
    }

    #[inline]
    fn preset(&self, field: Field) -> Preset {
        self.kind.spec(field).map_or(Preset::None, |spec| spec.preset)
    }

    /// The field's value, or else its preset.
    pub fn value(&self, field: Field) -> Option<Value> {
        self.get(field).cloned().or_else(|| match self.preset(field) {
            Preset::None | Preset::Required => None,
            Preset::Number(number) => Some(Value::Number(number)),
            Preset::Flag(flag) => Some(Value::Flag(flag)),
            Preset::Word(word) => Some(Value::text(word)),
            Preset::Color(_, color) => Some(Value::Color(color)),
            Preset::Numbers(numbers) => Some(Value::numbers(numbers)),
        })
    }

    #[inline]
    pub fn maybe_number(&self, field: Field) -> Option<f64> {
        self.get(field).and_then(Value::as_number)
    }

    #[inline]
    pub fn number(&self, field: Field) -> f64 {
        self.maybe_number(field).unwrap_or_else(|| if let Preset::Number(n) = self.preset(field) { n } else { 0.0 })
    }

    #[inline]
    pub fn flag(&self, field: Field) -> bool {
        self.get(field).map_or_else(|| matches!(self.preset(field), Preset::Flag(true)), |v| *v == Value::Flag(true))
    }

    pub fn text(&self, field: Field) -> &str {
        match (self.get(field), self.preset(field)) {
            (Some(Value::Text(text)), _) => text,
            (_, Preset::Word(word)) => word,
            _ => "",
        }
    }

    pub fn color(&self, field: Field) -> Color {
        match (self.get(field), self.preset(field)) {
            (Some(&Value::Color(color)), _) | (_, Preset::Color(_, color)) => color,
            _ => Color::TRANSPARENT,
        }
    }

    pub fn numbers(&self, field: Field) -> &[f64] {
        match (self.get(field), self.kind.spec(field).map(|spec| &spec.preset)) {
            (Some(value), _) => value.as_numbers(),
            (_, Some(Preset::Numbers(numbers))) => numbers,
            (_, Some(Preset::Number(number))) => std::slice::from_ref(number),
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

    #[inline]
    pub fn is_visible(&self) -> bool {
        !matches!(self.get(Field::Visible), Some(Value::Flag(false)))
    }

    /// From its own space to its parent's, the anchor aside.
    #[inline]
    pub fn placement(&self) -> Affine {
        let (mut x, mut y, mut degrees, mut wide, mut high) = (0.0, 0.0, 0.0, 1.0, 1.0);
        for (field, value) in &self.entries {
            match (field, value) {
                (Field::X, &Value::Number(number)) => x = number,
                (Field::Y, &Value::Number(number)) => y = number,
                (Field::Rotation, &Value::Number(number)) => degrees = number,
                (Field::Scale, Value::Number(number)) => (wide, high) = (wide * number, high * number),
                (Field::ScaleX, Value::Number(number)) => wide *= number,
                (Field::ScaleY, Value::Number(number)) => high *= number,
                _ => {}
            }
        }
        let (sin, cos) = if degrees == 0.0 { (0.0, 1.0) } else { sin_cos_degrees(degrees) };
        Affine::new([cos * wide, sin * wide, -sin * high, cos * high, x, y])
    }

    /// Whether changing a field does more than store it: it is checked, or something that has a past follows from it.
    pub fn acts_on_change(&self, field: Field) -> bool {
        match self.kind.role {
            Role::Image | Role::Text | Role::Sprite if !field.only_places() && !field.is_style() => true,
            _ => field == Field::Order,
        }
    }

    /// Checks what no single field can tell, and works out what follows from the fields. `now` is in seconds.
    pub fn settle(&mut self, now: f64) -> Result<()> {
        let missing = |spec: &&super::Spec| matches!(spec.preset, Preset::Required) && !self.has(spec.field);
        if let Some(spec) = self.kind.own.iter().find(missing) {
            bail!("{} needs '{}': {}", self.kind.name, spec.field.name(), spec.help.trim_end_matches('.'));
        }
        let one_of = |a: Field, b: Field| {
            ensure!(self.has(a) != self.has(b), "{} needs one of '{}' and '{}'", self.kind.name, a.name(), b.name());
            Ok(())
        };
        match self.kind.role {
            Role::Batch => one_of(Field::Image, Field::Sheet),
            Role::Mesh => one_of(Field::File, Field::Triangles),
            Role::Image => super::build::region(self).map(drop),
            Role::Text => super::build::wording(self).map(drop),
            Role::Sprite => super::playlist::settle(self, now),
            Role::Particles => {
                self.set(Field::Derived, self.get(Field::Derived).cloned().or(Some(Value::Number(now))));
                Ok(())
            }
            _ => Ok(()),
        }
    }
}

impl Clone for Element {
    fn clone(&self) -> Self {
        Self { entries: self.entries.clone(), present: self.present, ..Self::new(self.kind, self.place) }
    }
}

impl PartialEq for Element {
    fn eq(&self, other: &Self) -> bool {
        (self.kind, self.present) == (other.kind, other.present)
            && self.entries.iter().all(|(field, value)| other.get(*field) == Some(value))
    }
}
