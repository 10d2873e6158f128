//! What the compiler knows of a value, and the way between that and the value's words.

use cranelift_codegen::ir::Value as Word;

use super::ints::ToInt;
use super::masks::{self, Mask};
use super::{Emitter, Int, lists};
use crate::analysis::Interval;
use crate::analysis::binder::known::Known;
use crate::ir::{CompareOp, Naturals, Type};
use crate::native::compile::{Emit, Refusal};
use crate::native::runtime::words::{has_words, stored_type};
use crate::value::Value;

pub const NO_WORDS: Refusal = Refusal::Form("its rules compute with positions");

/// Of something that is stored.
pub const LENGTHS: Interval = Interval::new(0, 1 << 40);

#[derive(Clone)]
pub enum Val {
    Int(Int),
    Tuple(Vec<Val>),
    /// A constant collection.
    Constant(Value, Type),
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
    pub ints: Interval,
    pub ty: Type,
}

impl Stored {
    pub fn address_of(&self, code: &mut Emitter, index: Int) -> Word {
        code.element(self.address, index.word, 8 * code.masks.item_width(&self.ty))
    }

    /// `length` items from `start`, which are in range.
    pub fn stretch(&self, code: &mut Emitter, start: Int, length: Int) -> Val {
        let (address, length) = (self.address_of(code, start), length.within(0..=self.length.high));
        Val::Stored(Stored { address, length, ..self.clone() })
    }
}

pub fn words(code: &mut Emitter, vals: &[Val]) -> Emit<Vec<Word>> {
    Ok(vals.iter().map(|val| val.words(code)).collect::<Emit<Vec<_>>>()?.concat())
}

fn ints_of(value: &Value) -> Interval {
    match value {
        Value::Int(number) => Interval::point(*number),
        Value::Bool(_) | Value::Outcome(_) => Interval::new(0, 2),
        Value::Range(range) => Interval::new(range.first, range.last),
        Value::Str(chars) => chars.iter().map(|&own| Interval::point(own as i64)).fold(Interval::EMPTY, Interval::hull),
        _ => value.as_slice().iter().map(ints_of).fold(Interval::EMPTY, Interval::hull),
    }
}

impl Val {
    pub fn of(code: &mut Emitter, value: &Value, ty: &Type) -> Emit<Val> {
        Ok(match (value, ty) {
            (Value::Position(position), _) if position.parts.is_empty() => Val::Parts(Vec::new()),
            _ if !has_words(ty) => return Err(NO_WORDS),
            (Value::Int(number), _) => Val::Int(code.constant(*number)),
            (Value::Outcome(outcome), _) => Val::Int(code.constant(*outcome as i64)),
            (Value::Bool(truth), _) => Val::Int(code.constant((*truth).into())),
            (Value::Range(range), _) => Val::Range(code.constant(range.first), code.constant(range.last)),
            (_, Type::Tuple(types)) => {
                let members = value.as_slice().iter().zip(&**types).map(|(member, ty)| Val::of(code, member, ty));
                Val::Tuple(members.collect::<Emit<_>>()?)
            }
            _ => Val::Constant(value.clone(), ty.clone()),
        })
    }

    /// Takes a value off the front of `words`, given the bounds of its ints.
    pub fn take(code: &mut Emitter, words: &mut &[Word], ty: &Type, ints: Interval) -> Val {
        if let Type::Tuple(members) = ty {
            return Val::Tuple(members.iter().map(|member| Val::take(code, words, member, ints)).collect());
        }
        match (ty, words.split_off(..code.masks.width(ty)).expect("a whole value")) {
            (Type::Int, own) => Val::Int(Int::new(own[0], ints)),
            (Type::Outcome, own) => Val::Int(Int::new(own[0], 0..=2)),
            (Type::Bool, own) => Val::Int(Int::new(own[0], 0..=1)),
            (_, bits) if code.masks.is_mask(ty) => Mask::exact(code, bits.to_vec(), ty),
            (_, own) => {
                Val::Stored(Stored { address: own[0], length: Int::new(own[1], LENGTHS), ints, ty: ty.clone() })
            }
        }
    }

    pub fn load(code: &mut Emitter, address: Word, ty: &Type, ints: Interval) -> Val {
        let words: Vec<Word> = (0..code.masks.width(ty)).map(|index| code.load(address, 8 * index)).collect();
        Val::take(code, &mut &words[..], ty, ints)
    }

    /// What a call has left in the exchange.
    pub fn returned(code: &mut Emitter, ty: &Type) -> Val {
        let words = code.read_exchange(code.masks.width(ty));
        Val::take(code, &mut &words[..], ty, Interval::ALL)
    }

    pub fn int(&self) -> Int {
        let Val::Int(int) = self else { unreachable!("the checker has seen that this is an int or a bool") };
        *int
    }

    pub fn members(&self) -> &[Val] {
        let Val::Tuple(members) = self else { unreachable!("the checker has seen that this is a tuple") };
        members
    }

    pub fn collection_type(&self) -> Type {
        match self {
            Val::Constant(_, ty) | Val::Items(_, ty) | Val::Zipped(_, ty) => ty.clone(),
            Val::Stored(Stored { ty, .. }) | Val::Mask(Mask { ty, .. }) => ty.clone(),
            _ => Type::list(Type::Int),
        }
    }

    /// Of every int in the value, at any depth.
    pub fn ints(&self) -> Interval {
        match self {
            Val::Int(int) => int.bounds(),
            Val::Tuple(vals) | Val::Items(vals, _) | Val::Zipped(vals, _) => {
                vals.iter().map(Val::ints).fold(Interval::EMPTY, Interval::hull)
            }
            Val::Constant(value, _) => ints_of(value),
            Val::Range(first, last) => Interval::new(first.low, last.high),
            Val::Stored(stored) => stored.ints,
            Val::Mask(mask) => Interval::new(0, 64 * mask.bits.len() as i64 - 1),
            Val::Parts(_) => Interval::ALL,
        }
    }

    /// What is the same wherever the code runs.
    pub fn known(&self) -> Known {
        match self {
            Val::Int(int) => Known::Scalar(int.known()),
            Val::Constant(value, _) => Known::of(value),
            Val::Tuple(vals) | Val::Items(vals, Type::List(_)) => Known::list(vals.iter().map(Val::known)),
            Val::Range(first, last) if let Some((first, last)) = first.known().zip(last.known()) => {
                Known::list((first..=last).map(|int| Known::Scalar(Some(int))))
            }
            Val::Stored(Stored { length, ty: Type::List(item), .. }) if let Some(length) = length.known() => {
                Known::list((0..length).map(|_| Known::any(item)))
            }
            _ => Known::Other(()),
        }
    }

    /// The words that the code holds of it.
    pub fn held_words(&mut self) -> Vec<&mut Word> {
        match self {
            Val::Int(int) => vec![&mut int.word],
            Val::Tuple(vals) | Val::Items(vals, _) | Val::Zipped(vals, _) => {
                vals.iter_mut().flat_map(Val::held_words).collect()
            }
            Val::Constant(..) => Vec::new(),
            Val::Range(first, last) => vec![&mut first.word, &mut last.word],
            Val::Stored(stored) => vec![&mut stored.address, &mut stored.length.word],
            Val::Mask(mask) => mask.bits.iter_mut().chain([&mut mask.spills.word]).collect(),
            Val::Parts(parts) => parts.iter_mut().flatten().flat_map(Val::held_words).collect(),
        }
    }

    /// As `runtime::words` lays them out.
    pub fn words(&self, code: &mut Emitter) -> Emit<Vec<Word>> {
        match self {
            Val::Int(int) => Ok(vec![int.word]),
            Val::Tuple(members) => words(code, members),
            Val::Parts(_) => Err(NO_WORDS),
            _ if code.masks.is_mask(&self.collection_type()) => self.exact_mask(code),
            _ => self.stored(code).map(|stored| vec![stored.address, stored.length.word]),
        }
    }

    /// The collection's items in memory. For a set that is a mask, that is the list of them.
    pub fn stored(&self, code: &mut Emitter) -> Emit<Stored> {
        let ty = self.collection_type();
        let ty = if code.masks.is_mask(&ty) { Type::list(stored_type(&ty).clone()) } else { ty };
        let value = match self {
            Val::Stored(stored) => return Ok(stored.clone()),
            Val::Constant(value, _) => value,
            _ => return lists::copy(code, self, &ty),
        };
        let (statics, mut words) = (&mut code.statics, Vec::new());
        words.extend(statics.collections.iter().find(|held| held.1 == ty && held.0 == *value).map(|held| held.2));
        if words.is_empty() {
            code.masks.write(value, &ty, &mut words, &mut statics.pool).map_err(Refusal::Unfit)?;
            statics.collections.push((value.clone(), ty.clone(), words[0]));
        }
        Ok(Stored { address: code.word(words[0]), length: code.constant(value.len() as i64), ints: self.ints(), ty })
    }

    pub fn length(&self, code: &mut Emitter) -> Emit<Int> {
        Ok(match self {
            Val::Constant(value, _) => code.constant(value.len() as i64),
            Val::Items(items, _) => code.constant(items.len() as i64),
            Val::Stored(stored) => stored.length,
            Val::Range(first, last) => {
                let gap = code.subtract(*last, *first);
                let count = code.add(gap, 1);
                code.max(count, 0)
            }
            Val::Zipped(sources, _) => {
                let lengths = sources.iter().map(|source| source.length(code)).collect::<Emit<Vec<_>>>()?;
                lengths[1..].iter().fold(lengths[0], |least, &own| code.min(least, own))
            }
            _ => self.exact_mask(code).map(|bits| masks::count(code, &bits))?,
        })
    }

    /// The value in a form that any index can be looked up in without more ado.
    pub fn indexable(&self, code: &mut Emitter) -> Emit<Val> {
        if let Val::Items(..) | Val::Mask(_) = self { self.stored(code).map(Val::Stored) } else { Ok(self.clone()) }
    }

    /// The item at an index that is in range; of a string, a character's code.
    pub fn stored_item(&self, code: &mut Emitter, index: impl ToInt) -> Emit<Val> {
        let index = index.to_int(code);
        match (self, index.known().and_then(|index| usize::try_from(index).ok())) {
            (Val::Items(items, _), Some(place)) if place < items.len() => Ok(items[place].clone()),
            (Val::Constant(Value::Str(chars), _), Some(place)) if place < chars.len() => {
                Ok(Val::Int(code.constant(chars[place] as i64)))
            }
            (Val::Constant(value, ty), Some(place)) if let Some(item) = value.item(place as u64) => {
                Val::of(code, &item, stored_type(ty))
            }
            (Val::Range(first, _), _) => Ok(Val::Int(code.add(*first, index).within(self.ints()))),
            (Val::Zipped(sources, _), _) => {
                sources.iter().map(|source| source.item(code, index)).collect::<Emit<_>>().map(Val::Tuple)
            }
            _ => {
                let stored = self.stored(code)?;
                let address = stored.address_of(code, index);
                Ok(Val::load(code, address, stored_type(&stored.ty), stored.ints))
            }
        }
    }

    /// The item at an index that is in range.
    pub fn item(&self, code: &mut Emitter, index: impl ToInt) -> Emit<Val> {
        self.stored_item(code, index).map(|item| self.item_from(item))
    }

    /// What is stored as a character's code is a string to the program.
    pub fn item_from(&self, stored: Val) -> Val {
        if self.collection_type() == Type::Str { Val::Items(vec![stored], Type::Str) } else { stored }
    }

    /// The index, after a check that it is in range.
    pub fn checked_index(&self, code: &mut Emitter, index: Int) -> Emit<Int> {
        self.length(code).map(|length| code.check_index(index, length))
    }

    /// A string's only character. Any other length is left to the interpreter.
    pub fn only_character(&self, code: &mut Emitter) -> Emit<Int> {
        self.length(code).map(|length| code.check(length, CompareOp::Equal, 1))?;
        Ok(self.stored_item(code, 0)?.int())
    }

    pub fn check_naturals(&self, code: &mut Emitter, naturals: &Naturals) -> Emit<()> {
        match (self, naturals) {
            (Val::Mask(_), Naturals::Items(_)) => self.exact_mask(code).map(drop)?,
            _ if self.ints().first >= 0 => {}
            (_, Naturals::Nowhere) => {}
            (_, Naturals::Here) => code.check(self.int(), CompareOp::GreaterEqual, 0),
            (_, Naturals::Items(inner)) => {
                self.each_simply(code, &mut |code, item, _| item.check_naturals(code, inner))?
            }
            (_, Naturals::Members(all)) => {
                self.members().iter().zip(all).try_for_each(|(member, inner)| member.check_naturals(code, inner))?
            }
        }
        Ok(())
    }

    /// Appends a field's coordinates. `agree` is given each list's length, and says what it has made sure that it is.
    pub fn flatten(
        &self,
        code: &mut Emitter,
        ints: &mut Vec<Int>,
        agree: &mut dyn FnMut(&mut Emitter, Int) -> Emit<usize>,
    ) -> Emit<()> {
        match self {
            Val::Int(int) => ints.push(*int),
            Val::Tuple(members) => members.iter().try_for_each(|member| member.flatten(code, ints, agree))?,
            _ => {
                for index in 0..self.length(code).and_then(|length| agree(code, length))? {
                    ints.push(self.stored_item(code, index as i64)?.int());
                }
            }
        }
        Ok(())
    }
}
