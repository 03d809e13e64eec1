//! The window: plays a scene, reloads it on save, and shows its errors and its timeline.
//!
//! The main thread runs the `viewer`, which only reads input (`window`, `controls`) and shows pictures (`framebuffer`,
//! `overlay`). Each run of the scene has a thread of its own (`runner`), and one more thread waits for `saves`.
//! The threads share the `playback`.

mod controls;
mod errors;
mod framebuffer;
#[allow(unsafe_code)]
mod glibc;
mod input_log;
mod keys;
mod latest_frame;
mod message;
mod overlay;
mod panel_layout;
mod playback;
mod runner;
mod saves;
mod scaling;
mod screenshot;
mod viewer;
mod viewport;
mod window;
#[allow(unsafe_code)]
mod x11;

use std::path::PathBuf;
use std::sync::mpsc;
use std::time::Duration;

use anyhow::Result;

use crate::files::Files;
use crate::player::{Launch, SceneSource, Stats};
use message::Message;
use playback::SharedPlayback;
use viewer::Viewer;

/// How long the window waits to learn the stage's size before it opens anyway.
const LONGEST_WAIT_FOR_SIZE: Duration = Duration::from_secs(1);

/// What is left when the window has closed.
pub struct Closed {
    pub stats: Option<Stats>,
    /// The files that the scene has read.
    pub inputs: Vec<PathBuf>,
}

/// Plays a scene until its window is closed. Call it on the main thread.
///
/// `take_closer` is given a function that closes the window from any thread.
pub fn run(
    launch: Launch,
    first_frame: u64,
    keeps_stats: bool,
    take_closer: impl FnOnce(Box<dyn FnOnce() + Send>),
) -> Result<Closed> {
    glibc::limit_heaps();
    let host = launch.settings.host.clone();
    let name = match &launch.source {
        SceneSource::File(file) => {
            Files::of_command(host.clone(), launch.settings.root.as_deref())?.read(file)?;
            file.file_name().unwrap_or_default().to_string_lossy().into_owned()
        }
        SceneSource::Text { name, .. } => name.clone(),
    };
    let (sender, messages) = mpsc::channel();
    let close_sender = sender.clone();
    take_closer(Box::new(move || drop(close_sender.send(Message::Close))));
    let shared = SharedPlayback::start(launch, first_frame, keeps_stats, sender.clone(), runner::spawn);
    saves::spawn(shared.clone())?;

    // The first message comes once the scene has loaded or failed. It is put back for the viewer.
    if let Ok(first) = messages.recv_timeout(LONGEST_WAIT_FOR_SIZE) {
        sender.send(first).ok();
    }
    let outcome = Viewer::open(&shared, host, name, sender).and_then(|viewer| viewer.run(&messages));
    let mut playback = shared.lock();
    playback.stop_runners();
    outcome?;
    Ok(Closed { stats: playback.stats.take(), inputs: playback.inputs() })
}
