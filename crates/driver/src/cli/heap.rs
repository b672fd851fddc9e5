//! Tunes the system's allocator for a process that is Gyre's alone.

/// Has every block of 64 KiB or more mapped by itself, so that freeing it frees its pages.
///
/// Left alone, glibc raises that limit with each such block that is freed, and the buffers that
/// have grown past then stay as holes in the heap. On the corpus, this saves 2% of the peak.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[expect(unsafe_code, reason = "the standard library has no word for it")]
pub(super) fn map_large_blocks() {
    // SAFETY: it takes no pointers, and changes the limit under the lock of the main arena.
    unsafe { libc::mallopt(libc::M_MMAP_THRESHOLD, 64 << 10) };
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub(super) fn map_large_blocks() {}
