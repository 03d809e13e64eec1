//! The thread that reloads the scene when one of its files is saved.

use std::sync::Arc;

use super::playback::SharedPlayback;
use crate::watcher::Watcher;

pub fn spawn(shared: Arc<SharedPlayback>) -> std::io::Result<()> {
    std::thread::Builder::new().name("watcher".into()).spawn(move || reload_on_saves(&shared))?;
    Ok(())
}

fn reload_on_saves(shared: &SharedPlayback) -> ! {
    // The playback is not locked while the files are read.
    let watched = || shared.lock().watched();
    let reload_early = || {
        if watched().changed() {
            shared.lock().reload_early();
        }
    };
    // After an early reload, the watched files are those that it has read. So no change means that it read them whole.
    let needs_reload = || {
        let has_changed = watched().changed();
        if !has_changed {
            shared.lock().confirm_save();
        }
        has_changed
    };
    let mut watcher = Watcher::new();
    loop {
        watcher.wait(|| watched().paths(), reload_early, needs_reload);
        shared.lock().reload();
    }
}
