//! A scene's VM, as the player sees it.

use std::cell::{Cell, RefCell};
use std::path::Path;
use std::rc::Rc;

use anyhow::Result;
use mlua::{Function, Lua};

use super::jobs::Jobs;
use super::runtime::Runtime;
use super::{Cx, Interrupter, Plain, Settings, Stage, api, lua_ffi};
use crate::audio::Cue;
use crate::display::Item;
use crate::files::Files;
use crate::input::Recording;
use crate::pixels::Color;
use crate::resources::{Budget, Resources};
use crate::scene::{Field, Scene, Value};

pub struct Vm {
    lua: Lua,
    rt: Rc<Runtime>,
}

impl Vm {
    pub fn new(files: Files, settings: Settings, interrupter: Interrupter, keep: Option<&Plain>) -> Result<Self> {
        let resources = Rc::new(Resources::new(files, Budget::new(settings.memory)));
        let rt = Rc::new(Runtime {
            scene: RefCell::new(Scene::new(resources.clone())?),
            jobs: RefCell::new(Jobs::new(&resources.budget)?),
            stage: RefCell::new(Stage { fps: settings.fps.unwrap_or(Stage::default().fps), ..Stage::default() }),
            is_loading: Cell::new(true),
            settings,
            interrupter,
            resources,
            duration: Default::default(),
            clock: Default::default(),
            phase: Default::default(),
            tweens: Default::default(),
            native_tweens_at: Default::default(),
            scripted_tweens_at: Default::default(),
            emitted_at: Default::default(),
            is_emitting: Default::default(),
            recorder: Default::default(),
            sources: Default::default(),
            input: Default::default(),
            sounds: Default::default(),
            faces: Default::default(),
            primitives: Default::default(),
            reruns: Default::default(),
            extensions: Default::default(),
            library: Default::default(),
            is_replaying: Default::default(),
            is_tolerant: Default::default(),
            errors: Default::default(),
            warned: Default::default(),
            call_depth: Default::default(),
            lua_calls: Default::default(),
            charged_then: Default::default(),
        });
        let vm = Self { lua: lua_ffi::new_vm(), rt };
        api::install(vm.cx(), keep.unwrap_or(&Plain::default()).to_table(&vm.lua)?)?;
        vm.cx().limit_heap();
        Ok(vm)
    }

    pub fn cx(&self) -> Cx<'_> {
        Cx { lua: &self.lua, rt: &self.rt }
    }

    pub fn set_manner(&self, is_replaying: bool, is_tolerant: bool) {
        self.rt.is_replaying.set(is_replaying);
        self.rt.is_tolerant.set(is_tolerant);
    }

    pub fn run_file(&self, name: &Path) -> Result<()> {
        self.run_top_level(&self.cx().load_file(name)?)
    }

    pub fn run_text(&self, name: &str, code: &str) -> Result<()> {
        self.run_top_level(&self.cx().load_text(name, code)?)
    }

    fn run_top_level(&self, script: &Function) -> Result<()> {
        let drawing = self.cx().record(script, ()).map_err(|error| self.cx().explain(error))?;
        let scene = &mut *self.rt.scene.borrow_mut();
        scene.set(scene.lasting, Field::Content, Some(Value::Commands(drawing)))
    }

    pub fn run_frame(&self, frame: u64, recording: &Recording) -> Result<()> {
        anyhow::ensure!(!self.rt.interrupter.is_stopped(), "the scene was stopped");
        self.cx().run_frame(frame, recording).map_err(|error| self.cx().explain(error))
    }

    /// The frame's items, and its background.
    pub fn items(&self, scale: f64) -> Result<(Vec<Item>, Color)> {
        self.cx().apply_native_tweens().map_err(|error| self.cx().explain(error))?;
        let (items, outcome) = self.cx().with_room(|| self.rt.scene.borrow().items(scale))?;
        self.cx().report_omissions()?;
        self.cx().survive(outcome.map_err(Into::into))?;
        Ok((items, self.rt.scene.borrow().background()))
    }

    pub fn stage(&self) -> Stage {
        self.rt.stage.borrow().clone()
    }

    /// In seconds. An "auto" duration is known once it has been reached.
    pub fn duration(&self) -> Option<f64> {
        self.rt.duration.get()
    }

    pub fn keep(&self) -> Result<Plain> {
        Plain::of(self.cx().library("keep")?)
    }

    /// How often the current frame has entered Lua.
    pub fn lua_calls(&self) -> u64 {
        self.rt.lua_calls.get()
    }

    /// Every sound that has been started, with the name of its file.
    pub fn sounds(&self) -> Vec<(String, Cue)> {
        self.rt.sounds.borrow().started.clone()
    }

    pub fn cues(&self) -> Vec<Cue> {
        self.rt.sounds.borrow().started.iter().map(|(_, cue)| cue.clone()).collect()
    }

    pub fn take_errors(&self) -> Vec<anyhow::Error> {
        self.rt.errors.take()
    }
}
