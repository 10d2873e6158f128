//! Loops over ranges, collections and clauses. A body goes on to the next item by falling through, or by a jump to the
//! block that it is given.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{Block, InstBuilder};

use super::ints::{Bounds, Int};
use super::values::{Val, as_item};
use super::{Compiler, Emit};
use crate::ir::{Clause, CompareOp, Expr, ExprKind, IntOp, Pattern, Type};

pub type Body<'b, 'a, T> = &'b mut dyn FnMut(&mut Compiler<'a>, T, Block) -> Emit<()>;

/// A longer loop is left to the interpreter, which looks at the budget on the way.
pub const LONGEST_LOOP: i64 = 1 << 24;
/// Loops up to this long spend no fuel, unless they are in another such.
const SHORT_LOOP: i64 = 16;
const LONGEST_UNROLLED: usize = 8;
/// A longer list is put in memory when it gets a name.
const LONGEST_LOOSE_LIST: usize = 4;
/// Of a loop whose body is small.
const LONGEST_UNROLLED_STEP: i64 = 32;
const MAX_COPIES: usize = 32;

impl<'a> Compiler<'a> {
    /// The number of items, if the loop over them is to be unrolled.
    pub fn unrolled_length(&self, val: &Val) -> Option<usize> {
        let length = match val {
            Val::Range(first, last) => {
                let length = last.known()?.checked_sub(first.known()?)?.checked_add(1)?;
                length.max(0) as usize
            }
            Val::Known(value, _) => value.len() as usize,
            Val::Items(items, _) => items.len(),
            _ => return None,
        };
        (length <= 1 || (length <= LONGEST_UNROLLED && length * self.copies <= MAX_COPIES)).then_some(length)
    }

    pub fn count_up(&mut self, first: Int, last: Int, body: Body<'_, 'a, Int>) -> Emit<()> {
        let (top, next, done) = (self.block(), self.block(), self.block());
        let entered = self.compare_ints(CompareOp::LessEqual, first, last);
        self.require(entered, true, done);
        let longest = last.high.saturating_sub(first.low);
        let free = longest < SHORT_LOOP && self.free_loops < 2;
        // A statement's loop may be of any length, and pays as it goes.
        let pays_each_turn = self.statement.is_some() && !free;
        if !free && !pays_each_turn {
            let steps = self.ins().isub(last.word, first.word);
            if longest >= LONGEST_LOOP {
                let (limit, fault) = (self.word(LONGEST_LOOP), self.fault_block());
                self.jump_when(steps, IntCC::UnsignedGreaterThanOrEqual, limit, fault);
            }
            self.spend(steps)?;
        }
        let (counter, arena) = (self.variable(first.word), self.get(self.arena));
        self.fall_into(top);
        let current = Int::new(self.get(counter), Bounds(first.low, last.high));
        if pays_each_turn {
            let one = self.word(1);
            self.spend(one)?;
        }
        self.free_loops += usize::from(free);
        body(self, current, next)?;
        self.free_loops -= usize::from(free);
        self.fall_into(next);
        if !self.keeps_arena {
            self.set(self.arena, arena);
        }
        let following = self.ins().iadd_imm_s(current.word, 1);
        self.set(counter, following);
        // The first form needs a register less, but the counter must not wrap round.
        if last.high < i64::MAX {
            self.jump_when(following, IntCC::SignedLessThanOrEqual, last.word, top);
        } else {
            self.jump_when(current.word, IntCC::NotEqual, last.word, top);
        }
        self.fall_into(done);
        Ok(())
    }

    /// Over `0..<count`.
    pub fn each_index(&mut self, count: Int, body: Body<'_, 'a, Int>) -> Emit<()> {
        let (zero, last) = (self.constant(0), self.with_constant(IntOp::Subtract, count, 1));
        self.count_up(zero, last, body)
    }

    /// Over a collection's items; over a string's characters' codes.
    pub fn each_stored(&mut self, val: &Val, body: Body<'_, 'a, Val>) -> Emit<()> {
        if let Some(length) = self.unrolled_length(val) {
            return self.unroll(val, length, body);
        }
        match val {
            Val::Range(first, last) => {
                self.count_up(*first, *last, &mut |this, int, next| body(this, Val::Int(int), next))
            }
            Val::Mask(_) => self.each_bit(val, body),
            _ => {
                let val = self.indexable(val)?;
                let length = self.length(&val)?;
                self.each_index(length, &mut |this, index, next| {
                    let item = this.stored_item(&val, index)?;
                    body(this, item, next)
                })
            }
        }
    }

    pub fn unroll(&mut self, val: &Val, length: usize, body: Body<'_, 'a, Val>) -> Emit<()> {
        let copies = self.copies;
        self.copies *= length.max(1);
        let written = (0..length).try_for_each(|index| {
            let (index, next) = (self.constant(index as i64), self.block());
            let written = self.stored_item(val, index).and_then(|item| body(self, item, next));
            self.fall_into(next);
            written
        });
        self.copies = copies;
        written
    }

    /// The number of items, if a loop over them with a small body is to be unrolled.
    pub fn short_length(&mut self, val: &Val) -> Emit<Option<usize>> {
        if matches!(val, Val::Mask(_))
            || matches!(val, Val::Range(first, last) if first.known().and(last.known()).is_none())
        {
            return Ok(None);
        }
        let longest = LONGEST_UNROLLED_STEP.min(4 * LONGEST_UNROLLED_STEP / self.copies as i64);
        Ok(self.length(val)?.known().filter(|length| (0..=longest).contains(length)).map(|length| length as usize))
    }

    /// As `each_stored`, for a small body.
    pub fn each_simply(&mut self, val: &Val, body: Body<'_, 'a, Val>) -> Emit<()> {
        match self.short_length(val)? {
            Some(length) => self.unroll(val, length, body),
            None => self.each_stored(val, body),
        }
    }

    fn each_bit(&mut self, set: &Val, body: Body<'_, 'a, Val>) -> Emit<()> {
        let (top, next, done) = (self.block(), self.block(), self.block());
        let (bits, steps) = (self.exact_mask(set)?, self.word(32));
        self.spend(steps)?;
        let (rest, arena) = (self.variable(bits), self.get(self.arena));
        self.require(Int::new(bits, Bounds::ANY), true, done);
        self.fall_into(top);
        let bits = self.get(rest);
        let bit = Int::new(self.ins().ctz(bits), Bounds(0, 63));
        let item = self.item_of_bit(bit, &set.collection_type());
        body(self, item, next)?;
        self.fall_into(next);
        if !self.keeps_arena {
            self.set(self.arena, arena);
        }
        let below = self.ins().iadd_imm_s(bits, -1);
        let bits = self.ins().band(bits, below);
        self.set(rest, bits);
        self.jump_if(bits, top);
        self.fall_into(done);
        Ok(())
    }

    pub fn each_item(&mut self, val: &Val, body: Body<'_, 'a, Val>) -> Emit<()> {
        let ty = val.collection_type();
        self.each_stored(val, &mut |this, item, next| body(this, as_item(item, &ty), next))
    }

    /// As `each_item`, but a comprehension is not stored. The body must not leave early unless it is bare.
    pub fn each_of(&mut self, source: &Expr, body: Body<'_, 'a, Val>) -> Emit<()> {
        if let (ExprKind::Comprehension(inner), Type::List(_)) = (&source.kind, &source.ty) {
            return self.each_binding(&inner.clauses, &mut |this, (), next| {
                let item = this.expr(&inner.item)?;
                body(this, item, next)
            });
        }
        let val = self.expr(source)?;
        self.each_item(&val, body)
    }

    pub fn each_binding(&mut self, clauses: &[Clause], body: Body<'_, 'a, ()>) -> Emit<()> {
        let done = self.block();
        self.continue_binding(clauses, done, body)?;
        self.fall_into(done);
        Ok(())
    }

    /// `next` is where a failed guard leads.
    pub fn continue_binding(&mut self, clauses: &[Clause], next: Block, body: Body<'_, 'a, ()>) -> Emit<()> {
        let [clause, rest @ ..] = clauses else { return body(self, (), next) };
        if let Clause::For(pattern, source) = clause {
            let source = self.expr(source)?;
            return self.each_item(&source, &mut |this, item, next| {
                this.bind(pattern, item)?;
                this.continue_binding(rest, next, body)
            });
        }
        self.guard_or_let(clause, next)?;
        self.continue_binding(rest, next, body)
    }

    pub fn guard_or_let(&mut self, clause: &Clause, next: Block) -> Emit<()> {
        match clause {
            Clause::Let(pattern, value) => self.expr(value).and_then(|val| self.bind(pattern, val)),
            _ => self.condition(clause.expr(), true, next),
        }
    }

    pub fn bind(&mut self, pattern: &Pattern, val: Val) -> Emit<()> {
        match pattern {
            // A name may be indexed many times, which would store the items each time.
            Pattern::Local(slot) if matches!(&val, Val::Items(items, _) if items.len() > LONGEST_LOOSE_LIST) => {
                self.scope.slots[*slot] = Some(self.indexable(&val)?)
            }
            Pattern::Local(slot) => self.scope.slots[*slot] = Some(val),
            Pattern::Global(_) | Pattern::Ignore => {}
            Pattern::Tuple(members) => {
                members.iter().zip(val.members()).try_for_each(|(member, val)| self.bind(member, val.clone()))?
            }
            Pattern::List(members, _) => {
                let length = self.length(&val)?;
                let matches = self.compare_with(CompareOp::Equal, length, members.len() as i64);
                self.fault_unless(matches);
                for (index, member) in members.iter().enumerate() {
                    let index = self.constant(index as i64);
                    let item = self.item(&val, index)?;
                    self.bind(member, item)?;
                }
            }
        }
        Ok(())
    }
}
