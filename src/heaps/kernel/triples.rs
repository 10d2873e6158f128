//! The ways to break a heap in three: one heap, with the set of values that the other two can have.

use super::Meter;
use crate::error::Result;
use crate::simd::{Entry, mark_pairs};

pub struct Triples {
    /// The smallest heap that may be left.
    pub least: usize,
    /// For each number of counters, the XORs of two heaps that share them, as bits.
    pairs: Vec<Box<[u64]>>,
}

impl Triples {
    pub fn new(least: usize) -> Triples {
        Triples { least, pairs: Vec::new() }
    }

    /// Marks the XOR of every three heaps that share `counters`.
    pub fn mark<T: Entry>(&mut self, values: &[T], counters: usize, seen: &mut [u8], meter: &Meter) -> Result<()> {
        if counters < 3 * self.least {
            return Ok(());
        }
        while self.pairs.len() <= counters - self.least {
            meter.spend(self.pairs.len() + seen.len())?;
            self.pairs.push(self.pair_values(values, self.pairs.len(), seen.len()));
        }
        // XOR with a value moves whole words by its high bits. The low six are dealt with once for all heaps alike.
        let words = seen.len() / 64;
        meter.spend(counters / 3 * words + 16 * seen.len())?;
        let mut by_low_bits = vec![0_u64; 64 * words];
        for (smallest, value) in (self.least..).zip(&values[self.least..=counters / 3]) {
            let value = value.get();
            let row = &mut by_low_bits[value % 64 * words..][..words];
            for (index, word) in self.pairs[counters - smallest].iter().enumerate() {
                row[index ^ (value / 64)] |= word;
            }
        }
        for (index, marks) in seen.chunks_exact_mut(64).enumerate() {
            let word = (0..64).fold(0, |all, low| all | xor_places(by_low_bits[low * words + index], low));
            marks.iter_mut().enumerate().for_each(|(bit, mark)| *mark |= (word >> bit) as u8 & 1);
        }
        Ok(())
    }

    fn pair_values<T: Entry>(&self, values: &[T], counters: usize, bound: usize) -> Box<[u64]> {
        let mut marks = vec![0; bound];
        if counters >= 2 * self.least {
            let heaps = &values[self.least..=counters - self.least];
            mark_pairs(&heaps[..heaps.len().div_ceil(2)], heaps, &mut marks);
        }
        marks.chunks(64).map(|marks| marks.iter().rev().fold(0, |word, &mark| word << 1 | u64::from(mark))).collect()
    }
}

/// Moves each bit from its place `i` to `i ^ by`.
fn xor_places(mut word: u64, by: usize) -> u64 {
    for step in [1, 2, 4, 8, 16, 32] {
        if by & step != 0 {
            let lower = u64::MAX / ((1 << step) + 1);
            word = (word & lower) << step | (word >> step) & lower;
        }
    }
    word
}
