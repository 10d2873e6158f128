//! Settles positions in a row before they are asked for, which is much faster than coming to each by search.
//!
//! Play may never reach them. So nothing is searched for their sake, and whatever goes wrong only ends the row.

use super::search::Search;
use super::{Cell, entry};
use crate::error::Result;
use crate::native::machine::{Halt, MAX_DIMENSIONS, Machine};
use crate::native::rest::Rest;

/// How many positions are settled before rows get code of their own.
const WORTH_CODE: u64 = if cfg!(test) { 8 } else { 20_000 };
/// Where the search fills the table without gaps, each of its positions pays for so many guesses of few moves.
const GUESSES_EARNED: i64 = 32;
const LONGEST_GUESS: i64 = 256;

#[derive(Default)]
pub struct Guesses {
    credit: i64,
    rest: Rest,
}

type Coordinates = [i64; MAX_DIMENSIONS];

/// `count` positions in the table, at even steps.
struct Row {
    first: Coordinates,
    steps: Coordinates,
    index: usize,
    step: isize,
    count: usize,
}

impl Row {
    #[inline(always)]
    fn skip(&mut self, count: usize) {
        self.first.iter_mut().zip(self.steps).for_each(|(first, step)| *first += step * count as i64);
        (self.index, self.count) = (self.index.wrapping_add_signed(self.step * count as isize), self.count - count);
    }
}

impl<T: Cell> Search<'_, T> {
    /// Up to `most` positions after one in the table, whose steps are small.
    #[inline(always)]
    fn row_after(&self, coordinates: &[i64], steps: &[i64], most: usize) -> Row {
        let mut row =
            Row { first: [0; MAX_DIMENSIONS], steps: [0; MAX_DIMENSIONS], index: 0, step: 0, count: most + 1 };
        for (axis, ((&at, &step), &extent)) in coordinates.iter().zip(steps).zip(&self.shape.extents).enumerate() {
            (row.first[axis], row.steps[axis]) = (at, step);
            (row.index, row.step) = (row.index * extent + at as usize, row.step * extent as isize + step as isize);
            let room = if step < 0 { at as u32 } else { (extent - 1) as u32 - at as u32 };
            row.count =
                row.count.min(room.checked_div(step.unsigned_abs() as u32).map_or(most, |fit| fit as usize) + 1);
        }
        row.skip(1);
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
        let mut row = self.row_after(coordinates, steps, most);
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

    /// After the search has settled the position at `index`: goes on past it, if it came from a settled neighbour.
    #[inline(always)]
    pub fn guess_beside(&mut self, index: usize) -> Result<()> {
        let is_known = |index: usize| self.cells.get(index).is_some_and(|cell| cell.value().is_some());
        let step = i64::from(is_known(index.wrapping_sub(1))) - i64::from(is_known(index + 1));
        if step == 0 || size_of::<T>() > 1 {
            return Ok(());
        }
        let credit = &mut self.work.guesses.credit;
        *credit = (*credit + GUESSES_EARNED).min(1 << 20);
        if *credit < GUESSES_EARNED { Ok(()) } else { self.guess_along_last_axis(index, step) }
    }

    fn guess_along_last_axis(&mut self, index: usize, step: i64) -> Result<()> {
        let (dimensions, turns) = (self.shape.extents.len(), self.machine.turns());
        let (mut coordinates, mut steps) = ([0; MAX_DIMENSIONS], [0; MAX_DIMENSIONS]);
        self.shape.write_fields(index as u32, &mut coordinates);
        steps[dimensions - 1] = step;
        let row = self.row_after(&coordinates, &steps, self.work.guesses.credit.min(LONGEST_GUESS) as usize);
        let passed = if row.count > 0 { self.run_row(&row)? } else { 0 };
        self.work.guesses.credit -= passed as i64 + (self.machine.turns() - turns) / 16;
        Ok(())
    }

    /// How many positions the code for rows gets through.
    #[inline(always)]
    fn run_row(&mut self, row: &Row) -> Result<usize> {
        if size_of::<T>() > 1 || !self.work.guesses.rest.is_over() {
            return Ok(0);
        }
        let Some(code) = self.code.for_rows(self.work.filled > WORTH_CODE) else { return Ok(0) };
        let dimensions = self.shape.extents.len();
        let load = |machine: &mut Machine| {
            let words = row.first[..dimensions].iter().chain(&row.steps[..dimensions]);
            machine.exchange.iter_mut().zip(words).for_each(|(word, &own)| *word = own);
            machine.registers.row_left = row.count as i64;
        };
        // SAFETY: the promise made to `Search::new`. The row lies in the table, and is not empty.
        let status = unsafe { self.machine.run(code, 0, load) };
        self.work.filled += std::mem::take(&mut self.machine.registers.settled_in_rows) as u64;
        if let Err(Halt::Limit(error)) = status {
            return Err(error);
        }
        let passed = row.count - self.machine.registers.row_left as usize;
        self.work.guesses.rest.after(passed > 1);
        self.machine.rules.world.budget.spend(passed as u64 / 4).map(|()| passed)
    }

    /// Whether the row's first position could be settled without a search.
    #[inline(always)]
    fn guess(&mut self, row: &Row) -> Result<bool> {
        self.machine.is_guessing = true;
        self.work.waiting.clear();
        let found = self.attempt(1, |machine| machine.exchange[..MAX_DIMENSIONS].copy_from_slice(&row.first));
        self.machine.is_guessing = false;
        match found {
            Ok(Some(found)) => {
                self.record(row.index as u32, found);
                self.machine.rules.world.budget.spend(1).map(|()| true)
            }
            Err(Halt::Limit(error)) => Err(error),
            _ => Ok(false),
        }
    }
}
