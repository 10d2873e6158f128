//! Depth-first search on an explicit stack. All of a position's options are looked up before any is searched.

use super::partner;
use super::{Table, entry, entry_of, first_option, load_key, parts, verdict_of};
use crate::native::compile::Code;
use crate::native::machine::{Halt, LAST_PART, Machine, Status};
use crate::native::{Goal, Verdict, outcome_code, remoteness};
use crate::value::Outcome;

const SMALL_MEAN: u64 = 3;
/// When a search stops short, a longer path would take too long to unmark, and the whole table goes instead.
const LONGEST_UNDONE: usize = 1 << 20;

/// A position on the path of the search.
struct Frame {
    /// Where its key is on the stack. Its options that were not settled at first follow.
    key: usize,
    next_option: usize,
    /// The values below 64 that its options have, as bits. The others are on a stack of their own. For a remoteness,
    /// the merit of the best option.
    small: u64,
    first_large: usize,
    /// Whether its one option is what `same as` makes of it.
    is_alias: bool,
    /// Set when the other options no longer matter.
    verdict: Option<Verdict>,
}

/// A partner cannot tell a cycle from a long game, so it gives up at this depth.
const PARTNERS_DEPTH: usize = 1 << 14;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Alone,
    /// Has a partner in the same table.
    Leader,
    /// Takes the options backwards, and writes nothing but verdicts.
    Partner,
}

pub struct Search<'a, const W: usize> {
    goal: Goal,
    code: &'a Code,
    machine: &'a mut Machine,
    role: Role,
    on_trial: bool,
    path: Vec<Frame>,
    stack: Vec<u64>,
    large: Vec<u32>,
    entered: u64,
    /// The positions that it has settled, and the sum of their values.
    settled: (u64, u64),
    /// The keys that it has put in the table, which has not counted them yet.
    added: usize,
}

/// The verdict on an option, or else where in it the first part that is not settled starts.
#[inline(always)]
fn look_up<const W: usize>(table: &Table, option: &[u64], goal: Goal) -> Result<Verdict, usize> {
    let words = table.words::<W>();
    let mut total = None;
    for (place, key) in parts(option, words).enumerate() {
        let verdict = verdict_of(table.get::<W>(key)).ok_or(place * words)?;
        total = Some(total.map_or(verdict, |total| verdict.plus(total)));
    }
    Ok(total.unwrap_or(goal.stuck()))
}

impl Frame {
    #[inline(always)]
    fn add(&mut self, option: Verdict, goal: Goal, large: &mut Vec<u32>) {
        match option {
            _ if self.is_alias => self.verdict = Some(option),
            Verdict::Value(value) if goal.is_remoteness() => self.small = self.small.max(remoteness::merit(value)),
            Verdict::Value(0) if !goal.is_value() => self.verdict = Some(Verdict::Value(outcome_code(Outcome::N))),
            Verdict::Value(value @ ..64) => self.small |= 1 << value,
            Verdict::Value(value) => large.push(value),
            Verdict::Won => {}
            Verdict::Lost => self.verdict = Some(Verdict::Won),
        }
    }

    #[inline(always)]
    fn conclude(&self, goal: Goal, large: &mut [u32]) -> Verdict {
        self.verdict.unwrap_or_else(|| match goal {
            _ if self.small == 0 && large.len() == self.first_large => goal.stuck(),
            Goal::Remoteness { .. } => Verdict::Value(remoteness::of_merit(self.small)),
            Goal::Value { .. } if self.small == u64::MAX => {
                large[self.first_large..].sort_unstable();
                Verdict::Value(large[self.first_large..].iter().fold(64, |mex, &value| mex + u32::from(value == mex)))
            }
            Goal::Value { .. } => Verdict::Value(self.small.trailing_ones()),
            _ if self.small >> outcome_code(Outcome::D) & 1 == 1 => Verdict::Value(outcome_code(Outcome::D)),
            _ => Verdict::Value(outcome_code(Outcome::P)),
        })
    }
}

impl<'a, const W: usize> Search<'a, W> {
    /// # Safety
    /// `code` must have been compiled for the table's layout, and any key given must have been packed by it.
    pub unsafe fn new(goal: Goal, code: &'a Code, machine: &'a mut Machine, role: Role) -> Self {
        let (path, stack, large, entered, settled, added) = Default::default();
        Search { goal, code, machine, role, on_trial: false, path, stack, large, entered, settled, added }
    }

    pub fn settle(mut self, table: &mut Table, root: &[u64], on_trial: bool) -> Result<Verdict, Halt> {
        self.on_trial = on_trial;
        let result = self.lead(table, root);
        table.count(self.added);
        if self.path.len() > LONGEST_UNDONE {
            table.clear();
            self.path.clear();
        }
        for frame in &self.path {
            table.set::<W>(&self.stack[frame.key..], entry::UNKNOWN);
        }
        result.map(|()| verdict_of(table.get::<W>(root)).expect("the root was settled"))
    }

    /// Searches in stretches, between which the table grows.
    fn lead(&mut self, table: &mut Table, root: &[u64]) -> Result<(), Halt> {
        table.reserve::<W>(&self.machine.rules.world.budget)?;
        self.stack.extend_from_slice(root);
        self.enter(table, 0)?;
        let tuning = self.machine.tuning;
        while !self.path.is_empty() {
            table.count(std::mem::take(&mut self.added));
            if table.room() < table.capacity() / 32 {
                table.grow::<W>(&self.machine.rules.world.budget)?;
            }
            if W == 1
                && self.goal.is_value()
                && self.settled.0 > tuning.hashed_trial
                && partner::can_run(self.code, self.machine)
            {
                let (room, params) = (table.room() / 2 + table.capacity() / 32, self.machine.registers.params);
                self.role = Role::Leader;
                let job = partner::Job { table, root, room, goal: self.goal, params, tuning };
                // SAFETY: the promise made to `new`.
                let (result, done) = unsafe { job.beside(self.code, || self.descend(table, room)) };
                self.added += done.added;
                self.machine.registers.moves += done.moves;
                self.machine.had_partner |= done.added > 0;
                result?;
            } else {
                self.descend(table, table.room().min(1 + self.entered as usize))?;
            }
        }
        Ok(())
    }

    /// As a partner. Gives how many keys it has added, which is at most about `room`.
    pub fn assist(mut self, table: &Table, root: &[u64], room: usize) -> usize {
        self.stack.extend_from_slice(root);
        // Whatever stops a partner, the leader comes to as well.
        let _ = self.enter(table, 0).and_then(|()| self.descend(table, room));
        self.added
    }

    /// Goes on until the path is empty, or it has added `room` keys.
    fn descend(&mut self, table: &Table, room: usize) -> Result<(), Halt> {
        let words = table.words::<W>();
        while let Some(frame) = self.path.last_mut().filter(|_| self.added < room) {
            if frame.verdict.is_none() && frame.next_option < self.stack.len() {
                let option = first_option(&self.stack[frame.next_option..], words);
                match look_up::<W>(table, option, self.goal) {
                    Ok(verdict) => {
                        frame.next_option += option.len();
                        frame.add(verdict, self.goal, &mut self.large);
                    }
                    Err(place) => {
                        let (start, key) = (frame.next_option + place, self.stack.len());
                        self.stack.extend_from_within(start..start + words);
                        self.enter(table, key)?;
                    }
                }
                continue;
            }
            let entry = entry_of(frame.conclude(self.goal, &mut self.large));
            if entry > table.largest_entry().min(8 * remoteness::FURTHEST) {
                return Err(Halt::Overflow);
            }
            self.added += usize::from(table.put::<W>(&self.stack[frame.key..], entry, self.role != Role::Alone));
            self.stack.truncate(frame.key);
            self.large.truncate(frame.first_large);
            self.path.pop();
            self.settled = (self.settled.0 + 1, self.settled.1 + u64::from(entry.saturating_sub(entry::VALUE) / 2));
            if self.on_trial
                && self.settled.0 == self.machine.tuning.hashed_trial
                && self.settled.1 <= SMALL_MEAN * self.machine.tuning.hashed_trial
            {
                return Err(Halt::ChangeOfMethod);
            }
        }
        Ok(())
    }

    /// Puts the position, whose key is on top of the stack, on the path.
    #[inline(always)]
    fn enter(&mut self, table: &Table, key: usize) -> Result<(), Halt> {
        let (words, own, is_partner) = (table.words::<W>(), &self.stack[key..], self.role == Role::Partner);
        if if is_partner { self.path.len() > PARTNERS_DEPTH } else { table.get::<W>(own) == entry::OPEN } {
            return Err(Halt::Cycle);
        }
        self.entered += 1;
        if self.entered.is_multiple_of(256) {
            self.machine.poll((table.len() + self.added) as u64, if is_partner { u64::MAX } else { 1024 })?;
        }
        // SAFETY: the promise made to `new`; the keys that the code lists are packed by the same layout.
        let status = unsafe { self.machine.run(self.code, 0, |machine| load_key(machine, own)) }?;
        let verdict = status.ending().map(|ending| self.goal.ending(ending)).transpose()?;
        self.added += usize::from(!is_partner && table.put::<W>(own, entry::OPEN, self.role == Role::Leader));

        let (is_alias, first_large) = (status == Status::Alias, self.large.len());
        let mut frame = Frame { key, next_option: key + words, small: 0, first_large, is_alias, verdict };
        let mut listed = if verdict.is_none() { self.machine.listed() } else { &[] };
        listed.chunks_exact(words).for_each(|key| table.prefetch::<W>(key));
        while !listed.is_empty() && frame.verdict.is_none() {
            if W == 1 && self.goal.is_value() && !is_alias {
                let (count, values) = table.small_values(listed);
                (listed, frame.small) = (&listed[count..], frame.small | values);
                if listed.is_empty() {
                    break;
                }
            }
            let option = first_option(listed, words);
            listed = &listed[option.len()..];
            match look_up::<W>(table, option, self.goal) {
                Ok(verdict) => frame.add(verdict, self.goal, &mut self.large),
                Err(_) => self.stack.extend(option.iter().copied()),
            }
        }
        if is_partner {
            reverse_options(&mut self.stack[frame.next_option..]);
        }
        self.path.push(frame);
        Ok(())
    }
}

/// Of keys of one word.
fn reverse_options(keys: &mut [u64]) {
    let mut starts_option = LAST_PART;
    for key in keys.iter_mut() {
        (*key, starts_option) = (*key & !LAST_PART | starts_option, *key & LAST_PART);
    }
    keys.reverse();
}
