//! Comparisons of values of any type.

use cranelift_codegen::ir::{InstBuilder, MemFlagsData, types::I64};

use super::ints::{Bounds, Int};
use super::sorted::orders_by_words;
use super::values::Val;
use super::{Compiler, Emit};
use crate::ir::{CollectionOp, CompareOp, IntOp, Type};
use crate::native::runtime::calls::{self, Operation};
use crate::native::runtime::words::stored_type;
use crate::value::Value;

/// The widest span of a constant collection of ints that gets a table to look items up in.
const WIDEST_TABLE: u64 = 1 << 25;

impl Compiler<'_> {
    pub fn compare(&mut self, op: CompareOp, left: (&Val, &Type), right: (&Val, &Type)) -> Emit<Int> {
        use CompareOp::*;
        let ((a, ty), b) = (left, right.0);
        match (op, ty) {
            (In, _) => self.contains(b, left),
            (NotIn, _) => self.contains(b, left).map(|found| self.not(found)),
            (_, Type::Int | Type::Bool | Type::Outcome) => Ok(self.compare_ints(op, a.int(), b.int())),
            _ if self.plan.masks.is_mask(ty) => self.compare_masks(op, a, b),
            (NotEqual, _) => self.compare(Equal, left, right).map(|equal| self.not(equal)),
            (Equal, Type::Tuple(types)) => {
                let mut all = self.constant(1);
                for ((a, b), ty) in a.members().iter().zip(b.members()).zip(&**types) {
                    let equal = self.compare(Equal, (a, ty), (b, ty))?;
                    all = self.both(all, equal);
                }
                Ok(all)
            }
            (Equal, Type::List(_) | Type::Set(_) | Type::Str) => self.equal_items(a, b),
            (_, Type::Tuple(_)) if orders_by_words(ty) => {
                let (a, b) = (self.words(std::slice::from_ref(a))?, self.words(std::slice::from_ref(b))?);
                // The first members that differ decide, and the last pair if none does.
                let mut pairs =
                    a.into_iter().zip(b).rev().map(|(a, b)| (Int::new(a, Bounds::ANY), Int::new(b, Bounds::ANY)));
                let last = pairs.next().map(|(a, b)| self.compare_ints(op, a, b)).expect("a tuple has members");
                Ok(pairs.fold(last, |later, (a, b)| {
                    let (tie, own) = (self.compare_ints(Equal, a, b), self.compare_ints(op, a, b));
                    self.select(tie, later, own)
                }))
            }
            (LessEqual | GreaterEqual, Type::Set(item)) if orders_by_words(item) => {
                let (inner, outer) = if op == LessEqual { (a, b) } else { (b, a) };
                let outside = self.merged(CollectionOp::Difference, inner, outer)?;
                Ok(self.compare_with(Equal, outside.length, 0))
            }
            (_, Type::List(_) | Type::Str) if orders_by_words(stored_type(ty)) => {
                let (width, mut arguments) = (self.plan.masks.width(stored_type(ty)) as i64, Vec::new());
                for side in [a, b] {
                    let stored = self.stored(side)?;
                    arguments.extend([stored.address, self.with_constant(IntOp::Multiply, stored.length, width).word]);
                }
                let order = Int::new(self.call(calls::order as *const (), &arguments), Bounds(-1, 1));
                Ok(self.compare_with(op, order, 0))
            }
            _ => Ok(self.interpreted(Operation::Compare(op), &[(a.clone(), ty), (b.clone(), ty)], &Type::Bool)?.int()),
        }
    }

    pub fn equal_items(&mut self, a: &Val, b: &Val) -> Emit<Int> {
        let (lengths, item) = ((self.length(a)?, self.length(b)?), stored_type(&a.collection_type()).clone());
        let same_length = self.compare_ints(CompareOp::Equal, lengths.0, lengths.1);
        let count = if lengths.0.known().is_some() { lengths.0 } else { lengths.1 };
        if let (Some(1), Some(1)) = (same_length.known(), count.known()) {
            let zero = self.constant(0);
            let (x, y) = (self.stored_item(a, zero)?, self.stored_item(b, zero)?);
            return self.compare(CompareOp::Equal, (&x, &item), (&y, &item));
        }
        let indexes = Val::Range(self.constant(0), self.with_constant(IntOp::Subtract, count, 1));
        let (a, b) = match self.unrolled_length(&indexes) {
            Some(_) => (a.clone(), b.clone()),
            None => (self.indexable(a)?, self.indexable(b)?),
        };
        self.holds_unless(|this, differ| {
            this.require(same_length, true, differ);
            this.each_stored(&indexes, &mut |this, index, _| {
                let (x, y) = (this.stored_item(&a, index.int())?, this.stored_item(&b, index.int())?);
                let equal = this.compare(CompareOp::Equal, (&x, &item), (&y, &item))?;
                this.require(equal, true, differ);
                Ok(())
            })
        })
    }

    fn contains(&mut self, collection: &Val, item: (&Val, &Type)) -> Emit<Int> {
        let ty = collection.collection_type();
        match collection {
            Val::Range(first, last) => {
                let from = self.compare_ints(CompareOp::LessEqual, *first, item.0.int());
                let to = self.compare_ints(CompareOp::LessEqual, item.0.int(), *last);
                Ok(self.both(from, to))
            }
            Val::Mask(_) => self.mask_holds(collection, item.0),
            Val::Known(..) if self.plan.masks.is_mask(&ty) && self.mask(collection).spills.known() == Some(0) => {
                self.mask_holds(collection, item.0)
            }
            Val::Known(value, _)
                if let (Type::Int, Bounds(low, high)) = (item.1, collection.ints())
                    && value.len() > 4
                    && high.abs_diff(low) < WIDEST_TABLE =>
            {
                Ok(self.look_up(value, low, high, item.0.int()))
            }
            _ if matches!(ty, Type::Set(_))
                && orders_by_words(item.1)
                && self.unrolled_length(collection).is_none() =>
            {
                self.sorted_holds(collection, item)
            }
            _ if ty == Type::Str => self.has_substring(collection, item.0),
            _ => {
                let absent = self.holds_unless(|this, found| {
                    this.each_item(collection, &mut |this, other, _| {
                        let equal = this.compare(CompareOp::Equal, item, (&other, item.1))?;
                        this.require(equal, false, found);
                        Ok(())
                    })
                })?;
                Ok(self.not(absent))
            }
        }
    }

    fn look_up(&mut self, ints: &Value, low: i64, high: i64, number: Int) -> Int {
        // One more entry, which is clear, for every number outside.
        let span = high.abs_diff(low) as usize + 1;
        let mut present = vec![0u8; span + 1];
        ints.items().for_each(|int| present[int.as_int().abs_diff(low) as usize] = 1);
        let table = self.word(present.as_ptr().expose_provenance() as i64);
        self.hold(present);
        let (offset, outside) = (self.ins().iadd_imm_s(number.word, low.wrapping_neg()), self.word(span as i64));
        let offset = self.ins().umin(offset, outside);
        let address = self.ins().iadd(table, offset);
        Int::new(self.ins().uload8(I64, MemFlagsData::trusted(), address, 0), Bounds::BOOL)
    }

    fn has_substring(&mut self, text: &Val, wanted: &Val) -> Emit<Int> {
        let (text, length, zero) = (self.stored(text)?, self.length(wanted)?, self.constant(0));
        let last = self.subtract(text.length, length);
        let absent = self.holds_unless(|this, found| {
            this.count_up(zero, last, &mut |this, start, _| {
                let candidate = this.stretch(&text, start, length);
                let equal = this.equal_items(&candidate, wanted)?;
                this.require(equal, false, found);
                Ok(())
            })
        })?;
        Ok(self.not(absent))
    }
}
