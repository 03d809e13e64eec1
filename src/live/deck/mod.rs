//! What plays, where in time it is, and what is getting ready to take its place.
//!
//! One runner is on air: it alone moves time on. A reload, a seek backwards and a fresh start each launch another,
//! which follows the same tape until it has caught up, and then takes over. Only a reload reads the files anew; the
//! others get them as the last good save had them, so a broken save stops neither a loop nor a seek.

mod relay;
#[cfg(test)]
mod tests;
mod transport;

use std::path::PathBuf;
use std::sync::mpsc::Sender;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, Weak};
use std::time::{Duration, Instant};

use super::faults::Faults;
use super::host::Signal;
use super::picture::Picture;
use super::tape::Tape;
use crate::audio::Speaker;
use crate::files::Watched;
use crate::player::{Launch, Stage, Stats};
use crate::sync::lock;
use relay::Seat;
pub use relay::{Role, Ticket};

/// The deck, as threads share it.
pub struct Studio {
    deck: Mutex<Deck>,
    /// Wakes runners that are waiting for their turn.
    stirred: Condvar,
    pub speaker: Mutex<Speaker>,
}

pub struct Deck {
    studio: Weak<Studio>,
    window: Sender<Signal>,
    /// The launch of the last good save or, until there is one, the command line's.
    good: Launch,
    /// The files of the newest save, good or not.
    newest: Watched,

    on_air: Option<Seat>,
    reloading: Option<Seat>,
    /// A seek backwards or a fresh start.
    relaunching: Option<Seat>,
    tickets_issued: u64,
    /// Whether a reload is waiting for `stage.keep` from the runner on air.
    pub wants_keep: bool,
    /// Counts the jumps back in time, after each of which a replay that is under way may have the wrong past.
    pub jumps: u64,
    load_time: Duration,

    /// The frame that the runner on air has run, or is running.
    pub frame: u64,
    length: Option<u64>,
    paused: bool,
    seeking: Option<u64>,
    /// When the next pass was due, once this one is over.
    afresh: Option<Instant>,
    /// A frame and when it was due.
    clock: (u64, Instant),
    pub tape: Tape,

    /// `None` until a save has been good.
    pub stage: Option<Stage>,
    pub picture: Picture,
    pub frame_time: Duration,
    pub faults: Faults,
    pub stats: Option<Stats>,
    /// Whether the window wants to hear of frames that change no pixel.
    pub shows_time: bool,
}

impl Studio {
    /// Starts to load the scene.
    pub fn open(launch: Launch, first_frame: u64, keeps_stats: bool, window: Sender<Signal>) -> Arc<Self> {
        let studio = Arc::new_cyclic(|studio| {
            let deck = Deck {
                studio: studio.clone(),
                window,
                good: Launch { tolerant: true, ..launch },
                newest: Watched::keeping_content(),
                on_air: None,
                reloading: None,
                relaunching: None,
                tickets_issued: 0,
                wants_keep: false,
                jumps: 0,
                load_time: Duration::ZERO,
                frame: first_frame,
                length: None,
                paused: false,
                seeking: None,
                afresh: None,
                clock: (first_frame, Instant::now()),
                tape: Tape::blank_until(first_frame),
                stage: None,
                picture: Picture::default(),
                frame_time: Duration::ZERO,
                faults: Faults::default(),
                stats: keeps_stats.then(Stats::default),
                shows_time: false,
            };
            Self { deck: Mutex::new(deck), stirred: Condvar::new(), speaker: Mutex::default() }
        });
        studio.lock().launch(Role::First, None);
        studio
    }

    pub fn lock(&self) -> MutexGuard<'_, Deck> {
        lock(&self.deck)
    }

    /// Sleeps until something is asked of the runners, or at most until `deadline`.
    pub fn rest(&self, deck: MutexGuard<'_, Deck>, deadline: Option<Instant>) {
        match deadline {
            Some(deadline) => drop(self.stirred.wait_timeout(deck, deadline.saturating_duration_since(Instant::now()))),
            None => drop(self.stirred.wait(deck)),
        }
    }
}

impl Deck {
    /// The files of the newest save.
    pub fn watched(&self) -> Watched {
        self.newest.clone()
    }

    /// What the newest save and the scene that plays have read.
    pub fn inputs(&self) -> Vec<PathBuf> {
        [self.newest.paths(), self.good.watched.paths()].concat()
    }

    /// Dismisses every runner.
    pub fn close(&mut self) -> Option<Stats> {
        (self.on_air, self.reloading, self.relaunching) = (None, None, None);
        self.stir();
        self.stats.take()
    }

    pub fn wake_window(&self) {
        self.window.send(Signal::Wake).ok();
    }

    fn stir(&self) {
        if let Some(studio) = self.studio.upgrade() {
            studio.stirred.notify_all();
        }
    }
}
