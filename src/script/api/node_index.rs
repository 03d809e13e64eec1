//! What `node.name` stands for. What a scene has defined comes before what is built in.

use anyhow::{Result, bail, ensure};
use mlua::{Function, IntoLua, Table, Value as Lua};

use crate::diagnostic::unknown;
use crate::scene::kinds::{drawable, primitive};
use crate::scene::{Field, Kind, NodeId};
use crate::script::extensions::{Family, Scope};
use crate::script::primitives::definition::{self, Drawer};
use crate::script::{Cx, args, calls, convert, extensions, kinds, library, nodes, primitives};

pub fn index(cx: Cx<'_>, proxy: &Lua, key: &Lua) -> Result<Lua> {
    let id = nodes::id_of(proxy)?;
    let name = args::text(key).unwrap_or_default();
    let scope = library::scope_of_caller(cx);
    let kind = match (nodes::kind_of(cx, id), name.as_str(), proxy.as_table()) {
        (Ok(kind), ..) => kind,
        (_, "parent", _) => return Ok(Lua::Nil),
        (_, "data", Some(proxy)) => return Ok(nodes::lua_fields(cx, proxy)?.raw_get("data")?),
        (Err(removed), ..) => return extensions::find(cx, scope, Family::Node, &name)?.ok_or(removed),
    };
    let is_primitive = *kind == primitive::KIND;
    if is_primitive && let Some(member) = primitive_member(cx, scope, id, key, &name)? {
        return Ok(member);
    }

    // A primitive that is only a function has no `text` or `image` but the field that it may be given.
    let makes_children =
        if is_primitive { primitives::definition_of(cx, id)?.is_table(cx)? } else { kind.hooks.holds_nodes() };
    let field = kind.field_named(name.as_bytes());
    if makes_children && extensions::added(cx, scope, Family::Shape, &name)?.is_some() {
        return constructor(cx, scope, name).map(Lua::Function);
    }
    if !field.is_some_and(|field| is_set(cx, id, field))
        && let Some(method) = extensions::added(cx, scope, Family::Node, &name)?
    {
        return Ok(method);
    }

    if let Some(field) = field {
        return nodes::get_field(cx, id, field);
    }
    if let Some(method) = kinds::method(cx, kind, &name)? {
        return Ok(Lua::Function(method));
    }
    if name == "parent" {
        let parent = cx.rt.scene.borrow().find(id, "..")?;
        return Ok(parent.map(|parent| nodes::proxy(cx, parent)).transpose()?.into_lua(cx.lua)?);
    }
    if let Some(method) = extensions::built_in(cx, Family::Node, &name)? {
        return Ok(method);
    }
    let is_kind = extensions::built_in(cx, Family::Shape, &name)?.is_some();
    if is_kind && makes_children {
        return constructor(cx, scope, name).map(Lua::Function);
    }

    if is_primitive {
        return wrapped_member(cx, id, &name);
    }
    if !key.is_string() {
        return Ok(Lua::Nil);
    }
    if is_kind {
        bail!("a {} cannot hold nodes; a group can", kind.name);
    }
    Err(unknown_member(cx, kind, &name)?)
}

/// A primitive's own field, or a method of its kind.
fn primitive_member(cx: Cx<'_>, scope: Scope, id: NodeId, key: &Lua, name: &str) -> Result<Option<Lua>> {
    // No field of a scene's hides a method from the library.
    if scope == Scope::BuiltIn
        && let Some(method) = extensions::built_in(cx, Family::Node, name)?
    {
        return Ok(Some(method));
    }
    if primitives::is_own_field(cx, id, key)? {
        let own: Lua = primitives::own_fields(cx, id)?.raw_get(key)?;
        if !own.is_nil() {
            return convert::deep_copy(cx, &own).map(Some);
        }
    }
    if primitive::KIND.field_named(name.as_bytes()).is_some() {
        return Ok(None);
    }
    Ok(primitives::definition_of(cx, id)?.method(cx, scope, name)?.map(Lua::Function))
}

fn is_set(cx: Cx<'_>, id: NodeId, field: Field) -> bool {
    let scene = cx.rt.scene.borrow();
    field.is_kept_by_script()
        || scene.node(id).is_ok_and(|node| node.element.has(field))
        || scene.record(id, field).is_some()
}

/// What a primitive has of the built-in kind that it wraps, if it wraps one: the defaults, but not the methods.
fn wrapped_member(cx: Cx<'_>, id: NodeId, name: &str) -> Result<Lua> {
    let Some(kind) = primitives::wrapped_kind(cx, id)? else { return Ok(Lua::Nil) };
    let makes_child = kind.hooks.holds_nodes() && drawable(name).is_some();
    ensure!(
        !makes_child && kinds::method(cx, kind, name)?.is_none(),
        "Shape.{} has been replaced, so this node is a primitive, and has no method '{name}'",
        kind.name
    );
    let default = primitives::wrapped_default(cx, id, name)?;
    default.map_or(Ok(Lua::Nil), |default| convert::to_lua(cx, &default))
}

/// The fields of a kind, and the methods that only it has.
pub fn member_names(cx: Cx<'_>, kind: &Kind) -> Result<Vec<String>> {
    let mut names: Vec<_> = kind.field_names().map(String::from).collect();
    names.extend(kinds::method_names(cx, kind)?);
    names.push("parent".into());
    Ok(names)
}

fn unknown_member(cx: Cx<'_>, kind: &Kind, name: &str) -> Result<anyhow::Error> {
    let members = [member_names(cx, kind)?, extensions::names(cx, Family::Node)?].concat();
    if kind.hooks.holds_nodes() {
        return Ok(unknown("kind, field or method", name, [extensions::names(cx, Family::Shape)?, members].concat()));
    }
    Ok(unknown("field or method", name, members))
}

/// `group:K`.
fn constructor(cx: Cx<'_>, scope: Scope, name: String) -> Result<Function> {
    let known: Table = cx.internal(if scope == Scope::Scene { "constructors" } else { "built_in_constructors" })?;
    if let Some(constructor) = known.raw_get(&*name)? {
        return Ok(constructor);
    }
    let kind_name = name.clone();
    let constructor = calls::api_function(cx, &name, move |cx, a| {
        let parent = nodes::this(cx, &a)?;
        let fields = a.fields(1)?;
        match definition::resolve(cx, scope, &kind_name)? {
            Drawer::Native(kind) => nodes::add(cx, parent, convert::element(cx, kind, fields, false)?),
            Drawer::Primitive(definition) => primitives::add(cx, parent, definition, fields),
        }
    })?;
    known.raw_set(name, &constructor)?;
    Ok(constructor)
}
