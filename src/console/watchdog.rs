//! Ctrl-C and `--timeout`. The session polls its budget and stops by itself; this ends the process when it cannot,
//! as when a write to a full pipe never returns.

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};
use std::{process, thread};

use super::output::{Output, to_stderr};
use super::status;
use crate::error::{Error, ErrorKind};

/// How long the session has to stop by itself.
const GRACE: Duration = Duration::from_millis(700);

/// How long the last results and the message have to get out.
const FLUSH_TIME: Duration = Duration::from_millis(100);

#[derive(Clone)]
pub struct Watchdog {
    pub interrupt: Arc<AtomicBool>,
    pub timeout: Option<Duration>,
    deadline: Option<Instant>,
    output: Output,
    /// Set by whoever words the process's end first.
    ending: Arc<OnceLock<()>>,
}

impl Watchdog {
    /// A REPL outlives Ctrl-C and the time limit, which there hold for one input.
    pub fn start(timeout: Option<Duration>, is_repl: bool, output: Output) -> Watchdog {
        let mut watchdog =
            Watchdog { interrupt: Arc::default(), timeout, deadline: None, output, ending: Arc::default() };
        watchdog.restart();
        let handler = watchdog.clone();
        let mut unanswered_since = Instant::now();
        let on_ctrl_c = move || {
            let was_pending = handler.interrupt.swap(true, Relaxed);
            if !was_pending {
                unanswered_since = Instant::now();
            }
            if !is_repl {
                thread::sleep(GRACE);
            }
            if unanswered_since.elapsed() >= GRACE {
                handler.end(Error::of_kind(ErrorKind::Interrupted, "interrupted"));
            }
        };
        // Without a handler Ctrl-C still ends the process, but a handler whose thread could not start would swallow it.
        if thread::Builder::new().spawn(|| ()).is_ok_and(|trial| trial.join().is_ok()) {
            let _ = ctrlc::set_handler(on_ctrl_c);
        }
        if let Some(timeout) = timeout.filter(|_| !is_repl) {
            let timer = watchdog.clone();
            let _ = thread::Builder::new().spawn(move || {
                thread::sleep(timeout.saturating_add(GRACE));
                let message =
                    format!("the time limit of {} s was met, so the answer is unknown", timeout.as_secs_f64());
                timer.end(Error::limit(message).with_hint("raise it with --timeout"));
            });
        }
        watchdog
    }

    /// Forgets Ctrl-C and stops the clock, between two inputs.
    pub fn pause(&mut self) {
        self.interrupt.store(false, Relaxed);
        self.deadline = None;
    }

    /// Forgets Ctrl-C and starts the clock again.
    pub fn restart(&mut self) {
        self.pause();
        self.deadline = self.timeout.and_then(|timeout| Instant::now().checked_add(timeout));
    }

    /// Fails when a wait for input should be given up.
    pub fn check(&self) -> io::Result<()> {
        if self.interrupt.load(Relaxed) {
            return Err(io::ErrorKind::Interrupted.into());
        }
        if self.deadline.is_some_and(|deadline| Instant::now() > deadline) {
            return Err(io::ErrorKind::TimedOut.into());
        }
        Ok(())
    }

    fn end(&self, error: Error) {
        if self.ending.set(()).is_err() {
            return;
        }
        // Either stream may be the one that is stuck, so each gets a thread.
        let (output, message) = (self.output.clone(), self.output.describe(&error));
        let _ = thread::Builder::new().spawn(move || output.lock().flush());
        thread::sleep(FLUSH_TIME / 2);
        let _ = thread::Builder::new().spawn(move || to_stderr(&message));
        thread::sleep(FLUSH_TIME / 2);
        process::exit(status(&error).into());
    }
}
