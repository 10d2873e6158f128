//! How the rest of a rule depends on its last binder: linearly, in `pieces`; or by `guards` that can be tried on many
//! values at once. What does not depend on the binder is left to be computed for each position, in `steps`.

pub mod guards;
pub mod known;
mod lists;
pub mod pieces;
pub mod steps;
#[cfg(test)]
mod tests;
