//! What a way of solving offers to the planner.

use std::any::{Any, TypeId};

use super::graph::Label;
use super::moves::WinningMoves;
use super::stats::Work;
use super::{Basis, Cache, Smith, Solver, Worth};
use crate::error::Error;
use crate::heaps::Grounds;
use crate::value::{Outcome, Part};

/// An answer, and what it rests on besides the questions that the method has put to the planner itself.
pub type Reply<T> = Result<(T, Basis), NoAnswer>;

pub enum NoAnswer {
    /// The method is for other questions, or other games.
    Pass,
    /// Why it cannot answer this one, to follow "because".
    Declined(&'static str),
    /// Ends the query.
    Failed(Error),
}

pub use NoAnswer::{Declined, Pass};

impl From<Error> for NoAnswer {
    fn from(error: Error) -> NoAnswer {
        NoAnswer::Failed(error)
    }
}

/// Each question is about the sum of `parts`. Where an ending holds, only the misère value, the genus and the
/// score get past the first method. A method that stops short must leave only true results in its [`States`].
#[allow(unused_variables)]
pub trait Method {
    /// For `--stats`, which says "no NAME, because REASON".
    fn name(&self) -> &'static str;

    /// Under normal play.
    fn worth(&self, solver: &mut Solver, parts: &[Part]) -> Reply<Worth> {
        Err(Pass)
    }

    /// The generalised value under normal play.
    fn smith_value(&self, solver: &mut Solver, parts: &[Part]) -> Reply<Smith> {
        Err(Pass)
    }

    fn outcome(&self, solver: &mut Solver, parts: &[Part], misere: bool) -> Reply<Outcome> {
        Err(Pass)
    }

    fn remoteness(&self, solver: &mut Solver, parts: &[Part], misere: bool) -> Reply<Label> {
        Err(Pass)
    }

    fn misere_value(&self, solver: &mut Solver, parts: &[Part]) -> Reply<i64> {
        Err(Pass)
    }

    fn genus(&self, solver: &mut Solver, parts: &[Part]) -> Reply<String> {
        Err(Pass)
    }

    /// By the rules as written, whatever their play.
    fn score(&self, solver: &mut Solver, parts: &[Part]) -> Reply<i64> {
        Err(Pass)
    }

    /// Of an N-position, in their written order. A method that does not answer adds none.
    fn winning(&self, solver: &mut Solver, found: &mut WinningMoves) -> Reply<()> {
        Err(Pass)
    }

    /// As `winning`, for the moves that give the part at `index` this SG value.
    fn moves_to_value(&self, solver: &mut Solver, found: &mut WinningMoves, index: usize, value: i64) -> Reply<()> {
        Err(Pass)
    }

    /// What "Rests on" says of the answers that it has given about this part.
    fn grounds(&self, solver: &mut Solver, part: &Part, misere: bool) -> Reply<Grounds> {
        Err(Pass)
    }

    /// What it has done, for `--stats`.
    fn work(&self, cache: &Cache) -> Vec<Work> {
        Vec::new()
    }
}

/// The part of a position that has only one.
pub fn lone(parts: &[Part]) -> Result<&Part, NoAnswer> {
    if let [part] = parts { Ok(part) } else { Err(Pass) }
}

/// What the methods keep between questions: one value of each type, made when it is first wanted.
#[derive(Default)]
pub struct States(Vec<(TypeId, Box<dyn Any>)>);

impl States {
    pub fn peek<T: Any>(&self) -> Option<&T> {
        self.0.iter().find_map(|state| state.1.downcast_ref())
    }

    pub fn get<T: Any + Default>(&mut self) -> &mut T {
        let index = self.0.iter().position(|state| state.0 == TypeId::of::<T>()).unwrap_or_else(|| {
            self.0.push((TypeId::of::<T>(), Box::new(T::default())));
            self.0.len() - 1
        });
        self.0[index].1.downcast_mut().expect("it is kept under its own type")
    }
}
