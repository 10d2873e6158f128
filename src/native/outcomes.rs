//! The two kinds of table, as backward labelling sees them.

use super::Verdict;
use super::dense::Dense;
use super::hashed::{self, Hashed, Table, load_key};
use super::keys::WIDE_ENTRY;
use super::machine::{LAST_PART, Machine};
use super::prefetch::prefetch;
use crate::budget::Budget;
use crate::error::Result;

/// A table of outcomes, with numbers for the positions that are being labelled.
pub trait Outcomes {
    fn words(&self) -> usize;
    fn load(&self, key: &[u64], machine: &mut Machine);
    fn prefetch(&self, key: &[u64]);
    fn get(&self, key: &[u64]) -> Option<Verdict>;
    fn set(&mut self, key: &[u64], code: u32, budget: &Budget) -> Result<()>;
    /// The position's number, which is `next` if it had none. Numbers start at 1.
    fn number(&mut self, key: &[u64], next: u32, budget: &Budget) -> Result<u32>;
}

/// The numbers are by index. They can be kept for the next labelling, which only asks about other positions.
pub struct DenseOutcomes<'a>(pub &'a mut Dense, pub &'a mut Vec<u32>);

impl Outcomes for DenseOutcomes<'_> {
    fn words(&self) -> usize {
        1
    }

    fn load(&self, key: &[u64], machine: &mut Machine) {
        self.0.shape.write_fields(key[0] as u32, &mut machine.exchange);
    }

    #[inline]
    fn prefetch(&self, key: &[u64]) {
        self.0.prefetch(key[0] as u32 as usize);
        prefetch(self.1, key[0] as u32 as usize);
    }

    #[inline]
    fn get(&self, key: &[u64]) -> Option<Verdict> {
        self.0.get((key[0] & !LAST_PART) as usize)
    }

    fn set(&mut self, key: &[u64], code: u32, _: &Budget) -> Result<()> {
        self.0.set((key[0] & !LAST_PART) as usize, code);
        Ok(())
    }

    fn number(&mut self, key: &[u64], next: u32, _: &Budget) -> Result<u32> {
        let number = &mut self.1[(key[0] & !LAST_PART) as usize];
        if *number == 0 {
            *number = next;
        }
        Ok(*number)
    }
}

pub struct HashedOutcomes<'a> {
    hashed: &'a mut Hashed,
    /// Its keys have one more word, so that the entries are wide whatever the layout.
    numbers: Table,
    padded: Vec<u64>,
}

impl HashedOutcomes<'_> {
    pub fn new(hashed: &mut Hashed) -> HashedOutcomes<'_> {
        let words = hashed.layout.words + 1;
        HashedOutcomes { hashed, numbers: Table::new(words, WIDE_ENTRY), padded: vec![0; words] }
    }
}

impl Outcomes for HashedOutcomes<'_> {
    fn words(&self) -> usize {
        self.hashed.layout.words
    }

    fn load(&self, key: &[u64], machine: &mut Machine) {
        load_key(machine, key);
    }

    fn prefetch(&self, key: &[u64]) {
        self.hashed.table.prefetch::<0>(key);
    }

    fn get(&self, key: &[u64]) -> Option<Verdict> {
        hashed::verdict_of(self.hashed.table.get::<0>(key))
    }

    fn set(&mut self, key: &[u64], code: u32, budget: &Budget) -> Result<()> {
        self.hashed.table.reserve::<0>(budget)?;
        self.hashed.table.set::<0>(key, hashed::entry_of(Verdict::Value(code)));
        Ok(())
    }

    fn number(&mut self, key: &[u64], next: u32, budget: &Budget) -> Result<u32> {
        self.padded[..key.len()].copy_from_slice(key);
        self.padded[key.len() - 1] &= !LAST_PART;
        let number = self.numbers.get::<0>(&self.padded);
        if number != 0 {
            return Ok(number);
        }
        self.numbers.reserve::<0>(budget)?;
        self.numbers.set::<0>(&self.padded, next);
        Ok(next)
    }
}
