//! The checked program: every expression has a type, and every name is a slot or an id.

mod definition;
mod expr;
mod slots;
mod statement;

pub use crate::builtins::{Builtin, CollectionOp, Input, Query};
pub use crate::syntax::ast::{CompareOp, Ending, Fraction, IntOp};
pub use crate::syntax::commands::Verb;
pub use crate::value::{GameId, Naturals, Type};
pub use definition::*;
pub use expr::*;
pub use statement::*;
