//! Evaluates an expression for every heap at once, exactly. What is the same for every heap becomes a step.

use super::steps::{InFrame, Step};
use crate::analysis::symbolic::{Environment, Evaluator, MOST_NODES, Operation, Symbol, SymbolOf};
use crate::analysis::term::Term;
use crate::analysis::{Condition, Dependency, Linear, Unknown, depends_on};
use crate::ir::{Build, Builtin, CompareOp, Expr, ExprKind, FunctionId, Game, IntOp, Pattern, Program, Slot, Type};

const MOST_STEPS: usize = 256;
const MOST_TARGETS: usize = 64;

/// The positions that a move may lead to, each with when it does, and with the fields of its parts in a row.
type Targets = Vec<(Condition, Vec<Linear>)>;

#[derive(Clone)]
pub enum Other {
    /// The value is the same for every heap, and a step binds it.
    Fixed,
    Position(Targets),
    /// `isqrt` or `bit_length` of a term, plus a number. It can only end a range.
    Root(Builtin, Term, i64),
}

pub struct HeapReader<'a> {
    program: &'a Program,
    pub game: &'a Game,
    /// A name that is not here holds the same value for every heap.
    environment: Environment<SymbolOf<Self>>,
    /// The names that have a constant, with slots counted from the first frame.
    named: Vec<(Dependency, Linear)>,
    fixed_lets: Vec<bool>,
    pub steps: Vec<Step>,
    constants: usize,
    /// The start of the current frame, and the end of the last.
    base: usize,
    pub slots: usize,
    /// Every result of arithmetic, none of which may overflow.
    pub computed: Vec<Term>,
    /// Whether a root has yet to end a range, which is what checks that its argument is not negative.
    pub has_unchecked_root: bool,
}

impl<'a> HeapReader<'a> {
    /// `unknowns` says which of the game's slots hold which unknown.
    pub fn new(program: &'a Program, game: &'a Game, unknowns: &[(Slot, Unknown)]) -> HeapReader<'a> {
        let names = unknowns.iter().map(|&(slot, unknown)| (slot, Symbol::Scalar(unknown.into())));
        let mut reader = HeapReader {
            program,
            game,
            environment: Environment::new(names, MOST_NODES),
            named: Vec::new(),
            fixed_lets: Vec::new(),
            steps: Vec::new(),
            constants: 0,
            base: 0,
            slots: game.frame,
            computed: Vec::new(),
            has_unchecked_root: false,
        };
        game.lets.iter().for_each(|(_, value)| reader.fixed_lets.push(reader.is_fixed(value)));
        reader
    }

    /// Whether the expression is data that is the same for every heap.
    pub fn is_fixed(&self, expr: &Expr) -> bool {
        let mut is_data = true;
        expr.walk(&mut |inner| is_data &= !inner.ty.holds_positions());
        let is_varying_let = |on| matches!(on, Dependency::Let(index) if self.fixed_lets.get(index) != Some(&true));
        is_data && !self.environment.varies(expr) && !depends_on(expr, is_varying_let)
    }

    pub fn here<T: Clone>(&self, code: &T) -> InFrame<T> {
        InFrame(code.clone(), self.base)
    }

    /// Gives the marker for a value that the step binds.
    pub fn step(&mut self, step: Step) -> Option<SymbolOf<Self>> {
        self.steps.push(step);
        (self.steps.len() <= MOST_STEPS).then_some(Symbol::Other(Other::Fixed))
    }

    pub fn new_constant(&mut self) -> Linear {
        self.constants += 1;
        Unknown::Constant(self.constants - 1).into()
    }

    /// A name that is used twice gives one constant, so that the two uses are known to be equal.
    fn constant(&mut self, expr: &Expr) -> Option<Linear> {
        let name = match expr.kind {
            ExprKind::Local(slot) | ExprKind::Lazy { slot, .. } => Some(Dependency::Slot(self.base + slot)),
            ExprKind::Param(index) => Some(Dependency::Param(index)),
            ExprKind::Global(id) => Some(Dependency::Global(id)),
            _ => None,
        };
        if let Some(known) = self.named.iter().find(|known| Some(known.0) == name) {
            return Some(known.1.clone());
        }
        self.step(Step::Constant(self.here(expr)))?;
        let constant = self.new_constant();
        self.named.extend(name.map(|name| (name, constant.clone())));
        Some(constant)
    }

    /// Goes through a fixed collection of ints, and gives the constant for its item.
    pub fn each_of(&mut self, collection: &Expr) -> Option<Term> {
        let item = Expr { kind: ExprKind::Local(0), ty: Type::Int, span: collection.span };
        self.step(Step::For(InFrame(Pattern::Local(0), self.slots), self.here(collection)))?;
        self.step(Step::Constant(InFrame(item, self.slots)))?;
        self.slots += 1;
        Some(self.new_constant().into())
    }

    /// What the pattern, which may be in another frame, is to be bound to.
    pub fn value_for(&mut self, pattern: InFrame<Pattern>, value: &Expr) -> Option<SymbolOf<Self>> {
        if self.is_fixed(value) { self.step(Step::Let(pattern, self.here(value))) } else { self.symbol(value) }
    }

    pub fn condition(&mut self, expr: &Expr) -> Option<Condition> {
        self.scalar(expr)?.truth()
    }

    /// Whether the term is in a range, or among some ints that are written out.
    fn membership(&mut self, term: &Term, collection: &Expr) -> Option<Condition> {
        if let ExprKind::Range(bounds) = &collection.kind {
            let (first, end) = (self.scalar(&bounds.start)?, self.scalar(bounds.end.as_ref()?)?);
            let below = if bounds.inclusive { CompareOp::LessEqual } else { CompareOp::Less };
            return Some(term.at_least(&first)? & term.compare(below, &end)?);
        }
        equals_one_of(term, &self.operands(std::slice::from_ref(collection))?)
    }

    fn choose(&mut self, condition: &Expr, yes: &Expr, no: &Expr) -> Option<SymbolOf<Self>> {
        match (self.condition(condition)?, self.symbol(yes)?, self.symbol(no)?) {
            (condition, Symbol::Scalar(yes), Symbol::Scalar(no)) => {
                Term::choice(condition, yes, no).map(Symbol::Scalar)
            }
            (condition, a, b) if yes.ty == Type::Position => position(condition.choose_cases(targets(a)?, targets(b)?)),
            _ => None,
        }
    }
}

impl Evaluator for HeapReader<'_> {
    type Scalar = Term;
    type Other = Other;

    fn environment(&mut self) -> &mut Environment<SymbolOf<Self>> {
        &mut self.environment
    }

    fn evaluate(&mut self, expr: &Expr) -> Option<SymbolOf<Self>> {
        use ExprKind::*;
        Some(match &expr.kind {
            Int(_) => self.unfold(expr)?,
            _ if matches!(expr.ty, Type::Int | Type::Bool) && self.is_fixed(expr) => {
                Symbol::Scalar(self.constant(expr)?.into())
            }
            Lazy { binding, slot } => {
                if !self.environment.names.contains_key(slot) {
                    let (pattern, value) = &self.game.lets[*binding];
                    self.define(pattern, value)?;
                }
                self.environment.names.get(slot)?.clone()
            }
            If(condition, yes, no) => self.choose(condition, yes, no)?,
            // That a set drops equal items does no harm where it is gone through or searched.
            Collection(items) if expr.ty == Type::set(Type::Int) => Symbol::Items(self.symbols(items)?),
            Compare(member, links) if let [(op @ (CompareOp::In | CompareOp::NotIn), collection)] = &links[..] => {
                let inside = self.scalar(member).and_then(|member| self.membership(&member, collection))?;
                Symbol::Scalar(Term::Bool(if *op == CompareOp::In { inside } else { !inside }))
            }
            Builtin(root @ (self::Builtin::Isqrt | self::Builtin::BitLength), arguments) => {
                let term = self.scalar(&arguments[0]).filter(|_| !self.has_unchecked_root)?;
                self.has_unchecked_root = true;
                Symbol::Other(Other::Root(*root, term, 0))
            }
            Arithmetic(op @ (IntOp::Add | IntOp::Subtract), a, b) => match (self.symbol(a)?, self.scalar(b)?) {
                (Symbol::Other(Other::Root(root, term, extra)), b) => {
                    let added = i64::from(i16::try_from(b.literal()?).ok()?);
                    Symbol::Other(Other::Root(
                        root,
                        term,
                        if *op == IntOp::Add { extra + added } else { extra - added },
                    ))
                }
                (Symbol::Scalar(a), b) => Symbol::Scalar(self.apply(Operation::Arithmetic(*op), &[a, b])?),
                _ => return None,
            },
            _ => self.unfold(expr)?,
        })
    }

    fn apply(&mut self, operation: Operation, operands: &[Term]) -> Option<Term> {
        let result = Term::apply(operation, operands)?;
        self.computed.extend(matches!(operation, Operation::Arithmetic(_)).then(|| result.clone()));
        Some(result)
    }

    fn call<T>(
        &mut self,
        function: FunctionId,
        arguments: &[Expr],
        follow: impl FnOnce(&mut Self, &Expr) -> Option<T>,
    ) -> Option<T> {
        let (function, frame) = (&self.program.functions[function], self.slots);
        self.slots += function.frame;
        let argument = |(slot, value)| self.value_for(InFrame(Pattern::Local(slot), frame), value);
        let arguments = arguments.iter().enumerate().map(argument).collect::<Option<_>>()?;
        let caller = std::mem::replace(&mut self.base, frame);
        let result = self.in_frame(arguments, |this| follow(this, &function.body));
        self.base = caller;
        result
    }

    /// Only a part of the same game under the same `param`s.
    fn build(&mut self, build: &Build, fields: Vec<SymbolOf<Self>>) -> Option<SymbolOf<Self>> {
        if build.game != self.game.signature.id || !(build.inherits || build.params.len() == self.game.params.len()) {
            return None;
        }
        for (param, value) in &build.params {
            self.is_fixed(value).then(|| self.step(Step::Keeps(*param, self.here(value))))??;
        }
        let alone = |field| {
            let cases = self.to_scalar(field)?.cases()?;
            position(cases.into_iter().map(|(when, field)| (when, vec![field])).collect())
        };
        fields.into_iter().map(alone).collect::<Option<_>>().map(Symbol::Items)
    }

    fn bind(&mut self, pattern: &Pattern, symbol: SymbolOf<Self>) -> Option<()> {
        let Symbol::Other(Other::Fixed) = symbol else { return self.destructure(pattern, symbol) };
        self.environment.forget(pattern);
        self.named.retain(|known| pattern.slots().iter().all(|slot| known.0 != Dependency::Slot(self.base + slot)));
        Some(())
    }

    fn define(&mut self, pattern: &Pattern, value: &Expr) -> Option<()> {
        self.value_for(self.here(pattern), value).and_then(|symbol| self.bind(pattern, symbol))
    }
}

pub fn equals_one_of(term: &Term, items: &[Term]) -> Option<Condition> {
    items.iter().map(|item| term.compare(CompareOp::Equal, item)).collect::<Option<Vec<_>>>().map(Condition::any)
}

fn position(targets: Targets) -> Option<Symbol<Term, Other>> {
    let is_small = |target: &(Condition, Vec<Linear>)| target.0.size() <= MOST_NODES && target.1.len() <= 8;
    (targets.len() <= MOST_TARGETS && targets.iter().all(is_small)).then_some(Symbol::Other(Other::Position(targets)))
}

pub fn targets(symbol: Symbol<Term, Other>) -> Option<Targets> {
    match symbol {
        Symbol::Other(Other::Position(targets)) => Some(targets),
        Symbol::Items(terms) => terms.into_iter().try_fold(vec![(true.into(), Vec::new())], |total: Targets, term| {
            let own = targets(term).filter(|own| total.len() * own.len() <= MOST_TARGETS)?;
            let pairs = total.iter().flat_map(|a| own.iter().map(move |b| (a, b)));
            targets(position(pairs.map(|(a, b)| (a.0.clone() & b.0.clone(), [&a.1[..], &b.1].concat())).collect())?)
        }),
        _ => None,
    }
}
