//! Sets that are too large for a mask, and whose items are ints or tuples of them. They are kept as sorted lists.

use super::ints::{Bounds, Int};
use super::values::{Stored, Val};
use super::{Compiler, Emit};
use crate::ir::{CollectionOp, Type};
use crate::native::runtime::calls;
use crate::native::runtime::words::stored_type;

/// Whether values of the type are ordered as their words are.
pub fn orders_by_words(ty: &Type) -> bool {
    !ty.any(&|ty| !matches!(ty, Type::Int | Type::Bool | Type::Tuple(_)))
}

impl Compiler<'_> {
    fn item_width(&mut self, set: &Type) -> Int {
        self.constant(self.plan.masks.width(stored_type(set)) as i64)
    }

    pub fn sorted_set(&mut self, items: &Val, ty: &Type) -> Emit<Val> {
        let (copy, width) = (self.copy(items, ty)?, self.item_width(ty));
        let length = self.call(calls::make_set as *const (), &[copy.address, copy.length.word, width.word]);
        Ok(Val::Stored(Stored { length: Int::new(length, Bounds(0, copy.length.high)), ..copy }))
    }

    pub fn merged(&mut self, op: CollectionOp, left: &Val, right: &Val) -> Emit<Stored> {
        let (a, b) = (self.stored(left)?, self.stored(right)?);
        let room = self.add(a.length, b.length);
        let address = self.allocate(room, &a.ty);
        let how = self.hold((op, self.plan.masks.width(stored_type(&a.ty))));
        let length =
            self.call(calls::merge as *const (), &[how, a.address, a.length.word, b.address, b.length.word, address]);
        Ok(Stored { address, length: Int::new(length, Bounds::LENGTH), ints: a.ints.hull(b.ints), ty: a.ty })
    }

    pub fn sorted_holds(&mut self, set: &Val, item: (&Val, &Type)) -> Emit<Int> {
        let (set, wanted) =
            (self.stored(set)?, self.stored(&Val::Items(vec![item.0.clone()], Type::list(item.1.clone())))?);
        let width = self.item_width(&set.ty);
        let found = self.call(calls::holds as *const (), &[set.address, set.length.word, width.word, wanted.address]);
        Ok(Int::new(found, Bounds::BOOL))
    }
}
