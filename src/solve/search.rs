//! The interpreter's depth-first search, for any quantity that follows from those of a position's options.

use super::multisets::Memo;
use super::{Basis, Cache, Solver};
use crate::error::Result;

/// Closes one option in a list of nodes.
pub const END: u32 = u32::MAX;

/// A node's value, or what keeps it from having one.
pub type Found<Q> = Result<<Q as Quantity>::Value, <Q as Quantity>::Obstacle>;

#[derive(Clone)]
pub enum Entry<T> {
    /// On the path of the search.
    Open,
    Done(T, Basis),
}

pub trait Quantity {
    type Value: Copy;
    /// It holds for every node that can reach it, and so ends the search.
    type Obstacle: Clone;
    /// Whether nodes are parts, so that an option is a list of them closed by `END`. Otherwise a node is a whole
    /// position, an option is one node, and an obstacle is not remembered.
    const BY_PARTS: bool;

    fn memo<'a>(&self, cache: &'a mut Cache) -> &'a mut Memo<Entry<Found<Self>>>;

    /// Appends the node's options, unless it is settled without them.
    fn expand(&self, solver: &mut Solver, node: u32, options: &mut Vec<u32>) -> Result<Option<Found<Self>>>;

    /// For a cycle through this node.
    fn cycle(node: u32) -> Self::Obstacle;

    /// The value of an option, from those of its nodes.
    fn sum(&self, solver: &mut Solver, parts: &[Self::Value]) -> Result<Self::Value>;

    /// Whether, after this option, the others do not matter.
    fn is_decisive(_option: Self::Value) -> bool {
        false
    }

    fn conclude(&self, solver: &mut Solver, options: &[Self::Value]) -> Result<Self::Value>;
}

/// A node on the path. Its options, and the values of those that it has finished, lie on shared stacks.
struct Frame {
    node: u32,
    first_option: usize,
    next_option: usize,
    first_value: usize,
    basis: Basis,
}

pub fn search<Q: Quantity>(quantity: &Q, solver: &mut Solver, root: u32) -> Result<Found<Q>> {
    let mut path = Vec::new();
    let result = descend(quantity, solver, root, &mut path);
    let memo = quantity.memo(&mut solver.cache);
    for frame in path {
        match &result {
            Ok(obstacle) if Q::BY_PARTS => memo.set(frame.node, Entry::Done(obstacle.clone(), frame.basis)),
            _ => memo.unset(frame.node),
        }
    }
    result
}

/// Leaves on `path` the nodes that it did not finish.
fn descend<Q: Quantity>(quantity: &Q, solver: &mut Solver, root: u32, path: &mut Vec<Frame>) -> Result<Found<Q>> {
    let (mut options, mut values, mut parts) = (Vec::new(), Vec::new(), Vec::new());
    let mut wanted = quantity.memo(&mut solver.cache).get(root).is_none().then_some(root);
    'search: loop {
        if let Some(node) = wanted.take() {
            let (first_option, first_value) = (options.len(), values.len());
            let (settled, basis) = solver.with_basis(|solver| quantity.expand(solver, node, &mut options));
            let entry = settled?.map_or(Entry::Open, |found| Entry::Done(found, basis));
            if let Entry::Open = entry {
                path.push(Frame { node, first_option, next_option: first_option, first_value, basis: Basis::Search });
            }
            quantity.memo(&mut solver.cache).set(node, entry);
        }
        let Some(frame) = path.last_mut() else { break };
        while frame.next_option < options.len() {
            solver.rules.world.budget.spend(1)?;
            let (rest, memo) = (&options[frame.next_option..], quantity.memo(&mut solver.cache));
            parts.clear();
            for &node in rest.iter().take_while(|&&node| node != END).take(if Q::BY_PARTS { usize::MAX } else { 1 }) {
                match memo.get(node) {
                    Some(Entry::Done(Ok(value), basis)) => {
                        parts.push(value);
                        frame.basis = frame.basis.max(basis);
                    }
                    Some(Entry::Done(obstacle, _)) => return Ok(obstacle),
                    Some(Entry::Open) => return Ok(Err(Q::cycle(node))),
                    None => {
                        wanted = Some(node);
                        continue 'search;
                    }
                }
            }
            let value = quantity.sum(solver, &parts)?;
            values.push(value);
            frame.next_option +=
                if Q::is_decisive(value) { rest.len() } else { parts.len() + usize::from(Q::BY_PARTS) };
        }
        let value = quantity.conclude(solver, &values[frame.first_value..])?;
        quantity.memo(&mut solver.cache).set(frame.node, Entry::Done(Ok(value), frame.basis));
        options.truncate(frame.first_option);
        values.truncate(frame.first_value);
        path.pop();
    }
    let Some(Entry::Done(found, basis)) = quantity.memo(&mut solver.cache).get(root) else {
        unreachable!("the root was left")
    };
    solver.rest_on(basis);
    Ok(found)
}
