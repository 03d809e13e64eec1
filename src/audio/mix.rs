//! The mix is a function of the cues and a sample's number, so parts that are mixed apart join exactly.

use std::sync::Arc;

use super::Sound;

pub const SAMPLE_RATE: u32 = 48_000;

/// One sample of the left and the right channel, each from -1 to 1.
pub type Stereo = [f32; 2];

/// The number of the sample that is nearest to a time on the stage's clock.
pub fn sample_at(seconds: f64) -> i64 {
    /// Beyond any scene, and small enough for sums of samples to stay exact.
    const FAR: f64 = (1_u64 << 50) as f64;
    (seconds * f64::from(SAMPLE_RATE)).round().clamp(-FAR, FAR) as i64
}

/// One playing of a sound. Times are in seconds.
#[derive(Clone, Debug)]
pub struct Cue {
    pub sound: Arc<Sound>,
    /// When it begins, on the stage's clock.
    pub at: f64,
    /// When it was cancelled, on the stage's clock.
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

impl Cue {
    /// When it falls silent, if ever.
    pub fn end(&self) -> Option<f64> {
        let played_out = self.loops.map(|loops| self.at + self.pass_seconds() * loops as f64);
        played_out.into_iter().chain(self.stop.map(|stop| stop.max(self.at))).reduce(f64::min)
    }

    fn pass_seconds(&self) -> f64 {
        let rest = self.sound.seconds() - self.start.max(0.0);
        self.duration.map_or(rest, |duration| duration.min(rest)).max(0.0)
    }

    fn add_to(&self, first: i64, out: &mut [Stereo]) {
        let onset = sample_at(self.at);
        let pass_length = self.pass_seconds() * f64::from(SAMPLE_RATE);
        // Each pass is placed from the onset, so that a length between two samples does not add up to drift.
        let pass_start = |pass: u64| onset + sample_at(pass as f64 * self.pass_seconds());
        let ends = self.loops.map(pass_start).into_iter().chain(self.stop.map(sample_at));
        let end = ends.fold(first + out.len() as i64, i64::min);
        let mut now = first.max(onset);
        let gains = [1.0 - self.pan, 1.0 + self.pan].map(|side| (side.clamp(0.0, 1.0) * self.volume) as f32);
        if now >= end || pass_length < 1.0 || !gains.iter().all(|gain| gain.is_finite()) {
            return;
        }
        let (left, right) = self.sound.left_and_right();
        let nearest_pass = ((now - onset) as f64 / pass_length) as u64;
        for pass in nearest_pass.saturating_sub(1)..=nearest_pass + out.len() as u64 + 1 {
            let until = pass_start(pass + 1).min(end);
            if until > now {
                let from = ((sample_at(self.start.max(0.0)) + now - pass_start(pass)) as usize).min(left.len());
                let target = &mut out[(now - first) as usize..(until - first) as usize];
                for (sum, (left, right)) in target.iter_mut().zip(left[from..].iter().zip(&right[from..])) {
                    *sum = [sum[0] + left * gains[0], sum[1] + right * gains[1]];
                }
                now = until;
            }
            if now == end {
                break;
            }
        }
    }
}

/// Fills `out` with the samples from number `first` on. A sum past full scale is clipped.
pub fn mix(cues: &[Cue], first: i64, out: &mut [Stereo]) {
    out.fill([0.0; 2]);
    for cue in cues {
        cue.add_to(first, out);
    }
    for sample in out.as_flattened_mut() {
        *sample = if sample.is_nan() { 0.0 } else { sample.clamp(-1.0, 1.0) };
    }
}
