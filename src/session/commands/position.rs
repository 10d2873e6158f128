//! The report of a bare position.

use std::rc::Rc;

use super::appraise::{Few, Support, Wins, appraise, attempt, first_moves, first_winning};
use super::picture::{Picture, telling_pictures};
use crate::error::Result;
use crate::ir::Ending;
use crate::session::Context;
use crate::session::statements::ensure_printable;
use crate::solve::{Smith, Solver, Worth};
use crate::value::{Move, Outcome, Position, Value};

const MOST_MOVES: usize = 10_000;
/// Every move in `--json` spells out the whole position, so a long sum lists fewer.
const MOST_PARTS_SPELT: usize = 500_000;
const MOST_PART_VALUES: usize = 12;

pub struct Verdict {
    pub position: Rc<Position>,
    pub pictures: Vec<Picture>,
    pub outcome: Outcome,
    pub ending: Option<Ending>,
    /// `None` under misère play, and when it is out of reach.
    pub worth: Option<Worth>,
    /// Where the worth is ∞.
    pub smith: Option<Smith>,
    /// The SG values of the first parts of a sum that has one.
    pub part_values: Vec<i64>,
    /// The moves that win or, in a drawn position, that hold the draw.
    pub best: Few<Move>,
    /// Where play can go on for ever: how many of the first winning moves bring the end nearer.
    pub advancing: Option<usize>,
    pub support: Support,
}

pub fn run(context: &mut Context, position: &Rc<Position>) -> Result<()> {
    ensure_printable(&Value::Position(position.clone()), context.budget())?;
    let solver = &mut *context.solver;
    let (outcome, mut worth) = appraise(solver, position)?;
    // Without endings a P-position has the value 0, even where no other value is within reach.
    if let ([only], None, Outcome::P) = (&position.parts[..], &worth, outcome)
        && !position.is_misere()
        && !solver.reach(only.game()).has_ending
    {
        worth = Some(Worth::Nimber(0));
    }
    let mut part_values = Vec::new();
    if matches!(worth, Some(Worth::Nimber(_))) && position.parts.len() > 1 {
        for index in 0..position.parts.len().min(MOST_PART_VALUES) {
            part_values.extend(solver.try_sg(&position.part(index))?);
        }
    }
    let Wins { moves: best, advancing } = match outcome {
        Outcome::D => Wins { moves: drawing_moves(solver, position)?, advancing: None },
        _ => first_winning(solver, position, (MOST_PARTS_SPELT / position.parts.len().max(1)).clamp(3, MOST_MOVES))?,
    };
    let (pictures, ending) = (telling_pictures(&solver.rules, position, position)?, solver.ending(&position.parts)?);
    let smith = if worth == Some(Worth::Cyclic) { solver.smith_value(position)? } else { None };
    let (support, position) = (Support::of(solver, position)?, position.clone());
    context.emit(Verdict { position, pictures, outcome, ending, worth, smith, part_values, best, advancing, support })
}

pub(super) fn drawing_moves(solver: &mut Solver, position: &Position) -> Result<Few<Move>> {
    let (moves, mut items) = (first_moves(solver, position, MOST_MOVES)?, Vec::new());
    let finished = attempt(solver, position, |solver| {
        for played in moves.items {
            if solver.outcome(&played.to())? == Outcome::D {
                items.push(played);
            }
        }
        Ok(())
    })?;
    Ok(Few { items, is_all: moves.is_all && finished.is_some() })
}
