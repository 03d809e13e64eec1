//! `Shape`, `Node`, `Ease`, `Effect` and `Loader`.

use anyhow::{Result, ensure};
use mlua::Function;

use super::Members;
use crate::motion::{Ease, NAMED_EASES};
use crate::scene::kinds;
use crate::script::extensions::Family;
use crate::script::{Cx, args, calls, extensions, primitives};

pub fn install(cx: Cx<'_>) -> Result<()> {
    for family in Family::ALL {
        let global = family.names().0;
        let get = calls::api_function(cx, "", move |cx, a| {
            args::text(a.get(1)).map_or(Ok(None), |name| extensions::find(cx, family, &name))
        })?;
        let set = calls::api_function(cx, global, move |cx, a| {
            let name = a.read(1, "name", args::text)?;
            let is_field = name == "parent" || kinds::primitive::KIND.field_named(name.as_bytes()).is_some();
            ensure!(family != Family::Node || !is_field, "'{name}' is a field of nodes, so it cannot be a method");
            let is_command = ["push", "pop", "translate", "rotate", "scale", "style", "apply"].contains(&name.as_str());
            ensure!(family != Family::Shape || !is_command, "draw.{name} is a state command, so it cannot be a kind");
            cx.rt.extensions.set(family, &name, a.optional(2, &name, args::function)?, &cx.rt.resources.files)?;
            if family == Family::Shape { primitives::redefine(cx, &name) } else { Ok(()) }
        })?;
        let names = calls::api_function(cx, "", move |cx, _| extensions::names(cx, family))?;
        cx.internal::<Function>("publish_view")?.call::<()>((global, get, set, names))?;
    }
    let eases = Members::of(cx, "Ease.", cx.rt.extensions.built_ins(Family::Ease).clone());
    NAMED_EASES.iter().try_for_each(|&(name, curve)| {
        eases.add(name, move |_, a| Ok(Ease::<()>::Named(curve).at(a.read(0, "t", args::finite)?).unwrap_or_default()))
    })
}
