//! What the playback knows of a runner.

use crate::player::Interrupter;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct RunnerId(pub(super) u64);

/// Why a runner was launched.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    FirstLoad,
    /// A save, replayed to the current frame.
    Reload,
    /// A save under `reload = "restart"`.
    ReloadFromStart,
    Seek,
    /// The next pass of a scene with an end, or Ctrl+R.
    Restart,
}

impl Purpose {
    /// Whether the runner tries files that have not played yet.
    pub fn tries_new_files(self) -> bool {
        matches!(self, Self::FirstLoad | Self::Reload | Self::ReloadFromStart)
    }

    /// Whether the runner goes on from the current frame, and not from frame 0.
    pub fn replays(self) -> bool {
        matches!(self, Self::FirstLoad | Self::Reload | Self::Seek)
    }
}

/// Dropping the handle stops its runner, even in the middle of a call into Lua.
pub(super) struct RunnerHandle {
    pub id: RunnerId,
    pub purpose: Purpose,
    pub interrupter: Interrupter,
    /// Whether the runner began before its save was known to be over. Until then it can neither take over nor fail.
    pub is_early: bool,
}

impl Drop for RunnerHandle {
    fn drop(&mut self) {
        self.interrupter.stop();
    }
}
