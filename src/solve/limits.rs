//! What happens when work meets a limit: the error says what grew, and memory is given back.

use std::rc::Rc;

use super::Solver;
use crate::error::{Error, ErrorKind, Result};
use crate::value::{Brief, Instance, Part, Position};

/// Whether a search that ended with this error might have done without the branch that it was in.
pub fn may_be_needless(error: &Error) -> bool {
    error.kind() == ErrorKind::Limit || error.is_overflow()
}

impl Solver {
    #[cold]
    pub(super) fn after_failure(&mut self, mut error: Error, position: &Position, before: [usize; 2]) -> Error {
        if error.kind() == ErrorKind::Program {
            return error;
        }
        let stores = [&self.cache.space.store, &self.cache.written.store];
        let (store, grown) = stores
            .into_iter()
            .zip(before)
            .map(|(store, before)| (store, store.len().saturating_sub(before)))
            .max_by_key(|pair| pair.1)
            .expect("two stores");
        if error.kind() == ErrorKind::Limit && error.0.notes.is_empty() {
            // The loop that happened to look at the budget is not the cause: the query is.
            error.0.span = None;
            let (game, positions) = self.rules.world.budget.task();
            let growth = match store.newest().filter(|_| grown > 1000) {
                Some(part) => {
                    let game = &part.instance.signature.name;
                    Some(format!(
                        "the game `{game}` had grown by {grown} positions, the last of them {}",
                        Brief(part, 80)
                    ))
                }
                None => (positions >= 1000).then(|| format!("the game `{game}` had grown to {positions} positions")),
            };
            error = error.with_note(match growth {
                Some(growth) if self.must_end(&position.parts) => growth,
                Some(growth) => growth + "; does it end?",
                None => format!("while solving {}", Brief(position, 80)),
            });
        }
        self.release_memory();
        error
    }

    /// For a query whose position was never built.
    #[cold]
    pub(super) fn after_quick_failure(&mut self, error: Error, instance: &Rc<Instance>) -> Error {
        let (game, positions) = self.rules.world.budget.task();
        if positions < 1000 || game != instance.signature.name {
            self.release_memory();
            return error;
        }
        let part = Part { instance: instance.clone(), fields: Default::default() };
        self.after_failure(error, &Position::of(part), [usize::MAX; 2])
    }

    /// Runs `body`, which an answer can do without. None if it takes more than `steps` or too much memory, or overflows.
    pub fn attempt<T>(&mut self, steps: u64, body: impl FnOnce(&mut Solver) -> Result<T>) -> Result<Option<T>> {
        let (world, basis) = (self.rules.world.clone(), self.basis);
        match world.budget.ration(steps, || body(self)) {
            Err(error) if may_be_needless(&error) => {
                self.basis = basis;
                self.release_memory();
                // The user's time limit is not to be passed over.
                world.budget.check().map(|()| None)
            }
            result => result.map(Some),
        }
    }

    /// After a limit, what was remembered may be what fills the memory.
    pub fn release_memory(&mut self) {
        let budget = &self.rules.world.budget;
        if budget.bytes_left() < budget.max_memory() / 4 * 3 {
            self.take_cache();
        }
    }
}
