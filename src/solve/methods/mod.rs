//! The plan: every way of solving, in the order in which they are asked.

pub(super) mod cycles;
mod definition;
mod endings;
pub(super) mod endless;
mod euclid;
mod formula;
mod heaps;
mod misere_sums;
pub(super) mod native;
mod outcomes;
pub(super) mod proofs;
pub(super) mod sieve;
mod subgraphs;
mod values;

use super::method::{Method, NoAnswer, Reply};
use super::{Solver, misere};
use crate::error::Result;
use crate::value::Part;

pub type Stage = &'static [&'static dyn Method];

pub const PLAN: &[Stage] = &[ENDINGS, HOPELESS, DIRECT, GUARD, COMPILED, BY_PARTS, WHOLE_POSITIONS];

const ENDINGS: Stage = &[&endings::Endings];
/// It asks the stages below, and looks for a proof if they do not answer a question about a huge part.
const HOPELESS: Stage = &[&proofs::NewProofs];
/// These need no search, so a part may be huge. A part that they give a value is not decided.
const DIRECT: Stage =
    &[&proofs::KnownProofs, &formula::Formula, &heaps::HeapTheory, &euclid::EuclidTheory, &sieve::HeapSieve];
/// It asks the stages below, and takes turns with them where play may never end.
const GUARD: Stage = &[&endless::Endless];
const COMPILED: Stage = &[&subgraphs::Subgraphs, &native::NativeSearch];
const BY_PARTS: Stage = &[&heaps::MisereNim, &values::PartValues, &cycles::SmithValues];
/// The last answers every question. It is all that `--plain` uses.
const WHOLE_POSITIONS: Stage = &[
    &subgraphs::misere::MisereSubgraphs,
    &misere_sums::MisereSums,
    &misere::MisereForms,
    &outcomes::OutcomeSearch,
    &definition::Definition,
];

impl Solver {
    /// The first answer that a method of these stages gives to a question about `parts`.
    pub(super) fn ask<T>(
        &mut self,
        stages: &[Stage],
        parts: &[Part],
        mut question: impl FnMut(&dyn Method, &mut Solver) -> Reply<T>,
    ) -> Result<Option<T>> {
        let stages: &[Stage] = if self.is_plain { &[&[&definition::Definition]] } else { stages };
        for &method in stages.iter().copied().flatten() {
            match question(method, self) {
                Ok((answer, basis)) => {
                    self.rest_on(basis);
                    return Ok(Some(answer));
                }
                Err(NoAnswer::Pass) => {}
                Err(NoAnswer::Declined(reason)) => self.note_decline(parts, method, reason),
                Err(NoAnswer::Failed(error)) => return Err(error),
            }
        }
        Ok(None)
    }

    /// As `ask`, of stages that end with the definition.
    pub(super) fn solve<T>(
        &mut self,
        stages: &[Stage],
        parts: &[Part],
        question: impl FnMut(&dyn Method, &mut Solver) -> Reply<T>,
    ) -> Result<T> {
        Ok(self.ask(stages, parts, question)?.expect("the definition answers"))
    }
}
