//! A thread that keeps the premix ready, since a device cannot wait for a decoder.

use std::ops::Range;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};

use super::mix::Mixer;
use super::playhead::{LAG, MOST_JITTER, MOST_OVERRUN};
use super::premix::Premix;
use super::sample::MILLISECOND;
use super::{Cue, sample_at};

/// How much more than is needed is mixed, which is how long a premix lasts while the cues stay the same.
const SPARE: i64 = 500 * MILLISECOND;

/// The thread, which ends when this is dropped.
pub struct Premixer {
    requests: Sender<(Vec<Cue>, f64)>,
    errors: Receiver<anyhow::Error>,
}

impl Premixer {
    /// `deliver` is given each new premix.
    pub fn start(deliver: impl Fn(Arc<Premix>) + Send + 'static) -> Self {
        let (requests, asked) = channel::<(Vec<Cue>, f64)>();
        let (report_error, errors) = channel();
        std::thread::spawn(move || {
            let mut mixer = Mixer::default();
            let mut mixed_cues = Vec::new();
            let mut mixed = 0..0;
            while let Ok(request) = asked.recv() {
                let (cues, time) = asked.try_iter().last().unwrap_or(request);
                let needed = playable_at(time);
                if cues == mixed_cues && mixed.start <= needed.start && needed.end <= mixed.end {
                    continue;
                }
                mixed = needed.start..needed.end + SPARE;
                let mut samples = vec![[0.0; 2]; (mixed.end - mixed.start) as usize];
                if let Err(error) = mixer.mix(&cues, mixed.start, &mut samples) {
                    report_error.send(error).ok();
                }
                deliver(Arc::new(Premix { first: mixed.start, samples }));
                mixed_cues = cues;
            }
        });
        Self { requests, errors }
    }

    /// Asks for the mix around a time, in place of whatever was asked for and is not begun.
    pub fn request(&self, cues: Vec<Cue>, time: f64) {
        self.requests.send((cues, time)).ok();
    }

    pub fn take_errors(&self) -> Vec<anyhow::Error> {
        self.errors.try_iter().collect()
    }
}

/// The samples that the playhead may play before the stage reports another time.
fn playable_at(time: f64) -> Range<i64> {
    let target = sample_at(time) - LAG;
    target - MOST_JITTER..target + MOST_OVERRUN
}
