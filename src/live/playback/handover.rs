//! Launching runners, and making one of them the active one.

use std::time::Duration;

use super::Playback;
use super::handle::{Purpose, RunnerHandle, RunnerId};
use crate::files::Watched;
use crate::live::errors::Errors;
use crate::player::{Interrupter, Launch, Plain, Player};
use crate::system::say;

/// A restart that is less late than this is timed from when it was due, so that a loop does not drift.
const MOST_LATENESS: Duration = Duration::from_millis(50);

fn is_runner(handle: &Option<RunnerHandle>, id: RunnerId) -> bool {
    handle.as_ref().is_some_and(|handle| handle.id == id)
}

impl Playback {
    /// Tries the files as they are now, in place of any earlier save that is still being tried.
    pub fn reload(&mut self) {
        self.newest_files = Watched::keeping_content();
        self.reloading = None;
        if !self.restarts_on_reload() {
            self.launch(Purpose::Reload, self.last_good.keep.clone());
        } else if self.active.is_some() {
            self.wants_keep = true;
        } else {
            self.launch(Purpose::ReloadFromStart, self.last_good.keep.clone());
        }
        self.wake_runners();
    }

    fn restarts_on_reload(&self) -> bool {
        self.stage.as_ref().is_some_and(|stage| stage.restarts_on_reload)
    }

    /// Starts on a save that may not be over, unless a start that comes to nothing could be noticed.
    pub fn reload_early(&mut self) {
        if self.last_good.settings.trust || self.restarts_on_reload() {
            return;
        }
        self.reload();
        if let Some(handle) = &mut self.reloading {
            handle.is_early = true;
        }
    }

    /// Lets an early reload go ahead, since the files are still as it read them.
    pub fn confirm_save(&mut self) {
        if let Some(handle) = &mut self.reloading
            && handle.is_early
        {
            handle.is_early = false;
            self.wake_runners();
        }
    }

    /// Goes on with a reload that is waiting for `stage.keep`, if there is one.
    pub fn reload_keeping(&mut self, keep: Option<Plain>) {
        if self.wants_keep {
            self.wants_keep = false;
            self.launch(Purpose::ReloadFromStart, keep);
        }
    }

    /// Starts a runner, and stops the one that was waiting in its place.
    pub(super) fn launch(&mut self, purpose: Purpose, keep: Option<Plain>) {
        let Some(shared) = self.shared.upgrade() else { return };
        self.runners_launched += 1;
        let id = RunnerId(self.runners_launched);
        let interrupter = Interrupter::default();
        let watched = if purpose.tries_new_files() { &self.newest_files } else { &self.last_good.watched };
        let launch = Launch {
            keep,
            replayed_to: matches!(purpose, Purpose::Reload | Purpose::Seek).then_some(u64::MAX),
            watched: watched.clone(),
            interrupter: interrupter.clone(),
            ..self.last_good.clone()
        };
        *self.waiting_for(purpose) = Some(RunnerHandle { id, purpose, interrupter, is_early: false });
        if let Err(error) = (self.spawn_runner)(shared, id, purpose, launch) {
            self.fail(id, format!("cannot start a thread for the scene: {error}"));
        }
        self.wake_runners();
    }

    /// Where a runner with this purpose is kept until it takes over.
    fn waiting_for(&mut self, purpose: Purpose) -> &mut Option<RunnerHandle> {
        if purpose.tries_new_files() { &mut self.reloading } else { &mut self.rewinding }
    }

    pub fn is_active(&self, id: RunnerId) -> bool {
        is_runner(&self.active, id)
    }

    pub fn is_waiting(&self, id: RunnerId) -> bool {
        is_runner(&self.reloading, id) || is_runner(&self.rewinding, id)
    }

    pub fn is_early(&self, id: RunnerId) -> bool {
        self.reloading.as_ref().is_some_and(|handle| handle.id == id && handle.is_early)
    }

    /// Makes a waiting runner the active one. If it is still short of [`Self::frame`] then, it has the rest to replay.
    pub fn take_over(&mut self, purpose: Purpose, launch: Launch, player: &Player, load_time: Duration) {
        let stage = player.stage();
        let keeps_timing = self.active.is_some() && purpose == Purpose::Reload && stage.fps == self.fps();
        self.active = self.waiting_for(purpose).take();
        self.rewinding = None;
        self.last_good = Launch { journal: player.launch().journal.clone(), ..launch };
        self.stage = Some(stage);
        self.load_time = load_time;
        if player.surface().area() != self.latest.surface.area() {
            // The window sizes itself by the stage and the frame together.
            self.latest.update(player.surface(), &[], player.frame());
        }
        if purpose.tries_new_files() {
            self.errors = Errors::default();
            self.length = player.known_length();
        } else {
            self.rewinds += 1;
        }
        if purpose.replays() {
            self.continue_from(player.frame(), keeps_timing);
        } else {
            self.start_from_zero();
        }
        if matches!(purpose, Purpose::Reload | Purpose::ReloadFromStart) {
            say(&format!("reloaded at frame {}", self.frame));
        }
        self.update_rewinding();
        self.wake_runners();
    }

    /// Sets the time for a runner that has replayed up to the frame `reached`.
    fn continue_from(&mut self, reached: u64, keeps_timing: bool) {
        let before = self.frame;
        self.frame = match self.seek_target {
            Some(_) => reached,
            None => before.min(self.last_frame().unwrap_or(u64::MAX)).max(reached),
        };
        if !keeps_timing || self.frame != before {
            self.reset_clock();
        }
    }

    fn start_from_zero(&mut self) {
        self.frame = 0;
        self.seek_target = None;
        self.input.clear();
        self.reset_clock();
        if let Some(due) = self.restart_due.take()
            && due.elapsed() < MOST_LATENESS
        {
            self.origin_time = due;
        }
    }

    /// Stops a runner and shows its error. The error of a runner that was stopped already is ignored.
    pub fn fail(&mut self, id: RunnerId, message: String) {
        if is_runner(&self.reloading, id) {
            self.reloading = None;
            self.errors.save_failed(message);
        } else if is_runner(&self.rewinding, id) {
            self.rewinding = None;
            self.seek_target = None;
            self.restart_due = None;
            // Playing on would only try again.
            self.paused = true;
            self.errors.run_failed(message);
        } else if self.is_active(id) {
            self.active = None;
            self.seek_target = None;
            self.errors.forget_run();
            self.errors.run_failed(message);
            self.reload_keeping(self.last_good.keep.clone());
        }
        self.wake_window();
    }

    /// Gives up on the runners that are stuck in native code, where no error can reach them.
    pub fn abandon_stuck_runners(&mut self) {
        let handles = [&self.active, &self.reloading, &self.rewinding].into_iter().flatten();
        let stuck: Vec<_> = handles.filter_map(|handle| Some((handle.id, handle.interrupter.stuck()?))).collect();
        for (id, message) in stuck {
            self.fail(id, message);
        }
    }
}
