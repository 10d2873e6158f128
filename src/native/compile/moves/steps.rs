//! Writes the code for the steps that `analysis::binder` gives.

use cranelift_codegen::ir::Block;

use crate::analysis::binder::known::Scope;
use crate::analysis::binder::steps::{Id, LinearInt, Step};
use crate::ir::CompareOp::*;
use crate::ir::IntOp;
use crate::native::compile::code::{Emitter, Int, Val};
use crate::native::compile::exprs::ExprCompiler;
use crate::native::compile::exprs::positions::member_built;
use crate::native::compile::{Emit, Refusal};
use crate::native::runtime::words::has_words;

/// The values of the binder that are left, and where to go if none is.
#[derive(Clone, Copy)]
pub struct BinderRange {
    pub first: Int,
    pub last: Int,
    pub empty: Block,
}

pub fn value_at(code: &mut Emitter, int: LinearInt<Int>, binder: Int) -> Int {
    let scaled = code.multiply(int.slope, binder);
    code.add(int.base, scaled)
}

/// Gives `read` what is known of the names where the code stands.
pub fn in_scope<T>(exprs: &ExprCompiler, read: impl FnOnce(&Scope) -> T) -> T {
    let (game, world) = (exprs.game(), &exprs.rules.world);
    let slots = exprs.scope.slots.iter().enumerate().filter_map(|(slot, val)| Some((slot, val.as_ref()?.known())));
    read(&Scope {
        program: &world.program(),
        globals: &world.globals.borrow(),
        params: game.params.iter().map(Val::known).collect(),
        moving_params: &game.group.moving_params,
        slots: slots.collect(),
    })
}

/// By step. None for those that give no value.
pub struct Values(Vec<Option<Val>>);

impl Values {
    fn get(&self, id: Id) -> &Val {
        self.0[id].as_ref().expect("the step gives a value")
    }

    pub fn int(&self, id: Id) -> Int {
        self.get(id).int()
    }

    pub fn line(&self, LinearInt { base, slope }: LinearInt) -> LinearInt<Int> {
        LinearInt { base: self.int(base), slope: self.int(slope) }
    }
}

pub fn write(exprs: &mut ExprCompiler, code: &mut Emitter, steps: &[Step], range: &mut BinderRange) -> Emit<Values> {
    let (mut values, depth) = (Values(Vec::new()), exprs.calls.inlined.len());
    let written = steps.iter().try_for_each(|step| {
        let value = value_of(exprs, code, step, &values)?;
        if value.is_none() {
            carry_out(exprs, code, step, &values, range)?;
        }
        values.0.push(value);
        Ok(())
    });
    (depth..exprs.calls.inlined.len()).for_each(|_| exprs.leave(()));
    written.map(|()| values)
}

fn value_of(exprs: &mut ExprCompiler, code: &mut Emitter, step: &Step, values: &Values) -> Emit<Option<Val>> {
    Ok(Some(match *step {
        Step::Int(number) => Val::Int(code.constant(number)),
        Step::Value(ref expr) if has_words(&expr.ty) => exprs.expr(code, expr)?,
        Step::Param(index) => exprs.game().params[index].clone(),
        Step::Item(list, at) => match (values.get(list), code.constant(at as i64)) {
            (Val::Tuple(members), _) => members[at].clone(),
            (list, at) => list.checked_index(code, at).and_then(|at| list.item(code, at))?,
        },
        Step::Arithmetic(op, a, b) => Val::Int(code.arithmetic(op, values.int(a), values.int(b))),
        Step::Min(a, b) => Val::Int(code.min(values.int(a), values.int(b))),
        Step::Max(a, b) => Val::Int(code.max(values.int(a), values.int(b))),
        _ => return Ok(None),
    }))
}

fn carry_out(
    exprs: &mut ExprCompiler,
    code: &mut Emitter,
    step: &Step,
    values: &Values,
    range: &mut BinderRange,
) -> Emit<()> {
    match *step {
        Step::Bind(ref pattern, id) => exprs.bind(code, pattern, values.get(id).clone())?,
        Step::Enter(function) if exprs.can_inline(function) => drop(exprs.enter(function, Vec::new())),
        Step::Leave => exprs.leave(()),
        Step::Part(ref build) => member_built(exprs, code, build).map(drop)?,
        Step::AtMost { slope, room } => range.keep_at_most(code, values.int(slope), values.int(room)),
        Step::Require(truth, wanted) => code.require(values.int(truth), wanted, range.empty),
        // It is monotone, so the checks at both ends will do.
        Step::Computes(int) => {
            [range.first, range.last].into_iter().for_each(|end| _ = value_at(code, values.line(int), end))
        }
        _ => return Err(Refusal::NotLinear),
    }
    Ok(())
}

impl BinderRange {
    fn keep_at_most(&mut self, code: &mut Emitter, slope: Int, mut room: Int) {
        let is_small = |int: Int| int.low >= 0 && int.high <= i32::MAX.into();
        let [rises, falls, level] = [Greater, Less, Equal].map(|op| code.compare(slope, op, 0));
        let checks_first = slope.known().is_none() && is_small(slope) && is_small(self.first);
        if checks_first {
            // This often spares the division, and else makes it one of small naturals.
            let least = code.multiply(slope, self.first);
            code.require_that(least, LessEqual, room, self.empty);
            room = room.within(0..=i64::MAX);
        } else {
            let lacks_room = code.compare(room, Less, 0);
            let impossible = code.both(level, lacks_room);
            code.require(impossible, false, self.empty);
        }
        let size = code.abs(slope);
        let divisor = code.max(size, 1);
        let bound = code.arithmetic(IntOp::Divide, room, divisor);
        let lowered = code.min(self.last, bound);
        self.last = code.select(rises, lowered, self.last);
        if falls.known() != Some(0) {
            let least = code.subtract(0, bound);
            let raised = code.max(self.first, least);
            self.first = code.select(falls, raised, self.first);
        }
        if !checks_first {
            code.require_that(self.first, LessEqual, self.last, self.empty);
        }
    }
}
