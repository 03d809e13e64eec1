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

use anyhow::Result;

use crate::files::{Files, Watched};
use crate::player::{Launch, Source, Stats};
use deck::Studio;
use host::Signal;
use viewer::Viewer;
use watch::Watcher;

/// How long the window waits to learn the stage's size before it opens anyway.
const OPENING_PATIENCE: Duration = Duration::from_secs(1);

/// What is left when the window has closed.
pub struct Closed {
    pub stats: Option<Stats>,
    /// The files that the scene has read.
    pub inputs: Vec<PathBuf>,
}

/// Closes the window from any thread.
pub type Closer = Box<dyn FnOnce() + Send>;

/// Plays a scene until its window is closed. Call it on the main thread.
pub fn run(launch: Launch, first_frame: u64, keeps_stats: bool, take_closer: impl FnOnce(Closer)) -> Result<Closed> {
    kernels::share_heaps();
    let name = match &launch.source {
        Source::File(file) => {
            Files::of_command(launch.settings.root.as_deref())?.read(file)?;
            file.file_name().unwrap_or_default().to_string_lossy().into_owned()
        }
        Source::Text { name, .. } => name.clone(),
    };
    let (sender, signals) = mpsc::channel();
    let closing = sender.clone();
    take_closer(Box::new(move || drop(closing.send(Signal::Close))));
    let studio = Studio::open(launch, first_frame, keeps_stats, sender.clone());
    let watched = studio.clone();
    std::thread::Builder::new().name("watcher".into()).spawn(move || watch_scene(&watched))?;

    if let Ok(first) = signals.recv_timeout(OPENING_PATIENCE) {
        sender.send(first).ok();
    }
    let shown = Viewer::open(&studio, name, sender).and_then(|viewer| viewer.run(&signals));
    let mut deck = studio.lock();
    let closed = Closed { stats: deck.close(), inputs: deck.inputs() };
    shown.map(|()| closed)
}

fn watch_scene(studio: &Studio) -> ! {
    let mut watcher = Watcher::new();
    let changed = || {
        let watched = studio.lock().watched();
        watched.changed()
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
        watcher.wait(|| studio.lock().watched().paths(), at_lull, changed_again);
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
