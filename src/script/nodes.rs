//! Nodes as scripts see them: making them, reading and setting their fields, and removing them.
//!
//! A node's proxy is an empty table with its id under a private key. What the scene cannot hold, being Lua values,
//! is in a second table under another.

use anyhow::{Context, Result, ensure};
use mlua::{LightUserData, RegistryKey, Table, Value as Lua};
use slotmap::{Key as _, KeyData, SecondaryMap};

use super::convert::ParsedElement;
use super::lua_ffi::{node_key, placer};
use super::primitives::reruns;
use super::runtime::Runtime;
use super::{Cx, args, convert, emitting, jobs, tweening};
use crate::scene::{Field, Key, Kind, NodeId, Role, Spec, Target, Type, Value};

static LUA_FIELDS_KEY: u8 = 0;

/// The table that stands for each node that the script has seen.
#[derive(Default)]
pub struct Proxies(SecondaryMap<NodeId, RegistryKey>);

pub fn id_in(table: &Table) -> Option<NodeId> {
    let bits = table.has_metatable().then(|| table.raw_get::<Option<i64>>(node_key()).ok())??;
    Some(KeyData::from_ffi(bits? as u64).into())
}

pub fn node_in(value: &Lua) -> Option<NodeId> {
    value.as_table().and_then(id_in)
}

impl Runtime {
    /// A number that a node has of its own, unless reading it takes more than that.
    #[inline]
    pub(super) fn plain_number(&self, id: NodeId, field: Field) -> Option<f64> {
        let now = self.clock.get().seconds();
        let tweens = self.tweens.try_borrow().ok()?;
        let scene = &mut *self.scene.try_borrow_mut().ok()?;
        if tweens.is_moving(id) && self.applied_times.native.begin_some(now) {
            tweens.apply_to(id, now, scene).ok()?;
        }
        let element = &scene.node(id).ok()?.element;
        let is_shadowed =
            matches!(element.kind.role, Role::Group | Role::World | Role::Primitive) && !field.only_places();
        element.maybe_number(field).filter(|_| !is_shadowed)
    }

    /// Sets a field that takes any number, unless that takes more than storing it.
    #[inline]
    pub(super) fn set_plain_number(&self, id: NodeId, field: Field, number: f64) -> Option<()> {
        if self.tweens.try_borrow().ok()?.is_moving(id) {
            return None;
        }
        let mut scene = self.scene.try_borrow_mut().ok()?;
        let kind = scene.node(id).ok()?.element.kind;
        let is_plain = match kind.role {
            Role::Primitive => matches!(field, Field::X | Field::Y | Field::Rotation | Field::Scale | Field::Opacity),
            Role::Sprite | Role::Surface | Role::Text => field.only_places(),
            Role::Particles => false,
            _ => true,
        };
        if !is_plain || !matches!(kind.spec(field)?.takes, Type::Number) {
            return None;
        }
        scene.set(id, field, Some(Value::Number(number))).ok()
    }
}

/// The id in a node's proxy, even if the node has been removed.
pub fn id_of(value: &Lua) -> Result<NodeId> {
    node_in(value).ok_or_else(|| args::expected("a node", value))
}

/// The id of a node that is still there.
pub fn live_id(cx: Cx<'_>, value: &Lua) -> Result<NodeId> {
    let id = id_of(value)?;
    kind_of(cx, id).map(|_| id)
}

pub fn kind_of(cx: Cx<'_>, id: NodeId) -> Result<&'static Kind> {
    Ok(cx.rt.scene.borrow().node(id)?.element.kind)
}

pub fn proxy(cx: Cx<'_>, id: NodeId) -> Result<Table> {
    if let Some(known) = cx.rt.proxies.borrow().0.get(id) {
        return Ok(cx.lua.registry_value(known)?);
    }
    let proxy = cx.lua.create_table_with_capacity(0, 1)?;
    if kind_of(cx, id)?.role == Role::Batch {
        // Found without a call, since it may be used thousands of times a frame.
        let ordinary = cx.internal::<Table>("own_methods")?.raw_get("set")?;
        proxy.raw_set("set", placer(cx.lua, cx.rt, id, &proxy, ordinary)?)?;
    }
    make_proxy(cx, id, &proxy, cx.internal("node_metatable")?)?;
    Ok(proxy)
}

pub fn make_proxy(cx: Cx<'_>, id: NodeId, proxy: &Table, metatable: Table) -> Result<()> {
    proxy.raw_set(node_key(), id.data().as_ffi() as i64)?;
    proxy.set_metatable(Some(metatable))?;
    let key = cx.store(proxy)?;
    cx.rt.proxies.borrow_mut().0.insert(id, key);
    Ok(())
}

pub fn proxies(cx: Cx<'_>, ids: &[NodeId]) -> Result<Table> {
    convert::list_of(cx, ids.iter().map(|&id| proxy(cx, id)))
}

/// The Lua values that belong to a node.
pub fn lua_fields(cx: Cx<'_>, proxy: &Table) -> Result<Table> {
    let key = LightUserData((&raw const LUA_FIELDS_KEY).cast_mut().cast());
    if !proxy.raw_get::<Lua>(key)?.is_table() {
        proxy.raw_set(key, cx.lua.create_table()?)?;
    }
    Ok(proxy.raw_get(key)?)
}

pub fn add(cx: Cx<'_>, parent: NodeId, parsed: ParsedElement) -> Result<Table> {
    let id = cx.rt.scene.borrow_mut().add(parent, parsed.element)?;
    let proxy = proxy(cx, id)?;
    for (field, value) in parsed.scripted {
        lua_fields(cx, &proxy)?.raw_set(field.name(), value)?;
    }
    if kind_of(cx, id)?.role == Role::Sprite {
        jobs::await_sprite(cx, id)?;
    }
    Ok(proxy)
}

pub fn get_field(cx: Cx<'_>, id: NodeId, spec: &Spec) -> Result<Lua> {
    if let Type::Script(_) = spec.takes {
        return Ok(lua_fields(cx, &proxy(cx, id)?)?.raw_get(spec.field.name())?);
    }
    let lens = cx.rt.scene.borrow().lens(id).filter(|_| spec.field == Field::Camera);
    if let Some(lens) = lens {
        return proxy(cx, lens).map(Lua::Table);
    }
    tweening::catch_up_node(cx, id)?;
    let value = cx.rt.scene.borrow().get(id, spec.field)?;
    value.map_or(Ok(Lua::Nil), |value| convert::to_lua(cx, &value))
}

/// Sets a field as an assignment does: it is taken from any tween that has it.
pub fn assign(cx: Cx<'_>, id: NodeId, spec: &Spec, given: &Lua) -> Result<()> {
    let field = spec.field;
    let value = convert::field_value(cx, spec, given)?;
    let lens = cx.rt.scene.borrow().lens(id).filter(|_| field == Field::Camera);
    if let Some(lens) = lens {
        return assign_record(cx, lens, value.as_ref());
    }
    if let Type::Script(_) = spec.takes {
        ensure!(field != Field::Fn || !given.is_nil(), "surface needs 'fn'");
        lua_fields(cx, &proxy(cx, id)?)?.raw_set(field.name(), given)?;
        return if field == Field::Fn { bend_surface(cx, id) } else { Ok(()) };
    }
    let set =
        || set_field(cx, id, field, value).map(|()| tweening::take_over(cx, Target::Node(id), &[Key::Field(field)]));
    if kind_of(cx, id)?.role == Role::Particles { emitting::change(cx, id, set) } else { set() }
}

/// Gives a camera these fields, and no others.
pub fn assign_record(cx: Cx<'_>, id: NodeId, record: Option<&Value>) -> Result<()> {
    for spec in kind_of(cx, id)?.specs() {
        let value = if let Some(Value::Record(record)) = record { record.get(spec.field).cloned() } else { None };
        set_field(cx, id, spec.field, value)?;
        tweening::take_over(cx, Target::Node(id), &[Key::Field(spec.field)]);
    }
    Ok(())
}

/// Sets a field, and does what follows from that outside the scene.
pub fn set_field(cx: Cx<'_>, id: NodeId, field: Field, value: Option<Value>) -> Result<()> {
    let role = kind_of(cx, id)?.role;
    let is_new_text = field == Field::Text && cx.rt.scene.borrow().node(id)?.element.get(field) != value.as_ref();
    cx.rt.scene.borrow_mut().set(id, field, value)?;
    match role {
        Role::Text if is_new_text => unsplit(cx, id),
        Role::Sprite if !field.only_places() => jobs::await_sprite(cx, id),
        Role::Surface if field == Field::Steps => bend_surface(cx, id),
        _ => Ok(()),
    }
}

fn bend_surface(cx: Cx<'_>, id: NodeId) -> Result<()> {
    let steps = cx.rt.scene.borrow().node(id)?.element.tuple(Field::Steps);
    let mesh = convert::surface(cx, &lua_fields(cx, &proxy(cx, id)?)?.raw_get(Field::Fn.name())?, steps)?;
    cx.rt.scene.borrow_mut().set(id, Field::Derived, Some(mesh))
}

/// Removing a node twice does no harm.
pub fn remove(cx: Cx<'_>, id: NodeId) -> Result<()> {
    if !cx.rt.scene.borrow().contains(id) {
        return Ok(());
    }
    let removed = cx.rt.scene.borrow_mut().remove(id)?;
    forget(cx, &removed)
}

pub fn unsplit(cx: Cx<'_>, id: NodeId) -> Result<()> {
    let removed = cx.rt.scene.borrow_mut().unsplit(id)?;
    forget(cx, &removed)
}

fn forget(cx: Cx<'_>, removed: &[NodeId]) -> Result<()> {
    for &id in removed {
        cx.rt.proxies.borrow_mut().0.remove(id);
        cx.rt.primitives.borrow_mut().forget(id);
        tweening::drop_all_of(cx, id);
        jobs::cancel_owned_by(cx, id)?;
    }
    Ok(())
}

/// The node that a method was called on.
pub fn this(cx: Cx<'_>, arguments: &super::Args) -> Result<NodeId> {
    let id = node_in(arguments.get(0)).context("call it with a colon, not a dot")?;
    kind_of(cx, id).map(|_| id)
}

/// Brings everything that shapes the picture up to the present, before a script asks about it.
pub fn catch_up(cx: Cx<'_>) -> Result<()> {
    catch_up_for(cx, &[])
}

/// The same, where it is known which nodes are asked about.
pub fn catch_up_for(cx: Cx<'_>, nodes: &[NodeId]) -> Result<()> {
    emitting::run_all(cx)?;
    tweening::apply_native(cx)?;
    reruns::run_for(cx, nodes)
}
