//! Runs a statement's long fold or loop as native code, which asks the solver as it goes.

use super::compile::{Code, LoopSource, compile_statement};
use super::runtime::effects::LoopEffects;
use super::runtime::machine::Machine;
use crate::error::Result;
use crate::eval::Rules;
use crate::value::Value;

pub struct CompiledLoop {
    code: Code,
    machine: Box<Machine>,
    /// Of a `for`.
    turns: Option<u64>,
}

impl CompiledLoop {
    /// For a statement with these slots. None if it uses what is not compiled.
    pub fn new(rules: &Rules, source: LoopSource, frame: &[Value]) -> Option<CompiledLoop> {
        let code = compile_statement(rules, source, frame).ok()?;
        let turns = if let LoopSource::Loop(_, items, _) = source { items.map(Value::len) } else { None };
        Some(CompiledLoop { code, turns, machine: Machine::new(rules.clone()) })
    }

    /// Takes the words that [`LoopSource`] names, and gives the others. None after a fault, which the interpreter will
    /// come to and report.
    pub fn run(&mut self, effects: &mut dyn LoopEffects, words: &[i64]) -> Result<Option<&[i64]>> {
        assert!(self.turns.is_none_or(|turns| words[..2].iter().all(|&turn| (turn as u64) < turns)));
        // SAFETY: the code lives as long as `self`, and has an item for each of these turns.
        unsafe { self.machine.run_loop(self.code.entry, effects, words) }
    }
}
