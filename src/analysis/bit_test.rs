//! Recognises a guard that tests the bit whose number is a binder, as in `i in 0..<n if used >> i & 1 == 0`.

use crate::ir::{CompareOp, Expr, ExprKind, IntOp, Slot};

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
pub fn tested_bit(guard: &Expr, binder: Slot) -> Option<(&Expr, bool)> {
    match &guard.kind {
        ExprKind::And(first, _) => tested_bit(first, binder),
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
