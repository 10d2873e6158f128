//! Calls. A function is written out in place, unless it recurses: then it becomes native code of its own, which takes
//! its arguments' words and leaves its result's in the exchange.

use std::cell::Cell;
use std::rc::Rc;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, Value as Word};

use super::emitter::register;
use super::ints::Bounds;
use super::values::{NO_WORDS, Val};
use super::{Compiler, Emit, Refusal, Scope};
use crate::ir::{Expr, FunctionId, Type};
use crate::native::runtime::calls::Operation;
use crate::native::runtime::words::has_words;

const MAX_INLINED_DEPTH: usize = 6;
/// Deeper calls go to the interpreter, whose stack can grow.
const MAX_NATIVE_DEPTH: i64 = 200;
/// The depth, and the next free places in the arena and in the scratch buffer.
pub const HIDDEN_ARGUMENTS: usize = 3;

/// A function that has, or is to get, code of its own.
#[derive(Clone)]
pub struct Callee {
    pub id: FunctionId,
    pub parameters: Vec<Type>,
    pub result: Type,
    pub address: Rc<Cell<i64>>,
}

impl Compiler<'_> {
    pub fn function_call(&mut self, id: FunctionId, arguments: &[Expr], ty: &Type) -> Emit<Val> {
        let vals = self.exprs(arguments)?;
        if self.can_inline(id) {
            return self.inlined(id, vals, Self::expr);
        }
        if !self.is_pure(&self.program.functions[id].body) {
            return Err(Refusal::Form("a function that asks or reads calls itself"));
        }
        let parameters: Vec<Type> = arguments.iter().map(|argument| argument.ty.clone()).collect();
        if !parameters.iter().chain([ty]).all(has_words) {
            return Err(NO_WORDS);
        }
        // A large constant would have to be copied for the interpreter, should the call go deep.
        if vals.iter().any(|val| matches!(val, Val::Known(value, _) if value.len() > 1 << 12)) {
            return self.interpreted(Operation::Call(id), &vals.into_iter().zip(&parameters).collect::<Vec<_>>(), ty);
        }
        let known = self.callees.iter().position(|callee| callee.id == id && callee.parameters == parameters);
        let place = known.unwrap_or_else(|| {
            self.callees.push(Callee { id, parameters, result: ty.clone(), address: Rc::default() });
            self.callees.len() - 1
        });
        self.needs_help = true;
        let depth = self.depth.unwrap_or_else(|| self.word(0));
        let (deeper, arena, scratch) = (self.ins().iadd_imm_s(depth, 1), self.get(self.arena), self.get(self.scratch));
        let words = [vec![self.machine, deeper, arena, scratch], self.words(&vals)?].concat();
        let cell = self.word(self.callees[place].address.as_ptr().expose_provenance() as i64);
        let address = self.load(cell, 0);
        let status = self.call_at(address, &words);
        self.pass_on(status)?;
        let result = self.read_exchange(self.plan.masks.width(ty))?;
        if !self.plan.masks.is_flat(ty) {
            let arena = self.load(self.machine, register!(arena_used));
            self.set(self.arena, arena);
        }
        Ok(self.take_val(&mut &result[..], ty, Bounds::ANY))
    }

    /// The whole code of a function. Unless it `is_native`, that only passes the call on to the interpreter.
    pub fn function(&mut self, callee: &Callee, arguments: &[Word], is_native: bool) -> Emit<()> {
        let (&[depth, arena, scratch], mut words) =
            arguments.split_first_chunk::<HIDDEN_ARGUMENTS>().expect("every function has them");
        self.depth = Some(depth);
        self.set(self.arena, arena);
        self.set(self.scratch, scratch);
        let vals: Vec<_> = callee.parameters.iter().map(|ty| self.take_val(&mut words, ty, Bounds::ANY)).collect();
        if is_native {
            let (deep, most, steps) = (self.cold_block(), self.word(MAX_NATIVE_DEPTH), self.word(2));
            self.jump_when(depth, IntCC::SignedGreaterThan, most, deep);
            self.spend(steps)?;
            self.inlined(callee.id, vals.clone(), Self::expr).and_then(|result| self.give_back(result))?;
            self.fall_into(deep);
        }
        let operands: Vec<_> = vals.into_iter().zip(&callee.parameters).collect();
        self.interpreted(Operation::Call(callee.id), &operands, &callee.result)
            .and_then(|result| self.give_back(result))
    }

    fn give_back(&mut self, result: Val) -> Emit<()> {
        self.words(&[result]).and_then(|words| self.write_exchange(&words))?;
        let (arena, done) = (self.get(self.arena), self.word(0));
        self.store(arena, self.machine, register!(arena_used));
        self.leave_with(done);
        Ok(())
    }

    pub fn can_inline(&self, function: FunctionId) -> bool {
        !self.calls.contains(&function) && self.calls.len() < MAX_INLINED_DEPTH
    }

    /// Has `write` write the function's body, with the arguments bound.
    pub fn inlined<T>(
        &mut self,
        id: FunctionId,
        arguments: Vec<Val>,
        write: impl FnOnce(&mut Self, &Expr) -> Emit<T>,
    ) -> Emit<T> {
        let function = &self.program.functions[id];
        let mut slots: Vec<_> = arguments.into_iter().map(Some).collect();
        slots.resize(function.frame, None);
        let caller = std::mem::replace(&mut self.scope, Scope { slots, lets: Vec::new() });
        self.calls.push(id);
        let result = write(self, &function.body);
        self.calls.pop();
        self.scope = caller;
        result
    }
}
