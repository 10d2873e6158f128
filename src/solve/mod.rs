//! Answers questions about positions. `space` holds the definitions; everything else is a faster way to the same
//! answer.

mod cycles;

mod deepening;

mod endless;

pub mod graph;

mod heaps;

mod misere;

mod moves;

mod multisets;

mod native;

mod outcome;

mod parts;

mod progress;

mod queries;

mod shortcuts;

mod smith;

mod space;

mod stats;

mod store;

#[cfg(test)]
mod tests;

mod upkeep;

use std::rc::Rc;

use rustc_hash::FxHashMap;

use multisets::Memo;
pub use smith::Smith;
use space::Space;
use upkeep::Upkeep;

use crate::eval::{Rules, World};
use crate::heaps::Heaps;
use crate::ir::{Ending, GameId, Reach};
use crate::native::{Native, Settings};
use crate::value::Outcome;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Fast,
    /// Fast, but `formula` and `same as` are ignored.
    NoClaims,
    /// The definition alone.
    Plain,
}

/// What an answer rests on. Of several, the greatest is named.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Basis {
    #[default]
    Search,
    Period,
    Theorem,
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
            Worth::Nimber(0) => Some(Outcome::P),
            Worth::Nimber(_) | Worth::WinsAtOnce => Some(Outcome::N),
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
    pub mode: Mode,
    /// What the answers rest on, since the caller last reset this.
    pub basis: Basis,
    /// Whether native code is ruled out.
    pub interprets: bool,
    /// How many iterations of a fold it would take to repay the last compilation of one.
    pub patience: u64,
    /// Kept only for `--stats`.
    ledger: Option<stats::Ledger>,
    known: Knowledge,
    reaches: Vec<Option<Rc<Reach>>>,
    termination: endless::Termination,
    upkeep: Upkeep,
}

/// Everything that is remembered between queries. It can be dropped at any time between two.
struct Knowledge {
    space: Space,
    /// By the rules as written, for `states`.
    written: Space,
    heaps: Heaps,
    /// By part.
    worths: Memo<parts::Progress>,
    /// By part, for those without a number.
    verdicts: Memo<(smith::Verdict, Basis)>,
    /// By part, for those on a cycle: a part that names the cycle, and the wave in which this one got its number.
    places: Memo<(u32, u32)>,
    races: FxHashMap<GameId, endless::Race>,
    forms: misere::Forms,
    /// By node, under normal play and under misère play.
    outcomes: [Memo<outcome::Progress>; 2],
    native: Native,
}

impl Knowledge {
    fn new(rules: &Rules, mode: Mode, stats: bool) -> Knowledge {
        Knowledge {
            space: Space::new(rules.clone(), mode == Mode::Fast),
            written: Space::new(rules.clone(), false),
            heaps: Heaps::default(),
            worths: Memo::default(),
            verdicts: Memo::default(),
            places: Memo::default(),
            races: FxHashMap::default(),
            forms: Default::default(),
            outcomes: Default::default(),
            native: Native::new(rules.clone(), Settings { same_as: mode == Mode::Fast, stats }),
        }
    }
}

impl Knowledge {
    fn into_native_code(mut self) -> Native {
        self.native.forget_answers();
        self.native
    }
}

impl Solver {
    pub fn new(world: Rc<World>, mode: Mode) -> Solver {
        let rules = Rules::new(world);
        let known = Knowledge::new(&rules, mode, false);
        Solver {
            rules,
            mode,
            basis: Basis::Search,
            interprets: false,
            patience: 0,
            ledger: None,
            known,
            reaches: Vec::new(),
            termination: Default::default(),
            upkeep: Upkeep::default(),
        }
    }

    /// Drops every remembered answer.
    pub fn forget(&mut self) {
        self.close_accounts();
        self.known = Knowledge::new(&self.rules, self.mode, self.ledger.is_some());
        self.reaches.clear();
        self.termination = Default::default();
    }

    pub fn reach(&mut self, game: GameId) -> Rc<Reach> {
        if self.reaches.len() <= game {
            self.reaches.resize(game + 1, None);
        }
        self.reaches[game].get_or_insert_with(|| Rc::new(Reach::of(&self.rules.world.program(), game))).clone()
    }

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
