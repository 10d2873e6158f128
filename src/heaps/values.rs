//! A table of SG values in the narrowest type that holds them.

use crate::simd::Entry;

pub enum Values {
    Narrow(Vec<u8>),
    Medium(Vec<u16>),
    Wide(Vec<u32>),
}

/// Runs `$body` with `$entries` bound to the vector inside, whatever its type.
macro_rules! with_entries {
    ($values:expr, $entries:ident => $body:expr) => {
        match $values {
            $crate::heaps::values::Values::Narrow($entries) => $body,
            $crate::heaps::values::Values::Medium($entries) => $body,
            $crate::heaps::values::Values::Wide($entries) => $body,
        }
    };
}

pub(super) use with_entries;

impl Default for Values {
    fn default() -> Values {
        Values::Narrow(Vec::new())
    }
}

impl Values {
    #[inline]
    pub fn len(&self) -> usize {
        with_entries!(self, entries => entries.len())
    }

    #[inline]
    pub fn get(&self, heap: usize) -> Option<usize> {
        with_entries!(self, entries => entries.get(heap).map(|entry| entry.get()))
    }

    pub fn entry_size(&self) -> usize {
        match self {
            Values::Narrow(_) => 1,
            Values::Medium(_) => 2,
            Values::Wide(_) => 4,
        }
    }

    pub fn widen(&mut self) {
        match self {
            Values::Narrow(entries) => *self = Values::Medium(entries.iter().map(|&entry| entry.into()).collect()),
            Values::Medium(entries) => *self = Values::Wide(entries.iter().map(|&entry| entry.into()).collect()),
            Values::Wide(_) => unreachable!("a table is too short for a value to outgrow 32 bits"),
        }
    }
}
