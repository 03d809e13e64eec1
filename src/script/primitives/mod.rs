//! Kinds that a script defines: a `Shape` function, whose drawing is replayed until it has to run again.

pub mod reruns;

use std::rc::Rc;

use anyhow::{Context, Result, ensure};
use mlua::{Function, RegistryKey, Table, Value as Lua};
use slotmap::SecondaryMap;

use self::reruns::Reading;
pub use self::reruns::Reruns;
use super::convert::ParsedElement;
use super::extensions::Family;
use super::{Cx, args, convert, errors, extensions, nodes, recorder, tweening};
use crate::scene::kinds::{drawable, primitive};
use crate::scene::{Command, Commands, Element, Field, Key, Kind, NodeId, Target, Type, Value, common};

/// Enough for lists of lists of points. A table that goes deeper counts as changed whenever it is assigned.
const MOST_COMPARED_LEVELS: usize = 4;

#[derive(Default)]
pub struct Primitives {
    nodes: SecondaryMap<NodeId, Primitive>,
    /// The functions that are running: the built-in kind that each wraps, and the table that it was given.
    running: Vec<(Option<&'static Kind>, Table)>,
}

struct Primitive {
    name: RegistryKey,
    wraps: Option<&'static Kind>,
    own: RegistryKey,
}

impl Primitives {
    pub fn forget(&mut self, id: NodeId) {
        self.nodes.remove(id);
    }

    /// Whether a table is what a running primitive was given. It may pass that on, with fields of its own in it.
    pub fn is_passed_on(&self, fields: &Lua) -> bool {
        self.running.iter().any(|(_, given)| given.to_pointer() == fields.to_pointer())
    }
}

/// Where a primitive is used, which decides which fields the runtime takes for itself.
#[derive(Clone, Copy)]
struct Usage {
    is_node: bool,
    is_in_world: bool,
    /// The built-in kind that it stands in for.
    wraps: Option<&'static Kind>,
}

impl Usage {
    /// The runtime's field for a key, and whether the function is given the key too.
    fn split(self, key: &Lua) -> (Option<Field>, bool) {
        let Some(field) = key.as_string().and_then(|name| primitive::KIND.field_named(&name.as_bytes())) else {
            return (None, true);
        };
        if common::NODE.has_field(field) && !self.is_node {
            return (None, true);
        }
        let may_be_its_own = common::SOLID.has_field(field) && !self.is_in_world && self.wraps.is_none();
        (Some(field), field.is_inherited || may_be_its_own)
    }
}

/// The function that draws a kind, unless it is the built-in one. Within its own wrapper, a name is the built-in.
pub fn function_of(cx: Cx<'_>, name: &str) -> Result<Option<Function>> {
    let is_wrapping = |kind| cx.rt.primitives.borrow().running.iter().any(|(wraps, _)| *wraps == Some(kind));
    match extensions::added(cx, Family::Shape, name)? {
        Some(_) if drawable(name).is_some_and(is_wrapping) => Ok(None),
        None if drawable(name).is_none() => extensions::require(cx, Family::Shape, name).map(Some),
        added => Ok(added),
    }
}

/// The value that the runtime takes from a field that the function is given too. One of the wrong type is the
/// function's alone, but a misspelt colour is still an error.
fn shared_value(cx: Cx<'_>, field: Field, value: &Lua) -> Result<Option<Value>> {
    let is_color = matches!(field.takes, Type::Color | Type::Paint) && value.is_string();
    convert::field_value(cx, field, value).or_else(|error| if is_color { Err(error) } else { Ok(None) })
}

fn check_own_key(cx: Cx<'_>, key: &Lua, usage: Usage) -> Result<()> {
    let Some(name) = key.as_string().filter(|_| usage.is_node).map(|name| name.to_string_lossy()) else {
        return Ok(());
    };
    let is_taken = name == "parent" || extensions::find(cx, Family::Node, &name)?.is_some();
    ensure!(!is_taken, "a primitive cannot have a field '{name}': every node has a method of that name");
    Ok(())
}

/// The runtime's share of a primitive's fields, and the function's.
fn divide(cx: Cx<'_>, fields: &Lua, usage: Usage) -> Result<(ParsedElement, Table)> {
    let mut given = ParsedElement { element: Element::new(&primitive::KIND, errors::place(cx)), scripted: Vec::new() };
    let own = cx.lua.create_table()?;
    let entries = match fields {
        Lua::Nil => vec![],
        Lua::Table(_) => args::entries(&args::table(fields)?)?,
        main => vec![(Lua::Integer(1), main.clone())],
    };
    for (key, value) in entries {
        let (field, is_own) = usage.split(&key);
        if let Some(field) = field {
            given.element.set(
                field,
                if is_own { shared_value(cx, field, &value)? } else { convert::field_value(cx, field, &value)? },
            );
            if field.is_kept_by_script() {
                given.scripted.push((field, value.clone()));
            }
        }
        if is_own {
            check_own_key(cx, &key, usage)?;
            let main = usage.wraps.and_then(|kind| kind.main.first()).filter(|_| key.as_integer() == Some(1));
            let key = main.map_or(Ok(key), |main| cx.lua.create_string(main.name).map(Lua::String))?;
            own.raw_set(key, if usage.is_node { convert::deep_copy(cx, &value)? } else { value })?;
        }
    }
    Ok((given, own))
}

/// What a function draws, and what it has read of the clock.
fn run_shape(cx: Cx<'_>, name: &str, shape: &Function, own: Table) -> Result<(Commands, Option<Reading>)> {
    let outer_reading = cx.rt.reruns.borrow_mut().replace_reading(None);
    cx.rt.primitives.borrow_mut().running.push((drawable(name), own.clone()));
    let commands = recorder::record_primitive(cx, shape, own);
    cx.rt.primitives.borrow_mut().running.pop();
    let reading = cx.rt.reruns.borrow_mut().replace_reading(outer_reading);
    Ok((commands?, reading))
}

pub fn draw(cx: Cx<'_>, name: &str, shape: &Function, fields: &Lua) -> Result<()> {
    let usage = Usage { is_node: false, is_in_world: false, wraps: drawable(name) };
    let (given, own) = divide(cx, fields, usage)?;
    let (mut content, reading) = run_shape(cx, name, shape, own)?;
    match reading {
        // The primitive that draws this one runs again in its place.
        Some(reading) if cx.rt.recorder.borrow().is_in_primitive() => cx.rt.reruns.borrow_mut().note(reading),
        Some(reading) if !cx.rt.recorder.borrow().is_for_this_frame() => {
            // The function may have changed the table that it was given.
            let (_, own) = divide(cx, fields, usage)?;
            content = recorder::charged(cx, vec![reruns::clocked_command(cx, name, shape, own, (content, reading))?])?;
        }
        _ => {}
    }
    recorder::emit(cx, Command::Draw(Rc::new(given.element.with(common::CONTENT, Value::Commands(content)))))
}

pub fn add(cx: Cx<'_>, parent: NodeId, name: &str, fields: &Lua) -> Result<Table> {
    let is_in_world = cx.rt.scene.borrow().world_of_children(parent).is_some();
    let wraps = drawable(name);
    let (given, own) = divide(cx, fields, Usage { is_node: true, is_in_world, wraps })?;
    let primitive = Primitive { name: cx.store(name)?, wraps, own: cx.store(own)? };
    let proxy = nodes::add(cx, parent, given)?;
    let id = nodes::id_of(&Lua::Table(proxy.clone()))?;
    cx.rt.primitives.borrow_mut().nodes.insert(id, primitive);
    reruns::mark_changed(cx, id)?;
    Ok(proxy)
}

fn with_primitive<T>(cx: Cx<'_>, id: NodeId, read: impl FnOnce(&Primitive) -> Result<T>) -> Result<T> {
    nodes::kind_of(cx, id)?;
    read(cx.rt.primitives.borrow().nodes.get(id).context("the node is not a primitive")?)
}

fn shape_name(cx: Cx<'_>, id: NodeId) -> Result<String> {
    with_primitive(cx, id, |primitive| cx.retrieve(&primitive.name))
}

/// The fields that a primitive's function is given.
pub fn own_fields(cx: Cx<'_>, id: NodeId) -> Result<Table> {
    with_primitive(cx, id, |primitive| cx.retrieve(&primitive.own))
}

/// The built-in kind that a node is a primitive in place of.
pub fn wrapped_kind(cx: Cx<'_>, id: NodeId) -> Result<Option<&'static Kind>> {
    Ok(if *nodes::kind_of(cx, id)? == primitive::KIND { usage_of(cx, id)?.wraps } else { None })
}

/// What a field that was not given holds in the kind that a primitive wraps.
pub fn wrapped_default(cx: Cx<'_>, id: NodeId, name: &str) -> Result<Option<Value>> {
    let field = wrapped_kind(cx, id)?.and_then(|kind| kind.field_named(name.as_bytes()));
    Ok(field.and_then(Value::default_of))
}

fn usage_of(cx: Cx<'_>, id: NodeId) -> Result<Usage> {
    let is_in_world = cx.rt.scene.borrow().world_of(id).is_some();
    Ok(Usage { is_node: true, is_in_world, wraps: with_primitive(cx, id, |primitive| Ok(primitive.wraps))? })
}

/// Whether a key is one that the node is a primitive for, and that its function is given.
pub fn is_own_field(cx: Cx<'_>, id: NodeId, key: &Lua) -> Result<bool> {
    Ok(*nodes::kind_of(cx, id)? == primitive::KIND && usage_of(cx, id)?.split(key).1)
}

/// Sets one of a primitive's own fields. It runs again if that is a change.
pub fn store_own(cx: Cx<'_>, id: NodeId, key: &Lua, value: &Lua) -> Result<()> {
    let usage = usage_of(cx, id)?;
    let own = own_fields(cx, id)?;
    let before: Lua = own.raw_get(key)?;
    if before.is_nil() {
        check_own_key(cx, key, usage)?;
    }
    if let (Some(field), _) = usage.split(key) {
        let shared = shared_value(cx, field, value)?;
        cx.rt.scene.borrow_mut().set(id, field, shared)?;
    }
    let is_change = match value {
        // Primitives that hand each other equal lists have settled.
        Lua::Table(_) if cx.rt.recorder.borrow().is_in_primitive() => {
            !is_same_data(&before, value, MOST_COMPARED_LEVELS)
        }
        Lua::Table(_) => true,
        _ => before != *value,
    };
    if is_change {
        own.raw_set(key, convert::deep_copy(cx, value)?)?;
        reruns::mark_changed(cx, id)?;
    }
    Ok(())
}

pub fn assign_own(cx: Cx<'_>, id: NodeId, key: &Lua, value: &Lua) -> Result<()> {
    let tweened = key_of(key)?;
    store_own(cx, id, key, value)?;
    tweening::take_over(cx, Target::Node(id), &[tweened]);
    Ok(())
}

/// Has every node of a kind run again, now that the kind has another function.
pub fn redefine(cx: Cx<'_>, name: &str) -> Result<()> {
    let ids: Vec<NodeId> = cx.rt.primitives.borrow().nodes.keys().collect();
    for id in ids {
        if shape_name(cx, id)? == name {
            reruns::mark_changed(cx, id)?;
        }
    }
    Ok(())
}

/// Runs a node's function, and returns what it has read of the clock.
fn run_node(cx: Cx<'_>, id: NodeId) -> Result<Option<Reading>> {
    if !cx.rt.scene.borrow().contains(id) {
        return Ok(None);
    }
    let name = shape_name(cx, id)?;
    // Its own copy, which it may fill in with defaults.
    let own = convert::shallow_copy(cx, &own_fields(cx, id)?)?;
    let (content, reading) = run_shape(cx, &name, &extensions::require(cx, Family::Shape, &name)?, own)?;
    let scene = &mut *cx.rt.scene.borrow_mut();
    if scene.contains(id) {
        scene.set(id, common::CONTENT, Some(Value::Commands(content)))?;
    }
    Ok(reading)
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
