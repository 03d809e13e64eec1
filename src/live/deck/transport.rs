//! Time: playing, pausing, seeking and starting afresh.

use std::time::{Duration, Instant};

use super::{Deck, Role};
use crate::input::Event;

/// The timeline of a scene without an end spans at least this many seconds.
const SHORTEST_SPAN: f64 = 10.0;
/// The next pass is launched this long, plus twice the time that loading takes, before it is due.
const HEAD_START: Duration = Duration::from_millis(50);

impl Deck {
    pub fn fps(&self) -> f64 {
        self.stage.as_ref().map_or(60.0, |stage| stage.fps)
    }

    pub fn is_paused(&self) -> bool {
        self.paused
    }

    pub fn is_playing(&self) -> bool {
        !self.paused && self.seeking.is_none() && self.on_air.is_some()
    }

    /// The frame that is shown, or that a seek is on its way to.
    pub fn position(&self) -> u64 {
        self.seeking.unwrap_or(self.frame)
    }

    pub fn last_frame(&self) -> Option<u64> {
        self.length.map(|length| length - 1)
    }

    /// The frame at the timeline's right end.
    pub fn span(&self) -> u64 {
        self.last_frame().unwrap_or(self.tape.end().max((SHORTEST_SPAN * self.fps()) as u64))
    }

    pub fn give(&mut self, event: Event) {
        let playing = self.is_playing();
        self.tape.give(event, playing);
    }

    pub fn toggle_pause(&mut self) {
        self.paused = !self.paused;
        self.reset_clock();
        self.stir();
    }

    /// Pauses on a frame.
    pub fn seek(&mut self, frame: u64) {
        if self.stage.is_none() {
            return;
        }
        if frame != self.frame + 1 {
            self.tape.withhold();
        }
        (self.paused, self.seeking, self.afresh) = (true, Some(frame), None);
        self.arrange();
        self.stir();
    }

    pub fn restart(&mut self) {
        if self.stage.is_none() {
            return self.reload();
        }
        self.faults.forget_run();
        self.tape.withhold();
        (self.seeking, self.afresh) = (None, Some(Instant::now()));
        self.arrange();
        self.stir();
    }

    /// Makes the current frame due now, forgiving any lateness.
    pub fn reset_clock(&mut self) {
        self.clock = (self.frame, Instant::now());
    }

    /// `None` if that is too far off to count.
    fn time_of(&self, frame: u64) -> Option<Instant> {
        let (first, start) = self.clock;
        start.checked_add(Duration::try_from_secs_f64(frame.saturating_sub(first) as f64 / self.fps()).ok()?)
    }

    /// When the runner on air should [`Self::advance`], if at all.
    pub fn next_due(&self) -> Option<Instant> {
        match self.seeking {
            Some(target) => (target > self.frame).then_some(self.clock.1),
            None if self.paused || self.afresh.is_some() => None,
            None => self.time_of(self.frame + 1),
        }
    }

    /// Moves on by a frame and returns its events, and whether it is only passed on the way to another.
    /// At the scene's end it calls the next pass on air instead.
    pub fn advance(&mut self) -> Option<(Vec<Event>, bool)> {
        if self.last_frame().is_some_and(|last| self.frame >= last) {
            self.afresh = self.time_of(self.frame + 1);
            self.arrange();
            self.stir();
            return None;
        }
        self.frame += 1;
        let is_passed = self.seeking.is_some_and(|target| self.frame < target);
        self.arrange();
        Some((self.tape.advance(self.frame), is_passed))
    }

    /// An "auto" duration is known only once its end is reached.
    pub fn learn_length(&mut self, length: Option<u64>) {
        if length.is_some() && length != self.length {
            self.length = length;
            self.arrange();
        }
    }

    /// Launches or dismisses the runner that a seek or a fresh start needs.
    pub(super) fn arrange(&mut self) {
        self.seeking = self.seeking.map(|target| target.min(self.last_frame().unwrap_or(target)));
        if self.seeking == Some(self.frame) {
            self.seeking = None;
            self.reset_clock();
        }
        let soon = || Instant::now() + HEAD_START + 2 * self.load_time;
        let ends_soon = || self.length.and_then(|length| self.time_of(length)).is_some_and(|end| end < soon());
        // The next pass must find the files as this one leaves them.
        let may_start_early = || self.is_playing() && self.good.journal.is_empty();
        let under_way = self.relaunching.as_ref().map(|seat| seat.role);
        let needed = match self.seeking {
            Some(target) => (target < self.frame || self.on_air.is_none()).then_some(Role::Seek),
            None => (self.afresh.is_some() || under_way == Some(Role::Afresh) || may_start_early() && ends_soon())
                .then_some(Role::Afresh),
        };
        match needed {
            _ if needed == under_way => {}
            Some(role) => self.launch(role, None),
            None => self.relaunching = None,
        }
    }
}
