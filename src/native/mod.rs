//! Solves a game with its rules compiled to native code. This is only ever a faster way: where the rules fail, or use
//! what is not compiled, it declines, and the interpreter gives the answer or the error.
//!
//! Each module uses only those after it: `game` and `loops`; `dense` and `hashed`; `search`; `compile`; `runtime`.

#[cfg_attr(not(feature = "jit"), path = "compile/without_jit.rs")]
mod compile;
mod dense;
mod game;
mod hashed;
mod loops;
mod runtime;
mod search;

use std::cmp::Reverse;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::error::Result;
use crate::eval::Rules;
use crate::ir::GameId;
use crate::value::{Instance, Part, Value};
pub use compile::LoopSource;
use game::CompiledGame;
pub use hashed::{PartRules, Sums, push_option};
pub use loops::CompiledLoop;
pub use runtime::effects::{LoopEffects, Transcript};
use runtime::group::GameGroup;
pub use runtime::machine::Halt;
pub use runtime::queries::{Asked, Solve};
use search::cache::CodeCache;
use search::generator::Generator;
pub use search::goal::{Goal, Verdict};
pub use search::remoteness;

pub struct Native {
    cache: Rc<CodeCache>,
    games: Vec<CompiledGame>,
    /// Sets of different sizes have tables of their own, so that a question does not pay for those before it.
    places: FxHashMap<(Rc<Instance>, Goal), SmallVec<[usize; 2]>>,
    /// For each goal, the instance that it was last sought for, and its place in `games`.
    latest: [Option<(Rc<Instance>, usize)>; Goal::COUNT],
    /// What `solve` has found last for the goal of a score.
    pub score: i64,
}

impl Native {
    pub fn new(rules: Rules, counts_moves: bool) -> Native {
        let cache = Rc::new(CodeCache::new(rules, counts_moves));
        Native { cache, games: Vec::new(), places: FxHashMap::default(), latest: Default::default(), score: 0 }
    }

    /// Drops the answers, and keeps the code.
    pub fn forget_answers(&mut self) {
        (self.games, self.places, self.latest) = Default::default();
    }

    /// The verdict, or why the interpreter must do it. `games` are those that may share the table, the part's first, and
    /// `moving` the `param`s that its moves change. Adds to `ended` some of the parts in which an ending was seen to
    /// hold.
    pub fn solve(
        &mut self,
        part: &Part,
        goal: Goal,
        (games, moving): (&[GameId], &[usize]),
        ended: &mut Vec<Part>,
    ) -> Result<Result<Verdict, &'static str>> {
        let (instance, cache) = (&part.instance, self.cache.clone());
        let rules = &cache.rules;
        // `same as` would have to be run with another position's `param`s.
        let moving = if rules.game(part).same_as.is_empty() { moving } else { &[] };
        let shared = if moving.is_empty() { instance.clone() } else { Rc::new(instance.without(moving)) };
        let fields = part.fields.iter().chain(moving.iter().map(|&index| &instance.params[index])).cloned();
        let place = self.place(shared, goal, (games, moving), fields.clone());
        let compiled = &mut self.games[place];
        let fields = compiled.generator.group.widened(0, fields, Value::Int);
        let verdict = compiled.solve(&fields);
        if let (Goal::Score, Ok(Ok(verdict))) = (goal, &verdict) {
            self.score = compiled.score(&fields, *verdict).expect("it has just been settled");
        }
        for all in compiled.generator.machine.ended.drain(..) {
            let (game, fields) = compiled.generator.group.narrowed(&all);
            let (id, settings) = (game.signature.id, moving.iter().copied().zip(all[fields.len()..].iter().cloned()));
            let instance = match id == instance.game() {
                true if moving.is_empty() => instance.clone(),
                true => rules.interpret(|run| run.instantiate(id, settings.collect(), Some(instance.clone())))?,
                false => Rc::new(Instance::new(game.signature.clone(), Default::default(), Default::default())),
            };
            ended.push(Part { instance, fields: fields.into() });
        }
        verdict
    }

    /// The least Nim heap, up to `largest`, beside which these parts are lost in misère play. They are of one instance,
    /// whose moves keep to it and reach no ending.
    pub fn misere_value(&mut self, parts: &[Part], largest: u32) -> Result<Result<Option<u32>, &'static str>> {
        let mut all: Vec<&[Value]> = parts.iter().map(|part| &part.fields[..]).collect();
        let size = |field: &Value| if let Value::Set(items) = field { items.len() } else { 0 };
        all.sort_by_key(|fields| Reverse(fields.iter().map(size).sum::<usize>()));
        let (instance, goal) = (parts[0].instance.clone(), Goal::Outcome { misere: true });
        let place = self.place(instance, goal, (&[parts[0].game()], &[]), all[0].iter().cloned());
        self.games[place].misere_value(&all, largest)
    }

    /// Where in `games` the one is that suits a position with these fields.
    fn place(
        &mut self,
        shared: Rc<Instance>,
        goal: Goal,
        (games, moving): (&[GameId], &[usize]),
        fields: impl Iterator<Item = Value> + Clone,
    ) -> usize {
        let group = || {
            let program = self.cache.rules.world.program();
            GameGroup::new(games.iter().map(|&game| program.game(game).clone()).collect(), moving)
        };
        let latest =
            self.latest[goal.number()].as_ref().filter(|latest| Rc::ptr_eq(&latest.0, &shared)).map(|own| own.1);
        let place = match latest {
            Some(place) if self.games[place].suits(fields.clone()) => place,
            _ => {
                let places = self.places.entry((shared.clone(), goal)).or_default();
                places.iter().copied().find(|&place| self.games[place].suits(fields.clone())).unwrap_or_else(|| {
                    let generator = Generator::new(self.cache.clone(), group(), shared.clone(), goal);
                    places.push(self.games.len());
                    self.games.push(CompiledGame::new(generator, goal, fields.clone()));
                    self.games.len() - 1
                })
            }
        };
        self.latest[goal.number()] = Some((shared, place));
        place
    }

    #[inline(always)]
    fn latest(&mut self, instance: &Rc<Instance>, goal: Goal) -> Option<&mut CompiledGame> {
        let (_, place) = self.latest[goal.number()].as_ref().filter(|latest| Rc::ptr_eq(&latest.0, instance))?;
        Some(&mut self.games[*place])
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
        let Some(compiled) = self.latest(instance, goal) else { return Ok(None) };
        let group = &compiled.generator.group;
        let shared = group.is_shared().then(|| group.widened(0, coordinates.iter().copied(), |int| int));
        let verdict = compiled.solve_quickly(shared.as_deref().unwrap_or(coordinates), lengths)?;
        Ok(verdict.filter(|_| compiled.generator.machine.ended.is_empty()))
    }

    /// See [`Solve::answers_after`]. It gives values or outcomes' codes, and serves what `solve_quickly` does.
    pub fn values_after(&mut self, asked: &Asked, goal: Goal, row: [&[i64]; 2], values: &mut [i64]) -> Result<usize> {
        let Some(compiled) = self.latest(&asked.instance, goal) else { return Ok(0) };
        let group = &compiled.generator.group;
        let [first, steps, largest] =
            [row[0], row[1], &asked.largest].map(|ints| group.widened(0, ints.iter().copied(), |int| int));
        compiled.values_after([&first, &steps, &largest], &asked.lengths, values)
    }

    /// See [`CompiledGame::work`].
    pub fn work(&self) -> impl Iterator<Item = (GameId, String, u64, u64)> {
        self.games.iter().filter_map(CompiledGame::work)
    }
}
