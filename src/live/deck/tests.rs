use std::sync::mpsc;

use super::*;
use crate::player::Source;

fn wait_until(studio: &Studio, holds: impl Fn(&Deck) -> bool) {
    let began = Instant::now();
    while !holds(&studio.lock()) {
        assert!(began.elapsed() < Duration::from_secs(60), "it never came about");
        std::thread::sleep(Duration::from_millis(2));
    }
}

#[test]
fn an_early_reload_neither_shows_nor_fails_until_its_save_is_confirmed() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("scene.lua");
    let width = |deck: &Deck| deck.stage.as_ref().map(|stage| stage.width);
    std::fs::write(&file, "stage { width = 1, height = 1 }").unwrap();
    let launch = Launch::new(Source::File(file.clone()), crate::test_support::settings());
    let studio = Studio::open(launch, 0, false, mpsc::channel().0);
    wait_until(&studio, |deck| width(deck) == Some(1));

    for (code, before) in [("stage { width = 2, height = 1 }", 1), ("stage {", 2)] {
        std::fs::write(&file, code).unwrap();
        studio.lock().reload_early();
        wait_until(&studio, |deck| !deck.newest.paths().is_empty());
        std::thread::sleep(Duration::from_millis(200));
        assert!(studio.lock().reloading.is_some());
        assert_eq!(width(&studio.lock()), Some(before));

        studio.lock().confirm_save();
        wait_until(&studio, |deck| deck.reloading.is_none());
        assert_eq!(width(&studio.lock()), Some(2));
    }
    studio.lock().close();
}
