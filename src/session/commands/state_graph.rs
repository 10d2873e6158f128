//! The state graph as `label` and `diagram` show it: by the rules as written, with each dead end under its own name.

use rustc_hash::FxHashMap;

use crate::error::{Error, Result};
use crate::eval::{Flow, Rules};
use crate::solve::Solver;
use crate::solve::graph::Graph;
use crate::value::{Brief, Move, Part, Position};

const MOVES_PER_NODE: usize = 100;

/// In breadth-first order from the root, which is node 0.
pub struct StateGraph {
    pub positions: Vec<Position>,
    /// Holds the nodes above the depth limit only.
    pub arrows: Graph,
    numbers: FxHashMap<Vec<Part>, usize>,
}

/// The position without its dead parts, unless that would leave nothing to name it by.
fn trimmed(rules: &Rules, position: &Position) -> Result<Position> {
    let mut parts = Vec::new();
    for part in &position.parts {
        if position.parts.len() == 1 || !rules.is_dead(part)? {
            parts.push(part.clone());
        }
    }
    if parts.is_empty() {
        parts = sorted(position);
        parts.dedup();
    }
    Ok(Position { parts, play: position.play.clone() })
}

fn sorted(position: &Position) -> Vec<Part> {
    let mut parts = position.parts.clone();
    parts.sort_unstable();
    parts
}

impl StateGraph {
    /// Fails with a limit, and with `hint`, past `most_nodes`.
    pub fn explore(solver: &mut Solver, root: &Position, most_nodes: usize, depth: usize, hint: &str) -> Result<Self> {
        let numbers = FxHashMap::from_iter([(sorted(&trimmed(&solver.rules, root)?), 0)]);
        let mut graph = StateGraph { positions: vec![root.clone()], arrows: Graph::default(), numbers };
        let (mut depths, most_moves, mut moves) = (vec![0], most_nodes.saturating_mul(MOVES_PER_NODE), 0);
        let too_many = |most: usize, things: &str| {
            Error::limit(format!("the graph of {} has more than {most} {things}", Brief(root, 80))).with_hint(hint)
        };
        while let Some(&own_depth) = depths.get(graph.arrows.len()).filter(|&&own_depth| own_depth < depth) {
            let mut targets = Vec::new();
            solver.each_move(&graph.positions[graph.arrows.len()].clone(), |solver, played| {
                let after = trimmed(&solver.rules, &played.to())?;
                solver.rules.world.budget.spend(16 * played.origin.parts.len() as u64)?;
                let number = *graph.numbers.entry(sorted(&after)).or_insert(graph.positions.len());
                if number == graph.positions.len() {
                    graph.positions.push(after);
                    depths.push(own_depth + 1);
                }
                targets.push(number as u32);
                moves += 1;
                match (graph.positions.len() > most_nodes, moves > most_moves) {
                    (true, _) => Err(too_many(most_nodes, "positions")),
                    (_, true) => Err(too_many(most_moves, "moves")),
                    _ => Ok(Flow::Continue),
                }
            })?;
            targets.sort_unstable();
            targets.dedup();
            graph.arrows.push(targets);
        }
        Ok(graph)
    }

    /// Whether the arrows lead from `start` to a node that `is_sought`.
    pub fn reaches(&self, start: usize, is_sought: impl Fn(usize) -> bool) -> bool {
        let (mut is_met, mut pending) = (vec![false; self.positions.len()], vec![start]);
        while let Some(node) = pending.pop() {
            if is_sought(node) {
                return true;
            }
            if !std::mem::replace(&mut is_met[node], true) && node < self.arrows.len() {
                pending.extend(self.arrows.successors(node).iter().map(|&next| next as usize));
            }
        }
        false
    }

    /// The moves of a node above the depth limit, each with the node that it reaches.
    pub fn moves(&self, solver: &mut Solver, node: usize) -> Result<Vec<(usize, Move)>> {
        let moves = solver.moves(&self.positions[node])?.into_iter();
        moves.map(|played| Ok((self.numbers[&sorted(&trimmed(&solver.rules, &played.to())?)], played))).collect()
    }
}
