//! Settles positions in a row before they are asked for, which is much faster than coming to each by search.
//!
//! Play may never reach them. So nothing is searched for their sake, and whatever goes wrong only ends the row.

use super::search::Search;
use super::{Cell, entry};
use crate::error::Result;
use crate::native::machine::{Halt, MAX_DIMENSIONS, Machine};

/// In steps of the budget.
const LONGEST_GUESS: u64 = 1 << 22;

pub type Coordinates = [i64; MAX_DIMENSIONS];

/// `count` positions in the table, at even steps.
pub struct Row {
    first: Coordinates,
    steps: Coordinates,
    pub index: usize,
    step: isize,
    pub count: usize,
}

impl Row {
    #[inline(always)]
    pub fn skip(&mut self, count: usize) {
        self.first.iter_mut().zip(self.steps).for_each(|(first, step)| *first += step * count as i64);
        (self.index, self.count) = (self.index.wrapping_add_signed(self.step * count as isize), self.count - count);
    }
}

impl<T: Cell> Search<'_, T> {
    /// Up to `most` positions from one in the table on. The steps are small.
    #[inline(always)]
    pub fn row_from(&self, coordinates: &[i64], steps: &[i64], most: usize) -> Row {
        let mut row = Row { first: [0; MAX_DIMENSIONS], steps: [0; MAX_DIMENSIONS], index: 0, step: 0, count: most };
        for (axis, ((&at, &step), &extent)) in coordinates.iter().zip(steps).zip(&self.shape.extents).enumerate() {
            (row.first[axis], row.steps[axis]) = (at, step);
            (row.index, row.step) = (row.index * extent + at as usize, row.step * extent as isize + step as isize);
            let room = if step < 0 { at as u32 } else { (extent - 1) as u32 - at as u32 };
            row.count =
                row.count.min(room.checked_div(step.unsigned_abs() as u32).map_or(most, |fit| fit as usize) + 1);
        }
        row
    }

    /// Settles the positions after this one, and gives each one's entry to `visit`, until that says to stop.
    pub fn settle_after(
        &mut self,
        coordinates: &[i64],
        steps: &[i64],
        most: usize,
        mut visit: impl FnMut(T) -> bool,
    ) -> Result<()> {
        let mut row = self.row_from(coordinates, steps, most + 1);
        row.skip(1);
        self.work.waiting.clear();
        loop {
            let (cells, start, step) = (&*self.cells, row.index, row.step);
            let along = (0..row.count).map(|place| cells[start.wrapping_add_signed(step * place as isize)]);
            row.skip(along.take_while(|&cell| visit(cell)).count());
            if row.count == 0 || !self.cells[row.index].is(entry::UNKNOWN) {
                return Ok(());
            }
            if self.run_row(&row)? == 0 && !self.guess(&row)? {
                return Ok(());
            }
        }
    }

    /// How many positions the code for rows gets through.
    #[inline(always)]
    pub fn run_row(&mut self, row: &Row) -> Result<usize> {
        if !self.work.rest.is_over() {
            return Ok(0);
        }
        let Some(code) = self.code.for_rows(self.work.filled > self.machine.tuning.compile_rows_after) else {
            return Ok(0);
        };
        let dimensions = self.shape.extents.len();
        let load = |machine: &mut Machine| {
            let words = row.first[..dimensions].iter().chain(&row.steps[..dimensions]);
            machine.exchange.iter_mut().zip(words).for_each(|(word, &own)| *word = own);
            machine.registers.row_left = row.count as i64;
        };
        // SAFETY: the promise made to `Search::new`. The row lies in the table, and is not empty.
        let ran = self.guessing(|this| unsafe { this.machine.run(code, 0, load) });
        self.work.filled += std::mem::take(&mut self.machine.registers.settled_in_rows) as u64;
        ran?;
        let passed = row.count - self.machine.registers.row_left as usize;
        self.work.rest.after(passed > 1);
        self.machine.rules.world.budget.spend(passed as u64 / 4).map(|()| passed)
    }

    /// Whether the row's first position could be settled without a search. If not, targets may be left waiting.
    #[inline(always)]
    pub fn guess(&mut self, row: &Row) -> Result<bool> {
        let load = |machine: &mut Machine| machine.exchange[..MAX_DIMENSIONS].copy_from_slice(&row.first);
        let Some(Some(found)) = self.guessing(|this| this.attempt(1, load))? else { return Ok(false) };
        self.record(row.index as u32, found);
        self.machine.rules.world.budget.spend(1).map(|()| true)
    }

    /// None if `body` stops short or takes long. Only a limit that holds for the whole query is passed on.
    #[inline(always)]
    fn guessing<R>(&mut self, body: impl FnOnce(&mut Self) -> Result<R, Halt>) -> Result<Option<R>> {
        let world = self.machine.rules.world.clone();
        self.machine.is_guessing = true;
        let result = world.budget.ration(LONGEST_GUESS, || body(self));
        self.machine.is_guessing = false;
        match result {
            Err(Halt::Limit(_)) => world.budget.check().map(|()| None),
            result => Ok(result.ok()),
        }
    }
}
