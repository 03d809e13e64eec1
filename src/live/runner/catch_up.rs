//! How a new runner reaches the frame that is shown, and takes over.
//!
//! The active runner plays on meanwhile. So the new one replays in rounds, each to where the active one was when the
//! round began, until a round does not gain on it.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::state::Runner;
use crate::live::playback::Purpose;
use crate::player::Launch;

pub enum Outcome {
    TookOver,
    /// Another runner has been launched in its place, or the window has closed.
    Stopped,
    /// The active scene jumped back during the replay, so the input that was replayed may be wrong.
    Outdated,
}

/// `load_time` is what starting the player took. Unless `replays_first`, the runner takes over at frame 0.
pub fn catch_up(runner: &mut Runner, launch: &Launch, mut load_time: Duration, replays_first: bool) -> Result<Outcome> {
    let mut round_end = 0;
    let mut round_length = u64::MAX;
    let mut rewinds_at_start = 0;
    let mut is_drawn = false;
    loop {
        let mut playback = runner.shared.lock();
        if !playback.is_waiting(runner.id) {
            return Ok(Outcome::Stopped);
        }
        let frame = runner.player.frame();
        if frame == 0 {
            rewinds_at_start = playback.rewinds;
        } else if playback.rewinds != rewinds_at_start {
            return Ok(Outcome::Outdated);
        }

        let last_frame = runner.player.known_length().map_or(u64::MAX, |length| length - 1);
        let target = if replays_first { playback.replay_target().min(last_frame) } else { 0 };
        let frames_behind = target.saturating_sub(frame);
        if frame >= round_end && frames_behind < round_length {
            round_end = frame + frames_behind;
            round_length = frames_behind;
        }
        let waits_for_end = runner.purpose == Purpose::Restart && !playback.is_restart_due();

        if frames_behind > 0 && frame < round_end {
            let events = playback.input.at(frame + 1);
            drop(playback);
            let outcome = runner.step(events, round_end);
            fail_or_keep(runner, outcome)?;
        } else if !is_drawn {
            drop(playback);
            let began = Instant::now();
            let outcome = runner.player.draw().map(drop);
            fail_or_keep(runner, outcome)?;
            load_time += began.elapsed();
            is_drawn = true;
        } else if playback.is_early(runner.id) || waits_for_end {
            runner.shared.wait(playback, None);
        } else {
            playback.take_over(runner.purpose, launch.clone(), &runner.player, load_time);
            return Ok(Outcome::TookOver);
        }
    }
}

/// An error outside a callback rejects a save that is being tried. A save that has played before goes on, and shows it.
fn fail_or_keep(runner: &mut Runner, outcome: Result<()>) -> Result<()> {
    if runner.purpose.tries_new_files() {
        return outcome;
    }
    runner.keep_errors(outcome.err());
    Ok(())
}
