//! The window: plays a scene, reloads it on save, and shows its errors and its timeline.
//!
//! The main thread only reads input (`host`, `controls`) and shows pictures (`screen`, `overlay`). Each run of the
//! scene has a thread of its own (`runner`), and `watch` has one. They all meet in the `deck`.

mod controls;
mod deck;
mod faults;
mod host;
mod kernels;
mod keys;
mod overlay;
mod picture;
mod placement;
mod runner;
mod screen;
mod tape;
mod viewer;
mod watch;

use std::path::PathBuf;
use std::sync::mpsc;
use std::time::Duration;

use anyhow::{Context, Result};

use crate::files::{Files, Watched};
use crate::player::{Launch, Source};
use deck::Studio;
use host::Signal;
use viewer::Viewer;
use watch::Watcher;

/// How long the window waits to learn the stage's size before it opens anyway.
const OPENING_PATIENCE: Duration = Duration::from_secs(1);

/// Plays a scene until its window is closed. Call it on the main thread.
pub fn run(launch: Launch, first_frame: u64, stats_file: Option<PathBuf>) -> Result<()> {
    kernels::share_heaps();
    let name = match &launch.source {
        Source::File(file) => {
            Files::new("".as_ref()).read(file)?;
            file.file_name().unwrap_or_default().to_string_lossy().into_owned()
        }
        Source::Text { name, .. } => name.clone(),
    };
    let (sender, signals) = mpsc::channel();
    if stats_file.is_some() {
        let sender = sender.clone();
        // Ctrl+C in the terminal would otherwise lose the stats.
        ctrlc::set_handler(move || drop(sender.send(Signal::Close))).ok();
    }
    let studio = Studio::open(launch, first_frame, stats_file.is_some(), sender.clone());
    let watched = studio.clone();
    std::thread::Builder::new().name("watcher".into()).spawn(move || watch_scene(&watched))?;

    if let Ok(first) = signals.recv_timeout(OPENING_PATIENCE) {
        sender.send(first).ok();
    }
    let shown = Viewer::open(&studio, name, sender).and_then(|viewer| viewer.run(&signals));
    let stats = studio.lock().close();
    shown?;
    match stats_file.zip(stats) {
        Some((file, stats)) => stats.save(&file).context("--stats"),
        None => Ok(()),
    }
}

fn watch_scene(studio: &Studio) -> ! {
    let mut watcher = Watcher::new();
    let changed = || {
        let (newest, playing) = studio.lock().watched();
        newest.changed_apart_from(&playing)
    };
    let at_lull = || {
        if changed() {
            studio.lock().reload_early();
        }
    };
    let changed_again = || {
        let changed = changed();
        if !changed {
            studio.lock().confirm_save();
        }
        changed
    };
    loop {
        watcher.wait(|| studio.lock().watched().0.paths(), at_lull, changed_again);
        studio.lock().reload();
    }
}

/// Blocks until a file in one of these sets has changed, and has settled.
pub fn wait_for_change(watched: &[Watched]) -> Result<()> {
    let paths = || watched.iter().flat_map(Watched::paths).collect::<Vec<_>>();
    anyhow::ensure!(!paths().is_empty(), "there is no file to watch");
    Watcher::new().wait(paths, || (), || watched.iter().any(Watched::changed));
    Ok(())
}
