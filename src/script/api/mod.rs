//! The globals that scenes use, a file for each.

mod assets;
mod blit;
mod display;
mod draw;
mod extend;
mod image;
mod input;
mod node;
mod noise;
mod path;
mod sheet;
mod sound;
mod stage;
mod stage_args;
mod system;
mod timer;
mod tween;

use anyhow::{Result, bail};
use mlua::{Function, IntoLua, IntoLuaMulti, Table, UserDataFields, Value as Lua};

pub use image::{Image, channels};
pub use path::Path;
pub use sheet::SheetObject;
pub use sound::Sounds;
pub use timer::Handle;

use super::calls::LIBRARY_NAME;
use super::extensions::Extensions;
use super::{Args, Cx, args, lua_ffi, weak};
use crate::diagnostic::unknown;

/// The runtime's own Lua code, in the order that it runs.
const LIBRARY: [&str; 7] = [
    include_str!("../lua/order.lua"),
    include_str!("../lua/clock.lua"),
    include_str!("../lua/sandbox.lua"),
    include_str!("../lua/coroutines.lua"),
    include_str!("../lua/files.lua"),
    include_str!("../lua/globals.lua"),
    include_str!("../lua/weak.lua"),
];

pub(super) fn install(cx: Cx<'_>, keep: Table) -> Result<()> {
    let library = cx.lua.create_table()?;
    library.raw_set("keep", keep)?;
    lua_ffi::replace_stock_functions(cx.lua, &library, cx.rt.settings.trust)?;
    _ = cx.rt.library.set(library);
    _ = cx.rt.extensions.set(Extensions::new(cx.lua)?);
    system::install(cx)?;
    weak::install(cx)?;
    LIBRARY.into_iter().try_for_each(|code| cx.run_library(code))?;
    let parts = [
        extend::install,
        node::install,
        tween::install,
        stage::install,
        stage_args::install,
        draw::install,
        display::install,
        timer::install,
    ];
    let more = [
        input::install,
        image::install,
        sheet::install,
        path::install,
        sound::install,
        assets::install,
        noise::install,
    ];
    parts.into_iter().chain(more).try_for_each(|install: fn(Cx<'_>) -> Result<()>| install(cx))
}

/// Functions that are being put into a table.
pub struct Members<'a> {
    cx: Cx<'a>,
    /// What errors put before a function's name, such as `timer.`.
    prefix: &'a str,
    pub table: Table,
}

impl Members<'_> {
    pub fn add<R: IntoLuaMulti>(&self, name: &str, body: impl Fn(Cx<'_>, Args) -> Result<R> + 'static) -> Result<()> {
        Ok(self.table.raw_set(name, self.cx.function(&format!("{}{name}", self.prefix), body)?)?)
    }

    /// Makes them a global, in which an unknown name is an error.
    pub fn publish(&self) -> Result<()> {
        self.publish_with(None)
    }

    /// `other` is asked for the names that are not in the table.
    pub fn publish_with(&self, other: Option<Function>) -> Result<()> {
        Ok(self.cx.library::<Function>("publish_module")?.call((
            self.prefix.trim_end_matches('.'),
            &self.table,
            other,
        ))?)
    }

    /// Makes them the methods of a type, whose `fields` are read by `get`, and which are equal if `identity` is.
    pub fn class<T: Clone + 'static>(
        &self,
        fields: &'static [&'static str],
        get: fn(Cx<'_>, T, &str) -> Result<Lua>,
        identity: fn(&T, &T) -> bool,
        label: fn(&T) -> String,
    ) -> Result<()> {
        let (cx, methods) = (self.cx, args::entries(&self.table)?);
        let names: Vec<String> = methods
            .iter()
            .filter_map(|(name, _)| name.to_string().ok())
            .chain(fields.iter().map(|&name| name.into()))
            .collect();
        let field = cx.function("", move |cx, a| {
            let name = a.read(1, "key", args::text)?;
            if fields.contains(&name.as_str()) {
                get(cx, a.this()?, &name)
            } else {
                Err(unknown("field or method", &name, &names))
            }
        })?;
        let same = cx.function("", move |_, a| {
            Ok(args::object(a.get(0)).zip(args::object(a.get(1))).is_some_and(|(a, b)| identity(&a, &b)))
        })?;
        let text = cx.function("", move |_, a| Ok(label(&a.this()?)))?;
        let refuse = cx.function("", move |_, a| -> Result<()> {
            bail!("{} of {} cannot be assigned", args::describe(a.get(1)), args::describe(a.get(0)))
        })?;
        let (index, pairs): (Function, Function) =
            cx.library::<Function>("class")?.call((&self.table, field, fields))?;
        Ok(cx.lua.register_userdata_type::<T>(|class| {
            for (name, function) in
                [("__index", index), ("__newindex", refuse), ("__pairs", pairs), ("__eq", same), ("__tostring", text)]
            {
                class.add_meta_field(name, function);
            }
        })?)
    }
}

impl<'a> Cx<'a> {
    pub fn members(self, prefix: &'a str) -> Result<Members<'a>> {
        Ok(self.members_of(prefix, self.lua.create_table()?))
    }

    pub fn members_of(self, prefix: &'a str, table: Table) -> Members<'a> {
        Members { cx: self, prefix, table }
    }

    /// Makes a global.
    pub fn publish(self, name: &str, value: impl IntoLua) -> Result<()> {
        Ok(self.library::<Function>("publish")?.call((name, value))?)
    }

    /// Runs some of the runtime's own Lua code, which is given the table that it shares with Rust.
    pub fn run_library(self, code: &str) -> Result<()> {
        Ok(self.lua.load(code).set_name(format!("={LIBRARY_NAME}")).call(self.shared_table()?)?)
    }
}
