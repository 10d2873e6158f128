//! `diagram`: the state graph with its labels and values.

use indexmap::IndexMap;

use super::answers::{Evaluator, first_winning, is_over};
use super::export::Destination;
use super::picture::informative_pictures;
use super::state_graph::StateGraph;
use crate::error::{Error, Result};
use crate::ir::Command;
use crate::report::{Diagram, Edge, Node};
use crate::session::Context;
use crate::solve::Solver;
use crate::value::Outcome;

const DEFAULT_NODES: usize = 100;
const MOST_NODES: usize = 1000;
const MOST_ARROWS: usize = 5000;

pub fn run(context: &mut Context, command: &Command) -> Result<()> {
    let (root, destination) = (context.subject(command)?, Destination::of(context, command)?);
    let depth = context.count_setting(command, "depth", 0)?.unwrap_or(usize::MAX);
    let most_nodes = context.count_setting(command, "nodes", 1)?.unwrap_or(DEFAULT_NODES).min(MOST_NODES);
    let cut = format!("show only the first moves, as in `with depth = {}`", depth.saturating_sub(1).min(2));
    let hint = match most_nodes {
        MOST_NODES => format!("that is the most that a diagram holds: {cut}"),
        _ => format!("{cut}, or allow more, up to `with nodes = {MOST_NODES}`"),
    };
    let solver = &mut *context.solver;
    let graph = StateGraph::explore(solver, &root, most_nodes, depth, &hint)?;
    let mut edges = Vec::new();
    for from in 0..graph.arrows.len() {
        let mut targets = IndexMap::<usize, Vec<String>>::new();
        for (to, played) in graph.moves(solver, from)? {
            let (names, name) = (targets.entry(to).or_default(), played.to_string());
            if !names.contains(&name) {
                names.push(name);
            }
        }
        edges.extend(targets.into_iter().map(|(to, moves)| Edge { from, to, moves, wins: false }));
        if edges.len() > MOST_ARROWS {
            return Err(Error::limit(format!("a diagram holds at most {MOST_ARROWS} arrows")).with_hint(cut));
        }
    }
    let (mut nodes, mut evaluator) = (Vec::new(), Evaluator::default());
    for (index, position) in graph.positions.iter().cloned().enumerate() {
        let (outcome, sg) = evaluator.outcome_and_sg(solver, &position)?;
        let is_cut = index >= graph.arrows.len() && !is_over(solver, &position)?;
        let pictures = informative_pictures(&solver.rules, &position, &root)?;
        nodes.push(Node { position, pictures, outcome, sg, is_cut });
    }
    mark_wins(solver, &graph, &nodes, &mut edges)?;
    let written = context.written(command);
    destination.deliver(context, Diagram { written, nodes, edges })
}

/// Marks the arrows to P-positions, but for those that may come round again with the end no nearer.
fn mark_wins(solver: &mut Solver, graph: &StateGraph, nodes: &[Node], edges: &mut [Edge]) -> Result<()> {
    for edges in edges.chunk_by_mut(|a, b| a.from == b.from) {
        edges.iter_mut().for_each(|edge| edge.wins = nodes[edge.to].outcome == Outcome::P);
        let from = edges[0].from;
        let may_return = |edge: &Edge| edge.wins && graph.reaches(edge.to, |node| node == from || nodes[node].is_cut);
        if !edges.iter().any(may_return) || !solver.may_stall(&nodes[from].position)? {
            continue;
        }
        let wins = first_winning(solver, &nodes[from].position, MOST_ARROWS)?;
        let Some(count) = wins.advancing else { continue };
        let mut moves = graph.moves(solver, from)?;
        moves.retain(|(_, played)| wins.moves.items.iter().take(count).any(|best| best == played));
        for edge in edges {
            edge.wins &= !may_return(edge) || moves.iter().any(|&(to, _)| to == edge.to);
        }
    }
    Ok(())
}
