//! Expressions.

use cranelift_codegen::ir::Block;

use super::ints::{Bounds, Int};
use super::sorted::orders_by_words;
use super::values::{NO_WORDS, Val};
use super::{Compiler, Emit, Refusal, Task};
use crate::ir::{Builtin, CollectionOp, CompareOp, Expr, ExprKind, IntOp, Slot, Type};
use crate::native::runtime::calls::{self, InterpreterCall, Operand, Operation};
use crate::native::runtime::words::{has_words, stored_type};
use crate::value::Value;

/// Whether it is cheap and cannot fail, so that it may be computed before it is known to be needed.
fn is_harmless(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Int(_) | ExprKind::Bool(_) => true,
        ExprKind::Local(_) | ExprKind::Param(_) => matches!(expr.ty, Type::Int | Type::Bool),
        ExprKind::Builtin(Builtin::Min | Builtin::Max, arguments) => {
            arguments.len() > 1 && arguments.iter().all(is_harmless)
        }
        _ => false,
    }
}

impl Compiler<'_> {
    pub fn int(&mut self, expr: &Expr) -> Emit<Int> {
        self.expr(expr).map(|val| val.int())
    }

    pub fn expr(&mut self, expr: &Expr) -> Emit<Val> {
        self.check_size()?;
        // Functions written out in place nest deeper than the parser allows any one expression.
        stacker::maybe_grow(1 << 22, 1 << 24, || self.any_expr(expr))
    }

    fn any_expr(&mut self, expr: &Expr) -> Emit<Val> {
        use ExprKind::*;
        if let Some(value) = self.constant_value(expr) {
            return self.known(&value, &expr.ty);
        }
        let ty = &expr.ty;
        Ok(match &expr.kind {
            Int(number) => Val::Int(self.constant(*number)),
            Bool(truth) => Val::Int(self.constant((*truth).into())),
            Constant(value) => self.known(value, ty)?,
            Local(_) | Global(_) if let Some(variable) = self.variable_of(expr) => {
                let word = self.get(variable);
                self.take_val(&mut &[word][..], ty, Bounds::ANY)
            }
            Input(input) => self.input(*input)?,
            Global(id) => {
                let value =
                    self.rules.world.global(*id).map_err(|_| Refusal::Form("a `let` that it uses has no value yet"))?;
                self.known(&value, ty)?
            }
            Local(slot) => match (&self.scope.slots[*slot], &self.statement) {
                (None, Some(statement)) => self.known(&statement.frame[*slot].clone(), ty)?,
                _ => self.slot(*slot),
            },
            Query(query, position) => Val::Int(self.query(*query, position)?),
            // A fold in a game's clause, which a statement has come to by comparing positions.
            Lazy { .. } | Param(_) if self.group.is_none() => return Err(NO_WORDS),
            Lazy { binding, slot } => {
                if let Some(failed) = self.scope.lets[*binding].expect("a clause's lets are computed before it") {
                    let fault = self.fault_block();
                    self.jump_if(failed, fault);
                }
                self.slot(*slot)
            }
            Param(index) => self.params[*index].clone(),
            Arithmetic(op, left, right) => {
                let (left, right) = (self.int(left)?, self.int(right)?);
                Val::Int(self.arithmetic(*op, left, right))
            }
            Not(operand) => Val::Int(self.int(operand).map(|truth| self.not(truth))?),
            Compare(first, links) if let [(op, second)] = &links[..] => {
                let left = self.expr(first)?;
                Val::Int(self.link(*op, (&left, &first.ty), second)?.0)
            }
            And(..) | Or(..) | Compare(..) => {
                Val::Int(self.holds_unless(|this, fails| this.condition(expr, true, fails))?)
            }
            If(condition, yes, no) => self.choice(condition, yes, no, ty)?,
            Let(pattern, value, body) => {
                self.expr(value).and_then(|val| self.bind(pattern, val))?;
                self.expr(body)?
            }
            Call(function, arguments) => self.function_call(*function, arguments, ty)?,
            Build(build) => Val::Parts(vec![self.built_fields(build, true)?]),
            Sum(terms) => {
                let mut parts = Vec::new();
                for term in terms {
                    let Val::Parts(own) = self.expr(term)? else { return Err(NO_WORDS) };
                    parts.extend(own);
                }
                Val::Parts(parts)
            }
            Vertex(game, name) => {
                let name = (self.expr(name)?, &name.ty);
                self.interpreted(Operation::Vertex(*game), &[name], ty)?
            }
            _ if !has_words(ty) => return Err(NO_WORDS),
            Builtin(builtin, arguments) => self.builtin(*builtin, arguments, ty)?,
            _ => self.collection_expr(expr)?,
        })
    }

    fn collection_expr(&mut self, expr: &Expr) -> Emit<Val> {
        use ExprKind::*;
        let ty = &expr.ty;
        Ok(match (&expr.kind, ty) {
            (Collection(members), Type::Tuple(_)) => Val::Tuple(self.exprs(members)?),
            (Collection(items), Type::Set(item)) => {
                let items = Val::Items(self.exprs(items)?, Type::List(item.clone()));
                self.set_of(&items, ty)?
            }
            (Collection(items), _) => Val::Items(self.exprs(items)?, ty.clone()),
            (Comprehension(inner), _) if self.plan.masks.is_mask(ty) => self.gather(ty, |this, add| {
                this.each_binding(&inner.clauses, &mut |this, (), next| {
                    let item = this.expr(&inner.item)?;
                    add(this, item, next)
                })
            })?,
            (Comprehension(inner), Type::Set(item)) => {
                let items = self.list_comprehension(inner, &Type::List(item.clone()))?;
                self.set_of(&items, ty)?
            }
            (Comprehension(inner), _) => self.list_comprehension(inner, ty)?,
            (Range(bounds), _) if let Some(end) = &bounds.end => {
                let (first, end) = (self.int(&bounds.start)?, self.int(end)?);
                Val::Range(first, self.with_constant(IntOp::Subtract, end, (!bounds.inclusive).into()))
            }
            (Combine(op, left, right), _) => {
                let (a, b) = (self.expr(left)?, self.expr(right)?);
                match (op, &a, &b) {
                    (CollectionOp::Concatenate, ..) => Val::Stored(self.concatenate(&[a, b], ty)?),
                    (CollectionOp::Repeat, Val::Int(times), items) | (CollectionOp::Repeat, items, Val::Int(times)) => {
                        Val::Stored(self.repeat(items, *times)?)
                    }
                    _ if self.plan.masks.is_mask(ty) => self.combine_masks(*op, &a, &b)?,
                    _ if orders_by_words(stored_type(ty)) => Val::Stored(self.merged(*op, &a, &b)?),
                    _ => self.interpreted(Operation::Combine(*op), &[(a, ty), (b, ty)], ty)?,
                }
            }
            (Index(items, index), _) => {
                let (items, index) = (self.expr(items)?, self.int(index)?);
                let index = self.checked_index(&items, index)?;
                self.item(&items, index)?
            }
            (Slice(items, bounds), _) => self.expr(items).and_then(|items| self.slice(&items, bounds))?,
            (Member(tuple, index), _) => self.expr(tuple)?.members()[*index].clone(),
            _ => return Err(NO_WORDS),
        })
    }

    pub fn exprs(&mut self, exprs: &[Expr]) -> Emit<Vec<Val>> {
        exprs.iter().map(|expr| self.expr(expr)).collect()
    }

    fn slot(&self, slot: Slot) -> Val {
        self.scope.slots[slot].clone().expect("a name is bound before it is used")
    }

    pub fn set_of(&mut self, items: &Val, ty: &Type) -> Emit<Val> {
        if self.plan.masks.is_mask(ty) {
            return self.gather(ty, |this, add| this.each_item(items, add));
        }
        if orders_by_words(stored_type(ty)) {
            return self.sorted_set(items, ty);
        }
        self.interpreted(Operation::Builtin(Builtin::Set), &[(items.clone(), &items.collection_type())], ty)
    }

    /// The value of a collection or a call that is the same in every position. One that fails is compiled instead.
    pub fn constant_value(&self, expr: &Expr) -> Option<Value> {
        use ExprKind::*;
        if !has_words(&expr.ty)
            || !matches!(expr.kind, Collection(_) | Comprehension(_) | Combine(..) | Call(..) | Builtin(..))
        {
            return None;
        }
        let mut varies = false;
        let is_free = |param| {
            self.plan.constants.is_none() || self.group.is_some_and(|group| group.moving_params.contains(&param))
        };
        expr.walk(&mut |inner| {
            varies |= match &inner.kind {
                Param(param) => is_free(*param),
                Build(build) | Heaps(build) => build.inherits && (0..self.params.len().max(1)).any(is_free),
                _ => false,
            }
        });
        if varies || expr.has_free_slot(&|_| true) || !self.is_pure(expr) {
            return None;
        }
        let instance = self.plan.constants.clone();
        self.rules.interpret(|run| run.value_in(expr, &[], self.scope.slots.len(), instance)).ok()
    }

    /// Goes on if the condition is `wanted`, and jumps to `otherwise` if not.
    pub fn condition(&mut self, expr: &Expr, wanted: bool, otherwise: Block) -> Emit<()> {
        match (&expr.kind, wanted) {
            (ExprKind::Not(operand), _) => self.condition(operand, !wanted, otherwise)?,
            (ExprKind::And(left, right), true) | (ExprKind::Or(left, right), false) => {
                self.condition(left, wanted, otherwise)?;
                self.condition(right, wanted, otherwise)?;
            }
            (ExprKind::Compare(first, links), true) => {
                let mut left = (self.expr(first)?, &first.ty);
                for (op, operand) in links {
                    let (holds, right) = self.link(*op, (&left.0, left.1), operand)?;
                    self.require(holds, true, otherwise);
                    left = (right, &operand.ty);
                }
            }
            (ExprKind::And(..) | ExprKind::Or(..) | ExprKind::Compare(..), _) => {
                let met = self.block();
                self.condition(expr, !wanted, met)?;
                self.jump_then(otherwise, met);
            }
            _ => {
                let truth = self.int(expr)?;
                self.require(truth, wanted, otherwise);
            }
        }
        Ok(())
    }

    /// One link of a chain: whether it holds, and its right side.
    fn link(&mut self, op: CompareOp, left: (&Val, &Type), right: &Expr) -> Emit<(Int, Val)> {
        if !has_words(left.1) {
            return Err(NO_WORDS);
        }
        let val = self.expr(right)?;
        Ok((self.compare(op, left, (&val, &right.ty))?, val))
    }

    /// True, unless `body` jumps to the block that it is given.
    pub fn holds_unless(&mut self, body: impl FnOnce(&mut Self, Block) -> Emit<()>) -> Emit<Int> {
        let (holds, done) = (self.variable_from(0), self.block());
        body(self, done)?;
        self.set_to(holds, 1);
        self.fall_into(done);
        Ok(Int::new(self.get(holds), Bounds::BOOL))
    }

    fn choice(&mut self, condition: &Expr, yes: &Expr, no: &Expr, ty: &Type) -> Emit<Val> {
        let truth = self.int(condition)?;
        if let Some(known) = truth.known() {
            return self.expr(if known != 0 { yes } else { no });
        }
        if is_harmless(yes) && is_harmless(no) {
            let (yes, no) = (self.int(yes)?, self.int(no)?);
            return Ok(Val::Int(self.select(truth, yes, no)));
        }
        let result: Vec<_> = (0..self.plan.masks.width(ty)).map(|_| self.variable_from(0)).collect();
        let (otherwise, done, mut ints) = (self.block(), self.block(), Bounds::NONE);
        self.require(truth, true, otherwise);
        for (branch, next) in [(yes, otherwise), (no, done)] {
            let val = self.expr(branch)?;
            ints = ints.hull(val.ints());
            let words = self.words(&[val])?;
            result.iter().zip(words).for_each(|(&variable, word)| self.set(variable, word));
            self.jump_then(done, next);
        }
        let words: Vec<_> = result.iter().map(|&variable| self.get(variable)).collect();
        Ok(self.take_val(&mut &words[..], ty, ints))
    }

    /// Puts the operands that are not constants in the exchange.
    pub fn pass(&mut self, operands: &[(Val, &Type)]) -> Emit<Vec<Operand>> {
        let (mut words, mut described) = (Vec::new(), Vec::new());
        for (val, ty) in operands {
            described.push(match val {
                Val::Known(value, _) => Operand::Constant(value.clone()),
                _ => self.push_words(val, &mut words).map(|()| Operand::Passed((*ty).clone()))?,
            });
        }
        self.write_exchange(&words).map(|()| described)
    }

    /// Has the interpreter do one operation.
    pub fn interpreted(&mut self, operation: Operation, operands: &[(Val, &Type)], result: &Type) -> Emit<Val> {
        // Code that runs for long would fill the pool, so there a result lasts only until the next call.
        let (masks, drops_earlier_results) = (self.plan.masks, self.plan.task != Task::Position);
        let can_copy = masks.is_flat(if masks.is_stored(result) { stored_type(result) } else { result });
        if !has_words(result) || (drops_earlier_results && !can_copy) {
            return Err(NO_WORDS);
        }
        self.needs_help = true;
        let operands = self.pass(operands)?;
        let call =
            self.hold(InterpreterCall { operation, operands, result: result.clone(), masks, drops_earlier_results });
        let status = self.call(calls::call_interpreter as *const (), &[self.machine, call]);
        self.pass_on(status)?;
        let words = self.read_exchange(masks.width(result))?;
        let val = self.take_val(&mut &words[..], result, Bounds::ANY);
        if drops_earlier_results && masks.is_stored(result) {
            self.copy(&val, result).map(Val::Stored)
        } else {
            Ok(val)
        }
    }
}
