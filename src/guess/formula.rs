//! Candidate formulas: small expressions over a family's variables, each with a cost.

use std::rc::Rc;

use super::lists::{Items, Reduction};
use super::special::Special;
use crate::builtins::ints;
use crate::ir::{Builtin, CompareOp, IntOp};

/// Truth values are 0 and 1.
#[derive(Clone)]
pub struct Formula {
    pub node: Rc<Node>,
    /// Roughly the bits that it takes to single out this formula. The cheapest that fits is the best.
    pub cost: u32,
}

pub struct Node {
    pub head: Head,
    pub operands: Vec<Formula>,
}

#[derive(Clone)]
pub enum Head {
    Int(i64),
    Bool(bool),
    Variable(usize),
    Arithmetic(IntOp),
    Negative,
    Call(Builtin),
    Special(&'static Special),
    OfList(Items, Reduction),
    /// In a recurrence, the function's own value at the operand. It is only written, never evaluated.
    Itself,
    /// Neither `in` nor `not in`.
    Compare(CompareOp),
    /// Whether the operands, as a tuple, are among these ascending rows.
    Among(Rc<[Vec<i64>]>),
    Not,
    And,
    Or,
    If,
    /// The first operand is an index into the others.
    Pick,
    /// The operands are indices into a table of ints, which has this many entries along each axis.
    Table(Vec<usize>, Rc<[i64]>),
}

pub fn bits(number: i64) -> u32 {
    (u64::BITS - number.unsigned_abs().leading_zeros()).max(1) + u32::from(number < 0)
}

impl From<i64> for Formula {
    fn from(number: i64) -> Formula {
        Formula::new(Head::Int(number), Vec::new(), bits(number))
    }
}

impl From<&Formula> for Formula {
    fn from(formula: &Formula) -> Formula {
        formula.clone()
    }
}

impl Formula {
    /// `cost` is what the head adds to the operands.
    pub fn new(head: Head, operands: Vec<Formula>, cost: u32) -> Formula {
        let cost = cost + operands.iter().map(|operand| operand.cost).sum::<u32>();
        Formula { node: Rc::new(Node { head, operands }), cost }
    }

    pub fn costing(self, cost: u32) -> Formula {
        Formula { cost, ..self }
    }

    pub fn variable(index: usize) -> Formula {
        Formula::new(Head::Variable(index), Vec::new(), 1)
    }

    pub fn constant(value: i64, is_truth: bool) -> Formula {
        if is_truth { Formula::new(Head::Bool(value != 0), Vec::new(), 1) } else { value.into() }
    }

    pub fn is_constant(&self) -> bool {
        matches!(self.node.head, Head::Int(_) | Head::Bool(_))
    }

    /// Whether a finite automaton can follow it, as a proof must.
    pub fn is_regular(&self) -> bool {
        let operands = &self.node.operands;
        let is_own_step_regular = match self.node.head {
            Head::Arithmetic(IntOp::Multiply) => operands.iter().any(Formula::is_constant),
            Head::Arithmetic(IntOp::Divide | IntOp::Remainder | IntOp::ShiftLeft | IntOp::ShiftRight) => {
                operands[1].is_constant()
            }
            Head::Call(builtin) => matches!(builtin, Builtin::Abs | Builtin::Min | Builtin::Max),
            Head::Arithmetic(IntOp::Power) | Head::Special(_) | Head::OfList(..) => false,
            _ => true,
        };
        is_own_step_regular && operands.iter().all(Formula::is_regular)
    }

    pub fn uses(&self, variable: usize) -> bool {
        matches!(self.node.head, Head::Variable(own) if own == variable)
            || self.node.operands.iter().any(|operand| operand.uses(variable))
    }

    /// How often it sets two terms of one variable against each other, as `n / 2 % n` does. That hides a case, which a
    /// person would write out.
    pub fn tricks(&self) -> u32 {
        let is_trick = match (&self.node.head, &self.node.operands[..]) {
            (Head::Arithmetic(IntOp::Remainder) | Head::Call(_), [a, b]) => a.shares_variable(b),
            (Head::Compare(op), [a, b]) if !matches!(op, CompareOp::Equal | CompareOp::NotEqual) => {
                let is_residue = |own: &Formula| {
                    matches!(own.node.head, Head::Arithmetic(IntOp::Remainder)) && own.node.operands[1].is_constant()
                };
                (is_residue(a) || is_residue(b)) && a.shares_variable(b)
            }
            _ => false,
        };
        u32::from(is_trick) + self.node.operands.iter().map(Formula::tricks).max().unwrap_or(0)
    }

    fn shares_variable(&self, other: &Formula) -> bool {
        matches!(self.node.head, Head::Variable(own) if other.uses(own))
            || self.node.operands.iter().any(|operand| operand.shares_variable(other))
    }

    pub fn op(&self, op: IntOp, right: impl Into<Formula>) -> Formula {
        Formula::new(Head::Arithmetic(op), vec![self.clone(), right.into()], 2)
    }

    pub fn call(builtin: Builtin, operands: &[Formula]) -> Formula {
        Formula::new(Head::Call(builtin), operands.to_vec(), 3)
    }

    pub fn apply(&self, builtin: Builtin) -> Formula {
        Formula::call(builtin, std::slice::from_ref(self))
    }

    pub fn compare(&self, op: CompareOp, right: impl Into<Formula>) -> Formula {
        Formula::new(Head::Compare(op), vec![self.clone(), right.into()], 1)
    }

    pub fn is_not_zero(&self) -> Formula {
        match (&self.node.head, &self.node.operands[..]) {
            (Head::Arithmetic(IntOp::Xor), [a, b]) if !matches!(a.node.head, Head::Arithmetic(IntOp::Xor)) => {
                a.compare(CompareOp::NotEqual, b).costing(self.cost)
            }
            (Head::If, [condition, yes, no]) if matches!(yes.node.head, Head::Int(0)) => {
                Formula::new(Head::And, vec![condition.not(), no.is_not_zero()], 0).costing(self.cost)
            }
            (Head::If, [condition, yes, no]) if matches!(no.node.head, Head::Int(0)) => {
                Formula::new(Head::And, vec![condition.clone(), yes.is_not_zero()], 0).costing(self.cost)
            }
            _ => self.compare(CompareOp::NotEqual, 0),
        }
    }

    pub fn plus(&self, offset: i64) -> Formula {
        let (base, old) = match (&self.node.head, &self.node.operands[..]) {
            (Head::Int(number), _) => return number.saturating_add(offset).into(),
            (Head::Arithmetic(op @ (IntOp::Add | IntOp::Subtract)), [base, right]) => match right.node.head {
                Head::Int(old) => (base, if *op == IntOp::Add { old } else { old.saturating_neg() }),
                _ => (self, 0),
            },
            _ => (self, 0),
        };
        let sum = match old.saturating_add(offset) {
            0 => base.clone(),
            total @ 1.. => base.op(IntOp::Add, total),
            total => base.op(IntOp::Subtract, total.saturating_neg()),
        };
        sum.costing(self.cost + if offset == 0 { 0 } else { 1 + 2 * bits(offset.saturating_abs()) })
    }

    /// `factor * self + offset`.
    pub fn affine(&self, factor: i64, offset: i64) -> Formula {
        match factor {
            0 => offset.into(),
            1 => self.plus(offset),
            2.. => Formula::from(factor).op(IntOp::Multiply, self).plus(offset),
            _ => Formula::from(offset).op(IntOp::Subtract, self.affine(factor.saturating_neg(), 0)),
        }
    }

    pub fn not(&self) -> Formula {
        let operands = &self.node.operands;
        let (head, operands) = match self.node.head {
            Head::Not => return operands[0].clone().costing(self.cost),
            Head::Bool(truth) => (Head::Bool(!truth), Vec::new()),
            Head::Compare(op) => (Head::Compare(op.negation()), operands.clone()),
            Head::And => (Head::Or, operands.iter().map(Formula::not).collect()),
            Head::Or => (Head::And, operands.iter().map(Formula::not).collect()),
            _ => (Head::Not, vec![self.clone()]),
        };
        Formula::new(head, operands, 0).costing(self.cost)
    }

    /// `if self then yes else no`, with `and` or `or` where that is shorter.
    pub fn choose(&self, yes: &Formula, no: &Formula) -> Formula {
        let (head, operands) = match (&yes.node.head, &no.node.head) {
            (Head::Bool(true), Head::Bool(false)) => return self.clone(),
            (Head::Bool(false), Head::Bool(true)) => return self.not(),
            (Head::Bool(true), _) => (Head::Or, vec![self.clone(), no.clone()]),
            (Head::Bool(false), _) => (Head::And, vec![self.not(), no.clone()]),
            (_, Head::Bool(true)) => (Head::Or, vec![self.not(), yes.clone()]),
            (_, Head::Bool(false)) => (Head::And, vec![self.clone(), yes.clone()]),
            _ => (Head::If, vec![self.clone(), yes.clone(), no.clone()]),
        };
        Formula::new(head, operands, 0).costing(self.cost + yes.cost + no.cost + 2)
    }

    /// Whether `operands` are one of `rows`.
    pub fn among(operands: &[Formula], mut rows: Vec<Vec<i64>>) -> Formula {
        rows.sort_unstable();
        if let ([operand], [row]) = (operands, &rows[..]) {
            return operand.compare(CompareOp::Equal, row[0]);
        }
        let cost = 1 + rows.iter().flatten().map(|&number| bits(number)).sum::<u32>();
        Formula::new(Head::Among(rows.into()), operands.to_vec(), cost)
    }

    pub fn table(indices: Vec<Formula>, sizes: Vec<usize>, entries: Vec<i64>) -> Formula {
        let cost = 2 + entries.iter().map(|&entry| bits(entry)).sum::<u32>();
        Formula::new(Head::Table(sizes, entries.into()), indices, cost)
    }

    /// This formula with `arguments` for its variables. Each is paid for once.
    pub fn of(&self, arguments: &[Formula]) -> Formula {
        let cost = self.cost + arguments.iter().map(|argument| argument.cost - 1).sum::<u32>();
        if let Head::Variable(index) = self.node.head {
            return arguments[index].clone().costing(cost);
        }
        let operands = self.node.operands.iter().map(|operand| operand.of(arguments)).collect();
        Formula::new(self.node.head.clone(), operands, 0).costing(cost)
    }

    /// `None` where the language would give an error.
    pub fn at(&self, point: &[i64]) -> Option<i64> {
        let operands = &self.node.operands;
        let operand = |index: usize| operands[index].at(point);
        match &self.node.head {
            Head::Int(number) => Some(*number),
            Head::Bool(truth) => Some((*truth).into()),
            Head::Variable(index) => Some(point[*index]),
            Head::Arithmetic(op) => match (operand(0)?, operand(1)?) {
                // Common here, and wording its error is slow.
                (_, 0) if matches!(op, IntOp::Divide | IntOp::Remainder) => None,
                (a, b) => ints::arithmetic(*op, a, b).ok(),
            },
            Head::Negative => operand(0)?.checked_neg(),
            Head::Call(Builtin::Int) => operand(0),
            Head::Call(Builtin::IsPrime) => Some(ints::is_prime(operand(0)?).into()),
            Head::Call(builtin) if operands.len() == 1 => ints::unary(*builtin, operand(0)?).ok(),
            Head::Call(builtin) => {
                (1..operands.len()).try_fold(operand(0)?, |a, index| ints::binary(*builtin, a, operand(index)?).ok())
            }
            Head::Special(special) => (special.value)(operand(0)?),
            Head::OfList(items, reduction) => reduction.of(&items.at(operands, point)?),
            Head::Itself => None,
            Head::Compare(op) => Some(op.holds(operand(0)?, operand(1)?).into()),
            Head::Among(rows) => {
                let row: Vec<i64> = (0..operands.len()).map(operand).collect::<Option<_>>()?;
                Some(rows.binary_search(&row).is_ok().into())
            }
            Head::Not => Some(operand(0)? ^ 1),
            Head::And => operand(0).and_then(|first| if first == 0 { Some(0) } else { operand(1) }),
            Head::Or => operand(0).and_then(|first| if first == 1 { Some(1) } else { operand(1) }),
            Head::If => operand(if operand(0)? == 1 { 1 } else { 2 }),
            Head::Pick => {
                let entries: Vec<i64> = (1..operands.len()).map(operand).collect::<Option<_>>()?;
                entries.get(usize::try_from(operand(0)?).ok()?).copied()
            }
            Head::Table(sizes, entries) => {
                let step = |place: usize, (axis, &size): (usize, &usize)| {
                    Some(place * size + usize::try_from(operand(axis)?).ok().filter(|&index| index < size)?)
                };
                sizes.iter().enumerate().try_fold(0, step).map(|place| entries[place])
            }
        }
    }
}
