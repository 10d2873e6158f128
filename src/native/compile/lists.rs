//! Makes lists and strings.

use cranelift_codegen::ir::{InstBuilder, Value as Word};
use cranelift_frontend::Variable;

use super::emitter::register;
use super::ints::{Bounds, Int};
use super::values::{Stored, Val, as_item};
use super::{Compiler, Emit};
use crate::ir::{self, Clause, CompareOp, Comprehension, Expr, ExprKind, IntOp, Type};
use crate::native::runtime::calls;
use crate::native::runtime::words::stored_type;

/// A list of a known length up to this is sorted without a call or a branch.
const LONGEST_SORTED_IN_PLACE: usize = 8;

/// A list being filled.
pub struct Draft {
    start: Word,
    cursor: Variable,
    /// The most items that it can get. If that is not known, it grows in the scratch buffer.
    room: Option<Int>,
    ints: Bounds,
    ty: Type,
    outer_keeps_arena: bool,
}

fn is_small(expr: &Expr) -> bool {
    let mut size = 0;
    expr.walk(&mut |inner| {
        size += if matches!(inner.kind, ExprKind::Comprehension(_) | ExprKind::Call(..)) { 30 } else { 1 }
    });
    size <= 40
}

impl Compiler<'_> {
    fn item_bytes(&self, ty: &Type) -> i64 {
        8 * self.plan.masks.width(stored_type(ty)) as i64
    }

    /// Room in the arena for `count` items of a collection.
    pub fn allocate(&mut self, count: Int, ty: &Type) -> Word {
        let sane = self.compare_with(CompareOp::LessEqual, count, Bounds::LENGTH.1);
        self.fault_unless(sane);
        let size = self.item_bytes(ty);
        let bytes = self.ins().imul_imm_s(count.word, size);
        self.take(self.arena, register!(arena), bytes)
    }

    pub fn start_list(&mut self, ty: &Type, room: Option<Int>) -> Draft {
        let start = match room {
            Some(room) => self.allocate(room, ty),
            None => self.get(self.scratch),
        };
        let cursor = if room.is_some() { self.variable(start) } else { self.scratch };
        let outer_keeps_arena = std::mem::replace(&mut self.keeps_arena, !self.plan.masks.is_flat(stored_type(ty)));
        Draft { start, cursor, room, ints: Bounds::NONE, ty: ty.clone(), outer_keeps_arena }
    }

    pub fn append(&mut self, draft: &mut Draft, item: Val) -> Emit<()> {
        draft.ints = draft.ints.hull(item.ints());
        let words = self.words(&[item])?;
        let size = self.word(8 * words.len() as i64);
        let address = match draft.room {
            Some(_) => {
                let address = self.get(draft.cursor);
                let after = self.ins().iadd(address, size);
                self.set(draft.cursor, after);
                address
            }
            None => self.take(draft.cursor, register!(scratch), size),
        };
        words.iter().enumerate().for_each(|(index, &word)| self.store(word, address, 8 * index));
        Ok(())
    }

    fn append_all(&mut self, draft: &mut Draft, items: &Val) -> Emit<()> {
        self.each_simply(items, &mut |this, item, _| this.append(draft, item))
    }

    /// For a list that has got as many items as it had room for.
    fn finish_full(&mut self, draft: Draft) -> Stored {
        self.keeps_arena = draft.outer_keeps_arena;
        let length = draft.room.expect("a full list had room").within(Bounds::LENGTH);
        Stored { address: draft.start, length, ints: draft.ints, ty: draft.ty }
    }

    pub fn finish(&mut self, draft: Draft) -> Emit<Stored> {
        self.keeps_arena = draft.outer_keeps_arena;
        let (end, size) = (self.get(draft.cursor), self.item_bytes(&draft.ty));
        let bytes = self.ins().isub(end, draft.start);
        let most = draft.room.map_or(Bounds::LENGTH.1, |room| room.high.min(Bounds::LENGTH.1));
        let length = Int::new(self.ins().udiv_imm_u(bytes, size), Bounds(0, most));
        let filled = Stored { address: draft.start, length, ints: draft.ints, ty: draft.ty };
        if draft.room.is_some() {
            return Ok(filled);
        }
        self.set(self.scratch, draft.start);
        self.copy(&Val::Stored(filled.clone()), &filled.ty)
    }

    /// The items in new memory, as a collection of type `ty`.
    pub fn copy(&mut self, items: &Val, ty: &Type) -> Emit<Stored> {
        self.concatenate(std::slice::from_ref(items), ty)
    }

    pub fn concatenate(&mut self, pieces: &[Val], ty: &Type) -> Emit<Stored> {
        let zero = self.constant(0);
        let room =
            pieces.iter().try_fold(zero, |total, piece| self.length(piece).map(|length| self.add(total, length)))?;
        let mut draft = self.start_list(ty, Some(room));
        pieces.iter().try_for_each(|piece| self.append_all(&mut draft, piece))?;
        Ok(self.finish_full(draft))
    }

    pub fn list_comprehension(&mut self, inner: &Comprehension, ty: &Type) -> Emit<Val> {
        let is_loop = |clause: &Clause| matches!(clause, Clause::For(..));
        let append =
            |this: &mut Self, draft: &mut Draft| this.expr(&inner.item).and_then(|item| this.append(draft, item));
        if let [Clause::For(pattern, source), rest @ ..] = &inner.clauses[..]
            && !rest.iter().any(is_loop)
        {
            let source = self.expr(source)?;
            if let Some(length) = self.short_length(&source)?.filter(|_| rest.is_empty() && is_small(&inner.item)) {
                let (mut items, source_type) = (Vec::new(), source.collection_type());
                self.unroll(&source, length, &mut |this, item, _| {
                    this.bind(pattern, as_item(item, &source_type))?;
                    this.expr(&inner.item).map(|item| items.push(item))
                })?;
                return Ok(Val::Items(items, ty.clone()));
            }
            let room = self.length(&source)?;
            let mut draft = self.start_list(ty, Some(room));
            self.each_item(&source, &mut |this, item, next| {
                this.bind(pattern, item)?;
                this.continue_binding(rest, next, &mut |this, (), _| append(this, &mut draft))
            })?;
            let filters = rest.iter().any(|clause| matches!(clause, Clause::If(_)));
            return Ok(Val::Stored(if filters { self.finish(draft)? } else { self.finish_full(draft) }));
        }
        let mut draft = self.start_list(ty, None);
        self.each_binding(&inner.clauses, &mut |this, (), _| append(this, &mut draft))?;
        self.finish(draft).map(Val::Stored)
    }

    pub fn repeat(&mut self, items: &Val, times: Int) -> Emit<Stored> {
        let (items, zero) = (Val::Stored(self.stored(items)?), self.constant(0));
        let (length, times) = (self.length(&items)?, self.max(times, zero));
        let room = self.multiply(length, times);
        let mut draft = self.start_list(&items.collection_type(), Some(room));
        self.each_index(times, &mut |this, _, _| this.append_all(&mut draft, &items))?;
        Ok(self.finish_full(draft))
    }

    pub fn reversed(&mut self, items: &Val, ty: &Type) -> Emit<Stored> {
        let items = self.indexable(items)?;
        let length = self.length(&items)?;
        let last = self.with_constant(IntOp::Subtract, length, 1);
        let mut draft = self.start_list(ty, Some(length));
        self.each_index(length, &mut |this, index, _| {
            let index = this.subtract(last, index);
            let item = this.stored_item(&items, index)?;
            this.append(&mut draft, item)
        })?;
        Ok(self.finish_full(draft))
    }

    /// Of ints or characters.
    pub fn sorted(&mut self, items: &Val, ty: &Type) -> Emit<Val> {
        if let Some(length) = self.short_length(items)?.filter(|&length| length <= LONGEST_SORTED_IN_PLACE) {
            let mut ints = Vec::new();
            self.unroll(items, length, &mut |_, item, _| {
                ints.push(item.int());
                Ok(())
            })?;
            for at in (1..length).flat_map(|end| (0..end).rev()) {
                (ints[at], ints[at + 1]) = (self.min(ints[at], ints[at + 1]), self.max(ints[at], ints[at + 1]));
            }
            return Ok(Val::Items(ints.into_iter().map(Val::Int).collect(), ty.clone()));
        }
        let copy = self.copy(items, ty)?;
        self.call(calls::sort as *const (), &[copy.address, copy.length.word]);
        Ok(Val::Stored(copy))
    }

    /// `length` items from `start`, which are in range.
    pub fn stretch(&mut self, whole: &Stored, start: Int, length: Int) -> Val {
        let length = length.within(Bounds(0, whole.length.high));
        Val::Stored(Stored { address: self.address_of(whole, start), length, ..whole.clone() })
    }

    pub fn slice(&mut self, items: &Val, bounds: &ir::Bounds) -> Emit<Val> {
        let (whole, start, zero) = (self.stored(items)?, self.int(&bounds.start)?, self.constant(0));
        let end = match &bounds.end {
            Some(end) => self.int(end).map(|end| self.with_constant(IntOp::Add, end, bounds.inclusive.into()))?,
            None => whole.length,
        };
        let (length, done) = (self.subtract(end, start), self.block());
        let has_items = self.compare_with(CompareOp::Greater, length, 0);
        self.require(has_items, true, done);
        for (low, high) in [(zero, start), (end, whole.length)] {
            let in_order = self.compare_ints(CompareOp::LessEqual, low, high);
            self.fault_unless(in_order);
        }
        self.fall_into(done);
        let length = self.max(length, zero);
        Ok(self.stretch(&whole, start, length))
    }

    /// The collection with the item at `index` replaced by `new`, or removed.
    pub fn splice(&mut self, items: &Val, index: Int, new: Option<Val>, ty: &Type) -> Emit<Stored> {
        let index = self.checked_index(items, index)?;
        let new = match new {
            Some(text) if *ty == Type::Str && self.length(&text)?.known() == Some(1) => {
                Some(Val::Int(self.only_character(&text)?))
            }
            other => other,
        };
        if let Some(item) = new.as_ref().filter(|new| *ty != Type::Str || matches!(new, Val::Int(_))) {
            let copy = self.copy(items, ty)?;
            let (words, address) = (self.words(std::slice::from_ref(item))?, self.address_of(&copy, index));
            words.iter().enumerate().for_each(|(place, &word)| self.store(word, address, 8 * place));
            return Ok(Stored { ints: copy.ints.hull(item.ints()), ..copy });
        }
        let (whole, zero, after) = (self.stored(items)?, self.constant(0), self.with_constant(IntOp::Add, index, 1));
        let rest = self.subtract(whole.length, after);
        let mut pieces = vec![self.stretch(&whole, zero, index), self.stretch(&whole, after, rest)];
        pieces.splice(1..1, new);
        self.concatenate(&pieces, ty)
    }
}
