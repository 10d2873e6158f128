//! Fills a table of SG values from a game's normal form, by the fastest method that fits.

mod general;
mod one_hot;
mod planes;
mod sparse;
mod splits;
#[cfg(test)]
mod tests;
mod triples;

use std::cell::Cell;

pub use sparse::RareValues;

use self::general::{General, GeneralState};
use self::one_hot::OneHot;
use self::planes::Planes;
use super::values::{Values, with_entries};
use crate::analysis::shape::moves::{Leaves, Moves};
use crate::budget::Budget;
use crate::error::Result;
use crate::simd::Instructions;

/// Heaps are indexed by 32 bits, and a value is at most a little above its heap or the number of its moves.
pub const MOST_HEAPS: usize = 1 << 31;

/// Counts work, in about processor cycles, and polls the budget.
pub struct Meter<'a> {
    budget: &'a Budget,
    work: &'a Cell<u64>,
}

impl Meter<'_> {
    #[inline(always)]
    fn spend(&self, work: usize) -> Result<()> {
        self.work.set(self.work.get() + work as u64);
        self.budget.spend(work as u64 / 32 + 1)
    }
}

pub enum Stop {
    Filled,
    /// The next value is too large for the method, or for the table's entries.
    Outgrown,
}

/// The methods for a subtraction game, each for larger values than the one before.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Method {
    #[default]
    OneHot,
    Planes,
    General,
}

pub struct Kernel {
    pub values: Values,
    instructions: Instructions,
    method: Method,
    outcomes_only: bool,
    general: GeneralState,
    work: Cell<u64>,
}

impl Default for Kernel {
    fn default() -> Kernel {
        let (values, method, general, work) = Default::default();
        Kernel { values, instructions: Instructions::best(), method, outcomes_only: false, general, work }
    }
}

impl Kernel {
    /// A table that says only which values are 0. It is for subtraction games alone.
    pub fn for_outcomes() -> Kernel {
        Kernel { method: Method::Planes, outcomes_only: true, ..Kernel::default() }
    }

    /// The work so far, in about processor cycles.
    pub fn work(&self) -> u64 {
        self.work.get()
    }

    /// The method that found the latest values.
    pub fn method(&self, moves: &Moves) -> &'static str {
        match self.method {
            Method::OneHot => "subtraction kernel (a word for each heap)",
            Method::Planes if self.outcomes_only => "subtraction kernel (a sieve for P-positions)",
            Method::Planes => "subtraction kernel (a sieve for each value)",
            Method::General if self.general.lists_rare_heaps() => "split kernel (rare and common values)",
            Method::General if moves.most_heaps() > 1 => "split kernel (all pairs)",
            Method::General => "heap kernel (heap by heap)",
        }
    }

    /// Makes the table `length` long. After an error, what it holds is still right.
    pub fn extend(&mut self, moves: &Moves, length: usize, budget: &Budget) -> Result<()> {
        let regular_from = usize::try_from(moves.regular_from()).unwrap_or(usize::MAX);
        let amounts = if self.method == Method::General { None } else { subtracted(moves, length, self.outcomes_only) };
        while self.values.len() < length {
            budget.make_room((length - self.values.len()) * self.values.entry_size())?;
            with_entries!(&mut self.values, entries => entries.reserve_exact(length - entries.len()));
            match &amounts {
                Some(amounts) if self.method != Method::General && self.values.len() >= regular_from => {
                    self.subtract(amounts, length, budget)?;
                }
                Some(_) if self.method != Method::General => {
                    self.heap_by_heap(moves, length.min(regular_from), budget)?;
                    self.method = self.method.max(self.method_for_values());
                }
                _ => {
                    self.method = Method::General;
                    self.heap_by_heap(moves, length, budget)?;
                }
            }
        }
        Ok(())
    }

    fn method_for_values(&self) -> Method {
        match with_entries!(&self.values, entries => entries.iter().max().map_or(0, |&value| value as usize)) {
            0..one_hot::MOST_VALUES => Method::OneHot,
            _ => Method::Planes,
        }
    }

    fn subtract(&mut self, amounts: &[u32], length: usize, budget: &Budget) -> Result<()> {
        let meter = &Meter { budget, work: &self.work };
        let is_near = amounts.last().is_none_or(|&reach| reach <= one_hot::LARGEST_AMOUNT);
        let (instructions, outcomes_only) = (self.instructions, self.outcomes_only);
        let (stop, next) = match (self.method, &mut self.values) {
            (Method::OneHot, Values::Narrow(values)) if is_near => {
                (instructions.run(OneHot { values, length, amounts, meter })?, Method::Planes)
            }
            (_, Values::Narrow(values)) => {
                self.method = Method::Planes;
                return match instructions.run(Planes { values, length, amounts, outcomes_only, meter })? {
                    Stop::Filled => Ok(()),
                    Stop::Outgrown => self.widen(budget),
                };
            }
            (_, Values::Medium(values)) => {
                (instructions.run(Planes { values, length, amounts, outcomes_only, meter })?, Method::General)
            }
            (_, Values::Wide(_)) => (Stop::Outgrown, Method::General),
        };
        if let Stop::Outgrown = stop {
            self.method = next;
        }
        Ok(())
    }

    fn heap_by_heap(&mut self, moves: &Moves, length: usize, budget: &Budget) -> Result<()> {
        let (meter, state) = (&Meter { budget, work: &self.work }, &mut self.general);
        let instructions = self.instructions;
        match with_entries!(&mut self.values, values => instructions.run(General { values, length, moves, state, meter }))?
        {
            Stop::Filled => Ok(()),
            Stop::Outgrown => self.widen(budget),
        }
    }

    fn widen(&mut self, budget: &Budget) -> Result<()> {
        budget.make_room(2 * self.values.len() * self.values.entry_size())?;
        self.values.widen();
        Ok(())
    }
}

/// The amounts below `length`, ascending, if large heaps have only subtractions, and long runs of them only if
/// those are welcome.
fn subtracted(moves: &Moves, length: usize, long_runs: bool) -> Option<Vec<u32>> {
    let mut amounts = Vec::with_capacity(moves.classes.len());
    for class in moves.lasting() {
        if !matches!(class.leaves, Leaves::One { .. }) || (class.take.len() > 64 && !long_runs) {
            return None;
        }
        amounts.extend((class.take.first..=class.take.last.min(length as i64 - 1)).map(|amount| amount as u32));
    }
    amounts.sort_unstable();
    amounts.dedup();
    Some(amounts)
}
