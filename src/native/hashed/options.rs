//! Reads the list of options that compiled code leaves. An option is the keys of its parts, the last one marked.

use crate::native::runtime::keys::{LAST_PART, NO_PART};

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

/// Of keys of one word.
pub fn reverse_options(keys: &mut [u64]) {
    let mut starts_option = LAST_PART;
    for key in keys.iter_mut() {
        (*key, starts_option) = (*key & !LAST_PART | starts_option, *key & LAST_PART);
    }
    keys.reverse();
}
