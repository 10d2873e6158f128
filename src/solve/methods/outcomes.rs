//! Who wins, by a search of whole positions that stops at the first winning move.

use super::{BY_PARTS, COMPILED, DIRECT, ENDINGS};
use crate::error::Result;
use crate::solve::method::{Declined, Method, Pass, Reply};
use crate::solve::multisets::{Memo, NodeId};
use crate::solve::search::{Entry, Found, Quantity, search};
use crate::solve::space::{outcome_of, stuck_outcome};
use crate::solve::{Basis, Cache, Solver};
use crate::value::{Outcome, Part};

pub struct OutcomeSearch;

impl Method for OutcomeSearch {
    fn name(&self) -> &'static str {
        "depth-first search for the outcome"
    }

    fn outcome(&self, solver: &mut Solver, parts: &[Part], misere: bool) -> Reply<Outcome> {
        let root = solver.cache.space.node(parts)?;
        if solver.cache.space.labels[usize::from(misere)].get(root).is_some() {
            return Err(Pass);
        }
        Ok((search(&Outcomes { misere }, solver, root)?.map_err(|Cycle| Declined("it has cycles"))?, Basis::Search))
    }
}

struct Outcomes {
    misere: bool,
}

/// Only backward labelling can say what it means.
#[derive(Clone)]
struct Cycle;

impl Quantity for Outcomes {
    type Value = Outcome;
    type Obstacle = Cycle;
    const BY_PARTS: bool = false;

    fn memo<'a>(&self, cache: &'a mut Cache) -> &'a mut Memo<Entry<Found<Self>>> {
        &mut cache.states.get::<[Memo<_>; 2]>()[usize::from(self.misere)]
    }

    fn expand(&self, solver: &mut Solver, node: NodeId, options: &mut Vec<NodeId>) -> Result<Option<Found<Self>>> {
        if let Some(label) = solver.cache.space.labels[usize::from(self.misere)].get(node) {
            return Ok(Some(Ok(label.outcome)));
        }
        let (parts, first) = (solver.cache.space.parts(node), options.len());
        let question = |method: &dyn Method, solver: &mut _| method.outcome(solver, &parts, self.misere);
        if let Some(outcome) = solver.ask(&[ENDINGS, DIRECT, COMPILED, BY_PARTS], &parts, question)? {
            return Ok(Some(Ok(outcome)));
        }
        solver.cache.space.push_options(node, options)?;
        // A move that is already known to win saves searching the ones before it.
        let wins = |&option: &NodeId| {
            matches!(self.memo(&mut solver.cache).get(option), Some(Entry::Done(Ok(Outcome::P), _)))
                || solver.cache.space.ending(option).map(outcome_of) == Some(Outcome::P)
        };
        if let Some(place) = options[first..].iter().position(wins) {
            options.drain(first..first + place);
        }
        Ok(None)
    }

    fn cycle(_: NodeId) -> Cycle {
        Cycle
    }

    fn sum(&self, _: &mut Solver, option: &[Outcome]) -> Result<Outcome> {
        Ok(option[0])
    }

    fn is_decisive(option: Outcome) -> bool {
        option == Outcome::P
    }

    fn conclude(&self, _: &mut Solver, options: &[Outcome]) -> Result<Outcome> {
        Ok(match options.last() {
            None => stuck_outcome(self.misere),
            Some(Outcome::P) => Outcome::N,
            Some(_) if options.contains(&Outcome::D) => Outcome::D,
            Some(_) => Outcome::P,
        })
    }
}
