//! Finds an SG value by asking "is it 0?", "is it 1?", and so on. Each question is about who wins the part beside a Nim
//! heap, so it ends at the first winning move, and most positions are never met. This pays where values are small.

use super::options::{first_option, parts};
use super::table::{Table, entry, verdict_of};
use crate::native::runtime::machine::{Halt, Status};
use crate::native::search::generator::Lister;
use crate::native::search::goal::Verdict;

/// A longer game, or one with a cycle, goes back to the full search.
const DEEPEST: usize = 400;
const LARGEST: u32 = 24;

/// The SG value of the root, in a game without endings. None if the full search would do better.
pub fn settle<const W: usize>(table: &mut Table, lister: Lister) -> Result<Option<Verdict>, Halt> {
    let row_length = lister.machine.masks.boards.map_or(0, |rectangle| rectangle.columns as u32);
    let mut search = Search::<W> { table, stack: lister.root().to_vec(), lister, row_length, order: Vec::new() };
    match search.value(0, 0) {
        Ok(value) => Ok(Some(Verdict::Value(value))),
        Err(Stop::TooLarge) => Ok(None),
        Err(Stop::Halt(halt)) => Err(halt),
    }
}

enum Stop {
    TooLarge,
    Halt(Halt),
}

impl<H: Into<Halt>> From<H> for Stop {
    fn from(halt: H) -> Stop {
        Stop::Halt(halt.into())
    }
}

struct Search<'a, const W: usize> {
    table: &'a mut Table,
    lister: Lister<'a>,
    /// Of a board's mask.
    row_length: u32,
    /// The keys of the positions on the path, each followed by its options that are not settled.
    stack: Vec<u64>,
    /// For each of those options, how hard it looks and where it starts.
    order: Vec<(u32, usize)>,
}

/// The values that an entry rules out, as bits.
fn excluded(entry: u32) -> u32 {
    entry.checked_sub(entry::EXCLUDED).filter(|rest| rest % 2 == 0).map_or(0, |rest| rest / 2)
}

fn value_of(entry: u32) -> Option<u32> {
    verdict_of(entry)?.value()
}

/// How hard a part looks. The bits of a key are mostly what is left to play with, and neighbours among them are moves.
fn size(key: &[u64], row: u32) -> u32 {
    let size =
        |word: u64| [word, word & word >> 1, word & word.unbounded_shr(row)].map(u64::count_ones).iter().sum::<u32>();
    key.iter().map(|word| size(word << 2)).sum()
}

impl<const W: usize> Search<'_, W> {
    fn entry(&self, key: usize) -> u32 {
        self.table.get::<W>(&self.stack[key..])
    }

    fn record(&mut self, key: usize, entry: u32) -> Result<(), Halt> {
        self.table.insert::<W>(&self.stack[key..], entry, self.lister.machine.budget())
    }

    fn value(&mut self, key: usize, depth: usize) -> Result<u32, Stop> {
        for guess in 0.. {
            if let Some(value) = value_of(self.entry(key)) {
                return Ok(value);
            }
            self.is(key, guess, depth)?;
        }
        unreachable!("a guess that is too large ends the search")
    }

    /// Whether the part whose key is on the stack has this value.
    fn is(&mut self, key: usize, guess: u32, depth: usize) -> Result<bool, Stop> {
        let entry = self.entry(key);
        if let Some(value) = value_of(entry) {
            return Ok(value == guess);
        }
        if guess > LARGEST || depth > DEEPEST {
            return Err(Stop::TooLarge);
        }
        if excluded(entry) >> guess & 1 == 1 {
            return Ok(false);
        }
        let tops = (self.stack.len(), self.order.len());
        let found = self.decide(key, guess, depth + 1);
        self.stack.truncate(tops.0);
        self.order.truncate(tops.1);
        let (ruled_out, entry) = (found?, self.entry(key));
        match (value_of(entry), ruled_out) {
            (Some(value), _) => return Ok(value == guess),
            (None, 0) => self.record(key, entry::VALUE + 2 * guess)?,
            (None, _) => self.record(key, entry::EXCLUDED + 2 * (excluded(entry) | ruled_out))?,
        }
        Ok(ruled_out == 0)
    }

    /// Zero if the guess is right. If not, some values that the part does not have, the guess among them.
    fn decide(&mut self, key: usize, guess: u32, depth: usize) -> Result<u32, Stop> {
        let (words, first, wrong) = (self.table.words::<W>(), self.order.len(), 1 << guess);
        self.lister.machine.poll(self.table.len() as u64, 16)?;
        let own = &self.stack[key..key + words];
        // SAFETY: the stack holds only the root and keys that were listed.
        let status = unsafe { self.lister.list(own) }?;
        let mut listed = self.lister.machine.listed();
        if status == Status::Alias {
            let start = self.stack.len();
            self.stack.extend_from_slice(listed);
            return Ok(if self.sum_is(start, guess, depth)? { 0 } else { wrong });
        }

        listed.chunks_exact(words).for_each(|key| self.table.prefetch::<W>(key));
        let mut reached = 0u32;
        while !listed.is_empty() {
            let option = first_option(listed, words);
            listed = &listed[option.len()..];
            let (mut total, mut open, mut ruled_out, mut hardest) = (0, 0, 0, 0);
            for part in parts(option, words) {
                let entry = self.table.get::<W>(part);
                match value_of(entry) {
                    Some(value) => total ^= value,
                    None => {
                        (open, ruled_out, hardest) =
                            (open + 1, excluded(entry), size(part, self.row_length).max(hardest))
                    }
                }
            }
            if open == 0 {
                reached |= 1u32.unbounded_shl(total);
            } else if open > 1 || ruled_out.unbounded_shr(guess ^ total) & 1 == 0 {
                // Each smaller value that is still possible is one more question.
                let questions = (!ruled_out & !u32::MAX.unbounded_shl(guess ^ total)).count_ones();
                self.order.push((hardest + 2 * questions, self.stack.len()));
                self.stack.extend(option.iter().copied());
            }
        }
        if reached & wrong != 0 {
            return Ok(reached & ((2 * wrong - 1) | 0xFF));
        }
        self.order[first..].sort_unstable();
        for place in first..self.order.len() {
            if self.sum_is(self.order[place].1, guess, depth)? {
                return Ok(wrong);
            }
        }
        for smaller in (0..guess).filter(|smaller| reached >> smaller & 1 == 0) {
            if self.is(key, smaller, depth)? {
                return Ok(wrong);
            }
        }
        Ok(0)
    }

    /// Whether the option that starts here has this value. Only its hardest part is left to a question.
    fn sum_is(&mut self, start: usize, mut guess: u32, depth: usize) -> Result<bool, Stop> {
        let words = self.table.words::<W>();
        let count = parts(first_option(&self.stack[start..], words), words).count();
        let keys = (0..count).map(|part| start + part * words);
        let Some(hardest) = keys.clone().max_by_key(|&key| size(&self.stack[key..key + words], self.row_length)) else {
            return Ok(guess == 0);
        };
        for key in keys.filter(|&key| key != hardest) {
            guess ^= self.value(key, depth)?;
        }
        self.is(hardest, guess, depth)
    }
}
