//! Answers questions about positions. `space` holds the definitions, and `methods` the faster ways to the same answers,
//! with the order in which they are tried.

mod deepening;
mod eviction;
pub mod graph;
mod limits;
mod method;
mod methods;
mod misere;
mod moves;
mod multisets;
mod progress;
mod queries;
mod quick;
mod scores;
mod search;
mod smith;
mod space;
mod stats;
mod store;
#[cfg(test)]
mod tests;
mod trees;

use std::rc::Rc;

use rustc_hash::FxHashMap;

use self::method::States;
use self::methods::endless::{Race, Termination};
use self::methods::sieve::Sieves;
pub use self::misere::{PartialQuotient, Presentation, QUOTIENT_STEPS};
pub use self::smith::Smith;
use self::space::Space;
use crate::analysis::Reach;
use crate::analysis::shape::euclid::Euclid;
use crate::error::Error;
use crate::eval::Rules;
use crate::heaps::Heaps;
use crate::ir::{Ending, GameId};
use crate::native::Native;
use crate::source::Span;
use crate::value::Outcome;

/// What an answer rests on. Of several, the greatest is named.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Basis {
    #[default]
    Search,
    Period,
    Theorem,
    Proof,
    Formula,
}

/// What a part or a sum is worth under normal play.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Worth {
    Nimber(i64),
    Ended(Ending),
    /// It has a move to a position with a lost part.
    WinsAtOnce,
    /// The moves that are kept can reach a `draw if`.
    ReachesDraw,
    /// The moves that are kept can reach a cycle, and no number is known. Of a whole position, this means ∞.
    Cyclic,
}

impl Worth {
    pub fn nimber(&self) -> Option<i64> {
        if let Worth::Nimber(value) = self { Some(*value) } else { None }
    }

    /// Whether the player to move wins whatever else is on the table, so that a move to here is left out.
    pub fn is_won(&self) -> bool {
        matches!(self, Worth::Ended(Ending::Win) | Worth::WinsAtOnce)
    }

    pub fn outcome(&self) -> Option<Outcome> {
        match self {
            Worth::Nimber(value) => Some(graph::outcome_of_value(*value)),
            Worth::WinsAtOnce => Some(Outcome::N),
            Worth::Ended(ending) => Some(space::outcome_of(*ending)),
            Worth::ReachesDraw | Worth::Cyclic => None,
        }
    }

    pub fn plus(self, other: Worth) -> Worth {
        use Worth::*;
        match (self, other) {
            (Nimber(a), Nimber(b)) => Nimber(a ^ b),
            (Ended(a), Ended(b)) => Ended(a.max(b)),
            (Ended(ending), _) | (_, Ended(ending)) => Ended(ending),
            (WinsAtOnce, _) | (_, WinsAtOnce) => WinsAtOnce,
            (ReachesDraw, _) | (_, ReachesDraw) => ReachesDraw,
            (Cyclic, _) | (_, Cyclic) => Cyclic,
        }
    }
}

pub struct Solver {
    pub rules: Rules,
    /// Whether the definition is the only method. The planner sees to that, so no method asks.
    pub is_plain: bool,
    /// What the answers rest on, since the caller last reset this.
    pub basis: Basis,
    /// Whether native code is ruled out.
    pub interprets: bool,
    /// How many iterations of a fold it would take to repay the last compilation of one.
    pub compile_threshold: u64,
    stats: Option<stats::Stats>,
    cache: Cache,
    reaches: Vec<Option<Rc<Reach>>>,
    termination: Termination,
    proofs: methods::proofs::State,
    eviction: eviction::Eviction,
    /// Whether a query is running.
    is_busy: bool,
    endings_noted: Vec<Span>,
    notes: Vec<Error>,
}

/// Everything that is remembered between queries. It can be dropped at any time between two.
struct Cache {
    space: Space,
    /// By the rules as written, for `states` and `score`.
    written: Space,
    /// These belong to methods, and `quick` reads them too.
    heaps: Heaps,
    euclids: FxHashMap<GameId, Option<Euclid>>,
    sieves: Sieves,
    native: Native,
    races: FxHashMap<GameId, Race>,
    states: States,
}

impl Cache {
    fn new(rules: &Rules, stats: bool) -> Cache {
        Cache {
            space: Space::new(rules.clone()),
            written: Space::new(rules.without_claims()),
            heaps: Heaps::default(),
            euclids: FxHashMap::default(),
            sieves: Sieves::default(),
            native: Native::new(rules.clone(), stats),
            races: FxHashMap::default(),
            states: States::default(),
        }
    }
}

impl Solver {
    pub fn new(rules: Rules) -> Solver {
        Solver {
            cache: Cache::new(&rules, false),
            rules,
            is_plain: false,
            basis: Basis::Search,
            interprets: false,
            compile_threshold: 0,
            stats: None,
            reaches: Vec::new(),
            termination: Default::default(),
            proofs: Default::default(),
            eviction: Default::default(),
            is_busy: false,
            endings_noted: Vec::new(),
            notes: Vec::new(),
        }
    }

    pub fn plain(rules: Rules) -> Solver {
        Solver { is_plain: true, interprets: true, ..Solver::new(rules.without_claims()) }
    }

    /// Another with the same methods, which remembers nothing yet and ignores `formula` and `same as`.
    pub fn without_claims(&self) -> Solver {
        Solver { is_plain: self.is_plain, interprets: self.interprets, ..Solver::new(self.rules.without_claims()) }
    }

    /// Drops every remembered answer.
    pub fn forget(&mut self) {
        self.take_cache();
        self.rules.world.forget_results();
        self.reaches.clear();
        self.termination = Default::default();
        self.proofs = Default::default();
    }

    fn take_cache(&mut self) -> Cache {
        self.save_work();
        std::mem::replace(&mut self.cache, Cache::new(&self.rules, self.stats.is_some()))
    }

    pub fn reach(&mut self, game: GameId) -> Rc<Reach> {
        if self.reaches.len() <= game {
            self.reaches.resize(game + 1, None);
        }
        self.reaches[game].get_or_insert_with(|| Rc::new(Reach::of(&self.rules.world.program(), game))).clone()
    }

    #[inline]
    fn rest_on(&mut self, basis: Basis) {
        self.basis = self.basis.max(basis);
    }

    /// Runs `body`, and gives what it alone rests on.
    fn with_basis<T>(&mut self, body: impl FnOnce(&mut Solver) -> T) -> (T, Basis) {
        let outer = std::mem::take(&mut self.basis);
        let result = body(self);
        let inner = self.basis;
        self.rest_on(outer);
        (result, inner)
    }
}
