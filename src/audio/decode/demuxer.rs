//! What each format's module provides: a header, and the packets from any time on.

use std::ops::Range;

use anyhow::{Result, ensure};
use symphonia::core::codecs::audio::AudioCodecParameters;

use super::input::Input;
use super::packets::Packets;

pub const MOST_HOURS: i64 = 24;

/// What naming a file finds out.
pub struct Header {
    pub codec: AudioCodecParameters,
    pub rate: u32,
    /// The times that are heard, which leaves out an encoder's delay and padding.
    pub heard: Range<i64>,
    pub demuxer: Box<dyn Demuxer>,
}

pub trait Demuxer: Send + Sync {
    /// The packets from far enough before `time` for a new decoder to have settled by then.
    fn packets(&self, input: &Input, time: i64) -> Result<Packets<'_>>;
}

/// Encoders count their padding in different ways, so only more missing samples than this are a loss.
pub fn slack(rate: u32) -> i64 {
    i64::from(rate / 20)
}

pub fn ensure_whole(found: i64, promised: i64, rate: u32) -> Result<()> {
    ensure!(
        found.saturating_add(slack(rate)) >= promised,
        "the file is cut short or damaged: it holds {} of its {promised} samples",
        found.max(0)
    );
    Ok(())
}
