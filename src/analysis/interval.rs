//! Intervals of ints, and arithmetic on them.

use std::ops::RangeInclusive;

use crate::ir::IntOp;

/// The ints from `first` to `last`, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Interval<T = i64> {
    pub first: T,
    pub last: T,
}

impl From<RangeInclusive<i64>> for Interval {
    fn from(range: RangeInclusive<i64>) -> Interval {
        Interval::new(*range.start(), *range.end())
    }
}

impl<T: Copy + Ord + Into<i128>> Interval<T> {
    pub const fn new(first: T, last: T) -> Self {
        Interval { first, last }
    }

    pub fn point(number: T) -> Self {
        Interval::new(number, number)
    }

    pub fn is_empty(self) -> bool {
        self.first > self.last
    }

    pub fn contains(self, number: T) -> bool {
        self.first <= number && number <= self.last
    }

    pub fn covers(self, other: Self) -> bool {
        self.first <= other.first && other.last <= self.last
    }

    pub fn meet(self, other: Self) -> Self {
        Interval::new(self.first.max(other.first), self.last.min(other.last))
    }

    pub fn hull(self, other: Self) -> Self {
        Interval::new(self.first.min(other.first), self.last.max(other.last))
    }

    /// Where the lesser of a member of each lies.
    pub fn lesser(self, other: Self) -> Self {
        Interval::new(self.first.min(other.first), self.last.min(other.last))
    }

    pub fn greater(self, other: Self) -> Self {
        Interval::new(self.first.max(other.first), self.last.max(other.last))
    }

    /// Where the values of a function lie that is monotone in each argument.
    #[inline]
    pub fn corners(self, other: Self, function: impl Fn(i128, i128) -> i128) -> Interval<i128> {
        let at = |a: T, b: T| Interval::point(function(a.into(), b.into()));
        let from = |a: T| at(a, other.first).hull(at(a, other.last));
        from(self.first).hull(from(self.last))
    }
}

impl Interval<i128> {
    /// Cut down to what an int can be, and whether nothing was cut.
    pub fn narrowed(self) -> (Interval, bool) {
        let cut = |end: i128| end.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
        (Interval::new(cut(self.first), cut(self.last)), Interval::new(i64::MIN.into(), i64::MAX.into()).covers(self))
    }
}

impl Interval {
    pub const ALL: Interval = Interval::new(i64::MIN, i64::MAX);
    /// It adds nothing to a hull.
    pub const EMPTY: Interval = Interval::new(i64::MAX, i64::MIN);
    pub const NATURALS: Interval = Interval::new(0, i64::MAX);
    pub const SHIFTS: Interval = Interval::new(0, 63);

    pub fn len(self) -> u64 {
        if self.is_empty() { 0 } else { self.last.abs_diff(self.first).saturating_add(1) }
    }

    /// The x with `factor * x + rest >= 0`.
    pub fn solving(factor: i64, rest: i128) -> Interval {
        let (first, last) = match factor {
            0 if rest < 0 => return Interval::new(1, 0),
            0 => return Interval::ALL,
            1 => (-rest, i128::MAX),
            -1 => (i128::MIN, rest),
            2.. => (-rest.div_euclid(factor.into()), i128::MAX),
            _ => (i128::MIN, rest.div_euclid((-factor).into())),
        };
        let has_ints = first <= i64::MAX.into() && last >= i64::MIN.into();
        if has_ints { Interval::new(first, last).narrowed().0 } else { Interval::new(1, 0) }
    }

    /// Where the results lie, and whether the operation is sure not to fail.
    pub fn arithmetic(op: IntOp, a: Interval, b: Interval) -> (Interval, bool) {
        let shifted = |shift: fn(i128, i128) -> i128| {
            let (result, fits) = a.corners(b, |x, y| shift(x, y.clamp(0, 63))).narrowed();
            (result, fits && Interval::SHIFTS.covers(b))
        };
        match op {
            IntOp::Add => a.corners(b, |x, y| x + y).narrowed(),
            IntOp::Subtract => a.corners(b, |x, y| x - y).narrowed(),
            IntOp::Multiply => a.corners(b, |x, y| x * y).narrowed(),
            IntOp::Divide if b.first >= 0 => (a.corners(b, |x, y| x.div_euclid(y.max(1))).narrowed().0, b.first > 0),
            IntOp::Remainder if b.first >= 0 => {
                (Interval::new(0, if a.first >= 0 { a.last.min(b.last - 1) } else { b.last - 1 }), b.first > 0)
            }
            IntOp::Divide | IntOp::Remainder | IntOp::Power => (Interval::ALL, false),
            IntOp::ShiftLeft => shifted(|x, y| x << y),
            IntOp::ShiftRight => shifted(|x, y| x >> y),
            IntOp::And => {
                let most = [a, b].iter().filter(|side| side.first >= 0).map(|side| side.last).min();
                (most.map_or(Interval::ALL, |most| Interval::new(0, most)), true)
            }
            IntOp::Or | IntOp::Xor if a.first >= 0 && b.first >= 0 => {
                (Interval::new(0, u64::MAX.unbounded_shr((a.last | b.last).leading_zeros()) as i64), true)
            }
            IntOp::Or | IntOp::Xor => (Interval::ALL, true),
        }
    }
}
