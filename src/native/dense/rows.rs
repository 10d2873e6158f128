//! Settles positions in a row before they are asked for, which is much faster than coming to each by search.
//!
//! Play may never reach them. So nothing is searched for their sake, and whatever goes wrong only ends the row.

use super::search::Search;
use super::table::{Cell, Row};
use crate::error::Result;
use crate::native::runtime::entry;
use crate::native::runtime::machine::Halt;
use crate::native::search::shape::Shape;
use crate::simd::{Instructions, Job, Lanes};

/// The steps of the budget that one position, or one row, may take.
const RATION: u64 = 1 << 22;

impl Row {
    /// Up to `most` positions from one in the table on. The steps are small.
    #[inline(always)]
    pub fn new(shape: &Shape, coordinates: &[i64], steps: &[i64], most: usize) -> Row {
        let mut row = Row { first: Default::default(), steps: Default::default(), index: 0, step: 0, count: most };
        for (axis, ((&at, &step), &extent)) in coordinates.iter().zip(steps).zip(shape.extents()).enumerate() {
            (row.first[axis], row.steps[axis]) = (at, step);
            (row.index, row.step) = (row.index * extent + at as usize, row.step * extent as isize + step as isize);
            let room = if step < 0 { at as u32 } else { (extent - 1) as u32 - at as u32 };
            row.count =
                row.count.min(room.checked_div(step.unsigned_abs() as u32).map_or(most, |fit| fit as usize) + 1);
        }
        row
    }

    #[inline(always)]
    pub fn skip(&mut self, count: usize) {
        self.first.iter_mut().zip(self.steps).for_each(|(first, step)| *first += step * count as i64);
        (self.index, self.count) = (self.index.wrapping_add_signed(self.step * count as isize), self.count - count);
    }
}

/// Writes the values of the entries up to the first without one, and counts them.
struct KnownValues<'a, T>(&'a [T], &'a mut [i64]);

impl<T: Cell> Job for KnownValues<'_, T> {
    type Output = usize;

    #[inline(always)]
    fn run<L: Lanes>(self, _: L) -> usize {
        // Two simple loops go a vector at a time.
        let KnownValues(cells, values) = self;
        let is_known = |chunk: &&[T; 32]| chunk.iter().fold(T::KNOWN, |all, &cell| all & cell.into()) != 0;
        let whole = 32 * cells.as_chunks().0.iter().take_while(is_known).count();
        let known = &cells[..whole + cells[whole..].iter().take_while(|cell| cell.value().is_some()).count()];
        known.iter().zip(values).map(|(&cell, slot)| *slot = (cell.into() ^ T::KNOWN).into()).count()
    }
}

impl<T: Cell> Search<'_, T> {
    /// Writes the values of the positions after this one for as long as they take no search, and counts them.
    pub fn values_after(&mut self, coordinates: &[i64], steps: &[i64], values: &mut [i64]) -> Result<usize> {
        let (mut row, mut count) = (Row::new(self.table.shape(), coordinates, steps, values.len() + 1), 0);
        row.skip(1);
        loop {
            let (cells, start, step) = (self.table.cells(), row.index, row.step);
            let written = if step == 1 {
                let cells = &cells[start.min(cells.len())..][..row.count];
                Instructions::best().run(KnownValues(cells, &mut values[count..]))
            } else {
                let known =
                    (0..row.count).map_while(|place| cells[start.wrapping_add_signed(step * place as isize)].value());
                known.zip(&mut values[count..]).map(|(value, slot)| *slot = value.into()).count()
            };
            count += written;
            row.skip(written);
            if row.count == 0
                || !self.cell(row.index).is(entry::UNKNOWN)
                || (self.settle_row(&row)? == 0
                    && self.settle_singly(&mut row.clone(), self.work.row_backoff.wait())? == 0)
            {
                return Ok(count);
            }
        }
    }

    /// How many positions the stencil, or else the code for rows, gets through.
    #[inline(always)]
    pub fn settle_row(&mut self, row: &Row) -> Result<usize> {
        self.table.touch(row);
        if let Some(Some(stencil)) = &self.work.stencil
            && let Some(passed) = self.table.apply(stencil, row)
        {
            self.work.has_used_stencil = true;
            return self.table.machine.budget().spend(passed as u64 / 8).map(|()| passed);
        } else if !self.work.row_backoff.is_due() {
            return Ok(0);
        }
        let mut passed = 0;
        self.speculate(|this| {
            let Some((count, status)) = this.table.fold_row(row) else { return Ok(()) };
            passed = count;
            this.work.row_backoff.record(count > 1);
            status.map(drop)
        })?;
        self.table.machine.budget().spend(passed as u64 / 4).map(|()| passed)
    }

    /// Settles and skips the row's first position, and up to so many `more`, for as long as that takes no search. Gives
    /// how many those are. Targets may be left waiting.
    #[inline(always)]
    pub fn settle_singly(&mut self, row: &mut Row, more: usize) -> Result<usize> {
        let (most, mut settled) = (row.count.min(1 + more), 0);
        self.speculate(|this| {
            while settled < most
                && (settled == 0 || this.cell(row.index).is(entry::UNKNOWN))
                && let Some(found) = this.evaluate(&row.first, 1)?
            {
                this.table.record(row.index, found)?;
                row.skip(1);
                settled += 1;
            }
            Ok(())
        })?;
        self.work.row_backoff.pass(settled.saturating_sub(1));
        self.table.machine.budget().spend(1 + settled as u64).map(|()| settled)
    }

    /// Runs `body` for a short while, and drops any halt but that of a limit which holds for the whole query. That is
    /// sound because the table changes only by whole, true entries.
    #[inline(always)]
    fn speculate(&mut self, body: impl FnOnce(&mut Self) -> Result<(), Halt>) -> Result<()> {
        let world = self.table.machine.rules.world.clone();
        self.table.machine.is_speculative = true;
        let result = world.budget.ration(RATION, || body(self));
        self.table.machine.is_speculative = false;
        if let Err(Halt::Limit(_)) = result { world.budget.check() } else { Ok(()) }
    }
}
