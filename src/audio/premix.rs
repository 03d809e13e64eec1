//! The mix around the stage's time.

use super::Stereo;

#[derive(Default)]
pub struct Premix {
    pub first: i64,
    pub samples: Vec<Stereo>,
}

impl Premix {
    /// Fills `out` from sample `first` on, with silence for what it does not hold.
    pub fn copy_to(&self, first: i64, out: &mut [Stereo]) {
        for (index, sample) in (first - self.first..).zip(out) {
            let held = usize::try_from(index).ok().and_then(|index| self.samples.get(index));
            *sample = held.copied().unwrap_or_default();
        }
    }
}
