//! Which names a pattern binds.

use super::{Pattern, Slot};

impl Pattern {
    pub fn slots(&self) -> Vec<Slot> {
        match self {
            Pattern::Local(slot) => vec![*slot],
            Pattern::Global(_) | Pattern::Ignore => Vec::new(),
            Pattern::Tuple(members) | Pattern::List(members, _) => members.iter().flat_map(Pattern::slots).collect(),
        }
    }
}
