//! Patterns, collections' items, and the clauses of rules and comprehensions.

use super::{Construct, MOST_CASES, Symbolic, Translator};
use crate::error::Result;
use crate::eval::Rules;
use crate::ir::{Clause, CompareOp, Comprehension, Expr, Pattern, Type};
use crate::proof::automata::{Point, Set, Sets, Term, Track};
use crate::value::Value;

/// The longest constant collection that is gone through item by item.
const MOST_ITEMS: u64 = 1 << 12;

/// How the items of a range, or of a set of ints, are gone through.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Loops {
    /// All at once, on a track, as the loops of a rule or of a family.
    Outermost,
    /// All at once, within an expression.
    Inner,
    /// One by one.
    Unrolled,
}

#[derive(Clone)]
pub struct Binder {
    pub value: Symbolic,
    pub ty: Type,
    /// It rises from each of the loop's items to the next: a track, or else a constant.
    pub order: Term,
    pub(super) is_outermost: bool,
}

impl Binder {
    pub fn tracks(binders: &[Binder]) -> Vec<Track> {
        binders.iter().filter_map(|binder| binder.order.as_track()).collect()
    }

    pub fn values(binders: &[Binder], sets: &Sets, rules: &Rules, point: &Point) -> Result<Vec<Value>> {
        binders.iter().map(|binder| binder.value.at(&binder.ty, sets, rules, point)).collect()
    }
}

type Then<'b, 'a> = &'b mut dyn FnMut(&mut Translator<'a>) -> Result<Symbolic>;

impl<'a> Translator<'a> {
    /// The items of a stored list, set or tuple, or of a short constant range, each with where it is there.
    pub(super) fn items(&self, value: &Symbolic) -> Option<Vec<(Set, Symbolic)>> {
        let present = |item| (self.sets.truth(true), item);
        match value {
            Symbolic::Items(items) => Some(items.to_vec()),
            Symbolic::Known(items @ (Value::List(_) | Value::Set(_) | Value::Tuple(_)))
                if items.len() <= MOST_ITEMS =>
            {
                Some(items.items().map(|item| present(Symbolic::of(self.sets, item))).collect())
            }
            Symbolic::Range(first, last) => {
                let (first, last) = (first.as_constant()?, last.as_ref()?.as_constant()?);
                let numbers = (first..=last).map(|number| present(Symbolic::Int(self.sets.number(number))));
                (last - first < i128::from(MOST_ITEMS)).then(|| numbers.collect())
            }
            _ => None,
        }
    }

    /// The items, if each is always there.
    pub(super) fn whole_items(&self, value: &Symbolic) -> Option<Vec<Symbolic>> {
        self.items(value)?.into_iter().map(|(present, item)| present.is_everything().then_some(item)).collect()
    }

    /// Runs `rest` with the pattern's names bound.
    pub(super) fn bind(&mut self, pattern: &Pattern, value: Symbolic, rest: Then<'_, 'a>) -> Result<Symbolic> {
        match pattern {
            Pattern::Local(slot) => self.frame[*slot] = value,
            Pattern::Global(_) | Pattern::Ignore => {}
            Pattern::Tuple(members) | Pattern::List(members, _) => {
                return self.each_case(value, &mut |this, value| match (this.whole_items(&value), pattern) {
                    (Some(items), _) if items.len() == members.len() => this.bind_all(members, &items, rest),
                    (Some(_), Pattern::List(_, span)) => this.fault(&this.sets.truth(true), *span, None),
                    (_, Pattern::List(_, span)) => this.give_up("a pattern for a list whose length varies", *span),
                    _ => unreachable!("a tuple has all its members"),
                });
            }
        }
        rest(self)
    }

    fn bind_all(&mut self, patterns: &[Pattern], values: &[Symbolic], rest: Then<'_, 'a>) -> Result<Symbolic> {
        let Some((first, others)) = patterns.split_first() else { return rest(self) };
        self.bind(first, values[0].clone(), &mut |this| this.bind_all(others, &values[1..], rest))
    }

    /// Runs `body` for the bindings that pass the guards. Within it, the path says which those are.
    pub fn each_binding(
        &mut self,
        clauses: &[Clause],
        loops: Loops,
        body: &mut dyn FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let Some((clause, others)) = clauses.split_first() else { return body(self) };
        let mut rest = |this: &mut Self| this.each_binding(others, loops, body).map(|()| Symbolic::nothing());
        match (clause, self.value(clause.expr())?) {
            (Clause::If(_), holds) => self.branch(vec![(holds.set(self.sets), ())], &mut |this, ()| rest(this)),
            (Clause::Let(pattern, _), value) => self.bind(pattern, value, &mut rest),
            (Clause::For(pattern, source), items) => self.each_case(items, &mut |this, items| {
                this.each_item(items, source, loops, &mut |this, binder| {
                    this.binders.push(binder.clone());
                    let result = this.bind(pattern, binder.value, &mut rest);
                    this.binders.pop();
                    result
                })
            }),
        }
        .map(drop)
    }

    fn each_item(
        &mut self,
        items: Symbolic,
        source: &Expr,
        loops: Loops,
        body: super::Body<'_, 'a, Binder>,
    ) -> Result<Symbolic> {
        let (sets, ty) = (self.sets, source.ty.item().expect("a loop goes through a collection"));
        let binder = |value, order| Binder { value, ty: ty.clone(), order, is_outermost: loops == Loops::Outermost };
        let at = Construct("this loop", source.span);
        let listed = self.items(&items);
        let is_set = matches!((&source.ty, &items), (Type::Set(_), Symbolic::Items(_)));
        let cases = match (&items, listed) {
            (Symbolic::Range(first, last), listed) if listed.is_none() || loops != Loops::Unrolled => {
                let (track, number) = self.counter(first)?;
                vec![(self.between(&number, first, last)?, binder(Symbolic::Int(number), track))]
            }
            (_, Some(items)) if ty == Type::Int && is_set && !items.is_empty() => {
                let terms = items.iter().map(|item| item.1.clone().term(sets)).collect::<Result<Vec<_>>>()?;
                let mut least = sets.number(0);
                for (term, (present, _)) in terms.iter().zip(&items).filter(|item| !item.0.is_natural()) {
                    least = sets.choose(present, &sets.min(&least, term)?, &least)?;
                }
                let (track, number) = self.counter(&least)?;
                let equal = |(term, item): (&Term, &(Set, Symbolic))| {
                    sets.and(&item.0, &sets.compare(&number, CompareOp::Equal, term)?)
                };
                vec![(sets.any(terms.iter().zip(&items).map(equal))?, binder(Symbolic::Int(number), track))]
            }
            (_, Some(items)) if !is_set => {
                let numbered = items.into_iter().zip(0..);
                numbered.map(|((present, item), place)| (present, binder(item, sets.number(place)))).collect()
            }
            (Symbolic::Known(items), _) if items.len() > MOST_ITEMS => return self.give_up("so long a loop", at.1),
            _ => {
                return self.each_value(items, &source.ty, at, &mut |this, items| {
                    let items = Symbolic::Known(Value::list(items.items().collect()));
                    this.each_item(items, source, loops, body)
                });
            }
        };
        for (present, own) in cases.into_iter().filter(|case| !case.0.is_empty()) {
            self.given(&present, |this| match (&own.value, own.order.as_track()) {
                (Symbolic::Int(number), Some(track)) if loops == Loops::Unrolled => {
                    let numbers = this.values(number)?;
                    if numbers.len() > MOST_CASES {
                        return this.give_up("a list whose length has no small bound", at.1);
                    }
                    // Each item's own condition takes the place of the track's.
                    this.path.pop();
                    for item in numbers.into_iter().map(|item| sets.number(item)) {
                        let here = sets.and(&present, &sets.compare(number, CompareOp::Equal, &item)?)?;
                        let own = binder(Symbolic::Int(item.clone()), item);
                        this.given(&sets.exists(&[track], &here)?, |this| body(this, own))?;
                    }
                    this.path.push((present.clone(), None));
                    Ok(Symbolic::nothing())
                }
                _ => body(this, own.clone()),
            })?;
        }
        Ok(Symbolic::nothing())
    }

    /// A fresh track, and a number that rises with it and takes every value from `least` on.
    fn counter(&self, least: &Term) -> Result<(Term, Term)> {
        let track = self.sets.track(self.sets.fresh_track());
        let number = if least.is_natural() { track.clone() } else { self.sets.add(least, &track)? };
        Ok((track, number))
    }

    /// The conditions that were added to the path since it had this length.
    fn path_since(&self, length: usize) -> Result<Set> {
        self.path[length..].iter().try_fold(self.sets.truth(true), |all, own| self.sets.and(&all, &own.0))
    }

    pub(super) fn comprehension(&mut self, inner: &Comprehension) -> Result<Symbolic> {
        let (length, mut items) = (self.path.len(), Vec::new());
        self.each_binding(&inner.clauses, Loops::Unrolled, &mut |this| {
            items.push((this.path_since(length)?, this.value(&inner.item)?));
            Ok(())
        })?;
        Ok(Symbolic::Items(items.into()))
    }

    /// Where some item of a comprehension of bools is `wanted`.
    pub(super) fn has_item(&mut self, inner: &Comprehension, wanted: bool) -> Result<Set> {
        let (sets, length, outer, mut found) = (self.sets, self.path.len(), self.binders.len(), Vec::new());
        self.each_binding(&inner.clauses, Loops::Inner, &mut |this| {
            let here =
                sets.and(&this.path_since(length)?, &sets.labelled(&this.truth(&inner.item)?, wanted.into())?)?;
            found.push(sets.exists(&Binder::tracks(&this.binders[outer..]), &here));
            Ok(())
        })?;
        sets.any(found)
    }
}
