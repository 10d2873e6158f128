//! The built-in functions that rules use most. The others are calls for the interpreter.

use cranelift_codegen::ir::InstBuilder;
use cranelift_codegen::ir::types::{F64, I64};

use super::ints::{Bounds, Int};
use super::values::{NO_WORDS, Stored, Val};
use super::{Compiler, Emit};
use crate::ir::{Builtin, CompareOp, Expr, ExprKind, IntOp, Type};
use crate::native::runtime::calls::{self, Operation};
use crate::native::runtime::words::stored_type;

impl Compiler<'_> {
    pub fn builtin(&mut self, builtin: Builtin, arguments: &[Expr], ty: &Type) -> Emit<Val> {
        use Builtin::*;
        if let (All | Any | Sum | Count | Xor | Min | Max, [source], Type::Int | Type::Bool) = (builtin, arguments, ty)
            && (*ty == Type::Int || matches!(builtin, All | Any))
        {
            return self.fold(builtin, source).map(Val::Int);
        }
        let vals = self.exprs(arguments)?;
        if vals.iter().all(|val| matches!(val, Val::Int(_)))
            && let Some(result) = self.int_builtin(builtin, &vals.iter().map(Val::int).collect::<Vec<_>>())
        {
            return Ok(Val::Int(result));
        }
        let (masks, first) = (self.plan.masks, &arguments[0].ty);
        // A string's items are strings, which only the interpreter puts in a list.
        let keeps_items = *first != Type::Str || *ty == Type::Str;
        Ok(match (builtin, &vals[..]) {
            (Len, [items]) => Val::Int(self.length(items)?),
            (List, [items]) if matches!(first, Type::List(_)) => items.clone(),
            (List, [items]) if keeps_items => Val::Stored(self.copy(items, ty)?),
            (Set, [items]) if first == ty => items.clone(),
            (Set, [items]) => self.set_of(items, ty)?,
            (Sort, [items]) if keeps_items && *stored_type(ty) == Type::Int => self.sorted(items, ty)?,
            (Reverse, [items]) if keeps_items => Val::Stored(self.reversed(items, ty)?),
            (Replace, [Val::Items(items, _), Val::Int(index), item])
                if *ty != Type::Str && index.known().is_some_and(|index| (0..items.len() as i64).contains(&index)) =>
            {
                let mut items = items.clone();
                items[index.low as usize] = item.clone();
                Val::Items(items, ty.clone())
            }
            (Replace | Remove, [items, index, new @ ..]) if keeps_items => {
                Val::Stored(self.splice(items, index.int(), new.first().cloned(), ty)?)
            }
            (Enumerate, [items]) => {
                let length = self.length(items)?;
                let indexes = Val::Range(self.constant(0), self.with_constant(IntOp::Subtract, length, 1));
                Val::Zipped(vec![indexes, self.indexable(items)?], ty.clone())
            }
            (Zip, _) => Val::Zipped(vals.iter().map(|items| self.indexable(items)).collect::<Emit<_>>()?, ty.clone()),
            (Index, [items, wanted]) if *first != Type::Str => {
                Val::Int(self.place_of(items, (wanted, &arguments[1].ty))?)
            }
            (Str, [Val::Int(number)]) if *first == Type::Int => {
                let room = self.constant(20);
                let address = self.allocate(room, ty);
                let length = self.call(calls::decimal as *const (), &[number.word, address]);
                let (length, ints) = (self::Int::new(length, Bounds(1, 20)), Bounds(b'-'.into(), b'9'.into()));
                Val::Stored(Stored { address, length, ints, ty: ty.clone() })
            }
            (Int, [Val::Int(number)]) if *first != Type::Outcome => Val::Int(*number),
            (Int, [Val::Items(codes, Type::Str)]) if codes.len() == 1 => self.digit(codes[0].int()),
            (Ord, [text]) => Val::Int(self.only_character(text)?),
            (Regions, [board]) if masks.is_mask(first) => self.regions(board, ty)?,
            (Shape, [board]) if masks.is_mask(first) => self.shape(board, ty)?,
            (Components, [vertices, Val::Known(lists, _)])
                if masks.is_mask(first) && lists.items().all(|list| list.len() < 1 << 20) =>
            {
                self.components(vertices, lists, ty)?
            }
            _ => {
                let operands: Vec<_> = vals.into_iter().zip(arguments.iter().map(|argument| &argument.ty)).collect();
                self.interpreted(Operation::Builtin(builtin), &operands, ty)?
            }
        })
    }

    fn int_builtin(&mut self, builtin: Builtin, ints: &[Int]) -> Option<Int> {
        use Builtin::{Abs, BitLength, Gcd, IsPrime, Isqrt, Lcm, Max, Min, NimMul, Popcount};
        let first = *ints.first()?;
        Some(match builtin {
            Min => ints[1..].iter().fold(first, |least, &int| self.min(least, int)),
            Max => ints[1..].iter().fold(first, |most, &int| self.max(most, int)),
            Abs => self.abs(first),
            Popcount => {
                let size = self.abs(first);
                Int::new(self.ins().popcnt(size.word), Bounds(0, 63))
            }
            BitLength => {
                let (size, all) = (self.abs(first), self.constant(64));
                let zeros = Int::new(self.ins().clz(size.word), Bounds(1, 64));
                self.subtract(all, zeros)
            }
            // The root of a double is exact enough while the double is.
            Isqrt if first.high < 1 << 50 => {
                let natural = self.compare_with(CompareOp::GreaterEqual, first, 0);
                self.fault_unless(natural);
                let double = self.ins().fcvt_from_sint(F64, first.word);
                let root = self.ins().sqrt(double);
                Int::new(self.ins().fcvt_to_sint_sat(I64, root), Bounds(0, first.high.max(0).isqrt()))
            }
            Isqrt => self.checked_call(calls::isqrt as *const (), ints, Bounds(0, first.high.max(0).isqrt())),
            IsPrime => Int::new(self.call(calls::is_prime as *const (), &[first.word]), Bounds::BOOL),
            Gcd if ints.len() == 2 => {
                let largest = ints.iter().map(|int| int.low.saturating_abs().max(int.high.saturating_abs())).max()?;
                self.checked_call(calls::gcd as *const (), ints, Bounds(0, largest))
            }
            Lcm if ints.len() == 2 => self.checked_call(calls::lcm as *const (), ints, Bounds::NATURAL),
            NimMul => self.checked_call(calls::nim_mul as *const (), ints, Bounds::NATURAL),
            _ => return None,
        })
    }

    /// `int` of a string of one character.
    fn digit(&mut self, code: Int) -> Val {
        let (digit, ten) = (self.with_constant(IntOp::Subtract, code, b'0'.into()), self.constant(10));
        let is_digit = self.is_index(digit, ten);
        self.fault_unless(is_digit);
        Val::Int(digit.within(Bounds(0, 9)))
    }

    /// `all`, or else `any`.
    fn quantifier(&mut self, all: bool, source: &Expr) -> Emit<Int> {
        let unanimous = self.holds_unless(|this, dissent| match &source.kind {
            ExprKind::Comprehension(inner) if inner.bare => {
                this.each_binding(&inner.clauses, &mut |this, (), _| this.condition(&inner.item, all, dissent))
            }
            _ => {
                let items = this.expr(source)?;
                this.each_item(&items, &mut |this, item, _| {
                    this.require(item.int(), all, dissent);
                    Ok(())
                })
            }
        })?;
        Ok(if all { unanimous } else { self.not(unanimous) })
    }

    pub fn fold(&mut self, builtin: Builtin, source: &Expr) -> Emit<Int> {
        let start = match builtin {
            Builtin::All | Builtin::Any => return self.quantifier(builtin == Builtin::All, source),
            Builtin::Min | Builtin::Max if source.ty.item() != Some(Type::Int) => return Err(NO_WORDS),
            Builtin::Min => i64::MAX,
            Builtin::Max => i64::MIN,
            _ => 0,
        };
        let (total, mut items) = (self.variable_from(start), Bounds::NONE);
        self.each_of(source, &mut |this, item, _| {
            let bounds = if builtin == Builtin::Count { Bounds(0, 1 << 62) } else { Bounds::ANY };
            let (old, item) = (Int::new(this.get(total), bounds), item.int());
            items = items.hull(item.bounds());
            let new = match builtin {
                Builtin::Min => this.min(old, item),
                Builtin::Max => this.max(old, item),
                Builtin::Xor => this.arithmetic(IntOp::Xor, old, item),
                _ => this.add(old, item),
            };
            this.set(total, new.word);
            Ok(())
        })?;
        let total = Int::new(self.get(total), Bounds::ANY);
        Ok(match builtin {
            Builtin::Min | Builtin::Max => {
                // The start is left only if there was no item, or, which the interpreter can sort out, one as extreme.
                let found = self.compare_with(CompareOp::NotEqual, total, start);
                self.fault_unless(found);
                total.within(items)
            }
            Builtin::Count => total.within(Bounds(0, 1 << 62)),
            _ if items.0 >= 0 => total.within(Bounds::NATURAL),
            _ => total,
        })
    }

    fn place_of(&mut self, items: &Val, wanted: (&Val, &Type)) -> Emit<Int> {
        let (place, found) = (self.variable_from(0), self.block());
        self.each_item(items, &mut |this, item, _| {
            let equal = this.compare(CompareOp::Equal, wanted, (&item, wanted.1))?;
            this.require(equal, false, found);
            let old = this.get(place);
            let new = this.ins().iadd_imm_s(old, 1);
            this.set(place, new);
            Ok(())
        })?;
        let fault = self.fault_block();
        self.jump_then(fault, found);
        Ok(Int::new(self.get(place), Bounds::LENGTH))
    }
}
