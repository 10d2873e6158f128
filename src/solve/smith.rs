//! Smith's generalised SG values, on a graph of numbered nodes.

use std::fmt;
use std::rc::Rc;

use super::graph::{Graph, mex};
use crate::budget::Budget;
use crate::error::Result;
use crate::value::Outcome;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Smith {
    Finite(i64),
    /// With the finite values that it can move to, ascending.
    Infinite(Rc<[i64]>),
}

impl Smith {
    pub fn finite(&self) -> Option<i64> {
        if let Smith::Finite(value) = self { Some(*value) } else { None }
    }

    pub fn plus(&self, other: &Smith) -> Smith {
        match (self, other) {
            (Smith::Finite(a), Smith::Finite(b)) => Smith::Finite(a ^ b),
            (Smith::Infinite(_), Smith::Infinite(_)) => Smith::infinite([]),
            (Smith::Infinite(exits), Smith::Finite(value)) | (Smith::Finite(value), Smith::Infinite(exits)) => {
                Smith::infinite(exits.iter().map(|exit| exit ^ value))
            }
        }
    }

    pub fn outcome(&self) -> Outcome {
        match self {
            Smith::Finite(0) => Outcome::P,
            _ if self.can_reach(0) => Outcome::N,
            _ => Outcome::D,
        }
    }

    fn infinite(exits: impl IntoIterator<Item = i64>) -> Smith {
        let mut exits = Vec::from_iter(exits);
        exits.sort_unstable();
        exits.dedup();
        Smith::Infinite(exits.into())
    }

    /// Whether it surely has a move to `value`.
    fn can_reach(&self, value: i64) -> bool {
        match self {
            Smith::Finite(own) => value < *own,
            Smith::Infinite(exits) => exits.binary_search(&value).is_ok(),
        }
    }

    /// Whether a move to here can be left out of a mex that comes to `value`, or else counts in it.
    fn allows(&self, value: i64) -> bool {
        self.finite().is_some() || self.can_reach(value)
    }
}

/// `3`, `∞`, `∞{0, 2}`.
impl fmt::Display for Smith {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Smith::Finite(value) => value.fmt(out),
            Smith::Infinite(exits) if exits.is_empty() => out.write_str("∞"),
            Smith::Infinite(exits) => {
                write!(out, "∞{{{}}}", exits.iter().map(i64::to_string).collect::<Vec<_>>().join(", "))
            }
        }
    }
}

/// Why there is no value. Of several reasons, the greatest is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum NoValue {
    CycleThroughSplit,
    ReachesDraw,
}

pub type SmithResult = Result<Smith, NoValue>;

pub enum Node {
    /// Its successors are its options.
    Choice,
    /// Its successors are its parts.
    Sum,
    Settled(SmithResult),
}

impl Node {
    pub fn result(&self) -> Option<&SmithResult> {
        if let Node::Settled(result) = self { Some(result) } else { None }
    }

    fn value(&self) -> Option<&Smith> {
        self.result()?.as_ref().ok()
    }
}

/// Where a node lies on a cycle.
#[derive(Clone, Copy)]
pub struct Place {
    /// A node that names the cycle.
    pub cycle: u32,
    /// Each option with a greater value, or with none, has a move to this value that leaves the cycle or has an
    /// earlier wave.
    pub wave: u32,
}

/// Settles every node that node 0 reaches, and gives the places of those on cycles.
pub fn settle(graph: &Graph, nodes: &mut [Node], budget: &Budget) -> Result<Vec<Option<Place>>> {
    let (mut places, mut on_cycles) = (vec![0; graph.len()], vec![None; graph.len()]);
    each_component(graph, budget, |members| {
        let successors =
            || members.iter().flat_map(|&node| graph.successors(node as usize)).map(|&next| &nodes[next as usize]);
        let is_cycle = successors().any(|next| next.result().is_none());
        let has_split = members.iter().any(|&node| matches!(nodes[node as usize], Node::Sum));
        let inherited = successors().filter_map(|next| next.result()?.as_ref().err().copied()).max();
        let first = members[0] as usize;
        if let Some(reason) = inherited.or((is_cycle && has_split).then_some(NoValue::CycleThroughSplit)) {
            members.iter().for_each(|&node| nodes[node as usize] = Node::Settled(Err(reason)));
        } else if is_cycle {
            members.iter().zip(0..).for_each(|(&node, place)| places[node as usize] = place);
            for (&node, wave) in members.iter().zip(settle_cycle(graph, nodes, members, &places, budget)?) {
                on_cycles[node as usize] = Some(Place { cycle: members[0], wave });
            }
        } else if nodes[first].result().is_none() {
            let values = || successors().filter_map(Node::value);
            let value = if has_split {
                values().fold(Smith::Finite(0), |sum, value| sum.plus(value))
            } else {
                let finite = values().filter_map(Smith::finite);
                let least = mex(finite.clone());
                if values().all(|value| value.allows(least)) { Smith::Finite(least) } else { Smith::infinite(finite) }
            };
            nodes[first] = Node::Settled(Ok(value));
        }
        Ok(())
    })?;
    Ok(on_cycles)
}

/// Hands out the values 0, 1, 2, ... in turn, as Fraenkel and Yesha do. A node takes the value when it can move to
/// every smaller one but not to this, and each of its options without a number can move to this.
/// Gives the members' waves.
fn settle_cycle(
    graph: &Graph,
    nodes: &mut [Node],
    members: &[u32],
    places: &[u32],
    budget: &Budget,
) -> Result<Vec<u32>> {
    let successors = |place: usize| graph.successors(members[place] as usize).iter().map(|&next| next as usize);
    let mut inside = Graph::default();
    for place in 0..members.len() {
        inside.push(successors(place).filter(|&next| nodes[next].result().is_none()).map(|next| places[next]));
    }
    let predecessors = inside.reversed(budget)?;
    let mut open: Vec<usize> = (0..members.len()).collect();
    // Whether it can move to every value so far, and whether to the present one.
    let (mut hopeful, mut reaches) = (vec![true; members.len()], vec![false; members.len()]);
    // How many of its options are not yet known to allow the present value.
    let mut objections = vec![0; members.len()];
    let (mut value, mut waves) = (0, vec![0; members.len()]);
    while open.iter().any(|&place| hopeful[place]) {
        for &place in &open {
            budget.spend(successors(place).len() as u64)?;
            let options = || successors(place).map(|next| nodes[next].value());
            reaches[place] = options().any(|option| option == Some(&Smith::Finite(value)));
            objections[place] = options().filter(|option| !option.is_some_and(|option| option.allows(value))).count();
        }
        let mut ready: Vec<usize> = open.iter().copied().filter(|&place| objections[place] == 0).collect();
        let mut reaching: Vec<usize> = open.iter().copied().filter(|&place| reaches[place]).collect();
        let is_open = |nodes: &[Node], place: usize| nodes[members[place] as usize].result().is_none();
        let mut wave = 0;
        while !ready.is_empty() || !reaching.is_empty() {
            wave += 1;
            for place in reaching.drain(..) {
                budget.spend(predecessors.successors(place).len() as u64)?;
                for before in predecessors.successors(place).iter().map(|&before| before as usize) {
                    if is_open(nodes, before) {
                        objections[before] -= 1;
                        ready.extend((objections[before] == 0).then_some(before));
                    }
                }
            }
            for place in ready.drain(..) {
                if hopeful[place] && !reaches[place] {
                    nodes[members[place] as usize] = Node::Settled(Ok(Smith::Finite(value)));
                    waves[place] = wave;
                    let before = predecessors.successors(place).iter().map(|&before| before as usize);
                    let open_before = before.filter(|&before| is_open(nodes, before));
                    reaching.extend(open_before.filter(|&before| !std::mem::replace(&mut reaches[before], true)));
                }
            }
        }
        open.retain(|&place| is_open(nodes, place));
        open.iter().for_each(|&place| hopeful[place] &= reaches[place]);
        value += 1;
    }
    for place in open {
        let exits = successors(place).filter_map(|next| nodes[next].value()?.finite());
        nodes[members[place] as usize] = Node::Settled(Ok(Smith::infinite(exits)));
    }
    Ok(waves)
}

/// Tarjan's algorithm: the strongly connected components that node 0 reaches, each after those that it leads to.
fn each_component(graph: &Graph, budget: &Budget, mut visit: impl FnMut(&[u32]) -> Result<()>) -> Result<()> {
    const UNSEEN: u32 = u32::MAX;
    const FINISHED: u32 = u32::MAX - 1;
    // The earliest place in `waiting` that each node is known to reach.
    let mut earliest = vec![UNSEEN; graph.len()];
    let (mut waiting, mut path) = (vec![0], vec![(0, 0, graph.successors(0))]);
    earliest[0] = 0;
    while let Some((node, place, rest)) = path.last_mut() {
        budget.spend(1)?;
        match rest.first().map(|&next| next as usize) {
            Some(next) if earliest[next] == UNSEEN => {
                earliest[next] = waiting.len() as u32;
                path.push((next, waiting.len(), graph.successors(next)));
                waiting.push(next as u32);
            }
            Some(next) => {
                earliest[*node] = earliest[*node].min(earliest[next]);
                *rest = &rest[1..];
            }
            None => {
                if earliest[*node] as usize == *place {
                    visit(&waiting[*place..])?;
                    waiting.drain(*place..).for_each(|member| earliest[member as usize] = FINISHED);
                }
                path.pop();
            }
        }
    }
    Ok(())
}
