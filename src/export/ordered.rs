//! Compressing several frames at once.

use std::collections::VecDeque;
use std::thread::JoinHandle;

use anyhow::{Result, anyhow};

use super::Request;

/// Compresses a few frames at once, and gives the results in order. It has threads of its own, since the renderer
/// may be waiting for it inside the shared pool.
pub struct Ordered<T> {
    running: VecDeque<JoinHandle<T>>,
    most: usize,
}

impl<T: Send + 'static> Ordered<T> {
    pub fn new(request: &Request) -> Self {
        const MOST_PIXELS_IN_FLIGHT: usize = 1 << 26;
        let fitting = MOST_PIXELS_IN_FLIGHT / (request.width as usize * request.height as usize);
        Self { running: VecDeque::new(), most: rayon::current_num_threads().min(fitting).max(1) }
    }

    /// Starts `work`. If too much is running, waits for the oldest result.
    pub fn start(&mut self, work: impl FnOnce() -> T + Send + 'static) -> Result<Option<T>> {
        self.running.push_back(std::thread::Builder::new().spawn(work)?);
        if self.running.len() > self.most { self.oldest() } else { Ok(None) }
    }

    pub fn oldest(&mut self) -> Result<Option<T>> {
        self.running.pop_front().map(|work| work.join().map_err(|_| anyhow!("the encoder crashed"))).transpose()
    }
}
