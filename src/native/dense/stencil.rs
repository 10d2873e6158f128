//! Settles a row a vector at a time, in a game whose few moves take fixed amounts from its heaps. The targets of such a
//! move, from positions side by side, lie side by side too.

use super::table::Row;
use crate::analysis::shape::vectors::Amounts;
use crate::error::Result;
use crate::heaps::VectorRules;
use crate::native::runtime::entry;
use crate::native::search::generator::Generator;
use crate::native::search::goal::Goal;
use crate::native::search::shape::Shape;
use crate::simd::{Instructions, Job, Lanes};

/// No value exceeds the number of moves, so a set of values is a `u32`.
const MOST_MOVES: usize = 31;
/// Of a move within a row.
const FURTHEST: usize = 64;
const LONGEST_ROW: usize = 512;
const SETS: usize = FURTHEST + LONGEST_ROW;
const KNOWN: u8 = entry::known(1) as u8;

pub struct Stencil {
    /// The moves to earlier rows, and how far back those within a row lead.
    across: Vec<Amounts>,
    along: Vec<usize>,
    /// Those of the latter that are beyond 3.
    further: Vec<usize>,
    largest_heap: i64,
    goal: Goal,
}

impl Stencil {
    /// None for any other kind of game, or of goal.
    pub fn new(Generator { group, instance, machine, .. }: &Generator, goal: Goal) -> Result<Option<Stencil>> {
        let heaps = group.first().fields.len();
        let suits = matches!(goal, Goal::Value { .. } | Goal::Outcome { .. })
            && group.types.len() == heaps
            && group.first().same_as.is_empty();
        let rules = if suits { VectorRules::of(&machine.rules, instance, MOST_MOVES)? } else { None };
        let Some(VectorRules { moves, largest_heap }) = rules else { return Ok(None) };
        let (along, across): (Vec<_>, Vec<_>) = moves
            .iter()
            .map(|own| own.first)
            .partition(|amounts| amounts[..heaps - 1].iter().all(|&amount| amount == 0));
        let along: Vec<_> = along.iter().map(|amounts| amounts[heaps - 1] as usize).collect();
        let suits = moves.iter().all(|own| own.step.is_none()) && along.iter().all(|&back| back <= FURTHEST);
        let further = along.iter().copied().filter(|&back| back > 3).collect();
        Ok(suits.then_some(Stencil { across, along, further, largest_heap, goal }))
    }

    /// None, with nothing changed, unless the row goes up the last axis and all its other targets are settled.
    pub fn settle(&self, cells: &mut [u8], shape: &Shape, row: &Row) -> Option<Progress> {
        let (extents, last) = (shape.extents(), shape.extents().len() - 1);
        let suits = row.steps[..last].iter().all(|&step| step == 0)
            && row.steps[last] == 1
            && extents.iter().all(|&extent| extent as i64 <= self.largest_heap);
        suits.then(|| Instructions::best().run(RowJob { stencil: self, cells, extents, row }))?
    }
}

pub struct Progress {
    pub passed: usize,
    /// Those of them that were not settled before.
    pub settled: usize,
    pub moves: usize,
}

struct RowJob<'a> {
    stencil: &'a Stencil,
    cells: &'a mut [u8],
    extents: &'a [usize],
    row: &'a Row,
}

/// Adds each entry's value to a set. False unless all have one.
#[inline(always)]
fn add_values(sets: &mut [u32], cells: &[u8]) -> bool {
    sets.iter_mut().zip(cells).for_each(|(set, &cell)| *set |= 1 << (cell % 32));
    cells.iter().fold(KNOWN, |all, &cell| all & cell) != 0
}

impl Job for RowJob<'_> {
    type Output = Option<Progress>;

    #[inline(always)]
    fn run<L: Lanes>(self, _: L) -> Option<Progress> {
        let RowJob { stencil, cells, extents, row } = self;
        let (passed, last) = (row.count.min(LONGEST_ROW), extents.len() - 1);
        // How many of the row's positions have too little in the last heap for a move.
        let too_small = |amount: usize| amount.saturating_sub(row.first[last] as usize).min(passed);
        // First the values that each position's moves reach, and then its own.
        let mut sets = [0; SETS];
        let (mut stuck, mut moves) = (passed, 0);
        for amounts in &stencil.across {
            let skipped = too_small(amounts[last] as usize);
            if skipped < passed && (0..last).all(|axis| i64::from(amounts[axis]) <= row.first[axis]) {
                let back =
                    extents.iter().zip(amounts).fold(0, |back, (&extent, &amount)| back * extent + amount as usize);
                let targets = &cells[row.index + skipped - back..row.index + passed - back];
                add_values(&mut sets[FURTHEST + skipped..], targets).then_some(())?;
                (stuck, moves) = (stuck.min(skipped), moves + targets.len());
            }
        }
        for &back in &stencil.along {
            (stuck, moves) = (stuck.min(too_small(back)), moves + passed - too_small(back));
        }
        let before = stencil.along.iter().max().map_or(0, |&back| back.min(row.first[last] as usize));
        add_values(&mut sets[FURTHEST - before..], &cells[row.index - before..row.index]).then_some(())?;
        sets[FURTHEST..][..stuck].fill(stencil.goal.is_misere().into());
        stencil.take_mexes(&mut sets, passed);

        // An outcome's code is 0 for a P, as its value is.
        let (own, greatest) = (&mut cells[row.index..][..passed], if stencil.goal.is_value() { u32::MAX } else { 1 });
        let settled = own.iter().map(|&cell| u16::from(cell < KNOWN)).sum::<u16>().into();
        own.iter_mut()
            .zip(&sets[FURTHEST..])
            .for_each(|(cell, set)| *cell = KNOWN | (set - 1).count_ones().min(greatest) as u8);
        Some(Progress { passed, settled, moves })
    }
}

impl Stencil {
    /// Replaces so many sets, from `FURTHEST` on, by that of their mex alone, after adding those that moves lead back to.
    #[inline(always)]
    fn take_mexes(&self, sets: &mut [u32; SETS], count: usize) {
        macro_rules! by_near_moves {
            ($($near:literal)*) => {
                match (self.along.iter().fold(0, |near, &back| near | 1u128 << back >> 1) % 8, &self.further[..]) {
                    $(($near, []) => take_mexes::<$near>(sets, count, &[]),
                    ($near, further) => take_mexes::<$near>(sets, count, further),)*
                    _ => unreachable!("three bits"),
                }
            };
        }
        by_near_moves!(0 1 2 3 4 5 6 7)
    }
}

/// What has just been stored is slow to read, so the last three sets stay in registers. `NEAR` has a bit for each that
/// a move leads to: a position need not wait for the others.
#[inline(always)]
fn take_mexes<const NEAR: u8>(sets: &mut [u32; SETS], count: usize, further: &[usize]) {
    let mut near = [1, 2, 3].map(|back| sets[FURTHEST - back]);
    for place in FURTHEST..FURTHEST + count.min(LONGEST_ROW) {
        let reached = further.iter().fold(sets[place], |reached, &back| reached | sets[place - back.min(FURTHEST)]);
        let reached =
            (0..3).rev().fold(reached, |reached, at| reached | if NEAR >> at & 1 == 1 { near[at] } else { 0 });
        near = [!reached & (reached + 1), near[0], near[1]];
        sets[place] = near[0];
    }
}
