//! Who wins a sum in misère play. Its parts cannot be valued one by one, so whole sums are searched, as sorted lists of
//! the parts' numbers. Small parts that play alike share a number, and Nim heaps of one counter cancel in pairs.

use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::options::{first_option, parts};
use super::table::Table;
use crate::budget::Budget;
use crate::native::runtime::keys::{LAST_PART, WIDE_ENTRY};
use crate::native::runtime::machine::Halt;

/// A longer game, or one with a cycle, is left to the interpreter.
const DEEPEST: usize = 400;
/// A part of a smaller size is compared with those before it.
const SMALL: u32 = 11;
/// The numbers below this stand for the Nim heaps 0, 2, 4, ...
const EVEN_HEAPS: u32 = 8;
const NIM_HEAPS: u32 = 2 * EVEN_HEAPS;
/// Where each part is in more sums than this, simplifying the parts pays better than searching the sums.
const SUMS_PER_PART: usize = 32;
const FREE_SUMS: usize = 1 << 14;

/// The rules of the parts, each of which has a key.
pub trait PartRules {
    /// Its options, as [`push_option`](super::push_option) writes them, and whether the only one is an alias: the same
    /// game, as other parts.
    fn list(&mut self, key: &[u64]) -> Result<(Vec<u64>, bool), Halt>;

    /// How much is left to play with, and how hard it looks.
    fn size_and_hardness(&self, key: &[u64]) -> (u32, u32);

    /// Says how many positions the search has met, and accounts for so many steps.
    fn poll(&mut self, positions: u64, steps: u64) -> Result<(), Halt>;

    fn budget(&self) -> &Budget;
}

/// Twice a part's number, plus 1 for a Nim heap of one counter beside it. So a Nim heap's term is its size.
type Term = u32;

#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Sum {
    /// Ascending, and none is 0.
    parts: SmallVec<[u32; 4]>,
    /// Whether there is also a Nim heap of one counter.
    is_odd: bool,
}

impl Sum {
    fn of(terms: impl IntoIterator<Item = Term>) -> Sum {
        let mut sum = Sum::default();
        terms.into_iter().for_each(|term| sum.add(term));
        sum
    }

    #[inline(always)]
    fn add(&mut self, term: Term) {
        self.is_odd ^= term % 2 == 1;
        if term > 1 {
            self.parts.insert(self.parts.partition_point(|&part| part < term / 2), term / 2);
        }
    }

    fn nim_heap(&self) -> Option<u32> {
        match self.parts[..] {
            [] => Some(self.is_odd.into()),
            [part @ ..EVEN_HEAPS] => Some(2 * part + u32::from(self.is_odd)),
            _ => None,
        }
    }
}

/// Whether the player to move wins a sum without the heap of one counter, and with it.
type Known = [Option<bool>; 2];

struct Part {
    hardness: u32,
    /// Of the part alone.
    known: Known,
    /// Where they are in `Sums::options`, once they have been listed.
    options: Option<Range<u32>>,
    is_alias: bool,
}

enum Stop {
    Decline(&'static str),
    Halt(Halt),
}

impl<H: Into<Halt>> From<H> for Stop {
    fn from(halt: H) -> Stop {
        Stop::Halt(halt.into())
    }
}

/// All that it holds is true, wherever a search stops.
pub struct Sums {
    words: usize,
    /// One more than each key's term. The keys have one more word, so that the entries are wide.
    terms: Table,
    parts: Vec<Part>,
    /// Each part's key.
    keys: Vec<u64>,
    /// Each option as its number of terms, and then those.
    options: Vec<u32>,
    by_options: FxHashMap<Vec<Sum>, Term>,
    known: FxHashMap<SmallVec<[u32; 4]>, Known>,
}

impl Sums {
    pub fn new(words: usize) -> Sums {
        let (terms, keys) = (Table::new(words + 1, WIDE_ENTRY), vec![0; words * EVEN_HEAPS as usize]);
        let (parts, options, by_options, known) = Default::default();
        let mut sums = Sums { words, terms, parts, keys, options, by_options, known };
        for heap in (0..NIM_HEAPS).step_by(2) {
            let options = Some(sums.store(&(0..heap).map(|left| Sum::of([left])).collect::<Vec<_>>()));
            sums.parts.push(Part { hardness: heap, known: [Some(true), Some(heap > 0)], options, is_alias: false });
        }
        sums
    }

    /// The parts and sums that have been met.
    pub fn len(&self) -> usize {
        self.parts.len() + self.known.len()
    }

    /// The least Nim heap, up to `largest`, beside which the parts with these keys are lost. Or else why the interpreter
    /// must do it.
    pub fn value(
        &mut self,
        keys: &[impl AsRef<[u64]>],
        largest: u32,
        rules: &mut impl PartRules,
    ) -> Result<Result<Option<u32>, &'static str>, Halt> {
        for heap in 0..=largest.min(NIM_HEAPS - 1) {
            let mut sum = Sum::of([heap]);
            let added = keys.iter().try_for_each(|key| self.add(key.as_ref(), &mut sum, rules, (SMALL, 0)));
            match added.and_then(|()| self.search(&sum, rules, 0)) {
                Ok(true) => {}
                Ok(false) => return Ok(Ok(Some(heap))),
                Err(Stop::Decline(reason)) => return Ok(Err(reason)),
                Err(Stop::Halt(halt)) => return Err(halt),
            }
        }
        Ok(Ok(None))
    }

    fn store(&mut self, options: &[Sum]) -> Range<u32> {
        let start = self.options.len() as u32;
        for option in options {
            self.options.push(option.parts.len() as u32 + u32::from(option.is_odd));
            self.options.extend(option.parts.iter().map(|part| 2 * part).chain(option.is_odd.then_some(1)));
        }
        start..self.options.len() as u32
    }

    fn padded(&self, key: &[u64]) -> SmallVec<[u64; 6]> {
        let mut padded: SmallVec<_> = key.iter().copied().chain([0]).collect();
        padded[self.words - 1] &= !LAST_PART;
        padded
    }

    /// Adds the part with this key to a sum. A new one of a size below `bound` is compared with those before it.
    fn add(
        &mut self,
        key: &[u64],
        sum: &mut Sum,
        rules: &mut impl PartRules,
        (bound, depth): (u32, usize),
    ) -> Result<(), Stop> {
        let (words, key) = (self.words, self.padded(key));
        if let Some(term) = self.terms.get::<0>(&key).checked_sub(1) {
            sum.add(term);
            return Ok(());
        }
        if depth > DEEPEST || self.options.len().max(self.parts.len()) >= 1 << 29 {
            return Err(Stop::Decline("its games are too long"));
        }
        let (size, hardness) = rules.size_and_hardness(&key[..words]);
        let (mut part, mut options) = (Part { hardness, known: [None; 2], options: None, is_alias: false }, None);
        if size < bound {
            let (listed, is_alias) = rules.list(&key[..words])?;
            if is_alias {
                return parts(&listed, words).try_for_each(|key| self.add(key, sum, rules, (bound, depth + 1)));
            }
            options = Some(self.listed_options(&listed, rules, (size, depth + 1))?);
        }
        let alike = options.as_ref().and_then(|options| nim_heap(options).or(self.by_options.get(options).copied()));
        let term = alike.unwrap_or_else(|| {
            let term = 2 * self.parts.len() as u32;
            part.options = options.as_ref().map(|options| self.store(options));
            self.by_options.extend(options.map(|options| (options, term)));
            self.parts.push(part);
            self.keys.extend(&key[..words]);
            term
        });
        self.terms.insert::<0>(&key, term + 1, rules.budget())?;
        sum.add(term);
        Ok(())
    }

    /// The options in a list, each once.
    fn listed_options(
        &mut self,
        listed: &[u64],
        rules: &mut impl PartRules,
        bounds: (u32, usize),
    ) -> Result<Vec<Sum>, Stop> {
        rules.poll(self.len() as u64, 4 * listed.len() as u64)?;
        listed.chunks_exact(self.words).for_each(|key| self.terms.prefetch::<0>(&self.padded(key)));
        let (mut rest, mut options) = (listed, Vec::new());
        while !rest.is_empty() {
            let (option, mut sum) = (first_option(rest, self.words), Sum::default());
            rest = &rest[option.len()..];
            parts(option, self.words).try_for_each(|key| self.add(key, &mut sum, rules, bounds))?;
            options.push(sum);
        }
        options.sort_unstable();
        options.dedup();
        Ok(options)
    }

    fn options_of(&mut self, part: usize, rules: &mut impl PartRules) -> Result<Range<u32>, Stop> {
        if let Some(options) = self.parts[part].options.clone() {
            return Ok(options);
        }
        let listed;
        (listed, self.parts[part].is_alias) = rules.list(&self.keys[part * self.words..][..self.words])?;
        let options = self.listed_options(&listed, rules, (SMALL, 0))?;
        let options = self.store(&options);
        Ok(self.parts[part].options.insert(options).clone())
    }

    #[inline(always)]
    fn look_up(&self, sum: &Sum) -> Option<bool> {
        let known = match sum.parts[..] {
            [] => &self.parts[0].known,
            [part] => &self.parts[part as usize].known,
            _ => self.known.get(&sum.parts)?,
        };
        known[usize::from(sum.is_odd)]
    }

    fn search(&mut self, sum: &Sum, rules: &mut impl PartRules, depth: usize) -> Result<bool, Stop> {
        if let Some(wins) = self.look_up(sum) {
            return Ok(wins);
        }
        if depth > DEEPEST {
            return Err(Stop::Decline("its games are too long, or have cycles"));
        } else if self.known.len() > FREE_SUMS + SUMS_PER_PART * self.parts.len() {
            return Err(Stop::Decline("it has few parts, and many sums of them"));
        }
        let wins = self.decide(sum, rules, depth + 1)?;
        let known = match sum.parts[..] {
            [part] => &mut self.parts[part as usize].known,
            _ => self.known.entry(sum.parts.clone()).or_default(),
        };
        // The single counter is a move from one to the other, so at most one of them is lost.
        known[usize::from(sum.is_odd)] = Some(wins);
        known[usize::from(!sum.is_odd)] = if wins { known[usize::from(!sum.is_odd)] } else { Some(true) };
        Ok(wins)
    }

    /// All options are looked up before any is searched, and those that look easiest go first.
    fn decide(&mut self, sum: &Sum, rules: &mut impl PartRules, depth: usize) -> Result<bool, Stop> {
        let (mut open, mut has_move) =
            (Vec::from_iter(sum.is_odd.then(|| Sum { is_odd: false, ..sum.clone() })), sum.is_odd);
        for (place, &part) in sum.parts.iter().enumerate().filter(|own| own.0 == 0 || sum.parts[own.0 - 1] != *own.1) {
            let (options, mut rest) = (self.options_of(part as usize, rules)?, sum.clone());
            rest.parts.remove(place);
            has_move |= !options.is_empty();
            rules.poll(self.len() as u64, options.len() as u64)?;
            let mut options = &self.options[options.start as usize..options.end as usize];
            while let Some(&count) = options.split_off_first() {
                let mut option = rest.clone();
                options.split_off(..count as usize).expect("a whole option").iter().for_each(|&term| option.add(term));
                match self.look_up(&option) {
                    _ if self.parts[part as usize].is_alias => return self.search(&option, rules, depth),
                    Some(false) => return Ok(true),
                    Some(true) => {}
                    None => open.push(option),
                }
            }
        }
        open.sort_by_cached_key(|sum| sum.parts.iter().map(|&part| self.parts[part as usize].hardness).sum::<u32>());
        for option in open {
            if !self.search(&option, rules, depth)? {
                return Ok(true);
            }
        }
        Ok(!has_move)
    }
}

/// The misère mex rule: options that are all Nim heaps make one too, provided that one of them is 0 or 1.
fn nim_heap(options: &[Sum]) -> Option<Term> {
    let heaps = options.iter().try_fold(0u32, |heaps, option| Some(heaps | 1 << option.nim_heap()?))?;
    Some(heaps.trailing_ones()).filter(|&mex| (heaps == 0 || heaps & 0b11 != 0) && mex < NIM_HEAPS)
}
