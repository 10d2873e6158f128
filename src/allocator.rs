//! Counts the bytes in use, which is what a memory limit is held against.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicIsize, Ordering::Relaxed};

static IN_USE: AtomicIsize = AtomicIsize::new(0);

thread_local! {
    /// What this thread has not yet added to `IN_USE`. An atomic step would double the cost of a small allocation.
    static UNREPORTED: Cell<isize> = const { Cell::new(0) };
}
const MOST_UNREPORTED: isize = 4096;

#[inline(always)]
fn count(bytes: isize) {
    let unreported = UNREPORTED.get().wrapping_add(bytes);
    UNREPORTED.set(unreported);
    if !(-MOST_UNREPORTED..MOST_UNREPORTED).contains(&unreported) {
        IN_USE.fetch_add(UNREPORTED.replace(0), Relaxed);
    }
}

/// The system allocator with a count. A memory limit sees gradual growth only where this is the global allocator.
pub struct CountingAllocator;

pub(crate) fn bytes_in_use() -> usize {
    (IN_USE.load(Relaxed) + UNREPORTED.get()).max(0) as usize
}

static ON_REFUSAL: OnceLock<Box<dyn Fn() + Send + Sync>> = OnceLock::new();

/// Has `end` called when the system refuses memory. It must not unwind.
pub(crate) fn on_refusal(end: impl Fn() + Send + Sync + 'static) {
    ON_REFUSAL.get_or_init(|| Box::new(end));
}

#[cold]
pub(crate) fn refused() {
    ON_REFUSAL.get().inspect(|end| end());
}

#[inline(always)]
fn checked(block: *mut u8) -> *mut u8 {
    if block.is_null() {
        refused();
    }
    block
}

// SAFETY: every call goes unchanged to the system allocator, which upholds the contract.
unsafe impl GlobalAlloc for CountingAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        checked(unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        checked(unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        count(-(layout.size() as isize));
        unsafe { System.dealloc(block, layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(size as isize - layout.size() as isize);
        checked(unsafe { System.realloc(block, layout, size) })
    }
}
