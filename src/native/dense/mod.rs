//! A table with one entry for every combination of a game's int fields, up to extents that grow on demand.

mod lines;
mod pairs;
mod prefixes;
mod rows;
mod scan;
mod search;
mod tally;
mod tour;

use smallvec::SmallVec;

use super::compile::Code;
use super::machine::{Halt, MAX_DIMENSIONS, Machine};
use super::{Goal, Verdict};
use crate::budget::Budget;
use crate::error::Result;
use crate::native::prefetch::prefetch;
use search::Workspace;

pub const MAX_EXTENT: i64 = i32::MAX as i64;

/// What an entry holds. With its top bit set, the rest is an SG value or an outcome.
pub mod entry {
    pub const UNKNOWN: u8 = 0;
    /// On the path of the search.
    pub const OPEN: u8 = 1;
    /// `win if` holds, or a move leaves a lost part.
    pub const WON: u8 = 2;
    /// `lose if` holds.
    pub const LOST: u8 = 3;
    /// P, N and D.
    pub const OUTCOMES: [u8; 3] = [0x80, 0x81, 0x82];

    pub const fn known(bytes: usize) -> i64 {
        1 << (8 * bytes - 1)
    }
}

pub trait Cell: Copy + Default + PartialEq + From<u8> + Into<u32> + TryFrom<u32> {
    const KNOWN: u32 = entry::known(size_of::<Self>()) as u32;

    /// The entries, if they are bytes.
    fn as_bytes(_cells: &[Self]) -> Option<&[u8]> {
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

    fn of_value(value: u32) -> Option<Self> {
        Self::try_from(value.checked_add(Self::KNOWN)?).ok()
    }

    #[inline(always)]
    fn verdict(self) -> Option<Verdict> {
        match self.value() {
            Some(value) => Some(Verdict::Value(value)),
            None if self.is(entry::WON) => Some(Verdict::Won),
            None => self.is(entry::LOST).then_some(Verdict::Lost),
        }
    }
}

impl Cell for u8 {
    fn as_bytes(cells: &[u8]) -> Option<&[u8]> {
        Some(cells)
    }
}
impl Cell for u16 {}
impl Cell for u32 {}

enum Cells {
    Narrow(Vec<u8>),
    Middle(Vec<u16>),
    Wide(Vec<u32>),
}

/// Runs an expression on the entries, whichever their type.
macro_rules! with_cells {
    ($table:expr, $cells:ident => $body:expr) => {
        match $table {
            Cells::Narrow($cells) => $body,
            Cells::Middle($cells) => $body,
            Cells::Wide($cells) => $body,
        }
    };
}

pub type Extents = SmallVec<[usize; MAX_DIMENSIONS]>;

/// The last field varies fastest.
#[derive(Clone)]
pub struct Shape {
    pub extents: Extents,
}

impl Shape {
    /// None if it is beyond any table.
    pub fn volume(&self) -> Option<usize> {
        self.extents
            .iter()
            .try_fold(1usize, |volume, &extent| volume.checked_mul(extent))
            .filter(|&volume| volume <= MAX_EXTENT as usize)
    }

    #[inline(always)]
    pub fn index(&self, fields: &[i64]) -> Option<usize> {
        fields.iter().zip(&self.extents).try_fold(0, |index, (&field, &extent)| {
            ((field as u64) < extent as u64).then(|| index * extent + field as usize)
        })
    }

    #[inline(always)]
    pub fn write_fields(&self, mut index: u32, fields: &mut [i64]) {
        for (field, &extent) in fields.iter_mut().zip(&self.extents).skip(1).rev() {
            *field = (index % extent as u32).into();
            index /= extent as u32;
        }
        fields[0] = index.into();
    }

    /// A shape that also holds `fields`. An extent that must grow does so by at least `1 / slowness`, or else as far
    /// as the `largest` that queries will come to.
    pub fn holding(&self, fields: &[i64], slowness: usize, largest: &[i64]) -> Option<Shape> {
        let grown = self.extents.iter().zip(fields).enumerate().map(|(axis, (&extent, &field))| {
            // What is spare along the first axis is never touched.
            let is_near = |&&largest: &&i64| field <= largest && (axis == 0 || largest / 8 < field);
            let last = match usize::try_from(field).ok()? {
                field if field < extent => return Some(extent),
                field => largest
                    .get(axis)
                    .filter(is_near)
                    .map_or(field.max(extent + extent / slowness - 1.min(extent)), |&all| all as usize),
            };
            // An odd stride keeps a column from falling into a few sets of the cache.
            Some((last + 1) | usize::from(field > 8))
        });
        Some(Shape { extents: grown.collect::<Option<_>>()? })
    }
}

pub struct Dense {
    pub shape: Shape,
    cells: Cells,
    workspace: Box<Workspace>,
}

impl Dense {
    /// A table that holds nothing yet.
    pub fn new(dimensions: usize) -> Dense {
        let shape = Shape { extents: smallvec::smallvec![0; dimensions] };
        Dense { cells: Cells::Narrow(vec![0; usize::from(dimensions == 0)]), shape, workspace: Box::default() }
    }

    pub fn wide(dimensions: usize) -> Dense {
        Dense { cells: Cells::Wide(vec![0; usize::from(dimensions == 0)]), ..Dense::new(dimensions) }
    }

    pub fn entry_bytes(&self) -> usize {
        with_cells!(&self.cells, cells => size_of_val(&cells.first().copied().unwrap_or_default()))
    }

    pub fn volume(&self) -> usize {
        with_cells!(&self.cells, cells => cells.len())
    }

    /// How many entries are settled.
    pub fn filled(&self) -> u64 {
        self.workspace.filled
    }

    pub fn methods(&self) -> impl Iterator<Item = &'static str> {
        self.workspace.lines.methods().chain(self.workspace.has_toured.then_some("filled in order"))
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> Option<Verdict> {
        with_cells!(&self.cells, cells => cells[index].verdict())
    }

    #[inline(always)]
    pub fn prefetch(&self, index: usize) {
        with_cells!(&self.cells, cells => prefetch(cells, index));
    }

    /// Notes that queries will come as far as this.
    pub fn expect(&mut self, largest: &[i64]) {
        if self.shape.index(largest).is_some() {
            self.workspace.tour.note_position(largest);
        }
    }

    /// Of a value that fits.
    pub fn set(&mut self, index: usize, value: u32) {
        with_cells!(&mut self.cells, cells => cells[index] = Cell::of_value(value).expect("it fits"));
        self.workspace.filled += 1;
    }

    /// Moves the entries to a larger shape, whose volume has been checked.
    pub fn reshape(&mut self, shape: Shape, machine: &mut Machine) -> Result<()> {
        with_cells!(&mut self.cells, cells => *cells = moved(cells, &self.shape, &shape, &machine.rules.world.budget)?);
        let mut stride = 1;
        for (axis, &extent) in shape.extents.iter().enumerate().rev() {
            (machine.registers.extents[axis], machine.registers.strides[axis]) = (extent as i64, stride);
            stride *= extent as i64;
        }
        self.shape = shape;
        self.workspace.tour.start_again();
        self.workspace.lines.forget();
        machine.registers.advice.iter_mut().for_each(|advice| advice.last_win = Default::default());
        Ok(())
    }

    /// Makes the entries twice as wide, if they can be.
    pub fn widen(&mut self) -> bool {
        self.cells = match &self.cells {
            Cells::Narrow(cells) => Cells::Middle(widened(cells)),
            Cells::Middle(cells) => Cells::Wide(widened(cells)),
            Cells::Wide(_) => return false,
        };
        self.workspace.lines.forget();
        true
    }

    /// Settles the position with these fields, which lies at `index`.
    ///
    /// # Safety
    /// `code` must have been compiled for this goal and this width of entry, and `machine` be the one that the table
    /// was shaped with.
    #[inline(always)]
    pub unsafe fn solve(
        &mut self,
        index: usize,
        fields: &[i64],
        goal: Goal,
        code: &Code,
        machine: &mut Machine,
    ) -> Result<Verdict, Halt> {
        let (shape, workspace) = (&self.shape, &mut self.workspace);
        with_cells!(&mut self.cells, cells => {
            // SAFETY: the caller's promise.
            unsafe { search::Search::new(cells, shape, workspace, goal, code, machine) }.settle(index as u32, fields)
        })
    }

    /// Writes the values of the positions that follow one in the table, for as long as they take no search. Gives how
    /// many those are.
    ///
    /// # Safety
    /// As for `solve`.
    pub unsafe fn values_after(
        &mut self,
        (coordinates, steps): (&[i64], &[i64]),
        goal: Goal,
        code: &Code,
        machine: &mut Machine,
        values: &mut [i64],
    ) -> Result<usize> {
        let (shape, workspace, mut count) = (&self.shape, &mut self.workspace, 0);
        with_cells!(&mut self.cells, cells => {
            // SAFETY: the caller's promise.
            let mut search = unsafe { search::Search::new(cells, shape, workspace, goal, code, machine) };
            search.settle_after(coordinates, steps, values.len(), |cell| {
                cell.value().inspect(|&value| (values[count], count) = (value.into(), count + 1)).is_some()
            })?
        });
        Ok(count)
    }
}

/// Untouched stretches of the new table stay untouched, so that they take no memory.
const STRETCH: usize = 1024;

fn moved<T: Cell>(cells: &[T], from: &Shape, to: &Shape, budget: &Budget) -> Result<Vec<T>> {
    let mut new = vec![T::default(); to.volume().expect("the caller has checked it")];
    let (row_length, mut fields) = (from.extents.last().map_or(1, |&last| last.max(1)), [0; MAX_DIMENSIONS]);
    for (row, entries) in cells.chunks(row_length).enumerate() {
        from.write_fields((row * row_length) as u32, &mut fields);
        let start = to.index(&fields).expect("the new shape holds the old");
        for (old, new) in entries.chunks(STRETCH).zip(new[start..].chunks_mut(STRETCH)) {
            budget.spend(16)?;
            if old.iter().fold(0, |any, &cell| any | cell.into()) != 0 {
                new[..old.len()].copy_from_slice(old);
            }
        }
    }
    Ok(new)
}

fn widened<T: Cell, U: Cell>(cells: &[T]) -> Vec<U> {
    let mut new = vec![U::default(); cells.len()];
    for (&old, new) in cells.iter().zip(&mut new).filter(|pair| !pair.0.is(entry::UNKNOWN)) {
        *new = old.value().and_then(U::of_value).unwrap_or(U::from(old.into() as u8));
    }
    new
}
