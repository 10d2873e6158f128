//! A hash table of positions, for fields of any kind. Compiled code lists a position's options as packed keys.

mod by_value;
mod misere;
mod options;
mod scores;
mod search;
mod second_thread;
mod table;

pub use self::misere::{PartRules, Sums};
pub use self::options::push_option;
use self::scores::Scores;
use self::search::Search;
use self::table::{Table, entry_of, verdict_of};
use super::runtime::keys::{LAST_PART, Layout, NARROW_ENTRY, WIDE_ENTRY};
use super::runtime::machine::{Halt, Status};
use super::search::generator::{Generator, Lister};
use super::search::goal::{Goal, Verdict};
use super::search::retrograde::{Graph, Labels};
use crate::budget::Budget;
use crate::error::Result;
use crate::value::Value;

/// How SG values are found.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Strategy {
    /// The mex of every position.
    Mex,
    /// As `Mex`, until one query proves long and its values small.
    Trial,
    /// See `by_value`.
    ByValue,
}

pub struct Hashed {
    layout: Layout,
    table: Table,
    /// The least that the entries need.
    entry_bits: u32,
    strategy: Strategy,
    has_used_two_threads: bool,
    spare_graph: Box<Graph>,
    sums: Option<Box<Sums>>,
    pub scores: Scores,
}

impl Hashed {
    /// A table that can hold this position.
    pub fn new(fields: &[Value], goal: Goal, generator: &Generator) -> Result<Hashed, Halt> {
        let group = &generator.group;
        let entry_bits = if goal.is_remoteness() || goal == Goal::Score { WIDE_ENTRY } else { NARROW_ENTRY };
        let layout =
            Layout::holding(None, fields, &group.types, generator.machine.masks, entry_bits).map_err(Halt::Unfit)?;
        let has_endings = group.members.iter().any(|game| !game.endings.is_empty());
        let strategy =
            if goal == (Goal::Value { misere: false }) && !has_endings { Strategy::Trial } else { Strategy::Mex };
        let table = Table::new(layout.words, layout.entry_bits);
        let (has_used_two_threads, spare_graph, sums, scores) = Default::default();
        Ok(Hashed { layout, table, entry_bits, strategy, has_used_two_threads, spare_graph, sums, scores })
    }

    /// Adds the methods that were used, and gives how many positions were met.
    pub fn describe(&self, methods: &mut Vec<&'static str>) -> u64 {
        methods.push("hash table");
        methods.extend((self.strategy == Strategy::ByValue).then_some("one value at a time"));
        methods.extend(self.has_used_two_threads.then_some("two cores"));
        methods.extend(self.sums.as_ref().map(|_| "misère sums"));
        (self.table.len() + self.sums.as_ref().map_or(0, |sums| sums.len())) as u64
    }

    /// Starts again with keys that hold this position too.
    pub fn grow(&mut self, fields: &[Value], generator: &Generator) -> Result<(), Halt> {
        let (types, masks) = (&generator.group.types, generator.machine.masks);
        let layout = Layout::holding(Some(&self.layout), fields, types, masks, self.entry_bits).map_err(Halt::Unfit)?;
        self.restart(layout);
        Ok(())
    }

    /// Starts again with wider entries.
    pub fn widen(&mut self) -> Result<(), Halt> {
        if self.layout.entry_bits >= WIDE_ENTRY {
            return Err(Halt::Decline("its values are too large"));
        }
        self.entry_bits = WIDE_ENTRY;
        self.restart(self.layout.with_wide_entries());
        Ok(())
    }

    fn restart(&mut self, layout: Layout) {
        (self.table, self.layout, self.sums) = (Table::new(layout.words, layout.entry_bits), layout, None);
        self.scores = Scores::default();
    }

    /// Settles a position by depth-first search, or else by labelling all that it reaches `backwards`.
    pub fn solve(
        &mut self,
        fields: &[Value],
        goal: Goal,
        backwards: bool,
        generator: &mut Generator,
    ) -> Result<Verdict, Halt> {
        loop {
            let lister = generator.list_keys(&self.layout, fields)?;
            if let Some(known) = verdict_of(self.table.get::<0>(lister.root())) {
                return Ok(known);
            }
            let found = match self.layout.words {
                _ if backwards => self.label(goal, lister).map(|()| None),
                1 if goal == Goal::Score => self.scores.settle::<1>(&mut self.table, lister).map(|()| None),
                _ if goal == Goal::Score => self.scores.settle::<0>(&mut self.table, lister).map(|()| None),
                1 => self.search::<1>(goal, lister),
                2 => self.search::<2>(goal, lister),
                _ => self.search::<0>(goal, lister),
            };
            if let Some(verdict) = found? {
                return Ok(verdict);
            }
        }
    }

    /// [`Sums::value`] of the parts with these fields.
    pub fn misere_value(
        &mut self,
        parts: &[&[Value]],
        largest: u32,
        generator: &mut Generator,
    ) -> Result<Result<Option<u32>, &'static str>, Halt> {
        let keys = parts.iter().map(|fields| Ok(generator.list_keys(&self.layout, fields)?.root().to_vec()));
        let (keys, lister) = (keys.collect::<Result<Vec<_>, Halt>>()?, generator.list_keys(&self.layout, parts[0])?);
        let sums = self.sums.get_or_insert_with(|| Box::new(Sums::new(self.layout.words)));
        sums.value(&keys, largest, &mut CompiledParts(lister))
    }

    /// None if it has changed the strategy instead.
    fn search<const W: usize>(&mut self, goal: Goal, lister: Lister) -> Result<Option<Verdict>, Halt> {
        let (found, next) = match self.strategy {
            Strategy::ByValue => {
                (by_value::settle::<W>(&mut self.table, lister, &mut self.has_used_two_threads)?, Strategy::Mex)
            }
            strategy => {
                let mut search = Search::<W>::new(goal, lister, strategy == Strategy::Trial);
                let found = search.settle(&mut self.table);
                self.has_used_two_threads |= search.was_helped;
                (found?, Strategy::ByValue)
            }
        };
        if found.is_none() {
            self.strategy = next;
        }
        Ok(found)
    }

    fn label(&mut self, goal: Goal, lister: Lister) -> Result<(), Halt> {
        let words = self.layout.words + 1;
        let (table, numbers, padded) = (&mut self.table, Table::new(words, WIDE_ENTRY), vec![0; words]);
        self.spare_graph.label(&mut Numbered { table, numbers, padded }, goal, lister)
    }
}

/// Only for the sums of the table whose layout the lister has.
struct CompiledParts<'a>(Lister<'a>);

impl PartRules for CompiledParts<'_> {
    fn list(&mut self, key: &[u64]) -> Result<(Vec<u64>, bool), Halt> {
        // SAFETY: the sums hold only roots and listed keys, and are dropped whenever the layout changes.
        let status = unsafe { self.0.list(key) }?;
        Ok((self.0.machine.listed().to_vec(), status == Status::Alias))
    }

    fn size_and_hardness(&self, key: &[u64]) -> (u32, u32) {
        (key.iter().map(|word| word.count_ones()).sum(), options::hardness(key, self.0.machine.masks))
    }

    fn poll(&mut self, positions: u64, steps: u64) -> Result<(), Halt> {
        self.0.machine.poll(positions, steps)
    }

    fn budget(&self) -> &Budget {
        self.0.machine.budget()
    }
}

/// A table, with a second one for numbers.
struct Numbered<'a> {
    table: &'a mut Table,
    /// Its keys have one more word, so that the entries are wide whatever the layout.
    numbers: Table,
    padded: Vec<u64>,
}

impl Labels for Numbered<'_> {
    fn words(&self) -> usize {
        self.table.words::<0>()
    }

    fn prefetch(&self, key: &[u64]) {
        self.table.prefetch::<0>(key);
    }

    fn get(&self, key: &[u64]) -> Option<Verdict> {
        verdict_of(self.table.get::<0>(key))
    }

    fn set(&mut self, key: &[u64], verdict: Verdict, budget: &Budget) -> Result<(), Halt> {
        self.table.insert::<0>(key, entry_of(verdict), budget)
    }

    fn number(&mut self, key: &[u64], next: u32, budget: &Budget) -> Result<u32, Halt> {
        self.padded[..key.len()].copy_from_slice(key);
        self.padded[key.len() - 1] &= !LAST_PART;
        match self.numbers.get::<0>(&self.padded) {
            0 => self.numbers.insert::<0>(&self.padded, next, budget).map(|()| next),
            number => Ok(number),
        }
    }
}
