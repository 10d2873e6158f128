//! Runs expressions on all values of the tracks at once.
//!
//! What is linear is followed exactly. Anything else is split into cases, one for each value of its operands, and left
//! to the interpreter's own functions. Where the cases are too many, or one fails, a [`Fault`] says so, and the result
//! there means nothing.

mod builtins;
mod clauses;
mod expressions;
mod positions;
mod symbolic;

use std::rc::Rc;

pub use clauses::{Binder, Loops};
pub use symbolic::{Sum, Symbolic, SymbolicPart, number_at};

use super::automata::{Set, Sets, Term};
use super::coordinates::int;
use crate::error::{Error, ErrorKind, Result};
use crate::eval::Rules;
use crate::ir::{CompareOp, FunctionId, Program, Query, Slot, Type};
use crate::source::Span;
use crate::value::{IntRange, Value};

/// The most values of one int that each get a case.
const MOST_CASES: usize = 256;

/// Of an int that has more, the values up to this size get one. Often play reaches no others.
const SMALL: i128 = 16;

/// Where an expression has no value that a proof can use.
#[derive(Clone)]
pub struct Fault {
    pub set: Set,
    pub span: Span,
    /// What the proof cannot follow there. None if the expression itself fails.
    pub construct: Option<String>,
    /// The outermost loops' binders that have values by then.
    pub binders: Vec<Binder>,
}

impl Fault {
    /// Why nothing is proved, when the fault cannot be shown as an error.
    pub fn obstacle(&self) -> Error {
        let message = match &self.construct {
            Some(construct) => format!("a proof cannot follow {construct}"),
            None => "this may fail in a position that play can reach".to_owned(),
        };
        Error::limit(message).at(self.span)
    }
}

/// Answers a query about a position on a set. With the answer comes the set where there is none.
pub type Ask<'a> = &'a dyn Fn(Query, &Sum, &Set) -> Result<(Symbolic, Set)>;

pub struct Translator<'a> {
    pub sets: &'a Sets<'a>,
    pub rules: &'a Rules,
    pub faults: Vec<Fault>,
    /// Of the loops that are running, outermost first.
    pub binders: Vec<Binder>,
    /// Where play is known to come. A construct that cannot be followed there is an error at once.
    pub reached: Option<Set>,
    program: Rc<Program>,
    /// None in rules.
    ask: Option<Ask<'a>>,
    frame: Vec<Symbolic>,
    /// The part whose clause is running.
    part: Option<SymbolicPart>,
    /// The conditions under which this point is reached. Each comes with its conjunction with those before it, once
    /// that has been needed.
    path: Vec<(Set, Option<Set>)>,
    /// The functions that are running, and a None for each of a game's `let`s.
    calls: Vec<Option<FunctionId>>,
}

/// Names what is split into cases, for the message when they are too many.
#[derive(Clone, Copy)]
struct Construct<'a>(&'a str, Span);

type Body<'b, 'a, T> = &'b mut dyn FnMut(&mut Translator<'a>, T) -> Result<Symbolic>;

impl<'a> Translator<'a> {
    pub fn new(sets: &'a Sets<'a>, rules: &'a Rules, frame: &[Value], ask: Option<Ask<'a>>) -> Translator<'a> {
        let frame = frame.iter().map(|value| Symbolic::of(sets, value.clone())).collect();
        let (faults, binders, path, calls) = Default::default();
        Translator {
            sets,
            rules,
            faults,
            binders,
            reached: None,
            program: rules.world.program(),
            ask,
            frame,
            part: None,
            path,
            calls,
        }
    }

    pub fn variable(&self, slot: Slot) -> Symbolic {
        self.frame[slot].clone()
    }

    /// Gives the first slots these values.
    pub fn set_frame(&mut self, values: Vec<Symbolic>, slots: usize) {
        self.frame = values;
        self.frame.resize(slots, Symbolic::nothing());
    }

    /// Where this point is reached.
    pub fn path(&mut self) -> Result<Set> {
        let mut all = self.sets.truth(true);
        for (condition, known) in &mut self.path {
            all = match known {
                Some(known) => known.clone(),
                None => known.insert(self.sets.and(&all, condition)?).clone(),
            };
        }
        Ok(all)
    }

    /// Runs `body` for where the condition holds.
    pub fn given<T>(&mut self, condition: &Set, body: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.path.push((condition.clone(), None));
        let result = body(self);
        self.path.pop();
        result
    }

    /// Notes that there is no value where the condition holds.
    fn fault(&mut self, condition: &Set, span: Span, construct: Option<&str>) -> Result<Symbolic> {
        if !condition.is_empty() {
            let set = self.sets.and(&self.path()?, condition)?;
            let binders = self.binders.iter().filter(|binder| binder.is_outermost).cloned().collect();
            let fault = Fault { set, span, construct: construct.map(str::to_owned), binders };
            if let (Some(_), Some(reached)) = (construct, &self.reached)
                && !self.sets.and(&fault.set, reached)?.is_empty()
            {
                return Err(fault.obstacle());
            }
            self.faults.extend(Some(fault).filter(|fault| !fault.set.is_empty()));
        }
        Ok(Symbolic::nothing())
    }

    /// Notes that the proof cannot follow what is here.
    pub fn give_up(&mut self, construct: &str, span: Span) -> Result<Symbolic> {
        self.fault(&self.sets.truth(true), span, Some(construct))
    }

    /// A result of the interpreter.
    fn known(&mut self, result: Result<Value>, span: Span) -> Result<Symbolic> {
        match result {
            Ok(value) => Ok(Symbolic::of(self.sets, value)),
            Err(error) if error.is_overflow() => self.give_up("this on an int past 64 bits", span),
            Err(error) if error.kind() == ErrorKind::Program => self.fault(&self.sets.truth(true), span, None),
            Err(error) => Err(error),
        }
    }

    /// Runs `body` on each of some disjoint sets, and joins the results.
    fn branch<T>(&mut self, cases: Vec<(Set, T)>, body: Body<'_, 'a, T>) -> Result<Symbolic> {
        let mut results = Vec::new();
        for (set, case) in cases.into_iter().filter(|case| !case.0.is_empty()) {
            self.sets.budget.spend(64)?;
            results.push((set.clone(), self.given(&set, |this| body(this, case))?));
        }
        Symbolic::merged(self.sets, results)
    }

    fn either(&mut self, condition: &Set, body: Body<'_, 'a, bool>) -> Result<Symbolic> {
        self.branch(vec![(condition.clone(), true), (self.sets.not(condition)?, false)], body)
    }

    /// Runs `body` on each case of the value.
    fn each_case(&mut self, value: Symbolic, body: Body<'_, 'a, Symbolic>) -> Result<Symbolic> {
        if let Symbolic::Cases(cases) = value { self.branch(cases.to_vec(), body) } else { body(self, value) }
    }

    /// The values that the term has here. They are all its values unless they are more than `MOST_CASES`.
    fn values(&mut self, term: &Term) -> Result<Vec<i128>> {
        match term.as_constant() {
            Some(number) => Ok(vec![number]),
            None => self.sets.values(term, &self.path()?, MOST_CASES + 1),
        }
    }

    fn each_number(&mut self, term: &Term, construct: Construct, body: Body<'_, 'a, i128>) -> Result<Symbolic> {
        let (sets, mut values) = (self.sets, self.values(term)?);
        let is_all = values.len() <= MOST_CASES;
        values.retain(|value| is_all || value.abs() <= SMALL);
        if !is_all {
            let size = sets.max(term, &sets.scale(term, -1)?)?;
            let large = sets.compare(&size, CompareOp::Greater, &sets.number(SMALL))?;
            self.fault(&large, construct.1, Some(&format!("{} where it has many values", construct.0)))?;
        }
        let case = |value| Ok((sets.compare(term, CompareOp::Equal, &sets.number(value))?, value));
        self.branch(values.into_iter().map(case).collect::<Result<_>>()?, body)
    }

    /// Runs `body` on each value that this has.
    fn each_value(&mut self, value: Symbolic, ty: &Type, at: Construct, body: Body<'_, 'a, Value>) -> Result<Symbolic> {
        match value {
            Symbolic::Known(value) => body(self, value),
            Symbolic::Bool(set) => self.either(&set, &mut |this, truth| body(this, Value::Bool(truth))),
            Symbolic::Int(term) => self.each_number(&term, at, &mut |this, number| match int(number) {
                Ok(number) => body(this, Value::Int(number)),
                Err(error) => this.known(Err(error), at.1),
            }),
            Symbolic::Range(first, Some(last)) => {
                let ends = [first, last].map(|end| (Symbolic::Int(end), Type::Int));
                self.each_values(&ends, at, &mut |this, ends| {
                    body(this, Value::range(IntRange::new(ends[0].as_int(), ends[1].as_int(), true)))
                })
            }
            Symbolic::Items(items) if items.len() <= MOST_CASES => {
                let mut operands = Vec::new();
                for (place, (present, item)) in items.iter().enumerate() {
                    // An item that is not there stands as an unset value.
                    let absent = (self.sets.not(present)?, Symbolic::Known(Value::Unset));
                    let item = Symbolic::Cases(Rc::new([(present.clone(), item.clone()), absent]));
                    operands.push((item, symbolic::item_type(ty, place)));
                }
                self.each_values(&operands, at, &mut |this, mut values| {
                    values.retain(|value| !matches!(value, Value::Unset));
                    body(this, symbolic::collection(values, ty))
                })
            }
            Symbolic::Cases(cases) => self.branch(cases.to_vec(), &mut |this, case| match this.path()?.is_empty() {
                true => Ok(Symbolic::nothing()),
                false => this.each_value(case, ty, at, body),
            }),
            _ => self.give_up(at.0, at.1),
        }
    }

    /// Runs `body` on each choice of values for the operands.
    fn each_values(
        &mut self,
        operands: &[(Symbolic, Type)],
        at: Construct,
        body: Body<'_, 'a, Vec<Value>>,
    ) -> Result<Symbolic> {
        let Some(((last, ty), others)) = operands.split_last() else { return body(self, Vec::new()) };
        self.each_values(others, at, &mut |this, values| {
            this.each_value(last.clone(), ty, at, &mut |this, value| body(this, [&values[..], &[value]].concat()))
        })
    }

    /// Leaves an operation to the interpreter, one case at a time.
    fn by_cases(
        &mut self,
        operands: &[(Symbolic, Type)],
        at: Construct,
        operation: impl Fn(Vec<Value>) -> Result<Value>,
    ) -> Result<Symbolic> {
        self.each_values(operands, at, &mut |this, values| this.known(operation(values), at.1))
    }
}
