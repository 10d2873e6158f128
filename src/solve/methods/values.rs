//! SG values part by part: mex over a part's moves, XOR over a sum.

use std::slice::from_ref;

use super::cycles::infinite_value;
use super::{BY_PARTS, COMPILED, DIRECT, ENDINGS, PLAN, Stage};
use crate::error::Result;
use crate::eval::Flow;
use crate::ir::Ending;
use crate::solve::graph::mex;
use crate::solve::method::{Declined, Method, Pass, Reply};
use crate::solve::moves::WinningMoves;
use crate::solve::multisets::Memo;
use crate::solve::search::{END, Entry, Found, Quantity, search};
use crate::solve::store::PartId;
use crate::solve::{Basis, Cache, Solver, Worth};
use crate::value::{Outcome, Part};

pub struct PartValues;

#[derive(Default)]
struct State {
    values: Memo<Entry<Found<PartValues>>>,
    wins_at_once: Memo<bool>,
}

impl Method for PartValues {
    fn name(&self) -> &'static str {
        "SG values by parts"
    }

    fn worth(&self, solver: &mut Solver, parts: &[Part]) -> Reply<Worth> {
        let (mut total, mut ids) = (Worth::Nimber(0), Vec::new());
        for part in parts {
            solver.rules.world.budget.spend(4)?;
            // The planner has asked about a lone part already.
            match if parts.len() > 1 { solver.part_worth(&[DIRECT, COMPILED], part)? } else { None } {
                Some(worth) => total = total.plus(worth),
                None => solver.cache.space.store.add(from_ref(part), &mut ids)?,
            }
        }
        if let Some(worth) = decision(solver, &ids)? {
            return Ok((total.plus(worth), Basis::Search));
        }
        for id in ids {
            if total != Worth::WinsAtOnce {
                total = total.plus(search(self, solver, id)?.map_or_else(|obstacle| obstacle, Worth::Nimber));
            }
        }
        if total == Worth::Cyclic { Err(Declined("it has cycles")) } else { Ok((total, Basis::Search)) }
    }

    fn outcome(&self, solver: &mut Solver, parts: &[Part], misere: bool) -> Reply<Outcome> {
        // Where there is no sum, the first move to a P settles it, and an SG value costs more.
        if misere || matches!(parts, [part] if !solver.reach(part.game()).splits) {
            return Err(Pass);
        }
        let outcome = match solver.sum_worth(parts)? {
            Worth::Cyclic => infinite_value(solver, parts)?.map(|value| value.outcome()),
            worth => worth.outcome(),
        };
        Ok((outcome.ok_or(Declined("it can reach a `draw if`, or a cycle through a split"))?, Basis::Search))
    }

    fn winning(&self, solver: &mut Solver, found: &mut WinningMoves) -> Reply<()> {
        if found.origin.is_misere() || found.origin.parts.len() < 2 {
            return Err(Pass);
        }
        let total = match solver.sum_worth(&found.origin.parts)? {
            Worth::WinsAtOnce => return winning_in_decided_sum(solver, found),
            worth => worth.nimber().ok_or(Pass)?,
        };
        found.by_parts(|found, index, part| {
            let Some(target) = solver.sum_worth(from_ref(part))?.nimber().map(|own| own ^ total) else {
                return found.try_moves(solver, index, |_, _| Ok(None));
            };
            let question = |method: &dyn Method, solver: &mut _| method.moves_to_value(solver, found, index, target);
            if solver.ask(PLAN, from_ref(part), question)?.is_some() {
                return Ok(());
            }
            found.try_moves(solver, index, |solver, result| {
                Ok(match solver.sum_worth(result)? {
                    Worth::Nimber(value) => Some(value == target),
                    Worth::Ended(ending) => Some(ending == Ending::Lose),
                    Worth::WinsAtOnce => Some(false),
                    Worth::Cyclic => infinite_value(solver, result)?.map(|_| false),
                    Worth::ReachesDraw => None,
                })
            })
        })
    }
}

/// While a decided part is left as it is, only a move that ends the game wins. So no move needs the whole sum again.
fn winning_in_decided_sum(solver: &mut Solver, found: &mut WinningMoves) -> Reply<()> {
    let (parts, mut decided) = (&found.origin.clone().parts, Vec::new());
    let decision_on = |solver: &mut Solver, parts: &[Part]| {
        let mut ids = Vec::new();
        solver.cache.space.store.add(parts, &mut ids)?;
        decision(solver, &ids)
    };
    for (index, part) in parts.iter().enumerate() {
        if decided.len() < 2 && decision_on(solver, from_ref(part))? == Some(Worth::WinsAtOnce) {
            decided.push(index);
        }
    }
    found.by_parts(|found, index, _| {
        let mut others = None;
        found.try_moves(solver, index, |solver, result| {
            if decided.iter().any(|&other| other != index) {
                return Ok(Some(solver.ending(result)? == Some(Ending::Lose)));
            } else if let Some(worth) = decision_on(solver, result)? {
                return Ok(Some(worth == Worth::Ended(Ending::Lose)));
            } else if others.is_none() {
                others = Some(solver.sum_worth(&[&parts[..index], &parts[index + 1..]].concat())?.nimber());
            }
            Ok(solver.sum_worth(result)?.nimber().zip(others.flatten()).map(|(own, others)| own == others))
        })
    })
}

/// Of parts that are not decided.
impl Quantity for PartValues {
    type Value = i64;
    type Obstacle = Worth;
    const BY_PARTS: bool = true;

    fn memo<'a>(&self, cache: &'a mut Cache) -> &'a mut Memo<Entry<Found<Self>>> {
        &mut cache.states.get::<State>().values
    }

    fn expand(&self, solver: &mut Solver, id: PartId, options: &mut Vec<PartId>) -> Result<Option<Found<Self>>> {
        let part = solver.cache.space.store.part(id).clone();
        Ok(match solver.part_worth(&[COMPILED], &part)? {
            Some(worth) => Some(worth.nimber().ok_or(worth)),
            None => (!push_kept_options(solver, id, options)?).then_some(Err(Worth::ReachesDraw)),
        })
    }

    fn cycle(_: PartId) -> Worth {
        Worth::Cyclic
    }

    fn sum(&self, _: &mut Solver, parts: &[i64]) -> Result<i64> {
        Ok(parts.iter().fold(0, |total, value| total ^ value))
    }

    fn conclude(&self, _: &mut Solver, options: &[i64]) -> Result<i64> {
        Ok(mex(options.iter().copied()))
    }
}

impl Solver {
    /// The worth of a sum, from its parts' alone. It is `Cyclic` for ∞, and where they do not settle it.
    pub(in crate::solve) fn sum_worth(&mut self, parts: &[Part]) -> Result<Worth> {
        let worth =
            self.ask(&[ENDINGS, DIRECT, COMPILED, BY_PARTS], parts, |method, this| method.worth(this, parts))?;
        Ok(worth.unwrap_or(Worth::Cyclic))
    }

    /// Of a part in which no ending holds.
    pub(super) fn part_worth(&mut self, stages: &[Stage], part: &Part) -> Result<Option<Worth>> {
        self.ask(stages, from_ref(part), |method, this| method.worth(this, from_ref(part)))
    }
}

/// Appends the options that are not decided, each closed by `END`. False, with none, if a move reaches a `draw if`.
pub fn push_kept_options(solver: &mut Solver, id: PartId, options: &mut Vec<PartId>) -> Result<bool> {
    let first = options.len();
    solver.cache.space.store.push_options(id, options)?;
    let (mut next, mut kept) = (first, first);
    while let Some(length) = options[next..].iter().position(|&id| id == END) {
        solver.rules.world.budget.spend(1)?;
        match decision(solver, &options[next..next + length])? {
            Some(Worth::Ended(Ending::Draw)) => {
                options.truncate(first);
                return Ok(false);
            }
            Some(_) => {}
            None => {
                options.copy_within(next..=next + length, kept);
                kept += length + 1;
            }
        }
        next += length + 1;
    }
    options.truncate(kept);
    Ok(true)
}

/// What decides this sum, if anything does.
fn decision(solver: &mut Solver, ids: &[PartId]) -> Result<Option<Worth>> {
    if let Some(ending) = solver.cache.space.store.ending(ids) {
        return Ok(Some(Worth::Ended(ending)));
    }
    for &id in ids {
        if solver.cache.states.get::<State>().wins_at_once.get(id).map_or_else(|| wins_at_once(solver, id), Ok)? {
            return Ok(Some(Worth::WinsAtOnce));
        }
    }
    Ok(None)
}

/// Whether the part has a move to a lost part. One whose value takes no search gets that instead.
fn wins_at_once(solver: &mut Solver, id: PartId) -> Result<bool> {
    let part = solver.cache.space.store.part(id).clone();
    let (direct, basis) = solver.with_basis(|solver| solver.part_worth(&[DIRECT], &part));
    let mut wins = false;
    if let Some(worth) = direct? {
        wins = worth == Worth::WinsAtOnce;
        PartValues.memo(&mut solver.cache).set(id, Entry::Done(worth.nimber().ok_or(worth), basis));
    } else if solver.reach(part.game()).has_lose_if {
        let store = &mut solver.cache.space.store;
        wins = store.each_option(id, |store, option| Ok(Flow::stop_if(store.ending(option) == Some(Ending::Lose))))?
            == Flow::Stop;
    }
    solver.cache.states.get::<State>().wins_at_once.set(id, wins);
    Ok(wins)
}
