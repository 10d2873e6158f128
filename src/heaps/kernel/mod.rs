//! Fills a table of SG values from a game's normal form, by the fastest method that fits.

mod lanes;
mod masks;
mod planes;
mod sparse;
mod splits;
mod sweep;
#[cfg(test)]
mod tests;
mod triples;
#[cfg(target_arch = "x86_64")]
mod x86;

use std::cell::Cell;

pub use lanes::{Instructions, Job, Lanes};
pub use sparse::RareValues;

use self::masks::Masks;
use self::planes::Planes;
use self::sweep::{Sweep, SweepState};
use super::moves::{Leaves, Moves};
use super::values::{Values, with_entries};
use crate::budget::Budget;
use crate::error::Result;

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
    Masks,
    Planes,
    Sweep,
}

pub struct Kernel {
    pub values: Values,
    instructions: Instructions,
    method: Method,
    outcomes_only: bool,
    sweep: SweepState,
    work: Cell<u64>,
}

impl Default for Kernel {
    fn default() -> Kernel {
        let (values, method, sweep, work) = Default::default();
        Kernel { values, instructions: Instructions::best(), method, outcomes_only: false, sweep, work }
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
            Method::Masks => "subtraction kernel (a word for each heap)",
            Method::Planes if self.outcomes_only => "subtraction kernel (a sieve for P-positions)",
            Method::Planes => "subtraction kernel (a sieve for each value)",
            Method::Sweep if self.sweep.lists_rare_heaps() => "split kernel (rare and common values)",
            Method::Sweep if moves.most_heaps() > 1 => "split kernel (all pairs)",
            Method::Sweep => "heap kernel (heap by heap)",
        }
    }

    /// Makes the table `length` long. After an error, what it holds is still right.
    pub fn extend(&mut self, moves: &Moves, length: usize, budget: &Budget) -> Result<()> {
        let regular_from = usize::try_from(moves.regular_from()).unwrap_or(usize::MAX);
        let amounts = if self.method == Method::Sweep { None } else { subtracted(moves, length, self.outcomes_only) };
        while self.values.len() < length {
            budget.make_room((length - self.values.len()) * self.values.entry_size())?;
            with_entries!(&mut self.values, entries => entries.reserve_exact(length - entries.len()));
            match &amounts {
                Some(amounts) if self.method != Method::Sweep && self.values.len() >= regular_from => {
                    self.subtract(amounts, length, budget)?;
                }
                Some(_) if self.method != Method::Sweep => {
                    self.sweep(moves, length.min(regular_from), budget)?;
                    self.method = self.method.max(self.method_for_values());
                }
                _ => {
                    self.method = Method::Sweep;
                    self.sweep(moves, length, budget)?;
                }
            }
        }
        Ok(())
    }

    fn method_for_values(&self) -> Method {
        match with_entries!(&self.values, entries => entries.iter().max().map_or(0, |&value| value as usize)) {
            0..masks::MOST_VALUES => Method::Masks,
            _ => Method::Planes,
        }
    }

    fn subtract(&mut self, amounts: &[u32], length: usize, budget: &Budget) -> Result<()> {
        let meter = &Meter { budget, work: &self.work };
        let masks_fit = amounts.last().is_none_or(|&reach| reach <= masks::LARGEST_AMOUNT);
        let (instructions, outcomes_only) = (self.instructions, self.outcomes_only);
        let (stop, next) = match (self.method, &mut self.values) {
            (Method::Masks, Values::Narrow(values)) if masks_fit => {
                (instructions.run(Masks { values, length, amounts, meter })?, Method::Planes)
            }
            (_, Values::Narrow(values)) => {
                self.method = Method::Planes;
                return match instructions.run(Planes { values, length, amounts, outcomes_only, meter })? {
                    Stop::Filled => Ok(()),
                    Stop::Outgrown => self.widen(budget),
                };
            }
            (_, Values::Medium(values)) => {
                (instructions.run(Planes { values, length, amounts, outcomes_only, meter })?, Method::Sweep)
            }
            (_, Values::Wide(_)) => (Stop::Outgrown, Method::Sweep),
        };
        if let Stop::Outgrown = stop {
            self.method = next;
        }
        Ok(())
    }

    fn sweep(&mut self, moves: &Moves, length: usize, budget: &Budget) -> Result<()> {
        let (meter, state) = (&Meter { budget, work: &self.work }, &mut self.sweep);
        let instructions = self.instructions;
        match with_entries!(&mut self.values, values => instructions.run(Sweep { values, length, moves, state, meter }))?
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
    let mut amounts = Vec::with_capacity(moves.families.len());
    for family in moves.lasting() {
        if !matches!(family.leaves, Leaves::One { .. }) || (family.take.len() > 64 && !long_runs) {
            return None;
        }
        amounts.extend((family.take.first..=family.take.last.min(length as i64 - 1)).map(|amount| amount as u32));
    }
    amounts.sort_unstable();
    amounts.dedup();
    Some(amounts)
}
