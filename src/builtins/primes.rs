//! Primes and divisors, over all 64-bit ints.

use std::cell::RefCell;
use std::sync::LazyLock;

use super::ints::gcd;
use super::{size, with_room};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::value::Value;

pub fn is_prime(number: i64) -> bool {
    // Most numbers have a small factor, which is far cheaper to find than a Miller-Rabin witness.
    match [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37].into_iter().find(|prime| number % prime == 0) {
        Some(factor) => number == factor,
        None => number > 1 && (number < 41 * 41 || primal::is_prime(number as u64)),
    }
}

/// A proper factor of a composite number without small factors, by Pollard's rho with Brent's cycle search.
fn proper_factor(number: u64, budget: &Budget) -> Result<u64> {
    let multiply = |a: u64, b: u64| (u128::from(a) * u128::from(b) % u128::from(number)) as u64;
    let mut batch = 64;
    let mut shift = 0;
    loop {
        shift += 1;
        let (mut anchor, mut runner, mut steps, mut common) = (2, 2, 0u64, 1);
        while common == 1 {
            budget.spend(batch)?;
            let mut product = 1;
            for _ in 0..batch {
                if steps.is_power_of_two() {
                    anchor = runner;
                }
                steps += 1;
                runner = (multiply(runner, runner) + shift) % number;
                product = multiply(product, anchor.abs_diff(runner));
            }
            common = gcd(product, number);
        }
        if common != number {
            return Ok(common);
        }
        // All the factors turned up in one batch.
        batch = 1;
    }
}

const LARGEST_TRIED: u64 = 1024;

/// The odd primes up to there, each with its inverse modulo 2^64 and the greatest quotient. A number is a multiple just
/// where its product with the inverse is no greater, which is much quicker to test than a remainder.
static TRIALS: LazyLock<Vec<[u64; 3]>> = LazyLock::new(|| {
    let primes = (3..LARGEST_TRIED).filter(|&number| is_prime(number as i64));
    // Each of Newton's steps doubles the bits that are right.
    let refine = |prime: u64, guess: u64| guess.wrapping_mul(2u64.wrapping_sub(prime.wrapping_mul(guess)));
    primes.map(|prime| [prime, (0..5).fold(prime, |guess, _| refine(prime, guess)), u64::MAX / prime]).collect()
});

/// Visits the prime factors of a number from 1 up, ascending, with repeats.
fn each_factor(number: i64, budget: &Budget, mut visit: impl FnMut(i64)) -> Result<()> {
    (0..number.trailing_zeros()).for_each(|_| visit(2));
    let mut rest = number as u64 >> number.trailing_zeros();
    for &[prime, inverse, greatest] in TRIALS.iter() {
        if prime * prime > rest {
            if rest > 1 {
                visit(rest as i64);
            }
            return budget.spend(prime / 4);
        }
        while rest.wrapping_mul(inverse) <= greatest {
            rest = rest.wrapping_mul(inverse);
            visit(prime as i64);
        }
    }
    budget.spend(LARGEST_TRIED / 4)?;
    let (mut pending, mut large) = (vec![rest], Vec::new());
    while let Some(number) = pending.pop().filter(|&number| number > 1) {
        if number < LARGEST_TRIED.pow(2) || is_prime(number as i64) {
            large.push(number as i64);
        } else {
            let factor = proper_factor(number, budget)?;
            pending.extend([factor, number / factor]);
        }
    }
    large.sort_unstable();
    large.into_iter().for_each(visit);
    Ok(())
}

/// The prime factors, ascending, with repeats.
pub fn factors(number: i64, budget: &Budget) -> Result<Vec<i64>> {
    if number < 1 {
        return Err(Error::new(format!("factor({number}): only a number from 1 up has prime factors")));
    }
    let mut found = Vec::with_capacity(16);
    each_factor(number, budget, |prime| found.push(prime)).map(|()| found)
}

/// Ascending. A number below 1 has none.
pub fn divisors(number: i64, budget: &Budget) -> Result<Vec<i64>> {
    if number < 1 {
        return Ok(Vec::new());
    }
    // The latest prime, and how many divisors it does not divide.
    let (mut found, mut latest) = (Vec::with_capacity(64), (1, 1));
    found.push(1);
    each_factor(number, budget, |prime| {
        let count = found.len();
        latest = if prime == latest.0 { latest } else { (prime, count) };
        (count - latest.1..count).for_each(|at| found.push(found[at] * prime));
    })?;
    budget.spend(found.len() as u64)?;
    found.sort_unstable();
    Ok(found)
}

/// Rules ask for `primes(n)` at every position, so a sieve up to here is kept.
const LARGEST_KEPT: u64 = 1 << 24;

thread_local! {
    /// How far the sieve went, and what it found.
    static KEPT: RefCell<(u64, Vec<i64>)> = const { RefCell::new((0, Vec::new())) };
}

fn with_primes<T>(limit: i64, budget: &Budget, read: impl FnOnce(&[i64]) -> Result<T>) -> Result<T> {
    let limit = limit.max(0) as u64;
    if limit > LARGEST_KEPT {
        return read(&sieve(limit, budget)?);
    }
    KEPT.with_borrow_mut(|(reach, primes)| {
        if *reach < limit {
            (*reach, *primes) = (limit.next_power_of_two(), sieve(limit.next_power_of_two(), budget)?);
        }
        read(&primes[..primes.partition_point(|&prime| prime as u64 <= limit)])
    })
}

pub fn up_to(limit: i64, budget: &Budget) -> Result<Value> {
    with_primes(limit, budget, |primes| {
        let mut items = with_room(primes.len() as u64, 0, budget)?;
        items.extend(primes.iter().copied().map(Value::Int));
        Ok(Value::list(items))
    })
}

pub fn count_up_to(limit: i64, budget: &Budget) -> Result<i64> {
    with_primes(limit, budget, |primes| Ok(primes.len() as i64))
}

fn sieve(limit: u64, budget: &Budget) -> Result<Vec<i64>> {
    let most = size(primal::estimate_prime_pi(limit).1);
    budget.reserve::<i64>(most)?;
    let (mut found, mut primes) =
        (Vec::with_capacity(most), primal::Primes::all().take_while(|&prime| prime as u64 <= limit));
    primes.try_for_each(|prime| budget.spend(16).map(|()| found.push(prime as i64)))?;
    Ok(found)
}
