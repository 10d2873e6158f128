//! An ending that holds in any part settles the whole position.

use crate::solve::graph::Label;
use crate::solve::method::{Method, Pass, Reply};
use crate::solve::space::outcome_of;
use crate::solve::{Basis, Solver, Worth};
use crate::value::{Outcome, Part};

pub struct Endings;

impl Method for Endings {
    fn name(&self) -> &'static str {
        "ending"
    }

    fn worth(&self, solver: &mut Solver, parts: &[Part]) -> Reply<Worth> {
        Ok((Worth::Ended(solver.ending(parts)?.ok_or(Pass)?), Basis::Search))
    }

    fn outcome(&self, solver: &mut Solver, parts: &[Part], _: bool) -> Reply<Outcome> {
        Ok((outcome_of(solver.ending(parts)?.ok_or(Pass)?), Basis::Search))
    }

    fn remoteness(&self, solver: &mut Solver, parts: &[Part], misere: bool) -> Reply<Label> {
        self.outcome(solver, parts, misere).map(|(outcome, basis)| (Label::at_end(outcome), basis))
    }
}
