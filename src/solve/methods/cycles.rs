//! Solves sums of parts with cycles from the parts' Smith values.

use std::slice::from_ref;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::values::{PartValues, push_kept_options};
use super::{COMPILED, DIRECT};
use crate::error::Result;
use crate::solve::graph::Graph;
use crate::solve::method::{Declined, Method, Pass, Reply};
use crate::solve::moves::WinningMoves;
use crate::solve::multisets::Memo;
use crate::solve::search::{END, Entry, Quantity};
use crate::solve::smith::{NoValue, Node, Place, Smith, SmithResult, settle};
use crate::solve::store::PartId;
use crate::solve::{Basis, Solver, Worth};
use crate::value::Part;

/// It is asked the worth only of sums that are not decided, and in which the search for a mex has met a cycle.
pub struct SmithValues;

#[derive(Default)]
pub struct Cycles {
    /// By part, for those without a number.
    values: Memo<(SmithResult, Basis)>,
    /// By part. A cycle is named by one of its parts.
    pub places: Memo<Place>,
}

/// A node of the graph: one part, or a sum of any other number.
type Members = SmallVec<[PartId; 4]>;

impl Method for SmithValues {
    fn name(&self) -> &'static str {
        "Smith values"
    }

    fn worth(&self, solver: &mut Solver, parts: &[Part]) -> Reply<Worth> {
        let worth = match value_of_sum(solver, parts)? {
            Ok(value) => value.finite().map_or(Worth::Cyclic, Worth::Nimber),
            Err(NoValue::ReachesDraw) => Worth::ReachesDraw,
            Err(NoValue::CycleThroughSplit) => return Err(Declined("a cycle passes through a split")),
        };
        Ok((worth, Basis::Search))
    }

    fn smith_value(&self, solver: &mut Solver, parts: &[Part]) -> Reply<Smith> {
        let value = match solver.sum_worth(parts)? {
            Worth::Cyclic => infinite_value(solver, parts)?,
            worth => worth.nimber().map(Smith::Finite),
        };
        Ok((value.ok_or(Pass)?, Basis::Search))
    }

    /// In an N-position whose value is ∞, exactly one part is ∞, and only a move in that part can give a number.
    fn winning(&self, solver: &mut Solver, found: &mut WinningMoves) -> Reply<()> {
        let origin = found.origin.clone();
        if origin.is_misere()
            || origin.parts.len() < 2
            || !matches!(solver.smith_value(&origin)?, Some(Smith::Infinite(_)))
        {
            return Err(Pass);
        }
        let (mut rest, mut infinite) = (0, 0);
        for (index, part) in origin.parts.iter().enumerate() {
            match solver.sum_worth(from_ref(part))?.nimber() {
                Some(value) => rest ^= value,
                None => infinite = index,
            }
        }
        found
            .try_moves(solver, infinite, |solver, result| Ok(Some(solver.sum_worth(result)? == Worth::Nimber(rest))))?;
        Ok(((), Basis::Search))
    }
}

/// The value of a sum that `sum_worth` calls `Cyclic`.
pub(super) fn infinite_value(solver: &mut Solver, parts: &[Part]) -> Result<Option<Smith>> {
    Ok(value_of_sum(solver, parts)?.ok())
}

fn value_of_sum(solver: &mut Solver, parts: &[Part]) -> Result<SmithResult> {
    let (mut numbers, mut ids) = (0, Vec::new());
    for part in parts {
        match number_without_graph(solver, part)? {
            Some(value) => numbers ^= value,
            None => solver.cache.space.store.add(from_ref(part), &mut ids)?,
        }
    }
    ids.into_iter().try_fold(Ok(Smith::Finite(numbers)), |total: SmithResult, id| {
        solver.rules.world.budget.spend(4)?;
        Ok(match (total, known_value(solver, id).map_or_else(|| explore(solver, id), Ok)?) {
            (Ok(total), Ok(other)) => Ok(total.plus(&other)),
            (Err(a), Err(b)) => Err(a.max(b)),
            (Err(reason), _) | (_, Err(reason)) => Err(reason),
        })
    })
}

fn number_without_graph(solver: &mut Solver, part: &Part) -> Result<Option<i64>> {
    Ok(solver.part_worth(&[DIRECT, COMPILED], part)?.and_then(|worth| worth.nimber()))
}

fn known_value(solver: &mut Solver, id: PartId) -> Option<SmithResult> {
    let (value, basis) = match PartValues.memo(&mut solver.cache).get(id) {
        Some(Entry::Done(Ok(value), basis)) => (Ok(Smith::Finite(value)), basis),
        _ => solver.cache.states.get::<Cycles>().values.get(id)?,
    };
    solver.rest_on(basis);
    Some(value)
}

fn explore(solver: &mut Solver, root: PartId) -> Result<SmithResult> {
    let (explored, basis) = solver.with_basis(|solver| graph_of_parts(solver, root));
    let (members, graph, mut nodes) = explored?;
    let places = settle(&graph, &mut nodes, &solver.rules.world.budget)?;
    for ((own, node), place) in members.iter().zip(&nodes).zip(places) {
        let (&[id], Some(result)) = (&own[..], node.result()) else { continue };
        if let Some(place) = place {
            let cycle = members[place.cycle as usize][0];
            solver.cache.states.get::<Cycles>().places.set(id, Place { cycle, ..place });
        }
        let numbers = PartValues.memo(&mut solver.cache);
        match (result, numbers.get(id)) {
            (_, Some(Entry::Done(Ok(_), _))) => {}
            (&Ok(Smith::Finite(value)), _) => numbers.set(id, Entry::Done(Ok(value), basis)),
            _ => solver.cache.states.get::<Cycles>().values.set(id, (result.clone(), basis)),
        }
    }
    Ok(nodes[0].result().expect("the root is settled").clone())
}

/// The parts that `root` reaches by the moves that are kept.
fn graph_of_parts(solver: &mut Solver, root: PartId) -> Result<(IndexSet<Members, FxBuildHasher>, Graph, Vec<Node>)> {
    let mut met: IndexSet<Members, FxBuildHasher> = IndexSet::from_iter([Members::from_slice(&[root])]);
    let (mut graph, mut nodes, mut options) = (Graph::default(), Vec::new(), Vec::new());
    let instance = solver.cache.space.store.part(root).instance.clone();
    while let Some(members) = met.get_index(graph.len()) {
        options.clear();
        nodes.push(if let [id] = members[..] {
            // A faster search of the root's own game would only meet the same cycles again.
            let part = solver.cache.space.store.part(id).clone();
            let number = if part.instance == instance { None } else { number_without_graph(solver, &part)? };
            match number.map(|value| Ok(Smith::Finite(value))).or_else(|| known_value(solver, id)) {
                Some(result) => Node::Settled(result),
                None if push_kept_options(solver, id, &mut options)? => Node::Choice,
                None => Node::Settled(Err(NoValue::ReachesDraw)),
            }
        } else {
            options.extend(members.iter().flat_map(|&id| [id, END]));
            Node::Sum
        });
        solver.rules.world.budget.spend(options.len() as u64)?;
        let options = options.split_inclusive(|&id| id == END).map(|option| &option[..option.len() - 1]);
        graph.push(options.map(|option| met.insert_full(Members::from_slice(option)).0 as u32));
    }
    Ok((met, graph, nodes))
}
