//! Moves along lines. Where the guards and the target are piecewise linear in a rule's last binder, the code solves the
//! guards for the binder's bounds. Each piece's targets then lie at even steps in the table. The code goes through a
//! short run of them itself, and hands a long one to the search, which keeps what it found along each line.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, Value as Word};

use super::emitter::register;
use super::ints::{Bounds, Int};
use super::linear::{Form, NOT_LINEAR};
use super::loops::LONGEST_LOOP;
use super::pieces::{Line, Piece};
use super::sinks::Target;
use super::values::Val;
use super::{Compiler, Emit, Refusal, Sink, Task};
use crate::ir::{Clause, CompareOp, Expr, IntOp, Slot};
use crate::native::runtime::entry;
use crate::native::runtime::machine::Status;
use crate::native::runtime::registers::{LastWin, Run, RunHint, SITES};

/// Of one rule, counting those of its unrolled copies.
const MAX_PIECES: usize = 64;

/// About so many entries are read before any value is noted.
const GROUP: usize = 4;

/// A part's first index, and its step.
type Steps = [Word; 2];

impl Compiler<'_> {
    /// Writes the moves for `binder in first..last` as runs, if the rest of the rule has the form.
    pub fn runs(&mut self, binder: Slot, range: (Int, Int), clauses: &[&Clause], target: &Expr) -> Emit<bool> {
        self.attempt(|this| {
            let (mut choices, mut pieces) = (Vec::new(), 0);
            loop {
                let (empty, line) = (this.block(), Line { base: this.constant(0), slope: this.constant(1) });
                let (varying, (first, last)) = (vec![(binder, Form::Line(line))], range);
                let mut piece = Piece { varying, first, last, empty, choices: &mut choices, choices_made: 0 };
                pieces += this.copies;
                let written =
                    if pieces > MAX_PIECES { Err(NOT_LINEAR) } else { this.piece(&mut piece, clauses, target) };
                this.fall_into(empty);
                written?;
                while choices.pop_if(|choice| *choice).is_some() {}
                match choices.last_mut() {
                    Some(choice) => *choice = true,
                    None => return Ok(()),
                }
            }
        })
    }

    /// Whether `write` has found the rule linear. If not, its code is never reached, but must leave no block open.
    pub fn attempt(&mut self, write: impl FnOnce(&mut Self) -> Emit<()>) -> Emit<bool> {
        let (gate, start, after) = (self.block(), self.block(), self.block());
        self.jump_then(gate, start);
        let is_linear = match write(self) {
            Err(Refusal::NotLinear) => false,
            written => written.map(|()| true)?,
        };
        let end = if is_linear { after } else { self.exit_block(Status::Fault) };
        self.jump_then(end, gate);
        self.jump_then(if is_linear { start } else { after }, after);
        Ok(is_linear)
    }

    fn piece(&mut self, piece: &mut Piece, clauses: &[&Clause], target: &Expr) -> Emit<()> {
        self.require_values(piece);
        for clause in clauses {
            match clause {
                Clause::Let(pattern, value) => {
                    self.data(piece, value).and_then(|form| self.bind_form(piece, pattern, form))?
                }
                Clause::If(condition) => self.solve(piece, condition, true)?,
                Clause::For(..) => return Err(NOT_LINEAR),
            }
        }
        let Form::Parts(parts) = self.form(piece, target)? else { return Err(NOT_LINEAR) };
        // The other sinks are for games that never split.
        if parts.is_empty() || (parts.len() > 1 && (self.plan.misere || self.plan.sink == Sink::Wins)) {
            return Err(NOT_LINEAR);
        }
        let gap = self.subtract(piece.last, piece.first);
        let count = self.with_constant(IntOp::Add, gap, 1).within(Bounds(1, i64::MAX));
        let steps = parts.iter().map(|lines| self.steps(piece, lines)).collect::<Emit<Vec<_>>>()?;
        self.count_moves(count.word);
        if steps.len() > 2 {
            return self.fold_run(&steps, count);
        }
        let (site, long, done) = (self.sites % SITES, self.block(), self.block());
        self.sites += 1;
        let hints = register!(hints) + site * size_of::<RunHint>();
        let longest = self.setting(hints + offset_of!(RunHint, longest_folded) + 8 * (steps.len() - 1));
        let longest = Int::new(longest, Bounds(1, 1 << 22));
        if self.plan.sink == Sink::Wins {
            self.win_again(hints + offset_of!(RunHint, last_win), steps[0], count);
            let looked_at = self.min(count, longest);
            let unsure = self.look_for_p(steps[0], looked_at)?;
            self.jump_if(unsure, long);
            self.jump_when(count.word, IntCC::SignedGreaterThan, longest.word, long);
        } else {
            self.jump_when(count.word, IntCC::SignedGreaterThan, longest.word, long);
            self.fold_run(&steps, count.within(longest.bounds()))?;
        }
        self.jump_then(done, long);
        self.hand_over(site, &steps, count);
        self.fall_into(done);
        Ok(())
    }

    /// After a check that both ends lie in the table.
    fn steps(&mut self, piece: &Piece, lines: &[Line]) -> Emit<Steps> {
        let [first, last] = [piece.first, piece.last].map(|end| {
            let coordinates: Vec<_> = lines.iter().map(|&line| Val::Int(self.at(line, end))).collect();
            let fields = self.fields_at(&coordinates);
            self.index(&fields)
        });
        last?;
        Ok([first?, self.offset(&lines.iter().map(|line| line.slope.word).collect::<Vec<_>>())])
    }

    /// Visits the parts' indexes for each move.
    fn each_move(
        &mut self,
        parts: &[Steps],
        count: Int,
        mut visit: impl FnMut(&mut Self, Vec<Word>) -> Emit<()>,
    ) -> Emit<()> {
        let cursors: Vec<_> = parts.iter().map(|part| self.variable(part[0])).collect();
        self.each_index(count, &mut |this, _, _| {
            let indexes: Vec<_> = cursors.iter().map(|&cursor| this.get(cursor)).collect();
            visit(this, indexes.clone())?;
            for ((&cursor, index), part) in cursors.iter().zip(indexes).zip(parts) {
                let next = this.ins().iadd(index, part[1]);
                this.set(cursor, next);
            }
            Ok(())
        })
    }

    fn fold_run(&mut self, parts: &[Steps], mut count: Int) -> Emit<()> {
        let mut parts = parts.to_vec();
        if let (Sink::Mex(bytes), true) = (&self.plan.sink, count.high > GROUP as i64 && self.copies <= 8) {
            count = self.fold_groups(&mut parts, count, *bytes)?;
        }
        self.each_move(&parts, count, |this, indexes| this.fold_move(Target::Indexes(indexes)))
    }

    /// Folds several moves at a time, while all their targets have values. Gives how many moves are left, and leaves
    /// the parts at the first of them.
    fn fold_groups(&mut self, parts: &mut [Steps], count: Int, bytes: usize) -> Emit<Int> {
        let moves = GROUP.div_ceil(parts.len());
        let (top, done, group, table) =
            (self.block(), self.block(), self.word(moves as i64), self.setting(register!(table)));
        let (left, mut cursors) = (self.variable(count.word), Vec::new());
        for part in &*parts {
            let [first, step] = part.map(|entries| self.ins().imul_imm_s(entries, bytes as i64));
            let address = self.ins().iadd(table, first);
            cursors.push((self.variable(address), step));
        }
        self.jump_when(count.word, IntCC::SignedLessThan, group, done);
        let is_bearable = self.compare_with(CompareOp::LessEqual, count, LONGEST_LOOP);
        self.fault_unless(is_bearable);
        self.spend(count.word)?;
        self.fall_into(top);
        let (mut all, mut totals) = (None, Vec::new());
        for _ in 0..moves {
            let mut entries = Vec::new();
            for &(cursor, step) in &cursors {
                let address = self.get(cursor);
                let next = self.ins().iadd(address, step);
                entries.push(self.load_entry(address, bytes));
                self.set(cursor, next);
            }
            let (own, total) = self.combine(entries);
            all = Some(all.map_or(own, |all| self.ins().band(all, own)));
            totals.push(total);
        }
        let known = self.word(entry::known(bytes));
        self.jump_when(all.expect("a group has moves"), IntCC::UnsignedLessThan, known, done);
        totals.into_iter().for_each(|total| self.reach(total, bytes));
        let before = self.get(left);
        let after = self.ins().isub(before, group);
        self.set(left, after);
        self.jump_when(after, IntCC::SignedGreaterThanOrEqual, group, top);
        self.fall_into(done);
        let left = self.get(left);
        let folded = self.ins().isub(count.word, left);
        for [first, step] in parts {
            let passed = self.ins().imul(folded, *step);
            *first = self.ins().iadd(*first, passed);
        }
        Ok(Int::new(left, Bounds(0, count.high)))
    }

    /// Leaves if the run holds the P that the `LastWin` at this offset tells of.
    fn win_again(&mut self, win: usize, [first, step]: Steps, count: Int) {
        let (other, winning) = (self.block(), self.exit_block(Status::Winning));
        let [known_first, known_last, known_step, least] = [
            offset_of!(LastWin, ends),
            offset_of!(LastWin, ends) + 8,
            offset_of!(LastWin, step),
            offset_of!(LastWin, least_count),
        ]
        .map(|offset| self.setting(win + offset));
        let [gap, least_gap] = [count.word, least].map(|count| self.ins().iadd_imm_s(count, -1));
        let span = self.ins().imul(gap, step);
        let (last, is_on_line) = (self.ins().iadd(first, span), self.block());
        self.jump_when(first, IntCC::Equal, known_first, is_on_line);
        self.jump_when(last, IntCC::NotEqual, known_last, other);
        self.fall_into(is_on_line);
        self.jump_when(step, IntCC::NotEqual, known_step, other);
        self.jump_when(gap, IntCC::UnsignedGreaterThanOrEqual, least_gap, winning);
        self.fall_into(other);
    }

    /// Gives a word that is set unless every target is an N.
    fn look_for_p(&mut self, part: Steps, count: Int) -> Emit<Word> {
        let (unsure, winning) = (self.variable_from(0), self.exit_block(Status::Winning));
        self.each_move(&[part], count, |this, indexes| {
            let (found, p) = (this.entry(indexes[0], 1), this.word(entry::OUTCOMES[0].into()));
            this.jump_when(found, IntCC::Equal, p, winning);
            let (differs, old) = (this.ins().bxor_imm_u(found, i64::from(entry::OUTCOMES[1])), this.get(unsure));
            let new = this.ins().bor(old, differs);
            this.set(unsure, new);
            Ok(())
        })?;
        Ok(self.get(unsure))
    }

    fn hand_over(&mut self, site: usize, parts: &[Steps], count: Int) {
        if self.plan.task == Task::Row {
            return self.pass_over();
        }
        const { assert!(offset_of!(Run, lines) == 3 * 8) };
        let head = [self.word(site as i64), self.word(parts.len() as i64), count.word];
        let size = self.word(size_of::<Run>() as i64);
        let address = self.take(self.runs, register!(runs), size);
        for (index, word) in head.into_iter().chain(parts.concat()).enumerate() {
            self.store(word, address, 8 * index);
        }
    }
}
