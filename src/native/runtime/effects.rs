//! What the code of a fold or a loop may do and that of a game may not: ask the solver, read and print.
//!
//! After a fault the interpreter starts again from where the code did. What the code has read is then handed to it
//! again, and what the code has printed is not printed twice.

use std::cell::RefCell;

use super::calls::Operand;
use super::machine::{Entry, Halt, Machine, Status};
use super::queries::{QueryCache, Solve};
use super::words::Masks;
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

/// What the code's calls work with.
struct Context<'a> {
    effects: &'a mut dyn LoopEffects,
    transcript: Transcript,
}

impl Context<'_> {
    /// # Safety
    /// The machine must be within `run_loop`.
    unsafe fn of<'a>(machine: &Machine) -> &'a mut Context<'a> {
        // SAFETY: `run_loop` has put the address there, and uses the context in no other way meanwhile.
        unsafe { &mut *std::ptr::with_exposed_provenance_mut(machine.registers.context as usize) }
    }

    fn replay(&mut self) {
        self.effects.replay(std::mem::take(&mut self.transcript));
    }
}

impl Machine {
    /// Gives the exchange, or None after a fault.
    ///
    /// # Safety
    /// `entry` must be the live code of a fold or a loop, and `words` what it takes.
    pub unsafe fn run_loop(
        &mut self,
        entry: Entry,
        effects: &mut dyn LoopEffects,
        words: &[i64],
    ) -> Result<Option<&[i64]>> {
        let mut context = Context { effects, transcript: Transcript::default() };
        self.registers.context = std::ptr::from_mut(&mut context).expose_provenance() as i64;
        let load = |machine: &mut Machine| {
            // SAFETY: it is within this call. The code starts again if a buffer was too small.
            unsafe { Context::of(machine) }.replay();
            machine.exchange[..words.len()].copy_from_slice(words);
        };
        // SAFETY: the caller's promise; such code needs no table.
        match unsafe { self.run(entry, 0, load) } {
            Ok(_) => Ok(Some(&self.exchange)),
            Err(Halt::Limit(error)) => Err(error),
            Err(_) => {
                context.replay();
                Ok(None)
            }
        }
    }

    fn reply(&mut self, result: Result<i64>) -> Status {
        match result {
            Ok(word) => {
                self.exchange[0] = word;
                Status::Done
            }
            Err(error) => self.stop(error),
        }
    }
}

/// Takes a query's words from the exchange, and leaves the answer there.
///
/// # Safety
/// The machine must be within `run_loop`.
pub unsafe extern "C" fn answer(machine: &mut Machine, cache: &RefCell<QueryCache>) -> Status {
    // SAFETY: the caller's promise.
    let (context, mut cache) = (unsafe { Context::of(machine) }, cache.borrow_mut());
    let words = &machine.exchange[..cache.words()];
    let answer = cache.answer(words, context.effects, &machine.rules);
    machine.reply(answer)
}

/// # Safety
/// As for `answer`.
pub unsafe extern "C" fn read(machine: &mut Machine, input: &Input) -> Status {
    // SAFETY: the caller's promise.
    let context = unsafe { Context::of(machine) };
    let inputs = &mut context.transcript.inputs;
    // An endless input must not fill the memory, so a long run gives way to shorter ones.
    if inputs.len() >= 1 << 19 {
        return Status::Fault;
    }
    let result = context.effects.read(*input);
    inputs.push(result.clone());
    machine.reply(result)
}

/// # Safety
/// As for `answer`. The exchange must hold the valid words of the operands that are passed.
pub unsafe extern "C" fn print(machine: &mut Machine, (operands, masks): &(Vec<Operand>, Masks)) -> Status {
    // SAFETY: the caller's promise.
    let (context, values) = unsafe { (Context::of(machine), machine.operands(operands, *masks)) };
    let printed = context.effects.print(&values);
    context.transcript.lines_printed += u64::from(printed.is_ok());
    machine.reply(printed.map(|()| 0))
}
