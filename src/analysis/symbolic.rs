//! Follows an expression whose names have no values, through `let`s, calls, tuples and lists that are written out, so
//! that its spelling does not matter. An [`Evaluator`] says what stands for an int, and what arithmetic makes of that.

use rustc_hash::FxHashMap;

use super::{Dependency, depends_on};
use crate::ir::{Build, Builtin, CompareOp, Expr, ExprKind, FunctionId, IntOp, Pattern, Slot, Type};
use crate::value::Value;

pub const MOST_NODES: usize = 5000;
const MOST_DEPTH: usize = 64;
const MOST_PARTS: usize = 64;

/// What stands for a value.
#[derive(Clone)]
pub enum Symbol<S, O> {
    /// An int or a bool.
    Scalar(S),
    /// The members of a tuple, the items of a list, or the terms of a sum of positions.
    Items(Vec<Self>),
    /// What only one evaluator knows of.
    Other(O),
}

pub type SymbolOf<E> = Symbol<<E as Evaluator>::Scalar, <E as Evaluator>::Other>;

/// What is done to scalars.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operation {
    Int(i64),
    Arithmetic(IntOp),
    Compare(CompareOp),
    Not,
    And,
    Or,
    /// `min` and `max` have two operands.
    Builtin(Builtin),
}

/// Where an evaluation stands.
pub struct Environment<T> {
    /// Of the current frame.
    pub names: FxHashMap<Slot, T>,
    nodes_left: usize,
    depth: usize,
}

impl<T> Environment<T> {
    /// For an evaluation that gives up after so many nodes.
    pub fn new(names: impl IntoIterator<Item = (Slot, T)>, nodes: usize) -> Self {
        Environment { names: names.into_iter().collect(), nodes_left: nodes, depth: 0 }
    }

    pub fn forget(&mut self, pattern: &Pattern) {
        pattern.slots().iter().for_each(|slot| drop(self.names.remove(slot)));
    }

    /// Whether the expression uses a name that has a symbol.
    pub fn varies(&self, expr: &Expr) -> bool {
        depends_on(expr, |on| matches!(on, Dependency::Slot(slot) if self.names.contains_key(&slot)))
    }
}

/// Every method gives None for what it cannot follow.
pub trait Evaluator: Sized {
    type Scalar: Clone;
    type Other: Clone;

    fn environment(&mut self) -> &mut Environment<SymbolOf<Self>>;

    /// Deals with the forms that this evaluator has its own way with, and leaves the others to `unfold`.
    fn evaluate(&mut self, expr: &Expr) -> Option<SymbolOf<Self>>;

    fn apply(&mut self, operation: Operation, operands: &[Self::Scalar]) -> Option<Self::Scalar>;

    /// Has `follow` follow the body of the function, as a rule through `in_frame`.
    fn call<T>(
        &mut self,
        function: FunctionId,
        arguments: &[Expr],
        follow: impl FnOnce(&mut Self, &Expr) -> Option<T>,
    ) -> Option<T>;

    /// One part of a position.
    fn build(&mut self, build: &Build, fields: Vec<SymbolOf<Self>>) -> Option<SymbolOf<Self>>;

    fn bind(&mut self, pattern: &Pattern, symbol: SymbolOf<Self>) -> Option<()> {
        self.destructure(pattern, symbol)
    }

    /// `let pattern = value`.
    fn define(&mut self, pattern: &Pattern, value: &Expr) -> Option<()> {
        self.symbol(value).and_then(|symbol| self.bind(pattern, symbol))
    }

    fn to_scalar(&mut self, symbol: SymbolOf<Self>) -> Option<Self::Scalar> {
        if let Symbol::Scalar(scalar) = symbol { Some(scalar) } else { None }
    }

    fn items(&mut self, expr: &Expr) -> Option<Vec<SymbolOf<Self>>> {
        if let Symbol::Items(items) = self.symbol(expr)? { Some(items) } else { None }
    }

    fn compare(&mut self, op: CompareOp, left: &SymbolOf<Self>, right: &SymbolOf<Self>) -> Option<Self::Scalar> {
        let operands = [self.to_scalar(left.clone())?, self.to_scalar(right.clone())?];
        self.apply(Operation::Compare(op), &operands)
    }

    // The methods below are the same for every evaluator.

    /// Runs `body` one level down, unless the rule is too deep or too long to follow.
    fn nested<T>(&mut self, body: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let environment = self.environment();
        environment.nodes_left = environment.nodes_left.checked_sub(1).filter(|_| environment.depth < MOST_DEPTH)?;
        environment.depth += 1;
        let result = body(self);
        self.environment().depth -= 1;
        result
    }

    /// Runs `body` in a new frame that starts with these arguments.
    fn in_frame<T>(&mut self, arguments: Vec<SymbolOf<Self>>, body: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let caller = std::mem::take(&mut self.environment().names);
        let bound = (0..).zip(arguments).try_for_each(|(slot, symbol)| self.bind(&Pattern::Local(slot), symbol));
        let result = bound.and_then(|()| body(self));
        self.environment().names = caller;
        result
    }

    fn destructure(&mut self, pattern: &Pattern, symbol: SymbolOf<Self>) -> Option<()> {
        match (pattern, symbol) {
            (Pattern::Local(slot), symbol) => drop(self.environment().names.insert(*slot, symbol)),
            (Pattern::Ignore, _) => {}
            (Pattern::Tuple(members) | Pattern::List(members, _), Symbol::Items(items))
                if members.len() == items.len() =>
            {
                members.iter().zip(items).try_for_each(|(member, item)| self.bind(member, item))?
            }
            _ => return None,
        }
        Some(())
    }

    fn symbol(&mut self, expr: &Expr) -> Option<SymbolOf<Self>> {
        self.nested(|this| this.evaluate(expr))
    }

    fn symbols(&mut self, exprs: &[Expr]) -> Option<Vec<SymbolOf<Self>>> {
        exprs.iter().map(|expr| self.symbol(expr)).collect()
    }

    fn scalar(&mut self, expr: &Expr) -> Option<Self::Scalar> {
        self.symbol(expr).and_then(|symbol| self.to_scalar(symbol))
    }

    /// Several ints, or one list of them.
    fn operands(&mut self, arguments: &[Expr]) -> Option<Vec<Self::Scalar>> {
        let symbols = if let [list] = arguments { self.items(list)? } else { self.symbols(arguments)? };
        symbols.into_iter().map(|symbol| self.to_scalar(symbol)).collect()
    }

    fn apply_to<'e>(
        &mut self,
        operation: Operation,
        operands: impl IntoIterator<Item = &'e Expr>,
    ) -> Option<Self::Scalar> {
        let operands: Vec<_> = operands.into_iter().map(|operand| self.scalar(operand)).collect::<Option<_>>()?;
        self.apply(operation, &operands)
    }

    fn conjoin(&mut self, earlier: Option<Self::Scalar>, truth: Self::Scalar) -> Option<Self::Scalar> {
        if let Some(earlier) = earlier { self.apply(Operation::And, &[earlier, truth]) } else { Some(truth) }
    }

    fn unfold(&mut self, expr: &Expr) -> Option<SymbolOf<Self>> {
        use ExprKind::*;
        match &expr.kind {
            Local(slot) => self.environment().names.get(slot).cloned(),
            Let(pattern, value, body) => self.define(pattern, value).and_then(|()| self.symbol(body)),
            Call(function, arguments) => self.call(*function, arguments, Self::symbol),
            Collection(items) if !matches!(expr.ty, Type::Set(_)) => self.symbols(items).map(Symbol::Items),
            Member(tuple, index) => self.items(tuple)?.into_iter().nth(*index),
            Constant(Value::Position(position)) if position.parts.is_empty() => sum(Vec::new()),
            Sum(terms) => sum(self.symbols(terms)?),
            Builtin(self::Builtin::Sum, terms) if expr.ty == Type::Position => match self.symbol(&terms[0])? {
                Symbol::Items(terms) => sum(terms),
                _ => None,
            },
            Build(build) => self.symbols(&build.fields).and_then(|fields| self.build(build, fields)),
            Heaps(build) if matches!(build.fields[0].ty, Type::List(_)) => {
                let heaps = self.items(&build.fields[0])?.into_iter();
                sum(heaps.map(|heap| self.build(build, vec![heap])).collect::<Option<_>>()?)
            }
            _ if matches!(expr.ty, Type::Int | Type::Bool) => self.unfold_scalar(expr).map(Symbol::Scalar),
            _ => None,
        }
    }

    fn unfold_scalar(&mut self, expr: &Expr) -> Option<Self::Scalar> {
        match &expr.kind {
            ExprKind::Int(number) => self.apply(Operation::Int(*number), &[]),
            ExprKind::Bool(truth) => self.apply(Operation::Int((*truth).into()), &[]),
            ExprKind::Arithmetic(op, a, b) => self.apply_to(Operation::Arithmetic(*op), [&**a, b]),
            ExprKind::Not(operand) => self.apply_to(Operation::Not, [&**operand]),
            ExprKind::And(a, b) => self.apply_to(Operation::And, [&**a, b]),
            ExprKind::Or(a, b) => self.apply_to(Operation::Or, [&**a, b]),
            ExprKind::Compare(first, links) => {
                let (mut left, mut all) = (self.symbol(first)?, None);
                for (op, operand) in links {
                    let right = self.symbol(operand)?;
                    let own = self.compare(*op, &left, &right)?;
                    (left, all) = (right, Some(self.conjoin(all, own)?));
                }
                all
            }
            ExprKind::Builtin(pick @ (Builtin::Min | Builtin::Max), arguments) => {
                let mut rivals = self.operands(arguments)?.into_iter();
                let first = rivals.next()?;
                rivals.try_fold(first, |best, rival| self.apply(Operation::Builtin(*pick), &[best, rival]))
            }
            ExprKind::Builtin(Builtin::Abs, arguments) => {
                let (int, zero) = (self.scalar(&arguments[0])?, self.apply(Operation::Int(0), &[])?);
                let negated = self.apply(Operation::Arithmetic(IntOp::Subtract), &[zero, int.clone()])?;
                self.apply(Operation::Builtin(Builtin::Max), &[int, negated])
            }
            ExprKind::Builtin(builtin, arguments) => self.apply_to(Operation::Builtin(*builtin), arguments),
            _ => None,
        }
    }
}

/// A sum of positions, with no sum among its terms.
pub fn sum<S, O>(positions: Vec<Symbol<S, O>>) -> Option<Symbol<S, O>> {
    let terms: Vec<_> = positions.into_iter().flat_map(Symbol::into_terms).collect();
    (terms.len() <= MOST_PARTS).then_some(Symbol::Items(terms))
}

impl<S, O> Symbol<S, O> {
    /// Of a position.
    pub fn into_terms(self) -> Vec<Self> {
        if let Symbol::Items(terms) = self { terms } else { vec![self] }
    }
}
