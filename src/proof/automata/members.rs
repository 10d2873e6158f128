//! Finds, lists and counts the members of a set.

use rustc_hash::FxHashMap;

use super::automaton::{Automaton, Edge, Label, Track};
use super::digits::{Digits, Numeration};
use super::sets::{Set, Sets};
use crate::error::{Error, Result};

/// A number for each of some tracks. The others hold 0.
pub type Point = Vec<(Track, i128)>;

/// A point's digits, by track.
struct Written(Vec<(Track, Digits)>);

impl Written {
    fn new(numeration: Numeration, point: &[(Track, i128)]) -> Written {
        Written(point.iter().map(|&(track, number)| (track, numeration.digits(number))).collect())
    }

    fn len(&self) -> usize {
        self.0.iter().map(|own| own.1.len()).max().unwrap_or(0)
    }

    fn digit(&self, track: Track, place: usize) -> u8 {
        self.0.iter().find(|own| own.0 == track).and_then(|own| own.1.get(place).copied()).unwrap_or(0)
    }
}

impl Automaton {
    pub fn label_at(&self, numeration: Numeration, point: &[(Track, i128)]) -> Label {
        let written = Written::new(numeration, point);
        let places = (0..written.len()).rev();
        self.labels[places.fold(0, |state, place| self.next(state, |track| written.digit(track, place)))]
    }

    /// Where the set is the graph of a function, the number on `result` that goes with the point. None if there is
    /// none below 2^64.
    pub fn function_at(&self, numeration: Numeration, point: &[(Track, i128)], result: Track) -> Option<i128> {
        let (written, weights, dead) = (Written::new(numeration, point), numeration.weights(), self.dead_state());
        // Two results that reach one state would both be accepted, or neither, so one of them may stand for both.
        let (mut reached, mut next) = (FxHashMap::from_iter([(0, 0)]), FxHashMap::default());
        for place in (0..written.len().max(numeration.digits(1 << 64).len())).rev() {
            for (state, number) in reached.drain() {
                for digit in 0..numeration.radix() as u8 {
                    let to =
                        self.next(state, |track| if track == result { digit } else { written.digit(track, place) });
                    next.extend((Some(to) != dead).then(|| (to, number + i128::from(digit) * weights[place])));
                }
            }
            std::mem::swap(&mut reached, &mut next);
        }
        reached.into_iter().find(|end| self.labels[end.0] != 0).map(|end| end.1)
    }

    /// Visits each state that the edge leads to, with the tracks tested on one way there, and their digits.
    fn each_state(&self, edge: Edge, seen: &mut [bool], letter: &mut Point, visit: &mut dyn FnMut(usize, &Point)) {
        match edge {
            Edge::State(state) => visit(state as usize, letter),
            Edge::Node(index) if std::mem::replace(&mut seen[index as usize], true) => {}
            Edge::Node(index) => {
                let node = self.nodes[index as usize];
                for digit in 0..self.radix {
                    letter.push((node.track as Track, digit as i128));
                    self.each_state(node.children[digit], seen, letter, visit);
                    letter.pop();
                }
            }
        }
    }
}

fn too_long() -> Error {
    Error::limit("a number passes 2^120")
}

impl Sets<'_> {
    /// For each state that accepts, one of the shortest members that end there. The shortest come first.
    pub fn short_members(&self, set: &Set) -> Result<Vec<Point>> {
        self.budget.spend(16 * set.nodes.len() as u64)?;
        let mut reached_by: Vec<Option<(usize, Point)>> = vec![None; set.states()];
        let (mut queue, mut seen, mut members) = (vec![0], vec![false; set.nodes.len()], Vec::new());
        let mut next = 0;
        while let Some(&state) = queue.get(next) {
            next += 1;
            set.each_state(set.transitions[state], &mut seen, &mut Vec::new(), &mut |to, letter| {
                if to != 0 && reached_by[to].is_none() {
                    reached_by[to] = Some((state, letter.clone()));
                    queue.push(to);
                }
            });
            if set.labels[state] != 0 {
                let steps = std::iter::successors(reached_by[state].as_ref(), |step| reached_by[step.0].as_ref());
                let number = |track| {
                    let digit = |letter: &Point| letter.iter().find(|own| own.0 == track).map_or(0, |own| own.1 as u8);
                    Some((track, self.numeration.number(steps.clone().map(|step| digit(&step.1)))?))
                };
                match set.tracks.iter().map(|&track| number(track)).collect() {
                    Some(member) => members.push(member),
                    None if members.is_empty() => return Err(too_long()),
                    None => break,
                }
            }
        }
        Ok(members)
    }

    /// The least `limit` numbers that members have on this track.
    pub fn values_on(&self, track: Track, set: &Set, limit: usize) -> Result<Vec<i128>> {
        let set = self.meet(&self.onto(&[track], set)?, &self.numbers(&[track])?, |_, _| 1)?;
        let (radix, weights) = (self.numeration.radix() as u8, self.numeration.weights());
        let successors = |state| (0..radix).map(move |digit| (digit, state));
        let step = |(digit, state): (u8, usize)| set.next(state, |_| digit);
        // By the number of digits to come, the states that can still accept.
        let mut accepts: Vec<Vec<bool>> = vec![set.labels.iter().map(|&label| label != 0).collect()];
        let mut values: Vec<i128> = accepts[0][0].then_some(0).into_iter().collect();
        // The live states after a word as long as the numbers that are next, with no leading zero.
        let mut live: Vec<usize> = successors(0).skip(1).map(step).collect();
        let dead = set.dead_state();
        loop {
            live.retain(|&state| Some(state) != dead);
            live.sort_unstable();
            live.dedup();
            if live.is_empty() || values.len() >= limit {
                values.truncate(limit);
                return Ok(values);
            }
            if accepts.len() == weights.len() {
                return Err(too_long());
            }
            self.budget.spend(8 * set.states() as u64)?;
            let mut pending = vec![(0, accepts.len(), 0)];
            while let Some((state, left, number)) = pending.pop().filter(|_| values.len() < limit) {
                self.budget.spend(4)?;
                let Some(place) = left.checked_sub(1) else {
                    values.push(number);
                    continue;
                };
                for letter in successors(state).skip((left == accepts.len()).into()).rev() {
                    let next = (step(letter), place, number + i128::from(letter.0) * weights[place]);
                    pending.extend(accepts[place][next.0].then_some(next));
                }
            }
            let shorter = &accepts[accepts.len() - 1];
            accepts
                .push((0..set.states()).map(|state| successors(state).any(|letter| shorter[step(letter)])).collect());
            live = live.into_iter().flat_map(successors).map(step).collect();
        }
    }

    /// The first `limit` members in dictionary order, as seen on these tracks.
    pub fn first_members(&self, tracks: &[Track], set: &Set, limit: usize) -> Result<Vec<Point>> {
        let Some((&track, rest)) = tracks.split_first() else {
            return Ok(if set.is_empty() { Vec::new() } else { vec![Vec::new()] });
        };
        let mut members = Vec::new();
        for number in self.values_on(track, set, limit)? {
            let ends = match rest {
                _ if members.len() == limit => break,
                [] => vec![Vec::new()],
                _ => {
                    let fixed = self.exists(&[track], &self.and(set, &self.constant(track, number)?)?)?;
                    self.first_members(rest, &fixed, limit - members.len())?
                }
            };
            members.extend(ends.into_iter().map(|end| [vec![(track, number)], end].concat()));
        }
        Ok(members)
    }

    pub fn first_member(&self, tracks: &[Track], set: &Set) -> Result<Option<Point>> {
        Ok(self.first_members(tracks, set, 1)?.pop())
    }

    /// How many members a set on these ascending tracks has. None if they are too many for an `i128`, or endless.
    pub fn count(&self, tracks: &[Track], set: &Set) -> Result<Option<i128>> {
        let set = self.meet(set, &self.numbers(tracks)?, |_, _| 1)?;
        let level = |edge| tracks.partition_point(|&track| (track as u32) < set.track_at(edge));
        let mut counts: Vec<i128> = set.labels.iter().map(|&label| label as i128).collect();
        // In a finite set, no member has as many digits as there are states. In an endless one, more members come
        // within that many digits more.
        let mut so_far = 0;
        for length in 1..=2 * set.states() {
            self.budget.spend(8 * (set.nodes.len() + set.states()) as u64)?;
            let mut by_node: Vec<i128> = Vec::with_capacity(set.nodes.len());
            let words = |edge, from: usize, by_node: &[i128]| {
                let below = match edge {
                    Edge::State(state) => counts[state as usize],
                    Edge::Node(index) => by_node[index as usize],
                };
                below.saturating_mul((set.radix as i128).saturating_pow((level(edge) - from) as u32))
            };
            for (index, node) in set.nodes.iter().enumerate() {
                let next = level(Edge::Node(index as u32)) + 1;
                let children = node.children[..set.radix].iter().map(|&child| words(child, next, &by_node));
                by_node.push(children.fold(0, i128::saturating_add));
            }
            let longer: Vec<i128> = set.transitions.iter().map(|&edge| words(edge, 0, &by_node)).collect();
            let is_settled = longer[1..].iter().all(|&count| count == 0) && longer[0] == counts[0];
            counts = longer;
            if is_settled || length == set.states() {
                so_far = counts[0];
            }
            if is_settled {
                break;
            }
        }
        Ok(Some(so_far).filter(|&count| count == counts[0] && count < i128::MAX))
    }
}
