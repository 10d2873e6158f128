//! Guesses an automaton from its labels at small points, and mends it at each point where it is wrong. This is Kearns
//! and Vazirani's method, with Rivest and Schapire's use of a counterexample. No proof trusts it.

use fastrand::Rng;

use super::automata::{Label, Numeration, Point, Set, Sets, Track};
use crate::error::{Error, Result};

const MOST_LETTERS: usize = 1 << 12;

/// A digit for each track, the first track's being the least significant.
type Letter = u32;

/// Gives the true label at a point.
pub type Teacher<'a> = &'a mut dyn FnMut(&Point) -> Result<Label>;

/// Sorts words into states.
enum Tree {
    State(usize),
    /// By the label of the word with this suffix.
    Test(Vec<Letter>, Vec<(Label, usize)>),
}

struct State {
    /// A word that leads to it.
    word: Vec<Letter>,
    label: Label,
    leaf: usize,
}

pub struct Learner {
    numeration: Numeration,
    tracks: Vec<Track>,
    letters: usize,
    tree: Vec<Tree>,
    states: Vec<State>,
    /// By state, then by letter.
    next: Vec<usize>,
}

impl Learner {
    pub fn new(sets: &Sets, tracks: Vec<Track>, teacher: Teacher) -> Result<Learner> {
        let (numeration, letters) = (sets.numeration, sets.numeration.radix().saturating_pow(tracks.len() as u32));
        if letters > MOST_LETTERS {
            return Err(Error::limit("a position has too many numbers for a pattern to be guessed")
                .with_hint("state it as a `formula`, and `prove` will check it"));
        }
        let tree = vec![Tree::Test(Vec::new(), Vec::new())];
        let mut learner = Learner { numeration, tracks, letters, tree, states: Vec::new(), next: Vec::new() };
        learner.sift(&[], 0, teacher)?;
        learner.complete(teacher)?;
        Ok(learner)
    }

    pub fn states(&self) -> usize {
        self.states.len()
    }

    pub fn automaton(&self, sets: &Sets) -> Result<Set> {
        let labels: Vec<Label> = self.states.iter().map(|state| state.label).collect();
        sets.table(&self.tracks, &labels, |state, letter| self.next[state * self.letters + letter])
    }

    /// None for digits that are no number's.
    fn point(&self, word: &[Letter]) -> Option<Point> {
        let radix = self.numeration.radix() as Letter;
        let number = |index| word.iter().rev().map(move |letter| (letter / radix.pow(index) % radix) as u8);
        self.tracks
            .iter()
            .zip(0..)
            .map(|(&track, index)| Some((track, self.numeration.number(number(index))?)))
            .collect()
    }

    fn word(&self, point: &Point) -> Vec<Letter> {
        let (radix, mut word) = (self.numeration.radix() as Letter, Vec::new());
        for (track, index) in self.tracks.iter().zip(0..) {
            let digits = self.numeration.digits(point.iter().find(|own| own.0 == *track).map_or(0, |own| own.1));
            word.resize(word.len().max(digits.len()), 0);
            word.iter_mut().zip(digits).for_each(|(letter, digit)| *letter += Letter::from(digit) * radix.pow(index));
        }
        word.reverse();
        word
    }

    fn truth(&self, pieces: &[&[Letter]], teacher: Teacher) -> Result<Label> {
        self.point(&pieces.concat()).map_or(Ok(0), |point| teacher(&point))
    }

    /// The word's state, from a place in the tree that it is known to reach. It is new if no state fits.
    fn sift(&mut self, word: &[Letter], mut place: usize, teacher: Teacher) -> Result<usize> {
        loop {
            let (suffix, branches) = match &self.tree[place] {
                Tree::State(state) => return Ok(*state),
                Tree::Test(suffix, branches) => (suffix, branches),
            };
            let label = self.truth(&[word, suffix], teacher)?;
            place = match branches.iter().find(|branch| branch.0 == label) {
                Some(branch) => branch.1,
                None => {
                    self.states.push(State { word: word.to_vec(), label: self.truth(&[word], teacher)?, leaf: 0 });
                    self.add_leaf(place, label, self.states.len() - 1)
                }
            };
        }
    }

    fn add_leaf(&mut self, test: usize, label: Label, state: usize) -> usize {
        let leaf = self.tree.len();
        self.tree.push(Tree::State(state));
        self.states[state].leaf = leaf;
        if let Tree::Test(_, branches) = &mut self.tree[test] {
            branches.push((label, leaf));
        }
        leaf
    }

    /// Where a transition leads, from a place in the tree that it is known to reach.
    fn sift_transition(&mut self, index: usize, place: usize, teacher: Teacher) -> Result<usize> {
        let word = [&self.states[index / self.letters].word[..], &[(index % self.letters) as Letter]].concat();
        self.sift(&word, place, teacher)
    }

    /// Gives the new states their transitions.
    fn complete(&mut self, teacher: Teacher) -> Result<()> {
        while self.next.len() / self.letters < self.states.len() {
            let state = self.sift_transition(self.next.len(), 0, teacher)?;
            self.next.push(state);
        }
        Ok(())
    }

    /// Adds states until the label at this point is right. Says whether it was wrong.
    pub fn correct(&mut self, point: &Point, teacher: Teacher) -> Result<bool> {
        let (word, states) = (self.word(point), self.states.len());
        let truth = self.truth(&[&word], teacher)?;
        loop {
            let mut path = vec![0];
            word.iter().for_each(|&letter| path.push(self.next[path[path.len() - 1] * self.letters + letter as usize]));
            let guess = self.states[path[word.len()]].label;
            if guess == truth {
                return Ok(self.states.len() > states);
            }
            // Put each state's own word in place of the prefix that leads to it. The last prefix for which that gives
            // another label shows a wrong transition, with the shortest suffix.
            let mut cut = word.len() - 1;
            while self.truth(&[&self.states[path[cut]].word, &word[cut..]], teacher)? == guess {
                cut -= 1;
            }
            let (old, leaf) = (path[cut + 1], self.states[path[cut + 1]].leaf);
            self.tree[leaf] = Tree::Test(word[cut + 1..].to_vec(), Vec::new());
            self.add_leaf(leaf, guess, old);
            for index in 0..self.next.len() {
                if self.next[index] == old {
                    self.next[index] = self.sift_transition(index, leaf, teacher)?;
                }
            }
            self.complete(teacher)?;
        }
    }

    /// A point near some state's word: that word, followed by up to `digits` random letters.
    pub fn random_point(&self, digits: usize, rng: &mut Rng) -> Option<Point> {
        let mut point =
            self.point(&[&self.states[rng.usize(..self.states.len())].word[..], &vec![0; digits]].concat())?;
        // A number is often small where the others are not.
        for (_, number) in &mut point {
            let limit = self.numeration.weights()[rng.usize(..=digits).max(rng.usize(..=digits))];
            *number += rng.i128(0..limit);
        }
        Some(point)
    }

    /// The length of the longest suffix that tells two states apart.
    pub fn depth(&self) -> usize {
        self.tree.iter().map(|node| if let Tree::Test(suffix, _) = node { suffix.len() } else { 0 }).max().unwrap_or(0)
    }
}
