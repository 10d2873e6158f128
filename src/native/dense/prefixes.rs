//! What is known of each line, by its first entry and its step.

use rustc_hash::FxHashMap;

use super::scan::Line;

/// Lines that start side by side are mostly wanted in turn, so this many share a cache line and a look in the index.
const NEIGHBOURS: usize = 8;

/// What is known of a line's first entries.
#[derive(Clone, Copy, Default)]
pub struct Prefix {
    pub count: u32,
    /// For values, which bits are its own, from 1. For outcomes, 1 if the next entry is a P: the others are all N.
    pub data: u32,
}

#[derive(Default)]
pub struct Prefixes {
    groups: Vec<[Prefix; NEIGHBOURS]>,
    index: FxHashMap<(u32, i32), u32>,
    latest: Option<((u32, i32), u32)>,
}

impl Prefixes {
    pub fn clear(&mut self) {
        self.groups.clear();
        self.index.clear();
        self.latest = None;
    }

    pub fn bytes(&self) -> usize {
        self.groups.len() * (size_of::<[Prefix; NEIGHBOURS]>() + 16)
    }

    #[inline(always)]
    pub fn of(&mut self, line: Line) -> &mut Prefix {
        let key = ((line.first / NEIGHBOURS) as u32, line.step as i32);
        let group = match self.latest {
            Some((latest, group)) if latest == key => group,
            _ => *self.index.entry(key).or_insert_with(|| {
                self.groups.push(Default::default());
                self.groups.len() as u32 - 1
            }),
        };
        self.latest = Some((key, group));
        &mut self.groups[group as usize][line.first % NEIGHBOURS]
    }
}
