//! What the window asks of the system's C libraries.

#![allow(unsafe_code)]

#[cfg(all(unix, not(target_vendor = "apple")))]
pub mod x11;

/// Each run of a scene has a new thread. glibc would spread them over many heaps, and keep a run's memory in each.
pub fn share_heaps() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it only sets a limit, under the allocator's own lock.
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, 2);
    }
}
