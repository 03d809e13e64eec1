//! What the runtime's own Lua code needs from Rust.

use std::path::Path;

use anyhow::{Result, ensure};
use mlua::Value as Lua;

use crate::diagnostic::{Diagnostic, unknown};
use crate::script::{Cx, Output, args, kernels};

pub fn install(cx: Cx<'_>) -> Result<()> {
    let native = cx.members_of("", cx.shared_table()?);
    native.table.raw_set("trusted", cx.rt.settings.trust)?;
    native.table.raw_set("node_key", kernels::node_key())?;
    native.table.raw_set("watched", kernels::watched_call(cx.lua)?)?;
    native.table.raw_set("is_overdue", cx.lua.create_function(|_, ()| Ok(kernels::is_overdue()))?)?;
    // These stand behind Lua's own functions, so their errors carry no name of ours.
    let unnamed = |name: &str, function: Result<mlua::Function>| anyhow::Ok(native.table.raw_set(name, function?)?);
    native.add("now", |cx, _| Ok(cx.now()))?;
    native.add("is_replaying", |cx, _| Ok(cx.rt.is_replaying.get()))?;
    native.add("write", |cx, a| {
        let output = if a.get(1).is_nil() { cx.rt.settings.output } else { Output::Stderr };
        args::bytes(a.get(0)).map(|bytes| {
            if !cx.rt.is_replaying.get() {
                output.write(&bytes)
            }
        })
    })?;
    native.add("error_text", |cx, a| {
        let Lua::Error(error) = a.get(0) else { return Ok(a.get(0).clone()) };
        let error = cx.explain_lua(error, "");
        Ok(Lua::String(
            cx.lua.create_string(error.downcast_ref().map_or_else(|| error.to_string(), Diagnostic::headline))?,
        ))
    })?;
    unnamed(
        "unknown",
        cx.function("", |_, a| -> Result<()> {
            Err(unknown(&args::text(a.get(0))?, &a.get(1).to_string()?, args::list(a.get(2), args::text)?))
        }),
    )?;
    unnamed("readable", cx.function("", |cx, a| regular(cx.rt.resources.files.readable(args::text(a.get(0))?)?)))?;
    unnamed(
        "writable",
        cx.function("", |cx, a| {
            let (files, name) = (&cx.rt.resources.files, args::text(a.get(0))?);
            files.writable(&name).and_then(|_| regular(files.path(name)))
        }),
    )?;
    unnamed("exists", cx.function("", |cx, a| Ok(cx.rt.resources.files.readable(args::text(a.get(0))?)?.is_file())))?;
    unnamed("load_file", cx.function("", |cx, a| cx.load_file(Path::new(&args::text(a.get(0))?))))
}

/// A pipe or a device could block for ever.
fn regular(path: std::path::PathBuf) -> Result<std::path::PathBuf> {
    ensure!(!path.exists() || path.is_file() || path.is_dir(), "{} is not a regular file", path.display());
    Ok(path)
}
