//! Frames and sound to files.

mod apng;
mod changes;
mod exporter;
mod ffmpeg;
mod flats;
mod format;
mod gif;
mod job;
mod ordered;
mod palette;
mod png;
mod program;
mod raw;
mod screen;
mod sequence;
mod settled;
mod stills;
mod video;
mod wav;
mod yuv;

pub use exporter::Exporter;
pub use format::Format;
pub use job::Job;
pub use program::abandon;
pub use sequence::{Replaced, is_frame_of};
pub use video::check_sound_encoder;

#[cfg(test)]
mod tests;
