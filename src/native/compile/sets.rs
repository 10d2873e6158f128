//! Sets that are masks: of ints in 0..63, and boards within the rectangle.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, Value as Word};

use super::ints::{Bounds, Int};
use super::loops::Body;
use super::values::{Mask, Stored, Val};
use super::{Compiler, Emit, Refusal};
use crate::ir::{CollectionOp, CompareOp, IntOp, Type};
use crate::native::runtime::boards::Grid;
use crate::native::runtime::calls;
use crate::native::runtime::machine::Status;
use crate::native::runtime::words::{Masks, Rectangle, Unfit, stored_type};
use crate::value::Value;

impl<'a> Compiler<'a> {
    fn rectangle(&self) -> Rectangle {
        self.plan.masks.boards.expect("a board is a mask only in a rectangle")
    }

    pub fn mask_val(&mut self, bits: Word, ty: &Type) -> Val {
        Val::Mask(Mask { bits, spills: self.constant(0), ty: ty.clone() })
    }

    pub fn mask(&mut self, set: &Val) -> Mask {
        match set {
            Val::Mask(mask) => mask.clone(),
            Val::Known(value, ty) => {
                let bits = || value.as_slice().iter().map(|item| self.plan.masks.bit(item));
                let (all, spills) =
                    (bits().flatten().fold(0, |all, bit| all | 1 << bit), bits().any(|bit| bit.is_none()));
                Mask { bits: self.word(all), spills: self.constant(spills.into()), ty: ty.clone() }
            }
            _ => unreachable!("a set of this type is a mask or a constant"),
        }
    }

    /// The bits of a set, all of whose items must have one.
    pub fn exact_mask(&mut self, set: &Val) -> Emit<Word> {
        let mask = self.mask(set);
        let unfit = Masks::unfit(&mask.ty);
        match mask.spills.known() {
            Some(0) => {}
            Some(_) if matches!(set, Val::Known(..)) => return Err(Refusal::Unfit(unfit)),
            _ => {
                let exit = self.exit_block(Status::of_unfit(unfit));
                self.require(mask.spills, false, exit);
            }
        }
        Ok(mask.bits)
    }

    pub fn item_of_bit(&mut self, bit: Int, set: &Type) -> Val {
        if *stored_type(set) == Type::Int {
            return Val::Int(bit);
        }
        let Rectangle { rows, columns } = self.rectangle();
        let row = self.with_constant(IntOp::Divide, bit, columns).within(Bounds(0, rows - 1));
        Val::Tuple(vec![Val::Int(row), Val::Int(self.with_constant(IntOp::Remainder, bit, columns))])
    }

    /// An item's place in a mask, which means something only if it has one; and whether it has.
    fn bit_of(&mut self, item: &Val) -> (Word, Int) {
        if let Val::Int(number) = item {
            let limit = self.constant(64);
            return (number.word, self.is_index(*number, limit));
        }
        let (rectangle, row, column) = (self.rectangle(), item.members()[0].int(), item.members()[1].int());
        let (rows, columns) = (self.constant(rectangle.rows), self.constant(rectangle.columns));
        let (row_fits, column_fits) = (self.is_index(row, rows), self.is_index(column, columns));
        let row_start = self.ins().imul(row.word, columns.word);
        (self.ins().iadd(row_start, column.word), self.both(row_fits, column_fits))
    }

    pub fn mask_holds(&mut self, set: &Val, item: &Val) -> Emit<Int> {
        let (bits, (place, fits)) = (self.exact_mask(set)?, self.bit_of(item));
        let shifted = self.ins().ushr(bits, place);
        Ok(Int::new(self.ins().band(shifted, fits.word), Bounds::BOOL))
    }

    /// The set of the items that `produce` hands to the body that it is given.
    pub fn gather(&mut self, ty: &Type, produce: impl FnOnce(&mut Self, Body<'_, 'a, Val>) -> Emit<()>) -> Emit<Val> {
        let (bits, fit) = (self.variable_from(0), self.variable_from(1));
        let mut always_fit = true;
        produce(self, &mut |this, item, _| {
            let ((place, fits), old, fitted) = (this.bit_of(&item), this.get(bits), this.get(fit));
            let bit = this.ins().ishl(fits.word, place);
            let (new, fitted) = (this.ins().bor(old, bit), this.ins().band(fitted, fits.word));
            this.set(bits, new);
            this.set(fit, fitted);
            always_fit &= fits.known() == Some(1);
            Ok(())
        })?;
        let fit = Int::new(self.get(fit), Bounds(always_fit.into(), 1));
        Ok(Val::Mask(Mask { bits: self.get(bits), spills: self.not(fit), ty: ty.clone() }))
    }

    /// What lies outside the mask does not matter where it is only taken away, or intersected with what lies inside.
    pub fn combine_masks(&mut self, op: CollectionOp, left: &Val, right: &Val) -> Emit<Val> {
        let (a, b) = (self.mask(left), self.mask(right));
        let bits = match op {
            CollectionOp::Union => {
                let (bits, spills) = (self.ins().bor(a.bits, b.bits), self.arithmetic(IntOp::Or, a.spills, b.spills));
                return Ok(Val::Mask(Mask { bits, spills, ..a }));
            }
            CollectionOp::Difference => self.exact_mask(left).map(|bits| self.ins().band_not(bits, b.bits))?,
            CollectionOp::Intersection => {
                self.exact_mask(if b.spills.known() == Some(0) { right } else { left })?;
                self.ins().band(a.bits, b.bits)
            }
            _ => {
                let (x, y) = (self.exact_mask(left)?, self.exact_mask(right)?);
                self.ins().bxor(x, y)
            }
        };
        Ok(self.mask_val(bits, &a.ty))
    }

    pub fn compare_masks(&mut self, op: CompareOp, left: &Val, right: &Val) -> Emit<Int> {
        use CompareOp::*;
        match op {
            Greater => return self.compare_masks(Less, right, left),
            GreaterEqual => return self.compare_masks(LessEqual, right, left),
            NotEqual => return self.compare_masks(Equal, left, right).map(|equal| self.not(equal)),
            _ => {}
        }
        let (inner, outer) = (self.mask(left), self.exact_mask(right)?);
        let fits = self.not(inner.spills);
        let kept = if op == Equal { outer } else { self.ins().band(inner.bits, outer) };
        let mut holds = self.flag(IntCC::Equal, inner.bits, kept);
        if op == Less {
            let differ = self.flag(IntCC::NotEqual, inner.bits, outer);
            holds = self.both(holds, differ);
        }
        Ok(self.both(holds, fits))
    }

    /// `regions` or `components`, which `function` finds with the help of `guide`.
    fn pieces(&mut self, function: *const (), guide: Word, set: Word, ty: &Type) -> Val {
        let room = self.constant(64);
        let address = self.allocate(room, ty);
        let length = Int::new(self.call(function, &[guide, set, address]), Bounds(0, 64));
        Val::Stored(Stored { address, length, ints: Bounds(0, 63), ty: ty.clone() })
    }

    pub fn regions(&mut self, board: &Val, ty: &Type) -> Emit<Val> {
        let (bits, grid) = (self.exact_mask(board)?, self.hold(Grid::new(self.rectangle())));
        Ok(self.pieces(calls::regions as *const (), grid, bits, ty))
    }

    pub fn shape(&mut self, board: &Val, ty: &Type) -> Emit<Val> {
        let (bits, grid, zero) = (self.exact_mask(board)?, self.hold(Grid::new(self.rectangle())), self.word(0));
        let shape = self.call(calls::shape as *const (), &[grid, bits]);
        let (lost, unfit) =
            (self.ins().icmp(IntCC::Equal, shape, zero), self.exit_block(Status::of_unfit(Unfit::Board)));
        self.rarely(lost, |this| {
            this.jump_if(bits, unfit);
            Ok(())
        })?;
        Ok(self.mask_val(shape, ty))
    }

    pub fn components(&mut self, vertices: &Val, lists: &Value, ty: &Type) -> Emit<Val> {
        let mut neighbours = [0u64; 64];
        for (from, successors) in lists.items().take(64).enumerate() {
            for to in successors.items().take(1 << 20).filter_map(|to| self.plan.masks.bit(&to)) {
                neighbours[from] |= 1 << to;
                neighbours[to as usize] |= 1 << from;
            }
        }
        let bits = self.exact_mask(vertices)?;
        let (unlisted, fault) =
            (self.ins().band_imm_s(bits, (-1i64).unbounded_shl(lists.len().min(64) as u32)), self.fault_block());
        self.jump_if(unlisted, fault);
        let guide = self.hold(neighbours);
        Ok(self.pieces(calls::components as *const (), guide, bits, ty))
    }
}
