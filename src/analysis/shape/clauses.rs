//! Reads a rule's clauses as steps to run, and inequalities for what is left.

use super::reader::{HeapReader, Other, equals_one_of, targets};
use super::steps::{Counting, InFrame, Step};
use crate::analysis::symbolic::{Evaluator, Operation, Symbol};
use crate::analysis::term::Term;
use crate::analysis::{Condition, Interval, Linear, System, Unknown};
use crate::ir::{Builtin, Clause, CompareOp, Expr, ExprKind, Game, IntOp, Pattern, Program, Rule, Slot};

/// For each binding of the steps and each solution of a case's system, there is a move to that case's parts.
pub struct Reading {
    pub steps: Vec<Step>,
    pub slots: usize,
    pub cases: Vec<Case>,
    /// The least and the most that each binder can be.
    pub binders: Vec<[Term; 2]>,
    computed: Vec<Term>,
}

pub struct Case {
    pub system: System,
    /// The fields of the parts that the move leaves, in a row.
    pub fields: Vec<Linear>,
}

impl Reading {
    /// Reads a rule from one of its clauses on. Bit i of `listed` says that the i-th range is to be gone through, not
    /// solved for. Also gives the number of ranges that were met, whether or not the clauses were understood.
    pub fn of(
        program: &Program,
        game: &Game,
        unknowns: &[(Slot, Unknown)],
        (rule, first): (&Rule, usize),
        listed: u32,
    ) -> (Option<Reading>, u32) {
        let mut reader = HeapReader::new(program, game, unknowns);
        let mut binders = Binders { listed, ranges: 0, extremes: Vec::new(), holds: Vec::new() };
        let cases = binders.cases(&mut reader, &rule.clauses[first..], &rule.target);
        let HeapReader { steps, slots, computed, .. } = reader;
        (cases.map(|cases| Reading { steps, slots, cases, binders: binders.extremes, computed }), binders.ranges)
    }

    /// A size such that nothing overflows while no field and no constant is larger.
    pub fn safe_size(&self, negative_constants: bool) -> i64 {
        let is_safe = |&size: &i64| {
            let bounds = |term: &Term, binders: &[Interval]| {
                let of = |unknown| match unknown {
                    Unknown::Binder(index) => binders[index],
                    Unknown::Constant(_) if negative_constants => Interval::new(-size, size),
                    _ => Interval::new(0, size),
                };
                term.bounds(&of).narrowed()
            };
            let mut binders = Vec::new();
            for [first, last] in &self.binders {
                binders.push(Interval::new(bounds(first, &binders).0.first, bounds(last, &binders).0.last));
            }
            self.computed.iter().all(|term| bounds(term, &binders).1)
        };
        (0..63).map(|shift| i64::MAX >> shift).find(is_safe).unwrap_or(-1)
    }
}

/// The binders so far, and what the clauses require of them.
struct Binders {
    listed: u32,
    ranges: u32,
    extremes: Vec<[Term; 2]>,
    holds: Vec<Condition>,
}

type Item = Symbol<Term, Other>;

impl Binders {
    fn cases(&mut self, reader: &mut HeapReader, clauses: &[Clause], target: &Expr) -> Option<Vec<Case>> {
        self.clauses(reader, clauses)?;
        let mut cases = Vec::new();
        for (condition, fields) in targets(reader.symbol(target)?)? {
            let systems = Condition::all(self.holds.iter().cloned().chain([condition])).systems()?;
            cases.extend(systems.into_iter().map(|system| Case { system, fields: fields.clone() }));
        }
        (!reader.has_unchecked_root).then_some(cases)
    }

    fn clauses(&mut self, reader: &mut HeapReader, clauses: &[Clause]) -> Option<()> {
        clauses.iter().try_for_each(|clause| match clause {
            Clause::For(pattern, source) => {
                self.item(reader, reader.here(pattern), source).and_then(|item| reader.bind(pattern, item))
            }
            Clause::If(condition) => self.guard(reader, condition),
            Clause::Let(pattern, value) => reader.define(pattern, value),
        })
    }

    fn guard(&mut self, reader: &mut HeapReader, condition: &Expr) -> Option<()> {
        reader.nested(|reader| match &condition.kind {
            _ if reader.is_fixed(condition) => reader.step(Step::If(reader.here(condition))).map(drop),
            ExprKind::And(first, second) => self.guard(reader, first).and_then(|()| self.guard(reader, second)),
            ExprKind::Call(function, arguments) => {
                reader.call(*function, arguments, |reader, body| self.guard(reader, body))
            }
            // To be in a collection is to equal some item of it.
            ExprKind::Compare(member, links)
                if let [(CompareOp::In, collection)] = &links[..]
                    && !matches!(collection.kind, ExprKind::Range(_))
                    && reader.is_fixed(collection) =>
            {
                equals_one_of(&reader.scalar(member)?, &[reader.each_of(collection)?]).map(|is| self.holds.push(is))
            }
            _ => reader.condition(condition).map(|condition| self.holds.push(condition)),
        })
    }

    /// Any item of the source, which the pattern is to be bound to.
    fn item(&mut self, reader: &mut HeapReader, pattern: InFrame<Pattern>, source: &Expr) -> Option<Item> {
        let (game, is_fixed) = (reader.game, reader.is_fixed(source));
        reader.nested(|reader| match &source.kind {
            ExprKind::Range(bounds) => {
                let is_listed = self.listed.checked_shr(self.ranges).is_none_or(|bits| bits & 1 == 1);
                self.ranges += 1;
                let (first, end) = (reader.scalar(&bounds.start)?, reader.symbol(bounds.end.as_ref()?)?);
                let extra = -i64::from(!bounds.inclusive);
                if is_listed {
                    let first = first.linear().filter(|first| first.is_constant())?.clone();
                    return self.count(reader, pattern, None, first, (end, extra));
                }
                let last = reader.to_scalar(end)?.arithmetic(IntOp::Add, &extra.into())?;
                self.binder([first.clone(), last.clone()], |binder| {
                    Some(binder.at_least(&first)? & last.at_least(binder)?)
                })
            }
            ExprKind::Lazy { binding, .. }
                if let (Pattern::Local(_), value) = &game.lets[*binding]
                    && (!is_fixed || matches!(value.kind, ExprKind::Range(_))) =>
            {
                self.item(reader, pattern, value)
            }
            _ if is_fixed => reader.step(Step::For(pattern, reader.here(source))),
            ExprKind::Comprehension(inner) => {
                self.clauses(reader, &inner.clauses).and_then(|()| reader.value_for(pattern, &inner.item))
            }
            ExprKind::Call(function, arguments) => {
                reader.call(*function, arguments, |reader, body| self.item(reader, pattern, body))
            }
            ExprKind::Let(name, value, body) => {
                reader.define(name, value).and_then(|()| self.item(reader, pattern, body))
            }
            // Neither the order of the moves nor their repeats change a value.
            ExprKind::Builtin(Builtin::Set | Builtin::List | Builtin::Sort | Builtin::Reverse, arguments) => {
                self.item(reader, pattern, &arguments[0])
            }
            ExprKind::Builtin(sequence @ (Builtin::Primes | Builtin::Fibonacci), arguments) => {
                let last = reader.symbol(&arguments[0])?;
                self.count(reader, pattern, Some(*sequence), 1.into(), (last, 0))
            }
            _ => {
                let items = reader.operands(std::slice::from_ref(source))?;
                let (first, rest) = items.split_first()?;
                let extreme = |pick| {
                    rest.iter().try_fold(first.clone(), |a, b| Term::apply(Operation::Builtin(pick), &[a, b.clone()]))
                };
                self.binder([extreme(Builtin::Min)?, extreme(Builtin::Max)?], |binder| equals_one_of(binder, &items))
            }
        })
    }

    /// A new unknown that satisfies a condition.
    fn binder(&mut self, extremes: [Term; 2], holds: impl FnOnce(&Term) -> Option<Condition>) -> Option<Item> {
        let binder = Term::from(Unknown::Binder(self.extremes.len()));
        self.extremes.push(extremes);
        self.holds.push(holds(&binder)?);
        Some(Symbol::Scalar(binder))
    }

    /// Goes through the sequence from `first` to `end + extra`.
    fn count(
        &mut self,
        reader: &mut HeapReader,
        pattern: InFrame<Pattern>,
        sequence: Option<Builtin>,
        first: Linear,
        (end, extra): (Item, i64),
    ) -> Option<Item> {
        let (root, end, extra) = match end {
            Symbol::Scalar(end) => (None, end, extra),
            Symbol::Other(Other::Root(root, Term::Quotient(limit, divisor), added)) if !limit.is_constant() => {
                reader.has_unchecked_root = false;
                (Some(root), Term::Quotient(limit, divisor), extra + added)
            }
            _ => return None,
        };
        let rises = |limit: &Linear| {
            let is_heap = |term: &(Unknown, i64)| term.0 == Unknown::Field(0) && term.1 > 0;
            limit.terms.iter().all(|term| is_heap(term) || matches!(term.0, Unknown::Constant(_)))
        };
        let ceilings = end.ceilings().into_iter().filter(|ceiling| rises(ceiling.0));
        let (limit, divisor) = ceilings.max_by_key(|ceiling| ceiling.0.is_constant())?;
        let step =
            Step::Count(pattern, Box::new(Counting { sequence, first, limit: limit.clone(), divisor, root, extra }));
        if step.rises() && reader.steps.iter().any(Step::rises) {
            return None;
        }
        self.holds.push(end.at_least(&reader.new_constant().into())?);
        reader.step(step)
    }
}
