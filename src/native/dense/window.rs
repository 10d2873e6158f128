//! Counts the values in a run both of whose ends move, but only a little from one run along its line to the next.

use super::mex::MexSet;
use super::scan::Stride;
use super::table::Cell;
use crate::native::runtime::entry;
use crate::native::search::memory::prefetch;

const MOST_WINDOWS: u32 = 1 << 13;
/// Of all the windows of one place in the code.
const MOST_COUNTS: usize = 1 << 22;
/// The counts of the line so much further along the row are asked for ahead of their use.
const AHEAD: usize = 3;

/// Positions in a row have runs along lines side by side, so each line has a window.
#[derive(Default)]
pub struct Windows {
    /// Both by the remainder that the line's indexes leave by its step.
    by_line: Vec<Option<Window>>,
    scanned: Vec<Option<Chain>>,
    /// For each window, one for each value below `limit`; and which of them are not zero.
    counts: Vec<u32>,
    bits: Vec<u64>,
    limit: usize,
}

#[derive(Clone, Copy)]
struct Window {
    /// The run whose values are counted. All its entries are settled.
    held: Stride,
    /// Where its counts start.
    start: usize,
}

fn place_of(line: Stride) -> usize {
    (line.first as u32 % (line.step.unsigned_abs() as u32).max(1) % MOST_WINDOWS) as usize
}

impl Windows {
    /// Adds the run's values to `reached` if it is near one that is held, and all that it adds is settled. Gives how
    /// many entries it looked at.
    #[inline(always)]
    pub fn slide<T: Cell>(&mut self, cells: &[T], line: Stride, reached: &mut MexSet) -> Option<usize> {
        let place = (!self.counts.is_empty()).then(|| place_of(line))?;
        let Window { held, start } = (*self.by_line.get(place)?)?;
        let scanned = match moved_by_one(held, line).map(|ends| (ends, ends.map(|index| cells[index].value()))) {
            Some((ends, [Some(old), Some(new)])) => {
                if let Some(Some(later)) = self.by_line.get(place + AHEAD) {
                    let values = ends.into_iter().filter_map(|index| cells.get(index + AHEAD)?.value());
                    values.for_each(|value| prefetch(&self.counts, later.start + value as usize));
                }
                self.exchange(start, old as usize, new as usize, reached);
                2
            }
            _ => self.shift(cells, Window { held, start }, line, reached)?,
        };
        self.by_line[place] = Some(Window { held: line, start });
        Some(scanned)
    }

    /// The bits change as they are read: one that has just been stored alone would be slow to read with the others.
    #[inline(always)]
    fn exchange(&mut self, start: usize, old: usize, new: usize, reached: &mut MexSet) {
        self.counts[start + old] -= 1;
        let gone = u64::from(self.counts[start + old] == 0) << (old % 64);
        self.counts[start + new] += 1;
        reached.add_words(self.bits[start / 64..][..self.limit / 64].iter_mut().enumerate().map(|(at, word)| {
            *word = *word & !if at == old / 64 { gone } else { 0 } | u64::from(at == new / 64) << (new % 64);
            *word
        }));
    }

    #[inline(never)]
    fn shift<T: Cell>(&mut self, cells: &[T], window: Window, line: Stride, reached: &mut MexSet) -> Option<usize> {
        let Window { held, start } = window;
        let ([front, back], end) = (shifts(held, line)?, held.count as isize);
        let cell = |place: isize| cells[held.at(place as usize)];
        ((front..0).all(|place| is_settled(cell(place))) && (end..end + back).all(|place| is_settled(cell(place))))
            .then_some(())?;
        (front.min(0)..front.max(0)).for_each(|place| self.count(start, cell(place), -front.signum() as i32));
        (back.min(0)..back.max(0)).for_each(|place| self.count(start, cell(end + place), back.signum() as i32));
        reached.add_bits(&self.bits[start / 64..][..self.limit / 64]);
        Some(front.unsigned_abs() + back.unsigned_abs())
    }

    /// Call after looking at so many entries of a run one by one. Values are below `limit`, which stays the same.
    pub fn note_scan<T: Cell>(&mut self, cells: &[T], line: Stride, entries: usize, limit: usize) {
        let (place, end) = (place_of(line), self.counts.len());
        self.by_line.resize(self.by_line.len().max(place + 1), None);
        self.scanned.resize(self.by_line.len(), None);
        let start = self.by_line[place].map_or(end, |window| window.start);
        if is_worth_holding(&mut self.scanned[place], line, entries)
            && start + limit <= MOST_COUNTS
            && line.cells(cells).all(|(_, cell)| is_settled(cell))
        {
            self.counts.resize(end.max(start + limit), 0);
            self.bits.resize(self.counts.len() / 64, 0);
            let old = self.by_line[place].replace(Window { held: line, start });
            old.into_iter().flat_map(|old| old.held.cells(cells)).for_each(|(_, cell)| self.count(start, cell, -1));
            line.cells(cells).for_each(|(_, cell)| self.count(start, cell, 1));
            (self.scanned[place], self.limit) = (None, limit);
        }
    }

    #[inline(always)]
    fn count<T: Cell>(&mut self, start: usize, cell: T, change: i32) {
        if let Some(at) = cell.value().map(|value| start + value as usize) {
            let (count, word) = (&mut self.counts[at], &mut self.bits[at / 64]);
            *count = count.wrapping_add_signed(change);
            *word = *word & !(1 << (at % 64)) | u64::from(*count > 0) << (at % 64);
        }
    }
}

/// The indexes of the entry that leaves and of the one that comes, if both ends have moved by one.
#[inline(always)]
fn moved_by_one(old: Stride, new: Stride) -> Option<[usize; 2]> {
    match (old.step, old.count) == (new.step, new.count) {
        true if new.at(1) == old.first => Some([old.at(old.count - 1), new.first]),
        true if old.at(1) == new.first => Some([old.first, new.at(new.count - 1)]),
        _ => None,
    }
}

/// Runs that were scanned in turn, each near the one before.
#[derive(Clone, Copy)]
struct Chain {
    first: Stride,
    last: Stride,
    entries: usize,
}

/// By how many entries the run's first and last have moved along its line, if that is only a few.
#[inline(always)]
fn shifts(old: Stride, new: Stride) -> Option<[isize; 2]> {
    let front = match new.first as isize - old.first as isize {
        _ if old.step != new.step => return None,
        0 => 0,
        distance if distance.abs() == old.step.abs() => distance.signum() * old.step.signum(),
        distance => distance.checked_div(old.step).filter(|front| front * old.step == distance)?,
    };
    let back = front + new.count as isize - old.count as isize;
    (4 * (front.unsigned_abs() + back.unsigned_abs()) < new.count.min(old.count)).then_some([front, back])
}

fn is_settled<T: Cell>(cell: T) -> bool {
    cell.value().is_some() || cell.is(entry::WON)
}

fn is_worth_holding(scanned: &mut Option<Chain>, line: Stride, entries: usize) -> bool {
    let chain = scanned.filter(|chain| shifts(chain.last, line).is_some());
    let (first, earlier) = chain.map_or((line, 0), |chain| (chain.first, chain.entries));
    *scanned = Some(Chain { first, last: line, entries: earlier + entries });
    // While one end stays put, a running line costs less.
    first.first != line.first && first.reversed().first != line.reversed().first && earlier > line.count
}

#[test]
fn only_a_run_both_of_whose_ends_move_is_held() {
    let is_held = |ends: fn(usize) -> (usize, usize)| {
        let mut windows = Windows::default();
        for (first, end) in (0..50).map(ends) {
            windows.note_scan(&[entry::WON; 1000], Stride { first, step: 1, count: end - first }, end - first, 64);
        }
        windows.by_line[0].is_some()
    };
    assert!(is_held(|turn| (turn / 6, 500 + turn)));
    assert!(!is_held(|turn| (0, 500 + turn)) && !is_held(|turn| (100 - turn, 500)));
}
