//! Code that settles a row of positions in a dense table of bytes, one after another, for as long as that is easy: every
//! target is in the table already, and no run is long. It spares a game of few moves the way through the search.
//!
//! The exchange holds the first position's coordinates, then their steps. `row_left` counts down.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, MemFlagsData, Value as Word};

use super::emitter::register;
use super::ints::{Bounds, Int};
use super::values::Val;
use super::{Compiler, Emit, Sink};
use crate::native::dense::{MAX_EXTENT, entry};
use crate::native::machine::{Status, met};

impl Compiler<'_> {
    /// The whole function.
    pub fn row(&mut self) -> Emit<()> {
        let dimensions = self.dimensions();
        let words = self.read_exchange(2 * dimensions)?;
        let (firsts, steps) = words.split_at(dimensions);
        let places: Vec<_> = firsts.iter().map(|&first| self.variable(first)).collect();
        let (first, step, table) = (self.offset(firsts), self.offset(steps), self.setting(register!(table)));
        let (first, left) = (self.ins().iadd(table, first), self.load(self.machine, register!(row_left)));
        let (cursor, left, arena) = (self.variable(first), self.variable(left), self.get(self.arena));
        let (top, next) = (self.block(), self.block());

        self.fall_into(top);
        let (address, coordinates) =
            (self.get(cursor), places.iter().map(|&place| self.get(place)).collect::<Vec<_>>());
        let old = self.load_entry(address, 1);
        self.rarely(old, |this| {
            let known = this.word(entry::known(1));
            this.jump_when(old, IntCC::UnsignedGreaterThanOrEqual, known, next);
            this.exit(Status::Paused);
            Ok(())
        })?;
        let (entry, one) = (self.settled_entry(&coordinates)?, self.word(1));
        self.ins().istore8(MemFlagsData::trusted(), entry, address, 0);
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

    fn settled_entry(&mut self, coordinates: &[Word]) -> Emit<Word> {
        let (found, winning, done) = (self.variable_from(0), self.block(), self.block());
        self.start_fold();
        self.exits.push((Status::Winning, winning));
        let ints: Vec<_> = coordinates.iter().map(|&word| Val::Int(Int::new(word, Bounds(0, MAX_EXTENT)))).collect();
        let fields = self.fields_at(&ints);
        self.clauses(fields)?;
        self.exits.retain(|exit| exit.0 != Status::Winning);
        let value = self.conclusion();
        let entry = self.ins().bor_imm_u(value, entry::known(1));
        self.set(found, entry);
        self.jump_then(done, winning);
        self.set_to(found, entry::OUTCOMES[1].into());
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
