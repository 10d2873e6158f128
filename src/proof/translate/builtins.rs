//! The built-in functions that a proof follows exactly. The others are left to the interpreter, case by case.

use std::rc::Rc;

use super::{Construct, Sum, Symbolic, Translator};
use crate::builtins;
use crate::error::Result;
use crate::ir::{Builtin, Expr, ExprKind, IntOp, Type};
use crate::proof::automata::{Numeration, Set, Term};
use crate::source::Span;
use crate::value::Play;

/// The longest list that is sorted by comparing its items.
const MOST_SORTED: usize = 5;

impl Translator<'_> {
    pub(super) fn builtin(&mut self, builtin: Builtin, arguments: &[Expr], call: &Expr) -> Result<Symbolic> {
        use Builtin::*;
        let (sets, span) = (self.sets, call.span);
        if let (All | Any, ExprKind::Comprehension(inner)) = (builtin, &arguments[0].kind) {
            return sets.labelled(&self.has_item(inner, builtin == Any)?, (builtin == Any).into()).map(Symbolic::Bool);
        }
        let operands = self.operands(arguments)?;
        let (first, ty) = operands[0].clone();
        let items = match operands.len() {
            1 => self.items(&first),
            _ => Some(operands.iter().map(|operand| (sets.truth(true), operand.0.clone())).collect()),
        };
        // A set's items may have repeats, and are in no order.
        let is_list = matches!(ty, Type::List(_));
        let term = match (builtin, items) {
            (Abs, _) => {
                let term = first.term(sets)?;
                sets.max(&term, &sets.scale(&term, -1)?)
            }
            (Int, _) if ty == Type::Bool => first.term(sets),
            (Min | Max, Some(items)) if call.ty == Type::Int => self.extreme(builtin, items, span),
            (Sum, Some(items)) if is_list && call.ty == Type::Position => return self.sum(&items, span),
            (Len, Some(items)) if is_list => {
                self.total(IntOp::Add, items.into_iter().map(|item| (item.0, Symbolic::Int(sets.number(1)))))
            }
            (Sum | Count, Some(items)) if is_list => self.total(IntOp::Add, items),
            (Xor, Some(items)) if is_list && sets.numeration == Numeration::Binary => self.total(IntOp::Xor, items),
            (All | Any, Some(items)) => {
                let wanted = (builtin == Any).into();
                let found =
                    |(present, item): (_, Symbolic)| sets.and(&present, &sets.labelled(&item.set(sets), wanted)?);
                return sets.labelled(&sets.any(items.into_iter().map(found))?, wanted).map(Symbolic::Bool);
            }
            (Set, Some(items)) if ty != Type::Str && !matches!(first, Symbolic::Known(_)) => {
                return Ok(Symbolic::Items(items.into()));
            }
            (Sort, _)
                if let (true, Some(items)) = (ty == Type::list(Type::Int), self.whole_items(&first))
                    && items.len() <= MOST_SORTED =>
            {
                return self.sorted(items);
            }
            (Misere | Normal, _) => {
                return self.each_sum(first, span, &mut |_, sum| {
                    let play = Play::of(builtin == Misere);
                    Ok(Symbolic::Position(Rc::new(self::Sum { parts: sum.parts.clone(), play })))
                });
            }
            _ => {
                return self.by_cases(&operands, Construct(&format!("`{}`", builtin.name()), span), |values| {
                    builtins::call(builtin, &values, &call.ty, sets.budget)
                });
            }
        };
        term.map(Symbolic::Int)
    }

    /// The sum or the XOR of the items that are there.
    fn total(&self, op: IntOp, items: impl IntoIterator<Item = (Set, Symbolic)>) -> Result<Term> {
        let sets = self.sets;
        items.into_iter().try_fold(sets.number(0), |total, (present, item)| {
            let item = sets.choose(&present, &item.term(sets)?, &sets.number(0))?;
            if op == IntOp::Add { sets.add(&total, &item) } else { sets.bitwise(op, &total, &item) }
        })
    }

    fn extreme(&mut self, builtin: Builtin, items: Vec<(Set, Symbolic)>, span: Span) -> Result<Term> {
        let sets = self.sets;
        let (mut has_item, mut best) = (sets.truth(false), Term::default());
        for (present, item) in items {
            let item = item.term(sets)?;
            let better = if builtin == Builtin::Min { sets.min(&best, &item)? } else { sets.max(&best, &item)? };
            best = sets.choose(&present, &sets.choose(&has_item, &better, &item)?, &best)?;
            has_item = sets.or(&has_item, &present)?;
        }
        self.fault(&sets.not(&has_item)?, span, None)?;
        Ok(best)
    }

    fn sorted(&self, items: Vec<Symbolic>) -> Result<Symbolic> {
        let sets = self.sets;
        let mut terms = items.into_iter().map(|item| item.term(sets)).collect::<Result<Vec<_>>>()?;
        for high in (1..terms.len()).flat_map(|last| (1..=last).rev()) {
            let (a, b) = (&terms[high - 1], &terms[high]);
            (terms[high - 1], terms[high]) = (sets.min(a, b)?, sets.max(a, b)?);
        }
        Ok(Symbolic::Items(terms.into_iter().map(|term| (sets.truth(true), Symbolic::Int(term))).collect()))
    }
}
