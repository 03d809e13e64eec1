//! All that a running scene consists of, beside its VM.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use anyhow::Result;
use mlua::{Function, IntoLua, Lua, RegistryKey, Table};
use rustc_hash::FxHashSet;
use slotmap::SecondaryMap;

use super::api::Sounds;
use super::extensions::Extensions;
use super::frame::Phase;
use super::jobs::Jobs;
use super::primitives::{Primitives, Reruns};
use super::recorder::Recorder;
use super::sources::Sources;
use super::{Interrupter, Settings, Stage};
use crate::input::Hands;
use crate::motion::Clock;
use crate::resources::Resources;
use crate::scene::{NodeId, Scene, Tweens};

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
    pub phase: Cell<Phase>,
    pub jobs: RefCell<Jobs>,
    pub tweens: RefCell<Tweens<Held>>,
    /// The times that all tweens of each sort were last applied at.
    pub native_tweens_at: Cell<f64>,
    pub scripted_tweens_at: Cell<f64>,
    /// The time that all sources of particles were last brought up to.
    pub emitted_at: Cell<f64>,
    pub is_emitting: Cell<bool>,
    pub recorder: RefCell<Recorder>,
    pub sources: RefCell<Sources>,
    pub input: RefCell<Hands>,
    pub sounds: RefCell<Sounds>,
    /// The table that stands for each node that the script has seen.
    pub faces: RefCell<SecondaryMap<NodeId, Held>>,
    pub primitives: RefCell<Primitives>,
    pub reruns: RefCell<Reruns>,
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
}
