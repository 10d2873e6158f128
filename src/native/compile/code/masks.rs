//! Sets that are masks: of ints in 0..63, and boards within the rectangle.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, Value as Word};

use super::lists::allocate;
use super::loops::Body;
use super::values::Stored;
use super::{Emitter, Int, Val};
use crate::ir::{CollectionOp, CompareOp, IntOp, Type};
use crate::native::compile::{Emit, Refusal};
use crate::native::runtime::boards::Grid;
use crate::native::runtime::calls;
use crate::native::runtime::machine::Status;
use crate::native::runtime::words::{Masks, Rectangle, stored_type};
use crate::value::Value;

#[derive(Clone)]
pub struct Mask {
    pub bits: Word,
    /// Whether the set also has an item that has no bit.
    pub spills: Int,
    pub ty: Type,
}

impl Mask {
    pub fn exact(code: &mut Emitter, bits: Word, ty: &Type) -> Val {
        Val::Mask(Mask { bits, spills: code.constant(0), ty: ty.clone() })
    }

    pub fn of(code: &mut Emitter, set: &Val) -> Mask {
        match set {
            Val::Mask(mask) => mask.clone(),
            Val::Constant(value, ty) => {
                let bits = || value.as_slice().iter().map(|item| code.masks.bit(item));
                let (all, spills) =
                    (bits().flatten().fold(0i64, |all, bit| all | 1 << bit), bits().any(|bit| bit.is_none()));
                Mask { bits: code.word(all), spills: code.constant(spills.into()), ty: ty.clone() }
            }
            _ => unreachable!("a set of this type is a mask or a constant"),
        }
    }
}

impl Val {
    /// The bits of a set, all of whose items must have one.
    pub fn exact_mask(&self, code: &mut Emitter) -> Emit<Word> {
        let mask = Mask::of(code, self);
        if matches!(self, Val::Constant(..)) && mask.spills.known() != Some(0) {
            return Err(Refusal::Unfit(Masks::unfit(&mask.ty)));
        }
        code.require(mask.spills, false, Status::of_unfit(Masks::unfit(&mask.ty)));
        Ok(mask.bits)
    }
}

fn rectangle(code: &Emitter) -> Rectangle {
    code.masks.boards.expect("a board is a mask only in a rectangle")
}

pub fn item_of_bit(code: &mut Emitter, bit: Int, set: &Type) -> Val {
    if *stored_type(set) == Type::Int {
        return Val::Int(bit);
    }
    let Rectangle { rows, columns } = rectangle(code);
    let row = code.arithmetic(IntOp::Divide, bit, columns).within(0..=rows - 1);
    Val::Tuple(vec![Val::Int(row), Val::Int(code.arithmetic(IntOp::Remainder, bit, columns))])
}

/// An item's place in a mask, which means something only if it has one; and whether it has.
fn bit_of(code: &mut Emitter, item: &Val) -> (Word, Int) {
    if let Val::Int(number) = item {
        return (number.word, code.is_index(*number, 64));
    }
    let (Rectangle { rows, columns }, row, column) =
        (rectangle(code), item.members()[0].int(), item.members()[1].int());
    let (row_fits, column_fits) = (code.is_index(row, rows), code.is_index(column, columns));
    let row_start = code.ins().imul_imm_s(row.word, columns);
    (code.ins().iadd(row_start, column.word), code.both(row_fits, column_fits))
}

pub fn holds(code: &mut Emitter, set: &Val, item: &Val) -> Emit<Int> {
    let (bits, (place, fits)) = (set.exact_mask(code)?, bit_of(code, item));
    let shifted = code.ins().ushr(bits, place);
    Ok(Int::new(code.ins().band(shifted, fits.word), 0..=1))
}

/// The set of the items that `produce` hands to the body that it is given.
pub fn gather(code: &mut Emitter, ty: &Type, produce: impl FnOnce(&mut Emitter, Body<Val>) -> Emit<()>) -> Emit<Val> {
    let (bits, fit, mut always_fit) = (code.variable(0), code.variable(1), true);
    produce(code, &mut |code, item, _| {
        let (place, fits) = bit_of(code, &item);
        let bit = code.ins().ishl(fits.word, place);
        code.update(bits, |ins, old| ins.bor(old, bit));
        code.update(fit, |ins, old| ins.band(old, fits.word));
        always_fit &= fits.known() == Some(1);
        Ok(())
    })?;
    let fit = Int::new(code.get(fit), always_fit.into()..=1);
    Ok(Val::Mask(Mask { bits: code.get(bits), spills: code.not(fit), ty: ty.clone() }))
}

/// What lies outside the mask does not matter where it is only taken away, or intersected with what lies inside.
pub fn combine(code: &mut Emitter, op: CollectionOp, left: &Val, right: &Val) -> Emit<Val> {
    let (a, b) = (Mask::of(code, left), Mask::of(code, right));
    let bits = match op {
        CollectionOp::Union => {
            let (bits, spills) = (code.ins().bor(a.bits, b.bits), code.arithmetic(IntOp::Or, a.spills, b.spills));
            return Ok(Val::Mask(Mask { bits, spills, ..a }));
        }
        CollectionOp::Difference => left.exact_mask(code).map(|bits| code.ins().band_not(bits, b.bits))?,
        CollectionOp::Intersection => {
            if b.spills.known() == Some(0) { right } else { left }.exact_mask(code)?;
            code.ins().band(a.bits, b.bits)
        }
        _ => left.exact_mask(code).and(right.exact_mask(code)).map(|_| code.ins().bxor(a.bits, b.bits))?,
    };
    Ok(Mask::exact(code, bits, &a.ty))
}

pub fn compare(code: &mut Emitter, left: &Val, op: CompareOp, right: &Val) -> Emit<Int> {
    use CompareOp::*;
    if let Greater | GreaterEqual = op {
        return compare(code, right, if op == Greater { Less } else { LessEqual }, left);
    }
    let (inner, outer) = (Mask::of(code, left), right.exact_mask(code)?);
    let (fits, kept) = (code.not(inner.spills), if op == Equal { outer } else { code.ins().band(inner.bits, outer) });
    let mut holds = code.flag(inner.bits, IntCC::Equal, kept);
    if op == Less {
        let differ = code.flag(inner.bits, IntCC::NotEqual, outer);
        holds = code.both(holds, differ);
    }
    Ok(code.both(holds, fits))
}

/// `regions` or `components`, which `function` finds with the help of `guide`.
fn pieces(code: &mut Emitter, function: *const (), guide: Word, set: Word, ty: &Type) -> Val {
    let address = allocate(code, 64, ty);
    let length = Int::new(code.call(function, &[guide, set, address]), 0..=64);
    Val::Stored(Stored { address, length, ints: (0..=63).into(), ty: ty.clone() })
}

pub fn regions(code: &mut Emitter, board: &Val, ty: &Type) -> Emit<Val> {
    let (bits, grid) = (board.exact_mask(code)?, code.hold(Grid::new(rectangle(code))));
    Ok(pieces(code, calls::regions as *const (), grid, bits, ty))
}

pub fn shape(code: &mut Emitter, board: &Val, ty: &Type) -> Emit<Val> {
    let (bits, grid) = (board.exact_mask(code)?, code.hold(Grid::new(rectangle(code))));
    let shape = code.call(calls::shape as *const (), &[grid, bits]);
    let is_lost = code.test(shape, IntCC::Equal, 0);
    code.rarely(is_lost, |code| code.jump_if(bits, Status::UnfitBoard));
    Ok(Mask::exact(code, shape, ty))
}

pub fn components(code: &mut Emitter, vertices: &Val, lists: &Value, ty: &Type) -> Emit<Val> {
    let mut neighbours = [0u64; 64];
    for (from, successors) in lists.items().take(64).enumerate() {
        for to in successors.items().take(1 << 20).filter_map(|to| code.masks.bit(&to)) {
            neighbours[from] |= 1 << to;
            neighbours[to as usize] |= 1 << from;
        }
    }
    let (bits, guide) = (vertices.exact_mask(code)?, code.hold(neighbours));
    let unlisted = code.ins().band_imm_s(bits, (-1i64).unbounded_shl(lists.len().min(64) as u32));
    code.jump_if(unlisted, Status::Fault);
    Ok(pieces(code, calls::components as *const (), guide, bits, ty))
}
