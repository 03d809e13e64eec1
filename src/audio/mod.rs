//! Sound: files that are decoded a stretch at a time, a mix on the stage's clock, and playback that follows that clock.

mod cache;
mod cue;
mod decode;
mod device;
mod limiter;
mod mix;
mod playhead;
mod premix;
mod resample;
mod sound;
mod speaker;

pub use cue::Cue;
pub use decode::{Input, SOUND_EXTENSIONS};
pub use limiter::LOOKAHEAD_SECONDS;
pub use mix::{SAMPLE_RATE, Stereo, check, sample_at, soundtrack};
pub use sound::Sound;
pub use speaker::Speaker;

#[cfg(test)]
mod tests;
