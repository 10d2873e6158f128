//! Stretches of a binder's range, and ints that are linear in the binder over one.

use cranelift_codegen::ir::Block;

use super::ints::{Bounds, Int};
use super::linear::{Form, NOT_LINEAR};
use super::{Compiler, Emit};
use crate::ir::{CompareOp, Expr, IntOp, Slot};

/// Each fork may double the number of pieces.
const MAX_FORKS: usize = 4;

/// `base + slope * binder`
#[derive(Clone, Copy)]
pub struct Line {
    pub base: Int,
    pub slope: Int,
}

/// One way through the forks.
pub struct Piece<'p> {
    /// The binder, and the other names of the scope that depend on it.
    pub varying: Vec<(Slot, Form)>,
    pub first: Int,
    pub last: Int,
    /// Where to go if no value of the binder is left.
    pub empty: Block,
    pub choices: &'p mut Vec<bool>,
    pub choices_made: usize,
}

impl Piece<'_> {
    pub fn varies(&self, expr: &Expr) -> bool {
        expr.has_free_slot(&|slot| self.varying.iter().any(|bound| bound.0 == slot))
    }

    pub fn choose(&mut self) -> Emit<bool> {
        if self.choices_made == MAX_FORKS {
            return Err(NOT_LINEAR);
        }
        if self.choices_made == self.choices.len() {
            self.choices.push(false);
        }
        self.choices_made += 1;
        Ok(self.choices[self.choices_made - 1])
    }
}

pub fn negation(op: CompareOp) -> CompareOp {
    use CompareOp::*;
    let pairs = [(Equal, NotEqual), (Less, GreaterEqual), (Greater, LessEqual), (In, NotIn)];
    pairs.into_iter().find_map(|(a, b)| (op == a).then_some(b).or((op == b).then_some(a))).expect("each has one")
}

impl Compiler<'_> {
    pub fn level(&mut self, base: Int) -> Line {
        Line { base, slope: self.constant(0) }
    }

    pub fn at(&mut self, line: Line, binder: Int) -> Int {
        let scaled = self.multiply(line.slope, binder);
        self.add(line.base, scaled)
    }

    pub fn line_arithmetic(&mut self, piece: &Piece, op: IntOp, a: Line, b: Line) -> Emit<Line> {
        let (op, a, b) = match (op, a.slope.known() == Some(0), b.slope.known() == Some(0)) {
            (_, true, true) => return Ok(Line { base: self.arithmetic(op, a.base, b.base), ..a }),
            (IntOp::Add | IntOp::Subtract, ..) => (op, a, b),
            (IntOp::Multiply, true, _) => (op, b, Line { slope: a.base, ..a }),
            (IntOp::Multiply, _, true) => (op, a, Line { slope: b.base, ..b }),
            (IntOp::ShiftLeft, _, true) => {
                let one = self.constant(1);
                let factor = self.arithmetic(op, one, b.base);
                (IntOp::Multiply, a, Line { base: factor, slope: factor })
            }
            _ => return Err(NOT_LINEAR),
        };
        let line = Line { base: self.arithmetic(op, a.base, b.base), slope: self.arithmetic(op, a.slope, b.slope) };
        self.at(line, piece.first);
        self.at(line, piece.last);
        Ok(line)
    }

    /// The smaller and the larger.
    pub fn in_order(&mut self, piece: &mut Piece, a: Line, b: Line) -> Emit<[Line; 2]> {
        if a.slope.known().is_some() && a.slope.known() == b.slope.known() {
            return Ok([self.min(a.base, b.base), self.max(a.base, b.base)].map(|base| Line { base, ..a }));
        }
        let swaps = piece.choose()?;
        self.narrow(piece, if swaps { CompareOp::Greater } else { CompareOp::LessEqual }, a, b)?;
        Ok(if swaps { [b, a] } else { [a, b] })
    }

    /// Keeps the values of the binder for which the comparison holds.
    pub fn narrow(&mut self, piece: &mut Piece, op: CompareOp, a: Line, b: Line) -> Emit<()> {
        use CompareOp::*;
        match op {
            Greater => self.narrow(piece, Less, b, a),
            GreaterEqual => self.narrow(piece, LessEqual, b, a),
            Equal => [LessEqual, GreaterEqual].into_iter().try_for_each(|op| self.narrow(piece, op, a, b)),
            NotEqual => piece.choose().and_then(|less| self.narrow(piece, if less { Less } else { Greater }, a, b)),
            _ => {
                let (slope, gap) = (self.subtract(a.slope, b.slope), self.subtract(b.base, a.base));
                let room = self.with_constant(IntOp::Subtract, gap, (op == Less).into());
                self.at_most(piece, slope, room);
                Ok(())
            }
        }
    }

    /// Keeps the values for which `slope * binder <= room`.
    fn at_most(&mut self, piece: &mut Piece, slope: Int, room: Int) {
        let (zero, one) = (self.constant(0), self.constant(1));
        let is_small = |int: Int| int.low >= 0 && int.high <= i32::MAX.into();
        if slope.known().is_none() && is_small(slope) && is_small(piece.first) {
            // This often spares the division, and else makes it one of small naturals.
            let least = self.multiply(slope, piece.first);
            let has_room = self.compare_ints(CompareOp::LessEqual, least, room);
            self.require(has_room, true, piece.empty);
            let (rises, divisor) = (self.compare_ints(CompareOp::Greater, slope, zero), self.max(slope, one));
            let bound = self.arithmetic(IntOp::Divide, room.within(Bounds::NATURAL), divisor);
            let lowered = self.min(piece.last, bound);
            piece.last = self.select(rises, lowered, piece.last);
            return;
        }
        let (rises, falls) =
            (self.compare_ints(CompareOp::Greater, slope, zero), self.compare_ints(CompareOp::Less, slope, zero));
        let (level, lacks_room) =
            (self.compare_ints(CompareOp::Equal, slope, zero), self.compare_ints(CompareOp::Less, room, zero));
        let impossible = self.both(level, lacks_room);
        self.require(impossible, false, piece.empty);
        let size = self.abs(slope);
        let divisor = self.max(size, one);
        let bound = self.arithmetic(IntOp::Divide, room, divisor);
        if rises.known() != Some(0) {
            let lowered = self.min(piece.last, bound);
            piece.last = self.select(rises, lowered, piece.last);
        }
        if falls.known() != Some(0) {
            let least = self.subtract(zero, bound);
            let raised = self.max(piece.first, least);
            piece.first = self.select(falls, raised, piece.first);
        }
        self.require_values(piece);
    }

    pub fn require_values(&mut self, piece: &Piece) {
        let has_values = self.compare_ints(CompareOp::LessEqual, piece.first, piece.last);
        self.require(has_values, true, piece.empty);
    }
}
