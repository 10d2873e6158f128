//! Subtraction games with many amounts: the heaps of value 0 are sieved out, then those of value 1, and so on. The
//! heaps of one value are a row of bits, so one vector operation makes one move from hundreds of heaps.

use super::{Meter, Stop};
use crate::error::Result;
use crate::simd::{BitRow, Entry, Job, Lanes, ROW};

/// The words that are settled at once. Of a row, one is lost in shifting.
const BLOCK: usize = ROW - 1;

/// With more values than this, looking at each move is faster.
pub const MOST_VALUES: usize = 512;

pub struct Planes<'a, T> {
    pub values: &'a mut Vec<T>,
    pub length: usize,
    /// Ascending.
    pub amounts: &'a [u32],
    /// Whether to write 1 for every value above 0.
    pub outcomes_only: bool,
    pub meter: &'a Meter<'a>,
}

/// The amounts, laid out for shifting rows of bits.
struct Shifts {
    /// For each shift within a word that occurs, the distances in words, ascending.
    groups: Vec<(usize, Vec<u32>)>,
    /// For each bit of a word, the heaps that can move to it, as far as a block reaches.
    near: Vec<BitRow>,
}

impl Shifts {
    fn new(amounts: &[u32]) -> Shifts {
        let mut groups: Vec<_> = (0..64).map(|shift| (shift, Vec::new())).collect();
        amounts.iter().for_each(|amount| groups[*amount as usize % 64].1.push(amount / 64));
        groups.retain(|group| !group.1.is_empty());
        let mut near = vec![[0; ROW]; 64];
        for amount in amounts.iter().map(|&amount| amount as usize).take_while(|&amount| amount < 64 * BLOCK) {
            near.iter_mut().zip(amount..).for_each(|(row, heap)| row[heap / 64] |= 1 << (heap % 64));
        }
        Shifts { groups, near }
    }

    /// The heaps of the block at word `start` that can move into `plane`, whose word 0 is empty.
    #[inline(always)]
    fn gather<L: Lanes>(&self, lanes: L, plane: &[u64], start: usize) -> [u64; 2 * ROW] {
        let mut covered = [0; 2 * ROW];
        for (shift, distances) in &self.groups {
            let reaches = |&distance: &u32| (distance as usize) < start;
            let reaching = if distances.last().is_some_and(reaches) {
                distances.len()
            } else {
                distances.partition_point(reaches)
            };
            let words = lanes.or_rows(plane, start - 1, &distances[..reaching]);
            for index in 0..BLOCK {
                covered[index] |= words[index + 1] << shift | words[index] >> 1 >> (63 - shift);
            }
        }
        covered
    }
}

impl<T: Entry> Job for Planes<'_, T> {
    type Output = Result<Stop>;

    #[inline(always)]
    fn run<L: Lanes>(mut self, lanes: L) -> Result<Stop> {
        let shifts = Shifts::new(self.amounts);
        let reach = self.amounts.last().map_or(0, |&amount| amount as usize);
        while self.values.len() < self.length {
            let known = self.values.len();
            let end = self.length.min(known + reach.max(1 << 16));
            self.meter.budget.make_room((end - known + reach.min(known)) / 4)?;
            let stop = self.sieve(lanes, &shifts, known.saturating_sub(reach), end);
            if !matches!(stop, Ok(Stop::Filled)) {
                self.values.truncate(known);
                return stop;
            }
        }
        Ok(Stop::Filled)
    }
}

impl<T: Entry> Planes<'_, T> {
    /// Finds the values up to heap `end`, whose moves reach no heap below `oldest`.
    #[inline(always)]
    fn sieve<L: Lanes>(&mut self, lanes: L, shifts: &Shifts, oldest: usize, end: usize) -> Result<Stop> {
        let known = self.values.len();
        self.values.resize(end, T::new(1));
        let (history, batch) = self.values.split_at_mut(known);
        // The batch starts a word. The history stands before it, after enough empty words for any move to land in.
        let (head, history) = history[oldest..].as_rchunks::<64>();
        let first = ROW + 1 + history.len();
        let mut open = vec![0; batch.len().div_ceil(64).next_multiple_of(BLOCK)];
        open[..batch.len() / 64].fill(!0);
        if batch.len() % 64 != 0 {
            open[batch.len() / 64] = (1_u64 << (batch.len() % 64)) - 1;
        }
        let mut plane = vec![0; first + open.len()];
        let mut left = batch.len();
        for value in (0..MOST_VALUES.min(T::MAX + 1)).map(T::new) {
            plane[ROW] = head.iter().fold(0, |word, &entry| word >> 1 | u64::from(entry == value) << 63);
            for (word, entries) in plane[ROW + 1..].iter_mut().zip(history) {
                *word = lanes.equal_bits(entries, value);
            }
            plane[first..].fill(0);
            for (block, open) in open.chunks_exact_mut(BLOCK).enumerate() {
                if open.iter().all(|&word| word == 0) {
                    continue;
                }
                self.meter.spend(4 * self.amounts.len() + 256)?;
                let start = first + block * BLOCK;
                let mut covered = shifts.gather(lanes, &plane, start);
                for index in 0..BLOCK {
                    let mut free = open[index] & !covered[index];
                    while free != 0 {
                        let bit = free.trailing_zeros() as usize;
                        let near = &shifts.near[bit];
                        free &= (free - 1) & !near[0];
                        for word in 0..ROW {
                            covered[index + word] |= near[word];
                        }
                        plane[start + index] |= 1 << bit;
                        batch[(block * BLOCK + index) * 64 + bit] = value;
                        left -= 1;
                    }
                    open[index] &= !plane[start + index];
                }
            }
            if left == 0 || self.outcomes_only {
                return Ok(Stop::Filled);
            }
        }
        Ok(Stop::Outgrown)
    }
}
