//! The list of options that compiled code leaves. An option is the keys of its parts, the last one marked.

use crate::native::runtime::keys::{LAST_PART, NO_PART};
use crate::native::runtime::masks::Masks;

/// The two top bits of each key must be clear.
pub fn push_option<const W: usize>(listed: &mut Vec<u64>, parts: impl Iterator<Item = [u64; W]>) {
    let start = listed.len();
    listed.extend(parts.flatten());
    if listed.len() == start {
        listed.extend([NO_PART; W]);
    }
    *listed.last_mut().expect("a key has words") |= LAST_PART;
}

/// The words of the option at the front of a list.
#[inline(always)]
pub fn first_option(listed: &[u64], words: usize) -> &[u64] {
    let mut end = words;
    while listed[end - 1] & LAST_PART == 0 {
        end += words;
    }
    &listed[..end]
}

/// The keys of an option's parts.
#[inline(always)]
pub fn parts(option: &[u64], words: usize) -> impl Iterator<Item = &[u64]> + Clone {
    option.chunks_exact(words).filter(move |key| key[words - 1] & NO_PART == 0)
}

/// How hard a part looks. The bits of a key are mostly what is left to play with, and neighbours among them are moves.
#[inline(always)]
pub fn hardness(key: &[u64], masks: Masks) -> u32 {
    let row = masks.boards.map_or(0, |rectangle| rectangle.columns as u32);
    let mut total = 0;
    for (at, &word) in key.iter().enumerate() {
        let (own, next) = key.get(at + 1).map_or((word & !LAST_PART, 0), |&next| (word, next));
        let below = (u128::from(own) | u128::from(next) << 64).unbounded_shr(row) as u64;
        total += own.count_ones() + (own & own >> 1).count_ones() + (own & below).count_ones();
    }
    total
}

/// Of keys of one word.
pub fn reverse_options(keys: &mut [u64]) {
    let mut starts_option = LAST_PART;
    for key in keys.iter_mut() {
        (*key, starts_option) = (*key & !LAST_PART | starts_option, *key & LAST_PART);
    }
    keys.reverse();
}
