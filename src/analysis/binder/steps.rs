//! What is done once for each position, before any value of the last binder is tried.

use rustc_hash::FxHashMap;

use super::known::{Folder, Known, Scope};
use crate::analysis::symbolic::{Evaluator, Operation, Symbol};
use crate::ir::{Build, Builtin, Expr, ExprKind, FunctionId, IntOp, Pattern, Slot};

/// The place of the step that gives a value. A bool is 0 or 1.
pub type Id = usize;

/// `base + slope * binder`
#[derive(Clone, Copy)]
pub struct LinearInt<I = Id> {
    pub base: I,
    pub slope: I,
}

pub enum Step {
    Int(i64),
    /// It does not depend on the binder.
    Value(Expr),
    Param(usize),
    /// Of a tuple or a collection.
    Item(Id, usize),
    Arithmetic(IntOp, Id, Id),
    Min(Id, Id),
    Max(Id, Id),
    Bind(Pattern, Id),
    /// Opens an empty frame for the function, until `Leave`.
    Enter(FunctionId),
    Leave,
    /// The target has this part, whose `param`s must stay as they are unless moves change them.
    Part(Build),
    /// Keeps the values of the binder for which `slope * binder <= room`.
    AtMost {
        slope: Id,
        room: Id,
    },
    /// Keeps none, unless the truth is this one.
    Require(Id, bool),
    /// The rule computes this for each that is left, and so fails if it overflows for any.
    Computes(LinearInt),
}

/// Writes steps down, with what is known of each one's value.
pub(super) struct Recorder<'a> {
    pub scope: &'a Scope<'a>,
    pub steps: Vec<Step>,
    known: Vec<Known>,
    frame: Frame<'a>,
    callers: Vec<Frame<'a>>,
}

/// What is known of its names, and the steps that have read some.
struct Frame<'a>(Folder<'a>, FxHashMap<Slot, Id>);

impl<'a> Recorder<'a> {
    pub fn new(scope: &'a Scope) -> Self {
        let frame = Frame(Folder::new(scope, scope.slots.clone()), FxHashMap::default());
        Recorder { scope, steps: Vec::new(), known: Vec::new(), frame, callers: Vec::new() }
    }

    pub fn known(&self, id: Id) -> &Known {
        &self.known[id]
    }

    pub fn constant(&mut self, number: i64) -> Id {
        let earlier = self.steps.iter().position(|step| matches!(step, Step::Int(own) if *own == number));
        earlier.unwrap_or_else(|| self.push(Step::Int(number)))
    }

    pub fn value(&mut self, expr: &Expr) -> Id {
        match expr.kind {
            ExprKind::Int(number) => self.constant(number),
            ExprKind::Local(slot) if let Some(&id) = self.frame.1.get(&slot) => id,
            ExprKind::Local(slot) => {
                self.frame.1.insert(slot, self.steps.len());
                self.push(Step::Value(expr.clone()))
            }
            _ => self.push(Step::Value(expr.clone())),
        }
    }

    pub fn push(&mut self, step: Step) -> Id {
        let mut apply = |operation, ids: [Id; 2]| self.frame.0.apply(operation, &ids.map(|id| self.known[id].int()));
        let known = match &step {
            &Step::Int(number) => Symbol::Scalar(Some(number)),
            &Step::Arithmetic(op, a, b) => Symbol::Scalar(apply(Operation::Arithmetic(op), [a, b]).flatten()),
            &Step::Min(a, b) => Symbol::Scalar(apply(Operation::Builtin(Builtin::Min), [a, b]).flatten()),
            &Step::Max(a, b) => Symbol::Scalar(apply(Operation::Builtin(Builtin::Max), [a, b]).flatten()),
            &Step::Param(index) => self.scope.params[index].clone(),
            &Step::Item(list, at) if let Symbol::Items(items) = &self.known[list] => items[at].clone(),
            Step::Value(expr) => self.frame.0.known(expr),
            _ => {
                self.follow_names(&step);
                Symbol::Other(())
            }
        };
        self.known.push(known);
        self.steps.push(step);
        self.steps.len() - 1
    }

    fn follow_names(&mut self, step: &Step) {
        match step {
            Step::Bind(pattern, id) => {
                self.frame.1.retain(|slot, _| !pattern.slots().contains(slot));
                self.frame.0.bind(pattern, self.known[*id].clone());
            }
            Step::Enter(_) => {
                let empty = Frame(Folder::new(self.scope, FxHashMap::default()), FxHashMap::default());
                self.callers.push(std::mem::replace(&mut self.frame, empty));
            }
            Step::Leave => self.frame = self.callers.pop().expect("a function was entered"),
            _ => {}
        }
    }
}
