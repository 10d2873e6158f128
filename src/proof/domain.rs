//! The positions that a proof is about. They hold all that play can reach, no rule fails in them, and play ends.

use std::rc::Rc;

use super::automata::{Numeration, Set, Sets, Term};
use super::model::{Model, Region};
use super::rank::Ranks;
use super::translate::{Binder, SymbolicPart};
use crate::error::{Error, ErrorKind, Result};
use crate::eval::Rules;
use crate::ir::{CompareOp, Ending};

/// How many moves are followed from the starts: before a guess at all that they reach, and if the guess fails.
const MOVES_FOLLOWED: [usize; 2] = [2, 40];

/// A larger bound is left out of a guess. It would make the pattern harder, and not easier.
const LARGEST_BOUND: i128 = 256;

pub struct Domain {
    pub numeration: Numeration,
    /// Its moves are only those from `positions`.
    pub model: Model,
    pub positions: Region,
    pub ranks: Ranks,
    /// The positions with no SG value, since the mover wins whatever else is on the table: by an ending, or by a move
    /// to a lost part.
    pub won: Region,
    /// The positions that are neither `won` nor ended.
    pub valued: Region,
}

impl Domain {
    /// Fails with the rules' own error if they meet one.
    pub fn new(sets: &Sets, rules: &Rules, mut model: Model, starts: Region) -> Result<Domain> {
        let mut reach = Reached { sets, rules, model: &model, all: starts.clone(), newest: starts };
        // Large bounds on the starts make each move dear, and the guess leaves them out anyway.
        let is_simple = reach.all.iter().all(|own| own.states() as i128 <= LARGEST_BOUND / 4);
        reach.follow(if is_simple { MOVES_FOLLOWED[0] } else { 0 })?;
        let guess = reach.widened()?;
        let (positions, ranks) = match settle(sets, &model, &guess)? {
            Ok(ranks) => (guess, ranks),
            Err(obstacle) if is_within(sets, &guess, &reach.all)? => return Err(obstacle),
            Err(obstacle) => {
                reach.follow(MOVES_FOLLOWED[1])?;
                let ranks = settle(sets, &model, &reach.all)?.map_err(|_| obstacle)?;
                (reach.all, ranks)
            }
        };
        for (behaviour, own) in model.behaviours.iter_mut().zip(&positions) {
            for set in behaviour.moves.iter_mut().map(|played| &mut played.allowed).chain(&mut behaviour.ended) {
                *set = sets.and(set, own)?;
            }
            behaviour.moves.retain(|played| !played.allowed.is_empty());
            behaviour.faults.clear();
        }
        let ended = |ending: Ending| model.region(|kind| Ok(model.behaviours[kind].ended[ending as usize].clone()));
        let (lost, mut won) = (ended(Ending::Lose)?, ended(Ending::Win)?);
        for (kind, played) in model.moves() {
            for target in &played.targets {
                won[kind] = sets.or(&won[kind], &played.any(sets, &model.at_target(&lost, target))?)?;
            }
        }
        let valued = model.region(|kind| {
            let decided = model.behaviours[kind].ended.iter().chain([&won[kind]]).cloned().map(Ok);
            sets.without(&positions[kind], &sets.any(decided)?)
        })?;
        Ok(Domain { numeration: sets.numeration, model, positions, ranks, won, valued })
    }

    pub fn splits(&self) -> bool {
        self.model.moves().any(|(_, played)| played.targets.len() > 1)
    }

    pub fn has_draws(&self) -> bool {
        self.model.behaviours.iter().any(|behaviour| !behaviour.ended[Ending::Draw as usize].is_empty())
    }

    /// The position's kind, if the domain holds the position everywhere within a set.
    pub fn kind_of(&self, sets: &Sets, position: &[SymbolicPart], within: &Set) -> Result<Option<usize>> {
        let kind = self.model.kind_of(position).filter(|_| self.numeration == sets.numeration);
        let Some(kind) = kind else { return Ok(None) };
        let held = self.model.kinds[kind].at(sets, &self.positions[kind], position)?;
        Ok(sets.without(within, &held)?.is_empty().then_some(kind))
    }
}

/// The ranks, if a proof can be about this region; or else what stands in the way. Nothing about how the region was
/// found is trusted, but that it holds the starts.
fn settle(sets: &Sets, model: &Model, region: &Region) -> Result<Result<Ranks>> {
    for (behaviour, own) in model.behaviours.iter().zip(region) {
        for (fault, ..) in &behaviour.faults {
            if !sets.and(&fault.set, own)?.is_empty() {
                return Ok(Err(fault.obstacle()));
            }
        }
    }
    for kind in 0..region.len() {
        if leads_outside(sets, model, region, kind, &region[kind])? {
            return Ok(Err(Error::limit("the positions that play can reach have no pattern that was found")));
        }
    }
    Ok(Ranks::find(sets, model, region)?.ok_or_else(|| {
        Error::limit("play may not end: nothing was found that falls with every move")
            .with_hint("a game with cycles has no proof, but `outcome` and `table` still label its positions")
    }))
}

/// Whether some move from the region leaves a position of this kind that is not in the set.
fn leads_outside(sets: &Sets, model: &Model, region: &Region, kind: usize, set: &Set) -> Result<bool> {
    let outside = vec![sets.not(set)?; region.len()];
    for (from, played) in model.moves().filter(|_| !outside[kind].is_empty()) {
        for target in played.targets.iter().filter(|target| target.kind == kind) {
            let leaving = sets.and(&model.at_target(&outside, target), &played.allowed)?;
            if !sets.and(&leaving, &region[from])?.is_empty() {
                return Ok(true);
            }
        }
    }
    Ok(false)
}

fn is_within(sets: &Sets, inner: &Region, outer: &Region) -> Result<bool> {
    inner.iter().zip(outer).try_fold(true, |all, (inner, outer)| Ok(all && sets.without(inner, outer)?.is_empty()))
}

/// Positions that play really reaches.
struct Reached<'a> {
    sets: &'a Sets<'a>,
    rules: &'a Rules,
    model: &'a Model,
    all: Region,
    /// Those whose moves have not been followed.
    newest: Region,
}

impl Reached<'_> {
    /// Follows up to so many more moves.
    fn follow(&mut self, moves: usize) -> Result<()> {
        let (sets, model) = (self.sets, self.model);
        let ended = model.region(|kind| sets.any(model.behaviours[kind].ended.iter().cloned().map(Ok)))?;
        self.check_newest()?;
        for _ in 0..moves {
            let unseen = model.region(|kind| sets.without(&model.kinds[kind].layout.tuples(sets)?, &self.all[kind]))?;
            let mut next = vec![sets.truth(false); unseen.len()];
            for (from, played) in model.moves() {
                for target in played.targets.iter().filter(|target| !unseen[target.kind].is_empty()) {
                    // An ending in another part stops play in this one.
                    let others = played.targets.iter().filter(|other| *other != target);
                    let is_stopped = sets.any(others.map(|other| Ok(model.at_target(&ended, other))))?;
                    let made = sets.without(&sets.and(&self.newest[from], &played.allowed)?, &is_stopped)?;
                    let left = sets.onto(&target.tracks, &made)?;
                    let left = Rc::new(left.renamed(&target.tracks, &model.kinds[target.kind].layout.tracks));
                    next[target.kind] = sets.or(&next[target.kind], &sets.and(&left, &unseen[target.kind])?)?;
                }
            }
            self.all = model.region(|kind| sets.or(&self.all[kind], &next[kind]))?;
            self.newest = next;
            self.check_newest()?;
        }
        Ok(())
    }

    /// Fails if a rule has a fault in one of the newest positions. The interpreter words the error.
    fn check_newest(&self) -> Result<()> {
        let (sets, rules) = (self.sets, self.rules);
        for ((kind, behaviour), newest) in self.model.kinds.iter().zip(&self.model.behaviours).zip(&self.newest) {
            for (fault, part, rule) in &behaviour.faults {
                let (met, tracks) = (sets.and(&fault.set, newest)?, Binder::tracks(&fault.binders));
                let Some(point) = sets.first_member(&[kind.layout.tracks.clone(), tracks].concat(), &met)? else {
                    continue;
                };
                let run = || {
                    let part = &kind.parts(rules, &point)?[*part];
                    match rule {
                        Some(rule) => {
                            rules.try_move(part, *rule, &Binder::values(&fault.binders, sets, rules, &point)?)
                        }
                        None => rules.ending(part).map(drop),
                    }
                };
                return Err(match fault.construct.is_none().then(run) {
                    Some(Err(error)) if error.kind() != ErrorKind::Limit && !error.is_overflow() => error,
                    _ => fault.obstacle(),
                });
            }
        }
        Ok(())
    }

    /// A simple region that holds these positions and that no move leaves: the conjunction of those simple facts about
    /// them that the moves keep true.
    fn widened(&self) -> Result<Region> {
        let (sets, model) = (self.sets, self.model);
        let mut facts = (0..self.all.len()).map(|kind| self.facts(kind)).collect::<Result<Vec<_>>>()?;
        loop {
            let region = model.region(|kind| {
                sets.all([model.kinds[kind].layout.tuples(sets)].into_iter().chain(facts[kind].iter().cloned().map(Ok)))
            })?;
            let mut is_closed = true;
            for (kind, own) in facts.iter_mut().enumerate() {
                for fact in std::mem::take(own) {
                    let is_kept = !leads_outside(sets, model, &region, kind, &fact)?;
                    own.extend(is_kept.then_some(fact));
                    is_closed &= is_kept;
                }
            }
            if is_closed {
                return Ok(region);
            }
        }
    }

    fn facts(&self, kind: usize) -> Result<Vec<Set>> {
        let (sets, layout, reached) = (self.sets, &self.model.kinds[kind].layout, &self.all[kind]);
        if sets.without(&layout.tuples(sets)?, reached)?.is_empty() {
            return Ok(Vec::new());
        }
        let numbers = layout.read(sets, &layout.tracks)?;
        let total = numbers.iter().try_fold(sets.number(0), |total, number| sets.add(&total, number))?;
        let at_most = |a: &Term, b: &Term| sets.compare(a, CompareOp::LessEqual, b);
        let mut facts = vec![sets.truth(false)];
        for number in numbers.iter().chain([&total]) {
            for term in [number.clone(), sets.scale(number, -1)?] {
                if let Some(bound @ ..=LARGEST_BOUND) = sets.upper_bound(&term, reached)? {
                    facts.push(at_most(&term, &sets.number(bound))?);
                }
            }
            facts.push(at_most(&sets.number(1), number)?);
        }
        for (a, b) in numbers.iter().flat_map(|a| numbers.iter().map(move |b| (a, b))) {
            facts.push(at_most(a, b)?);
        }
        for (fault, ..) in &self.model.behaviours[kind].faults {
            facts.push(sets.not(&sets.onto(&layout.tracks, &fault.set)?)?);
        }
        let mut true_facts = Vec::new();
        for fact in facts.into_iter().filter(|fact| !fact.is_everything()) {
            true_facts.extend(sets.without(reached, &fact)?.is_empty().then_some(fact));
        }
        Ok(true_facts)
    }
}
