//! Hands a misère sum of boards, sets or graphs to native code. Such games have too many parts to simplify each.

use super::definition::Definition;
use crate::ir::Type;
use crate::solve::graph::outcome_of_value;
use crate::solve::method::{Declined, Method, NoAnswer, Pass, Reply};
use crate::solve::moves::WinningMoves;
use crate::solve::{Basis, Solver};
use crate::value::{Outcome, Part};

pub struct MisereSums;

impl Method for MisereSums {
    fn name(&self) -> &'static str {
        "search of misère sums"
    }

    fn outcome(&self, solver: &mut Solver, parts: &[Part], misere: bool) -> Reply<Outcome> {
        let value = if misere { value(solver, parts, 0)? } else { return Err(Pass) };
        Ok((outcome_of_value(value.unwrap_or(1).into()), Basis::Search))
    }

    fn misere_value(&self, solver: &mut Solver, parts: &[Part]) -> Reply<i64> {
        // A cycle has no value, though a search that stops at a winning move may never meet it.
        if !suits(solver, parts) || !solver.must_end(parts) {
            return Err(Pass);
        }
        Ok((value(solver, parts, u32::MAX)?.ok_or(Declined("its value is too large"))?.into(), Basis::Search))
    }

    fn winning(&self, solver: &mut Solver, found: &mut WinningMoves) -> Reply<()> {
        self.outcome(solver, &found.origin.parts, found.origin.is_misere())?;
        Definition.winning(solver, found)
    }
}

fn suits(solver: &mut Solver, parts: &[Part]) -> bool {
    let Some(first) = parts.first().filter(|_| !solver.interprets) else { return false };
    let reach = solver.reach(first.game());
    (reach.splits || parts.len() > 1)
        && (reach.games.len() == 1 && reach.moving_params.is_empty() && !reach.has_ending)
        && solver.rules.game(first).fields.iter().any(|field| field.is_graph || matches!(field.ty, Type::Set(_)))
        && parts.iter().all(|part| part.instance == first.instance)
}

/// The misère value, unless it is above `largest`.
fn value(solver: &mut Solver, parts: &[Part], largest: u32) -> Result<Option<u32>, NoAnswer> {
    if !suits(solver, parts) {
        return Err(Pass);
    }
    // `same as` may turn a board, and so decide the frame that boards are kept in: it goes first.
    let mut ids = Vec::new();
    solver.cache.space.store.add(parts, &mut ids)?;
    let parts: Vec<Part> = ids.iter().map(|&id| solver.cache.space.store.part(id).clone()).collect();
    if parts.is_empty() || parts.iter().any(|part| part.instance != parts[0].instance) {
        return Err(Pass);
    }
    solver.cache.native.misere_value(&parts, largest)?.map_err(Declined)
}
