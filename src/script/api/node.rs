//! Nodes: their fields, their methods, and `layers`.

use anyhow::{Result, bail, ensure};
use kurbo::Point;
use mlua::{Function, IntoLua, Table, Value as Lua};
use smallvec::SmallVec;

use super::{Image, Members};
use crate::diagnostic::{choose, unknown};
use crate::display::{Item, Sprite};
use crate::pixels::{self, Area, Color, Surface, check_size};
use crate::render::render_area;
use crate::scene::{Extent, Field, LAYERS, NodeId, Role, Target, Value};
use crate::script::convert::number_to_lua;
use crate::script::extensions::Family;
use crate::script::lua_ffi::{FastCall, with_fast_path};
use crate::script::primitives::built_in_kind;
use crate::script::{
    Args, Cx, args, calls, convert, emitting, extensions, memory, node_in, nodes, notices, primitives, tweening,
};
use crate::text::Unit;

/// The methods that only one kind has.
const OWN_METHODS: [(Role, &str); 6] = [
    (Role::Batch, "add"),
    (Role::Batch, "set"),
    (Role::Batch, "clear"),
    (Role::Text, "split"),
    (Role::Particles, "burst"),
    (Role::World, "project"),
];

pub fn install(cx: Cx<'_>) -> Result<()> {
    let internals = &cx.rt.internals;
    let metatable = cx.lua.create_table()?;
    let fast = |call, ordinary| with_fast_path(cx.lua, cx.rt, call, ordinary);
    metatable.raw_set(
        "__index",
        fast(FastCall::Get, calls::api_function(cx, "", |cx, a| index(cx, a.get(0), a.get(1)))?)?,
    )?;
    metatable.raw_set("__newindex", fast(FastCall::Set, calls::api_function(cx, "", |cx, a| assign(cx, &a))?)?)?;
    metatable.raw_set("__tostring", calls::api_function(cx, "", |cx, a| label(cx, nodes::id_of(a.get(0))?))?)?;
    let names = calls::api_function(cx, "", |cx, a| field_names(cx, nodes::live_id(cx, a.get(0))?))?;
    metatable.raw_set("__pairs", cx.internal::<Function>("pairs_by")?.call::<Function>(names)?)?;
    metatable.raw_set("__metatable", "node")?;
    internals.raw_set("node_metatable", metatable)?;
    internals.raw_set("constructors", cx.lua.create_table()?)?;
    install_common_methods(cx)?;
    internals.raw_set("own_methods", own_methods(cx)?)?;

    let layers = Members::new(cx, "layers.")?;
    let ids = cx.rt.scene.borrow().layers;
    LAYERS
        .into_iter()
        .zip(ids)
        .try_for_each(|(name, id)| anyhow::Ok(layers.table.raw_set(name, nodes::proxy(cx, id)?)?))?;
    layers.publish()
}

fn label(cx: Cx<'_>, id: NodeId) -> Result<String> {
    let scene = cx.rt.scene.borrow();
    let Ok(node) = scene.node(id) else { return Ok("a removed node".into()) };
    let kind = node.element.kind.name;
    let name = node.element.text(Field::Name);
    Ok(if name.is_empty() { format!("{kind} #{}", node.serial) } else { format!("{kind} '{name}'") })
}

fn field_names(cx: Cx<'_>, id: NodeId) -> Result<Vec<String>> {
    let kind = nodes::kind_of(cx, id)?;
    let own_methods = OWN_METHODS.iter().filter(|(role, _)| *role == kind.role).map(|(_, name)| *name);
    Ok(kind.field_names().chain(own_methods).chain(["parent"]).map(String::from).collect())
}

pub(super) fn index(cx: Cx<'_>, proxy: &Lua, key: &Lua) -> Result<Lua> {
    let id = nodes::id_of(proxy)?;
    let name = args::text(key).unwrap_or_default();
    let method = || Ok::<_, anyhow::Error>(extensions::find(cx, Family::Node, &name)?.map(Lua::Function));
    let kind = match (nodes::kind_of(cx, id), name.as_str(), proxy.as_table()) {
        (Ok(kind), ..) => kind,
        (_, "parent", _) => return Ok(Lua::Nil),
        (_, "data", Some(proxy)) => return Ok(nodes::lua_fields(cx, proxy)?.raw_get("data")?),
        (Err(removed), ..) => return method()?.ok_or(removed),
    };
    let holds_nodes = matches!(kind.role, Role::Group | Role::World);
    if holds_nodes && (built_in_kind(&name).is_some() || extensions::added(cx, Family::Shape, &name)?.is_some()) {
        return constructor(cx, name).map(Lua::Function);
    }
    if primitives::is_own_field(cx, id, key)? {
        let own: Lua = primitives::own_fields(cx, id)?.raw_get(key)?;
        if !own.is_nil() {
            return convert::deep_copy(cx, &own);
        }
    }
    if let Some(spec) = kind.spec_named(name.as_bytes()) {
        return nodes::get_field(cx, id, spec);
    }
    if OWN_METHODS.contains(&(kind.role, &name)) {
        return Ok(cx.internal::<Table>("own_methods")?.raw_get(name)?);
    }
    if name == "parent" {
        let parent = cx.rt.scene.borrow().find(id, "..")?;
        return Ok(parent.map(|parent| nodes::proxy(cx, parent)).transpose()?.into_lua(cx.lua)?);
    }
    match method()? {
        Some(method) => Ok(method),
        None if kind.role == Role::Primitive => wrapped_member(cx, id, &name),
        None if !key.is_string() => Ok(Lua::Nil),
        None if built_in_kind(&name).is_some() => bail!("a {} cannot hold nodes; a group can", kind.name),
        None => {
            let kinds = if holds_nodes { extensions::names(cx, Family::Shape)? } else { vec![] };
            let what = if holds_nodes { "kind, field or method" } else { "field or method" };
            Err(unknown(what, &name, [kinds, field_names(cx, id)?, extensions::names(cx, Family::Node)?].concat()))
        }
    }
}

/// What a primitive has of the built-in kind that it wraps, if it wraps one: the presets, but not the methods.
fn wrapped_member(cx: Cx<'_>, id: NodeId, name: &str) -> Result<Lua> {
    let Some(kind) = primitives::wrapped_kind(cx, id)? else { return Ok(Lua::Nil) };
    let makes_child = matches!(kind.role, Role::Group | Role::World) && built_in_kind(name).is_some();
    ensure!(
        !makes_child && !OWN_METHODS.contains(&(kind.role, name)),
        "Shape.{} has been replaced, so this node is a primitive, and has no method '{name}'",
        kind.name
    );
    let preset = Field::named(name.as_bytes()).map_or(Ok(None), |field| primitives::wrapped_preset(cx, id, field))?;
    preset.map_or(Ok(Lua::Nil), |preset| convert::to_lua(cx, &preset))
}

fn assign(cx: Cx<'_>, a: &Args) -> Result<()> {
    let id = nodes::live_id(cx, a.get(0))?;
    let key = a.get(1);
    let value = a.get(2);
    ensure!(key.as_string().is_none_or(|key| key != "parent"), "'parent' cannot be set; use node:move_to(group)");
    if primitives::is_own_field(cx, id, key)? {
        primitives::assign_own(cx, id, key, value)
    } else {
        nodes::assign(cx, id, convert::spec(nodes::kind_of(cx, id)?, key)?, value)
    }
}

/// `group:K`.
fn constructor(cx: Cx<'_>, name: String) -> Result<Function> {
    let known: Table = cx.internal("constructors")?;
    if let Some(constructor) = known.raw_get(&*name)? {
        return Ok(constructor);
    }
    let kind = name.clone();
    let constructor = calls::api_function(cx, &name, move |cx, a| {
        let parent = nodes::this(cx, &a)?;
        let fields = a.fields(1)?;
        match (built_in_kind(&kind), primitives::function_of(cx, &kind)?) {
            (Some(kind), None) => nodes::add(cx, parent, convert::element(cx, kind, fields, false)?),
            _ => primitives::add(cx, parent, &kind, fields),
        }
    })?;
    known.raw_set(name, &constructor)?;
    Ok(constructor)
}

pub(super) fn numbers(numbers: impl IntoIterator<Item = f64>) -> mlua::MultiValue {
    numbers.into_iter().map(number_to_lua).collect()
}

pub(super) fn extent_numbers(extent: Extent) -> mlua::MultiValue {
    match extent {
        Extent::Flat(rect) => numbers([rect.x0, rect.y0, rect.width(), rect.height()]),
        Extent::Solid(least, most) => {
            numbers([least, most - least].into_iter().flat_map(|triple| triple.to_array()).map(f64::from))
        }
    }
}

fn point_in(a: &Args) -> Result<[f64; 3]> {
    let [x, y, z] = [(1, "x"), (2, "y"), (3, "z")].map(|(index, name)| a.optional(index, name, args::number));
    Ok([x?, y?, z?].map(Option::unwrap_or_default))
}

/// The node that is asked about, once everything that places it is up to date.
fn asked(cx: Cx<'_>, a: &Args) -> Result<NodeId> {
    let nodes: SmallVec<[_; 2]> = a.0.iter().filter_map(node_in).collect();
    nodes::catch_up_for(cx, &nodes).and_then(|()| nodes::this(cx, a))
}

fn point_numbers(point: Option<Point>) -> mlua::MultiValue {
    point.map_or_else(|| [Lua::Nil].into_iter().collect(), |point| numbers([point.x, point.y]))
}

fn install_common_methods(cx: Cx<'_>) -> Result<()> {
    let node = Members::of(cx, "node:", cx.rt.extensions.built_ins(Family::Node).clone());
    node.add("children", |cx, a| {
        let id = asked(cx, &a)?;
        let children = cx.rt.scene.borrow().children(id).map(|children| children.clone());
        nodes::proxies(cx, &children.unwrap_or_default())
    })?;
    node.add("find", |cx, a| {
        let found = cx.rt.scene.borrow().find(nodes::this(cx, &a)?, &a.read(1, "path", args::text)?)?;
        found.map(|id| nodes::proxy(cx, id)).transpose()
    })?;
    node.add("move_to", |cx, a| {
        let id = nodes::this(cx, &a)?;
        let group = a.read(1, "group", |group| nodes::live_id(cx, group))?;
        cx.rt.scene.borrow_mut().move_to(id, group).map(|()| a.get(0).clone())
    })?;
    node.add("remove", |cx, a| nodes::remove(cx, node_in(a.get(0)).map_or_else(|| nodes::this(cx, &a), Ok)?))?;
    node.add("bounds", |cx, a| {
        let id = asked(cx, &a)?;
        let space = a.optional(1, "space", |space| nodes::live_id(cx, space))?;
        notices::query_scene(cx, |scene| scene.bounds(id, space)).map(extent_numbers)
    })?;
    node.add("point", |cx, a| {
        let id = asked(cx, &a)?;
        let point = point_in(&a)?;
        notices::query_scene(cx, |scene| scene.point(id, point)).map(point_numbers)
    })?;
    node.add("hit", |cx, a| {
        let id = asked(cx, &a)?;
        let point = Point::new(a.read(1, "x", args::number)?, a.read(2, "y", args::number)?);
        notices::query_scene(cx, |scene| scene.hit(id, point, &|items, area| render(cx, items, area)))
    })?;
    node.add("snapshot", |cx, a| {
        let id = asked(cx, &a)?;
        let (items, area) = notices::query_scene(cx, |scene| scene.snapshot(id))?;
        Image::adopt(cx, pixels::Image::from_owned_surface(render(cx, &items, area)?))
    })
}

fn render(cx: Cx<'_>, items: &[Item], area: Area) -> Result<Surface> {
    check_size(area.width().into(), area.height().into())?;
    let mut items = items.to_vec();
    let _textures = convert::load_textures(cx, &mut items, area)?;
    memory::make_room(cx, area.pixel_count() as usize * 4)?;
    Ok(render_area(&items, area))
}

fn own_methods(cx: Cx<'_>) -> Result<Table> {
    let own = Members::new(cx, "node:")?;
    own.add("add", |cx, a| {
        let id = nodes::this(cx, &a)?;
        let item = batch_item(
            cx,
            id,
            &a,
            1,
            Sprite { x: 0.0, y: 0.0, degrees: 0.0, scale: 1.0, cell: 0, tint: Color::WHITE },
        )?;
        cx.rt.scene.borrow_mut().batch_mut(id, 1).map(|items| {
            items.push(item);
            items.len()
        })
    })?;
    own.add("set", |cx, a| {
        let id = nodes::this(cx, &a)?;
        let count = cx.rt.scene.borrow_mut().batch_mut(id, 0)?.len();
        let index = a.read(1, "index", args::whole(1, count as i64))? as usize - 1;
        let before = cx.rt.scene.borrow_mut().batch_mut(id, 0)?[index];
        let item = batch_item(cx, id, &a, 2, before)?;
        cx.rt.scene.borrow_mut().batch_mut(id, 0).map(|items| items[index] = item)
    })?;
    own.add("clear", |cx, a| {
        nodes::this(cx, &a).and_then(|id| cx.rt.scene.borrow_mut().batch_mut(id, 0).map(Vec::clear))
    })?;
    own.add("split", |cx, a| {
        let units = [("letters", Unit::Letters), ("words", Unit::Words), ("lines", Unit::Lines)];
        let id = asked(cx, &a)?;
        let unit = a.optional(1, "unit", |unit| choose("mode", &args::text(unit)?, &units))?;
        ensure!(nodes::kind_of(cx, id)?.role == Role::Text, "only text can be split");
        nodes::unsplit(cx, id)?;
        let pieces = cx.rt.scene.borrow_mut().split(id, unit.unwrap_or(Unit::Letters));
        notices::report_omissions(cx)?;
        nodes::proxies(cx, &pieces?)
    })?;
    own.add("burst", |cx, a| {
        let id = nodes::this(cx, &a)?;
        let count = a.read(1, "count", args::within(0.0, Value::MAX_NUMBER))?;
        emitting::before_change(cx, Target::Node(id))?;
        tweening::catch_up_node(cx, id).and_then(|()| cx.rt.scene.borrow_mut().burst(id, count))
    })?;
    own.add("project", |cx, a| {
        let id = asked(cx, &a)?;
        let point = point_in(&a)?;
        notices::query_scene(cx, |scene| scene.project(id, point)).map(point_numbers)
    })?;
    Ok(own.table)
}

/// `x, y[, rotation, scale, cell]`, from argument `first` on. What is left out stays as it is in `item`.
fn batch_item(cx: Cx<'_>, id: NodeId, a: &Args, first: usize, item: Sprite) -> Result<Sprite> {
    let optional = |offset, name, kept: f32| {
        a.optional(first + offset, name, args::number).map(|given| given.map_or(kept, |n| n as f32))
    };
    let cell =
        a.optional(first + 4, "cell", |cell| match cx.rt.scene.borrow().node(id)?.element.get(Field::Sheet) {
            Some(Value::Sheet(sheet)) => sheet.index(args::number(cell)?),
            _ => {
                args::whole(1, 1)(cell).map(|_| 0).map_err(|_| anyhow::anyhow!("this batch has an image, not a sheet"))
            }
        })?;
    Ok(Sprite {
        x: a.read(first, "x", args::number)? as f32,
        y: a.read(first + 1, "y", args::number)? as f32,
        degrees: optional(2, "rotation", item.degrees)?,
        scale: optional(3, "scale", item.scale)?,
        cell: cell.map_or(item.cell, |cell| cell as u32),
        ..item
    })
}
