//! What the form of a game's rules says about every position, as plain data. Nothing here runs a rule.

mod condition;
mod linear;
mod termination;

pub use condition::Condition;
pub use linear::{Linear, System, Unknown};
pub use termination::always_ends;
