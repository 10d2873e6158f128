//! The part of a rule that is the same for every heap. Running it supplies the constants of the rest.

use crate::analysis::{Linear, Unknown};
use crate::builtins::ints;
use crate::ir::{Builtin, Expr, Pattern};

/// An expression or a pattern, with the start of its frame. The frames of inlined calls follow the game's.
#[derive(Clone, Debug)]
pub struct InFrame<T>(pub T, pub usize);

#[derive(Clone, Debug)]
pub enum Step {
    For(InFrame<Pattern>, InFrame<Expr>),
    Count(InFrame<Pattern>, Box<Counting>),
    If(InFrame<Expr>),
    Let(InFrame<Pattern>, InFrame<Expr>),
    /// Sets the next constant to an int, or to 0 or 1 for a bool.
    Constant(InFrame<Expr>),
    /// A move sets this `param`, and must set it to what it is.
    Keeps(usize, InFrame<Expr>),
}

impl Step {
    /// Whether larger heaps have more bindings.
    pub fn rises(&self) -> bool {
        matches!(self, Step::Count(_, counting) if counting.rises())
    }
}

/// A binder over the ints, the primes or the Fibonacci numbers from `first` to `root(limit / divisor) + extra`.
/// The limit may rise with the heap. Sets the next constant to the least quotient that admits the item.
#[derive(Clone, Debug)]
pub struct Counting {
    pub sequence: Option<Builtin>,
    pub first: Linear,
    pub limit: Linear,
    pub divisor: i64,
    /// `isqrt` or `bit_length`.
    pub root: Option<Builtin>,
    pub extra: i64,
}

impl Counting {
    pub fn rises(&self) -> bool {
        !self.limit.is_constant()
    }

    /// The last item that this heap has.
    pub fn last(&self, heap: i64, constants: &[i64]) -> Option<i64> {
        let limit =
            self.limit.constant_part(constants) + i128::from(self.limit.factor(Unknown::Field(0))) * i128::from(heap);
        let limit = i64::try_from(limit.div_euclid(self.divisor.into())).ok()?;
        let last = match self.root {
            Some(_) if limit < 0 => return None,
            Some(builtin) => ints::unary(builtin, limit).ok()?,
            None => limit,
        };
        last.checked_add(self.extra)
    }

    pub fn threshold(&self, item: i64) -> Option<i64> {
        let reached = item.checked_sub(self.extra)?;
        match self.root {
            None => Some(reached),
            Some(_) if reached <= 0 => Some(0),
            Some(Builtin::Isqrt) => reached.checked_mul(reached),
            Some(_) => Some(1 << (reached - 1)),
        }
    }
}
