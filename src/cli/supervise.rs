//! Keeps a script that is stuck in native code from hanging the command.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use anyhow::{Result, bail};

use crate::player::Interrupter;
use crate::system::{abandon, spawn_script_thread};

/// Runs scripts on a thread of their own, which is given up on if one gets stuck in native code.
pub fn supervised<T: Send + 'static>(
    interrupter: Interrupter,
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    let (sender, receiver) = mpsc::channel();
    spawn_script_thread(move || _ = sender.send(work()))?;
    loop {
        match (receiver.recv_timeout(Duration::from_millis(100)), interrupter.stuck()) {
            (Ok(result), _) => return result,
            (_, Some(stuck)) => {
                abandon();
                bail!(stuck);
            }
            (Err(RecvTimeoutError::Disconnected), _) => bail!("an internal error stopped the scene"),
            (Err(RecvTimeoutError::Timeout), _) => {}
        }
    }
}
