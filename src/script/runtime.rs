//! All that a running scene consists of, beside its VM.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use anyhow::Result;
use mlua::{Function, IntoLua, Lua, RegistryKey, Table};
use rustc_hash::FxHashSet;
use slotmap::SecondaryMap;

use super::api::Sounds;
use super::extensions::Extensions;
use super::jobs::Jobs;
use super::primitives::Primitives;
use super::recorder::Recorder;
use super::sources::Sources;
use super::{Interrupter, Output, Settings, Stage};
use crate::input::Hands;
use crate::motion::Clock;
use crate::resources::Resources;
use crate::scene::{NodeId, Place, Scene, Tweens};

/// A Lua value that Rust keeps. Unlike mlua's own handles, there can be any number of these.
pub type Held = RegistryKey;

/// No cell is borrowed across a call into Lua, which may come back for any of them.
pub struct Runtime {
    pub settings: Settings,
    pub interrupter: Interrupter,
    pub resources: Rc<Resources>,
    pub scene: RefCell<Scene>,
    pub stage: RefCell<Stage>,
    /// In seconds.
    pub duration: Cell<Option<f64>>,
    pub clock: Cell<Clock>,
    pub jobs: RefCell<Jobs>,
    pub tweens: RefCell<Tweens<Held>>,
    /// The times that all tweens of each sort were last applied at.
    pub native_tweens_at: Cell<f64>,
    pub scripted_tweens_at: Cell<f64>,
    pub recorder: RefCell<Recorder>,
    pub sources: RefCell<Sources>,
    pub input: RefCell<Hands>,
    pub sounds: RefCell<Sounds>,
    /// The table that stands for each node that the script has seen.
    pub faces: RefCell<SecondaryMap<NodeId, Held>>,
    pub primitives: RefCell<Primitives>,
    pub extensions: OnceCell<Extensions>,
    /// What the runtime's own Lua code provides, and tables that the API shares.
    pub library: OnceCell<Table>,

    /// Whether the scene's top level is still running.
    pub is_loading: Cell<bool>,
    pub is_replaying: Cell<bool>,
    pub is_tolerant: Cell<bool>,
    pub errors: RefCell<Vec<anyhow::Error>>,
    pub warned: RefCell<FxHashSet<String>>,
    pub call_depth: Cell<usize>,
    pub lua_calls: Cell<u64>,
    /// What was charged when the VM's limit was last set, and after its garbage was last collected.
    pub charged_then: [Cell<usize>; 2],
}

/// A VM with its runtime: what every part of the API works on.
#[derive(Clone, Copy)]
pub struct Cx<'a> {
    pub lua: &'a Lua,
    pub rt: &'a Rc<Runtime>,
}

impl Cx<'_> {
    pub fn hold(self, value: impl IntoLua) -> Result<Held> {
        Ok(self.lua.create_registry_value(value)?)
    }

    pub fn shared_table(self) -> Result<Table> {
        self.rt.library.get().cloned().ok_or_else(|| anyhow::anyhow!("the runtime has not started"))
    }

    pub fn library<T: mlua::FromLua>(self, name: &str) -> Result<T> {
        Ok(self.shared_table()?.raw_get(name)?)
    }

    /// A copy of a table and of the tables in it. Nodes and other objects are not copied.
    pub fn copy(self, value: &mlua::Value) -> Result<mlua::Value> {
        if value.is_table() { self.call_within(&self.library::<Function>("copy")?, value) } else { Ok(value.clone()) }
    }

    /// In seconds.
    pub fn now(self) -> f64 {
        self.rt.clock.get().seconds()
    }

    /// Says something once, on stderr.
    pub fn warn(self, place: Place, cause: &str) {
        const MOST_WARNINGS: usize = 100;
        let (text, warned) = (
            format!("{}: warning: {cause}\n", self.rt.sources.borrow().describe(place)),
            &mut *self.rt.warned.borrow_mut(),
        );
        if warned.len() < MOST_WARNINGS && warned.insert(text.clone()) {
            Output::Stderr.write(text.as_bytes());
        }
    }

    /// Keeps the VM's heap and what is charged beside it within one limit.
    #[inline]
    pub fn balance_memory(self) -> Result<()> {
        let (budget, [at_limit, at_collection]) = (&self.rt.resources.budget, &self.rt.charged_then);
        if budget.charged().abs_diff(at_limit.get()) > budget.limit() / 256 {
            // The collector cannot see what a small handle holds, such as an image.
            at_collection.set(at_collection.get().min(budget.charged()));
            let allowance = (at_collection.get() + (32 << 20)).min(budget.room().max(budget.limit() / 64));
            if budget.charged() > at_collection.get() + allowance {
                self.collect_garbage()?;
            }
            self.limit_heap()?;
        }
        budget.report_script_heap(self.lua.used_memory());
        Ok(())
    }

    pub fn limit_heap(self) -> Result<()> {
        let budget = &self.rt.resources.budget;
        self.rt.charged_then[0].set(budget.charged());
        self.lua.set_memory_limit(budget.limit().saturating_sub(budget.charged()).max(1))?;
        Ok(())
    }

    pub fn collect_garbage(self) -> Result<()> {
        let budget = &self.rt.resources.budget;
        self.lua.expire_registry_values();
        self.lua.gc_collect()?;
        self.rt.charged_then[1].set(budget.charged());
        budget.report_script_heap(self.lua.used_memory());
        self.limit_heap()
    }

    /// Fails unless `bytes` more fit, if need be once the garbage is gone.
    pub fn make_room(self, bytes: usize) -> Result<()> {
        if bytes > self.rt.resources.budget.room() {
            self.collect_garbage()?;
        }
        self.rt.resources.budget.admit(bytes)
    }
}
