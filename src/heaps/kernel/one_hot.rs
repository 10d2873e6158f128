//! Subtraction games with few different values: each heap's value is one bit of a word, and a heap's options are the
//! OR of the words at the allowed distances, found for a row of heaps at once.

use super::{Meter, Stop};
use crate::error::Result;
use crate::simd::{Job, Lanes, ROW};

/// The heaps between two moves of the window, unless the largest amount is more.
const STRIDE: usize = 2048;

pub const MOST_VALUES: usize = 64;

/// With larger amounts the window outgrows the cache, and rows of bits are faster.
pub const LARGEST_AMOUNT: u32 = 1 << 14;

pub struct OneHot<'a> {
    /// All less than `MOST_VALUES`.
    pub values: &'a mut Vec<u8>,
    pub length: usize,
    /// Ascending.
    pub amounts: &'a [u32],
    pub meter: &'a Meter<'a>,
}

impl Job for OneHot<'_> {
    type Output = Result<Stop>;

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) -> Result<Stop> {
        let OneHot { values, length, amounts, meter } = self;
        let reach = amounts.last().map_or(0, |&amount| amount as usize);
        let (near, far) = amounts.split_at(amounts.partition_point(|&amount| (amount as usize) < ROW));
        let mut window = vec![0_u64; reach + STRIDE.max(reach).min(length - values.len()).next_multiple_of(ROW)];
        for (word, value) in window[..reach].iter_mut().rev().zip(values.iter().rev()) {
            *word = 1 << value;
        }
        let mut start = reach;
        while values.len() < length {
            meter.spend(ROW * (4 + near.len()) + 4 * far.len())?;
            if start == window.len() {
                window.copy_within(start - reach.., 0);
                start = reach;
            }
            let mut row = [0; ROW];
            for (index, &options) in lanes.or_rows(&window, start, far).iter().enumerate() {
                let seen =
                    near.iter().rev().fold(options, |seen, &amount| seen | window[start + index - amount as usize]);
                (window[start + index], row[index]) = (!seen & seen.wrapping_add(1), seen.trailing_ones() as u8);
            }
            if row.iter().fold(0, |all, value| all | value) >= MOST_VALUES as u8 {
                return Ok(Stop::Outgrown);
            }
            values.extend_from_slice(&row[..ROW.min(length - values.len())]);
            start += ROW;
        }
        Ok(Stop::Filled)
    }
}
