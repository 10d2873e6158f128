//! The way between a position's fields and its place in a table: an index, or a packed key.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{Block, InstBuilder, Value as Word};

use super::emitter::register;
use super::ints::{Bounds, Int};
use super::values::{Stored, Val};
use super::{Compiler, Emit, Sink};
use crate::ir::{CompareOp, IntOp, Type};
use crate::native::runtime::calls;
use crate::native::runtime::keys::{Layout, Leaf, Packing, Window, push_leaf_types};
use crate::native::runtime::machine::Status;
use crate::native::runtime::registers::MAX_EXTENT;
use crate::native::runtime::words::stored_type;

fn push_leaves(val: &Val, leaves: &mut Vec<Val>) {
    match val {
        Val::Tuple(members) => members.iter().for_each(|member| push_leaves(member, leaves)),
        _ => leaves.push(val.clone()),
    }
}

/// The values in the fields that are not tuples.
fn leaves(fields: &[Val]) -> Vec<Val> {
    let mut leaves = Vec::new();
    fields.iter().for_each(|field| push_leaves(field, &mut leaves));
    leaves
}

fn assemble(ty: &Type, leaves: &mut impl Iterator<Item = Val>) -> Val {
    match ty {
        Type::Tuple(members) => Val::Tuple(members.iter().map(|member| assemble(member, leaves)).collect()),
        _ => leaves.next().expect("a leaf for each"),
    }
}

fn take_field(ints: &mut &[Val], lengths: &mut &[usize], ty: &Type) -> Val {
    match ty {
        Type::Tuple(members) => Val::Tuple(members.iter().map(|ty| take_field(ints, lengths, ty)).collect()),
        Type::List(item) => {
            let length = *lengths.split_off_first().expect("each list has a length");
            Val::Items((0..length).map(|_| take_field(ints, lengths, item)).collect(), ty.clone())
        }
        _ => {
            let int = ints.split_off_first().expect("each int has a coordinate").int();
            Val::Int(if *ty == Type::Bool { int.within(Bounds::BOOL) } else { int })
        }
    }
}

impl Compiler<'_> {
    /// The fields of the position in the exchange.
    pub fn load_fields(&mut self) -> Emit<Vec<Val>> {
        let types = &self.group().types;
        let Sink::Keys(layout) = &self.plan.sink else {
            let words = self.read_exchange(self.dimensions())?;
            let ints: Vec<_> = words.into_iter().map(|word| Val::Int(Int::new(word, Bounds(0, MAX_EXTENT)))).collect();
            return Ok(self.fields_at(&ints));
        };
        let key = self.read_exchange(layout.words)?;
        let mut leaves =
            layout.leaves.iter().map(|leaf| self.unpack(leaf, key[leaf.word])).collect::<Emit<Vec<_>>>()?.into_iter();
        Ok(types.iter().map(|ty| assemble(ty, &mut leaves)).collect())
    }

    /// Of the dense table.
    pub fn dimensions(&self) -> usize {
        let mut types = Vec::new();
        self.group().types.iter().for_each(|ty| push_leaf_types(ty, &mut types));
        types.len() - self.plan.lengths.len() + self.plan.lengths.iter().sum::<usize>()
    }

    /// The fields that have these coordinates in the dense table.
    pub fn fields_at(&self, mut ints: &[Val]) -> Vec<Val> {
        let mut lengths = &self.plan.lengths[..];
        self.group().types.iter().map(|ty| take_field(&mut ints, &mut lengths, ty)).collect()
    }

    /// Appends a field's coordinates. `agree` is given each list's length, and says what it has made sure that it is.
    pub fn flatten(
        &mut self,
        val: &Val,
        ints: &mut Vec<Int>,
        agree: &mut dyn FnMut(&mut Self, Int) -> Emit<usize>,
    ) -> Emit<()> {
        match val {
            Val::Int(int) => ints.push(*int),
            Val::Tuple(members) => members.iter().try_for_each(|member| self.flatten(member, ints, agree))?,
            _ => {
                for index in 0..self.length(val).and_then(|length| agree(self, length))? {
                    let index = self.constant(index as i64);
                    ints.push(self.stored_item(val, index)?.int());
                }
            }
        }
        Ok(())
    }

    fn coordinates(&mut self, fields: &[Val], misfit: Block) -> Emit<Vec<Word>> {
        let (mut ints, mut lengths) = (Vec::new(), self.plan.lengths.iter());
        for field in fields {
            self.flatten(field, &mut ints, &mut |this, length| {
                let agreed = *lengths.next().expect("each list has a length");
                let fits = this.compare_with(CompareOp::Equal, length, agreed as i64);
                this.require(fits, true, misfit);
                Ok(agreed)
            })?;
        }
        Ok(ints.into_iter().map(|int| int.word).collect())
    }

    fn unpack(&mut self, leaf: &Leaf, word: Word) -> Emit<Val> {
        let shifted = self.ins().ushr_imm_u(word, i64::from(leaf.shift));
        let packed = self.ins().band_imm_s(shifted, (u64::MAX >> (64 - leaf.packing.bits())) as i64);
        match leaf.packing {
            Packing::Word(window) => {
                let word = self.ins().iadd_imm_s(packed, window.least);
                Ok(self.take_val(&mut &[word][..], &leaf.ty, Bounds(window.least, window.greatest())))
            }
            Packing::Short(window, most) => {
                let (zeros, top) = (Int::new(self.ins().clz(packed), Bounds(0, 63)), self.constant(63));
                let used = self.subtract(top, zeros).within(Bounds(0, (most * window.bits).into()));
                self.unpack_items(packed, window, used, &leaf.ty).map(Val::Stored)
            }
            Packing::Fixed(window, _) => {
                let used = self.constant(leaf.packing.bits().into());
                self.unpack_items(packed, window, used, &leaf.ty).map(Val::Stored)
            }
            Packing::Interned => {
                self.needs_help = true;
                let kind = self.hold((leaf.ty.clone(), self.plan.masks));
                self.call(calls::restore as *const (), &[self.machine, kind, packed]);
                let words = self.read_exchange(2)?;
                Ok(self.take_val(&mut &words[..], &leaf.ty, Bounds::ANY))
            }
        }
    }

    /// The items in the lowest `used` bits.
    fn unpack_items(&mut self, packed: Word, window: Window, used: Int, ty: &Type) -> Emit<Stored> {
        let count = self.with_constant(IntOp::Divide, used, window.bits.into());
        let words = Type::list(Type::Int);
        let (address, shift) = (self.allocate(count, &words), self.variable(used.word));
        let stored = Stored { address, length: count, ints: Bounds::ANY, ty: words };
        self.each_index(count, &mut |this, index, _| {
            let above = this.get(shift);
            let place = this.ins().iadd_imm_s(above, -i64::from(window.bits));
            this.set(shift, place);
            let shifted = this.ins().ushr(packed, place);
            let offset = this.ins().band_imm_s(shifted, window.mask() as i64);
            let (item, address) = (this.ins().iadd_imm_s(offset, window.least), this.address_of(&stored, index));
            this.store(item, address, 0);
            Ok(())
        })?;
        let length = self.with_constant(IntOp::Divide, count, self.plan.masks.width(stored_type(ty)) as i64);
        // The window bounds the words, and the ints in a mask are not its word.
        let ints = Bounds(window.least, window.greatest());
        let ints = if stored_type(ty).any(&|ty| matches!(ty, Type::Set(_))) { ints.hull(Bounds(0, 63)) } else { ints };
        Ok(Stored { address, length, ints, ty: ty.clone() })
    }

    /// A part's index, as a key of one word, or its packed key.
    pub fn key(&mut self, fields: &[Val]) -> Emit<Vec<Word>> {
        match &self.plan.sink {
            Sink::Keys(layout) => self.pack(fields, layout),
            _ => Ok(vec![self.index(fields)?]),
        }
    }

    /// Runs `body` with a block that reports some fields as not fitting the table.
    fn or_misfit<T>(&mut self, fields: &[Val], body: impl FnOnce(&mut Self, Block) -> Emit<T>) -> Emit<T> {
        let (misfit, fits) = (self.cold_block(), self.block());
        let result = body(self, misfit)?;
        self.jump_then(fits, misfit);
        self.words(fields).and_then(|words| self.write_exchange(&words))?;
        let exit = self.exit_block(Status::OutsideTable);
        self.jump_then(exit, fits);
        Ok(result)
    }

    /// A part's index in the dense table.
    pub fn index(&mut self, fields: &[Val]) -> Emit<Word> {
        self.or_misfit(fields, |this, misfit| {
            let (words, own) = (this.coordinates(fields, misfit)?, this.coordinates(&this.fields.clone(), misfit)?);
            for (axis, &word) in words.iter().enumerate().filter(|&(axis, &word)| word != own[axis]) {
                let extent = this.setting(register!(extents) + 8 * axis);
                this.jump_when(word, IntCC::UnsignedGreaterThanOrEqual, extent, misfit);
            }
            Ok(this.offset(&words))
        })
    }

    /// How far apart two entries are whose fields differ by so much.
    pub fn offset(&mut self, differences: &[Word]) -> Word {
        let Some((&last, others)) = differences.split_last() else { return self.word(0) };
        others.iter().enumerate().fold(last, |total, (axis, &difference)| {
            let stride = self.setting(register!(strides) + 8 * axis);
            let scaled = self.ins().imul(difference, stride);
            self.ins().iadd(total, scaled)
        })
    }

    fn pack(&mut self, fields: &[Val], layout: &Layout) -> Emit<Vec<Word>> {
        let mut leaves = leaves(fields);
        for (val, leaf) in leaves.iter_mut().zip(&layout.leaves) {
            let stays = matches!((&val, leaf.packing), (Val::Items(..), Packing::Fixed(..) | Packing::Short(..)));
            if self.plan.masks.is_stored(&leaf.ty) && !stays {
                *val = Val::Stored(self.stored(val)?);
            }
        }
        self.or_misfit(&leaves, |this, misfit| {
            let mut key = vec![this.word(0); layout.words];
            for (val, leaf) in leaves.iter().zip(&layout.leaves) {
                let packed = match leaf.packing {
                    Packing::Word(window) => this.encode_each(val, window, None, misfit)?,
                    Packing::Short(window, most) => {
                        this.pack_items(val, window, (CompareOp::LessEqual, most), misfit)?
                    }
                    Packing::Fixed(window, count) => this.pack_items(val, window, (CompareOp::Equal, count), misfit)?,
                    Packing::Interned => {
                        let (kind, own) = (this.hold((leaf.ty.clone(), this.plan.masks)), this.stored(val)?);
                        let arguments =
                            [this.machine, kind, own.address, own.length.word].map(|word| Int::new(word, Bounds::ANY));
                        this.checked_call(calls::intern as *const (), &arguments, Bounds::NATURAL).word
                    }
                };
                let placed = this.ins().ishl_imm_u(packed, i64::from(leaf.shift));
                key[leaf.word] = this.ins().bor(key[leaf.word], placed);
            }
            Ok(key)
        })
    }

    /// Appends the words of a flat value to those `packed` so far.
    fn encode_each(&mut self, val: &Val, window: Window, mut packed: Option<Word>, misfit: Block) -> Emit<Word> {
        for leaf in leaves(std::slice::from_ref(val)) {
            let int = if let Val::Int(int) = leaf { int } else { Int::new(self.exact_mask(&leaf)?, Bounds::ANY) };
            let offset = self.encode(int, window, misfit);
            let earlier = packed.map(|packed| self.ins().ishl_imm_u(packed, i64::from(window.bits)));
            packed = Some(earlier.map_or(offset, |earlier| self.ins().bor(earlier, offset)));
        }
        Ok(packed.expect("a value has a word"))
    }

    fn encode(&mut self, int: Int, window: Window, misfit: Block) -> Word {
        let offset = self.ins().iadd_imm_s(int.word, window.least.wrapping_neg());
        if int.low < window.least || int.high > window.greatest() {
            let mask = self.word(window.mask() as i64);
            self.jump_when(offset, IntCC::UnsignedGreaterThan, mask, misfit);
        }
        offset
    }

    /// `length` says how the number of words must compare with another.
    fn pack_items(&mut self, items: &Val, window: Window, length: (CompareOp, u32), misfit: Block) -> Emit<Word> {
        let width = self.plan.masks.width(stored_type(&items.collection_type())) as i64;
        let (count, most) = (self.length(items)?, i64::from(length.1) / width);
        let fits = self.compare_with(length.0, count, most);
        self.require(fits, true, misfit);
        let (mut items, marked) = (items.clone(), length.0 != CompareOp::Equal);
        if let Val::Stored(stored) = &mut items {
            stored.length = if marked { count.within(Bounds(0, most)) } else { self.constant(most) };
        }
        let packed = self.variable_from(marked.into());
        self.each_simply(&items, &mut |this, item, _| {
            let old = this.get(packed);
            let new = this.encode_each(&item, window, Some(old), misfit)?;
            this.set(packed, new);
            Ok(())
        })?;
        Ok(self.get(packed))
    }
}
