//! The normal form of a game on one heap: what a move may take, and what it may leave.

use smallvec::SmallVec;

use crate::analysis::Interval;
use crate::builtins::ints;

/// Stands for "no upper bound".
pub const ENDLESS: i64 = i64::MAX;

/// The ways to break counters into two heaps `a` and `b`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Halves {
    /// The least `a` and the least `b`.
    pub least: [i64; 2],
    /// The least `b - a`.
    pub gap: Option<i64>,
}

impl Halves {
    /// The sizes of the smaller heap when `counters` are broken.
    #[inline]
    pub fn smaller(self, counters: i64) -> Interval {
        let first = self.least[0];
        let last = (counters - self.least[1]).min(self.gap.map_or(ENDLESS, |gap| (counters - gap) >> 1));
        if first > last {
            return Interval::new(1, 0);
        }
        Interval::new(first.min(counters - last), last.min(counters - first).min(counters / 2))
    }

    /// From this many counters on, `smaller` has a fixed start and keeps a fixed distance from the middle.
    pub fn regular_from(self) -> i64 {
        2 * (self.least[0] + self.least[1] + self.gap.unwrap_or(0).abs())
    }
}

/// What is left of the heap after a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Leaves {
    Nothing,
    One { least: i64 },
    Two(Halves),
    Three { least: i64 },
}

/// From any heap in `heaps`, take any amount in `take` and leave the rest in any way that `leaves` allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct MoveClass {
    pub leaves: Leaves,
    pub heaps: Interval,
    pub take: Interval,
}

impl MoveClass {
    const ANY_REST: Leaves = Leaves::One { least: 0 };

    /// Whether this takes its amounts from every heap that has enough.
    pub fn is_subtraction(&self) -> bool {
        self.leaves == MoveClass::ANY_REST && self.heaps == Interval::NATURALS
    }

    pub fn breaks(&self) -> bool {
        matches!(self.leaves, Leaves::Two(_) | Leaves::Three { .. })
    }

    /// Whether every move leaves only smaller heaps, none of them negative.
    pub fn shrinks(&self) -> bool {
        let least = match self.leaves {
            Leaves::Nothing => return self.take.first >= 1,
            Leaves::One { least } => return least >= 0 && self.take.first >= 1,
            Leaves::Two(halves) => halves.least[0].min(halves.least[1]),
            Leaves::Three { least } => least,
        };
        least >= 0 && self.take.first >= i64::from(least == 0)
    }

    /// The number of its moves from the heaps below `length`. The order of the heaps that a move leaves does not count.
    pub fn count_below(&self, length: i64) -> u64 {
        let heaps = self.heaps.meet(Interval::new(0, length - 1));
        let amounts = self.take.meet(Interval::new(0, heaps.last));
        let leaving = |rest: i64| amounts.meet(Interval::new(heaps.first - rest, heaps.last - rest)).len();
        let by_rests = |ways: &dyn Fn(i64) -> u64| {
            (0..=heaps.last).map(|rest| leaving(rest).saturating_mul(ways(rest))).fold(0, u64::saturating_add)
        };
        match self.leaves {
            Leaves::Nothing => leaving(0),
            Leaves::One { least } => (amounts.first..=amounts.last)
                .map(|amount| heaps.meet(Interval::new(amount.saturating_add(least), ENDLESS)).len())
                .sum(),
            Leaves::Two(halves) => by_rests(&|rest| halves.smaller(rest).len()),
            // The partitions of m into at most three parts number (m + 3)² / 12, rounded.
            Leaves::Three { least } => {
                by_rests(&|rest| u64::try_from(rest - 3 * least).map_or(0, |spare| ((spare + 3).pow(2) + 6) / 12))
            }
        }
    }

    /// Counts heaps from `floor`, which only a class that leaves one heap may have. False if no heap is left.
    pub fn lower(&mut self, floor: i64) -> bool {
        if let Leaves::One { least } = &mut self.leaves {
            *least = least.saturating_sub(floor);
        }
        self.heaps.first = self.heaps.first.saturating_sub(floor).max(0);
        if self.heaps.last != ENDLESS {
            self.heaps.last = self.heaps.last.saturating_sub(floor);
        }
        !self.heaps.is_empty()
    }

    /// Gives classes that mean the same one spelling.
    fn tidy(&mut self) {
        match &mut self.leaves {
            Leaves::Nothing => (self.take, self.heaps) = (self.take.meet(self.heaps), Interval::NATURALS),
            Leaves::One { least } => {
                if self.take.len() == 1 {
                    *least = (*least).max(self.heaps.first - self.take.first);
                }
                if self.heaps.first <= self.take.first.saturating_add(*least) {
                    self.heaps.first = 0;
                }
            }
            Leaves::Two(_) | Leaves::Three { .. } => {}
        }
    }
}

/// Every move of a game. Each class shrinks the heap, so the game has no cycle and no move fails.
#[derive(Clone, Debug, Default)]
pub struct Moves {
    pub classes: SmallVec<[MoveClass; 2]>,
}

impl Moves {
    /// Joins classes where it can, so that the tests below see through the spelling of the rules.
    pub fn simplify(&mut self) {
        self.classes.iter_mut().for_each(MoveClass::tidy);
        if self.classes.len() < 2 {
            return;
        }
        self.join_neighbours();
        if self.classes[0].leaves != Leaves::Nothing {
            return;
        }
        // Taking a whole heap is leaving a heap of 0, which has no move.
        let amounts = |classes: &[MoveClass], test: fn(&MoveClass) -> bool| -> Vec<Interval> {
            classes.iter().filter(|class| test(class)).map(|class| class.take).collect()
        };
        let whole = amounts(&self.classes, |class| class.leaves == Leaves::Nothing);
        for class in &mut self.classes {
            if class.leaves == (Leaves::One { least: 1 })
                && class.heaps == Interval::NATURALS
                && covers(&whole, class.take)
            {
                class.leaves = MoveClass::ANY_REST;
            }
        }
        self.join_neighbours();
        let subtracted = amounts(&self.classes, MoveClass::is_subtraction);
        self.classes.retain(|class| class.leaves != Leaves::Nothing || !covers(&subtracted, class.take));
    }

    fn join_neighbours(&mut self) {
        self.classes.sort_unstable();
        self.classes.dedup_by(|next, kept| {
            let joins = (next.leaves, next.heaps) == (kept.leaves, kept.heaps) && next.take.first - 1 <= kept.take.last;
            if joins {
                kept.take.last = kept.take.last.max(next.take.last);
            }
            joins
        });
    }

    pub fn is_subtraction(&self) -> bool {
        self.classes.iter().all(MoveClass::is_subtraction)
    }

    /// The most heaps that a move leaves, and at least 1.
    pub fn most_heaps(&self) -> usize {
        let heaps = |class: &MoveClass| match class.leaves {
            Leaves::Nothing | Leaves::One { .. } => 1,
            Leaves::Two(_) => 2,
            Leaves::Three { .. } => 3,
        };
        self.classes.iter().map(heaps).max().unwrap_or(1)
    }

    /// The classes that large heaps have.
    pub fn lasting(&self) -> impl Iterator<Item = &MoveClass> {
        let lasts = |class: &&MoveClass| class.leaves != Leaves::Nothing || class.take.last == ENDLESS;
        self.classes.iter().filter(|class| class.heaps.last == ENDLESS).filter(lasts)
    }

    /// The most that a move takes from a large heap.
    pub fn most_taken(&self) -> i64 {
        self.lasting().filter(|class| class.leaves != Leaves::Nothing).map(|class| class.take.last).max().unwrap_or(0)
    }

    /// At least the number of heaps that can be reached from `heap`. It is far less than `heap` where a move leaves one
    /// heap and takes one of a few large amounts.
    pub fn reachable(&self, heap: i64) -> f64 {
        let amounts: u64 = self.classes.iter().fold(0, |count, class| count.saturating_add(class.take.len()));
        if self.most_heaps() > 1 || amounts > 64 {
            return heap as f64;
        }
        let each = || self.classes.iter().flat_map(|class| class.take.first..=class.take.last);
        let unit = each().fold(0, |unit, amount| ints::gcd(unit, amount as u64)).max(1);
        let by_counts: f64 = each().map(|amount| (heap / amount) as f64 + 1.0).product();
        by_counts.min((heap as u64 / unit) as f64 + 1.0)
    }

    /// The most that any heap left by a move must have.
    pub fn largest_least(&self) -> i64 {
        let least = |class: &MoveClass| match class.leaves {
            Leaves::Nothing => 0,
            Leaves::One { least } | Leaves::Three { least } => least,
            Leaves::Two(halves) => halves.least[0].max(halves.least[1]),
        };
        self.lasting().map(least).max().unwrap_or(0)
    }

    /// The most by which a split requires its heaps to differ.
    pub fn widest_gap(&self) -> i64 {
        let gap = |class: &MoveClass| if let Leaves::Two(halves) = class.leaves { halves.gap } else { None };
        self.lasting().filter_map(gap).fold(0, i64::max)
    }

    /// The heap from which the rules make no exception. A subtraction that a heap is too small for is none.
    pub fn regular_from(&self) -> i64 {
        let from = |class: &MoveClass| {
            let MoveClass { leaves, heaps, take } = *class;
            let own = match leaves {
                _ if heaps.last != ENDLESS => heaps.last + 1,
                Leaves::Nothing if take.last == ENDLESS => take.first,
                Leaves::Nothing => take.last + 1,
                Leaves::One { least: 0 } => 0,
                Leaves::One { least } => take.last.saturating_add(least),
                Leaves::Two(halves) => take.last.saturating_add(halves.regular_from()),
                Leaves::Three { least } => take.last.saturating_add(3 * least),
            };
            own.max(heaps.first)
        };
        self.classes.iter().map(from).max().unwrap_or(0)
    }
}

/// Whether one of the ascending, separate `intervals` holds all of `inner`.
fn covers(intervals: &[Interval], inner: Interval) -> bool {
    let index = intervals.partition_point(|interval| interval.last < inner.last);
    intervals.get(index).is_some_and(|interval| interval.first <= inner.first)
}
