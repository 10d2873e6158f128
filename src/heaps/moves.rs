//! The normal form of a game on one heap: what a move may take, and what it may leave.

use smallvec::SmallVec;

use crate::eval::builtins::ints;

/// Stands for "no upper bound".
pub const ENDLESS: i64 = i64::MAX;

/// The ints from `first` to `last`, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Interval {
    pub first: i64,
    pub last: i64,
}

impl Interval {
    pub const NATURALS: Interval = Interval::new(0, ENDLESS);

    pub const fn new(first: i64, last: i64) -> Interval {
        Interval { first, last }
    }

    pub fn is_empty(self) -> bool {
        self.first > self.last
    }

    pub fn contains(self, number: i64) -> bool {
        self.first <= number && number <= self.last
    }

    pub fn len(self) -> u64 {
        if self.is_empty() { 0 } else { self.last.abs_diff(self.first).saturating_add(1) }
    }

    pub fn meet(self, other: Interval) -> Interval {
        Interval::new(self.first.max(other.first), self.last.min(other.last))
    }
}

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
pub struct Family {
    pub leaves: Leaves,
    pub heaps: Interval,
    pub take: Interval,
}

impl Family {
    const ANY_REST: Leaves = Leaves::One { least: 0 };

    /// Whether this takes its amounts from every heap that has enough.
    pub fn is_subtraction(&self) -> bool {
        self.leaves == Family::ANY_REST && self.heaps == Interval::NATURALS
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

    /// Counts heaps from `floor`, which only a family that leaves one heap may have. False if no heap is left.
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

    /// Gives families that mean the same one spelling.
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

/// Every move of a game. Each family shrinks the heap, so the game has no cycle and no move fails.
#[derive(Clone, Debug, Default)]
pub struct Moves {
    pub families: SmallVec<[Family; 2]>,
}

impl Moves {
    /// Joins families where it can, so that the tests below see through the spelling of the rules.
    pub fn simplify(&mut self) {
        self.families.iter_mut().for_each(Family::tidy);
        if self.families.len() < 2 {
            return;
        }
        self.join_neighbours();
        if self.families[0].leaves != Leaves::Nothing {
            return;
        }
        // Taking a whole heap is leaving a heap of 0, which has no move.
        let amounts = |families: &[Family], test: fn(&Family) -> bool| -> Vec<Interval> {
            families.iter().filter(|family| test(family)).map(|family| family.take).collect()
        };
        let whole = amounts(&self.families, |family| family.leaves == Leaves::Nothing);
        for family in &mut self.families {
            if family.leaves == (Leaves::One { least: 1 })
                && family.heaps == Interval::NATURALS
                && covers(&whole, family.take)
            {
                family.leaves = Family::ANY_REST;
            }
        }
        self.join_neighbours();
        let subtracted = amounts(&self.families, Family::is_subtraction);
        self.families.retain(|family| family.leaves != Leaves::Nothing || !covers(&subtracted, family.take));
    }

    fn join_neighbours(&mut self) {
        self.families.sort_unstable();
        self.families.dedup_by(|next, kept| {
            let joins = (next.leaves, next.heaps) == (kept.leaves, kept.heaps) && next.take.first - 1 <= kept.take.last;
            if joins {
                kept.take.last = kept.take.last.max(next.take.last);
            }
            joins
        });
    }

    pub fn is_subtraction(&self) -> bool {
        self.families.iter().all(Family::is_subtraction)
    }

    /// The most heaps that a move leaves, and at least 1.
    pub fn most_heaps(&self) -> usize {
        let heaps = |family: &Family| match family.leaves {
            Leaves::Nothing | Leaves::One { .. } => 1,
            Leaves::Two(_) => 2,
            Leaves::Three { .. } => 3,
        };
        self.families.iter().map(heaps).max().unwrap_or(1)
    }

    /// The families that large heaps have.
    pub fn lasting(&self) -> impl Iterator<Item = &Family> {
        let lasts = |family: &&Family| family.leaves != Leaves::Nothing || family.take.last == ENDLESS;
        self.families.iter().filter(|family| family.heaps.last == ENDLESS).filter(lasts)
    }

    /// The most that a move takes from a large heap.
    pub fn most_taken(&self) -> i64 {
        self.lasting()
            .filter(|family| family.leaves != Leaves::Nothing)
            .map(|family| family.take.last)
            .max()
            .unwrap_or(0)
    }

    /// At least the number of heaps that can be reached from `heap`. It is far less than `heap` where a move leaves one
    /// heap and takes one of a few large amounts.
    pub fn reachable(&self, heap: i64) -> f64 {
        let amounts: u64 = self.families.iter().fold(0, |count, family| count.saturating_add(family.take.len()));
        if self.most_heaps() > 1 || amounts > 64 {
            return heap as f64;
        }
        let each = || self.families.iter().flat_map(|family| family.take.first..=family.take.last);
        let unit = each().fold(0, |unit, amount| ints::gcd(unit, amount as u64)).max(1);
        let by_counts: f64 = each().map(|amount| (heap / amount) as f64 + 1.0).product();
        by_counts.min((heap as u64 / unit) as f64 + 1.0)
    }

    /// The most that any heap left by a move must have.
    pub fn largest_least(&self) -> i64 {
        let least = |family: &Family| match family.leaves {
            Leaves::Nothing => 0,
            Leaves::One { least } | Leaves::Three { least } => least,
            Leaves::Two(halves) => halves.least[0].max(halves.least[1]),
        };
        self.lasting().map(least).max().unwrap_or(0)
    }

    /// The most by which a split requires its heaps to differ.
    pub fn widest_gap(&self) -> i64 {
        let gap = |family: &Family| if let Leaves::Two(halves) = family.leaves { halves.gap } else { None };
        self.lasting().filter_map(gap).fold(0, i64::max)
    }

    /// The heap from which the rules make no exception. A subtraction that a heap is too small for is none.
    pub fn regular_from(&self) -> i64 {
        let from = |family: &Family| {
            let Family { leaves, heaps, take } = *family;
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
        self.families.iter().map(from).max().unwrap_or(0)
    }
}

/// Whether one of the ascending, separate `intervals` holds all of `inner`.
fn covers(intervals: &[Interval], inner: Interval) -> bool {
    let index = intervals.partition_point(|interval| interval.last < inner.last);
    intervals.get(index).is_some_and(|interval| interval.first <= inner.first)
}
