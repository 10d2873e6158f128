//! The search over a hash table. Compiled code lists a position's options as packed keys.

mod partner;
mod probe;
mod search;
mod table;

pub use table::{Table, entry};

use self::search::{Role, Search};
use super::compile::Code;
use super::keys::Layout;
use super::machine::{Halt, LAST_PART, Machine, NO_PART};
use super::{Goal, Verdict};

/// How SG values are found.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Method {
    /// The mex of every position.
    Full,
    /// As `Full`, until one query proves long and its values small.
    Trial,
    /// See `probe`.
    Probe,
}

pub struct Hashed {
    pub layout: Layout,
    pub table: Table,
}

#[inline(always)]
pub fn verdict_of(entry: u32) -> Option<Verdict> {
    match entry {
        entry::WON => Some(Verdict::Won),
        entry::LOST => Some(Verdict::Lost),
        _ => entry.checked_sub(entry::VALUE).filter(|rest| rest % 2 == 0).map(|rest| Verdict::Value(rest / 2)),
    }
}

pub fn entry_of(verdict: Verdict) -> u32 {
    match verdict {
        Verdict::Value(value) => entry::VALUE + 2 * value,
        Verdict::Won => entry::WON,
        Verdict::Lost => entry::LOST,
    }
}

/// The words of the option at the front of a list.
#[inline(always)]
fn first_option(listed: &[u64], words: usize) -> &[u64] {
    let mut end = words;
    while listed[end - 1] & LAST_PART == 0 {
        end += words;
    }
    &listed[..end]
}

/// The keys of an option's parts.
#[inline(always)]
pub fn parts(option: &[u64], words: usize) -> impl Iterator<Item = &[u64]> + Clone {
    option.chunks_exact(words).filter(move |key| key[words - 1] & NO_PART == 0)
}

/// Puts a key where the code looks for it.
#[inline(always)]
pub fn load_key(machine: &mut Machine, key: &[u64]) {
    machine.exchange.iter_mut().zip(key).for_each(|(word, &own)| *word = own as i64);
}

impl Hashed {
    pub fn new(layout: Layout) -> Hashed {
        Hashed { table: Table::new(layout.words, layout.entry_bits), layout }
    }

    /// # Safety
    /// `code` must have been compiled for this layout, and `key` packed by it with the machine's interner.
    pub unsafe fn solve(
        &mut self,
        key: &[u64],
        goal: Goal,
        method: &mut Method,
        code: &Code,
        machine: &mut Machine,
    ) -> Result<Verdict, Halt> {
        loop {
            // SAFETY: the caller's promise.
            let result = unsafe {
                match self.layout.words {
                    1 => self.solve_by::<1>(key, goal, *method, code, machine),
                    2 => self.solve_by::<2>(key, goal, *method, code, machine),
                    _ => self.solve_by::<0>(key, goal, *method, code, machine),
                }
            };
            match result {
                Err(Halt::ChangeOfMethod) => {
                    *method = if *method == Method::Trial { Method::Probe } else { Method::Full }
                }
                result => return result,
            }
        }
    }

    /// # Safety
    /// As for `solve`.
    unsafe fn solve_by<const W: usize>(
        &mut self,
        key: &[u64],
        goal: Goal,
        method: Method,
        code: &Code,
        machine: &mut Machine,
    ) -> Result<Verdict, Halt> {
        let table = &mut self.table;
        // SAFETY: the caller's promise. Only a game without endings gets a trial, and so a probe.
        unsafe {
            match method {
                Method::Probe => probe::Probe::<W>::new(table, code, machine).settle(key),
                _ => Search::<W>::new(goal, code, machine, Role::Alone).settle(table, key, method == Method::Trial),
            }
        }
    }
}
