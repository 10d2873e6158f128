//! A game's clauses: endings, `same as`, and the rules with their binders.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{Block, InstBuilder, Value as Word};

use super::emitter::register;
use super::ints::Bounds;
use super::targets::PartVisitor;
use super::values::Val;
use super::{Compiler, Emit, Refusal, Scope, Sink, Task};
use crate::ir::{Clause, CompareOp, Ending, Expr, ExprKind, Game, Naturals, Pattern, Rule, SameAs, Type};
use crate::native::runtime::group::GameGroup;
use crate::native::runtime::keys::LAST_PART;
use crate::native::runtime::machine::Status;

impl<'a> Compiler<'a> {
    pub fn group(&self) -> &'a GameGroup {
        self.group.expect("a statement's code has no clauses")
    }

    pub fn game(&self) -> &'a Game {
        &self.group().members[self.member]
    }

    /// All of them, for the position with these fields.
    pub fn clauses(&mut self, fields: Vec<Val>) -> Emit<()> {
        self.fields = fields;
        self.load_params()?;
        if !self.group().is_shared() {
            return self.member_clauses(self.fields[..self.game().fields.len()].to_vec());
        }
        for member in 0..self.group().members.len() {
            let (other, is_it) =
                (self.block(), self.compare_with(CompareOp::Equal, self.fields[0].int(), member as i64));
            self.require(is_it, true, other);
            self.member = member;
            self.member_clauses(self.fields[1..][..self.game().fields.len()].to_vec())?;
            self.fall_into(other);
        }
        Ok(())
    }

    fn member_clauses(&mut self, fields: Vec<Val>) -> Emit<()> {
        self.scope = self.scope_of(fields);
        for rule in &self.game().endings {
            let goes_on = self.block();
            self.prepare(&rule.condition)?;
            self.condition(&rule.condition, true, goes_on)?;
            let words = self.words(&self.fields.clone())?;
            self.write_exchange(&words)?;
            let exit = self.exit_block(match rule.ending {
                _ if self.plan.task == Task::Row => Status::Paused,
                Ending::Lose => Status::Lose,
                Ending::Win => Status::Win,
                Ending::Draw => Status::Draw,
            });
            self.jump_then(exit, goes_on);
        }
        if self.plan.same_as {
            self.game().same_as.iter().try_for_each(|rule| self.alias(rule))?;
        }
        self.game().rules.iter().try_for_each(|rule| self.rule(rule))
    }

    fn load_params(&mut self) -> Emit<()> {
        let mut address = self.setting(register!(params));
        for (index, param) in self.game().params.iter().enumerate() {
            if let Some(place) = self.group().moving_params.iter().position(|&moving| moving == index) {
                self.params.push(self.fields[self.game().fields.len() + place].clone());
                continue;
            }
            let ty = &param.field.ty;
            let val = match &self.plan.constants {
                Some(instance) => self.known(&instance.params[index], ty)?,
                None if param.field.naturals == Naturals::Here => self.load_val(address, ty, Bounds::NATURAL),
                None => self.load_val(address, ty, Bounds::ANY),
            };
            self.params.push(val);
            let size = 8 * self.plan.masks.width(ty) as i64;
            address = self.ins().iadd_imm_s(address, size);
        }
        Ok(())
    }

    fn scope_of(&self, fields: Vec<Val>) -> Scope {
        let mut slots: Vec<_> = fields.into_iter().map(Some).collect();
        slots.resize(self.game().frame, None);
        Scope { slots, lets: vec![None; self.game().lets.len()] }
    }

    /// Computes the game's `let`s that an expression uses. They are lazy, so a fault counts only at a use.
    fn prepare(&mut self, expr: &Expr) -> Emit<()> {
        let mut used = Vec::new();
        expr.walk(&mut |inner| {
            if let ExprKind::Lazy { binding, .. } = inner.kind {
                used.push(binding);
            }
        });
        for binding in used {
            if self.scope.lets[binding].is_none() {
                let (pattern, value) = &self.game().lets[binding];
                self.check_size()?;
                stacker::maybe_grow(1 << 22, 1 << 24, || self.prepare(value))?;
                self.scope.lets[binding] = Some(self.try_binding(pattern, value)?);
            }
        }
        Ok(())
    }

    /// Binds the pattern, and gives a word that is set if that failed, unless it cannot.
    fn try_binding(&mut self, pattern: &Pattern, value: &Expr) -> Emit<Option<Word>> {
        let (failed, scratch) = (self.cold_block(), self.get(self.scratch));
        let outer = std::mem::replace(&mut self.fault, (failed, false));
        self.expr(value).and_then(|val| self.bind(pattern, val))?;
        if !std::mem::replace(&mut self.fault, outer).1 {
            return Ok(None);
        }
        let mut bound: Vec<_> = pattern.slots().into_iter().map(|slot| (slot, self.scope.slots[slot].take())).collect();
        let (mut variables, done) = (vec![self.variable_from(0)], self.block());
        for val in bound.iter_mut().filter_map(|bound| bound.1.as_mut()) {
            val.each_word(&mut |word| variables.push(self.variable(*word)));
        }
        self.jump_then(done, failed);
        self.set(self.scratch, scratch);
        variables.iter().for_each(|&variable| self.set_to(variable, 1));
        self.fall_into(done);
        let mut rest = variables[1..].iter();
        for (slot, mut val) in bound {
            val.iter_mut()
                .for_each(|val| val.each_word(&mut |word| *word = self.get(*rest.next().expect("one for each word"))));
            self.scope.slots[slot] = val;
        }
        Ok(Some(self.get(variables[0])))
    }

    /// Writes the clause's condition, and leaves through `otherwise` where it fails.
    fn enter_same_as(&mut self, rule: &SameAs, otherwise: Block) -> Emit<()> {
        rule.condition.iter().chain([&rule.target]).try_for_each(|expr| self.prepare(expr))?;
        rule.condition.iter().try_for_each(|condition| self.condition(condition, true, otherwise))
    }

    /// Returns with the clause's target listed, unless that is this very position.
    fn alias(&mut self, rule: &SameAs) -> Emit<()> {
        let (stays, start) = (self.block(), self.get(self.list));
        self.enter_same_as(rule, stays)?;
        self.list_option(&rule.target, false)?;
        let (own, alias) = (self.key(&self.fields.clone())?, self.exit_block(Status::Alias));
        for (index, &word) in own.iter().enumerate() {
            let marked = if index + 1 == own.len() { self.ins().bor_imm_u(word, LAST_PART as i64) } else { word };
            let listed = self.load(start, 8 * index);
            self.jump_when(listed, IntCC::NotEqual, marked, alias);
        }
        self.set(self.list, start);
        self.fall_into(stays);
        Ok(())
    }

    /// Visits what one step of `same as` makes of a part, so that the table need not hold every way to write it.
    pub fn each_reduced(&mut self, fields: Vec<Val>, visit: PartVisitor<'_, 'a>) -> Emit<()> {
        let (stays, done, scope) = (self.block(), self.block(), self.scope_of(fields.clone()));
        let outer = std::mem::replace(&mut self.scope, scope);
        for rule in &self.game().endings {
            self.prepare(&rule.condition)?;
            self.condition(&rule.condition, false, stays)?;
        }
        for rule in &self.game().same_as {
            let next = self.block();
            self.enter_same_as(rule, next)?;
            self.each_part(&rule.target, visit)?;
            self.jump_then(done, next);
        }
        self.fall_into(stays);
        self.scope = outer;
        visit(self, fields)?;
        self.fall_into(done);
        Ok(())
    }

    fn rule(&mut self, rule: &Rule) -> Emit<()> {
        rule.clauses.iter().map(Clause::expr).chain([&rule.target]).try_for_each(|expr| self.prepare(expr))?;
        let clauses: Vec<&Clause> = rule.clauses.iter().collect();
        // The order of the moves does not matter here, so short constant lists may go outermost if that makes runs.
        let (mut sorted, binders) =
            (clauses.clone(), clauses.iter().take_while(|clause| matches!(clause, Clause::For(..))).count());
        sorted[..binders].sort_by_cached_key(|binder| !self.is_short_constant(binder.expr()));
        let write = |this: &mut Self, clauses: &[&Clause]| {
            let done = this.block();
            let written = this.moves(clauses, &rule.target, done);
            this.fall_into(done);
            written
        };
        if matches!(self.plan.sink, Sink::Mex(_) | Sink::Wins)
            && !sorted.iter().zip(&clauses).all(|(a, b)| std::ptr::eq(*a, *b))
        {
            self.needs_runs = true;
            let has_runs = self.attempt(|this| write(this, &sorted));
            self.needs_runs = false;
            if has_runs? {
                return Ok(());
            }
        }
        write(self, &clauses)
    }

    fn is_short_constant(&mut self, source: &Expr) -> bool {
        let is_fixed = match source.kind {
            ExprKind::Global(_) | ExprKind::Param(_) => true,
            ExprKind::Range(_) | ExprKind::Collection(_) => {
                let mut literal = true;
                source.walk(&mut |inner| {
                    literal &= matches!(inner.kind, ExprKind::Int(_) | ExprKind::Range(_) | ExprKind::Collection(_))
                });
                literal
            }
            _ => false,
        };
        is_fixed && self.expr(source).is_ok_and(|val| self.unrolled_length(&val).is_some_and(|length| length > 0))
    }

    pub fn moves(&mut self, clauses: &[&Clause], target: &Expr, next: Block) -> Emit<()> {
        let [clause, rest @ ..] = clauses else { return self.option(target) };
        let Clause::For(pattern, source) = clause else {
            self.guard_or_let(clause, next)?;
            return self.moves(rest, target, next);
        };
        // A search for a P may stop early, and would then miss a fault among the items.
        if let (ExprKind::Comprehension(inner), Sink::Mex(_)) = (&source.kind, &self.plan.sink)
            && self.constant_value(source).is_none()
        {
            let item = Clause::Let(pattern.clone(), inner.item.clone());
            let clauses: Vec<_> = inner.clauses.iter().chain([&item]).chain(rest.iter().copied()).collect();
            return self.moves(&clauses, target, next);
        }
        let source = match (&source.kind, &source.ty) {
            // Nor do repeats matter, so a set that is written out need not be made.
            (ExprKind::Collection(items), Type::Set(item)) => Val::Items(self.exprs(items)?, Type::List(item.clone())),
            (ExprKind::Comprehension(inner), Type::Set(item)) if self.constant_value(source).is_none() => {
                self.list_comprehension(inner, &Type::List(item.clone()))?
            }
            _ => self.expr(source)?,
        };
        if let (Pattern::Local(binder), Val::Range(first, last), Sink::Mex(_) | Sink::Wins) =
            (pattern, &source, &self.plan.sink)
            && self.unrolled_length(&source).is_none()
            && self.runs(*binder, (*first, *last), rest, target)?
        {
            return Ok(());
        }
        if self.needs_runs && self.unrolled_length(&source).is_none() {
            return Err(Refusal::NotLinear);
        }
        let chosen = self.chosen_bits(pattern, &source, rest)?;
        if let (Pattern::Local(binder), Val::Range(first, last), None) = (pattern, &source, &chosen)
            && self.unrolled_length(&source).is_none()
            && self.filtered(*binder, (*first, *last), rest, target)?
        {
            return Ok(());
        }
        self.each_item(chosen.as_ref().unwrap_or(&source), &mut |this, item, next| {
            this.bind(pattern, if chosen.is_some() { Val::Int(item.int().within(source.ints())) } else { item })?;
            this.moves(rest, target, next)
        })
    }
}
