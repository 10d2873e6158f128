//! The best move: the quickest win, the slowest loss, or the draw that is easiest to get wrong.

use crate::error::Result;
use crate::report::Advice;
use crate::session::commands::answers::{MOST_MOVES, attempt, drawing_moves, first_moves, first_winning};
use crate::solve::{Basis, Solver};
use crate::value::{Outcome, Position};

/// The game must not be over.
pub fn advise(solver: &mut Solver, position: &Position) -> Result<Advice> {
    solver.basis = Basis::Search;
    let outcome = solver.outcome(position)?;
    let mut moves = match outcome {
        Outcome::N => first_winning(solver, position, MOST_MOVES)?.moves,
        Outcome::P => first_moves(solver, position, MOST_MOVES)?,
        Outcome::D => drawing_moves(solver, position)?,
    };
    if outcome == Outcome::N && moves.items.is_empty() {
        moves.items = solver.winning(position, 1)?;
    }
    let scores = attempt(solver, position, |solver| {
        moves.items.iter().map(|played| score(solver, &played.to(), outcome)).collect::<Result<Vec<i64>>>()
    })?;
    let chosen = scores.iter().flatten().enumerate().min_by_key(|&(_, score)| -score);
    let remoteness =
        chosen.filter(|_| outcome != Outcome::D && moves.is_all).map(|(_, score)| score.unsigned_abs() + 1);
    Ok(Advice { outcome, best: moves.items.into_iter().nth(chosen.map_or(0, |(index, _)| index)), remoteness })
}

/// How much the mover, whose outcome it is, likes to leave `after`.
fn score(solver: &mut Solver, after: &Position, outcome: Outcome) -> Result<i64> {
    if outcome != Outcome::D {
        let remoteness = solver.remoteness(after)?.unwrap_or(0) as i64;
        return Ok(if outcome == Outcome::N { -remoteness } else { remoteness });
    }
    let mut blunders = 0;
    for reply in solver.moves(after)? {
        blunders += i64::from(solver.outcome(&reply.to())? == Outcome::N);
    }
    Ok(blunders)
}
