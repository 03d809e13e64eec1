//! What each frame of a run cost.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;

use crate::files::write_whole;

#[derive(Clone, Debug, Default)]
pub struct Stats {
    times: Vec<Duration>,
    lua_calls: Vec<u64>,
    pixels_redrawn: Vec<u64>,
}

impl Stats {
    pub(super) fn add(&mut self, time: Duration, lua_calls: u64, pixels_redrawn: u64) {
        self.times.push(time);
        self.lua_calls.push(lua_calls);
        self.pixels_redrawn.push(pixels_redrawn);
    }

    pub fn frames(&self) -> usize {
        self.times.len()
    }

    /// The median time of a frame, in milliseconds.
    pub fn frame_ms(&self) -> f64 {
        let mut times = self.times.clone();
        times.sort_unstable();
        let middles = [times.len().saturating_sub(1) / 2, times.len() / 2];
        middles.iter().filter_map(|&index| times.get(index)).map(Duration::as_nanos).sum::<u128>() as f64 / 2e6
    }

    pub fn save(&self, file: &Path) -> Result<()> {
        write_whole(file, format!("{}\n", self.to_json()).as_bytes())
    }

    pub fn to_json(&self) -> serde_json::Value {
        serde_json::json!({
            "frames": self.frames(),
            "frame_ms": self.frame_ms(),
            "lua_calls": self.lua_calls,
            "pixels_redrawn": self.pixels_redrawn,
        })
    }
}
