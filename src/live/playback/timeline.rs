//! Time: playing, pausing, seeking and restarting.

use std::time::{Duration, Instant};

use super::{Playback, Purpose};
use crate::input::Event;

/// The timeline of a scene without an end is at least this many seconds long.
const SHORTEST_TIMELINE: f64 = 10.0;
/// The next pass is launched this long, plus twice the time that loading takes, before it is due.
const HEAD_START: Duration = Duration::from_millis(50);

/// The frame that the active runner is to run next.
pub struct NextFrame {
    pub events: Vec<Event>,
    /// Whether a seek only passes it on the way to a later frame.
    pub is_skipped: bool,
}

impl Playback {
    pub fn fps(&self) -> f64 {
        self.stage.as_ref().map_or(60.0, |stage| stage.fps)
    }

    pub fn is_paused(&self) -> bool {
        self.paused
    }

    pub fn is_playing(&self) -> bool {
        !self.paused && self.seek_target.is_none() && self.active.is_some()
    }

    pub fn is_restart_due(&self) -> bool {
        self.restart_due.is_some()
    }

    /// The frame that is shown, or that a seek is on its way to.
    pub fn position(&self) -> u64 {
        self.seek_target.unwrap_or(self.frame)
    }

    /// The frame that a replay has to reach.
    pub fn replay_target(&self) -> u64 {
        self.position().min(self.frame)
    }

    pub fn last_frame(&self) -> Option<u64> {
        self.length.map(|length| length - 1)
    }

    pub fn is_at_end(&self) -> bool {
        self.last_frame().is_some_and(|last| self.frame >= last)
    }

    /// The frame at the timeline's right end.
    pub fn timeline_end(&self) -> u64 {
        let shortest = (SHORTEST_TIMELINE * self.fps()) as u64;
        self.last_frame().unwrap_or(self.input.end().max(shortest))
    }

    /// Queues an event for the scene's next frame.
    pub fn send(&mut self, event: Event) {
        let is_playing = self.is_playing();
        self.input.queue(event, is_playing);
    }

    pub fn toggle_pause(&mut self) {
        self.paused = !self.paused;
        self.reset_clock();
        self.wake_runners();
    }

    /// Pauses on a frame.
    pub fn seek(&mut self, frame: u64) {
        if self.stage.is_none() {
            return;
        }
        if frame != self.frame + 1 {
            self.input.discard_queue();
        }
        self.paused = true;
        self.seek_target = Some(frame);
        self.restart_due = None;
        self.update_rewinding();
        self.wake_runners();
    }

    pub fn restart(&mut self) {
        if self.stage.is_none() {
            return self.reload();
        }
        self.errors.forget_run();
        self.input.discard_queue();
        self.seek_target = None;
        self.restart_due = Some(Instant::now());
        self.update_rewinding();
        self.wake_runners();
    }

    /// Makes the current frame due now, so that no lateness has to be made up.
    pub fn reset_clock(&mut self) {
        self.origin_frame = self.frame;
        self.origin_time = Instant::now();
    }

    /// When a frame is due. `None` if that is too far off to count.
    fn time_of(&self, frame: u64) -> Option<Instant> {
        let seconds = frame.saturating_sub(self.origin_frame) as f64 / self.fps();
        self.origin_time.checked_add(Duration::try_from_secs_f64(seconds).ok()?)
    }

    /// When the active runner should [`Self::advance`], if at all.
    pub fn next_due(&self) -> Option<Instant> {
        match self.seek_target {
            // A time in the past, since a seek does not wait.
            Some(target) => (target > self.frame).then_some(self.origin_time),
            None if self.paused || self.is_restart_due() => None,
            None => self.time_of(self.frame + 1),
        }
    }

    /// Moves on by a frame. At the scene's end, it makes a restart due instead.
    pub fn advance(&mut self) -> Option<NextFrame> {
        if self.is_at_end() {
            self.restart_due = self.time_of(self.frame + 1);
            self.update_rewinding();
            self.wake_runners();
            return None;
        }
        self.frame += 1;
        let is_skipped = self.seek_target.is_some_and(|target| self.frame < target);
        self.update_rewinding();
        Some(NextFrame { events: self.input.advance(self.frame), is_skipped })
    }

    /// An "auto" duration is known only once its end is reached.
    pub fn learn_length(&mut self, length: Option<u64>) {
        if length.is_some() && length != self.length {
            self.length = length;
            self.update_rewinding();
        }
    }

    /// Ends a seek that has arrived, and launches or stops the runner that a seek or a restart needs.
    pub(super) fn update_rewinding(&mut self) {
        if let (Some(target), Some(last)) = (self.seek_target, self.last_frame()) {
            self.seek_target = Some(target.min(last));
        }
        if self.seek_target == Some(self.frame) {
            self.seek_target = None;
            self.reset_clock();
        }
        let under_way = self.rewinding.as_ref().map(|handle| handle.purpose);
        let needed = self.needed_rewind(under_way);
        if needed == under_way {
            return;
        }
        match needed {
            Some(Purpose::Seek) => self.launch(Purpose::Seek, self.last_good.keep.clone()),
            Some(purpose) => self.launch(purpose, None),
            None => self.rewinding = None,
        }
    }

    fn needed_rewind(&self, under_way: Option<Purpose>) -> Option<Purpose> {
        if let Some(target) = self.seek_target {
            let needs_replay = target < self.frame || self.active.is_none();
            return needs_replay.then_some(Purpose::Seek);
        }
        let needs_restart = self.is_restart_due() || under_way == Some(Purpose::Restart) || self.should_preload();
        needs_restart.then_some(Purpose::Restart)
    }

    /// Whether the next pass should start loading, so as to be ready at the end of this one.
    fn should_preload(&self) -> bool {
        // The next pass must find the files as this one leaves them.
        if !self.is_playing() || !self.last_good.journal.is_empty() {
            return false;
        }
        let end = self.length.and_then(|length| self.time_of(length));
        end.is_some_and(|end| end < Instant::now() + HEAD_START + 2 * self.load_time)
    }
}
