//! Evaluates a condition once, keeping what shows why it is false.

use super::Interpreter;
use crate::error::Result;
use crate::ir::{Builtin, CompareOp, Comprehension, Expr, ExprKind};
use crate::source::Span;
use crate::value::Value;

/// Why a condition is false.
pub struct Refutation {
    /// The innermost condition that failed.
    pub span: Span,
    /// The counterexample to each `all` around it.
    pub bindings: Vec<(String, Value)>,
    /// The sides of a failed comparison.
    pub sides: Vec<(Span, Value)>,
}

impl Interpreter<'_> {
    /// None if the condition holds.
    pub fn refute(&mut self, condition: &Expr) -> Result<Option<Refutation>> {
        let plainly = || Refutation { span: condition.span, bindings: Vec::new(), sides: Vec::new() };
        match &condition.kind {
            ExprKind::And(left, right) => {
                self.refute(left)?.map_or_else(|| self.refute(right), |found| Ok(Some(found)))
            }
            ExprKind::Compare(first, links) => {
                Ok(self.failed_link(first, links)?.map(|sides| Refutation { sides, ..plainly() }))
            }
            _ if let Some(fold) = bare_fold(condition, Builtin::All) => {
                self.counterexample(fold, |this| this.refute(&fold.2.item))
            }
            ExprKind::Not(operand) if let Some(fold) = bare_fold(operand, Builtin::Any) => {
                self.counterexample(fold, |this| Ok(this.truth(&fold.2.item)?.then(plainly)))
            }
            _ => Ok((!self.truth(condition)?).then(plainly)),
        }
    }

    fn counterexample(
        &mut self,
        fold: (Builtin, &Expr, &Comprehension),
        mut refute: impl FnMut(&mut Self) -> Result<Option<Refutation>>,
    ) -> Result<Option<Refutation>> {
        let mut found = None;
        // Native code can say that there is none, but not which it is.
        self.each_or_compiled(fold, Some((fold.0 == Builtin::All).into()), |this| {
            found = refute(this)?;
            let Some(found) = &mut found else { return Ok(false) };
            let bound = fold.2.names.iter().map(|variable| (variable.name.clone(), this.slot(variable.slot).clone()));
            found.bindings.splice(..0, bound);
            Ok(true)
        })?;
        Ok(found)
    }

    fn failed_link(&mut self, first: &Expr, links: &[(CompareOp, Expr)]) -> Result<Option<Vec<(Span, Value)>>> {
        let mut left = (first.span, self.side(first)?);
        for (op, operand) in links {
            let right = (operand.span, self.side(operand)?);
            if !self.holds(*op, &left.1.1, &right.1.1)? {
                return Ok(Some(vec![(left.0, left.1.0), (right.0, right.1.0)]));
            }
            left = right;
        }
        Ok(None)
    }

    /// An operand as written, and as compared.
    fn side(&mut self, operand: &Expr) -> Result<(Value, Value)> {
        let ExprKind::Canonical(written) = &operand.kind else {
            return self.value(operand).map(|value| (value.clone(), value));
        };
        let value = self.value(written)?;
        let compared = self.canonical_value(&value, &written.ty)?;
        Ok((value, compared))
    }
}

fn bare_fold(expr: &Expr, wanted: Builtin) -> Option<(Builtin, &Expr, &Comprehension)> {
    match &expr.kind {
        ExprKind::Builtin(builtin, arguments) if *builtin == wanted => match &arguments[0].kind {
            ExprKind::Comprehension(inner) if inner.bare => Some((wanted, &arguments[0], inner)),
            _ => None,
        },
        _ => None,
    }
}
