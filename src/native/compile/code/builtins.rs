//! The built-in functions that rules use most. The others are calls for the interpreter.

use cranelift_codegen::ir::InstBuilder;
use cranelift_codegen::ir::types::{F64, I64};

use super::compare::compare;
use super::values::{LENGTHS, NO_WORDS, Stored};
use super::{Emitter, Int, Val, lists, masks};
use crate::analysis::Interval;
use crate::ir::{Builtin, CompareOp, Type};
use crate::native::compile::{Emit, Task};
use crate::native::runtime::calls::{self, InterpreterCall, Operand, Request};
use crate::native::runtime::machine::Status;
use crate::native::runtime::words::{has_words, stored_type};

pub fn builtin(code: &mut Emitter, builtin: Builtin, operands: &[(Val, &Type)], ty: &Type) -> Emit<Val> {
    use Builtin::*;
    let vals: Vec<&Val> = operands.iter().map(|operand| &operand.0).collect();
    if vals.iter().all(|val| matches!(val, Val::Int(_)))
        && let Some(result) = of_ints(code, builtin, &vals.iter().map(|val| val.int()).collect::<Vec<_>>())
    {
        return Ok(Val::Int(result));
    }
    let (first, is_mask) = (operands[0].1, code.masks.is_mask(operands[0].1));
    // A string's items are strings, which only the interpreter puts in a list.
    let keeps_items = *first != Type::Str || *ty == Type::Str;
    Ok(match (builtin, &vals[..]) {
        (Len, [items]) => Val::Int(items.length(code)?),
        (List | Set, &[items]) if first == ty => items.clone(),
        (List, [items]) if keeps_items => Val::Stored(lists::copy(code, items, ty)?),
        (Set, [items]) => lists::set_of(code, items, ty)?,
        (Sort, [items]) if keeps_items && *stored_type(ty) == Type::Int => lists::sorted(code, items, ty)?,
        (Reverse, [items]) if keeps_items => Val::Stored(lists::reversed(code, items, ty)?),
        (Replace, &[Val::Items(items, _), Val::Int(index), item])
            if *ty != Type::Str && index.known().is_some_and(|index| (0..items.len() as i64).contains(&index)) =>
        {
            let mut items = items.clone();
            items[index.low as usize] = item.clone();
            Val::Items(items, ty.clone())
        }
        (Replace | Remove, [items, index, new @ ..]) if keeps_items => {
            Val::Stored(lists::splice(code, items, index.int(), new.first().copied().cloned(), ty)?)
        }
        (Enumerate, [items]) => {
            let length = items.length(code)?;
            Val::Zipped(
                vec![Val::Range(code.constant(0), code.subtract(length, 1)), items.indexable(code)?],
                ty.clone(),
            )
        }
        (Zip, _) => Val::Zipped(vals.iter().map(|items| items.indexable(code)).collect::<Emit<_>>()?, ty.clone()),
        (Index, [items, wanted]) if *first != Type::Str => Val::Int(place_of(code, items, wanted, operands[1].1)?),
        (Str, [Val::Int(number)]) if *first == Type::Int => {
            let address = lists::allocate(code, 20, ty);
            let length = self::Int::new(code.call(calls::decimal as *const (), &[number.word, address]), 1..=20);
            Val::Stored(Stored { address, length, ints: Interval::new(b'-'.into(), b'9'.into()), ty: ty.clone() })
        }
        (Int, [Val::Int(number)]) if *first != Type::Outcome => Val::Int(*number),
        (Int, [Val::Items(codes, Type::Str)]) if codes.len() == 1 => {
            let digit = code.subtract(codes[0].int(), i64::from(b'0'));
            Val::Int(code.check_index(digit, 10))
        }
        (Factor | Divisors, [Val::Int(number)]) => {
            code.needs_help = true;
            code.write_exchange(&[number.word]);
            code.call_with(calls::factors as *const (), builtin);
            let list = Val::returned(code, ty);
            Val::Stored(Stored { ints: Interval::new(1, number.high.max(1)), ..lists::copy(code, &list, ty)? })
        }
        (Ord, [text]) => Val::Int(text.only_character(code)?),
        (Regions, [board]) if is_mask => masks::regions(code, board, ty)?,
        (Shape, [board]) if is_mask => masks::shape(code, board, ty)?,
        (Components, [vertices, Val::Constant(lists, _)])
            if is_mask && lists.items().all(|list| list.len() < 1 << 20) =>
        {
            masks::components(code, vertices, lists, ty)?
        }
        _ => interpreted(code, Request::Builtin(builtin), operands, ty)?,
    })
}

fn of_ints(code: &mut Emitter, builtin: Builtin, ints: &[Int]) -> Option<Int> {
    use Builtin::{Abs, BitLength, Gcd, IsPrime, Isqrt, Lcm, Max, Min, NimMul, Popcount};
    let (first, words) = (*ints.first()?, ints.iter().map(|int| int.word).collect::<Vec<_>>());
    let roots = 0..=first.high.max(0).isqrt();
    Some(match builtin {
        Min => ints[1..].iter().fold(first, |least, &int| code.min(least, int)),
        Max => ints[1..].iter().fold(first, |most, &int| code.max(most, int)),
        Abs => code.abs(first),
        Popcount => {
            let size = code.abs(first);
            Int::new(code.ins().popcnt(size.word), 0..=63)
        }
        BitLength => {
            let size = code.abs(first);
            let zeros = Int::new(code.ins().clz(size.word), 1..=64);
            code.subtract(64, zeros)
        }
        // The root of a double is exact enough while the double is.
        Isqrt if first.high < 1 << 50 => {
            code.check(first, CompareOp::GreaterEqual, 0);
            let double = code.ins().fcvt_from_sint(F64, first.word);
            let root = code.ins().sqrt(double);
            Int::new(code.ins().fcvt_to_sint_sat(I64, root), roots)
        }
        Isqrt => Int::new(code.checked_call(calls::isqrt as *const (), &words), roots),
        IsPrime => Int::new(code.call(calls::is_prime as *const (), &words), 0..=1),
        Gcd if ints.len() == 2 => {
            let largest = ints.iter().map(|int| int.low.saturating_abs().max(int.high.saturating_abs())).max()?;
            Int::new(code.checked_call(calls::gcd as *const (), &words), 0..=largest)
        }
        Lcm if ints.len() == 2 => Int::new(code.checked_call(calls::lcm as *const (), &words), Interval::NATURALS),
        NimMul => Int::new(code.checked_call(calls::nim_mul as *const (), &words), Interval::NATURALS),
        _ => return None,
    })
}

fn place_of(code: &mut Emitter, items: &Val, wanted: &Val, ty: &Type) -> Emit<Int> {
    let (place, found) = (code.variable(0), code.block());
    items.each_item(code, &mut |code, item, _| {
        compare(code, wanted, CompareOp::Equal, &item, ty).map(|equal| code.require(equal, false, found))?;
        code.update(place, |ins, old| ins.iadd_imm_s(old, 1));
        Ok(())
    })?;
    code.jump_then(Status::Fault, found);
    Ok(Int::new(code.get(place), LENGTHS))
}

/// Puts the operands that are not constants in the exchange.
pub fn pass(code: &mut Emitter, operands: &[(Val, &Type)]) -> Emit<Vec<Operand>> {
    let (mut words, mut described) = (Vec::new(), Vec::new());
    for (val, ty) in operands {
        described.push(match val {
            Val::Constant(value, _) => Operand::Constant(value.clone()),
            _ => val.words(code).map(|own| words.extend(own)).map(|()| Operand::Passed((*ty).clone()))?,
        });
    }
    code.write_exchange(&words);
    Ok(described)
}

/// Has the interpreter do one operation.
pub fn interpreted(code: &mut Emitter, request: Request, operands: &[(Val, &Type)], result: &Type) -> Emit<Val> {
    // Code that runs for long would fill the pool, so there a result lasts only until the next call.
    let (masks, drops_earlier_results) = (code.masks, code.task != Task::Position);
    let can_copy = masks.is_flat(if masks.is_stored(result) { stored_type(result) } else { result });
    if !has_words(result) || (drops_earlier_results && !can_copy) {
        return Err(NO_WORDS);
    }
    code.needs_help = true;
    let operands = pass(code, operands)?;
    let call = InterpreterCall { request, operands, result: result.clone(), masks, drops_earlier_results };
    code.call_with(calls::call_interpreter as *const (), call);
    let val = Val::returned(code, result);
    if drops_earlier_results && masks.is_stored(result) {
        lists::copy(code, &val, result).map(Val::Stored)
    } else {
        Ok(val)
    }
}
