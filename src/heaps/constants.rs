//! Runs the steps of a rule, which give the constants of its inequalities.

use std::rc::Rc;

use smallvec::SmallVec;

use crate::analysis::shape::{Counting, InFrame, Step};
use crate::budget::Budget;
use crate::builtins;
use crate::error::{ErrorKind, Result};
use crate::eval::Interpreter;
use crate::ir::{Expr, Pattern, Type};
use crate::value::{Instance, IntRange, Value};

/// A rule with more bindings than this is left to the general search.
const MOST_BINDINGS: usize = 1 << 22;

/// Calls `visit` with the constants of each binding. Binders that rise with the heap give the items that `heaps` are
/// the first to have.
///
/// Gives false if a step fails or `visit` gives false. The general search then reports the fault, if it meets it.
pub fn each_binding(
    steps: &[Step],
    (interpreter, instance, budget): (&mut Interpreter, &Rc<Instance>, &Budget),
    heaps: IntRange,
    visit: &mut dyn FnMut(&[i64]) -> bool,
) -> Result<bool> {
    match (Runner { interpreter, instance, budget, heaps, constants: SmallVec::new(), bindings: 0 }).each(steps, visit)
    {
        Err(error) if error.kind() == ErrorKind::Interrupted => Err(error),
        Err(_) => budget.check().map(|()| false),
        understood => understood,
    }
}

struct Runner<'a, 'b> {
    interpreter: &'a mut Interpreter<'b>,
    instance: &'a Rc<Instance>,
    budget: &'a Budget,
    heaps: IntRange,
    constants: SmallVec<[i64; 8]>,
    bindings: usize,
}

impl Runner<'_, '_> {
    fn value(&mut self, code: &InFrame<Expr>) -> Result<Value> {
        self.interpreter.at(code.1).value(&code.0)
    }

    fn bind(&mut self, pattern: &InFrame<Pattern>, value: Value) -> Result<()> {
        self.interpreter.at(pattern.1).bind(&pattern.0, value)
    }

    fn each(&mut self, steps: &[Step], visit: &mut dyn FnMut(&[i64]) -> bool) -> Result<bool> {
        for (index, step) in steps.iter().enumerate() {
            match step {
                Step::For(pattern, source) => {
                    let items = self.value(source)?;
                    return self.each_item(pattern, &items, None, &steps[index + 1..], visit);
                }
                Step::Count(pattern, counting) => {
                    let Some(items) = self.counted(counting)? else { return Ok(false) };
                    return self.each_item(pattern, &items, Some(counting), &steps[index + 1..], visit);
                }
                Step::If(condition) if !self.value(condition)?.as_bool() => return Ok(true),
                Step::If(_) => {}
                Step::Let(pattern, code) => {
                    let value = self.value(code)?;
                    self.bind(pattern, value)?;
                }
                Step::Constant(InFrame(expr, base)) => {
                    let run = self.interpreter.at(*base);
                    self.constants.push(if matches!(expr.ty, Type::Bool) {
                        run.truth(expr)?.into()
                    } else {
                        run.int(expr)?
                    });
                }
                Step::Keeps(param, code) if self.value(code)? != self.instance.params[*param] => return Ok(false),
                Step::Keeps(..) => {}
            }
        }
        Ok(visit(&self.constants))
    }

    fn each_item(
        &mut self,
        pattern: &InFrame<Pattern>,
        items: &Value,
        counting: Option<&Counting>,
        rest: &[Step],
        visit: &mut dyn FnMut(&[i64]) -> bool,
    ) -> Result<bool> {
        self.bindings = self.bindings.saturating_add(usize::try_from(items.len()).unwrap_or(usize::MAX));
        if self.bindings > MOST_BINDINGS {
            return Ok(false);
        }
        let known = self.constants.len();
        for item in items.items() {
            self.budget.spend(4)?;
            self.constants.truncate(known);
            if let Some(counting) = counting {
                let Some(threshold) = counting.threshold(item.as_int()) else { return Ok(false) };
                self.constants.push(threshold);
            }
            self.bind(pattern, item)?;
            if !self.each(rest, visit)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn counted(&mut self, counting: &Counting) -> Result<Option<Value>> {
        let last = |heap| counting.last(heap, &self.constants);
        let (Ok(mut first), Some(_), Some(end)) =
            (i64::try_from(counting.first.constant_part(&self.constants)), last(0), last(self.heaps.last))
        else {
            return Ok(None);
        };
        if counting.rises() && self.heaps.first > 0 {
            let Some(next) = last(self.heaps.first - 1).and_then(|seen| seen.checked_add(1)) else { return Ok(None) };
            first = first.max(next);
        }
        let Some(sequence) = counting.sequence else {
            return Ok(Some(Value::range(IntRange { first, last: end })));
        };
        let all = builtins::call(sequence, &[Value::Int(end)], &Type::list(Type::Int), self.budget)?;
        Ok(Some(Value::list(all.items().filter(|item| item.as_int() >= first).collect())))
    }
}
