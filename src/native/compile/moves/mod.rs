//! Compiles a game's clauses: endings, `same as`, and the rules with their binders.
//!
//! A binder becomes the first of these that fits: `runs` of targets at even steps, a loop over the bits that its guard
//! tests, a loop over what a `filter` lets pass, or a plain loop.

mod collector;
mod filter;
mod rows;
mod runs;
mod steps;
mod table;

use collector::Collector;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{Block, InstBuilder};

use super::code::masks::Mask;
use super::code::values::words;
use super::code::{Emitter, Int, Val, register};
use super::exprs::ExprCompiler;
use super::exprs::positions::GameScope;
use super::{Emit, Plan, Refusal, Sink, Task};
use crate::analysis::{Interval, tested_bit};
use crate::ir::{
    Clause, CollectionOp, CompareOp, Ending, Expr, ExprKind, Naturals, Param, Pattern, Rule, SameAs, Slot, Type,
};
use crate::native::runtime::group::GameGroup;
use crate::native::runtime::keys::LAST_PART;
use crate::native::runtime::machine::Status;

/// The whole function.
pub fn write<'a>(exprs: &mut ExprCompiler<'a>, code: &mut Emitter, group: &'a GameGroup, plan: &'a Plan) -> Emit<()> {
    exprs.game = Some(GameScope { group, member: group.first(), params: Vec::new(), instance: plan.constants.clone() });
    let collector = Collector::new(code, group, plan);
    let mut game = GameCompiler { exprs, collector, group, plan, points: None, needs_runs: false };
    if plan.task == Task::Row {
        rows::write(&mut game, code)?;
    } else {
        let fields = game.collector.table.load_fields(code)?;
        game.position(code, fields)?;
    }
    code.write_exits(|code, status| game.collector.report(code, status));
    Ok(())
}

struct GameCompiler<'e, 'a> {
    exprs: &'e mut ExprCompiler<'a>,
    collector: Collector<'a>,
    group: &'a GameGroup,
    plan: &'a Plan,
    /// Of the rule that is being written, if the code is for a score.
    points: Option<&'a Expr>,
    /// Whether the binders have been reordered for the sake of runs, so that nothing else will do.
    needs_runs: bool,
}

impl<'a> GameCompiler<'_, 'a> {
    /// All the clauses, for the position with these fields.
    fn position(&mut self, code: &mut Emitter, fields: Vec<Val>) -> Emit<()> {
        let (params, is_shared) = (self.params(code, &fields)?, self.group.is_shared());
        self.collector.start(code, fields.clone());
        for (number, member) in (0i64..).zip(&self.group.members) {
            let other = code.block();
            if is_shared {
                code.require_that(fields[0].int(), CompareOp::Equal, number, other);
            }
            self.exprs.game = self.exprs.game.take().map(|game| GameScope { member, params: params.clone(), ..game });
            self.exprs.open(fields[usize::from(is_shared)..][..member.fields.len()].to_vec());
            for rule in &member.endings {
                let goes_on = code.block();
                self.exprs.prepare(code, &rule.condition)?;
                self.exprs.condition(code, &rule.condition, true, goes_on)?;
                words(code, &fields).map(|words| code.write_exchange(&words))?;
                let status = match rule.ending {
                    _ if self.plan.task == Task::Row => Status::Paused,
                    Ending::Lose => Status::Lose,
                    Ending::Win => Status::Win,
                    Ending::Draw => Status::Draw,
                };
                code.jump_then(status, goes_on);
            }
            member.same_as.iter().filter(|_| self.plan.same_as).try_for_each(|rule| self.alias(code, rule, &fields))?;
            member.rules.iter().try_for_each(|rule| self.rule(code, rule))?;
            code.fall_into(other);
        }
        Ok(())
    }

    /// Those that moves change follow the fields. The others are compiled in, or lie in memory.
    fn params(&self, code: &mut Emitter, fields: &[Val]) -> Emit<Vec<Val>> {
        let (game, mut address) = (self.group.first(), code.setting(register!(params)));
        let param = |(index, param): (usize, &Param)| {
            let (ty, moving) = (&param.field.ty, self.group.moving_params.iter().position(|&moving| moving == index));
            match (moving, &self.plan.constants) {
                (Some(place), _) => Ok(fields[game.fields.len() + place].clone()),
                (None, Some(instance)) => Val::of(code, &instance.params[index], ty),
                (None, None) => {
                    let ints = if param.field.naturals == Naturals::Here { Interval::NATURALS } else { Interval::ALL };
                    let (val, size) = (Val::load(code, address, ty, ints), 8 * code.masks.width(ty) as i64);
                    address = code.ins().iadd_imm_s(address, size);
                    Ok(val)
                }
            }
        };
        game.params.iter().enumerate().map(param).collect()
    }

    /// Returns with the clause's target listed, unless that is this very position.
    fn alias(&mut self, code: &mut Emitter, rule: &SameAs, fields: &[Val]) -> Emit<()> {
        let (stays, start) = (code.block(), code.get(self.collector.list));
        self.exprs.enter_same_as(code, rule, stays)?;
        self.collector.list_option(self.exprs, code, &rule.target, false)?;
        for (index, own) in self.collector.marked_key(code, fields, LAST_PART)?.into_iter().enumerate() {
            let listed = code.load(start, 8 * index);
            code.jump_when(listed, IntCC::NotEqual, own, Status::Alias);
        }
        code.set(self.collector.list, start);
        code.fall_into(stays);
        Ok(())
    }

    fn rule(&mut self, code: &mut Emitter, rule: &'a Rule) -> Emit<()> {
        self.points = rule.points.as_ref().filter(|_| self.plan.scores);
        rule.clauses
            .iter()
            .map(Clause::expr)
            .chain(self.points)
            .chain([&rule.target])
            .try_for_each(|expr| self.exprs.prepare(code, expr))?;
        let clauses: Vec<&Clause> = rule.clauses.iter().collect();
        // The order of the moves does not matter here, so short constant lists may go outermost if that makes runs.
        let mut sorted = clauses.clone();
        let binders = clauses.iter().take_while(|clause| matches!(clause, Clause::For(..))).count();
        sorted[..binders].sort_by_cached_key(|binder| !self.is_short_constant(code, binder.expr()));
        let write = |this: &mut Self, code: &mut Emitter, clauses: &[&Clause]| {
            let done = code.block();
            let written = this.moves(code, clauses, &rule.target, done);
            code.fall_into(done);
            written
        };
        self.needs_runs = self.collector.folds() && !sorted.iter().zip(&clauses).all(|(a, b)| std::ptr::eq(*a, *b));
        let has_runs = self.needs_runs && code.attempt(|code| write(self, code, &sorted))?;
        self.needs_runs = false;
        if has_runs { Ok(()) } else { write(self, code, &clauses) }
    }

    fn is_short_constant(&mut self, code: &mut Emitter, source: &Expr) -> bool {
        let mut is_literal = true;
        source.walk(&mut |inner| {
            is_literal &= matches!(inner.kind, ExprKind::Int(_) | ExprKind::Range(_) | ExprKind::Collection(_))
        });
        (is_literal || matches!(source.kind, ExprKind::Global(_) | ExprKind::Param(_)))
            && self.exprs.expr(code, source).is_ok_and(|val| val.unrolled_length(code).is_some_and(|length| length > 0))
    }

    /// `next` is where a failed guard leads.
    fn moves(&mut self, code: &mut Emitter, clauses: &[&Clause], target: &Expr, next: Block) -> Emit<()> {
        let [clause, rest @ ..] = clauses else { return self.one_move(code, target) };
        let Clause::For(pattern, source) = clause else {
            return self.exprs.guard_or_let(code, clause, next).and_then(|()| self.moves(code, rest, target, next));
        };
        let source = match (&source.kind, &source.ty) {
            (ExprKind::Comprehension(_), ty) if let Some(value) = self.exprs.folded(source) => {
                Val::of(code, &value, ty)?
            }
            (ExprKind::Comprehension(inner), _) if self.tries_every_move() => {
                let item = Clause::Let(pattern.clone(), inner.item.clone());
                let clauses: Vec<_> = inner.clauses.iter().chain([&item]).chain(rest.iter().copied()).collect();
                return self.moves(code, &clauses, target, next);
            }
            // Nor do repeats matter, so a set that is written out need not be made.
            (_, Type::Set(_)) => self.exprs.listed(code, source)?,
            (_, Type::List(_)) if self.tries_every_move() || self.collector.folds() => {
                return self
                    .each_term(code, source, &mut |this, code, term| this.binder(code, (pattern, term), rest, target));
            }
            _ => self.exprs.expr(code, source)?,
        };
        self.binder(code, (pattern, source), rest, target)
    }

    /// If not, a list must be made before its first move is tried, or a fault among the later items could be missed.
    fn tries_every_move(&self) -> bool {
        matches!(self.plan.sink, Sink::Mex(_) | Sink::Best(_))
    }

    /// Visits the lists that this one is joined from, through `if`s and calls, so that it need not be made.
    fn each_term(&mut self, code: &mut Emitter, list: &Expr, visit: TermVisitor<'_, Self>) -> Emit<()> {
        match &list.kind {
            _ if !code.is_short() || self.exprs.folded(list).is_some() => {}
            ExprKind::Combine(CollectionOp::Concatenate, left, right) if self.tries_every_move() => {
                return self.each_term(code, left, visit).and_then(|()| self.each_term(code, right, visit));
            }
            ExprKind::If(condition, yes, no) => {
                let (truth, [otherwise, done]) = (self.exprs.int(code, condition)?, code.blocks());
                code.require(truth, true, otherwise);
                return [(yes, 0, otherwise), (no, 1, done)].into_iter().try_for_each(|(branch, never, next)| {
                    let written =
                        if truth.known() == Some(never) { Ok(()) } else { self.each_term(code, branch, visit) };
                    written.map(|()| code.jump_then(done, next))
                });
            }
            ExprKind::Call(id, arguments) if self.exprs.can_inline(*id) || self.exprs.can_unroll(*id) => {
                let function = self.exprs.vals(code, arguments).map(|arguments| self.exprs.enter(*id, arguments))?;
                let written = self.each_term(code, &function.body, visit);
                return self.exprs.leave(written);
            }
            _ => {}
        }
        let (term, calls) = (self.exprs.expr(code, list)?, self.exprs.suspend_calls());
        let written = visit(self, code, term);
        self.exprs.resume_calls(calls);
        written
    }

    /// `pattern in source`, with the rest of its rule.
    fn binder(
        &mut self,
        code: &mut Emitter,
        (pattern, source): (&Pattern, Val),
        rest: &[&Clause],
        target: &Expr,
    ) -> Emit<()> {
        let is_loop = source.unrolled_length(code).is_none();
        let range = match (pattern, &source) {
            (&Pattern::Local(slot), &Val::Range(first, last)) => Some(Binder { slot, first, last, rest, target }),
            _ => None,
        };
        if let Some(binder) = range.filter(|_| is_loop && self.collector.folds())
            && runs::write(self, code, binder)?
        {
            return Ok(());
        } else if self.needs_runs && is_loop {
            return Err(Refusal::NotLinear);
        }
        let chosen = range.map_or(Ok(None), |binder| self.chosen_bits(code, binder))?;
        if let Some(binder) = range.filter(|_| is_loop && chosen.is_none())
            && filter::write(self, code, binder)?
        {
            return Ok(());
        }
        chosen.as_ref().unwrap_or(&source).each_item(code, &mut |code, item, next| {
            let item = if chosen.is_some() { Val::Int(item.int().within(source.ints())) } else { item };
            self.exprs.bind(code, pattern, item).and_then(|()| self.moves(code, rest, target, next))
        })
    }

    fn one_move(&mut self, code: &mut Emitter, target: &Expr) -> Emit<()> {
        let points = self.points.map(|points| self.exprs.int(code, points)).transpose()?;
        self.collector.points = self.plan.scores.then(|| points.map_or_else(|| code.word(0), |points| points.word));
        self.collector.option(self.exprs, code, target)
    }

    /// The bit numbers that may pass the guard which comes next, as a set. The guard is still checked, but no longer
    /// makes a branch that cannot be predicted.
    fn chosen_bits(&mut self, code: &mut Emitter, binder: Binder) -> Emit<Option<Val>> {
        let Binder { slot, first, last, rest: [Clause::If(guard), ..], .. } = binder else { return Ok(None) };
        // A name cannot fail, and nor can a shift by so little.
        let is_name = |bits: &Expr| matches!(bits.kind, ExprKind::Local(name) if name != slot);
        let fits = first.low >= 0 && first.high <= 62 && last.low >= -1 && last.high <= 62 && code.masks.int_words > 0;
        let Some((bits, is_set)) = tested_bit(guard, slot).filter(|found| fits && is_name(found.0)) else {
            return Ok(None);
        };
        let (bits, ones, end) = (self.exprs.int(code, bits)?.word, code.word(-1), code.ins().iadd_imm_s(last.word, 1));
        let [from, beyond] = [first.word, end].map(|bit| code.ins().ishl(ones, bit));
        let range = code.ins().band_not(from, beyond);
        let chosen = if is_set { code.ins().band(range, bits) } else { code.ins().band_not(range, bits) };
        Ok(Some(Mask::exact(code, vec![chosen], &Type::set(Type::Int))))
    }
}

type TermVisitor<'v, G> = &'v mut dyn FnMut(&mut G, &mut Emitter, Val) -> Emit<()>;

/// `slot in first..last`, with the rest of its rule.
#[derive(Clone, Copy)]
struct Binder<'r> {
    slot: Slot,
    first: Int,
    last: Int,
    rest: &'r [&'r Clause],
    target: &'r Expr,
}
