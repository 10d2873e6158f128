//! One recognised game with its `param`s set, and what is known of its values.

use std::rc::Rc;

use super::ValueSource;
use super::kernel::MOST_HEAPS;
use super::periodicity::{self, Period};
use super::recognise::{Recognised, Recogniser};
use super::table::ValueTable;
use super::theorem::Theorem;
use crate::error::{Error, Result};
use crate::value::{Brief, Instance, IntRange, Part, Value};

/// The work, in about processor cycles, that a heap beyond any table gets to find a period.
const WORK_FOR_PERIOD: u64 = 1 << 32;

/// Smaller heaps get their outcome from their value.
const SIEVED_FROM: i64 = 1 << 12;

/// Smaller heaps are tabled without asking whether that is the best way.
const FAR: i64 = 1 << 16;

/// About how many heaps of a table take the time, and the memory, of one position that is searched.
const HEAPS_PER_SEARCHED: f64 = 256.0;

pub struct Heap {
    pub game: Recognised,
    pub theorem: Option<Theorem>,
    /// None until it is needed, so that a game with a theorem costs no allocation.
    pub tables: Option<Box<Tables>>,
}

pub struct Tables {
    pub values: ValueTable,
    /// For a subtraction game, which heaps have the value 0.
    pub outcomes: ValueTable,
    /// The heaps below this have all their classes in `game.moves`.
    risen: usize,
    /// Whether some larger heap has a class that is not understood.
    stuck: bool,
    subtracts: bool,
}

impl Heap {
    pub fn new(game: Recognised) -> Heap {
        let theorem = if game.rising.is_empty() { Theorem::of(&game.moves) } else { None };
        Heap { game, theorem, tables: None }
    }

    /// None where the rules may overflow, or are not understood.
    #[inline]
    pub fn counters(&self, field: i64) -> Option<i64> {
        (0..=self.game.safe_size).contains(&field).then(|| self.game.scale.counters(field).max(0))
    }

    /// Whether recognising the game again costs less than remembering it.
    pub fn is_cheap(&self) -> bool {
        self.theorem.is_some() && self.game.bindings <= 4
    }

    /// How the values are found, and whether a period is proved.
    pub fn method(&self) -> Option<(&'static str, bool)> {
        if let Some(theorem) = self.theorem {
            return Some((theorem.name(), false));
        }
        let tables = self.tables.as_ref().filter(|tables| !tables.stuck)?;
        let table = if tables.outcomes.len() > tables.values.len() { &tables.outcomes } else { &tables.values };
        Some((table.kernel.method(&self.game.moves), table.period.is_some()))
    }

    pub fn tabled(&self) -> u64 {
        self.tables.as_ref().map_or(0, |tables| tables.values.len().max(tables.outcomes.len()) as u64)
    }

    /// The moves from the tabled heaps.
    pub fn moves_covered(&self) -> u64 {
        let length = self.tabled() as i64;
        self.game.moves.classes.iter().map(|class| class.count_below(length)).fold(0, u64::saturating_add)
    }

    pub fn period(&self) -> Option<Period> {
        self.tables.as_ref()?.values.period
    }

    pub fn is_provable(&self) -> bool {
        self.game.rising.is_empty() && periodicity::is_provable(&self.game.moves)
    }

    /// Whether every move known so far subtracts an amount, and does so from every heap that has enough.
    pub fn subtracts(&self) -> bool {
        self.tables.as_ref().map_or_else(|| self.game.moves.is_subtraction(), |tables| tables.subtracts)
    }

    /// The value, if it takes no work. With `outcome_only`, any positive number may stand for a positive value.
    #[inline(always)]
    pub fn known(&self, heap: i64, outcome_only: bool) -> Option<(i64, ValueSource)> {
        if let Some(theorem) = self.theorem {
            return Some((theorem.value(heap)?, ValueSource::Theorem));
        }
        let tables = self.tables.as_ref()?;
        let (value, periodic) =
            tables.values.get(heap).or_else(|| outcome_only.then(|| tables.outcomes.get(heap))?)?;
        Some((value, if periodic { ValueSource::Period } else { ValueSource::Table }))
    }

    /// As `known`, but does the work. None if the game turns out not to be understood that far.
    pub fn value(
        &mut self,
        heap: i64,
        outcome_only: bool,
        recogniser: Recogniser,
    ) -> Result<Option<(i64, ValueSource)>> {
        loop {
            let known = self.known(heap, outcome_only);
            if known.is_some() || self.theorem.is_some() {
                return Ok(known);
            }
            let sieve = outcome_only && heap >= SIEVED_FROM && self.tables().subtracts;
            if heap >= FAR && !self.is_worth_a_table(heap, sieve, recogniser)? {
                return Ok(None);
            }
            if self.is_dense_and_irregular() || !self.grow(heap, usize::MAX, sieve, recogniser)? {
                return Ok(None);
            }
        }
    }

    /// False where a search would do better, and an error where neither has a chance.
    fn is_worth_a_table(&mut self, heap: i64, sieve: bool, recogniser: Recogniser) -> Result<bool> {
        let provable = self.is_provable();
        let tables = Tables::of(&mut self.tables, &self.game);
        let (table, moves) = (if sieve { &tables.outcomes } else { &tables.values }, &self.game.moves);
        let (searched, bytes_left) = (table.len(), recogniser.rules.world.budget.bytes_left());
        let room = (bytes_left / table.kernel.values.entry_size()).saturating_add(searched).min(MOST_HEAPS) as i64;
        let shortest_proof = if provable { moves.most_taken().max(moves.regular_from()) } else { i64::MAX };
        let reachable = if self.game.rising.is_empty() { moves.reachable(heap) } else { f64::MAX };
        let to_table = heap.min(shortest_proof).min(room) - searched as i64;
        if tables.stuck || reachable * HEAPS_PER_SEARCHED < to_table as f64 {
            return Ok(false);
        }
        if heap < room || (searched as i64).max(shortest_proof) < room / 4 && table.kernel.work() <= WORK_FOR_PERIOD {
            return Ok(true);
        }
        // A fault in the rules is worth more to the user than a refusal.
        let is_searchable = reachable * HEAPS_PER_SEARCHED < bytes_left as f64 || !self.rise(256, recogniser)?;
        if is_searchable { Ok(false) } else { Err(self.out_of_reach(heap, searched, recogniser.instance)) }
    }

    /// Whether the rules give ever more subtractions, each with a guard of its own. Compiled code is faster then.
    fn is_dense_and_irregular(&self) -> bool {
        let moves = &self.game.moves;
        !self.game.rising.is_empty() && moves.classes.len() > 256 && !self.subtracts() && moves.most_heaps() == 1
    }

    /// Extends the values until they prove a period, or `heaps` of them do not.
    pub fn seek_period(&mut self, heaps: i64, recogniser: Recogniser) -> Result<()> {
        let limit = usize::try_from(heaps).unwrap_or(usize::MAX);
        while self.tables().values.period.is_none() && self.tables().values.len() < limit {
            if self.tables().values.len() >= MOST_HEAPS {
                return Err(Error::limit("a table holds at most 2^31 heaps, so the answer is unknown"));
            }
            self.grow(heaps - 1, limit, false, recogniser)?;
        }
        match &mut self.tables {
            Some(tables) => tables.values.seek_period(&self.game.moves, &recogniser.rules.world.budget),
            None => Ok(()),
        }
    }

    fn tables(&mut self) -> &mut Tables {
        Tables::of(&mut self.tables, &self.game)
    }

    /// Adds one batch to a table, on the way to `heap`. False if the game is not understood that far.
    fn grow(&mut self, heap: i64, limit: usize, sieve: bool, recogniser: Recogniser) -> Result<bool> {
        let tables = Tables::of(&mut self.tables, &self.game);
        let table = if sieve { &tables.outcomes } else { &tables.values };
        let length = table.next_length(&self.game.moves, heap).min(limit).min(MOST_HEAPS);
        if !self.rise(length, recogniser)? {
            return Ok(false);
        }
        let (provable, budget) = (self.is_provable(), &recogniser.rules.world.budget);
        let tables = Tables::of(&mut self.tables, &self.game);
        if sieve && !tables.subtracts {
            return Ok(true);
        }
        let table = if sieve { &mut tables.outcomes } else { &mut tables.values };
        budget.set_task(&recogniser.instance.signature.name, table.len() as u64);
        table.kernel.extend(&self.game.moves, length, budget)?;
        if provable {
            table.seek_period_when_due(&self.game.moves, budget)?;
        }
        Ok(true)
    }

    /// Gets all the classes of the heaps below `length`.
    fn rise(&mut self, length: usize, recogniser: Recogniser) -> Result<bool> {
        let tables = Tables::of(&mut self.tables, &self.game);
        if self.game.rising.is_empty() || length <= tables.risen {
            return Ok(true);
        }
        let heaps = IntRange { first: tables.risen as i64, last: length as i64 - 1 };
        tables.stuck = tables.stuck || !recogniser.rise(&mut self.game, heaps)?;
        if !tables.stuck {
            (tables.risen, tables.subtracts) = (length, self.game.moves.is_subtraction());
        }
        Ok(!tables.stuck)
    }

    #[cold]
    fn out_of_reach(&self, heap: i64, searched: usize, instance: &Rc<Instance>) -> Error {
        let field = self.game.scale.field(heap);
        let part = Part { instance: instance.clone(), fields: smallvec::smallvec![Value::Int(field)] };
        let (why, more) = match self.is_provable() && searched > 0 {
            true => (
                format!("the first {searched} heaps prove no period"),
                "; `period` with an open range looks for longer",
            ),
            false => ("no theorem or period is at hand for these rules".to_owned(), ""),
        };
        Error::limit(format!(
            "{} is out of reach: a table that long does not fit in memory, and {why}",
            Brief(&part, 80)
        ))
        .with_hint(format!(
            "look at small heaps with `table`, let `guess` find a pattern, and state it as a `formula`{more}"
        ))
    }
}

impl Tables {
    fn of<'a>(tables: &'a mut Option<Box<Tables>>, game: &Recognised) -> &'a mut Tables {
        tables.get_or_insert_with(|| {
            let (values, outcomes) = (ValueTable::default(), ValueTable::for_outcomes());
            Box::new(Tables { values, outcomes, risen: 0, stuck: false, subtracts: game.moves.is_subtraction() })
        })
    }
}
