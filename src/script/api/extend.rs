//! `Shape`, `Node`, `Ease`, `Effect` and `Loader`.

use anyhow::{Result, ensure};
use mlua::Function;

use crate::motion::{Ease, NAMED_EASES};
use crate::scene::kinds;
use crate::script::extensions::Family;
use crate::script::{Cx, args};

pub fn install(cx: Cx<'_>) -> Result<()> {
    for family in Family::ALL {
        let global = family.names().0;
        let get =
            cx.function("", move |cx, a| args::text(a.get(1)).map_or(Ok(None), |name| cx.extension(family, &name)))?;
        let set = cx.function(global, move |cx, a| {
            let name = a.read(1, "name", args::text)?;
            let is_field = name == "parent" || kinds::PRIMITIVE.spec_named(name.as_bytes()).is_some();
            ensure!(family != Family::Node || !is_field, "'{name}' is a field of nodes, so it cannot be a method");
            let is_command = ["push", "pop", "translate", "rotate", "scale", "style", "apply"].contains(&name.as_str());
            ensure!(family != Family::Shape || !is_command, "draw.{name} is a state command, so it cannot be a kind");
            cx.register(family, &name, a.optional(2, &name, args::function)?)?;
            if family == Family::Shape { cx.redefine_shape(&name) } else { Ok(()) }
        })?;
        let names = cx.function("", move |cx, _| cx.extension_names(family))?;
        cx.library::<Function>("publish_view")?.call::<()>((global, get, set, names))?;
    }
    let eases = cx.members_of("Ease.", cx.built_ins(Family::Ease)?.clone());
    NAMED_EASES.iter().try_for_each(|&(name, curve)| {
        eases.add(name, move |_, a| Ok(Ease::<()>::Named(curve).at(a.read(0, "t", args::finite)?).unwrap_or_default()))
    })
}
