//! Follows a rule with its last binder left as an unknown. Ints that depend on it must be linear in it, piece by piece:
//! a comparison narrows the piece, and an `if`, `min` or `max` forks it.

use super::known::Scope;
use super::lists::Lists;
use super::steps::{Id, LinearInt, Recorder, Step};
use crate::analysis::symbolic::{Environment, Evaluator, MOST_NODES, Operation, Symbol};
use crate::ir::CompareOp::{self, *};
use crate::ir::{Build, Builtin, Clause, Expr, ExprKind, FunctionId, GameId, IntOp, Pattern, Slot, Type};

/// Each fork may double the number of pieces.
const MAX_FORKS: usize = 4;

/// The moves for a range of the binder's values, which the steps narrow.
pub struct Piece {
    pub steps: Vec<Step>,
    pub parts: Vec<LinearPart>,
}

/// A part of a piece's target.
#[derive(Clone)]
pub struct LinearPart {
    pub game: GameId,
    /// The ints in its fields, and then the `param`s that moves change.
    pub ints: Vec<LinearInt>,
    /// Of the lists in its fields.
    pub lengths: Vec<usize>,
}

/// Of the clauses after the binder, and the target. None unless they are linear.
pub fn read(scope: &Scope, binder: Slot, clauses: &[&Clause], target: &Expr) -> Option<Vec<Piece>> {
    let (mut pieces, mut choices) = (Vec::new(), Vec::new());
    loop {
        let mut steps = Recorder::new(scope);
        let unknown = Symbol::Scalar(LinearInt { base: steps.constant(0), slope: steps.constant(1) });
        let environment = Environment::new([(binder, unknown)], MOST_NODES);
        let mut reader = Reader { steps, environment, choices: &mut choices, choices_made: 0 };
        clauses.iter().try_for_each(|clause| match clause {
            Clause::Let(pattern, value) => reader.define(pattern, value),
            Clause::If(condition) => reader.solve(condition, true),
            Clause::For(..) => None,
        })?;
        let part = |term| if let Symbol::Other(Other::Part(part)) = term { Some(part) } else { None };
        let parts = reader.symbol(target)?.into_terms().into_iter().map(part).collect::<Option<_>>()?;
        pieces.push(Piece { steps: reader.steps.steps, parts });
        while choices.pop_if(|choice| *choice).is_some() {}
        let Some(last) = choices.last_mut() else { return Some(pieces) };
        *last = true;
    }
}

/// The places at which a sorting network orders two neighbours.
pub fn sorting_network(length: usize) -> impl Iterator<Item = usize> {
    (1..length).flat_map(|end| (0..end).rev())
}

#[derive(Clone)]
enum Other {
    /// It does not depend on the binder.
    Fixed(Id),
    Part(LinearPart),
}

type PieceSymbol = Symbol<LinearInt, Other>;

fn fixed(id: Id) -> PieceSymbol {
    Symbol::Other(Other::Fixed(id))
}

/// Follows one way through the forks.
struct Reader<'a> {
    steps: Recorder<'a>,
    environment: Environment<PieceSymbol>,
    choices: &'a mut Vec<bool>,
    choices_made: usize,
}

impl Reader<'_> {
    fn level(&mut self, base: Id) -> LinearInt {
        LinearInt { base, slope: self.steps.constant(0) }
    }

    fn known(&self, int: Id) -> Option<i64> {
        self.steps.known(int).int()
    }

    fn choose(&mut self) -> Option<bool> {
        self.choices_made += 1;
        self.choices.resize(self.choices.len().max(self.choices_made), false);
        (self.choices_made <= MAX_FORKS).then(|| self.choices[self.choices_made - 1])
    }

    /// For a value that might not end up in the target. Only there is a part checked, so it must hold none.
    fn data(&mut self, expr: &Expr) -> Option<PieceSymbol> {
        if expr.ty.holds_positions() { None } else { self.symbol(expr) }
    }

    fn spread(&mut self, symbol: PieceSymbol) -> Option<Vec<PieceSymbol>> {
        match symbol {
            Symbol::Items(items) => Some(items),
            Symbol::Other(Other::Fixed(list)) if let Symbol::Items(items) = self.steps.known(list) => {
                Some((0..items.len()).map(|at| fixed(self.steps.push(Step::Item(list, at)))).collect())
            }
            _ => None,
        }
    }

    fn push_ints(&mut self, symbol: PieceSymbol, ty: &Type, part: &mut LinearPart) -> Option<()> {
        match ty {
            Type::Tuple(members) => self
                .spread(symbol)?
                .into_iter()
                .zip(&**members)
                .try_for_each(|(symbol, ty)| self.push_ints(symbol, ty, part)),
            Type::List(ty) => {
                let items = self.spread(symbol)?;
                part.lengths.push(items.len());
                items.into_iter().try_for_each(|symbol| self.push_ints(symbol, ty, part))
            }
            _ => self.to_scalar(symbol).map(|int| part.ints.push(int)),
        }
    }

    /// Keeps the values of the binder for which the condition is `wanted`.
    fn solve(&mut self, expr: &Expr, wanted: bool) -> Option<()> {
        self.nested(|this| match &expr.kind {
            _ if !this.environment.varies(expr) => {
                let truth = this.steps.value(expr);
                this.steps.push(Step::Require(truth, wanted));
                Some(())
            }
            ExprKind::Not(operand) => this.solve(operand, !wanted),
            ExprKind::And(a, b) | ExprKind::Or(a, b) => {
                // Where the left side can settle it, the piece forks: either it does, or the right side must.
                if matches!(expr.kind, ExprKind::And(..)) == wanted {
                    this.solve(a, wanted)?;
                } else if this.decide(a)? == wanted {
                    return Some(());
                }
                this.solve(b, wanted)
            }
            ExprKind::Call(function, arguments) => {
                this.call(*function, arguments, |this, body| this.solve(body, wanted))
            }
            ExprKind::Compare(first, links) if first.ty == Type::Int => match &links[..] {
                _ if links.iter().any(|link| matches!(link.0, In | NotIn)) => None,
                [(op, second)] => this.solve_link(first, if wanted { *op } else { op.negation() }, second),
                _ => {
                    let mut left = this.scalar(first)?;
                    for (index, (op, operand)) in links.iter().enumerate() {
                        let right = this.scalar(operand)?;
                        if !wanted && (index + 1 == links.len() || this.choose()?) {
                            return this.narrow(left, op.negation(), right);
                        }
                        this.narrow(std::mem::replace(&mut left, right), *op, right)?;
                    }
                    Some(())
                }
            },
            _ => None,
        })
    }

    /// `x < min(a, b)` is `x < a and x < b`, which needs no fork.
    fn solve_link(&mut self, left: &Expr, op: CompareOp, right: &Expr) -> Option<()> {
        let opened = match op {
            Less | LessEqual => [Some(Builtin::Max), Some(Builtin::Min)],
            Greater | GreaterEqual => [Some(Builtin::Min), Some(Builtin::Max)],
            _ => [None; 2],
        };
        let mut side = |expr: &Expr, opened| match &expr.kind {
            ExprKind::Builtin(builtin, arguments) if Some(*builtin) == opened && self.environment.varies(expr) => {
                self.operands(arguments).filter(|ints| !ints.is_empty())
            }
            _ => Some(vec![self.scalar(expr)?]),
        };
        let (lefts, rights) = (side(left, opened[0])?, side(right, opened[1])?);
        lefts.iter().try_for_each(|&a| rights.iter().try_for_each(|&b| self.narrow(a, op, b)))
    }

    fn arithmetic(&mut self, op: IntOp, a: LinearInt, b: LinearInt) -> Option<LinearInt> {
        let (are_level, steps) = ([a, b].map(|int| self.known(int.slope) == Some(0)), &mut self.steps);
        // What the other's base and slope are each combined with.
        let (op, int, [base, slope]) = match (op, are_level) {
            (_, [true, true]) => {
                return Some(LinearInt { base: steps.push(Step::Arithmetic(op, a.base, b.base)), ..a });
            }
            (IntOp::Add | IntOp::Subtract, _) => (op, a, [b.base, b.slope]),
            (IntOp::Multiply, [true, _]) => (op, b, [a.base; 2]),
            (IntOp::Multiply, [_, true]) => (op, a, [b.base; 2]),
            (IntOp::ShiftLeft, [_, true]) => {
                let one = steps.constant(1);
                (IntOp::Multiply, a, [steps.push(Step::Arithmetic(op, one, b.base)); 2])
            }
            _ => return None,
        };
        let [base, slope] = [(int.base, base), (int.slope, slope)].map(|(a, b)| steps.push(Step::Arithmetic(op, a, b)));
        steps.push(Step::Computes(LinearInt { base, slope }));
        Some(LinearInt { base, slope })
    }

    /// The smaller and the larger.
    fn in_order(&mut self, a: LinearInt, b: LinearInt) -> Option<[LinearInt; 2]> {
        if self.known(a.slope).is_some() && self.known(a.slope) == self.known(b.slope) {
            return Some(
                [Step::Min, Step::Max].map(|pick| LinearInt { base: self.steps.push(pick(a.base, b.base)), ..a }),
            );
        }
        if self.choose()? {
            self.narrow(a, Greater, b).map(|()| [b, a])
        } else {
            self.narrow(a, LessEqual, b).map(|()| [a, b])
        }
    }

    /// Keeps the values of the binder for which the comparison holds.
    fn narrow(&mut self, a: LinearInt, op: CompareOp, b: LinearInt) -> Option<()> {
        match op {
            Greater => self.narrow(b, Less, a),
            GreaterEqual => self.narrow(b, LessEqual, a),
            Equal => self.narrow(a, LessEqual, b).and_then(|()| self.narrow(b, LessEqual, a)),
            NotEqual => self.choose().and_then(|less| self.narrow(a, if less { Less } else { Greater }, b)),
            _ => {
                let strictness = self.steps.constant((op == Less).into());
                let mut subtract = |a, b| self.steps.push(Step::Arithmetic(IntOp::Subtract, a, b));
                let (slope, gap) = (subtract(a.slope, b.slope), subtract(b.base, a.base));
                let room = subtract(gap, strictness);
                self.steps.push(Step::AtMost { slope, room });
                Some(())
            }
        }
    }
}

impl Lists for Reader<'_> {
    /// Picks a value for the condition, and keeps the values of the binder that give it.
    fn decide(&mut self, condition: &Expr) -> Option<bool> {
        if self.environment.varies(condition) {
            return self.choose().and_then(|choice| self.solve(condition, choice).map(|()| choice));
        }
        let truth = self.steps.value(condition);
        let choice = self.known(truth).map(|known| known != 0).or_else(|| self.choose())?;
        self.steps.push(Step::Require(truth, choice));
        Some(choice)
    }

    fn number(&mut self, number: i64) -> PieceSymbol {
        fixed(self.steps.constant(number))
    }

    fn known_int(&mut self, expr: &Expr) -> Option<i64> {
        let LinearInt { base, slope } = self.scalar(expr)?;
        self.known(base).filter(|_| self.known(slope) == Some(0))
    }
}

impl Evaluator for Reader<'_> {
    type Scalar = LinearInt;
    type Other = Other;

    fn environment(&mut self) -> &mut Environment<PieceSymbol> {
        &mut self.environment
    }

    fn evaluate(&mut self, expr: &Expr) -> Option<PieceSymbol> {
        match (&expr.kind, &expr.ty) {
            (_, ty) if !ty.holds_positions() && !self.environment.varies(expr) => Some(fixed(self.steps.value(expr))),
            (ExprKind::Builtin(Builtin::Sum, arguments), Type::Int) => {
                let (terms, zero) = (self.operands(arguments)?, self.apply(Operation::Int(0), &[])?);
                terms.into_iter().try_fold(zero, |sum, term| self.arithmetic(IntOp::Add, sum, term)).map(Symbol::Scalar)
            }
            (ExprKind::Builtin(Builtin::Sort, arguments), ty) if *ty == Type::list(Type::Int) => {
                let mut ints = self.operands(arguments)?;
                for at in sorting_network(ints.len()) {
                    [ints[at], ints[at + 1]] = self.in_order(ints[at], ints[at + 1])?;
                }
                Some(Symbol::Items(ints.into_iter().map(Symbol::Scalar).collect()))
            }
            _ => self.unfold_lists(expr),
        }
    }

    fn apply(&mut self, operation: Operation, operands: &[LinearInt]) -> Option<LinearInt> {
        match (operation, operands) {
            (Operation::Int(number), _) => Some(self.steps.constant(number)).map(|int| self.level(int)),
            (Operation::Arithmetic(op), &[a, b]) => self.arithmetic(op, a, b),
            (Operation::Builtin(Builtin::Min), &[a, b]) => self.in_order(a, b).map(|both| both[0]),
            (Operation::Builtin(Builtin::Max), &[a, b]) => self.in_order(a, b).map(|both| both[1]),
            _ => None,
        }
    }

    fn call<T>(
        &mut self,
        id: FunctionId,
        arguments: &[Expr],
        follow: impl FnOnce(&mut Self, &Expr) -> Option<T>,
    ) -> Option<T> {
        let arguments = arguments.iter().map(|one| self.data(one)).collect::<Option<_>>()?;
        let function = &self.steps.scope.program.functions[id];
        self.steps.push(Step::Enter(id));
        let result = self.in_frame(arguments, |this| follow(this, &function.body));
        self.steps.push(Step::Leave);
        result
    }

    fn build(&mut self, build: &Build, fields: Vec<PieceSymbol>) -> Option<PieceSymbol> {
        let Scope { program, moving_params, .. } = self.steps.scope;
        if build.params.iter().any(|param| self.environment.varies(&param.1) && !moving_params.contains(&param.0)) {
            return None;
        }
        self.steps.push(Step::Part(build.clone()));
        let mut part = LinearPart { game: build.game, ints: Vec::new(), lengths: Vec::new() };
        for (symbol, field) in fields.into_iter().zip(&program.game(build.game).fields) {
            self.push_ints(symbol, &field.ty, &mut part)?;
        }
        for &index in *moving_params {
            part.ints.push(match build.params.iter().find(|param| param.0 == index) {
                Some(given) => self.scalar(&given.1)?,
                None => {
                    let own = self.steps.push(Step::Param(index));
                    self.level(own)
                }
            });
        }
        Some(Symbol::Other(Other::Part(part)))
    }

    fn bind(&mut self, pattern: &Pattern, symbol: PieceSymbol) -> Option<()> {
        let Symbol::Other(Other::Fixed(value)) = symbol else { return self.destructure(pattern, symbol) };
        self.environment.forget(pattern);
        self.steps.push(Step::Bind(pattern.clone(), value));
        Some(())
    }

    fn define(&mut self, pattern: &Pattern, value: &Expr) -> Option<()> {
        self.data(value).and_then(|symbol| self.bind(pattern, symbol))
    }

    fn to_scalar(&mut self, symbol: PieceSymbol) -> Option<LinearInt> {
        match symbol {
            Symbol::Scalar(int) => Some(int),
            Symbol::Other(Other::Fixed(int)) if matches!(self.steps.known(int), Symbol::Scalar(_)) => {
                Some(self.level(int))
            }
            _ => None,
        }
    }

    fn items(&mut self, expr: &Expr) -> Option<Vec<PieceSymbol>> {
        self.data(expr).and_then(|symbol| self.spread(symbol))
    }
}
