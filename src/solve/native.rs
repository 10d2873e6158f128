//! Where the solver hands a part to native code.

use std::rc::Rc;

use super::graph::Label;
use super::{Mode, Solver, Worth};
use crate::error::Result;
use crate::ir::{Ending, Query};
use crate::native::{Asked, Goal, Verdict, remoteness};
use crate::source::SourceId;
use crate::value::{Instance, Outcome, Part, Value};

impl Solver {
    pub(super) fn native_worth(&mut self, part: &Part) -> Result<Option<Worth>> {
        Ok(self.native_verdict(part, Goal::Value { misere: false })?.map(|verdict| match verdict {
            Verdict::Value(value) => Worth::Nimber(value.into()),
            Verdict::Won => Worth::WinsAtOnce,
            Verdict::Lost => Worth::Ended(Ending::Lose),
        }))
    }

    pub(super) fn native_outcome(&mut self, part: &Part, misere: bool) -> Result<Option<Outcome>> {
        let has_formula = self.mode == Mode::Fast && !misere && self.rules.game(part).formula_sg.is_some();
        if has_formula || self.reach(part.game()).splits {
            return Ok(None);
        }
        Ok(self
            .native_verdict(part, Goal::Outcome { misere })?
            .and_then(Verdict::value)
            .map(|code| Outcome::ALL[code as usize]))
    }

    pub(super) fn native_misere_value(&mut self, parts: &[Part]) -> Result<Option<i64>> {
        let [part] = parts else { return Ok(None) };
        let reach = self.reach(part.game());
        if reach.splits || reach.has_ending {
            return Ok(None);
        }
        Ok(self.native_verdict(part, Goal::Value { misere: true })?.and_then(Verdict::value).map(i64::from))
    }

    pub(super) fn native_label(&mut self, parts: &[Part], misere: bool) -> Result<Option<Label>> {
        let [part] = parts else { return Ok(None) };
        if self.mode == Mode::Plain || self.reach(part.game()).splits || self.ending(parts)?.is_some() {
            return Ok(None);
        }
        let found = self.native_verdict(part, Goal::Remoteness { misere })?.and_then(Verdict::value);
        Ok(found.map(remoteness::split).map(|(outcome, remoteness)| Label { outcome, remoteness }))
    }

    fn native_verdict(&mut self, part: &Part, goal: Goal) -> Result<Option<Verdict>> {
        // `same as` may turn a board, and so decide the frame that boards are kept in: it goes first.
        if self.interprets || (self.mode == Mode::Fast && !is_ints(part) && self.rules.same_as(part)?.is_some()) {
            return Ok(None);
        }
        // A game that has a theorem or a formula must not be searched along with the others.
        let (reach, program) = (self.reach(part.game()), self.rules.world.program());
        let shares = !reach.has_formula
            && reach.games[1..].iter().all(|&game| {
                program.game(game).span.source != SourceId::PRELUDE && !self.known.heaps.comes_first(&self.rules, game)
            });
        let (games, mut ended) = (if shares { &reach.games[..] } else { &reach.games[..1] }, Vec::new());
        let verdict = self.known.native.solve(part, goal, (games, &reach.moving_params), &mut ended)?;
        self.ending(&ended)?;
        Ok(verdict)
    }

    #[inline(always)]
    fn quick_goal(&self, query: Query, instance: &Instance, misere: bool) -> Option<Goal> {
        let reach = self.reaches.get(instance.game())?.as_ref()?;
        match query {
            _ if reach.has_formula || self.known.races.get(&instance.game()).is_some_and(|race| race.lead > 0) => None,
            Query::Wins | Query::Outcome if !reach.splits => Some(Goal::Outcome { misere }),
            Query::Wins | Query::Outcome | Query::Sg => (!misere).then_some(Goal::Value { misere }),
            Query::MisereSg if !reach.splits && !reach.has_ending => Some(Goal::Value { misere: true }),
            Query::Remoteness if !reach.splits => Some(Goal::Remoteness { misere }),
            _ => None,
        }
    }

    /// See [`Solver::quick_query`]. It serves only what `native_verdict` has been asked about before.
    #[inline(always)]
    pub(super) fn quick_native_query(
        &mut self,
        (query, misere): (Query, bool),
        instance: &Rc<Instance>,
        place: (&[i64], &[usize]),
    ) -> Result<Option<i64>> {
        let Some(goal) = self.quick_goal(query, instance, misere) else { return Ok(None) };
        let verdict = self
            .known
            .native
            .solve_quickly(instance, goal, place)
            .map_err(|error| self.after_quick_failure(error, instance))?;
        Ok(verdict.and_then(Verdict::value).and_then(|value| match goal {
            Goal::Remoteness { .. } => {
                Some(remoteness::split(value)).filter(|own| own.0 != Outcome::D).map(|own| own.1.into())
            }
            _ => Some(coded(query, goal, value.into())),
        }))
    }

    pub(super) fn native_answers_after(
        &mut self,
        asked: &Asked,
        row: [&[i64]; 2],
        answers: &mut [i64],
    ) -> Result<usize> {
        let goal = self.quick_goal(asked.query, &asked.instance, asked.misere);
        let Some(goal @ (Goal::Value { .. } | Goal::Outcome { .. })) = goal else { return Ok(0) };
        let count = self
            .known
            .native
            .values_after(asked, goal, row, answers)
            .map_err(|error| self.after_quick_failure(error, &asked.instance))?;
        answers[..count].iter_mut().for_each(|answer| *answer = coded(asked.query, goal, *answer));
        Ok(count)
    }
}

/// The answer to a query in the code of [`Solver::quick_query`].
#[inline(always)]
fn coded(query: Query, goal: Goal, value: i64) -> i64 {
    match (query, goal) {
        (Query::Wins | Query::Outcome, Goal::Value { .. }) => (value != 0).into(),
        (Query::Wins, _) => (value == Outcome::N as i64).into(),
        _ => value,
    }
}

fn is_ints(part: &Part) -> bool {
    part.fields.iter().all(|field| matches!(field, Value::Int(_)))
}
