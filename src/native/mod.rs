//! Solves a game with its rules compiled to native code. This is only ever a faster way: where the rules fail, or use
//! what is not compiled, it declines, and the interpreter gives the answer or the error.

mod boards;
mod calls;
mod compile;
mod coordinates;
mod dense;
mod family;
mod filter;
mod hashed;
mod keys;
mod machine;
mod outcomes;
mod prefetch;
mod question;
mod registers;
pub mod remoteness;
mod rest;
mod retrograde;
mod study;
mod sweep;
#[cfg(test)]
mod tests;
mod words;

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::error::Result;
use crate::eval::Rules;
use crate::ir::{Ending, GameId};
use crate::value::{Instance, Outcome, Part, Value};
pub use compile::Sweepable;
use compile::{Code, Plan, Refusal};
use family::Family;
use machine::Halt;
pub use question::Asked;
use study::{Store, Study};
pub use sweep::{Deeds, Oracle, Sweep};

/// So many settings of a game's `param`s are compiled in. Further ones share code that reads them from memory.
const SPECIALISED_INSTANCES: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Goal {
    /// The SG value of a part; or the misère value of a lone part of a game that never splits and has no ending.
    Value { misere: bool },
    /// The outcome of a lone part of a game that never splits.
    Outcome { misere: bool },
    /// The same with its remoteness; see `remoteness`.
    Remoteness { misere: bool },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// An SG value, or an outcome's code.
    Value(u32),
    /// `win if` holds, or a move leaves a lost part.
    Won,
    /// `lose if` holds.
    Lost,
}

/// An outcome's place in P, N, D.
const fn outcome_code(outcome: Outcome) -> u32 {
    outcome as u32
}

impl Verdict {
    #[inline(always)]
    pub fn value(self) -> Option<u32> {
        if let Verdict::Value(value) = self { Some(value) } else { None }
    }

    #[inline(always)]
    fn plus(self, other: Verdict) -> Verdict {
        match (self, other) {
            (Verdict::Value(a), Verdict::Value(b)) => Verdict::Value(a ^ b),
            (Verdict::Lost, _) | (_, Verdict::Lost) => Verdict::Lost,
            _ => Verdict::Won,
        }
    }
}

impl Goal {
    #[inline(always)]
    fn is_value(self) -> bool {
        matches!(self, Goal::Value { .. })
    }

    #[inline(always)]
    fn is_remoteness(self) -> bool {
        matches!(self, Goal::Remoteness { .. })
    }

    #[inline(always)]
    fn is_misere(self) -> bool {
        let (Goal::Value { misere } | Goal::Outcome { misere } | Goal::Remoteness { misere }) = self;
        misere
    }

    /// The verdict on a position without a move: the value 0 or P, and in misère play the value 1 or N.
    #[inline(always)]
    fn stuck(self) -> Verdict {
        Verdict::Value(self.is_misere().into())
    }

    fn ending(self, ending: Ending) -> Result<Verdict, Halt> {
        Ok(match (self, ending) {
            (Goal::Value { .. }, Ending::Lose) => Verdict::Lost,
            (Goal::Value { .. }, Ending::Win) => Verdict::Won,
            (Goal::Value { .. }, Ending::Draw) => return Err(Halt::Decline("it can reach a `draw if`")),
            (_, Ending::Lose) => Verdict::Value(outcome_code(Outcome::P)),
            (_, Ending::Win) => Verdict::Value(outcome_code(Outcome::N)),
            (_, Ending::Draw) => Verdict::Value(outcome_code(Outcome::D)),
        })
    }

    fn slot(self) -> usize {
        2 * usize::from(self.is_value()) + 4 * usize::from(self.is_remoteness()) + usize::from(self.is_misere())
    }
}

#[derive(Clone, Copy, Default)]
pub struct Settings {
    pub same_as: bool,
    pub stats: bool,
}

/// What one method did for one game.
pub struct Work {
    pub game: GameId,
    pub method: String,
    pub states: u64,
    pub moves: u64,
}

/// The code compiled so far.
struct Library {
    rules: Rules,
    settings: Settings,
    code: FxHashMap<(GameId, Plan), Result<Rc<Code>, Refusal>>,
    specialised: FxHashMap<GameId, Vec<Rc<Instance>>>,
}

impl Library {
    fn specialises(&mut self, instance: &Rc<Instance>) -> bool {
        let instances = self.specialised.entry(instance.game()).or_default();
        if instances.len() < SPECIALISED_INSTANCES && !instances.contains(instance) {
            instances.push(instance.clone());
        }
        instances.contains(instance)
    }

    fn code(&mut self, family: &Family, plan: Plan) -> Result<Result<Rc<Code>, Refusal>> {
        let key = (family.first().signature.id, plan);
        if let Some(code) = self.code.get(&key) {
            return Ok(code.clone());
        }
        let code = compile::compile(&self.rules, family, &key.1).map(Rc::new);
        // Code that was written while the budget ran out may lack constants that it could have had.
        self.rules.world.budget.check()?;
        Ok(self.code.entry(key).or_insert(code).clone())
    }
}

pub struct Native {
    library: Library,
    studies: Vec<Study>,
    places: FxHashMap<(Rc<Instance>, Goal), usize>,
    /// For each goal, the instance that `solve_quickly` serves, and its study.
    favoured: [Option<(Rc<Instance>, usize)>; 6],
}

impl Native {
    pub fn new(rules: Rules, settings: Settings) -> Native {
        let library = Library { rules, settings, code: FxHashMap::default(), specialised: FxHashMap::default() };
        Native { library, studies: Vec::new(), places: FxHashMap::default(), favoured: Default::default() }
    }

    /// Drops the answers, and keeps the code.
    pub fn forget_answers(&mut self) {
        (self.studies, self.places, self.favoured) = Default::default();
    }

    /// None if the interpreter must do it. `games` are those that may share the table, the part's first, and
    /// `moving` the `param`s that its moves change. Adds to `ended` some of the parts in which an ending was seen to
    /// hold.
    pub fn solve(
        &mut self,
        part: &Part,
        goal: Goal,
        (games, moving): (&[GameId], &[usize]),
        ended: &mut Vec<Part>,
    ) -> Result<Option<Verdict>> {
        let instance = &part.instance;
        // `same as` would have to be run with another position's `param`s.
        let moving = if self.library.rules.game(part).same_as.is_empty() { moving } else { &[] };
        let shared = if moving.is_empty() { instance.clone() } else { Rc::new(instance.without(moving)) };
        let place = match &self.favoured[goal.slot()] {
            Some((favoured, place)) if Rc::ptr_eq(favoured, &shared) => *place,
            _ => *self.places.entry((shared.clone(), goal)).or_insert_with(|| {
                self.studies.push(Study::new(&mut self.library, shared.clone(), (games, moving), goal));
                self.studies.len() - 1
            }),
        };
        self.favoured[goal.slot()] = Some((shared, place));
        let study = &mut self.studies[place];
        let fields = part.fields.iter().chain(moving.iter().map(|&index| &instance.params[index])).cloned();
        let verdict = study.solve(&mut self.library, &study.family.widened(0, fields, Value::Int));
        for all in study.machine.ended.drain(..) {
            let (game, fields) = study.family.narrowed(&all);
            let (id, settings) = (game.signature.id, moving.iter().copied().zip(all[fields.len()..].iter().cloned()));
            let instance = match id == instance.game() {
                true if moving.is_empty() => instance.clone(),
                true => self
                    .library
                    .rules
                    .interpret(|run| run.instantiate(id, settings.collect(), Some(instance.clone())))?,
                false => Rc::new(Instance::new(game.signature.clone(), Default::default(), Default::default())),
            };
            ended.push(Part { instance, fields: fields.into() });
        }
        verdict
    }

    /// The study of the instance that this goal was last sought for, if its lists have these lengths.
    #[inline(always)]
    fn favourite(&mut self, instance: &Rc<Instance>, goal: Goal, lengths: &[usize]) -> Option<&mut Study> {
        let (_, place) = self.favoured[goal.slot()].as_ref().filter(|favoured| Rc::ptr_eq(&favoured.0, instance))?;
        Some(&mut self.studies[*place]).filter(|study| study.lengths.iter().eq(lengths))
    }

    /// As `solve`, by coordinates, for the instance that this goal was last sought for, where nothing stands in the
    /// way.
    #[inline(always)]
    pub fn solve_quickly(
        &mut self,
        instance: &Rc<Instance>,
        goal: Goal,
        (coordinates, lengths): (&[i64], &[usize]),
    ) -> Result<Option<Verdict>> {
        let Some(study) = self.favourite(instance, goal, lengths) else { return Ok(None) };
        let shared = study.family.is_shared().then(|| study.family.widened(0, coordinates.iter().copied(), |int| int));
        let verdict = study.solve_quickly(shared.as_deref().unwrap_or(coordinates))?;
        Ok(verdict.filter(|_| study.machine.ended.is_empty()))
    }

    /// See [`Oracle::answers_after`]. It gives values or outcomes' codes, and serves what `solve_quickly` does.
    pub fn values_after(&mut self, asked: &Asked, goal: Goal, row: [&[i64]; 2], values: &mut [i64]) -> Result<usize> {
        let Some(study) = self.favourite(&asked.instance, goal, &asked.lengths) else { return Ok(0) };
        let [first, steps, largest] =
            [row[0], row[1], &asked.largest].map(|ints| study.family.widened(0, ints.iter().copied(), |int| int));
        study.values_after((&first, &steps), &largest, values)
    }

    pub fn work(&self) -> impl Iterator<Item = Work> {
        self.studies.iter().map(|study| {
            let mut methods = vec![match study.goal {
                Goal::Value { .. } => "values by native code",
                Goal::Outcome { .. } => "outcomes by native code",
                Goal::Remoteness { .. } => "remoteness by native code",
            }];
            let states = match &study.store {
                Store::Dense(dense) => {
                    methods.extend(["dense table"].into_iter().chain(dense.methods()));
                    dense.filled()
                }
                Store::Hashed(hashed) => {
                    methods.push("hash table");
                    hashed.table.len() as u64
                }
                _ => 0,
            };
            methods.extend((study.method == hashed::Method::Probe).then_some("one value at a time"));
            methods.extend((!study.machine.columns.is_empty()).then_some("guards in batches"));
            methods.extend(study.machine.had_partner.then_some("two cores"));
            methods.extend(study.has_cycles.then_some("backward labelling"));
            let method = match study.store {
                Store::Declined(reason) => format!("no native code, because {reason}"),
                _ => methods.join(", "),
            };
            Work { game: study.instance.game(), method, states, moves: study.machine.registers.moves as u64 }
        })
    }
}
