//! The moves of a whole position, and those that win.

use std::rc::Rc;

use super::{Mode, Solver, Worth};
use crate::error::Result;
use crate::eval::Flow;
use crate::ir::Ending;
use crate::value::{Move, Outcome, Part, Position};

/// The winning moves found so far, and how much more may be done.
pub(super) struct Harvest {
    pub origin: Rc<Position>,
    pub moves: Vec<Move>,
    pub wanted: usize,
    /// How many more moves may be looked at.
    pub effort: u64,
}

impl Harvest {
    pub fn is_over(&self) -> bool {
        self.moves.len() >= self.wanted || self.effort == 0
    }
}

impl Solver {
    /// Parts left to right, rules top to bottom, bindings in order. None once the game has ended.
    pub fn each_move(
        &mut self,
        position: &Position,
        mut visit: impl FnMut(&mut Solver, Move) -> Result<Flow>,
    ) -> Result<Flow> {
        self.admit(position)?;
        if self.ending(&position.parts)?.is_some() {
            return Ok(Flow::Continue);
        }
        let (rules, origin) = (self.rules.clone(), Rc::new(position.clone()));
        for (index, part) in position.parts.iter().enumerate() {
            let flow = rules.each_move(part, |rule, binders, result| {
                rules.world.budget.spend(8)?;
                let (name, binders, result) = (rule.name.clone(), part.written_binders(binders), result.to_vec());
                visit(self, Move { part: index, name, binders, result, origin: origin.clone() })
            })?;
            if flow == Flow::Stop {
                return Ok(Flow::Stop);
            }
        }
        Ok(Flow::Continue)
    }

    pub fn moves(&mut self, position: &Position) -> Result<Vec<Move>> {
        let mut moves = Vec::new();
        self.each_move(position, |_, played| {
            moves.push(played);
            Ok(Flow::Continue)
        })?;
        Ok(moves)
    }

    /// Appends the first `most` moves, passing over those that overflow, and says whether they are all.
    pub fn sound_moves(&mut self, position: &Position, most: usize, moves: &mut Vec<Move>) -> Result<bool> {
        self.admit(position)?;
        if self.ending(&position.parts)?.is_some() {
            return Ok(true);
        }
        let (origin, mut fault) = (Rc::new(position.clone()), None);
        for (index, part) in position.parts.iter().enumerate() {
            for rule in 0..self.rules.game(part).rules.len() {
                let flow = self.rules.each_sound_move(part, rule, &mut fault, |rule, binders, result| {
                    self.rules.world.budget.spend(8)?;
                    if moves.len() == most {
                        return Ok(Flow::Stop);
                    }
                    let (name, binders, result) = (rule.name.clone(), part.written_binders(binders), result.to_vec());
                    moves.push(Move { part: index, name, binders, result, origin: origin.clone() });
                    Ok(Flow::Continue)
                })?;
                if let Some(error) = fault.take_if(|error| !error.is_overflow()) {
                    return Err(error);
                }
                if flow == Flow::Stop {
                    return Ok(false);
                }
            }
        }
        Ok(fault.is_none())
    }

    /// The first `limit` moves that reach a P.
    pub fn winning(&mut self, position: &Position, limit: usize) -> Result<Vec<Move>> {
        let mut moves = Vec::new();
        self.winning_within(position, limit, u64::MAX, &mut moves)?;
        Ok(moves)
    }

    /// As `winning`, but looks at no more than `effort` moves, and leaves what it has found in `moves` even if it
    /// fails. Says whether these are all the winning moves.
    pub fn winning_within(
        &mut self,
        position: &Position,
        limit: usize,
        effort: u64,
        moves: &mut Vec<Move>,
    ) -> Result<bool> {
        if self.outcome(position)? != Outcome::N || self.ending(&position.parts)?.is_some() {
            return Ok(true);
        }
        let mut harvest = Harvest { origin: Rc::new(position.clone()), moves: Vec::new(), wanted: limit, effort };
        let done = self.watched(position, |this| this.harvest(&mut harvest));
        let complete = !harvest.is_over();
        *moves = harvest.moves;
        done.map(|()| complete)
    }

    fn harvest(&mut self, harvest: &mut Harvest) -> Result<()> {
        let origin = harvest.origin.clone();
        // Values and forms need every move of every part.
        let is_finite =
            !origin.parts.iter().any(|part| self.known.races.get(&part.game()).is_some_and(|race| race.has_won()));
        let by_parts = self.mode != Mode::Plain && !origin.is_misere() && origin.parts.len() > 1 && is_finite;
        let total = if by_parts { self.sum_worth(&origin.parts)?.nimber() } else { None };
        let misere_nim = if origin.is_misere() { self.misere_nim(&origin.parts)? } else { None };
        if origin.is_misere() && misere_nim.is_none() && is_finite && self.harvest_misere(harvest)?
            || by_parts && total.is_none() && self.harvest_infinite(harvest)?
        {
            return Ok(());
        }
        for (index, part) in origin.parts.iter().enumerate() {
            if harvest.is_over() {
                break;
            }
            // What the rest of the sum is worth, and so what this part must become.
            let target = match total {
                Some(total) => self.worth(part)?.nimber().map(|own| own ^ total),
                None => None,
            };
            let heap_target = misere_nim.map_or(Ok(target), |sum| self.misere_nim_target(sum, part))?;
            if self.harvest_heap(harvest, index, heap_target)? {
                continue;
            }
            self.harvest_part(harvest, index, |this, result| {
                match target.map(|target| Ok::<_, crate::Error>((target, this.sum_worth(result)?))).transpose()? {
                    Some((target, Worth::Nimber(value))) => Ok(value == target),
                    Some((_, Worth::Ended(ending))) => Ok(ending == Ending::Lose),
                    Some((_, Worth::WinsAtOnce)) => Ok(false),
                    Some((_, Worth::Cyclic)) if this.infinite_value(result)?.is_some() => Ok(false),
                    _ => {
                        this.rules.world.budget.spend(origin.parts.len() as u64)?;
                        let after = [&origin.parts[..index], result, &origin.parts[index + 1..]].concat();
                        Ok(this.guarded_outcome(&after, origin.is_misere())? == Outcome::P)
                    }
                }
            })?;
        }
        Ok(())
    }

    /// Goes through the moves of one part, and keeps those whose resulting parts pass `wins`.
    pub(super) fn harvest_part(
        &mut self,
        harvest: &mut Harvest,
        index: usize,
        mut wins: impl FnMut(&mut Solver, &[Part]) -> Result<bool>,
    ) -> Result<()> {
        let (rules, origin) = (self.rules.clone(), harvest.origin.clone());
        let part = &origin.parts[index];
        rules.each_move(part, |rule, binders, result| {
            harvest.effort = harvest.effort.saturating_sub(1);
            if wins(self, result)? {
                let (name, binders, result) = (rule.name.clone(), part.written_binders(binders), result.to_vec());
                harvest.moves.push(Move { part: index, name, binders, result, origin: origin.clone() });
            }
            Ok(Flow::stop_if(harvest.is_over()))
        })?;
        Ok(())
    }
}
