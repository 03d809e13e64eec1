//! Nodes: their fields, their methods, and `layers`.

use anyhow::{Result, bail, ensure};
use kurbo::Point;
use mlua::{Function, IntoLua, Table, Value as Lua};
use smallvec::SmallVec;

use super::Image;
use crate::diagnostic::{choose, unknown};
use crate::display::{Item, Sprite};
use crate::pixels::{self, Area, Color, Surface, check_size};
use crate::render::render_area;
use crate::scene::{Extent, Field, LAYERS, NodeId, Role, Target, Value};
use crate::script::convert::number_to_lua;
use crate::script::extensions::Family;
use crate::script::lua_ffi::{FastCall, with_fast_path};
use crate::script::primitives::built_in_kind;
use crate::script::{Args, Cx, args, node_in};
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
    let (library, metatable) = (cx.shared_table()?, cx.lua.create_table()?);
    let fast = |call, ordinary| with_fast_path(cx.lua, cx.rt, call, ordinary);
    metatable.raw_set("__index", fast(FastCall::Get, cx.function("", |cx, a| index(cx, a.get(0), a.get(1)))?)?)?;
    metatable.raw_set("__newindex", fast(FastCall::Set, cx.function("", |cx, a| assign(cx, &a))?)?)?;
    metatable.raw_set("__tostring", cx.function("", |cx, a| label(cx, cx.node_id(a.get(0))?))?)?;
    let names = cx.function("", |cx, a| field_names(cx, cx.node(a.get(0))?))?;
    metatable.raw_set("__pairs", cx.library::<Function>("pairs_by")?.call::<Function>(names)?)?;
    metatable.raw_set("__metatable", "node")?;
    library.raw_set("node_metatable", metatable)?;
    library.raw_set("constructors", cx.lua.create_table()?)?;
    install_common_methods(cx)?;
    library.raw_set("own_methods", own_methods(cx)?)?;

    let (layers, ids) = (cx.members("layers.")?, cx.rt.scene.borrow().layers);
    LAYERS.into_iter().zip(ids).try_for_each(|(name, id)| anyhow::Ok(layers.table.raw_set(name, cx.face(id)?)?))?;
    layers.publish()
}

fn label(cx: Cx<'_>, id: NodeId) -> Result<String> {
    let scene = cx.rt.scene.borrow();
    let Ok(node) = scene.node(id) else { return Ok("a removed node".into()) };
    let (kind, name) = (node.element.kind.name, node.element.text(Field::Name));
    Ok(if name.is_empty() { format!("{kind} #{}", node.serial) } else { format!("{kind} '{name}'") })
}

fn field_names(cx: Cx<'_>, id: NodeId) -> Result<Vec<String>> {
    let kind = cx.kind_of(id)?;
    let own_methods = OWN_METHODS.iter().filter(|(role, _)| *role == kind.role).map(|(_, name)| *name);
    Ok(kind.field_names().chain(own_methods).chain(["parent"]).map(String::from).collect())
}

pub(super) fn index(cx: Cx<'_>, face: &Lua, key: &Lua) -> Result<Lua> {
    let (id, name) = (cx.node_id(face)?, args::text(key).unwrap_or_default());
    let method = || Ok::<_, anyhow::Error>(cx.extension(Family::Node, &name)?.map(Lua::Function));
    let kind = match (cx.kind_of(id), name.as_str(), face.as_table()) {
        (Ok(kind), ..) => kind,
        (_, "parent", _) => return Ok(Lua::Nil),
        (_, "data", Some(face)) => return Ok(cx.side(face)?.raw_get("data")?),
        (Err(removed), ..) => return method()?.ok_or(removed),
    };
    let holds_nodes = matches!(kind.role, Role::Group | Role::World);
    if holds_nodes && (built_in_kind(&name).is_some() || cx.added(Family::Shape, &name)?.is_some()) {
        return constructor(cx, name).map(Lua::Function);
    }
    if cx.is_own_field(id, key)? {
        let own: Lua = cx.own_fields(id)?.raw_get(key)?;
        if !own.is_nil() {
            return cx.copy(&own);
        }
    }
    if let Some(spec) = kind.spec_named(name.as_bytes()) {
        return cx.get_field(id, spec);
    }
    if OWN_METHODS.contains(&(kind.role, &name)) {
        return Ok(cx.library::<Table>("own_methods")?.raw_get(name)?);
    }
    if name == "parent" {
        let parent = cx.rt.scene.borrow().find(id, "..")?;
        return Ok(parent.map(|parent| cx.face(parent)).transpose()?.into_lua(cx.lua)?);
    }
    match method()? {
        Some(method) => Ok(method),
        None if kind.role == Role::Primitive => wrapped_member(cx, id, &name),
        None if !key.is_string() => Ok(Lua::Nil),
        None if built_in_kind(&name).is_some() => bail!("a {} cannot hold nodes; a group can", kind.name),
        None => {
            let kinds = if holds_nodes { cx.extension_names(Family::Shape)? } else { vec![] };
            let what = if holds_nodes { "kind, field or method" } else { "field or method" };
            Err(unknown(what, &name, [kinds, field_names(cx, id)?, cx.extension_names(Family::Node)?].concat()))
        }
    }
}

/// What a primitive has of the built-in kind that it wraps, if it wraps one: the presets, but not the methods.
fn wrapped_member(cx: Cx<'_>, id: NodeId, name: &str) -> Result<Lua> {
    let Some(kind) = cx.wrapped_kind(id)? else { return Ok(Lua::Nil) };
    let makes_child = matches!(kind.role, Role::Group | Role::World) && built_in_kind(name).is_some();
    ensure!(
        !makes_child && !OWN_METHODS.contains(&(kind.role, name)),
        "Shape.{} has been replaced, so this node is a primitive, and has no method '{name}'",
        kind.name
    );
    let preset = Field::named(name.as_bytes()).map_or(Ok(None), |field| cx.wrapped_preset(id, field))?;
    preset.map_or(Ok(Lua::Nil), |preset| cx.show(&preset))
}

fn assign(cx: Cx<'_>, a: &Args) -> Result<()> {
    let (id, key, value) = (cx.node(a.get(0))?, a.get(1), a.get(2));
    ensure!(key.as_string().is_none_or(|key| key != "parent"), "'parent' cannot be set; use node:move_to(group)");
    if cx.is_own_field(id, key)? {
        cx.assign_own(id, key, value)
    } else {
        cx.assign(id, cx.spec(cx.kind_of(id)?, key)?, value)
    }
}

/// `group:K`.
fn constructor(cx: Cx<'_>, name: String) -> Result<Function> {
    let known: Table = cx.library("constructors")?;
    if let Some(constructor) = known.raw_get(&*name)? {
        return Ok(constructor);
    }
    let kind = name.clone();
    let constructor = cx.function(&name, move |cx, a| {
        let (parent, fields) = (cx.this_node(&a)?, a.fields(1)?);
        match built_in_kind(&kind).zip(cx.primitive(&kind)?.is_none().then_some(())) {
            Some((kind, ())) => cx.add_node(parent, cx.given(kind, fields, false)?),
            None => cx.add_primitive(parent, &kind, fields),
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
    cx.catch_up_for(&nodes).and_then(|()| cx.this_node(a))
}

fn point_numbers(point: Option<Point>) -> mlua::MultiValue {
    point.map_or_else(|| [Lua::Nil].into_iter().collect(), |point| numbers([point.x, point.y]))
}

fn install_common_methods(cx: Cx<'_>) -> Result<()> {
    let node = cx.members_of("node:", cx.built_ins(Family::Node)?.clone());
    node.add("children", |cx, a| {
        let id = asked(cx, &a)?;
        let children = cx.rt.scene.borrow().children(id).map(|children| children.clone());
        cx.faces(&children.unwrap_or_default())
    })?;
    node.add("find", |cx, a| {
        let found = cx.rt.scene.borrow().find(cx.this_node(&a)?, &a.read(1, "path", args::text)?)?;
        found.map(|id| cx.face(id)).transpose()
    })?;
    node.add("move_to", |cx, a| {
        let (id, group) = (cx.this_node(&a)?, a.read(1, "group", |group| cx.node(group))?);
        cx.rt.scene.borrow_mut().move_to(id, group).map(|()| a.get(0).clone())
    })?;
    node.add("remove", |cx, a| cx.remove_node(node_in(a.get(0)).map_or_else(|| cx.this_node(&a), Ok)?))?;
    node.add("bounds", |cx, a| {
        let (id, space) = (asked(cx, &a)?, a.optional(1, "space", |space| cx.node(space))?);
        cx.survey(|scene| scene.bounds(id, space)).map(extent_numbers)
    })?;
    node.add("point", |cx, a| {
        let (id, point) = (asked(cx, &a)?, point_in(&a)?);
        cx.survey(|scene| scene.point(id, point)).map(point_numbers)
    })?;
    node.add("hit", |cx, a| {
        let (id, point) = (asked(cx, &a)?, Point::new(a.read(1, "x", args::number)?, a.read(2, "y", args::number)?));
        cx.survey(|scene| scene.hit(id, point, &|items, area| render(cx, items, area)))
    })?;
    node.add("snapshot", |cx, a| {
        let id = asked(cx, &a)?;
        let (items, area) = cx.survey(|scene| scene.snapshot(id))?;
        Image::adopt(cx, pixels::Image::from_owned_surface(render(cx, &items, area)?))
    })
}

fn render(cx: Cx<'_>, items: &[Item], area: Area) -> Result<Surface> {
    check_size(area.width().into(), area.height().into())?;
    let mut items = items.to_vec();
    let _textures = cx.load_textures(&mut items, area)?;
    cx.make_room(area.pixel_count() as usize * 4)?;
    Ok(render_area(&items, area))
}

fn own_methods(cx: Cx<'_>) -> Result<Table> {
    let own = cx.members("node:")?;
    own.add("add", |cx, a| {
        let id = cx.this_node(&a)?;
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
        let id = cx.this_node(&a)?;
        let count = cx.rt.scene.borrow_mut().batch_mut(id, 0)?.len();
        let index = a.read(1, "index", args::whole(1, count as i64))? as usize - 1;
        let before = cx.rt.scene.borrow_mut().batch_mut(id, 0)?[index];
        let item = batch_item(cx, id, &a, 2, before)?;
        cx.rt.scene.borrow_mut().batch_mut(id, 0).map(|items| items[index] = item)
    })?;
    own.add("clear", |cx, a| {
        cx.this_node(&a).and_then(|id| cx.rt.scene.borrow_mut().batch_mut(id, 0).map(Vec::clear))
    })?;
    own.add("split", |cx, a| {
        let units = [("letters", Unit::Letters), ("words", Unit::Words), ("lines", Unit::Lines)];
        let (id, unit) = (asked(cx, &a)?, a.optional(1, "unit", |unit| choose("mode", &args::text(unit)?, &units))?);
        ensure!(cx.kind_of(id)?.role == Role::Text, "only text can be split");
        cx.unsplit(id)?;
        let pieces = cx.rt.scene.borrow_mut().split(id, unit.unwrap_or(Unit::Letters));
        cx.report_omissions()?;
        cx.faces(&pieces?)
    })?;
    own.add("burst", |cx, a| {
        let (id, count) = (cx.this_node(&a)?, a.read(1, "count", args::within(0.0, Value::MAX_NUMBER))?);
        cx.emit_before_change(Target::Node(id))?;
        cx.catch_up_node(id).and_then(|()| cx.rt.scene.borrow_mut().burst(id, count))
    })?;
    own.add("project", |cx, a| {
        let (id, point) = (asked(cx, &a)?, point_in(&a)?);
        cx.survey(|scene| scene.project(id, point)).map(point_numbers)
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
