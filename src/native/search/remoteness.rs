//! An outcome and its remoteness as one value: four times the remoteness, plus the outcome's code. A position in which
//! the game is over has its outcome's code alone, and so has a draw.

use crate::value::Outcome;

/// The greatest remoteness that a table's entry holds.
pub const FURTHEST: u32 = 1 << 28;

#[inline(always)]
pub fn join(outcome: Outcome, remoteness: u32) -> u32 {
    4 * remoteness + outcome as u32
}

#[inline(always)]
pub fn split(value: u32) -> (Outcome, u32) {
    (Outcome::ALL[value as usize % 4], value / 4)
}

/// How much the mover likes an option, from 1 up: a win, the sooner the better; a draw; a loss, the later the better.
#[inline(always)]
pub fn merit(option: u32) -> u64 {
    match split(option) {
        (Outcome::P, remoteness) => u64::from(u32::MAX - remoteness),
        (Outcome::D, _) => 2 * u64::from(FURTHEST),
        (Outcome::N, remoteness) => 1 + u64::from(remoteness),
    }
}

/// Of a position whose best option has this merit.
#[inline(always)]
pub fn of_merit(merit: u64) -> u32 {
    match (merit as u32).cmp(&(2 * FURTHEST)) {
        std::cmp::Ordering::Greater => join(Outcome::N, u32::MAX - merit as u32 + 1),
        std::cmp::Ordering::Equal => join(Outcome::D, 0),
        std::cmp::Ordering::Less => join(Outcome::P, merit as u32),
    }
}
