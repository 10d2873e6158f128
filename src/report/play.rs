//! The steps of `play`, and the record of its game.

use std::rc::Rc;

use super::{Picture, Prefix};
use crate::ir::Ending;
use crate::value::{Move, Outcome, Position};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Player {
    User,
    Computer,
}

impl Player {
    pub fn other(self) -> Player {
        if self == Player::User { Player::Computer } else { Player::User }
    }
}

/// What the game says as it goes.
pub enum Step {
    Opening {
        is_misere: bool,
    },
    Help,
    Board(Board),
    /// The user's moves: a screenful, or all of them.
    Moves {
        moves: Rc<Prefix<Move>>,
        in_full: bool,
    },
    Played(Player, Move),
    Hint(Advice),
    TakenBack(Option<Move>),
    NoSuchMove(String),
    /// The text fits each of these moves.
    Ambiguous(Vec<Move>),
}

pub struct Board {
    pub position: Position,
    /// The first parts that are still in play, by index.
    pub parts: Prefix<(usize, Option<Picture>)>,
}

pub struct Advice {
    pub outcome: Outcome,
    /// `None` if the position is too large to find one.
    pub best: Option<Move>,
    /// The moves left with best play, where the whole graph is small enough to tell.
    pub remoteness: Option<u64>,
}

/// The result of `play`.
pub struct GameRecord {
    pub start: Rc<Position>,
    pub turns: Vec<Turn>,
    /// `None` if the user left early.
    pub finish: Option<Finish>,
}

pub struct Turn {
    pub player: Player,
    pub played: Move,
    pub mistake: Option<Mistake>,
}

/// A move that gave something away. The outcomes are the user's: N is a win.
pub struct Mistake {
    pub before: Outcome,
    pub after: Outcome,
    pub better: Option<Move>,
}

pub struct Finish {
    pub to_move: Player,
    pub outcome: Outcome,
    pub ending: Option<Ending>,
}

/// Parts go by letters, so that they cannot be taken for the moves' numbers: A to Z, then AA.
pub fn part_label(index: usize) -> String {
    let letter = char::from(b'A' + (index % 26) as u8);
    if index < 26 { letter.to_string() } else { format!("{}{letter}", part_label(index / 26 - 1)) }
}
