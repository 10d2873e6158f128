//! What surrounds every query: refusing mixed play, keeping memory flat, and saying what grew when a limit is met.

use std::hash::BuildHasher;
use std::rc::Rc;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::deepening::may_be_needless;
use super::{Knowledge, Solver};
use crate::allocator::bytes_in_use;
use crate::error::{Error, ErrorKind, Result};
use crate::source::Span;
use crate::value::{Brief, Instance, Part, Play, Position};

/// A loop over rule sets may hold this much of what it found for the earlier ones.
const FIRST_ALLOWANCE: usize = 32 << 20;
const MAX_REMEMBERED_INSTANCES: usize = 1 << 16;

#[derive(Default)]
pub(super) struct Upkeep {
    last_instance: Option<Rc<Instance>>,
    /// Hashes of the instances with `param`s that were asked about since memory was last cleared, and before that.
    current: FxHashSet<u64>,
    dropped: FxHashSet<u64>,
    bytes_at_start: usize,
    /// How often the allowance has doubled, because something dropped was wanted again.
    doublings: u32,
    regretted: bool,
    /// How many queries are running.
    depth: u32,
    endings_noted: Vec<Span>,
    notes: Vec<Error>,
}

impl Solver {
    /// Runs one query.
    pub(super) fn watched<T>(&mut self, position: &Position, body: impl FnOnce(&mut Solver) -> Result<T>) -> Result<T> {
        self.admit(position)?;
        if self.upkeep.depth > 0 {
            return body(self);
        }
        if let Some(part) = position.parts.first() {
            self.turn_to(&part.instance);
        }
        let before = [self.known.space.store.len(), self.known.written.store.len()];
        self.rules.world.budget.forget_positions();
        self.upkeep.depth += 1;
        let result = match position.parts.first() {
            Some(part) => self.measured(part.game(), |_| true, body),
            None => body(self),
        };
        self.upkeep.depth -= 1;
        result.map_err(|error| self.after_failure(error, position, before))
    }

    pub(super) fn admit(&self, position: &Position) -> Result<()> {
        let Play::Mixed(_) = position.play else { return Ok(()) };
        Err(Error::new(format!("{} mixes normal and misère play", Brief(position, 120)))
            .with_hint("one game has one last move: put the whole sum inside `misere(...)` or `normal(...)`"))
    }

    /// Call before working on `instance`. When a loop moves on to new `param`s, the old ones' answers may be dropped.
    #[inline]
    pub fn turn_to(&mut self, instance: &Rc<Instance>) {
        if !instance.params.is_empty()
            && !self.upkeep.last_instance.as_ref().is_some_and(|last| Rc::ptr_eq(last, instance))
        {
            self.turn_to_other(instance);
        }
    }

    fn turn_to_other(&mut self, instance: &Rc<Instance>) {
        // Settings that moves lead between share their answers.
        let hash = match &self.reach(instance.game()).moving_params[..] {
            [] => FxBuildHasher.hash_one(instance),
            moving => FxBuildHasher.hash_one(instance.without(moving)),
        };
        let upkeep = &mut self.upkeep;
        upkeep.last_instance = Some(instance.clone());
        if upkeep.current.is_empty() {
            upkeep.bytes_at_start = bytes_in_use();
        }
        if !upkeep.current.insert(hash) {
            return;
        }
        if upkeep.dropped.contains(&hash) && !std::mem::replace(&mut upkeep.regretted, true) {
            upkeep.doublings += 2;
        }
        let allowance = (FIRST_ALLOWANCE << upkeep.doublings.min(16)).min(self.rules.world.budget.max_memory() / 4);
        if upkeep.depth == 0 && bytes_in_use() > upkeep.bytes_at_start + allowance {
            if upkeep.dropped.len() > MAX_REMEMBERED_INSTANCES {
                upkeep.dropped.clear();
            }
            upkeep.dropped.extend(upkeep.current.drain().filter(|&other| other != hash));
            upkeep.current.insert(hash);
            upkeep.regretted = false;
            self.close_accounts();
            let old = std::mem::replace(&mut self.known, Knowledge::new(&self.rules, self.mode, self.ledger.is_some()));
            self.known.native = old.into_native_code();
            self.upkeep.bytes_at_start = bytes_in_use();
        }
    }

    #[cold]
    fn after_failure(&mut self, mut error: Error, position: &Position, before: [usize; 2]) -> Error {
        if error.kind() == ErrorKind::Program {
            return error;
        }
        let stores = [&self.known.space.store, &self.known.written.store];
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
            self.forget();
        }
    }

    /// Says once that an ending which looks like a base case ends the whole game.
    pub(super) fn note_stuck_endings(&mut self, position: &Position) {
        for index in 0..self.known.space.store.stuck_endings.len() {
            let (span, ended) = self.known.space.store.stuck_endings[index].clone();
            if self.upkeep.endings_noted.contains(&span)
                || !position.parts.iter().any(|part| self.reach(part.game()).games.contains(&ended.game()))
            {
                continue;
            }
            self.upkeep.endings_noted.push(span);
            let message =
                format!("this ending holds in {}, and ends the whole game, not just that part", Brief(&ended, 80));
            let hint = "if it is meant as a base case, remove it: a player who cannot move loses without it";
            self.upkeep.notes.push(Error::of_kind(ErrorKind::Note, message).at(span).with_hint(hint));
        }
    }

    /// The notes that have come up since the last call.
    pub fn take_notes(&mut self) -> Vec<Error> {
        std::mem::take(&mut self.upkeep.notes)
    }
}
