//! Puts functions into the API's modules and types.

use anyhow::{Result, bail};
use mlua::{Function, IntoLua, IntoLuaMulti, Table, UserDataFields, Value as Lua};

use crate::diagnostic::unknown;
use crate::script::{Args, Cx, args, calls};

/// Functions that are being put into a table.
pub struct Members<'a> {
    cx: Cx<'a>,
    /// What errors put before a function's name, such as `timer.`.
    prefix: &'a str,
    pub table: Table,
}

impl<'a> Members<'a> {
    pub fn new(cx: Cx<'a>, prefix: &'a str) -> Result<Self> {
        Ok(Self::of(cx, prefix, cx.lua.create_table()?))
    }

    pub fn of(cx: Cx<'a>, prefix: &'a str, table: Table) -> Self {
        Self { cx, prefix, table }
    }

    pub fn add<R: IntoLuaMulti>(&self, name: &str, body: impl Fn(Cx<'_>, Args) -> Result<R> + 'static) -> Result<()> {
        Ok(self.table.raw_set(name, calls::api_function(self.cx, &format!("{}{name}", self.prefix), body)?)?)
    }

    /// Makes them a global, in which an unknown name is an error, and to which a scene may assign functions.
    pub fn publish(&self) -> Result<()> {
        self.publish_with(None)
    }

    /// `other` is asked for the names that are not in the table.
    pub fn publish_with(&self, other: Option<Function>) -> Result<()> {
        Ok(self.cx.internal::<Function>("publish_module")?.call((
            self.prefix.trim_end_matches('.'),
            &self.table,
            other,
        ))?)
    }

    /// Makes them a global to which nothing can be assigned.
    pub fn publish_fixed(&self) -> Result<()> {
        Ok(self.cx.internal::<Function>("publish_fixed")?.call((self.prefix.trim_end_matches('.'), &self.table))?)
    }

    /// Makes them the methods of a type, whose `fields` are read by `get`, and which are equal if `identity` is.
    pub fn class<T: Clone + 'static>(
        &self,
        fields: &'static [&'static str],
        get: fn(Cx<'_>, T, &str) -> Result<Lua>,
        identity: fn(&T, &T) -> bool,
        label: fn(&T) -> String,
    ) -> Result<()> {
        self.assignable_class(fields, get, refuse_assignment, identity, label)
    }

    /// The same, where `assign` is called with the object, the key and the value of each assignment.
    pub fn assignable_class<T: Clone + 'static>(
        &self,
        fields: &'static [&'static str],
        get: fn(Cx<'_>, T, &str) -> Result<Lua>,
        assign: fn(Cx<'_>, Args) -> Result<()>,
        identity: fn(&T, &T) -> bool,
        label: fn(&T) -> String,
    ) -> Result<()> {
        let cx = self.cx;
        let methods = args::entries(&self.table)?;
        let names: Vec<String> = methods
            .iter()
            .filter_map(|(name, _)| name.to_string().ok())
            .chain(fields.iter().map(|&name| name.into()))
            .collect();
        let field = calls::api_function(cx, "", move |cx, a| {
            let name = a.read(1, "key", args::text)?;
            if fields.contains(&name.as_str()) {
                get(cx, a.this()?, &name)
            } else {
                Err(unknown("field or method", &name, &names))
            }
        })?;
        let same = calls::api_function(cx, "", move |_, a| {
            Ok(args::object(a.get(0)).zip(args::object(a.get(1))).is_some_and(|(a, b)| identity(&a, &b)))
        })?;
        let text = calls::api_function(cx, "", move |_, a| Ok(label(&a.this()?)))?;
        let assign = calls::api_function(cx, "", assign)?;
        let (index, pairs): (Function, Function) =
            cx.internal::<Function>("class")?.call((&self.table, field, fields))?;
        Ok(cx.lua.register_userdata_type::<T>(|class| {
            for (name, function) in
                [("__index", index), ("__newindex", assign), ("__pairs", pairs), ("__eq", same), ("__tostring", text)]
            {
                class.add_meta_field(name, function);
            }
        })?)
    }
}

pub fn refuse_assignment(_: Cx<'_>, a: Args) -> Result<()> {
    bail!("{} of {} cannot be assigned", args::describe(a.get(1)), args::describe(a.get(0)))
}

/// Makes a global.
pub fn publish(cx: Cx<'_>, name: &str, value: impl IntoLua) -> Result<()> {
    Ok(cx.internal::<Function>("publish")?.call((name, value))?)
}
