//! How much memory the process may have, and how it ends when the system refuses it more.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::{io, panic, process};

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

use crate::allocator;
use crate::console::output::{Output, to_stderr};
use crate::console::status;
use crate::error::Error;
use crate::session::STACK_NEEDED;

/// Assumed where the system does not say.
const UNKNOWN_MACHINE: u64 = 8 << 30;

/// What a session needs, and a little for its callers. Deeper recursion adds segments, which is slower.
const LEAST_STACK: usize = STACK_NEEDED + (1 << 20);

/// Only the pages that are touched cost anything, except on Windows, which commits them all at once.
const MOST_STACK: usize = if cfg!(windows) { LEAST_STACK } else { 256 << 20 };

/// Half of what the process may have: the other half is room for a table to double, and for everything else that runs.
pub fn default_limit() -> usize {
    let available = machine().unwrap_or(UNKNOWN_MACHINE).min(ulimit() / 2);
    usize::try_from(available / 2).unwrap_or(usize::MAX / 2)
}

pub fn stack_bytes() -> usize {
    (ulimit() / 4).clamp(LEAST_STACK as u64, MOST_STACK as u64) as usize
}

/// The limit of the process's control group, or else all of the machine's memory.
fn machine() -> Option<u64> {
    let (mut system, own) = (System::new().ok()?, sysinfo::get_current_pid().ok()?);
    system.refresh_memory();
    let only_its_name = ProcessRefreshKind::nothing().without_tasks();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[own]), false, only_its_name);
    let group = system.process(own).and_then(|process| process.cgroup_limits());
    Some(group.map_or(system.total_memory(), |group| group.total_memory)).filter(|&bytes| bytes > 0)
}

/// The lesser of `ulimit -v` and `ulimit -d`, which stacks and reserved pages count against too.
#[cfg(unix)]
#[allow(clippy::useless_conversion, reason = "the type of a limit differs between systems")]
fn ulimit() -> u64 {
    use nix::sys::resource::{Resource, getrlimit};
    let limits = [Resource::RLIMIT_AS, Resource::RLIMIT_DATA].into_iter().flat_map(getrlimit);
    limits.filter_map(|(soft, _)| soft.try_into().ok()).min().unwrap_or(u64::MAX)
}

#[cfg(not(unix))]
fn ulimit() -> u64 {
    u64::MAX
}

/// glibc reserves 64 MB of addresses for each thread that allocates, which a `ulimit -v` cannot spare.
pub fn share_one_heap() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if ulimit() < u64::MAX {
        // SAFETY: it sets an option of the allocator, and takes no pointer.
        unsafe { nix::libc::mallopt(nix::libc::M_ARENA_MAX, 1) };
    }
}

/// Where the system's limit comes before ours, Rust would abort. This has the process end as at any other limit.
pub fn end_when_refused(output: &Output) {
    let error = Error::limit("the system has no more memory for this process, so the answer is unknown");
    let error = error.with_hint("see `ulimit -v` and `ulimit -d`");
    // Worded now, while there is memory for it.
    let (output, message, is_ending) = (output.clone(), output.describe(&error), AtomicBool::new(false));
    allocator::on_refusal(move || {
        if !is_ending.swap(true, Relaxed) {
            output.try_flush();
            to_stderr(&message);
        }
        process::exit(status(&error).into())
    });
    // A stack does not come from the allocator. Who is refused one panics, with the system's error in the message.
    let usual = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        let cause = io::Error::last_os_error();
        let is_named = panic.payload_as_str().is_some_and(|message| message.contains(&cause.to_string()));
        if cause.kind() == io::ErrorKind::OutOfMemory && is_named {
            allocator::refused();
        }
        usual(panic);
    }));
}
