//! Finds periods: those that a theorem proves, and those that are only observed.

use crate::analysis::shape::moves::{ENDLESS, Moves};
use crate::budget::Budget;
use crate::error::Result;
use crate::simd::Entry;

/// `value(n + length) == value(n) + saltus` from `start` on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Period {
    pub start: i64,
    pub length: i64,
    pub saltus: i64,
}

/// Whether a long enough repeat would prove a period: moves take a bounded amount from large heaps.
pub fn is_provable(moves: &Moves) -> bool {
    moves.most_taken() != ENDLESS
}

/// How many values, from heap 0 on, prove the period if they show it. From there on each option of `n + length`
/// matches one of `n`, with `length` counters off its largest heap.
pub fn needed(moves: &Moves, period: Period) -> i64 {
    let (heaps, gap) = (moves.most_heaps() as i128, i128::from(moves.widest_gap()));
    let start = if heaps == 1 { period.start } else { period.start.max(moves.largest_least()).max(1) };
    let (start, length) = (i128::from(start), i128::from(period.length));
    let by_largest = heaps * start + (heaps - 1) * length;
    // Where that would bring two heaps too close, the smaller must be able to lose the counters instead.
    let by_smaller = if gap > 0 { 2 * (start + length) + gap } else { 0 };
    let bound = (by_largest.max(by_smaller) + i128::from(moves.most_taken())).max(moves.regular_from().into());
    i64::try_from(bound + length).unwrap_or(i64::MAX)
}

/// The least period, from its least start, if these values prove one.
pub fn proved<T: Entry>(moves: &Moves, values: &[T], budget: &Budget) -> Result<Option<Period>> {
    // The values that any proof has seen repeat.
    let tail = if moves.most_heaps() == 1 { (moves.most_taken() as usize).max(1) } else { values.len() / 2 };
    let Some(length) = last_recurrence(values, tail, budget)? else { return Ok(None) };
    let start = values.iter().zip(&values[length..]).rposition(|(a, b)| a != b).map_or(0, |last| last + 1);
    let period = Period { start: start as i64, length: length as i64, saltus: 0 };
    Ok((needed(moves, period) <= values.len() as i64).then_some(period))
}

/// How far back the last `tail` values occur again, by a rolling hash whose matches are checked.
fn last_recurrence<T: Entry>(values: &[T], tail: usize, budget: &Budget) -> Result<Option<usize>> {
    const BASE: u64 = 0x9e37_79b9_7f4a_7c15;
    const STRETCH: usize = 1 << 20;
    let Some(last) = values.len().checked_sub(tail).filter(|&last| last > 0 && tail > 0) else { return Ok(None) };
    let pattern = &values[last..];
    let wanted =
        pattern.iter().rev().fold(0_u64, |hash, value| hash.wrapping_mul(BASE).wrapping_add(value.get() as u64));
    let (mut hash, leaving) = (wanted, BASE.wrapping_pow(tail as u32));
    for end in (1..=last).rev().step_by(STRETCH) {
        let first = end.saturating_sub(STRETCH);
        budget.spend((end - first) as u64 / 8)?;
        for (offset, (new, old)) in values[first..end].iter().zip(&values[first + tail..end + tail]).enumerate().rev() {
            let change = (new.get() as u64).wrapping_sub(leaving.wrapping_mul(old.get() as u64));
            hash = hash.wrapping_mul(BASE).wrapping_add(change);
            if hash == wanted && values[first + offset..][..tail] == *pattern {
                return Ok(Some(last - first - offset));
            }
        }
    }
    Ok(None)
}

/// The least period that covers the last half of the values and repeats three times, from its least start.
pub fn observed(values: &[i64], arithmetic: bool, budget: &Budget) -> Result<Option<Period>> {
    // An arithmetic period of the values is an ordinary one of their differences.
    let skipped = usize::from(arithmetic);
    let count = values.len().saturating_sub(skipped);
    let from_end = |back: usize| {
        let index = values.len() - 1 - back;
        i128::from(values[index]) - if arithmetic { i128::from(values[index - 1]) } else { 0 }
    };
    // The Z-algorithm, backwards: for how long the end agrees with itself at each shift.
    budget.reserve::<usize>(values.len() / 3)?;
    let mut agreeing = vec![0; values.len() / 3 + 1];
    let (mut best_shift, mut best_end) = (0, 0);
    for shift in 1..agreeing.len() {
        budget.spend(1)?;
        let mut agreed = if shift < best_end { agreeing[shift - best_shift].min(best_end - shift) } else { 0 };
        while shift + agreed < count && from_end(agreed) == from_end(shift + agreed) {
            agreed += 1;
        }
        agreeing[shift] = agreed;
        if shift + agreed > best_end {
            (best_shift, best_end) = (shift, shift + agreed);
        }
        let covered = shift + agreed + skipped;
        if covered >= 3 * shift && 2 * covered >= values.len() {
            let start = values.len() - covered;
            let saltus = values[start + shift].checked_sub(values[start]);
            return Ok(saltus.map(|saltus| Period { start: start as i64, length: shift as i64, saltus }));
        }
    }
    Ok(None)
}
