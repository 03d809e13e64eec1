//! A scene's VM, as the player sees it.

use std::cell::{Cell, RefCell};
use std::path::Path;
use std::rc::Rc;

use anyhow::Result;
use mlua::{Function, Lua};

use super::extensions::Extensions;
use super::jobs::Jobs;
use super::runtime::Runtime;
use super::{
    Cx, Interrupter, Plain, Settings, Stage, api, calls, errors, frame, lua_ffi, memory, notices, recorder, tweening,
};
use crate::audio::Cue;
use crate::display::{Item, Textures};
use crate::files::Files;
use crate::input::Recording;
use crate::pixels::{Area, Color};
use crate::resources::{Budget, Resources};
use crate::scene::{Scene, Value, common};

pub struct Vm {
    lua: Lua,
    rt: Rc<Runtime>,
}

impl Vm {
    pub fn new(files: Files, settings: Settings, interrupter: Interrupter, keep: Option<&Plain>) -> Result<Self> {
        let resources = Rc::new(Resources::new(files, Budget::new(settings.memory)));
        let lua = lua_ffi::new_vm();
        let rt = Rc::new(Runtime {
            scene: RefCell::new(Scene::new(resources.clone())?),
            jobs: RefCell::new(Jobs::new(&resources.budget)?),
            stage: RefCell::new(Stage { fps: settings.fps.unwrap_or(Stage::default().fps), ..Stage::default() }),
            is_loading: Cell::new(true),
            internals: lua.create_table()?,
            extensions: Extensions::new(&lua)?,
            settings,
            interrupter,
            resources,
            duration: Default::default(),
            clock: Default::default(),
            phase: Default::default(),
            tweens: Default::default(),
            is_replaying: Default::default(),
            applied_times: Default::default(),
            emission: Default::default(),
            recorder: Default::default(),
            sources: Default::default(),
            input: Default::default(),
            sounds: Default::default(),
            proxies: Default::default(),
            primitives: Default::default(),
            reruns: Default::default(),
            notices: Default::default(),
            calls: Default::default(),
            memory: Default::default(),
        });
        let vm = Self { lua, rt };
        api::install(vm.cx(), keep.unwrap_or(&Plain::default()).to_table(&vm.lua)?)?;
        memory::limit_heap(vm.cx());
        Ok(vm)
    }

    pub fn cx(&self) -> Cx<'_> {
        Cx { lua: &self.lua, rt: &self.rt }
    }

    /// A frame that is replayed prints and saves nothing.
    pub fn set_replaying(&self, is_replaying: bool) {
        self.rt.is_replaying.set(is_replaying);
        self.rt.resources.files.set_replaying(is_replaying);
    }

    /// Whether an error in a callback only ends that callback, and is kept for [`Self::take_errors`].
    pub fn set_tolerant(&self, is_tolerant: bool) {
        self.rt.notices.set_tolerant(is_tolerant);
    }

    pub fn run_file(&self, name: &Path) -> Result<()> {
        self.run_top_level(&calls::load_file(self.cx(), name)?)
    }

    pub fn run_text(&self, name: &str, code: &str) -> Result<()> {
        self.run_top_level(&calls::load_text(self.cx(), name, code)?)
    }

    fn run_top_level(&self, script: &Function) -> Result<()> {
        let drawing = recorder::record(self.cx(), script, ()).map_err(|error| errors::explain(self.cx(), error))?;
        let scene = &mut *self.rt.scene.borrow_mut();
        scene.set(scene.fixed.top_level_commands, common::CONTENT, Some(Value::Commands(drawing)))
    }

    pub fn run_frame(&self, frame: u64, recording: &Recording) -> Result<()> {
        anyhow::ensure!(!self.rt.interrupter.is_stopped(), "the scene was stopped");
        frame::run(self.cx(), frame, recording).map_err(|error| errors::explain(self.cx(), error))
    }

    /// The frame's items, and its background.
    pub fn items(&self, scale: f64) -> Result<(Vec<Item>, Color)> {
        tweening::apply_native(self.cx()).map_err(|error| errors::explain(self.cx(), error))?;
        let (items, outcome) = memory::with_room(self.cx(), || self.rt.scene.borrow().items(scale))?;
        notices::report_omissions(self.cx())?;
        notices::tolerate(self.cx(), outcome.map_err(Into::into))?;
        Ok((items, self.rt.scene.borrow().background()))
    }

    /// The deferred pictures that a frame shows, to be held while it is drawn. The window goes on without a faulty one.
    pub fn load_textures(&self, items: &mut Vec<Item>, area: Area) -> Result<Textures> {
        let (textures, outcome) = memory::with_room(self.cx(), || Textures::load(items, area))?;
        notices::tolerate(self.cx(), outcome)?;
        Ok(textures)
    }

    /// Finds the faults that [`Self::load_textures`] would, and those of pictures that were named but are never drawn.
    pub fn check_textures(&self, items: &mut Vec<Item>, area: Area) -> Result<()> {
        let check = || self.rt.resources.check_pictures().and_then(|()| Textures::check(items, area));
        notices::tolerate(self.cx(), memory::with_room(self.cx(), check)?)
    }

    pub fn stage(&self) -> Stage {
        self.rt.stage.borrow().clone()
    }

    /// In seconds. An "auto" duration is known once it has been reached.
    pub fn duration(&self) -> Option<f64> {
        self.rt.duration.get()
    }

    pub fn keep(&self) -> Result<Plain> {
        Plain::of(self.cx().internal("keep")?)
    }

    /// How often the current frame has entered Lua.
    pub fn lua_calls(&self) -> u64 {
        self.rt.calls.in_frame()
    }

    /// Every sound that has been started, with the name of its file.
    pub fn sounds(&self) -> Vec<(String, Cue)> {
        self.rt.sounds.borrow().started().to_vec()
    }

    pub fn cues(&self) -> Vec<Cue> {
        self.rt.sounds.borrow().started().iter().map(|(_, cue)| cue.clone()).collect()
    }

    pub fn take_errors(&self) -> Vec<anyhow::Error> {
        self.rt.notices.take_errors()
    }
}
