//! Keeps a device's clock in step with the stage's.
//!
//! The device plays consecutive samples, since any correction can be heard. The stage reports its time once a
//! frame, early or late. The playhead jumps only when the stage went back, is far off, or has been a little off
//! for many frames. Every change is cross-faded.

use std::sync::Arc;

use super::premix::Premix;
use super::sample::MILLISECOND;
use super::{Stereo, sample_at};

/// A cue is only known once its frame has run. Playing this far behind keeps its attack.
pub const LAG: i64 = 45 * MILLISECOND;
pub const MOST_JITTER: i64 = 150 * MILLISECOND;
const MOST_DRIFT: i64 = 25 * MILLISECOND;
/// About how many reports the drift is averaged over.
const SMOOTHING: i64 = 24;
/// How long sound goes on when the stage reports nothing new.
pub const MOST_OVERRUN: i64 = 1200 * MILLISECOND;
const FADE: usize = 5 * MILLISECOND as usize;

/// Where the stage is, and what is to be heard around there.
#[derive(Clone, Default)]
pub struct Report {
    pub premix: Arc<Premix>,
    pub time: f64,
    pub playing: bool,
}

#[derive(Default)]
pub struct Playhead {
    premix: Arc<Premix>,
    /// The next sample to play. `None` while silent.
    position: Option<i64>,
    /// Where the last report wanted it. `None` while paused.
    target: Option<i64>,
    drift: i64,
}

impl Playhead {
    /// Produces the device's next samples, given the newest report if it could be read.
    pub fn fill(&mut self, report: Option<Report>, out: &mut [Stereo]) {
        let (old_premix, old_position) = (self.premix.clone(), self.position);
        if let Some(report) = report {
            self.steer(report.playing.then(|| sample_at(report.time) - LAG));
            self.premix = report.premix;
        }
        self.position = self.position.filter(|position| self.target.is_some_and(|at| position - at < MOST_OVERRUN));

        let play = |premix: &Premix, position: Option<i64>, out: &mut [Stereo]| match position {
            Some(position) => premix.copy_to(position, out),
            None => out.fill([0.0; 2]),
        };
        play(&self.premix, self.position, out);
        if old_position != self.position || !Arc::ptr_eq(&old_premix, &self.premix) {
            let length = FADE.min(out.len());
            let old = &mut [[0.0; 2]; FADE][..length];
            play(&old_premix, old_position, old);
            for (index, (new, old)) in out.iter_mut().zip(old).enumerate() {
                let share = index as f32 / length as f32;
                *new = [0, 1].map(|side| old[side] + (new[side] - old[side]) * share);
            }
        }
        self.position = self.position.map(|position| position + out.len() as i64);
    }

    fn steer(&mut self, target: Option<i64>) {
        let previous = std::mem::replace(&mut self.target, target);
        if target == previous {
            return;
        }
        if let (Some(target), Some(position)) = (target, self.position) {
            self.drift += (target - position - self.drift) / SMOOTHING;
            if Some(target) > previous && (target - position).abs() <= MOST_JITTER && self.drift.abs() <= MOST_DRIFT {
                return;
            }
        }
        (self.position, self.drift) = (target, 0);
    }
}
