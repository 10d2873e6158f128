//! Follows short lists item by item, where their lengths and the places in them are the same in every position.

use crate::analysis::symbolic::{Evaluator, Symbol, SymbolOf};
use crate::ir::{Builtin, Clause, CollectionOp, Expr, ExprKind, Type};

pub const LONGEST_LIST: usize = 8;

pub trait Lists: Evaluator {
    /// Which way the evaluation goes at this condition.
    fn decide(&mut self, condition: &Expr) -> Option<bool>;

    fn number(&mut self, number: i64) -> SymbolOf<Self>;

    /// The int, if it is the same in every position.
    fn known_int(&mut self, expr: &Expr) -> Option<i64>;

    fn place(&mut self, expr: &Expr) -> Option<usize> {
        self.known_int(expr)?.try_into().ok()
    }

    /// As `unfold`, and with `if`s and lists.
    fn unfold_lists(&mut self, expr: &Expr) -> Option<SymbolOf<Self>> {
        let items = match (&expr.kind, &expr.ty) {
            (ExprKind::If(condition, yes, no), _) => {
                return self.decide(condition).and_then(|choice| self.symbol(if choice { yes } else { no }));
            }
            (ExprKind::Index(list, index), _) => return self.items(list)?.into_iter().nth(self.place(index)?),
            (ExprKind::Builtin(Builtin::Len, list), _) => {
                return self.items(&list[0]).map(|items| self.number(items.len() as i64));
            }
            (ExprKind::Comprehension(inner), Type::List(_)) => {
                let mut items = Vec::new();
                self.push_items(&inner.clauses, &inner.item, &mut items).map(|()| items)?
            }
            (ExprKind::Combine(CollectionOp::Concatenate, left, right), Type::List(_)) => {
                [self.items(left)?, self.items(right)?].concat()
            }
            (ExprKind::Slice(list, bounds), Type::List(_)) => {
                let (items, start) = (self.items(list)?, self.known_int(&bounds.start)?);
                let end = match &bounds.end {
                    Some(end) => self.known_int(end)?.checked_add(bounds.inclusive.into())?,
                    None => items.len() as i64,
                };
                if start >= end { Vec::new() } else { items.get(start.try_into().ok()?..end as usize)?.to_vec() }
            }
            (ExprKind::Builtin(Builtin::Replace, arguments), Type::List(_)) => {
                let (mut items, place) = (self.items(&arguments[0])?, self.place(&arguments[1])?);
                *items.get_mut(place)? = self.symbol(&arguments[2])?;
                items
            }
            (ExprKind::Builtin(Builtin::Reverse, list), Type::List(_)) => {
                self.items(&list[0])?.into_iter().rev().collect()
            }
            (ExprKind::Builtin(Builtin::Enumerate, list), _) => {
                (0..).zip(self.items(&list[0])?).map(|(at, item)| Symbol::Items(vec![self.number(at), item])).collect()
            }
            (ExprKind::Builtin(Builtin::Zip, lists), _) => {
                let lists = lists.iter().map(|list| self.items(list)).collect::<Option<Vec<_>>>()?;
                let tuple = |at| lists.iter().map(|items| items.get(at).cloned()).collect::<Option<_>>();
                (0..).map_while(tuple).map(Symbol::Items).collect()
            }
            _ => return self.unfold(expr),
        };
        (items.len() <= LONGEST_LIST).then_some(Symbol::Items(items))
    }

    fn push_items(&mut self, clauses: &[Clause], item: &Expr, items: &mut Vec<SymbolOf<Self>>) -> Option<()> {
        match clauses {
            [] => (items.len() < LONGEST_LIST).then(|| self.symbol(item))?.map(|symbol| items.push(symbol)),
            [Clause::For(pattern, source), rest @ ..] => self
                .items(source)?
                .into_iter()
                .try_for_each(|symbol| self.bind(pattern, symbol).and_then(|()| self.push_items(rest, item, items))),
            [Clause::Let(pattern, value), rest @ ..] => {
                self.define(pattern, value).and_then(|()| self.push_items(rest, item, items))
            }
            [Clause::If(condition), rest @ ..] => {
                if self.decide(condition)? {
                    self.push_items(rest, item, items)
                } else {
                    Some(())
                }
            }
        }
    }
}
