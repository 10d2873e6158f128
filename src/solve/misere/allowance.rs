//! An allowance for a method that may never finish.

use std::cell::Cell;

use crate::budget::Budget;
use crate::error::Error;

pub struct Allowance<'a> {
    left: Cell<u64>,
    budget: &'a Budget,
}

/// Why a method stopped short.
pub enum Halt {
    /// It may succeed with more work.
    OutOfSteps,
    /// It will not succeed.
    Hopeless,
    Failed(Error),
}

impl<'a> Allowance<'a> {
    pub fn new(steps: u64, budget: &'a Budget) -> Allowance<'a> {
        Allowance { left: Cell::new(steps), budget }
    }

    #[inline]
    pub fn spend(&self, steps: u64) -> Result<(), Halt> {
        self.left.set(self.left.get().checked_sub(steps).ok_or(Halt::OutOfSteps)?);
        self.budget.spend(steps).map_err(Halt::Failed)
    }
}
