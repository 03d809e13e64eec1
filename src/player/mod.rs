//! Loads a scene, and steps, seeks, reloads and draws it. The window, the exporter and the test runner all use this.

mod lookahead;
mod stats;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

pub use crate::script::{Interrupter, Output, Plain, Settings, Stage};
pub use stats::Stats;

use crate::audio::Cue;
use crate::files::{Files, Journal, Watched};
use crate::input::{Event, Recording};
use crate::pixels::{Area, Surface, check_size};
use crate::render::Renderer;
use crate::script::Vm;
use crate::script::api::system;

/// For a thread that runs a scene: room for the deepest nesting of callbacks, lists and groups that the limits allow.
pub const STACK_BYTES: usize = 64 << 20;

#[derive(Clone, Debug)]
pub enum Source {
    File(PathBuf),
    /// `name` is what messages call it; its files are looked for in `folder`.
    Text {
        name: String,
        code: String,
        folder: PathBuf,
    },
}

impl Source {
    pub fn folder(&self) -> &Path {
        match self {
            Self::File(file) => file.parent().unwrap_or(Path::new("")),
            Self::Text { folder, .. } => folder,
        }
    }
}

/// All that a run of a scene starts from. Unlike a [`Player`], it can be sent to another thread.
#[derive(Clone)]
pub struct Launch {
    pub source: Source,
    pub settings: Settings,
    pub recording: Recording,
    /// Frames up to this one have been seen before, so they print and save nothing.
    pub replayed_to: Option<u64>,
    /// What `stage.keep` starts as.
    pub keep: Option<Plain>,
    /// Collects the files that the scene reads, even if it then fails.
    pub watched: Watched,
    /// What the run that is replayed has written. A run that is no replay starts its own.
    pub journal: Journal,
    pub interrupter: Interrupter,
    /// Whether an error in a callback only ends that callback, and is kept for [`Player::take_errors`].
    pub tolerant: bool,
    /// The folder that it may write in, if that is not its own: a test cannot lend a scene more than it has.
    pub home: Option<PathBuf>,
}

impl Launch {
    pub fn new(source: Source, settings: Settings) -> Self {
        Self {
            source,
            settings,
            recording: Recording::default(),
            replayed_to: None,
            keep: None,
            watched: Watched::default(),
            journal: Journal::default(),
            interrupter: Interrupter::default(),
            tolerant: false,
            home: None,
        }
    }

    /// Runs the scene's top level and frame 0.
    pub fn start(mut self) -> Result<Player> {
        if self.replayed_to.is_none() {
            self.journal = Journal::default();
        }
        let began = Instant::now();
        let vm = self.machine()?;
        let player = self.start_in(vm, began)?;
        player.check_arguments().map(|()| player)
    }

    fn start_in(self, vm: Vm, began: Instant) -> Result<Player> {
        let loaded = match &self.source {
            Source::File(file) => vm.run_file(Path::new(file.file_name().unwrap_or(file.as_os_str()))),
            Source::Text { name, code, .. } => vm.run_text(name, code),
        };
        loaded.and_then(|()| vm.run_frame(0, &self.recording)).and(system::flush_files(vm.cx()))?;
        let scaled = |side: u32| (f64::from(side) * self.settings.scale).round().max(1.0) as u64;
        let (width, height) = (scaled(vm.stage().width), scaled(vm.stage().height));
        check_size(width, height).context("the stage cannot be drawn at this scale")?;
        let renderer =
            Renderer::new(width as u32, height as u32, self.settings.full_redraw).at_scale(self.settings.scale);
        Ok(Player {
            launch: self,
            vm,
            renderer,
            frame: 0,
            script_time: began.elapsed(),
            frame_time: Duration::ZERO,
            redrawn: 0,
        })
    }

    /// A VM under this launch's rules, in which nothing has run.
    pub fn machine(&self) -> Result<Vm> {
        let mut files = self.files_in(self.source.folder())?;
        if let Source::File(file) = &self.source {
            if let Some(test_folder) = &self.home {
                self.files_in(test_folder)?.readable(std::path::absolute(file)?)?;
            }
            files = files.granting([std::path::absolute(file)?]);
        }
        let files = files.watched_by(self.watched.clone()).journaled_by(self.journal.clone());
        let vm = Vm::new(files, self.settings.clone(), self.interrupter.clone(), self.keep.as_ref())?;
        vm.set_tolerant(self.tolerant);
        vm.set_replaying(self.is_replayed(0));
        Ok(vm)
    }

    fn files_in(&self, folder: &Path) -> Result<Files> {
        let Settings { root, trust, typed_values, .. } = &self.settings;
        Ok(Files::new(folder).with_rules(root.as_deref(), *trust, self.home.as_deref())?.granting(typed_values))
    }

    fn is_replayed(&self, frame: u64) -> bool {
        self.replayed_to.is_some_and(|last| frame <= last)
    }
}

pub struct Player {
    launch: Launch,
    vm: Vm,
    renderer: Renderer,
    frame: u64,
    /// What the current frame's script took, and that with its drawing.
    script_time: Duration,
    frame_time: Duration,
    redrawn: u64,
}

impl Player {
    pub fn frame(&self) -> u64 {
        self.frame
    }

    pub fn stage(&self) -> Stage {
        self.vm.stage()
    }

    pub fn vm(&self) -> &Vm {
        &self.vm
    }

    /// How this run was started, with the input so far.
    pub fn launch(&self) -> &Launch {
        &self.launch
    }

    /// The recording and `replayed_to` count from the next step.
    pub fn launch_mut(&mut self) -> &mut Launch {
        &mut self.launch
    }

    /// The event arrives on the next frame.
    pub fn send(&mut self, event: Event) {
        self.launch.recording.add(self.frame + 1, event);
    }

    /// Runs the next frame, without drawing it.
    pub fn step(&mut self) -> Result<()> {
        self.run_next_frame()?;
        self.check_arguments()
    }

    fn run_next_frame(&mut self) -> Result<()> {
        let began = Instant::now();
        (self.frame, self.frame_time, self.redrawn) = (self.frame + 1, Duration::ZERO, 0);
        self.vm.set_tolerant(self.launch.tolerant);
        self.vm.set_replaying(self.launch.is_replayed(self.frame));
        self.vm.run_frame(self.frame, &self.launch.recording).and(system::flush_files(self.vm.cx()))?;
        self.script_time = began.elapsed();
        Ok(())
    }

    /// Goes to any frame: back by replaying from the start.
    pub fn seek(&mut self, frame: u64) -> Result<()> {
        if frame < self.frame {
            *self = self.replayed(frame)?;
        }
        (self.frame..frame).try_for_each(|_| self.step())
    }

    /// Reads the scene afresh, as its `reload` says. If that fails, it stays as it was.
    pub fn reload(&mut self) -> Result<()> {
        *self = if self.stage().restarts_on_reload {
            let (keep, recording) = (Some(self.keep()?), Recording::default());
            Launch { keep, recording, replayed_to: None, ..self.launch.clone() }.start()?
        } else {
            self.replayed(self.frame)?
        };
        Ok(())
    }

    fn replayed(&self, frame: u64) -> Result<Self> {
        let mut fresh = Launch { replayed_to: Some(frame), ..self.launch.clone() }.start()?;
        fresh.seek(frame).map(|()| fresh)
    }

    /// The plain data in `stage.keep`.
    pub fn keep(&self) -> Result<Plain> {
        self.vm.keep()
    }

    /// The number of frames, as far as it is known. That of an "auto" duration is known once its end is reached.
    pub fn known_length(&self) -> Option<u64> {
        let seconds = self.launch.settings.duration.or(self.vm.duration());
        seconds.map(|seconds| ((seconds * self.stage().fps + 1e-9).round() as u64).max(1))
    }

    /// Puts the frame together without drawing it, which finds what errors drawing would.
    pub fn check(&self) -> Result<()> {
        let (mut items, _) = self.vm.items(self.launch.settings.scale)?;
        self.vm.check_textures(&mut items, self.surface().area())
    }

    /// Brings [`Self::surface`] up to date, and returns the regions that changed.
    pub fn draw(&mut self) -> Result<Vec<Area>> {
        let began = Instant::now();
        let (mut items, background) = self.vm.items(self.launch.settings.scale)?;
        let _textures = self.vm.load_textures(&mut items, self.surface().area())?;
        let room = self.vm.cx().rt.resources.budget.unused();
        let regions = self.renderer.draw(items, background, room);
        self.frame_time = self.script_time + began.elapsed();
        self.redrawn = regions.iter().map(|region| region.pixel_count()).sum();
        Ok(regions)
    }

    pub fn surface(&self) -> &Surface {
        self.renderer.frame()
    }

    /// What the frame that was last drawn took, script and drawing together.
    pub fn frame_time(&self) -> Duration {
        self.frame_time
    }

    /// Adds the current frame, as it was last drawn, to `stats`.
    pub fn note(&self, stats: &mut Stats) {
        stats.add(self.frame_time.max(self.script_time), self.vm.lua_calls(), self.redrawn);
    }

    /// Every sound that has been started.
    pub fn cues(&self) -> Vec<Cue> {
        self.vm.cues()
    }

    /// The errors that a tolerant run has met since this was last called.
    pub fn take_errors(&self) -> Vec<anyhow::Error> {
        self.vm.take_errors()
    }
}
