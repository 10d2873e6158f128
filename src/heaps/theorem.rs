//! Games whose values have a closed form.

use crate::analysis::Interval;
use crate::analysis::shape::moves::{ENDLESS, Leaves, MoveClass, Moves};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Theorem {
    /// Take from `least` to `most`, which may be endless. The value is `n % (least + most) / least`.
    Run { least: i64, most: i64 },
    /// Nim, with more moves that each take something. An XOR is at most the sum, so they change no value.
    NimAndMore,
    /// Take any number, or split in two.
    Lasker,
}

impl Theorem {
    pub fn of(moves: &Moves) -> Option<Theorem> {
        if let [only] = &moves.classes[..]
            && only.is_subtraction()
        {
            return Some(Theorem::Run { least: only.take.first, most: only.take.last });
        }
        moves.classes.iter().find(|class| class.is_subtraction() && class.take == Interval::new(1, ENDLESS))?;
        let mut keeping_all = moves.classes.iter().filter(|class| class.take.first == 0).peekable();
        if keeping_all.peek().is_none() {
            return Some(Theorem::NimAndMore);
        }
        let only_halves = keeping_all.clone().all(|class| matches!(class.leaves, Leaves::Two(_)));
        let alone = moves.classes.iter().all(|class| class.take.last == 0 || !class.breaks());
        (only_halves && alone && keeping_all.any(splits_every_way)).then_some(Theorem::Lasker)
    }

    pub fn name(self) -> &'static str {
        match self {
            Theorem::Run { least: 1, most: ENDLESS } | Theorem::NimAndMore => "theorem (Nim)",
            Theorem::Run { .. } => "theorem (a run of amounts)",
            Theorem::Lasker => "theorem (Lasker)",
        }
    }

    /// Whether [`Theorem::nearest_split`] applies.
    pub fn has_splits(self) -> bool {
        !matches!(self, Theorem::Run { .. })
    }

    /// None if the value is too large for an int.
    #[inline]
    pub fn value(self, heap: i64) -> Option<i64> {
        match self {
            Theorem::Run { least: 1, most: ENDLESS } | Theorem::NimAndMore => Some(heap),
            Theorem::Run { least, most } => {
                let rest = (heap as u64 % (least as u64 + most as u64)) as i64;
                Some(if least == 1 { rest } else { rest / least })
            }
            Theorem::Lasker if heap == 0 => Some(0),
            Theorem::Lasker => heap.checked_add(LASKER_SHIFT[heap as usize % 4]),
        }
    }

    /// The first heap of this value from `heap` on, going up or down.
    pub fn nearest(self, value: i64, heap: i64, up: bool) -> Option<i64> {
        let (heap, value) = (i128::from(heap), i128::from(value));
        let (first, last, period) = match self {
            Theorem::Run { least, most } => {
                let (least, period) = (i128::from(least), i128::from(least) + i128::from(most));
                (value * least, ((value + 1) * least).min(period) - 1, period)
            }
            Theorem::NimAndMore => (value, value, i128::MAX / 2),
            // The values are the heaps with some neighbours swapped, so the function is its own inverse.
            Theorem::Lasker => self.value(value as i64).map(|only| (only.into(), only.into(), i128::MAX / 2))?,
        };
        let rest = heap % period;
        let found = match up {
            true if rest <= last => heap + (first - rest).max(0),
            true => heap - rest + period + first,
            false if rest >= first => heap - (rest - last).max(0),
            false => heap - rest - period + last,
        };
        i64::try_from(found).ok().filter(|&found| first <= last && found >= 0)
    }

    /// The least `a` from `first` on such that the heaps `a` and `counters - a` together have this value.
    pub fn nearest_split(self, value: i64, counters: i64, first: i64) -> Option<i64> {
        let shift =
            |heap: i128| if self == Theorem::Lasker { i128::from(LASKER_SHIFT[(heap & 3) as usize]) } else { 0 };
        let (value, counters, first) = (i128::from(value), i128::from(counters), i128::from(first));
        let with_residue = |residue: i128| {
            // The two values have a known sum and a known XOR, which fixes the bits that they share.
            let excess = counters + shift(residue) + shift(counters - residue) - value;
            let (shared, low) = (excess / 2, (residue + shift(residue)) & 3);
            if excess < 0 || excess % 2 == 1 || shared & value != 0 || low & !value != shared & 3 {
                return None;
            }
            let least = first + shift(residue);
            let mut own = shared | value & !3 | low;
            for bit in (2..63).rev().map(|bit| 1 << bit).filter(|bit| value & bit != 0) {
                own -= if own - bit >= least { bit } else { 0 };
            }
            (own >= least).then_some(own - shift(residue))
        };
        (0..4).filter_map(with_residue).min().filter(|&found| found <= counters).map(|found| found as i64)
    }
}

/// What Lasker's Nim adds to a heap that is not empty, by its remainder modulo 4.
const LASKER_SHIFT: [i64; 4] = [-1, 0, 0, 1];

fn splits_every_way(class: &MoveClass) -> bool {
    let Leaves::Two(halves) = class.leaves else { return false };
    let every_way = |heap| halves.smaller(heap) == Interval::new(1, heap / 2);
    let lasts = class.heaps.first <= 2 && class.heaps.last == ENDLESS;
    lasts && halves.regular_from() < 64 && (2..=halves.regular_from() + 2).all(every_way)
}

pub fn wythoff_loses([a, b]: [i64; 2]) -> bool {
    golden_multiple(a.abs_diff(b)) == i128::from(a.min(b))
}

/// The other heap of the one P-position of Wythoff's game that has this heap. It may be too large for an int.
pub fn wythoff_partner(heap: i64) -> i128 {
    // The P-positions are (⌊kφ⌋, ⌊kφ⌋ + k). With k = ⌈heap/φ⌉ the heap is the smaller of pair k, or else the larger
    // of a pair whose smaller is k - 1.
    let heap = i128::from(heap);
    let index = golden_multiple(heap as u64) - heap + i128::from(heap > 0);
    if golden_multiple(index as u64) == heap { heap + index } else { index - 1 }
}

/// ⌊kφ⌋ for k below 2^63, which is (k + ⌊k√5⌋) / 2.
pub fn golden_multiple(k: u64) -> i128 {
    // 5k² may need 129 bits, so the root of a quarter of it is taken, and the last bit found apart.
    let (k, square) = (u128::from(k), u128::from(k) * u128::from(k));
    let quarter = square + square / 4;
    let half = quarter.isqrt();
    let root = 2 * half + u128::from(half * half + half + u128::from(square % 4 == 0) <= quarter);
    ((k + root) / 2) as i128
}
