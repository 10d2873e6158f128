//! The product of two automata, and the projection of one.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::automaton::{Automaton, Builder, Edge, Label, STEPS_PER_NODE, Track};
use crate::budget::Budget;
use crate::error::Result;

struct Product<'a> {
    factors: [&'a Automaton; 2],
    /// The edges that make the product's label 0, whatever the other factor does.
    dead: [Option<Edge>; 2],
    done: FxHashMap<[Edge; 2], Edge>,
}

impl Product<'_> {
    /// A state is a pair of states, or None for the dead one.
    fn edge(&mut self, builder: &mut Builder<Option<[u32; 2]>>, pair: [Edge; 2]) -> Result<Edge> {
        if Some(pair[0]) == self.dead[0] || Some(pair[1]) == self.dead[1] {
            return Ok(builder.state(None));
        }
        if let [Edge::State(a), Edge::State(b)] = pair {
            return Ok(builder.state(Some([a, b])));
        }
        if let Some(&edge) = self.done.get(&pair) {
            return Ok(edge);
        }
        let [a, b] = self.factors;
        let track = a.track_at(pair[0]).min(b.track_at(pair[1]));
        let edge = builder.node(track, |builder, digit| {
            self.edge(builder, [a.follow(pair[0], track, digit), b.follow(pair[1], track, digit)])
        })?;
        self.done.insert(pair, edge);
        Ok(edge)
    }
}

/// Labels each word with `label` of its two labels. Where `zero_wins`, it is 0 if either is.
pub fn product(
    [a, b]: [&Automaton; 2],
    zero_wins: bool,
    label: impl Fn(Label, Label) -> Label,
    budget: &Budget,
) -> Result<Automaton> {
    let mut tracks = [&a.tracks[..], &b.tracks].concat();
    tracks.sort_unstable();
    tracks.dedup();
    let dead = [a, b].map(|factor| factor.sink(0).filter(|_| zero_wins));
    let mut product = Product { factors: [a, b], dead, done: FxHashMap::default() };
    Builder::new(a.radix, budget).explore(tracks, Some([0, 0]), |builder, state| {
        let Some([x, y]) = state.map(|pair| pair.map(|state| state as usize)) else {
            return Ok((0, builder.state(None)));
        };
        let is_zero = zero_wins && (a.labels[x] == 0 || b.labels[y] == 0);
        let label = if is_zero { 0 } else { label(a.labels[x], b.labels[y]) };
        Ok((label, product.edge(builder, [a.transitions[x], b.transitions[y]])?))
    })
}

/// The subset construction, on sets of edges.
struct Projection<'a> {
    automaton: &'a Automaton,
    budget: &'a Budget,
    /// By node, whether its track is projected away.
    is_hidden: Vec<bool>,
    dead: Option<Edge>,
    /// The state that accepts everything with every label, and so makes the others in a set needless.
    full: Option<Edge>,
    done: FxHashMap<Rc<[Edge]>, Edge>,
    /// By node, the number of the last set that it was gathered for.
    gathered: Vec<u64>,
    sets: u64,
}

impl Projection<'_> {
    /// The edges that these lead to for any digits of the hidden tracks, ascending.
    fn gather(&mut self, mut pending: Vec<Edge>) -> Result<Vec<Edge>> {
        self.sets += 1;
        let (mut edges, mut visits) = (Vec::with_capacity(pending.len()), 0);
        while let Some(edge) = pending.pop() {
            visits += 1;
            match edge {
                _ if Some(edge) == self.dead => {}
                _ if Some(edge) == self.full => return Ok(vec![edge]),
                Edge::Node(index) if std::mem::replace(&mut self.gathered[index as usize], self.sets) == self.sets => {}
                Edge::Node(index) if self.is_hidden[index as usize] => {
                    pending.extend(&self.automaton.nodes[index as usize].children[..self.automaton.radix])
                }
                _ => edges.push(edge),
            }
        }
        self.budget.spend(STEPS_PER_NODE + 4 * visits)?;
        edges.sort_unstable();
        edges.dedup();
        Ok(edges)
    }

    fn first_track(&self, edges: &[Edge]) -> Option<u32> {
        edges.iter().map(|&edge| self.automaton.track_at(edge)).min().filter(|&track| track < u32::MAX)
    }

    fn follow(&self, edges: &[Edge], track: u32, digit: usize) -> Vec<Edge> {
        edges.iter().map(|&edge| self.automaton.follow(edge, track, digit)).collect()
    }

    fn edge(&mut self, builder: &mut Builder<Rc<[Edge]>>, edges: Vec<Edge>) -> Result<Edge> {
        let edges = self.gather(edges)?;
        if let Some(&edge) = self.done.get(&edges[..]) {
            return Ok(edge);
        }
        let edges: Rc<[Edge]> = edges.into();
        let edge = match self.first_track(&edges) {
            Some(track) => {
                builder.node(track, |builder, digit| self.edge(builder, self.follow(&edges, track, digit)))?
            }
            None => builder.state(edges.clone()),
        };
        self.done.insert(edges, edge);
        Ok(edge)
    }

    fn transitions(&self, states: &[Edge]) -> Vec<Edge> {
        states.iter().map(|&state| self.automaton.transitions[index_of(state)]).collect()
    }

    /// A hidden number may be longer than the others, so the start is every state that their zeros can lead to. The
    /// set only grows, because zeros lead from the start to itself.
    fn start(&mut self) -> Result<Vec<Edge>> {
        let mut states = self.gather(vec![Edge::State(0)])?;
        loop {
            let mut next = self.gather(self.transitions(&states))?;
            while let Some(track) = self.first_track(&next) {
                next = self.gather(self.follow(&next, track, 0))?;
            }
            if next == states {
                return Ok(states);
            }
            states = next;
        }
    }
}

fn index_of(state: Edge) -> usize {
    let Edge::State(index) = state else { unreachable!("a subset holds only states") };
    index as usize
}

/// Labels each word with the bitwise "or" of its labels over all numbers on the hidden tracks.
pub fn project(automaton: &Automaton, is_hidden: impl Fn(Track) -> bool, budget: &Budget) -> Result<Automaton> {
    let label_of = |states: &[Edge]| states.iter().fold(0, |label, &state| label | automaton.labels[index_of(state)]);
    let mut projection = Projection {
        automaton,
        budget,
        is_hidden: automaton.nodes.iter().map(|node| is_hidden(node.track as Track)).collect(),
        dead: automaton.sink(0),
        full: automaton.sink(automaton.labels.iter().fold(0, |all, label| all | label)),
        done: FxHashMap::default(),
        gathered: vec![0; automaton.nodes.len()],
        sets: 0,
    };
    let tracks = automaton.tracks.iter().copied().filter(|&track| !is_hidden(track)).collect();
    Builder::new(automaton.radix, budget).explore(tracks, projection.start()?.into(), |builder, states: Rc<[Edge]>| {
        Ok((label_of(&states), projection.edge(builder, projection.transitions(&states))?))
    })
}
