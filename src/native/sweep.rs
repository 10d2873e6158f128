//! Runs a statement's long fold or loop as native code, which asks the solver as it goes.
//!
//! After a fault the interpreter starts again from where the code did. What the code has read is then handed to it
//! again, and what the code has printed is not printed twice.

use std::cell::RefCell;
use std::rc::Rc;

use super::calls::Operand;
use super::compile::{Code, Sweepable, compile_statement};
use super::machine::{Halt, Machine, Status};
use super::question::{Asked, Question};
use super::words::Masks;
use crate::error::Result;
use crate::eval::Rules;
use crate::ir::Input;
use crate::value::Value;

/// What a statement's code asks. A bool is 0 or 1, and an outcome its place in P, N, D.
pub trait Oracle {
    fn answer(&mut self, asked: &Asked, coordinates: &[i64]) -> Result<i64>;

    /// Writes the answers for the positions that follow one that was just asked about, as long as they take no search,
    /// and counts them. Nobody may ever ask for these, so a fault in the rules only ends the row.
    fn answers_after(&mut self, asked: &Asked, first: &[i64], steps: &[i64], answers: &mut [i64]) -> Result<usize>;

    fn read(&mut self, input: Input) -> Result<i64>;

    fn print(&mut self, values: &[Value]) -> Result<()>;

    fn take_back(&mut self, deeds: Deeds);
}

/// What a run has done that cannot be done twice.
#[derive(Default)]
pub struct Deeds {
    /// The result of each `read()` and `more()`.
    pub inputs: Vec<Result<i64>>,
    pub lines_printed: u64,
}

/// The code, ready to run.
pub struct Sweep {
    code: Code,
    _questions: Vec<Rc<RefCell<Question>>>,
    machine: Box<Machine>,
}

/// What the code's calls work with.
struct Interview<'a> {
    oracle: &'a mut dyn Oracle,
    deeds: Deeds,
}

impl Interview<'_> {
    /// # Safety
    /// The machine must be running a sweep.
    unsafe fn of<'a>(machine: &Machine) -> &'a mut Interview<'a> {
        // SAFETY: `Sweep::run` has put the address there, and uses the interview in no other way meanwhile.
        unsafe { &mut *std::ptr::with_exposed_provenance_mut(machine.registers.interview as usize) }
    }

    fn take_back(&mut self) {
        self.oracle.take_back(std::mem::take(&mut self.deeds));
    }
}

impl Sweep {
    /// For a statement with these slots. None if it uses what is not compiled.
    pub fn new(rules: &Rules, what: Sweepable, frame: &[Value]) -> Option<Sweep> {
        let (code, questions) = compile_statement(rules, what, frame).ok()?;
        Some(Sweep { code, _questions: questions, machine: Box::new(Machine::new(rules.clone(), String::new())) })
    }

    /// Takes the words that [`Sweepable`] names, and gives the others. None after a fault, which the interpreter will
    /// come to and report.
    pub fn run(&mut self, oracle: &mut dyn Oracle, words: &[i64]) -> Result<Option<&[i64]>> {
        let mut interview = Interview { oracle, deeds: Deeds::default() };
        self.machine.registers.interview = std::ptr::from_mut(&mut interview).expose_provenance() as i64;
        let load = |machine: &mut Machine| {
            // SAFETY: it is. The code starts again if a buffer was too small.
            unsafe { Interview::of(machine) }.take_back();
            machine.exchange[..words.len()].copy_from_slice(words);
        };
        // SAFETY: a statement's code needs no table.
        match unsafe { self.machine.run(&self.code, 0, load) } {
            Ok(_) => Ok(Some(&self.machine.exchange)),
            Err(Halt::Limit(error)) => Err(error),
            Err(_) => {
                interview.take_back();
                Ok(None)
            }
        }
    }
}

impl Machine {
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

/// Takes a question's words from the exchange, and leaves the answer there.
///
/// # Safety
/// The machine must be running a sweep.
pub unsafe extern "C" fn answer(machine: &mut Machine, question: &RefCell<Question>) -> Status {
    // SAFETY: the caller's promise.
    let (interview, mut question) = (unsafe { Interview::of(machine) }, question.borrow_mut());
    let words = &machine.exchange[..question.words()];
    let answer = question.answer(words, interview.oracle, &machine.rules);
    machine.reply(answer)
}

/// # Safety
/// As for `answer`.
pub unsafe extern "C" fn read(machine: &mut Machine, input: &Input) -> Status {
    // SAFETY: the caller's promise.
    let interview = unsafe { Interview::of(machine) };
    let inputs = &mut interview.deeds.inputs;
    // An endless input must not fill the memory, so a long run gives way to shorter ones.
    if inputs.len() >= 1 << 19 {
        return Status::Fault;
    }
    let result = interview.oracle.read(*input);
    inputs.push(result.clone());
    machine.reply(result)
}

/// # Safety
/// As for `answer`. The exchange must hold the valid words of the operands that are passed.
pub unsafe extern "C" fn print(machine: &mut Machine, (operands, masks): &(Vec<Operand>, Masks)) -> Status {
    // SAFETY: the caller's promise.
    let (interview, values) = unsafe { (Interview::of(machine), machine.operands(operands, *masks)) };
    let printed = interview.oracle.print(&values);
    interview.deeds.lines_printed += u64::from(printed.is_ok());
    machine.reply(printed.map(|()| 0))
}
