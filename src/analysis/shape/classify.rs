//! Turns the inequalities of a rule into a class of moves.

use super::clauses::Case;
use super::moves::{ENDLESS, Halves, Leaves, MoveClass};
use crate::analysis::{Interval, Linear, Unknown};

/// The sizes that describe a split stay below this, so that no sum of them overflows.
const LARGEST_PIECE: i64 = 1 << 40;

/// A case in terms of what the move takes and what it leaves, without binders.
pub struct Outline {
    pieces: usize,
    /// Whether the move also leaves a heap of 0, which is not counted.
    leaves_zero: bool,
    bounds: Vec<Bound>,
}

/// `taken * counters taken + pieces · heaps left + rest >= 0`.
struct Bound {
    taken: i64,
    pieces: [i64; 3],
    rest: Linear,
}

/// What an outline amounts to under some constants.
pub enum Classified {
    NoMoves,
    Moves(MoveClass),
}

impl Case {
    /// Replaces the binders in the system by the fields of the parts that are left.
    pub fn solve_for_pieces(&mut self, binders: usize) -> Option<()> {
        let zero = |(index, field): (usize, &Linear)| Linear::from(Unknown::Piece(index)) - field;
        let mut zeros: Vec<Linear> = self.fields.iter().enumerate().map(zero).collect();
        while let Some(zero) = zeros.pop() {
            match (0..binders).map(Unknown::Binder).find(|&binder| zero.factor(binder).abs() == 1) {
                Some(binder) => {
                    self.system.0.iter_mut().chain(&mut zeros).try_for_each(|other| other.substitute(binder, &zero))?
                }
                None => self.system.require_zero(zero),
            }
        }
        (0..binders).try_for_each(|binder| self.system.eliminate(Unknown::Binder(binder))?.then_some(()))
    }
}

impl Outline {
    pub fn of(mut case: Case, binders: usize) -> Option<Outline> {
        let written = case.fields.len();
        case.fields.retain(|field| field.literal() != Some(0));
        let pieces = Some(case.fields.len()).filter(|&pieces| pieces <= 3)?;
        case.solve_for_pieces(binders)?;
        let left = Linear::from(Unknown::Field(0)) - Unknown::Taken;
        let balance = (0..pieces).fold(left, |left, index| left - Unknown::Piece(index));
        case.system.0.iter_mut().try_for_each(|member| member.substitute(Unknown::Field(0), &balance))?;
        case.system.tidy();
        let bound = |mut rest: Linear| {
            let (taken, pieces) =
                (rest.factor(Unknown::Taken), [0, 1, 2].map(|index| rest.factor(Unknown::Piece(index))));
            rest.terms.retain(|term| matches!(term.0, Unknown::Constant(_)));
            Bound { taken, pieces, rest }
        };
        Some(Outline { pieces, leaves_zero: pieces < written, bounds: case.system.0.into_iter().map(bound).collect() })
    }

    /// None if the moves are no class. With `upward`, the heaps are the field's negatives.
    pub fn classify(&self, constants: &[i64], upward: bool) -> Option<Classified> {
        if upward && (self.pieces != 1 || self.leaves_zero) {
            return None;
        }
        let sign = if upward { -1 } else { 1 };
        let mut take = if self.pieces == 0 { Interval::NATURALS } else { Interval::ALL };
        for bound in self.bounds.iter().filter(|bound| bound.pieces == [0; 3]) {
            take = take.meet(Interval::solving(sign * bound.taken, bound.rest.constant_part(constants)));
        }
        if take.is_empty() {
            return Some(Classified::NoMoves);
        }
        let mut limits =
            Limits { take, heaps: Interval::ALL, least: [i64::MIN; 3], gap: Interval::ALL, others: Vec::new() };
        for bound in self.bounds.iter().filter(|bound| bound.pieces != [0; 3]) {
            let pieces = bound.pieces.map(|factor| sign * factor);
            limits.add(sign * bound.taken, &pieces[..self.pieces], bound.rest.constant_part(constants));
        }
        if limits.heaps.is_empty() || limits.gap.is_empty() || (!upward && limits.heaps.last < 0) {
            return Some(Classified::NoMoves);
        }
        let leaves = match self.pieces {
            0 => Leaves::Nothing,
            1 => limits.one()?,
            2 => limits.two()?,
            _ => limits.three()?,
        };
        Some(Classified::Moves(MoveClass { leaves, heaps: limits.heaps, take }))
    }
}

struct Limits {
    take: Interval,
    heaps: Interval,
    least: [i64; 3],
    /// Of the second piece over the first.
    gap: Interval,
    /// Bounds that no class can express, at the amount that is worst for them. The rest must imply them.
    others: Vec<([i64; 3], i128)>,
}

impl Limits {
    fn add(&mut self, taken: i64, pieces: &[i64], rest: i128) {
        let alike = pieces.iter().all(|&factor| factor == pieces[0]);
        let worst = if taken > 0 { self.take.first } else { self.take.last };
        let worst_rest = rest + i128::from(taken) * i128::from(worst);
        let exact = taken == 0 || self.take.len() == 1;
        let mut used = pieces.iter().enumerate().filter(|piece| *piece.1 != 0);
        match (used.next(), used.next(), pieces) {
            (Some((index, &factor)), None, _) if exact && factor > 0 => {
                let allowed = Interval::solving(factor, worst_rest);
                self.least[index] = self.least[index].max(allowed.first);
                if allowed.is_empty() {
                    self.heaps = allowed;
                }
            }
            _ if alike && (taken == pieces[0] || self.take.len() == 1) => {
                self.heaps = self
                    .heaps
                    .meet(Interval::solving(pieces[0], worst_rest - i128::from(pieces[0]) * i128::from(worst)));
            }
            (_, _, &[a, b]) if exact && a == -b => self.gap = self.gap.meet(Interval::solving(b, worst_rest)),
            _ => self.others.push((std::array::from_fn(|index| pieces.get(index).copied().unwrap_or(0)), worst_rest)),
        }
    }

    fn others_hold(&self) -> bool {
        self.others.iter().all(|(factors, rest)| {
            let at_least: i128 = factors.iter().zip(self.least).map(|(&a, b)| i128::from(a) * i128::from(b)).sum();
            factors.iter().all(|&factor| factor >= 0) && at_least + rest >= 0
        })
    }

    fn one(&mut self) -> Option<Leaves> {
        self.least[0] = self.least[0].max(self.heaps.first.saturating_sub(self.take.last));
        self.others_hold().then_some(Leaves::One { least: self.least[0] })
    }

    fn two(&mut self) -> Option<Leaves> {
        let (small, large, gap) = match (self.gap.first, self.gap.last) {
            (i64::MIN, ENDLESS) => (0, 1, None),
            (gap, ENDLESS) => (0, 1, Some(gap)),
            (i64::MIN, gap) => (1, 0, Some(gap.checked_neg()?)),
            _ => return None,
        };
        self.least[large] = self.least[large].max(gap.map_or(i64::MIN, |gap| self.least[small].saturating_add(gap)));
        let least = [self.least[small], self.least[large]];
        let modest = least.iter().chain(&gap).all(|size| (-LARGEST_PIECE..LARGEST_PIECE).contains(size));
        (modest && self.others_hold()).then_some(Leaves::Two(Halves { least, gap }))
    }

    /// Every three heaps of at least some size must be allowed in one order or another, and no smaller heap.
    fn three(&mut self) -> Option<Leaves> {
        let mut implied = self.least;
        for _ in 0..2 {
            for (factors, _) in self.others.iter().filter(|other| other.1 <= 0) {
                let place = |wanted| factors.iter().position(|&factor| factor == wanted);
                if let (Some(smaller), Some(larger), Some(_)) = (place(-1), place(1), place(0)) {
                    implied[larger] = implied[larger].max(implied[smaller]);
                }
            }
        }
        let least = implied.into_iter().min().filter(|least| (0..LARGEST_PIECE).contains(least))?;
        let holds_when_sorted = |&(middle, largest): &(usize, usize)| {
            self.others.iter().all(|(factors, rest)| {
                let all: i64 = factors.iter().sum();
                let grows = factors[largest] >= 0 && factors[largest] + factors[middle] >= 0 && all >= 0;
                grows && i128::from(all) * i128::from(least) + rest >= 0
            })
        };
        let allowed = [(1, 2), (2, 1), (0, 2), (2, 0), (0, 1), (1, 0)].iter().any(holds_when_sorted);
        (allowed && self.least.iter().all(|&own| own <= least)).then_some(Leaves::Three { least })
    }
}
