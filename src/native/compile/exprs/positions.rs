//! What only a game's clauses have: `param`s, lazy `let`s, and positions, whose parts are laid out as the table has them.

use std::rc::Rc;

use cranelift_codegen::ir::{Block, Value as Word};

use super::{ExprCompiler, Scope};
use crate::analysis::{Dependency, depends_on};
use crate::ir::{Build, Builtin, CollectionOp, CompareOp, Expr, ExprKind, Game, Naturals, Pattern, SameAs, Type};
use crate::native::compile::code::compare::compare;
use crate::native::compile::code::loops::each_index;
use crate::native::compile::code::values::NO_WORDS;
use crate::native::compile::code::{Emitter, Val};
use crate::native::compile::{Emit, Refusal};
use crate::native::runtime::group::GameGroup;
use crate::native::runtime::machine::Status;
use crate::value::Instance;

/// Takes the fields of one part of a target.
pub type PartVisitor<'b, 'a> = &'b mut dyn FnMut(&mut ExprCompiler<'a>, &mut Emitter, Vec<Val>) -> Emit<()>;

pub struct GameScope<'a> {
    pub group: &'a GameGroup,
    /// The game whose clauses are being written.
    pub member: &'a Game,
    pub params: Vec<Val>,
    /// Where its `param`s are compiled in.
    pub instance: Option<Rc<Instance>>,
}

impl<'a> ExprCompiler<'a> {
    pub fn game(&self) -> &GameScope<'a> {
        self.game.as_ref().expect("only a game's code has clauses")
    }

    /// Starts on the clauses of the game for a part with these fields, and gives the scope before.
    pub fn open(&mut self, fields: Vec<Val>) -> Scope {
        let game = self.game().member;
        std::mem::replace(&mut self.scope, Scope::new(fields, game.frame, game.lets.len()))
    }

    /// Computes the game's `let`s that an expression uses. They are lazy, so a fault counts only at a use.
    pub fn prepare(&mut self, code: &mut Emitter, expr: &Expr) -> Emit<()> {
        let mut used = Vec::new();
        depends_on(expr, |dependency| {
            used.extend(if let Dependency::Let(binding) = dependency { Some(binding) } else { None });
            false
        });
        for binding in used {
            if self.scope.lets[binding].is_none() {
                let (pattern, value) = &self.game().member.lets[binding];
                stacker::maybe_grow(1 << 22, 1 << 24, || code.status().and_then(|()| self.prepare(code, value)))?;
                self.scope.lets[binding] = Some(self.try_binding(code, pattern, value)?);
            }
        }
        Ok(())
    }

    /// Binds the pattern, and gives a word that is set if that failed, unless it cannot.
    fn try_binding(&mut self, code: &mut Emitter, pattern: &Pattern, value: &Expr) -> Emit<Option<Word>> {
        let (failed, scratch) = (code.cold_block(), code.get(code.scratch));
        if let (written, false) | (written @ Err(_), _) =
            code.catching(failed, |code| self.define(code, pattern, value))
        {
            return written.map(|()| None);
        }
        let (slots, has_failed, done) = (pattern.slots(), code.variable(0), code.block());
        let bound = self.scope.slots.iter_mut().enumerate().filter(|slot| slots.contains(&slot.0));
        let words = bound.flat_map(|slot| slot.1).flat_map(Val::held_words);
        let variables: Vec<_> = words.map(|word| (code.variable(*word), word)).collect();
        code.jump_then(done, failed);
        code.set(code.scratch, scratch);
        variables.iter().map(|own| own.0).chain([has_failed]).for_each(|variable| code.set(variable, 1));
        code.fall_into(done);
        variables.into_iter().for_each(|(variable, word)| *word = code.get(variable));
        Ok(Some(code.get(has_failed)))
    }

    /// Writes the clause's condition, and leaves through `otherwise` where it fails.
    pub fn enter_same_as(&mut self, code: &mut Emitter, rule: &SameAs, otherwise: Block) -> Emit<()> {
        rule.condition.iter().chain([&rule.target]).try_for_each(|expr| self.prepare(code, expr))?;
        rule.condition.iter().try_for_each(|condition| self.condition(code, condition, true, otherwise))
    }
}

/// Visits what one step of `same as` makes of a part, so that the table need not hold every way to write it.
pub fn each_reduced<'a>(
    exprs: &mut ExprCompiler<'a>,
    code: &mut Emitter,
    fields: Vec<Val>,
    visit: PartVisitor<'_, 'a>,
) -> Emit<()> {
    let ([stays, done], game, outer) = (code.blocks(), exprs.game().member, exprs.open(fields.clone()));
    for rule in &game.endings {
        exprs.prepare(code, &rule.condition)?;
        exprs.condition(code, &rule.condition, false, stays)?;
    }
    for rule in &game.same_as {
        let next = code.block();
        exprs.enter_same_as(code, rule, next)?;
        each_part(exprs, code, &rule.target, visit)?;
        code.jump_then(done, next);
    }
    code.fall_into(stays);
    exprs.scope = outer;
    visit(exprs, code, fields).map(|()| code.fall_into(done))
}

/// Visits each part of a target.
pub fn each_part<'a>(
    exprs: &mut ExprCompiler<'a>,
    code: &mut Emitter,
    target: &Expr,
    visit: PartVisitor<'_, 'a>,
) -> Emit<()> {
    let mut again = |exprs: &mut ExprCompiler<'a>, code: &mut Emitter, term: &Expr| each_part(exprs, code, term, visit);
    match &target.kind {
        ExprKind::Sum(terms) => terms.iter().try_for_each(|term| again(exprs, code, term)),
        ExprKind::If(condition, yes, no) => exprs.either(code, [condition, yes, no], &mut again),
        ExprKind::Let(pattern, value, body) => {
            exprs.define(code, pattern, value).and_then(|()| again(exprs, code, body))
        }
        ExprKind::Call(function, arguments) if exprs.can_inline(*function) => {
            exprs.inline(code, (function, arguments), again)
        }
        ExprKind::Builtin(Builtin::Sum, arguments) => match (&arguments[0].kind, &arguments[0].ty) {
            (ExprKind::Comprehension(inner), Type::List(_)) => {
                exprs.each_binding(code, &inner.clauses, &mut |exprs, code, _| again(exprs, code, &inner.item))
            }
            (ExprKind::Collection(terms), Type::List(_)) => terms.iter().try_for_each(|term| again(exprs, code, term)),
            _ => Err(NO_WORDS),
        },
        ExprKind::Heaps(build) => {
            let heaps = exprs.expr(code, &build.fields[0])?;
            let (member, moved) = (member_built(exprs, code, build)?, moved_params(exprs, code, build)?);
            heaps.each_item(code, &mut |code, heap, _| {
                heap.check_naturals(code, &Naturals::Here)?;
                let fields = in_table(exprs, code, member, [&[heap], &moved[..]].concat());
                visit(exprs, code, fields)
            })
        }
        ExprKind::Combine(CollectionOp::Repeat, left, right) => {
            let (times, position) = if left.ty == Type::Int { (left, right) } else { (right, left) };
            let (times, Val::Parts(parts)) = (exprs.int(code, times)?, exprs.expr(code, position)?) else {
                return Err(NO_WORDS);
            };
            code.check(times, CompareOp::GreaterEqual, 0);
            each_index(code, times, &mut |code, _, _| parts.iter().try_for_each(|own| visit(exprs, code, own.clone())))
        }
        _ => match exprs.expr(code, target)? {
            Val::Parts(parts) => parts.into_iter().try_for_each(|fields| visit(exprs, code, fields)),
            _ => Err(NO_WORDS),
        },
    }
}

/// The fields of a part. A dense table's bounds catch a negative one, so there they need not be `checked`.
pub fn built_fields(exprs: &mut ExprCompiler, code: &mut Emitter, build: &Build, checked: bool) -> Emit<Vec<Val>> {
    let (mut fields, member) = (exprs.vals(code, &build.fields)?, member_built(exprs, code, build)?);
    for (val, field) in fields.iter().zip(&exprs.game().group.members[member].fields).filter(|_| checked) {
        val.check_naturals(code, &field.naturals)?;
    }
    fields.extend(moved_params(exprs, code, build)?);
    Ok(in_table(exprs, code, member, fields))
}

/// A part's values of the `param`s that moves change.
fn moved_params(exprs: &mut ExprCompiler, code: &mut Emitter, build: &Build) -> Emit<Vec<Val>> {
    let moved = exprs.game().group.moving_params.iter().map(|&index| {
        let given = build.params.iter().find(|param| param.0 == index);
        let val = given.map_or(Ok(exprs.game().params[index].clone()), |param| exprs.expr(code, &param.1))?;
        val.check_naturals(code, &exprs.game().member.params[index].field.naturals).map(|()| val)
    });
    moved.collect()
}

fn in_table(exprs: &ExprCompiler, code: &mut Emitter, member: usize, fields: Vec<Val>) -> Vec<Val> {
    exprs.game().group.widened(member, fields, |number| Val::Int(code.constant(number))).into_vec()
}

/// Which member of the group a part is of. One table holds one setting of the other `param`s.
pub fn member_built(exprs: &mut ExprCompiler, code: &mut Emitter, build: &Build) -> Emit<usize> {
    let member = exprs.game.as_ref().and_then(|game| game.group.number(build.game));
    let member = member.ok_or(Refusal::Form("a move leads to a game that cannot share its table"))?;
    if !build.inherits && build.params.len() < exprs.game().params.len() {
        return Err(Refusal::Form("a move may change a `param`"));
    }
    let moving = &exprs.game().group.moving_params;
    for (index, value) in build.params.iter().filter(|param| !moving.contains(&param.0)) {
        let same = match (&exprs.expr(code, value)?, &exprs.game().params[*index]) {
            (Val::Constant(given, _), Val::Constant(own, _)) => code.constant((own == given).into()),
            (given, own) => compare(code, own, CompareOp::Equal, given, &value.ty)?,
        };
        code.require(same, true, Status::Fault);
    }
    Ok(member)
}
