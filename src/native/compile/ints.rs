//! Arithmetic. Each int carries the bounds that it is known to lie in, which fold constants and spare most checks.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{InstBuilder, Value as Word};

use super::Compiler;
use crate::eval::builtins::ints::arithmetic;
use crate::ir::{CompareOp, IntOp};
use crate::native::runtime::calls;

/// The least and the greatest that something can be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds(pub i64, pub i64);

impl Bounds {
    pub const ANY: Bounds = Bounds(i64::MIN, i64::MAX);
    /// Of the items of an empty collection.
    pub const NONE: Bounds = Bounds(i64::MAX, i64::MIN);
    pub const NATURAL: Bounds = Bounds(0, i64::MAX);
    pub const BOOL: Bounds = Bounds(0, 1);
    /// Of the length of something that is stored.
    pub const LENGTH: Bounds = Bounds(0, 1 << 40);

    pub fn hull(self, other: Bounds) -> Bounds {
        Bounds(self.0.min(other.0), self.1.max(other.1))
    }
}

/// An int, or a bool as 0 or 1.
#[derive(Clone, Copy, Debug)]
pub struct Int {
    pub word: Word,
    pub low: i64,
    pub high: i64,
}

impl Int {
    /// Empty bounds belong to code that is never reached, for which any will do.
    pub fn new(word: Word, Bounds(low, high): Bounds) -> Int {
        if low <= high { Int { word, low, high } } else { Int { word, low: 0, high: 1 } }
    }

    pub fn known(self) -> Option<i64> {
        (self.low == self.high).then_some(self.low)
    }

    pub fn bounds(self) -> Bounds {
        Bounds(self.low, self.high)
    }

    /// After a check has shown that it lies in `bounds`.
    pub fn within(self, bounds: Bounds) -> Int {
        Int::new(self.word, Bounds(self.low.max(bounds.0), self.high.min(bounds.1)))
    }

    fn contains(self, number: i64) -> bool {
        (self.low..=self.high).contains(&number)
    }
}

/// The bounds of `combine` at the corners, cut down to what an int can be, and whether nothing was cut.
fn corners(a: Int, b: Int, combine: impl Fn(i128, i128) -> i128) -> (Bounds, bool) {
    let all =
        [(a.low, b.low), (a.low, b.high), (a.high, b.low), (a.high, b.high)].map(|(x, y)| combine(x.into(), y.into()));
    let (low, high) = (all.into_iter().fold(i128::MAX, i128::min), all.into_iter().fold(i128::MIN, i128::max));
    let cut = |bound: i128| bound.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
    (Bounds(cut(low), cut(high)), i64::try_from(low).and(i64::try_from(high)).is_ok())
}

impl Compiler<'_> {
    pub fn constant(&mut self, number: i64) -> Int {
        Int { word: self.word(number), low: number, high: number }
    }

    pub fn add(&mut self, a: Int, b: Int) -> Int {
        self.arithmetic(IntOp::Add, a, b)
    }

    pub fn subtract(&mut self, a: Int, b: Int) -> Int {
        self.arithmetic(IntOp::Subtract, a, b)
    }

    pub fn multiply(&mut self, a: Int, b: Int) -> Int {
        self.arithmetic(IntOp::Multiply, a, b)
    }

    pub fn with_constant(&mut self, op: IntOp, a: Int, b: i64) -> Int {
        let b = self.constant(b);
        self.arithmetic(op, a, b)
    }

    pub fn arithmetic(&mut self, op: IntOp, a: Int, b: Int) -> Int {
        use IntOp::*;
        match (op, a.known(), b.known()) {
            (_, Some(a), Some(b)) if let Ok(folded) = arithmetic(op, a, b) => self.constant(folded),
            (Add | Subtract | Or | Xor | ShiftLeft | ShiftRight, _, Some(0))
            | (Multiply | Divide | Power, _, Some(1)) => a,
            (Add | Or | Xor, Some(0), _) | (Multiply, Some(1), _) => b,
            (Multiply | And, Some(0), _) | (Multiply | And, _, Some(0)) => self.constant(0),
            (Add | Subtract | Multiply, ..) => self.ring(op, a, b),
            (Divide | Remainder, ..) => self.divide(op, a, b),
            (Power, _, Some(exponent @ 2..=4)) => (1..exponent).fold(a, |power, _| self.multiply(power, a)),
            (Power, Some(2), _) => {
                let one = self.constant(1);
                self.shift(ShiftLeft, one, b)
            }
            (Power, ..) => self.checked_call(calls::power as *const (), &[a, b], Bounds::ANY),
            (ShiftLeft | ShiftRight, ..) => self.shift(op, a, b),
            (And, ..) => {
                let high = [a, b].iter().filter(|side| side.low >= 0).map(|side| side.high).min();
                Int::new(self.ins().band(a.word, b.word), high.map_or(Bounds::ANY, |high| Bounds(0, high)))
            }
            (Or | Xor, ..) => {
                let word = if op == Or { self.ins().bor(a.word, b.word) } else { self.ins().bxor(a.word, b.word) };
                let ones = u64::MAX.unbounded_shr((a.high | b.high).leading_zeros()) as i64;
                Int::new(word, if a.low >= 0 && b.low >= 0 { Bounds(0, ones) } else { Bounds::ANY })
            }
        }
    }

    fn ring(&mut self, op: IntOp, a: Int, b: Int) -> Int {
        let (bounds, fits) = corners(a, b, |x, y| match op {
            IntOp::Add => x + y,
            IntOp::Subtract => x - y,
            _ => x * y,
        });
        let (x, y, ins) = (a.word, b.word, self.ins());
        let (word, overflow) = match op {
            IntOp::Add if fits => return Int::new(ins.iadd(x, y), bounds),
            IntOp::Subtract if fits => return Int::new(ins.isub(x, y), bounds),
            _ if fits => return Int::new(ins.imul(x, y), bounds),
            IntOp::Add => ins.sadd_overflow(x, y),
            IntOp::Subtract => ins.ssub_overflow(x, y),
            _ => ins.smul_overflow(x, y),
        };
        let fault = self.fault_block();
        self.jump_if(overflow, fault);
        Int::new(word, bounds)
    }

    /// Rounds down. The processor's division traps on zero and on overflow, so neither may reach it.
    fn divide(&mut self, op: IntOp, a: Int, b: Int) -> Int {
        let quotient = op == IntOp::Divide;
        if let Some(power) = b.known().filter(|&power| power > 0 && power.count_ones() == 1) {
            return match quotient {
                true => self.with_constant(IntOp::ShiftRight, a, power.ilog2().into()),
                false => self.with_constant(IntOp::And, a, power - 1),
            };
        }
        let nonzero = self.compare_with(CompareOp::NotEqual, b, 0);
        self.fault_unless(nonzero);
        if a.low == i64::MIN && b.contains(-1) {
            let safe = self.compare_with(CompareOp::NotEqual, a, i64::MIN);
            self.fault_unless(safe);
        }
        let bounds = match (b.low >= 0, quotient) {
            (true, true) => corners(a, b.within(Bounds(1, i64::MAX)), |x, y| x.div_euclid(y.max(1))).0,
            (true, false) => Bounds(0, if a.low >= 0 { a.high.min(b.high - 1) } else { b.high - 1 }),
            (false, _) => Bounds::ANY,
        };
        if a.low >= 0 && b.low >= 0 {
            let narrow = a.high.max(b.high) <= u32::MAX.into();
            let [x, y] = [a.word, b.word].map(|word| if narrow { self.ins().ireduce(I32, word) } else { word });
            let result = if quotient { self.ins().udiv(x, y) } else { self.ins().urem(x, y) };
            return Int::new(if narrow { self.ins().uextend(I64, result) } else { result }, bounds);
        }
        let truncated = self.ins().sdiv(a.word, b.word);
        let whole = self.ins().imul(truncated, b.word);
        let rest = self.ins().isub(a.word, whole);
        // All ones where the rest is not zero and differs in sign from the divisor.
        let mut wrong = self.ins().sshr_imm_u(rest, 63);
        if b.low < 0 {
            let signs = self.ins().bxor(rest, b.word);
            let differ = self.ins().sshr_imm_u(signs, 63);
            wrong = self.ins().select(rest, differ, rest);
        }
        let correction = if quotient { wrong } else { self.ins().band(wrong, b.word) };
        Int::new(self.ins().iadd(if quotient { truncated } else { rest }, correction), bounds)
    }

    fn shift(&mut self, op: IntOp, a: Int, b: Int) -> Int {
        let limit = self.constant(64);
        let valid = self.is_index(b, limit);
        self.fault_unless(valid);
        let b = b.within(Bounds(0, 63));
        if op == IntOp::ShiftRight {
            return Int::new(self.ins().sshr(a.word, b.word), corners(a, b, |x, y| x >> y).0);
        }
        let (bounds, fits) = corners(a, b, |x, y| x << y);
        let word = self.ins().ishl(a.word, b.word);
        if !fits {
            let (back, fault) = (self.ins().sshr(word, b.word), self.fault_block());
            self.jump_when(back, IntCC::NotEqual, a.word, fault);
        }
        Int::new(word, bounds)
    }

    /// Calls a function that gives `calls::FAILED` in place of an error.
    pub fn checked_call(&mut self, function: *const (), arguments: &[Int], bounds: Bounds) -> Int {
        let word = self.call(function, &arguments.iter().map(|argument| argument.word).collect::<Vec<_>>());
        let (failed, fault) = (self.word(calls::FAILED), self.fault_block());
        self.jump_when(word, IntCC::Equal, failed, fault);
        Int::new(word, bounds)
    }

    pub fn flag(&mut self, relation: IntCC, a: Word, b: Word) -> Int {
        let truth = self.ins().icmp(relation, a, b);
        Int::new(self.ins().uextend(I64, truth), Bounds::BOOL)
    }

    pub fn compare_ints(&mut self, op: CompareOp, a: Int, b: Int) -> Int {
        let (apart, same) =
            (a.high < b.low || b.high < a.low, a.word == b.word || a.known().is_some_and(|_| a.bounds() == b.bounds()));
        let (relation, always, never) = match op {
            CompareOp::Equal => (IntCC::Equal, same, apart),
            CompareOp::NotEqual => (IntCC::NotEqual, apart, same),
            CompareOp::Less => (IntCC::SignedLessThan, a.high < b.low, a.low >= b.high),
            CompareOp::LessEqual => (IntCC::SignedLessThanOrEqual, a.high <= b.low, a.low > b.high),
            CompareOp::Greater => return self.compare_ints(CompareOp::Less, b, a),
            CompareOp::GreaterEqual => return self.compare_ints(CompareOp::LessEqual, b, a),
            CompareOp::In | CompareOp::NotIn => unreachable!("an int holds nothing"),
        };
        if always || never { self.constant(always.into()) } else { self.flag(relation, a.word, b.word) }
    }

    pub fn compare_with(&mut self, op: CompareOp, a: Int, b: i64) -> Int {
        let b = self.constant(b);
        self.compare_ints(op, a, b)
    }

    /// Whether `0 <= index < length`, where the length is not negative.
    pub fn is_index(&mut self, index: Int, length: Int) -> Int {
        if index.low >= 0 {
            return self.compare_ints(CompareOp::Less, index, length);
        }
        self.flag(IntCC::UnsignedLessThan, index.word, length.word)
    }

    pub fn not(&mut self, truth: Int) -> Int {
        self.compare_with(CompareOp::Equal, truth, 0)
    }

    pub fn both(&mut self, a: Int, b: Int) -> Int {
        match (a.known(), b.known()) {
            (Some(1), _) => b,
            (_, Some(1)) => a,
            _ => self.arithmetic(IntOp::And, a, b),
        }
    }

    pub fn select(&mut self, truth: Int, yes: Int, no: Int) -> Int {
        match truth.known() {
            Some(known) => [no, yes][usize::from(known != 0)],
            None => Int::new(self.ins().select(truth.word, yes.word, no.word), yes.bounds().hull(no.bounds())),
        }
    }

    pub fn min(&mut self, a: Int, b: Int) -> Int {
        match () {
            _ if a.high <= b.low => a,
            _ if b.high <= a.low => b,
            _ => Int::new(self.ins().smin(a.word, b.word), Bounds(a.low.min(b.low), a.high.min(b.high))),
        }
    }

    pub fn max(&mut self, a: Int, b: Int) -> Int {
        match () {
            _ if a.high <= b.low => b,
            _ if b.high <= a.low => a,
            _ => Int::new(self.ins().smax(a.word, b.word), Bounds(a.low.max(b.low), a.high.max(b.high))),
        }
    }

    pub fn abs(&mut self, a: Int) -> Int {
        if a.low >= 0 {
            return a;
        }
        let zero = self.constant(0);
        let negated = self.subtract(zero, a);
        self.max(a, negated).within(Bounds::NATURAL)
    }
}
