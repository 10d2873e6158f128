//! The textbook algorithms, on a graph of numbered nodes.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::budget::Budget;
use crate::error::Result;
use crate::value::Outcome;

/// Successor lists, row after row.
#[derive(Debug, Default)]
pub struct Graph {
    ends: Vec<usize>,
    targets: Vec<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label {
    pub outcome: Outcome,
    /// Moves left when the winner hurries and the loser delays. Meaningless for a draw.
    pub remoteness: u32,
}

impl Label {
    pub fn at_end(outcome: Outcome) -> Label {
        Label { outcome, remoteness: 0 }
    }
}

/// The least natural number that is not among `values`.
pub fn mex<T: Into<i64>>(values: impl Iterator<Item = T>) -> i64 {
    let (mut small, mut large) = (0u64, Vec::new());
    for value in values.map(T::into) {
        if (0..64).contains(&value) { small |= 1 << value } else { large.push(value) }
    }
    if small == u64::MAX {
        large.sort_unstable();
    }
    large.into_iter().fold(small.trailing_ones().into(), |mex, value| mex + i64::from(value == mex))
}

pub fn outcome_of_value(value: i64) -> Outcome {
    if value == 0 { Outcome::P } else { Outcome::N }
}

impl Graph {
    /// Adds the next node.
    pub fn push(&mut self, successors: impl IntoIterator<Item = u32>) {
        self.targets.extend(successors);
        self.ends.push(self.targets.len());
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn successors(&self, node: usize) -> &[u32] {
        &self.targets[node.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[node]]
    }

    pub fn reversed(&self, budget: &Budget) -> Result<Graph> {
        budget.reserve::<u32>(self.targets.len() + 2 * self.len())?;
        let mut ends = vec![0; self.len()];
        for chunk in self.targets.chunks(1 << 16) {
            budget.spend(chunk.len() as u64)?;
            chunk.iter().for_each(|&target| ends[target as usize] += 1);
        }
        // Each entry becomes the start of its row, and moves to the row's end as the row fills.
        let mut total = 0;
        for entry in &mut ends {
            total += std::mem::replace(entry, total);
        }
        let mut targets = vec![0; total];
        for node in 0..self.len() {
            budget.spend(self.successors(node).len() as u64)?;
            for &target in self.successors(node) {
                targets[ends[target as usize]] = node as u32;
                ends[target as usize] += 1;
            }
        }
        Ok(Graph { ends, targets })
    }

    /// Labels backwards from the nodes in `given`, which must include those without successors: N where some move
    /// reaches a P, P where every move reaches an N, and the rest D. Nearer ends go first, which gives the remoteness.
    pub fn label(&self, given: Vec<Option<Label>>, budget: &Budget) -> Result<Vec<Label>> {
        let predecessors = self.reversed(budget)?;
        let mut open_moves: Vec<usize> = (0..self.len()).map(|node| self.successors(node).len()).collect();
        let decided = given.iter().enumerate().filter_map(|(node, label)| {
            label.filter(|label| label.outcome != Outcome::D).map(|label| Reverse((label.remoteness, node)))
        });
        let mut queue: BinaryHeap<_> = decided.collect();
        let mut labels = given;
        while let Some(Reverse((remoteness, node))) = queue.pop() {
            budget.spend(1 + predecessors.successors(node).len() as u64)?;
            let is_p = labels[node].is_some_and(|label| label.outcome == Outcome::P);
            for &before in predecessors.successors(node) {
                let before = before as usize;
                open_moves[before] -= 1;
                if labels[before].is_none() && (is_p || open_moves[before] == 0) {
                    let outcome = if is_p { Outcome::N } else { Outcome::P };
                    labels[before] = Some(Label { outcome, remoteness: remoteness + 1 });
                    queue.push(Reverse((remoteness + 1, before)));
                }
            }
        }
        Ok(labels.into_iter().map(|label| label.unwrap_or(Label::at_end(Outcome::D))).collect())
    }

    /// The nodes that `root` reaches, successors first, and a node on a cycle if there is one.
    pub fn postorder(&self, root: usize, budget: &Budget) -> Result<(Vec<usize>, Option<usize>)> {
        let (mut order, mut on_cycle) = (Vec::new(), None);
        let (mut entered, mut left) = (vec![false; self.len()], vec![false; self.len()]);
        let mut path = vec![(root, self.successors(root).iter())];
        entered[root] = true;
        while let Some((node, rest)) = path.last_mut() {
            budget.spend(1)?;
            match rest.next().map(|&next| next as usize) {
                Some(next) if !entered[next] => {
                    entered[next] = true;
                    path.push((next, self.successors(next).iter()));
                }
                Some(next) if !left[next] => on_cycle = on_cycle.or(Some(next)),
                Some(_) => {}
                None => {
                    left[*node] = true;
                    order.push(*node);
                    path.pop();
                }
            }
        }
        Ok((order, on_cycle))
    }

    /// Fills in the SG values of the nodes in `order`. A node takes the mex of its valued successors once each other
    /// successor can move back to that value (Smith's rule). What stays without a value is ∞.
    pub fn fill_values(&self, order: &[usize], values: &mut [Option<i64>], budget: &Budget) -> Result<()> {
        let mut open: Vec<usize> = order.iter().copied().filter(|&node| values[node].is_none()).collect();
        loop {
            let mut still_open = Vec::new();
            for &node in &open {
                let successors = || self.successors(node).iter().map(|&next| next as usize);
                budget.spend(1 + successors().len() as u64)?;
                let least = mex(successors().filter_map(|next| values[next]));
                let returns = |next| self.successors(next).iter().any(|&back| values[back as usize] == Some(least));
                if successors().all(|next| values[next].is_some() || returns(next)) {
                    values[node] = Some(least);
                } else {
                    still_open.push(node);
                }
            }
            if still_open.len() == open.len() {
                return Ok(());
            }
            open = still_open;
        }
    }
}
