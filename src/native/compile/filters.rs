//! Turns the guards on a long range into a [`Filter`], and writes the loop that goes by it.

use std::mem::offset_of;

use cranelift_codegen::ir::{InstBuilder, Value as Word};

use super::ints::{Bounds, Int};
use super::linear::NOT_LINEAR as UNSUITED;
use super::loops::LONGEST_LOOP;
use super::values::Val;
use super::{Compiler, Emit, Sink};
use crate::ir::{Builtin, Clause, CompareOp, Expr, ExprKind, IntOp, Pattern, Slot, Type};
use crate::native::runtime::filter::{self, BATCH, BatchBuffer, Filter, MOST_INPUTS, MOST_STEPS, Step};
use crate::simd::Instructions;

/// A filter being made.
struct Draft {
    steps: Vec<Step>,
    inputs: Vec<Int>,
    /// The names of the scope that depend on the binder, each with its step.
    varying: Vec<(Slot, usize)>,
}

impl Draft {
    fn varies(&self, expr: &Expr) -> bool {
        expr.has_free_slot(&|slot| self.varying.iter().any(|bound| bound.0 == slot))
    }

    fn push(&mut self, step: Step) -> Emit<usize> {
        let place = self.steps.iter().position(|&known| known == step).unwrap_or(self.steps.len());
        if place == self.steps.len() {
            self.steps.push(step);
        }
        if place < MOST_STEPS { Ok(place) } else { Err(UNSUITED) }
    }

    fn input(&mut self, int: Int) -> Emit<usize> {
        let is_same = |known: &Int| known.word == int.word || known.known().is_some_and(|own| Some(own) == int.known());
        let place = self.inputs.iter().position(is_same).unwrap_or(self.inputs.len());
        if place == self.inputs.len() {
            self.inputs.push(int);
        }
        if place < MOST_INPUTS { self.push(Step::Input(place)) } else { Err(UNSUITED) }
    }
}

impl Compiler<'_> {
    /// Writes the moves for `binder in first..last` with a filter, if the range may be long and its guards suit one.
    pub fn filtered(
        &mut self,
        binder: Slot,
        (first, last): (Int, Int),
        clauses: &[&Clause],
        target: &Expr,
    ) -> Emit<bool> {
        let before_loop = clauses.iter().take_while(|clause| !matches!(clause, Clause::For(..)));
        let covered = before_loop.enumerate().filter(|found| matches!(found.1, Clause::If(_))).last();
        let least_batch = self.rules.world.tuning.least_batch;
        let is_bounded = first.low > -(1 << 60) && last.high < 1 << 60;
        let Some((covered, _)) = covered.filter(|_| is_bounded && last.high.saturating_sub(first.low) >= least_batch)
        else {
            return Ok(false);
        };
        self.attempt(|this| {
            let (words, (usable, ready)) =
                (this.constant((size_of::<BatchBuffer>() / 8) as i64), (this.variable_from(0), this.block()));
            let buffer = this.allocate(words, &Type::list(Type::Int));
            // An operand that fails might not have been needed, so that only leaves the filter unused.
            let (outer, scratch) = (std::mem::replace(&mut this.fault, (ready, false)), this.get(this.scratch));
            let steps = this.filter_steps(binder, &clauses[..=covered], buffer);
            this.fault = outer;
            this.set_to(usable, 1);
            this.fall_into(ready);
            this.set(this.scratch, scratch);
            let (filter, usable) =
                (this.hold(Filter { steps: steps?, instructions: Instructions::best() }), this.get(usable));
            let is_kept = |&(index, clause): &(usize, &&Clause)| index > covered || !matches!(clause, Clause::If(_));
            let unguarded: Vec<_> = clauses.iter().enumerate().filter(is_kept).map(|kept| *kept.1).collect();
            this.each_batch(first, last, &mut |this, start, end| {
                let (singly, done, gap) = (this.block(), this.block(), this.subtract(end, start));
                let is_long = this.compare_with(CompareOp::GreaterEqual, gap, least_batch);
                this.require(is_long, true, singly);
                this.require(Int::new(usable, Bounds::BOOL), true, singly);
                let count = this.call(filter::run as *const (), &[this.machine, filter, buffer, start.word, end.word]);
                let count = Int::new(count, Bounds(-1, BATCH as i64));
                let has_run = this.compare_with(CompareOp::GreaterEqual, count, 0);
                this.require(has_run, true, singly);
                this.spend(gap.word)?;
                this.each_index(count, &mut |this, index, next| {
                    let offset = this.ins().imul_imm_s(index.word, 2);
                    let address = this.ins().iadd(buffer, offset);
                    let address = this.ins().iadd_imm_s(address, offset_of!(BatchBuffer, passed) as i64);
                    let place = Int::new(this.load_entry(address, 2), Bounds(0, BATCH as i64 - 1));
                    let value = this.add(start, place);
                    this.bind(&Pattern::Local(binder), Val::Int(value.within(Bounds(first.low, last.high))))?;
                    this.moves(&unguarded, target, next)
                })?;
                this.jump_then(done, singly);
                this.count_up(start, end, &mut |this, value, next| {
                    this.bind(&Pattern::Local(binder), Val::Int(value))?;
                    this.moves(clauses, target, next)
                })?;
                this.fall_into(done);
                Ok(())
            })
        })
    }

    /// Visits the first and the last value of each batch.
    fn each_batch(&mut self, first: Int, last: Int, body: &mut dyn FnMut(&mut Self, Int, Int) -> Emit<()>) -> Emit<()> {
        let (top, done, bounds, length) =
            (self.block(), self.block(), Bounds(first.low, last.high), self.subtract(last, first));
        let is_bearable = self.compare_with(CompareOp::Less, length, LONGEST_LOOP);
        self.fault_unless(is_bearable);
        // A search for a P often ends within the first few moves.
        let opening = if self.plan.sink == Sink::Wins { self.rules.world.tuning.least_batch } else { BATCH as i64 };
        let (start, gap) = (self.variable(first.word), self.variable_from(opening - 1));
        self.fall_into(top);
        let from = Int::new(self.get(start), Bounds(first.low, first.high.max(last.high + 1)));
        let is_left = self.compare_ints(CompareOp::LessEqual, from, last);
        self.require(is_left, true, done);
        let (from, most) = (from.within(bounds), Int::new(self.get(gap), Bounds(0, BATCH as i64 - 1)));
        let end = self.add(from, most);
        let end = self.min(end, last).within(bounds);
        body(self, from, end)?;
        let next = self.ins().iadd_imm_s(end.word, 1);
        self.set(start, next);
        self.set_to(gap, BATCH as i64 - 1);
        self.jump_then(top, done);
        Ok(())
    }

    /// Also writes the code that puts the inputs on the buffer.
    fn filter_steps(&mut self, binder: Slot, clauses: &[&Clause], buffer: Word) -> Emit<Vec<Step>> {
        let (mut draft, mut all) =
            (Draft { steps: vec![Step::Binder], inputs: Vec::new(), varying: vec![(binder, 0)] }, None);
        if !clauses.iter().any(|clause| draft.varies(clause.expr())) {
            return Err(UNSUITED);
        }
        for clause in clauses {
            match clause {
                Clause::Let(pattern, value) => self.bind_step(&mut draft, pattern, value)?,
                _ => {
                    let own = self.step(&mut draft, clause.expr())?;
                    all = Some(all.map_or(Ok(own), |all| draft.push(Step::Arithmetic(IntOp::And, all, own)))?);
                }
            }
        }
        // The verdict must come last.
        let all = all.ok_or(UNSUITED)?;
        if all + 1 < draft.steps.len() {
            draft.steps.push(Step::Max(all, all));
        }
        for (index, input) in draft.inputs.iter().enumerate() {
            self.store(input.word, buffer, offset_of!(BatchBuffer, inputs) + 8 * index);
        }
        Some(draft.steps).filter(|steps| steps.len() <= MOST_STEPS).ok_or(UNSUITED)
    }

    /// A value that does not depend on the binder, and takes no loop or call.
    fn operand(&mut self, expr: &Expr) -> Emit<Val> {
        let mut is_quick = true;
        expr.walk(&mut |inner| {
            is_quick &= !matches!(inner.kind, ExprKind::Call(..) | ExprKind::Comprehension(_) | ExprKind::Combine(..))
                && (!matches!(inner.kind, ExprKind::Builtin(..)) || inner.ty == Type::Int)
        });
        if is_quick { self.expr(expr) } else { Err(UNSUITED) }
    }

    fn bind_step(&mut self, draft: &mut Draft, pattern: &Pattern, value: &Expr) -> Emit<()> {
        match pattern {
            _ if !draft.varies(value) => self.operand(value).and_then(|val| self.bind(pattern, val)),
            Pattern::Local(slot) => self.step(draft, value).map(|step| draft.varying.push((*slot, step))),
            _ => Err(UNSUITED),
        }
    }

    fn step(&mut self, draft: &mut Draft, expr: &Expr) -> Emit<usize> {
        if !matches!(expr.ty, Type::Int | Type::Bool) {
            return Err(UNSUITED);
        }
        if !draft.varies(expr) {
            return self.operand(expr).and_then(|val| draft.input(val.int()));
        }
        stacker::maybe_grow(1 << 22, 1 << 24, || self.varying_step(draft, expr))
    }

    fn varying_step(&mut self, draft: &mut Draft, expr: &Expr) -> Emit<usize> {
        use ExprKind::*;
        let step = match &expr.kind {
            Local(slot) => {
                return draft.varying.iter().find(|bound| bound.0 == *slot).map(|bound| bound.1).ok_or(UNSUITED);
            }
            Arithmetic(IntOp::Power, base, exponent) if matches!(exponent.kind, Int(2)) => {
                self.step(draft, base).map(|base| Step::Arithmetic(IntOp::Multiply, base, base))?
            }
            Arithmetic(IntOp::Power, ..) => return Err(UNSUITED),
            Arithmetic(op, a, b) => Step::Arithmetic(*op, self.step(draft, a)?, self.step(draft, b)?),
            And(a, b) => Step::Arithmetic(IntOp::And, self.step(draft, a)?, self.step(draft, b)?),
            Or(a, b) => Step::Arithmetic(IntOp::Or, self.step(draft, a)?, self.step(draft, b)?),
            Not(truth) => Step::Equal(self.step(draft, truth)?, draft.input(self.constant(0))?),
            If(truth, a, b) => Step::Select(self.step(draft, truth)?, self.step(draft, a)?, self.step(draft, b)?),
            Let(pattern, value, body) => {
                return self.bind_step(draft, pattern, value).and_then(|()| self.step(draft, body));
            }
            Compare(first, links) => {
                let (mut left, mut all) = (self.step(draft, first)?, None);
                for (op, operand) in links {
                    let right = self.step(draft, operand)?;
                    let own = self.comparison(draft, *op, std::mem::replace(&mut left, right), right)?;
                    all = Some(all.map_or(Ok(own), |all| draft.push(Step::Arithmetic(IntOp::And, all, own)))?);
                }
                return all.ok_or(UNSUITED);
            }
            Builtin(builtin, arguments) => {
                let steps = arguments.iter().map(|argument| self.step(draft, argument)).collect::<Emit<Vec<_>>>()?;
                match (builtin, &steps[..]) {
                    (self::Builtin::Min, &[a, b]) => Step::Min(a, b),
                    (self::Builtin::Max, &[a, b]) => Step::Max(a, b),
                    (self::Builtin::Gcd, &[a, b]) => Step::Gcd(a, b),
                    (self::Builtin::Popcount, &[a]) => Step::Popcount(a),
                    (self::Builtin::Abs, &[a]) => {
                        let zero = draft.input(self.constant(0))?;
                        Step::Max(a, draft.push(Step::Arithmetic(IntOp::Subtract, zero, a))?)
                    }
                    _ => return Err(UNSUITED),
                }
            }
            Call(function, arguments) if self.can_inline(*function) => {
                let steps = arguments.iter().map(|argument| self.step(draft, argument)).collect::<Emit<Vec<_>>>()?;
                let callers = std::mem::replace(&mut draft.varying, steps.into_iter().enumerate().collect());
                let result = self.inlined(*function, Vec::new(), |this, body| this.step(draft, body));
                draft.varying = callers;
                return result;
            }
            _ => return Err(UNSUITED),
        };
        draft.push(step)
    }

    fn comparison(&mut self, draft: &mut Draft, op: CompareOp, a: usize, b: usize) -> Emit<usize> {
        let (step, is_negated) = match op {
            CompareOp::Equal | CompareOp::NotEqual => (Step::Equal(a, b), op == CompareOp::NotEqual),
            CompareOp::Less | CompareOp::GreaterEqual => (Step::Less(a, b), op == CompareOp::GreaterEqual),
            CompareOp::Greater | CompareOp::LessEqual => (Step::Less(b, a), op == CompareOp::LessEqual),
            CompareOp::In | CompareOp::NotIn => return Err(UNSUITED),
        };
        let (truth, zero) = (draft.push(step)?, self.constant(0));
        if is_negated { draft.input(zero).and_then(|zero| draft.push(Step::Equal(truth, zero))) } else { Ok(truth) }
    }
}
