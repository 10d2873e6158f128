//! An open-addressing table of packed keys. A key's entry lies in the top bits of its last word, so that a lookup
//! touches one cache line.

use std::hint::select_unpredictable;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::budget::Budget;
use crate::error::Result;
use crate::native::runtime::keys::{LAST_PART, NO_PART};
use crate::native::runtime::machine::Halt;
use crate::native::search::goal::Verdict;
use crate::native::search::memory::{PAGE, prefetch, zeroed_atomics};

/// What an entry holds. Zero marks an empty slot.
pub mod entry {
    /// Its search was cut short.
    pub const UNKNOWN: u32 = 1;
    /// On the path of the search.
    pub const OPEN: u32 = 2;
    pub const WON: u32 = 3;
    pub const LOST: u32 = 4;
    /// Twice an SG value, or twice an outcome's code, is added to this.
    pub const VALUE: u32 = 5;
    /// Twice a mask of values that the position does not have is added to this.
    pub const EXCLUDED: u32 = 6;
}

#[inline(always)]
pub fn verdict_of(entry: u32) -> Option<Verdict> {
    match entry {
        entry::WON => Some(Verdict::Won),
        entry::LOST => Some(Verdict::Lost),
        _ => entry.checked_sub(entry::VALUE).filter(|rest| rest % 2 == 0).map(|rest| Verdict::Value(rest / 2)),
    }
}

#[inline(always)]
pub fn entry_of(verdict: Verdict) -> u32 {
    match verdict {
        Verdict::Value(value) => value.saturating_mul(2).saturating_add(entry::VALUE),
        Verdict::Won => entry::WON,
        Verdict::Lost => entry::LOST,
    }
}

/// A key of one word starts its search at a multiple of this, so that nearly every one is within so many slots.
const GROUP: usize = 4;

/// The words of a cache line.
const LINE: usize = 8;

pub struct Table {
    /// Atomic, so that two searches can share a table whose keys are one word.
    memory: Box<[AtomicU64]>,
    /// Where in `memory` the slots start, which is at the start of a cache line.
    start: usize,
    words: usize,
    entry_shift: u32,
    /// Shifts a hash down to a slot's number.
    hash_shift: u32,
    len: usize,
}

/// The methods take the key's length as `W`, or 0 where it is not one of the common ones.
impl Table {
    pub fn new(words: usize, entry_bits: u32) -> Table {
        Table::with_slots(64, words, 64 - entry_bits)
    }

    fn with_slots(slots: usize, words: usize, entry_shift: u32) -> Table {
        let memory = zeroed_atomics(slots * words + LINE);
        let start = memory.as_ptr().addr().wrapping_neg() / 8 % LINE;
        Table { memory, start, words, entry_shift, hash_shift: 64 - slots.ilog2(), len: 0 }
    }

    #[inline(always)]
    fn slots(&self) -> &[AtomicU64] {
        &self.memory[self.start..][..self.memory.len() - LINE]
    }

    pub fn clear(&mut self) {
        *self = Table::new(self.words, 64 - self.entry_shift);
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn capacity(&self) -> usize {
        1 << (64 - self.hash_shift)
    }

    /// How many more keys it takes before it should grow.
    #[inline(always)]
    pub fn room(&self) -> usize {
        (5 * self.capacity() / 8).saturating_sub(self.len)
    }

    /// The entry, if it fits beside a key. The top bit stays clear, which keeps a remoteness below `FURTHEST`.
    #[inline(always)]
    pub fn fitting(&self, entry: u32) -> Result<u32, Halt> {
        if entry > (u64::MAX >> self.entry_shift) as u32 || entry >= 1 << 31 { Err(Halt::Overflow) } else { Ok(entry) }
    }

    #[inline(always)]
    pub fn words<const W: usize>(&self) -> usize {
        if W == 0 { self.words } else { W }
    }

    /// Whatever is in the entry's bits of a key is ignored.
    #[inline(always)]
    fn last_word(&self, word: u64) -> u64 {
        word & ((1 << self.entry_shift) - 1)
    }

    #[inline(always)]
    fn home<const W: usize>(&self, key: &[u64]) -> usize {
        let mix = |state: u64, word: u64| (state ^ word ^ word >> 29).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let last = self.words::<W>() - 1;
        let earlier = key[..last].iter().fold(0, |state, &word| mix(state, word).rotate_left(32));
        let slot = (mix(earlier, self.last_word(key[last])) >> self.hash_shift) as usize;
        if last == 0 { slot & !(GROUP - 1) } else { slot * (last + 1) }
    }

    /// Goes through options of one part and one word each, as long as each has a value below 64 in the table. Gives
    /// how many those were, and their values as bits. This is the whole of most expansions.
    #[inline(never)]
    pub fn small_values(&self, listed: &[u64]) -> (usize, u64) {
        let mut values = 0;
        for (place, &key) in listed.iter().enumerate() {
            // An entry that is no value turns into one that is far too large.
            let value = self.get_any::<1>(&[key]).wrapping_sub(entry::VALUE).rotate_right(1);
            if value >= 64 || key & (LAST_PART | NO_PART) != LAST_PART {
                return (place, values);
            }
            values |= 1 << value;
        }
        (listed.len(), values)
    }

    /// Asks for the key's cache line, so that several lookups wait for memory together.
    #[inline(always)]
    pub fn prefetch<const W: usize>(&self, key: &[u64]) {
        prefetch(&self.memory, self.start + self.home::<W>(key));
    }

    /// The place of the key's last word, or of the empty slot's where it belongs, and the entry there.
    #[inline(always)]
    fn find<const W: usize>(&self, key: &[u64]) -> (usize, u32) {
        let (slots, last, mut at) = (self.slots(), self.words::<W>() - 1, self.home::<W>(key));
        loop {
            let slot = &slots[at..=at + last];
            let own = slot[last].load(Relaxed);
            let entry = (own >> self.entry_shift) as u32;
            if (self.last_word(own ^ key[last]) == 0 && (0..last).all(|word| slot[word].load(Relaxed) == key[word]))
                || entry == 0
            {
                return (at + last, entry);
            }
            at += last + 1;
            if at == slots.len() {
                at = 0;
            }
        }
    }

    #[inline(always)]
    pub fn get<const W: usize>(&self, key: &[u64]) -> u32 {
        self.find::<W>(key).1
    }

    /// As `get`, for one key of many. Which slot of a group it is in cannot be predicted, so all are compared.
    #[inline(always)]
    pub fn get_any<const W: usize>(&self, key: &[u64]) -> u32 {
        if W != 1 {
            return self.get::<W>(key);
        }
        let group: [u64; GROUP] = {
            let group = &self.slots()[self.home::<1>(key)..][..GROUP];
            std::array::from_fn(|place| group[place].load(Relaxed))
        };
        let slot = group
            .iter()
            .rev()
            .fold(0, |found, &slot| select_unpredictable(self.last_word(slot ^ key[0]) == 0, slot, found));
        // A group fills from its start, and only a full one overflows.
        if select_unpredictable(slot == 0, group[GROUP - 1], 0) != 0 {
            self.get::<1>(key)
        } else {
            (slot >> self.entry_shift) as u32
        }
    }

    /// Says whether the key is new, which the caller must pass on to `count`. With `shared`, which needs keys of one
    /// word, another thread may be doing the same.
    #[inline(always)]
    pub fn put<const W: usize>(&self, key: &[u64], entry: u32, shared: bool) -> bool {
        let (slots, last) = (self.slots(), self.words::<W>() - 1);
        let own = self.last_word(key[last]) | u64::from(entry) << self.entry_shift;
        loop {
            let (at, old) = self.find::<W>(key);
            if old != 0 || !shared {
                slots[at - last..at].iter().zip(key).for_each(|(slot, &word)| slot.store(word, Relaxed));
                slots[at].store(own, Relaxed);
                return old == 0;
            }
            if slots[at].compare_exchange(0, own, Relaxed, Relaxed).is_ok() {
                return true;
            }
        }
    }

    pub fn count(&mut self, new_keys: usize) {
        self.len += new_keys;
    }

    #[inline(always)]
    pub fn insert<const W: usize>(&mut self, key: &[u64], entry: u32, budget: &Budget) -> Result<(), Halt> {
        let entry = self.fitting(entry)?;
        self.reserve::<W>(1, budget)?;
        self.len += usize::from(self.put::<W>(key, entry, false));
        Ok(())
    }

    /// Makes room for a few more keys.
    #[inline(always)]
    pub fn reserve<const W: usize>(&mut self, keys: usize, budget: &Budget) -> Result<()> {
        if self.room() < keys { self.grow::<W>(budget) } else { Ok(()) }
    }

    #[inline(never)]
    fn grow<const W: usize>(&mut self, budget: &Budget) -> Result<()> {
        budget.make_room(2 * size_of_val(self.slots()))?;
        let mut grown = Table::with_slots(2 * self.capacity(), self.words, self.entry_shift);
        let mut key = vec![0; self.words];
        // A fresh page that is read before it is written costs two faults.
        for page in grown.memory.chunks(PAGE / 8) {
            budget.spend(16)?;
            page[0].store(0, Relaxed);
        }
        for stretch in self.slots().chunks(4096 * self.words) {
            budget.spend(1024)?;
            for slot in stretch.chunks_exact(self.words::<W>()) {
                let entry = (slot[slot.len() - 1].load(Relaxed) >> self.entry_shift) as u32;
                if entry != 0 {
                    key.iter_mut().zip(slot).for_each(|(word, slot)| *word = slot.load(Relaxed));
                    grown.len += usize::from(grown.put::<W>(&key, entry, false));
                }
            }
        }
        *self = grown;
        Ok(())
    }
}
