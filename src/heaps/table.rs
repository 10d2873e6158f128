//! The values of one game: a table that grows until it proves a period.

use super::kernel::Kernel;
use super::periodicity::{self, Period};
use super::values::with_entries;
use crate::analysis::shape::moves::Moves;
use crate::budget::Budget;
use crate::error::Result;

#[derive(Default)]
pub struct ValueTable {
    pub kernel: Kernel,
    pub period: Option<Period>,
    /// The length at which a period was last looked for.
    searched: usize,
}

impl ValueTable {
    pub fn for_outcomes() -> ValueTable {
        ValueTable { kernel: Kernel::for_outcomes(), ..ValueTable::default() }
    }

    pub fn len(&self) -> usize {
        self.kernel.values.len()
    }

    /// The value, and whether it comes from the period.
    #[inline(always)]
    pub fn get(&self, heap: i64) -> Option<(i64, bool)> {
        let stored = |heap: i64| Some(self.kernel.values.get(usize::try_from(heap).ok()?)? as i64);
        match stored(heap) {
            Some(value) => Some((value, false)),
            None => {
                let Period { start, length, .. } = self.period?;
                Some((stored(start + (heap - start) % length)?, true))
            }
        }
    }

    /// How long to make the table next, on the way to `heap`.
    pub fn next_length(&self, moves: &Moves, heap: i64) -> usize {
        let length = self.len();
        // Heaps are often asked for in ascending order, and a batch is cheaper than its heaps one by one.
        let ahead = length + length / 16 + 32;
        let stride = if moves.most_heaps() == 1 { 2 * length + 128 } else { length + length / 4 + 128 };
        usize::try_from(heap).unwrap_or(usize::MAX).saturating_add(1).clamp(ahead, stride)
    }

    /// Looks for a period if the table has grown enough since the last look for that to cost little.
    pub fn seek_period_when_due(&mut self, moves: &Moves, budget: &Budget) -> Result<()> {
        let due = if moves.most_heaps() == 1 { 2 * self.searched } else { self.searched + self.searched / 4 };
        if self.len() >= due { self.seek_period(moves, budget) } else { Ok(()) }
    }

    pub fn seek_period(&mut self, moves: &Moves, budget: &Budget) -> Result<()> {
        if self.period.is_none() && self.searched < self.len() {
            self.period = with_entries!(&self.kernel.values, values => periodicity::proved(moves, values, budget))?;
            self.searched = self.len();
        }
        Ok(())
    }
}
