//! Large buffers, whose first touch and cache misses can cost as much as the solve.

pub const CACHE_LINE: usize = 64;

/// The system refused the memory that a result needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is not enough memory: the solve needs {} MB more", bytes.div_ceil(1_000_000))]
#[non_exhaustive]
pub struct OutOfMemory {
    /// The size of the buffer that was refused.
    pub bytes: usize,
}

fn refusal<T>(count: usize) -> OutOfMemory {
    OutOfMemory { bytes: count.saturating_mul(size_of::<T>()) }
}

/// `count` zeros that take no memory until they are written.
pub fn zeroed<T: Default + Clone>(count: usize) -> Vec<T> {
    let mut buffer = vec![T::default(); count];
    prefer_huge_pages(&mut buffer);
    buffer
}

/// As [`zeroed`], for a buffer so much larger than the input that it may not fit.
pub fn try_zeroed<T: bytemuck::Zeroable>(count: usize) -> Result<Vec<T>, OutOfMemory> {
    let mut buffer =
        bytemuck::allocation::try_zeroed_vec(count).map_err(|()| refusal::<T>(count))?;
    prefer_huge_pages(&mut buffer);
    Ok(buffer)
}

/// An empty vector with room for `count` items.
pub fn with_room<T>(count: usize) -> Result<Vec<T>, OutOfMemory> {
    let mut buffer = Vec::new();
    buffer.try_reserve_exact(count).map_err(|_| refusal::<T>(count))?;
    prefer_huge_pages(buffer.spare_capacity_mut());
    Ok(buffer)
}

/// One fault for 2 MB in place of 512: the first touch of 8 bytes falls from about 7 ns to 1 ns.
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
fn prefer_huge_pages<T>(buffer: &mut [T]) {
    const HUGE_PAGE: usize = 2 << 20;
    let start = buffer.as_mut_ptr().cast::<u8>();
    let skipped = start.align_offset(HUGE_PAGE);
    let length = size_of_val(buffer).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    if length > 0 {
        // SAFETY: the range lies within `buffer`, which is borrowed exclusively, and this advice
        // changes only how the kernel backs the pages, never their contents. Failure is harmless.
        unsafe { libc::madvise(start.add(skipped).cast(), length, libc::MADV_HUGEPAGE) };
    }
}

#[cfg(not(target_os = "linux"))]
fn prefer_huge_pages<T>(_: &mut [T]) {}

/// Starts to bring the cache line at `address` in from memory.
#[inline(always)]
#[allow(unsafe_code, unused_variables)]
pub fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch never faults, whatever the address.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T1>(address.cast());
    }
}
