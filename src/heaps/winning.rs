//! Finds the moves of a heap that reach a given value, in their written order, without going through the others.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::constants::each_binding;
use super::heap::Heap;
use super::theorem::{golden_multiple, wythoff_loses, wythoff_partner};
use super::{Heaps, lone_field, two_fields};
use crate::analysis::shape::Reading;
use crate::analysis::{Interval, Linear, Unknown};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::eval::{Flow, Interpreter, Rules};
use crate::ir::{Clause, Game, Pattern, Program, Rule};
use crate::value::{Brief, IntRange, Part, Value};

/// A shorter range is simply gone through.
const LONG_RANGE: u64 = 8;

/// A range this long that has given this many moves is not gone through to its end.
const ENDLESS_RANGE: u64 = 1 << 40;
const MOST_MOVES_OF_ENDLESS_RANGE: u64 = 1 << 20;

const MOST_RUNS: usize = 4096;
const BINDER: Unknown = Unknown::Binder(0);

/// By rule and clause, the rest of a rule after one of its binders.
pub type ReadingsByBinder = FxHashMap<(usize, usize), Option<Reading>>;

/// For each value `x` of the binder in `binder`, there is a move that leaves the fields `start + slope * x`.
struct LinearMoves {
    binder: Interval,
    /// Each start and slope.
    fields: SmallVec<[(i128, i64); 3]>,
}

/// What a move must leave.
#[derive(Clone, Copy)]
pub enum WantedValue {
    Value(i64),
    /// A P-position of Wythoff's game.
    GoldenPair,
}

/// Is told of each move that is looked at: whether it reaches the goal, its rule, its binders and what it leaves.
pub type MoveVisitor<'a> = dyn FnMut(bool, &Rule, &[Value], &[Part]) -> Flow + 'a;

impl Heaps {
    /// Visits at least the moves that reach the goal. Gives false, and visits none, unless the part's value is known.
    pub fn each_move_to(
        &mut self,
        rules: &Rules,
        part: &Part,
        goal: WantedValue,
        visit: &mut MoveVisitor,
    ) -> Result<bool> {
        let is_wythoff = two_fields(part).is_some_and(|heaps| self.wythoff_wins(rules, part.game(), heaps).is_some());
        let known = self.game(rules, part.game());
        known.heap(rules, &part.instance)?;
        let heap = known.current.as_ref().and_then(|current| current.1.as_ref());
        let test = match (goal, heap) {
            (WantedValue::Value(value), Some(heap)) if value_of(heap, part).is_some() => GoalTest::Value(heap, value),
            (WantedValue::GoldenPair, _) if is_wythoff => GoalTest::GoldenPair,
            _ => return Ok(false),
        };
        let program = rules.world.program();
        let (game, budget, readings) = (program.game(part.game()), &rules.world.budget, &mut known.readings);
        rules.interpret(|interpreter| {
            interpreter.open_frames(&part.instance, &part.fields, game.frame);
            let mut search =
                MoveSearch { program: &program, game, part, test, readings, budget, binders: Vec::new(), visit };
            for rule in 0..game.rules.len() {
                if search.clauses(interpreter, rule, 0)? == Flow::Stop {
                    break;
                }
            }
            Ok(true)
        })
    }
}

fn value_of(heap: &Heap, part: &Part) -> Option<i64> {
    Some(heap.known(heap.counters(lone_field(part)?)?, false)?.0)
}

struct MoveSearch<'a, 'v> {
    program: &'a Program,
    game: &'a Game,
    part: &'a Part,
    test: GoalTest<'a>,
    readings: &'a mut ReadingsByBinder,
    budget: &'a Budget,
    binders: Vec<Value>,
    visit: &'a mut MoveVisitor<'v>,
}

impl MoveSearch<'_, '_> {
    fn clauses(&mut self, interpreter: &mut Interpreter, rule: usize, first: usize) -> Result<Flow> {
        let written = &self.game.rules[rule];
        for (index, clause) in written.clauses.iter().enumerate().skip(first) {
            let value = interpreter.at(0).value(clause.expr())?;
            match clause {
                Clause::For(..) => return self.binder(interpreter, rule, index, &value),
                Clause::If(_) if !value.as_bool() => return Ok((self.visit)(false, written, &[], &[])),
                Clause::If(_) => {}
                Clause::Let(pattern, _) => interpreter.bind(pattern, value)?,
            }
        }
        let target = interpreter.at(0).value(&written.target)?;
        let parts = &target.as_position().parts;
        Ok((self.visit)(self.test.accepts(parts), written, &self.binders, parts))
    }

    fn item(&mut self, interpreter: &mut Interpreter, rule: usize, clause: usize, item: Value) -> Result<Flow> {
        self.budget.spend(8)?;
        if let Clause::For(pattern, _) = &self.game.rules[rule].clauses[clause] {
            interpreter.at(0).bind(pattern, item.clone())?;
        }
        self.binders.push(item);
        let flow = self.clauses(interpreter, rule, clause + 1);
        self.binders.pop();
        flow
    }

    fn binder(&mut self, interpreter: &mut Interpreter, rule: usize, clause: usize, items: &Value) -> Result<Flow> {
        let Some(mut runs) = self.runs_through(interpreter, rule, clause, items)? else {
            for item in items.items() {
                if self.item(interpreter, rule, clause, item)? == Flow::Stop {
                    return Ok(Flow::Stop);
                }
            }
            return Ok(Flow::Continue);
        };
        // Each run is cut down to start at its next hit.
        let mut visited = None;
        for found in 0.. {
            for run in runs.iter_mut().filter(|run| visited.is_none_or(|visited| run.binder.first == visited)) {
                let from = if visited.is_some() { run.binder.first.checked_add(1) } else { Some(run.binder.first) };
                let hit = from.map_or(Ok(None), |from| self.test.next_hit(run, from, self.budget))?;
                run.binder = hit.map_or(Interval::new(1, 0), |hit| Interval::new(hit, run.binder.last));
            }
            runs.retain(|run| !run.binder.is_empty());
            visited = runs.iter().map(|run| run.binder.first).min();
            let Some(next) = visited else { break };
            if self.item(interpreter, rule, clause, Value::Int(next))? == Flow::Stop {
                return Ok(Flow::Stop);
            } else if found == MOST_MOVES_OF_ENDLESS_RANGE && items.len() >= ENDLESS_RANGE {
                let message = format!("{} has too many winning moves to list", Brief(self.part, 80));
                return Err(Error::limit(message).with_hint("the position alone, as a statement, shows the first few"));
            }
        }
        Ok(Flow::Continue)
    }

    fn runs_through(
        &mut self,
        interpreter: &mut Interpreter,
        rule: usize,
        clause: usize,
        items: &Value,
    ) -> Result<Option<Vec<LinearMoves>>> {
        let written = &self.game.rules[rule];
        let (Value::Range(range), &Clause::For(Pattern::Local(slot), _), LONG_RANGE..) =
            (items, &written.clauses[clause], items.len())
        else {
            return Ok(None);
        };
        let read = || Reading::of(self.program, self.game, &[(slot, BINDER)], (written, clause + 1), u32::MAX).0;
        let reading = self.readings.entry((rule, clause)).or_insert_with(read).as_ref();
        let Some(reading) = reading.filter(|reading| reading.binders.is_empty()) else { return Ok(None) };
        let (mut runs, range) = (Vec::new(), Interval::new(range.first, range.last));
        let mut add = |constants: &[i64]| {
            let along = |linear: &Linear| (linear.constant_part(constants), linear.factor(BINDER));
            for case in &reading.cases {
                let allowed = case.system.0.iter().map(along).map(|(start, slope)| Interval::solving(slope, start));
                let fields = case.fields.iter().map(along).collect();
                runs.push(LinearMoves { binder: allowed.fold(range, Interval::meet), fields });
            }
            runs.len() <= MOST_RUNS
        };
        interpreter.widen_frames(reading.slots);
        let heaps = IntRange { first: 0, last: 0 };
        Ok(each_binding(&reading.steps, (interpreter, &self.part.instance, self.budget), heaps, &mut add)?
            .then_some(runs))
    }
}

#[derive(Clone, Copy)]
enum GoalTest<'a> {
    Value(&'a Heap, i64),
    GoldenPair,
}

impl GoalTest<'_> {
    fn accepts(self, parts: &[Part]) -> bool {
        match self {
            GoalTest::Value(heap, value) => {
                parts.iter().try_fold(0, |total, part| Some(total ^ value_of(heap, part)?)) == Some(value)
            }
            GoalTest::GoldenPair => parts.iter().filter_map(two_fields).all(wythoff_loses),
        }
    }

    /// A value of the binder from `from` on, such that no earlier one reaches the goal. None if none does.
    fn next_hit(self, run: &LinearMoves, from: i64, budget: &Budget) -> Result<Option<i64>> {
        if from > run.binder.last {
            return Ok(None);
        }
        let fields =
            run.fields.iter().map(|&(start, slope)| ((start + i128::from(slope) * i128::from(from)) as i64, slope));
        let steps = match self {
            GoalTest::Value(heap, value) => {
                let scale = heap.game.scale;
                let heaps =
                    fields.map(|(field, slope)| (scale.counters(field), if scale.upward { -slope } else { slope }));
                let heaps: SmallVec<[_; 3]> = heaps.collect();
                steps_to_value(heap, value, &heaps, run.binder.last.abs_diff(from), budget)?
            }
            GoalTest::GoldenPair => steps_to_golden_pair(&fields.collect::<Vec<_>>()),
        };
        Ok(steps.and_then(|steps| from.checked_add_unsigned(steps)).filter(|&hit| hit <= run.binder.last))
    }
}

/// Each heap comes with what one step adds to it, and is known for `most` steps.
fn steps_to_value(heap: &Heap, value: i64, heaps: &[(i64, i64)], most: u64, budget: &Budget) -> Result<Option<u64>> {
    let value_of = |counters: i64| heap.known(counters.max(0), false).map_or(0, |known| known.0);
    let value = heaps.iter().filter(|heap| heap.1 == 0).fold(value, |value, heap| value ^ value_of(heap.0));
    let moving: SmallVec<[(i64, i64); 3]> = heaps.iter().copied().filter(|heap| heap.1 != 0).collect();
    let distance = |from: i64, to: Option<i64>| to.map(|to| to.abs_diff(from));
    match (heap.theorem, &moving[..]) {
        (_, []) => return Ok((value == 0).then_some(0)),
        (Some(theorem), &[(from, slope @ (1 | -1))]) => {
            return Ok(distance(from, theorem.nearest(value, from, slope > 0)));
        }
        (Some(theorem), &[(from, 1), (other, -1)] | &[(other, -1), (from, 1)]) if theorem.has_splits() => {
            return Ok(distance(from, theorem.nearest_split(value, from + other, from)));
        }
        (Some(_), _) => return Ok(Some(0)),
        (None, _) => {}
    }
    let period = heap.period();
    let (mut step, mut periodic_steps) = (0, 0);
    while step <= most {
        budget.spend(1)?;
        let now = moving.iter().map(move |&(counters, slope)| (counters + slope * step as i64, slope));
        if now.clone().fold(0, |total, heap| total ^ value_of(heap.0)) == value {
            return Ok(Some(step));
        }
        step += 1;
        let Some(period) = period else { continue };
        periodic_steps = if now.clone().all(|heap| heap.0 >= period.start) { periodic_steps + 1 } else { 0 };
        if periodic_steps == period.length {
            // A whole period has had no hit, so there is none until a heap falls out of the periodic part.
            let falling = now.filter(|heap| heap.1 < 0);
            let Some(skipped) = falling.map(|heap| (heap.0 - period.start) / -heap.1).min() else { break };
            (step, periodic_steps) = (step + skipped as u64, 0);
        }
    }
    Ok(None)
}

fn steps_to_golden_pair(heaps: &[(i64, i64)]) -> Option<u64> {
    let (from, slope, wanted) = match *heaps {
        [(from, slope @ (1 | -1)), (other, 0)] | [(other, 0), (from, slope @ (1 | -1))] => {
            (from, slope, wythoff_partner(other))
        }
        [(a, slope @ (1 | -1)), (b, same)] if same == slope => (a.min(b), slope, golden_multiple(a.abs_diff(b))),
        _ => return Some(0),
    };
    u64::try_from((wanted - i128::from(from)) * i128::from(slope)).ok()
}
