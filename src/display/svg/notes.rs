use std::sync::{Mutex, PoisonError};

const MOST_NOTES: usize = 100;

/// What a document holds that is not drawn as it asks, each thing once.
#[derive(Default)]
pub(super) struct Notes(Mutex<Vec<(String, Option<u32>)>>);

impl Notes {
    pub fn add(&self, what: impl Into<String>) {
        self.add_at(what, || None);
    }

    /// Finding a line means reading up to it, so that is only done for the first mention.
    pub fn add_at(&self, what: impl Into<String>, line: impl FnOnce() -> Option<u32>) {
        let (what, mut notes) = (what.into(), self.0.lock().unwrap_or_else(PoisonError::into_inner));
        if notes.len() > MOST_NOTES || notes.iter().any(|(known, _)| *known == what) {
            return;
        }
        let full = notes.len() == MOST_NOTES;
        notes.push(if full { ("and more".to_owned(), None) } else { (what, line()) });
    }

    pub fn into_list(self) -> Vec<String> {
        let notes = self.0.into_inner().unwrap_or_else(PoisonError::into_inner).into_iter();
        notes.map(|(what, line)| line.map_or_else(|| what.clone(), |line| format!("{what} at line {line}"))).collect()
    }
}
