//! Comparisons of values of any type.

use cranelift_codegen::ir::InstBuilder;

use super::builtins::interpreted;
use super::lists::{merged, orders_by_words};
use super::loops::count_up;
use super::masks::{self, Mask};
use super::{Emitter, Int, Val};
use crate::analysis::Interval;
use crate::ir::CompareOp::{self, *};
use crate::ir::{CollectionOp, Type};
use crate::native::compile::Emit;
use crate::native::runtime::calls::{self, Request};
use crate::native::runtime::words::stored_type;
use crate::value::Value;

/// The widest span of a constant collection of ints that gets a table to look items up in.
const WIDEST_TABLE: u64 = 1 << 25;

/// `ty` is that of `a`.
pub fn compare(code: &mut Emitter, a: &Val, op: CompareOp, b: &Val, ty: &Type) -> Emit<Int> {
    match (op, ty) {
        (In, _) => contains(code, b, a, ty),
        (NotIn, _) => contains(code, b, a, ty).map(|found| code.not(found)),
        (_, Type::Int | Type::Bool | Type::Outcome) => Ok(code.compare(a.int(), op, b.int())),
        (NotEqual, _) => compare(code, a, Equal, b, ty).map(|equal| code.not(equal)),
        _ if code.masks.is_mask(ty) => masks::compare(code, a, op, b),
        (Equal, Type::Tuple(types)) => {
            a.members().iter().zip(b.members()).zip(&**types).try_fold(code.constant(1), |all, ((a, b), ty)| {
                compare(code, a, Equal, b, ty).map(|equal| code.both(all, equal))
            })
        }
        (Equal, Type::List(_) | Type::Set(_) | Type::Str) => equal_items(code, a, b),
        (_, Type::Tuple(_)) if orders_by_words(ty) => {
            // The first members that differ decide, and the last pair if none does.
            let pairs = a.words(code)?.into_iter().zip(b.words(code)?).rev();
            let mut pairs = pairs.map(|(a, b)| (Int::new(a, Interval::ALL), Int::new(b, Interval::ALL)));
            let last = pairs.next().map(|(a, b)| code.compare(a, op, b)).expect("a tuple has members");
            Ok(pairs.fold(last, |later, (a, b)| {
                let (tie, own) = (code.compare(a, Equal, b), code.compare(a, op, b));
                code.select(tie, later, own)
            }))
        }
        (LessEqual | GreaterEqual, Type::Set(item)) if orders_by_words(item) => {
            let (inner, outer) = if op == LessEqual { (a, b) } else { (b, a) };
            merged(code, CollectionOp::Difference, inner, outer).map(|outside| code.compare(outside.length, Equal, 0))
        }
        (_, Type::List(_) | Type::Str) if orders_by_words(stored_type(ty)) => {
            let (width, mut arguments) = (code.masks.item_width(ty) as i64, Vec::new());
            for side in [a, b] {
                let stored = side.stored(code)?;
                arguments.extend([stored.address, code.multiply(stored.length, width).word]);
            }
            let order = Int::new(code.call(calls::order as *const (), &arguments), -1..=1);
            Ok(code.compare(order, op, 0))
        }
        _ => Ok(interpreted(code, Request::Compare(op), &[(a.clone(), ty), (b.clone(), ty)], &Type::Bool)?.int()),
    }
}

fn equal_items(code: &mut Emitter, a: &Val, b: &Val) -> Emit<Int> {
    let (lengths, ty) = ((a.length(code)?, b.length(code)?), a.collection_type());
    let same_length = code.compare(lengths.0, Equal, lengths.1);
    let count = if lengths.0.known().is_some() { lengths.0 } else { lengths.1 };
    let equal_at = |code: &mut Emitter, a: &Val, b: &Val, index: Int| {
        let (x, y) = (a.stored_item(code, index)?, b.stored_item(code, index)?);
        compare(code, &x, Equal, &y, stored_type(&ty))
    };
    let (zero, last) = (code.constant(0), code.subtract(count, 1));
    if let (Some(1), Some(1)) = (same_length.known(), count.known()) {
        return equal_at(code, a, b, zero);
    }
    let indexes = Val::Range(zero, last);
    let (a, b) = match indexes.unrolled_length(code) {
        Some(_) => (a.clone(), b.clone()),
        None => (a.indexable(code)?, b.indexable(code)?),
    };
    code.holds_unless(|code, differ| {
        code.require(same_length, true, differ);
        indexes.each_stored(code, &mut |code, index, _| {
            equal_at(code, &a, &b, index.int()).map(|equal| code.require(equal, true, differ))
        })
    })
}

fn contains(code: &mut Emitter, collection: &Val, item: &Val, item_type: &Type) -> Emit<Int> {
    let ty = collection.collection_type();
    let absent = match collection {
        Val::Range(first, last) => {
            let (from, to) = (code.compare(*first, LessEqual, item.int()), code.compare(item.int(), LessEqual, *last));
            return Ok(code.both(from, to));
        }
        Val::Mask(_) => return masks::holds(code, collection, item),
        Val::Constant(..) if code.masks.is_mask(&ty) && Mask::of(code, collection).spills.known() == Some(0) => {
            return masks::holds(code, collection, item);
        }
        Val::Constant(ints, _)
            if *item_type == Type::Int && ints.len() > 4 && collection.ints().len() <= WIDEST_TABLE =>
        {
            return Ok(look_up(code, ints, collection.ints(), item.int()));
        }
        _ if matches!(ty, Type::Set(_)) && orders_by_words(item_type) && collection.unrolled_length(code).is_none() => {
            let (set, width) = (collection.stored(code)?, code.word(code.masks.item_width(&ty) as i64));
            let wanted = Val::Items(vec![item.clone()], Type::list(item_type.clone())).stored(code)?;
            let found = code.call(calls::holds as *const (), &[set.address, set.length.word, width, wanted.address]);
            return Ok(Int::new(found, 0..=1));
        }
        _ if ty == Type::Str => {
            let (text, length, zero) = (collection.stored(code)?, item.length(code)?, code.constant(0));
            let last = code.subtract(text.length, length);
            code.holds_unless(|code, found| {
                count_up(code, zero, last, &mut |code, start, _| {
                    let candidate = text.stretch(code, start, length);
                    equal_items(code, &candidate, item).map(|equal| code.require(equal, false, found))
                })
            })
        }
        _ => code.holds_unless(|code, found| {
            collection.each_item(code, &mut |code, other, _| {
                compare(code, item, Equal, &other, item_type).map(|equal| code.require(equal, false, found))
            })
        }),
    };
    absent.map(|absent| code.not(absent))
}

fn look_up(code: &mut Emitter, ints: &Value, span: Interval, number: Int) -> Int {
    // One more entry, which is clear, for every number outside.
    let mut present = vec![0u8; span.len() as usize + 1];
    ints.items().for_each(|int| present[int.as_int().abs_diff(span.first) as usize] = 1);
    let (table, outside) = (code.address(present.as_ptr()), code.word(span.len() as i64));
    code.hold(present);
    let offset = code.ins().iadd_imm_s(number.word, span.first.wrapping_neg());
    let offset = code.ins().umin(offset, outside);
    let address = code.ins().iadd(table, offset);
    Int::new(code.load_narrow(address, 1), 0..=1)
}
