//! Minimal deterministic automata. A state's transitions are a decision diagram that tests one track's digit at each
//! node, so that ten tracks do not cost a thousand letters.

use std::hash::Hash;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::budget::Budget;
use crate::error::Result;

pub type Track = usize;

/// What a state says of the numbers read so far. A set has 1 for its members and 0 for the rest.
pub type Label = u64;

pub(super) const MOST_DIGITS: usize = 3;

/// What a visit to a node costs, in the budget's steps.
pub(super) const STEPS_PER_NODE: u64 = 16;

/// Leads to a state, or to a node that tests another digit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Edge {
    State(u32),
    Node(u32),
}

/// Its children test only later tracks, and come before it in the list of nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Node {
    pub track: u32,
    pub children: [Edge; MOST_DIGITS],
}

/// State 0 is the start, and a letter of zeros leads back to it.
#[derive(Clone, Debug)]
pub struct Automaton {
    pub(super) radix: usize,
    /// Ascending. The label is 0 where one of these tracks holds digits that are no number's.
    pub(super) tracks: Vec<Track>,
    pub(super) labels: Vec<Label>,
    pub(super) transitions: Vec<Edge>,
    pub(super) nodes: Vec<Node>,
}

impl Automaton {
    pub(super) fn constant(radix: usize, label: Label) -> Automaton {
        let transitions = vec![Edge::State(0)];
        Automaton { radix, tracks: Vec::new(), labels: vec![label], transitions, nodes: Vec::new() }
    }

    pub fn states(&self) -> usize {
        self.labels.len()
    }

    pub fn tracks(&self) -> &[Track] {
        &self.tracks
    }

    pub fn labels(&self) -> &[Label] {
        &self.labels
    }

    pub fn is_empty(&self) -> bool {
        self.labels == [0]
    }

    /// Whether it is plainly the set of everything. In digits that have rules, such a set may not look it.
    pub fn is_everything(&self) -> bool {
        self.labels == [1]
    }

    /// The state after a letter, which gives the digit of each track.
    pub fn next(&self, state: usize, digit: impl Fn(Track) -> u8) -> usize {
        let mut edge = self.transitions[state];
        loop {
            match edge {
                Edge::State(next) => return next as usize,
                Edge::Node(index) => {
                    let node = &self.nodes[index as usize];
                    edge = node.children[usize::from(digit(node.track as Track))];
                }
            }
        }
    }

    /// The edge to the state from which every word has this label.
    pub(super) fn sink(&self, label: Label) -> Option<Edge> {
        let sinks = (0..self.states()).filter(|&state| self.labels[state] == label);
        sinks
            .map(|state| (state, Edge::State(state as u32)))
            .find(|&(at, edge)| self.transitions[at] == edge)
            .map(|s| s.1)
    }

    /// The state from which every word has the label 0.
    pub fn dead_state(&self) -> Option<usize> {
        if let Some(Edge::State(state)) = self.sink(0) { Some(state as usize) } else { None }
    }

    /// The track that the edge tests next.
    pub(super) fn track_at(&self, edge: Edge) -> u32 {
        if let Edge::Node(index) = edge { self.nodes[index as usize].track } else { u32::MAX }
    }

    /// Where the edge leads once `track`, which must not come after its own, has shown `digit`.
    pub(super) fn follow(&self, edge: Edge, track: u32, digit: usize) -> Edge {
        match edge {
            Edge::Node(index) if self.track_at(edge) == track => self.nodes[index as usize].children[digit],
            _ => edge,
        }
    }

    /// The same automaton on other tracks, which must be in the same order.
    pub fn renamed(&self, from: &[Track], to: &[Track]) -> Automaton {
        let rename = |track| from.iter().position(|&old| old == track).map_or(track, |index| to[index]);
        let mut renamed =
            Automaton { tracks: self.tracks.iter().map(|&track| rename(track)).collect(), ..self.clone() };
        assert!(renamed.tracks.is_sorted_by(|a, b| a < b), "a diagram tests its tracks in order");
        renamed.nodes.iter_mut().for_each(|node| node.track = rename(node.track as Track) as u32);
        renamed
    }

    /// For each state, the fewest letters that lead to the label 0, and to another label.
    fn distances(&self, budget: &Budget) -> Result<Vec<[u32; 2]>> {
        let at_once = |&label: &Label| if label == 0 { [0, u32::MAX] } else { [u32::MAX, 0] };
        let (mut states, mut nodes): (Vec<[u32; 2]>, _) = (self.labels.iter().map(at_once).collect(), Vec::new());
        let least = |a: [u32; 2], b: [u32; 2]| [a[0].min(b[0]), a[1].min(b[1])];
        let after = |edge, states: &[[u32; 2]], nodes: &[[u32; 2]]| match edge {
            Edge::State(state) => states[state as usize],
            Edge::Node(index) => nodes[index as usize],
        };
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            budget.spend((self.nodes.len() + self.states()) as u64 / 2)?;
            nodes.clear();
            for node in &self.nodes {
                let [a, b, c] = node.children.map(|child| after(child, &states, &nodes));
                nodes.push(least(a, least(b, c)));
            }
            for (state, &edge) in self.transitions.iter().enumerate() {
                let new = least(states[state], after(edge, &states, &nodes).map(|rest| rest.saturating_add(1)));
                has_changed |= std::mem::replace(&mut states[state], new) != new;
            }
        }
        Ok(states)
    }

    /// Moore's method: states stay together while their labels agree, and their letters lead to the same classes.
    pub(super) fn minimal(self, budget: &Budget) -> Result<Automaton> {
        if self.labels.iter().all(|&label| label == self.labels[0]) {
            return Ok(Automaton { tracks: self.tracks, ..Automaton::constant(self.radix, self.labels[0]) });
        }
        // A large constant makes a chain of states, which would otherwise take a round for each of its digits.
        let mut kinds = IndexSet::<_, FxBuildHasher>::default();
        let keys = self.labels.iter().zip(self.distances(budget)?);
        let mut classes: Vec<u32> = keys.map(|key| kinds.insert_full(key).0 as u32).collect();
        let mut count = kinds.len();
        let mut diagrams = Builder::<(u32, Edge)>::new(self.radix, budget);
        let mut mapped = Vec::with_capacity(self.nodes.len());
        loop {
            let map = |edge, mapped: &[Edge]| match edge {
                Edge::State(state) => Edge::State(classes[state as usize]),
                Edge::Node(index) => mapped[index as usize],
            };
            for node in &self.nodes {
                mapped.push(diagrams.node(node.track, |_, digit| Ok(map(node.children[digit], &mapped)))?);
            }
            budget.spend(STEPS_PER_NODE * self.states() as u64)?;
            let keys = classes.iter().zip(&self.transitions).map(|(&class, &edge)| (class, map(edge, &mapped)));
            classes = keys.map(|key| diagrams.states.insert_full(key).0 as u32).collect();
            // Classes are numbered by their first states, so a round that splits none keeps their numbers.
            if std::mem::replace(&mut count, diagrams.states.len()) == diagrams.states.len() {
                break;
            }
            diagrams.states.clear();
            diagrams.nodes.clear();
            mapped.clear();
        }
        let mut labels = vec![0; count];
        classes.iter().zip(&self.labels).for_each(|(&class, &label)| labels[class as usize] = label);
        let transitions = diagrams.states.iter().map(|key| key.1).collect();
        Ok(Automaton { labels, transitions, nodes: diagrams.nodes.into_iter().collect(), ..self })
    }
}

/// Makes an automaton whose states are the values of type `S` that can be reached from a start.
pub(super) struct Builder<'a, S> {
    radix: usize,
    budget: &'a Budget,
    states: IndexSet<S, FxBuildHasher>,
    nodes: IndexSet<Node, FxBuildHasher>,
}

impl<'a, S: Clone + Eq + Hash> Builder<'a, S> {
    pub fn new(radix: usize, budget: &'a Budget) -> Self {
        Builder { radix, budget, states: IndexSet::default(), nodes: IndexSet::default() }
    }

    pub fn state(&mut self, state: S) -> Edge {
        Edge::State(self.states.insert_full(state).0 as u32)
    }

    /// A test of one track, unless all its digits lead to the same place.
    pub fn node(&mut self, track: u32, mut child: impl FnMut(&mut Self, usize) -> Result<Edge>) -> Result<Edge> {
        self.budget.spend(STEPS_PER_NODE)?;
        let mut children = [child(self, 0)?; MOST_DIGITS];
        for (digit, edge) in children.iter_mut().enumerate().take(self.radix).skip(1) {
            *edge = child(self, digit)?;
        }
        if children == [children[0]; MOST_DIGITS] {
            return Ok(children[0]);
        }
        Ok(Edge::Node(self.nodes.insert_full(Node { track, children }).0 as u32))
    }

    /// `describe` gives a state's label and its transitions.
    pub fn explore(
        mut self,
        tracks: Vec<Track>,
        start: S,
        mut describe: impl FnMut(&mut Self, S) -> Result<(Label, Edge)>,
    ) -> Result<Automaton> {
        self.state(start);
        let (mut labels, mut transitions) = (Vec::new(), Vec::new());
        while let Some(state) = self.states.get_index(labels.len()).cloned() {
            self.budget.spend(STEPS_PER_NODE)?;
            let (label, edge) = describe(&mut self, state)?;
            labels.push(label);
            transitions.push(edge);
        }
        let nodes = self.nodes.into_iter().collect();
        Automaton { radix: self.radix, tracks, labels, transitions, nodes }.minimal(self.budget)
    }
}
