//! The depth-first search of a hash table. All of a position's options are looked up before any is searched.

use super::options::{first_option, parts, reverse_options};
use super::second_thread;
use super::table::{Table, entry, entry_of, verdict_of};
use crate::native::runtime::machine::{Halt, Status};
use crate::native::search::generator::Lister;
use crate::native::search::goal::{Goal, Options, Verdict};

/// Values with a mean up to this are found faster one at a time.
const SMALL_MEAN: u64 = 3;
/// When a search stops short, a longer path would take too long to unmark, and the whole table goes instead.
const LONGEST_UNDONE: usize = 1 << 20;
/// The second thread cannot tell a cycle from a long game, so it gives up at this depth.
const SECOND_THREAD_DEPTH: usize = 1 << 14;

/// A position on the path of the search.
struct Frame {
    /// Where its key is on the stack. Its options that were not settled at first follow.
    key: usize,
    next_option: usize,
    options: Options,
    /// Whether its one option is what `same as` makes of it.
    is_alias: bool,
}

impl Frame {
    #[inline(always)]
    fn add(&mut self, option: Verdict, goal: Goal, large: &mut Vec<u32>) {
        if self.is_alias { self.options.decided = Some(option) } else { self.options.add(option, goal, large) }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Alone,
    /// Shares the table with a second thread.
    First,
    /// Takes the options in the opposite order, and writes nothing but verdicts.
    Second,
}

pub struct Search<'a, const W: usize> {
    goal: Goal,
    lister: Lister<'a>,
    role: Role,
    /// Whether it gives way to the search by value if the first values prove small.
    is_trial: bool,
    path: Vec<Frame>,
    /// The root, and keys that the code has listed.
    stack: Vec<u64>,
    large: Vec<u32>,
    entered: u64,
    /// The positions that it has settled, and the sum of their values.
    settled: (u64, u64),
    /// The keys that it has put in the table, which has not counted them yet.
    added: usize,
    /// Whether a second thread has done some of the work.
    pub was_helped: bool,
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

impl<'a, const W: usize> Search<'a, W> {
    pub fn new(goal: Goal, lister: Lister<'a>, is_trial: bool) -> Self {
        let (stack, role) = (lister.root().to_vec(), Role::Alone);
        let (path, large, entered, settled, added, was_helped) = Default::default();
        Search { goal, lister, role, is_trial, path, stack, large, entered, settled, added, was_helped }
    }

    /// The verdict on the root. None if the trial has found its values small.
    pub fn settle(&mut self, table: &mut Table) -> Result<Option<Verdict>, Halt> {
        let result = self.search(table);
        table.count(self.added);
        if self.path.len() > LONGEST_UNDONE {
            table.clear();
            self.path.clear();
        }
        for frame in &self.path {
            table.put::<W>(&self.stack[frame.key..], entry::UNKNOWN, false);
        }
        result.map(|()| verdict_of(table.get::<W>(self.lister.root())))
    }

    /// Searches in stretches, between which the table grows.
    fn search(&mut self, table: &mut Table) -> Result<(), Halt> {
        let (goal, tuning) = (self.goal, self.lister.machine.tuning);
        table.reserve::<W>(1, self.lister.machine.budget())?;
        self.enter(table, 0)?;
        while !self.path.is_empty() {
            table.count(std::mem::take(&mut self.added));
            table.reserve::<W>(table.capacity() / 32, self.lister.machine.budget())?;
            let table = &*table;
            let is_long = W == 1 && goal.is_value() && self.settled.0 > tuning.hashed_trial;
            let may_share = is_long && second_thread::is_available(self.lister.machine);
            let goes_on = match may_share.then(|| self.lister.for_another_thread()).flatten() {
                Some(lister) => {
                    let room = table.room() / 2 + table.capacity() / 32;
                    let waits = tuning.waits_for_second_thread && room.is_multiple_of(2);
                    let second = |lister: Lister| Search::<W>::new(goal, lister, false).assist(table, room);
                    self.role = Role::First;
                    let (result, (added, moves)) =
                        second_thread::beside(lister, waits, || self.descend(table, room), second);
                    self.added += added;
                    self.lister.machine.registers.moves += moves;
                    self.was_helped |= added > 0;
                    result?
                }
                None => self.descend(table, table.room().min(1 + self.entered as usize))?,
            };
            if !goes_on {
                break;
            }
        }
        Ok(())
    }

    /// As the second thread. Gives how many keys it has added, which is at most about `room`.
    fn assist(mut self, table: &Table, room: usize) -> usize {
        self.role = Role::Second;
        // It writes only whole verdicts, and the first thread comes to whatever halts it.
        let _ = self.enter(table, 0).and_then(|()| self.descend(table, room));
        self.added
    }

    /// Goes on until the path is empty, or it has added `room` keys. False if the trial has found the values small.
    fn descend(&mut self, table: &Table, room: usize) -> Result<bool, Halt> {
        let words = table.words::<W>();
        while let Some(frame) = self.path.last_mut().filter(|_| self.added < room) {
            if frame.options.decided.is_none() && frame.next_option < self.stack.len() {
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
            let verdict = frame.options.conclude(self.goal, &mut self.large);
            let entry = table.fitting(entry_of(verdict))?;
            self.added += usize::from(table.put::<W>(&self.stack[frame.key..], entry, self.role != Role::Alone));
            self.stack.truncate(frame.key);
            self.path.pop();
            self.settled = (self.settled.0 + 1, self.settled.1 + u64::from(verdict.value().unwrap_or(0)));
            let (count, sum) = self.settled;
            if self.is_trial && count == self.lister.machine.tuning.hashed_trial && sum <= SMALL_MEAN * count {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Puts the position, whose key is on top of the stack, on the path.
    #[inline(always)]
    fn enter(&mut self, table: &Table, key: usize) -> Result<(), Halt> {
        let (words, own, is_second) = (table.words::<W>(), &self.stack[key..], self.role == Role::Second);
        if if is_second { self.path.len() > SECOND_THREAD_DEPTH } else { table.get::<W>(own) == entry::OPEN } {
            return Err(Halt::Cycle);
        }
        self.entered += 1;
        if self.entered.is_multiple_of(256) {
            self.lister.machine.poll((table.len() + self.added) as u64, if is_second { u64::MAX } else { 1024 })?;
        }
        // SAFETY: the stack holds only the root and keys that were listed.
        let status = unsafe { self.lister.list(own) }?;
        let ended = status.ending().map(|ending| self.goal.ending(ending)).transpose()?;
        self.added += usize::from(!is_second && table.put::<W>(own, entry::OPEN, self.role == Role::First));

        let (options, is_alias) = (Options::new(ended, &self.large), status == Status::Alias);
        let mut frame = Frame { key, next_option: key + words, options, is_alias };
        let mut listed = if ended.is_none() { self.lister.machine.listed() } else { &[] };
        listed.chunks_exact(words).for_each(|key| table.prefetch::<W>(key));
        while !listed.is_empty() && frame.options.decided.is_none() {
            if W == 1 && self.goal.is_value() && !is_alias {
                let (count, values) = table.small_values(listed);
                (listed, frame.options.small) = (&listed[count..], frame.options.small | values);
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
        if is_second {
            reverse_options(&mut self.stack[frame.next_option..]);
        }
        self.path.push(frame);
        Ok(())
    }
}
