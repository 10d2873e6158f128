//! Ways to turn the search into searches over one variable.

use rustc_hash::FxHashMap;

use super::formula::{Formula, Head};
use super::samples::{Placed, Probe, Sample};
use super::search::{LATEST_EXCEPTION, Search};
use super::terms::Terms;
use super::vocabulary;
use crate::error::Result;
use crate::ir::{CompareOp, IntOp};

/// How many of the cheapest terms are tried as the one thing that the value depends on.
const TERMS_TRIED: usize = 1500;

/// How many of those that pass get a search of their own.
const TERMS_FOLLOWED: usize = 5;

const LARGEST_BASE: i64 = 100;

/// The value for each key, if the key settles it.
fn function<'a>(samples: impl Iterator<Item = &'a Placed>, key: impl Fn(&[i64]) -> Option<i64>) -> Option<Vec<Sample>> {
    let mut values = FxHashMap::default();
    for sample in samples {
        if *values.entry(key(&sample.point)?).or_insert(sample.value) != sample.value {
            return None;
        }
    }
    Some(values.into_iter().map(|(key, value)| Sample { point: vec![key], value }).collect())
}

impl Search<'_> {
    /// The value as a function of one term. A halving recurrence makes it a function of an odd part.
    pub fn try_dependence(&mut self, probe: &Probe, terms: &Terms) -> Result<()> {
        let typical = self.samples.typical();
        let mut followed = Vec::new();
        for (values, term) in terms.iter().take(TERMS_TRIED) {
            if followed.len() == TERMS_FOLLOWED || !self.would_improve(term.cost + 3) {
                break;
            }
            self.budget.spend(values.len() as u64)?;
            let mut settled = FxHashMap::default();
            if !values.iter().zip(&probe.values).all(|(&key, &value)| *settled.entry(key).or_insert(value) == value) {
                continue;
            }
            // A term that seldom repeats settles anything, and one that groups the points as another did adds little.
            if settled.len() + 4 > values.len() || followed.iter().filter(|&&keys| keys == settled.len()).count() == 2 {
                continue;
            }
            self.budget.spend(typical.len() as u64)?;
            let Some(samples) = function(typical.iter().copied(), |point| term.at(point)) else { continue };
            followed.push(settled.len());
            if let Some(outer) = self.search_within(samples, self.bound().saturating_sub(term.cost - 1))? {
                self.offer(outer.of(std::slice::from_ref(term)))?;
            }
        }
        Ok(())
    }

    /// For one variable: a truth value that changes at one leading digit in some base, as in games that multiply.
    pub fn try_leading_digits(&mut self) -> Result<()> {
        let (axis, typical) = (&self.samples.axes[0], self.samples.typical());
        let bases =
            (3..=LARGEST_BASE).take_while(|base| self.samples.is_truth && 2 * base.pow(3) <= axis[axis.len() - 1]);
        for (base, shift) in bases.flat_map(|base| [0, -1, 1].map(|shift| (base, shift))) {
            let digit = Formula::new(Head::LeadingDigit(base), vec![Formula::variable(0).plus(shift)], 8);
            let Some(digits) = function(typical.iter().copied(), |point| digit.at(point)) else { continue };
            self.budget.spend(typical.len() as u64)?;
            let Some(least) = digits.iter().min_by_key(|digit| &digit.point) else { continue };
            if let Some(bound) =
                digits.iter().filter(|digit| digit.value != least.value).map(|digit| digit.point[0]).min()
            {
                let below = digit.compare(CompareOp::Less, bound);
                self.offer(if least.value == 1 { below } else { below.not() })?;
            }
        }
        Ok(())
    }

    /// The value as the XOR or the sum of one function for each variable.
    pub fn try_separating(&mut self, op: IntOp) -> Result<()> {
        let undo = |a: i64, b: i64| if op == IntOp::Xor { a ^ b } else { a.wrapping_sub(b) };
        let typical = self.samples.typical();
        let Some(origin) = typical.iter().min_by_key(|sample| &sample.point) else { return Ok(()) };
        let count = origin.point.len();
        // What each variable adds to the value at the origin, when it alone changes.
        let mut changes = vec![FxHashMap::default(); count];
        for sample in &self.samples.all {
            for (variable, changes) in changes.iter_mut().enumerate() {
                if (0..count).all(|other| other == variable || sample.point[other] == origin.point[other]) {
                    changes.insert(sample.point[variable], undo(sample.value, origin.value));
                }
            }
        }
        let rest = |sample: &Placed| {
            let mut own = changes.iter().zip(&sample.point).map(|(changes, x)| changes.get(x));
            own.try_fold(sample.value, |rest, change| Some(undo(rest, *change?)))
        };
        if typical.iter().any(|sample| rest(sample).is_some_and(|rest| rest != origin.value)) {
            return Ok(());
        }
        let (mut pieces, mut constant) = (Vec::new(), origin.value);
        for (changes, variable) in changes.iter().zip(vocabulary::variables(count)) {
            let Some((_, &first)) = changes.iter().min() else { return Ok(()) };
            // A game's values mostly start at 0 or 1.
            let mut found = Vec::new();
            for offset in [first, undo(first, 1)] {
                let samples =
                    changes.iter().map(|(&x, &change)| Sample { point: vec![x], value: undo(change, offset) });
                found.extend(self.search_within(samples.collect(), self.bound())?.map(|piece| (piece, offset)));
            }
            let Some((piece, offset)) = found.into_iter().min_by_key(|found| found.0.cost) else { return Ok(()) };
            constant = undo(constant, undo(0, offset));
            if piece.is_constant() {
                constant = undo(constant, undo(0, piece.at(&[]).unwrap_or(0)));
            } else {
                pieces.push(piece.of(&[variable]));
            }
        }
        let Some(all) = pieces.into_iter().reduce(|all, piece| all.op(op, piece)) else { return Ok(()) };
        let all = if op == IntOp::Xor && constant != 0 { all.op(op, constant) } else { all.plus(constant) };
        self.offer_supported(all, LATEST_EXCEPTION)
    }
}
