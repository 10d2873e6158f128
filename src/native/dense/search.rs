//! The search over a dense table. Compiled code folds the moves whose targets are settled and lists some of the
//! others. Those are settled first, and then the position is tried again, with twice the allowance.

use super::lines::{Fold, Lines};
use super::scan::Waiting;
use super::tally::Tally;
use super::tour::Tour;
use super::{Cell, Shape, entry};
use crate::ir::Ending;
use crate::native::compile::Code;
use crate::native::machine::{Halt, LAST_PART, MAX_DIMENSIONS, Machine, NO_PART, Status};
use crate::native::registers::met;
use crate::native::rest::Rest;
use crate::native::{Goal, Verdict, outcome_code};
use crate::value::Outcome;

/// A position on the path of the search.
pub struct Frame {
    pub index: u32,
    allowance: u32,
    /// Where the targets that it waits for start.
    first_waiting: usize,
}

#[derive(Default)]
pub struct Workspace {
    pub path: Vec<Frame>,
    pub waiting: Vec<u32>,
    pub tour: Tour,
    pub has_toured: bool,
    /// Of the code for rows.
    pub rest: Rest,
    tally: Tally,
    pub lines: Lines,
    pub filled: u64,
}

pub struct Search<'a, T> {
    pub cells: &'a mut [T],
    pub shape: &'a Shape,
    pub work: &'a mut Workspace,
    goal: Goal,
    pub code: &'a Code,
    pub machine: &'a mut Machine,
}

impl<'a, T: Cell> Search<'a, T> {
    /// # Safety
    /// `code` must have been compiled for this goal and `T`, and the machine's extents and strides be the shape's.
    #[inline(always)]
    pub unsafe fn new(
        cells: &'a mut [T],
        shape: &'a Shape,
        work: &'a mut Workspace,
        goal: Goal,
        code: &'a Code,
        machine: &'a mut Machine,
    ) -> Self {
        machine.registers.table = cells.as_mut_ptr().expose_provenance() as i64;
        work.lines.start_trial_when_due(work.filled, !goal.is_value(), machine);
        Search { cells, shape, work, goal, code, machine }
    }

    /// An SG value needs every target, but the first P settles an outcome.
    fn first_allowance(&self) -> u32 {
        if self.goal.is_value() { 8 } else { 1 }
    }

    #[inline(never)]
    pub fn settle(mut self, root: u32, fields: &[i64]) -> Result<Verdict, Halt> {
        let allowance = self.first_allowance();
        self.work.waiting.clear();
        self.work.tour.note_position(fields);
        let load =
            |machine: &mut Machine| machine.exchange.iter_mut().zip(fields).for_each(|(word, &field)| *word = field);
        match self.attempt(allowance, load)? {
            Some(found) => self.record(root, found),
            None => {
                self.cells[root as usize] = entry::OPEN.into();
                self.work.path.push(Frame { index: root, allowance, first_waiting: 0 });
                let result = self.descend();
                for frame in self.work.path.drain(..) {
                    let cell = &mut self.cells[frame.index as usize];
                    *cell = if cell.is(entry::OPEN) { entry::UNKNOWN.into() } else { *cell };
                }
                result?;
            }
        }
        Ok(self.cells[root as usize].verdict().expect("the root was settled"))
    }

    #[inline(always)]
    pub fn record(&mut self, index: u32, found: T) {
        self.cells[index as usize] = found;
        self.work.filled += 1;
    }

    #[inline(never)]
    fn descend(&mut self) -> Result<(), Halt> {
        let (mut countdown, mut attempts) = (0u32, 0);
        while let Some(&Frame { mut index, mut allowance, first_waiting }) = self.work.path.last() {
            if countdown == 0 {
                self.machine.poll(self.work.filled + self.work.path.len() as u64, 1024)?;
                self.work.lines.start_trial_when_due(self.work.filled, !self.goal.is_value(), self.machine);
            }
            countdown = (countdown + 1) % 1024;
            // The tour may have come by.
            if !self.cells[index as usize].is(entry::OPEN) {
                self.work.waiting.truncate(first_waiting);
                self.work.path.pop();
                continue;
            }
            if self.work.waiting.len() > first_waiting {
                (index, allowance) = (self.work.waiting.pop().expect("one is waiting"), self.first_allowance());
                match self.cells[index as usize] {
                    cell if cell.is(entry::OPEN) => return Err(Halt::Cycle),
                    cell if !cell.is(entry::UNKNOWN) => continue,
                    _ => self.cells[index as usize] = entry::OPEN.into(),
                }
                self.work.path.push(Frame { index, allowance, first_waiting: self.work.waiting.len() });
            } else {
                allowance = allowance.saturating_mul(2);
                self.work.path.last_mut().expect("it is not empty").allowance = allowance;
            }
            attempts += 1;
            let mut coordinates = [0; MAX_DIMENSIONS];
            self.shape.write_fields(index, &mut coordinates);
            self.work.tour.note_position(&coordinates[..self.shape.extents.len()]);
            if let Some(found) =
                self.attempt(allowance, |machine| machine.exchange[..MAX_DIMENSIONS].copy_from_slice(&coordinates))?
            {
                self.record(index, found);
                self.work.path.pop();
                if !self.goal.is_value()
                    && found.is(entry::OUTCOMES[0])
                    && let Some(parent) = self.work.path.last()
                {
                    self.work.waiting.truncate(parent.first_waiting);
                }
                self.tour_when_due(index as usize, std::mem::take(&mut attempts))?;
            }
        }
        Ok(())
    }

    /// The position's entry, or else None, with at least one target added to those waiting.
    #[inline(always)]
    pub fn attempt(&mut self, allowance: u32, load: impl FnMut(&mut Machine)) -> Result<Option<T>, Halt> {
        let (work, registers) = (&mut *self.work, &mut self.machine.registers);
        let is_narrow = size_of::<T>() == 1;
        if !is_narrow {
            work.tally.clear();
            (registers.seen, registers.stamp) =
                (work.tally.seen.as_mut_ptr().expose_provenance() as i64, work.tally.stamp.into());
        }
        // SAFETY: the promise made to `new`. `seen` has a byte for the XOR of any values in the table.
        let status = unsafe { self.machine.run(self.code, allowance as usize, load) }?;
        let outcome = |outcome| Ok(Some(entry::OUTCOMES[outcome_code(outcome) as usize].into()));
        match (status, self.goal) {
            (Status::Done | Status::Paused, _) => {}
            (Status::Winning, _) => return outcome(Outcome::N),
            (Status::Alias, _) => return Ok(self.alias()),
            (ended, goal) => {
                return goal.ending(ended.ending().unwrap_or(Ending::Draw)).map(|verdict| Some(cell_of(verdict)));
            }
        }

        let (first, met, reached) = (work.waiting.len(), self.machine.registers.met, self.machine.registers.reached);
        let trial = self.machine.tuning.line_trial;
        let (listed, runs, advice, budget) = self.machine.leftovers();
        let (mut drawn, has_runs) = (met & met::DRAW != 0, !runs.is_empty());
        if !listed.is_empty() || has_runs {
            work.waiting.extend(listed.iter().map(|&index| index as u32));
            let (filled, waiting) =
                (work.filled, Waiting { most: first + allowance as usize, indexes: &mut work.waiting });
            if self.goal.is_value() {
                if is_narrow && has_runs {
                    work.tally.clear();
                    work.tally.add_bits(&reached);
                }
                let fold = &mut Fold { cells: self.cells, filled, trial, waiting, advice, budget };
                work.lines.fold_values(runs, &mut work.tally, fold)?;
            } else {
                let cells = T::as_bytes(self.cells).expect("outcomes fit in a byte");
                if work.lines.find_p(runs, &mut drawn, &mut Fold { cells, filled, trial, waiting, advice, budget })? {
                    work.waiting.truncate(first);
                    return outcome(Outcome::N);
                }
            }
            if work.waiting[first..].iter().any(|&index| self.cells[index as usize].is(entry::LOST)) {
                work.waiting.truncate(first);
                return Ok(Some(entry::WON.into()));
            }
            if work.waiting.len() > first {
                work.waiting[first..].reverse();
                return Ok(None);
            }
        }
        match self.goal {
            goal if goal.is_misere() && met & met::MOVE == 0 => Ok(Some(cell_of(goal.stuck()))),
            Goal::Value { .. } => {
                let bits = u128::from(reached[0]) | u128::from(reached[1]) << 64;
                let value = if is_narrow && !has_runs { bits.trailing_ones() } else { work.tally.mex() };
                let found = T::of_value(value).ok_or(Halt::Overflow)?;
                if value as usize == work.tally.limit() {
                    work.tally.double_limit();
                    work.lines.forget();
                }
                Ok(Some(found))
            }
            _ if drawn => outcome(Outcome::D),
            _ => outcome(Outcome::P),
        }
    }

    /// The entry of the sum that `same as` has listed.
    #[inline(never)]
    fn alias(&mut self) -> Option<T> {
        let parts =
            self.machine.listed().iter().filter(|&&key| key & NO_PART == 0).map(|&key| (key & !LAST_PART) as u32);
        let first = self.work.waiting.len();
        self.work.waiting.extend(parts.clone().filter(|&index| self.cells[index as usize].verdict().is_none()));
        let verdicts = parts.filter_map(|index| self.cells[index as usize].verdict());
        (self.work.waiting.len() == first).then(|| cell_of(verdicts.reduce(Verdict::plus).unwrap_or(self.goal.stuck())))
    }
}

/// Of a value that fits.
fn cell_of<T: Cell>(verdict: Verdict) -> T {
    match verdict {
        Verdict::Value(value) => T::of_value(value).expect("the XOR of values that fit does too"),
        Verdict::Won => entry::WON.into(),
        Verdict::Lost => entry::LOST.into(),
    }
}
