//! What minifb lacks on X11: waiting for events, clicks shorter than a poll, exposure, and resizing.

#[cfg_attr(not(all(unix, not(target_vendor = "apple"))), path = "absent.rs")]
mod listener;

pub use listener::Listener;
