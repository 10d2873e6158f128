//! Which winning moves bring the end nearer. Where play can go on for ever, a player who only ever moves to
//! P-positions may still never win.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::Solver;
use super::deepening::Question;
use super::graph::Label;
use super::methods::cycles::Cycles;
use super::smith::Place;
use crate::error::Result;
use crate::eval::Flow;
use crate::value::{Move, Outcome, Part, Position};

/// The steps for a way of telling that has another behind it, and for one that may be the last.
const BRIEFLY: u64 = 1 << 20;
const AT_LENGTH: u64 = 1 << 25;
const MOST_MOVES: usize = 100_000;

impl Solver {
    /// Whether some winning move here may bring the end no nearer. It errs towards yes.
    pub fn may_stall(&mut self, position: &Position) -> Result<bool> {
        if self.must_end(&position.parts) {
            return Ok(false);
        }
        if self.has_seen_growth(&position.parts) {
            return Ok(true);
        }
        // The search for values has been through every move, and has noted the cycles.
        if self.has_smith_values(position)? {
            return Ok(!self.cycle_measure(&position.parts)?.cycles.is_empty());
        }
        let returns = self.attempt(BRIEFLY, |this| {
            position.parts.iter().try_fold(false, |found, part| Ok(found || this.can_return(part)?))
        })?;
        Ok(returns.unwrap_or_else(|| position.parts.iter().all(|part| !self.reach(part.game()).has_formula)))
    }

    fn has_smith_values(&mut self, position: &Position) -> Result<bool> {
        Ok(!position.is_misere() && self.attempt(BRIEFLY, |this| this.smith_value(position))?.flatten().is_some())
    }

    fn can_return(&mut self, part: &Part) -> Result<bool> {
        let (store, mut own) = (&mut self.cache.space.store, Vec::new());
        store.add(std::slice::from_ref(part), &mut own)?;
        let (mut met, mut next) = (IndexSet::<_, FxBuildHasher>::from_iter(own.iter().copied()), 0);
        while let Some(&id) = met.get_index(next) {
            next += 1;
            let is_live = store.ending(&[id]).is_none();
            let visit = |_: &_, option: &[_]| {
                met.extend(option);
                Ok(Flow::stop_if(option.iter().any(|id| own.contains(id))))
            };
            if is_live && store.each_option(id, visit)? == Flow::Stop {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Moves of an N-position such that a player who always takes one of them wins. `winning` are all the moves to
    /// P-positions, if those are known. Empty if it is out of reach.
    pub fn advancing(&mut self, position: &Position, winning: Option<&[Move]>) -> Result<Vec<Move>> {
        if let Some(moves) = winning.filter(|_| !self.has_seen_growth(&position.parts)) {
            if moves.len() < 2 {
                return Ok(moves.to_vec());
            }
            let has_values = self.has_smith_values(position)?;
            let steps = if has_values && position.parts.len() > 1 { BRIEFLY } else { AT_LENGTH };
            if let Some(quickest) = self.attempt(steps, |this| least(moves, |played| this.remoteness(&played.to())))? {
                return Ok(quickest);
            }
            if has_values {
                return least(moves, |played| self.change_in_measure(played));
            }
        }
        for (quickest, steps) in [(true, BRIEFLY), (false, AT_LENGTH)] {
            let question = Question { misere: position.is_misere(), quickest };
            if let Some(moves) = self.attempt(steps, |this| this.moves_of_strategy(position, question))? {
                return Ok(moves);
            }
        }
        Ok(Vec::new())
    }

    /// Fraenkel and Yesha's rule, which needs no graph of the whole sum. A part leaves its cycle only finitely often.
    /// Within it, the least of these changes at least undoes what the opponent's move added.
    fn change_in_measure(&mut self, played: &Move) -> Result<Option<(i64, i64)>> {
        let before = self.cycle_measure(&played.origin.parts[played.part..=played.part])?;
        let after = self.cycle_measure(&played.result)?;
        let stays = after.cycles.iter().any(|cycle| before.cycles.contains(cycle));
        Ok(stays.then_some((after.value - before.value, after.wave - before.wave)))
    }

    fn cycle_measure(&mut self, parts: &[Part]) -> Result<Measure> {
        let (mut measure, mut ids) = (Measure::default(), Vec::new());
        self.cache.space.store.add(parts, &mut ids)?;
        for id in ids {
            if let Some(Place { cycle, wave }) = self.cache.states.get::<Cycles>().places.get(id) {
                let part = self.cache.space.store.part(id).clone();
                measure.value += self.sum_worth(&[part])?.nimber().unwrap_or(0);
                measure.wave += i64::from(wave);
                measure.cycles.push(cycle);
            }
        }
        Ok(measure)
    }

    /// The first moves of the strategy that deepening finds.
    fn moves_of_strategy(&mut self, position: &Position, question: Question) -> Result<Vec<Move>> {
        let mut moves = Vec::new();
        self.sound_moves(position, MOST_MOVES, &mut moves)?;
        self.with_race(&position.parts, question, |race| {
            let Some(Label { remoteness, .. }) = race.deepening.run(u64::MAX)? else { return Ok(Vec::new()) };
            let mut kept = Vec::new();
            for played in moves {
                let bound = match race.deepening.bound(&played.to().parts, question.misere) {
                    Err(error) if error.is_overflow() => None,
                    bound => bound?,
                };
                let is_nearer = bound.is_some_and(|to| to.outcome == Outcome::P && to.remoteness < remoteness);
                kept.extend(is_nearer.then_some(played));
            }
            Ok(kept)
        })
    }
}

/// Of the parts that lie on cycles: those cycles, and the totals of the parts' values and of their waves.
#[derive(Default)]
struct Measure {
    cycles: Vec<u32>,
    value: i64,
    wave: i64,
}

fn least<K: Ord>(moves: &[Move], key: impl FnMut(&Move) -> Result<K>) -> Result<Vec<Move>> {
    let keys = moves.iter().map(key).collect::<Result<Vec<K>>>()?;
    let least = keys.iter().min();
    Ok(moves.iter().zip(&keys).filter(|(_, key)| Some(*key) == least).map(|(played, _)| played.clone()).collect())
}
