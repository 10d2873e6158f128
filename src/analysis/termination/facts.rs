//! Values of which only something is known, and the facts that hold of arithmetic on them.
//!
//! The facts must hold even of an expression that play never evaluates, or that fails. Ints are taken to have no
//! limit, and a failure to give some harmless value, such as 0 for `x / 0`.

use std::collections::BTreeMap;

use crate::analysis::{Condition, Linear, Unknown};
use crate::ir::{Builtin, GameId, IntOp};

#[derive(Clone)]
pub enum Abstract {
    /// Also a bool, as 0 or 1.
    Int(Linear),
    Tuple(Vec<Abstract>),
    /// A list, set or string, by its place in `Reader::collections`.
    Collection(usize),
    /// Every part of the position is one of these.
    Position(Vec<Part>),
    Anything,
}

#[derive(Clone)]
pub struct Part {
    pub condition: Condition,
    pub game: GameId,
    /// The fields, then the `param`s whose values are not known.
    pub state: Vec<Abstract>,
}

#[derive(Default)]
pub struct Facts {
    facts: Vec<Condition>,
    unknowns: usize,
    /// So that an operation which is written twice has one result.
    results: BTreeMap<(u8, Linear, Linear), Linear>,
}

impl Facts {
    pub fn all(&self) -> impl Iterator<Item = Condition> {
        self.facts.iter().cloned()
    }

    pub fn add(&mut self, fact: Condition) {
        self.facts.push(fact);
    }

    pub fn any_int(&mut self) -> Linear {
        self.unknowns += 1;
        Unknown::Opaque(self.unknowns).into()
    }

    pub fn any_truth(&mut self) -> Condition {
        self.any_int().at_least(1)
    }

    pub fn int_such_that(&mut self, fact: impl FnOnce(&Linear) -> Condition) -> Linear {
        let int = self.any_int();
        self.add(fact(&int));
        int
    }

    /// Every form that is kept passes through here, so that sums of them never overflow.
    pub fn small(&mut self, int: Linear) -> Linear {
        if int.is_small() { int } else { self.any_int() }
    }

    /// At least one of the conditions must hold.
    pub fn select(&mut self, cases: Vec<(Condition, Linear)>) -> Linear {
        self.int_such_that(|int| Condition::any(cases.into_iter().map(|(when, value)| when & int.equals(value))))
    }

    pub fn choose(&mut self, condition: Condition, yes: impl Into<Linear>, no: impl Into<Linear>) -> Linear {
        self.select(vec![(condition.clone(), yes.into()), (!condition, no.into())])
    }

    pub fn min(&mut self, a: &Linear, b: &Linear) -> Linear {
        match (a - b).literal() {
            Some(difference) => if difference <= 0 { a } else { b }.clone(),
            None => self.int_such_that(|min| min.at_most(a) & min.at_most(b) & (min.at_least(a) | min.at_least(b))),
        }
    }

    pub fn max(&mut self, a: &Linear, b: &Linear) -> Linear {
        self.min(&a.clone().negated(), &b.clone().negated()).negated()
    }

    pub fn arithmetic(&mut self, op: IntOp, a: &Linear, b: &Linear) -> Linear {
        let key = (op as u8, a.clone(), b.clone());
        if let Some(known) = self.results.get(&key) {
            return known.clone();
        }
        let result = self.exact(op, a, b).unwrap_or_else(|| self.int_such_that(|result| bounds(op, a, b, result)));
        self.results.insert(key, result.clone());
        result
    }

    fn exact(&mut self, op: IntOp, a: &Linear, b: &Linear) -> Option<Linear> {
        use IntOp::*;
        Some(match (op, a.literal(), b.literal()) {
            (Add, ..) => a + b,
            (Subtract, ..) => a - b,
            (Multiply, Some(factor), _) => b.times(factor)?,
            (Multiply, _, Some(factor)) => a.times(factor)?,
            (Power, Some(base), Some(exponent)) => base.checked_pow(exponent.try_into().ok()?)?.into(),
            (ShiftLeft | ShiftRight, ..) => {
                let power = self.arithmetic(Power, &2.into(), b);
                self.arithmetic(if op == ShiftLeft { Multiply } else { Divide }, a, &power)
            }
            (Divide, _, Some(divisor @ 1..)) => {
                let quotient = self.any_int();
                self.add((a - quotient.times(divisor)?).between(0, divisor - 1));
                quotient
            }
            (Remainder, _, Some(divisor @ 1..)) => a - self.arithmetic(Divide, a, b).times(divisor)?,
            _ => return None,
        })
    }

    pub fn builtin(&mut self, builtin: Builtin, a: &Linear) -> Linear {
        match builtin {
            Builtin::Abs => self.max(a, &a.clone().negated()),
            // Also `gcd(a, _)`.
            _ => self.int_such_that(|result| result.at_least(0) & a.at_least(1).implies(result.between(1, a))),
        }
    }
}

/// What holds of a result that is not linear.
fn bounds(op: IntOp, a: &Linear, b: &Linear, result: &Linear) -> Condition {
    let naturals = a.at_least(0) & b.at_least(0);
    let divisions = |with_small: Condition, with_large: Condition| {
        a.below(0)
            | b.below(0)
            | b.equals(0) & result.equals(0)
            | a.below(b) & with_small
            | b.between(1, a) & with_large
    };
    match op {
        IntOp::Multiply => {
            let positive = a.at_least(1) & b.at_least(1) & result.at_least(a + b - 1);
            naturals.implies((a.equals(0) | b.equals(0)) & result.equals(0) | positive)
        }
        IntOp::Divide => divisions(result.equals(0), result.between(1, a - b + 1)),
        IntOp::Remainder => divisions(result.equals(a), result.between(0, b - 1) & result.at_most(a - b)),
        IntOp::Power => a.at_least(1).implies(result.at_least(1) & b.at_least(1).implies(result.at_least(a))),
        IntOp::And => Condition::all([a, b].map(|side| side.at_least(0).implies(result.between(0, side)))),
        IntOp::Or | IntOp::Xor => naturals.implies(result.between(0, a + b)),
        _ => true.into(),
    }
}
