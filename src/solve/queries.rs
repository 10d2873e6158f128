//! The language's queries, with the errors that say why one has no answer.

use std::rc::Rc;
use std::slice::from_ref;

use super::method::{Method, Reply};
use super::methods::PLAN;
use super::{Smith, Solver, Worth};
use crate::error::{Error, ErrorKind, Result};
use crate::heaps::Grounds;
use crate::ir::{Ending, Query};
use crate::value::{Brief, Move, Outcome, Part, Play, Position, Value};

const SHOWN: usize = 120;

impl Solver {
    pub fn answer(&mut self, query: Query, position: &Position) -> Result<Value> {
        let list =
            |moves: Vec<Move>| Value::list(moves.into_iter().map(|played| Value::Move(Rc::new(played))).collect());
        Ok(match query {
            Query::Outcome => Value::Outcome(self.outcome(position)?),
            Query::Wins => Value::Bool(self.outcome(position)? == Outcome::N),
            Query::Sg => Value::Int(self.sg(position)?),
            Query::Moves => list(self.moves(position)?),
            Query::Winning => list(self.winning(position, usize::MAX)?),
            Query::Score => Value::Int(self.score(position)?),
            Query::Best => list(self.best(position)?),
            Query::Remoteness => Value::Int(self.remoteness(position)?.ok_or_else(|| no_remoteness(position))? as i64),
            Query::States => Value::Int(self.states(position)? as i64),
            Query::SameTree | Query::MisereEqual => unreachable!("it takes two positions"),
            Query::MisereSg => Value::Int(self.misere_sg(position)?),
            Query::Genus => Value::str(&self.genus(position)?),
            Query::IsTame => Value::Bool(self.run_query(position, |this| this.is_tame(&position.parts))?),
        })
    }

    pub fn misere_equal(&mut self, [left, right]: [&Position; 2]) -> Result<bool> {
        let both = Position { parts: [&left.parts[..], &right.parts].concat(), play: Play::Misere };
        self.run_query(&both, |this| this.are_misere_equal(&left.parts, &right.parts))
    }

    pub fn outcome(&mut self, position: &Position) -> Result<Outcome> {
        let outcome = self.run_query(position, |this| this.sum_outcome(&position.parts, position.is_misere()))?;
        if position.is_misere()
            || position.parts.len() > 1
            || position.parts.iter().any(|part| self.reach(part.game()).splits)
        {
            self.note_stuck_endings(position);
        }
        Ok(outcome)
    }

    pub(super) fn sum_outcome(&mut self, parts: &[Part], misere: bool) -> Result<Outcome> {
        let parts = self.only_live_part(parts)?.map_or(parts, from_ref);
        self.solve(PLAN, parts, |method, this| method.outcome(this, parts, misere))
    }

    /// Looking for dead parts costs more than it saves, except where a `formula wins` needs its part to be alone.
    fn only_live_part<'a>(&self, parts: &'a [Part]) -> Result<Option<&'a Part>> {
        if parts.len() < 2 || parts.iter().all(|part| self.rules.game(part).formula_wins.is_none()) {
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

    /// The ending that counts across these parts.
    pub fn ending(&mut self, parts: &[Part]) -> Result<Option<Ending>> {
        parts.iter().try_fold(None, |strongest, part| Ok(self.cache.space.store.ending_of(part)?.max(strongest)))
    }

    /// The worth of the whole position, whatever its play. `Cyclic` means ∞.
    pub fn position_worth(&mut self, position: &Position) -> Result<Worth> {
        self.by_plan(position, |method, this| method.worth(this, &position.parts))
    }

    /// The generalised value under normal play. None where the position is decided, can reach a `draw if`, or has a
    /// cycle through a split, and under `--plain`.
    pub fn smith_value(&mut self, position: &Position) -> Result<Option<Smith>> {
        let parts = &position.parts;
        self.run_query(position, |this| this.ask(PLAN, parts, |method, this| method.smith_value(this, parts)))
    }

    /// None where `sg` is an error.
    pub fn try_sg(&mut self, position: &Position) -> Result<Option<i64>> {
        if position.is_misere() { Ok(None) } else { Ok(self.position_worth(position)?.nimber()) }
    }

    pub fn sg(&mut self, position: &Position) -> Result<i64> {
        let refusal = |why: &str| Error::new(format!("{} has no SG value: {why}", Brief(position, SHOWN)));
        if position.is_misere() {
            return Err(refusal("it is played misère, and misère values never XOR")
                .with_hint("ask for `outcome`, `misere_sg` or `genus`, or for `sg(normal(...))`"));
        }
        let worth = self.position_worth(position)?;
        self.note_stuck_endings(position);
        let infinite;
        let why = match worth {
            Worth::Nimber(value) => return Ok(value),
            Worth::Ended(Ending::Lose) => "a `lose if` holds, so the whole game is over, whatever is added to it",
            Worth::Ended(Ending::Win) => "a `win if` holds, so the whole game is over, whatever is added to it",
            Worth::Ended(Ending::Draw) => "a `draw if` holds, so the whole game is over, whatever is added to it",
            Worth::WinsAtOnce => "it is decided. A move makes a `lose if` hold, and so wins whatever is added to it",
            Worth::ReachesDraw => "its moves can reach a `draw if`, which no Nim heap can",
            Worth::Cyclic => {
                let value = self.smith_value(position)?.map_or("∞".to_owned(), |value| value.to_string());
                infinite = format!("it is {value}, because a cycle lets a player avoid every Nim heap's fate");
                &infinite
            }
        };
        Err(refusal(why).with_hint("ask for `outcome` or `winning`, which are defined for every position"))
    }

    /// None for a draw.
    pub fn remoteness(&mut self, position: &Position) -> Result<Option<u64>> {
        let label =
            self.by_plan(position, |method, this| method.remoteness(this, &position.parts, position.is_misere()))?;
        Ok((label.outcome != Outcome::D).then_some(label.remoteness.into()))
    }

    pub fn states(&mut self, position: &Position) -> Result<usize> {
        self.run_query(position, |this| {
            let node = this.cache.written.node(&position.parts)?;
            this.cache.written.states(node)
        })
    }

    pub fn misere_sg(&mut self, position: &Position) -> Result<i64> {
        self.by_plan(position, |method, this| method.misere_value(this, &position.parts))
    }

    pub fn genus(&mut self, position: &Position) -> Result<String> {
        self.by_plan(position, |method, this| method.genus(this, &position.parts))
    }

    /// The theorem or period that the answers about this part have rested on, if any.
    pub fn grounds(&mut self, part: &Part, misere: bool) -> Result<Option<Grounds>> {
        self.ask(PLAN, from_ref(part), |method, this| method.grounds(this, part, misere))
    }

    pub(super) fn by_plan<T>(
        &mut self,
        position: &Position,
        question: impl FnMut(&dyn Method, &mut Solver) -> Reply<T>,
    ) -> Result<T> {
        self.run_query(position, |this| this.solve(PLAN, &position.parts, question))
    }

    fn run_query<T>(&mut self, position: &Position, body: impl FnOnce(&mut Solver) -> Result<T>) -> Result<T> {
        refuse_mixed_play(position)?;
        let Some(first) = position.parts.first().filter(|_| !self.is_busy) else { return body(self) };
        self.turn_to(&first.instance);
        let before = [self.cache.space.store.len(), self.cache.written.store.len()];
        self.rules.world.budget.forget_positions();
        (self.is_busy, self.proofs.is_query) = (true, true);
        let result = self.measured(first.game(), |_| true, body);
        (self.is_busy, self.proofs.is_query) = (false, false);
        result.map_err(|error| self.after_failure(error, position, before))
    }

    /// Says once that an ending which looks like a base case ends the whole game.
    fn note_stuck_endings(&mut self, position: &Position) {
        for index in 0..self.cache.space.store.stuck_endings.len() {
            let (span, ended) = self.cache.space.store.stuck_endings[index].clone();
            if self.endings_noted.contains(&span)
                || !position.parts.iter().any(|part| self.reach(part.game()).games.contains(&ended.game()))
            {
                continue;
            }
            self.endings_noted.push(span);
            let message =
                format!("this ending holds in {}, and ends the whole game, not just that part", Brief(&ended, 80));
            let hint = "if it is meant as a base case, remove it: a player who cannot move loses without it";
            self.notes.push(Error::of_kind(ErrorKind::Note, message).at(span).with_hint(hint));
        }
    }

    /// The notes that have come up since the last call.
    pub fn take_notes(&mut self) -> Vec<Error> {
        std::mem::take(&mut self.notes)
    }
}

pub fn refuse_mixed_play(position: &Position) -> Result<()> {
    let Play::Mixed(_) = position.play else { return Ok(()) };
    Err(Error::new(format!("{} mixes normal and misère play", Brief(position, SHOWN)))
        .with_hint("one game has one last move: put the whole sum inside `misere(...)` or `normal(...)`"))
}

fn no_remoteness(position: &Position) -> Error {
    Error::new(format!("{} is a draw, so it has no remoteness", Brief(position, SHOWN)))
        .with_hint("ask only where `outcome(...) != D`")
}
