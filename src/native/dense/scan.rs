//! Goes through the entries along a line of a dense table.

use super::mex::MexSet;
use super::table::Cell;
use crate::native::runtime::entry;
use crate::native::runtime::registers::Run;
use crate::native::search::memory::strided;

/// The targets that must be settled first.
pub struct Waiting<'a> {
    pub indexes: &'a mut Vec<u32>,
    pub most: usize,
}

impl Waiting<'_> {
    pub fn is_full(&self) -> bool {
        self.indexes.len() >= self.most
    }

    /// Adds an entry that has no value, unless it is won and so counts for nothing. Says whether that is enough.
    #[cold]
    pub fn add<T: Cell>(&mut self, cell: T, index: usize) -> bool {
        if cell.verdict().is_none() || cell.is(entry::LOST) {
            self.indexes.push(index as u32);
        }
        self.is_full()
    }
}

/// `count` entries at even steps, all within the table.
#[derive(Clone, Copy, PartialEq)]
pub struct Stride {
    pub first: usize,
    pub step: isize,
    pub count: usize,
}

impl Stride {
    #[inline(always)]
    pub fn of(run: &Run, part: usize) -> Stride {
        Stride { first: run.lines[part][0] as usize, step: run.lines[part][1] as isize, count: run.count as usize }
    }

    #[inline(always)]
    pub fn at(self, place: usize) -> usize {
        self.first.wrapping_add_signed(self.step.wrapping_mul(place as isize))
    }

    #[inline(always)]
    pub fn reversed(self) -> Stride {
        Stride { first: self.at(self.count - 1), step: self.step.wrapping_neg(), ..self }
    }

    #[inline(always)]
    pub fn after(self, skipped: usize) -> Stride {
        Stride { first: self.at(skipped), count: self.count - skipped, ..self }
    }

    #[inline(always)]
    pub fn cells<T: Cell>(self, cells: &[T]) -> impl Iterator<Item = (usize, T)> {
        strided(cells, self.first, self.step, self.count)
    }
}

/// Gives how many entries it looked at.
#[inline(always)]
pub fn scan_values<T: Cell>(cells: &[T], line: Stride, reached: &mut MexSet, waiting: &mut Waiting) -> usize {
    let room = reached.limit().min(T::KNOWN as usize);
    let (seen, stamp) = (&mut reached.seen[..room], reached.stamp);
    for (place, (index, cell)) in line.cells(cells).enumerate() {
        // An entry without a value has the top bit set by this, which puts it beyond `seen`.
        match seen.get_mut((cell.into() ^ T::KNOWN) as usize) {
            Some(seen) => *seen = stamp,
            None if waiting.add(cell, index) => return place + 1,
            None => {}
        }
    }
    line.count
}
