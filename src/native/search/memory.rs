//! The uses of memory that the searches need and safe Rust makes slower.

use std::sync::atomic::AtomicU64;

/// In bytes, at the least.
pub const PAGE: usize = 4096;

/// Asks for an item's cache line ahead of its use, so that several reads wait together.
#[inline(always)]
pub fn prefetch<T>(items: &[T], index: usize) {
    let address = items.as_ptr().wrapping_add(index);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch reads nothing, and every x86-64 processor has it.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

/// Memory that is zeroed this way is not touched until it is used.
pub fn zeroed_atomics(count: usize) -> Box<[AtomicU64]> {
    // SAFETY: zero is a valid atomic int.
    unsafe { Box::new_zeroed_slice(count).assume_init() }
}

/// `count` items at even steps, each with its index. The bounds are checked once, before the first.
#[inline(always)]
pub fn strided<T: Copy>(items: &[T], first: usize, step: isize, count: usize) -> impl Iterator<Item = (usize, T)> {
    let last = || first.checked_add_signed(step.checked_mul(isize::try_from(count - 1).ok()?)?);
    assert!(count == 0 || last().is_some_and(|last| first.max(last) < items.len()));
    (0..count).map(move |place| {
        let index = first.wrapping_add_signed(step.wrapping_mul(place as isize));
        // SAFETY: nothing wraps on the way to the last index, so this lies between two that are within bounds.
        (index, unsafe { *items.get_unchecked(index) })
    })
}

#[cfg(test)]
mod tests {
    use super::strided;

    #[test]
    fn a_stride_goes_either_way() {
        assert!(strided(&[5, 6, 7, 8, 9], 4, -2, 3).eq([(4, 9), (2, 7), (0, 5)]));
    }

    #[test]
    #[should_panic(expected = "assertion failed")]
    fn a_stride_that_wraps_back_into_bounds_is_refused() {
        strided(&[0u8; 4], 0, isize::MIN, 3).count();
    }
}
