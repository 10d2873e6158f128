//! Where the solver asks about games on heaps.

use std::rc::Rc;

use super::moves::Harvest;
use super::{Basis, Mode, Solver};
use crate::error::Result;
use crate::eval::Flow;
use crate::heaps::{Goal, Grounds, Search, Source, lone_field, two_fields};
use crate::ir::Query;
use crate::native::Asked;
use crate::value::{Instance, Move, Outcome, Part};

/// A sum of Nim heaps in misère play.
#[derive(Clone, Copy, Default)]
pub(super) struct MisereNim {
    xor: i64,
    /// The heaps of more than one counter.
    large: usize,
}

impl MisereNim {
    pub fn value(self) -> i64 {
        self.xor ^ i64::from(self.large == 0)
    }

    pub fn outcome(self) -> Outcome {
        outcome_of(self.value())
    }
}

fn outcome_of(value: i64) -> Outcome {
    if value == 0 { Outcome::P } else { Outcome::N }
}

/// The answer to a query in the code of [`Solver::quick_query`].
#[inline]
fn coded(query: Query, value: i64) -> i64 {
    if query == Query::Sg { value } else { i64::from(value != 0) }
}

impl Solver {
    #[inline]
    fn resting(&mut self, (value, source): (i64, Source)) -> i64 {
        match source {
            Source::Table => {}
            Source::Period => self.rest_on(Basis::Period),
            Source::Theorem => self.rest_on(Basis::Theorem),
        }
        value
    }

    /// The SG value of a recognised heap.
    pub(super) fn heap_value(&mut self, part: &Part) -> Result<Option<i64>> {
        self.heap_number(part, false)
    }

    fn heap_number(&mut self, part: &Part, outcome_only: bool) -> Result<Option<i64>> {
        let Some(field) = lone_field(part) else { return Ok(None) };
        Ok(self.known.heaps.value(&self.rules, &part.instance, field, outcome_only)?.map(|known| self.resting(known)))
    }

    /// The outcome of a part alone under normal play, unless a `formula sg` would give it.
    pub(super) fn heap_outcome(&mut self, part: &Part) -> Result<Option<Outcome>> {
        if self.known.heaps.comes_first(&self.rules, part.game()) {
            return Ok(self.heap_number(part, true)?.map(outcome_of));
        }
        let wins = two_fields(part).and_then(|heaps| self.known.heaps.wythoff_wins(&self.rules, part.game(), heaps));
        let wins = wins.filter(|_| self.mode != Mode::Fast || self.rules.game(part).formula_sg.is_none());
        Ok(wins.map(|wins| outcome_of(self.resting((wins.into(), Source::Theorem)))))
    }

    /// See [`Solver::quick_query`].
    #[inline]
    pub(super) fn quick_heap_query(
        &mut self,
        query: Query,
        instance: &Rc<Instance>,
        fields: &[i64],
    ) -> Result<Option<i64>> {
        let &[field] = fields else { return Ok(None) };
        if instance.signature.misere {
            return Ok(None);
        }
        match self.known.heaps.at_hand(instance, field, query != Query::Sg) {
            Some(known) => Ok(Some(coded(query, self.resting(known)))),
            None => self.slow_heap_query(query, instance, field),
        }
    }

    /// For the heaps after `first`, as long as they are at hand.
    pub(super) fn heap_answers_after(&mut self, asked: &Asked, first: i64, step: i64, answers: &mut [i64]) -> usize {
        let outcome_only = asked.query != Query::Sg;
        let count = if asked.misere {
            0
        } else {
            self.known.heaps.row_at_hand(&asked.instance, first, step, outcome_only, answers)
        };
        answers[..count].iter_mut().for_each(|answer| *answer = coded(asked.query, *answer));
        count
    }

    #[inline(never)]
    fn slow_heap_query(&mut self, query: Query, instance: &Rc<Instance>, field: i64) -> Result<Option<i64>> {
        if self.mode == Mode::Plain || !self.known.heaps.comes_first(&self.rules, instance.game()) {
            return Ok(None);
        }
        let known = self.known.heaps.value(&self.rules, instance, field, query != Query::Sg);
        let known = known.inspect_err(|_| self.release_memory())?;
        // A theorem leaves nothing behind that would have to be dropped.
        if known.is_some_and(|known| known.1 != Source::Theorem) {
            self.turn_to(instance);
        }
        Ok(known.map(|known| coded(query, self.resting(known))))
    }

    /// The parts as Nim heaps in misère play, if they are all heaps of subtraction games.
    pub(super) fn misere_nim(&mut self, parts: &[Part]) -> Result<Option<MisereNim>> {
        if self.mode == Mode::Plain || parts.is_empty() {
            return Ok(None);
        }
        let mut sum = MisereNim::default();
        for part in parts {
            self.rules.world.budget.spend(1)?;
            let Some(size) = self.known.heaps.misere_nim_heap(&self.rules, part)? else { return Ok(None) };
            sum = MisereNim { xor: sum.xor ^ size, large: sum.large + usize::from(size > 1) };
        }
        self.rest_on(Basis::Theorem);
        Ok(Some(sum))
    }

    /// The value that one part of the sum must get to make it a P-position.
    pub(super) fn misere_nim_target(&mut self, sum: MisereNim, part: &Part) -> Result<Option<i64>> {
        let rest = |size| MisereNim { xor: sum.xor ^ size, large: sum.large - usize::from(size > 1) };
        Ok(self.known.heaps.misere_nim_heap(&self.rules, part)?.map(|size| rest(size).value()))
    }

    /// Gathers the moves of a recognised part that give it the value `target`. False if it is not recognised.
    pub(super) fn harvest_heap(&mut self, harvest: &mut Harvest, index: usize, target: Option<i64>) -> Result<bool> {
        let origin = harvest.origin.clone();
        let part = &origin.parts[index];
        let alone = origin.parts.len() == 1 && !origin.is_misere();
        let goal = match target {
            _ if self.mode == Mode::Plain => return Ok(false),
            Some(target) => Goal::Value(target),
            None if alone && part.fields.len() == 2 => Goal::GoldenPair,
            None if alone => Goal::Value(0),
            None => return Ok(false),
        };
        self.known.heaps.each_move_to(&self.rules, part, goal, &mut |wins, rule, binders, result| {
            harvest.effort = harvest.effort.saturating_sub(1);
            if wins {
                let (name, binders, result) = (rule.name.clone(), binders.to_vec(), result.to_vec());
                harvest.moves.push(Move { part: index, name, binders, result, origin: origin.clone() });
            }
            Flow::stop_if(harvest.is_over())
        })
    }

    /// The theorem or period that the answers about this part have rested on, if any.
    pub fn grounds(&mut self, part: &Part, misere: bool) -> Result<Option<Grounds>> {
        if self.mode == Mode::Plain { Ok(None) } else { self.known.heaps.grounds(&self.rules, part, misere) }
    }

    /// Looks for a proved period in a game on one heap, among the fields up to `last`.
    pub fn prove_period(&mut self, instance: &Rc<Instance>, misere: bool, last: i64) -> Result<Search> {
        if self.mode == Mode::Plain {
            return Ok(Search::Unprovable);
        }
        self.turn_to(instance);
        self.known.heaps.prove_period(&self.rules, instance, misere, last).inspect_err(|_| self.release_memory())
    }
}
