//! What a document holds that is not drawn as it asks.

use std::sync::{Mutex, MutexGuard};

use anyhow::Result;
use usvg::roxmltree::Node;

use crate::sync::lock;

const MOST_NOTES: usize = 100;

/// Each thing once, as a phrase for a message.
#[derive(Default)]
pub(super) struct Notes(Mutex<Noted>);

#[derive(Default)]
struct Noted {
    omissions: Vec<(String, Option<u32>)>,
    warnings: Vec<String>,
    refusal: Option<anyhow::Error>,
}

impl Notes {
    fn noted(&self) -> MutexGuard<'_, Noted> {
        lock(&self.0)
    }

    /// Notes something that changes the picture.
    pub fn add(&self, what: impl Into<String>) {
        self.add_at(what, || None);
    }

    pub fn add_for(&self, node: Node, what: impl Into<String>) {
        self.add_at(what, || Some(node.document().text_pos_at(node.range().start).row));
    }

    /// Finding a line means reading up to it, so that is only done for the first mention.
    pub fn add_at(&self, what: impl Into<String>, line: impl FnOnce() -> Option<u32>) {
        let (what, omissions) = (what.into(), &mut self.noted().omissions);
        if omissions.len() > MOST_NOTES || omissions.iter().any(|(known, _)| *known == what) {
            return;
        }
        let full = omissions.len() == MOST_NOTES;
        omissions.push(if full { ("and more".to_owned(), None) } else { (what, line()) });
    }

    /// Notes something that a browser would draw the same way.
    pub fn warn(&self, what: impl Into<String>) {
        let (what, warnings) = (what.into(), &mut self.noted().warnings);
        if warnings.len() < MOST_NOTES && !warnings.contains(&what) {
            warnings.push(what);
        }
    }

    /// Keeps an error that the whole document fails with, since usvg's callbacks cannot return one.
    pub fn refuse(&self, error: anyhow::Error) {
        self.noted().refusal.get_or_insert(error);
    }

    /// Fails with the first error that was kept.
    pub fn check(&self) -> Result<()> {
        self.noted().refusal.take().map_or(Ok(()), Err)
    }

    pub fn omissions(&self) -> Vec<String> {
        let phrase = |(what, line): &(String, Option<u32>)| match line {
            Some(line) => format!("{what} at line {line}"),
            None => what.clone(),
        };
        self.noted().omissions.iter().map(phrase).collect()
    }

    pub fn warnings(&self) -> Vec<String> {
        self.noted().warnings.clone()
    }
}
