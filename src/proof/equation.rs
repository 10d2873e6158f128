//! The checker. Where play ends, the outcomes are the only labels that follow from their options' labels, and the SG
//! values are the only numbers that are the mex of their options' numbers. So a candidate for which that holds at every
//! position is true, wherever it came from.

use std::rc::Rc;

use super::automata::{Label, Set, Sets};
use super::coordinates::VALUE;
use super::domain::Domain;
use super::model::{Move, Region};
use crate::error::Result;
use crate::ir::{CompareOp, Ending, IntOp};
use crate::value::Outcome;

/// What a candidate says of a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// Its label is the outcome's. No move may split.
    Outcomes { misere: bool },
    /// Its label is 1 more than the SG value, which is below 64. No `draw if` may hold.
    BoundedValues,
    /// It is a set, in which the SG value follows the position on the track [`VALUE`]. No `draw if` may hold.
    Values,
}

pub const fn label_of(outcome: Outcome) -> Label {
    outcome as Label + 1
}

const P: Label = label_of(Outcome::P);
const N: Label = label_of(Outcome::N);
const D: Label = label_of(Outcome::D);

impl Form {
    /// The positions that have such an answer.
    pub fn positions(self, domain: &Domain) -> &Region {
        if let Form::Outcomes { .. } = self { &domain.positions } else { &domain.valued }
    }
}

/// The positions at which the candidate does not follow from what it says of their options. It must say nothing outside
/// the form's positions.
pub fn failures(sets: &Sets, domain: &Domain, form: Form, candidate: &Region) -> Result<Region> {
    let checker = Checker { sets, domain, candidate };
    domain.model.region(|kind| {
        let differs = |expected: Set| sets.join(&expected, &candidate[kind], |a, b| (a == 0 || a != b).into());
        let wrong = match form {
            Form::Outcomes { misere } => differs(checker.outcomes(kind, misere)?)?,
            Form::BoundedValues => differs(checker.bounded_values(kind)?)?,
            Form::Values => checker.wrong_values(kind)?,
        };
        sets.and(&wrong, &form.positions(domain)[kind])
    })
}

/// The outcomes of the ended positions, and `others` elsewhere.
pub fn with_endings(sets: &Sets, ended: &[Set; 3], others: Set) -> Result<Set> {
    let endings = [(Ending::Lose, P), (Ending::Win, N), (Ending::Draw, D)].into_iter();
    endings.filter(|own| !ended[own.0 as usize].is_empty()).try_fold(others, |labels, (ending, label)| {
        sets.join(&labels, &ended[ending as usize], |other, holds| if holds == 1 { label } else { other })
    })
}

struct Checker<'a> {
    sets: &'a Sets<'a>,
    domain: &'a Domain,
    candidate: &'a Region,
}

impl Checker<'_> {
    /// The bitwise "or", over each position's moves, of a label on their targets.
    fn options(&self, kind: usize, of_targets: impl Fn(&Move) -> Result<Set>) -> Result<Set> {
        let moves = &self.domain.model.behaviours[kind].moves;
        self.sets.any(moves.iter().map(|played| played.any(self.sets, &of_targets(played)?)))
    }

    fn outcomes(&self, kind: usize, misere: bool) -> Result<Set> {
        const TO_P: Label = 1;
        const TO_D: Label = 2;
        let (sets, model) = (self.sets, &self.domain.model);
        let bits = model.region(|kind| {
            sets.map(&self.candidate[kind], |label| Label::from(label == P) * TO_P + Label::from(label == D) * TO_D)
        })?;
        let options = self.options(kind, |played| match &played.targets[..] {
            [target] => Ok(model.at_target(&bits, target)),
            [] if !misere => Ok(sets.truth(true)),
            _ => unreachable!("a game that splits needs SG values, and a misère position is kept whole"),
        })?;
        let is_stuck_and_wins = match misere {
            true => sets.not(&self.options(kind, |_| Ok(sets.truth(true)))?)?,
            false => sets.truth(false),
        };
        let outcome = |options| {
            if options & TO_P != 0 {
                N
            } else if options == TO_D {
                D
            } else {
                P
            }
        };
        with_endings(sets, &model.behaviours[kind].ended, sets.map(&sets.or(&options, &is_stuck_and_wins)?, outcome)?)
    }

    /// A move to a position with no value is left out, as the definition says. The label is 0 where the mex is 64.
    fn bounded_values(&self, kind: usize) -> Result<Set> {
        let (sets, model) = (self.sets, &self.domain.model);
        let options = self.options(kind, |played| {
            let mut parts = played.targets.iter().map(|target| model.at_target(self.candidate, target));
            let sum =
                parts.try_fold(sets.truth(true), |sum, part| sets.meet(&sum, &part, |a, b| ((a - 1) ^ (b - 1)) + 1))?;
            sets.map(&sum, |label| if (1..=64).contains(&label) { 1 << (label - 1) } else { 0 })
        })?;
        sets.map(&options, |values| (Label::from(values.trailing_ones()) + 1) % 65)
    }

    /// Where there is no value, or an option has the value, or no option has some smaller one.
    fn wrong_values(&self, kind: usize) -> Result<Set> {
        let (sets, model, own) = (self.sets, &self.domain.model, &self.candidate[kind]);
        let options = self.options(kind, |played| match &played.targets[..] {
            [target] => Ok(model.at_target(self.candidate, target)),
            targets => {
                let mut sum = sets.number(0);
                for target in targets {
                    let track = sets.fresh_track();
                    let graph = Rc::new(model.at_target(self.candidate, target).renamed(&[VALUE], &[track]));
                    sum = sets.bitwise(IntOp::Xor, &sum, &sets.function(graph, track))?;
                }
                sets.holds(VALUE, &sum)
            }
        })?;
        let smaller = VALUE + 1;
        let missing = Rc::new(sets.not(&options)?.renamed(&[VALUE], &[smaller]));
        let is_smaller = sets.compare(&sets.track(smaller), CompareOp::Less, &sets.track(VALUE))?;
        let too_large = sets.exists(&[smaller], &sets.and(&missing, &is_smaller)?)?;
        let wrong = sets.exists(&[VALUE], &sets.and(own, &sets.or(&options, &too_large)?)?)?;
        sets.or(&wrong, &sets.not(&sets.exists(&[VALUE], own)?)?)
    }
}
