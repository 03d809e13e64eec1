//! Kinds that a script defines: a `Shape` function, whose drawing is replayed until it has to run again.

mod reruns;

use std::rc::Rc;

use anyhow::{Context, Result, ensure};
use mlua::{Function, Table, Value as Lua};
use slotmap::SecondaryMap;

use self::reruns::Reading;
pub use self::reruns::Reruns;
use super::convert::Given;
use super::extensions::Family;
use super::runtime::Held;
use super::{Cx, args};
use crate::scene::{Command, Commands, Element, Field, Key, Kind, NodeId, Spec, Target, Type, Value, kinds};

/// Enough for lists of lists of points. A table that goes deeper counts as changed whenever it is assigned.
const MOST_COMPARED_LEVELS: usize = 4;

pub fn built_in_kind(name: &str) -> Option<&'static Kind> {
    kinds::DRAWABLE.into_iter().find(|kind| kind.name == name)
}

#[derive(Default)]
pub struct Primitives {
    nodes: SecondaryMap<NodeId, Primitive>,
    /// The functions that are running: the built-in kind that each wraps, and the table that it was given.
    running: Vec<(Option<&'static Kind>, Table)>,
}

struct Primitive {
    name: Held,
    wraps: Option<&'static Kind>,
    own: Held,
}

impl Primitives {
    pub fn forget(&mut self, id: NodeId) {
        self.nodes.remove(id);
    }
}

/// Where a primitive is used, which decides which fields the runtime takes for itself.
#[derive(Clone, Copy)]
struct Use {
    is_node: bool,
    is_in_world: bool,
    /// The built-in kind that it stands in for.
    wraps: Option<&'static Kind>,
}

impl Use {
    /// The runtime's row for a key, and whether the function is given the key too.
    fn split(self, key: &Lua) -> (Option<&'static Spec>, bool) {
        let Some(spec) = key.as_string().and_then(|name| kinds::PRIMITIVE.spec_named(&name.as_bytes())) else {
            return (None, true);
        };
        let is_in = |table: &Kind| table.spec(spec.field).is_some();
        if is_in(&kinds::NODE) && !self.is_node {
            return (None, true);
        }
        let may_be_its_own = is_in(&kinds::SOLID) && !self.is_in_world && self.wraps.is_none();
        (Some(spec), spec.field.is_style() || may_be_its_own)
    }
}

impl Cx<'_> {
    /// The function that draws a kind, unless it is the built-in one. Within its own wrapper, a name is the built-in.
    pub fn primitive(self, name: &str) -> Result<Option<Function>> {
        let is_wrapping = |kind| self.rt.primitives.borrow().running.iter().any(|(wraps, _)| *wraps == Some(kind));
        match self.added(Family::Shape, name)? {
            Some(_) if built_in_kind(name).is_some_and(is_wrapping) => Ok(None),
            None if built_in_kind(name).is_none() => self.require_extension(Family::Shape, name).map(Some),
            added => Ok(added),
        }
    }

    /// Whether a table is what a running primitive was given. It may hand that on, with fields of its own in it.
    pub fn is_handed_on(self, fields: &Lua) -> bool {
        self.rt.primitives.borrow().running.iter().any(|(_, given)| given.to_pointer() == fields.to_pointer())
    }

    /// The value that the runtime takes from a field that the function is given too. One of the wrong type is the
    /// function's alone, but a misspelt colour is still an error.
    fn shared_value(self, spec: &Spec, value: &Lua) -> Result<Option<Value>> {
        let is_color = matches!(spec.takes, Type::Color | Type::Paint) && value.is_string();
        self.field_value(spec, value).or_else(|error| if is_color { Err(error) } else { Ok(None) })
    }

    fn check_own_key(self, key: &Lua, usage: Use) -> Result<()> {
        let Some(name) = key.as_string().filter(|_| usage.is_node).map(|name| name.to_string_lossy()) else {
            return Ok(());
        };
        let is_taken = name == "parent" || self.extension(Family::Node, &name)?.is_some();
        ensure!(!is_taken, "a primitive cannot have a field '{name}': every node has a method of that name");
        Ok(())
    }

    /// The runtime's share of a primitive's fields, and the function's.
    fn divide(self, fields: &Lua, usage: Use) -> Result<(Given, Table)> {
        let mut given = Given { element: Element::new(&kinds::PRIMITIVE, self.place()), scripted: Vec::new() };
        let own = self.lua.create_table()?;
        let entries = match fields {
            Lua::Nil => vec![],
            Lua::Table(_) => args::entries(&args::table(fields)?)?,
            main => vec![(Lua::Integer(1), main.clone())],
        };
        for (key, value) in entries {
            let (spec, is_own) = usage.split(&key);
            if let Some(spec) = spec {
                given.element.set(
                    spec.field,
                    if is_own { self.shared_value(spec, &value)? } else { self.field_value(spec, &value)? },
                );
                given.scripted.extend(matches!(spec.takes, Type::Script(_)).then(|| (spec.field, value.clone())));
            }
            if is_own {
                self.check_own_key(&key, usage)?;
                let main = usage.wraps.and_then(|kind| kind.main).filter(|_| key.as_integer() == Some(1));
                let key = main.map_or(Ok(key), |main| self.lua.create_string(main.name()).map(Lua::String))?;
                own.raw_set(key, if usage.is_node { self.copy(&value)? } else { value })?;
            }
        }
        Ok((given, own))
    }

    /// What a function draws, and what it has read of the clock.
    fn run_shape(self, name: &str, shape: &Function, own: Table) -> Result<(Commands, Option<Reading>)> {
        let outer_reading = self.rt.reruns.borrow_mut().reading.take();
        self.rt.primitives.borrow_mut().running.push((built_in_kind(name), own.clone()));
        let commands = self.record_primitive(shape, own);
        self.rt.primitives.borrow_mut().running.pop();
        let reading = std::mem::replace(&mut self.rt.reruns.borrow_mut().reading, outer_reading);
        Ok((commands?, reading))
    }

    pub fn draw_primitive(self, name: &str, shape: &Function, fields: &Lua) -> Result<()> {
        let usage = Use { is_node: false, is_in_world: false, wraps: built_in_kind(name) };
        let (given, own) = self.divide(fields, usage)?;
        let (mut content, reading) = self.run_shape(name, shape, own)?;
        match reading {
            // The primitive that draws this one runs again in its place.
            Some(reading) if self.is_in_primitive() => self.note_reading(reading),
            Some(reading) if !self.is_in_passing() => {
                // The function may have changed the table that it was given.
                let (_, own) = self.divide(fields, usage)?;
                content = self.kept(vec![self.clocked_command(name, shape, own, (content, reading))?])?;
            }
            _ => {}
        }
        self.emit(Command::Draw(Rc::new(given.element.with(Field::Content, Value::Commands(content)))))
    }

    pub fn add_primitive(self, parent: NodeId, name: &str, fields: &Lua) -> Result<Table> {
        let is_in_world = self.rt.scene.borrow().world_of_children(parent).is_some();
        let wraps = built_in_kind(name);
        let (given, own) = self.divide(fields, Use { is_node: true, is_in_world, wraps })?;
        let primitive = Primitive { name: self.hold(name)?, wraps, own: self.hold(own)? };
        let face = self.add_node(parent, given)?;
        let id = self.node_id(&Lua::Table(face.clone()))?;
        self.rt.primitives.borrow_mut().nodes.insert(id, primitive);
        self.mark_changed(id).map(|()| face)
    }

    fn about<T>(self, id: NodeId, read: impl FnOnce(&Primitive) -> Result<T>) -> Result<T> {
        self.kind_of(id)?;
        read(self.rt.primitives.borrow().nodes.get(id).context("the node is not a primitive")?)
    }

    fn shape_name(self, id: NodeId) -> Result<String> {
        self.about(id, |primitive| self.held(&primitive.name))
    }

    /// The fields that a primitive's function is given.
    pub fn own_fields(self, id: NodeId) -> Result<Table> {
        self.about(id, |primitive| self.held(&primitive.own))
    }

    /// The built-in kind that a node is a primitive in place of.
    pub fn wrapped_kind(self, id: NodeId) -> Result<Option<&'static Kind>> {
        Ok(if *self.kind_of(id)? == kinds::PRIMITIVE { self.use_of(id)?.wraps } else { None })
    }

    /// What a field that was not given holds in the kind that a primitive wraps.
    pub fn wrapped_preset(self, id: NodeId, field: Field) -> Result<Option<Value>> {
        Ok(self.wrapped_kind(id)?.and_then(|kind| Element::new(kind, Default::default()).value(field)))
    }

    fn use_of(self, id: NodeId) -> Result<Use> {
        let is_in_world = self.rt.scene.borrow().world_of(id).is_some();
        Ok(Use { is_node: true, is_in_world, wraps: self.about(id, |primitive| Ok(primitive.wraps))? })
    }

    /// Whether a key is one that the node is a primitive for, and that its function is given.
    pub fn is_own_field(self, id: NodeId, key: &Lua) -> Result<bool> {
        Ok(*self.kind_of(id)? == kinds::PRIMITIVE && self.use_of(id)?.split(key).1)
    }

    /// Sets one of a primitive's own fields. It runs again if that is a change.
    pub fn store_own(self, id: NodeId, key: &Lua, value: &Lua) -> Result<()> {
        let (usage, own) = (self.use_of(id)?, self.own_fields(id)?);
        let before: Lua = own.raw_get(key)?;
        if before.is_nil() {
            self.check_own_key(key, usage)?;
        }
        if let (Some(spec), _) = usage.split(key) {
            let shared = self.shared_value(spec, value)?;
            self.rt.scene.borrow_mut().set(id, spec.field, shared)?;
        }
        let is_change = match value {
            // Primitives that hand each other equal lists have settled.
            Lua::Table(_) => !(self.is_in_primitive() && is_same_data(&before, value, MOST_COMPARED_LEVELS)),
            _ => before != *value,
        };
        if is_change {
            own.raw_set(key, self.copy(value)?)?;
            self.mark_changed(id)?;
        }
        Ok(())
    }

    pub fn assign_own(self, id: NodeId, key: &Lua, value: &Lua) -> Result<()> {
        let tweened = key_of(key)?;
        self.store_own(id, key, value).map(|()| self.take_over(Target::Node(id), &[tweened]))
    }

    /// Has every node of a kind run again, now that the kind has another function.
    pub fn redefine_shape(self, name: &str) -> Result<()> {
        let ids: Vec<NodeId> = self.rt.primitives.borrow().nodes.keys().collect();
        for id in ids {
            if self.shape_name(id)? == name {
                self.mark_changed(id)?;
            }
        }
        Ok(())
    }

    /// Runs a node's function, and returns what it has read of the clock.
    fn run_primitive(self, id: NodeId) -> Result<Option<Reading>> {
        if !self.rt.scene.borrow().contains(id) {
            return Ok(None);
        }
        let name = self.shape_name(id)?;
        // Its own copy, which it may fill in with defaults.
        let own = self.shallow_copy(&self.own_fields(id)?)?;
        let (content, reading) = self.run_shape(&name, &self.require_extension(Family::Shape, &name)?, own)?;
        let scene = &mut *self.rt.scene.borrow_mut();
        if scene.contains(id) {
            scene.set(id, Field::Content, Some(Value::Commands(content)))?;
        }
        Ok(reading)
    }
}

/// Whether two values are equal, with plain tables compared by what they hold, down to `levels` within each other.
fn is_same_data(a: &Lua, b: &Lua, levels: usize) -> bool {
    match (a, b) {
        (Lua::Table(a), Lua::Table(b)) if !a.has_metatable() && !b.has_metatable() => {
            let is_in_b = |entry: mlua::Result<(Lua, Lua)>| {
                entry.and_then(|(key, value)| Ok(is_same_data(&value, &b.raw_get(key)?, levels - 1))).unwrap_or(false)
            };
            levels > 0 && a.pairs::<Lua, Lua>().count() == b.pairs::<Lua, Lua>().count() && a.pairs().all(is_in_b)
        }
        _ => a == b,
    }
}

/// A table's key, as a tween names it.
pub fn key_of(key: &Lua) -> Result<Key> {
    match key {
        Lua::Integer(index) => Ok(Key::Index(*index)),
        _ => args::text(key).map(|name| Key::Name(Rc::new(name))).context("a key"),
    }
}
