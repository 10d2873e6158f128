//! Ints and bools that depend on unknowns, exactly and in closed form. Every operation gives None where it cannot follow.

use super::symbolic::Operation;
use super::{Condition, Interval, Linear, Unknown};
use crate::ir::{Builtin, CompareOp, IntOp};

const MOST_LEAVES: usize = 32;
const LARGEST_SIZE: usize = 1024;

#[derive(Clone, Debug)]
pub enum Term {
    /// Divided by a positive number and rounded down.
    Quotient(Linear, i64),
    Min(Box<[Term; 2]>),
    Max(Box<[Term; 2]>),
    If(Condition, Box<[Term; 2]>),
    /// 1 where it holds, and else 0.
    Bool(Condition),
}

impl<T: Into<Linear>> From<T> for Term {
    fn from(linear: T) -> Term {
        Term::Quotient(linear.into(), 1)
    }
}

impl Term {
    pub fn apply(operation: Operation, operands: &[Term]) -> Option<Term> {
        let result = match (operation, operands) {
            (Operation::Int(number), _) => number.into(),
            (Operation::Not, [a]) => Term::Bool(!a.truth()?),
            (Operation::And, [a, b]) => Term::Bool(a.truth()? & b.truth()?),
            (Operation::Or, [a, b]) => Term::Bool(a.truth()? | b.truth()?),
            (Operation::Compare(op), [a, b]) => Term::Bool(a.compare(op, b)?),
            (Operation::Arithmetic(op), [a, b]) => a.arithmetic(op, b)?,
            (Operation::Builtin(Builtin::Min), [a, b]) => Term::Min(Box::new([a.clone(), b.clone()])),
            (Operation::Builtin(Builtin::Max), [a, b]) => Term::Max(Box::new([a.clone(), b.clone()])),
            _ => return None,
        };
        result.if_small()
    }

    /// `if condition then yes else no`, which may be a `min` or a `max` written out.
    pub fn choice(condition: Condition, yes: Term, no: Term) -> Option<Term> {
        let tests = |a: &Term, b: &Term| match (&condition, a.linear(), b.linear()) {
            (Condition::NotNegative(test), Some(a), Some(b)) => matches!((a - b - test).literal(), Some(0 | 1)),
            _ => false,
        };
        let term = match (&yes, &no) {
            (Term::Bool(_), _) | (_, Term::Bool(_)) => Term::Bool(condition.choose(yes.truth()?, no.truth()?)),
            _ if tests(&yes, &no) => Term::Max(Box::new([yes, no])),
            _ if tests(&no, &yes) => Term::Min(Box::new([yes, no])),
            _ => Term::If(condition, Box::new([yes, no])),
        };
        term.if_small()
    }

    pub fn linear(&self) -> Option<&Linear> {
        if let Term::Quotient(linear, 1) = self { Some(linear) } else { None }
    }

    pub fn literal(&self) -> Option<i64> {
        self.linear()?.literal()
    }

    /// Of a bool.
    pub fn truth(&self) -> Option<Condition> {
        if let Term::Bool(condition) = self { Some(condition.clone()) } else { self.at_least(&1.into()) }
    }

    /// Its leaves, and the inequalities in its conditions.
    fn size(&self) -> [usize; 2] {
        let (own, pair) = match self {
            Term::Quotient(..) => return [1, 0],
            Term::Bool(condition) => return [0, condition.size()],
            Term::Min(pair) | Term::Max(pair) => (0, pair),
            Term::If(condition, pair) => (condition.size(), pair),
        };
        let (a, b) = (pair[0].size(), pair[1].size());
        [a[0] + b[0], a[1] + b[1] + own]
    }

    fn if_small(self) -> Option<Term> {
        let [leaves, inequalities] = self.size();
        (leaves <= MOST_LEAVES && inequalities <= LARGEST_SIZE).then_some(self)
    }

    /// Applies a function that never falls, or with `reversing` never rises.
    fn map(&self, reversing: bool, leaf: &dyn Fn(&Linear, i64) -> Option<Term>) -> Option<Term> {
        let both = |pair: &[Term; 2]| Some(Box::new([pair[0].map(reversing, leaf)?, pair[1].map(reversing, leaf)?]));
        Some(match (self, reversing) {
            (Term::Quotient(linear, divisor), _) => leaf(linear, *divisor)?,
            (Term::Min(pair), false) | (Term::Max(pair), true) => Term::Min(both(pair)?),
            (Term::Max(pair), false) | (Term::Min(pair), true) => Term::Max(both(pair)?),
            (Term::If(condition, pair), _) => Term::If(condition.clone(), both(pair)?),
            (Term::Bool(condition), _) => Term::If(condition.clone(), both(&[1.into(), 0.into()])?),
        })
    }

    pub fn arithmetic(&self, op: IntOp, other: &Term) -> Option<Term> {
        let power = || other.literal().filter(|bits| (0..32).contains(bits)).map(|bits| 1 << bits);
        match op {
            IntOp::Add => self.plus(other),
            IntOp::Subtract => self.plus(&other.times(-1)?),
            IntOp::Multiply if let Some(factor) = self.literal() => other.times(factor),
            IntOp::Multiply => self.times(other.literal()?),
            IntOp::Divide => self.divided_by(other.literal().filter(|&divisor| divisor > 0)?),
            IntOp::ShiftLeft => self.times(power()?),
            IntOp::ShiftRight => self.divided_by(power()?),
            _ => None,
        }
    }

    fn plus(&self, other: &Term) -> Option<Term> {
        let add = |linear: &Linear, divisor: i64, whole: &Linear| {
            Some(Term::Quotient(Some(whole.times(divisor)? + linear).filter(Linear::is_small)?, divisor))
        };
        let sum = self.map(false, &|a, a_divisor| {
            other.map(false, &|b, b_divisor| match (a_divisor, b_divisor) {
                (divisor, 1) => add(a, divisor, b),
                (1, divisor) => add(b, divisor, a),
                _ => None,
            })
        });
        sum?.if_small()
    }

    fn times(&self, factor: i64) -> Option<Term> {
        self.map(factor < 0, &|linear, divisor| match (divisor, factor) {
            (1, _) | (_, 1) => Some(Term::Quotient(linear.times(factor)?, divisor)),
            (_, -1) => Some(Term::Quotient(Linear::from(divisor - 1) - linear, divisor)),
            _ => None,
        })
    }

    fn divided_by(&self, by: i64) -> Option<Term> {
        self.map(false, &|linear, divisor| Some(Term::Quotient(linear.clone(), divisor.checked_mul(by)?)))
    }

    pub fn at_least(&self, other: &Term) -> Option<Condition> {
        Some(self.arithmetic(IntOp::Subtract, other)?.not_negative())
    }

    pub fn compare(&self, op: CompareOp, other: &Term) -> Option<Condition> {
        match op {
            CompareOp::GreaterEqual => self.at_least(other),
            CompareOp::LessEqual => other.at_least(self),
            CompareOp::Greater => self.at_least(&other.plus(&1.into())?),
            CompareOp::Less => other.compare(CompareOp::Greater, self),
            CompareOp::Equal => Some(self.at_least(other)? & other.at_least(self)?),
            CompareOp::NotEqual => {
                Some(self.compare(CompareOp::Greater, other)? | self.compare(CompareOp::Less, other)?)
            }
            CompareOp::In | CompareOp::NotIn => None,
        }
    }

    fn not_negative(&self) -> Condition {
        match self {
            Term::Quotient(linear, _) => linear.at_least(0),
            Term::Min(pair) => pair[0].not_negative() & pair[1].not_negative(),
            Term::Max(pair) => pair[0].not_negative() | pair[1].not_negative(),
            Term::If(condition, pair) => condition.clone().choose(pair[0].not_negative(), pair[1].not_negative()),
            Term::Bool(_) => true.into(),
        }
    }

    /// What an int is, and when.
    pub fn cases(&self) -> Option<Vec<(Condition, Linear)>> {
        let (first_applies, pair) = match self {
            Term::Quotient(..) | Term::Bool(_) => return Some(vec![(true.into(), self.linear()?.clone())]),
            Term::Min(pair) => (pair[1].at_least(&pair[0])?, pair),
            Term::Max(pair) => (pair[0].at_least(&pair[1])?, pair),
            Term::If(condition, pair) => (condition.clone(), pair),
        };
        Some(first_applies.choose_cases(pair[0].cases()?, pair[1].cases()?))
    }

    /// Some of the quotients that the term never exceeds.
    pub fn ceilings(&self) -> Vec<(&Linear, i64)> {
        match self {
            Term::Quotient(linear, divisor) => vec![(linear, *divisor)],
            Term::Min(pair) => [pair[0].ceilings(), pair[1].ceilings()].concat(),
            _ => Vec::new(),
        }
    }

    /// Where the term lies, given where each unknown does.
    pub fn bounds(&self, of: &dyn Fn(Unknown) -> Interval) -> Interval<i128> {
        match self {
            Term::Quotient(linear, divisor) => {
                let sum = linear.terms.iter().fold(Interval::point(linear.offset), |sum, &(unknown, factor)| {
                    sum.corners(of(unknown).corners(Interval::point(factor), |x, y| x * y), |x, y| x + y)
                });
                sum.corners(Interval::point((*divisor).into()), i128::div_euclid)
            }
            Term::Min(pair) => pair[0].bounds(of).lesser(pair[1].bounds(of)),
            Term::Max(pair) => pair[0].bounds(of).greater(pair[1].bounds(of)),
            Term::If(_, pair) => pair[0].bounds(of).hull(pair[1].bounds(of)),
            Term::Bool(_) => Interval::new(0, 1),
        }
    }
}
