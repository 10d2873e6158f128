//! Folds runs of splits in a table of bytes, a vector of pairs at a time. For a line whose step is not 1, a copy of the
//! table is kept in which that line's entries lie side by side.

use super::scan::Stride;
use super::table::Cell;
use crate::budget::Budget;
use crate::native::runtime::entry;
use crate::simd::{Instructions, Job, Lanes};

const VECTOR: usize = 32;
const MOST_COPIES: usize = 3;

/// The table, transposed. An entry is brought over when it is wanted.
struct Transposed {
    step: usize,
    length: usize,
    cells: Vec<u8>,
}

#[derive(Default)]
pub struct Pairs {
    copies: Vec<Transposed>,
    /// For each part: a step that has no copy, and how many entries have been wanted at it.
    wanted: [(usize, usize); 2],
    instructions: Option<Instructions>,
    pub transpose_after: usize,
}

/// Where the entries of a line lie side by side.
#[derive(Clone, Copy)]
struct Stretch {
    copy: Option<usize>,
    start: usize,
}

fn counts(cell: u8) -> bool {
    cell.value().is_some() || cell.is(entry::WON)
}

impl Pairs {
    pub fn forget(&mut self) {
        self.copies.clear();
    }

    /// For a line that ascends.
    #[inline(always)]
    fn stretch(&mut self, cells: &[u8], line: Stride, part: usize, budget: &Budget) -> Option<Stretch> {
        let step = line.step as usize;
        if step <= 1 {
            return (step == 1).then_some(Stretch { copy: None, start: line.first });
        }
        let copy = self.copies.iter().position(|copy| copy.step == step).or_else(|| {
            let wanted = &mut self.wanted[part];
            *wanted = (step, line.count + if wanted.0 == step { wanted.1 } else { 0 });
            let fits = self.copies.len() < MOST_COPIES && budget.bytes_left() / 8 > cells.len();
            (wanted.1 > self.transpose_after && fits).then(|| {
                let length = cells.len().div_ceil(step);
                self.copies.push(Transposed { step, length, cells: vec![0; step * length] });
                self.copies.len() - 1
            })
        })?;
        let (row, column) = (line.first as u32 / step as u32, line.first as u32 % step as u32);
        Some(Stretch { copy: Some(copy), start: column as usize * self.copies[copy].length + row as usize })
    }

    /// Brings over the line's entries: all, or those at its ends that are missing.
    #[inline(always)]
    fn refresh(&mut self, cells: &[u8], line: Stride, stretch: Stretch, all: bool) {
        let Some(copy) = stretch.copy else { return };
        let copied = &mut self.copies[copy].cells[stretch.start..][..line.count];
        let mut fetch = |place: usize| {
            let was_missing = !counts(copied[place]);
            copied[place] = if was_missing { cells[line.at(place)] } else { copied[place] };
            all || (was_missing && counts(copied[place]))
        };
        if (0..line.count).take_while(|&place| fetch(place)).count() < line.count {
            (0..line.count).rev().take_while(|&place| fetch(place)).count();
        }
    }

    /// Appends the XORs of the first `count` pairs, and maybe of more. False, with nothing appended, if some entry is
    /// not settled or is lost, or if the lines do not suit.
    pub fn fold(
        &mut self,
        cells: &[u8],
        lines: [Stride; 2],
        count: usize,
        values: &mut Vec<u8>,
        budget: &Budget,
    ) -> bool {
        let count = count.max(VECTOR);
        if count > lines[0].count {
            return false;
        }
        let opposite = (lines[0].step < 0) != (lines[1].step < 0);
        let ascending =
            |line: Stride| if line.step < 0 { Stride { count, ..line }.reversed() } else { Stride { count, ..line } };
        let lines = [ascending(lines[0]), ascending(lines[1])];
        let (Some(a), Some(b)) = (self.stretch(cells, lines[0], 0, budget), self.stretch(cells, lines[1], 1, budget))
        else {
            return false;
        };
        let (start, instructions) = (values.len(), *self.instructions.get_or_insert_with(Instructions::best));
        for all in [false, true] {
            self.refresh(cells, lines[0], a, all);
            self.refresh(cells, lines[1], b, all);
            let entries = |own: Stretch| &own.copy.map_or(cells, |copy| &self.copies[copy].cells)[own.start..][..count];
            let (left, right) = (entries(a), entries(b));
            if instructions.run(Xors { left, right, opposite, values }) {
                return true;
            }
            values.truncate(start);
        }
        false
    }
}

struct Xors<'a> {
    /// Of one length, at least a vector's.
    left: &'a [u8],
    right: &'a [u8],
    /// Whether the right side is taken backwards.
    opposite: bool,
    values: &'a mut Vec<u8>,
}

impl Job for Xors<'_> {
    /// Whether every entry is a value or won. A pair with a part that is won gives a byte that is no value.
    type Output = bool;

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) -> bool {
        let Xors { left, right, opposite, values } = self;
        let vector = |bytes: &[u8], at: usize| *bytes[at..].first_chunk::<VECTOR>().expect("it starts before the last");
        let (last, mut others) = (left.len() - VECTOR, [0u8; VECTOR]);
        let start = values.len();
        values.resize(start + left.len().next_multiple_of(VECTOR), 0);
        for (index, xors) in values[start..].as_chunks_mut::<VECTOR>().0.iter_mut().enumerate() {
            let at = last.min(index * VECTOR);
            let (a, b) =
                (vector(left, at), if opposite { lanes.reversed(vector(right, last - at)) } else { vector(right, at) });
            let other = |cell: u8| if cell < 0x80 { cell ^ entry::WON } else { 0 };
            for lane in 0..VECTOR {
                xors[lane] = (a[lane] ^ b[lane]) | (!(a[lane] & b[lane]) & 0x80);
                others[lane] |= other(a[lane]) | other(b[lane]);
            }
        }
        others == [0; VECTOR]
    }
}
