//! Turns the rules of a game on one heap into moves, for one setting of its `param`s.

use std::rc::Rc;

use smallvec::SmallVec;

use super::constants::each_binding;
use super::kernel::MOST_HEAPS;
use crate::analysis::Interval;
use crate::analysis::shape::moves::{Leaves, MoveClass, Moves};
use crate::analysis::shape::{Classified, HeapRule, InFrame, Step};
use crate::error::Result;
use crate::eval::Rules;
use crate::ir::{Expr, ExprKind};
use crate::value::{Instance, IntRange, Value};

/// How the field measures the heap: that has `±field - floor` counters, or none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scale {
    pub upward: bool,
    pub floor: i64,
}

impl Scale {
    pub fn field(self, counters: i64) -> i64 {
        (counters + self.floor).abs()
    }

    /// Negative past the floor, where there is no move.
    #[inline]
    pub fn counters(self, field: i64) -> i64 {
        (if self.upward { -field } else { field }) - self.floor
    }
}

/// A game with its `param`s set.
pub struct Recognised {
    pub moves: Moves,
    pub scale: Scale,
    /// Up to this value of the field, the rules cannot overflow.
    pub safe_size: i64,
    /// How many classes the rules gave before they were joined.
    pub bindings: usize,
    /// The rules, each with its reading, that give more classes as the heap grows. `moves` lacks these.
    pub rising: SmallVec<[(u32, u32); 1]>,
}

/// A game's rules as they were read, with what it takes to run their steps.
#[derive(Clone, Copy)]
pub struct Recogniser<'a> {
    pub rules: &'a Rules,
    pub readings: &'a [Vec<HeapRule>],
    pub instance: &'a Rc<Instance>,
}

impl Recogniser<'_> {
    pub fn recognise(self) -> Result<Option<Recognised>> {
        self.towards(false)?.map_or_else(|| self.towards(true), |game| Ok(Some(game)))
    }

    fn towards(self, upward: bool) -> Result<Option<Recognised>> {
        let (mut moves, mut safe_size, mut rising) = (Moves::default(), i64::MAX, SmallVec::new());
        'rules: for (rule, ways) in self.readings.iter().enumerate() {
            for (index, way) in ways.iter().enumerate() {
                if way.rises && !upward {
                    rising.push((rule as u32, index as u32));
                    continue 'rules;
                } else if !way.rises
                    && let Some(safe) = self.add_classes(way, IntRange { first: 0, last: 0 }, upward, &mut moves)?
                {
                    safe_size = safe_size.min(safe);
                    continue 'rules;
                }
            }
            return Ok(None);
        }
        let least = |class: &MoveClass| if let Leaves::One { least } = class.leaves { least } else { 0 };
        let floor = if rising.is_empty() { moves.classes.iter().map(least).min().unwrap_or(0) } else { 0 };
        if upward && !(-safe_size..=0).contains(&floor) {
            return Ok(None);
        }
        moves.classes.retain_mut(|class| class.lower(floor));
        let bindings = moves.classes.len();
        moves.simplify();
        Ok(Some(Recognised { moves, bindings, scale: Scale { upward, floor }, safe_size, rising }))
    }

    /// Adds the classes that `heaps` are the first to have. Gives false, and adds none, unless all are understood.
    pub fn rise(self, game: &mut Recognised, heaps: IntRange) -> Result<bool> {
        let mut added = Moves::default();
        for &(rule, index) in &game.rising {
            let safe = self.add_classes(&self.readings[rule as usize][index as usize], heaps, false, &mut added)?;
            if safe.is_none_or(|safe| safe < heaps.last) {
                return Ok(false);
            }
        }
        added.classes.retain_mut(|class| class.lower(0));
        added.simplify();
        game.moves.classes.extend(added.classes);
        Ok(true)
    }

    /// Adds the classes, and gives the safe size. If the rule is not understood, it adds none.
    fn add_classes(self, rule: &HeapRule, heaps: IntRange, upward: bool, moves: &mut Moves) -> Result<Option<i64>> {
        let (before, mut lowest, mut highest) = (moves.classes.len(), 0, 0);
        let mut add = |constants: &[i64]| {
            constants.iter().for_each(|&constant| (lowest, highest) = (constant.min(lowest), constant.max(highest)));
            rule.outlines.iter().all(|outline| match outline.classify(constants, upward) {
                Some(Classified::Moves(class)) => {
                    // A rising rule is only ever tabled.
                    if !rule.rises || class.take.first < MOST_HEAPS as i64 {
                        moves.classes.push(class);
                    }
                    if upward { class.take.first >= 1 } else { class.shrinks() }
                }
                classified => classified.is_some(),
            })
        };
        let understood = self.rules.interpret(|interpreter| {
            interpreter.open_frames(self.instance, &[], rule.slots);
            each_binding(&rule.steps, (interpreter, self.instance, &self.rules.world.budget), heaps, &mut add)
        });
        let safe_size = rule.safe_size[usize::from(lowest < 0)];
        if matches!(understood, Ok(true)) && highest <= safe_size && -safe_size <= lowest {
            return Ok(Some(safe_size));
        }
        moves.classes.truncate(before);
        understood.map(|_| None)
    }
}

/// A quicker way to one result of `recognise`: the amounts, where the only rule subtracts a run of them, needs no
/// constants but `param`s, and cannot overflow at `field`.
pub fn run_of_amounts(readings: &[Vec<HeapRule>], instance: &Instance, field: i64) -> Option<Interval> {
    let [ways] = readings else { return None };
    let HeapRule { steps, outlines, safe_size: [safe_size, _], .. } = ways.first()?;
    let ([outline], mut constants) = (&outlines[..], [0; 4]) else { return None };
    let is_safe = |size: i64| (0..=*safe_size).contains(&size);
    for (index, step) in steps.iter().enumerate() {
        let Step::Constant(InFrame(Expr { kind: ExprKind::Param(param), .. }, _)) = step else { return None };
        let Value::Int(setting) = instance.params[*param] else { return None };
        *constants.get_mut(index).filter(|_| is_safe(setting))? = setting;
    }
    let Classified::Moves(mut class) = outline.classify(&constants, false)? else { return None };
    (is_safe(field) && class.shrinks() && class.lower(0) && class.is_subtraction()).then_some(class.take)
}
