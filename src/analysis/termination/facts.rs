//! Unknowns for the ints that are not linear, and the facts that hold of them.
//!
//! The facts must hold even of an expression that play never evaluates, or that fails. Ints are taken to have no
//! limit, and a failure to give some harmless value, such as 0 for `x / 0`.

use crate::analysis::symbolic::Operation;
use crate::analysis::term::Term;
use crate::analysis::{Condition, Linear, Unknown};
use crate::ir::{Builtin, CompareOp, IntOp};

#[derive(Default)]
pub struct Facts {
    pub all: Vec<Condition>,
    unknowns: usize,
    /// So that an operation which is written twice has one result.
    results: Vec<(Operation, Vec<Linear>, Linear)>,
}

impl Facts {
    pub fn add(&mut self, fact: Condition) {
        self.all.push(fact);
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
    pub fn linear(&mut self, term: &Term) -> Linear {
        match term.linear() {
            Some(linear) if linear.is_small() => linear.clone(),
            _ => self.int_such_that(|int| term.compare(CompareOp::Equal, &int.into()).unwrap_or(true.into())),
        }
    }

    /// At least one of the conditions must hold.
    pub fn select(&mut self, cases: Vec<(Condition, Linear)>) -> Linear {
        self.int_such_that(|int| Condition::any(cases.into_iter().map(|(when, value)| when & int.equals(value))))
    }

    pub fn min(&mut self, a: impl Into<Linear>, b: impl Into<Linear>) -> Linear {
        self.apply(Operation::Builtin(Builtin::Min), vec![a.into(), b.into()])
    }

    /// Or else 0.
    pub fn positive(&mut self, int: Linear) -> Linear {
        self.apply(Operation::Builtin(Builtin::Max), vec![int, 0.into()])
    }

    pub fn apply(&mut self, operation: Operation, operands: Vec<Linear>) -> Linear {
        if let Some(known) = self.results.iter().find(|known| known.0 == operation && known.1 == operands) {
            return known.2.clone();
        }
        let result = self.exact(operation, &operands);
        let result = result.unwrap_or_else(|| self.int_such_that(|result| bounds(operation, &operands, result)));
        self.results.push((operation, operands, result.clone()));
        result
    }

    fn exact(&mut self, operation: Operation, operands: &[Linear]) -> Option<Linear> {
        use IntOp::*;
        let mut arithmetic =
            |op, a: &Linear, b: &Linear| self.apply(Operation::Arithmetic(op), vec![a.clone(), b.clone()]);
        let term = match (operation, operands) {
            (Operation::Builtin(pick @ (Builtin::Min | Builtin::Max)), [a, b]) if let Some(gap) = (a - b).literal() => {
                if (gap <= 0) == (pick == Builtin::Min) { a } else { b }.into()
            }
            (Operation::Arithmetic(Power), [a, b]) => a.literal()?.checked_pow(b.literal()?.try_into().ok()?)?.into(),
            (Operation::Arithmetic(op @ (ShiftLeft | ShiftRight)), [a, b]) => {
                let power = arithmetic(Power, &2.into(), b);
                arithmetic(if op == ShiftLeft { Multiply } else { Divide }, a, &power).into()
            }
            (Operation::Arithmetic(Remainder), [a, b]) if let Some(divisor @ 1..) = b.literal() => {
                (a - arithmetic(Divide, a, b).times(divisor)?).into()
            }
            _ => Term::apply(operation, &operands.iter().map(Term::from).collect::<Vec<_>>())?,
        };
        Some(self.linear(&term))
    }
}

/// What holds of a result that is not known exactly.
fn bounds(operation: Operation, operands: &[Linear], result: &Linear) -> Condition {
    let (op, a, b) = match (operation, operands) {
        (Operation::Arithmetic(op), [a, b]) => (op, a, b),
        (Operation::Builtin(Builtin::Isqrt | Builtin::Popcount | Builtin::BitLength | Builtin::Gcd), [a, ..]) => {
            return result.at_least(0) & a.at_least(1).implies(result.between(1, a));
        }
        _ => return true.into(),
    };
    let naturals = a.at_least(0) & b.at_least(0);
    let divisions = |with_small: Condition, with_large: Condition| {
        b.equals(0) & result.equals(0) | a.below(b) & with_small | b.between(1, a) & with_large
    };
    match op {
        IntOp::Multiply => {
            let positive = a.at_least(1) & b.at_least(1) & result.at_least(a + b - 1);
            naturals.implies((a.equals(0) | b.equals(0)) & result.equals(0) | positive)
        }
        IntOp::Divide => naturals.implies(divisions(result.equals(0), result.between(1, a - b + 1))),
        IntOp::Remainder => {
            naturals.implies(divisions(result.equals(a), result.between(0, b - 1) & result.at_most(a - b)))
        }
        IntOp::Power => a.at_least(1).implies(result.at_least(1) & b.at_least(1).implies(result.at_least(a))),
        IntOp::And => Condition::all([a, b].map(|side| side.at_least(0).implies(result.between(0, side)))),
        IntOp::Or | IntOp::Xor => naturals.implies(result.between(0, a + b)),
        _ => true.into(),
    }
}
