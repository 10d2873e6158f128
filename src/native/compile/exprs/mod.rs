//! Compiles expressions, with the names that are in scope.

mod bindings;
mod functions;
pub mod positions;
mod queries;
pub mod statements;

use std::rc::Rc;

use cranelift_codegen::ir::{Block, Value as Word};
pub use functions::{Callee, HIDDEN_ARGUMENTS};
use positions::GameScope;
use statements::StatementScope;

use super::code::builtins::{builtin, interpreted};
use super::code::compare::compare;
use super::code::values::NO_WORDS;
use super::code::{Emitter, Int, Val, lists, masks};
use super::{Emit, Refusal};
use crate::analysis::{Dependency, Interval, depends_through_calls};
use crate::eval::Rules;
use crate::ir::{Builtin, CompareOp, Expr, ExprKind, Name, Program, Slot, Type};
use crate::native::runtime::calls::Request;
use crate::native::runtime::machine::Status;
use crate::native::runtime::words::has_words;
use crate::value::Value;

/// The names of a game's clauses, of a statement, or of a function whose body is being written out in place.
#[derive(Default)]
pub struct Scope {
    pub slots: Vec<Option<Val>>,
    /// For each `let` of the game that has been computed: a word that is set if that failed.
    lets: Vec<Option<Option<Word>>>,
}

impl Scope {
    pub fn new(first: Vec<Val>, slots: usize, lets: usize) -> Scope {
        let mut all: Vec<_> = first.into_iter().map(Some).collect();
        all.resize(slots, None);
        Scope { slots: all, lets: vec![None; lets] }
    }
}

pub struct ExprCompiler<'a> {
    pub rules: &'a Rules,
    program: Rc<Program>,
    pub scope: Scope,
    /// The code is a game's, a statement's, or else a function's.
    pub game: Option<GameScope<'a>>,
    statement: Option<StatementScope>,
    pub calls: functions::Calls,
}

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

impl<'a> ExprCompiler<'a> {
    pub fn new(rules: &'a Rules) -> ExprCompiler<'a> {
        let (scope, game, statement, calls) = Default::default();
        ExprCompiler { rules, program: rules.world.program(), scope, game, statement, calls }
    }

    pub fn int(&mut self, code: &mut Emitter, expr: &Expr) -> Emit<Int> {
        self.expr(code, expr).map(|val| val.int())
    }

    pub fn vals(&mut self, code: &mut Emitter, exprs: &[Expr]) -> Emit<Vec<Val>> {
        exprs.iter().map(|expr| self.expr(code, expr)).collect()
    }

    fn operands<'e>(&mut self, code: &mut Emitter, exprs: &'e [Expr]) -> Emit<Vec<(Val, &'e Type)>> {
        exprs.iter().map(|expr| Ok((self.expr(code, expr)?, &expr.ty))).collect()
    }

    pub fn expr(&mut self, code: &mut Emitter, expr: &Expr) -> Emit<Val> {
        code.status()?;
        // Functions written out in place nest deeper than the parser allows any one expression.
        stacker::maybe_grow(1 << 22, 1 << 24, || self.any_expr(code, expr))
    }

    fn any_expr(&mut self, code: &mut Emitter, expr: &Expr) -> Emit<Val> {
        use ExprKind::*;
        let ty = &expr.ty;
        Ok(match &expr.kind {
            _ if let Some(value) = self.folded(expr) => Val::of(code, &value, ty)?,
            Int(number) => Val::Int(code.constant(*number)),
            Bool(truth) => Val::Int(code.constant((*truth).into())),
            Constant(value) => Val::of(code, value, ty)?,
            Local(_) | Global(_) if let Some(variable) = self.variable_of(expr) => {
                let word = code.get(variable);
                Val::take(code, &mut &[word][..], ty, Interval::ALL)
            }
            Input(input) => statements::input(self, code, *input)?,
            Global(id) => {
                let value = self.rules.world.global(*id);
                Val::of(code, &value.map_err(|_| Refusal::Form("a `let` that it uses has no value yet"))?, ty)?
            }
            Local(slot) => match (&self.scope.slots[*slot], &self.statement) {
                (None, Some(statement)) => Val::of(code, &statement.frame[*slot], ty)?,
                _ => self.slot(*slot),
            },
            Query(query, position) => Val::Int(queries::query(self, code, *query, position)?),
            // A fold in a game's clause, which a statement has come to by comparing positions.
            Lazy { .. } | Param(_) if self.game.is_none() => return Err(NO_WORDS),
            Lazy { binding, slot } => {
                if let Some(failed) = self.scope.lets[*binding].expect("a clause's lets are computed before it") {
                    code.jump_if(failed, Status::Fault);
                }
                self.slot(*slot)
            }
            Param(index) => self.game().params[*index].clone(),
            Arithmetic(op, left, right) => {
                let (left, right) = (self.int(code, left)?, self.int(code, right)?);
                Val::Int(code.arithmetic(*op, left, right))
            }
            Not(operand) => Val::Int(self.int(code, operand).map(|truth| code.not(truth))?),
            Compare(first, links) if let [(op, second)] = &links[..] => {
                let left = self.expr(code, first)?;
                Val::Int(self.link(code, (&left, &first.ty), *op, second)?.0)
            }
            And(..) | Or(..) | Compare(..) => {
                Val::Int(code.holds_unless(|code, fails| self.condition(code, expr, true, fails))?)
            }
            If(condition, yes, no) => self.choice(code, [condition, yes, no], ty)?,
            Let(pattern, value, body) => self.define(code, pattern, value).and_then(|()| self.expr(code, body))?,
            Call(function, arguments) => functions::call(self, code, *function, arguments, ty)?,
            Build(build) => Val::Parts(vec![positions::built_fields(self, code, build, true)?]),
            Sum(terms) => {
                let parts =
                    |term| if let Val::Parts(parts) = self.expr(code, term)? { Ok(parts) } else { Err(NO_WORDS) };
                Val::Parts(terms.iter().map(parts).collect::<Emit<Vec<_>>>()?.concat())
            }
            Vertex(game, name) => {
                let name = self.operands(code, std::slice::from_ref(name))?;
                interpreted(code, Request::Vertex(*game), &name, ty)?
            }
            _ if !has_words(ty) => return Err(NO_WORDS),
            Builtin(fold, arguments) if let Some(source) = bindings::folded_source(*fold, arguments, ty) => {
                Val::Int(self.fold(code, *fold, source)?)
            }
            Builtin(which, arguments) => {
                self.operands(code, arguments).and_then(|all| builtin(code, *which, &all, ty))?
            }
            _ => self.collection_expr(code, expr)?,
        })
    }

    fn collection_expr(&mut self, code: &mut Emitter, expr: &Expr) -> Emit<Val> {
        use ExprKind::*;
        let ty = &expr.ty;
        Ok(match (&expr.kind, ty) {
            (Collection(members), Type::Tuple(_)) => Val::Tuple(self.vals(code, members)?),
            (Comprehension(inner), _) if code.masks.is_mask(ty) => {
                masks::gather(code, ty, |code, add| self.each_result(code, inner, add))?
            }
            (Collection(_) | Comprehension(_), Type::Set(_)) => {
                self.listed(code, expr).and_then(|items| lists::set_of(code, &items, ty))?
            }
            (Collection(_) | Comprehension(_), _) => self.listed(code, expr)?,
            (Range(bounds), _) if let Some(end) = &bounds.end => {
                let (first, end) = (self.int(code, &bounds.start)?, self.int(code, end)?);
                Val::Range(first, code.subtract(end, i64::from(!bounds.inclusive)))
            }
            (Combine(op, left, right), _) => {
                let (left, right) = (self.expr(code, left)?, self.expr(code, right)?);
                lists::combine(code, *op, left, right, ty)?
            }
            (Index(items, index), _) => {
                let (items, index) = (self.expr(code, items)?, self.int(code, index)?);
                items.checked_index(code, index).and_then(|index| items.item(code, index))?
            }
            (Slice(items, bounds), _) => {
                let (whole, start) = (self.expr(code, items)?.stored(code)?, self.int(code, &bounds.start)?);
                let end = match &bounds.end {
                    Some(end) => self.int(code, end).map(|end| code.add(end, i64::from(bounds.inclusive)))?,
                    None => whole.length,
                };
                lists::slice(code, &whole, start, end)
            }
            (Member(tuple, index), _) => self.expr(code, tuple)?.members()[*index].clone(),
            _ => return Err(NO_WORDS),
        })
    }

    fn slot(&self, slot: Slot) -> Val {
        self.scope.slots[slot].clone().expect("a name is bound before it is used")
    }

    /// The value of a collection or a call that is the same in every position. One that fails is compiled instead.
    pub fn folded(&self, expr: &Expr) -> Option<Value> {
        use ExprKind::*;
        let is_costly = matches!(expr.kind, Collection(_) | Comprehension(_) | Combine(..) | Call(..) | Builtin(..));
        (is_costly && has_words(&expr.ty)).then(|| self.constant_value(expr, &[]))?
    }

    /// The value of an expression that is the same all through the code. `frame` has the names from outside the code.
    fn constant_value(&self, expr: &Expr, frame: &[Value]) -> Option<Value> {
        let game = self.game.as_ref().filter(|game| game.instance.is_some());
        let varies = |dependency| match dependency {
            Dependency::Slot(slot) => {
                slot >= frame.len() || self.scope.slots[slot].is_some() || self.assigned(Name::Local(slot)).is_some()
            }
            Dependency::Let(_) => true,
            Dependency::Param(param) => game.is_none_or(|game| game.group.moving_params.contains(&param)),
            Dependency::InheritedParams => game.is_none_or(|game| !game.group.moving_params.is_empty()),
            _ => self.is_effect(dependency),
        };
        let instance = (!depends_through_calls(&self.program, expr, varies)).then(|| game?.instance.clone())?;
        self.rules.interpret(|run| run.value_in(expr, frame, self.scope.slots.len(), instance)).ok()
    }

    /// Whether it asks, reads, or is a top-level name that the code assigns. An interpreter without effects cannot run it.
    fn is_effect(&self, dependency: Dependency) -> bool {
        dependency == Dependency::Effect
            || matches!(dependency, Dependency::Global(id) if self.assigned(Name::Global(id)).is_some())
    }

    fn is_pure(&self, expr: &Expr) -> bool {
        !depends_through_calls(&self.program, expr, |dependency| self.is_effect(dependency))
    }

    /// Goes on if the condition is `wanted`, and jumps to `otherwise` if not.
    pub fn condition(&mut self, code: &mut Emitter, expr: &Expr, wanted: bool, otherwise: Block) -> Emit<()> {
        match (&expr.kind, wanted) {
            (ExprKind::Not(operand), _) => self.condition(code, operand, !wanted, otherwise)?,
            (ExprKind::And(left, right), true) | (ExprKind::Or(left, right), false) => {
                self.condition(code, left, wanted, otherwise)?;
                self.condition(code, right, wanted, otherwise)?;
            }
            (ExprKind::Compare(first, links), true) => {
                let mut left = (self.expr(code, first)?, &first.ty);
                for (op, operand) in links {
                    let (holds, right) = self.link(code, (&left.0, left.1), *op, operand)?;
                    code.require(holds, true, otherwise);
                    left = (right, &operand.ty);
                }
            }
            (ExprKind::And(..) | ExprKind::Or(..) | ExprKind::Compare(..), _) => {
                let met = code.block();
                self.condition(code, expr, !wanted, met)?;
                code.jump_then(otherwise, met);
            }
            _ => self.int(code, expr).map(|truth| code.require(truth, wanted, otherwise))?,
        }
        Ok(())
    }

    /// One link of a chain: whether it holds, and its right side.
    fn link(&mut self, code: &mut Emitter, left: (&Val, &Type), op: CompareOp, right: &Expr) -> Emit<(Int, Val)> {
        let right = if has_words(left.1) { self.expr(code, right) } else { Err(NO_WORDS) }?;
        Ok((compare(code, left.0, op, &right, left.1)?, right))
    }

    fn choice(&mut self, code: &mut Emitter, [condition, yes, no]: [&Expr; 3], ty: &Type) -> Emit<Val> {
        let truth = self.int(code, condition)?;
        if let Some(known) = truth.known() {
            return self.expr(code, if known != 0 { yes } else { no });
        } else if is_harmless(yes) && is_harmless(no) {
            let (yes, no) = (self.int(code, yes)?, self.int(code, no)?);
            return Ok(Val::Int(code.select(truth, yes, no)));
        }
        let result: Vec<_> = (0..code.masks.width(ty)).map(|_| code.variable(0)).collect();
        let ([otherwise, done], mut ints) = (code.blocks(), Interval::EMPTY);
        code.require(truth, true, otherwise);
        for (branch, next) in [(yes, otherwise), (no, done)] {
            let val = self.expr(code, branch)?;
            ints = ints.hull(val.ints());
            val.words(code)?.into_iter().zip(&result).for_each(|(word, &variable)| code.set(variable, word));
            code.jump_then(done, next);
        }
        let words: Vec<_> = result.iter().map(|&variable| code.get(variable)).collect();
        Ok(Val::take(code, &mut &words[..], ty, ints))
    }

    /// Has `write` write each branch of an `if`.
    pub fn either(
        &mut self,
        code: &mut Emitter,
        [condition, yes, no]: [&Expr; 3],
        write: &mut dyn FnMut(&mut Self, &mut Emitter, &Expr) -> Emit<()>,
    ) -> Emit<()> {
        let [otherwise, done] = code.blocks();
        self.condition(code, condition, true, otherwise)?;
        [(yes, otherwise), (no, done)]
            .into_iter()
            .try_for_each(|(branch, next)| write(self, code, branch).map(|()| code.jump_then(done, next)))
    }
}
