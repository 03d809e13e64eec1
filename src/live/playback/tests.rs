use std::sync::mpsc;

use super::*;
use crate::player::SceneSource;

fn wait_until(shared: &SharedPlayback, holds: impl Fn(&Playback) -> bool) {
    let began = Instant::now();
    while !holds(&shared.lock()) {
        assert!(began.elapsed() < Duration::from_secs(60), "it never came about");
        std::thread::sleep(Duration::from_millis(2));
    }
}

#[test]
fn an_early_reload_neither_shows_nor_fails_until_its_save_is_confirmed() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("scene.lua");
    let width = |playback: &Playback| playback.stage.as_ref().map(|stage| stage.width);
    std::fs::write(&file, "stage { width = 1, height = 1 }").unwrap();
    let launch = Launch::new(SceneSource::File(file.clone()), crate::test_support::settings());
    let shared = SharedPlayback::start(launch, 0, false, mpsc::channel().0, crate::live::runner::spawn);
    wait_until(&shared, |playback| width(playback) == Some(1));

    for (code, before) in [("stage { width = 2, height = 1 }", 1), ("stage {", 2)] {
        std::fs::write(&file, code).unwrap();
        shared.lock().reload_early();
        wait_until(&shared, |playback| !playback.newest_files.paths().is_empty());
        std::thread::sleep(Duration::from_millis(200));
        assert!(shared.lock().reloading.is_some());
        assert_eq!(width(&shared.lock()), Some(before));

        shared.lock().confirm_save();
        wait_until(&shared, |playback| playback.reloading.is_none());
        assert_eq!(width(&shared.lock()), Some(2));
    }
    shared.lock().stop_runners();
}
