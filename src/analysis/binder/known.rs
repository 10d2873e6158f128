//! What is the same in every position: some ints, and the lengths of some short lists.

use rustc_hash::FxHashMap;

use super::lists::{LONGEST_LIST, Lists};
use crate::analysis::symbolic::{Environment, Evaluator, MOST_NODES, Operation, Symbol};
use crate::builtins::ints::arithmetic;
use crate::ir::{Build, Builtin, Expr, ExprKind, FunctionId, Pattern, Program, Slot, Type};
use crate::value::Value;

/// `Other` is a collection of which nothing is known.
pub type Known = Symbol<Option<i64>, ()>;

/// What is known of the names that a rule's last binder sees.
pub struct Scope<'a> {
    pub program: &'a Program,
    pub globals: &'a [Value],
    pub params: Vec<Known>,
    /// The places of the `param`s that moves change.
    pub moving_params: &'a [usize],
    pub slots: FxHashMap<Slot, Known>,
}

impl Known {
    pub fn any(ty: &Type) -> Known {
        match ty {
            Type::Int | Type::Bool | Type::Outcome => Symbol::Scalar(None),
            Type::Tuple(members) => Symbol::Items(members.iter().map(Known::any).collect()),
            _ => Symbol::Other(()),
        }
    }

    pub fn of(value: &Value) -> Known {
        match value {
            Value::Int(number) => Symbol::Scalar(Some(*number)),
            Value::Bool(truth) => Symbol::Scalar(Some((*truth).into())),
            Value::Outcome(outcome) => Symbol::Scalar(Some(*outcome as i64)),
            Value::Tuple(_) | Value::List(_) | Value::Range(_) | Value::Set(_) => {
                Known::list(value.items().map(|item| Known::of(&item)))
            }
            _ => Symbol::Other(()),
        }
    }

    pub fn list(items: impl Iterator<Item = Known>) -> Known {
        let items: Vec<_> = items.take(LONGEST_LIST + 1).collect();
        if items.len() > LONGEST_LIST { Symbol::Other(()) } else { Symbol::Items(items) }
    }

    pub fn int(&self) -> Option<i64> {
        if let Symbol::Scalar(int) = self { *int } else { None }
    }
}

/// Works out what is known of expressions, in one frame.
pub(super) struct Folder<'a> {
    scope: &'a Scope<'a>,
    pub environment: Environment<Known>,
}

impl<'a> Folder<'a> {
    pub fn new(scope: &'a Scope, slots: FxHashMap<Slot, Known>) -> Self {
        Folder { scope, environment: Environment::new(slots, MOST_NODES) }
    }

    pub fn known(&self, expr: &Expr) -> Known {
        Folder::new(self.scope, self.environment.names.clone()).symbol(expr).unwrap_or_else(|| Known::any(&expr.ty))
    }

    fn fold(&mut self, expr: &Expr) -> Option<Known> {
        match &expr.kind {
            ExprKind::Constant(value) => Some(Known::of(value)),
            ExprKind::Global(id) => Some(Known::of(&self.scope.globals[*id])),
            ExprKind::Param(index) => Some(self.scope.params[*index].clone()),
            ExprKind::Lazy { slot, .. } => self.environment.names.get(slot).cloned(),
            ExprKind::Range(bounds) => {
                let (first, end) = (self.known_int(&bounds.start)?, self.known_int(bounds.end.as_ref()?)?);
                Some(Known::list((first..=end.checked_sub((!bounds.inclusive).into())?).map(|int| self.number(int))))
            }
            ExprKind::Builtin(Builtin::Sort, list) if let Type::List(item) = &expr.ty => {
                Some(Symbol::Items(vec![Known::any(item); self.items(&list[0])?.len()]))
            }
            _ => self.unfold_lists(expr),
        }
    }
}

impl Lists for Folder<'_> {
    fn decide(&mut self, condition: &Expr) -> Option<bool> {
        self.known_int(condition).map(|truth| truth != 0)
    }

    fn number(&mut self, number: i64) -> Known {
        Symbol::Scalar(Some(number))
    }

    fn known_int(&mut self, expr: &Expr) -> Option<i64> {
        self.scalar(expr)?
    }
}

impl Evaluator for Folder<'_> {
    type Scalar = Option<i64>;
    type Other = ();

    fn environment(&mut self) -> &mut Environment<Known> {
        &mut self.environment
    }

    fn evaluate(&mut self, expr: &Expr) -> Option<Known> {
        self.fold(expr).filter(|known| !matches!(known, Symbol::Other(()))).or_else(|| Some(Known::any(&expr.ty)))
    }

    fn apply(&mut self, operation: Operation, operands: &[Option<i64>]) -> Option<Option<i64>> {
        Some(Some(match (operation, operands) {
            (Operation::Int(number), _) => number,
            (Operation::Arithmetic(op), &[Some(a), Some(b)]) => arithmetic(op, a, b).ok()?,
            (Operation::Compare(op), &[Some(a), Some(b)]) => op.holds(a, b).into(),
            (Operation::Not, &[Some(truth)]) => 1 - truth,
            (Operation::And | Operation::Builtin(Builtin::Min), &[Some(a), Some(b)]) => a.min(b),
            (Operation::Or | Operation::Builtin(Builtin::Max), &[Some(a), Some(b)]) => a.max(b),
            (Operation::And, [Some(0), _] | [_, Some(0)]) => 0,
            (Operation::Or, [Some(1), _] | [_, Some(1)]) => 1,
            _ => return Some(None),
        }))
    }

    fn call<T>(
        &mut self,
        id: FunctionId,
        arguments: &[Expr],
        follow: impl FnOnce(&mut Self, &Expr) -> Option<T>,
    ) -> Option<T> {
        let (arguments, function) = (self.symbols(arguments)?, &self.scope.program.functions[id]);
        self.in_frame(arguments, |this| follow(this, &function.body))
    }

    fn build(&mut self, _: &Build, _: Vec<Known>) -> Option<Known> {
        None
    }

    /// Nothing is known of the names that a pattern cannot take from the symbol.
    fn bind(&mut self, pattern: &Pattern, known: Known) -> Option<()> {
        self.environment.forget(pattern);
        self.destructure(pattern, known).or(Some(()))
    }
}
