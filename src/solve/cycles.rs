//! Solves sums of parts with cycles from the parts' Smith values.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::graph::Graph;
use super::moves::Harvest;
use super::parts::Progress;
use super::smith::{NoValue, Node, Smith, Verdict, settle};
use super::store::PartId;
use super::{Mode, Solver, Worth};
use crate::error::Result;
use crate::eval::Flow;
use crate::ir::Ending;
use crate::value::{Part, Position};

/// A node of the graph: one part, or a sum of any other number.
type Members = SmallVec<[PartId; 4]>;

impl Solver {
    /// The generalised value under normal play. None where the position is decided, can reach a `draw if`, or has a
    /// cycle through a split, and for ∞ under `--plain`.
    pub fn smith_value(&mut self, position: &Position) -> Result<Option<Smith>> {
        self.watched(position, |this| match this.sum_worth(&position.parts)? {
            Worth::Cyclic => this.infinite_value(&position.parts),
            worth => Ok(worth.nimber().map(Smith::Finite)),
        })
    }

    /// The value of a sum that `sum_worth` calls `Cyclic`.
    pub(super) fn infinite_value(&mut self, parts: &[Part]) -> Result<Option<Smith>> {
        if self.mode == Mode::Plain { Ok(None) } else { Ok(self.verdict(parts)?.ok()) }
    }

    /// The worth of an undecided sum in which the search for a mex met a cycle.
    pub(super) fn worth_with_cycles(&mut self, parts: &[Part]) -> Result<Worth> {
        Ok(match self.verdict(parts)? {
            Ok(Smith::Finite(value)) => Worth::Nimber(value),
            Err(NoValue::ReachesDraw) => Worth::ReachesDraw,
            Ok(Smith::Infinite(_)) | Err(NoValue::CycleThroughSplit) => Worth::Cyclic,
        })
    }

    /// Finds the winning moves of a sum whose value is ∞, and says whether it could. The sum is an N, so exactly one
    /// part is ∞, and only a move in that part can give a number.
    pub(super) fn harvest_infinite(&mut self, harvest: &mut Harvest) -> Result<bool> {
        let origin = harvest.origin.clone();
        if !matches!(self.smith_value(&origin)?, Some(Smith::Infinite(_))) {
            return Ok(false);
        }
        let (mut rest, mut infinite) = (0, 0);
        for (index, part) in origin.parts.iter().enumerate() {
            match self.worth(part)?.nimber() {
                Some(value) => rest ^= value,
                None => infinite = index,
            }
        }
        self.harvest_part(harvest, infinite, |this, result| Ok(this.sum_worth(result)? == Worth::Nimber(rest)))?;
        Ok(true)
    }

    fn verdict(&mut self, parts: &[Part]) -> Result<Verdict> {
        let (mut total, mut ids) = (Ok(Smith::Finite(0)), Vec::new());
        let add = |total: Verdict, other: Verdict| match (total, other) {
            (Ok(total), Ok(other)) => Ok(total.plus(&other)),
            (Err(a), Err(b)) => Err(a.max(b)),
            (Err(reason), _) | (_, Err(reason)) => Err(reason),
        };
        for part in parts {
            match self.number_without_graph(part)? {
                Some(value) => total = add(total, Ok(Smith::Finite(value))),
                None => self.known.space.store.add(std::slice::from_ref(part), &mut ids)?,
            }
        }
        for id in ids {
            self.rules.world.budget.spend(4)?;
            let verdict = self.known_verdict(id).map_or_else(|| self.explore_cycles(id), Ok)?;
            total = add(total, verdict);
        }
        Ok(total)
    }

    fn number_without_graph(&mut self, part: &Part) -> Result<Option<i64>> {
        match self.claimed_value(part)? {
            None => Ok(self.accelerated_worth(part)?.and_then(|worth| worth.nimber())),
            claimed => Ok(claimed),
        }
    }

    fn known_verdict(&mut self, id: PartId) -> Option<Verdict> {
        let (verdict, basis) = match self.known.worths.get(id) {
            Some(Progress::Done(Worth::Nimber(value), basis)) => (Ok(Smith::Finite(value)), basis),
            _ => self.known.verdicts.get(id)?,
        };
        self.rest_on(basis);
        Some(verdict)
    }

    fn explore_cycles(&mut self, root: PartId) -> Result<Verdict> {
        let (explored, basis) = self.with_basis(|this| this.graph_of_parts(root));
        let (members, graph, mut nodes) = explored?;
        let places = settle(&graph, &mut nodes, &self.rules.world.budget)?;
        for ((own, node), place) in members.iter().zip(&nodes).zip(places) {
            let (&[id], Some(verdict)) = (&own[..], node.verdict()) else { continue };
            if let Some(place) = place {
                self.known.places.set(id, (members[place.cycle as usize][0], place.wave));
            }
            match (verdict, self.known.worths.get(id)) {
                (_, Some(Progress::Done(Worth::Nimber(_), _))) => {}
                (Ok(Smith::Finite(value)), _) => {
                    self.known.worths.set(id, Progress::Done(Worth::Nimber(*value), basis))
                }
                _ => self.known.verdicts.set(id, (verdict.clone(), basis)),
            }
        }
        Ok(nodes[0].verdict().expect("the root is settled").clone())
    }

    /// The parts that `root` reaches by the moves that are kept.
    fn graph_of_parts(&mut self, root: PartId) -> Result<(IndexSet<Members, FxBuildHasher>, Graph, Vec<Node>)> {
        let mut met: IndexSet<Members, FxBuildHasher> = IndexSet::from_iter([Members::from_slice(&[root])]);
        let (mut graph, mut nodes, mut options) = (Graph::default(), Vec::new(), Vec::new());
        let instance = self.known.space.store.part(root).instance.clone();
        while let Some(members) = met.get_index(graph.len()) {
            options.clear();
            nodes.push(match members[..] {
                [id] => {
                    // A faster search of the root's own game would only meet the same cycles again.
                    let part = self.known.space.store.part(id).clone();
                    let number = if part.instance == instance { None } else { self.number_without_graph(&part)? };
                    match number.map(|value| Ok(Smith::Finite(value))).or_else(|| self.known_verdict(id)) {
                        Some(verdict) => Node::Settled(verdict),
                        None => self.kept_options(id, &mut options)?,
                    }
                }
                _ => {
                    options.extend(members.iter().map(|&id| Members::from_slice(&[id])));
                    Node::Sum
                }
            });
            graph.push(options.drain(..).map(|option| met.insert_full(option).0 as u32));
        }
        Ok((met, graph, nodes))
    }

    fn kept_options(&mut self, id: PartId, kept: &mut Vec<Members>) -> Result<Node> {
        let mut options = Vec::new();
        self.known.space.store.each_option(id, |_, option| {
            options.push(Members::from_slice(option));
            Ok(Flow::Continue)
        })?;
        for option in options {
            self.rules.world.budget.spend(4)?;
            match self.decision(&option)? {
                Some(Worth::Ended(Ending::Draw)) => {
                    kept.clear();
                    return Ok(Node::Settled(Err(NoValue::ReachesDraw)));
                }
                Some(_) => {}
                None => kept.push(option),
            }
        }
        Ok(Node::Choice)
    }
}
