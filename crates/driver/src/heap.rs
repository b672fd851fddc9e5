//! Advice to the system's allocator, which only Linux with glibc takes.

#![cfg_attr(
    all(target_os = "linux", target_env = "gnu"),
    expect(unsafe_code, reason = "the standard library has no word for it")
)]

/// Has every block of 64 KiB or more mapped by itself, so that freeing it frees its pages.
///
/// Left alone, glibc raises that limit with each such block that is freed, and the buffers that
/// have grown past then stay as holes in the heap. On the corpus, this saves 2% of the peak.
/// It is for a process that is Gyre's alone.
pub(crate) fn map_large_blocks() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it takes no pointers, and changes the limit under the lock of the main arena.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 64 << 10)
    };
}

/// An empty buffer that is about to be filled to `capacity`, in huge pages where those fit.
///
/// Reading 9 MB into it takes 0.8 ms in place of 4.5, which is 2% of `-O2` on that module.
pub(crate) fn buffer_to_fill(capacity: usize) -> Vec<u8> {
    let buffer = Vec::<u8>::with_capacity(capacity);
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        const HUGE_PAGE: usize = 2 << 20;
        let gap = buffer.as_ptr().align_offset(HUGE_PAGE).min(capacity);
        let start = buffer.as_ptr().wrapping_add(gap).cast_mut();
        let length = (capacity - gap) / HUGE_PAGE * HUGE_PAGE;
        // SAFETY: the range is in the buffer's allocation, and this advice changes no contents.
        unsafe { libc::madvise(start.cast(), length, libc::MADV_HUGEPAGE) };
    }
    buffer
}
