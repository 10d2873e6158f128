//! What the code of a fold or a loop may do and that of a game may not: ask the solver, read and print.
//!
//! After a fault the interpreter starts again from where the code did. What the code has read is then handed to it
//! again, and what the code has printed is not printed twice.

use super::queries::Solve;
use crate::error::Result;
use crate::ir::Input;
use crate::value::Value;

/// A bool is 0 or 1, and an outcome its place in P, N, D.
pub trait LoopEffects: Solve {
    fn read(&mut self, input: Input) -> Result<i64>;

    fn print(&mut self, values: &[Value]) -> Result<()>;

    /// The run that did this is given up, and its work will be done again.
    fn replay(&mut self, done: Transcript);
}

/// What a run has read and printed.
#[derive(Default)]
pub struct Transcript {
    /// The result of each `read()` and `more()`.
    pub inputs: Vec<Result<i64>>,
    pub lines_printed: u64,
}
