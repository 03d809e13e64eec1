//! Nodes: their fields, their methods, and `layers`.

use anyhow::{Result, ensure};
use kurbo::Point;
use mlua::Function;

use super::{Image, Members, node_index};
use crate::pixels::{self};
use crate::scene::{Invalidates, LAYERS, NodeId, common};
use crate::script::convert::{extent_results, number_results, point_arguments, point_results};
use crate::script::extensions::Family;
use crate::script::frame::Phase;
use crate::script::lua_ffi::{FastCall, with_fast_path};
use crate::script::steering::time_scale;
use crate::script::{Args, Cx, args, calls, convert, kinds, node_in, nodes, notices, primitives, tweening};

pub fn install(cx: Cx<'_>) -> Result<()> {
    let internals = &cx.rt.internals;
    let metatable = cx.lua.create_table()?;
    let fast = |call, ordinary| with_fast_path(cx.lua, cx.rt, call, ordinary);
    metatable.raw_set(
        "__index",
        fast(FastCall::Get, calls::api_function(cx, "", |cx, a| node_index::index(cx, a.get(0), a.get(1)))?)?,
    )?;
    metatable.raw_set("__newindex", fast(FastCall::Set, calls::api_function(cx, "", |cx, a| assign(cx, &a))?)?)?;
    metatable.raw_set("__tostring", calls::api_function(cx, "", |cx, a| label(cx, nodes::id_of(a.get(0))?))?)?;
    let names = calls::api_function(cx, "", |cx, a| {
        node_index::member_names(cx, nodes::kind_of(cx, nodes::id_of(a.get(0))?)?)
    })?;
    metatable.raw_set("__pairs", cx.internal::<Function>("pairs_by")?.call::<Function>(names)?)?;
    metatable.raw_set("__metatable", "node")?;
    internals.raw_set("node_metatable", metatable)?;
    internals.raw_set("constructors", cx.lua.create_table()?)?;
    internals.raw_set("built_in_constructors", cx.lua.create_table()?)?;
    install_common_methods(cx)?;
    kinds::install(cx)?;

    let layers = Members::new(cx, "layers.")?;
    let ids = cx.rt.scene.borrow().fixed.layers;
    LAYERS
        .into_iter()
        .zip(ids)
        .try_for_each(|(name, id)| anyhow::Ok(layers.table.raw_set(name, nodes::proxy(cx, id)?)?))?;
    layers.publish_fixed()
}

fn label(cx: Cx<'_>, id: NodeId) -> Result<String> {
    let scene = cx.rt.scene.borrow();
    let Ok(node) = scene.node(id) else { return Ok("a removed node".into()) };
    let kind = node.element.kind.name;
    let name = node.element.text(common::NAME);
    Ok(if name.is_empty() { format!("{kind} #{}", node.serial) } else { format!("{kind} '{name}'") })
}

fn assign(cx: Cx<'_>, a: &Args) -> Result<()> {
    let id = nodes::live_id(cx, a.get(0))?;
    let key = a.get(1);
    let value = a.get(2);
    ensure!(key.as_string().is_none_or(|key| key != "parent"), "'parent' cannot be set; use node:move_to(group)");
    if primitives::is_own_field(cx, id, key)? {
        primitives::assign_own(cx, id, key, value)
    } else {
        nodes::assign(cx, id, convert::field(nodes::kind_of(cx, id)?, key)?, value)
    }
}

fn install_common_methods(cx: Cx<'_>) -> Result<()> {
    let node = Members::of(cx, "node:", cx.rt.extensions.built_ins(Family::Node).clone());
    node.add("children", |cx, a| {
        let id = nodes::this_up_to_date(cx, &a)?;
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
        cx.rt.scene.borrow_mut().move_to(id, group)?;
        time_scale::follow_move(cx, id).map(|()| a.get(0).clone())
    })?;
    node.add("remove", |cx, a| nodes::remove(cx, node_in(a.get(0)).map_or_else(|| nodes::this(cx, &a), Ok)?))?;
    node.add("bounds", |cx, a| {
        let id = nodes::this_up_to_date(cx, &a)?;
        let space = a.optional(1, "space", |space| nodes::live_id(cx, space))?;
        let degrees = a.optional(2, "degrees", args::number)?.unwrap_or(0.0);
        notices::query_scene(cx, |scene| scene.turned_bounds(id, space, degrees)).map(extent_results)
    })?;
    node.add("measure", |cx, a| {
        let id = nodes::this_up_to_date(cx, &a)?;
        let w = a.optional(1, "w", args::number)?;
        let h = a.optional(2, "h", args::number)?;
        let size = notices::query_scene(cx, |scene| scene.measure(id, w, h))?;
        Ok(number_results([size.width, size.height]))
    })?;
    node.add("point", |cx, a| {
        let id = nodes::this_up_to_date(cx, &a)?;
        let point = point_arguments(&a)?;
        notices::query_scene(cx, |scene| scene.point(id, point)).map(point_results)
    })?;
    node.add("to_local", |cx, a| {
        let id = nodes::this_up_to_date(cx, &a)?;
        let point = Point::new(a.read(1, "x", args::number)?, a.read(2, "y", args::number)?);
        notices::query_scene(cx, |scene| scene.to_local(id, point)).map(point_results)
    })?;
    node.add("is_removed", |cx, a| {
        let id = node_in(a.get(0)).map_or_else(|| nodes::this(cx, &a), Ok)?;
        Ok(!cx.rt.scene.borrow().contains(id))
    })?;
    node.add("on", super::input::listen_on_node)?;
    node.add("override", override_fields)?;
    node.add("hit", |cx, a| {
        let id = nodes::this_up_to_date(cx, &a)?;
        let point = Point::new(a.read(1, "x", args::number)?, a.read(2, "y", args::number)?);
        notices::query_scene(cx, |scene| scene.hit(id, point, &|items, area| convert::render(cx, items, area)))
    })?;
    node.add("snapshot", |cx, a| {
        let id = nodes::this_up_to_date(cx, &a)?;
        let (items, area) = notices::query_scene(cx, |scene| scene.snapshot(id))?;
        Image::adopt(cx, pixels::Image::from_owned_surface(convert::render(cx, &items, area)?))
    })
}

/// `node:override`.
fn override_fields(cx: Cx<'_>, a: Args) -> Result<()> {
    let id = nodes::this(cx, &a)?;
    ensure!(cx.rt.phase.get() == Phase::FrameCallbacks, "it lasts for one frame, so it only works inside timer.frame");
    let mut values = Vec::new();
    for (key, value) in args::entries(&a.read(1, "fields", args::table)?)? {
        let field = convert::field(nodes::kind_of(cx, id)?, &key)?;
        let is_only_drawn = matches!(field.invalidates, Invalidates::Item | Invalidates::Geometry);
        ensure!(
            is_only_drawn
                && field.can_be_tweened()
                && !field.is_kept_by_script()
                && !primitives::is_own_field(cx, id, &key)?,
            "'{}' cannot be overridden; a field such as x, rotation or opacity can",
            field.name
        );
        values.push((field, convert::field_value(cx, field, &value)?));
    }
    tweening::apply_native(cx)?;
    let scene = &mut *cx.rt.scene.borrow_mut();
    values.into_iter().try_for_each(|(field, value)| cx.rt.overrides.borrow_mut().add(scene, id, field, value))
}
