//! The tables in which scripts add things by name: by assignment, or by a file beside the scene.

use std::cell::{OnceCell, RefCell};
use std::path::Path;

use anyhow::{Context, Result, bail};
use mlua::{Function, Table, Value as Lua};

use super::{Cx, args};
use crate::diagnostic::unknown;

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
}

impl<'a> Cx<'a> {
    fn registry(self, family: Family) -> Result<&'a Registry> {
        Ok(&self.rt.extensions.get().context("the runtime has not started")?.0[family as usize])
    }

    fn unloaded(self, family: Family) -> Result<&'a RefCell<Vec<String>>> {
        let in_folder = || self.rt.resources.files.list(family.names().1).into_iter();
        let stems = || in_folder().filter_map(|name| name.strip_suffix(".lua").map(String::from)).collect();
        Ok(self.registry(family)?.files.get_or_init(|| RefCell::new(stems())))
    }

    pub fn built_ins(self, family: Family) -> Result<&'a Table> {
        Ok(&self.registry(family)?.built_in)
    }

    /// What the script has put under a name, unless that is just the built-in one.
    pub fn added(self, family: Family, name: &str) -> Result<Option<Function>> {
        let unloaded = self.unloaded(family)?;
        let waiting = unloaded.borrow().iter().position(|stem| stem == name);
        if let Some(index) = waiting {
            // Taken off the list first, so that the file can read the built-in one that it wraps.
            let stem = unloaded.borrow_mut().remove(index);
            let loaded = self.load_extension(family, name);
            unloaded.borrow_mut().extend(loaded.is_err().then_some(stem));
            loaded?;
        }
        let added: Option<Function> = self.registry(family)?.added.raw_get(name)?;
        Ok(added.filter(|added| {
            self.built_ins(family).is_ok_and(|all| all.raw_get::<Function>(name).ok().as_ref() != Some(added))
        }))
    }

    fn load_extension(self, family: Family, name: &str) -> Result<()> {
        let file = Path::new(family.names().1).join(format!("{name}.lua"));
        let added = &self.registry(family)?.added;
        match self.call::<Lua>(&self.load_file(&file)?, name)? {
            Lua::Function(function) => Ok(added.raw_set(name, function)?),
            _ if added.contains_key(name)? => Ok(()),
            other => bail!(
                "{} has to return a function, but returns {}",
                self.rt.resources.shown(file),
                args::describe(&other)
            ),
        }
    }

    pub fn extension(self, family: Family, name: &str) -> Result<Option<Function>> {
        self.added(family, name)?.map_or_else(|| Ok(self.built_ins(family)?.raw_get(name)?), |added| Ok(Some(added)))
    }

    pub fn require_extension(self, family: Family, name: &str) -> Result<Function> {
        self.extension(family, name)?
            .map_or_else(|| Err(unknown(family.names().2, name, self.extension_names(family)?)), Ok)
    }

    /// With `None`, the built-in one is back.
    pub fn register(self, family: Family, name: &str, function: Option<Function>) -> Result<()> {
        self.unloaded(family)?.borrow_mut().retain(|stem| stem != name);
        Ok(self.registry(family)?.added.raw_set(name, function)?)
    }

    pub fn extension_names(self, family: Family) -> Result<Vec<String>> {
        let (registry, mut names) = (self.registry(family)?, self.unloaded(family)?.borrow().clone());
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
}
