//! Logic on automata: comparisons, connectives and "there is".

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::automaton::{Automaton, Builder, Edge, Label, Track};
use super::digits::Numeration;
use super::operations::{product, project};
use crate::budget::Budget;
use crate::error::Result;

pub type Set = Rc<Automaton>;

/// A larger constant is read from a track of its own, which takes a state for each digit and not for each unit.
const LARGEST_OFFSET: i128 = 40;

type Comparison = (Vec<i64>, i128, bool);

/// Makes sets in one numeration.
pub struct Sets<'a> {
    pub numeration: Numeration,
    pub budget: &'a Budget,
    truths: [Set; 2],
    next_track: Cell<Track>,
    /// On the tracks from 0.
    comparisons: RefCell<FxHashMap<Comparison, Set>>,
    numbers: RefCell<FxHashMap<usize, Set>>,
}

impl<'a> Sets<'a> {
    /// The tracks below this one are the caller's to number.
    pub const FIRST_FRESH_TRACK: Track = 1 << 16;

    pub fn new(numeration: Numeration, budget: &'a Budget) -> Sets<'a> {
        Sets {
            numeration,
            budget,
            truths: [0, 1].map(|label| Rc::new(Automaton::constant(numeration.radix(), label))),
            next_track: Cell::new(Sets::FIRST_FRESH_TRACK),
            comparisons: RefCell::default(),
            numbers: RefCell::default(),
        }
    }

    /// A track that comes after all those in use.
    pub fn fresh_track(&self) -> Track {
        self.next_track.replace(self.next_track.get() + 1)
    }

    pub fn truth(&self, holds: bool) -> Set {
        self.truths[usize::from(holds)].clone()
    }

    /// All tuples of numbers on these tracks, which are ascending.
    pub fn numbers(&self, tracks: &[Track]) -> Result<Set> {
        let first: Vec<Track> = (0..tracks.len()).collect();
        let known = self.numbers.borrow().get(&tracks.len()).cloned();
        let all = match known {
            Some(all) => all,
            None => self.all(first.iter().map(|&track| self.numeration.numbers(track, self.budget).map(Rc::new)))?,
        };
        self.numbers.borrow_mut().insert(tracks.len(), all.clone());
        Ok(Rc::new(all.renamed(&first, tracks)))
    }

    /// Gives the label 0 to the words that are not numbers.
    fn on_numbers(&self, automaton: Automaton) -> Result<Set> {
        if !self.numeration.has_rule() || automaton.is_empty() {
            return Ok(Rc::new(automaton));
        }
        let numbers = self.numbers(&automaton.tracks)?;
        product([&automaton, &numbers], true, |label, _| label, self.budget).map(Rc::new)
    }

    pub fn constant(&self, track: Track, number: i128) -> Result<Set> {
        self.numeration.constant(track, number, self.budget).map(Rc::new)
    }

    /// Where the sum of `offset` and the tracks' multiples is 0, or else at least 0. The tracks are ascending.
    pub(super) fn linear(&self, terms: &[(Track, i64)], offset: i128, equal: bool) -> Result<Set> {
        let (tracks, factors): (Vec<Track>, Vec<i64>) = terms.iter().copied().unzip();
        if offset < 0 && factors.iter().all(|&factor| factor < 0) {
            return Ok(self.truth(false));
        }
        if offset >= i128::from(equal) && factors.iter().all(|&factor| factor > 0) {
            return Ok(self.truth(!equal));
        }
        if terms.is_empty() {
            return Ok(self.truth(true));
        }
        let (first, key): (Vec<Track>, _) = ((0..terms.len()).collect(), (factors, offset, equal));
        let known = self.comparisons.borrow().get(&key).cloned();
        let mut terms: Vec<(Track, i64)> = key.0.iter().copied().enumerate().collect();
        let set = match known {
            Some(set) => set,
            None if offset.abs() <= LARGEST_OFFSET => {
                self.on_numbers(self.numeration.compare(&terms, offset as i64, equal, self.budget)?)?
            }
            None => {
                let track = terms.len();
                terms.push((track, offset.signum() as i64));
                let set = self.and(&self.linear(&terms, 0, equal)?, &self.constant(track, offset.abs())?)?;
                self.exists(&[track], &set)?
            }
        };
        self.comparisons.borrow_mut().insert(key, set.clone());
        Ok(Rc::new(set.renamed(&first, &tracks)))
    }

    /// An automaton from a table with a row for each state. A letter's number has a digit for each track, the first
    /// track's being the least significant. Whatever the table says, zeros lead from the start to itself.
    pub fn table(&self, tracks: &[Track], labels: &[Label], next: impl Fn(usize, usize) -> usize) -> Result<Set> {
        type Next<'a> = &'a dyn Fn(usize) -> usize;
        fn edge(builder: &mut Builder<usize>, tracks: &[Track], at: [usize; 3], next: Next) -> Result<Edge> {
            let [letter, weight, radix] = at;
            let Some((&track, rest)) = tracks.split_first() else { return Ok(builder.state(next(letter))) };
            builder.node(track as u32, |builder, digit| {
                edge(builder, rest, [letter + digit * weight, weight * radix, radix], next)
            })
        }
        let radix = self.numeration.radix();
        self.on_numbers(Builder::new(radix, self.budget).explore(tracks.to_vec(), 0, |builder, state| {
            let next = |letter| if (state, letter) == (0, 0) { 0 } else { next(state, letter) };
            Ok((labels[state], edge(builder, tracks, [0, 1, radix], &next)?))
        })?)
    }

    /// Labels with 0 where either does, and elsewhere with `label` of the two labels.
    pub fn meet(&self, a: &Set, b: &Set, label: impl Fn(Label, Label) -> Label) -> Result<Set> {
        product([a, b], true, label, self.budget).map(Rc::new)
    }

    /// Labels with `label` of the two labels.
    pub fn join(&self, a: &Set, b: &Set, label: impl Fn(Label, Label) -> Label) -> Result<Set> {
        let keeps_rule = a.tracks == b.tracks && label(0, 0) == 0;
        let joined = product([a, b], false, label, self.budget)?;
        if keeps_rule { Ok(Rc::new(joined)) } else { self.on_numbers(joined) }
    }

    pub fn map(&self, set: &Set, label: impl Fn(Label) -> Label) -> Result<Set> {
        let mapped = Automaton { labels: set.labels.iter().map(|&old| label(old)).collect(), ..(**set).clone() };
        let mapped = mapped.minimal(self.budget)?;
        if label(0) == 0 { Ok(Rc::new(mapped)) } else { self.on_numbers(mapped) }
    }

    /// Where the label is this one.
    pub fn labelled(&self, set: &Set, label: Label) -> Result<Set> {
        self.map(set, |own| (own == label).into())
    }

    /// The labels of `a` on the members of `b`, and 0 elsewhere.
    pub fn and(&self, a: &Set, b: &Set) -> Result<Set> {
        match () {
            _ if a.is_empty() || b.is_everything() => Ok(a.clone()),
            _ if b.is_empty() || a.is_everything() && b.labels.iter().all(|&label| label <= 1) => Ok(b.clone()),
            _ => self.meet(a, b, |label, _| label),
        }
    }

    /// The bitwise "or" of the labels.
    pub fn or(&self, a: &Set, b: &Set) -> Result<Set> {
        match () {
            _ if a.is_empty() => Ok(b.clone()),
            _ if b.is_empty() => Ok(a.clone()),
            _ => self.join(a, b, |a, b| a | b),
        }
    }

    pub fn not(&self, set: &Set) -> Result<Set> {
        if set.is_empty() { Ok(self.truth(true)) } else { self.labelled(set, 0) }
    }

    pub fn without(&self, a: &Set, b: &Set) -> Result<Set> {
        self.and(a, &self.not(b)?)
    }

    pub fn all(&self, sets: impl IntoIterator<Item = Result<Set>>) -> Result<Set> {
        let mut sets = sets.into_iter();
        let first = sets.next().unwrap_or(Ok(self.truth(true)))?;
        sets.try_fold(first, |all, set| self.meet(&all, &set?, |label, _| label))
    }

    pub fn any(&self, sets: impl IntoIterator<Item = Result<Set>>) -> Result<Set> {
        sets.into_iter().try_fold(self.truth(false), |any, set| self.or(&any, &set?))
    }

    /// Where some numbers on these tracks make a member. Of other labels it takes the bitwise "or".
    pub fn exists(&self, tracks: &[Track], set: &Set) -> Result<Set> {
        if !set.tracks.iter().any(|track| tracks.contains(track)) {
            return Ok(set.clone());
        }
        project(set, |track| tracks.contains(&track), self.budget).map(Rc::new)
    }

    /// As `exists`, for all tracks but these.
    pub fn onto(&self, tracks: &[Track], set: &Set) -> Result<Set> {
        let others: Vec<Track> = set.tracks.iter().copied().filter(|track| !tracks.contains(track)).collect();
        self.exists(&others, set)
    }
}
