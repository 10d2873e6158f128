//! Writes the loop that tries the guards on a long range with a [`Filter`].

use std::mem::offset_of;

use cranelift_codegen::ir::{Block, InstBuilder, Value as Word};

use super::steps::{self, BinderRange};
use super::{Binder, GameCompiler, runs};
use crate::analysis::binder::guards::{self, Guards};
use crate::ir::{Clause, CompareOp, Pattern, Type};
use crate::native::compile::code::lists::allocate;
use crate::native::compile::code::loops::{LONGEST_LOOP, count_up};
use crate::native::compile::code::{Emitter, Int, Val};
use crate::native::compile::{Emit, Sink};
use crate::native::runtime::filter::{self, BATCH, BatchBuffer, Filter, MOST_INPUTS, MOST_STEPS};
use crate::simd::Instructions;

/// Writes the binder's moves with a filter, if the range may be long and its guards suit one.
pub fn write(game: &mut GameCompiler, code: &mut Emitter, binder: Binder) -> Emit<bool> {
    let (Binder { slot, first, last, rest, target }, least_batch) = (binder, game.exprs.rules.world.tuning.least_batch);
    let before_loop = rest.iter().take_while(|clause| !matches!(clause, Clause::For(..))).count();
    let suits = first.low > -(1 << 60) && last.high < 1 << 60 && last.high.saturating_sub(first.low) >= least_batch;
    let Some(covered) = rest[..before_loop].iter().rposition(|clause| suits && matches!(clause, Clause::If(_))) else {
        return Ok(false);
    };
    let (covered, later) = rest.split_at(covered + 1);
    let unguarded: Vec<_> =
        covered.iter().filter(|clause| !matches!(clause, Clause::If(_))).chain(later).copied().collect();
    let guards = steps::in_scope(game.exprs, |scope| guards::read(scope, slot, covered));
    let guards = guards.filter(|guards| guards.steps.len() <= MOST_STEPS && guards.inputs.len() <= MOST_INPUTS);
    let Some(Guards { before, steps, inputs }) = guards else { return Ok(false) };
    code.attempt(|code| {
        let (usable, ready) = (code.variable(0), code.block());
        let buffer = allocate(code, (size_of::<BatchBuffer>() / 8) as i64, &Type::list(Type::Int));
        // An operand that fails might not have been needed, so that only leaves the filter unused.
        let scratch = code.get(code.scratch);
        let range = &mut BinderRange { first, last, empty: ready };
        let (values, _) = code.catching(ready, |code| steps::write(game.exprs, code, &before, range));
        let inputs: Vec<Word> = values.iter().flat_map(|values| inputs.iter().map(|&id| values.int(id).word)).collect();
        code.store(&inputs, buffer, offset_of!(BatchBuffer, inputs));
        code.set(usable, 1);
        code.fall_into(ready);
        code.set(code.scratch, scratch);
        values?;
        let filter = code.hold(Filter { steps, instructions: Instructions::best() });
        let usable = Int::new(code.get(usable), 0..=1);
        // A search for a P often ends within the first few moves.
        let opening = if game.plan.sink == Sink::Wins { least_batch } else { BATCH as i64 };
        let moves = |game: &mut GameCompiler, code: &mut Emitter, value: Int, clauses: &[&Clause], next: Block| {
            game.exprs.bind(code, &Pattern::Local(slot), Val::Int(value))?;
            game.moves(code, clauses, target, next)
        };
        each_batch(code, first, last, opening, |code, start, end| {
            let ([singly, done], gap) = (code.blocks(), code.subtract(end, start));
            code.require_that(gap, CompareOp::GreaterEqual, least_batch, singly);
            code.require(usable, true, singly);
            let count = code.call(filter::run as *const (), &[code.machine, filter, buffer, start.word, end.word]);
            let count = Int::new(count, -1..=BATCH as i64);
            code.require_that(count, CompareOp::GreaterEqual, 0, singly);
            code.spend(gap.word);
            let places = code.ins().iadd_imm_s(buffer, offset_of!(BatchBuffer, passed) as i64);
            let batch = Binder { first: start, last: end, rest: &unguarded, ..binder };
            let (folded, last_index) =
                (runs::fold_passed(game, code, batch, (places, count))?, code.subtract(count, 1));
            count_up(code, folded, last_index, &mut |code, index, next| {
                let address = code.element(places, index.word, 2);
                let place = Int::new(code.load_narrow(address, 2), 0..=BATCH as i64 - 1);
                let value = code.add(start, place).within(first.low..=last.high);
                moves(game, code, value, &unguarded, next)
            })?;
            code.jump_then(done, singly);
            count_up(code, start, end, &mut |code, value, next| moves(game, code, value, rest, next))?;
            code.fall_into(done);
            Ok(())
        })
    })
}

/// Visits the first and the last value of each batch. The first batch has `opening` values.
fn each_batch(
    code: &mut Emitter,
    first: Int,
    last: Int,
    opening: i64,
    body: impl FnOnce(&mut Emitter, Int, Int) -> Emit<()>,
) -> Emit<()> {
    let ([top, done], length) = (code.blocks(), code.subtract(last, first));
    code.check(length, CompareOp::Less, LONGEST_LOOP);
    let (start, gap) = (code.variable(first.word), code.variable(opening - 1));
    code.fall_into(top);
    let from = Int::new(code.get(start), first.low..=first.high.max(last.high + 1));
    code.require_that(from, CompareOp::LessEqual, last, done);
    let (from, most) = (from.within(first.low..=last.high), Int::new(code.get(gap), 0..=BATCH as i64 - 1));
    let end = code.add(from, most);
    let end = code.min(end, last).within(first.low..=last.high);
    body(code, from, end)?;
    let next = code.ins().iadd_imm_s(end.word, 1);
    code.set(start, next);
    code.set(gap, BATCH as i64 - 1);
    code.jump_then(top, done);
    Ok(())
}
