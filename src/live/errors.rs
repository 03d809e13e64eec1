//! The errors that the window shows.

use crate::system::say;

/// A scene that fails in a new way on every frame must not flood the terminal.
const MOST_PRINTED: usize = 10;

#[derive(Default)]
pub struct Errors {
    /// Why the newest save does not play.
    of_save: Option<String>,
    /// The first error of the scene that plays, since later ones often follow from it.
    of_run: Option<String>,
    printed: Vec<String>,
}

impl Errors {
    pub fn save_failed(&mut self, message: String) {
        say(&message);
        self.of_save = Some(message);
    }

    pub fn run_failed(&mut self, message: String) {
        if self.printed.len() < MOST_PRINTED && !self.printed.contains(&message) {
            say(&message);
            self.printed.push(message.clone());
        }
        self.of_run.get_or_insert(message);
    }

    pub fn forget_run(&mut self) {
        self.of_run = None;
        self.printed.clear();
    }

    pub fn shown(&self) -> Option<&str> {
        self.of_save.as_deref().or(self.of_run.as_deref())
    }
}
