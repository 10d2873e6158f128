//! Functions of one int that the language writes with a collection.

use crate::budget::Budget;
use crate::builtins::{ints, primes};

pub struct Special {
    /// `$` is the operand, `@` the operand where it may need parentheses, and `¹` and `²` are fresh names.
    pub text: &'static str,
    /// For a test, the text of its opposite.
    pub opposite: Option<&'static str>,
    pub cost: u32,
    pub value: fn(i64) -> Option<i64>,
}

/// The exponents of the primes in `number`. Past the bound, factoring would slow the search down.
fn exponents(number: i64) -> Option<Vec<i64>> {
    let factors = (1..1 << 40).contains(&number).then(|| primes::factors(number, &Budget::default()).ok())??;
    Some(factors.chunk_by(|a, b| a == b).map(|run| run.len() as i64).collect())
}

fn rank_of_least_factor(number: i64) -> Option<i64> {
    let least = (2..1 << 20).contains(&number).then(|| primes::factors(number, &Budget::default()).ok())??[0];
    primes::count_up_to(least, &Budget::default()).ok()
}

const fn number(text: &'static str, cost: u32, value: fn(i64) -> Option<i64>) -> Special {
    Special { text, opposite: None, cost, value }
}

pub static IS_FIBONACCI: Special = Special {
    text: "@ in fibonacci($)",
    opposite: Some("@ not in fibonacci($)"),
    cost: 6,
    value: |n| Some((ints::fibonacci(n).last() == Some(n)).into()),
};

pub static NUMBERS: [Special; 9] = [
    number("len(fibonacci($))", 8, |n| Some(ints::fibonacci(n).count() as i64)),
    number("len(divisors($))", 8, |n| Some(exponents(n)?.iter().map(|exponent| exponent + 1).product())),
    number("count(is_prime(¹) for ¹ in divisors($))", 8, |n| Some(exponents(n)?.len() as i64)),
    number("count(count(is_prime(²) for ² in divisors(¹)) == 1 for ¹ in divisors($))", 8, |n| {
        Some(exponents(n)?.iter().sum())
    }),
    number("len(primes(divisors($)[1]))", 9, rank_of_least_factor),
    number("count(@ % 3 ** ¹ == 0 for ¹ in 1..39)", 9, |n| {
        Some((1..=39).take_while(|&k| n % 3i64.pow(k) == 0).count() as i64)
    }),
    number("count(3 ** ¹ <= @ for ¹ in 0..39)", 9, |n| Some(n.checked_ilog(3).map_or(0, |log| log + 1).into())),
    number("len(str($))", 9, |n| Some(n.to_string().len() as i64)),
    number("sum(int(¹) for ¹ in str($))", 9, |n| n.to_string().chars().map(|c| c.to_digit(10).map(i64::from)).sum()),
];
