//! The showing statements. Each makes one piece of data, which `render` can show.

pub mod appraise;
pub mod diagram;
pub mod explain;
pub mod export;
pub mod guess;
pub mod label;
pub mod period;
pub mod picture;
pub mod play;
pub mod plot;
pub mod position;
mod state_graph;
pub mod table;
pub mod verify;

use super::Context;
use crate::error::Result;
use crate::ir::{Command, Verb};

pub fn run(context: &mut Context, command: &Command) -> Result<()> {
    match command.verb {
        Verb::Table => table::run(context, command),
        Verb::Period => period::run(context, command),
        Verb::Guess => guess::run(context, command),
        Verb::Verify => verify::run(context, command),
        Verb::Explain => explain::run(context, command),
        Verb::Label => label::run(context, command),
        Verb::Plot => plot::run(context, command),
        Verb::Diagram => diagram::run(context, command),
        Verb::Play => play::run(context, command),
    }
}
