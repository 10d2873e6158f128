//! The entries of a dense table, and the calls of the compiled code that reads them.

use std::hint::black_box;
use std::ops::{BitOrAssign, Deref};

use super::mex::MexSet;
use super::scores::Scores;
use super::stencil::Stencil;
use crate::budget::Budget;
use crate::native::compile::{Code, Sink};
use crate::native::runtime::entry;
use crate::native::runtime::machine::{Halt, Machine, Status};
use crate::native::search::generator::Generator;
use crate::native::search::goal::{Goal, Verdict};
use crate::native::search::memory::PAGE;
use crate::native::search::shape::{Point, Shape};

/// An entry, of one of the widths.
pub trait Cell: Copy + Default + PartialEq + BitOrAssign + From<u8> + Into<u32> + TryFrom<u32> {
    const KNOWN: u32 = entry::known(size_of::<Self>()) as u32;

    /// The entries, if they are bytes.
    fn as_bytes(_cells: &[Self]) -> Option<&[u8]> {
        None
    }

    fn as_bytes_mut(_cells: &mut [Self]) -> Option<&mut [u8]> {
        None
    }

    #[inline(always)]
    fn value(self) -> Option<u32> {
        self.into().checked_sub(Self::KNOWN)
    }

    #[inline(always)]
    fn is(self, code: u8) -> bool {
        self == code.into()
    }

    #[inline(always)]
    fn verdict(self) -> Option<Verdict> {
        match self.value() {
            Some(value) => Some(Verdict::Value(value)),
            None if self.is(entry::WON) => Some(Verdict::Won),
            None => self.is(entry::LOST).then_some(Verdict::Lost),
        }
    }

    /// None if it does not fit.
    #[inline(always)]
    fn of(verdict: Verdict) -> Option<Self> {
        match verdict {
            Verdict::Value(value) => Self::try_from(value.checked_add(Self::KNOWN)?).ok(),
            Verdict::Won => Some(entry::WON.into()),
            Verdict::Lost => Some(entry::LOST.into()),
        }
    }
}

impl Cell for u8 {
    fn as_bytes(cells: &[u8]) -> Option<&[u8]> {
        Some(cells)
    }

    fn as_bytes_mut(cells: &mut [u8]) -> Option<&mut [u8]> {
        Some(cells)
    }
}
impl Cell for u16 {}
impl Cell for u32 {}

/// Every change is made whole or not at all, so a halt at any point leaves the table true.
pub struct Table<T> {
    cells: Vec<T>,
    shape: Shape,
    /// The bits of every value that was recorded, and so of the XOR of any.
    value_bits: u32,
    settled: u64,
    scores: Option<Scores>,
}

/// So many entries are copied, or else left untouched, together.
const STRETCH: usize = 1024;
/// After so many positions side by side, the next page is likely to be wanted.
const LONG_ROW: usize = 64;

impl<T: Cell> Table<T> {
    pub fn new(shape: Shape) -> Table<T> {
        Table { cells: vec![T::default(); shape.volume()], shape, value_bits: 0, settled: 0, scores: None }
    }

    pub fn for_scores(shape: Shape) -> Table<T> {
        Table { scores: Some(Scores::Narrow(vec![0; shape.volume()])), ..Table::new(shape) }
    }

    /// Of a position that is settled.
    pub fn score(&self, coordinates: &[i64]) -> Option<i64> {
        Some(self.scores.as_ref()?.get(self.shape.index(coordinates)?))
    }

    #[inline(always)]
    pub fn cells(&self) -> &[T] {
        &self.cells
    }

    #[inline(always)]
    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    #[inline(always)]
    pub fn settled(&self) -> u64 {
        self.settled
    }

    pub fn entry_bytes(&self) -> usize {
        size_of::<T>() + self.scores.as_ref().map_or(0, Scores::bytes)
    }

    /// What the code that reads this table does with each move.
    #[inline(always)]
    pub fn sink(&self, goal: Goal) -> Sink {
        match goal {
            Goal::Value { .. } => Sink::Mex(size_of::<T>()),
            Goal::Score => Sink::Best(self.scores.as_ref().map_or(0, Scores::bytes)),
            Goal::Outcome { .. } | Goal::Remoteness { .. } => Sink::Wins,
        }
    }

    #[inline(always)]
    pub fn record(&mut self, index: usize, verdict: Verdict) -> Result<(), Halt> {
        let Some(cell) = T::of(verdict) else { return Err(Halt::Overflow) };
        self.cells[index] = cell;
        self.value_bits |= verdict.value().unwrap_or(0);
        self.settled += 1;
        Ok(())
    }

    /// The entries that lie within another shape. Its empty stretches stay untouched, so that they take no memory.
    pub fn reshaped(&self, shape: Shape, budget: &Budget) -> Result<Table<T>, Halt> {
        let mut new = Table::new(shape);
        (new.value_bits, new.scores) =
            (self.value_bits, self.scores.as_ref().map(|scores| scores.blank(new.cells.len())));
        let [length, kept] =
            [&self.shape, &new.shape].map(|shape| shape.extents().last().map_or(1, |&last| last.max(1)));
        for row in (0..self.cells.len()).step_by(length) {
            let Some(start) = new.shape.index(&self.shape.point(row as u32)) else { continue };
            for (old, offset) in self.cells[row..][..length.min(kept)].chunks(STRETCH).zip((0..).step_by(STRETCH)) {
                if new.settled == self.settled {
                    return Ok(new);
                }
                budget.spend(16)?;
                let settled = old.iter().map(|&cell| u16::from(cell != T::default())).sum::<u16>();
                if settled > 0 {
                    new.cells[start + offset..][..old.len()].copy_from_slice(old);
                    new.settled += u64::from(settled);
                    if let (Some(new), Some(scores)) = (&mut new.scores, &self.scores) {
                        new.copy(start + offset, scores, row + offset..row + offset + old.len());
                    }
                }
            }
        }
        Ok(new)
    }

    /// None if it has no scores.
    pub fn widen_scores(&mut self, budget: &Budget) -> Option<Result<(), Halt>> {
        Some(self.scores.as_mut()?.widen(T::as_bytes(&self.cells)?, budget))
    }

    /// The same entries in wider cells.
    pub fn widened<U: Cell>(&self, budget: &Budget) -> Result<Table<U>, Halt> {
        budget.make_room(size_of::<U>() * self.cells.len())?;
        let mut new = Table::new(self.shape.clone());
        for (index, cell) in self.cells.iter().enumerate() {
            cell.verdict().map_or(Ok(()), |verdict| new.record(index, verdict))?;
        }
        Ok(new)
    }
}

/// `count` positions at even steps, which lie in the table for as long as `count` is not 0.
#[derive(Clone)]
pub struct Row {
    pub first: Point,
    pub steps: Point,
    pub index: usize,
    pub step: isize,
    pub count: usize,
}

/// A table together with the code that folds moves over it.
pub struct TableWithCode<'a, T> {
    pub machine: &'a mut Machine,
    table: &'a mut Table<T>,
    code: &'a Code,
}

impl<T> Deref for TableWithCode<'_, T> {
    type Target = Table<T>;

    #[inline(always)]
    fn deref(&self) -> &Table<T> {
        self.table
    }
}

impl<'a, T: Cell> TableWithCode<'a, T> {
    /// None unless the generator has code ready for a table of this kind.
    #[inline(always)]
    pub fn new(table: &'a mut Table<T>, goal: Goal, generator: &'a mut Generator) -> Option<Self> {
        let (prepared, machine) = generator.folding()?;
        if prepared.sink != table.sink(goal) || prepared.dimensions != table.shape.extents().len() {
            return None;
        }
        machine.registers.table = table.cells.as_mut_ptr().expose_provenance() as i64;
        if goal == Goal::Score {
            machine.registers.scores = table.scores.as_mut()?.address();
        }
        table.shape.describe(&mut machine.registers);
        Some(TableWithCode { machine, table, code: &prepared.code })
    }

    #[inline(always)]
    pub fn record(&mut self, index: usize, verdict: Verdict) -> Result<(), Halt> {
        self.table.record(index, verdict)
    }

    /// It counts once the position's entry is recorded.
    pub fn set_score(&mut self, coordinates: &[i64], score: i64) -> Result<(), Halt> {
        let index = self.table.shape.index(coordinates).expect("it has been folded");
        self.table.scores.as_mut().expect("the goal is a score").set(index, score)
    }

    /// Writes to the row's page and to the next, and changes nothing. A fresh page that is read before it is written
    /// costs two faults.
    #[inline(always)]
    pub fn touch(&mut self, row: &Row) {
        if row.step.abs() == 1 && row.count >= LONG_ROW {
            for index in [row.index, row.index.wrapping_add_signed(row.step * (PAGE / size_of::<T>()) as isize)] {
                self.table.cells.get_mut(index).into_iter().for_each(|cell| *cell |= black_box(T::default()));
            }
        }
    }

    /// Marks a position as on the path of the search, or takes the mark off.
    #[inline(always)]
    pub fn set_open(&mut self, index: usize, is_open: bool) {
        self.table.cells[index] = if is_open { entry::OPEN } else { entry::UNKNOWN }.into();
    }

    #[inline(always)]
    pub fn split(&mut self) -> (&Table<T>, &mut Machine) {
        (self.table, self.machine)
    }

    /// Goes through a position's moves, and pauses after `allowance` targets that are not settled. The values that it
    /// meets are left in the registers if entries are bytes, and else in `reached`.
    #[inline(always)]
    pub fn fold(&mut self, coordinates: &[i64], allowance: u32, reached: &mut MexSet) -> Result<Status, Halt> {
        if size_of::<T>() > 1 {
            reached.restart(self.table.value_bits);
            let registers = &mut self.machine.registers;
            (registers.seen, registers.stamp) =
                (reached.seen.as_mut_ptr().expose_provenance() as i64, reached.stamp.into());
        }
        let extents = self.table.shape.extents();
        let load = |machine: &mut Machine| {
            for ((word, &coordinate), &extent) in
                machine.exchange.iter_mut().zip(&coordinates[..extents.len()]).zip(extents)
            {
                assert!((coordinate as u64) < extent as u64);
                *word = coordinate;
            }
        };
        // SAFETY: `new` has matched the code with the table and told the registers of it, and `load` checks the
        // position. `seen` has a byte for the XOR of any values in the table.
        unsafe { self.machine.run(self.code.entry, allowance as usize, load) }
    }

    /// Gives how many of the row's positions it has got through. Its values are below 128, like those of `fold_row`.
    #[inline(always)]
    pub fn apply(&mut self, stencil: &Stencil, row: &Row) -> Option<usize> {
        let progress = stencil.settle(T::as_bytes_mut(&mut self.table.cells)?, &self.table.shape, row)?;
        self.table.settled += progress.settled as u64;
        self.machine.registers.moves += progress.moves as i64;
        Some(progress.passed)
    }

    /// Settles the row's positions for as long as that is easy, and gives how many it has got through. None while
    /// rows have no code.
    #[inline(always)]
    pub fn fold_row(&mut self, row: &Row) -> Option<(usize, Result<Status, Halt>)> {
        let code = self.code.for_rows(self.table.settled > self.machine.tuning.compile_rows_after)?;
        self.machine.registers.row_left = row.count as i64;
        let (extents, gaps) = (self.table.shape.extents(), i32::try_from(row.count.checked_sub(1)?).ok()?);
        let load = |machine: &mut Machine| {
            for (axis, &extent) in extents.iter().enumerate() {
                let (first, step) = (row.first[axis], row.steps[axis]);
                let last = first.saturating_add(step.saturating_mul(gaps.into()));
                assert!((first as u64).max(last as u64) < extent as u64);
                machine.registers.row[axis] = [last + step, step];
            }
        };
        // SAFETY: as in `fold`; `load` checks both ends of the row, of which some is left whenever the code starts. Such
        // code uses no `seen`.
        let status = unsafe { self.machine.run(code.entry, 0, load) };
        // It stores each entry whole, and only values below 128, for which a `MexSet` always has room.
        let passed = row.count - self.machine.registers.row_left as usize;
        self.table.settled += passed as u64 - std::mem::take(&mut self.machine.registers.skipped_in_row) as u64;
        Some((passed, status))
    }
}
