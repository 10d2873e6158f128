//! Shows that play ends: finds a list of whole numbers for each position that every move lowers in dictionary order.
//! A split must lower it for each part that it leaves.

use super::automata::{Point, Set, Sets, Term};
use super::model::{Model, Region, Target};
use crate::error::Result;
use crate::ir::CompareOp;

/// How many weightings of a position's numbers are held against sample moves, and how many against all moves.
const WEIGHTINGS: [usize; 2] = [30_000, 24];

/// Each rank has a term for each kind, which is never negative.
pub struct Ranks(Vec<Vec<Term>>);

/// The moves from one kind to one target that no rank so far has lowered.
struct Remaining {
    from: usize,
    target: Target,
    moves: Set,
}

struct RankSearch<'a> {
    sets: &'a Sets<'a>,
    model: &'a Model,
    remaining: Vec<Remaining>,
    /// How some of the remaining moves change a position's numbers.
    samples: Vec<Vec<i128>>,
    ranks: Vec<Vec<Term>>,
}

/// A rank from a kind and a position's numbers.
type Candidate<'a> = &'a dyn Fn(usize, &[Term]) -> Result<Term>;

impl Ranks {
    pub fn find(sets: &Sets, model: &Model, region: &Region) -> Result<Option<Ranks>> {
        let mut remaining = Vec::new();
        for (from, played) in model.moves() {
            for target in &played.targets {
                let tracks = [&model.kinds[from].layout.tracks[..], &target.tracks].concat();
                let moves = sets.onto(&tracks, &sets.and(&played.allowed, &region[from])?)?;
                remaining.extend((!moves.is_empty()).then(|| Remaining { from, target: target.clone(), moves }));
            }
        }
        let mut search = RankSearch { sets, model, remaining, samples: Vec::new(), ranks: Vec::new() };
        while !search.remaining.is_empty() {
            if search.ranks.len() > model.kinds.len() + 12 || !search.add_rank()? {
                return Ok(None);
            }
        }
        Ok(Some(Ranks(search.ranks)))
    }

    /// A position of the region from which play reaches no other, with its kind.
    pub fn least(&self, sets: &Sets, model: &Model, region: &[Set]) -> Result<Option<(usize, Point)>> {
        let mut region = region.to_vec();
        for rank in &self.0 {
            let values = rank.iter().zip(&region).map(|(term, own)| sets.values(term, own, 1));
            let Some(least) = values.collect::<Result<Vec<_>>>()?.into_iter().flatten().min() else { return Ok(None) };
            let is_least = |kind: usize| sets.compare(&rank[kind], CompareOp::Equal, &sets.number(least));
            region = model.region(|kind| sets.and(&region[kind], &is_least(kind)?))?;
        }
        let Some(kind) = region.iter().position(|own| !own.is_empty()) else { return Ok(None) };
        Ok(sets.first_member(&model.kinds[kind].layout.tracks, &region[kind])?.map(|point| (kind, point)))
    }
}

impl RankSearch<'_> {
    /// Takes the candidate as the next rank, if no remaining move raises it, some lower it, and it has a floor there.
    fn try_rank(&mut self, candidate: Candidate) -> Result<bool> {
        let (sets, kinds) = (self.sets, &self.model.kinds);
        let on = |kind: usize, tracks: &[usize]| candidate(kind, &kinds[kind].layout.read(sets, tracks)?);
        let terms = (0..kinds.len()).map(|kind| on(kind, &kinds[kind].layout.tracks)).collect::<Result<Vec<_>>>()?;
        let (mut level, mut depth) = (Vec::new(), None);
        for own in &self.remaining {
            let (before, after) = (&terms[own.from], on(own.target.kind, &own.target.tracks)?);
            let such = |op| sets.and(&own.moves, &sets.compare(&after, op, before)?);
            if let Some(point) = sets.short_members(&such(CompareOp::Greater)?)?.first() {
                self.samples.push(self.change(own, point));
                return Ok(false);
            }
            let falling = such(CompareOp::Less)?;
            if !falling.is_empty() {
                let bound =
                    if before.is_natural() { Some(0) } else { sets.upper_bound(&sets.scale(before, -1)?, &falling)? };
                let Some(bound) = bound else { return Ok(false) };
                depth = depth.max(Some(bound));
            }
            level.push(such(CompareOp::Equal)?);
        }
        let Some(depth) = depth else { return Ok(false) };
        let floored = |term: &Term| sets.max(&sets.add(term, &sets.number(depth + 1))?, &sets.number(0));
        self.ranks.push(terms.iter().map(floored).collect::<Result<_>>()?);
        self.remaining.iter_mut().zip(level).for_each(|(own, level)| own.moves = level);
        self.remaining.retain(|own| !own.moves.is_empty());
        Ok(true)
    }

    fn change(&self, own: &Remaining, point: &Point) -> Vec<i128> {
        let (from, to) = (&self.model.kinds[own.from].layout, &self.model.kinds[own.target.kind].layout);
        let (before, after) = (from.tuple(&from.tracks, point), to.tuple(&own.target.tracks, point));
        let at = |tuple: &[i128], index| tuple.get(index).copied().unwrap_or(0);
        (0..before.len().max(after.len())).map(|index| at(&after, index) - at(&before, index)).collect()
    }

    fn add_rank(&mut self) -> Result<bool> {
        let sets = self.sets;
        let weighted = |weights: &[i128], numbers: &[Term]| {
            let mut terms = numbers.iter().zip(weights.iter().cycle());
            terms.try_fold(sets.number(0), |sum, (number, &weight)| sets.add(&sum, &sets.scale(number, weight)?))
        };
        // The sum of many numbers makes a large automaton, so there single numbers come first.
        let width = self.model.kinds.iter().map(|kind| kind.layout.tracks.len()).max().unwrap_or(0);
        if width <= 3 && self.try_rank(&|_, numbers| weighted(&[1], numbers))? {
            return Ok(true);
        }
        self.samples.clear();
        for own in &self.remaining {
            let changes: Vec<_> = sets.short_members(&own.moves)?.iter().map(|point| self.change(own, point)).collect();
            self.samples.extend(changes.into_iter().take(16));
        }
        let mut tried = 0;
        for weights in (1..=64).flat_map(|size| weightings(width, size)).take(WEIGHTINGS[0]) {
            sets.budget.spend(self.samples.len() as u64 + 32)?;
            let weigh = |change: &Vec<i128>| {
                change.iter().zip(&weights).map(|(a, b)| a.clamp(&-(1 << 99), &(1 << 99)) * b).sum()
            };
            let changes = || self.samples.iter().map(weigh);
            if tried < WEIGHTINGS[1] && changes().all(|change: i128| change <= 0) && changes().any(|change| change < 0)
            {
                tried += 1;
                if self.try_rank(&|_, numbers| weighted(&weights, numbers))? {
                    return Ok(true);
                }
            }
        }
        let largest =
            |numbers: &[Term]| numbers.iter().try_fold(sets.number(0), |most, number| sets.max(&most, number));
        let spread = |numbers: &[Term]| {
            let mut pairs =
                (0..numbers.len()).flat_map(|high| (0..high).map(move |low| (&numbers[low], &numbers[high])));
            pairs.try_fold(sets.number(0), |sum, (a, b)| {
                sets.add(&sum, &sets.subtract(&sets.max(a, b)?, &sets.min(a, b)?)?)
            })
        };
        Ok(self.try_rank(&|_, numbers| largest(numbers))?
            || self.try_rank(&|_, numbers| spread(numbers))?
            || self.try_having_moves()?)
    }

    /// 1 where a remaining move starts, and 0 elsewhere. It serves where play passes from one phase or game to another.
    fn try_having_moves(&mut self) -> Result<bool> {
        let (sets, model) = (self.sets, self.model);
        let starts = model.region(|kind| {
            let own = self.remaining.iter().filter(|own| own.from == kind);
            sets.any(own.map(|own| sets.onto(&model.kinds[kind].layout.tracks, &own.moves)))
        })?;
        self.try_rank(&|kind, numbers| {
            let layout = &model.kinds[kind].layout;
            let has_moves = sets.substitute(&starts[kind], &layout.tracks, &layout.write(sets, numbers)?)?;
            sets.choose(&has_moves, &sets.number(1), &sets.number(0))
        })
    }
}

/// The lists of `width` ints whose sizes add up to `size`.
fn weightings(width: usize, size: i128) -> Box<dyn Iterator<Item = Vec<i128>>> {
    let Some(rest) = width.checked_sub(1) else { return Box::new((size == 0).then(Vec::new).into_iter()) };
    Box::new((-size..=size).rev().flat_map(move |first| {
        weightings(rest, size - first.abs()).map(move |others| [&[first][..], &others].concat())
    }))
}
