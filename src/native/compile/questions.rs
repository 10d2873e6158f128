//! Queries, which only a statement's code has.

use std::cell::RefCell;
use std::mem::offset_of;
use std::rc::Rc;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, Value as Word};

use super::ints::{Bounds, Int};
use super::values::Val;
use super::{Compiler, Emit, Refusal};
use crate::eval::ParamValues;
use crate::ir::{Build, Builtin, Clause, CompareOp, Expr, ExprKind, Name, Query, Reach, Type};
use crate::native::runtime::coordinates::has_coordinates;
use crate::native::runtime::effects;
use crate::native::runtime::queries::{Asked, MOST_WORDS, QueryCache, Row};
use crate::value::{Instance, Value};

const REFUSED: Refusal = Refusal::Form("a query of this form is left to the interpreter");

impl Compiler<'_> {
    pub fn query(&mut self, query: Query, position: &Expr) -> Emit<Int> {
        match &position.kind {
            _ if matches!(query, Query::Moves | Query::Winning | Query::Genus) => Err(REFUSED),
            ExprKind::Call(function, arguments) if self.can_inline(*function) => {
                let arguments = self.exprs(arguments)?;
                self.inlined(*function, arguments, |this, body| this.query(query, body))
            }
            ExprKind::Let(pattern, value, body) => {
                self.expr(value).and_then(|val| self.bind(pattern, val))?;
                self.query(query, body)
            }
            ExprKind::Build(build) => {
                self.exprs(&build.fields).and_then(|fields| self.ask(query, build, &fields, None))
            }
            ExprKind::Builtin(play @ (Builtin::Misere | Builtin::Normal), arguments) => {
                let ExprKind::Build(build) = &arguments[0].kind else { return Err(REFUSED) };
                let fields = self.exprs(&build.fields)?;
                self.ask(query, build, &fields, Some(*play == Builtin::Misere))
            }
            _ if matches!(query, Query::Sg | Query::Wins | Query::Outcome) => self.query_sum(query, position),
            _ => Err(REFUSED),
        }
    }

    /// Where a part has no SG value, asking for it is a fault, and the interpreter takes the sum as a whole.
    fn query_sum(&mut self, query: Query, position: &Expr) -> Emit<Int> {
        let (total, mut is_lone) = (self.variable_from(0), self.constant(0));
        let add = |this: &mut Self, build: &Build, fields: &[Val], is_lone: Int| {
            // The interpreter sets the `param`s once for all heaps, and also for none.
            let is_plain = |param: &(usize, Expr)| this.is_pure(&param.1);
            if Reach::of(this.program, build.game).has_formula || !build.params.iter().all(is_plain) {
                return Err(REFUSED);
            }
            let (in_sum, done) = (this.block(), this.block());
            // An outcome may be at hand where the value is out of reach.
            if query != Query::Sg && is_lone.known() != Some(0) {
                this.require(is_lone, true, in_sum);
                let answer = this.ask(query, build, fields, None)?;
                this.set(total, answer.word);
                this.jump(done);
            }
            this.fall_into(in_sum);
            let (value, old) = (this.ask(Query::Sg, build, fields, None)?, this.get(total));
            let new = this.ins().bxor(old, value.word);
            this.set(total, new);
            this.fall_into(done);
            Ok(())
        };
        let add_term = |this: &mut Self, term: &Expr, is_lone: Int| match &term.kind {
            ExprKind::Build(build) => this.exprs(&build.fields).and_then(|fields| add(this, build, &fields, is_lone)),
            _ => Err(REFUSED),
        };
        match &position.kind {
            ExprKind::Sum(terms) => terms.iter().try_for_each(|term| add_term(self, term, is_lone))?,
            ExprKind::Heaps(build) => {
                let heaps = self.expr(&build.fields[0])?;
                let count = self.length(&heaps)?;
                let has_heaps = self.compare_with(CompareOp::Greater, count, 0);
                self.fault_unless(has_heaps);
                is_lone = self.compare_with(CompareOp::Equal, count, 1);
                self.each_item(&heaps, &mut |this, heap, _| add(this, build, &[heap], is_lone))?
            }
            ExprKind::Builtin(Builtin::Sum, arguments)
                if let (ExprKind::Comprehension(inner), Type::List(_)) = (&arguments[0].kind, &arguments[0].ty)
                    && let [Clause::For(pattern, source)] = &inner.clauses[..] =>
            {
                let items = self.expr(source)?;
                is_lone = self.length(&items).map(|count| self.compare_with(CompareOp::Equal, count, 1))?;
                self.each_item(&items, &mut |this, item, _| {
                    this.bind(pattern, item)?;
                    add_term(this, &inner.item, is_lone)
                })?
            }
            _ => return Err(REFUSED),
        }
        let total = Int::new(self.get(total), Bounds::NATURAL);
        if query == Query::Sg {
            return Ok(total);
        }
        let wins = self.compare_with(CompareOp::NotEqual, total, 0);
        Ok(if query == Query::Wins { wins } else { self.select(is_lone, total, wins) })
    }

    fn ask(&mut self, query: Query, build: &Build, fields: &[Val], misere: Option<bool>) -> Emit<Int> {
        let (game, mut ints, mut lengths) = (self.program.game(build.game), Vec::new(), Vec::new());
        for (val, field) in fields.iter().zip(&game.fields) {
            if !has_coordinates(&field.ty) {
                return Err(REFUSED);
            }
            self.require_naturals(val, &field.naturals)?;
            self.flatten(val, &mut ints, &mut |_, length| {
                lengths.push(length.known().filter(|&known| known <= MOST_WORDS as i64).ok_or(REFUSED)? as usize);
                Ok(lengths[lengths.len() - 1])
            })?;
        }
        let (largest, mut settings, mut varying) = (ints.iter().map(|int| int.high).collect(), ParamValues::new(), 0);
        for (index, value) in &build.params {
            match self.fixed_value(value) {
                Some(fixed) => settings.push((*index, fixed)),
                None if value.ty == Type::Int => {
                    ints.push(self.int(value)?);
                    settings.insert(varying, (*index, Value::Unset));
                    varying += 1;
                }
                None => return Err(REFUSED),
            }
        }
        if ints.len() > MOST_WORDS {
            return Err(REFUSED);
        }
        let instance = match varying {
            0 => {
                self.rules.interpret(|run| run.instantiate(build.game, settings.clone(), None)).map_err(|_| REFUSED)?
            }
            _ => Rc::new(Instance::new(game.signature.clone(), Default::default(), Default::default())),
        };
        let asked = Asked { query, instance, misere: misere.unwrap_or(game.signature.misere), lengths, largest };
        let question = Rc::new(RefCell::new(QueryCache::new(asked, settings, varying)));
        self.surroundings()?.questions.push(question.clone());
        let answer = self.answer(&question, &ints.iter().map(|int| int.word).collect::<Vec<_>>())?;
        Ok(Int::new(answer, if query == Query::Wins { Bounds::BOOL } else { Bounds::NATURAL }))
    }

    /// From the question's row if it is there, and else from the solver.
    fn answer(&mut self, question: &RefCell<QueryCache>, words: &[Word]) -> Emit<Word> {
        let row = self.word((question.as_ptr().expose_provenance() + offset_of!(QueryCache, row)) as i64);
        let (result, slowly, done) = (self.variable_from(0), self.cold_block(), self.block());
        let (mut place, mut gaps) = (self.word(0), Vec::new());
        for (axis, &word) in words.iter().enumerate() {
            let [first, weight] =
                [offset_of!(Row, first), offset_of!(Row, weights)].map(|at| self.load(row, at + 8 * axis));
            gaps.push(self.ins().isub(word, first));
            let share = self.ins().imul(gaps[axis], weight);
            place = self.ins().iadd(place, share);
        }
        let count = self.load(row, offset_of!(Row, count));
        self.jump_when(place, IntCC::UnsignedGreaterThanOrEqual, count, slowly);
        for (axis, gap) in gaps.into_iter().enumerate() {
            let step = self.load(row, offset_of!(Row, steps) + 8 * axis);
            let expected = self.ins().imul(place, step);
            self.jump_when(gap, IntCC::NotEqual, expected, slowly);
        }
        self.store(place, row, offset_of!(Row, last_read));
        let offset = self.ins().imul_imm_s(place, 8);
        let address = self.ins().iadd(row, offset);
        let found = self.load(address, offset_of!(Row, answers));
        self.set(result, found);

        self.jump_then(done, slowly);
        self.write_exchange(words)?;
        let address = self.word(std::ptr::from_ref(question).expose_provenance() as i64);
        let status = self.call(effects::answer as *const (), &[self.machine, address]);
        self.pass_on(status)?;
        let asked = self.read_exchange(1)?[0];
        self.set(result, asked);
        self.fall_into(done);
        Ok(self.get(result))
    }

    /// The value of an expression that is the same all through the code.
    fn fixed_value(&self, expr: &Expr) -> Option<Value> {
        let frame = if self.calls.is_empty() { &self.statement.as_ref()?.frame[..] } else { &[] };
        let varies = |slot: usize| self.scope.slots[slot].is_some() || self.variable_named(Name::Local(slot)).is_some();
        if expr.has_free_slot(&varies) || !self.is_pure(expr) {
            return None;
        }
        self.rules.interpret(|run| run.value_in(expr, frame, self.scope.slots.len(), None)).ok()
    }

    /// Whether it neither asks nor reads, nor uses a top-level name that the code assigns, so that an interpreter
    /// without effects can run it.
    pub fn is_pure(&self, expr: &Expr) -> bool {
        let (mut pending, mut functions) = (vec![expr], Vec::new());
        while let Some(expr) = pending.pop().filter(|_| self.statement.is_some()) {
            match expr.kind {
                ExprKind::Query(..) | ExprKind::Input(_) => return false,
                ExprKind::Global(id) if self.variable_named(Name::Global(id)).is_some() => return false,
                ExprKind::Call(function, _) if !functions.contains(&function) => {
                    functions.push(function);
                    pending.push(&self.program.functions[function].body);
                }
                _ => {}
            }
            expr.each_operand(&mut |operand| pending.push(operand));
        }
        true
    }
}
