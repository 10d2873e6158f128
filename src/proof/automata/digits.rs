//! Ways of writing numbers, and the automata that follow from each: for its digits' rule, a constant, and a linear
//! comparison.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::automaton::{Automaton, Builder, Edge, Label, Track};
use crate::budget::Budget;
use crate::error::Result;

/// A number is written greedily, as a sum of weights: 1, 2, 4, 8; 1, 2, 3, 5; 1, 3, 9, 27; or 1, 2, 5, 12.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Numeration {
    Binary,
    Fibonacci,
    Ternary,
    Pell,
}

/// Least significant first.
pub type Digits = SmallVec<[u8; 96]>;

impl Numeration {
    pub const ALL: [Numeration; 4] = [Numeration::Binary, Numeration::Fibonacci, Numeration::Ternary, Numeration::Pell];

    pub fn name(self) -> &'static str {
        ["binary", "Fibonacci", "ternary", "Pell"][self as usize]
    }

    /// How many digits there are.
    pub fn radix(self) -> usize {
        [2, 2, 3, 3][self as usize]
    }

    /// A weight is `p` times the one before it, and `q` times the one before that.
    pub fn recurrence(self) -> [i64; 2] {
        [[2, 0], [1, 1], [3, 0], [2, 1]][self as usize]
    }

    /// The weight that would come before 1.
    fn weight_before(self) -> i64 {
        (self == Numeration::Fibonacci).into()
    }

    /// Whether the highest digit must be followed by a 0.
    pub(super) fn has_rule(self) -> bool {
        self.recurrence()[1] > 0
    }

    /// Ascending, for all numbers below 2^120.
    pub fn weights(self) -> &'static [i128] {
        static WEIGHTS: LazyLock<[Vec<i128>; 4]> = LazyLock::new(|| {
            Numeration::ALL.map(|numeration| {
                let [p, q] = numeration.recurrence().map(i128::from);
                let first = (1, i128::from(numeration.weight_before()));
                let pairs = std::iter::successors(Some(first), |&(last, before)| Some((p * last + q * before, last)));
                pairs.map(|pair| pair.0).take_while(|&weight| weight < 1 << 122).collect()
            })
        });
        &WEIGHTS[self as usize]
    }

    pub fn digits(self, mut number: i128) -> Digits {
        let weights = self.weights();
        let mut digits: Digits = smallvec::smallvec![0; weights.partition_point(|&weight| weight <= number)];
        for (digit, weight) in digits.iter_mut().zip(weights).rev() {
            while number >= *weight {
                (*digit, number) = (*digit + 1, number - weight);
            }
        }
        digits
    }

    /// The number with these digits, least significant first, unless they break the rule or are too many.
    pub fn number(self, digits: impl Iterator<Item = u8>) -> Option<i128> {
        let (weights, mut number) = (self.weights(), 0);
        for (place, digit) in digits.enumerate().filter(|placed| placed.1 > 0) {
            number += i128::from(digit) * weights.get(place)?;
            if number >= *weights.get(place + 1)? {
                return None;
            }
        }
        Some(number)
    }

    /// The words that are some number's digits.
    pub(super) fn numbers(self, track: Track, budget: &Budget) -> Result<Automaton> {
        // The state is whether the last digit was the highest.
        Builder::new(self.radix(), budget).explore(vec![track], Some(false), |builder, state| {
            let next = |digit| match state? {
                true => (digit == 0).then_some(false),
                false => Some(self.has_rule() && digit + 1 == self.radix()),
            };
            // A Pell number cannot end in 2, for the next weight is 2.
            let accepts = state.is_some_and(|is_highest| !is_highest || self == Numeration::Fibonacci);
            Ok((accepts.into(), builder.node(track as u32, |builder, digit| Ok(builder.state(next(digit))))?))
        })
    }

    pub(super) fn constant(self, track: Track, number: i128, budget: &Budget) -> Result<Automaton> {
        let digits = self.digits(number);
        // The state is how many digits are still to come.
        Builder::new(self.radix(), budget).explore(vec![track], Some(digits.len()), |builder, left| {
            let next = |digit: u8| match left? {
                left if left == digits.len() && digit == 0 => Some(left),
                left => left.checked_sub(1).filter(|&place| digits[place] == digit),
            };
            let edge = builder.node(track as u32, |builder, digit| Ok(builder.state(next(digit as u8))))?;
            Ok(((left == Some(0)).into(), edge))
        })
    }

    /// Where the sum of `offset` and the tracks' multiples is 0, or else at least 0. It takes no notice of the rule
    /// for digits.
    pub(super) fn compare(
        self,
        terms: &[(Track, i64)],
        offset: i64,
        equal: bool,
        budget: &Budget,
    ) -> Result<Automaton> {
        let total = |sign: i64| terms.iter().map(|term| (sign * term.1).max(0)).sum();
        let (rising, falling, done) = (total(1), total(-1), FxHashMap::default());
        let mut comparison = Comparison { numeration: self, terms, offset, equal, rising, falling, done };
        let ([p, q], tracks) = (self.recurrence(), terms.iter().map(|term| term.0).collect());
        Builder::new(self.radix(), budget).explore(tracks, Sum::Open(0, 0), |builder, sum| match sum {
            Sum::Settled(label) => Ok((label, builder.state(sum))),
            Sum::Open(s, t) => {
                let total = s + t * self.weight_before() + offset;
                let holds = if equal { total == 0 } else { total >= 0 };
                Ok((holds.into(), comparison.edge(builder, 0, p * s + t, q * s)?))
            }
        })
    }
}

/// What the digits so far add up to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Sum {
    /// `s` times the weight of the last digit read, and `t` times the next weight below it.
    Open(i64, i64),
    /// No digits to come can change the answer.
    Settled(Label),
}

struct Comparison<'a> {
    numeration: Numeration,
    terms: &'a [(Track, i64)],
    offset: i64,
    equal: bool,
    /// The sums of the positive factors, and of the negative ones' sizes.
    rising: i64,
    falling: i64,
    done: FxHashMap<(usize, i64, i64), Edge>,
}

impl Comparison<'_> {
    /// Adds the digits of the terms from `index` on to `s`.
    fn edge(&mut self, builder: &mut Builder<Sum>, index: usize, s: i64, t: i64) -> Result<Edge> {
        let Some(&(track, factor)) = self.terms.get(index) else {
            return Ok(builder.state(match () {
                _ if self.stays_positive(s, t, self.falling, self.offset) => Sum::Settled((!self.equal).into()),
                _ if self.stays_positive(-s, -t, self.rising, -self.offset) => Sum::Settled(0),
                _ => Sum::Open(s, t),
            }));
        };
        if let Some(&edge) = self.done.get(&(index, s, t)) {
            return Ok(edge);
        }
        let edge =
            builder.node(track as u32, |builder, digit| self.edge(builder, index + 1, s + factor * digit as i64, t))?;
        self.done.insert((index, s, t), edge);
        Ok(edge)
    }

    /// With j digits to come, each track has less than the weight w(j) left. So the total is at least
    /// `u(j) + against + offset`, where `u(j) = (s - against) w(j) + t w(j - 1)`. That obeys the weights' recurrence,
    /// and so never falls below the less of its first two values, if neither is negative.
    fn stays_positive(&self, s: i64, t: i64, against: i64, offset: i64) -> bool {
        let (second_weight, least) = (self.numeration.weights()[1] as i64, (1 - against - offset).max(0));
        s - against + t * self.numeration.weight_before() >= least && (s - against) * second_weight + t >= least
    }
}
