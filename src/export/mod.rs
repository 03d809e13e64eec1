//! Frames and sound to files.

mod apng;
mod changes;
mod cleanup;
mod exporter;
mod flats;
mod format;
mod gif;
mod job;
mod ordered;
mod palette;
mod png;
mod raw;
mod stills;
mod video;
mod wav;
mod yuv;

pub use cleanup::{abandon, clean_up_on_interrupt};
pub use exporter::Exporter;
pub use format::Format;
pub use job::Job;

#[cfg(test)]
mod tests;
