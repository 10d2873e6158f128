//! Counts and times the work, for `--stats`.

use std::time::Duration;

use web_time::Instant;

use indexmap::IndexMap;

use super::{Knowledge, Mode, Solver};
use crate::allocator::bytes_in_use;
use crate::budget::size_text;
use crate::error::{Error, ErrorKind};
use crate::ir::GameId;
use crate::native::Work;

/// The cost of the queries about one game.
#[derive(Default)]
struct Cost {
    queries: u64,
    time: Duration,
    bytes: isize,
}

#[derive(Default)]
pub(super) struct Ledger {
    costs: IndexMap<GameId, Cost>,
    /// By the general search, and by methods whose tables have been dropped.
    work: Vec<Work>,
}

fn add(total: &mut Vec<Work>, work: Work) {
    match total.iter_mut().find(|old| (old.game, &old.method) == (work.game, &work.method)) {
        Some(old) => (old.states, old.moves) = (old.states + work.states, old.moves.saturating_add(work.moves)),
        None => total.push(work),
    }
}

impl Knowledge {
    fn searched(&self) -> (u64, u64) {
        let states = [&self.space, &self.written].map(|space| space.store.len().max(space.nodes.len()) as u64);
        (states[0] + states[1], self.space.store.moves + self.written.store.moves)
    }

    fn work(&self) -> impl Iterator<Item = Work> {
        let heaps = self.heaps.summaries().into_iter().map(|summary| {
            let period = if summary.is_periodic { ", proved period" } else { "" };
            Work {
                game: summary.game,
                method: format!("{}{period}", summary.method),
                states: summary.heaps,
                moves: summary.moves,
            }
        });
        let deepening = self.races.iter().filter(|(_, race)| race.has_won()).map(|(&game, race)| {
            let space = &race.deepening.space;
            Work {
                game,
                method: "search, deepening".to_owned(),
                states: space.nodes.len() as u64,
                moves: space.store.moves,
            }
        });
        heaps.chain(self.native.work()).chain(deepening)
    }
}

impl Solver {
    pub fn keep_stats(&mut self) {
        self.ledger = Some(Ledger::default());
        self.forget();
    }

    /// Runs a query about `game`, which counts if it gives an answer or an error.
    #[inline(never)]
    pub(super) fn measured<T>(
        &mut self,
        game: GameId,
        counts: impl Fn(&T) -> bool,
        query: impl FnOnce(&mut Solver) -> T,
    ) -> T {
        if self.ledger.is_none() {
            return query(self);
        }
        let (started, bytes, before) = (Instant::now(), bytes_in_use(), self.known.searched());
        let result = query(self);
        let (after, ledger) = (self.known.searched(), self.ledger.get_or_insert_default());
        let cost = ledger.costs.entry(game).or_default();
        cost.queries += u64::from(counts(&result));
        cost.time += started.elapsed();
        cost.bytes += bytes_in_use().wrapping_sub(bytes) as isize;
        if after.1 > before.1 {
            let method = if self.mode == Mode::Plain { "the whole state graph" } else { "search, interpreted" };
            let (states, moves) = (after.0.saturating_sub(before.0), after.1 - before.1);
            add(&mut ledger.work, Work { game, method: method.to_owned(), states, moves });
        }
        result
    }

    /// Call before what is known is dropped.
    pub(super) fn close_accounts(&mut self) {
        if let Some(ledger) = &mut self.ledger {
            self.known.work().for_each(|work| add(&mut ledger.work, work));
        }
    }

    /// A note on each game that has been asked about since the last call. The work is the whole session's.
    pub fn take_stats(&mut self) -> Vec<Error> {
        let Some(ledger) = &mut self.ledger else { return Vec::new() };
        let mut total = Vec::new();
        let kept = ledger.work.iter().map(|work| Work { method: work.method.clone(), ..*work });
        kept.chain(self.known.work()).for_each(|work| add(&mut total, work));
        let (costs, program) = (std::mem::take(&mut ledger.costs), self.rules.world.program());
        let name = |game: GameId| &program.game(game).signature.name;
        let mut notes = Vec::new();
        for (game, Cost { queries, time, bytes }) in costs {
            let (seconds, memory) = (time.as_secs_f64(), size_text(bytes.max(0) as usize));
            let plural = if queries == 1 { "query" } else { "queries" };
            let mut note = Error::of_kind(
                ErrorKind::Note,
                format!("{}: {queries} {plural}, {seconds:.3} s, {memory}", name(game)),
            );
            let reach = self.reach(game);
            for work in total.iter().filter(|work| reach.games.contains(&work.game)) {
                let owner = if work.game == game { String::new() } else { format!("{}: ", name(work.game)) };
                let Work { method, states, moves, .. } = work;
                let counts = if *states > 0 { format!(": {states} states, {moves} moves") } else { String::new() };
                note = note.with_note(format!("{owner}{method}{counts}"));
            }
            if note.0.notes.is_empty() {
                note = note.with_note("no search: a formula, a theorem or an ending answered");
            }
            notes.push(note);
        }
        notes
    }
}
