//! The lost sums of some generators, as a decision diagram.
//!
//! A node of level j is a set of sums of the generators 0 to j. Its children, of level j - 1, are the slices with 0, 1,
//! 2, ... copies of generator j, and they must repeat from some point on. Where they never do, the work runs out.

use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::allowance::{Allowance, Halt};

pub type Node = u32;

/// The two sets of sums of no generators.
const NOTHING: Node = 0;
const EMPTY_SUM: Node = 1;

/// An option of a generator: earlier generators, each with a count.
pub type Word = Vec<(usize, u32)>;

/// The slices of a node, which go back to `again` after the last.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Lasso {
    slices: Rc<[Node]>,
    again: usize,
}

impl Lasso {
    fn after(&self, at: usize) -> usize {
        if at + 1 < self.slices.len() { at + 1 } else { self.again }
    }
}

struct Level {
    options: Vec<Word>,
    nothing: Node,
    empty_sum: Node,
}

#[derive(Default)]
pub struct Diagram {
    levels: Vec<Level>,
    nodes: IndexSet<Lasso, FxBuildHasher>,
    unions: FxHashMap<(Node, Node), Node>,
    shifts: FxHashMap<(Node, usize), Node>,
    threats: FxHashMap<Node, Node>,
    solutions: FxHashMap<Node, Node>,
}

impl Diagram {
    pub fn generators(&self) -> usize {
        self.levels.len()
    }

    pub fn push_generator(&mut self, options: Vec<Word>) {
        let below = self.levels.last().map_or((NOTHING, EMPTY_SUM), |level| (level.nothing, level.empty_sum));
        let (nothing, empty_sum) = (self.node(vec![below.0], 0), self.node(vec![below.1, below.0], 1));
        self.levels.push(Level { options, nothing, empty_sum });
    }

    /// The lost sums of the first `generators` generators. The player to move wins the empty sum.
    pub fn lost(&mut self, generators: usize, work: &Allowance) -> Result<Node, Halt> {
        self.solve(self.levels[generators - 1].empty_sum, generators, work)
    }

    pub fn holds_empty_sum(&self, mut node: Node) -> bool {
        while node > EMPTY_SUM {
            node = self.lasso(node).slices[0];
        }
        node == EMPTY_SUM
    }

    fn lasso(&self, node: Node) -> Lasso {
        self.nodes[node as usize - 2].clone()
    }

    /// Equal sets get the same node, so the lasso is made as short as it can be.
    fn node(&mut self, mut slices: Vec<Node>, mut again: usize) -> Node {
        let cycle = &slices[again..];
        let repeats =
            |&period: &usize| cycle.len().is_multiple_of(period) && cycle[period..] == cycle[..cycle.len() - period];
        let period = (1..cycle.len()).find(repeats).unwrap_or(cycle.len());
        while again > 0 && slices[again - 1] == slices[again - 1 + period] {
            again -= 1;
        }
        slices.truncate(again + period);
        self.nodes.insert_full(Lasso { slices: slices.into(), again }).0 as Node + 2
    }

    fn union(&mut self, a: Node, b: Node, height: usize, work: &Allowance) -> Result<Node, Halt> {
        let (a, b) = (a.min(b), a.max(b));
        if height == 0 || a == b || a == self.levels[height - 1].nothing {
            return Ok(b);
        }
        if let Some(&known) = self.unions.get(&(a, b)) {
            return Ok(known);
        }
        let (left, right) = (self.lasso(a), self.lasso(b));
        let again = left.again.max(right.again);
        let (mut slices, mut at, mut looped) = (Vec::new(), (0, 0), (0, 0));
        while slices.len() <= again || at != looped {
            work.spend(2)?;
            if slices.len() == again {
                looped = at;
            }
            slices.push(self.union(left.slices[at.0], right.slices[at.1], height - 1, work)?);
            at = (left.after(at.0), right.after(at.1));
        }
        let union = self.node(slices, again);
        self.unions.insert((a, b), union);
        Ok(union)
    }

    /// The sums that are in `node`, a set over `height` generators, once `generator` is added to them.
    pub fn shift(&mut self, node: Node, generator: usize, height: usize, work: &Allowance) -> Result<Node, Halt> {
        if let Some(&known) = self.shifts.get(&(node, generator)) {
            return Ok(known);
        }
        let Lasso { slices, again } = self.lasso(node);
        work.spend(2 * slices.len() as u64)?;
        let shifted = if generator + 1 == height {
            self.node([&slices[1..], &slices[again..=again]].concat(), again)
        } else {
            let slices = slices.iter().map(|&slice| self.shift(slice, generator, height - 1, work));
            let slices = slices.collect::<Result<_, _>>()?;
            self.node(slices, again)
        };
        self.shifts.insert((node, generator), shifted);
        Ok(shifted)
    }

    /// The sums over `height` generators where one copy of the next generator has a move into `lost`.
    fn threat(&mut self, lost: Node, height: usize, work: &Allowance) -> Result<Node, Halt> {
        if height == 0 {
            return Ok(lost);
        }
        if let Some(&known) = self.threats.get(&lost) {
            return Ok(known);
        }
        let mut threat = self.levels[height - 1].nothing;
        for option in self.levels[height].options.clone() {
            let mut shifted = lost;
            for (generator, count) in option {
                for _ in 0..count {
                    work.spend(1)?;
                    shifted = self.shift(shifted, generator, height, work)?;
                }
            }
            threat = self.union(threat, shifted, height, work)?;
        }
        self.threats.insert(lost, threat);
        Ok(threat)
    }

    /// The lost sums over `height` generators, when those in `won` are won for an outside reason.
    fn solve(&mut self, won: Node, height: usize, work: &Allowance) -> Result<Node, Halt> {
        if height == 0 {
            return Ok(won ^ EMPTY_SUM);
        }
        if let Some(&known) = self.solutions.get(&won) {
            return Ok(known);
        }
        let outside = self.lasso(won);
        let mut met: FxHashMap<(usize, Node), usize> = FxHashMap::default();
        let (mut slices, mut at, mut slice_won) = (Vec::new(), 0, outside.slices[0]);
        let again = loop {
            work.spend(4)?;
            let lost = self.solve(slice_won, height - 1, work)?;
            // A slice and the place in `outside` settle every later slice.
            if let Some(earlier) = met.insert((at, lost), slices.len()) {
                break earlier;
            }
            slices.push(lost);
            at = outside.after(at);
            let threat = self.threat(lost, height - 1, work)?;
            slice_won = self.union(outside.slices[at], threat, height - 1, work)?;
        };
        let lost = self.node(slices, again);
        self.solutions.insert(won, lost);
        Ok(lost)
    }
}
