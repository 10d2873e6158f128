//! What the compiler knows of a value, and the way between that and the value's words.

use cranelift_codegen::ir::{InstBuilder, Value as Word};

use super::ints::{Bounds, Int};
use super::{Compiler, Emit, Refusal};
use crate::ir::{CompareOp, IntOp, Type};
use crate::native::runtime::words::{has_words, stored_type};
use crate::value::Value;

#[derive(Clone)]
pub enum Val {
    Int(Int),
    Tuple(Vec<Val>),
    /// A constant collection.
    Known(Value, Type),
    /// A list, or a string as its characters' codes, that is not in memory.
    Items(Vec<Val>, Type),
    /// Both ends are included.
    Range(Int, Int),
    /// The list of tuples of these collections' items.
    Zipped(Vec<Val>, Type),
    Stored(Stored),
    Mask(Mask),
    /// A position: the fields of each part.
    Parts(Vec<Vec<Val>>),
}

#[derive(Clone)]
pub struct Stored {
    pub address: Word,
    pub length: Int,
    /// Of every int in it, at any depth.
    pub ints: Bounds,
    pub ty: Type,
}

#[derive(Clone)]
pub struct Mask {
    pub bits: Word,
    /// Whether the set also has an item that has no bit.
    pub spills: Int,
    pub ty: Type,
}

impl Val {
    pub fn int(&self) -> Int {
        match self {
            Val::Int(int) => *int,
            _ => unreachable!("the checker has seen that this is an int or a bool"),
        }
    }

    pub fn members(&self) -> &[Val] {
        match self {
            Val::Tuple(members) => members,
            _ => unreachable!("the checker has seen that this is a tuple"),
        }
    }

    pub fn collection_type(&self) -> Type {
        match self {
            Val::Known(_, ty) | Val::Items(_, ty) | Val::Zipped(_, ty) => ty.clone(),
            Val::Stored(Stored { ty, .. }) | Val::Mask(Mask { ty, .. }) => ty.clone(),
            _ => Type::list(Type::Int),
        }
    }

    /// Of every int in the value, at any depth.
    pub fn ints(&self) -> Bounds {
        match self {
            Val::Int(int) => int.bounds(),
            Val::Tuple(vals) | Val::Items(vals, _) | Val::Zipped(vals, _) => {
                vals.iter().fold(Bounds::NONE, |bounds, val| bounds.hull(val.ints()))
            }
            Val::Known(value, _) => ints_of(value),
            Val::Range(first, last) => Bounds(first.low, last.high),
            Val::Stored(stored) => stored.ints,
            Val::Mask(_) => Bounds(0, 63),
            Val::Parts(_) => Bounds::ANY,
        }
    }

    pub fn each_word(&mut self, visit: &mut impl FnMut(&mut Word)) {
        match self {
            Val::Int(int) => visit(&mut int.word),
            Val::Tuple(vals) | Val::Items(vals, _) | Val::Zipped(vals, _) => {
                vals.iter_mut().for_each(|val| val.each_word(visit))
            }
            Val::Known(..) => {}
            Val::Range(first, last) => [&mut first.word, &mut last.word].into_iter().for_each(visit),
            Val::Stored(stored) => [&mut stored.address, &mut stored.length.word].into_iter().for_each(visit),
            Val::Mask(mask) => [&mut mask.bits, &mut mask.spills.word].into_iter().for_each(visit),
            Val::Parts(parts) => parts.iter_mut().flatten().for_each(|val| val.each_word(visit)),
        }
    }
}

fn ints_of(value: &Value) -> Bounds {
    let point = |number: i64| Bounds(number, number);
    match value {
        Value::Int(number) => point(*number),
        Value::Bool(_) | Value::Outcome(_) => Bounds(0, 2),
        Value::Range(range) => Bounds(range.first, range.last),
        Value::Str(chars) => chars.iter().fold(Bounds::NONE, |bounds, &letter| bounds.hull(point(letter as i64))),
        _ => value.as_slice().iter().fold(Bounds::NONE, |bounds, item| bounds.hull(ints_of(item))),
    }
}

pub const NO_WORDS: Refusal = Refusal::Form("its rules compute with positions");

impl Compiler<'_> {
    pub fn known(&mut self, value: &Value, ty: &Type) -> Emit<Val> {
        Ok(match (value, ty) {
            (Value::Position(position), _) if position.parts.is_empty() => Val::Parts(Vec::new()),
            _ if !has_words(ty) => return Err(NO_WORDS),
            (Value::Int(number), _) => Val::Int(self.constant(*number)),
            (Value::Outcome(outcome), _) => Val::Int(self.constant(*outcome as i64)),
            (Value::Bool(truth), _) => Val::Int(self.constant((*truth).into())),
            (Value::Range(range), _) => Val::Range(self.constant(range.first), self.constant(range.last)),
            (_, Type::Tuple(types)) => {
                let members = value.as_slice().iter().zip(&**types).map(|(member, ty)| self.known(member, ty));
                Val::Tuple(members.collect::<Emit<_>>()?)
            }
            _ => Val::Known(value.clone(), ty.clone()),
        })
    }

    pub fn push_words(&mut self, val: &Val, words: &mut Vec<Word>) -> Emit<()> {
        match val {
            Val::Int(int) => words.push(int.word),
            Val::Tuple(members) => members.iter().try_for_each(|member| self.push_words(member, words))?,
            Val::Parts(_) => return Err(NO_WORDS),
            _ if self.plan.masks.is_mask(&val.collection_type()) => words.push(self.exact_mask(val)?),
            _ => {
                let stored = self.stored(val)?;
                words.extend([stored.address, stored.length.word]);
            }
        }
        Ok(())
    }

    pub fn words(&mut self, vals: &[Val]) -> Emit<Vec<Word>> {
        let mut words = Vec::new();
        vals.iter().try_for_each(|val| self.push_words(val, &mut words))?;
        Ok(words)
    }

    /// Takes a value off the front of `words`, given the bounds of its ints.
    pub fn take_val(&mut self, words: &mut &[Word], ty: &Type, ints: Bounds) -> Val {
        if let Type::Tuple(members) = ty {
            return Val::Tuple(members.iter().map(|member| self.take_val(words, member, ints)).collect());
        }
        let own = words.split_off(..self.plan.masks.width(ty)).expect("a whole value");
        match (ty, own) {
            (Type::Int, _) => Val::Int(Int::new(own[0], ints)),
            (Type::Outcome, _) => Val::Int(Int::new(own[0], Bounds(0, 2))),
            (Type::Bool, _) => Val::Int(Int::new(own[0], Bounds::BOOL)),
            (_, &[bits]) => self.mask_val(bits, ty),
            _ => {
                Val::Stored(Stored { address: own[0], length: Int::new(own[1], Bounds::LENGTH), ints, ty: ty.clone() })
            }
        }
    }

    pub fn load_val(&mut self, address: Word, ty: &Type, ints: Bounds) -> Val {
        let words: Vec<Word> = (0..self.plan.masks.width(ty)).map(|index| self.load(address, 8 * index)).collect();
        self.take_val(&mut &words[..], ty, ints)
    }

    /// The collection's items in memory. For a set that is a mask, that is the list of them.
    pub fn stored(&mut self, val: &Val) -> Emit<Stored> {
        let mut ty = val.collection_type();
        if self.plan.masks.is_mask(&ty) {
            ty = Type::list(stored_type(&ty).clone());
        }
        match val {
            Val::Stored(stored) => Ok(stored.clone()),
            Val::Known(value, _) => {
                let held = self.held.collections.iter().find(|held| held.1 == ty && held.0 == *value);
                let address = match held {
                    Some(held) => held.2,
                    None => {
                        let mut words = Vec::new();
                        self.plan.masks.write(value, &ty, &mut words, &mut self.held.pool).map_err(Refusal::Unfit)?;
                        self.held.collections.push((value.clone(), ty.clone(), words[0]));
                        words[0]
                    }
                };
                Ok(Stored {
                    address: self.word(address),
                    length: self.constant(value.len() as i64),
                    ints: val.ints(),
                    ty,
                })
            }
            _ => self.copy(val, &ty),
        }
    }

    pub fn length(&mut self, val: &Val) -> Emit<Int> {
        Ok(match val {
            Val::Known(value, _) => self.constant(value.len() as i64),
            Val::Items(items, _) => self.constant(items.len() as i64),
            Val::Stored(stored) => stored.length,
            Val::Range(first, last) => {
                let (gap, zero) = (self.subtract(*last, *first), self.constant(0));
                let count = self.with_constant(IntOp::Add, gap, 1);
                self.max(count, zero)
            }
            Val::Zipped(sources, _) => {
                let first = self.length(&sources[0])?;
                sources[1..]
                    .iter()
                    .try_fold(first, |least, source| self.length(source).map(|own| self.min(least, own)))?
            }
            _ => {
                let bits = self.exact_mask(val)?;
                Int::new(self.ins().popcnt(bits), Bounds(0, 64))
            }
        })
    }

    /// The value in a form that any index can be looked up in without more ado.
    pub fn indexable(&mut self, val: &Val) -> Emit<Val> {
        match val {
            Val::Items(..) | Val::Mask(_) => self.stored(val).map(Val::Stored),
            _ => Ok(val.clone()),
        }
    }

    /// The item at an index that is in range; of a string, a character's code.
    pub fn stored_item(&mut self, val: &Val, index: Int) -> Emit<Val> {
        let place = index.known().and_then(|index| usize::try_from(index).ok());
        match (val, place) {
            (Val::Items(items, _), Some(place)) if place < items.len() => Ok(items[place].clone()),
            (Val::Known(Value::Str(chars), _), Some(place)) if place < chars.len() => {
                Ok(Val::Int(self.constant(chars[place] as i64)))
            }
            (Val::Known(value, ty), Some(place)) if let Some(item) = value.item(place as u64) => {
                self.known(&item, stored_type(ty))
            }
            (Val::Range(first, _), _) => Ok(Val::Int(self.add(*first, index).within(val.ints()))),
            (Val::Zipped(sources, _), _) => {
                Ok(Val::Tuple(sources.iter().map(|source| self.item(source, index)).collect::<Emit<_>>()?))
            }
            _ => {
                let stored = self.stored(val)?;
                let address = self.address_of(&stored, index);
                Ok(self.load_val(address, stored_type(&stored.ty), stored.ints))
            }
        }
    }

    pub fn address_of(&mut self, stored: &Stored, index: Int) -> Word {
        let size = 8 * self.plan.masks.width(stored_type(&stored.ty)) as i64;
        let offset = self.ins().imul_imm_s(index.word, size);
        self.ins().iadd(stored.address, offset)
    }

    /// The item at an index that is in range.
    pub fn item(&mut self, val: &Val, index: Int) -> Emit<Val> {
        self.stored_item(val, index).map(|item| as_item(item, &val.collection_type()))
    }

    /// The index, after a check that it is in range.
    pub fn checked_index(&mut self, val: &Val, index: Int) -> Emit<Int> {
        let length = self.length(val)?;
        let valid = self.is_index(index, length);
        self.fault_unless(valid);
        Ok(index.within(Bounds(0, length.high - 1)))
    }

    /// A string's only character. Any other length is left to the interpreter.
    pub fn only_character(&mut self, text: &Val) -> Emit<Int> {
        let (length, zero) = (self.length(text)?, self.constant(0));
        let single = self.compare_with(CompareOp::Equal, length, 1);
        self.fault_unless(single);
        Ok(self.stored_item(text, zero)?.int())
    }
}

/// What is stored as a character's code is a string to the program.
pub fn as_item(stored: Val, collection: &Type) -> Val {
    if *collection == Type::Str { Val::Items(vec![stored], Type::Str) } else { stored }
}
