//! Runs a second search of the same table beside the first. Each finds what the other has settled, so they seldom do the
//! same work. No answer or error depends on how far the second one gets.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};
use std::thread;

use crate::budget::Budget;
use crate::native::runtime::machine::Machine;
use crate::native::search::generator::{Lister, SharedLister};

/// Never under a ration, since the steps that the first search takes would then depend on the speed of the second.
pub fn is_available(machine: &Machine) -> bool {
    static CORES: LazyLock<usize> = LazyLock::new(|| thread::available_parallelism().map_or(1, usize::from));
    let threads = if machine.tuning.threads == 0 { *CORES } else { machine.tuning.threads };
    threads > 1 && !machine.budget().is_rationed()
}

/// Runs `second` for as long as `first` runs, unless no thread can be had. Gives both results, and the moves that the
/// second has listed.
pub fn beside<A, B: Send + Default>(
    lister: SharedLister,
    waits: bool,
    first: impl FnOnce() -> A,
    second: impl FnOnce(Lister) -> B + Send,
) -> (A, (B, i64)) {
    let stop = Arc::new(AtomicBool::new(false));
    thread::scope(|scope| {
        let run = || lister.run(Budget::new(None, usize::MAX, stop.clone()), second);
        let thread = thread::Builder::new().spawn_scoped(scope, run).ok();
        while waits && thread.as_ref().is_some_and(|thread| !thread.is_finished()) {
            thread::yield_now();
        }
        let result = first();
        stop.store(true, Relaxed);
        (result, thread.map(|thread| thread.join().expect("a search does not panic")).unwrap_or_default())
    })
}
