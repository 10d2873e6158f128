//! Who wins: by a shortcut, by the parts' values, or by a search of whole positions that stops at the first winning
//! move.

use super::deepening::Aim;
use super::graph::Label;
use super::multisets::NodeId;
use super::space::{outcome_of, stuck_outcome};
use super::{Basis, Mode, Solver, Worth};
use crate::error::Result;
use crate::value::{Outcome, Part};

#[derive(Clone, Copy)]
pub(super) enum Progress {
    /// It is on the path of the search.
    Open,
    Done(Outcome, Basis),
}

/// A position on the path of the search. Its options lie on a shared stack.
struct Frame {
    node: NodeId,
    first_option: usize,
    next_option: usize,
    /// The best that the options so far offer.
    best: Outcome,
    basis: Basis,
}

impl Solver {
    pub(super) fn guarded_outcome(&mut self, parts: &[Part], misere: bool) -> Result<Outcome> {
        let dive = |this: &mut Solver| this.parts_outcome(parts, misere).map(Label::at_end);
        Ok(self.or_deepening(parts, Aim { misere, quickest: false }, dive)?.outcome)
    }

    fn parts_outcome(&mut self, parts: &[Part], misere: bool) -> Result<Outcome> {
        if self.mode != Mode::Plain
            && let Some(outcome) = self.outcome_without_search(parts, misere)?
        {
            return Ok(outcome);
        }
        if misere && let Some(outcome) = self.misere_outcome(parts)? {
            return Ok(outcome);
        }
        let root = self.known.space.node(parts)?;
        if self.mode != Mode::Plain && self.known.space.labels[usize::from(misere)].get(root).is_none() {
            let mut path = Vec::new();
            let found = self.search_outcome(root, misere, &mut path);
            path.iter().for_each(|frame| self.known.outcomes[usize::from(misere)].unset(frame.node));
            if let Some(outcome) = found? {
                return Ok(outcome);
            }
        }
        Ok(self.known.space.label(root, misere)?.outcome)
    }

    fn outcome_without_search(&mut self, parts: &[Part], misere: bool) -> Result<Option<Outcome>> {
        if let Some(ending) = self.ending(parts)? {
            return Ok(Some(outcome_of(ending)));
        }
        if let Some(part) = self.lone_part(parts)? {
            if let Some(outcome) = self.lone_outcome(part, misere)? {
                return Ok(Some(outcome));
            }
            if !misere && !self.reach(part.game()).splits {
                // The first move to a P settles it, so an SG value is used only where it costs nothing.
                let value = self.claimed_value(part)?;
                return Ok(value.map(|value| if value == 0 { Outcome::P } else { Outcome::N }));
            }
        }
        if misere {
            return Ok(self.misere_nim(parts)?.map(|sum| sum.outcome()));
        }
        Ok(match self.sum_worth(parts)? {
            Worth::Cyclic => self.infinite_value(parts)?.map(|value| value.outcome()),
            worth => worth.outcome(),
        })
    }

    /// The only part, or the only live one.
    fn lone_part<'a>(&self, parts: &'a [Part]) -> Result<Option<&'a Part>> {
        if let [only] = parts {
            return Ok(Some(only));
        }
        // Looking for dead parts costs more than it saves, except where a formula needs its part to be alone.
        let program = self.rules.world.program();
        if parts.iter().all(|part| program.game(part.game()).formula_wins.is_none()) {
            return Ok(None);
        }
        let mut live = None;
        for part in parts {
            if !self.rules.is_dead(part)? && live.replace(part).is_some() {
                return Ok(None);
            }
        }
        Ok(live)
    }

    /// None if the search meets a cycle: only backward labelling can say what that means.
    fn search_outcome(&mut self, root: NodeId, misere: bool, path: &mut Vec<Frame>) -> Result<Option<Outcome>> {
        let play = usize::from(misere);
        let mut options = Vec::new();
        if self.known.outcomes[play].get(root).is_none() {
            self.enter_node(root, misere, path, &mut options)?;
        }
        while let Some(frame) = path.last_mut() {
            self.rules.world.budget.spend(1)?;
            if frame.best == Outcome::N || frame.next_option == options.len() {
                self.known.outcomes[play].set(frame.node, Progress::Done(frame.best, frame.basis));
                options.truncate(frame.first_option);
                path.pop();
                continue;
            }
            let option = options[frame.next_option];
            match self.known.outcomes[play].get(option) {
                Some(Progress::Open) => return Ok(None),
                Some(Progress::Done(outcome, basis)) => {
                    frame.next_option += 1;
                    frame.basis = frame.basis.max(basis);
                    frame.best = match outcome {
                        Outcome::P => Outcome::N,
                        Outcome::D => Outcome::D,
                        Outcome::N => frame.best,
                    };
                }
                None => self.enter_node(option, misere, path, &mut options)?,
            }
        }
        let Some(Progress::Done(outcome, basis)) = self.known.outcomes[play].get(root) else {
            unreachable!("the root was left")
        };
        self.rest_on(basis);
        Ok(Some(outcome))
    }

    /// Settles the node, or else puts it on the path with its options.
    fn enter_node(
        &mut self,
        node: NodeId,
        misere: bool,
        path: &mut Vec<Frame>,
        options: &mut Vec<NodeId>,
    ) -> Result<()> {
        let play = usize::from(misere);
        let (outcome, basis) = match self.known.space.labels[play].get(node) {
            Some(label) => (Ok(Some(label.outcome)), Basis::Search),
            None => {
                let parts = self.known.space.parts(node);
                self.with_basis(|this| this.outcome_without_search(&parts, misere))
            }
        };
        if let Some(outcome) = outcome? {
            self.known.outcomes[play].set(node, Progress::Done(outcome, basis));
            return Ok(());
        }
        let first_option = options.len();
        self.known.space.push_options(node, options)?;
        let best = if options.len() == first_option { stuck_outcome(misere) } else { Outcome::P };
        // A move that is already known to win saves searching the ones before it.
        let wins = |&option: &NodeId| {
            matches!(self.known.outcomes[play].get(option), Some(Progress::Done(Outcome::P, _)))
                || self.known.space.ending(option).map(outcome_of) == Some(Outcome::P)
        };
        let next_option = first_option + options[first_option..].iter().position(wins).unwrap_or(0);
        path.push(Frame { node, first_option, next_option, best, basis: Basis::Search });
        self.known.outcomes[play].set(node, Progress::Open);
        Ok(())
    }
}
