//! The functions that compiled code calls. They take its words on trust, which is why many are `unsafe`.

use std::cell::RefCell;
use std::cmp::Ordering;
use std::rc::Rc;

use num_traits::Zero;

use super::boards::{Bits, Connections, Grid};
use super::effects::{LoopEffects, Transcript};
use super::machine::{Entry, FUEL, Halt, Machine, Status};
use super::masks::Masks;
use super::queries::QueryCache;
use super::words::{Words, words_at};
use crate::builtins::{self, ints, primes};
use crate::error::{Error, ErrorKind, Result};
use crate::ir::{Builtin, CollectionOp, CompareOp, FunctionId, GameId, Input, IntOp, Type};
use crate::value::Value;

/// What a function on ints gives in place of an error. Where it is the true result, the interpreter finds that out.
pub const FAILED: i64 = i64::MIN;

/// Work that is left to the interpreter.
#[derive(Clone, Copy)]
pub enum Request {
    Builtin(Builtin),
    Call(FunctionId),
    Combine(CollectionOp),
    Compare(CompareOp),
    Vertex(GameId),
}

pub enum Operand {
    Constant(Value),
    /// Its words are in the exchange.
    Passed(Type),
}

pub struct InterpreterCall {
    pub request: Request,
    pub operands: Vec<Operand>,
    pub result: Type,
    pub masks: Masks,
    /// Whether the results of earlier calls may be dropped.
    pub drops_earlier_results: bool,
}

impl Machine {
    fn stop(&mut self, error: Error) -> Status {
        if error.kind() == ErrorKind::Program {
            return Status::Fault;
        }
        self.error = Some(error);
        Status::Stopped
    }

    /// # Safety
    /// The exchange must hold the valid words of the operands that are passed.
    unsafe fn operands(&self, operands: &[Operand], masks: Masks) -> Vec<Value> {
        let mut words = &self.exchange[..];
        let values = operands.iter().map(|operand| match operand {
            Operand::Constant(value) => value.clone(),
            // SAFETY: the caller's promise.
            Operand::Passed(ty) => unsafe { Words::take(&mut words, ty, masks) }.value(),
        });
        values.collect()
    }

    fn hand_back_spare_words(&mut self) {
        self.exchange[..self.spare_words.len()].copy_from_slice(&self.spare_words);
    }

    fn perform(&self, call: &InterpreterCall, mut operands: Vec<Value>) -> Result<Value> {
        let budget = &self.rules.world.budget;
        budget.spend(16)?;
        match call.request {
            Request::Builtin(builtin) => builtins::call(builtin, &operands, &call.result, budget),
            Request::Call(function) => self.rules.interpret(|run| run.apply(function, operands)),
            Request::Combine(op) => builtins::combine(op, std::mem::take(&mut operands[0]), operands.remove(1), budget),
            Request::Compare(op) => Ok(Value::Bool(builtins::compare(op, &operands[0], &operands[1]))),
            Request::Vertex(game) => self.rules.interpret(|run| run.vertex(game, &operands[0])).map(Value::Int),
        }
    }
}

pub extern "C" fn refuel(machine: &mut Machine) {
    machine.refuel();
    let budget = machine.budget();
    machine.error = budget.spend(FUEL as u64 / 4).and_then(|()| budget.yield_turn()).err();
    machine.registers.is_stopped = machine.error.is_some().into();
}

/// # Safety
/// The exchange must hold the valid words of the operands that are passed. It gets the result's.
pub unsafe extern "C" fn call_interpreter(machine: &mut Machine, call: &InterpreterCall) -> Status {
    machine.interpreter_calls += 1;
    // SAFETY: the caller's promise.
    let result = match machine.perform(call, unsafe { machine.operands(&call.operands, call.masks) }) {
        Ok(result) => result,
        Err(error) => return machine.stop(error),
    };
    if call.drops_earlier_results {
        machine.pool.clear();
    }
    machine.spare_words.clear();
    if let Err(unfit) = call.masks.write(&result, &call.result, &mut machine.spare_words, &mut machine.pool) {
        return Status::of_unfit(unfit);
    }
    machine.hand_back_spare_words();
    Status::Done
}

/// # Safety
/// `address` and `length` must be the valid words of a collection of the type.
pub unsafe extern "C" fn intern(machine: &mut Machine, kind: &(Type, Masks), address: i64, length: i64) -> i64 {
    let own = [address, length];
    // SAFETY: the caller's promise.
    let words = unsafe { Words::take(&mut &own[..], &kind.0, kind.1) };
    machine.interner.number(words).map_or(FAILED, i64::from)
}

/// Leaves the collection's two words in the exchange.
pub extern "C" fn restore(machine: &mut Machine, kind: &(Type, Masks), number: i64) -> Status {
    machine.spare_words.clear();
    machine.interner.restore(number as u32, &kind.0, kind.1, &mut machine.spare_words, &mut machine.pool);
    machine.hand_back_spare_words();
    Status::Done
}

pub extern "C" fn gcd(a: i64, b: i64) -> i64 {
    ints::gcd(a.unsigned_abs(), b.unsigned_abs()) as i64
}

pub extern "C" fn lcm(a: i64, b: i64) -> i64 {
    ints::binary(Builtin::Lcm, a, b).unwrap_or(FAILED)
}

pub extern "C" fn nim_mul(a: i64, b: i64) -> i64 {
    ints::binary(Builtin::NimMul, a, b).unwrap_or(FAILED)
}

pub extern "C" fn power(a: i64, b: i64) -> i64 {
    ints::arithmetic(IntOp::Power, a, b).unwrap_or(FAILED)
}

pub extern "C" fn isqrt(a: i64) -> i64 {
    a.checked_isqrt().unwrap_or(FAILED)
}

/// Writes a number's characters, and counts them.
pub extern "C" fn decimal(number: i64, codes: &mut [i64; 20]) -> i64 {
    let mut rest = number.unsigned_abs();
    let count = rest.checked_ilog10().unwrap_or(0) as usize + 1 + usize::from(number < 0);
    for code in codes[..count].iter_mut().rev() {
        (*code, rest) = (i64::from(b'0') + (rest % 10) as i64, rest / 10);
    }
    if number < 0 {
        codes[0] = b'-'.into();
    }
    count as i64
}

pub extern "C" fn is_prime(a: i64) -> i64 {
    ints::is_prime(a).into()
}

/// `factor` or `divisors` of the number in the exchange. Leaves there the two words of a list that lasts until the next
/// call.
pub extern "C" fn factors(machine: &mut Machine, builtin: &Builtin) -> Status {
    let list = if *builtin == Builtin::Factor { primes::factors } else { primes::divisors };
    match list(machine.exchange[0], machine.budget()) {
        Ok(ints) => machine.spare_words = ints,
        Err(error) => return machine.stop(error),
    }
    let words = [machine.spare_words.as_ptr().expose_provenance() as i64, machine.spare_words.len() as i64];
    machine.exchange[..2].copy_from_slice(&words);
    Status::Done
}

/// # Safety
/// The address must hold `count` ints that nothing else refers to yet.
pub unsafe extern "C" fn sort(address: i64, count: i64) -> i64 {
    // SAFETY: the caller's promise.
    unsafe { words_at_mut(address, count as usize) }.sort_unstable();
    0
}

/// -1, 0 or 1.
///
/// # Safety
/// Each address must hold its count of words.
pub unsafe extern "C" fn order(left: i64, left_count: i64, right: i64, right_count: i64) -> i64 {
    // SAFETY: the caller's promise.
    unsafe { words_at(left, left_count as usize).cmp(words_at(right, right_count as usize)) as i64 }
}

/// Writes the pieces of the set whose words are `a` to `d`, and counts them.
///
/// # Safety
/// The address must have room of its own for as many masks as a mask has bits.
pub unsafe extern "C" fn pieces<C: Connections>(
    connections: &C,
    address: i64,
    a: u64,
    b: u64,
    c: u64,
    d: u64,
) -> usize {
    // SAFETY: the caller's promise.
    let pieces = unsafe { words_at_mut(address, C::Set::BITS * C::Set::WORDS) };
    let (mut set, mut count) = (C::Set::of([a, b, c, d]), 0);
    while !set.is_zero() {
        let piece = connections.first_piece(set);
        piece.write(&mut pieces[count * C::Set::WORDS..]);
        (set, count) = (set ^ piece, count + 1);
    }
    count
}

/// Leaves the shape in the exchange, or else gives 1: it leaves the rectangle.
pub extern "C" fn shape<B: Bits>(grid: &Grid<B>, machine: &mut Machine, a: u64, b: u64, c: u64, d: u64) -> i64 {
    grid.shape(B::of([a, b, c, d])).map(|shape| shape.write(&mut machine.exchange)).is_none().into()
}

/// Sorts items of `width` words each, drops the repeats, and counts the rest.
///
/// # Safety
/// The address must hold `count` items that nothing else refers to yet.
pub unsafe extern "C" fn make_set(address: i64, count: usize, width: usize) -> usize {
    // SAFETY: the caller's promise.
    let words = unsafe { words_at_mut(address, count * width) };
    if words.chunks_exact(width).is_sorted_by(|a, b| a < b) {
        return count;
    }
    let unsorted = words.to_vec();
    let mut items: Vec<&[i64]> = unsorted.chunks_exact(width).collect();
    items.sort_unstable();
    items.dedup();
    words.chunks_exact_mut(width).zip(&items).map(|(place, item)| place.copy_from_slice(item)).count()
}

/// Writes the result of an operation on two sorted sets, and counts its items.
///
/// # Safety
/// The first two addresses must hold their counts of items, and the last have room of its own for both.
pub unsafe extern "C" fn merge(
    &(op, width): &(CollectionOp, usize),
    left: i64,
    left_count: usize,
    right: i64,
    right_count: usize,
    result: i64,
) -> usize {
    // SAFETY: the caller's promise.
    let (mut left, mut right, result) = unsafe {
        (
            words_at(left, left_count * width),
            words_at(right, right_count * width),
            words_at_mut(result, (left_count + right_count) * width),
        )
    };
    let mut count = 0;
    while !left.is_empty() || !right.is_empty() {
        let (item, is_kept) =
            match left.get(..width).zip(right.get(..width)).map_or(right.len().cmp(&left.len()), |(a, b)| a.cmp(b)) {
                Ordering::Less => (left.split_off(..width), op != CollectionOp::Intersection),
                Ordering::Equal => (
                    left.split_off(..width).and(right.split_off(..width)),
                    matches!(op, CollectionOp::Union | CollectionOp::Intersection),
                ),
                Ordering::Greater => {
                    (right.split_off(..width), matches!(op, CollectionOp::Union | CollectionOp::SymmetricDifference))
                }
            };
        result[count * width..].iter_mut().zip(item.unwrap_or_default()).for_each(|(place, &word)| *place = word);
        count += usize::from(is_kept);
    }
    count
}

/// # Safety
/// `set` must hold `count` items of `width` words, and `item` one.
pub unsafe extern "C" fn holds(set: i64, count: usize, width: usize, item: i64) -> i64 {
    // SAFETY: the caller's promise.
    let (set, item) = unsafe { (words_at(set, count * width), words_at(item, width)) };
    let (mut low, mut high) = (0, count);
    while low < high {
        let middle = low.midpoint(high);
        match set[middle * width..][..width].cmp(item) {
            Ordering::Less => low = middle + 1,
            Ordering::Equal => return 1,
            Ordering::Greater => high = middle,
        }
    }
    0
}

/// # Safety
/// The address must be in the arena, and hold `count` words that nothing else refers to.
unsafe fn words_at_mut<'a>(address: i64, count: usize) -> &'a mut [i64] {
    // SAFETY: the caller's promise.
    unsafe { std::slice::from_raw_parts_mut(std::ptr::with_exposed_provenance_mut(address as usize), count) }
}

/// What the calls from a loop's code work with.
struct LoopContext<'a> {
    effects: &'a mut dyn LoopEffects,
    transcript: Transcript,
}

impl LoopContext<'_> {
    /// # Safety
    /// The machine must be within `run_loop`.
    unsafe fn of<'a>(machine: &Machine) -> &'a mut LoopContext<'a> {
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
        let mut context = LoopContext { effects, transcript: Transcript::default() };
        self.registers.context = std::ptr::from_mut(&mut context).expose_provenance() as i64;
        let load = |machine: &mut Machine| {
            // SAFETY: it is within this call. The code starts again if a buffer was too small.
            unsafe { LoopContext::of(machine) }.replay();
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
pub unsafe extern "C" fn answer(machine: &mut Machine, cache: &Rc<RefCell<QueryCache>>) -> Status {
    // SAFETY: the caller's promise.
    let (context, mut cache) = (unsafe { LoopContext::of(machine) }, cache.borrow_mut());
    let words = &machine.exchange[..cache.words()];
    let answer = cache.answer(words, context.effects, &machine.rules);
    machine.reply(answer)
}

/// # Safety
/// As for `answer`.
pub unsafe extern "C" fn read(machine: &mut Machine, input: &Input) -> Status {
    // SAFETY: the caller's promise.
    let context = unsafe { LoopContext::of(machine) };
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
    let context = unsafe { LoopContext::of(machine) };
    let printed = match &operands[..] {
        [Operand::Constant(value)] => context.effects.print(std::slice::from_ref(value)),
        // SAFETY: the caller's promise.
        _ => context.effects.print(&unsafe { machine.operands(operands, *masks) }),
    };
    context.transcript.lines_printed += u64::from(printed.is_ok());
    machine.reply(printed.map(|()| 0))
}
