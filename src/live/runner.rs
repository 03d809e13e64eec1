//! The thread of one run of the scene: it loads, catches up, takes over, and plays until it is replaced.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::deck::{Role, Studio, Ticket};
use crate::diagnostic::say;
use crate::input::Event;
use crate::player::{Launch, Player, STACK_BYTES};
use crate::sync::lock;

/// A scene that is late or seeking is still drawn this often.
const LONGEST_UNDRAWN: Duration = Duration::from_millis(100);
/// Of the errors met in a replay, this many are kept.
const MOST_ERRORS: usize = 10;

pub fn spawn(studio: Arc<Studio>, ticket: Ticket, role: Role, launch: Launch) -> std::io::Result<()> {
    let work = move || {
        let message = match catch_unwind(AssertUnwindSafe(|| run(&studio, ticket, role, &launch))) {
            Ok(Ok(())) => return,
            Ok(Err(fault)) => format!("{fault:#}"),
            Err(panic) => {
                let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
                format!("the scene ran into a bug in Moonreel: {}", cause.unwrap_or("no cause is known"))
            }
        };
        loop {
            let mut deck = studio.lock();
            if !deck.is_early(ticket) {
                return deck.fail(ticket, message);
            }
            studio.rest(deck, None);
        }
    };
    std::thread::Builder::new().name("scene".into()).stack_size(STACK_BYTES).spawn(work).map(drop)
}

fn run(studio: &Studio, ticket: Ticket, role: Role, launch: &Launch) -> Result<()> {
    let mut hurried = false;
    loop {
        let began = Instant::now();
        let player = launch.clone().start()?;
        let mut runner = Runner { studio, ticket, role, player, errors: Vec::new(), load_time: began.elapsed() };
        match runner.get_ready(launch, hurried)? {
            Outcome::OnAir => break runner.play(),
            Outcome::Dismissed => break,
            Outcome::WrongPast => hurried = true,
        }
    }
    Ok(())
}

enum Outcome {
    OnAir,
    Dismissed,
    /// The scene on air jumped back while this one was following it.
    WrongPast,
}

struct Runner<'a> {
    studio: &'a Studio,
    ticket: Ticket,
    role: Role,
    player: Player,
    /// Not yet reported.
    errors: Vec<anyhow::Error>,
    load_time: Duration,
}

impl Runner<'_> {
    /// Replays in rounds, each to where the scene on air was when it began, until a round no longer gains on it.
    /// A `hurried` runner goes on air first, and replays there.
    fn get_ready(&mut self, launch: &Launch, hurried: bool) -> Result<Outcome> {
        let (mut round_end, mut last_gap, mut jumps, mut is_drawn) = (0, u64::MAX, 0, false);
        loop {
            let mut deck = self.studio.lock();
            let frame = self.player.frame();
            if !deck.is_waiting(self.ticket) {
                return Ok(Outcome::Dismissed);
            } else if frame == 0 {
                jumps = deck.jumps;
            } else if jumps != deck.jumps {
                return Ok(Outcome::WrongPast);
            }
            let last = self.player.known_length().map_or(u64::MAX, |length| length - 1);
            let gap = if self.role.replays() && !hurried { deck.goal().min(last).saturating_sub(frame) } else { 0 };
            if frame >= round_end && gap < last_gap {
                (round_end, last_gap) = (frame + gap, gap);
            }
            if gap > 0 && frame < round_end {
                let events = deck.tape.at(frame + 1);
                drop(deck);
                let stepped = self.step(events);
                self.judge(stepped)?;
            } else if !is_drawn {
                drop(deck);
                let began = Instant::now();
                let drawn = self.player.draw().map(drop);
                self.judge(drawn)?;
                self.load_time += began.elapsed();
                is_drawn = true;
            } else if deck.is_early(self.ticket) || self.role == Role::Afresh && !deck.wants_next_pass() {
                self.studio.rest(deck, None);
            } else {
                deck.take_over(self.role, launch.clone(), &self.player, self.load_time);
                return Ok(Outcome::OnAir);
            }
        }
    }

    /// An error outside a callback breaks a save that is being tried. A scene that has played lives with it.
    fn judge(&mut self, result: Result<()>) -> Result<()> {
        if self.role.is_trial() {
            return result;
        }
        self.collect_errors(result.err());
        Ok(())
    }

    fn collect_errors(&mut self, also: Option<anyhow::Error>) {
        self.errors.extend(self.player.take_errors().into_iter().chain(also));
        self.errors.truncate(MOST_ERRORS);
    }

    fn step(&mut self, events: Vec<Event>) -> Result<()> {
        events.into_iter().for_each(|event| self.player.send(event));
        let stepped = self.player.step();
        self.collect_errors(None);
        stepped
    }

    fn play(&mut self) {
        let (mut is_first, mut undrawn_since) = (true, Some(Instant::now()));
        // Whether the current frame has yet to be counted in the stats.
        let mut is_uncounted = matches!(self.role, Role::First | Role::Afresh | Role::ReloadAfresh);
        loop {
            let mut deck = self.studio.lock();
            if !deck.is_on_air(self.ticket) {
                return;
            }
            deck.learn_length(self.player.known_length());
            let due = deck.next_due();
            let is_due = due.is_some_and(|due| due <= Instant::now());
            let is_overdue = undrawn_since.is_some_and(|since| since.elapsed() > LONGEST_UNDRAWN);
            let is_last = deck.last_frame().is_some_and(|last| deck.frame >= last);

            let (events, is_replayed) = if self.player.frame() < deck.frame {
                (deck.tape.at(self.player.frame() + 1), true)
            } else if undrawn_since.is_some() && (!is_due || is_overdue || is_first || is_last) {
                if is_overdue {
                    // The script itself is too slow, so no skipping would make the time up.
                    deck.reset_clock();
                }
                drop(deck);
                self.show(std::mem::take(&mut is_first), std::mem::take(&mut is_uncounted));
                undrawn_since = None;
                continue;
            } else if deck.wants_keep {
                drop(deck);
                let keep = self.player.keep().inspect_err(|fault| say(&format!("{fault:#}"))).ok();
                self.studio.lock().reload_keeping(keep);
                continue;
            } else if !is_due {
                if deck.is_playing() {
                    self.studio.rest(deck, due);
                } else {
                    drop(deck);
                    self.rest_silently();
                }
                continue;
            } else {
                let Some(next) = deck.advance() else { continue };
                if let Some(stats) = deck.stats.as_mut().filter(|_| is_uncounted) {
                    self.player.note(stats);
                }
                is_uncounted = !next.1;
                next
            };
            drop(deck);
            undrawn_since.get_or_insert_with(Instant::now);
            self.player.launch_mut().replayed_to = is_replayed.then_some(u64::MAX);
            let stepped = self.step(events);
            self.collect_errors(stepped.err());
        }
    }

    fn rest_silently(&self) {
        self.sound(false);
        let deck = self.studio.lock();
        if deck.is_on_air(self.ticket) && deck.next_due().is_none() && !deck.wants_keep {
            self.studio.rest(deck, None);
        }
    }

    fn show(&mut self, whole: bool, counts: bool) {
        let drawn = self.player.draw();
        let mut regions = drawn.as_ref().cloned().unwrap_or_default();
        self.collect_errors(drawn.err());
        self.errors.extend(lock(&self.studio.speaker).take_errors());
        if whole {
            regions = vec![self.player.surface().area()];
        }
        let mut deck = self.studio.lock();
        if !deck.is_on_air(self.ticket) {
            return;
        }
        if !regions.is_empty() || !self.errors.is_empty() || deck.shows_time {
            deck.wake_window();
        }
        deck.picture.update(self.player.surface(), &regions, self.player.frame());
        deck.frame_time = self.player.frame_time();
        self.errors.drain(..).for_each(|fault| deck.faults.run_failed(format!("{fault:#}")));
        if let Some(stats) = deck.stats.as_mut().filter(|_| counts) {
            self.player.note(stats);
        }
        let playing = deck.is_playing();
        drop(deck);
        self.sound(playing);
    }

    fn sound(&self, playing: bool) {
        let time = self.player.frame() as f64 / self.player.stage().fps;
        let mut speaker = lock(&self.studio.speaker);
        if let Some(notice) = speaker.follow(&self.player.cues(), time, playing) {
            say(&notice);
        }
    }
}
