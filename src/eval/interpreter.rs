//! Runs typed expressions. Ints, bools and positions have paths of their own, on which no `Value` is made.

use std::rc::Rc;

use smallvec::SmallVec;

use super::{Effects, World};
use crate::builtins::{self, ints};
use crate::error::{Error, Result};
use crate::ir::{Attribute, Bounds, Builtin, CompareOp, Expr, ExprKind, FunctionId, Program, Slot, Type};
use crate::value::{Instance, IntRange, Position, Value};

/// How deep calls may nest.
pub const MAX_CALL_DEPTH: usize = 250_000;
/// Room for the deepest expression that the parser lets through.
const STACK_RESERVE: usize = 8 << 20;
const STACK_SEGMENT: usize = 32 << 20;

pub struct Interpreter<'a> {
    pub(super) world: &'a World,
    pub(super) program: &'a Program,
    pub(super) stack: Vec<Value>,
    /// Where the current frame starts.
    pub(super) base: usize,
    /// The game whose clause is running.
    pub(super) instance: Option<Rc<Instance>>,
    /// Where on the stack the earlier `param`s are, while a default is running.
    pub(super) earlier_params: usize,
    /// The values of the running rule's binders.
    pub(super) binders: Vec<Value>,
    /// None in rules, which are pure.
    pub(super) effects: Option<&'a mut dyn Effects>,
    /// Of loops, so far.
    pub iterations: u64,
    depth: usize,
    stack_segments: usize,
}

impl<'a> Interpreter<'a> {
    /// `stack` holds the outermost frame.
    #[inline]
    pub fn new(
        world: &'a World,
        program: &'a Program,
        stack: Vec<Value>,
        effects: Option<&'a mut dyn Effects>,
    ) -> Self {
        Interpreter {
            world,
            program,
            stack,
            base: 0,
            instance: None,
            earlier_params: 0,
            binders: Vec::new(),
            effects,
            iterations: 0,
            depth: 0,
            stack_segments: 0,
        }
    }

    #[inline]
    pub fn into_stack(self) -> Vec<Value> {
        self.stack
    }

    #[inline(always)]
    pub(super) fn slot(&self, slot: Slot) -> &Value {
        &self.stack[self.base + slot]
    }

    #[inline(always)]
    pub fn int(&mut self, expr: &Expr) -> Result<i64> {
        match expr.kind {
            ExprKind::Int(number) => Ok(number),
            ExprKind::Local(slot) => Ok(self.slot(slot).as_int()),
            _ => self.compound_int(expr),
        }
    }

    fn compound_int(&mut self, expr: &Expr) -> Result<i64> {
        let placed = |error: Error| error.at(expr.span);
        match &expr.kind {
            ExprKind::Arithmetic(op, left, right) => {
                let (left, right) = (self.int(left)?, self.int(right)?);
                ints::arithmetic(*op, left, right).map_err(placed)
            }
            ExprKind::Query(query, position) => self.coded_query(*query, position).map_err(placed),
            ExprKind::Input(input) => Ok(self.effects().input(*input).map_err(placed)?.as_int()),
            ExprKind::If(condition, yes, no) => {
                let branch = if self.truth(condition)? { yes } else { no };
                self.int(branch)
            }
            ExprKind::Builtin(builtin @ (Builtin::Min | Builtin::Max | Builtin::Gcd), arguments)
                if arguments.len() == 2 =>
            {
                let (left, right) = (self.int(&arguments[0])?, self.int(&arguments[1])?);
                ints::binary(*builtin, left, right).map_err(placed)
            }
            _ => Ok(self.compound_value(expr)?.as_int()),
        }
    }

    pub fn truth(&mut self, expr: &Expr) -> Result<bool> {
        match &expr.kind {
            ExprKind::Bool(truth) => Ok(*truth),
            ExprKind::Not(operand) => Ok(!self.truth(operand)?),
            ExprKind::And(left, right) => Ok(self.truth(left)? && self.truth(right)?),
            ExprKind::Or(left, right) => Ok(self.truth(left)? || self.truth(right)?),
            ExprKind::Compare(first, links) => self.chain(first, links),
            ExprKind::Query(query, position) => {
                Ok(self.coded_query(*query, position).map_err(|error| error.at(expr.span))? != 0)
            }
            _ => Ok(self.value(expr)?.as_bool()),
        }
    }

    fn chain(&mut self, first: &Expr, links: &[(CompareOp, Expr)]) -> Result<bool> {
        if let [(op, second)] = links
            && matches!((&first.ty, &second.ty), (Type::Int, Type::Int))
        {
            return Ok(op.holds(self.int(first)?, self.int(second)?));
        }
        let mut left = self.value(first)?;
        for (op, operand) in links {
            let right = self.value(operand)?;
            if !self.holds(*op, &left, &right)? {
                return Ok(false);
            }
            left = right;
        }
        Ok(true)
    }

    #[inline]
    pub(super) fn holds(&self, op: CompareOp, left: &Value, right: &Value) -> Result<bool> {
        match (left, right) {
            (Value::Int(left), Value::Int(right)) => return Ok(op.holds(*left, *right)),
            (Value::Outcome(left), Value::Outcome(right)) if op == CompareOp::Equal => return Ok(left == right),
            (Value::List(a), Value::List(b)) | (Value::Set(a), Value::Set(b)) | (Value::Tuple(a), Value::Tuple(b))
                if a.len() == b.len() =>
            {
                right.pay_for_walk(&self.world.budget)?
            }
            (_, Value::Set(_)) if matches!(op, CompareOp::In | CompareOp::NotIn) => self.world.budget.spend(2)?,
            (_, Value::List(_) | Value::Str(_) | Value::Set(_)) => self.world.budget.spend(right.len() / 8)?,
            _ => {}
        }
        Ok(builtins::compare(op, left, right))
    }

    #[inline(always)]
    pub fn value(&mut self, expr: &Expr) -> Result<Value> {
        match expr.kind {
            ExprKind::Int(number) => Ok(Value::Int(number)),
            ExprKind::Local(slot) if !matches!(expr.ty, Type::Position) => Ok(self.slot(slot).clone()),
            _ => self.compound_value(expr),
        }
    }

    fn compound_value(&mut self, expr: &Expr) -> Result<Value> {
        use ExprKind::*;
        let placed = |error: Error| error.at(expr.span);
        match &expr.kind {
            Int(_) | Arithmetic(..) => self.int(expr).map(Value::Int),
            Bool(_) | Not(_) | And(..) | Or(..) | Compare(..) => self.truth(expr).map(Value::Bool),
            Constant(value) => Ok(value.clone()),
            Local(slot) => self.slot(*slot).clone().expanded(&self.world.budget).map_err(placed),
            Param(index) => Ok(match &self.instance {
                Some(instance) => instance.params[*index].clone(),
                None => self.stack[self.earlier_params + index].clone(),
            }),
            Global(id) => self.world.global(*id).map_err(placed),
            If(condition, yes, no) => {
                let branch = if self.truth(condition)? { yes } else { no };
                self.value(branch)
            }
            Call(function, arguments) => {
                self.call(*function, arguments).and_then(|result| result.expanded(&self.world.budget)).map_err(placed)
            }
            Builtin(builtin, arguments) => self.builtin(*builtin, arguments, &expr.ty).map_err(placed),
            Query(query, position) => self.query(*query, position).map_err(placed),
            _ => self.other_value(expr).map_err(placed),
        }
    }

    /// Apart from `compound_value`, to keep the native frames of a deep recursion small.
    #[inline(never)]
    fn other_value(&mut self, expr: &Expr) -> Result<Value> {
        use ExprKind::*;
        let budget = &self.world.budget;
        match &expr.kind {
            Lazy { binding, slot } => self.force(*binding, *slot),
            Let(pattern, value, body) => {
                let value = self.unexpanded(value)?;
                self.bind(pattern, value)?;
                self.value(body)
            }
            Collection(items) => {
                let mut values = Vec::with_capacity(items.len());
                for item in items {
                    values.push(self.value(item)?);
                }
                Ok(collection(values, &expr.ty))
            }
            Comprehension(comprehension) => Ok(collection(self.collect(comprehension, &expr.ty)?, &expr.ty)),
            Range(bounds) => Ok(Value::range(self.range(bounds)?)),
            Combine(..) if expr.ty == Type::Position => self.unexpanded(expr)?.expanded(budget),
            Combine(op, left, right) => {
                let (left, right) = (self.value(left)?, self.value(right)?);
                builtins::combine(*op, left, right, budget)
            }
            Index(items, index) => {
                let items = self.value(items)?;
                builtins::index(&items, self.int(index)?)
            }
            Slice(items, bounds) => {
                let (items, start) = (self.value(items)?, self.int(&bounds.start)?);
                let end = bounds.end.as_ref().map(|end| self.int(end)).transpose()?;
                builtins::slice(items, start, end, bounds.inclusive, budget)
            }
            Member(tuple, index) => Ok(self.value(tuple)?.as_slice()[*index].clone()),
            Attribute(owner, attribute) => {
                let owner = self.value(owner)?;
                self.attribute(&owner, *attribute)
            }
            Build(_) | Heaps(_) | Sum(_) => {
                let mut position = Position::default();
                self.add_parts(expr, &mut position)?;
                Ok(Value::position(position))
            }
            Vertex(game, name) => {
                let name = self.value(name)?;
                self.vertex(*game, &name).map(Value::Int)
            }
            Canonical(operand) => {
                let value = self.value(operand)?;
                self.canonical_value(&value, &operand.ty)
            }
            Input(input) => self.effects().input(*input),
            _ => unreachable!("compound_value handles the rest"),
        }
    }

    pub(super) fn effects(&mut self) -> &mut dyn Effects {
        &mut **self.effects.as_mut().expect("the checker keeps effects out of rules")
    }

    pub(super) fn range(&mut self, bounds: &Bounds) -> Result<IntRange> {
        let start = self.int(&bounds.start)?;
        Ok(match &bounds.end {
            Some(end) => IntRange::new(start, self.int(end)?, bounds.inclusive),
            None => IntRange::new(start, i64::MAX, true),
        })
    }

    fn force(&mut self, binding: usize, slot: Slot) -> Result<Value> {
        if let Value::Unset = self.slot(slot) {
            let game = self.instance.as_ref().expect("only a game's clauses use its lets").game();
            let (pattern, value) = &self.program.games[game].lets[binding];
            let value = self.nested(|| "the game's `let`s".to_owned(), |this| this.value(value))?;
            self.bind(pattern, value)?;
        }
        Ok(self.slot(slot).clone())
    }

    /// The result may be `Value::Copies`.
    pub(super) fn call(&mut self, function: FunctionId, arguments: &[Expr]) -> Result<Value> {
        let base = self.stack.len();
        for argument in arguments {
            let value = self.unexpanded(argument)?;
            self.stack.push(value);
        }
        self.enter(function, base)
    }

    pub fn apply(&mut self, function: FunctionId, arguments: Vec<Value>) -> Result<Value> {
        let base = self.stack.len();
        self.stack.extend(arguments);
        self.enter(function, base)?.expanded(&self.world.budget)
    }

    /// The value of an expression in a frame of so many slots that starts with `first`. The interpreter must be new.
    pub fn value_in(
        &mut self,
        expr: &Expr,
        first: &[Value],
        slots: usize,
        instance: Option<Rc<Instance>>,
    ) -> Result<Value> {
        self.instance = instance;
        self.stack.extend_from_slice(first);
        self.stack.resize(slots, Value::Unset);
        self.value(expr)
    }

    /// Runs a function whose arguments are on the stack from `base`.
    #[inline(always)]
    fn enter(&mut self, function: FunctionId, base: usize) -> Result<Value> {
        if self.program.functions[function].is_memo {
            self.remembered(function, base)
        } else {
            self.run_body(function, base)
        }
    }

    #[inline(always)]
    pub(super) fn run_body(&mut self, function: FunctionId, base: usize) -> Result<Value> {
        let (function, caller) = (&self.program.functions[function], self.base);
        self.stack.resize(base + function.frame, Value::Unset);
        self.base = base;
        let result = self.nested(|| format!("calls of `{}`", function.name), |this| this.unexpanded(&function.body));
        self.base = caller;
        self.stack.truncate(base);
        result
    }

    /// Runs `body` one level deeper, on more native stack if need be.
    #[inline]
    pub(super) fn nested<T>(
        &mut self,
        what: impl FnOnce() -> String,
        body: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.world.budget.spend(4)?;
        if self.depth == MAX_CALL_DEPTH {
            return Err(Error::limit(format!("{} nest more than {MAX_CALL_DEPTH} deep", what()))
                .with_hint("check that the recursion reaches a case that ends it"));
        }
        self.depth += 1;
        let result = match stacker::remaining_stack() {
            Some(left) if left < STACK_RESERVE => self.on_new_segment(what, body),
            _ => crate::stack::deeper(|| body(self)),
        };
        self.depth -= 1;
        result
    }

    #[cold]
    #[inline(never)]
    fn on_new_segment<T>(
        &mut self,
        what: impl FnOnce() -> String,
        body: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        // The allocator does not see stack segments.
        let room = self.world.budget.make_room((self.stack_segments + 1) * STACK_SEGMENT);
        room.map_err(|error| error.with_note(format!("{} were nested {} deep", what(), self.depth)))?;
        self.stack_segments += 1;
        let result = stacker::grow(STACK_SEGMENT, || body(self));
        self.stack_segments -= 1;
        result
    }

    fn builtin(&mut self, builtin: Builtin, arguments: &[Expr], result: &Type) -> Result<Value> {
        if let [only] = arguments
            && let Some(folded) = self.fold(builtin, only, result)?
        {
            return Ok(folded);
        }
        let mut values: SmallVec<[Value; 3]> = SmallVec::new();
        for argument in arguments {
            values.push(self.value(argument)?);
        }
        builtins::call(builtin, &values, result, &self.world.budget)
    }

    fn attribute(&mut self, owner: &Value, attribute: Attribute) -> Result<Value> {
        let ints_in = |values: &mut dyn Iterator<Item = Value>| {
            let mut ints = Vec::new();
            for value in values {
                value.each_int(&mut |int| self.world.budget.spend(1).map(|()| ints.push(Value::Int(int))))?;
            }
            Ok(Value::list(ints))
        };
        let Value::Move(played) = owner else {
            return ints_in(&mut owner.as_position().parts.iter().flat_map(|part| part.written_fields()));
        };
        match attribute {
            Attribute::Args => ints_in(&mut played.binders.iter().cloned()),
            Attribute::Name => Ok(Value::str(&played.name)),
            Attribute::Part => Ok(Value::Int(played.part as i64)),
            Attribute::From => Ok(Value::position(played.origin.part(played.part))),
            Attribute::Score => self.points(played).map(Value::Int),
            Attribute::To => {
                self.world.budget.spend(played.origin.parts.len() as u64)?;
                Ok(Value::position(played.to()))
            }
        }
    }
}

pub(super) fn collection(items: Vec<Value>, ty: &Type) -> Value {
    match ty {
        Type::Set(_) => Value::set(items),
        Type::Tuple(_) => Value::tuple(items),
        _ => Value::list(items),
    }
}
