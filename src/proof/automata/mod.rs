//! Sets of tuples of whole numbers, as finite automata that read the numbers' digits side by side.
//!
//! Each number has a track, and is written with its most significant digit first, after any number of zeros. Linear
//! comparisons are automata, and automata are closed under `and`, `or`, `not` and "there is". So every statement made
//! of these can be decided. This module knows nothing of games.

mod automaton;
mod digits;
mod members;
mod operations;
mod sets;
mod term;
#[cfg(test)]
mod tests;

pub use automaton::{Automaton, Label, Track};
pub use digits::Numeration;
pub use members::Point;
pub use sets::{Set, Sets};
pub use term::Term;
