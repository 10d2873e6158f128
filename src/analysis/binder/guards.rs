//! Writes a rule's guards as steps of arithmetic on its last binder, with no branch among them.

use super::known::Scope;
use super::steps::{self, Id, Recorder};
use crate::analysis::symbolic::{Environment, Evaluator, MOST_NODES, Operation, Symbol};
use crate::ir::{Build, Builtin, Clause, CompareOp, Expr, ExprKind, FunctionId, IntOp, Pattern, Slot, Type};

/// An operation on the results of earlier steps. A bool is 0 or 1.
#[derive(Clone, Copy, PartialEq)]
pub enum Step {
    Binder,
    Input(usize),
    Arithmetic(IntOp, usize, usize),
    Less(usize, usize),
    Equal(usize, usize),
    Min(usize, usize),
    Max(usize, usize),
    Gcd(usize, usize),
    Popcount(usize),
    Select(usize, usize, usize),
}

pub struct Guards {
    /// They compute the inputs.
    pub before: Vec<steps::Step>,
    /// The first is the binder, and the last says whether a value passes.
    pub steps: Vec<Step>,
    pub inputs: Vec<Id>,
}

/// Of clauses that are guards and `let`s. None unless one of them depends on the binder, and all can be such steps.
pub fn read(scope: &Scope, binder: Slot, clauses: &[&Clause]) -> Option<Guards> {
    let environment = Environment::new([(binder, Symbol::Scalar(0))], MOST_NODES);
    clauses.iter().find(|clause| environment.varies(clause.expr()))?;
    let (mut reader, mut all) =
        (Reader { before: Recorder::new(scope), environment, steps: vec![Step::Binder], inputs: Vec::new() }, None);
    for clause in clauses {
        match clause {
            Clause::Let(pattern, value) => reader.define(pattern, value)?,
            _ => all = Some(reader.scalar(clause.expr()).and_then(|own| reader.conjoin(all, own))?),
        }
    }
    let (Reader { before, mut steps, inputs, .. }, all) = (reader, all?);
    steps.extend((all + 1 < steps.len()).then_some(Step::Max(all, all)));
    Some(Guards { before: before.steps, steps, inputs })
}

/// It knows each step by its place.
struct Reader<'a> {
    before: Recorder<'a>,
    environment: Environment<Symbol<usize, ()>>,
    steps: Vec<Step>,
    inputs: Vec<Id>,
}

/// The item is added if it is new.
fn place_in<T: PartialEq>(items: &mut Vec<T>, item: T) -> usize {
    items.iter().position(|known| *known == item).unwrap_or_else(|| {
        items.push(item);
        items.len() - 1
    })
}

impl Reader<'_> {
    fn push(&mut self, step: Step) -> usize {
        place_in(&mut self.steps, step)
    }

    fn input(&mut self, int: Id) -> usize {
        let place = place_in(&mut self.inputs, int);
        self.push(Step::Input(place))
    }

    /// A value that does not depend on the binder, and takes no loop or call.
    fn operand(&mut self, expr: &Expr) -> Option<Id> {
        let mut is_quick = true;
        expr.walk(&mut |inner| {
            is_quick &= !matches!(inner.kind, ExprKind::Call(..) | ExprKind::Comprehension(_) | ExprKind::Combine(..))
                && (!matches!(inner.kind, ExprKind::Builtin(..)) || inner.ty == Type::Int)
        });
        is_quick.then(|| self.before.value(expr))
    }
}

impl Evaluator for Reader<'_> {
    type Scalar = usize;
    type Other = ();

    fn environment(&mut self) -> &mut Environment<Symbol<usize, ()>> {
        &mut self.environment
    }

    fn evaluate(&mut self, expr: &Expr) -> Option<Symbol<usize, ()>> {
        let step = match &expr.kind {
            _ if !matches!(expr.ty, Type::Int | Type::Bool) => return None,
            _ if !self.environment.varies(expr) => {
                return self.operand(expr).map(|int| Symbol::Scalar(self.input(int)));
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
            (Operation::Int(number), _) => return Some(self.before.constant(number)).map(|int| self.input(int)),
            (Operation::Arithmetic(op), &[a, b]) if op != IntOp::Power => Step::Arithmetic(op, a, b),
            (Operation::And, &[a, b]) => Step::Arithmetic(IntOp::And, a, b),
            (Operation::Or, &[a, b]) => Step::Arithmetic(IntOp::Or, a, b),
            (Operation::Not, &[truth]) => Step::Equal(truth, self.apply(Operation::Int(0), &[])?),
            (Compare(Equal), &[a, b]) => Step::Equal(a, b),
            (Compare(Less), &[a, b]) | (Compare(Greater), &[b, a]) => Step::Less(a, b),
            (Compare(op @ (NotEqual | LessEqual | GreaterEqual)), _) => {
                return self
                    .apply(Compare(op.negation()), operands)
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
        let (arguments, function) = (self.symbols(arguments)?, &self.before.scope.program.functions[id]);
        self.before.push(steps::Step::Enter(id));
        let result = self.in_frame(arguments, |this| follow(this, &function.body));
        self.before.push(steps::Step::Leave);
        result
    }

    fn build(&mut self, _: &Build, _: Vec<Symbol<usize, ()>>) -> Option<Symbol<usize, ()>> {
        None
    }

    fn define(&mut self, pattern: &Pattern, value: &Expr) -> Option<()> {
        if self.environment.varies(value) {
            return self.symbol(value).and_then(|step| self.bind(pattern, step));
        }
        let value = self.operand(value)?;
        self.before.push(steps::Step::Bind(pattern.clone(), value));
        Some(())
    }
}
