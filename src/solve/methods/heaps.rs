//! Answers about games on heaps, from their theorems, periods and tables.

use std::rc::Rc;

use crate::error::Result;
use crate::eval::Flow;
use crate::heaps::{Grounds, PeriodSearch, ValueSource, WantedValue, lone_field, two_fields};
use crate::solve::graph::outcome_of_value;
use crate::solve::method::{Method, NoAnswer, Pass, Reply, lone};
use crate::solve::misere::tame_genus;
use crate::solve::moves::WinningMoves;
use crate::solve::stats::Work;
use crate::solve::{Basis, Cache, Solver, Worth};
use crate::value::{Instance, Outcome, Part};

/// A lone misère heap up to this size goes to native code first, whose table then serves a loop of queries.
const LARGEST_SEARCHED: i64 = 1 << 24;

pub struct HeapTheory;

/// In misère play, a heap of a subtraction game acts as a Nim heap.
pub struct MisereNim;

impl From<ValueSource> for Basis {
    #[inline]
    fn from(source: ValueSource) -> Basis {
        match source {
            ValueSource::Table => Basis::Search,
            ValueSource::Period => Basis::Period,
            ValueSource::Theorem => Basis::Theorem,
        }
    }
}

impl Method for HeapTheory {
    fn name(&self) -> &'static str {
        "heap theory"
    }

    fn worth(&self, solver: &mut Solver, parts: &[Part]) -> Reply<Worth> {
        value(solver, lone(parts)?, false).map(|(value, basis)| (Worth::Nimber(value), basis))
    }

    fn outcome(&self, solver: &mut Solver, parts: &[Part], misere: bool) -> Reply<Outcome> {
        let part = lone(parts)?;
        let (value, basis) = match two_fields(part) {
            None if misere && lone_field(part) > Some(LARGEST_SEARCHED) => self.misere_value(solver, parts)?,
            _ if misere => return Err(Pass),
            Some(heaps) => {
                (solver.cache.heaps.wythoff_wins(&solver.rules, part.game(), heaps).ok_or(Pass)?.into(), Basis::Theorem)
            }
            None => value(solver, part, true)?,
        };
        Ok((outcome_of_value(value), basis))
    }

    fn misere_value(&self, solver: &mut Solver, parts: &[Part]) -> Reply<i64> {
        Ok((NimSum::of(solver, parts)?.misere_value(), Basis::Theorem))
    }

    fn genus(&self, solver: &mut Solver, parts: &[Part]) -> Reply<String> {
        let sum = NimSum::of(solver, parts)?;
        let normal = solver.sum_worth(parts)?.nimber().ok_or(Pass)?;
        Ok((tame_genus(normal, sum.misere_value()), Basis::Theorem))
    }

    fn winning(&self, solver: &mut Solver, found: &mut WinningMoves) -> Reply<()> {
        let goal =
            if lone(&found.origin.parts)?.fields.len() == 2 { WantedValue::GoldenPair } else { WantedValue::Value(0) };
        if !found.origin.is_misere() && moves_to(solver, found, 0, goal)? { Ok(((), Basis::Search)) } else { Err(Pass) }
    }

    fn moves_to_value(&self, solver: &mut Solver, found: &mut WinningMoves, index: usize, value: i64) -> Reply<()> {
        if moves_to(solver, found, index, WantedValue::Value(value))? { Ok(((), Basis::Search)) } else { Err(Pass) }
    }

    fn grounds(&self, solver: &mut Solver, part: &Part, misere: bool) -> Reply<Grounds> {
        Ok((solver.cache.heaps.grounds(&solver.rules, part, misere)?.ok_or(Pass)?, Basis::Search))
    }

    fn work(&self, cache: &Cache) -> Vec<Work> {
        let work = cache.heaps.summaries().into_iter().map(|summary| {
            let method = format!("{}{}", summary.method, if summary.is_periodic { ", proved period" } else { "" });
            Work { game: summary.game, method, states: summary.heaps, moves: summary.moves }
        });
        work.collect()
    }
}

impl Method for MisereNim {
    fn name(&self) -> &'static str {
        "misère Nim"
    }

    fn outcome(&self, solver: &mut Solver, parts: &[Part], misere: bool) -> Reply<Outcome> {
        let (value, basis) = if misere { HeapTheory.misere_value(solver, parts)? } else { return Err(Pass) };
        Ok((outcome_of_value(value), basis))
    }

    fn winning(&self, solver: &mut Solver, found: &mut WinningMoves) -> Reply<()> {
        let sum = if found.origin.is_misere() { NimSum::of(solver, &found.origin.parts)? } else { return Err(Pass) };
        solver.rest_on(Basis::Theorem);
        found.by_parts(|found, index, part| {
            let rest = |size| NimSum { xor: sum.xor ^ size, large: sum.large - usize::from(size > 1) };
            match solver.cache.heaps.misere_nim_heap(&solver.rules, part)? {
                Some(size) if moves_to(solver, found, index, WantedValue::Value(rest(size).misere_value()))? => Ok(()),
                _ => found.try_moves(solver, index, |_, _| Ok(None)),
            }
        })
    }
}

/// With `outcome_only`, any positive number may stand for a positive value.
fn value(solver: &mut Solver, part: &Part, outcome_only: bool) -> Reply<i64> {
    let field = lone_field(part).ok_or(Pass)?;
    let (value, source) = solver.cache.heaps.value(&solver.rules, &part.instance, field, outcome_only)?.ok_or(Pass)?;
    Ok((value, source.into()))
}

/// False, with no move added, if the part is not recognised.
fn moves_to(solver: &mut Solver, found: &mut WinningMoves, index: usize, goal: WantedValue) -> Result<bool> {
    let origin = found.origin.clone();
    solver.cache.heaps.each_move_to(&solver.rules, &origin.parts[index], goal, &mut |wins, rule, binders, result| {
        Flow::stop_if(found.note(wins, index, rule, binders, result))
    })
}

#[derive(Clone, Copy, Default)]
struct NimSum {
    xor: i64,
    /// The heaps of more than one counter.
    large: usize,
}

impl NimSum {
    fn of(solver: &mut Solver, parts: &[Part]) -> Result<NimSum, NoAnswer> {
        let mut sum = NimSum::default();
        for part in parts {
            solver.rules.world.budget.spend(1)?;
            let size = solver.cache.heaps.misere_nim_heap(&solver.rules, part)?.ok_or(Pass)?;
            sum = NimSum { xor: sum.xor ^ size, large: sum.large + usize::from(size > 1) };
        }
        if parts.is_empty() { Err(Pass) } else { Ok(sum) }
    }

    fn misere_value(self) -> i64 {
        self.xor ^ i64::from(self.large == 0)
    }
}

impl Solver {
    /// Looks for a proved period in a game on one heap, among the fields up to `last`.
    pub fn prove_period(&mut self, instance: &Rc<Instance>, misere: bool, last: i64) -> Result<PeriodSearch> {
        self.turn_to(instance);
        self.cache.heaps.prove_period(&self.rules, instance, misere, last).inspect_err(|_| self.release_memory())
    }
}
