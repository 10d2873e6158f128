//! The language's queries, with the errors that say why one has no answer.

use std::rc::Rc;

use super::deepening::Aim;
use super::{Mode, Solver, Worth};
use crate::error::{Error, Result};
use crate::ir::{Ending, Query};
use crate::value::{Brief, Move, Outcome, Position, Value};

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
            Query::Remoteness => Value::Int(self.remoteness(position)?.ok_or_else(|| no_remoteness(position))? as i64),
            Query::States => Value::Int(self.states(position)? as i64),
            Query::MisereSg => Value::Int(self.misere_sg(position)?),
            Query::Genus => Value::str(&self.genus(position)?),
        })
    }

    pub fn outcome(&mut self, position: &Position) -> Result<Outcome> {
        let outcome = self.watched(position, |this| this.guarded_outcome(&position.parts, position.is_misere()))?;
        if position.is_misere()
            || position.parts.len() > 1
            || position.parts.iter().any(|part| self.reach(part.game()).splits)
        {
            self.note_stuck_endings(position);
        }
        Ok(outcome)
    }

    /// The worth of the whole position, whatever its play. `Cyclic` means ∞.
    pub fn position_worth(&mut self, position: &Position) -> Result<Worth> {
        self.watched(position, |this| match this.sum_worth(&position.parts)? {
            Worth::Cyclic if this.mode != Mode::Plain && this.infinite_value(&position.parts)?.is_none() => {
                let node = this.known.space.node(&position.parts)?;
                this.known.space.worth(node)
            }
            worth => Ok(worth),
        })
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
        let label = self.watched(position, |this| {
            let (parts, misere) = (&position.parts, position.is_misere());
            this.or_deepening(parts, Aim { misere, quickest: true }, |this| {
                if let Some(label) = this.native_label(parts, misere)? {
                    return Ok(label);
                }
                let node = this.known.space.node(parts)?;
                this.known.space.label(node, misere)
            })
        })?;
        Ok((label.outcome != Outcome::D).then_some(label.remoteness.into()))
    }

    pub fn states(&mut self, position: &Position) -> Result<usize> {
        self.watched(position, |this| {
            let node = this.known.written.node(&position.parts)?;
            this.known.written.states(node)
        })
    }

    pub fn misere_sg(&mut self, position: &Position) -> Result<i64> {
        self.watched(position, |this| {
            if let Some(sum) = this.misere_nim(&position.parts)? {
                return Ok(sum.value());
            }
            if this.mode != Mode::Plain {
                return this
                    .native_misere_value(&position.parts)?
                    .map_or_else(|| this.misere_value(&position.parts), Ok);
            }
            let node = this.known.space.node(&position.parts)?;
            this.known.space.misere_sg(node)
        })
    }

    pub fn genus(&mut self, position: &Position) -> Result<String> {
        self.watched(position, |this| {
            if this.mode != Mode::Plain {
                return this.misere_genus(&position.parts);
            }
            let node = this.known.space.node(&position.parts)?;
            this.known.space.genus(node)
        })
    }
}

fn no_remoteness(position: &Position) -> Error {
    Error::new(format!("{} is a draw, so it has no remoteness", Brief(position, SHOWN)))
        .with_hint("ask only where `outcome(...) != D`")
}
