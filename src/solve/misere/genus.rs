//! Genus sequences: the misère values of a game plus 0, 1, 2, ... Nim heaps of size 2.

use std::ops::BitXor;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::mex;
use super::sums::{Temper, Traits};

/// Sequences whose last two values repeat for ever, numbered so that adding a star to the game flips the low bit.
#[derive(Default)]
pub struct Sequences(IndexSet<Vec<u32>, FxBuildHasher>);

fn value_at(sequence: &[u32], k: usize) -> u32 {
    let last = sequence.len() - 1;
    sequence[if k <= last { k } else { last - (k - last) % 2 }]
}

impl Sequences {
    pub fn number(&mut self, mut sequence: Vec<u32>) -> u32 {
        while matches!(sequence[..], [.., before, _, last] if before == last) {
            sequence.pop();
        }
        let star = sequence[0] & 1;
        sequence.iter_mut().for_each(|value| *value ^= star);
        (self.0.insert_full(sequence).0 as u32) << 1 | star
    }

    pub fn of_tame(&mut self, traits: Traits) -> u32 {
        self.number(of_tame(traits.normal, traits.temper == Temper::Fickle))
    }

    /// The sequence of a game with these options.
    pub fn after_options(&mut self, options: &mut [u32]) -> u32 {
        if options.is_empty() {
            return self.number(vec![1, 2, 0]);
        }
        options.sort_unstable();
        let distinct = options.chunk_by(|a, b| a == b).map(|run| (&self.0[(run[0] >> 1) as usize], run[0] & 1));
        let options: Vec<_> = distinct.collect();
        let settled = options.iter().map(|option| option.0.len()).max().unwrap_or(0);
        let mut sequence: Vec<u32> = Vec::new();
        while sequence.len() <= settled || !matches!(sequence[..], [.., before, _, last] if before == last) {
            let in_heap = sequence.last().into_iter().flat_map(|&last| [last, last ^ 1]);
            let k = sequence.len();
            sequence.push(mex(options.iter().map(|(option, star)| value_at(option, k) ^ star).chain(in_heap)));
        }
        self.number(sequence)
    }

    pub fn text(&self, normal: u32, number: u32) -> String {
        text(normal.into(), self.0[(number >> 1) as usize].iter().map(|value| (value ^ (number & 1)).into()))
    }
}

/// The sequence of a game that plays as Nim does.
fn of_tame<T: Copy + From<u8> + BitXor<Output = T>>(normal: T, is_fickle: bool) -> Vec<T> {
    let changes: &[u8] = if is_fickle { &[1, 2, 0] } else { &[0, 2] };
    changes.iter().map(|&change| normal ^ change.into()).collect()
}

pub fn tame_genus(normal: i64, misere: i64) -> String {
    text(normal, of_tame(normal, misere != normal))
}

/// As in `4^146`.
fn text(normal: i64, sequence: impl IntoIterator<Item = i64>) -> String {
    let digit = |value: i64| if value > 9 { format!("({value})") } else { value.to_string() };
    format!("{}^{}", digit(normal), sequence.into_iter().map(digit).collect::<String>())
}
