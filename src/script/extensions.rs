//! The tables in which scripts add things by name: by assignment, or by a file beside the scene.

use std::cell::{OnceCell, RefCell};
use std::path::Path;

use anyhow::{Result, bail};
use mlua::{Function, Table, Value as Lua};

use super::{Cx, args, calls};
use crate::diagnostic::unknown;
use crate::files::Files;

#[derive(Clone, Copy, PartialEq)]
pub enum Family {
    Shape,
    Node,
    Ease,
    Effect,
    Loader,
}

impl Family {
    pub const ALL: [Self; 5] = [Self::Shape, Self::Node, Self::Ease, Self::Effect, Self::Loader];

    /// The global, the folder, and what a message calls a member.
    pub fn names(self) -> (&'static str, &'static str, &'static str) {
        match self {
            Self::Shape => ("Shape", "shapes", "kind"),
            Self::Node => ("Node", "nodes", "method"),
            Self::Ease => ("Ease", "eases", "ease"),
            Self::Effect => ("Effect", "effects", "effect"),
            Self::Loader => ("Loader", "loaders", "kind of file"),
        }
    }
}

pub struct Extensions(Vec<Registry>);

struct Registry {
    built_in: Table,
    added: Table,
    /// The files that have not been loaded yet. One is loaded when its name is first used, so that a broken file
    /// breaks only the scenes that need it.
    files: OnceCell<RefCell<Vec<String>>>,
}

impl Extensions {
    pub fn new(lua: &mlua::Lua) -> Result<Self> {
        let registry =
            |_| Ok(Registry { built_in: lua.create_table()?, added: lua.create_table()?, files: OnceCell::new() });
        Family::ALL.into_iter().map(registry).collect::<Result<_>>().map(Self)
    }

    fn registry(&self, family: Family) -> &Registry {
        &self.0[family as usize]
    }

    pub fn built_ins(&self, family: Family) -> &Table {
        &self.registry(family).built_in
    }

    fn unloaded(&self, family: Family, files: &Files) -> &RefCell<Vec<String>> {
        self.registry(family).files.get_or_init(|| {
            let in_folder = files.list(family.names().1).into_iter();
            RefCell::new(in_folder.filter_map(|name| name.strip_suffix(".lua").map(String::from)).collect())
        })
    }

    /// With `None`, the built-in one is back.
    pub fn set(&self, family: Family, name: &str, function: Option<Function>, files: &Files) -> Result<()> {
        self.unloaded(family, files).borrow_mut().retain(|stem| stem != name);
        Ok(self.registry(family).added.raw_set(name, function)?)
    }
}

/// What the script has put under a name, unless that is just the built-in one.
pub fn added(cx: Cx<'_>, family: Family, name: &str) -> Result<Option<Function>> {
    let unloaded = cx.rt.extensions.unloaded(family, &cx.rt.resources.files);
    let waiting = unloaded.borrow().iter().position(|stem| stem == name);
    if let Some(index) = waiting {
        // Taken off the list first, so that the file can read the built-in one that it wraps.
        let stem = unloaded.borrow_mut().remove(index);
        if let Err(error) = load_file(cx, family, name) {
            unloaded.borrow_mut().push(stem);
            return Err(error);
        }
    }
    let registry = cx.rt.extensions.registry(family);
    let added: Option<Function> = registry.added.raw_get(name)?;
    Ok(added.filter(|added| registry.built_in.raw_get::<Function>(name).ok().as_ref() != Some(added)))
}

fn load_file(cx: Cx<'_>, family: Family, name: &str) -> Result<()> {
    let file = Path::new(family.names().1).join(format!("{name}.lua"));
    let added = &cx.rt.extensions.registry(family).added;
    match calls::call::<Lua>(cx, &calls::load_file(cx, &file)?, name)? {
        Lua::Function(function) => Ok(added.raw_set(name, function)?),
        _ if added.contains_key(name)? => Ok(()),
        other => {
            bail!("{} has to return a function, but returns {}", cx.rt.resources.shown(file), args::describe(&other))
        }
    }
}

pub fn find(cx: Cx<'_>, family: Family, name: &str) -> Result<Option<Function>> {
    match added(cx, family, name)? {
        None => Ok(cx.rt.extensions.built_ins(family).raw_get(name)?),
        added => Ok(added),
    }
}

pub fn require(cx: Cx<'_>, family: Family, name: &str) -> Result<Function> {
    match find(cx, family, name)? {
        Some(function) => Ok(function),
        None => Err(unknown(family.names().2, name, names(cx, family)?)),
    }
}

pub fn names(cx: Cx<'_>, family: Family) -> Result<Vec<String>> {
    let registry = cx.rt.extensions.registry(family);
    let mut names = cx.rt.extensions.unloaded(family, &cx.rt.resources.files).borrow().clone();
    for table in [&registry.built_in, &registry.added] {
        table.for_each(|name: String, _: Lua| {
            names.push(name);
            Ok(())
        })?;
    }
    names.sort();
    names.dedup();
    Ok(names)
}
