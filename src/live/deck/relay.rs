//! Launching runners, and handing the stage from one to the next.

use std::time::{Duration, Instant};

use super::Deck;
use crate::diagnostic::say;
use crate::files::Watched;
use crate::live::faults::Faults;
use crate::live::runner;
use crate::player::{Interrupter, Launch, Plain, Player};

/// A pass that starts less late than this keeps the beat of the one before.
const SEAMLESS: Duration = Duration::from_millis(50);

/// Why a runner was launched.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    First,
    /// A save, replayed to the current frame.
    Reload,
    /// A save under `reload = "restart"`.
    ReloadAfresh,
    Seek,
    /// The next pass of a scene with an end, or Ctrl+R.
    Afresh,
}

impl Role {
    /// Whether it tries files that have not played yet.
    pub fn is_trial(self) -> bool {
        matches!(self, Self::First | Self::Reload | Self::ReloadAfresh)
    }

    pub fn replays(self) -> bool {
        matches!(self, Self::First | Self::Reload | Self::Seek)
    }
}

/// Names a runner.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Ticket(u64);

/// A runner's place in the deck. Dropping it dismisses the runner, even in the middle of a call.
pub(super) struct Seat {
    ticket: Ticket,
    pub role: Role,
    interrupter: Interrupter,
    /// Whether its save may not be over, so that it can neither take over nor fail yet.
    is_early: bool,
}

impl Drop for Seat {
    fn drop(&mut self) {
        self.interrupter.stop();
    }
}

fn holds(seat: &Option<Seat>, ticket: Ticket) -> bool {
    seat.as_ref().is_some_and(|seat| seat.ticket == ticket)
}

impl Deck {
    /// Tries the files as they are now, in place of any earlier save that is still being tried.
    pub fn reload(&mut self) {
        self.newest = Watched::keeping_content();
        self.reloading = None;
        match &self.stage {
            Some(stage) if stage.restarts_on_reload && self.on_air.is_some() => self.wants_keep = true,
            Some(stage) if stage.restarts_on_reload => self.launch(Role::ReloadAfresh, self.good.keep.clone()),
            _ => self.launch(Role::Reload, self.good.keep.clone()),
        }
        self.stir();
    }

    /// Starts on a save that may not be over, unless a start that comes to nothing could be noticed.
    pub fn reload_early(&mut self) {
        if !self.good.settings.trust && self.stage.as_ref().is_none_or(|stage| !stage.restarts_on_reload) {
            self.reload();
            self.reloading.iter_mut().for_each(|seat| seat.is_early = true);
        }
    }

    /// The files are still as an early reload read them.
    pub fn confirm_save(&mut self) {
        if self.reloading.as_mut().is_some_and(|seat| std::mem::take(&mut seat.is_early)) {
            self.stir();
        }
    }

    pub fn is_early(&self, ticket: Ticket) -> bool {
        self.reloading.as_ref().is_some_and(|seat| seat.ticket == ticket && seat.is_early)
    }

    pub fn reload_keeping(&mut self, keep: Option<Plain>) {
        if std::mem::take(&mut self.wants_keep) {
            self.launch(Role::ReloadAfresh, keep);
        }
    }

    pub(super) fn launch(&mut self, role: Role, keep: Option<Plain>) {
        let Some(studio) = self.studio.upgrade() else { return };
        self.tickets_issued += 1;
        let (ticket, interrupter) = (Ticket(self.tickets_issued), Interrupter::default());
        let launch = Launch {
            keep: if role == Role::Seek { self.good.keep.clone() } else { keep },
            replayed_to: matches!(role, Role::Reload | Role::Seek).then_some(u64::MAX),
            watched: if role.is_trial() { &self.newest } else { &self.good.watched }.clone(),
            interrupter: interrupter.clone(),
            ..self.good.clone()
        };
        *self.waiting_seat(role) = Some(Seat { ticket, role, interrupter, is_early: false });
        if let Err(fault) = runner::spawn(studio, ticket, role, launch) {
            self.fail(ticket, format!("cannot start a thread for the scene: {fault}"));
        }
        self.stir();
    }

    fn waiting_seat(&mut self, role: Role) -> &mut Option<Seat> {
        if role.is_trial() { &mut self.reloading } else { &mut self.relaunching }
    }

    pub fn is_on_air(&self, ticket: Ticket) -> bool {
        holds(&self.on_air, ticket)
    }

    pub fn is_waiting(&self, ticket: Ticket) -> bool {
        holds(&self.reloading, ticket) || holds(&self.relaunching, ticket)
    }

    /// The frame that a replay has to reach.
    pub fn goal(&self) -> u64 {
        self.position().min(self.frame)
    }

    pub fn wants_next_pass(&self) -> bool {
        self.afresh.is_some()
    }

    /// Puts a waiting runner on air. If it is still short of [`Self::frame`] then, it has the rest to replay.
    pub fn take_over(&mut self, role: Role, launch: Launch, player: &Player, load_time: Duration) {
        let stage = player.stage();
        let keeps_beat = self.on_air.is_some() && role == Role::Reload && stage.fps == self.fps();
        self.on_air = self.waiting_seat(role).take();
        self.relaunching = None;
        self.good = Launch { journal: player.launch().journal.clone(), ..launch };
        (self.stage, self.load_time) = (Some(stage), load_time);
        if player.surface().area() != self.picture.surface.area() {
            // The window sizes itself by the stage and the picture together.
            self.picture.update(player.surface(), &[], player.frame());
        }
        if role.is_trial() {
            (self.faults, self.length) = (Faults::default(), player.known_length());
        }
        let before = self.frame;
        self.frame = match role {
            Role::Afresh | Role::ReloadAfresh => 0,
            _ if self.seeking.is_some() => player.frame(),
            _ => self.frame.min(self.last_frame().unwrap_or(u64::MAX)).max(player.frame()),
        };
        if !keeps_beat || self.frame != before {
            self.reset_clock();
        }
        if !role.replays() {
            self.tape.erase();
            self.seeking = None;
            self.clock.1 = self.afresh.take().filter(|due| due.elapsed() < SEAMLESS).unwrap_or_else(Instant::now);
        }
        self.jumps += u64::from(!role.is_trial());
        if matches!(role, Role::Reload | Role::ReloadAfresh) {
            say(&format!("reloaded at frame {}", self.frame));
        }
        self.arrange();
        self.stir();
    }

    /// Gives a runner up. What it says counts only if it had not been dismissed.
    pub fn fail(&mut self, ticket: Ticket, message: String) {
        if holds(&self.reloading, ticket) {
            self.reloading = None;
            self.faults.save_failed(message);
        } else if holds(&self.relaunching, ticket) {
            // Playing on would only try again.
            (self.relaunching, self.seeking, self.afresh, self.paused) = (None, None, None, true);
            self.faults.run_failed(message);
        } else if self.is_on_air(ticket) {
            (self.on_air, self.seeking) = (None, None);
            self.faults.forget_run();
            self.faults.run_failed(message);
            self.reload_keeping(self.good.keep.clone());
        }
        self.wake_window();
    }

    /// Gives up the runners that are wedged in native code, where no error can reach them.
    pub fn abandon_stuck(&mut self) {
        let seats = [&self.on_air, &self.reloading, &self.relaunching].into_iter().flatten();
        let stuck: Vec<_> = seats.filter_map(|seat| Some((seat.ticket, seat.interrupter.stuck()?))).collect();
        stuck.into_iter().for_each(|(ticket, message)| self.fail(ticket, message));
    }
}
