//! Keeping glibc's allocator from holding the memory of every past run.

/// Each run of a scene has a new thread. glibc would spread them over many heaps, and keep a run's memory in each.
pub fn limit_heaps() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it only sets a limit, under the allocator's own lock.
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, 2);
    }
}
