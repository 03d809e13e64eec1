//! Sound: decoding, a stateless mix on the stage's clock, and playback that follows that clock.

mod mix;
mod playhead;
mod resample;
mod sound;
mod speaker;

pub use mix::{Cue, SAMPLE_RATE, Stereo, mix, sample_at};
pub use sound::{SOUND_EXTENSIONS, Sound};
pub use speaker::Speaker;

#[cfg(test)]
mod tests;
