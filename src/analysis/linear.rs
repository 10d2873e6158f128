//! Sums of multiples of unknowns, and systems of inequalities between them.

use std::ops::{Add, Sub};

use smallvec::SmallVec;

use crate::builtins::ints::gcd;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unknown {
    /// A field of the position that is moved from.
    Field(usize),
    Binder(usize),
    /// A field of a part that the move leaves, counted across the parts.
    Piece(usize),
    /// The counters that the move takes.
    Taken,
    /// An int that is the same in every position, but is known only once the `param`s are.
    Constant(usize),
    /// An int of which only some facts are known.
    Opaque(usize),
}

/// `+` and `-` are exact on a few forms that are [small](Linear::is_small).
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Linear {
    /// Ascending, and none with the factor 0.
    pub terms: SmallVec<[(Unknown, i64); 3]>,
    pub offset: i128,
}

impl From<i64> for Linear {
    fn from(offset: i64) -> Linear {
        Linear { terms: SmallVec::new(), offset: offset.into() }
    }
}

impl From<Unknown> for Linear {
    fn from(unknown: Unknown) -> Linear {
        Linear { terms: smallvec::smallvec![(unknown, 1)], offset: 0 }
    }
}

impl From<&Linear> for Linear {
    fn from(linear: &Linear) -> Linear {
        linear.clone()
    }
}

impl<T: Into<Linear>> Add<T> for Linear {
    type Output = Linear;

    fn add(mut self, other: T) -> Linear {
        let other = other.into();
        for (unknown, factor) in other.terms {
            match self.terms.binary_search_by_key(&unknown, |term| term.0) {
                Ok(index) => self.terms[index].1 += factor,
                Err(index) => self.terms.insert(index, (unknown, factor)),
            }
        }
        self.terms.retain(|term| term.1 != 0);
        self.offset += other.offset;
        self
    }
}

impl<T: Into<Linear>> Sub<T> for Linear {
    type Output = Linear;

    fn sub(self, other: T) -> Linear {
        self.add(other.into().negated())
    }
}

impl<T: Into<Linear>> Add<T> for &Linear {
    type Output = Linear;

    fn add(self, other: T) -> Linear {
        self.clone() + other
    }
}

impl<T: Into<Linear>> Sub<T> for &Linear {
    type Output = Linear;

    fn sub(self, other: T) -> Linear {
        self.clone() - other
    }
}

impl Linear {
    pub fn factor(&self, unknown: Unknown) -> i64 {
        self.terms.iter().find(|term| term.0 == unknown).map_or(0, |term| term.1)
    }

    pub fn literal(&self) -> Option<i64> {
        self.offset.try_into().ok().filter(|_| self.terms.is_empty())
    }

    /// Whether it is made of constants alone.
    pub fn is_constant(&self) -> bool {
        self.terms.iter().all(|term| matches!(term.0, Unknown::Constant(_)))
    }

    /// The value with the given constants, and with 0 for every other unknown.
    #[inline]
    pub fn constant_part(&self, constants: &[i64]) -> i128 {
        let term = |&(unknown, factor): &(Unknown, i64)| match unknown {
            Unknown::Constant(index) => i128::from(factor) * i128::from(constants[index]),
            _ => 0,
        };
        self.terms.iter().map(term).sum::<i128>() + self.offset
    }

    /// Uses `zero == 0`, in which `unknown` has the factor 1 or -1, to get rid of `unknown`.
    pub fn substitute(&mut self, unknown: Unknown, zero: &Linear) -> Option<()> {
        *self = zero.times(-self.factor(unknown) * zero.factor(unknown))? + &*self;
        Some(())
    }

    /// Small enough that its value at any ints fits 128 bits with room to spare.
    pub fn is_small(&self) -> bool {
        self.offset.unsigned_abs() < 1 << 96 && self.terms.iter().all(|term| term.1.unsigned_abs() <= 1 << 32)
    }

    pub fn negated(mut self) -> Linear {
        self.terms.iter_mut().for_each(|term| term.1 = -term.1);
        Linear { offset: -self.offset, ..self }
    }

    /// None unless the product is small.
    pub fn times(&self, factor: i64) -> Option<Linear> {
        let terms = self.terms.iter().filter(|_| factor != 0).map(|term| Some((term.0, term.1.checked_mul(factor)?)));
        Some(Linear { terms: terms.collect::<Option<_>>()?, offset: self.offset.checked_mul(factor.into())? })
            .filter(Linear::is_small)
    }

    /// Divides `self >= 0` by the factors' common divisor, which rules out solutions that are not whole.
    fn tighten(&mut self) {
        let divisor = self.terms.iter().fold(0, |common, term| gcd(common, term.1.unsigned_abs())) as i64;
        if divisor > 1 {
            self.terms.iter_mut().for_each(|term| term.1 /= divisor);
            self.offset = self.offset.div_euclid(divisor.into());
        }
    }
}

/// Inequalities that all hold: each member is at least 0.
#[derive(Clone, Debug, Default)]
pub struct System(pub Vec<Linear>);

const MOST_INEQUALITIES: usize = 128;

impl System {
    pub fn and(&self, other: &System) -> System {
        System([&self.0[..], &other.0].concat())
    }

    pub fn require_zero(&mut self, linear: Linear) {
        self.0.extend([linear.clone().negated(), linear]);
    }

    /// True only if whatever satisfies this system satisfies `other`.
    pub fn implies(&self, other: &System) -> bool {
        other.0.iter().all(|member| self.and(&System(vec![(member + 1).negated()])).is_impossible())
    }

    /// Fourier-Motzkin: keeps what must hold for some `unknown` to fit. Says whether an int is then sure to fit.
    /// None if the system grows too large.
    pub fn eliminate(&mut self, unknown: Unknown) -> Option<bool> {
        let bounds: Vec<_> = self.0.extract_if(.., |member| member.factor(unknown) != 0).collect();
        let mut exact = true;
        for lower in bounds.iter().filter(|bound| bound.factor(unknown) > 0) {
            for upper in bounds.iter().filter(|bound| bound.factor(unknown) < 0) {
                let (up, down) = (lower.factor(unknown), -upper.factor(unknown));
                exact &= up == 1 || down == 1;
                self.0.push(lower.times(down)? + upper.times(up)?);
            }
        }
        self.tidy();
        (self.0.len() <= MOST_INEQUALITIES).then_some(exact)
    }

    /// Drops the members that always hold, and those that one other member implies.
    pub fn tidy(&mut self) {
        self.0.retain(|member| !member.terms.is_empty() || member.offset < 0);
        self.0.sort_unstable();
        self.0.dedup_by(|weaker, kept| weaker.terms == kept.terms);
    }

    /// True only if no ints satisfy the system.
    pub fn is_impossible(&self) -> bool {
        let mut system = self.clone();
        loop {
            if system.0.iter().any(|member| member.terms.is_empty() && member.offset < 0) {
                return true;
            }
            system.0.iter_mut().for_each(Linear::tighten);
            // The last unknowns are defined from the first, and so are in the fewest members.
            let last = system.0.iter().filter_map(|member| member.terms.last()).map(|term| term.0).max();
            if last.and_then(|unknown| system.eliminate(unknown)).is_none() {
                return false;
            }
        }
    }
}
