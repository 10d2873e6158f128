//! Finds a finite strategy in a game that can go on for ever. Each round explores a part of the state graph, takes all
//! that lies beyond as unknown, and labels backwards. A P or an N that is found in this way holds in the whole graph.
//!
//! The rounds go to the nearest positions first and to the smallest first, in turn. Either order finds a finite
//! strategy if there is one, but the first suits short strategies and the second long ones.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::graph::{Graph, Label};
use super::multisets::{Memo, NodeId};
use super::space::{Space, outcome_of, stuck_outcome};
use crate::error::{Error, ErrorKind, Result};
use crate::eval::{Flow, Rules};
use crate::value::{Outcome, Part, Value};

const LEAST_ROUND: u64 = 2_000;
/// A round looks at one move of each rule for so many of its steps, so that no rule hides the next.
const STEPS_PER_MOVE: u64 = 128;
const STEPS_TO_PROBE: u64 = 50_000;

/// What is asked of a position.
#[derive(Clone, Copy, Default)]
pub struct Aim {
    pub misere: bool,
    /// Whether the remoteness must be exact, or may be that of any strategy.
    pub quickest: bool,
}

#[derive(Clone, Copy)]
enum Order {
    Nearest,
    Smallest,
    Largest,
}

pub enum Status {
    Open,
    Answered(Label),
    /// All that is left needs moves that fail.
    Blocked,
}

pub struct Deepening {
    pub space: Space,
    /// Under normal play and under misère play. A remoteness here is that of the best strategy found so far, so each
    /// N has a P option with less, and each P has only options with less.
    bounds: [Memo<Label>; 2],
    root: Vec<Part>,
    aim: Aim,
    pub status: Status,
    /// By `Order`: the steps for its next round, and those that it has had.
    rounds: [(u64, u64); 2],
}

/// A position that a round has met.
#[derive(Default)]
struct Visit {
    depth: u32,
    /// In `Explored::options`.
    options: Range<usize>,
    /// Whether those are all that it has.
    is_complete: bool,
    steps: u64,
}

#[derive(Default)]
struct Explored {
    /// The root is the first.
    visits: IndexMap<NodeId, Visit, FxBuildHasher>,
    options: Vec<u32>,
    /// Whether more steps would have shown more.
    is_cut: bool,
    has_overflow: bool,
    /// How many positions had their moves listed, and how many of those were larger than all before.
    listed: usize,
    records: usize,
}

impl Deepening {
    pub fn new(rules: Rules, reduces: bool) -> Deepening {
        let (bounds, root, aim, rounds) = Default::default();
        Deepening { space: Space::new(rules, reduces), bounds, root, aim, status: Status::Open, rounds }
    }

    pub fn ask(&mut self, parts: &[Part], aim: Aim) {
        parts.clone_into(&mut self.root);
        (self.aim, self.status, self.rounds) = (aim, Status::Open, [(LEAST_ROUND, 0); 2]);
    }

    /// The steps spent on the present question.
    pub fn steps(&self) -> u64 {
        self.rounds[0].1 + self.rounds[1].1
    }

    /// Runs rounds until the question is settled, or has had `steps`.
    pub fn run(&mut self, steps: u64) -> Result<Option<Label>> {
        loop {
            match self.status {
                Status::Answered(label) => return Ok(Some(label)),
                Status::Open if self.steps() < steps => self.round()?,
                _ => return Ok(None),
            }
        }
    }

    pub fn bound(&mut self, parts: &[Part], misere: bool) -> Result<Option<Label>> {
        let node = self.space.node(parts)?;
        Ok(self.bounds[usize::from(misere)].get(node))
    }

    /// Whether the positions keep growing when the largest is always played on. It is a guess, which decides only how
    /// much work a search is given.
    pub fn sees_growth(&mut self) -> Result<bool> {
        let Explored { is_cut, has_overflow, listed, records, .. } =
            self.explore(Order::Largest, STEPS_TO_PROBE, 32)?;
        Ok(has_overflow || is_cut && records >= 8.max(listed / 8))
    }

    fn round(&mut self) -> Result<()> {
        let world = self.space.store.rules.world.clone();
        let is_near = self.aim.quickest || self.rounds[0].1 <= self.rounds[1].1;
        let order = if is_near { Order::Nearest } else { Order::Smallest };
        let (steps, before) = (self.rounds[order as usize].0, world.budget.steps());
        let explored = self.explore(order, steps, steps / STEPS_PER_MOVE)?;
        let (graph, labels) = self.label(&explored)?;

        let gap = explored.visits.values().filter(|visit| !visit.is_complete).map(|visit| visit.depth).min();
        let bounds = &mut self.bounds[usize::from(self.aim.misere)];
        for (&node, &label) in explored.visits.keys().zip(&labels) {
            let is_sure = label.outcome != Outcome::D || gap.is_none();
            if is_sure && bounds.get(node).is_none_or(|old| label.remoteness < old.remoteness) {
                bounds.set(node, label);
            }
        }
        // A quicker win than this would lie wholly before the gap.
        let is_exact = |gap| !self.aim.quickest || labels[0].remoteness <= gap + 1;
        if gap.is_none_or(|gap| labels[0].outcome != Outcome::D && is_exact(gap)) {
            self.status = Status::Answered(labels[0]);
        } else if !explored.is_cut {
            self.status = Status::Blocked;
        }
        let repeated = if self.aim.quickest { steps } else { steps_still_needed(&explored, &graph, &labels) };
        let had = self.rounds[order as usize].1 + world.budget.steps() - before;
        self.rounds[order as usize] = (LEAST_ROUND + 2 * repeated, had);
        Ok(())
    }

    /// The label that needs no look at the node's moves.
    fn given(&self, node: NodeId, trusts_bounds: bool) -> Option<Label> {
        let stuck = self.space.nodes.get(node).is_empty().then(|| stuck_outcome(self.aim.misere));
        let bound = self.bounds[usize::from(self.aim.misere)].get(node).filter(|_| trusts_bounds);
        self.space.ending(node).map(outcome_of).or(stuck).map(Label::at_end).or(bound)
    }

    fn explore(&mut self, order: Order, steps: u64, width: u64) -> Result<Explored> {
        let (world, mut explored) = (self.space.store.rules.world.clone(), Explored::default());
        explored.visits.insert(self.space.node(&self.root)?, Visit::default());
        let trusts_bounds = !self.aim.quickest && !matches!(order, Order::Largest);
        let (mut queue, mut options, mut least_key) = (BinaryHeap::new(), Vec::new(), u64::MAX);
        let (mut left, mut queued) = (steps, 0);
        loop {
            for (index, (&node, visit)) in explored.visits.iter_mut().enumerate().skip(queued) {
                visit.is_complete = self.given(node, trusts_bounds).is_some();
                let key = match order {
                    Order::Nearest => 0,
                    Order::Smallest => self.size(node),
                    Order::Largest => u64::MAX - self.size(node),
                };
                queue.extend((!visit.is_complete).then_some(Reverse((key, index, node))));
            }
            queued = explored.visits.len();
            let Some(Reverse((key, index, node))) = queue.pop().filter(|_| left > 0) else {
                explored.is_cut |= left == 0;
                return Ok(explored);
            };
            (explored.listed, explored.records) =
                (explored.listed + 1, explored.records + usize::from(key < least_key));
            least_key = least_key.min(key);

            let (before, mut fault) = (world.budget.steps(), None);
            let listing = world.budget.ration(left, || self.list_options(node, width, &mut options, &mut fault));
            let steps = 1 + world.budget.steps() - before;
            left = left.saturating_sub(steps);
            // A limit that the whole session has met is no fault of this position.
            let is_cut = listing.or_else(|error| {
                fault = Some(error);
                world.budget.check().map(|()| false)
            })?;
            explored.is_cut |= is_cut;
            explored.has_overflow |= fault.as_ref().is_some_and(Error::is_overflow);

            let (first, depth) = (explored.options.len(), explored.visits[index].depth);
            for option in options.drain(..) {
                let entry = explored.visits.entry(option);
                explored.options.push(entry.index() as u32);
                entry.or_insert(Visit { depth: depth + 1, ..Visit::default() });
            }
            let (options, is_complete) = (first..explored.options.len(), !is_cut && fault.is_none());
            explored.visits[index] = Visit { depth, options, is_complete, steps };
        }
    }

    /// Lists up to `width` options by each rule, and says whether that left any out. Moves that fail are left out too.
    fn list_options(
        &mut self,
        node: NodeId,
        width: u64,
        options: &mut Vec<NodeId>,
        fault: &mut Option<Error>,
    ) -> Result<bool> {
        let (rules, parts) = (self.space.store.rules.clone(), self.space.parts(node));
        let mut is_cut = false;
        for (index, part) in parts.iter().enumerate().filter(|&(index, part)| index == 0 || parts[index - 1] != *part) {
            for rule in 0..rules.game(part).rules.len() {
                let (mut count, mut ids) = (0, Vec::new());
                let flow = rules.each_sound_move(part, rule, fault, |_, _, result| {
                    ids.clear();
                    self.space.store.moves += 1;
                    self.space.store.add(result, &mut ids)?;
                    options.push(self.space.after(node, index, &ids)?);
                    count += 1;
                    Ok(Flow::stop_if(count > width))
                })?;
                is_cut |= flow == Flow::Stop;
            }
        }
        Ok(is_cut)
    }

    fn label(&self, explored: &Explored) -> Result<(Graph, Vec<Label>)> {
        let (mut graph, mut given) = (Graph::default(), Vec::new());
        for (index, (&node, visit)) in (0..).zip(&explored.visits) {
            // A move to itself stands for the options that are unknown: it neither wins nor lets the node be lost.
            let unknown = (!visit.is_complete).then_some(index);
            graph.push(explored.options[visit.options.clone()].iter().copied().chain(unknown));
            let is_leaf = graph.successors(index as usize).is_empty();
            let stuck = Label::at_end(stuck_outcome(self.aim.misere));
            given.push(is_leaf.then(|| self.given(node, !self.aim.quickest).unwrap_or(stuck)));
        }
        let labels = graph.label(given, &self.space.store.rules.world.budget)?;
        Ok((graph, labels))
    }

    /// Only finitely many positions have any one size.
    fn size(&self, node: NodeId) -> u64 {
        let of_part = |&id| {
            let part = self.space.store.part(id);
            let params = part.instance.params.iter().filter(|param| matches!(param, Value::Int(_)));
            total(part.fields.iter().chain(params).map(size_of_value))
        };
        total(self.space.nodes.get(node).iter().map(of_part))
    }
}

fn total(sizes: impl Iterator<Item = u64>) -> u64 {
    sizes.fold(1, u64::saturating_add)
}

fn size_of_value(value: &Value) -> u64 {
    match value {
        Value::Int(int) => int.unsigned_abs(),
        Value::Str(_) | Value::Range(_) => value.len(),
        Value::List(items) | Value::Set(items) | Value::Tuple(items) => {
            total(items.iter().map(size_of_value)).saturating_add(value.len())
        }
        _ => 0,
    }
}

/// The steps that went to positions which the root still waits for. The next round will spend them again.
fn steps_still_needed(explored: &Explored, graph: &Graph, labels: &[Label]) -> u64 {
    let (mut is_met, mut pending, mut steps) = (vec![false; graph.len()], vec![0], 0);
    while let Some(index) = pending.pop() {
        if labels[index].outcome == Outcome::D && !std::mem::replace(&mut is_met[index], true) {
            steps += explored.visits[index].steps;
            pending.extend(graph.successors(index).iter().map(|&next| next as usize));
        }
    }
    steps
}

/// Whether a search that ended with this error might have done without the branch that it was in.
pub fn may_be_needless(error: &Error) -> bool {
    error.kind() == ErrorKind::Limit || error.is_overflow()
}
