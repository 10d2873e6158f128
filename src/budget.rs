//! Time, memory and Ctrl-C: the one budget that every long loop polls.

use std::cell::{Cell, RefCell};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use crate::allocator::bytes_in_use;
use crate::error::{Error, ErrorKind, Result};

/// Steps of work between two looks at the clock. A step is a few nanoseconds to a microsecond.
const STEPS_PER_CHECK: u64 = 1 << 14;

/// How a long computation is going.
pub struct Progress<'a> {
    pub elapsed: Duration,
    pub bytes: usize,
    /// What is being worked on, such as a game's name; empty if nothing says.
    pub task: &'a str,
    /// The positions that the task has met so far.
    pub positions: u64,
}

pub type Watcher = Box<dyn Fn(&Progress)>;

pub struct Budget {
    timeout: Option<Duration>,
    max_memory: usize,
    interrupt: Arc<AtomicBool>,
    started: Cell<Instant>,
    steps_left: Cell<u64>,
    /// The steps left to the innermost [`Budget::ration`].
    ration: Cell<u64>,
    /// When the innermost [`Budget::within`] ends.
    deadline: Cell<Duration>,
    task: RefCell<String>,
    positions: Cell<u64>,
    watcher: RefCell<Option<Watcher>>,
}

impl Default for Budget {
    fn default() -> Budget {
        Budget::new(None, 1 << 32, Arc::default())
    }
}

impl Budget {
    pub fn new(timeout: Option<Duration>, max_memory: usize, interrupt: Arc<AtomicBool>) -> Budget {
        Budget {
            timeout,
            max_memory,
            interrupt,
            started: Cell::new(Instant::now()),
            steps_left: Cell::new(STEPS_PER_CHECK),
            ration: Cell::new(u64::MAX),
            deadline: Cell::new(Duration::MAX),
            task: RefCell::default(),
            positions: Cell::new(0),
            watcher: RefCell::default(),
        }
    }

    /// Starts the clock again.
    pub fn restart(&self) {
        self.started.set(Instant::now());
        self.ration.set(u64::MAX);
        self.set_task("", 0);
    }

    pub fn elapsed(&self) -> Duration {
        self.started.get().elapsed()
    }

    /// Has `watcher` called at every check.
    pub fn watch(&self, watcher: Watcher) {
        self.watcher.replace(Some(watcher));
    }

    /// Says what the progress line shows.
    pub fn set_task(&self, name: &str, positions: u64) {
        name.clone_into(&mut self.task.borrow_mut());
        self.positions.set(positions);
    }

    /// Accounts for `steps` of work, and now and then checks the limits.
    #[inline]
    pub fn spend(&self, steps: u64) -> Result<()> {
        match self.steps_left.get().checked_sub(steps) {
            Some(left) => {
                self.steps_left.set(left);
                Ok(())
            }
            None => {
                self.ration.set(self.ration.get().saturating_sub(steps.min(1 << 40)));
                self.check()
            }
        }
    }

    /// Runs `body` with a limit of about `steps`, for work that the answer can do without.
    pub fn ration<T>(&self, steps: u64, body: impl FnOnce() -> T) -> T {
        let kept_back = self.ration.get().saturating_sub(steps);
        self.ration.set(self.ration.get() - kept_back);
        let result = body();
        self.ration.set(self.ration.get() + kept_back);
        result
    }

    pub fn is_rationed(&self) -> bool {
        self.ration.get() < 1 << 62
    }

    /// As [`Budget::ration`], by the clock. It takes at most a quarter of what is left of the time limit.
    pub fn within<T>(&self, time: Duration, body: impl FnOnce() -> T) -> T {
        let now = self.elapsed();
        let time = self.timeout.map_or(time, |timeout| time.min(timeout.saturating_sub(now) / 4));
        let outer = self.deadline.replace(self.deadline.get().min(now + time));
        let result = body();
        self.deadline.set(outer);
        result
    }

    /// Checks the limits now.
    #[cold]
    pub fn check(&self) -> Result<()> {
        self.steps_left.set(STEPS_PER_CHECK);
        if self.interrupt.load(Relaxed) {
            return Err(Error::of_kind(ErrorKind::Interrupted, "interrupted"));
        }
        let elapsed = self.elapsed();
        if let Some(timeout) = self.timeout.filter(|&timeout| elapsed > timeout) {
            let message = format!("the time limit of {} s was met, so the answer is unknown", timeout.as_secs_f64());
            return Err(Error::limit(message).with_hint("raise it with --timeout"));
        }
        self.ration.set(self.ration.get().saturating_sub(STEPS_PER_CHECK));
        if self.ration.get() == 0 || elapsed > self.deadline.get() {
            return Err(Error::limit("this takes too many steps"));
        }
        if let Some(watcher) = &*self.watcher.borrow() {
            let task = self.task.borrow();
            watcher(&Progress { elapsed, bytes: bytes_in_use(), task: &task, positions: self.positions.get() });
        }
        self.make_room(0)
    }

    /// Call before allocating `count` items of type `T` where the input controls `count`. Also spends `count` steps.
    #[inline]
    pub fn reserve<T>(&self, count: usize) -> Result<()> {
        if count > 64 {
            self.make_room(count.saturating_mul(size_of::<T>()))?;
        }
        self.spend(count as u64)
    }

    pub fn bytes_left(&self) -> usize {
        self.max_memory.saturating_sub(bytes_in_use())
    }

    pub fn max_memory(&self) -> usize {
        self.max_memory
    }

    /// Fails unless `bytes` more fit under the memory limit.
    pub fn make_room(&self, bytes: usize) -> Result<()> {
        if bytes_in_use().saturating_add(bytes) <= self.max_memory {
            return Ok(());
        }
        let message = format!("the memory limit of {} was met, so the answer is unknown", size_text(self.max_memory));
        Err(Error::limit(message).with_hint("raise it with --max-memory"))
    }
}

/// A number of bytes as people write it: `512 MB`, `1.5 GB`.
pub fn size_text(bytes: usize) -> String {
    match bytes {
        0..0x10_0000 => format!("{} KB", bytes >> 10),
        0x10_0000..0x4000_0000 => format!("{} MB", bytes >> 20),
        _ => format!("{:.1} GB", bytes as f64 / f64::from(1 << 30)),
    }
}
