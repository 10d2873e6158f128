//! Code that settles a row of positions in a dense table, one after another, for as long as that is easy: every
//! target is in the table already, no run is long, and the value is below 128. It spares a game of few moves the way
//! through the search.
//!
//! The exchange holds the first position's coordinates, then their steps. `row_left` counts down.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, MemFlagsData, Value as Word};

use super::emitter::register;
use super::ints::{Bounds, Int};
use super::values::Val;
use super::{Compiler, Emit, Sink};
use crate::native::runtime::entry;
use crate::native::runtime::machine::Status;
use crate::native::runtime::registers::MAX_EXTENT;
use crate::native::runtime::registers::met;
use crate::value::Outcome;

impl Compiler<'_> {
    /// The whole function.
    pub fn row(&mut self) -> Emit<()> {
        let dimensions = self.dimensions();
        let words = self.read_exchange(2 * dimensions)?;
        let (firsts, steps) = words.split_at(dimensions);
        let places: Vec<_> = firsts.iter().map(|&first| self.variable(first)).collect();
        let (bytes, table) =
            (if let Sink::Mex(bytes) = self.plan.sink { bytes } else { 1 }, self.setting(register!(table)));
        let [first, step] = [firsts, steps].map(|words| {
            let entries = self.offset(words);
            self.ins().imul_imm_s(entries, bytes as i64)
        });
        let (first, left) = (self.ins().iadd(table, first), self.load(self.machine, register!(row_left)));
        let (cursor, left, arena) = (self.variable(first), self.variable(left), self.get(self.arena));
        let (top, next) = (self.block(), self.block());

        self.fall_into(top);
        let (address, coordinates) =
            (self.get(cursor), places.iter().map(|&place| self.get(place)).collect::<Vec<_>>());
        let (old, open) = (self.load_entry(address, bytes), self.word(entry::OPEN.into()));
        self.jump_when(old, IntCC::UnsignedGreaterThan, open, next);
        let (value, one) = (self.settled_value(&coordinates)?, self.word(1));
        let (entry, flags) = (self.ins().bor_imm_u(value, entry::known(bytes)), MemFlagsData::trusted());
        match bytes {
            1 => self.ins().istore8(flags, entry, address, 0),
            2 => self.ins().istore16(flags, entry, address, 0),
            _ => self.ins().istore32(flags, entry, address, 0),
        };
        self.add_to_register(register!(settled_in_rows), one);

        self.fall_into(next);
        self.set(self.arena, arena);
        let olds = coordinates.into_iter().chain([address]);
        for ((&variable, old), &step) in places.iter().chain([&cursor]).zip(olds).zip(steps.iter().chain([&step])) {
            let new = self.ins().iadd(old, step);
            self.set(variable, new);
        }
        let count = self.get(left);
        let count = self.ins().iadd_imm_s(count, -1);
        self.set(left, count);
        self.store(count, self.machine, register!(row_left));
        self.jump_if(count, top);
        Ok(())
    }

    /// An SG value, or an outcome's code.
    fn settled_value(&mut self, coordinates: &[Word]) -> Emit<Word> {
        let (found, winning, done) = (self.variable_from(0), self.block(), self.block());
        self.start_fold();
        self.exits.push((Status::Winning, winning));
        let ints: Vec<_> = coordinates.iter().map(|&word| Val::Int(Int::new(word, Bounds(0, MAX_EXTENT)))).collect();
        let fields = self.fields_at(&ints);
        self.clauses(fields)?;
        self.exits.retain(|exit| exit.0 != Status::Winning);
        let value = self.conclusion();
        self.set(found, value);
        self.jump_then(done, winning);
        self.set_to(found, Outcome::N as i64);
        self.fall_into(done);
        Ok(self.get(found))
    }

    /// The mex, or the outcome where no move has reached a P.
    fn conclusion(&mut self) -> Word {
        let (flags, declined, zero) = (self.get(self.met), self.exit_block(Status::Paused), self.word(0));
        let mut value = zero;
        if self.plan.sink == Sink::Wins {
            let unsure = self.ins().band_imm_s(flags, met::UNSURE | met::DRAW);
            self.jump_if(unsure, declined);
        } else {
            let (reached, found, done) = (self.get(self.reached), self.variable_from(0), self.block());
            for lane in 0..2 {
                let bits = self.ins().extractlane(reached, lane);
                let absent = self.ins().bnot(bits);
                let least = self.ins().ctz(absent);
                let least = self.ins().iadd_imm_s(least, 64 * i64::from(lane));
                self.set(found, least);
                self.jump_if(absent, done);
            }
            self.jump_then(declined, done);
            value = self.get(found);
        }
        if !self.plan.misere {
            return value;
        }
        let (stuck, moved) = (self.word(1), self.ins().band_imm_s(flags, met::MOVE));
        self.ins().select(moved, value, stuck)
    }

    /// Gives up on a move. A P further on would still settle an outcome.
    pub fn pass_over(&mut self) {
        if self.plan.sink == Sink::Wins { self.note(met::UNSURE) } else { self.exit(Status::Paused) }
    }
}
