//! Stands in for the audio device in a build without the `speaker` feature.

use std::sync::{Arc, Mutex};

use super::playhead::Report;

pub const ABSENT: &str = "this program was built without its `speaker` feature";

pub struct Device;

impl Device {
    pub fn open(_: Arc<Mutex<Report>>) -> Self {
        Self
    }

    pub fn is_open(&self) -> bool {
        false
    }

    pub fn keep_open(&mut self) {}
}
