//! A second core searches the same table from the same root, with the options in the opposite order. Each search finds
//! what the other has settled, so they seldom do the same work. No answer or error depends on how far the partner gets.

use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};
use std::thread;

use super::Table;
use super::search::{Role, Search};
use crate::budget::Budget;
use crate::eval::{Rules, World};
use crate::native::Goal;
use crate::native::compile::Code;
use crate::native::machine::Machine;
use crate::tuning::Tuning;

/// Never under a ration: how many steps the leader takes depends on the partner's speed.
pub fn can_run(code: &Code, machine: &Machine) -> bool {
    static CORES: LazyLock<usize> = LazyLock::new(|| thread::available_parallelism().map_or(1, usize::from));
    let threads = if machine.tuning.threads == 0 { *CORES } else { machine.tuning.threads };
    code.is_self_contained && threads > 1 && !machine.rules.world.budget.is_rationed()
}

#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub table: &'a Table,
    pub root: &'a [u64],
    /// How many keys it may add.
    pub room: usize,
    pub goal: Goal,
    /// The leader's register of that name.
    pub params: i64,
    pub tuning: Tuning,
}

#[derive(Default)]
pub struct Done {
    pub added: usize,
    pub moves: i64,
}

impl Job<'_> {
    /// Has the partner at work for as long as `lead` runs.
    ///
    /// # Safety
    /// `code` must be one that `can_run`, compiled for the table's layout, which has keys of one word.
    pub unsafe fn beside<T>(self, code: &Code, lead: impl FnOnce() -> T) -> (T, Done) {
        let (stop, entry, masks) = (Arc::new(AtomicBool::new(false)), code.entry, code.masks);
        let stopped = stop.clone();
        let assist = move || {
            let world = World::new(Budget::new(None, usize::MAX, stopped), self.tuning);
            let mut machine = Box::new(Machine::new(Rules::new(Rc::new(world)), String::new()));
            (machine.registers.params, machine.is_guessing) = (self.params, true);
            // SAFETY: the caller's promise. Such code only reads what it holds, and it outlives this thread.
            let added = unsafe {
                let code = Code::borrowed(entry, masks);
                Search::<1>::new(self.goal, &code, &mut machine, Role::Partner).assist(self.table, self.root, self.room)
            };
            Done { added, moves: machine.registers.moves }
        };
        thread::scope(|scope| {
            let partner = thread::Builder::new().spawn_scoped(scope, assist).ok();
            while self.tuning.waits_for_second_thread
                && self.room.is_multiple_of(2)
                && partner.as_ref().is_some_and(|one| !one.is_finished())
            {
                thread::yield_now();
            }
            let result = lead();
            stop.store(true, Relaxed);
            (result, partner.map(|partner| partner.join().expect("the partner does not panic")).unwrap_or_default())
        })
    }
}
