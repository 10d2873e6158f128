//! A binder over bit numbers whose guard tests that bit, as in `i in 0..<n if used >> i & 1 == 0`, visits only the bits
//! that pass. The guard is still checked, but no longer makes a branch that cannot be predicted.

use cranelift_codegen::ir::InstBuilder;

use super::values::Val;
use super::{Compiler, Emit};
use crate::ir::{Clause, CompareOp, Expr, ExprKind, IntOp, Pattern, Slot, Type};

fn is_int(expr: &Expr, wanted: i64) -> bool {
    matches!(expr.kind, ExprKind::Int(int) if int == wanted)
}

/// The operands, and for an AND also the other way round.
fn operands(expr: &Expr, wanted: IntOp) -> impl Iterator<Item = (&Expr, &Expr)> {
    let both = match &expr.kind {
        ExprKind::Arithmetic(op, a, b) if *op == wanted => vec![(&**a, &**b), (&**b, &**a)],
        _ => Vec::new(),
    };
    both.into_iter().take(if wanted == IntOp::And { 2 } else { 1 })
}

/// The int whose bit `expr` isolates, and whether that bit ends up as 1.
fn isolated(expr: &Expr, binder: Slot) -> Option<(&Expr, bool)> {
    let is_binder = |expr: &Expr| matches!(expr.kind, ExprKind::Local(slot) if slot == binder);
    let lowest = operands(expr, IntOp::And).filter(|pair| is_int(pair.1, 1));
    let lowest = lowest.chain(operands(expr, IntOp::Remainder).filter(|pair| is_int(pair.1, 2)));
    let shifted = lowest.flat_map(|pair| operands(pair.0, IntOp::ShiftRight)).find(|pair| is_binder(pair.1));
    let is_bit = |expr| {
        let powers = operands(expr, IntOp::Power).filter(|pair| is_int(pair.0, 2));
        operands(expr, IntOp::ShiftLeft).filter(|pair| is_int(pair.0, 1)).chain(powers).any(|pair| is_binder(pair.1))
    };
    let masked = operands(expr, IntOp::And).find(|pair| is_bit(pair.1));
    shifted.map(|pair| (pair.0, true)).or(masked.map(|pair| (pair.0, false)))
}

/// The int in which the binder's bit must be set, or else clear, for the guard to get past its first test.
fn tested(guard: &Expr, binder: Slot) -> Option<(&Expr, bool)> {
    match &guard.kind {
        ExprKind::And(first, _) => tested(first, binder),
        ExprKind::Compare(left, links) if let [(op, right)] = &links[..] => {
            let (bits, is_one) = isolated(left, binder)?;
            match (op, &right.kind) {
                (CompareOp::Equal, ExprKind::Int(0)) => Some((bits, false)),
                (CompareOp::NotEqual | CompareOp::Greater, ExprKind::Int(0)) => Some((bits, true)),
                (CompareOp::Equal | CompareOp::NotEqual, ExprKind::Int(1)) if is_one => {
                    Some((bits, *op == CompareOp::Equal))
                }
                _ => None,
            }
        }
        _ => None,
    }
}

impl Compiler<'_> {
    /// The items of a range that may pass the guard which comes next, as a set.
    pub fn chosen_bits(&mut self, pattern: &Pattern, source: &Val, rest: &[&Clause]) -> Emit<Option<Val>> {
        let (&Pattern::Local(binder), &Val::Range(first, last), [Clause::If(guard), ..]) = (pattern, source, rest)
        else {
            return Ok(None);
        };
        // A name cannot fail, and nor can a shift by so little.
        let is_name = |bits: &Expr| matches!(bits.kind, ExprKind::Local(slot) if slot != binder);
        let Some((bits, is_set)) = tested(guard, binder).filter(|found| is_name(found.0)) else { return Ok(None) };
        if first.low < 0 || first.high > 62 || last.low < -1 || last.high > 62 || !self.plan.masks.ints {
            return Ok(None);
        }
        let (bits, ones, end) = (self.int(bits)?.word, self.word(-1), self.ins().iadd_imm_s(last.word, 1));
        let [from, beyond] = [first.word, end].map(|bit| self.ins().ishl(ones, bit));
        let range = self.ins().band_not(from, beyond);
        let chosen = if is_set { self.ins().band(range, bits) } else { self.ins().band_not(range, bits) };
        Ok(Some(self.mask_val(chosen, &Type::Set(Type::Int.into()))))
    }
}
