//! What the active runner does: it runs each frame when that is due, and draws it unless the next is due already.

use std::time::{Duration, Instant};

use super::state::Runner;
use crate::audio::Hearing;
use crate::input::Event;
use crate::live::playback::{Playback, Purpose};
use crate::sync::lock;
use crate::system::say;

/// A scene that is late or seeking is still drawn this often.
const LONGEST_UNDRAWN: Duration = Duration::from_millis(100);

struct Active<'a> {
    runner: Runner<'a>,
    has_shown_a_frame: bool,
    /// Since when frames have been run and not drawn.
    undrawn_since: Option<Instant>,
    /// Whether the current frame has yet to be added to the stats.
    needs_counting: bool,
}

/// Returns once another runner has taken over, or the window has closed.
pub fn play(runner: Runner) {
    // The frame that a replay has reached was counted by the runner before.
    let needs_counting = !matches!(runner.purpose, Purpose::Reload | Purpose::Seek);
    Active { runner, has_shown_a_frame: false, undrawn_since: Some(Instant::now()), needs_counting }.run();
}

impl Active<'_> {
    fn run(&mut self) {
        let shared = self.runner.shared;
        loop {
            let mut playback = shared.lock();
            if !playback.is_active(self.runner.id) {
                return;
            }
            playback.learn_length(self.runner.player.known_length());
            let frame = self.runner.player.frame();
            let due = playback.next_due();
            let is_next_due = due.is_some_and(|due| due <= Instant::now());
            let is_long_undrawn = self.undrawn_since.is_some_and(|since| since.elapsed() > LONGEST_UNDRAWN);
            let may_skip = is_next_due && !is_long_undrawn && self.has_shown_a_frame && !playback.is_at_end();

            if frame < playback.frame {
                let events = playback.input.at(frame + 1);
                let next_drawn = playback.frame;
                drop(playback);
                self.step(events, true, next_drawn);
            } else if self.undrawn_since.is_some() && !may_skip {
                if is_long_undrawn {
                    // The script itself is too slow, so no skipping would make the time up.
                    playback.reset_clock();
                }
                drop(playback);
                self.show();
            } else if playback.wants_keep {
                drop(playback);
                self.pass_keep_to_reload();
            } else if !is_next_due && playback.is_playing() {
                shared.wait(playback, due);
            } else if !is_next_due {
                drop(playback);
                self.wait_in_silence();
            } else if let Some(next) = playback.advance() {
                self.count_frame(&mut playback);
                self.needs_counting = !next.is_skipped;
                drop(playback);
                self.step(next.events, next.is_skipped, frame + 1);
            }
        }
    }

    /// A frame that `is_replayed` prints and saves nothing.
    fn step(&mut self, events: Vec<Event>, is_replayed: bool, next_drawn: u64) {
        self.undrawn_since.get_or_insert_with(Instant::now);
        self.runner.player.launch_mut().replayed_to = is_replayed.then_some(u64::MAX);
        let outcome = self.runner.step(events, next_drawn);
        self.runner.keep_errors(outcome.err());
    }

    fn pass_keep_to_reload(&self) {
        let keep = self.runner.player.keep();
        if let Err(error) = &keep {
            say(&format!("{error:#}"));
        }
        self.runner.shared.lock().reload_keeping(keep.ok());
    }

    fn wait_in_silence(&mut self) {
        self.update_speaker(false);
        // The playback was unlocked meanwhile, so there may be something to do again.
        let playback = self.runner.shared.lock();
        if playback.is_active(self.runner.id) && playback.next_due().is_none() && !playback.wants_keep {
            self.runner.shared.wait(playback, None);
        }
    }

    /// Draws the current frame, and hands it and its errors to the window.
    fn show(&mut self) {
        let runner = &mut self.runner;
        let outcome = runner.player.draw();
        let mut regions = outcome.as_ref().cloned().unwrap_or_default();
        runner.keep_errors(outcome.err());
        runner.errors.extend(lock(&runner.shared.speaker).take_errors());
        if !self.has_shown_a_frame {
            regions = vec![runner.player.surface().area()];
        }
        self.has_shown_a_frame = true;
        self.undrawn_since = None;

        let mut playback = runner.shared.lock();
        if !playback.is_active(runner.id) {
            return;
        }
        let cursor = runner.player.vm().cursor();
        let is_new_cursor = std::mem::replace(&mut playback.latest.cursor, cursor) != cursor;
        if !regions.is_empty() || is_new_cursor || !runner.errors.is_empty() || playback.shows_timeline {
            playback.wake_window();
        }
        playback.latest.update(runner.player.surface(), &regions, runner.player.frame());
        playback.frame_time = runner.player.frame_time();
        for error in runner.errors.drain(..) {
            playback.errors.run_failed(format!("{error:#}"));
        }
        self.count_frame(&mut playback);
        let is_playing = playback.is_playing();
        drop(playback);
        self.update_speaker(is_playing);
    }

    fn count_frame(&mut self, playback: &mut Playback) {
        if self.needs_counting
            && let Some(stats) = &mut playback.stats
        {
            self.runner.player.add_to_stats(stats);
        }
        self.needs_counting = false;
    }

    fn update_speaker(&mut self, is_playing: bool) {
        /// The device plays a little behind the stage.
        const RECENT_SECONDS: f64 = 0.5;
        let player = &self.runner.player;
        let time = player.frame() as f64 / player.stage().fps;
        let cues = player.cues(time - RECENT_SECONDS..time, Hearing::Live).unwrap_or_else(|error| {
            self.runner.keep_errors(Some(error));
            Vec::new()
        });
        let mut speaker = lock(&self.runner.shared.speaker);
        if let Some(notice) = speaker.follow(&cues, time, is_playing) {
            say(&notice);
        }
    }
}
