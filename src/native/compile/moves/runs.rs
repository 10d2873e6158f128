//! Moves along lines. Where the guards and the target are piecewise linear in a rule's last binder, each piece's targets
//! lie at even steps in the table. The code goes through a short run of them itself, and hands a long one to the search,
//! which keeps what it found along each line.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{Block, InstBuilder, Value as Word};

use super::collector::combine;
use super::steps::{self, BinderRange, Values};
use super::table::{self, entry_at};
use super::{Binder, Collector, GameCompiler};
use crate::analysis::binder::pieces::{self, LinearPart};
use crate::analysis::binder::steps::{LinearInt, Step};
use crate::ir::{CompareOp, Pattern};
use crate::native::compile::code::loops::{LONGEST_LOOP, each_index};
use crate::native::compile::code::{Emitter, Int, Val, register};
use crate::native::compile::{Emit, Refusal, Sink, Task};
use crate::native::runtime::entry;
use crate::native::runtime::machine::Status;
use crate::native::runtime::registers::{LastWin, Run, RunHint, SITES};

/// Of one rule, counting those of its unrolled copies.
const MAX_PIECES: usize = 64;

/// About so many entries are read before any value is noted.
const GROUP: usize = 4;

/// Writes the binder's moves as runs, if the rest of the rule has the form.
pub fn write(game: &mut GameCompiler, code: &mut Emitter, binder: Binder) -> Emit<bool> {
    let Binder { slot, first, last, rest, target } = binder;
    let pieces = steps::in_scope(game.exprs, |scope| pieces::read(scope, slot, rest, target));
    let Some(pieces) = pieces.filter(|pieces| pieces.len() <= MAX_PIECES / code.loops.copies) else { return Ok(false) };
    code.attempt(|code| {
        let rule = game.collector.sites as i64 + 1;
        if game.plan.task == Task::Row && game.plan.sink == Sink::Wins {
            try_last_winner(game, code, binder, rule)?;
        }
        pieces.iter().try_for_each(|piece| {
            let mut range = BinderRange { first, last, empty: code.block() };
            code.require_that(first, CompareOp::LessEqual, last, range.empty);
            let written = steps::write(game.exprs, code, &piece.steps, &mut range).and_then(|values| {
                let moves = PieceMoves::new(game, code, rule, (&piece.parts, &values), range);
                moves.ok_or(Refusal::NotLinear)?.write(code, &mut game.collector)
            });
            code.fall_into(range.empty);
            written
        })
    })
}

/// Of the `count` moves that have passed a filter, folds as many as it can in groups, if their targets lie along a line,
/// and gives how many those are. Their values are `start` plus the 16-bit ints at `places`, ascending.
pub fn fold_passed(
    game: &mut GameCompiler,
    code: &mut Emitter,
    Binder { slot, first: start, last, rest, target }: Binder,
    (places, count): (Word, Int),
) -> Emit<Int> {
    let pieces = steps::in_scope(game.exprs, |scope| pieces::read(scope, slot, rest, target));
    let narrows = |step: &Step| matches!(step, Step::AtMost { .. } | Step::Require(..));
    let (&Sink::Mex(bytes), Some([piece])) = (&game.plan.sink, pieces.as_deref()) else { return Ok(code.constant(0)) };
    if piece.steps.iter().any(narrows) || code.loops.copies > 8 {
        return Ok(code.constant(0));
    }
    let (folded, moves) = (code.variable(0), (2 * GROUP).div_ceil(piece.parts.len().max(1)) as i64);
    let place_at = |code: &mut Emitter, index: Word, further: i64| {
        let address = code.element(places, index, 2);
        let address = code.ins().iadd_imm_s(address, 2 * further);
        code.load_narrow(address, 2)
    };
    code.attempt(|code| {
        let ([top, done], spare, zero) = (code.blocks(), code.subtract(count, moves), code.word(0));
        code.require_that(spare, CompareOp::GreaterEqual, 0, done);
        // Only the moves that pass need lead anywhere, so the line starts and ends with one.
        let ends = [place_at(code, zero, 0), place_at(code, count.word, -1)];
        let [first, last] = ends.map(|place| Int::new(code.ins().iadd(start.word, place), start.low..=last.high));
        let mut range = BinderRange { first, last, empty: done };
        let written = steps::write(game.exprs, code, &piece.steps, &mut range).and_then(|values| {
            let line = PieceMoves::new(game, code, 0, (&piece.parts, &values), range).ok_or(Refusal::NotLinear)?;
            let from_place_zero = |&[first, step]: &[Word; 2]| {
                let (address, step) = (table::address(code, first, bytes), code.ins().imul_imm_s(step, bytes as i64));
                let skipped = code.ins().imul(ends[0], step);
                (code.ins().isub(address, skipped), step)
            };
            let lines: Vec<_> = line.parts.iter().map(from_place_zero).collect();
            code.fall_into(top);
            let before = code.get(folded);
            fold_group(code, &game.collector, (moves, bytes), done, |code, further| {
                let place = place_at(code, before, further);
                let address = |&(base, step)| {
                    let offset = code.ins().imul(place, step);
                    code.ins().iadd(base, offset)
                };
                lines.iter().map(address).collect()
            });
            game.collector.count_moves(code, moves);
            let after = code.update(folded, |ins, before| ins.iadd_imm_s(before, moves));
            code.jump_when(after, IntCC::SignedLessThanOrEqual, spare.word, top);
            Ok(())
        });
        code.fall_into(done);
        written
    })?;
    Ok(Int::new(code.get(folded), 0..=count.high))
}

/// Folds so many moves, given the addresses of each one's entries, or else none: one has no value.
fn fold_group(
    code: &mut Emitter,
    collector: &Collector,
    (moves, bytes): (i64, usize),
    otherwise: Block,
    addresses: impl Fn(&mut Emitter, i64) -> Vec<Word>,
) {
    let read = |place| {
        let entries: Vec<_> = addresses(code, place).into_iter().map(|at| code.load_narrow(at, bytes)).collect();
        combine(code, &entries)
    };
    let (alls, totals): (Vec<_>, Vec<_>) = (0..moves).map(read).unzip();
    let all = combine(code, &alls).0;
    code.jump_when(all, IntCC::UnsignedLessThan, entry::known(bytes), otherwise);
    totals.into_iter().for_each(|total| collector.reach(code, total, bytes));
}

/// The move that has won one position often wins the next, and costs far less to try than a run does to set up.
fn try_last_winner(game: &mut GameCompiler, code: &mut Emitter, binder: Binder, rule: i64) -> Emit<()> {
    let (Binder { slot, first, last, rest, target }, done) = (binder, code.block());
    let [place, value] = [0, 8].map(|at| code.load(code.machine, register!(last_winner) + at));
    code.jump_when(place, IntCC::NotEqual, rule, done);
    code.jump_when(value, IntCC::SignedLessThan, first.word, done);
    code.jump_when(value, IntCC::SignedGreaterThan, last.word, done);
    game.exprs.bind(code, &Pattern::Local(slot), Val::Int(Int::new(value, first.low..=last.high)))?;
    game.moves(code, rest, target, done).map(|()| code.fall_into(done))
}

/// The moves of one piece.
#[derive(Clone)]
struct PieceMoves {
    /// Each part's first index, and its step.
    parts: Vec<[Word; 2]>,
    /// What `last_winner` calls the rule, and the binder's first value.
    rule: i64,
    first: Int,
    count: Int,
}

impl PieceMoves {
    fn new(
        GameCompiler { collector, group, plan, .. }: &GameCompiler,
        code: &mut Emitter,
        rule: i64,
        (parts, values): (&[LinearPart], &Values),
        BinderRange { first, last, .. }: BinderRange,
    ) -> Option<PieceMoves> {
        // The other sinks are for games that never split.
        let may_split = !plan.misere && plan.sink != Sink::Wins;
        if parts.is_empty() || (parts.len() > 1 && !may_split) || parts.iter().any(|part| part.lengths != plan.lengths)
        {
            return None;
        }
        let gap = code.subtract(last, first);
        let count = code.add(gap, 1).within(1..=i64::MAX);
        let line = |part: &LinearPart| {
            let level = |number| LinearInt { base: code.constant(number), slope: code.constant(0) };
            let coordinates =
                group.widened(group.number(part.game)?, part.ints.iter().map(|&int| values.line(int)), level);
            // Both ends must lie in the table.
            let [first, last] = [first, last].map(|end| {
                let fields = collector.table.fields_at(coordinates.iter().map(|&int| steps::value_at(code, int, end)));
                collector.table.index(code, &fields)
            });
            let slopes: Vec<_> = coordinates.iter().map(|int| int.slope.word).collect();
            Some([code.ok(last.and(first))?, table::offset(code, &slopes)])
        };
        Some(PieceMoves { parts: parts.iter().map(line).collect::<Option<_>>()?, rule, first, count })
    }

    fn write(self, code: &mut Emitter, collector: &mut Collector) -> Emit<()> {
        let count = self.count;
        collector.count_moves(code, count.word);
        if self.parts.len() > 2 {
            return self.fold(code, collector);
        }
        let (site, [long, done]) = (collector.sites % SITES, code.blocks());
        collector.sites += 1;
        let hints = register!(hints) + site * size_of::<RunHint>();
        let longest = code.setting(hints + offset_of!(RunHint, longest_folded) + 8 * (self.parts.len() - 1));
        let longest = Int::new(longest, 1..=1 << 22);
        if collector.plan.sink == Sink::Wins {
            self.win_again(code, hints + offset_of!(RunHint, last_win));
            let unsure = PieceMoves { count: code.min(count, longest), ..self.clone() }.look_for_p(code)?;
            code.jump_if(unsure, long);
            code.jump_when(count.word, IntCC::SignedGreaterThan, longest.word, long);
        } else {
            code.jump_when(count.word, IntCC::SignedGreaterThan, longest.word, long);
            PieceMoves { count: count.within(longest.bounds()), ..self.clone() }.fold(code, collector)?;
        }
        code.jump_then(done, long);
        if collector.plan.task == Task::Row {
            collector.pass_over(code);
        } else {
            const { assert!(offset_of!(Run, lines) == 3 * 8) };
            let head = vec![code.word(site as i64), code.word(self.parts.len() as i64), count.word];
            let address = code.take(collector.runs, register!(runs), size_of::<Run>() as i64);
            code.store(&[head, self.parts.concat()].concat(), address, 0);
        }
        code.fall_into(done);
        Ok(())
    }

    /// Visits each move's place, and its parts' indexes.
    fn each(&self, code: &mut Emitter, visit: impl Fn(&mut Emitter, Int, &[Word])) -> Emit<()> {
        let cursors: Vec<_> = self.parts.iter().map(|part| code.variable(part[0])).collect();
        each_index(code, self.count, &mut |code, place, _| {
            let indexes: Vec<_> = cursors.iter().map(|&cursor| code.get(cursor)).collect();
            visit(code, place, &indexes);
            for (&cursor, part) in cursors.iter().zip(&self.parts) {
                code.update(cursor, |ins, index| ins.iadd(index, part[1]));
            }
            Ok(())
        })
    }

    fn fold(mut self, code: &mut Emitter, collector: &Collector) -> Emit<()> {
        if let (&Sink::Mex(bytes), true) =
            (&collector.plan.sink, self.count.high > GROUP as i64 && code.loops.copies <= 8)
        {
            self.fold_groups(code, collector, bytes);
        }
        self.each(code, |code, _, indexes| collector.fold(code, indexes))
    }

    /// Folds several moves at a time, while all their targets have values, and keeps those that are left.
    fn fold_groups(&mut self, code: &mut Emitter, collector: &Collector, bytes: usize) {
        let (count, moves) = (self.count, GROUP.div_ceil(self.parts.len()) as i64);
        let (left, group, [top, done], mut cursors) =
            (code.variable(count.word), code.word(moves), code.blocks(), Vec::new());
        for &[first, step] in &self.parts {
            let address = table::address(code, first, bytes);
            cursors.push((code.variable(address), code.ins().imul_imm_s(step, bytes as i64)));
        }
        code.jump_when(count.word, IntCC::SignedLessThan, group, done);
        code.check(count, CompareOp::LessEqual, LONGEST_LOOP);
        code.spend(count.word);
        code.fall_into(top);
        fold_group(code, collector, (moves, bytes), done, |code, _| {
            let take = |&(cursor, step)| {
                let address = code.get(cursor);
                code.update(cursor, |ins, address| ins.iadd(address, step));
                address
            };
            cursors.iter().map(take).collect()
        });
        let after = code.update(left, |ins, before| ins.isub(before, group));
        code.jump_when(after, IntCC::SignedGreaterThanOrEqual, group, top);
        code.fall_into(done);
        self.count = Int::new(code.get(left), 0..=count.high);
        let folded = code.ins().isub(count.word, self.count.word);
        for [first, step] in &mut self.parts {
            let passed = code.ins().imul(folded, *step);
            *first = code.ins().iadd(*first, passed);
        }
    }

    /// Leaves if the run holds the P that the `LastWin` at this offset tells of.
    fn win_again(&self, code: &mut Emitter, win: usize) {
        let ([first, step], [other, is_on_line], ends) = (self.parts[0], code.blocks(), offset_of!(LastWin, ends));
        let [known_first, known_last, known_step, least] =
            [ends, ends + 8, offset_of!(LastWin, step), offset_of!(LastWin, least_count)]
                .map(|at| code.setting(win + at));
        let [gap, least_gap] = [self.count.word, least].map(|count| code.ins().iadd_imm_s(count, -1));
        let span = code.ins().imul(gap, step);
        let last = code.ins().iadd(first, span);
        code.jump_when(first, IntCC::Equal, known_first, is_on_line);
        code.jump_when(last, IntCC::NotEqual, known_last, other);
        code.fall_into(is_on_line);
        code.jump_when(step, IntCC::NotEqual, known_step, other);
        code.jump_when(gap, IntCC::UnsignedGreaterThanOrEqual, least_gap, Status::Winning);
        code.fall_into(other);
    }

    /// Gives a word that is set unless every target is an N.
    fn look_for_p(&self, code: &mut Emitter) -> Emit<Word> {
        let (unsure, [p, n, _]) = (code.variable(0), entry::OUTCOMES.map(i64::from));
        self.each(code, |code, place, indexes| {
            let (found, other) = (entry_at(code, indexes[0], 1), code.block());
            code.jump_when(found, IntCC::NotEqual, p, other);
            let winner = [code.word(self.rule), code.ins().iadd(self.first.word, place.word)];
            code.store(&winner, code.machine, register!(last_winner));
            code.jump_then(Status::Winning, other);
            let differs = code.ins().bxor_imm_u(found, n);
            code.update(unsure, |ins, old| ins.bor(old, differs));
        })?;
        Ok(code.get(unsure))
    }
}
