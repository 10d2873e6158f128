//! Layered graph layout after Sugiyama: rank the nodes, order each layer to avoid crossings, then straighten.

use crate::budget::Budget;
use crate::error::Result;

/// The room that a passing arrow takes in a layer, and the least gap between two nodes.
const LANE: f64 = 12.0;
const GAP: f64 = 26.0;

/// How many items all the sweeps of one phase may visit together.
const EFFORT: usize = 2_000_000;

/// Each node's layer: the longest way to it from node 0, not counting the arrows that close a cycle.
pub fn ranks(count: usize, arrows: &[[usize; 2]]) -> Vec<usize> {
    let mut successors = vec![Vec::new(); count];
    arrows.iter().for_each(|&[from, to]| successors[from].push(to));
    let (mut finished, mut seen) = (Vec::new(), vec![false; count]);
    let mut stack = vec![(0, successors[0].iter())];
    seen[0] = true;
    while let Some((node, rest)) = stack.last_mut() {
        match rest.find(|&&next| !seen[next]) {
            Some(&next) => {
                seen[next] = true;
                stack.push((next, successors[next].iter()));
            }
            None => {
                finished.push(*node);
                stack.pop();
            }
        }
    }
    let (mut ranks, mut ranked) = (vec![0; count], vec![false; count]);
    for &node in finished.iter().rev() {
        ranked[node] = true;
        for &next in successors[node].iter().filter(|&&next| !ranked[next]) {
            ranks[next] = ranks[next].max(ranks[node] + 1);
        }
    }
    ranks
}

/// The items are the nodes, and after them one for each layer that an arrow passes through.
pub struct Layers {
    pub ranks: Vec<usize>,
    /// For each arrow, its items from the lower rank to the higher.
    pub chains: Vec<Vec<usize>>,
    nodes: usize,
    rows: Vec<Vec<usize>>,
    /// Each item's neighbours in the layer before, and in the layer after.
    links: Vec<[Vec<usize>; 2]>,
}

impl Layers {
    pub fn new(mut ranks: Vec<usize>, arrows: &[[usize; 2]], budget: &Budget) -> Result<Layers> {
        let (nodes, mut chains) = (ranks.len(), Vec::new());
        for &[from, to] in arrows {
            let [first, last] = if ranks[from] < ranks[to] { [from, to] } else { [to, from] };
            let passing = ranks.len();
            ranks.extend(ranks[first] + 1..ranks[last]);
            chains
                .push([first].into_iter().chain(passing..ranks.len()).chain((first != last).then_some(last)).collect());
        }
        budget.reserve::<[u8; 400]>(ranks.len())?;
        let mut links = vec![[Vec::new(), Vec::new()]; ranks.len()];
        for pair in chains.iter().flat_map(|chain: &Vec<usize>| chain.windows(2)) {
            links[pair[0]][1].push(pair[1]);
            links[pair[1]][0].push(pair[0]);
        }
        let mut rows = vec![Vec::new(); ranks.iter().max().map_or(0, |last| last + 1)];
        ranks.iter().enumerate().for_each(|(item, &rank)| rows[rank].push(item));
        let mut layers = Layers { ranks, chains, nodes, rows, links };
        layers.reduce_crossings(budget)?;
        Ok(layers)
    }

    fn sweeps(&self, most: usize) -> usize {
        (EFFORT / self.ranks.len()).clamp(2, most)
    }

    /// Sorts each layer by the mean place of its neighbours, up and down in turn, and keeps the best order met.
    fn reduce_crossings(&mut self, budget: &Budget) -> Result<()> {
        let mut places = vec![0; self.ranks.len()];
        let number =
            |row: &[usize], places: &mut [usize]| row.iter().enumerate().for_each(|(at, &item)| places[item] = at);
        self.rows.iter().for_each(|row| number(row, &mut places));
        let mut best = (usize::MAX, Vec::new());
        for sweep in 0..self.sweeps(24) {
            let side = sweep % 2;
            for step in 0..self.rows.len() {
                let rank = if side == 0 { step } else { self.rows.len() - 1 - step };
                budget.spend(self.rows[rank].len() as u64)?;
                self.rows[rank].sort_by_cached_key(|&item| {
                    let links = &self.links[item][side];
                    let total: usize = links.iter().map(|&other| places[other]).sum();
                    (total * 1024).checked_div(links.len()).unwrap_or(places[item] * 1024)
                });
                number(&self.rows[rank], &mut places);
                self.swap_neighbours(rank, &places);
                number(&self.rows[rank], &mut places);
            }
            let crossings = self.rows.iter().map(|row| self.crossings_after(row, &places)).sum();
            if crossings < best.0 {
                best = (crossings, self.rows.clone());
            }
        }
        self.rows = best.1;
        Ok(())
    }

    fn swap_neighbours(&mut self, rank: usize, places: &[usize]) {
        let crossings = |left: usize, right: usize| -> usize {
            let sides = self.links[left].iter().zip(&self.links[right]);
            sides.flat_map(|(a, b)| a.iter().map(|&a| b.iter().filter(|&&b| places[b] < places[a]).count())).sum()
        };
        let row = &mut self.rows[rank];
        for at in (1..row.len()).chain((1..row.len()).rev()) {
            if crossings(row[at], row[at - 1]) < crossings(row[at - 1], row[at]) {
                row.swap(at - 1, at);
            }
        }
    }

    fn crossings_after(&self, row: &[usize], places: &[usize]) -> usize {
        let (mut ends, mut count) = (Vec::new(), 0);
        for &item in row {
            let own = self.links[item][1].iter().map(|&next| places[next]);
            count += own.clone().map(|place| ends.len() - ends.partition_point(|&end| end <= place)).sum::<usize>();
            own.for_each(|place| ends.insert(ends.partition_point(|&end| end <= place), place));
        }
        count
    }

    /// The middle of each item along its layer, given how much room each node takes that way.
    pub fn offsets(&self, breadths: &[f64], budget: &Budget) -> Result<Vec<f64>> {
        let room = |item: usize| breadths.get(item).map_or(LANE, |breadth| breadth + GAP);
        let mut offsets = vec![0.0; self.ranks.len()];
        for sweep in 0..self.sweeps(200) {
            for step in 0..self.rows.len() {
                let row = &self.rows[if sweep % 2 == 0 { step } else { self.rows.len() - 1 - step }];
                budget.spend(row.len() as u64)?;
                let target = |&item: &usize| {
                    // A long arrow pulls harder on its own pieces, which keeps it straight.
                    let pull = |other: usize| if item.min(other) >= self.nodes { 4.0 } else { 1.0 };
                    let pulls = self.links[item].iter().flatten().map(|&other| (pull(other), offsets[other]));
                    let (weight, total) = pulls.fold((1e-9, 0.0), |sum, (pull, at)| (sum.0 + pull, sum.1 + pull * at));
                    Target { offset: total / weight, weight, room: room(item) }
                };
                let separated = separate(&row.iter().map(target).collect::<Vec<_>>());
                row.iter().zip(separated).for_each(|(&item, offset)| offsets[item] = offset);
            }
        }
        Ok(offsets)
    }
}

struct Target {
    offset: f64,
    weight: f64,
    room: f64,
}

/// The offsets nearest to the targets that keep the order and do not overlap: items that collide move as one block.
fn separate(targets: &[Target]) -> Vec<f64> {
    struct Block {
        shift: f64,
        weight: f64,
        items: usize,
    }
    let (mut blocks, mut packed, mut end) = (Vec::<Block>::new(), Vec::new(), 0.0);
    for target in targets {
        let middle = end + target.room / 2.0;
        end += target.room;
        packed.push(middle);
        let mut block = Block { shift: target.offset - middle, weight: target.weight, items: 1 };
        while let Some(left) = blocks.pop_if(|left| left.shift > block.shift) {
            let weight = left.weight + block.weight;
            let shift = (left.shift * left.weight + block.shift * block.weight) / weight;
            block = Block { shift, weight, items: left.items + block.items };
        }
        blocks.push(block);
    }
    let shifts = blocks.iter().flat_map(|block| std::iter::repeat_n(block.shift, block.items));
    packed.iter().zip(shifts).map(|(middle, shift)| middle + shift).collect()
}
