//! Ints that depend on the tracks, and arithmetic on them. They have no bounds, and `/` and `%` round down.

use std::rc::Rc;

use super::automaton::Track;
use super::digits::Numeration;
use super::members::Point;
use super::sets::{Set, Sets};
use crate::analysis::{Linear, Unknown};
use crate::error::{Error, Result};
use crate::ir::{CompareOp, IntOp};

/// Linear on each of some disjoint sets, and undefined elsewhere.
#[derive(Clone, Debug, Default)]
pub struct Term {
    pieces: Vec<(Set, Linear)>,
    /// Tracks for results on the way, such as a quotient. The sets determine them from the others.
    hidden: Vec<Track>,
}

impl Term {
    fn linear(&self) -> Option<&Linear> {
        let [(set, linear)] = &self.pieces[..] else { return None };
        set.is_everything().then_some(linear)
    }

    pub fn as_constant(&self) -> Option<i128> {
        self.linear().filter(|linear| linear.terms.is_empty()).map(|linear| linear.offset)
    }

    /// The track whose number it plainly is.
    pub fn as_track(&self) -> Option<Track> {
        let linear = self.linear().filter(|linear| linear.offset == 0)?;
        if let [(track, 1)] = terms_of(linear)[..] { Some(track) } else { None }
    }

    /// Whether its form shows that it is never negative.
    pub fn is_natural(&self) -> bool {
        self.pieces.iter().all(|piece| is_natural(&piece.1))
    }
}

/// The tracks that these terms are, if they are ascending.
fn ascending_tracks(terms: &[Term]) -> Option<Vec<Track>> {
    terms.iter().map(Term::as_track).collect::<Option<Vec<_>>>().filter(|tracks| tracks.is_sorted_by(|a, b| a < b))
}

fn is_natural(linear: &Linear) -> bool {
    linear.offset >= 0 && linear.terms.iter().all(|term| term.1 > 0)
}

fn of_track(track: Track) -> Linear {
    Unknown::Opaque(track).into()
}

fn of_number(offset: i128) -> Linear {
    Linear { offset, ..Linear::default() }
}

fn terms_of(linear: &Linear) -> Vec<(Track, i64)> {
    let track = |unknown| if let Unknown::Opaque(track) = unknown { track } else { unreachable!("it is a track") };
    linear.terms.iter().map(|&(unknown, factor)| (track(unknown), factor)).collect()
}

fn small(linear: Option<Linear>) -> Result<Linear> {
    linear.filter(Linear::is_small).ok_or_else(|| Error::limit("a constant passes 2^96, or a factor passes 2^32"))
}

fn times(linear: &Linear, factor: i128) -> Result<Linear> {
    small(match linear.terms.is_empty() {
        true => linear.offset.checked_mul(factor).map(of_number),
        false => i64::try_from(factor).ok().and_then(|factor| linear.times(factor)),
    })
}

impl Sets<'_> {
    fn total(&self, linear: Linear) -> Term {
        Term { pieces: vec![(self.truth(true), linear)], hidden: Vec::new() }
    }

    /// A number below 2^96 in size.
    pub fn number(&self, number: impl Into<i128>) -> Term {
        self.total(of_number(number.into()))
    }

    pub fn track(&self, track: Track) -> Term {
        self.total(of_track(track))
    }

    /// The number on `track` that makes a member of `graph`, of which there must be at most one.
    pub fn function(&self, graph: Set, track: Track) -> Term {
        Term { pieces: vec![(graph, of_track(track))], hidden: vec![track] }
    }

    fn is_zero(&self, linear: &Linear) -> Result<Set> {
        self.linear(&terms_of(linear), linear.offset, true)
    }

    fn is_at_least_zero(&self, linear: &Linear) -> Result<Set> {
        self.linear(&terms_of(linear), linear.offset, false)
    }

    /// Joins the pieces that have the same form, and drops the hidden tracks that none needs.
    fn term(&self, pieces: Vec<(Set, Linear)>, mut hidden: Vec<Track>) -> Result<Term> {
        hidden.sort_unstable();
        hidden.dedup();
        let mut joined: Vec<(Set, Linear)> = Vec::new();
        for (set, linear) in pieces.into_iter().filter(|piece| !piece.0.is_empty()) {
            self.budget.spend(joined.len() as u64)?;
            let linear = small(Some(linear))?;
            let unused = hidden.iter().filter(|&&track| linear.factor(Unknown::Opaque(track)) == 0);
            let set = self.exists(&unused.copied().collect::<Vec<_>>(), &set)?;
            match joined.iter_mut().find(|piece| piece.1 == linear) {
                Some(piece) => piece.0 = self.or(&piece.0, &set)?,
                None => joined.push((set, linear)),
            }
        }
        hidden.retain(|&track| joined.iter().any(|piece| piece.1.factor(Unknown::Opaque(track)) != 0));
        Ok(Term { pieces: joined, hidden })
    }

    /// Each term on its set. The sets are disjoint.
    pub fn cases(&self, cases: impl IntoIterator<Item = (Set, Term)>) -> Result<Term> {
        let (mut pieces, mut hidden) = (Vec::new(), Vec::new());
        for (case, term) in cases {
            for (set, linear) in term.pieces {
                pieces.push((self.and(&case, &set)?, linear));
            }
            hidden.extend(term.hidden);
        }
        self.term(pieces, hidden)
    }

    pub fn choose(&self, condition: &Set, yes: &Term, no: &Term) -> Result<Term> {
        self.cases([(condition.clone(), yes.clone()), (self.not(condition)?, no.clone())])
    }

    /// Applies `op` to each pair of pieces that meet.
    fn pairwise(&self, a: &Term, b: &Term, op: impl Fn(&Linear, &Linear) -> Result<Term>) -> Result<Term> {
        let mut cases = Vec::new();
        for ((set_a, linear_a), (set_b, linear_b)) in a.pieces.iter().flat_map(|a| b.pieces.iter().map(move |b| (a, b)))
        {
            let both = self.and(set_a, set_b)?;
            if !both.is_empty() {
                let mut result = op(linear_a, linear_b)?;
                result.hidden.extend(a.hidden.iter().chain(&b.hidden));
                cases.push((both, result));
            }
        }
        self.cases(cases)
    }

    pub fn add(&self, a: &Term, b: &Term) -> Result<Term> {
        self.pairwise(a, b, |a, b| Ok(self.total(a + b)))
    }

    pub fn subtract(&self, a: &Term, b: &Term) -> Result<Term> {
        self.pairwise(a, b, |a, b| Ok(self.total(a - b)))
    }

    pub fn scale(&self, term: &Term, factor: i128) -> Result<Term> {
        self.pairwise(term, &self.number(0), |linear, _| Ok(self.total(times(linear, factor)?)))
    }

    /// `op` is neither `in` nor `not in`.
    pub fn compare(&self, a: &Term, op: CompareOp, b: &Term) -> Result<Set> {
        let difference = self.subtract(a, b)?;
        self.any(difference.pieces.iter().map(|(set, linear)| {
            let holds = match op {
                CompareOp::Equal => self.is_zero(linear)?,
                CompareOp::NotEqual => self.not(&self.is_zero(linear)?)?,
                CompareOp::Less => self.is_at_least_zero(&(linear + 1).negated())?,
                CompareOp::LessEqual => self.is_at_least_zero(&linear.clone().negated())?,
                CompareOp::Greater => self.is_at_least_zero(&(linear - 1))?,
                CompareOp::GreaterEqual => self.is_at_least_zero(linear)?,
                CompareOp::In | CompareOp::NotIn => unreachable!("an int holds nothing"),
            };
            self.exists(&difference.hidden, &self.and(set, &holds)?)
        }))
    }

    /// Where the track holds the term's value.
    pub fn holds(&self, track: Track, term: &Term) -> Result<Set> {
        self.compare(&self.track(track), CompareOp::Equal, term)
    }

    pub fn min(&self, a: &Term, b: &Term) -> Result<Term> {
        self.choose(&self.compare(a, CompareOp::LessEqual, b)?, a, b)
    }

    pub fn max(&self, a: &Term, b: &Term) -> Result<Term> {
        self.choose(&self.compare(a, CompareOp::LessEqual, b)?, b, a)
    }

    /// The quotient and the remainder for a divisor that is not 0.
    pub fn divide(&self, term: &Term, divisor: i128) -> Result<[Term; 2]> {
        if divisor < 0 {
            let [quotient, rest] = self.divide(&self.scale(term, -1)?, -divisor)?;
            return Ok([quotient, self.scale(&rest, -1)?]);
        }
        let [size, rest] = [self.fresh_track(), self.fresh_track()];
        let mut results = [Vec::new(), Vec::new()];
        for (set, linear) in &term.pieces {
            // Whole multiples of the divisor come out of the constant, which keeps the automata small.
            let (whole, part) = (of_number(linear.offset.div_euclid(divisor)), linear.offset.rem_euclid(divisor));
            let linear = Linear { offset: part, ..linear.clone() };
            if linear.terms.is_empty() {
                results[0].push((set.clone(), whole));
                results[1].push((set.clone(), linear));
                continue;
            }
            let is_rest = self.and(set, &self.is_at_least_zero(&(of_number(divisor - 1) - of_track(rest)))?)?;
            // A track holds only a size, so a negative quotient is a piece of its own.
            for quotient in [of_track(size), (of_track(size) + 1).negated()] {
                let divides =
                    self.and(&is_rest, &self.is_zero(&(times(&quotient, divisor)? + of_track(rest) - &linear))?)?;
                results[0].push((divides.clone(), quotient + &whole));
                results[1].push((divides, of_track(rest)));
            }
        }
        let hidden = [&term.hidden[..], &[size, rest]].concat();
        let [quotient, rest] = results.map(|pieces| self.term(pieces, hidden.clone()));
        Ok([quotient?, rest?])
    }

    /// `&`, `|` or `^` in two's complement. Except in binary, the terms must have few values.
    pub fn bitwise(&self, op: IntOp, a: &Term, b: &Term) -> Result<Term> {
        let apply = |a: i128, b: i128| match op {
            IntOp::And => a & b,
            IntOp::Or => a | b,
            _ => a ^ b,
        };
        self.pairwise(a, b, |a, b| {
            if a.terms.is_empty() && b.terms.is_empty() {
                return Ok(self.number(apply(a.offset, b.offset)));
            }
            if self.numeration != Numeration::Binary {
                return Err(Error::limit("bit operators need binary digits"));
            }
            // A negative x is written as the digits of -1 - x, each to be flipped.
            let flipped = |linear: &Linear, flip| if flip == 0 { linear.clone() } else { (linear + 1).negated() };
            let (tracks, mut pieces) = ([(); 3].map(|()| self.fresh_track()), Vec::new());
            for (flip_a, flip_b) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
                let operands = [(tracks[0], flipped(a, flip_a)), (tracks[1], flipped(b, flip_b))];
                let flip = apply(flip_a, flip_b);
                let mut set = self.table(&tracks, &[1, 0], |state, letter| {
                    let bit = |place: u8| (letter >> place & 1) as i128;
                    usize::from(state == 1 || apply(bit(0) ^ flip_a, bit(1) ^ flip_b) != bit(2) ^ flip)
                })?;
                for (track, operand) in operands {
                    set = self.exists(&[track], &self.and(&set, &self.is_zero(&(operand - of_track(track)))?)?)?;
                }
                pieces.push((set, flipped(&of_track(tracks[2]), flip)));
            }
            self.term(pieces, vec![tracks[2]])
        })
    }

    /// The automaton's label where its tracks hold the terms, and 0 where one of those is negative. `tracks` lists
    /// them all, ascending.
    pub fn substitute(&self, set: &Set, tracks: &[Track], terms: &[Term]) -> Result<Set> {
        if let Some(own) = ascending_tracks(terms) {
            return Ok(Rc::new(set.renamed(tracks, &own)));
        }
        let fresh: Vec<Track> = tracks.iter().map(|_| self.fresh_track()).collect();
        let mut set = Rc::new(set.renamed(tracks, &fresh));
        for (&track, term) in fresh.iter().zip(terms) {
            set = self.exists(&[track], &self.and(&set, &self.holds(track, term)?)?)?;
        }
        Ok(set)
    }

    /// The tuples that the terms give on the set, written on these ascending tracks, which the set does not use.
    pub fn image(&self, set: &Set, terms: &[Term], tracks: &[Track]) -> Result<Set> {
        if let Some(own) = ascending_tracks(terms) {
            return Ok(Rc::new(self.onto(&own, set)?.renamed(&own, tracks)));
        }
        let equations = tracks.iter().zip(terms).map(|(&track, term)| self.holds(track, term));
        self.onto(tracks, &self.all([Ok(set.clone())].into_iter().chain(equations))?)
    }

    /// The values that the term has within the set, ascending: of each sign, the `limit` that are nearest to 0.
    pub fn values(&self, term: &Term, within: &Set, limit: usize) -> Result<Vec<i128>> {
        let (track, mut values) = (self.fresh_track(), Vec::new());
        for (sign, offset) in [(1, 0), (-1, -1)].into_iter().take(if term.is_natural() { 1 } else { 2 }) {
            let size = self.add(&self.scale(term, sign)?, &self.number(offset))?;
            let sizes = self.values_on(track, &self.and(within, &self.holds(track, &size)?)?, limit)?;
            values.extend(sizes.into_iter().map(|size| (size - offset) * sign));
        }
        values.sort_unstable();
        Ok(values)
    }

    /// The least number, not below 0, that the term never passes within the set.
    pub fn upper_bound(&self, term: &Term, within: &Set) -> Result<Option<i128>> {
        let track = self.fresh_track();
        let values = self.onto(&[track], &self.and(within, &self.holds(track, term)?)?)?;
        let bound = self.fresh_track();
        let passed = self.and(&values, &self.compare(&self.track(track), CompareOp::Greater, &self.track(bound))?)?;
        Ok(self.values_on(bound, &self.not(&self.onto(&[bound], &passed)?)?, 1)?.pop())
    }

    /// The term's value at a point that gives all its tracks, if it has one.
    pub fn value_at(&self, term: &Term, point: &Point) -> Result<Option<i128>> {
        for (set, linear) in &term.pieces {
            let mut point = point.clone();
            if !term.hidden.is_empty() {
                let given = point.iter().filter(|own| set.tracks().contains(&own.0));
                let fixed =
                    self.all([Ok(set.clone())].into_iter().chain(given.map(|own| self.constant(own.0, own.1))))?;
                let Some(hidden) = self.first_member(&term.hidden, &fixed)? else { continue };
                point.extend(hidden);
            }
            if set.label_at(self.numeration, &point) != 0 {
                let number = |track| point.iter().find(|own| own.0 == track).map_or(0, |own| own.1);
                let mut terms = terms_of(linear).into_iter();
                return Ok(terms.try_fold(linear.offset, |sum, (track, factor)| {
                    sum.checked_add(number(track).checked_mul(factor.into())?)
                }));
            }
        }
        Ok(None)
    }
}
