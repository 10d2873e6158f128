//! Combinations, subsets, products and partitions. Each is counted first, so one too large for memory fails at once.

use itertools::Itertools;

use super::{bytes_of, size, stored, with_room};
use crate::budget::Budget;
use crate::error::Result;
use crate::value::Value;

/// Saturates.
fn binomial(n: u64, k: u64) -> u64 {
    let step = |count: u64, i: u64| u64::try_from(u128::from(count) * u128::from(n - i) / u128::from(i + 1)).ok();
    n.checked_sub(k).map_or(0, |rest| (0..k.min(rest)).try_fold(1, step).unwrap_or(u64::MAX))
}

/// The `count` lists, which have about `length` items each.
fn listed(mut lists: impl Iterator<Item = Vec<Value>>, count: u64, length: u64, budget: &Budget) -> Result<Value> {
    let mut found = with_room(count, bytes_of(length), budget)?;
    lists.try_for_each(|list| budget.spend(list.len() as u64 + 1).map(|()| found.push(Value::list(list))))?;
    Ok(Value::list(found))
}

/// In lexicographic order of the places chosen.
pub fn combinations(collection: &Value, k: i64, budget: &Budget) -> Result<Value> {
    let Some(k) = u64::try_from(k).ok().filter(|&k| k <= collection.len()) else { return Ok(Value::list(Vec::new())) };
    budget.reserve::<Value>(size(k))?;
    listed(collection.items().combinations(size(k)), binomial(collection.len(), k), k, budget)
}

pub fn subsets(collection: &Value, budget: &Budget) -> Result<Value> {
    listed(collection.items().powerset(), 1 << collection.len().min(63), collection.len() / 2, budget)
}

/// The first list varies slowest.
pub fn product(lists: &Value, budget: &Budget) -> Result<Value> {
    let lists = stored(lists, budget)?;
    let count = lists.iter().map(Value::len).fold(1, u64::saturating_mul);
    listed(lists.iter().map(Value::items).multi_cartesian_product(), count, lists.len() as u64, budget)
}

/// Saturates.
fn partition_count(total: usize) -> u64 {
    // The count for 420 is beyond 64 bits.
    let total = total.min(420);
    let mut counts = vec![0u64; total + 1];
    counts[0] = 1;
    for part in 1..=total {
        for sum in part..=total {
            counts[sum] = counts[sum].saturating_add(counts[sum - part]);
        }
    }
    counts[total]
}

/// From `[n]` down to all ones.
pub fn partitions(total: i64, budget: &Budget) -> Result<Value> {
    let Ok(length) = usize::try_from(total) else { return Ok(Value::list(Vec::new())) };
    let mut found = with_room(partition_count(length), bytes_of(length as u64 / 4), budget)?;
    let mut parts: Vec<i64> = if total == 0 { Vec::new() } else { vec![total] };
    loop {
        budget.spend(parts.len() as u64)?;
        found.push(Value::ints(parts.iter().copied()));
        let Some(place) = parts.iter().rposition(|&part| part > 1) else { return Ok(Value::list(found)) };
        let largest = parts[place] - 1;
        let mut rest: i64 = parts.drain(place..).sum();
        while rest > 0 {
            parts.push(rest.min(largest));
            rest -= largest;
        }
    }
}
