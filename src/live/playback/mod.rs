//! What plays, where in time it is, and what is getting ready to take its place.
//!
//! One runner is active, and it alone moves time on. A reload, a seek backwards and a restart each launch another
//! runner, which replays the same input until it has caught up, and then takes over. Only a reload reads the files
//! anew. The others get them as the last good save had them, so a broken save stops neither a loop nor a seek.

mod handle;
mod handover;
#[cfg(test)]
mod tests;
mod timeline;

use std::path::PathBuf;
use std::sync::mpsc::Sender;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, Weak};
use std::time::{Duration, Instant};

use super::errors::Errors;
use super::input_log::InputLog;
use super::latest_frame::LatestFrame;
use super::message::Message;
use crate::audio::Speaker;
use crate::files::Watched;
use crate::player::{Launch, Stage, Stats};
use crate::sync::lock;
use handle::RunnerHandle;
pub use handle::{Purpose, RunnerId};

/// Starts a runner's thread.
pub type SpawnRunner = fn(Arc<SharedPlayback>, RunnerId, Purpose, Launch) -> std::io::Result<()>;

/// The playback, as threads share it.
pub struct SharedPlayback {
    playback: Mutex<Playback>,
    /// Runners that have nothing to do wait on this.
    changed: Condvar,
    pub speaker: Mutex<Speaker>,
}

pub struct Playback {
    shared: Weak<SharedPlayback>,
    window: Sender<Message>,
    spawn_runner: SpawnRunner,
    /// The launch of the last good save or, until there is one, the command line's.
    last_good: Launch,
    /// The files of the newest save, good or not.
    newest_files: Watched,

    /// The runner whose frames are shown.
    active: Option<RunnerHandle>,
    /// The runner that is trying the newest save.
    reloading: Option<RunnerHandle>,
    /// The runner that is preparing a seek backwards or a restart.
    rewinding: Option<RunnerHandle>,
    runners_launched: u64,
    /// Whether a reload is waiting for `stage.keep` from the active runner.
    pub wants_keep: bool,
    /// Counts the jumps back in time. After one, a replay that is under way may have used input that is now gone.
    pub rewinds: u64,
    /// How long the active runner took to load the scene and draw it once.
    load_time: Duration,

    /// The frame that the active runner has run, or is running.
    pub frame: u64,
    /// In frames, if it is known.
    length: Option<u64>,
    paused: bool,
    seek_target: Option<u64>,
    /// When the scene should have started again. It is set from the scene's end until the restart takes over.
    restart_due: Option<Instant>,
    /// The frame that all others are timed from, and when it was due.
    origin_frame: u64,
    origin_time: Instant,
    pub input: InputLog,

    /// `None` until a save has been good.
    pub stage: Option<Stage>,
    pub latest: LatestFrame,
    /// What the latest frame took, script and drawing together.
    pub frame_time: Duration,
    pub errors: Errors,
    pub stats: Option<Stats>,
    /// While the timeline is shown, the window is also woken for frames that change no pixel.
    pub shows_timeline: bool,
}

impl SharedPlayback {
    /// Starts to load the scene.
    pub fn start(
        launch: Launch,
        first_frame: u64,
        keeps_stats: bool,
        window: Sender<Message>,
        spawn_runner: SpawnRunner,
    ) -> Arc<Self> {
        let shared = Arc::new_cyclic(|shared| {
            let playback = Playback {
                shared: shared.clone(),
                window,
                spawn_runner,
                last_good: Launch { tolerant: true, ..launch },
                newest_files: Watched::keeping_content(),
                active: None,
                reloading: None,
                rewinding: None,
                runners_launched: 0,
                wants_keep: false,
                rewinds: 0,
                load_time: Duration::ZERO,
                frame: first_frame,
                length: None,
                paused: false,
                seek_target: None,
                restart_due: None,
                origin_frame: first_frame,
                origin_time: Instant::now(),
                input: InputLog::empty_until(first_frame),
                stage: None,
                latest: LatestFrame::default(),
                frame_time: Duration::ZERO,
                errors: Errors::default(),
                stats: keeps_stats.then(Stats::default),
                shows_timeline: false,
            };
            Self { playback: Mutex::new(playback), changed: Condvar::new(), speaker: Mutex::default() }
        });
        shared.lock().launch(Purpose::FirstLoad, None);
        shared
    }

    pub fn lock(&self) -> MutexGuard<'_, Playback> {
        lock(&self.playback)
    }

    /// Unlocks the playback, and sleeps until the runners are woken, or at most until `deadline`.
    pub fn wait(&self, playback: MutexGuard<'_, Playback>, deadline: Option<Instant>) {
        match deadline {
            Some(deadline) => {
                let longest = deadline.saturating_duration_since(Instant::now());
                drop(self.changed.wait_timeout(playback, longest));
            }
            None => drop(self.changed.wait(playback)),
        }
    }
}

impl Playback {
    /// The files of the newest save.
    pub fn watched(&self) -> Watched {
        self.newest_files.clone()
    }

    /// What the newest save and the scene that plays have read.
    pub fn inputs(&self) -> Vec<PathBuf> {
        [self.newest_files.paths(), self.last_good.watched.paths()].concat()
    }

    pub fn stop_runners(&mut self) {
        self.active = None;
        self.reloading = None;
        self.rewinding = None;
        self.wake_runners();
    }

    pub fn wake_window(&self) {
        self.window.send(Message::Wake).ok();
    }

    fn wake_runners(&self) {
        if let Some(shared) = self.shared.upgrade() {
            shared.changed.notify_all();
        }
    }
}
