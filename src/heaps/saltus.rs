//! Proves an arithmetic period in a game whose moves may leave three heaps, such as a hexadecimal game.
//!
//! The known values are continued by the period. The continuation is true if at each later heap no option has the
//! heap's value, and some option has each smaller one. Both come down to finite checks. Heaps before the period's
//! start are called small here, and the others large.

use itertools::Itertools;

use super::periodicity::Period;
use crate::analysis::shape::moves::{Halves, Leaves, Moves};
use crate::budget::Budget;
use crate::error::Result;

/// The most heaps that start a period and the next, and the most heaps at which the options are gone through.
const LONGEST: [i64; 2] = [600, 1 << 14];

struct Continuation<'a> {
    moves: &'a Moves,
    known: &'a [i64],
    period: Period,
    budget: &'a Budget,
}

/// Whether the period, which the known values keep and which rises, lasts for ever. No move takes without bound.
pub fn lasts(moves: &Moves, known: &[i64], period: Period, budget: &Budget) -> Result<bool> {
    let period = Period { start: period.start.max(moves.largest_least()), ..period };
    // Beyond the known heaps the rules make no exception, and each option has a large heap.
    let regular = moves.regular_from().max(3 * period.start + moves.most_taken()).max(period.start + period.length);
    let continuation = Continuation { moves, known, period, budget };
    if period.start + period.length > LONGEST[0] || known.len() as i64 <= regular || !continuation.avoids_own_value()? {
        return Ok(false);
    }
    for bits in 1.. {
        let repeats = (1 << bits >> period.saltus.trailing_zeros()).max(2);
        if bits > 12 || repeats * period.length > LONGEST[1] {
            break;
        }
        if continuation.reaches_smaller_values(bits, repeats)? {
            return Ok(true);
        }
    }
    Ok(false)
}

fn majority([a, b, c]: [i64; 3]) -> i64 {
    a & b | a & c | b & c
}

impl Continuation<'_> {
    fn value(&self, heap: i64) -> i64 {
        let Period { start, length, saltus } = self.period;
        let periods = (heap - start).max(0) / length;
        self.known[(heap - periods * length) as usize] + periods * saltus
    }

    /// The XOR of three values is their sum less twice their bitwise majority. The sum of an option's values passes the
    /// heap's own by an excess that stays the same when a period is added to a large heap. So the option can have the
    /// heap's value only if the majority can be half of that excess. Of a large heap's value, only the bits below the
    /// saltus's lowest are taken as known.
    fn avoids_own_value(&self) -> Result<bool> {
        let Period { start, length, saltus } = self.period;
        let free_bits = -(saltus & -saltus);
        for class in self.moves.lasting() {
            let (count, least) = match class.leaves {
                Leaves::Nothing => return Ok(false),
                Leaves::One { least } => (1, least),
                Leaves::Two(halves) => (2, halves.least[0].min(halves.least[1])),
                Leaves::Three { least } => (3, least),
            };
            for heaps in
                (least..start + length).combinations_with_replacement(count).filter(|own| own[count - 1] >= start)
            {
                self.budget.spend(16 + class.take.len())?;
                let (mut low, mut high, mut sum) = ([0; 3], [0; 3], 0);
                for (place, &heap) in heaps.iter().enumerate() {
                    let (value, free) = (self.value(heap), if heap < start { 0 } else { free_bits });
                    (low[place], high[place], sum) = (value & !free, value | free, sum + value);
                }
                let may_be_own = |taken: i64| {
                    let excess = sum - self.value(heaps.iter().sum::<i64>() + taken);
                    let half = excess / 2;
                    excess >= 0 && excess % 2 == 0 && majority(low) & !half == 0 && half & !majority(high) == 0
                };
                if (class.take.first..=class.take.last).any(may_be_own) {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    /// Two kinds of option are used. One leaves two equal heaps and a third, and has the third's value. The other leaves
    /// a large heap, and heaps whose values have only so many `bits`. Adding `repeats` periods to a large heap adds the
    /// same to the value of either kind. So one such stretch of heaps stands for all later ones, but for the lowest
    /// values, which the first kind must supply.
    fn reaches_smaller_values(&self, bits: u32, repeats: i64) -> Result<bool> {
        let (first, start) = (self.known.len() as i64, self.period.start);
        let end = first + repeats * self.period.length;
        let above_small = (0..start).map(|heap| self.value(heap)).max().unwrap_or(0) + 1;
        let lowest = above_small + repeats * self.period.saltus;
        let largest = (0..=end).map(|heap| self.value(heap)).max().unwrap_or(0).max(lowest);

        // By value and by parity, the least heap that has an option of the first kind.
        self.budget.reserve::<[i64; 2]>(largest as usize + 1)?;
        let mut reached_from = vec![[i64::MAX; 2]; largest as usize + 1];
        for class in self.moves.lasting() {
            let (least, thirds) = match class.leaves {
                Leaves::Three { least } => (least, least..=end),
                // No third heap is as good as an empty one.
                Leaves::Two(Halves { least, gap: None | Some(..=0) }) => (least[0].max(least[1]), 0..=0),
                _ => continue,
            };
            for (third, taken) in thirds.cartesian_product((class.take.first..=class.take.last).take(2)) {
                let heap = third + taken + 2 * least;
                let from = &mut reached_from[self.value(third) as usize][heap as usize % 2];
                *from = heap.min(*from);
            }
        }
        if reached_from[..lowest as usize].iter().flatten().any(|&from| from > end + 1) {
            return Ok(false);
        }

        // By the counters that are taken or left beside the large heap, the XORs of the second kind. The large heap has
        // most of the counters, and so meets any bound or gap.
        let is_low = |heap: &i64| self.value(*heap) >> bits == 0;
        let most = (0..first / 8).take_while(is_low).count() as i64;
        let mut xors = vec![vec![false; 1 << bits]; (2 * most + self.moves.most_taken() + 1) as usize];
        for class in self.moves.lasting() {
            let others: Vec<(i64, i64)> = match class.leaves {
                Leaves::Nothing => Vec::new(),
                Leaves::One { .. } => vec![(0, 0)],
                Leaves::Two(halves) => (halves.least[0]..most).map(|heap| (heap, self.value(heap))).collect(),
                Leaves::Three { least } => {
                    let pairs = (least..most).flat_map(|b| (least..=b).map(move |a| (a, b)));
                    pairs.map(|(a, b)| (a + b, self.value(a) ^ self.value(b))).collect()
                }
            };
            self.budget.spend(others.len() as u64 * class.take.len())?;
            for ((counters, xor), taken) in others.into_iter().cartesian_product(class.take.first..=class.take.last) {
                xors[(counters + taken) as usize][xor as usize] = true;
            }
        }
        if first - xors.len() as i64 <= start.max(most + self.moves.widest_gap()) {
            return Ok(false);
        }

        for heap in first..end {
            self.budget.spend((self.value(heap) as usize + xors.len()) as u64)?;
            let by_large_heap = |value: i64| {
                let mut options = xors.iter().zip(0..);
                options.any(|(xors, rest)| xors.get((value ^ self.value(heap - rest)) as usize) == Some(&true))
            };
            let is_reached = |value: i64| {
                reached_from[value as usize][heap as usize % 2] <= heap || value >= above_small && by_large_heap(value)
            };
            if !(0..self.value(heap)).all(is_reached) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
