//! Fills the whole table in order, as a program written for the game would, where the search shows that most of it is
//! wanted. The search pays for this as it goes, so little is lost on a table that is mostly out of reach.

use super::rows::Coordinates;
use super::search::Search;
use super::{Cell, entry};
use crate::error::Result;
use crate::native::machine::MAX_DIMENSIONS;

/// Costs are counted in positions of few moves that the code for rows settles. This is the cost of one that is tried
/// alone, and what an attempt earns where the search settles positions side by side.
const ALONE: i64 = 8;
/// What it earns more when the tour comes by, and so sees that it is where the search goes.
const CONFIRMED: i64 = 8 * ALONE;
const LONGEST_ROW: usize = 512;
/// It gives up when so many more positions have had to wait for a target than have not.
const MOST_FAILURES: u32 = 256;
const MOST_DIRECTIONS: usize = 64;

/// The axes from the slowest to the fastest, each with its step.
type Order = Vec<(usize, i64)>;

#[derive(Default)]
pub struct Tour {
    credit: i64,
    /// The positions that have earned credit, less those that the tour has come by.
    unconfirmed: i64,
    /// The greatest of each coordinate that the search has met. A table grows by more than it has to.
    greatest: Coordinates,
    /// The signs of the differences between positions and their targets.
    directions: Vec<Coordinates>,
    /// While it is under way, the order and the next position.
    place: Option<(Order, Coordinates)>,
    failures: u32,
    /// How often it has ended. Each time, the next start must wait twice as long.
    ends: u32,
}

impl Tour {
    #[inline(always)]
    pub fn note_position(&mut self, coordinates: &[i64]) {
        self.greatest.iter_mut().zip(coordinates).for_each(|(greatest, &own)| *greatest = own.max(*greatest));
    }

    /// For when the table has grown.
    pub fn start_again(&mut self) {
        *self = Tour { greatest: self.greatest, ..Tour::default() };
    }
}

/// One in which every target comes before its position.
fn order_for(directions: &[Coordinates], dimensions: usize) -> Option<Order> {
    let (mut open, mut order) = (directions.to_vec(), Order::new());
    while order.len() < dimensions {
        let unused = (0..dimensions).filter(|&axis| order.iter().all(|used| used.0 != axis));
        let (axis, step) = unused
            .flat_map(|axis| [(axis, 1), (axis, -1)])
            .find(|&(axis, step)| open.iter().all(|direction| direction[axis] != step))?;
        open.retain(|direction| direction[axis] == 0);
        order.push((axis, step));
    }
    Some(order)
}

impl<T: Cell> Search<'_, T> {
    /// Call when the search has settled the position at `index`, so many attempts after the one before.
    #[inline(always)]
    pub fn tour_when_due(&mut self, index: usize, attempts: i64) -> Result<()> {
        let is_known = |index: usize| self.cells.get(index).is_some_and(|cell| cell.value().is_some());
        let tour = &mut self.work.tour;
        if is_known(index.wrapping_sub(1)) | is_known(index + 1) {
            (tour.credit, tour.unconfirmed) = (tour.credit + ALONE * attempts.min(4), tour.unconfirmed + 1);
        }
        if tour.credit < self.machine.tuning.fill_credit << if tour.place.is_some() { 0 } else { tour.ends.min(40) } {
            return Ok(());
        }
        self.tour()
    }

    fn note_direction(&mut self, from: u32, to: u32) {
        let [mut own, mut target] = [[0; MAX_DIMENSIONS]; 2];
        self.shape.write_fields(from, &mut own);
        self.shape.write_fields(to, &mut target);
        let (direction, directions) =
            (std::array::from_fn(|axis| (target[axis] - own[axis]).signum()), &mut self.work.tour.directions);
        if directions.len() < MOST_DIRECTIONS && !directions.contains(&direction) {
            directions.push(direction);
        }
    }

    fn start_tour(&mut self) -> Option<(Order, Coordinates)> {
        for depth in (1..self.work.path.len()).rev().take(256) {
            self.note_direction(self.work.path[depth - 1].index, self.work.path[depth].index);
        }
        let (order, mut first) =
            (order_for(&self.work.tour.directions, self.shape.extents.len())?, [0; MAX_DIMENSIONS]);
        order.iter().for_each(|&(axis, step)| first[axis] = self.start_of(axis, step));
        self.work.tour.failures = 0;
        Some((order, first))
    }

    fn start_of(&self, axis: usize, step: i64) -> i64 {
        if step > 0 { 0 } else { self.work.tour.greatest[axis] }
    }

    /// The slowest axis runs ahead of the search.
    fn last_of(&self, order: &Order, axis: usize) -> i64 {
        if order[0].0 == axis { self.shape.extents[axis] as i64 - 1 } else { self.work.tour.greatest[axis] }
    }

    #[inline(never)]
    fn tour(&mut self) -> Result<()> {
        let mut place = self.work.tour.place.take().or_else(|| self.start_tour());
        while let Some((order, at)) = place.as_mut().filter(|_| self.work.tour.credit > 0) {
            let (&(axis, step), mut steps) =
                (order.last().expect("a table with neighbours has an axis"), [0; MAX_DIMENSIONS]);
            steps[axis] = step;
            let room = if step > 0 { self.last_of(order, axis) - at[axis] } else { at[axis] };
            let (mut row, turns) =
                (self.row_from(at, &steps, LONGEST_ROW.min(room as usize + 1)), self.machine.turns());
            self.machine.rules.world.budget.spend(1)?;
            let filled = self.work.filled;
            let (passed, waiting) = (self.run_row(&row)?, self.work.waiting.len());
            let (is_short, mut cost) = (passed < row.count, passed as i64 + ALONE / 2);
            row.skip(passed);
            let is_open = is_short && [entry::UNKNOWN, entry::OPEN].iter().any(|&code| self.cells[row.index].is(code));
            let has_failed = is_open && !self.guess(&row)?;
            let awaited = self.work.waiting.get(waiting).copied();
            if let Some(target) = awaited {
                self.note_direction(row.index as u32, target);
                self.work.waiting.truncate(waiting);
            }
            cost += i64::from(is_open) * ALONE / 2 + (self.machine.turns() - turns) / 8;
            self.work.has_toured |= passed > 0;
            let tour = &mut self.work.tour;
            tour.failures = if awaited.is_some() { tour.failures + 1 } else { tour.failures.saturating_sub(1) };
            let confirmed = (passed as i64 + i64::from(is_short && !has_failed) - (self.work.filled - filled) as i64)
                .min(tour.unconfirmed);
            (tour.credit, tour.unconfirmed) =
                (tour.credit - cost + CONFIRMED * confirmed, tour.unconfirmed - confirmed);
            at[axis] += step * (passed + usize::from(is_short)) as i64;
            if tour.failures > MOST_FAILURES || !self.carry(order, at) {
                place = None;
            }
        }
        let tour = &mut self.work.tour;
        if place.is_none() {
            (tour.ends, tour.credit) = (tour.ends + 1, 0);
        }
        tour.place = place;
        Ok(())
    }

    /// Goes on to the next row if this one has ended. False after the last.
    fn carry(&self, order: &Order, at: &mut Coordinates) -> bool {
        for (place, &(axis, step)) in order.iter().enumerate().rev() {
            at[axis] += if place + 1 < order.len() { step } else { 0 };
            if (0..=self.last_of(order, axis)).contains(&at[axis]) {
                return true;
            }
            at[axis] = self.start_of(axis, step);
        }
        false
    }
}
