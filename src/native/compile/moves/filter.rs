//! Turns the guards on a long range into a [`Filter`], and writes the loop that goes by it.

use std::mem::offset_of;

use cranelift_codegen::ir::{Block, InstBuilder, Value as Word};

use super::pieces::negation;
use super::{Binder, GameCompiler};
use crate::analysis::symbolic::{Environment, Evaluator, MOST_NODES, Operation, Symbol};
use crate::ir::{Build, Builtin, Clause, CompareOp, Expr, ExprKind, FunctionId, IntOp, Pattern, Slot, Type};
use crate::native::compile::code::lists::allocate;
use crate::native::compile::code::loops::{LONGEST_LOOP, count_up, each_index};
use crate::native::compile::code::{Emitter, Int, Val};
use crate::native::compile::exprs::ExprCompiler;
use crate::native::compile::{Emit, Refusal, Sink};
use crate::native::runtime::filter::{self, BATCH, BatchBuffer, Filter, MOST_INPUTS, MOST_STEPS, Step};
use crate::simd::Instructions;

/// Writes the binder's moves with a filter, if the range may be long and its guards suit one.
pub fn write(game: &mut GameCompiler, code: &mut Emitter, binder: Binder) -> Emit<bool> {
    let (Binder { slot, first, last, rest, target }, least_batch) = (binder, game.exprs.rules.world.tuning.least_batch);
    let before_loop = rest.iter().take_while(|clause| !matches!(clause, Clause::For(..))).count();
    let suits = first.low > -(1 << 60) && last.high < 1 << 60 && last.high.saturating_sub(first.low) >= least_batch;
    let Some(covered) = rest[..before_loop].iter().rposition(|clause| suits && matches!(clause, Clause::If(_))) else {
        return Ok(false);
    };
    let (covered, later) = rest.split_at(covered + 1);
    let unguarded: Vec<_> =
        covered.iter().filter(|clause| !matches!(clause, Clause::If(_))).chain(later).copied().collect();
    code.attempt(|code| {
        let (usable, ready) = (code.variable(0), code.block());
        let buffer = allocate(code, (size_of::<BatchBuffer>() / 8) as i64, &Type::list(Type::Int));
        // An operand that fails might not have been needed, so that only leaves the filter unused.
        let scratch = code.get(code.scratch);
        let (steps, _) = code.catching(ready, |code| FilterBuilder::steps(game.exprs, code, slot, covered, buffer));
        code.set(usable, 1);
        code.fall_into(ready);
        code.set(code.scratch, scratch);
        let filter = code.hold(Filter { steps: steps.ok_or(Refusal::NotLinear)?, instructions: Instructions::best() });
        let usable = Int::new(code.get(usable), 0..=1);
        // A search for a P often ends within the first few moves.
        let opening = if game.plan.sink == Sink::Wins { least_batch } else { BATCH as i64 };
        let mut moves = |code: &mut Emitter, value: Int, clauses: &[&Clause], next: Block| {
            game.exprs.bind(code, &Pattern::Local(slot), Val::Int(value))?;
            game.moves(code, clauses, target, next)
        };
        each_batch(code, first, last, opening, |code, start, end| {
            let ([singly, done], gap) = (code.blocks(), code.subtract(end, start));
            code.require_that(gap, CompareOp::GreaterEqual, least_batch, singly);
            code.require(usable, true, singly);
            let count = code.call(filter::run as *const (), &[code.machine, filter, buffer, start.word, end.word]);
            let count = Int::new(count, -1..=BATCH as i64);
            code.require_that(count, CompareOp::GreaterEqual, 0, singly);
            code.spend(gap.word);
            each_index(code, count, &mut |code, index, next| {
                let address = code.element(buffer, index.word, 2);
                let address = code.ins().iadd_imm_s(address, offset_of!(BatchBuffer, passed) as i64);
                let place = Int::new(code.load_narrow(address, 2), 0..=BATCH as i64 - 1);
                let value = code.add(start, place).within(first.low..=last.high);
                moves(code, value, &unguarded, next)
            })?;
            code.jump_then(done, singly);
            count_up(code, start, end, &mut |code, value, next| moves(code, value, rest, next))?;
            code.fall_into(done);
            Ok(())
        })
    })
}

/// Visits the first and the last value of each batch. The first batch has `opening` values.
fn each_batch(
    code: &mut Emitter,
    first: Int,
    last: Int,
    opening: i64,
    body: impl FnOnce(&mut Emitter, Int, Int) -> Emit<()>,
) -> Emit<()> {
    let ([top, done], length) = (code.blocks(), code.subtract(last, first));
    code.check(length, CompareOp::Less, LONGEST_LOOP);
    let (start, gap) = (code.variable(first.word), code.variable(opening - 1));
    code.fall_into(top);
    let from = Int::new(code.get(start), first.low..=first.high.max(last.high + 1));
    code.require_that(from, CompareOp::LessEqual, last, done);
    let (from, most) = (from.within(first.low..=last.high), Int::new(code.get(gap), 0..=BATCH as i64 - 1));
    let end = code.add(from, most);
    let end = code.min(end, last).within(first.low..=last.high);
    body(code, from, end)?;
    let next = code.ins().iadd_imm_s(end.word, 1);
    code.set(start, next);
    code.set(gap, BATCH as i64 - 1);
    code.jump_then(top, done);
    Ok(())
}

/// Makes a filter's steps, each of which is known by its place.
struct FilterBuilder<'b, 'a, 'c> {
    exprs: &'b mut ExprCompiler<'a>,
    code: &'b mut Emitter<'c>,
    environment: Environment<Symbol<usize, ()>>,
    steps: Vec<Step>,
    inputs: Vec<Int>,
}

/// The place of the first item that `is_same` as the new one, which is added if there is none.
fn place_in<T>(items: &mut Vec<T>, new: T, is_same: impl Fn(&T) -> bool) -> usize {
    items.iter().position(is_same).unwrap_or_else(|| {
        items.push(new);
        items.len() - 1
    })
}

impl FilterBuilder<'_, '_, '_> {
    /// Also writes the code that puts the inputs in the buffer.
    fn steps(
        exprs: &mut ExprCompiler,
        code: &mut Emitter,
        slot: Slot,
        clauses: &[&Clause],
        buffer: Word,
    ) -> Option<Vec<Step>> {
        let environment = Environment::new([(slot, Symbol::Scalar(0))], MOST_NODES);
        clauses.iter().find(|clause| environment.varies(clause.expr()))?;
        let (mut this, mut all) =
            (FilterBuilder { exprs, code, environment, steps: vec![Step::Binder], inputs: Vec::new() }, None);
        for clause in clauses {
            match clause {
                Clause::Let(pattern, value) => this.define(pattern, value)?,
                _ => all = Some(this.scalar(clause.expr()).and_then(|own| this.conjoin(all, own))?),
            }
        }
        let (FilterBuilder { mut steps, inputs, .. }, all) = (this, all?);
        // The verdict must come last.
        steps.extend((all + 1 < steps.len()).then_some(Step::Max(all, all)));
        code.store(&inputs.iter().map(|input| input.word).collect::<Vec<_>>(), buffer, offset_of!(BatchBuffer, inputs));
        (steps.len() <= MOST_STEPS && inputs.len() <= MOST_INPUTS).then_some(steps)
    }

    fn push(&mut self, step: Step) -> usize {
        place_in(&mut self.steps, step, |&known| known == step)
    }

    fn input(&mut self, int: Int) -> usize {
        let is_same = |known: &Int| known.word == int.word || known.known().is_some_and(|own| Some(own) == int.known());
        let place = place_in(&mut self.inputs, int, is_same);
        self.push(Step::Input(place))
    }

    /// A value that does not depend on the binder, and takes no loop or call.
    fn operand(&mut self, expr: &Expr) -> Option<Val> {
        let mut is_quick = true;
        expr.walk(&mut |inner| {
            is_quick &= !matches!(inner.kind, ExprKind::Call(..) | ExprKind::Comprehension(_) | ExprKind::Combine(..))
                && (!matches!(inner.kind, ExprKind::Builtin(..)) || inner.ty == Type::Int)
        });
        let val = is_quick.then(|| self.exprs.expr(self.code, expr))?;
        self.code.ok(val)
    }
}

impl Evaluator for FilterBuilder<'_, '_, '_> {
    type Scalar = usize;
    type Other = ();

    fn environment(&mut self) -> &mut Environment<Symbol<usize, ()>> {
        &mut self.environment
    }

    fn evaluate(&mut self, expr: &Expr) -> Option<Symbol<usize, ()>> {
        let step = match &expr.kind {
            _ if !matches!(expr.ty, Type::Int | Type::Bool) => return None,
            _ if !self.environment.varies(expr) => {
                return self.operand(expr).map(|val| Symbol::Scalar(self.input(val.int())));
            }
            ExprKind::Arithmetic(IntOp::Power, base, exponent) if matches!(exponent.kind, ExprKind::Int(2)) => {
                self.scalar(base).map(|base| Step::Arithmetic(IntOp::Multiply, base, base))?
            }
            ExprKind::If(truth, a, b) => Step::Select(self.scalar(truth)?, self.scalar(a)?, self.scalar(b)?),
            _ => return self.unfold(expr),
        };
        Some(Symbol::Scalar(self.push(step)))
    }

    fn apply(&mut self, operation: Operation, operands: &[usize]) -> Option<usize> {
        use {CompareOp::*, Operation::Compare};
        let step = match (operation, operands) {
            (Operation::Int(number), _) => return Some(self.code.constant(number)).map(|int| self.input(int)),
            (Operation::Arithmetic(op), &[a, b]) if op != IntOp::Power => Step::Arithmetic(op, a, b),
            (Operation::And, &[a, b]) => Step::Arithmetic(IntOp::And, a, b),
            (Operation::Or, &[a, b]) => Step::Arithmetic(IntOp::Or, a, b),
            (Operation::Not, &[truth]) => Step::Equal(truth, self.apply(Operation::Int(0), &[])?),
            (Compare(Equal), &[a, b]) => Step::Equal(a, b),
            (Compare(Less), &[a, b]) | (Compare(Greater), &[b, a]) => Step::Less(a, b),
            (Compare(op @ (NotEqual | LessEqual | GreaterEqual)), _) => {
                return self
                    .apply(Compare(negation(op)), operands)
                    .and_then(|truth| self.apply(Operation::Not, &[truth]));
            }
            (Operation::Builtin(Builtin::Min), &[a, b]) => Step::Min(a, b),
            (Operation::Builtin(Builtin::Max), &[a, b]) => Step::Max(a, b),
            (Operation::Builtin(Builtin::Gcd), &[a, b]) => Step::Gcd(a, b),
            (Operation::Builtin(Builtin::Popcount), &[a]) => Step::Popcount(a),
            _ => return None,
        };
        Some(self.push(step))
    }

    fn call<T>(
        &mut self,
        id: FunctionId,
        arguments: &[Expr],
        follow: impl FnOnce(&mut Self, &Expr) -> Option<T>,
    ) -> Option<T> {
        let arguments = self.exprs.can_inline(id).then(|| self.symbols(arguments))??;
        let function = self.exprs.enter(id, Vec::new());
        let result = self.in_frame(arguments, |this| follow(this, &function.body));
        self.exprs.leave(result)
    }

    fn build(&mut self, _: &Build, _: Vec<Symbol<usize, ()>>) -> Option<Symbol<usize, ()>> {
        None
    }

    fn define(&mut self, pattern: &Pattern, value: &Expr) -> Option<()> {
        if self.environment.varies(value) {
            return self.symbol(value).and_then(|step| self.bind(pattern, step));
        }
        let bound = self.operand(value).map(|val| self.exprs.bind(self.code, pattern, val))?;
        self.code.ok(bound)
    }
}
