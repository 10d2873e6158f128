//! What becomes of each move: its target is listed, or looked up at once in a dense table.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I64, I64X2};
use cranelift_codegen::ir::{InstBuilder, MemFlagsData, Value as Word};

use super::emitter::register;
use super::values::Val;
use super::{Compiler, Emit, Sink, Task};
use crate::ir::{Build, Expr, ExprKind};
use crate::native::runtime::entry;
use crate::native::runtime::keys::{LAST_PART, NO_PART};
use crate::native::runtime::machine::Status;
use crate::native::runtime::registers::met;

/// The parts of a target that is written as `G(...)` or as a sum of such.
pub fn written_parts(target: &Expr) -> Option<Vec<&Build>> {
    match &target.kind {
        ExprKind::Build(build) => Some(vec![build]),
        ExprKind::Sum(terms) => Some(terms.iter().map(written_parts).collect::<Option<Vec<_>>>()?.concat()),
        _ => None,
    }
}

/// What a move leads to.
pub enum Target<'t> {
    Written(&'t Expr),
    /// Of each part, in the table.
    Indexes(Vec<Word>),
}

impl Compiler<'_> {
    pub fn option(&mut self, target: &Expr) -> Emit<()> {
        match &target.kind {
            ExprKind::If(condition, yes, no) => return self.either(condition, [yes, no], &mut Self::option),
            ExprKind::Call(function, arguments) if self.can_inline(*function) => {
                let arguments = self.exprs(arguments)?;
                return self.inlined(*function, arguments, Self::option);
            }
            _ => {}
        }
        let one = self.word(1);
        self.count_moves(one);
        if let Sink::Indexes | Sink::Keys(_) = self.plan.sink {
            return self.list_option(target, self.plan.same_as && self.plan.sink != Sink::Indexes);
        }
        let Some(builds) = written_parts(target) else { return self.fold_move(Target::Written(target)) };
        // The table's bounds check the fields.
        let parts = builds.iter().map(|build| self.built_fields(build, false)).collect::<Emit<Vec<_>>>()?;
        let indexes = parts.iter().map(|fields| self.index(fields)).collect::<Emit<_>>()?;
        self.fold_move(Target::Indexes(indexes))
    }

    pub fn start_fold(&mut self) {
        let zero = self.word(0);
        self.set(self.met, zero);
        if self.plan.sink == Sink::Mex(1) || self.plan.task == Task::Row {
            let nothing = self.ins().splat(I64X2, zero);
            self.set(self.reached, nothing);
        }
    }

    pub fn fold_move(&mut self, target: Target) -> Emit<()> {
        if let Sink::Mex(bytes) = self.plan.sink { self.fold_value(target, bytes) } else { self.fold_outcome(target) }
    }

    pub fn count_moves(&mut self, count: Word) {
        if self.plan.counts_moves {
            self.add_to_register(register!(moves), count);
        }
        if self.plan.misere {
            self.note(met::MOVE);
        }
    }

    pub fn note(&mut self, flag: i64) {
        let old = self.get(self.met);
        let new = self.ins().bor_imm_s(old, flag);
        self.set(self.met, new);
    }

    fn list_key(&mut self, key: &[Word], mark: u64) {
        let bytes = self.word(8 * key.len() as i64);
        let address = self.take(self.list, register!(list), bytes);
        for (index, &word) in key.iter().enumerate() {
            let word = if index + 1 == key.len() { self.ins().bor_imm_u(word, mark as i64) } else { word };
            self.store(word, address, 8 * index);
        }
    }

    pub fn list_option(&mut self, target: &Expr, reduces: bool) -> Emit<()> {
        if let Some(builds) = written_parts(target).filter(|_| !reduces) {
            for (index, build) in builds.iter().enumerate() {
                let key = self.built_fields(build, true).and_then(|fields| self.key(&fields))?;
                self.list_key(&key, if index + 1 == builds.len() { LAST_PART } else { 0 });
            }
            return Ok(());
        }
        let start = self.get(self.list);
        let mut list = |this: &mut Self, fields: Vec<Val>| this.key(&fields).map(|key| this.list_key(&key, 0));
        self.each_part(target, &mut |this, fields| {
            if reduces { this.each_reduced(fields, &mut list) } else { list(this, fields) }
        })?;

        let end = self.get(self.list);
        let is_empty = self.ins().icmp(IntCC::Equal, start, end);
        self.rarely(is_empty, |this| {
            let words = if let Sink::Keys(layout) = &this.plan.sink { layout.words } else { 1 };
            let nothing = vec![this.word(0); words];
            this.list_key(&nothing, NO_PART);
            Ok(())
        })?;
        let end = self.get(self.list);
        let last = self.ins().iadd_imm_s(end, -8);
        let word = self.load(last, 0);
        let marked = self.ins().bor_imm_u(word, LAST_PART as i64);
        self.store(marked, last, 0);
        Ok(())
    }

    /// What the table holds at an index.
    pub fn entry(&mut self, index: Word, bytes: usize) -> Word {
        let (offset, table) = (self.ins().imul_imm_s(index, bytes as i64), self.setting(register!(table)));
        let address = self.ins().iadd(table, offset);
        self.load_entry(address, bytes)
    }

    pub fn load_entry(&mut self, address: Word, bytes: usize) -> Word {
        let flags = MemFlagsData::trusted();
        match bytes {
            1 => self.ins().uload8(I64, flags, address, 0),
            2 => self.ins().uload16(I64, flags, address, 0),
            _ => self.ins().uload32(flags, address, 0),
        }
    }

    /// Leaves a target to the search, which has made sure of room for one before the pause.
    fn put_off(&mut self, index: Word) {
        if self.plan.task == Task::Row {
            return self.pass_over();
        }
        let (address, pause_at) = (self.get(self.list), self.setting(register!(pause_at)));
        self.store(index, address, 0);
        let after = self.ins().iadd_imm_s(address, 8);
        self.set(self.list, after);
        let paused = self.exit_block(Status::Paused);
        self.jump_when(after, IntCC::UnsignedGreaterThanOrEqual, pause_at, paused);
    }

    /// A part that is won counts for nothing, and need not be looked at again.
    fn put_off_unless_settled(&mut self, (index, found): (Word, Word), bytes: usize) {
        let (settled, known, won) = (self.cold_block(), self.word(entry::known(bytes)), self.word(entry::WON.into()));
        self.jump_when(found, IntCC::UnsignedGreaterThanOrEqual, known, settled);
        self.jump_when(found, IntCC::Equal, won, settled);
        self.put_off(index);
        self.fall_into(settled);
    }

    fn fold_value(&mut self, target: Target, bytes: usize) -> Emit<()> {
        let (flag, done, known, unknown) = (entry::known(bytes), self.block(), self.block(), self.cold_block());
        let mut entries = Vec::new();
        // The AND of the parts' entries, and their XOR.
        let (all, total) = match target {
            Target::Indexes(indexes) => {
                entries.extend(indexes.into_iter().map(|index| (index, self.entry(index, bytes))));
                self.combine(entries.iter().map(|entry| entry.1))
            }
            Target::Written(target) => self.fold_parts(target, bytes)?,
        };
        let is_known = self.ins().icmp_imm_u(IntCC::UnsignedGreaterThanOrEqual, all, flag);
        self.ins().brif(is_known, known, &[], unknown, &[]);
        self.builder.switch_to_block(known);
        self.reach(total, bytes);
        self.jump_then(done, unknown);
        entries.into_iter().for_each(|found| self.put_off_unless_settled(found, bytes));
        self.fall_into(done);
        Ok(())
    }

    /// Notes the value in the lower bits of a word.
    pub fn reach(&mut self, total: Word, bytes: usize) {
        if bytes == 1 || self.plan.task == Task::Row {
            let mut place = total;
            if bytes > 1 {
                let (value, none) = (self.ins().band_imm_u(total, entry::known(bytes) - 1), self.word(256));
                place = self.ins().iadd_imm_s(value, 128);
                place = self.ins().umin(place, none);
            }
            let (table, offset) = (self.setting(register!(bits)), self.ins().ishl_imm_u(place, 4));
            let (address, old) = (self.ins().iadd(table, offset), self.get(self.reached));
            let bit = self.ins().load(I64X2, MemFlagsData::trusted(), address, 0);
            let new = self.ins().bor(old, bit);
            self.set(self.reached, new);
        } else {
            let (seen, stamp) = (self.setting(register!(seen)), self.setting(register!(stamp)));
            let value = self.ins().band_imm_u(total, entry::known(bytes) - 1);
            let address = self.ins().iadd(seen, value);
            self.ins().istore8(MemFlagsData::trusted(), stamp, address, 0);
        }
    }

    /// The AND of some entries, and their XOR.
    pub fn combine(&mut self, entries: impl IntoIterator<Item = Word>) -> (Word, Word) {
        let both = entries.into_iter().map(|entry| (entry, entry));
        both.reduce(|a, b| (self.ins().band(a.0, b.0), self.ins().bxor(a.1, b.1))).expect("a target has a part")
    }

    /// For a target with any number of parts: the AND of their entries, and the XOR.
    fn fold_parts(&mut self, target: &Expr, bytes: usize) -> Emit<(Word, Word)> {
        let flag = entry::known(bytes);
        let (all, total) = (self.variable_from(flag), self.variable_from(self.plan.misere.into()));
        self.each_part(target, &mut |this, fields| {
            let index = this.index(&fields)?;
            let (found, old_all, old_total) = (this.entry(index, bytes), this.get(all), this.get(total));
            let (new_all, new_total) = (this.ins().band(old_all, found), this.ins().bxor(old_total, found));
            this.set(all, new_all);
            // In misère play there is one part, or else `empty`, whose value is 1.
            this.set(total, if this.plan.misere { found } else { new_total });
            let unknown = this.ins().icmp_imm_u(IntCC::UnsignedLessThan, found, flag);
            this.rarely(unknown, |this| {
                this.put_off_unless_settled((index, found), bytes);
                Ok(())
            })
        })?;
        Ok((self.get(all), self.get(total)))
    }

    /// The target is one part or `empty`, since a game that splits is not searched this way.
    fn fold_outcome(&mut self, target: Target) -> Emit<()> {
        let (done, winning) = (self.block(), self.exit_block(Status::Winning));
        let look = |this: &mut Self, index: Word| {
            let (found, drawn) = (this.entry(index, 1), this.cold_block());
            let [p, n, d] = entry::OUTCOMES.map(|outcome| this.word(outcome.into()));
            this.jump_when(found, IntCC::Equal, n, done);
            this.jump_when(found, IntCC::Equal, p, winning);
            this.jump_when(found, IntCC::Equal, d, drawn);
            this.put_off(index);
            this.jump_then(done, drawn);
            this.note(met::DRAW);
            this.jump(done);
        };
        match target {
            Target::Indexes(indexes) => indexes.into_iter().for_each(|index| look(self, index)),
            Target::Written(target) => {
                self.each_part(target, &mut |this, fields| this.index(&fields).map(|index| look(this, index)))?
            }
        }
        self.jump_then(if self.plan.misere { done } else { winning }, done);
        Ok(())
    }
}
