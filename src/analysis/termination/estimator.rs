//! Follows a rule for every position at once. What is not understood becomes an unknown, so nothing is left out.

use rustc_hash::FxHashMap;

use super::collections::{Collection, Contents};
use super::facts::Facts;
use crate::analysis::symbolic::{Environment, Evaluator, Operation, Symbol, sum};
use crate::analysis::term::Term;
use crate::analysis::{Condition, Linear};
use crate::ir::{Build, Builtin, Clause, CompareOp, Expr, ExprKind, FunctionId, Game, GameId, GlobalId};
use crate::ir::{Naturals, Pattern, Program, Type};
use crate::value::Value;

const MOST_NODES: usize = 1000;

/// What is known of a value. An int is always linear, and a list is never `Symbol::Items`.
pub type Estimate = Symbol<Term, Other>;

#[derive(Clone)]
pub enum Other {
    /// A list, set or string, by its place in `Estimator::collections`.
    Collection(usize),
    /// A part that a position has if the condition holds: its game, its fields and its `param`s.
    Part(Condition, GameId, Vec<Estimate>),
    Anything,
}

pub struct Estimator<'a> {
    program: &'a Program,
    globals: &'a [Value],
    game: &'a Game,
    /// The fields of the part that is moved from, then its `param`s.
    pub state: Vec<Estimate>,
    known_globals: FxHashMap<GlobalId, Estimate>,
    pub environment: Environment<Estimate>,
    pub facts: Facts,
    pub collections: Vec<Collection>,
    calls: Vec<FunctionId>,
}

impl<'a> Estimator<'a> {
    /// `known` has the values of some of the `param`s.
    pub fn new(program: &'a Program, globals: &'a [Value], game: &'a Game, known: &[Option<&Value>]) -> Self {
        let (state, known_globals, facts, collections, calls) = Default::default();
        let environment = Environment::new([], MOST_NODES);
        let mut this =
            Estimator { program, globals, game, state, known_globals, environment, facts, collections, calls };
        this.state = game.fields.iter().map(|field| this.any(&field.ty, &field.naturals)).collect();
        this.environment.names.extend(this.state.iter().cloned().enumerate());
        for (index, param) in game.params.iter().enumerate() {
            let value = match known.get(index) {
                Some(Some(value)) => this.constant(value, &param.field.ty),
                _ => this.any(&param.field.ty, &param.field.naturals),
            };
            this.state.push(value);
        }
        this
    }

    /// Which sizes there are depends on the type alone.
    pub fn sizes(&mut self, value: &Estimate) -> Vec<Linear> {
        match value {
            Symbol::Scalar(term) => vec![self.facts.linear(term)],
            Symbol::Items(members) => members.iter().flat_map(|member| self.sizes(member)).collect(),
            Symbol::Other(Other::Collection(id)) => self.collections[*id].sizes(),
            Symbol::Other(_) => Vec::new(),
        }
    }

    pub fn any(&mut self, ty: &Type, naturals: &Naturals) -> Estimate {
        let items = match (ty, naturals) {
            (Type::Int, Naturals::Here) => return int(self.facts.int_such_that(|int| int.at_least(0))),
            (Type::Int, _) => return int(self.facts.any_int()),
            (Type::Bool, _) => return int(self.facts.int_such_that(|int| int.between(0, 1))),
            (Type::Tuple(members), _) => {
                let of = |index: usize| if let Naturals::Members(all) = naturals { &all[index] } else { naturals };
                return Symbol::Items(members.iter().enumerate().map(|(index, ty)| self.any(ty, of(index))).collect());
            }
            _ if ty.item().is_none() => return Symbol::Other(Other::Anything),
            (_, Naturals::Items(inner)) if **inner == Naturals::Here => Contents::AtLeast(0),
            (_, Naturals::Items(inner)) => Contents::Any((**inner).clone()),
            _ => Contents::Any(Naturals::Nowhere),
        };
        collection(self.new_collection(ty, items, None, None))
    }

    pub fn constant(&mut self, value: &Value, ty: &Type) -> Estimate {
        let known = self.nested(|this| match (value, ty) {
            (Value::Int(number), _) => Some(int(*number)),
            (Value::Bool(truth), _) => Some(int(i64::from(*truth))),
            (Value::Tuple(members), Type::Tuple(types)) => {
                Some(Symbol::Items(members.iter().zip(&**types).map(|(value, ty)| this.constant(value, ty)).collect()))
            }
            (Value::List(_) | Value::Range(_) | Value::Set(_), _) => {
                this.constant_collection(value, ty).map(collection)
            }
            (Value::Position(position), _) if position.parts.is_empty() => sum(Vec::new()),
            _ => None,
        });
        known.unwrap_or_else(|| self.any(ty, &Naturals::Nowhere))
    }

    /// One of the values, where at least one of the conditions holds.
    pub fn select(&mut self, cases: Vec<(Condition, Estimate)>, ty: &Type) -> Option<Estimate> {
        match ty {
            Type::Int | Type::Bool => {
                let ints = cases.into_iter().map(|(when, value)| Some((when, self.linear(&value)?)));
                ints.collect::<Option<_>>().map(|ints| int(self.facts.select(ints)))
            }
            Type::Tuple(members) => {
                let member = |(index, ty): (usize, &Type)| {
                    let own = |case: &(Condition, Estimate)| Some((case.0.clone(), case.1.member(index)?));
                    self.select(cases.iter().map(own).collect::<Option<_>>()?, ty)
                };
                members.iter().enumerate().map(member).collect::<Option<_>>().map(Symbol::Items)
            }
            Type::Position => sum(cases.into_iter().map(only_if).collect::<Option<_>>()?),
            _ => {
                let cases = cases.into_iter().map(|(when, value)| Some((when, value.collection()?)));
                Some(collection(self.select_collection(cases.collect::<Option<_>>()?, ty)))
            }
        }
    }

    /// Binds the clauses' names to one binding, and gives what that satisfies.
    pub fn clauses(&mut self, clauses: &[Clause]) -> Condition {
        Condition::all(Vec::from_iter(clauses.iter().map(|clause| {
            let (pattern, (exists, value)) = match clause {
                Clause::For(pattern, source) => (pattern, self.item_of(source)),
                Clause::Let(pattern, value) => (pattern, (true.into(), self.value(value))),
                Clause::If(condition) => return self.condition(condition),
            };
            self.bind(pattern, value);
            exists
        })))
    }

    /// Its form follows the type, apart from a position that is not understood.
    pub fn value(&mut self, expr: &Expr) -> Estimate {
        self.symbol(expr).unwrap_or_else(|| self.any(&expr.ty, &Naturals::Nowhere))
    }

    pub fn linear(&mut self, value: &Estimate) -> Option<Linear> {
        if let Symbol::Scalar(term) = value { Some(self.facts.linear(term)) } else { None }
    }

    pub fn int(&mut self, expr: &Expr) -> Linear {
        self.symbol(expr).and_then(|value| self.linear(&value)).unwrap_or_else(|| self.facts.any_int())
    }

    pub fn condition(&mut self, expr: &Expr) -> Condition {
        self.scalar(expr).and_then(|term| term.truth()).unwrap_or_else(|| self.facts.any_truth())
    }

    /// None if nothing is known.
    pub fn relation(&mut self, op: CompareOp, left: &Estimate, right: &Estimate) -> Option<Condition> {
        use CompareOp::*;
        match (op, left, right) {
            (_, Symbol::Scalar(a), Symbol::Scalar(b)) => a.compare(op, b),
            (NotEqual, ..) => Some(!self.relation(Equal, left, right)?),
            (NotIn, ..) => Some(!self.relation(In, left, right)?),
            (Greater, ..) => self.relation(Less, right, left),
            (GreaterEqual, ..) => self.relation(LessEqual, right, left),
            (In, ..) => Some(self.contains(right.collection()?, left)),
            (Equal, Symbol::Items(a), Symbol::Items(b)) if !a.is_empty() && a.len() == b.len() => {
                a.iter().zip(b).map(|(a, b)| self.relation(Equal, a, b)).collect::<Option<Vec<_>>>().map(Condition::all)
            }
            _ => self.compare_collections(op, left.collection()?, right.collection()?),
        }
    }

    fn understand(&mut self, expr: &Expr) -> Option<Estimate> {
        use ExprKind::*;
        match &expr.kind {
            Constant(value) => Some(self.constant(value, &expr.ty)),
            Param(index) => Some(self.state[self.game.fields.len() + index].clone()),
            Global(id) => self.known_globals.get(id).cloned().or_else(|| {
                let value = self.constant(&self.globals[*id], &expr.ty);
                Some(self.known_globals.entry(*id).or_insert(value).clone())
            }),
            Lazy { binding, slot } => {
                if !self.environment.names.contains_key(slot) {
                    let (pattern, value) = &self.game.lets[*binding];
                    self.define(pattern, value)?;
                }
                self.environment.names.get(slot).cloned()
            }
            If(condition, yes, no) => {
                let condition = self.condition(condition);
                let cases = vec![(condition.clone(), self.value(yes)), (!condition, self.value(no))];
                self.select(cases, &expr.ty)
            }
            Index(list, index) => {
                let (list, index) = (self.collection(list), self.int(index));
                Some(self.item(list, &index))
            }
            Heaps(build) => {
                let (exists, heap) = self.item_of(&build.fields[0]);
                only_if((exists, self.build(build, vec![heap])?))
            }
            Combine(_, a, b) if expr.ty == Type::Position => self.symbol(if a.ty == Type::Position { a } else { b }),
            Local(_) | Let(..) | Call(..) | Member(..) => self.unfold(expr),
            _ if expr.ty.item().is_some()
                && !matches!(&expr.kind, Builtin(self::Builtin::Min | self::Builtin::Max, _)) =>
            {
                self.evaluate_collection(expr).map(collection)
            }
            Builtin(builtin, arguments)
                if let [list] = &arguments[..]
                    && list.ty.item().is_some() =>
            {
                self.fold(*builtin, list, &expr.ty)
            }
            _ => self.unfold(expr),
        }
    }

    fn fold(&mut self, builtin: Builtin, list: &Expr, ty: &Type) -> Option<Estimate> {
        let list = self.collection(list);
        match (builtin, ty) {
            (Builtin::Min | Builtin::Max, _) => {
                let (exists, item) = self.some_item(list);
                self.facts.add(self.length(list).at_least(1).implies(exists));
                Some(item)
            }
            (Builtin::Len, _) => Some(int(self.length(list))),
            (Builtin::Sum, Type::Int) => Some(int(self.total(list))),
            (Builtin::Sum, Type::Position) => only_if(self.some_item(list)),
            _ => None,
        }
    }
}

impl Evaluator for Estimator<'_> {
    type Scalar = Term;
    type Other = Other;

    fn environment(&mut self) -> &mut Environment<Estimate> {
        &mut self.environment
    }

    fn evaluate(&mut self, expr: &Expr) -> Option<Estimate> {
        let known = self.understand(expr).filter(|value| !matches!(value, Symbol::Other(Other::Anything)));
        Some(known.unwrap_or_else(|| self.any(&expr.ty, &Naturals::Nowhere)))
    }

    fn apply(&mut self, operation: Operation, operands: &[Term]) -> Option<Term> {
        let (Operation::Arithmetic(_) | Operation::Builtin(_)) = operation else {
            return Term::apply(operation, operands);
        };
        let operands = operands.iter().map(|term| self.facts.linear(term)).collect();
        Some(self.facts.apply(operation, operands).into())
    }

    fn call<T>(
        &mut self,
        function: FunctionId,
        arguments: &[Expr],
        follow: impl FnOnce(&mut Self, &Expr) -> Option<T>,
    ) -> Option<T> {
        let arguments = (!self.calls.contains(&function)).then(|| self.symbols(arguments))??;
        self.calls.push(function);
        let result = self.in_frame(arguments, |this| follow(this, &this.program.functions[function].body));
        self.calls.pop();
        result
    }

    fn build(&mut self, build: &Build, mut state: Vec<Estimate>) -> Option<Estimate> {
        for (index, param) in self.program.game(build.game).params.iter().enumerate() {
            state.push(match build.params.iter().find(|given| given.0 == index) {
                Some(given) => self.value(&given.1),
                None if build.inherits => self.state[self.game.fields.len() + index].clone(),
                None => self.any(&param.field.ty, &param.field.naturals),
            });
        }
        Some(Symbol::Other(Other::Part(true.into(), build.game, state)))
    }

    /// It never fails, since a name that kept an earlier binding would be a false fact.
    fn bind(&mut self, pattern: &Pattern, value: Estimate) -> Option<()> {
        let (Pattern::Tuple(members) | Pattern::List(members, _)) = pattern else {
            return self.destructure(pattern, value);
        };
        members.iter().enumerate().try_for_each(|(index, member)| {
            let item = value.collection().map(|id| self.item(id, &(index as i64).into()));
            self.bind(member, item.or(value.member(index)).unwrap_or(Symbol::Other(Other::Anything)))
        })
    }

    fn compare(&mut self, op: CompareOp, left: &Estimate, right: &Estimate) -> Option<Term> {
        let condition = self.relation(op, left, right).filter(|condition| condition.size() <= MOST_NODES);
        Some(Term::Bool(condition.unwrap_or_else(|| self.facts.any_truth())))
    }
}

impl Estimate {
    pub fn collection(&self) -> Option<usize> {
        if let Symbol::Other(Other::Collection(id)) = self { Some(*id) } else { None }
    }

    fn member(&self, index: usize) -> Option<Estimate> {
        if let Symbol::Items(members) = self { members.get(index).cloned() } else { None }
    }

    pub fn is_surely(&self, other: &Estimate) -> bool {
        match (self, other) {
            (Symbol::Scalar(a), Symbol::Scalar(b)) => a.linear().is_some() && a.linear() == b.linear(),
            (Symbol::Items(a), Symbol::Items(b)) => a.iter().zip(b).all(|(a, b)| a.is_surely(b)),
            _ => self.collection().is_some() && self.collection() == other.collection(),
        }
    }
}

pub fn int(linear: impl Into<Linear>) -> Estimate {
    Symbol::Scalar(linear.into().into())
}

pub fn collection(id: usize) -> Estimate {
    Symbol::Other(Other::Collection(id))
}

/// The parts of a position, where a condition holds.
fn only_if((when, position): (Condition, Estimate)) -> Option<Estimate> {
    let part = |term| match term {
        Symbol::Other(Other::Part(own, game, state)) => {
            Some(Symbol::Other(Other::Part(own & when.clone(), game, state)))
        }
        _ => None,
    };
    position.into_terms().into_iter().map(part).collect::<Option<_>>().map(Symbol::Items)
}
