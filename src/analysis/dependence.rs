//! What the value of an expression depends on. It is constant wherever none of that changes.

use crate::ir::{Clause, Expr, ExprKind, FunctionId, GlobalId, Program, Slot};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dependency {
    /// A name that is bound outside the expression.
    Slot(Slot),
    /// A `let` of the game, by its index.
    Let(usize),
    Param(usize),
    /// It builds a part that carries the `param`s over.
    InheritedParams,
    Global(GlobalId),
    Function(FunctionId),
    /// It asks the solver, or reads input.
    Effect,
}

/// Whether something that the expression uses passes the test, which sees them in written order.
pub fn depends_on(expr: &Expr, mut test: impl FnMut(Dependency) -> bool) -> bool {
    let (mut bound, mut found) = (Vec::new(), false);
    expr.walk(&mut |inner| {
        let dependency = match &inner.kind {
            ExprKind::Local(slot) if !bound.contains(slot) => Dependency::Slot(*slot),
            ExprKind::Lazy { binding, .. } => Dependency::Let(*binding),
            ExprKind::Param(index) => Dependency::Param(*index),
            ExprKind::Build(build) | ExprKind::Heaps(build) if build.inherits => Dependency::InheritedParams,
            ExprKind::Global(id) => Dependency::Global(*id),
            ExprKind::Call(id, _) => Dependency::Function(*id),
            ExprKind::Query(..) | ExprKind::Input(_) => Dependency::Effect,
            ExprKind::Let(pattern, ..) => return bound.extend(pattern.slots()),
            ExprKind::Comprehension(inner) => {
                return bound.extend(inner.clauses.iter().flat_map(|clause| match clause {
                    Clause::For(pattern, _) | Clause::Let(pattern, _) => pattern.slots(),
                    Clause::If(_) => Vec::new(),
                }));
            }
            _ => return,
        };
        found = found || test(dependency);
    });
    found
}

/// As `depends_on`, with the top-level names and the effects of the functions that it comes to call.
pub fn depends_through_calls(program: &Program, expr: &Expr, test: impl Fn(Dependency) -> bool) -> bool {
    let (mut pending, mut functions) = (vec![expr], Vec::new());
    while let Some(body) = pending.pop() {
        let found = depends_on(body, |dependency| match dependency {
            Dependency::Function(id) if !functions.contains(&id) => {
                functions.push(id);
                pending.push(&program.functions[id].body);
                false
            }
            Dependency::Global(_) | Dependency::Effect => test(dependency),
            _ => std::ptr::eq(body, expr) && test(dependency),
        });
        if found {
            return true;
        }
    }
    false
}
