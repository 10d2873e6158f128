//! The program as written: no name is resolved and no type is known.

use std::rc::Rc;

use super::commands::Verb;
use crate::source::Span;

#[derive(Clone, Debug)]
pub struct Node<Kind> {
    pub kind: Kind,
    pub span: Span,
}

pub type Statement = Node<StatementKind>;
pub type GameClause = Node<GameClauseKind>;
pub type Expr = Node<ExprKind>;
pub type Pattern = Node<PatternKind>;
pub type TypeExpr = Node<TypeKind>;

#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

/// The parser accepts definitions in blocks too; the checker says that they belong at the top level.
#[derive(Clone, Debug)]
pub enum StatementKind {
    Let(Rc<Binding>),
    Function(Rc<Function>),
    Game(Rc<Game>),
    Graph(Rc<Graph>),
    Matrix(Rc<Matrix>),
    Import(Name),
    Assign(Box<Assignment>),
    Print(Vec<Expr>),
    For(Pattern, Expr, Vec<Statement>),
    While(Expr, Vec<Statement>),
    /// `if`, each `else if`, and the `else` block, which is empty when absent.
    If(Vec<(Expr, Vec<Statement>)>, Vec<Statement>),
    Break,
    Continue,
    /// The condition, and a message.
    Assert(Expr, Option<Expr>),
    /// A bare expression.
    Show(Expr),
    Command(Box<Command>),
}

impl Statement {
    /// Whether an `import` brings it in.
    pub fn is_definition(&self) -> bool {
        self.callable_name().is_some() || matches!(self.kind, StatementKind::Let(_) | StatementKind::Matrix(_))
    }

    pub fn callable_name(&self) -> Option<&str> {
        match &self.kind {
            StatementKind::Function(function) => Some(&function.name.text),
            StatementKind::Game(game) => Some(&game.name.text),
            StatementKind::Graph(graph) => Some(&graph.name.text),
            _ => None,
        }
    }

    pub fn defined_names(&self) -> Vec<&str> {
        fn bound(pattern: &Pattern) -> Vec<&str> {
            match &pattern.kind {
                PatternKind::Name(name) => vec![name],
                PatternKind::Ignore => Vec::new(),
                PatternKind::Tuple(members) | PatternKind::List(members) => members.iter().flat_map(bound).collect(),
            }
        }
        match &self.kind {
            StatementKind::Let(binding) => bound(&binding.pattern),
            StatementKind::Matrix(matrix) => vec![&matrix.name.text],
            _ => Vec::from_iter(self.callable_name()),
        }
    }
}

/// `let PATTERN = VALUE` or `let PATTERN: TYPE = VALUE`.
#[derive(Clone, Debug)]
pub struct Binding {
    pub pattern: Pattern,
    pub ty: Option<TypeExpr>,
    pub value: Expr,
}

/// `NAME[INDEX]... = VALUE`, with any number of indexes, and perhaps an operator before the `=`.
#[derive(Clone, Debug)]
pub struct Assignment {
    pub name: Name,
    pub indexes: Vec<Expr>,
    pub op: Option<IntOp>,
    pub value: Expr,
}

/// `VERB SUBJECT CLAUSES [using FEATURE, ...] [with NAME = VALUE, ...] [to FILE]`, the last two in either order.
#[derive(Clone, Debug)]
pub struct Command {
    pub verb: Verb,
    pub subject: Expr,
    pub clauses: Vec<Clause>,
    pub features: Vec<Expr>,
    pub settings: Vec<(Name, Expr)>,
    pub file: Option<Expr>,
}

#[derive(Clone, Debug)]
pub struct Function {
    pub is_memo: bool,
    pub name: Name,
    pub parameters: Vec<Declaration>,
    pub returns: Option<TypeExpr>,
    pub body: Expr,
}

/// A field, a `param` or a function's parameter.
#[derive(Clone, Debug)]
pub struct Declaration {
    pub name: Name,
    pub ty: Option<TypeExpr>,
}

#[derive(Clone, Debug)]
pub enum TypeKind {
    Named(String),
    List(Box<TypeExpr>),
    Set(Box<TypeExpr>),
    Tuple(Vec<TypeExpr>),
}

#[derive(Clone, Debug)]
pub struct Game {
    pub name: Name,
    pub fields: Vec<Declaration>,
    pub clauses: Vec<GameClause>,
}

#[derive(Clone, Debug)]
pub enum GameClauseKind {
    /// The binders come first in `clauses`, as `Clause::For`.
    Move {
        name: Name,
        clauses: Vec<Clause>,
        /// What follows `scores`.
        points: Option<Expr>,
        target: Expr,
    },
    Param(Declaration, Option<Expr>),
    Let(Binding),
    Play {
        misere: bool,
    },
    Ending(Ending, Expr),
    SameAs {
        target: Expr,
        condition: Option<Expr>,
    },
    FormulaSg(Expr),
    FormulaWins(Expr),
    Show(Expr),
}

/// The result for the player to move. Across a sum the greatest counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Ending {
    Draw,
    Win,
    Lose,
}

#[derive(Clone, Debug)]
pub struct Graph {
    pub name: Name,
    pub body: GraphBody,
}

#[derive(Clone, Debug)]
pub enum GraphBody {
    /// Each vertex with its successors. A number's text is its decimal form.
    Inline(Vec<(Name, Vec<Name>)>),
    /// The file, and the settings after `with`.
    File(Name, Vec<(Name, Expr)>),
}

#[derive(Clone, Debug)]
pub struct Matrix {
    pub name: Name,
    pub columns: Vec<Name>,
    /// Each row's name and its cells; there is at least one. The checker compares their number with the columns'.
    pub rows: Vec<(Name, Vec<[Fraction; 2]>)>,
    /// Whether each cell gives the row player's payoff alone. The column player's is then its negative.
    pub has_one_payoff: bool,
}

/// A payoff, not reduced: `-0.5` is -5/10. The denominator is positive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fraction {
    pub numerator: i64,
    pub denominator: i64,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    Int(i64),
    Bool(bool),
    Str(String),
    Name(String),
    List(Vec<Expr>),
    Set(Vec<Expr>),
    Tuple(Vec<Expr>),
    Comprehension(Brackets, Box<Expr>, Vec<Clause>),
    /// An end may be missing; the checker says where that is allowed.
    Range {
        start: Option<Box<Expr>>,
        end: Option<Box<Expr>>,
        inclusive: bool,
    },
    Unary(UnaryOp, Box<Expr>),
    Binary(IntOp, Box<Expr>, Box<Expr>),
    And(Box<Expr>, Box<Expr>),
    Or(Box<Expr>, Box<Expr>),
    /// A chain: `1 <= k < n`.
    Compare(Box<Expr>, Vec<(CompareOp, Expr)>),
    If(Box<Expr>, Box<Expr>, Box<Expr>),
    Call(Name, Vec<Argument>),
    /// A slice when the index is a range.
    Index(Box<Expr>, Box<Expr>),
    Field(Box<Expr>, Name),
    /// A function's block, or one that stands for a value.
    Block(Vec<Binding>, Box<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Brackets {
    List,
    Set,
    /// A call's only argument.
    Bare,
}

#[derive(Clone, Debug)]
pub struct Argument {
    pub name: Option<Name>,
    pub value: Expr,
}

#[derive(Clone, Debug)]
pub enum Clause {
    For(Pattern, Expr),
    If(Expr),
    Let(Binding),
}

#[derive(Clone, Debug)]
pub enum PatternKind {
    Name(String),
    Ignore,
    Tuple(Vec<Pattern>),
    List(Vec<Pattern>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Negate,
    Complement,
    Not,
}

/// An operator on two ints. Some work on collections or positions too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum IntOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CompareOp {
    Equal,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    In,
    NotIn,
}

impl CompareOp {
    #[inline(always)]
    pub fn holds(self, left: i64, right: i64) -> bool {
        match self {
            CompareOp::Equal => left == right,
            CompareOp::NotEqual => left != right,
            CompareOp::Less => left < right,
            CompareOp::LessEqual => left <= right,
            CompareOp::Greater => left > right,
            CompareOp::GreaterEqual => left >= right,
            CompareOp::In | CompareOp::NotIn => unreachable!("an int holds nothing"),
        }
    }

    pub fn negation(self) -> CompareOp {
        use CompareOp::*;
        let pairs = [(Equal, NotEqual), (Less, GreaterEqual), (Greater, LessEqual), (In, NotIn)];
        pairs
            .into_iter()
            .find_map(|(a, b)| (self == a).then_some(b).or((self == b).then_some(a)))
            .expect("each has one")
    }
}
