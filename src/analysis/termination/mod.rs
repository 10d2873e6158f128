//! Shows that play always ends, by finding what falls with each move.
//!
//! A part is measured by its sizes: its ints, and the lengths and totals of its collections. A rank is a sum of sizes
//! that no move raises. The moves that lower it, while it is bounded below, can be made only finitely often. They are
//! set aside, and the others need a rank of their own, which makes a lexicographic order. Each part that a move leaves
//! is held to this, so splits end too.

mod collections;
mod estimator;
mod facts;
#[cfg(test)]
mod tests;

use self::estimator::{Estimate, Estimator, Other};
use super::symbolic::Symbol;
use super::{Condition, Linear, Unknown};
use crate::ir::{Clause, GameId, Program};
use crate::value::{Instance, Value};

/// How many systems of inequalities may be looked at in all.
const MOST_STEPS: usize = 20_000;
const MOST_TRANSITIONS: usize = 256;
/// Of a part's sizes, only so many are tried alone and in pairs.
const MOST_SIZES: usize = 8;

/// A way from one part to another.
struct Transition {
    games: [GameId; 2],
    sizes: [Vec<Linear>; 2],
    /// It holds whenever the transition is made.
    condition: Condition,
    /// Or else a `same as`, which need not lower a rank.
    is_move: bool,
}

/// True only if there is no endless play from any position of this game with these `param`s. `globals` are the values
/// of the top-level `let`s. A rule may still fail, and a chain of `same as` is not held to end.
pub fn always_ends(program: &Program, globals: &[Value], instance: &Instance) -> bool {
    let Some(mut open) = transitions(program, globals, instance) else { return false };
    let mut steps = MOST_STEPS;
    loop {
        let edges: Vec<_> = open.iter().map(|transition| transition.games).collect();
        open.retain(|transition| leads_to(&edges, transition.games[1], transition.games[0]));
        let Some(first) = open.iter().find(|transition| transition.is_move) else { return true };
        let [game, _] = first.games;
        let (cycle, others): (Vec<_>, Vec<_>) = open.into_iter().partition(|transition| {
            leads_to(&edges, game, transition.games[0]) && leads_to(&edges, transition.games[0], game)
        });
        let sizes = cycle.iter().map(|transition| transition.sizes[0].len()).max().unwrap_or(0);
        // Where no rank serves, that may be for the sake of a transition that is never made.
        let lowers = ranks(sizes).iter().find_map(|rank| lowering(&cycle, rank, &mut steps)).unwrap_or_else(|| {
            cycle.iter().map(|transition| transition.condition.excludes(&true.into(), &mut steps)).collect()
        });
        if !lowers.contains(&true) {
            return false;
        }
        open = cycle.into_iter().zip(lowers).filter(|pair| !pair.1).map(|pair| pair.0).chain(others).collect();
    }
}

fn leads_to(edges: &[[GameId; 2]], from: GameId, to: GameId) -> bool {
    let (mut reached, mut next) = (vec![from], 0);
    while let Some(&game) = reached.get(next) {
        for edge in edges.iter().filter(|edge| edge[0] == game) {
            if !reached.contains(&edge[1]) {
                reached.push(edge[1]);
            }
        }
        next += 1;
    }
    reached.contains(&to)
}

/// The candidates, the likeliest first. `Unknown::Field` stands for a size.
fn ranks(sizes: usize) -> Vec<Linear> {
    let size = |index| Linear::from(Unknown::Field(index));
    let mut ranks = vec![(0..sizes).map(size).fold(Linear::default(), |sum, size| sum + size)];
    let sizes = sizes.min(MOST_SIZES);
    ranks.extend((0..sizes).filter(|_| sizes > 1).map(size));
    ranks.extend((0..sizes).flat_map(|a| (0..a).flat_map(move |b| [size(a) + size(b), size(a) - size(b)])));
    ranks.extend(ranks.clone().into_iter().map(Linear::negated));
    ranks
}

/// For each transition, whether it lowers the rank from above some bound. None if none does, or one may raise it.
fn lowering(transitions: &[Transition], rank: &Linear, steps: &mut usize) -> Option<Vec<bool>> {
    let at = |sizes: &[Linear]| {
        let term = |(index, size): (usize, &Linear)| size.times(rank.factor(Unknown::Field(index)));
        sizes.iter().enumerate().try_fold(Linear::default(), |sum, size| Some(sum + term(size)?))
    };
    let mut lowers = Vec::new();
    for Transition { sizes, condition, .. } in transitions {
        let (before, after) = (at(&sizes[0])?, at(&sizes[1])?);
        let mut never = |other: Condition| condition.excludes(&other, steps);
        let falls = before != after && never(after.at_least(&before));
        if !falls && before != after && !never(before.below(&after)) {
            return None;
        }
        lowers.push(falls && never(before.below(i64::MIN)));
    }
    lowers.contains(&true).then_some(lowers)
}

/// Those of every game that play can come to. None if a target is not understood.
fn transitions(program: &Program, globals: &[Value], instance: &Instance) -> Option<Vec<Transition>> {
    // The first game's `param`s are taken as known, until a move is seen to set one.
    let mut known: Vec<_> = instance.params.iter().map(Some).collect();
    'again: loop {
        let (mut games, mut next, mut transitions) = (vec![instance.game()], 0, Vec::new());
        while let Some(&id) = games.get(next) {
            next += 1;
            let game = program.game(id);
            let moves = game.rules.iter().map(|rule| (rule.clauses.clone(), &rule.target, true));
            let guard = |condition: &Option<_>| condition.iter().cloned().map(Clause::If).collect();
            let aliases = game.same_as.iter().map(|rule| (guard(&rule.condition), &rule.target, false));
            for (clauses, target, is_move) in moves.chain(aliases) {
                let known_of = |game: GameId| if game == instance.game() { &known[..] } else { &[] };
                let mut estimator = Estimator::new(program, globals, game, known_of(id));
                let goes_on = Condition::all(game.endings.iter().map(|rule| !estimator.condition(&rule.condition)));
                let (applies, before) = (estimator.clauses(&clauses) & goes_on, estimator.state.clone());
                for part in estimator.value(target).into_terms() {
                    let Symbol::Other(Other::Part(when, to, after)) = part else { return None };
                    let [old, new] =
                        [(id, &before), (to, &after)].map(|side| &side.1[program.game(side.0).fields.len()..]);
                    let is_set =
                        |&index: &usize| known[index].is_some() && !(to == id && new[index].is_surely(&old[index]));
                    if let Some(index) = (0..known_of(to).len()).find(is_set) {
                        known[index] = None;
                        continue 'again;
                    }
                    let sizes =
                        [(id, &before), (to, &after)].map(|(game, state)| sizes(&mut estimator, state, known_of(game)));
                    let condition =
                        Condition::all([applies.clone(), when].into_iter().chain(estimator.facts.all.clone()));
                    transitions.push(Transition { games: [id, to], sizes, condition, is_move });
                    games.extend(Some(to).filter(|to| !games.contains(to)));
                }
            }
            if transitions.len() > MOST_TRANSITIONS {
                return None;
            }
        }
        return Some(transitions);
    }
}

/// Of the fields, and of the `param`s that are not known.
fn sizes(estimator: &mut Estimator, state: &[Estimate], known: &[Option<&Value>]) -> Vec<Linear> {
    let is_known = std::iter::repeat_n(false, state.len() - known.len()).chain(known.iter().map(Option::is_some));
    state.iter().zip(is_known).filter(|value| !value.1).flat_map(|value| estimator.sizes(value.0)).collect()
}
