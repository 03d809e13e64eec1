//! The window: plays a scene, reloads it on save, and shows its errors and its timeline.

use std::path::PathBuf;

use anyhow::{Result, bail};

use crate::files::Watched;
use crate::player::Launch;

/// Plays a scene until its window is closed. Call it on the main thread.
pub fn run(_launch: Launch, _first_frame: u64, _stats_file: Option<PathBuf>) -> Result<()> {
    bail!("the window is not built yet")
}

/// Blocks until a file in one of these sets has changed, and has settled.
pub fn wait_for_change(_watched: &[Watched]) -> Result<()> {
    bail!("watching is not built yet")
}
