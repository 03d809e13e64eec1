//! Keeps a script that is stuck in native code from hanging the command.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use anyhow::{Result, bail};

use crate::player::{Interrupter, STACK_BYTES};

/// Runs scripts on a thread of their own, which is given up on if one gets stuck in native code.
pub fn supervised<T: Send + 'static>(
    interrupter: Interrupter,
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    let (sender, receiver) = mpsc::channel();
    std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || sender.send(work()).is_ok())?;
    loop {
        match (receiver.recv_timeout(Duration::from_millis(100)), interrupter.stuck()) {
            (Ok(result), _) => return result,
            (_, Some(stuck)) => {
                crate::export::abandon();
                bail!(stuck);
            }
            (Err(RecvTimeoutError::Disconnected), _) => bail!("an internal error stopped the scene"),
            (Err(RecvTimeoutError::Timeout), _) => {}
        }
    }
}
