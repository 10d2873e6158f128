//! Follows a rule for every position at once. What is not understood becomes an unknown, so nothing is left out.

use super::collections::{Collection, Items};
use super::facts::{Abstract, Facts, Part};
use crate::analysis::{Condition, Linear};
use crate::ir::{
    Build, Builtin, Clause, CompareOp, Expr, ExprKind, FunctionId, Game, GameId, Naturals, Pattern, Program, Type,
};
use crate::value::{Instance, Value};

const MOST_NODES: usize = 1000;
const MOST_DEPTH: usize = 48;
const MOST_PARTS: usize = 64;

/// By slot.
pub type Scope = Vec<Option<Abstract>>;

pub struct Reader<'a> {
    program: &'a Program,
    globals: &'a [Value],
    pub game: &'a Game,
    /// Where play starts. Its `param`s that are `assumed` keep their values, which `kept` says of the moves so far.
    start: &'a Instance,
    assumed: &'a [bool],
    kept: &'a mut [bool],
    fields: Vec<Abstract>,
    params: Vec<Abstract>,
    known_globals: Vec<Option<Abstract>>,
    pub scope: Scope,
    pub facts: Facts,
    pub collections: Vec<Collection<'a>>,
    calls: Vec<FunctionId>,
    nodes: usize,
    depth: usize,
}

impl<'a> Reader<'a> {
    pub fn new(
        program: &'a Program,
        globals: &'a [Value],
        game: &'a Game,
        start: &'a Instance,
        assumed: &'a [bool],
        kept: &'a mut [bool],
    ) -> Reader<'a> {
        let mut reader = Reader {
            program,
            globals,
            game,
            start,
            assumed,
            kept,
            fields: Vec::new(),
            params: Vec::new(),
            known_globals: vec![None; globals.len()],
            scope: Vec::new(),
            facts: Facts::default(),
            collections: Vec::new(),
            calls: Vec::new(),
            nodes: 0,
            depth: 0,
        };
        reader.fields = game.fields.iter().map(|field| reader.any(&field.ty, &field.naturals)).collect();
        for (index, param) in game.params.iter().enumerate() {
            let value = match reader.is_known(game.signature.id, index) {
                true => reader.constant(&start.params[index], &param.field.ty),
                false => reader.any(&param.field.ty, &param.field.naturals),
            };
            reader.params.push(value);
        }
        reader.scope = scope_of(reader.fields.clone(), game.frame);
        reader
    }

    fn is_known(&self, game: GameId, param: usize) -> bool {
        game == self.start.game() && self.assumed[param]
    }

    /// Of the part that is moved from.
    pub fn state(&self) -> Vec<Abstract> {
        let params = self.params.iter().enumerate().filter(|param| !self.is_known(self.game.signature.id, param.0));
        self.fields.iter().chain(params.map(|param| param.1)).cloned().collect()
    }

    /// Which sizes there are depends on the types alone.
    pub fn sizes(&self, state: &[Abstract]) -> Vec<Linear> {
        let sizes = |value: &Abstract| match value {
            Abstract::Int(int) => vec![int.clone()],
            Abstract::Tuple(members) => self.sizes(members),
            Abstract::Collection(id) => self.collections[*id].sizes(),
            Abstract::Position(_) | Abstract::Anything => Vec::new(),
        };
        state.iter().flat_map(sizes).collect()
    }

    /// Runs `body` one level down. None if the rule is too deep or too long to follow.
    pub fn nested<T>(&mut self, body: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        (self.nodes, self.depth) = (self.nodes + 1, self.depth + 1);
        let result = if self.nodes <= MOST_NODES && self.depth <= MOST_DEPTH { body(self) } else { None };
        self.depth -= 1;
        result
    }

    pub fn any(&mut self, ty: &Type, naturals: &Naturals) -> Abstract {
        match (ty, naturals) {
            (Type::Int, Naturals::Here) => Abstract::Int(self.facts.int_such_that(|int| int.at_least(0))),
            (Type::Int, _) => Abstract::Int(self.facts.any_int()),
            (Type::Bool, _) => Abstract::Int(self.facts.int_such_that(|int| int.between(0, 1))),
            (Type::Tuple(members), Naturals::Members(naturals)) => {
                Abstract::Tuple(members.iter().zip(naturals).map(|(ty, naturals)| self.any(ty, naturals)).collect())
            }
            (Type::Tuple(members), _) => Abstract::Tuple(members.iter().map(|ty| self.any(ty, naturals)).collect()),
            (Type::List(_) | Type::Set(_) | Type::Str, _) => Abstract::Collection(self.any_collection(ty, naturals)),
            _ => Abstract::Anything,
        }
    }

    pub fn constant(&mut self, value: &Value, ty: &Type) -> Abstract {
        let known = self.nested(|this| match (value, ty) {
            (Value::Int(int), _) => Some(Abstract::Int((*int).into())),
            (Value::Bool(truth), _) => Some(Abstract::Int(i64::from(*truth).into())),
            (Value::Tuple(members), Type::Tuple(types)) => Some(Abstract::Tuple(
                members.iter().zip(&**types).map(|(value, ty)| this.constant(value, ty)).collect(),
            )),
            (Value::List(_) | Value::Range(_) | Value::Set(_), _) => {
                this.constant_collection(value, ty).map(Abstract::Collection)
            }
            (Value::Position(position), _) if position.parts.is_empty() => Some(Abstract::Position(Vec::new())),
            _ => None,
        });
        known.unwrap_or_else(|| self.any(ty, &Naturals::Nowhere))
    }

    /// One of the values, where at least one of the conditions holds.
    pub fn select(&mut self, cases: Vec<(Condition, Abstract)>, ty: &Type) -> Option<Abstract> {
        fn each<T>(
            cases: &[(Condition, Abstract)],
            get: impl Fn(&Abstract) -> Option<T>,
        ) -> Option<Vec<(Condition, T)>> {
            cases.iter().map(|(when, value)| Some((when.clone(), get(value)?))).collect()
        }
        Some(match ty {
            Type::Int | Type::Bool => Abstract::Int(self.facts.select(each(&cases, Abstract::int)?)),
            Type::Tuple(members) => {
                let member = |(index, ty)| self.select(each(&cases, |value| value.member(index))?, ty);
                Abstract::Tuple(members.iter().enumerate().map(member).collect::<Option<_>>()?)
            }
            Type::Position => sum(cases)?,
            _ => Abstract::Collection(self.select_collection(each(&cases, Abstract::collection)?, ty)),
        })
    }

    pub fn bind(&mut self, pattern: &Pattern, value: Abstract) {
        match pattern {
            Pattern::Local(slot) => self.scope[*slot] = Some(value),
            Pattern::Global(_) | Pattern::Ignore => {}
            Pattern::Tuple(members) | Pattern::List(members, _) => {
                for (index, member) in members.iter().enumerate() {
                    let item = match value {
                        Abstract::Collection(id) => self.item(id, &(index as i64).into()),
                        _ => value.member(index).unwrap_or(Abstract::Anything),
                    };
                    self.bind(member, item);
                }
            }
        }
    }

    /// Binds the clauses' names to one binding, and gives what that satisfies.
    pub fn clauses(&mut self, clauses: &'a [Clause]) -> Condition {
        let conditions = clauses.iter().map(|clause| match clause {
            Clause::For(pattern, source) => {
                let source = self.collection(source);
                let (exists, item) = self.some_item(source);
                self.bind(pattern, item);
                exists
            }
            Clause::If(condition) => self.condition(condition),
            Clause::Let(pattern, value) => {
                let value = self.value(value);
                self.bind(pattern, value);
                true.into()
            }
        });
        Condition::all(conditions.collect::<Vec<_>>())
    }

    pub fn int(&mut self, expr: &'a Expr) -> Linear {
        self.value(expr).int().unwrap_or_else(|| self.facts.any_int())
    }

    pub fn collection(&mut self, expr: &'a Expr) -> usize {
        self.value(expr).collection().unwrap_or_else(|| self.any_collection(&expr.ty, &Naturals::Nowhere))
    }

    pub fn condition(&mut self, expr: &'a Expr) -> Condition {
        let known = self.nested(|this| {
            Some(match &expr.kind {
                ExprKind::Not(operand) => !this.condition(operand),
                ExprKind::And(a, b) => this.condition(a) & this.condition(b),
                ExprKind::Or(a, b) => this.condition(a) | this.condition(b),
                ExprKind::Compare(first, links) => {
                    let (mut left, mut all) = (this.value(first), Condition::from(true));
                    for (op, operand) in links {
                        let right = this.value(operand);
                        all = all & this.compare(*op, &left, &right).unwrap_or_else(|| this.facts.any_truth());
                        left = right;
                    }
                    all
                }
                _ => this.int(expr).at_least(1),
            })
        });
        known.unwrap_or_else(|| self.facts.any_truth())
    }

    pub fn compare(&mut self, op: CompareOp, left: &Abstract, right: &Abstract) -> Option<Condition> {
        use {Abstract::*, CompareOp::*};
        Some(match (op, left, right) {
            (NotEqual, ..) => !self.compare(Equal, left, right)?,
            (NotIn, ..) => !self.compare(In, left, right)?,
            (Greater, ..) => self.compare(Less, right, left)?,
            (GreaterEqual, ..) => self.compare(LessEqual, right, left)?,
            (Equal, Int(a), Int(b)) => a.equals(b),
            (Less, Int(a), Int(b)) => a.below(b),
            (LessEqual, Int(a), Int(b)) => a.at_most(b),
            (Equal, Tuple(a), Tuple(b)) => {
                Condition::all(a.iter().zip(b).map(|(a, b)| self.compare(Equal, a, b)).collect::<Option<Vec<_>>>()?)
            }
            (In, _, Collection(id)) => self.contains(*id, left),
            (_, Collection(a), Collection(b)) => self.compare_collections(op, *a, *b)?,
            _ => return None,
        })
    }

    /// Its form follows the type, apart from a position that is not understood.
    pub fn value(&mut self, expr: &'a Expr) -> Abstract {
        match self.nested(|this| this.evaluate(expr)) {
            Some(Abstract::Int(int)) => Abstract::Int(self.facts.small(int)),
            None | Some(Abstract::Anything) => self.any(&expr.ty, &Naturals::Nowhere),
            Some(value) => value,
        }
    }

    pub fn values(&mut self, exprs: &'a [Expr]) -> Vec<Abstract> {
        exprs.iter().map(|expr| self.value(expr)).collect()
    }

    fn evaluate(&mut self, expr: &'a Expr) -> Option<Abstract> {
        use ExprKind::*;
        Some(match &expr.kind {
            Int(int) => Abstract::Int((*int).into()),
            Bool(truth) => Abstract::Int(i64::from(*truth).into()),
            Constant(value) => self.constant(value, &expr.ty),
            Local(slot) => self.scope[*slot].clone()?,
            Lazy { binding, slot } => {
                if self.scope[*slot].is_none() {
                    let (pattern, value) = &self.game.lets[*binding];
                    let value = self.value(value);
                    self.bind(pattern, value);
                }
                self.scope[*slot].clone()?
            }
            Param(index) => self.params[*index].clone(),
            Global(id) => {
                if self.known_globals[*id].is_none() {
                    self.known_globals[*id] = Some(self.constant(&self.globals[*id], &expr.ty));
                }
                self.known_globals[*id].clone()?
            }
            Arithmetic(op, a, b) => {
                let (a, b) = (self.int(a), self.int(b));
                Abstract::Int(self.facts.arithmetic(*op, &a, &b))
            }
            Not(_) | And(..) | Or(..) | Compare(..) => {
                let condition = self.condition(expr);
                Abstract::Int(self.facts.choose(condition, 1, 0))
            }
            If(condition, yes, no) => {
                let condition = self.condition(condition);
                let cases = vec![(condition.clone(), self.value(yes)), (!condition, self.value(no))];
                self.select(cases, &expr.ty)?
            }
            Let(pattern, value, body) => {
                let value = self.value(value);
                self.bind(pattern, value);
                self.value(body)
            }
            Call(id, arguments) if !self.calls.contains(id) => {
                let function = &self.program.functions[*id];
                let scope = scope_of(self.values(arguments), function.frame);
                let caller = std::mem::replace(&mut self.scope, scope);
                self.calls.push(*id);
                let result = self.value(&function.body);
                self.calls.pop();
                self.scope = caller;
                result
            }
            Collection(members) if matches!(expr.ty, Type::Tuple(_)) => Abstract::Tuple(self.values(members)),
            Member(tuple, index) => self.value(tuple).member(*index)?,
            Index(list, index) => {
                let (list, index) = (self.collection(list), self.int(index));
                self.item(list, &index)
            }
            Build(build) => {
                let fields = self.values(&build.fields);
                self.build(build, fields)
            }
            Heaps(build) => {
                let heaps = self.collection(&build.fields[0]);
                let (exists, heap) = self.some_item(heaps);
                sum(vec![(exists, self.build(build, vec![heap]))])?
            }
            Sum(terms) => sum(self.values(terms).into_iter().map(|term| (true.into(), term)).collect())?,
            Combine(_, a, b) if expr.ty == Type::Position => self.value(if a.ty == Type::Position { a } else { b }),
            Builtin(builtin, arguments) if expr.ty.item().is_none() => self.builtin(*builtin, arguments, &expr.ty)?,
            _ => Abstract::Collection(self.evaluate_collection(expr)?),
        })
    }

    fn builtin(&mut self, builtin: Builtin, arguments: &'a [Expr], ty: &Type) -> Option<Abstract> {
        use Builtin::*;
        Some(Abstract::Int(match (builtin, arguments, ty) {
            (Abs | Isqrt | Popcount | BitLength | Gcd, [first, ..], _) if first.ty == Type::Int => {
                let first = self.int(first);
                self.facts.builtin(builtin, &first)
            }
            (Min | Max, [first, rest @ ..], Type::Int) if !rest.is_empty() => {
                let pick = if builtin == Min { Facts::min } else { Facts::max };
                let first = self.int(first);
                rest.iter().fold(first, |best, rival| {
                    let rival = self.int(rival);
                    pick(&mut self.facts, &best, &rival)
                })
            }
            (Min | Max, [list], _) => {
                let list = self.collection(list);
                let (exists, item) = self.some_item(list);
                self.facts.add(self.collections[list].length.at_least(1).implies(exists));
                return Some(item);
            }
            (Len, [list], _) => {
                let list = self.collection(list);
                self.collections[list].length.clone()
            }
            (Sum, [list], Type::Int) => {
                let list = self.collection(list);
                self.collections[list].total.clone()
            }
            (Sum, [list], Type::Position) => {
                let list = self.collection(list);
                return sum(vec![self.some_item(list)]);
            }
            _ => return None,
        }))
    }

    fn build(&mut self, build: &'a Build, mut state: Vec<Abstract>) -> Abstract {
        for (index, param) in self.program.game(build.game).params.iter().enumerate() {
            let value = match build.params.iter().find(|given| given.0 == index) {
                Some(given) => self.value(&given.1),
                None if build.inherits => self.params[index].clone(),
                None => self.any(&param.field.ty, &param.field.naturals),
            };
            if !self.is_known(build.game, index) {
                state.push(value);
            } else if build.game != self.game.signature.id || !value.is_surely(&self.params[index]) {
                self.kept[index] = false;
            }
        }
        Abstract::Position(vec![Part { condition: true.into(), game: build.game, state }])
    }

    fn any_collection(&mut self, ty: &Type, naturals: &Naturals) -> usize {
        let items = match naturals {
            Naturals::Items(inner) if **inner == Naturals::Here => Items::AtLeast(0),
            Naturals::Items(inner) => Items::Any((**inner).clone()),
            _ => Items::Any(Naturals::Nowhere),
        };
        self.new_collection(ty, items, None, None)
    }
}

impl Abstract {
    pub fn int(&self) -> Option<Linear> {
        if let Abstract::Int(int) = self { Some(int.clone()) } else { None }
    }

    pub fn collection(&self) -> Option<usize> {
        if let Abstract::Collection(id) = self { Some(*id) } else { None }
    }

    fn is_surely(&self, other: &Abstract) -> bool {
        match (self, other) {
            (Abstract::Int(a), Abstract::Int(b)) => a == b,
            (Abstract::Collection(a), Abstract::Collection(b)) => a == b,
            (Abstract::Tuple(a), Abstract::Tuple(b)) => a.iter().zip(b).all(|(a, b)| a.is_surely(b)),
            _ => false,
        }
    }

    fn member(&self, index: usize) -> Option<Abstract> {
        if let Abstract::Tuple(members) = self { members.get(index).cloned() } else { None }
    }
}

fn scope_of(first: Vec<Abstract>, slots: usize) -> Scope {
    first.into_iter().map(Some).chain(std::iter::repeat(None)).take(slots).collect()
}

/// The parts of each position, where its condition holds.
fn sum(terms: Vec<(Condition, Abstract)>) -> Option<Abstract> {
    let mut all = Vec::new();
    for (when, term) in terms {
        let Abstract::Position(parts) = term else { return None };
        all.extend(parts.into_iter().map(|part| Part { condition: part.condition & when.clone(), ..part }));
    }
    (all.len() <= MOST_PARTS).then_some(Abstract::Position(all))
}
