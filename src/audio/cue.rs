//! One playing of a sound, and where each of its samples goes in the mix.
//!
//! A wave that is cut off clicks, so each cut that a script makes gets a ramp. The file's own ends get none.

use std::ops::Range;
use std::sync::Arc;

use super::cache::Cache;
use super::mix::MILLISECOND;
use super::{SAMPLE_RATE, Sound, Stereo, sample_at};

pub(super) const RAMP: i64 = 5 * MILLISECOND;

/// Times are in seconds.
#[derive(Clone, Debug, PartialEq)]
pub struct Cue {
    pub sound: Arc<Sound>,
    /// When it begins, on the stage's clock.
    pub at: f64,
    /// When it was cancelled, on the stage's clock. It fades out over the next few milliseconds.
    pub stop: Option<f64>,
    pub volume: f64,
    /// From -1 (left only) to 1 (right only). 0 leaves both channels at full level.
    pub pan: f64,
    /// The number of passes. `None` repeats without end.
    pub loops: Option<u64>,
    /// Where in the file each pass begins.
    pub start: f64,
    /// The length of one pass, which ends with the file at the latest.
    pub duration: Option<f64>,
}

/// One run through the sound, in samples.
struct Pass {
    /// When it is heard, on the stage's clock.
    heard: Range<i64>,
    /// From the stage's clock to the sound's.
    shift: i64,
    fade_in: i64,
    fade_out: i64,
}

impl Cue {
    /// When it has played out or was cancelled, if ever.
    pub fn end(&self) -> Option<f64> {
        let played_out = self.loops.map(|loops| self.at + self.pass_seconds() * loops as f64);
        played_out.into_iter().chain(self.stop.map(|stop| stop.max(self.at))).reduce(f64::min)
    }

    fn pass_seconds(&self) -> f64 {
        let rest = self.sound.seconds() - self.start.max(0.0);
        self.duration.map_or(rest, |duration| duration.min(rest)).max(0.0)
    }

    /// Adds its share of the samples from number `first` on.
    pub(super) fn add_to(&self, first: i64, out: &mut [Stereo], cache: &mut Cache) {
        let onset = sample_at(self.at);
        let pass_length = self.pass_seconds() * f64::from(SAMPLE_RATE);
        let silent_from = match self.stop.map(sample_at) {
            Some(stop) if stop <= onset => return,
            Some(stop) => stop + RAMP,
            None => i64::MAX,
        };
        let wanted = first.max(onset)..silent_from.min(first + out.len() as i64);
        let gains = [1.0 - self.pan, 1.0 + self.pan].map(|side| (side.clamp(0.0, 1.0) * self.volume) as f32);
        if wanted.is_empty() || pass_length < 1.0 || !gains.iter().all(|gain| gain.is_finite()) {
            return;
        }
        // With one more pass on each side, since passes overlap where they are cross-faded.
        let pass_at = |sample: i64| ((sample - onset) as f64 / pass_length) as u64;
        let numbers = pass_at(wanted.start).saturating_sub(1)..self.loops.unwrap_or(u64::MAX);
        for number in numbers.take_while(|&number| number <= pass_at(wanted.end) + 1) {
            let pass = self.pass(number);
            let mut now = wanted.start.max(pass.heard.start);
            let samples = now + pass.shift..wanted.end.min(pass.heard.end) + pass.shift;
            cache.read(&self.sound, samples, |left, right| {
                for (sum, (left, right)) in out[(now - first) as usize..].iter_mut().zip(left.iter().zip(right)) {
                    let level = pass.level(now) * ramp(silent_from.saturating_sub(now), RAMP);
                    *sum = [sum[0] + left * gains[0] * level, sum[1] + right * gains[1] * level];
                    now += 1;
                }
            });
        }
    }

    /// Two passes are cross-faded with the sound that lies just before `start` or, failing that, just after the
    /// pass's end. So a loop that has no seam keeps its level.
    fn pass(&self, number: u64) -> Pass {
        let seconds = self.pass_seconds();
        // Each pass is placed from the onset, so that a length between two samples does not add up to drift.
        let start_of = |number: u64| sample_at(self.at) + sample_at(number as f64 * seconds);
        let (start, end) = (start_of(number), start_of(number + 1));
        let skipped = sample_at(self.start.max(0.0));
        let left_over = sample_at(self.sound.seconds() - self.start.max(0.0) - seconds).max(0);

        let longest = RAMP.min(sample_at(seconds) / 2);
        let (before, after) = (skipped.min(longest), left_over.min(longest));
        let (lead, tail) = if before >= after { (before, 0) } else { (0, after) };
        let mut pass = Pass {
            heard: start - lead..end + tail,
            shift: skipped - start,
            fade_in: lead + tail,
            fade_out: lead + tail,
        };
        if number == 0 {
            pass.heard.start = start;
            pass.fade_in = if skipped > 0 { longest } else { 0 };
        }
        if Some(number + 1) == self.loops {
            pass.heard.end = end;
            pass.fade_out = if left_over > 0 { longest } else { 0 };
        }
        pass
    }
}

impl Pass {
    fn level(&self, now: i64) -> f32 {
        ramp(now - self.heard.start, self.fade_in) * ramp(self.heard.end - now, self.fade_out)
    }
}

/// The level at `step` samples up a ramp of `length`.
fn ramp(step: i64, length: i64) -> f32 {
    if step >= length { 1.0 } else { step as f32 / length as f32 }
}
